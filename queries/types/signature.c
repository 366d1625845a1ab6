// The signatures of everything callable, and the types of bindings and properties.
#include "queries/types/check/checker.h"

bool item_is_function(Db *db, ItemId item) {
    NodeKind kind = item_of(db, item)->kind;
    return kind == ITEM_FUNCTION || kind == ITEM_GETTER || kind == ITEM_SETTER || kind == ITEM_INIT ||
           kind == ITEM_FREE || kind == ITEM_TEST || (kind == ITEM_BINDING && !binding_is_static(db, item));
}

bool binding_is_static(Db *db, ItemId item) {
    return !item_of(db, item)->parent.hash || item_root(db, item)->flags & NODE_STATIC;
}

TypeId compute_binding_type(Db *db, ItemId key) {
    const Node *written = node_child(item_root(db, key), ITEM_PARTS);
    if (!node_present(written)) return checked_body(db, instance_of_item(db, key, NO_TYPES))->result;
    Checker checker = checker_for_header(db, key);
    return resolve_value_type(&checker, written);
}

static TypeId resolve_parameter_type(Checker *checker, const Node *parameter) {
    Db *db = checker->db;
    const Node *written = node_child(parameter, 1);
    if (!(parameter->flags & NODE_VARIADIC)) return resolve_value_type(checker, written);
    checker->names_pack = false;
    checker->may_name_pack = true;
    TypeId element = resolve_value_type(checker, written);
    checker->may_name_pack = false;
    Type head =
        checker->names_pack ? (Type){.kind = TYPE_PACK, .flags = TYPE_IS_EXPANSION} : (Type){.kind = TYPE_VARIADIC};
    return type_make(db, head, TYPES(element));
}

ParameterArray resolve_parameters(Checker *checker, const Node *list) {
    ParameterArray parameters = {0};
    FOR_CHILDREN (written, list, 0) {
        if (written->kind != NODE_PARAMETER) {
            check_failed(checker, written);
        } else if (node_present(node_child(written, 1))) {
            const Node *name = node_child(written, 0);
            PUSH(checker->db, &parameters,
                 (Parameter){
                     name->kind == NODE_NAME ? name->text : (Symbol){0}, resolve_parameter_type(checker, written),
                     node_ref(checker, node_present(name) ? name : written), (written->flags & NODE_MOVES) != 0});
        }
    }
    return parameters;
}

static TypeId fallible(Checker *checker, TypeId success, const Node *error) {
    Db *db = checker->db;
    TypeId type = node_present(error) ? resolve_value_type(checker, error) : type_core(db, CORE_ERROR, NO_TYPES);
    if (type.hash && !type_is_error(db, type)) {
        return check_error(checker, error, DIAG_INVALID_TYPE, "`%s` is not an error type", type_show(db, type))->type;
    }
    return type_core(db, CORE_RESULT, TYPES(success, type));
}

static void add_receiver(Checker *checker, Signature *signature) {
    Db *db = checker->db;
    TypeId self = checker_self_type(checker);
    const Type *type = type_of(db, self);
    bool is_number = type->kind == TYPE_PARAMETER && parameter_constraints(db, self)->bounds & BOUND_NUMBER;
    bool is_small = type->kind <= TYPE_FLOAT || type->kind == TYPE_SLICE || type->kind == TYPE_POINTER;
    bool is_setter = item_of(db, checker->item)->kind == ITEM_SETTER;
    if (checker->in_library && (is_small || is_number) && !is_setter) signature->flags |= SIGNATURE_SELF_BY_VALUE;
    if (checker->in_library && item_attribute(db, checker->item, "consuming"))
        signature->flags |= SIGNATURE_SELF_BY_VALUE | SIGNATURE_CONSUMING;
    signature->receiver = signature->flags & SIGNATURE_SELF_BY_VALUE ? self : type_reference(db, self, true);
    checker->failed |= !self.hash;
}

static ParameterArray read_function(Checker *checker, const Node *root, Signature *signature) {
    const Node *list = node_child(root, ITEM_PARTS);
    ParameterArray parameters = resolve_parameters(checker, list);
    signature->result = resolve_result_type(checker, node_child(root, ITEM_PARTS + 1));
    if (node_present(node_child(root, ITEM_PARTS + 2)))
        check_gap(checker, node_child(root, ITEM_PARTS + 2), "`require`");
    if (node_present(node_child(root, ITEM_PARTS + 3)) && !(root->flags & NODE_HAS_BODY))
        signature->flags |= SIGNATURE_FOREIGN;
    if (parameters.count < node_count(list)) signature->flags |= SIGNATURE_C_VARARGS;
    if (root->flags & NODE_UNSAFE_FN) signature->flags |= SIGNATURE_UNSAFE;
    if (root->flags & NODE_MUTABLE) signature->flags |= SIGNATURE_MUTATING;
    if (checker->in_library && item_attribute(checker->db, checker->item, "intrinsic"))
        signature->flags |= SIGNATURE_INTRINSIC;
    if (checker->names_pack) signature->flags |= SIGNATURE_PACK;
    size_t count = checker->generics->parameters.count;
    if (count && checker->generics->parameters.items[count - 1].is_pack && !checker->names_pack && !checker->failed) {
        check_error(checker, &checker->header.items[checker->generics->parameters.items[count - 1].node],
                    DIAG_INVALID_TYPE, "a type pack must be the type of the last parameter, as in `values: ...Types`");
    }
    return parameters;
}

Signature compute_item_signature(Db *db, ItemId key) {
    Checker checker = checker_for_header(db, key);
    const Item *item = item_of(db, key);
    const Node *root = item_root(db, key);
    bool is_accessor = item->kind == ITEM_GETTER || item->kind == ITEM_SETTER;
    ItemId member = is_accessor ? item->parent : key;
    ItemId holder = item_of(db, member)->parent;
    Signature signature = {.result = PRIMITIVE(TYPE_VOID)};
    ParameterArray parameters = {0};
    switch (root->kind) {
    case ITEM_FUNCTION: parameters = read_function(&checker, root, &signature); break;
    case ITEM_GETTER:
    case ITEM_BINDING: signature.result = *binding_type(db, member); break;
    case ITEM_SETTER: {
        const Node *name = node_child(root, ITEM_PARTS);
        PUSH(db, &parameters, (Parameter){name->text, *binding_type(db, member), node_ref(&checker, name), false});
        if (root->flags & NODE_FALLIBLE)
            signature.result = fallible(&checker, signature.result, node_child(root, ITEM_PARTS + 1));
        break;
    }
    case ITEM_INIT:
        parameters = resolve_parameters(&checker, node_child(root, ITEM_PARTS));
        signature.result = checker_self_type(&checker);
        if (node_present(node_child(root, ITEM_PARTS + 1))) {
            signature.result = fallible(&checker, signature.result, node_child(root, ITEM_PARTS + 1));
        }
        break;
    case ITEM_TEST:
        signature.result = type_core(db, CORE_RESULT, TYPES(signature.result, type_core(db, CORE_ERROR, NO_TYPES)));
        break;
    case ITEM_FREE: break;
    default: return (Signature){0};
    }
    bool has_self =
        item->kind != ITEM_INIT && item->kind != ITEM_BINDING && !(item_root(db, member)->flags & NODE_STATIC);
    if (holder.hash && has_self && !impl_is_for_unit(db, holder)) add_receiver(&checker, &signature);
    if (holder.hash && item_of(db, holder)->kind == ITEM_INTERFACE) {
        signature.flags |= SIGNATURE_REQUIREMENT | (item->kind == ITEM_SETTER ? SIGNATURE_MUTATING : 0);
    }
    FOR_EACH (parameter, parameters) checker.failed |= !parameter->type.hash;
    if (!checker.failed && signature.result.hash) signature.flags |= SIGNATURE_VALID;
    KEEP(db, signature.parameters, parameters);
    return signature;
}

void signature_fingerprint(Fingerprint *sum, const Signature *signature) {
    fingerprint_add(sum, signature, offsetof(Signature, parameters));
    FINGERPRINT_SPAN(sum, signature->parameters);
}
