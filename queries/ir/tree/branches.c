// `if`, `switch` and `match`.
#include "queries/ir/cleanup/cleanup.h"
#include "queries/ownership/places/guards.h"

void translate_if(Translator *t, const Expr *statement) {
    Builder *b = t->b;
    bool has_else = statement->count > 2 && expr_present(expr_child(statement, 2));
    Outcomes outcomes = translate_condition(t, expr_child(statement, 0));
    Label done = has_else ? build_label(b) : outcomes.no;
    build_place(b, outcomes.yes);
    translate_statement(t, expr_child(statement, 1));
    if (has_else) {
        build_jump(b, done);
        build_place(b, outcomes.no);
        translate_statement(t, expr_child(statement, 2));
    }
    build_place(b, done);
}

void translate_switch(Translator *t, const Expr *statement) {
    Builder *b = t->b;
    Scope scope = scope_open(t, statement);
    bool has_subject = statement->count && expr_child(statement, 0)->kind != EXPR_CASE;
    if (has_subject) translate_statement(t, expr_child(statement, 0));
    Exit *bodies = ARENA_NEW(db_scratch(t->db), Exit, statement->count + 1);
    for (size_t i = has_subject; i < statement->count; i++) {
        const Expr *clause = expr_child(statement, i);
        bodies[i] = cleanup_exit(t);
        FOR_OPERANDS (test, clause, 1) {
            Outcomes outcomes = translate_condition(t, test);
            build_place(b, outcomes.yes);
            build_jump(b, bodies[i].label);
            build_place(b, outcomes.no);
        }
        if (clause->count == 1) build_jump(b, bodies[i].label);
    }
    Label done = build_label(b);
    Exit outer = t->falls_through;
    for (size_t i = has_subject; i < statement->count; i++) {
        build_jump(b, done);
        build_place(b, bodies[i].label);
        t->falls_through = bodies[i + 1];
        translate_statement(t, expr_child(expr_child(statement, i), 0));
    }
    t->falls_through = outer;
    build_place(b, done);
    scope_close(t, scope);
}

enum { ARM_TEST, ARM_GUARD, ARM_BODY, ARM_BINDINGS };

static bool moves(const Translator *t, const Expr *binding) {
    return binding->kind == EXPR_LET && transaction_source(t, expr_child(binding, 0));
}

static bool copies_later(Translator *t, const Expr *arm, const Expr *binding) {
    if (binding->kind != EXPR_LET || t->in_library || moves(t, binding)) return false;
    TypeId type = type_of_local(t, binding->index);
    if (!object_releases(t->b, type)) return false;
    BodyView view = body_view(t->db, t->body);
    return copy_waits_for_guard(&view, binding, type, expr_child(arm, ARM_GUARD));
}

// The guard sees the bytes of what the bindings will take, while the subject still owns them.
static void bind_under_guard(Translator *t, const Expr *arm, Exit rejected) {
    Builder *b = t->b;
    Transaction transaction = transaction_begin(t);
    FOR_OPERANDS (binding, arm, ARM_BINDINGS) {
        if (moves(t, binding)) {
            IrReg value = transaction_add(t, &transaction, expr_child(binding, 0), 0);
            variable_store(t, binding->index, value, build_next(b));
            path_set_owned(t, variable_at(t, binding->index)->path);
        } else if (copies_later(t, arm, binding)) {
            TypeId type = type_of_local(t, binding->index);
            IrReg source = translate_address(t, expr_child(expr_child(binding, 0), 0));
            variable_store(t, binding->index, object_read(b, type, source, 0), build_next(b));
        } else {
            translate_statement(t, binding);
        }
    }
    Outcomes outcomes = translate_condition(t, expr_child(arm, ARM_GUARD));
    build_place(b, outcomes.no);
    cleanup_leave(t, rejected);
    build_place(b, outcomes.yes);
    transaction_commit(t, &transaction);
    FOR_OPERANDS (binding, arm, ARM_BINDINGS) {
        bool is_copy = copies_later(t, arm, binding);
        if (is_copy) object_share(b, type_of_local(t, binding->index), variable_at(t, binding->index)->place.reg);
        if (is_copy || moves(t, binding)) variable_register(t, binding->index);
    }
}

static void translate_arm(Translator *t, const Expr *arm, Join join, Label done) {
    Builder *b = t->b;
    Exit next = cleanup_exit(t);
    if (expr_present(expr_child(arm, ARM_TEST))) {
        Label matches = build_label(b);
        translate_branch(t, expr_child(arm, ARM_TEST), matches, next.label);
        build_place(b, matches);
    }
    Scope scope = scope_open(t, arm);
    if (expr_present(expr_child(arm, ARM_GUARD))) {
        bind_under_guard(t, arm, next);
    } else {
        FOR_OPERANDS (binding, arm, ARM_BINDINGS) translate_statement(t, binding);
    }
    join_give(t, join, expr_child(arm, ARM_BODY));
    scope_close(t, scope);
    build_jump(b, done);
    build_place(b, next.label);
}

IrReg translate_match(Translator *t, const Expr *match, IrReg into) {
    Builder *b = t->b;
    Scope scope = scope_open(t, match);
    translate_statement(t, expr_child(match, 0));
    Join join = join_begin(t, match, into);
    Label done = build_label(b);
    FOR_OPERANDS (arm, match, 1) translate_arm(t, arm, join, done);
    if (noted(t, match, NOTE_MUTATED))
        build_panic(b, PANIC_EXPLICIT, TEXT("a guard changed the subject of this `match`"));
    build_invalid(b);
    build_place(b, done);
    scope_close(t, scope);
    return join.reg;
}
