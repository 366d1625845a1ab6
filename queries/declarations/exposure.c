// A public declaration may not show a type that its users cannot name.
#include "queries/declarations/rules.h"

// A member is no more visible than the types that it is in.
static bool is_public(Db *db, ItemId item) {
    const char *path = item_spelling(db, item);
    return path[0] != '_' && !strstr(path, "._");
}

static ItemId find_hidden(Db *db, TypeId id) {
    if (id.hash < INTERN_RESERVED_IDS) return (ItemId){0};
    const Type *type = type_of(db, id);
    bool is_declared = type->kind >= TYPE_STRUCT && type->kind <= TYPE_INTERFACE;
    if (is_declared && !item_in_library(db, type->item) && !is_public(db, type->item)) return type->item;
    ItemId hidden = {0};
    for (size_t i = 0; i < type->count && !hidden.hash; i++) hidden = find_hidden(db, type->arguments[i]);
    return hidden;
}

static void require_public(const Declaration *declaration, TypeId type, NodeRef node) {
    Db *db = declaration->db;
    ItemId hidden = find_hidden(db, type);
    if (!hidden.hash || file_holds_tests(db, declaration->item->file)) return;
    report(db, DIAG_EXPOSED_TYPE, (Site){declaration->id, node}, "`%s` is public, but exposes `%s`, which is not",
           item_spelling(db, declaration->id), item_spelling(db, hidden));
    report_related(db, site_of_item(hidden), "other modules cannot name this type");
    report_help(db, "make the type public, or start the name that exposes it with `_`");
}

static void require_public_at(const Declaration *declaration, TypeId type, const Node *written) {
    if (type.hash >= INTERN_RESERVED_IDS)
        require_public(declaration, type, declaration_site(declaration, written).node);
}

static void check_constraints(const Declaration *declaration) {
    if (!node_count(node_child(declaration->root, ITEM_GENERICS))) return;
    const Generics *generics = item_generics(declaration->db, declaration->id);
    for (size_t i = generics->inherited; i < generics->parameters.count; i++) {
        const GenericParameter *parameter = &generics->parameters.items[i];
        const Constraints *constraints = parameter_constraints(declaration->db, parameter->type);
        FOR_EACH (interface, constraints->interfaces) require_public(declaration, *interface, parameter->node);
    }
}

static void check_signature(const Declaration *declaration) {
    const Signature *signature = item_signature(declaration->db, declaration->id);
    FOR_EACH (parameter, signature->parameters) require_public(declaration, parameter->type, parameter->node);
    require_public_at(declaration, signature->result, declaration_part(declaration, 1));
}

static void check_parts(const Declaration *declaration, uint32_t variant) {
    Db *db = declaration->db;
    const Shape *shape = type_shape(db, (PartKey){declaration->id, variant, 0});
    for (uint32_t i = 0; i < shape->parts.count; i++) {
        const Part *part = &shape->parts.items[i];
        if (part->binding.hash || name_visibility(db, part->name) != VISIBLE_EVERYWHERE) continue;
        TypeId type = *declared_part_type(db, (PartKey){declaration->id, variant, i});
        if (type_kind(db, type) == TYPE_PAYLOAD) {
            check_parts(declaration, i + 1);
        } else {
            require_public(declaration, type, part->node);
        }
    }
}

static void check_interfaces(const Declaration *declaration, const Node *list) {
    const TypeList *interfaces = declared_interfaces(declaration->db, declaration->id);
    for (size_t i = 0; i < interfaces->count; i++)
        require_public_at(declaration, interfaces->items[i], node_child(list, i));
}

// Of a property, or of an instance binding, which is a field.
static void check_written_type(const Declaration *declaration) {
    const Node *written = declaration_part(declaration, 0);
    if (node_present(written)) require_public_at(declaration, *binding_type(declaration->db, declaration->id), written);
}

void rule_exposure(const Declaration *declaration) {
    Db *db = declaration->db;
    if (!is_public(db, declaration->id)) return;
    check_constraints(declaration);
    switch (declaration->item->kind) {
    case ITEM_FUNCTION:
    case ITEM_INIT: check_signature(declaration); break;
    case ITEM_STRUCT:
    case ITEM_UNION: check_parts(declaration, 0); break;
    case ITEM_INTERFACE: check_interfaces(declaration, declaration_part(declaration, 0)); break;
    case ITEM_IMPL: check_interfaces(declaration, declaration_part(declaration, 1)); break;
    case ITEM_PROPERTY: check_written_type(declaration); break;
    case ITEM_BINDING:
        if (!binding_is_static(db, declaration->id)) check_written_type(declaration);
        break;
    default: break;
    }
}
