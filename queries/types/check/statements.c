// Blocks, declarations, and the statements that have no file of their own.
#include "queries/types/check/checker.h"
#include "queries/types/check/foreign.h"

Draft *check_block(Checker *checker, const Node *node) {
    if (node->kind != NODE_BLOCK) return check_failed(checker, node);
    size_t scope = bindings_mark(checker);
    Drafts statements = {0};
    FOR_CHILDREN (statement, node, 0) check_statement(checker, statement, &statements);
    bindings_rewind(checker, scope);
    return draft_block(checker, node, VOID, statements);
}

void require_droppable(Checker *checker, const Draft *value) {
    if (!is_core(checker, value->type, CORE_RESULT) && !is_handle(checker, value->type)) return;
    check_error(checker, value->at, DIAG_MUST_USE, "this `%s` must be used", show(checker, value->type));
    report_help(checker->db, "handle it with `try` or `match`, or drop it on purpose with `discard`");
}

Draft *check_expression_statement(Checker *checker, const Node *node) {
    if (node->kind == NODE_TRY) return check_try(checker, node, NO_HINT, true);
    if (node->kind == NODE_MATCH) return check_match(checker, node, NO_HINT, true);
    if (node->kind == NODE_UNSAFE && node_child(node, 0)->kind == NODE_BLOCK) {
        bool was_unsafe = checker->in_unsafe;
        checker->in_unsafe = true;
        Draft *block = check_block(checker, node_child(node, 0));
        checker->in_unsafe = was_unsafe;
        return block;
    }
    Draft *value = as_value(checker, check_written(checker, node, NO_HINT));
    if (node->kind == NODE_CALL || node->kind == NODE_NEW || node->kind == NODE_UNSAFE || node->kind == NODE_SPAWN ||
        (node->kind == NODE_UNARY && node->op == OP_AWAIT) || draft_failed(value)) {
        require_droppable(checker, value);
        return value;
    }
    Draft *failed = check_error(checker, node, DIAG_INVALID_STATEMENT,
                                "this expression is not a statement: its value is never used");
    report_help(checker->db, "bind it with `let`, or write `discard` before it");
    return failed;
}

Draft *check_initializer(Checker *checker, const Node *binder, const Node *initializer, TypeId *type, bool is_typed) {
    if (!initializer || !node_present(initializer)) {
        if (binder->flags & NODE_MUTABLE) return default_value(checker, binder, *type);
        Draft *failed = check_error(checker, binder, DIAG_NO_DEFAULT, "an immutable binding needs a value");
        report_help(checker->db, "give it one with `:=`, or write `let mut` to start from its type's default");
        return failed;
    }
    checker->met_error_type |= is_typed && !type->hash;
    Draft *operand = (binder->flags & NODE_MOVES ? check_written : check_operand)(checker, initializer, *type);
    if (binder->flags & NODE_MOVES) operand = draft_move(checker, initializer, operand);
    if (is_typed) return coerce(checker, operand, *type, false);
    bool is_storable = require_storable(checker, initializer, operand->type);
    if (type_kind(checker->db, operand->type) == TYPE_PACK || type_kind(checker->db, operand->type) == TYPE_VARIADIC) {
        is_storable = !check_error(checker, initializer, DIAG_INVALID_TYPE, "a pack cannot be stored");
    }
    *type = is_storable ? operand->type : NO_HINT;
    return is_storable ? as_value(checker, operand) : check_failed(checker, initializer);
}

static void check_local_static(Checker *checker, const Node *binder, TypeId type) {
    const Node *name = node_child(binder, 0);
    const Node *initializer = node_child(binder, 2);
    Checker inner = checker_for_required(checker);
    Draft *value = check_initializer(&inner, binder, initializer, &type, node_present(node_child(binder, 1)));
    Requirement requirement = binder->flags & NODE_MUTABLE ? REQUIRED_MUTABLE_STATIC : REQUIRED_STATIC;
    InstanceId instance =
        finish_required(&inner, value, node_present(initializer) ? initializer : binder, requirement, name->text);
    checker->failed |= !instance.hash;
    if (instance.hash) PUSH(checker->db, &checker->statics, instance);
    declare_binding(checker, (Binding){.name = name->text, .declaration = name, .instance = instance, .type = type});
}

static Draft *check_binder(Checker *checker, const Node *binder) {
    if (binder->kind != NODE_BINDER) return check_failed(checker, binder);
    bool is_typed = node_present(node_child(binder, 1));
    TypeId type = is_typed ? resolve_value_type(checker, node_child(binder, 1)) : NO_HINT;
    if (binder->flags & NODE_STATIC) {
        check_local_static(checker, binder, type);
        return NULL;
    }
    const Node *initializer = node_child(binder, 2);
    bool is_mutable = binder->flags & NODE_MUTABLE;
    bool starts_empty = !node_present(initializer) && is_mutable && type_kind(checker->db, type) == TYPE_UNION &&
                        !type_has(checker->db, type, TRAIT_DEFAULTABLE);
    Draft *value = starts_empty ? NULL : check_initializer(checker, binder, initializer, &type, is_typed);
    uint32_t local = declare_local(checker, node_child(binder, 0), type, is_mutable ? LOCAL_MUTABLE : 0);
    if (value && value->kind == EXPR_ENUM_MEMBER && !is_mutable)
        *map_slot(db_scratch(checker->db), &checker->known_members, local) = value->index + 1;
    return draft_let(checker, binder, local, value);
}

// The one attribute of a statement: `@noPanic` on a `let` that a lambda initializes.
static void check_let_attributes(Checker *checker, const Node *attributes, Draft *let) {
    FOR_CHILDREN (attribute, attributes, 0) {
        bool is_lambda = let && let->count && let->children[0]->kind == EXPR_LAMBDA;
        if (is_lambda && node_count(attribute) == 1 && symbol_is(node_child(attribute, 0)->text, "noPanic")) {
            let->children[0]->flags |= EXPR_PANICS;
        } else if (!checker->met_error_type) {
            check_error(checker, attribute, DIAG_INVALID_STATEMENT,
                        "the only attribute of a statement is `@noPanic`, on a `let` of a lambda");
        }
    }
}

// `return` moves what it cannot copy, and so do the literals and arms that build its value.
static void take_returned(Draft *value) {
    if (value->flags & EXPR_CONVERTS) {
        while (!expr_kind_is_transfer(value->kind)) value = value->children[0];
    }
    switch (value->kind) {
    case EXPR_COPY: value->kind = EXPR_TAKE; break;
    case EXPR_BLOCK:
        if (value->count && !SAME(value->type, VOID)) take_returned(value->children[value->count - 1]);
        break;
    case EXPR_ARM: take_returned(value->children[2]); break;
    case EXPR_RECORD:
    case EXPR_INITIALIZE:
    case EXPR_VARIANT:
    case EXPR_ARRAY:
    case EXPR_MATCH:
    case EXPR_TRY:
    case EXPR_CATCH:
    case EXPR_WIDEN:
    case EXPR_RETYPE:
        for (size_t i = 0; i < value->count; i++) take_returned(value->children[i]);
        break;
    default: break;
    }
}

// What a `return` with no value gives; NULL for `void`.
static Draft *implied_result(Checker *checker, const Node *at) {
    const Activation *activation = checker->activation;
    Draft *value = NULL;
    if (activation->constructed)
        value = with_flags(draft_move(checker, at, draft_local(checker, at, activation->constructed)), EXPR_IMPLICIT);
    return activation->ends_in_ok ? draft_variant(checker, at, activation->result, VARIANT_OK, value) : value;
}

static bool may_return_nothing(const Activation *activation) {
    return SAME(activation->result, VOID) || activation->ends_in_ok || activation->constructed;
}

static Draft *check_returned(Checker *checker, const Node *node) {
    Db *db = checker->db;
    Activation *activation = checker->activation;
    if (activation->infers_result) {
        Draft *first = check_value(checker, node, NO_HINT);
        *activation = (Activation){.result = first->type};
        return first;
    }
    TypeId result = activation->result;
    checker->met_error_type |= !result.hash;
    if (may_return_nothing(activation)) {
        bool is_error = node->kind == NODE_CALL && symbol_is(builtin_named(checker, node_child(node, 0)), "Err");
        if (activation->ends_in_ok && is_error) return check_value(checker, node, result);
        return check_error(checker, node, DIAG_TYPE_MISMATCH,
                           activation->ends_in_ok ? "success gives no value here; only `return Err(...)` takes one"
                                                  : "this function returns no value");
    }
    if (node->kind != NODE_TRY || !is_core(checker, result, CORE_RESULT)) return check_value(checker, node, result);
    TypeId success = type_argument(db, result, 0);
    Draft *value = check_try(checker, node, success, false);
    if (SAME(value->type, result)) return value;
    return draft_variant(checker, node, result, VARIANT_OK, coerce(checker, value, success, false));
}

Draft *check_return(Checker *checker, const Node *node) {
    const Activation *activation = checker->activation;
    if (!activation) return check_error(checker, node, DIAG_INVALID_JUMP, "there is no function to return from");
    if (activation->in_defer)
        return check_error(checker, node, DIAG_INVALID_JUMP, "`return` cannot leave a `defer` block");
    const Node *written = node_child(node, 0);
    Attempt *attempt = checker->attempt;
    checker->attempt = NULL;
    Draft *value = node_present(written) ? check_returned(checker, written) : implied_result(checker, node);
    checker->attempt = attempt;
    if (!node_present(written) && !may_return_nothing(activation) && activation->result.hash) {
        return check_error(checker, node, DIAG_TYPE_MISMATCH, "this function must return a value of type `%s`",
                           show(checker, activation->result));
    }
    if (value) take_returned(value);
    return DRAFT(checker, EXPR_RETURN, node, NEVER, value);
}

Draft *check_function_block(Checker *checker, const Node *node, Drafts prologue) {
    FOR_CHILDREN (statement, node, 0) check_statement(checker, statement, &prologue);
    Draft *end = may_return_nothing(checker->activation)
                     ? DRAFT(checker, EXPR_RETURN, node, NEVER, implied_result(checker, node))
                     : draft_leaf(checker, EXPR_NO_VALUE, node, NEVER);
    PUSH(checker->db, &prologue, with_flags(end, EXPR_IMPLICIT));
    return draft_block(checker, node, node->kind == NODE_BLOCK ? VOID : NO_HINT, prologue);
}

Draft *check_branch(Checker *checker, const Node *node) {
    if (!node_present(node)) return NULL;
    if (node->kind != NODE_IF) return check_block(checker, node);
    const Node *condition = node_child(node, 0);
    if (condition->kind == NODE_IS && node_present(node_child(condition, 2)) && !(condition->flags & NODE_NEGATED))
        return check_if_some(checker, node);
    Draft *test = check_condition(checker, condition);
    Draft *taken = check_block(checker, node_child(node, 1));
    return DRAFT(checker, EXPR_IF, node, VOID, test, taken, check_branch(checker, node_child(node, 2)));
}

static Draft *check_defer(Checker *checker, const Node *node) {
    Activation *activation = checker->activation;
    const char *forbidden = !activation            ? "a compile-time value"
                            : activation->in_defer ? "another `defer`"
                                                   : activation->no_defer;
    if (forbidden) return check_error(checker, node, DIAG_INVALID_STATEMENT, "`defer` cannot stand in %s", forbidden);
    Activation saved = *activation;
    activation->in_defer = true;
    Draft *block = check_outside_loops(checker, node_child(node, 0));
    *activation = saved;
    return DRAFT(checker, EXPR_DEFER, node, VOID, block);
}

static Draft *check_jump(Checker *checker, const Node *node) {
    bool is_break = node->kind == NODE_BREAK;
    if (checker->loops) return draft_leaf(checker, is_break ? EXPR_BREAK : EXPR_CONTINUE, node, NEVER);
    bool in_defer = checker->activation && checker->activation->in_defer;
    Draft *failed = check_error(checker, node, DIAG_INVALID_JUMP, "`%s` is not inside a loop%s",
                                is_break ? "break" : "continue", in_defer ? " of this `defer`" : "");
    if (is_break) report_note(checker->db, "a `switch` ends by itself, and is no target for `break`");
    return failed;
}

static Draft *check_discard(Checker *checker, const Node *node) {
    Draft *operand = check_written(checker, node_child(node, 0), NO_HINT);
    TypeId held = is_carrier(checker, operand->type) ? type_argument(checker->db, operand->type, 0) : operand->type;
    if (!is_handle(checker, held)) return DRAFT(checker, EXPR_DISCARD, node, VOID, operand);
    return check_error(checker, node, DIAG_NOT_DISCARDABLE,
                       "a `%s` cannot be dropped: it must be awaited, joined or detached", show(checker, held));
}

static Draft *with_message(Draft *statement, const Node *message) {
    if (message->kind == NODE_STRING) statement->text = message->text;
    return statement;
}

static Draft *check_simple_statement(Checker *checker, const Node *node) {
    switch (node->kind) {
    case NODE_BLOCK: return check_block(checker, node);
    case NODE_ASSIGN: return check_assignment(checker, node);
    case NODE_RETURN: return check_return(checker, node);
    case NODE_IF: return check_branch(checker, node);
    case NODE_WHILE: return check_while(checker, node);
    case NODE_FOR: return check_for(checker, node);
    case NODE_SWITCH: return check_switch(checker, node);
    case NODE_BREAK:
    case NODE_CONTINUE: return check_jump(checker, node);
    case NODE_FALLTHROUGH:
        return check_error(checker, node, DIAG_INVALID_JUMP,
                           "`fallthrough` must be the last statement of a case that another follows");
    case NODE_DEFER: return check_defer(checker, node);
    case NODE_DISCARD: return check_discard(checker, node);
    case NODE_UNREACHABLE: return with_index(draft_leaf(checker, EXPR_PANIC, node, NEVER), PANIC_UNREACHABLE_REACHED);
    case NODE_PANIC:
        return with_message(with_index(draft_leaf(checker, EXPR_PANIC, node, NEVER), PANIC_EXPLICIT),
                            node_child(node, 0));
    case NODE_ASSERT:
        return with_message(DRAFT(checker, EXPR_ASSERT, node, VOID, check_condition(checker, node_child(node, 0))),
                            node_child(node, 1));
    case NODE_ASM: return check_assembly(checker, node);
    case NODE_SELECT:
    case NODE_CANCEL:
    case NODE_DETACH:
    case NODE_JOIN: return check_concurrent_statement(checker, node);
    default: return check_expression_statement(checker, node);
    }
}

// What stands for an ill-typed statement, so that the rules of later queries add no errors of their own: a variable or
// a place still gets some value, and a `return` still leaves. NULL if nothing need.
static Draft *stand_in_for(Checker *checker, const Node *node, const Draft *failed) {
    if (node->kind == NODE_RETURN)
        return with_index(draft_leaf(checker, EXPR_PANIC, node, NEVER), PANIC_UNREACHABLE_REACHED);
    if (failed->kind == EXPR_LET && checker->locals.items[failed->index].type.hash) {
        return draft_let(checker, node, failed->index,
                         draft_vacant(checker, node, checker->locals.items[failed->index].type));
    }
    if (failed->kind != EXPR_ASSIGN || !draft_is_simple_place(failed->children[0])) return NULL;
    return DRAFT(checker, EXPR_ASSIGN, node, VOID, failed->children[0],
                 draft_vacant(checker, node, failed->children[0]->type));
}

static void add_statement(Checker *checker, const Node *node, Draft *statement, Drafts *statements) {
    if (checker->failed && !checker->is_required) {
        statement = statement ? stand_in_for(checker, node, statement) : NULL;
        checker->failed = false;
        checker->is_partial = true;
    }
    if (statement) PUSH(checker->db, statements, statement);
}

void check_statement(Checker *checker, const Node *node, Drafts *statements) {
    // A block inside an expression starts afresh: a `try` around it does not reach its statements.
    Attempt *attempt = checker->attempt;
    bool met_error_type = checker->met_error_type;
    checker->attempt = NULL;
    checker->met_error_type = false;
    bool had_failed = checker->failed;
    checker->failed = false;
    if (node->kind == NODE_UNSAFE) declare_assembly_outputs(checker, node, statements);
    if (node->kind != NODE_LET) {
        add_statement(checker, node, check_simple_statement(checker, node), statements);
    } else {
        FOR_CHILDREN (binder, node, 1) {
            Draft *let = check_binder(checker, binder);
            check_let_attributes(checker, node_child(node, 0), let);
            add_statement(checker, binder, let, statements);
        }
    }
    checker->attempt = attempt;
    checker->met_error_type = met_error_type;
    checker->failed |= had_failed;
}
