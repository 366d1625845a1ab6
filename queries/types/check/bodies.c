// The query that checks a body: of a function, a static, an instance binding, or an expression given to `eval`.
#include "queries/declarations/declarations.h"
#include "queries/types/check/checker.h"

static uint32_t declare_self(Checker *checker, TypeId type, uint32_t flags) {
    Symbol name = db_symbol(checker->db, TEXT("self"));
    const Node *at = node_child(tree_root(checker->header), ITEM_NAME);
    uint32_t local = add_local(checker, name, at, type, LOCAL_SELF | flags);
    declare_binding(checker, (Binding){.name = name, .declaration = at, .local = local, .type = type});
    return local;
}

// An `init` builds its value in a local whose fields start at their defaults, where they have one.
static Drafts start_construction(Checker *checker, Activation *activation) {
    Db *db = checker->db;
    const Node *at = node_child(tree_root(checker->header), ITEM_NAME);
    TypeId type = checker_self_type(checker);
    activation->constructed = declare_self(checker, type, LOCAL_CONSTRUCTED | LOCAL_MUTABLE);
    Drafts prologue = {0};
    PUSH(db, &prologue, with_flags(draft_let(checker, at, activation->constructed, NULL), EXPR_IMPLICIT));
    for (size_t i = 0; type_kind(db, type) == TYPE_STRUCT && i < type_part_count(db, type); i++) {
        Draft *value = field_default(checker, at, type, i);
        if (!value || (value->kind == EXPR_DEFAULT && !type_has_default(db, value->type))) continue;
        Draft *field = draft_field(checker, at, draft_local(checker, at, activation->constructed), i);
        PUSH(db, &prologue, with_flags(DRAFT(checker, EXPR_ASSIGN, at, VOID, field, value), EXPR_IMPLICIT));
    }
    return prologue;
}

static Body check_function(Checker *checker) {
    Db *db = checker->db;
    const Signature *signature = item_signature(db, checker->item);
    NodeKind kind = item_of(db, checker->item)->kind;
    checker->failed |= !(signature->flags & SIGNATURE_VALID);
    if (!checker->body.count || (!signature->flags && !signature->result.hash && !signature->parameters.count))
        return (Body){.item = checker->item};
    Activation activation = {.result = type_substitute(db, signature->result, checker->arguments),
                             .no_defer = kind == ITEM_FREE ? "`free`" : NULL};
    activation.ends_in_ok =
        kind != ITEM_FUNCTION && kind != ITEM_GETTER && is_core(checker, activation.result, CORE_RESULT);
    checker->activation = &activation;
    ItemId holder = checker_holder(checker);
    bool is_method =
        signature->receiver.hash || (holder.hash && !impl_is_for_unit(db, holder) && !checker_self_type(checker).hash);
    if (is_method) declare_self(checker, type_substitute(db, signature->receiver, checker->arguments), LOCAL_PARAMETER);
    FOR_EACH (parameter, signature->parameters) {
        uint32_t local = declare_parameter(checker, &checker->header.items[parameter->node],
                                           type_substitute(db, parameter->type, checker->arguments));
        receive_device(checker, (size_t)(parameter - signature->parameters.items), local);
    }
    uint32_t parameter_count = (uint32_t)checker->locals.count - 1;
    Drafts prologue = kind == ITEM_INIT ? start_construction(checker, &activation) : list_tests(checker);
    Body body = draft_seal(checker, check_function_block(checker, tree_root(checker->body), prologue));
    body.result = activation.result;
    body.parameter_count = parameter_count;
    checker->activation = NULL;
    return body;
}

// The type given to `secc layout` stands for its `SizeOf`.
static Body check_lone_type(Checker *checker) {
    const Node *node = tree_root(checker->body);
    checker->is_required = true;
    TypeId type = resolve_value_type(checker, node);
    Draft *size = type.hash ? builtin_type_member(checker, node, type, db_symbol(checker->db, TEXT("SizeOf")))
                            : check_failed(checker, node);
    Body body = draft_seal(checker, size);
    body.result = UINT;
    body.node = node_ref(checker, node);
    body.requirement = REQUIRED_EVAL;
    return body;
}

static Body check_binding(Checker *checker) {
    Db *db = checker->db;
    if (file_of(db, item_of(db, checker->item)->file)->origin == ORIGIN_TYPE) return check_lone_type(checker);
    const Node *root = tree_root(checker->header);
    const Node *initializer = checker->body.count ? tree_root(checker->body) : NULL;
    bool is_expression = root->kind == ITEM_EXPRESSION;
    bool is_typed = !is_expression && node_present(node_child(root, ITEM_PARTS));
    TypeId type = is_typed ? *binding_type(db, checker->item) : NO_HINT;
    checker->is_required = is_expression || binding_is_static(db, checker->item);
    // A device has no value, and nothing names this stand-in for one.
    Draft *value = is_typed && item_attribute(db, checker->item, "address")
                       ? draft_leaf(checker, EXPR_DEFAULT, root, binding_device(db, checker->item)->type)
                       : check_initializer(checker, root, initializer, &type, is_typed);
    // What cannot be copied can still be printed, through a reference.
    if (is_expression && value->kind == EXPR_COPY && !type_has(db, type, TRAIT_COPYABLE)) {
        value = draft_borrow(checker, value->children[0], false);
        type = value->type;
    }
    if (!checker->is_required)
        value = DRAFT(checker, EXPR_BLOCK, value->at, VOID,
                      with_flags(DRAFT(checker, EXPR_RETURN, value->at, NEVER, value), EXPR_IMPLICIT));
    Body body = draft_seal(checker, value);
    body.result = type;
    body.node = initializer ? node_ref(checker, initializer) : NODE_OF_NAME;
    if (checker->is_required)
        body.requirement = is_expression                ? REQUIRED_EVAL
                           : root->flags & NODE_MUTABLE ? REQUIRED_MUTABLE_STATIC
                                                        : REQUIRED_STATIC;
    return body;
}

Body compute_checked_body(Db *db, InstanceId key) {
    const Instance *instance = instance_of(db, key);
    Checker checker = checker_for_header(db, instance->item);
    if (!checker.header.count) return (Body){0};
    Body body;
    if (instance->kind == INSTANCE_CONTRACTS) {
        body = check_contract_test(&checker);
    } else {
        const ItemTree *tree = item_body(db, instance->item);
        checker.body = tree->tree;
        checker.failed |= tree->has_errors;
        checker.arguments = instance_arguments(db, key);
        checker.presumes_captures = instance->kind == INSTANCE_PRESUMED;
        checker.devices = instance_devices(db, key);
        NodeKind kind = item_of(db, instance->item)->kind;
        body = kind == ITEM_BINDING || kind == ITEM_EXPRESSION ? check_binding(&checker) : check_function(&checker);
    }
    Body kept = body;
    KEEP(db, kept.locals, body.locals);
    KEEP(db, kept.nodes, body.nodes);
    KEEP(db, kept.statics, checker.statics);
    return kept;
}
