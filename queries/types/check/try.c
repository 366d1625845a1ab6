// `try`: the failures of its operand, its handlers, and propagation of the rest.
#include "queries/types/check/checker.h"

bool is_carrier(const Checker *checker, TypeId type) {
    return is_core(checker, type, CORE_OPTION) || is_core(checker, type, CORE_RESULT);
}

static Failure *failure_of(Checker *checker, Attempt *attempt, const Node *at, TypeId error) {
    FOR_EACH (failure, attempt->failures) {
        if (SAME(failure->error, error)) return failure;
    }
    PUSH(checker->db, &attempt->failures, (Failure){.error = error, .local = hidden_local(checker, at, error, 0)});
    return &attempt->failures.items[attempt->failures.count - 1];
}

Draft *may_fail(Checker *checker, Draft *operation, CoreType error) {
    if (!checker->attempt) return operation;
    checker->attempt->is_fallible = true;
    operation->handler =
        failure_of(checker, checker->attempt, operation->at, type_core(checker->db, error, NO_TYPES))->local;
    return operation;
}

Draft *unwrap(Checker *checker, Draft *carrier) {
    const Type *type = type_of(checker->db, carrier->type);
    Draft *value = DRAFT(checker, EXPR_UNWRAP, carrier->at, type->arguments[0], as_taken(checker, carrier));
    if (!checker->attempt) return value;
    Failure *failure =
        failure_of(checker, checker->attempt, carrier->at, type->core == CORE_RESULT ? type->arguments[1] : VOID);
    failure->is_certain = checker->attempt->is_fallible = true;
    value->handler = failure->local;
    return value;
}

Draft *unwrap_or_panic(Checker *checker, Draft *carrier, PanicReason reason, const char *message) {
    if (!is_carrier(checker, carrier->type)) return check_failed(checker, carrier->at);
    Draft *value = with_index(unwrap(checker, carrier), reason);
    value->text = db_symbol(checker->db, text_of(message));
    return value;
}

static Draft *take_failure(Checker *checker, const Node *at, const Failure *failure) {
    return as_taken(checker, draft_local(checker, at, failure->local));
}

static Draft *make_catch(Checker *checker, const Failure *failure, Draft *handler) {
    return with_index(DRAFT(checker, EXPR_CATCH, handler->at, handler->type, handler), failure->local);
}

Draft *attempt_as_result(Checker *checker, const Attempt *attempt, Draft *value, TypeId result) {
    const Node *at = value->at;
    Drafts parts = {0};
    PUSH(checker->db, &parts, draft_variant(checker, at, result, VARIANT_OK, value));
    FOR_EACH (failure, attempt->failures) {
        Draft *error =
            coerce(checker, take_failure(checker, at, failure), type_argument(checker->db, result, 1), false);
        PUSH(checker->db, &parts, make_catch(checker, failure, draft_variant(checker, at, result, VARIANT_ERR, error)));
    }
    return with_flags(draft_of(checker, EXPR_TRY, at, result, parts.count, parts.items), EXPR_IMPLICIT);
}

static Draft *unhandled(Checker *checker, const Node *at, const char *cause) {
    Draft *last_resort = with_flags(draft_leaf(checker, EXPR_UNHANDLED, at, NEVER), EXPR_IMPLICIT);
    last_resort->text = db_symbol(checker->db, text_of(cause));
    return last_resort;
}

static TypeId error_channel(const Checker *checker) {
    const Activation *activation = checker->activation;
    bool has_channel = activation && !activation->in_defer && is_core(checker, activation->result, CORE_RESULT);
    return has_channel ? type_argument(checker->db, activation->result, 1) : NO_HINT;
}

static Draft *propagate(Checker *checker, const Node *at, const Failure *failure) {
    Db *db = checker->db;
    const Activation *activation = checker->activation;
    bool is_none = SAME(failure->error, VOID);
    const char *what = is_none ? "None" : show(checker, failure->error);
    if (!activation)
        return unhandled(checker, at,
                         db_format(db, "`%s` has no function to leave, as this is a compile-time value", what));
    if (activation->in_defer) return unhandled(checker, at, db_format(db, "`%s` cannot leave a `defer` block", what));
    if (!activation->result.hash) return check_failed(checker, at);
    TypeId channel = error_channel(checker);
    Draft *value = NULL;
    if (is_none && is_core(checker, activation->result, CORE_OPTION)) {
        value = draft_variant(checker, at, activation->result, VARIANT_NONE, NULL);
    } else if (!is_none && channel.hash && conversion_rank(checker, failure->error, channel, false) != RANK_NONE) {
        value = draft_variant(checker, at, activation->result, VARIANT_ERR,
                              coerce(checker, take_failure(checker, at, failure), channel, false));
    } else {
        return unhandled(
            checker, at,
            db_format(db, "`%s` cannot leave a function that returns `%s`", what, show(checker, activation->result)));
    }
    return with_flags(DRAFT(checker, EXPR_RETURN, at, NEVER, value), EXPR_IMPLICIT);
}

// One handler as written: `None`, or `Err(selector)`.
typedef struct {
    const Node *arm;
    const Node *selector; // NULL for `None`
    TypeId named;         // the error type that the selector names, if any
    bool binds_whole;
} Handler;

typedef struct {
    Checker *checker;
    const Node *node;
    Attempt attempt;
    Array(Handler) handlers;
    Joining joining;
    size_t error_count;
    const Failure *whole; // the failure that `Err(e)` binds, unless it widens
} Try;

static TypeId sole_error(const Try *try) {
    FOR_EACH (failure, try->attempt.failures) {
        if (try->error_count == 1 && !SAME(failure->error, VOID)) return failure->error;
    }
    return NO_HINT;
}

static void read_handler(Try *try, const Node *arm) {
    Checker *checker = try->checker;
    const Node *pattern = arm->kind == NODE_ARM ? node_child(arm, 0) : arm;
    if (pattern->kind != NODE_PATTERN) {
        check_failed(checker, arm);
        return;
    }
    const Node *path = node_child(pattern, 0);
    Symbol word = (path->kind == NODE_MEMBER ? node_child(path, 1) : path)->text;
    Handler handler = {.arm = arm, .selector = node_count(pattern) == 2 ? node_child(pattern, 1) : NULL};
    bool is_error = symbol_is(word, "Err") && handler.selector;
    if (!is_error && !symbol_is(word, "None")) {
        check_error(checker, pattern, DIAG_INVALID_PATTERN, "a handler is `Err(...)` or `None`");
        return;
    }
    if (is_error ? !try->error_count && try->attempt.failures.count : try->error_count == try->attempt.failures.count) {
        check_error(checker, pattern, DIAG_INVALID_PATTERN,
                    is_error ? "nothing here gives an error, only `None`" : "nothing here gives `None`");
        return;
    }
    handler.binds_whole =
        is_error && handler.selector->kind == NODE_BIND && !(node_child(handler.selector, 0)->flags & NODE_IS_BLANK);
    if (is_error && handler.selector->kind == NODE_PATTERN) {
        handler.named = error_pattern_type(checker, handler.selector, sole_error(try));
        if (!handler.named.hash) return;
        bool is_open = false;
        FOR_EACH (failure, try->attempt.failures) is_open |= is_core(checker, failure->error, CORE_ERROR);
        // A type that the operand cannot produce still gets a catch, so that its handler is checked.
        if (!is_open) failure_of(checker, &try->attempt, arm, handler.named);
        FOR_EACH (failure, try->attempt.failures) failure->is_named |= SAME(failure->error, handler.named);
    }
    PUSH(checker->db, &try->handlers, handler);
}

// Of several error types, `Err(e)` takes the one that is most surely left; the others must be handled or proven absent.
static const Failure *choose_whole(const Try *try) {
    const Failure *chosen = NULL;
    FOR_EACH (failure, try->attempt.failures) {
        if (SAME(failure->error, VOID)) continue;
        int merit = (2 * !failure->is_named) + failure->is_certain;
        if (!chosen || merit >= (2 * !chosen->is_named) + chosen->is_certain) chosen = failure;
    }
    return chosen;
}

static bool applies(const Checker *checker, const Handler *handler, const Failure *failure) {
    if (!handler->selector || SAME(failure->error, VOID)) return !handler->selector && SAME(failure->error, VOID);
    return !handler->named.hash || SAME(handler->named, failure->error) || is_core(checker, failure->error, CORE_ERROR);
}

static Draft *check_handler(Try *try, const Handler *handler, Draft *error, bool widens) {
    Checker *checker = try->checker;
    size_t scope = bindings_mark(checker);
    size_t first_local = checker->locals.count;
    Matching matching = {0};
    if (widens) {
        Draft *wide = coerce(checker, as_taken(checker, error), error_channel(checker), false);
        uint32_t local = declare_local(checker, node_child(handler->selector, 0), wide->type, 0);
        PUSH(checker->db, &matching.bindings, draft_let(checker, handler->selector, local, wide));
    } else if (handler->selector) {
        check_error_pattern(checker, handler->selector, error, &matching);
    }
    Draft *arm = finish_arm(checker, handler->arm, matching, &try->joining, first_local);
    bindings_rewind(checker, scope);
    return arm;
}

static Draft *check_handlers(Try *try, const Failure *failure) {
    Checker *checker = try->checker;
    Db *db = checker->db;
    Draft *error = draft_local(checker, try->node, failure->local);
    Drafts parts = {0};
    Draft *last_resort = NULL;
    FOR_EACH (handler, try->handlers) {
        if (!applies(checker, handler, failure) || last_resort) continue;
        if (!parts.count) PUSH(db, &parts, make_alias(checker, &error));
        bool is_mixed = handler->binds_whole && try->error_count > 1;
        bool widens = is_mixed && is_core(checker, error_channel(checker), CORE_ERROR);
        if (is_mixed && !widens && failure != try->whole) {
            last_resort = unhandled(checker, handler->arm,
                                    db_format(db, "`Err(%s)` binds one type, but both `%s` and `%s` may come here",
                                              spell(checker, node_child(handler->selector, 0)),
                                              show(checker, try->whole->error), show(checker, failure->error)));
        } else {
            PUSH(db, &parts, check_handler(try, handler, error, widens));
        }
    }
    if (!last_resort) last_resort = propagate(checker, try->node, failure);
    if (parts.count < 2) return last_resort;
    PUSH(db, &parts, with_flags(make_arm(checker, try->node, (Matching){0}, NULL, last_resort), EXPR_IMPLICIT));
    return with_flags(draft_of(checker, EXPR_MATCH, try->node, try->joining.type, parts.count, parts.items),
                      EXPR_HANDLERS);
}

static Draft *check_protected(Try *try, TypeId hint) {
    Checker *checker = try->checker;
    const Node *written = node_child(try->node, 0);
    Attempt *outer = checker->attempt;
    checker->attempt = &try->attempt;
    Draft *operand =
        written->kind == NODE_ASSIGN ? check_assignment(checker, written) : check_written(checker, written, hint);
    bool is_unwrapped = operand->kind == EXPR_UNWRAP || operand->kind == EXPR_VARIANT ||
                        operand->kind == EXPR_ELEMENT || operand->kind == EXPR_ENTRY;
    if (is_carrier(checker, operand->type) && !is_unwrapped) operand = unwrap(checker, operand);
    checker->attempt = outer;
    return as_value(checker, operand);
}

Draft *check_try(Checker *checker, const Node *node, TypeId hint, bool is_statement) {
    Db *db = checker->db;
    Try try = {.checker = checker, .node = node};
    Draft *operand = check_protected(&try, hint);
    if (draft_failed(operand)) return operand;
    if (!try.attempt.is_fallible) {
        if (checker->met_error_type) return check_failed(checker, node);
        check_error(checker, node, DIAG_INVALID_TRY, "nothing under this `try` can fail");
        report_help(db, "remove it; `try` is for a `Result`, an `Option`, a conversion or a checked operation");
        return operand;
    }
    TypeId success = operand->type;
    if (is_statement && !SAME(success, VOID)) {
        require_droppable(checker, operand);
        operand = DRAFT(checker, EXPR_BLOCK, node, VOID, operand);
    }
    try.joining = (Joining){.hint = success,
                            .type = operand->type,
                            .is_statement = SAME(operand->type, VOID),
                            .drops_values = !SAME(success, operand->type)};
    FOR_EACH (failure, try.attempt.failures) try.error_count += !SAME(failure->error, VOID);
    FOR_CHILDREN (arm, node, 1) read_handler(&try, arm);
    try.whole = choose_whole(&try);

    // Guards and bodies are not protected, by this `try` or by one around it.
    Attempt *outer = checker->attempt;
    checker->attempt = NULL;
    Drafts parts = {0};
    PUSH(db, &parts, operand);
    FOR_EACH (failure, try.attempt.failures)
        PUSH(db, &parts, make_catch(checker, failure, check_handlers(&try, failure)));
    checker->attempt = outer;
    return draft_of(checker, EXPR_TRY, node, operand->type, parts.count, parts.items);
}
