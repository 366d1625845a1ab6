#include "queries/ownership/summaries/callbacks.h"

#include "queries/ownership/places/standing.h"
#include "queries/ownership/summaries/summary.h"

enum { PARAMETER_LIMIT = 64 };

static uint64_t parameter_bit(const Expr *place) {
    if (place->kind == EXPR_MOVE || place->kind == EXPR_COPY) place = expr_child(place, 0);
    return place->kind == EXPR_LOCAL && place->index <= PARAMETER_LIMIT ? UINT64_C(1) << (place->index - 1) : 0;
}

bool call_is_of_parameter(const Expr *call, uint64_t parameters) {
    return parameter_bit(expr_child(call, 0)) & parameters;
}

uint64_t compute_called_parameters(Db *db, InstanceId definition) {
    Body body = body_of(db, definition);
    BodyView view = body_view(db, &body);
    uint64_t called = 0;
    uint64_t replaced = body.parameter_count < PARAMETER_LIMIT ? UINT64_MAX << body.parameter_count : 0;
    FOR_EACH (expr, body.nodes) {
        const Expr *changed = expr->kind == EXPR_ADDRESS ? expr_child(expr, 0) : expr_changed_place(&view, expr);
        if (expr->kind == EXPR_CALL_VALUE)
            called |= parameter_bit(expr_child(expr, 0));
        else if (changed)
            replaced |= parameter_bit(place_standing(&view, changed).root);
    }
    return called & ~replaced;
}

// The lambda or the named function that an argument is, or NULL.
static const Expr *written_callback(const Expr *argument) {
    while (argument->kind == EXPR_RETYPE) argument = expr_child(argument, 0);
    return argument->kind == EXPR_LAMBDA || argument->kind == EXPR_FUNCTION ? argument : NULL;
}

static bool gives_callback(const Expr *call) {
    FOR_OPERANDS (argument, call, 0) {
        if (written_callback(argument)) return true;
    }
    return false;
}

Runs call_runs_with_callbacks(Db *db, InstanceId owner, const Expr *call) {
    Runs plain = call_runs(db, call);
    Run callee = plain.items[0];
    if (callee.kind != RUN_FUNCTION || !gives_callback(call) || !function_is_summarized(db, callee.function))
        return plain;
    uint64_t called = *called_parameters(db, instance_definition(db, callee.function));
    Array(Run) runs = {0};
    callee.omits_callbacks = called != 0;
    PUSH(db, &runs, callee);
    for (size_t index = 1; index < plain.count; index++) PUSH(db, &runs, plain.items[index]);
    for (uint32_t index = 0; index < call->count && index < PARAMETER_LIMIT; index++) {
        if (!(called >> index & 1)) continue;
        const Expr *callback = written_callback(expr_child(call, index));
        if (!callback) return plain;
        bool is_lambda = callback->kind == EXPR_LAMBDA;
        PUSH(db, &runs, is_lambda ? run_of_lambda(db, owner, callback) : run_of_function(db, callback->instance));
    }
    return (Runs){runs.items, runs.count};
}
