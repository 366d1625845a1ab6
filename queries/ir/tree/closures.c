// Making function values from lambdas; emit/dynamic.h describes them.
#include "queries/ir/cleanup/cleanup.h"
#include "queries/ir/emit/dynamic.h"
#include "queries/ir/generated/generated.h"
#include "queries/ir/tree/foreign.h"

TypeId lambda_environment_type(Translator *t, const Expr *lambda) {
    TypeArray captures = {0};
    FOR_OPERANDS (capture, lambda, 2) PUSH(t->db, &captures, type_of_local(t, capture->index));
    return closure_environment_type(t->b, (TypeList){captures.items, captures.count});
}

static IrReg build_environment(Translator *t, const Expr *lambda, bool on_heap) {
    Builder *b = t->b;
    TypeId type = lambda_environment_type(t, lambda);
    IrReg environment = on_heap ? build_allocate(b, type, build_word(b, 1)) : build_slot(b, type);
    InstanceId manager = generated_instance(t->db, GENERATED_CLOSURE_MANAGER, TYPES(type));
    build_store_field(b, type, environment, ENVIRONMENT_MANAGER, build_function(b, manager));
    build_store_field(b, type, environment, ENVIRONMENT_ON_HEAP, build_bool(b, on_heap));
    build_store_field(b, type, environment, ENVIRONMENT_IS_SPENT, build_bool(b, false));
    Transaction transaction = transaction_begin(t);
    size_t field = ENVIRONMENT_CAPTURES;
    FOR_OPERANDS (capture, lambda, 2) {
        transaction_add(t, &transaction, expr_child(capture, 0), build_field(b, type, environment, field++));
    }
    transaction_commit(t, &transaction);
    return environment;
}

InstanceId lambda_instance(Translator *t, const Expr *lambda) {
    const Instance *owner = instance_of(t->db, t->instance);
    Instance head = {
        .item = owner->item, .expression = owner->expression, .kind = owner->kind, .lambda = lambda->index};
    return instance_make(t->db, head, t->arguments);
}

IrReg translate_lambda(Translator *t, const Expr *lambda, bool on_heap, IrReg into) {
    Builder *b = t->b;
    IrReg environment = lambda->count > 2 ? build_environment(t, lambda, on_heap) : build_null(b);
    IrReg code = build_function(b, lambda_instance(t, lambda));
    return object_pair(b, type_of_expr(t, lambda), code, environment, into);
}

IrReg translate_resident(Translator *t, const Expr *expr) {
    const Expr *lambda = expr;
    while (lambda->kind == EXPR_RETYPE && !expr_is_callback(t, lambda)) lambda = expr_child(lambda, 0);
    return lambda->kind == EXPR_LAMBDA ? translate_lambda(t, lambda, false, 0) : translate_value(t, expr, 0);
}
