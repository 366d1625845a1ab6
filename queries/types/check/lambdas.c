// Lambdas: what they capture, and the capability that their bodies need.
#include "queries/ownership/ownership.h"
#include "queries/types/check/checker.h"

static Draft *check_captured(Checker *checker, const Node *capture) {
    const Node *name = node_child(capture, 0);
    const Binding *binding = bindings_find(checker, name->text);
    if (!binding || !binding->local) {
        return check_error(checker, name, DIAG_INVALID_CAPTURE,
                           "`%s` is not a local here, and only locals are captured", spell(checker, name));
    }
    Draft *place = check_written(checker, name, NO_HINT);
    if (draft_failed(place)) return place;
    if (capture->flags & NODE_BY_REF && lent_device(checker, place).hash) return report_kept_loan(checker, capture);
    if (capture->flags & NODE_MOVES) return draft_move(checker, capture, place);
    if (!(capture->flags & NODE_BY_REF)) return as_value(checker, place);
    if (type_kind(checker->db, place->type) == TYPE_SLICE)
        return whole_slice(checker, place, capture->flags & NODE_MUTABLE);
    return draft_borrow(checker, through_references(checker, place), capture->flags & NODE_MUTABLE);
}

typedef struct {
    Checker *checker;
    uint32_t first; // the captures are the locals from this one on
    uint32_t count;
    Draft *const *sources;
    bool *moved;
    bool *assigned;
    bool mutates;
    Map aliases; // the capture that an alias is rooted in
} Usage;

// Which capture a place is part of; `count` or more if none.
static uint32_t capture_of(const Usage *usage, const Draft *place) {
    uint32_t local = draft_root_local(place);
    uint32_t aliased = local ? (uint32_t)map_get(&usage->aliases, local) : 0;
    return (aliased ? aliased : local) - usage->first;
}

static bool changes_receiver(Checker *checker, const Draft *call) {
    if (call->kind == EXPR_CALL_VALUE) return type_is_mutable(checker->db, call->children[0]->type);
    ItemId callee = instance_of(checker->db, call->instance)->item;
    if (checker->presumes_captures && !item_in_library(checker->db, callee)) return false;
    return receiver_is_mutable(checker->db, callee);
}

static void find_usage(Usage *usage, Draft *draft) {
    Db *db = usage->checker->db;
    const Draft *first = draft->count ? draft->children[0] : draft;
    bool is_method = draft->kind == EXPR_CALL && first->kind == EXPR_BORROW && first->flags & EXPR_RECEIVER;
    uint32_t capture = draft->count ? capture_of(usage, is_method ? first->children[0] : first) : usage->count;
    if (capture < usage->count) {
        bool is_kept = type_has(db, first->type, TRAIT_COPYABLE);
        // What was copied into the closure can be copied out of it, in every instance that is valid.
        if (draft->kind == EXPR_TAKE && !is_kept && usage->sources[capture]->kind == EXPR_COPY) draft->kind = EXPR_COPY;
        if (draft->kind == EXPR_MOVE || draft->kind == EXPR_DISCARD || (draft->kind == EXPR_TAKE && !is_kept))
            usage->moved[capture] = true;
        if (draft->kind == EXPR_ASSIGN) usage->assigned[capture] = usage->mutates = true;
        if (draft->kind == EXPR_INSERT || draft->flags & EXPR_MUTABLE) usage->mutates = true;
        if (is_method || draft->kind == EXPR_CALL_VALUE) usage->mutates |= changes_receiver(usage->checker, draft);
        if (draft->kind == EXPR_ALIAS)
            *map_slot(db_scratch(db), &usage->aliases, draft->index) = usage->first + capture;
        if (draft->kind == EXPR_FOR_EACH)
            *map_slot(db_scratch(db), &usage->aliases, draft->index + 1) = usage->first + capture;
    }
    for (size_t i = 0; i < draft->count; i++) find_usage(usage, draft->children[i]);
}

static unsigned infer_capability(Checker *checker, Draft *body, uint32_t first, Drafts sources) {
    uint32_t count = (uint32_t)sources.count;
    if (!count || checker->failed) return 0;
    Arena *scratch = db_scratch(checker->db);
    Usage usage = {.checker = checker,
                   .first = first,
                   .count = count,
                   .sources = sources.items,
                   .moved = ARENA_NEW(scratch, bool, count),
                   .assigned = ARENA_NEW(scratch, bool, count)};
    find_usage(&usage, body);
    for (uint32_t i = 0; i < count; i++) {
        TypeId type = checker->locals.items[first + i].type;
        if (usage.moved[i] && !usage.assigned[i]) return TYPE_IS_CONSUMING;
        usage.mutates |= type_kind(checker->db, type) != TYPE_FUNCTION && type_is_mutable(checker->db, type);
    }
    return usage.mutates ? TYPE_IS_MUTABLE : 0;
}

uint32_t declare_parameter(Checker *checker, const Node *name, TypeId type) {
    TypeKind kind = type_kind(checker->db, type);
    bool is_fixed = kind == TYPE_REFERENCE || kind == TYPE_SLICE || kind == TYPE_VARIADIC || kind == TYPE_PACK;
    // The library steps through slices by rebinding them.
    return declare_local(checker, name, type, LOCAL_PARAMETER | (is_fixed && !checker->in_library ? 0 : LOCAL_MUTABLE));
}

static const Node *node_at(const Checker *checker, NodeRef node) {
    return node & NODE_IN_BODY ? &checker->body.items[node - NODE_IN_BODY] : &checker->header.items[node];
}

Draft *check_lambda(Checker *checker, const Node *node) {
    Db *db = checker->db;
    const Node *captures = node_child(node, 0);
    if (node_present(node_child(node, 3))) return check_gap(checker, node_child(node, 3), "`require`");
    Drafts values = {0};
    FOR_CHILDREN (capture, captures, 0) {
        if (capture->kind != NODE_CAPTURE) return check_failed(checker, capture);
        PUSH(db, &values, check_captured(checker, capture));
    }
    ParameterArray parameters = resolve_parameters(checker, node_child(node, 1));
    Signature signature = {.result = resolve_result_type(checker, node_child(node, 2)),
                           .parameters = {parameters.items, parameters.count}};
    bool is_subtest = node == checker->subtest && SAME(signature.result, VOID);
    if (is_subtest) signature.result = type_core(db, CORE_RESULT, TYPES(VOID, type_core(db, CORE_ERROR, NO_TYPES)));
    uint32_t number = ++checker->lambda_count;

    Activation *outer = checker->activation;
    bool was_unsafe = checker->in_unsafe;
    unsigned loops = checker->loops;
    checker->loops = 0;
    Activation activation = {.result = signature.result, .ends_in_ok = is_subtest};
    checker->activation = &activation;
    checker->in_unsafe = checker->in_library;
    size_t scope = bindings_mark(checker);
    uint32_t first_capture = (uint32_t)checker->locals.count;
    Drafts parts = {0};
    PUSH(db, &parts, NULL);
    PUSH(db, &parts, NULL);
    for (size_t i = 0; i < values.count; i++) {
        const Node *capture = node_child(captures, i);
        uint32_t flags = LOCAL_CAPTURE | (capture->flags & NODE_BY_REF ? 0 : LOCAL_MUTABLE);
        PUSH(db, &parts,
             draft_let(checker, capture, declare_local(checker, node_child(capture, 0), values.items[i]->type, flags),
                       values.items[i]));
    }
    Drafts locals = {0};
    FOR_EACH (parameter, parameters) {
        const Node *name = node_at(checker, parameter->node);
        PUSH(db, &locals, draft_local(checker, name, declare_parameter(checker, name, parameter->type)));
    }
    parts.items[1] = draft_of(checker, EXPR_LIST, node, VOID, locals.count, locals.items);
    parts.items[0] = check_function_block(checker, node_child(node, 4), (Drafts){0});
    bindings_rewind(checker, scope);
    checker->activation = outer;
    checker->loops = loops;
    checker->in_unsafe = was_unsafe;

    TypeId type = function_type(db, &signature, infer_capability(checker, parts.items[0], first_capture, values));
    return with_index(draft_of(checker, EXPR_LAMBDA, node, type, parts.count, parts.items), number);
}
