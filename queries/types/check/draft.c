#include "queries/types/check/checker.h"

Draft *draft_of(Checker *checker, ExprKind kind, const Node *at, TypeId type, size_t count, Draft *const *children) {
    Draft *draft = arena_alloc(db_scratch(checker->db), sizeof *draft + (count * sizeof *children));
    *draft = (Draft){.kind = kind, .at = at, .type = type, .count = count, .children = (Draft **)(draft + 1)};
    for (size_t i = 0; i < count; i++)
        draft->children[i] = children[i] ? children[i] : draft_leaf(checker, EXPR_NOTHING, at, VOID);
    if (!type.hash) checker->failed = checker->met_error_type = true;
    return draft;
}

Draft *as_value(Checker *checker, Draft *operand) {
    return draft_is_place(operand) ? DRAFT(checker, EXPR_COPY, operand->at, operand->type, operand) : operand;
}

Draft *as_place(Checker *checker, Draft *operand) {
    return draft_is_place(operand) ? operand : DRAFT(checker, EXPR_TEMPORARY, operand->at, operand->type, operand);
}

Draft *as_taken(Checker *checker, Draft *operand) {
    return draft_is_place(operand) ? DRAFT(checker, EXPR_TAKE, operand->at, operand->type, operand) : operand;
}

Draft *as_underlying(Checker *checker, Draft *operand) {
    if (type_kind(checker->db, operand->type) != TYPE_NAMED) return operand;
    ExprKind kind = draft_is_place(operand) ? EXPR_UNDERLYING : EXPR_RETYPE;
    return DRAFT(checker, kind, operand->at, type_underlying(checker->db, operand->type), operand);
}

Draft *draft_local(Checker *checker, const Node *at, uint32_t local) {
    return with_index(draft_leaf(checker, EXPR_LOCAL, at, checker->locals.items[local].type), local);
}

Draft *draft_let(Checker *checker, const Node *at, uint32_t local, Draft *value) {
    return with_index(DRAFT(checker, EXPR_LET, at, VOID, value), local);
}

Draft *draft_integer(Checker *checker, const Node *at, TypeId type, Integer value) {
    Expr holder = {0};
    expr_set_integer(checker->db, &holder, value);
    Draft *draft = with_flags(draft_leaf(checker, EXPR_INTEGER, at, type), holder.flags);
    draft->bits = holder.bits;
    return draft;
}

Draft *draft_float(Checker *checker, const Node *at, TypeId type, double value) {
    bool is_narrow = type_scalar(checker->db, type) == SCALAR_F32;
    float narrow = is_narrow ? (float)value : 0;
    Draft *constant = draft_leaf(checker, EXPR_FLOAT, at, type);
    memcpy(&constant->bits, is_narrow ? (void *)&narrow : (void *)&value, is_narrow ? sizeof narrow : sizeof value);
    return constant;
}

Draft *draft_string(Checker *checker, const Node *at, Symbol text) {
    Draft *constant = draft_leaf(checker, EXPR_STRING, at, type_core(checker->db, CORE_STRING, NO_TYPES));
    constant->text = text;
    return constant;
}

Draft *draft_retype(Checker *checker, const Node *at, Draft *value, TypeId type) {
    return SAME(value->type, type) ? value : DRAFT(checker, EXPR_RETYPE, at, type, value);
}

Draft *draft_borrow(Checker *checker, Draft *place, bool is_mutable) {
    TypeId type = type_reference(checker->db, place->type, is_mutable);
    return with_flags(DRAFT(checker, EXPR_BORROW, place->at, type, place), is_mutable ? EXPR_MUTABLE : 0);
}

Draft *draft_dereference(Checker *checker, const Node *at, Draft *reference) {
    return DRAFT(checker, EXPR_DEREFERENCE, at, type_argument(checker->db, reference->type, 0),
                 as_place(checker, reference));
}

Draft *draft_field(Checker *checker, const Node *at, Draft *place, size_t index) {
    return with_index(DRAFT(checker, EXPR_FIELD, at, type_part(checker->db, place->type, index), place), index);
}

Draft *draft_variant(Checker *checker, const Node *at, TypeId type, size_t index, Draft *payload) {
    return with_index(DRAFT(checker, EXPR_VARIANT, at, type, payload), index);
}

Draft *draft_record(Checker *checker, const Node *at, TypeId type, size_t count, Draft *const *values) {
    Draft *record = draft_of(checker, EXPR_RECORD, at, type, count, values);
    for (size_t i = 0; i < count; i++)
        record->children[i] = with_index(DRAFT(checker, EXPR_INITIALIZE, at, VOID, values[i]), i);
    return record;
}

Draft *draft_vacant(Checker *checker, const Node *at, TypeId type) {
    return call_instance(checker, at, instance_of_core(checker->db, "_Vacant", TYPES(type)), 0, NULL);
}

Draft *draft_not(Checker *checker, Draft *condition) {
    return with_op(DRAFT(checker, EXPR_UNARY, condition->at, BOOL, condition), OP_NOT);
}

Draft *draft_and(Checker *checker, Draft *left, Draft *right) {
    if (!left || !right) return left ? left : right;
    return with_op(DRAFT(checker, EXPR_LOGICAL, left->at, BOOL, left, right), OP_AND);
}

Draft *draft_block(Checker *checker, const Node *at, TypeId type, Drafts statements) {
    return draft_of(checker, EXPR_BLOCK, at, type, statements.count, statements.items);
}

uint32_t draft_root_local(const Draft *place) {
    while (draft_is_place(place) && place->count && place->kind != EXPR_DEREFERENCE && place->kind != EXPR_TEMPORARY) {
        place = place->children[0];
    }
    return place->kind == EXPR_LOCAL ? place->index : 0;
}

bool draft_is_simple_place(const Draft *place) {
    while (expr_kind_is_projection(place->kind)) place = place->children[0];
    return place->kind == EXPR_LOCAL || place->kind == EXPR_STATIC || place->kind == EXPR_RUN_TIME;
}

static size_t count_nodes(const Draft *draft) {
    size_t count = 1;
    for (size_t i = 0; i < draft->count; i++) count += count_nodes(draft->children[i]);
    return count;
}

// Writes `draft` at `slot` and its descendants from `free` on, and gives the next free node.
static Expr *pack(const Checker *checker, const Draft *draft, Expr *slot, Expr *free) {
    *slot = (Expr){.kind = draft->kind,
                   .op = draft->op,
                   .flags = draft->flags,
                   .node = node_ref(checker, draft->at),
                   .type = draft->type,
                   .children = draft->count ? (int32_t)(free - slot) : 0,
                   .count = draft->count,
                   .index = draft->index,
                   .handler = draft->handler,
                   .bits = draft->bits};
    Expr *children = free;
    free += draft->count;
    for (size_t i = 0; i < draft->count; i++) free = pack(checker, draft->children[i], children + i, free);
    return free;
}

Body draft_seal(Checker *checker, const Draft *root) {
    Body body = {.item = checker->item};
    if (checker->reads_bit_fields) check_bit_field_reads(checker, root);
    if (checker->failed) return body;
    size_t count = count_nodes(root);
    Expr *nodes = ARENA_NEW(db_scratch(checker->db), Expr, count);
    pack(checker, root, nodes, nodes + 1);
    body.is_partial = checker->is_partial;
    body.lambda_count = checker->lambda_count;
    body.locals.items = checker->locals.items;
    body.locals.count = checker->locals.count;
    body.nodes.items = nodes;
    body.nodes.count = count;
    return body;
}

Draft *draft_move(Checker *checker, const Node *at, Draft *operand) {
    return draft_is_place(operand) ? DRAFT(checker, EXPR_MOVE, at, operand->type, operand) : operand;
}

bool draft_is_lasting(const Checker *checker, const Draft *operand) {
    while (draft_is_place(operand) && operand->kind != EXPR_TEMPORARY) {
        bool is_borrowed = operand->kind == EXPR_DEREFERENCE ||
                           (operand->count && type_kind(checker->db, operand->children[0]->type) == TYPE_SLICE);
        if (is_borrowed || !operand->count) return true;
        operand = operand->children[0];
    }
    return false;
}
