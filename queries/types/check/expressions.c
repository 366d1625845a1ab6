// The way into any expression: what kind of node it is, and what its context makes of the result.
#include "queries/types/check/checker.h"

static Draft *check_unsafe(Checker *checker, const Node *node, TypeId hint) {
    const Node *inner = node_child(node, 0);
    bool was_unsafe = checker->in_unsafe;
    checker->in_unsafe = true;
    Joining joining = {.hint = hint};
    Draft *value = inner->kind == NODE_BLOCK ? check_value_block(checker, inner, &joining, checker->locals.count)
                                             : check_written(checker, inner, hint);
    checker->in_unsafe = was_unsafe;
    return value;
}

static Draft *check_null(Checker *checker, const Node *node, TypeId hint) {
    if (type_kind(checker->db, type_underlying(checker->db, hint)) != TYPE_POINTER) {
        if (!hint.hash) return check_needs_type(checker, node, "`null`");
        return check_error(checker, node, DIAG_TYPE_MISMATCH, "expected `%s`, but `null` is only a raw pointer",
                           show(checker, hint));
    }
    require_unsafe(checker, node, "`null`");
    return draft_leaf(checker, EXPR_NULL, node, hint);
}

static Meaning index_meaning(Checker *checker, const Node *node, bool wants_type) {
    Meaning subject = check_meaning(checker, node_child(node, 0), NO_HINT, wants_type);
    if (subject.kind == MEANING_TYPE || subject.kind == MEANING_GENERIC) return apply_suffix(checker, node, subject);
    if (subject.kind != MEANING_FUNCTIONS || subject.arguments.count) {
        return means_value(
            check_index(checker, node, meaning_as_operand(checker, node_child(node, 0), subject, NO_HINT)));
    }
    TypeArray arguments = {0};
    FOR_CHILDREN (written, node, 1) {
        PUSH(checker->db, &arguments, resolve_result_type(checker, written));
        if (!arguments.items[arguments.count - 1].hash) return means_value(check_failed(checker, node));
    }
    subject.arguments = (TypeList){arguments.items, arguments.count};
    return subject;
}

// Anything that can only be a value.
static Draft *check_plain(Checker *checker, const Node *node, TypeId hint) {
    switch (node->kind) {
    case NODE_INTEGER:
    case NODE_FRACTION:
    case NODE_CHARACTER:
    case NODE_STRING:
    case NODE_TRUE:
    case NODE_FALSE: return check_constant(checker, node, hint);
    case NODE_MEMBER: return check_parameter(checker, node, hint);
    case NODE_NULL: return check_null(checker, node, hint);
    case NODE_INTERPOLATION: return check_interpolation(checker, node);
    case NODE_ARRAY: return check_array(checker, node, hint);
    case NODE_CALL: return check_call(checker, node, hint);
    case NODE_LITERAL: return check_literal(checker, node, hint);
    case NODE_UNARY: return check_unary(checker, node, hint);
    case NODE_BINARY: return check_binary(checker, node, hint);
    case NODE_REF: return check_reference(checker, node, hint);
    case NODE_IS: return check_is(checker, node);
    case NODE_TRY: return check_try(checker, node, hint, false);
    case NODE_UNSAFE: return check_unsafe(checker, node, hint);
    case NODE_NEW: return check_new(checker, node);
    case NODE_LAMBDA: return check_lambda(checker, node);
    case NODE_MATCH: return check_match(checker, node, hint, false);
    case NODE_SPAWN: return check_spawn(checker, node);
    case NODE_INTRINSIC: return check_gap(checker, node, "an `@` expression");
    case NODE_ERROR: return check_failed(checker, node);
    case NODE_RANGE: return check_error(checker, node, DIAG_INVALID_OPERAND, "a range is not a value");
    case NODE_SPREAD: return check_error(checker, node, DIAG_INVALID_OPERAND, "nothing can be spread here");
    default: return check_error(checker, node, DIAG_INVALID_OPERAND, "expected an expression");
    }
}

// An expression of literals is computed in the underlying type, and only its result must meet a named type's contracts.
static Draft *check_shaped(Checker *checker, const Node *node, TypeId hint) {
    TypeId type = literal_type(checker, node, hint);
    TypeId underlying = type_underlying(checker->db, type);
    if (!underlying.hash) return check_failed(checker, node);
    Draft *value = check_plain(checker, node, underlying);
    if (SAME(type, underlying) || !SAME(value->type, underlying)) return value;
    Attempt *attempt = checker->attempt;
    checker->attempt = NULL;
    value = with_flags(constrain(checker, value, type), EXPR_LITERAL);
    checker->attempt = attempt;
    return value;
}

static Meaning logged(const Checker *checker, const Node *name, Meaning meaning) {
    if (checker->name_log && meaning.kind == MEANING_TYPE) name_log_type(checker, name, meaning.type, true);
    if (checker->name_log && meaning.kind == MEANING_VALUE) name_log_type(checker, name, meaning.value->type, false);
    return meaning;
}

Meaning check_meaning(Checker *checker, const Node *node, TypeId hint, bool wants_type) {
    switch (node->kind) {
    case NODE_NAME: return logged(checker, node, name_meaning(checker, node, wants_type));
    case NODE_MEMBER:
        if (names_parameter(checker, node)) break;
        return logged(checker, node_child(node, 1), check_member(checker, node, wants_type, NULL));
    case NODE_INDEX: return index_meaning(checker, node, wants_type);
    case NODE_FUNCTION_TYPE:
    case NODE_BITS:
    case NODE_C_NAME: return type_form_meaning(checker, node);
    case NODE_WITH_UNIT: return unit_form_meaning(checker, node, hint);
    default: break;
    }
    if (node->kind == NODE_REF && wants_type) return type_form_meaning(checker, node);
    LiteralClass class = literal_class(checker, node);
    bool is_shaped = class != LITERAL_NONE && class != LITERAL_CONSTRUCTED;
    return means_value(is_shaped ? check_shaped(checker, node, hint) : check_plain(checker, node, hint));
}

Draft *meaning_as_operand(Checker *checker, const Node *at, Meaning meaning, TypeId hint) {
    if (meaning.kind == MEANING_BUILTIN && symbol_is(meaning.word, "None"))
        meaning = builtin_variant(checker, meaning.word);
    if (meaning.kind == MEANING_VALUE) return meaning.value;
    if (meaning.kind == MEANING_FUNCTIONS) return check_function_value(checker, at, meaning, hint);
    if (meaning.kind == MEANING_VARIANT) return check_variant(checker, at, meaning, hint);
    return check_error(checker, at, DIAG_WRONG_KIND_OF_NAME, "expected a value, found %s",
                       describe_meaning(checker, meaning));
}

Draft *check_written(Checker *checker, const Node *node, TypeId hint) {
    return meaning_as_operand(checker, node, check_meaning(checker, node, hint, false), hint);
}

Draft *check_operand(Checker *checker, const Node *node, TypeId hint) {
    Draft *operand = check_written(checker, node, hint);
    if (!checker->attempt || !is_carrier(checker, operand->type) || operand->kind == EXPR_VARIANT) return operand;
    bool is_accepted = type_of(checker->db, hint)->core == type_of(checker->db, operand->type)->core;
    return is_accepted ? operand : unwrap(checker, operand);
}

Draft *check_value(Checker *checker, const Node *node, TypeId expected) {
    Draft *operand = check_operand(checker, node, expected);
    return expected.hash ? coerce(checker, operand, expected, false) : as_value(checker, operand);
}

Draft *check_condition(Checker *checker, const Node *node) {
    Draft *operand = check_operand(checker, node, BOOL);
    return coerce(checker,
                  SAME(type_underlying(checker->db, operand->type), BOOL) ? as_underlying(checker, operand) : operand,
                  BOOL, false);
}
