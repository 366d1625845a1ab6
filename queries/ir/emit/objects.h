// What can be done with a value of any concrete type. A *value* is a register: the scalar itself, the address of an
// aggregate, or absent for `void`. A function that gives one builds an aggregate at `into`, or in a new slot if that is
// absent.
#pragma once

#include "queries/ir/emit/instructions.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"

enum { STRING_DATA, STRING_SIZE, STRING_OWNER };
enum { DECIMAL_COEFFICIENT, DECIMAL_SCALE };

Scalar object_scalar(Builder *b, TypeId type);
bool object_is_aggregate(Builder *b, TypeId type);
// Whether its end runs code.
bool object_releases(Builder *b, TypeId type);
// Whether its representation is that of a core type.
bool object_is(Builder *b, TypeId type, CoreType core);
bool object_is_decimal(Builder *b, TypeId type);
// Whether it is a struct with `pack`, `minAlign` or `byteOffset`.
bool object_has_layout_modifiers(Db *db, TypeId type);
TypeId object_byte_pointer(Builder *b);
TypeId object_record(Builder *b, TypeList fields);

// The register for a parameter of this type, and the one that an aggregate result is written through.
IrReg object_parameter(Builder *b, TypeId type);
IrReg object_result(Builder *b, TypeId type);

// `into`, or a slot in its place if the type needs one.
IrReg object_destination(Builder *b, TypeId type, IrReg into);
// The value at an address, left where it is.
IrReg object_view(Builder *b, TypeId type, IrReg address);
// These three move bytes, and leave ownership to the caller.
IrReg object_read(Builder *b, TypeId type, IrReg address, IrReg into);
void object_write(Builder *b, TypeId type, IrReg address, IrReg value);
// The address of a value; a scalar is put in a slot.
IrReg object_address(Builder *b, TypeId type, IrReg value);

// Makes a bytewise copy an owner in its own right.
void object_share(Builder *b, TypeId type, IrReg address);
void object_share_run(Builder *b, TypeId element, IrReg first, IrReg count);
IrReg object_copy(Builder *b, TypeId type, IrReg address, IrReg into);
void object_destroy(Builder *b, TypeId type, IrReg address);

// Whether the union at `address` holds the variant, or the enum there equals the member.
IrReg object_holds(Builder *b, TypeId type, IrReg address, size_t variant);
IrReg object_tag(Builder *b, TypeId type, IrReg address);
void object_set_tag(Builder *b, TypeId type, IrReg address, size_t variant);
IrReg object_payload(Builder *b, TypeId type, IrReg address, size_t variant);
// An enum's member, or a union's variant without its payload.
IrReg object_variant(Builder *b, TypeId type, size_t variant, IrReg into);

// The elements of a sequence, or the bytes of a string or StringView.
typedef struct {
    TypeId element;
    IrReg data;
    IrReg length;
} Sequence;

IrReg object_data(Builder *b, TypeId type, IrReg address);
IrReg object_length(Builder *b, TypeId type, IrReg address);
Sequence object_sequence(Builder *b, TypeId type, IrReg address);
// A slice, a view, a function value or another record of two words.
IrReg object_pair(Builder *b, TypeId type, IrReg first, IrReg second, IrReg into);
IrReg object_string(Builder *b, Text text, IrReg into);
IrReg object_coefficient(Builder *b, TypeId type, IrReg decimal);
IrReg object_decimal(Builder *b, TypeId type, IrReg coefficient, IrReg scale, IrReg into);

IrReg object_call(Builder *b, InstanceId function, TypeId result, IrReg into, Operands arguments);
IrReg object_call_pointer(Builder *b, IrReg function, TypeId result, IrReg into, Operands arguments);

// A call of a declared function, which gives the type of its result.
typedef struct {
    TypeId type;
    IrReg value;
} Returned;

Returned object_call_declared(Builder *b, InstanceId function, IrReg into, Operands arguments);
Returned object_call_core(Builder *b, const char *name, TypeList types, IrReg into, Operands arguments);
// Calls a library method on the object at the first argument.
Returned object_call_method(Builder *b, TypeId type, const char *name, Operands arguments);
