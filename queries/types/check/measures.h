// The checker's steps for registers, devices and units. checker.h includes this.
#pragma once

#include "queries/types/registers/registers.h"
#include "queries/types/units/units.h"

// Some bits of a register: of a place, or of an `@address` binding. The draft that reads them points here, so that
// assigning it or naming a field inside it can find the register again.
struct BitField {
    Draft *place;
    ItemId device;
    TypeId whole;
    RegisterField field; // counted from the whole register's bit 0
};

// registers.c
Draft *register_member(Checker *checker, const Node *at, Draft *place, Symbol name);
const BitField *bit_field_of(const Draft *operand);
Draft *with_bit_field(Checker *checker, Draft *value, const BitField *access);
bool bit_field_meets(const Checker *checker, const BitField *access, RegisterMask mask);
Draft *field_from_bits(Checker *checker, const Node *at, Draft *bits, RegisterField field);
Draft *field_to_bits(Checker *checker, Draft *value, RegisterField field, TypeId storage);
Draft *assign_bit_field(Checker *checker, const Node *at, BitField access, Draft *value);
void check_bit_field_reads(Checker *checker, const Draft *draft);
Draft *check_register_literal(Checker *checker, const Node *node, TypeId type);
// NULL if the other type is no integer.
Draft *convert_register(Checker *checker, const Node *node, Draft *value, TypeId target);

// devices.c
Draft *check_device(Checker *checker, const Node *at, ItemId binding);
Draft *device_read(Checker *checker, const Node *at, const BitField *access);
Draft *device_write(Checker *checker, const Node *at, const BitField *access, Draft *bits);
void require_quiet_load(Checker *checker, const Node *at, const BitField *access, bool is_write);
bool require_writable(Checker *checker, const Node *at, ItemId binding);
bool is_register_word(Symbol name);
Draft *check_register_call(Checker *checker, const Node *node, Draft *place, Symbol word);

// device_loans.c
// The instance to call with this receiver and these arguments, which may be replaced too.
InstanceId bind_to_devices(Checker *checker, InstanceId callee, Draft **receiver, Argument *arguments, size_t count);
// Called for each parameter, with the local that holds it.
void receive_device(Checker *checker, size_t index, uint32_t local);
// The binding that the operand is the whole of, or refers to; else none.
ItemId lent_device(const Checker *checker, const Draft *operand);
// The binding that a parameter refers to; NULL for any other reference.
Draft *through_loan(Checker *checker, const Node *at, const Draft *reference);
Draft *report_kept_loan(Checker *checker, const Node *at);

// ../units/metadata.c. The first starts a checker on a metadata entry, and gives its value; NULL if there is none.
const Node *open_unit_key(Db *db, ItemId unit, const char *key, Checker *checker);
InstanceId unit_constant(Db *db, ItemId unit, const char *key);

// unit_syntax.c, and constants.c for the last
bool resolve_unit(Checker *checker, const Node *node, UnitId *unit);
// With no `carrier`, the unit's own.
TypeId resolve_quantity(Checker *checker, TypeId carrier, const Node *written);
bool require_carrier(Checker *checker, const Node *at, TypeId carrier);
bool is_quantity_literal(const Node *node);
Meaning unit_form_meaning(Checker *checker, const Node *node, TypeId hint);
Meaning unit_member(Checker *checker, const Node *node);
Meaning unit_functions(Checker *checker, ItemId unit, Symbol name);
Draft *nearest_decimal(Checker *checker, const Node *at, Ratio value);
Ratio literal_ratio(Checker *checker, const Node *literal);

// target = source * factor + offset
typedef struct {
    Ratio factor;
    Ratio offset;
} Transform;

// unit_algebra.c
bool is_same_tag(UnitTag left, UnitTag right);
Transform unit_transform(const UnitFacts *from, const UnitFacts *to);
// Why no fixed scale leads from one unit to the other; NULL if one does.
const char *unit_objection(Db *db, UnitId source, UnitId target, bool is_explicit);
bool unit_converts_implicitly(Db *db, TypeId source, TypeId target);
// These two give NULL where they do not apply.
Draft *transform_losslessly(Checker *checker, Draft *value, Transform transform, TypeId target);
Draft *coerce_quantity(Checker *checker, Draft *operand, TypeId target);
// Whether that succeeds because the operand is a literal, whatever its type allows.
bool quantity_literal_converts(Checker *checker, const Draft *operand, TypeId target);
// The type of `pair[0] op pair[1]`, of which one has a unit. It may convert the operands.
TypeId quantity_result(Checker *checker, const Node *at, Operator op, Draft *pair[2]);

// unit_conversions.c
Ratio apply_transform(Transform transform, Ratio value);
bool quantity_literal_value(Checker *checker, const Draft *operand, Ratio *value);
// NULL if the carrier cannot hold the value exactly.
Draft *exact_quantity(Checker *checker, const Node *at, Ratio value, TypeId target);
bool unit_is_time(Db *db, UnitId unit);
Draft *check_duration(Checker *checker, const Node *at, Draft *value);
// NULL if the types are unrelated.
Draft *convert_quantity(Checker *checker, const Node *node, Draft *value, TypeId target);
