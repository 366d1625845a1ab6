// The parts of declared types: their names, and the type of each.
#include "core/base/order.h"
#include "queries/types/check/checker.h"
#include "queries/types/check/foreign.h"

#include <stdlib.h>

typedef Array(Part) PartArray;

// The list of FIELD, VARIANT or ENUM_MEMBER nodes that a key means; NULL if there is none.
static const Node *part_list(Db *db, PartKey key) {
    const Node *root = item_root(db, key.item);
    if (root->kind != ITEM_STRUCT && root->kind != ITEM_UNION && root->kind != ITEM_ENUM && root->kind != ITEM_REGISTER)
        return NULL;
    const Node *list = node_child(root, ITEM_PARTS);
    if (!key.variant) return list;
    if (key.variant > node_count(list) || node_child(list, key.variant - 1)->kind != NODE_VARIANT) return NULL;
    const Node *payload = node_child(node_child(list, key.variant - 1), 1);
    return payload->kind == NODE_LIST ? payload : NULL;
}

// Instance bindings follow the declared fields: those of the primary impl, then those of its extensions.
static void add_bindings(Db *db, ItemId type, PartArray *parts) {
    ItemList impls = type_impls(db, type);
    for (unsigned extends = 0; extends <= NODE_EXTENDS; extends += NODE_EXTENDS) {
        FOR_EACH (impl, impls) {
            if ((item_root(db, *impl)->flags & NODE_EXTENDS) != extends) continue;
            const ItemList *members = item_children(db, *impl);
            FOR_EACH (member, *members) {
                if (item_of(db, *member)->kind != ITEM_BINDING || binding_is_static(db, *member)) continue;
                PUSH(db, parts, (Part){.name = item_of(db, *member)->name, .binding = *member, .node = NODE_OF_NAME});
            }
        }
    }
}

static uint32_t shape_flags(Db *db, ItemId item) {
    const Node *root = item_root(db, item);
    uint32_t flags = item_header(db, item)->has_errors || root->kind == NODE_ERROR ? 0 : SHAPE_VALID;
    if (root->flags & NODE_IS_ERROR) flags |= SHAPE_ERROR;
    if (item_attribute(db, item, "noCopy")) flags |= SHAPE_NO_COPY;
    if (root->kind == ITEM_UNION && node_present(node_child(root, ITEM_PARTS + 1)))
        flags |= SHAPE_FOREIGN | SHAPE_OVERLAPPING;
    if (root->kind != ITEM_STRUCT && root->kind != ITEM_ENUM) return flags;
    if (node_present(node_child(root, ITEM_PARTS + 2))) flags |= SHAPE_FOREIGN;
    return node_present(node_child(root, ITEM_PARTS)) ? flags : flags | SHAPE_OPAQUE;
}

static ItemId find_destructor(Db *db, ItemId item) {
    const ItemList *found =
        module_lookup(db, (NameKey){module_of_item(db, item), item_of(db, item)->path, db_symbol(db, TEXT("free"))});
    return found->count ? found->items[0] : (ItemId){0};
}

static int compare_names(const void *left_name, const void *right_name) {
    const PartName *left = left_name;
    const PartName *right = right_name;
    if (!SAME(left->name, right->name)) return left->name.hash < right->name.hash ? -1 : 1;
    return ORDER_OF(left->index, right->index);
}

Shape compute_type_shape(Db *db, PartKey key) {
    Shape shape = {.flags = key.variant ? SHAPE_VALID : shape_flags(db, key.item), .default_part = -1};
    PartArray parts = {0};
    const Node *list = part_list(db, key);
    uint32_t initializer = 0;
    for (size_t i = 0; list && i < node_count(list); i++) {
        const Node *written = node_child(list, i);
        if (written->kind == NODE_ENUM_MEMBER && node_present(node_child(written, 1))) initializer = (uint32_t)i + 1;
        if (written->flags & NODE_DEFAULT && shape.default_part < 0) shape.default_part = (int32_t)i;
        Symbol name = written->kind == NODE_ERROR ? (Symbol){0} : node_child(written, 0)->text;
        PUSH(db, &parts,
             (Part){.name = name, .node = (NodeRef)item_site(db, key.item, written).node, .initializer = initializer});
    }
    if (!key.variant) shape.destructor = find_destructor(db, key.item);
    if (item_of(db, key.item)->kind == ITEM_STRUCT) add_bindings(db, key.item, &parts);

    Array(PartName) names = {0};
    for (size_t i = 0; i < parts.count; i++) PUSH(db, &names, (PartName){parts.items[i].name, i});
    if (names.count) qsort(names.items, names.count, sizeof *names.items, compare_names);
    KEEP(db, shape.parts, parts);
    KEEP(db, shape.by_name, names);
    return shape;
}

void shape_fingerprint(Fingerprint *sum, const Shape *shape) {
    fingerprint_add(sum, shape, offsetof(Shape, parts));
    FINGERPRINT_SPAN(sum, shape->parts);
}

static PartKey key_of(const Type *type, size_t index) {
    return (PartKey){type->item, type->kind == TYPE_PAYLOAD ? type->index + 1 : 0, (uint32_t)index};
}

const Shape *shape_of(Db *db, TypeId type) {
    static const Shape NONE = {.default_part = -1};
    TypeKind kind = type_kind(db, type);
    return kind >= TYPE_STRUCT && kind <= TYPE_PAYLOAD ? type_shape(db, key_of(type_of(db, type), 0)) : &NONE;
}

int shape_find(const Shape *shape, Symbol name) {
    size_t low = 0;
    for (size_t high = shape->by_name.count; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (shape->by_name.items[middle].name.hash < name.hash) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < shape->by_name.count && SAME(shape->by_name.items[low].name, name)
               ? (int)shape->by_name.items[low].index
               : -1;
}

TypeId compute_declared_part_type(Db *db, PartKey key) {
    const Shape *shape = type_shape(db, (PartKey){key.item, key.variant, 0});
    if (key.index >= shape->parts.count) return (TypeId){0};
    const Part *part = &shape->parts.items[key.index];
    if (part->binding.hash) return *binding_type(db, part->binding);

    Checker checker = checker_for_header(db, key.item);
    checker.defers_extents = true;
    const Node *written = &checker.header.items[part->node];
    if (written->kind != NODE_FIELD && written->kind != NODE_VARIANT) return (TypeId){0};
    if (item_of(db, key.item)->kind == ITEM_REGISTER) {
        const RegisterLayout *layout = register_layout(db, key.item);
        return layout->fields.count ? layout->fields.items[key.index].type : (TypeId){0};
    }
    const Node *type = node_child(written, 1);
    if (!node_present(type)) return PRIMITIVE(TYPE_VOID);
    if (type->kind == NODE_LIST) {
        return type_make(db, (Type){.kind = TYPE_PAYLOAD, .index = key.index, .item = key.item},
                         generics_identity(db, key.item));
    }
    if (written->kind == NODE_FIELD && shape->flags & SHAPE_FOREIGN)
        return resolve_c_field(&checker, written, key.index + 1 == node_count(part_list(db, key)));
    return resolve_value_type(&checker, type);
}

size_t type_part_count(Db *db, TypeId type) {
    return type_kind(db, type) == TYPE_PACK ? type_of(db, type)->count : shape_of(db, type)->parts.count;
}

TypeId type_part_lazily(Db *db, TypeId type, size_t index) {
    if (type_kind(db, type) == TYPE_PACK) return type_argument(db, type, index);
    return type_substitute_lazily(db, *declared_part_type(db, key_of(type_of(db, type), index)),
                                  type_arguments(db, type));
}

TypeId type_part(Db *db, TypeId type, size_t index) {
    return type_substitute(db, type_part_lazily(db, type, index), NO_TYPES);
}
