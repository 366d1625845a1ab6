// Loops. Those that count have the shape test, body, add, jump, which the evaluator fuses.
#include "queries/ir/cleanup/cleanup.h"
#include "queries/ir/generated/generated.h"

// One pass of a loop, from its bindings to the place where `continue` goes.
typedef struct {
    Exit outer_breaks, outer_continues;
} Pass;

static Pass pass_begin(Translator *t, Label end) {
    Pass pass = {t->breaks, t->continues};
    t->breaks = cleanup_exit(t);
    t->breaks.label = end;
    t->continues = cleanup_exit(t);
    return pass;
}

static void pass_end(Translator *t, Pass pass, const Expr *body) {
    translate_statement(t, body);
    cleanup_unwind(t, t->continues.height);
    build_place(t->b, t->continues.label);
    t->breaks = pass.outer_breaks;
    t->continues = pass.outer_continues;
}

static const Expr *loop_body(const Expr *loop) {
    return expr_child(loop, loop->count - 1);
}

void translate_loop(Translator *t, const Expr *loop) {
    Builder *b = t->b;
    Label head = build_label(b);
    build_anchor(b, head);
    bool has_condition = loop->count > 1 && expr_present(expr_child(loop, 0));
    Outcomes outcomes =
        has_condition ? translate_condition(t, expr_child(loop, 0)) : (Outcomes){build_label(b), build_label(b)};
    build_place(b, outcomes.yes);
    pass_end(t, pass_begin(t, outcomes.no), loop_body(loop));
    build_jump(b, head);
    build_place(b, outcomes.no);
}

void translate_unrolled(Translator *t, const Expr *loop) {
    Label end = build_label(t->b);
    FOR_OPERANDS (block, loop, 0) pass_end(t, pass_begin(t, end), block);
    build_place(t->b, end);
}

typedef struct {
    const Expr *loop;
    TypeId type;
    IrReg start, end, step; // the step may be absent
    IrOp before_end;        // IR_LESS or IR_LESS_EQUAL
    Label head, done;
} Range;

static void run_range_pass(Translator *t, const Range *range, IrReg value) {
    Pass pass = pass_begin(t, range->done);
    variable_bind(t, range->loop->index, value, build_next(t->b));
    pass_end(t, pass, loop_body(range->loop));
}

static void advance(Builder *b, IrReg variable, IrReg step) {
    build_assign(b, variable, build_operation(b, IR_ADD, IR_WRAPPING, variable, step), variable);
}

// An inclusive end may be the type's last value, which the counter cannot pass: then the test comes before the step.
static void count_by_one(Translator *t, const Range *range) {
    Builder *b = t->b;
    Scalar scalar = object_scalar(b, range->type);
    Integer end;
    bool can_pass = range->before_end == IR_LESS ||
                    (build_known(b, range->end, &end) && integer_compare(end, integer_max(scalar)) < 0);
    IrReg value = build_variable_from(b, range->start);
    if (can_pass) build_anchor(b, range->head);
    build_require(b, build_test(b, range->before_end, value, range->end), range->done);
    if (!can_pass) build_anchor(b, range->head);
    run_range_pass(t, range, value);
    if (!can_pass) build_require(b, build_test(b, IR_LESS, value, range->end), range->done);
    advance(b, value, build_constant(b, scalar, 1));
    build_jump(b, range->head);
}

// Goes on if `value` has not passed the end, in the direction of the step.
static void leave_if_past(Translator *t, const Range *range, IrReg descends, IrReg value) {
    Builder *b = t->b;
    Label inside = build_label(b);
    Label ascends = build_if(b, descends);
    build_branch(b, generated_ordered(b, range->before_end, range->type, range->end, value), inside, range->done);
    build_place(b, ascends);
    build_branch(b, generated_ordered(b, range->before_end, range->type, value, range->end), inside, range->done);
    build_place(b, inside);
}

// Whether the step is negative. `sign` is a number with its sign; zero panics.
static IrReg check_direction(Builder *b, IrReg sign) {
    Label is_nonzero = build_if(b, build_is_zero(b, sign));
    build_panic(b, PANIC_BOUNDS_FAILURE, TEXT(""));
    build_place(b, is_nonzero);
    Scalar scalar = build_scalar_of(b, sign);
    if (scalar_is_integer(scalar) && !scalar_is_signed(scalar)) return build_bool(b, false);
    return build_test(b, IR_LESS, sign, build_constant(b, scalar, 0));
}

// A step that would overflow has passed the end too.
static void step_integers(Translator *t, const Range *range) {
    Builder *b = t->b;
    IrReg descends = check_direction(b, range->step);
    IrReg value = build_variable_from(b, range->start);
    build_anchor(b, range->head);
    leave_if_past(t, range, descends, value);
    run_range_pass(t, range, value);
    IrInstruction overflows = {.op = IR_OVERFLOWS, .detail = IR_ADD, .a = value, .b = range->step};
    Label is_last = build_unless(b, build_value(b, SCALAR_BOOL, overflows));
    advance(b, value, range->step);
    build_jump(b, range->head);
    build_place(b, is_last);
}

static void step_floats(Translator *t, const Range *range) {
    Builder *b = t->b;
    IrReg descends = check_direction(b, range->step);
    IrReg passes = build_variable_from(b, build_constant(b, SCALAR_U64, 0));
    IrReg value = build_variable_from(b, range->start);
    build_anchor(b, range->head);
    leave_if_past(t, range, descends, value);
    run_range_pass(t, range, value);
    advance(b, passes, build_constant(b, SCALAR_U64, 1));
    IrReg offset =
        build_operation(b, IR_MULTIPLY, 0, build_convert(b, object_scalar(b, range->type), passes), range->step);
    build_assign(b, value, build_operation(b, IR_ADD, 0, range->start, offset), value);
    build_jump(b, range->head);
}

static void step_decimals(Translator *t, const Range *range) {
    Builder *b = t->b;
    TypeId type = type_underlying(t->db, range->type);
    IrReg descends = check_direction(b, object_coefficient(b, type, range->step));
    build_anchor(b, range->head);
    leave_if_past(t, range, descends, range->start);
    run_range_pass(t, range, object_read(b, type, range->start, 0));
    IrReg value = object_read(b, type, range->start, 0);
    Returned next =
        object_call_core(b, "_DecimalAdd", TYPES(type), 0, OPERANDS(value, object_read(b, type, range->step, 0)));
    if (!b->reachable) return;
    Label is_last = build_if(b, object_holds(b, next.type, next.value, VARIANT_OK));
    build_copy(b, type, range->start, object_payload(b, next.type, next.value, VARIANT_OK), 0);
    build_jump(b, range->head);
    build_place(b, is_last);
}

void translate_for_range(Translator *t, const Expr *loop) {
    Builder *b = t->b;
    Range range = {.loop = loop, .type = type_of_local(t, loop->index), .head = build_label(b), .done = build_label(b)};
    range.before_end = loop->flags & EXPR_EXCLUSIVE ? IR_LESS : IR_LESS_EQUAL;
    range.start = build_snapshot(b, translate_value(t, expr_child(loop, 0), 0));
    range.end = build_snapshot(b, translate_value(t, expr_child(loop, 1), 0));
    range.step = build_snapshot(b, translate_value(t, expr_child(loop, 2), 0));
    if (!b->reachable) return;
    Scalar scalar = object_scalar(b, range.type);
    if (!range.step) {
        count_by_one(t, &range);
    } else if (scalar_is_integer(scalar)) {
        step_integers(t, &range);
    } else if (scalar) {
        step_floats(t, &range);
    } else {
        step_decimals(t, &range);
    }
    build_place(b, range.done);
}

// A walk over the positions 0..<limit, of which each pass takes at least one.
typedef struct {
    const Expr *loop;
    IrReg position;
    Label head, done;
} Walk;

static Walk walk_begin(Translator *t, const Expr *loop, IrReg limit) {
    Builder *b = t->b;
    Walk walk = {loop, build_variable_from(b, build_word(b, 0)), build_label(b), build_label(b)};
    build_anchor(b, walk.head);
    build_require(b, build_test(b, IR_LESS, walk.position, limit), walk.done);
    return walk;
}

static void walk_pass(Translator *t, const Walk *walk, IrReg passes, Location element) {
    Pass pass = pass_begin(t, walk->done);
    variable_bind(t, walk->loop->index, passes, build_next(t->b));
    variable_bind_alias(t, walk->loop->index + 1, element);
    pass_end(t, pass, loop_body(walk->loop));
    advance(t->b, passes, build_word(t->b, 1));
}

static void walk_end(Builder *b, const Walk *walk) {
    build_jump(b, walk->head);
    build_place(b, walk->done);
}

static void walk_sequence(Translator *t, const Expr *loop, Sequence sequence) {
    Walk walk = walk_begin(t, loop, sequence.length);
    IrReg element = build_element(t->b, sequence.element, sequence.data, walk.position);
    walk_pass(t, &walk, walk.position, (Location){.reg = element});
    walk_end(t->b, &walk);
}

static void walk_entries(Translator *t, const Expr *loop, TypeId type, IrReg source) {
    Builder *b = t->b;
    IrReg passes = build_variable_from(b, build_word(b, 0));
    Walk walk = walk_begin(t, loop, object_call_method(b, type, "_Slots", OPERANDS(source)).value);
    IrReg entry = object_call_method(b, type, "_EntryAt", OPERANDS(source, walk.position)).value;
    Label is_hole = build_if(b, build_is_nonzero(b, entry));
    walk_pass(t, &walk, passes, (Location){.reg = entry});
    build_place(b, is_hole);
    advance(b, walk.position, build_word(b, 1));
    walk_end(b, &walk);
}

// The rune at `position`, which it advances. ASCII needs no call.
static IrReg decode_rune(Builder *b, IrReg data, IrReg position) {
    enum { LAST_ASCII = 0x7F };
    IrReg first = build_load(b, SCALAR_U8, build_element(b, PRIMITIVE(TYPE_BYTE), data, position));
    IrReg rune = build_variable(b, object_scalar(b, PRIMITIVE(TYPE_RUNE)));
    Label decoded = build_label(b);
    Label is_long = build_if(b, build_test(b, IR_LESS_EQUAL, first, build_constant(b, SCALAR_U8, LAST_ASCII)));
    build_assign(b, rune, build_convert(b, build_scalar_of(b, rune), first), rune);
    advance(b, position, build_word(b, 1));
    build_jump(b, decoded);
    build_place(b, is_long);
    IrReg offset = object_address(b, PRIMITIVE(TYPE_UINT), position);
    build_assign(b, rune, object_call_core(b, "_DecodeRune", NO_TYPES, 0, OPERANDS(data, offset)).value, rune);
    build_assign(b, position, build_load(b, b->word, offset), position);
    build_place(b, decoded);
    return rune;
}

static void walk_text(Translator *t, const Expr *loop, Sequence text) {
    Builder *b = t->b;
    IrReg passes = build_variable_from(b, build_word(b, 0));
    Walk walk = walk_begin(t, loop, text.length);
    Location rune = {.reg = decode_rune(b, text.data, walk.position), .in_register = true};
    if (variable_at(t, loop->index + 1)->is_addressed)
        rune = (Location){.reg = object_address(b, PRIMITIVE(TYPE_RUNE), rune.reg)};
    walk_pass(t, &walk, passes, rune);
    walk_end(b, &walk);
}

void translate_for_each(Translator *t, const Expr *loop) {
    Builder *b = t->b;
    TypeId type = type_underlying(t->db, type_of_expr(t, expr_child(loop, 0)));
    Location source = translate_place(t, expr_child(loop, 0));
    if (!b->reachable) return;
    if (type_is_map(t->db, type) || type_is_set(t->db, type)) {
        walk_entries(t, loop, type, build_snapshot(b, source.reg));
        return;
    }
    Sequence sequence = object_sequence(b, type, build_snapshot(b, source.reg));
    if (sequence.element.hash) {
        walk_sequence(t, loop, sequence);
    } else {
        walk_text(t, loop, sequence);
    }
}
