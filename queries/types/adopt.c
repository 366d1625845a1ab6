// Which of the type checker's queries speak about an item.
#include "queries/foreign/foreign.h"
#include "queries/types/check/checker.h"

static void adopt_parts(Db *db, ItemId item, uint32_t variant) {
    const Shape *shape = type_shape(db, (PartKey){item, variant, 0});
    const ItemTree *header = item_header(db, item);
    for (uint32_t i = 0; i < shape->parts.count; i++) {
        if (shape->parts.items[i].binding.hash) continue;
        const Node *written = &header->tree.items[shape->parts.items[i].node];
        PartKey key = {item, variant, i};
        report_adopt(db, written->kind == NODE_ENUM_MEMBER ? declared_enum_value_ref(db, key)
                                                           : declared_part_type_ref(db, key));
        if (written->kind == NODE_VARIANT && node_child(written, 1)->kind == NODE_LIST) adopt_parts(db, item, i + 1);
    }
}

static void adopt_generics(Db *db, ItemId item) {
    if (!node_count(node_child(item_root(db, item), ITEM_GENERICS))) return;
    const Generics *generics = item_generics(db, item);
    for (size_t i = generics->inherited; i < generics->parameters.count; i++) {
        report_adopt(db, parameter_constraints_ref(db, generics->parameters.items[i].type));
    }
}

bool item_has_template(Db *db, ItemId item) {
    NodeKind kind = item_of(db, item)->kind;
    if (kind == ITEM_BINDING || kind == ITEM_EXPRESSION) return true;
    if (!item_is_function(db, item) || !(item_root(db, item)->flags & NODE_HAS_BODY)) return false;
    return !(item_signature(db, item)->flags & (SIGNATURE_INTRINSIC | SIGNATURE_PACK));
}

void types_adopt_item(Db *db, ItemId item) {
    adopt_generics(db, item);
    if (item_is_function(db, item)) report_adopt(db, item_signature_ref(db, item));
    if (item_has_template(db, item)) report_adopt(db, checked_body_ref(db, instance_of_item(db, item, NO_TYPES)));
    switch (item_of(db, item)->kind) {
    case ITEM_BINDING:
        report_adopt(db, binding_type_ref(db, item));
        if (!item_attribute(db, item, "address")) break;
        report_adopt(db, binding_device_ref(db, item));
        report_adopt(db, device_is_exclusive_ref(db, item));
        break;
    case ITEM_PROPERTY: report_adopt(db, binding_type_ref(db, item)); break;
    case ITEM_STRUCT:
    case ITEM_UNION: adopt_parts(db, item, 0); break;
    case ITEM_ENUM:
        report_adopt(db, declared_base_ref(db, item));
        adopt_parts(db, item, 0);
        break;
    case ITEM_REGISTER:
        report_adopt(db, declared_base_ref(db, item));
        report_adopt(db, register_layout_ref(db, item));
        break;
    case ITEM_NAMED_TYPE:
        report_adopt(db, declared_base_ref(db, item));
        report_adopt(db, declared_contracts_ref(db, item));
        report_adopt(db, checked_body_ref(
                             db, instance_make(db, (Instance){.item = item, .kind = INSTANCE_CONTRACTS}, NO_TYPES)));
        break;
    case ITEM_IMPL:
        report_adopt(db, impl_target_ref(db, item));
        report_adopt(db, declared_interfaces_ref(db, item));
        break;
    case ITEM_INTERFACE:
        report_adopt(db, declared_interfaces_ref(db, item));
        report_adopt(db, type_interfaces_ref(db, type_declared(db, item, generics_identity(db, item))));
        break;
    case ITEM_UNIT: report_adopt(db, declared_unit_ref(db, item)); break;

    case ITEM_C_ALIAS: report_adopt(db, c_alias_target_ref(db, item)); break;
    default: break;
    }
}
