// Which of the type checker's queries speak about an item.
#include "queries/foreign/foreign.h"
#include "queries/types/check/checker.h"

static void visit_parts(Db *db, ItemId item, uint32_t variant, QueryVisitor *visit) {
    const Shape *shape = type_shape(db, (PartKey){item, variant, 0});
    const ItemTree *header = item_header(db, item);
    for (uint32_t i = 0; i < shape->parts.count; i++) {
        if (shape->parts.items[i].binding.hash) continue;
        const Node *written = &header->tree.items[shape->parts.items[i].node];
        PartKey key = {item, variant, i};
        visit(db,
              written->kind == NODE_ENUM_MEMBER ? declared_enum_value_ref(db, key) : declared_part_type_ref(db, key));
        if (written->kind == NODE_VARIANT && node_child(written, 1)->kind == NODE_LIST)
            visit_parts(db, item, i + 1, visit);
    }
}

static void visit_generics(Db *db, ItemId item, QueryVisitor *visit) {
    if (!node_count(node_child(item_root(db, item), ITEM_GENERICS))) return;
    const Generics *generics = item_generics(db, item);
    for (size_t i = generics->inherited; i < generics->parameters.count; i++) {
        visit(db, parameter_constraints_ref(db, generics->parameters.items[i].type));
    }
}

bool item_has_template(Db *db, ItemId item) {
    NodeKind kind = item_of(db, item)->kind;
    if (kind == ITEM_BINDING || kind == ITEM_EXPRESSION) return true;
    if (!item_is_function(db, item) || !(item_root(db, item)->flags & NODE_HAS_BODY)) return false;
    return !(item_signature(db, item)->flags & (SIGNATURE_INTRINSIC | SIGNATURE_PACK));
}

void types_visit_item(Db *db, ItemId item, QueryVisitor *visit) {
    visit_generics(db, item, visit);
    if (item_is_function(db, item)) visit(db, item_signature_ref(db, item));
    if (item_has_template(db, item)) visit(db, checked_body_ref(db, instance_of_item(db, item, NO_TYPES)));
    switch (item_of(db, item)->kind) {
    case ITEM_BINDING:
        visit(db, binding_type_ref(db, item));
        if (!item_attribute(db, item, "address")) break;
        visit(db, binding_device_ref(db, item));
        visit(db, device_is_exclusive_ref(db, item));
        break;
    case ITEM_PROPERTY: visit(db, binding_type_ref(db, item)); break;
    case ITEM_STRUCT:
    case ITEM_UNION: visit_parts(db, item, 0, visit); break;
    case ITEM_ENUM:
        visit(db, declared_base_ref(db, item));
        visit_parts(db, item, 0, visit);
        break;
    case ITEM_REGISTER:
        visit(db, declared_base_ref(db, item));
        visit(db, register_layout_ref(db, item));
        break;
    case ITEM_NAMED_TYPE:
        visit(db, declared_base_ref(db, item));
        visit(db, declared_contracts_ref(db, item));
        visit(db,
              checked_body_ref(db, instance_make(db, (Instance){.item = item, .kind = INSTANCE_CONTRACTS}, NO_TYPES)));
        break;
    case ITEM_IMPL:
        visit(db, impl_target_ref(db, item));
        visit(db, declared_interfaces_ref(db, item));
        break;
    case ITEM_INTERFACE:
        visit(db, declared_interfaces_ref(db, item));
        visit(db, type_interfaces_ref(db, type_declared(db, item, generics_identity(db, item))));
        break;
    case ITEM_UNIT: visit(db, declared_unit_ref(db, item)); break;

    case ITEM_C_ALIAS: visit(db, c_alias_target_ref(db, item)); break;
    default: break;
    }
}
