// Scopes, and the statements that neither branch nor loop.
#include "queries/ir/cleanup/roaming.h"
#include "queries/ir/tree/foreign.h"

Scope scope_open(Translator *t, const Expr *whole) {
    Scope scope = {cleanup_height(t), t->is_conditional, t->takes_snapshots};
    t->is_conditional = false;
    t->takes_snapshots = false;
    FOR_OPERANDS (child, whole, 0) t->takes_snapshots |= noted(t, child, NOTE_ASSIGNS);
    return scope;
}

void scope_close(Translator *t, Scope scope) {
    cleanup_unwind(t, scope.height);
    t->is_conditional = scope.was_conditional;
    t->takes_snapshots = scope.took_snapshots;
}

void translate_dropped(Translator *t, const Expr *expr) {
    Builder *b = t->b;
    TypeId type = type_of_expr(t, expr);
    IrReg value = translate_value(t, expr, 0);
    if (object_releases(b, type)) object_destroy(b, type, object_address(b, type, value));
}

void translate_statement(Translator *t, const Expr *statement) {
    if (statement->kind == EXPR_LET || statement->kind == EXPR_ALIAS || statement->kind == EXPR_DEFER) {
        bool took_snapshots = t->takes_snapshots;
        t->takes_snapshots = noted(t, statement, NOTE_ASSIGNS);
        translate_value(t, statement, 0);
        t->takes_snapshots = took_snapshots;
        return;
    }
    size_t slots = t->b->slots.in_use.count;
    Scope scope = scope_open(t, statement);
    translate_dropped(t, statement);
    scope_close(t, scope);
    build_release_slots(t->b, slots);
}

// The temporaries of a block's value last as long as those around it, unless a local of the block would outlive them.
IrReg translate_block(Translator *t, const Expr *block, IrReg into) {
    bool has_value = block->type.hash > TYPE_NEVER;
    const Expr *last = expr_child(block, block->count - has_value);
    Scope scope = scope_open(t, block);
    for (const Expr *statement = expr_child(block, 0); statement < last; statement++) translate_statement(t, statement);
    if (has_value && cleanup_height(t) == scope.height) {
        t->is_conditional = scope.was_conditional;
        t->takes_snapshots = scope.took_snapshots || noted(t, block, NOTE_ASSIGNS);
        IrReg value = translate_value(t, last, into);
        t->takes_snapshots = scope.took_snapshots;
        return value;
    }
    t->takes_snapshots |= scope.took_snapshots;
    IrReg value = has_value ? translate_value(t, last, into) : 0;
    scope_close(t, scope);
    return value;
}

void translate_let(Translator *t, const Expr *let) {
    IrReg since = build_next(t->b);
    IrReg value = 0;
    if (!variable_at(t, let->index)->starts_empty) {
        const Expr *initializer = expr_child(let, 0);
        Scope scope = scope_open(t, let);
        bool is_kept = variable_at(t, let->index)->is_kept;
        value = is_kept ? translate_value(t, initializer, 0) : translate_resident(t, initializer);
        if (!variable_at(t, let->index)->is_assigned) value = build_snapshot(t->b, value);
        scope_close(t, scope);
    }
    variable_bind(t, let->index, value, since);
}

// A local that holds no value gets a new place in the clean-up order.
static void renew_if_vacant(Translator *t, const Expr *target) {
    target = survey_resolve(t, target);
    if (target->kind != EXPR_LOCAL) return;
    const Variable *variable = variable_at(t, target->index);
    if (!variable->roamer || variable->is_kept) return;
    Label is_replaced = build_unless(t->b, path_flag(t, variable->path));
    roaming_renew(t, target->index);
    build_place(t->b, is_replaced);
}

// The new value is built apart, since building it may read the old one, or fail.
void translate_assign(Translator *t, const Expr *assignment) {
    Builder *b = t->b;
    if (translate_append(t, assignment) || translate_union_assign(t, assignment)) return;
    const Expr *target = expr_child(assignment, 0);
    const Expr *source = expr_child(assignment, 1);
    TypeId type = type_of_expr(t, target);
    Location place = translate_place(t, target);
    IrReg since = build_next(b);
    bool is_plain_copy = source->kind == EXPR_COPY && !object_releases(b, type);
    IrReg value = is_plain_copy ? translate_operand(t, expr_child(source, 0)) : translate_value(t, source, 0);
    PathId path = path_find(t, target);
    path_destroy(t, path, type, place.reg);
    if (path) renew_if_vacant(t, target);
    place_write(t, type, place, value, since);
    path_set_owned(t, path);
}

void translate_discard(Translator *t, const Expr *discard) {
    const Expr *operand = expr_child(discard, 0);
    if (!expr_kind_is_place(operand->kind)) {
        translate_dropped(t, operand);
        return;
    }
    TypeId type = type_of_expr(t, operand);
    Location place = translate_place(t, operand);
    if (!noted(t, operand, NOTE_DISCARDED)) {
        place_view(t, type, place);
        return;
    }
    PathId path = path_find(t, operand);
    Label is_gone = build_if(t->b, path_is_enclosed(t, path));
    path_destroy(t, path, type, place.reg);
    path_set_moved(t, path);
    build_place(t->b, is_gone);
}

void translate_return(Translator *t, const Expr *value) {
    Builder *b = t->b;
    IrReg since = build_next(b);
    IrReg result = 0;
    if (value) {
        // A `return` inside the value would overwrite parts that are still to be destroyed.
        bool is_apart = noted(t, value, NOTE_LEAVES) && object_releases(b, t->result_type);
        result = translate_value(t, value, is_apart || b->result ? 0 : t->result);
        if (!b->result) object_write(b, t->result_type, t->result, result);
    }
    if (!t->entries.count) {
        build_return(b, result);
        return;
    }
    if (b->result && !t->result) t->result = build_variable(b, b->result);
    if (b->result) build_assign(b, t->result, result, since);
    cleanup_leave(t, t->returns);
}

void translate_assert(Translator *t, const Expr *assertion) {
    Outcomes outcomes = translate_condition(t, expr_child(assertion, 0));
    build_place(t->b, outcomes.no);
    build_panic(t->b, PANIC_ASSERTION_FAILED, db_text(t->db, assertion->text));
    build_place(t->b, outcomes.yes);
}
