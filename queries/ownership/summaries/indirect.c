#include "queries/ownership/summaries/indirect.h"

#include "queries/ownership/places/holding.h"
#include "queries/ownership/summaries/summary.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"

InstanceList compute_type_destructors(Db *db, TypeId type) {
    Array(InstanceId) found = {0};
    TypeList declarations = type_owned_declarations(db, type);
    FOR_EACH (declaration, declarations) {
        ItemId destructor = shape_of(db, *declaration)->destructor;
        if (!destructor.hash || item_in_library(db, destructor)) continue;
        InstanceId instance = instance_of_item(db, destructor, generics_identity(db, destructor));
        if (instance.hash) PUSH(db, &found, instance_definition(db, instance));
    }
    InstanceList destructors = {0};
    KEEP(db, destructors, found);
    return destructors;
}

InstanceList view_methods(Db *db, const Expr *view) {
    TypeId concrete = type_referent(db, expr_child(view, 0)->type);
    if (type_kind(db, concrete) == TYPE_INTERFACE || type_kind(db, concrete) == TYPE_PARAMETER)
        return (InstanceList){0};
    Array(InstanceId) methods = {0};
    FOR_EACH (interface, *type_interfaces(db, type_referent(db, view->type))) {
        TypeArray arguments = {0};
        FOR_EACH (argument, type_arguments(db, *interface)) PUSH(db, &arguments, *argument);
        PUSH(db, &arguments, concrete);
        FOR_EACH (member, *item_children(db, type_of(db, *interface)->item)) {
            if (item_of(db, *member)->kind != ITEM_FUNCTION) continue;
            InstanceId requirement = instance_of_item(db, *member, (TypeList){arguments.items, arguments.count});
            if (requirement.hash) PUSH(db, &methods, requirement_implementation(db, requirement));
        }
    }
    return (InstanceList){methods.items, methods.count};
}

bool call_is_indirect(Db *db, const Expr *call) {
    if (call->kind == EXPR_CALL_VALUE) return true;
    FOR_OPERANDS (argument, call, 0) {
        TypeId referent = type_referent(db, argument->type);
        TypeKind kind = type_kind(db, referent.hash ? referent : argument->type);
        if (kind == TYPE_FUNCTION || kind == TYPE_INTERFACE) return !call_summarized_callee(db, call).hash;
    }
    return false;
}
