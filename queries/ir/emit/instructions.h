// The operations of the Semantic IR as functions, and the small shapes of control that are made of them.
#pragma once

#include "queries/ir/emit/builder.h"

void build_move(Builder *b, IrReg variable, IrReg value);
// A move that becomes the result of the last instruction, if that made `value` and `value` is no older than `since`.
void build_assign(Builder *b, IrReg variable, IrReg value, IrReg since);
// The value as it is now, whatever is assigned later.
IrReg build_snapshot(Builder *b, IrReg value);

IrReg build_operation(Builder *b, IrOp op, uint8_t flags, IrReg left, IrReg right);
// IR_EQUAL to IR_LESS_EQUAL.
IrReg build_test(Builder *b, IrOp op, IrReg left, IrReg right);
IrReg build_is_zero(Builder *b, IrReg value);
IrReg build_is_nonzero(Builder *b, IrReg value);
// low <= value <= high, without the tests that the value's type decides.
IrReg build_within(Builder *b, IrReg value, Integer low, Integer high);
IrReg build_fits(Builder *b, IrReg value, Scalar scalar);
IrReg build_convert(Builder *b, Scalar scalar, IrReg value);

IrReg build_load(Builder *b, Scalar scalar, IrReg address);
void build_store(Builder *b, IrReg address, IrReg value);
IrReg build_field(Builder *b, TypeId type, IrReg address, size_t index);
IrReg build_load_field(Builder *b, Scalar scalar, TypeId type, IrReg address, size_t index);
void build_store_field(Builder *b, TypeId type, IrReg address, size_t index, IrReg value);
// Unchecked.
IrReg build_element(Builder *b, TypeId element, IrReg address, IrReg index);
// One value if `count` is absent.
void build_copy(Builder *b, TypeId type, IrReg to, IrReg from, IrReg count);
void build_zero(Builder *b, TypeId type, IrReg address, IrReg count);
IrReg build_static(Builder *b, InstanceId instance);
IrReg build_function(Builder *b, InstanceId instance);
IrReg build_size_of(Builder *b, TypeId type);
// Panics if there is no memory.
IrReg build_allocate(Builder *b, TypeId type, IrReg count);
void build_free(Builder *b, TypeId type, IrReg storage, IrReg count);

void build_forbid(Builder *b, const char *effect);
void build_panic(Builder *b, PanicReason reason, Text message);
void build_return(Builder *b, IrReg value);
void build_invalid(Builder *b);

void build_require(Builder *b, IrReg condition, Label otherwise);
// What follows runs if the condition holds (or does not). Place the label that they give where it ends.
Label build_if(Builder *b, IrReg condition);
Label build_unless(Builder *b, IrReg condition);

// A loop over 0..<count, in either direction.
typedef struct {
    IrReg index;
    bool descends;
    Label head, end;
} Counter;

Counter build_count_up(Builder *b, IrReg count);
Counter build_count_down(Builder *b, IrReg count);
void build_count_end(Builder *b, Counter counter);

typedef struct {
    uint64_t key;
    Label label;
} Choice;

// Jumps to the label whose key is `selector`, which must be one of them. It sorts the choices.
void build_choose(Builder *b, IrReg selector, Choice *choices, size_t count);
