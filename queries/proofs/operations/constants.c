#include "queries/proofs/operations/constants.h"

#include "queries/values/evaluation.h"
#include "queries/values/inspect.h"

static Grade at_most(Grade grade, Grade limit) {
    return grade < limit ? grade : limit;
}

static Grade operands_grade(Prover *prover, const Expr *expr) {
    Grade grade = GRADE_LITERAL;
    // From the right, as a long chain of operators leans to the left.
    for (size_t i = expr->count; i-- && grade > GRADE_RUN_TIME;)
        grade = at_most(grade, constant_grade(prover, expr_child(expr, i)));
    return grade;
}

// The value of a local does not pass through operators.
static Grade operator_grade(Prover *prover, const Expr *expr) {
    Grade grade = operands_grade(prover, expr);
    return grade == GRADE_HELD ? GRADE_RUN_TIME : grade;
}

static Grade local_grade(Prover *prover, uint32_t local) {
    const Expr *source = prover_source(prover, local);
    if (!source) return GRADE_RUN_TIME;
    bool is_subject = prover->body->locals.items[local].flags & LOCAL_HIDDEN;
    return at_most(constant_grade(prover, source), is_subject ? GRADE_FIXED : GRADE_HELD);
}

static bool is_constant_static(Db *db, InstanceId instance) {
    const Instance *named = instance_of(db, instance);
    return static_is_constant(db, instance) &&
           (named->kind != INSTANCE_ITEM || !item_attribute(db, named->item, "address"));
}

static bool is_plan_fact(Db *db, const Expr *call) {
    ItemId callee = instance_of(db, call->instance)->item;
    return !call->count && item_in_library(db, callee) &&
           strncmp(item_spelling(db, callee), "Compiler.", strlen("Compiler.")) == 0;
}

// A hole of an interpolation, or an array literal for a `T[]`: the compiler calls the library and unwraps the result.
static Grade literal_part_grade(Prover *prover, const Expr *unwrap) {
    const Expr *call = expr_child(unwrap, 0);
    if (!unwrap->index || call->kind != EXPR_CALL || call->count != 1) return GRADE_RUN_TIME;
    const Expr *operand = expr_child(call, 0);
    if (operand->kind == EXPR_BORROW) operand = expr_child(operand, 0);
    bool is_built_in = item_in_library(prover->db, instance_of(prover->db, call->instance)->item);
    return is_built_in && constant_is_known(prover, operand) ? GRADE_KNOWN : GRADE_RUN_TIME;
}

static Grade grade_of(Prover *prover, const Expr *expr) {
    Db *db = prover->db;
    uint64_t length = 0;
    if (expr_is_generic(db, expr)) return GRADE_RUN_TIME;
    if (expr->flags & EXPR_CONFIGURED) return GRADE_KNOWN;
    switch (expr->kind) {
    case EXPR_NOTHING:
    case EXPR_STRING: return GRADE_LITERAL;
    case EXPR_INTEGER:
    case EXPR_FLOAT: return expr->flags & EXPR_LITERAL ? GRADE_LITERAL : GRADE_KNOWN;
    case EXPR_RECORD: return expr->flags & EXPR_LITERAL ? GRADE_LITERAL : GRADE_RUN_TIME;
    case EXPR_ENUM_MEMBER:
    case EXPR_SIZE_OF: return GRADE_KNOWN;
    case EXPR_STATIC: return is_constant_static(db, expr->instance) ? GRADE_KNOWN : GRADE_RUN_TIME;
    case EXPR_DEFAULT: return type_is_collection(db, expr->type) ? GRADE_KNOWN : GRADE_RUN_TIME;
    case EXPR_UNWRAP: return literal_part_grade(prover, expr);
    case EXPR_LOCAL: return local_grade(prover, expr->index);
    case EXPR_CALL: return is_plan_fact(db, expr) ? GRADE_FIXED : GRADE_RUN_TIME;
    case EXPR_LENGTH: return type_fixed_length(db, expr_child(expr, 0)->type, &length) ? GRADE_KNOWN : GRADE_RUN_TIME;
    case EXPR_COPY:
    case EXPR_TAKE:
    case EXPR_TEMPORARY:
    case EXPR_UNDERLYING: return operands_grade(prover, expr);
    case EXPR_CONVERT:
    case EXPR_RETYPE:
    case EXPR_TO_ENUM:
    case EXPR_CONSTRAIN: return at_most(operands_grade(prover, expr), GRADE_KNOWN);
    case EXPR_UNARY:
    case EXPR_ARITHMETIC:
    case EXPR_COMPARE:
    case EXPR_LOGICAL:
    case EXPR_IN_RANGE:
    case EXPR_CONCATENATE: return operator_grade(prover, expr);
    case EXPR_TRUNCATE:
    case EXPR_ARRAY:
    case EXPR_IS_VARIANT: return at_most(operator_grade(prover, expr), GRADE_KNOWN);
    case EXPR_FIELD:
    case EXPR_ELEMENT: return at_most(operator_grade(prover, expr), GRADE_FIXED);
    default: return GRADE_RUN_TIME;
    }
}

Grade constant_grade(Prover *prover, const Expr *expr) {
    NodeNotes *notes = prover_notes(prover, expr);
    if (!notes->grade) notes->grade = grade_of(prover, expr);
    return notes->grade;
}

bool constant_has_operands(Prover *prover, const Expr *expr) {
    return expr->count && !expr_is_generic(prover->db, expr) && operands_grade(prover, expr) >= GRADE_HELD;
}

typedef Array(Expr) Exprs;

// Writes at `slot` a copy of `expr` that names no local, and in which every check is made.
static void copy_closed(Prover *prover, Exprs *copy, size_t slot, const Expr *expr) {
    const Expr *operands = expr_child(expr, 0);
    Expr node = *expr;
    if (expr->kind == EXPR_LOCAL) {
        operands = prover_source(prover, expr->index);
        if (expr_kind_is_place(operands->kind)) {
            copy_closed(prover, copy, slot, operands);
            return;
        }
        node = (Expr){.kind = EXPR_TEMPORARY, .node = expr->node, .type = expr->type, .count = 1};
    } else if (expr->kind == EXPR_LENGTH) {
        node = (Expr){.kind = EXPR_INTEGER, .node = expr->node, .type = expr->type};
        type_fixed_length(prover->db, operands->type, &node.bits);
    } else if (expr->kind == EXPR_CONVERT || expr->kind == EXPR_TO_ENUM) {
        node.flags |= EXPR_PANICS;
    }
    size_t first = copy->count;
    node.children = (int32_t)(first - slot);
    copy->items[slot] = node;
    for (size_t i = 0; i < node.count; i++) PUSH(prover->db, copy, (Expr){0});
    for (size_t i = 0; i < node.count; i++) copy_closed(prover, copy, first + i, operands + i);
}

static void copy_closed_value(Prover *prover, Exprs *copy, size_t slot, const Expr *expr) {
    if (expr_kind_is_place(expr->kind)) {
        copy->items[slot] = (Expr){.kind = EXPR_COPY,
                                   .node = expr->node,
                                   .type = expr->type,
                                   .children = (int32_t)(copy->count - slot),
                                   .count = 1};
        slot = copy->count;
        PUSH(prover->db, copy, (Expr){0});
    }
    copy_closed(prover, copy, slot, expr);
}

static InstanceId as_required(Prover *prover, const Expr *expr) {
    const Expr *place = expr_read_place(expr);
    if (place && place->kind == EXPR_STATIC &&
        type_scalar(prover->db, place->type) == type_scalar(prover->db, expr->type))
        return place->instance;
    Exprs copy = {0};
    PUSH(prover->db, &copy, (Expr){0});
    copy_closed_value(prover, &copy, 0, expr);
    return body_extract(prover->db, prover->body, copy.items, REQUIRED_QUIETLY);
}

// The node under those that neither compute nor check anything.
static const Expr *unwrapped(const Expr *expr) {
    while (expr->kind == EXPR_RETYPE || expr->kind == EXPR_TEMPORARY) expr = expr_child(expr, 0);
    return expr;
}

bool constant_integer(Prover *prover, const Expr *expr, Integer *value) {
    Db *db = prover->db;
    expr = unwrapped(expr);
    uint64_t length = 0;
    if (expr->kind == EXPR_ENUM_MEMBER) return value_integer(db, enum_value(db, expr->type, expr->index), value);
    if (expr->kind == EXPR_INTEGER) {
        *value = expr_integer(db, expr);
    } else if (expr->kind == EXPR_LENGTH && type_fixed_length(db, expr_child(expr, 0)->type, &length)) {
        *value = integer_of_unsigned(length);
    } else {
        return value_integer(db, as_required(prover, expr), value);
    }
    return true;
}

bool constant_text(Prover *prover, const Expr *expr, Text *text) {
    Db *db = prover->db;
    expr = unwrapped(expr);
    if (expr->kind == EXPR_STRING) {
        *text = db_text(db, expr->text);
        return true;
    }
    const Value *value = static_value(db, as_required(prover, expr));
    return value->type.hash && part_text(db, (ValuePart){value, 0, type_representation(db, value->type)}, text);
}

// Apart from the sign, floats are ordered as their patterns are.
static bool float_key(const uint8_t *bytes, unsigned bits, Integer *key) {
    uint64_t pattern = integer_from_bytes(bytes, scalar_integer(bits, false)).magnitude[0];
    uint64_t sign = (uint64_t)1 << (bits - 1);
    uint64_t infinity = bits == 32 ? 0x7F800000 : 0x7FF0000000000000;
    *key = integer_of_unsigned(pattern & ~sign);
    if (pattern & sign) *key = integer_negate(*key);
    return (pattern & ~sign) <= infinity;
}

// The position of the leading digit, then the digits, padded to more than any coefficient has.
static Integer decimal_key(Db *db, ValuePart decimal) {
    enum { PADDED_DIGITS = 40 };
    Integer coefficient = part_integer(db, part_field(db, decimal, 0));
    if (!integer_magnitude_bits(coefficient)) return coefficient;
    Integer digits = coefficient.negative ? integer_negate(coefficient) : coefficient;
    int64_t count = (int64_t)integer_show(db_scratch(db), digits).size;
    Integer scale = part_integer(db, part_field(db, decimal, 1));
    Integer position = integer_add(integer_of(((int64_t)1 << 32) + count), integer_negate(scale));
    for (int64_t i = 0; i < PADDED_DIGITS; i++) {
        position = integer_multiply(position, integer_of(10));
        if (i >= count) digits = integer_multiply(digits, integer_of(10));
    }
    Integer key = integer_add(position, digits);
    return coefficient.negative ? integer_negate(key) : key;
}

bool constant_key(Prover *prover, const Expr *expr, Integer *key) {
    Db *db = prover->db;
    if (type_is_discrete(db, expr->type)) return constant_integer(prover, expr, key);
    const Value *value = static_value(db, as_required(prover, unwrapped(expr)));
    if (!value->type.hash) return false;
    Scalar scalar = type_scalar(db, value->type);
    if (scalar_is_float(scalar)) return float_key(value->bytes.items, scalar_bits(scalar), key);
    *key = decimal_key(db, (ValuePart){value, 0, type_representation(db, value->type)});
    return true;
}

bool constant_rounded(Prover *prover, const Expr *expr, bool upward, Integer *value) {
    Db *db = prover->db;
    TypeId modes = type_core(db, CORE_ROUNDING_MODE, NO_TYPES);
    int mode = shape_find(shape_of(db, modes), db_symbol(db, upward ? TEXT("Ceil") : TEXT("Floor")));
    Exprs copy = {0};
    PUSH(db, &copy,
         (Expr){.kind = EXPR_CONVERT,
                .flags = EXPR_PANICS,
                .node = expr->node,
                .type = PRIMITIVE(TYPE_INT256),
                .children = 1,
                .count = 2});
    PUSH(db, &copy, (Expr){0});
    PUSH(db, &copy, (Expr){.kind = EXPR_ENUM_MEMBER, .node = expr->node, .type = modes, .index = (uint32_t)mode});
    copy_closed_value(prover, &copy, 1, expr);
    return value_integer(db, body_extract(db, prover->body, copy.items, REQUIRED_QUIETLY), value);
}

bool constant_panics(Prover *prover, const Expr *expr) {
    Db *db = prover->db;
    InstanceId instance = as_required(prover, expr);
    if (static_value(db, instance)->type.hash || value_requirement(db, instance) != REQUIRED_QUIETLY) return false;
    return evaluation_run(db, instance, expr->type, false).result.status == CTE_PANIC;
}

static bool condition_fails(Prover *prover, const Premise *premise) {
    Integer value;
    return !constant_integer(prover, premise->condition, &value) || (value.magnitude[0] != 0) != premise->truth;
}

bool premise_fails(Prover *prover, Premise *premise) {
    if (!premise) return false;
    if (premise->verdict == PREMISE_UNDECIDED) {
        bool fails = premise_fails(prover, premise->previous);
        fails = premise->condition ? fails || condition_fails(prover, premise)
                                   : fails && premise_fails(prover, premise->alternative);
        premise->verdict = fails ? PREMISE_FAILS : PREMISE_HOLDS;
    }
    return premise->verdict == PREMISE_FAILS;
}
