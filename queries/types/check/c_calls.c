// Callbacks, calls through a `c::fn`, and arguments for C's `...`.
#include "queries/types/check/foreign.h"

// NULL if C can be given the function.
static const char *callback_fault(const Checker *checker, const Draft *function) {
    const Type *type = type_of(checker->db, function->type);
    if (function->kind == EXPR_LAMBDA && function->count > 2) return "it captures";
    if (type->flags & TYPE_IS_MUTABLE) return "it is a `mut fn`";
    return type->flags & TYPE_IS_CONSUMING ? "it is a `-> fn`" : NULL;
}

static bool has_c_signature(Checker *checker, const Draft *function) {
    TypeList parts = type_arguments(checker->db, function->type);
    for (size_t i = 0; i < parts.count; i++) {
        CPosition position = i + 1 < parts.count ? C_PARAMETER : C_RESULT;
        if (!c_require_type(checker->db, parts.items[i], position, node_site(checker, function->at))) return false;
    }
    return true;
}

Draft *check_callback(Checker *checker, const Node *node) {
    Db *db = checker->db;
    if (node_count(node) != 2)
        return check_error(checker, node, DIAG_ARGUMENT_COUNT, "`c::callback` takes one function");
    const Node *written = node_child(node, 1);
    Draft *function = check_written(checker, written, NO_HINT);
    if (draft_failed(function)) return function;
    if (type_kind(db, function->type) != TYPE_FUNCTION) {
        return check_error(checker, written, DIAG_INVALID_CALLBACK, "`c::callback` takes a function, not `%s`",
                           show(checker, function->type));
    }
    const char *fault = callback_fault(checker, function);
    if (fault) {
        Draft *failed = check_error(checker, written, DIAG_INVALID_CALLBACK, "C cannot call this function: %s", fault);
        report_help(db, "pass its state through the C function's context pointer");
        return failed;
    }
    if (!has_c_signature(checker, function)) return check_failed(checker, node);
    if (function->kind != EXPR_FUNCTION && function->kind != EXPR_LAMBDA) {
        Draft *failed = check_error(checker, written, DIAG_INVALID_CALLBACK,
                                    "a function value may have captures, so C cannot call it");
        report_help(db, "give `c::callback` the name of a function, or the lambda itself");
        return failed;
    }
    if (type_of(db, function->type)->flags & TYPE_IS_UNSAFE)
        require_unsafe(checker, node, "making a callback of an `unsafe` function");
    TypeList parts = type_arguments(db, function->type);
    TypeId signature = c_signature(db, (TypeList){parts.items, parts.count - 1}, parts.items[parts.count - 1], 0);
    return DRAFT(checker, EXPR_RETYPE, node, type_core(db, CORE_C_FUNCTION, TYPES(signature)), function);
}

static TypeId pointer_parameter(Checker *checker, const Call *call, size_t index) {
    TypeList parts = type_arguments(checker->db, c_signature_of_pointer(checker->db, call->receiver->type));
    return index + 1 < parts.count ? parts.items[index] : NO_HINT;
}

Draft *call_c_pointer(Checker *checker, const Node *node, Draft *callee) {
    Db *db = checker->db;
    Call call = {.node = node, .receiver = callee};
    const Type *type = type_of(db, c_signature_of_pointer(db, callee->type));
    Parameter *parameters = ARENA_NEW(db_scratch(db), Parameter, type->count);
    for (size_t i = 0; i + 1 < type->count; i++) parameters[i].type = type->arguments[i];
    Signature signature = {.flags = type->index ? SIGNATURE_C_VARARGS : 0,
                           .result = type->arguments[type->count - 1],
                           .parameters = {parameters, type->count - 1}};
    if (!check_arguments(checker, &call, pointer_parameter)) return check_failed(checker, node);
    if (!takes_argument_count(db, &signature, call.arguments.count))
        return report_argument_count(checker, &call, &signature, "this function");
    if (type->index) require_unsafe(checker, node, "calling a variadic C function");
    Drafts values = {0};
    PUSH(db, &values, call.receiver);
    pass_arguments(checker, &call, &signature, &values);
    return with_prelude(checker, call.prelude,
                        draft_of(checker, EXPR_CALL_VALUE, node, signature.result, values.count, values.items));
}

static Draft *promote(Checker *checker, Draft *value) {
    Scalar scalar = type_scalar(checker->db, value->type);
    bool is_narrow = scalar == SCALAR_BOOL || (scalar_is_integer(scalar) && scalar_bits(scalar) < 32);
    if (!is_narrow && scalar != SCALAR_F32) return value;
    TypeId promoted = PRIMITIVE(is_narrow ? TYPE_INT32 : TYPE_FLOAT64);
    return call_instance(checker, value->at, instance_of_core(checker->db, "_Cast", TYPES(promoted, value->type)),
                         DRAFTS(value));
}

static Draft *pass_vararg(Checker *checker, const Argument *argument) {
    const Node *node = argument->node;
    if (node->kind == NODE_SPREAD)
        return check_error(checker, node, DIAG_INVALID_CALL, "nothing can be spread into C's `...`");
    Draft *operand = argument->operand ? argument->operand : check_written(checker, node, NO_HINT);
    if (!c_require_type(checker->db, operand->type, C_VARIADIC_ARGUMENT, node_site(checker, node)))
        return check_failed(checker, node);
    if (!require_storable(checker, node, operand->type)) return check_failed(checker, node);
    return promote(checker, as_value(checker, operand));
}

void pass_c_varargs(Checker *checker, const Call *call, size_t first, Drafts *values) {
    for (size_t i = first; i < call->arguments.count; i++)
        PUSH(checker->db, values, pass_vararg(checker, &call->arguments.items[i]));
}
