// The walk: every kind of node, and the simplest of them.
#include "queries/ir/cleanup/roaming.h"
#include "queries/ir/generated/generated.h"
#include "queries/ir/tree/foreign.h"

static IrReg copy_from(Translator *t, const Expr *place, IrReg into) {
    TypeId type = type_of_expr(t, place);
    IrReg value = place_view(t, type, translate_place(t, place));
    return object_is_aggregate(t->b, type) ? object_copy(t->b, type, value, into) : value;
}

static IrReg move_from(Translator *t, const Expr *move, IrReg into) {
    Transaction transaction = transaction_begin(t);
    IrReg value = transaction_add(t, &transaction, move, into);
    transaction_commit(t, &transaction);
    return value;
}

static IrReg borrow(Translator *t, const Expr *expr, IrReg into) {
    IrReg address = translate_address(t, expr_child(expr, 0));
    return into ? object_read(t->b, type_of_expr(t, expr), address, into) : address;
}

// The result's type says whether the elements are meant: in a template, a `T` that turns out to be a string has none.
static IrReg raw_address(Translator *t, const Expr *expr) {
    Db *db = t->db;
    TypeId type = type_of_expr(t, expr_child(expr, 0));
    TypeId pointee = type_argument(db, type_of_expr(t, expr), 0);
    IrReg address = translate_address(t, expr_child(expr, 0));
    bool is_whole = SAME(type_representation(db, pointee), type_representation(db, type));
    return is_whole ? address : object_data(t->b, type, address);
}

static IrReg length(Translator *t, const Expr *place) {
    TypeId type = type_of_expr(t, place);
    bool is_constant = type_kind(t->db, type_representation(t->db, type)) == TYPE_ARRAY && place_is_simple(place);
    return object_length(t->b, type, is_constant ? 0 : translate_address(t, place));
}

static IrReg integer(Translator *t, const Expr *expr, IrReg into) {
    Builder *b = t->b;
    TypeId type = type_of_expr(t, expr);
    Integer value = expr_integer(t->db, expr);
    if (!into) return build_number(b, object_scalar(b, type), value);
    return object_decimal(b, type, build_number(b, SCALAR_I128, value), build_constant(b, SCALAR_I32, 0), into);
}

static IrReg real(Translator *t, const Expr *expr) {
    Scalar scalar = object_scalar(t->b, type_of_expr(t, expr));
    bool is_for_any_width = type_kind(t->db, expr->type) == TYPE_PARAMETER;
    return build_convert(t->b, scalar, build_constant(t->b, is_for_any_width ? SCALAR_F64 : scalar, expr->bits));
}

static IrReg function_value(Translator *t, const Expr *expr, IrReg into) {
    InstanceId function = instance_substitute(t->db, expr->instance, t->arguments);
    IrReg code = build_function(t->b, call_target(t->db, function));
    return object_pair(t->b, type_of_expr(t, expr), code, build_null(t->b), into);
}

static IrReg size_of(Translator *t, const Expr *expr) {
    TypeId type = translate_type(t, expr->operand);
    if (!type.hash) build_invalid(t->b);
    return build_size_of(t->b, type);
}

static IrReg unwrap(Translator *t, const Expr *expr, IrReg into) {
    const Expr *operand = expr_child(expr, 0);
    Returned carrier = {type_of_expr(t, operand), translate_value(t, operand, 0)};
    return fail_or_unwrap(t, expr, carrier, expr->index ? (PanicReason)expr->index : PANIC_EXPLICIT, into);
}

static void defer(Translator *t, const Expr *expr) {
    if (noted(t, expr, NOTE_ROAMS)) {
        roaming_defer(t, expr, noted(t, expr, NOTE_REPEATS));
    } else {
        cleanup_push(t, (Entry){.kind = ENTRY_DEFER, .block = expr_child(expr, 0)});
    }
}

static void dispatch_statement(Translator *t, const Expr *expr) {
    const Expr *first = expr_child(expr, 0);
    switch (expr->kind) {
    case EXPR_LET: translate_let(t, expr); break;
    case EXPR_ALIAS: variable_bind_alias(t, expr->index, translate_place(t, first)); break;
    case EXPR_ASSIGN: translate_assign(t, expr); break;
    case EXPR_INSERT: translate_insert(t, expr); break;
    case EXPR_DISCARD: translate_discard(t, expr); break;
    case EXPR_IF: translate_if(t, expr); break;
    case EXPR_LOOP: translate_loop(t, expr); break;
    case EXPR_FOR_RANGE: translate_for_range(t, expr); break;
    case EXPR_FOR_EACH: translate_for_each(t, expr); break;
    case EXPR_UNROLLED: translate_unrolled(t, expr); break;
    case EXPR_SWITCH: translate_switch(t, expr); break;
    case EXPR_BREAK: cleanup_leave(t, t->breaks); break;
    case EXPR_CONTINUE: cleanup_leave(t, t->continues); break;
    case EXPR_FALLTHROUGH: cleanup_leave(t, t->falls_through); break;
    case EXPR_RETURN: translate_return(t, expr->count && expr_present(first) ? first : NULL); break;
    case EXPR_DEFER: defer(t, expr); break;
    case EXPR_ASSERT: translate_assert(t, expr); break;
    case EXPR_PANIC: build_panic(t->b, (PanicReason)expr->index, db_text(t->db, expr->text)); break;
    case EXPR_UNHANDLED:
    case EXPR_NO_VALUE: build_invalid(t->b); break;
    default: INVARIANT_FAIL("a node stands where its parent should have read it");
    }
}

// `into` is given exactly if the value is an aggregate.
static IrReg dispatch(Translator *t, const Expr *expr, IrReg into) {
    Builder *b = t->b;
    const Expr *first = expr_child(expr, 0);
    switch ((ExprKind)expr->kind) {
    case EXPR_NOTHING: return 0;
    case EXPR_COPY: return copy_from(t, first, into);
    case EXPR_MOVE:
    case EXPR_TAKE: return noted(t, expr, NOTE_MOVES) ? move_from(t, expr, into) : copy_from(t, first, into);
    case EXPR_BORROW: return borrow(t, expr, into);
    case EXPR_SLICE: return translate_slice(t, expr, into);
    case EXPR_ADDRESS: return raw_address(t, expr);
    case EXPR_LENGTH: return length(t, first);
    case EXPR_IS_VARIANT ... EXPR_IS_EMPTY:
    case EXPR_COMPARE ... EXPR_IN_RANGE: return translate_test(t, expr);
    case EXPR_INTEGER: return integer(t, expr, into);
    case EXPR_FLOAT: return real(t, expr);
    case EXPR_STRING: return object_string(b, db_text(t->db, expr->text), into);
    case EXPR_NULL: return build_null(b);
    case EXPR_ENUM_MEMBER: return object_variant(b, type_of_expr(t, expr), expr->index, into);
    case EXPR_SIZE_OF: return size_of(t, expr);
    case EXPR_DEFAULT: return generated_default(b, type_of_expr(t, expr), into);
    case EXPR_FUNCTION: return function_value(t, expr, into);
    case EXPR_UNARY: return translate_unary(t, expr, into);
    case EXPR_ARITHMETIC: return translate_arithmetic(t, expr, into);
    case EXPR_CONCATENATE: return translate_concatenate(t, expr, into);
    case EXPR_CONVERT: return translate_convert(t, expr, into);
    case EXPR_TRUNCATE: return translate_truncate(t, expr);
    case EXPR_RETYPE: return expr_is_callback(t, expr) ? translate_callback(t, expr) : translate_retype(t, expr, into);
    case EXPR_TO_ENUM: return translate_to_enum(t, expr, into);
    case EXPR_CONSTRAIN: return translate_constrain(t, expr, into);
    case EXPR_WIDEN: return translate_widen(t, expr, into);
    case EXPR_VIEW: return translate_view(t, expr, into);
    case EXPR_RECORD: return translate_record(t, expr, into);
    case EXPR_VARIANT: return translate_variant(t, expr, into);
    case EXPR_ARRAY: return translate_array(t, expr, into);
    case EXPR_FILL: return translate_fill(t, expr, into);
    case EXPR_VARIADIC: return translate_variadic(t, expr, into);
    case EXPR_LAMBDA: return translate_lambda(t, expr, true, into);
    case EXPR_CALL: return translate_call(t, expr, into);
    case EXPR_CALL_VALUE: return translate_call_value(t, expr, into);
    case EXPR_TRY: return translate_try(t, expr, into);
    case EXPR_UNWRAP: return unwrap(t, expr, into);
    case EXPR_BLOCK: return translate_block(t, expr, into);
    case EXPR_MATCH: return translate_match(t, expr, into);
    case EXPR_UNHANDLED:
    case EXPR_LET ... EXPR_SWITCH:
    case EXPR_BREAK ... EXPR_NO_VALUE: dispatch_statement(t, expr); return 0;
    case EXPR_LIST:
    case EXPR_LOCAL ... EXPR_RUN_TIME:
    case EXPR_INITIALIZE:
    case EXPR_SPREAD:
    case EXPR_SEGMENT:
    case EXPR_CATCH:
    case EXPR_CASE:
    case EXPR_ARM: break;
    }
    INVARIANT_FAIL(db_format(t->db, "%s stands where a value should", expr_kind_name(expr->kind)));
}

IrReg translate_value(Translator *t, const Expr *expr, IrReg into) {
    Builder *b = t->b;
    if (!b->reachable) return 0;
    NodeRef outer = b->node;
    b->node = expr->node;
    into = object_destination(b, type_of_expr(t, expr), into);
    IrReg value = dispatch(t, expr, into);
    if (expr->type.hash == TYPE_NEVER) build_invalid(b);
    b->node = outer;
    return value;
}

void translate_into(Translator *t, const Expr *expr, IrReg address) {
    object_write(t->b, type_of_expr(t, expr), address, translate_value(t, expr, address));
}

Join join_begin(Translator *t, const Expr *expr, IrReg into) {
    IrReg variable = build_variable(t->b, object_scalar(t->b, type_of_expr(t, expr)));
    return (Join){.reg = variable ? variable : into, .is_scalar = variable != 0};
}

void join_give(Translator *t, Join join, const Expr *branch) {
    IrReg since = build_next(t->b);
    if (join.is_scalar) {
        build_assign(t->b, join.reg, translate_value(t, branch, 0), since);
    } else if (join.reg) {
        translate_into(t, branch, join.reg);
    } else {
        translate_dropped(t, branch);
    }
}
