// The list of checks: what is asked of every item, and of every generic instance that the source requires.
#include "queries/declarations/declarations.h"
#include "queries/foreign/foreign.h"
#include "queries/layout/modifiers.h"
#include "queries/ownership/ownership.h"
#include "queries/proofs/proofs.h"
#include "queries/report/uses.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"
#include "queries/values/values.h"

static bool is_static(Db *db, ItemId item) {
    NodeKind kind = item_of(db, item)->kind;
    return kind == ITEM_EXPRESSION || (kind == ITEM_BINDING && binding_is_static(db, item));
}

static bool has_own_body(Db *db, ItemId item) {
    if (!(item_root(db, item)->flags & NODE_HAS_BODY)) return false;
    return item_is_function(db, item) && !(item_signature(db, item)->flags & SIGNATURE_INTRINSIC);
}

static void scan_body(UseScan *scan, InstanceId instance) {
    Body body = body_of(scan->db, instance);
    if (body_has_tree(&body)) {
        proofs_adopt_definition(scan->db, instance);
        ownership_adopt_definition(scan->db, instance_definition(scan->db, instance));
    }
    if (!body_is_valid(&body)) {
        report_failure(scan->db);
        return;
    }
    uses_in_body(scan, &body);
    declarations_adopt_defaults(scan->db, &body, scan->arguments);
    if (!scan->arguments.count) c_check_body(scan->db, &body);
    layout_check_borrows(scan->db, &body, scan->arguments);
    proofs_adopt_guarantees(scan->db, instance, &body);
    ownership_adopt_instance(scan->db, instance);
}

static void check_written_type(UseScan *scan, ItemId item) {
    Db *db = scan->db;
    TypeId type = type_declared(db, item, generics_identity(db, item));
    if (item_of(db, item)->kind == ITEM_STRUCT) report_adopt(db, layout_modifiers_ref(db, item));
    if (!type.hash || (shape_of(db, type)->flags & SHAPE_OPAQUE)) return;
    // A generic type has no layout, but its traits show whether it contains itself.
    report_adopt(db, type_is_generic(db, type) ? type_traits_ref(db, type) : target_layout_ref(db, type));
    uses_in_declaration(scan, item);
}

static void check_item(UseScan *scan, ItemId item) {
    Db *db = scan->db;
    types_visit_item(db, item, report_adopt);
    declarations_adopt_item(db, item);

    if (item_is_type(db, item)) {
        if (item_of(db, item)->kind != ITEM_INTERFACE) check_written_type(scan, item);
    } else if (is_static(db, item)) {
        InstanceId instance = instance_of_item(db, item, generics_identity(db, item));
        values_adopt_required(db, instance);
        scan_body(scan, instance);
    } else if (has_own_body(db, item) && !(item_signature(db, item)->flags & SIGNATURE_PACK)) {
        scan_body(scan, instance_of_item(db, item, generics_identity(db, item)));
    }
}

static void check_instance(UseScan *scan, InstanceId instance) {
    Db *db = scan->db;
    const Instance *named = instance_of(db, instance);
    scan->arguments = instance_arguments(db, instance);
    if (named->kind == INSTANCE_REQUIRED || (named->kind == INSTANCE_ITEM && is_static(db, named->item))) {
        values_adopt_required(db, instance);
    } else if (named->kind != INSTANCE_ITEM || !has_own_body(db, named->item)) {
        return;
    } else if (item_signature(db, named->item)->flags & SIGNATURE_PACK) {
        report_adopt(db, checked_body_ref(db, instance_definition(db, instance)));
    }
    scan_body(scan, instance);
}

// Each instance of a type has its own statics, and ends by its own `free`, whether or not the source names them.
static void require_members(UseScan *scan, ItemId type) {
    Db *db = scan->db;
    ItemList impls = type_impls(db, type);
    FOR_EACH (impl, impls) {
        const ItemList *members = item_children(db, *impl);
        FOR_EACH (member, *members) {
            if (!is_static(db, *member) && item_of(db, *member)->kind != ITEM_FREE) continue;
            uses_add_instance(scan, instance_of_item(db, *member, generics_identity(db, *member)),
                              site_of_item(*member));
        }
    }
}

static void require_contracts(UseScan *scan, ItemId type) {
    const Contracts *contracts = declared_contracts(scan->db, type);
    uses_add_instance(scan, contracts->default_value, site_of_item(type));
    FOR_EACH (contract, contracts->contracts) {
        uses_add_instance(scan, contract->argument, (Site){type, contract->node});
        uses_add_instance(scan, contract->upper, (Site){type, contract->node});
    }
}

static void require_enum_values(UseScan *scan, ItemId type) {
    const Shape *shape = type_shape(scan->db, (PartKey){.item = type});
    for (uint32_t i = 0; i < shape->parts.count; i++) {
        InstanceId value = *declared_enum_value(scan->db, (PartKey){type, 0, i});
        uses_add_instance(scan, value, (Site){type, shape->parts.items[i].node});
    }
    declarations_check_enum_widths(scan->db, type, scan->arguments);
}

static void check_type(UseScan *scan, TypeId type) {
    Db *db = scan->db;
    ItemId item = type_of(db, type)->item;
    scan->arguments = type_arguments(db, type);
    report_adopt(db, target_layout_ref(db, type));
    uses_in_declaration(scan, item);
    require_members(scan, item);
    ownership_adopt_type(db, type);
    if (type_kind(db, type) == TYPE_NAMED) {
        require_contracts(scan, item);
        declarations_adopt_contracts(db, type);
    }
    if (type_kind(db, type) == TYPE_ENUM) require_enum_values(scan, item);
}

UseList compute_subject_checks(Db *db, Subject key) {
    UseScan scan = {.db = db};
    switch ((SubjectKind)key.kind) {
    case SUBJECT_ITEM: check_item(&scan, (ItemId){key.id}); break;
    case SUBJECT_INSTANCE: check_instance(&scan, (InstanceId){key.id}); break;
    case SUBJECT_TYPE: check_type(&scan, (TypeId){key.id}); break;
    }
    UseList list;
    KEEP(db, list, scan.uses);
    return list;
}
