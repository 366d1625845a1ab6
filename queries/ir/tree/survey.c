// The pass before emission: which locals need memory, which places need flags, and what each subtree can do.
#include "queries/ir/cleanup/paths.h"

typedef struct {
    bool is_inner;
    bool in_loop;
    bool in_defer;
} Context;

static void note(Translator *t, const Expr *expr, uint16_t notes) {
    t->notes[expr - t->nodes.items] |= notes;
}

static uint32_t local_flags(const Translator *t, uint32_t local) {
    return t->body->locals.items[local].flags;
}

const Expr *survey_resolve(const Translator *t, const Expr *place) {
    for (;;) {
        if (place->kind == EXPR_UNDERLYING) {
            place = expr_child(place, 0);
        } else if (place->kind == EXPR_LOCAL && local_flags(t, place->index) & LOCAL_ALIAS &&
                   variable_at(t, place->index)->source) {
            place = variable_at(t, place->index)->source;
        } else {
            return place;
        }
    }
}

void survey_locals(Translator *t, const Expr *expr, LocalVisitor *visit, void *context) {
    if (expr->kind == EXPR_LOCAL) {
        visit(t, expr->index, context);
        if (variable_at(t, expr->index)->source) survey_locals(t, variable_at(t, expr->index)->source, visit, context);
    }
    FOR_OPERANDS (child, expr, expr->kind == EXPR_LAMBDA ? 2 : 0) survey_locals(t, child, visit, context);
}

static void note_address(Translator *t, const Expr *place, bool is_mutable) {
    place = survey_resolve(t, place);
    if (place->kind == EXPR_LOCAL) variable_at(t, place->index)->is_addressed = true;
    note(t, place, NOTE_ADDRESSED | (is_mutable ? NOTE_MUTATED : 0));
}

static void note_assignment(Translator *t, const Expr *place) {
    place = survey_resolve(t, place);
    if (place->kind == EXPR_LOCAL) variable_at(t, place->index)->is_assigned = true;
    note(t, place, NOTE_ADDRESSED | NOTE_MUTATED);
}

static void note_move(Translator *t, const Expr *move) {
    note(t, move, NOTE_MOVES);
    path_track(t, expr_child(move, 0));
}

static const Expr *root_of(const Translator *t, const Expr *place) {
    place = survey_resolve(t, place);
    bool is_part = place->kind == EXPR_FIELD || place->kind == EXPR_PAYLOAD || place->kind == EXPR_NARROWED;
    return is_part ? root_of(t, expr_child(place, 0)) : place;
}

static bool is_nameless(const Translator *t, const Expr *root) {
    return root->kind == EXPR_TEMPORARY || (root->kind == EXPR_LOCAL && local_flags(t, root->index) == LOCAL_HIDDEN);
}

// What cannot be copied is moved; so is a payload that nothing else will see, which saves sharing it.
static void survey_take(Translator *t, const Expr *take) {
    const Expr *place = expr_child(take, 0);
    TypeId type = type_of_expr(t, take);
    if (!object_releases(t->b, type) && !t->tests_availability) return;
    const Expr *whole = survey_resolve(t, place);
    bool is_constructed = whole->kind == EXPR_LOCAL && local_flags(t, whole->index) & LOCAL_CONSTRUCTED;
    bool is_last_use = whole->kind == EXPR_PAYLOAD && is_nameless(t, root_of(t, place)) && path_is_owned(t, place);
    if (is_constructed || is_last_use || !type_has(t->db, type, TRAIT_COPYABLE)) note_move(t, take);
}

// A local that is returned is moved rather than copied and destroyed. A closure in it may not allow a copy at all.
static void survey_returned(Translator *t, const Expr *value, const Expr *statement) {
    ExprKind kind = value->kind;
    if (kind == EXPR_VARIANT || kind == EXPR_RECORD || kind == EXPR_INITIALIZE || kind == EXPR_RETYPE) {
        FOR_OPERANDS (child, value, 0) survey_returned(t, child, statement);
    }
    if (kind != EXPR_TAKE || !object_releases(t->b, type_of_expr(t, value))) return;
    const Expr *place = expr_child(value, 0);
    if (place->kind != EXPR_LOCAL || local_flags(t, place->index) & LOCAL_ALIAS) return;
    Variable *variable = variable_at(t, place->index);
    if (variable->is_lent || variable->is_deferred || variable->taken_by == statement) return;
    variable->taken_by = statement;
    note_move(t, value);
}

static void declare(Translator *t, uint32_t local, Context context) {
    Variable *variable = variable_at(t, local);
    variable->is_inner = context.is_inner;
    variable->in_loop = context.in_loop;
    variable->in_defer = context.in_defer;
    type_of_local(t, local);
}

static void survey_let(Translator *t, const Expr *let, Context context) {
    declare(t, let->index, context);
    Variable *variable = variable_at(t, let->index);
    if (!let->count || !expr_present(expr_child(let, 0))) {
        variable->starts_empty = true;
        path_track_unset(t, let->index);
        return;
    }
    const Expr *value = expr_child(let, 0);
    if (let->kind == EXPR_ALIAS) variable->source = value;
    if (value->kind == EXPR_BORROW || value->kind == EXPR_SLICE) variable->source = expr_child(value, 0);
}

static void note_deferred_use(Translator *t, uint32_t local, void *context) {
    (void)context;
    Variable *variable = variable_at(t, local);
    if (variable->in_defer) return;
    variable->is_deferred = true;
    variable->is_kept = variable->is_inner;
    variable->is_addressed |= variable->is_inner;
}

static void survey_defer(Translator *t, const Expr *defer, Context context) {
    survey_locals(t, defer, note_deferred_use, NULL);
    t->has_roaming_defer |= context.is_inner;
    note(t, defer, (context.is_inner ? NOTE_ROAMS : 0) | (context.in_loop ? NOTE_REPEATS : 0));
}

static void survey_discard(Translator *t, const Expr *operand) {
    if (!expr_kind_is_place(operand->kind)) return;
    if (path_is_owned(t, operand) || !type_has(t->db, type_of_expr(t, operand), TRAIT_COPYABLE)) {
        note(t, operand, NOTE_DISCARDED);
        path_track(t, operand);
    }
}

// What the node itself does, once its children are known.
static void survey_node(Translator *t, const Expr *expr, Context context) {
    const Expr *first = expr_child(expr, 0);
    ExprKind kind = expr->kind;
    if (expr->handler || kind == EXPR_RETURN || kind == EXPR_BREAK || kind == EXPR_CONTINUE) note(t, expr, NOTE_LEAVES);
    if (kind == EXPR_CALL || kind == EXPR_CALL_VALUE) note(t, expr, NOTE_CALLS);
    if (kind == EXPR_ASSIGN || kind == EXPR_DISCARD || kind == EXPR_INSERT) note(t, expr, NOTE_ASSIGNS);
    if (kind == EXPR_ASSIGN) note_assignment(t, first);
    if (kind == EXPR_BORROW) note_address(t, first, expr->flags & (EXPR_MUTABLE | EXPR_RECEIVER));
    if (kind == EXPR_ADDRESS) note_address(t, first, true);
    if (kind == EXPR_MOVE) note_move(t, expr);
    if (kind == EXPR_CALL) path_track_vacancies(t, expr);
    if (noted(t, expr, NOTE_CALLS | NOTE_ASSIGNS) && !t->in_library) relocation_survey(t, expr);
    if (kind == EXPR_TAKE) survey_take(t, expr);
    if (kind == EXPR_DISCARD) survey_discard(t, first);
    if (kind == EXPR_IS_AVAILABLE) path_make(t, first);
    if (kind == EXPR_LET || kind == EXPR_ALIAS) survey_let(t, expr, context);
    if (kind == EXPR_DEFER) survey_defer(t, expr, context);
    if (kind == EXPR_RETURN && expr->count && !noted(t, first, NOTE_LEAVES)) PUSH(t->db, &t->returns_found, expr);
}

static Context context_within(Translator *t, const Expr *expr, Context context) {
    ExprKind kind = expr->kind;
    context.is_inner = true;
    context.in_loop |= kind == EXPR_LOOP || kind == EXPR_FOR_RANGE || kind == EXPR_FOR_EACH;
    context.in_defer |= kind == EXPR_DEFER;
    if (kind == EXPR_FOR_RANGE || kind == EXPR_FOR_EACH || kind == EXPR_CATCH) declare(t, expr->index, context);
    if (kind == EXPR_FOR_EACH) declare(t, expr->index + 1, context);
    return context;
}

static void visit(Translator *t, const Expr *expr, Context context);

static void visit_children(Translator *t, const Expr *expr, Context within) {
    FOR_OPERANDS (child, expr, 0) {
        visit(t, child, within);
        note(t, expr, t->notes[child - t->nodes.items] & NOTES_INHERITED);
    }
}

static void visit(Translator *t, const Expr *expr, Context context) {
    if (expr->type.hash) type_of_expr(t, expr);
    if (expr->kind == EXPR_LAMBDA) {
        // Only the captures' initializers run here.
        FOR_OPERANDS (capture, expr, 2) {
            type_of_local(t, capture->index);
            visit_children(t, capture, context);
        }
    } else if (expr->count) {
        visit_children(t, expr, context_within(t, expr, context));
    }
    if (!t->is_ill_typed) survey_node(t, expr, context);
}

void survey(Translator *t, const Expr *root) {
    FOR_EACH (expr, t->nodes) t->tests_availability |= expr->kind == EXPR_IS_AVAILABLE;
    if (root->kind == EXPR_BLOCK) {
        type_of_expr(t, root);
        visit_children(t, root, (Context){0});
    } else {
        visit(t, root, (Context){0});
    }
    // In a loop, a `defer` can precede a `return` that stands above it.
    FOR_EACH (statement, t->returns_found) survey_returned(t, expr_child(*statement, 0), *statement);
}
