// The value of a literal in the type that it was shaped to. A `-` before a number is part of it.
#include "queries/foreign/long_double.h"
#include "queries/types/check/checker.h"

#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

typedef struct {
    const Node *at;
    const Node *literal;
    Text spelling;
    bool negated;
} Number;

static Draft *does_not_fit(Checker *checker, Number number, TypeId type, const char *why) {
    enum { SHOWN = 80 };
    int shown = number.spelling.size < SHOWN ? (int)number.spelling.size : SHOWN;
    DiagnosticCode code = checker->requirement == REQUIRED_DEFAULT    ? DIAG_DEFAULT_DOES_NOT_FIT
                          : checker->requirement == REQUIRED_CONTRACT ? DIAG_CONTRACT_ARGUMENT
                                                                      : DIAG_LITERAL_RANGE;
    Draft *failed =
        check_error(checker, number.at, code, "%s%.*s%s does not fit `%s`", number.negated ? "-" : "", shown,
                    number.spelling.bytes, number.spelling.size > SHOWN ? "..." : "", show(checker, type));
    report_label(checker->db, "%s", why);
    return failed;
}

static bool is_scalar_value(Integer value) {
    uint64_t code = value.magnitude[0];
    return integer_fits(value, SCALAR_U32) && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
}

static Draft *integer_constant(Checker *checker, Number number, TypeId type) {
    Arena *scratch = db_scratch(checker->db);
    Integer value = integer_parse(number.spelling);
    if (number.negated) value = integer_negate(value);
    Scalar scalar = type_scalar(checker->db, type);
    if (type.hash == TYPE_RUNE && !is_scalar_value(value))
        return does_not_fit(checker, number, type, "not a Unicode scalar");
    if (scalar != SCALAR_NONE && !integer_fits(value, scalar)) {
        return does_not_fit(checker, number, type,
                            db_format(checker->db, "its range is %s to %s",
                                      integer_show(scratch, integer_min(scalar)).bytes,
                                      integer_show(scratch, integer_max(scalar)).bytes));
    }
    bool is_open = type_kind(checker->db, type) == TYPE_DEFERRED;
    return with_flags(draft_integer(checker, number.at, type, value), is_open ? EXPR_OPEN : 0);
}

static unsigned significant_bits(Integer value) {
    unsigned bits = integer_magnitude_bits(value);
    for (unsigned i = 0; i < bits; i++) {
        if (value.magnitude[i / 64] >> i % 64 & 1) return bits - i;
    }
    return 0;
}

static bool is_rounded_unasked(Number number, unsigned precision) {
    return number.literal->kind == NODE_INTEGER && number.literal->op != 'g' &&
           significant_bits(integer_parse(number.spelling)) > precision;
}

static const char WOULD_ROUND[] = "it would be rounded; the suffix `g` allows that";
static const char NOT_FINITE[] = "it is beyond the largest finite value";

// The C library rounds once, to nearest-even, directly to the width that is asked for.
static Draft *float_constant(Checker *checker, Number number, TypeId type) {
    bool is_narrow = type_scalar(checker->db, type) == SCALAR_F32;
    const char *digits = number.spelling.bytes;
    if (is_rounded_unasked(number, is_narrow ? 24 : 53)) return does_not_fit(checker, number, type, WOULD_ROUND);
    if (number.literal->kind == NODE_INTEGER && (digits[1] == 'b' || digits[1] == 'o'))
        digits = integer_show(db_scratch(checker->db), integer_parse(number.spelling)).bytes;
    double value = is_narrow ? strtof(digits, NULL) : strtod(digits, NULL);
    if (isinf(value)) return does_not_fit(checker, number, type, NOT_FINITE);
    return draft_float(checker, number.at, type, number.negated ? -value : value);
}

Draft *decimal_constant(Checker *checker, const Node *at, TypeId type, Integer coefficient, int64_t scale) {
    Draft *parts[] = {draft_integer(checker, at, type_part(checker->db, type, 0), coefficient),
                      draft_integer(checker, at, type_part(checker->db, type, 1), integer_of(scale))};
    return draft_record(checker, at, type, COUNT_OF(parts), parts);
}

// The digits of a number without its point and leading zeros, and the scale at which they were written.
static Text split_decimal(Db *db, Number number, int64_t *scale) {
    enum { HUGE_EXPONENT = 40 };
    *scale = 0;
    if (number.literal->kind == NODE_INTEGER && number.spelling.bytes[1] > '9')
        return integer_show(db_scratch(db), integer_parse(number.spelling));
    TextBuffer digits = {.arena = db_scratch(db)};
    bool after_point = false;
    const char *next = number.spelling.bytes;
    for (; *next && *next != 'e' && *next != 'E'; next++) {
        after_point |= *next == '.';
        if (*next == '.') continue;
        *scale += after_point;
        if (digits.size || *next != '0') text_append(&digits, (Text){next, 1});
    }
    long long exponent = *next ? strtoll(next + 1, NULL, 10) : 0;
    long long limit = 1LL << HUGE_EXPONENT;
    *scale -= exponent > limit ? limit : exponent < -limit ? -limit : exponent;
    return text_finish(&digits);
}

Ratio literal_ratio(Checker *checker, const Node *literal) {
    int64_t scale = 0;
    Text digits = split_decimal(checker->db,
                                (Number){.literal = literal, .spelling = db_text(checker->db, literal->text)}, &scale);
    return ratio_of_decimal(integer_parse(digits), scale);
}

// It keeps its written scale if it can, and otherwise takes the nearest at which it is exact.
static Draft *decimal_literal(Checker *checker, Number number, TypeId type) {
    enum { LONGEST_COEFFICIENT = 39 };
    if (type_kind(checker->db, type) == TYPE_PARAMETER)
        return does_not_fit(checker, number, type, "a fraction needs a type that is not a parameter");
    Scalar scalar = is_core(checker, type, CORE_DECIMAL) ? SCALAR_I64 : SCALAR_I128;
    int64_t scale = 0;
    Text digits = split_decimal(checker->db, number, &scale);
    if (!digits.size) scale = scale > INT32_MAX ? INT32_MAX : scale < INT32_MIN ? INT32_MIN : scale;
    for (;; digits.size--, scale--) {
        Integer coefficient = digits.size > LONGEST_COEFFICIENT ? integer_mask(256) : integer_parse(digits);
        if (number.negated) coefficient = integer_negate(coefficient);
        for (; scale < INT32_MIN && integer_fits(coefficient, scalar); scale++)
            coefficient = integer_multiply(coefficient, integer_of(10));
        if (integer_fits(coefficient, scalar) && scale <= INT32_MAX)
            return decimal_constant(checker, number.at, type, coefficient, scale);
        if (digits.bytes[digits.size - 1] != '0' || scale <= INT32_MIN) break;
    }
    return does_not_fit(checker, number, type, "no coefficient and scale hold it exactly");
}

static Draft *long_double_constant(Checker *checker, Number number, TypeId type) {
    const Platform *platform = checker->db->platform;
    if (is_rounded_unasked(number, long_double_precision(platform)))
        return does_not_fit(checker, number, type, WOULD_ROUND);
    int64_t scale = 0;
    Text digits = split_decimal(checker->db, number, &scale);
    Integer pattern;
    if (!long_double_nearest(platform, number.negated, digits, scale, &pattern))
        return does_not_fit(checker, number, type, NOT_FINITE);
    return draft_record(checker, number.at, type,
                        DRAFTS(draft_integer(checker, number.at, PRIMITIVE(TYPE_UINT128), pattern)));
}

static Draft *typed_number(Checker *checker, Number number, TypeId type) {
    if (type_is_long_double(checker->db, type)) return long_double_constant(checker, number, type);
    NumberClass class = type_number_class(checker->db, type);
    if (class == NUMBER_FLOAT) return float_constant(checker, number, type);
    bool is_generic_integer = type_kind(checker->db, type) == TYPE_PARAMETER && number.literal->kind == NODE_INTEGER;
    if (class == NUMBER_DECIMAL && !is_generic_integer) return decimal_literal(checker, number, type);
    if (number.literal->kind == NODE_INTEGER) return integer_constant(checker, number, type);
    return does_not_fit(checker, number, type, "a fraction never becomes an integer");
}

static Draft *number_constant(Checker *checker, const Node *node, TypeId type) {
    Number number = {.at = node, .negated = node->kind == NODE_UNARY};
    number.literal = number.negated ? node_child(node, 0) : node;
    number.spelling = db_text(checker->db, number.literal->text);
    return typed_number(checker, number, type);
}

Draft *check_spelled_number(Checker *checker, const Node *at, NodeKind kind, Text spelling, TypeId type) {
    bool negated = text_starts_with(spelling, TEXT("-"));
    Node literal = {.kind = kind};
    return typed_number(checker, (Number){at, &literal, text_of(spelling.bytes + negated), negated}, type);
}

static Draft *unflagged_constant(Checker *checker, const Node *node, TypeId type) {
    switch (node->kind) {
    case NODE_TRUE:
    case NODE_FALSE: return draft_integer(checker, node, type, integer_of(node->kind == NODE_TRUE));
    case NODE_STRING: return draft_string(checker, node, node->text);
    case NODE_CHARACTER: {
        Text text = db_text(checker->db, node->text);
        utf8proc_int32_t scalar = 0;
        utf8proc_iterate((const utf8proc_uint8_t *)text.bytes, (utf8proc_ssize_t)text.size, &scalar);
        return draft_integer(checker, node, type, integer_of(scalar));
    }
    default: return number_constant(checker, node, type);
    }
}

Draft *check_constant(Checker *checker, const Node *node, TypeId type) {
    return with_flags(unflagged_constant(checker, node, type), EXPR_LITERAL);
}
