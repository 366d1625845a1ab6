#include "queries/ir/emit/instructions.h"

#include "core/base/order.h"

#include <stdlib.h>

void build_move(Builder *b, IrReg variable, IrReg value) {
    if (variable != value) build_emit(b, (IrInstruction){.op = IR_MOVE, .r = variable, .a = value});
}

void build_assign(Builder *b, IrReg variable, IrReg value, IrReg since) {
    bool is_fresh = b->reachable && value >= since && build_is(b, value, REGISTER_TEMPORARY);
    if (is_fresh && b->code.items[b->code.count - 1].r == value) {
        b->code.items[b->code.count - 1].r = variable;
    } else {
        build_move(b, variable, value);
    }
}

IrReg build_snapshot(Builder *b, IrReg value) {
    if (!build_is(b, value, REGISTER_VARIABLE)) return value;
    return build_value(b, build_scalar_of(b, value), (IrInstruction){.op = IR_MOVE, .a = value});
}

IrReg build_operation(Builder *b, IrOp op, uint8_t flags, IrReg left, IrReg right) {
    return build_value(b, build_scalar_of(b, left), (IrInstruction){.op = op, .flags = flags, .a = left, .b = right});
}

IrReg build_test(Builder *b, IrOp op, IrReg left, IrReg right) {
    Integer known_left;
    Integer known_right;
    if (!build_known(b, left, &known_left) || !build_known(b, right, &known_right)) {
        return build_value(b, SCALAR_BOOL, (IrInstruction){.op = op, .a = left, .b = right});
    }
    int order = integer_compare(known_left, known_right);
    if (op == IR_EQUAL || op == IR_NOT_EQUAL) return build_bool(b, (order == 0) == (op == IR_EQUAL));
    return build_bool(b, op == IR_LESS ? order < 0 : order <= 0);
}

IrReg build_is_zero(Builder *b, IrReg value) {
    return build_test(b, IR_EQUAL, value, build_constant(b, build_scalar_of(b, value), 0));
}

IrReg build_is_nonzero(Builder *b, IrReg value) {
    return build_test(b, IR_NOT_EQUAL, value, build_constant(b, build_scalar_of(b, value), 0));
}

IrReg build_within(Builder *b, IrReg value, Integer low, Integer high) {
    if (!b->reachable) return 0;
    Scalar scalar = build_scalar_of(b, value);
    Integer least = integer_min(scalar);
    Integer most = integer_max(scalar);
    if (build_known(b, value, &least)) most = least;
    if (integer_compare(low, most) > 0 || integer_compare(high, least) < 0) return build_bool(b, false);
    IrReg above = 0;
    IrReg below = 0;
    if (integer_compare(low, least) > 0) above = build_test(b, IR_LESS_EQUAL, build_number(b, scalar, low), value);
    if (integer_compare(high, most) < 0) below = build_test(b, IR_LESS_EQUAL, value, build_number(b, scalar, high));
    if (above && below) return build_operation(b, IR_AND, 0, above, below);
    return above || below ? above + below : build_bool(b, true);
}

IrReg build_fits(Builder *b, IrReg value, Scalar scalar) {
    return build_within(b, value, integer_min(scalar), integer_max(scalar));
}

IrReg build_convert(Builder *b, Scalar scalar, IrReg value) {
    if (build_scalar_of(b, value) == scalar) return value;
    Integer known;
    if (scalar_is_integer(scalar) && build_known(b, value, &known) && integer_fits(known, scalar)) {
        return build_number(b, scalar, known);
    }
    return build_value(b, scalar, (IrInstruction){.op = IR_CONVERT, .a = value});
}

IrReg build_load(Builder *b, Scalar scalar, IrReg address) {
    return build_value(b, scalar, (IrInstruction){.op = IR_LOAD, .a = address});
}

void build_store(Builder *b, IrReg address, IrReg value) {
    build_emit(b, (IrInstruction){.op = IR_STORE, .a = address, .b = value});
}

IrReg build_field(Builder *b, TypeId type, IrReg address, size_t index) {
    return build_value(b, SCALAR_POINTER,
                       (IrInstruction){.op = IR_FIELD, .a = address, .c = (uint32_t)index, .type = type});
}

// These two are for the compiler's own records, whose first field is at their start.
IrReg build_load_field(Builder *b, Scalar scalar, TypeId type, IrReg address, size_t index) {
    return build_load(b, scalar, index ? build_field(b, type, address, index) : address);
}

void build_store_field(Builder *b, TypeId type, IrReg address, size_t index, IrReg value) {
    build_store(b, index ? build_field(b, type, address, index) : address, value);
}

IrReg build_element(Builder *b, TypeId element, IrReg address, IrReg index) {
    return build_value(b, SCALAR_POINTER, (IrInstruction){.op = IR_ELEMENT, .a = address, .b = index, .type = element});
}

void build_copy(Builder *b, TypeId type, IrReg to, IrReg from, IrReg count) {
    if (to != from) build_emit(b, (IrInstruction){.op = IR_COPY, .a = to, .b = from, .c = count, .type = type});
}

void build_zero(Builder *b, TypeId type, IrReg address, IrReg count) {
    build_emit(b, (IrInstruction){.op = IR_ZERO, .a = address, .c = count, .type = type});
}

static IrReg address_of(Builder *b, IrOp op, InstanceId instance) {
    if (!instance.hash) build_invalid(b);
    return build_value(b, SCALAR_POINTER, (IrInstruction){.op = op, .instance = instance});
}

IrReg build_static(Builder *b, InstanceId instance) {
    return address_of(b, IR_STATIC, instance);
}

IrReg build_function(Builder *b, InstanceId instance) {
    return address_of(b, IR_FUNCTION, instance);
}

IrReg build_size_of(Builder *b, TypeId type) {
    return build_value(b, b->word, (IrInstruction){.op = IR_SIZE_OF, .type = type});
}

IrReg build_allocate(Builder *b, TypeId type, IrReg count) {
    IrReg storage = build_value(b, SCALAR_POINTER, (IrInstruction){.op = IR_ALLOCATE, .a = count, .type = type});
    Label allocated = build_if(b, build_is_zero(b, storage));
    build_panic(b, PANIC_EXPLICIT, TEXT("out of memory"));
    build_place(b, allocated);
    return storage;
}

void build_free(Builder *b, TypeId type, IrReg storage, IrReg count) {
    build_emit(b, (IrInstruction){.op = IR_FREE, .a = storage, .b = count, .type = type});
}

void build_forbid(Builder *b, const char *effect) {
    build_with_text(b, SCALAR_NONE, (IrInstruction){.op = IR_FORBID}, text_of(effect));
}

void build_panic(Builder *b, PanicReason reason, Text message) {
    build_with_text(b, SCALAR_NONE, (IrInstruction){.op = IR_PANIC, .detail = reason}, message);
}

void build_return(Builder *b, IrReg value) {
    build_emit(b, (IrInstruction){.op = IR_RETURN, .a = b->result ? value : 0});
}

void build_invalid(Builder *b) {
    build_emit(b, (IrInstruction){.op = IR_INVALID});
}

void build_require(Builder *b, IrReg condition, Label otherwise) {
    Label holds = build_label(b);
    build_branch(b, condition, holds, otherwise);
    build_place(b, holds);
}

static Label enter_when(Builder *b, IrReg condition, bool holds) {
    Label inside = build_label(b);
    Label after = build_label(b);
    build_branch(b, condition, holds ? inside : after, holds ? after : inside);
    build_place(b, inside);
    return after;
}

Label build_if(Builder *b, IrReg condition) {
    return enter_when(b, condition, true);
}

Label build_unless(Builder *b, IrReg condition) {
    return enter_when(b, condition, false);
}

Counter build_count_up(Builder *b, IrReg count) {
    Counter counter = {.index = build_variable_from(b, build_word(b, 0)), .head = build_label(b)};
    build_anchor(b, counter.head);
    counter.end = build_if(b, build_test(b, IR_LESS, counter.index, count));
    return counter;
}

static void step(Builder *b, IrOp op, IrReg variable) {
    build_emit(b, (IrInstruction){.op = op, .flags = IR_WRAPPING, .r = variable, .a = variable, .b = build_word(b, 1)});
}

Counter build_count_down(Builder *b, IrReg count) {
    Counter counter = {.index = build_variable_from(b, count), .descends = true, .head = build_label(b)};
    build_anchor(b, counter.head);
    counter.end = build_if(b, build_is_nonzero(b, counter.index));
    step(b, IR_SUBTRACT, counter.index);
    return counter;
}

void build_count_end(Builder *b, Counter counter) {
    if (!counter.descends) step(b, IR_ADD, counter.index);
    build_jump(b, counter.head);
    build_place(b, counter.end);
}

static int compare_choices(const void *left, const void *right) {
    uint64_t left_key = ((const Choice *)left)->key;
    uint64_t right_key = ((const Choice *)right)->key;
    return ORDER_OF(left_key, right_key);
}

static void bisect(Builder *b, IrReg selector, const Choice *choices, size_t count) {
    size_t half = count / 2;
    Label low = half == 1 ? choices[0].label : build_label(b);
    Label high = count - half == 1 ? choices[half].label : build_label(b);
    IrReg pivot = build_constant(b, build_scalar_of(b, selector), choices[half].key);
    build_branch(b, build_test(b, IR_LESS, selector, pivot), low, high);
    if (half > 1) {
        build_place(b, low);
        bisect(b, selector, choices, half);
    }
    if (count - half > 1) {
        build_place(b, high);
        bisect(b, selector, choices + half, count - half);
    }
}

void build_choose(Builder *b, IrReg selector, Choice *choices, size_t count) {
    if (count > 1) {
        qsort(choices, count, sizeof *choices, compare_choices);
        bisect(b, selector, choices, count);
    } else if (count) {
        build_jump(b, choices[0].label);
    } else {
        build_invalid(b);
    }
}
