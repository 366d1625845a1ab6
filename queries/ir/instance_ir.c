#include "queries/ir/instance_ir.h"

#include "queries/ir/emit/dynamic.h"
#include "queries/ir/generated/foreign.h"
#include "queries/ir/generated/generated.h"
#include "queries/ir/intrinsics.h"
#include "queries/ir/tree/translator.h"

static bool is_generated(Db *db, InstanceId instance) {
    return instance_of(db, instance)->kind >= INSTANCE_FIRST_GENERATED;
}

static bool is_intrinsic(Db *db, InstanceId instance) {
    const Instance *head = instance_of(db, instance);
    return head->kind == INSTANCE_ITEM && item_in_library(db, head->item) && item_is_function(db, head->item) &&
           item_signature(db, head->item)->flags & SIGNATURE_INTRINSIC;
}

static bool is_import(Db *db, InstanceId instance) {
    const Instance *head = instance_of(db, instance);
    return head->kind == INSTANCE_ITEM && item_of(db, head->item)->kind == ITEM_FUNCTION &&
           item_signature(db, head->item)->flags & SIGNATURE_FOREIGN;
}

InstanceIr compute_instance_ir(Db *db, InstanceId key) {
    InstanceIr ir = {0};
    Builder builder;
    build_begin(&builder, db);
    if (is_generated(db, key)) {
        generated_build(&builder, key);
    } else if (is_intrinsic(db, key)) {
        intrinsic_build_function(&builder, key);
    } else if (is_import(db, key)) {
        foreign_build_wrapper(&builder, instance_of(db, key)->item);
    } else {
        Body body = body_of(db, key);
        if (!body_is_valid(&body) || !translate_function(&builder, key, &body)) return ir;
        ir.item = body.item;
    }
    ir.function = build_finish(&builder);
    ir_fingerprint(&ir.fingerprint, &ir.function);
    return ir;
}

void instance_ir_fingerprint(Fingerprint *sum, const InstanceIr *ir) {
    FINGERPRINT_VALUE(sum, ir->fingerprint);
    FINGERPRINT_VALUE(sum, ir->item);
}

const char *ir_instance_name(Db *db, InstanceId instance) {
    return is_generated(db, instance) ? generated_name(db, instance) : instance_show(db, instance);
}

InstanceId ir_destructor(Db *db, TypeId type) {
    if (!type_has(db, type, TRAIT_RELEASES)) return (InstanceId){0};
    return generated_instance(db, GENERATED_DESTROY, TYPES(type));
}

TypeId ir_error_contents(Db *db, InstanceId table) {
    if (instance_of(db, table)->kind != GENERATED_ERROR_TABLE) return (TypeId){0};
    TypeId concrete = instance_arguments(db, table).items[0];
    return error_is_boxed(db, concrete) ? type_reference(db, concrete, false) : concrete;
}
