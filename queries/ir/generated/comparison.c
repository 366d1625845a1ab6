// Equality, order and hashing.
#include "queries/ir/generated/generated.h"

static bool is_library_number(Builder *b, TypeId type) {
    return object_is_decimal(b, type) || object_is(b, type, CORE_C_LONG_DOUBLE);
}

// Negative, zero or positive, which a NaN gives too. The library takes them by value, and may change its copies.
static IrReg compare_numbers(Builder *b, TypeId type, IrReg left, IrReg right) {
    left = object_read(b, type, left, 0);
    right = object_read(b, type, right, 0);
    if (!object_is_decimal(b, type))
        return object_call_core(b, "_LongDoubleCompare", NO_TYPES, 0, OPERANDS(left, right)).value;
    return object_call_core(b, "_DecimalCompare", TYPES(type), 0, OPERANDS(left, right)).value;
}

IrReg generated_equal(Builder *b, TypeId type, IrReg left, IrReg right) {
    if (object_scalar(b, type)) return build_test(b, IR_EQUAL, left, right);
    if (!object_is_aggregate(b, type)) return build_bool(b, true);
    type = type_representation(b->db, type);
    if (is_library_number(b, type)) return build_is_zero(b, compare_numbers(b, type, left, right));
    if (type_is(b->db, type, CORE_STRING)) {
        return object_call_core(b, "_StringEqual", NO_TYPES, 0, OPERANDS(left, right)).value;
    }
    return generated_call(b, GENERATED_EQUAL, type, PRIMITIVE(TYPE_BOOL), 0, OPERANDS(left, right));
}

IrReg generated_ordered(Builder *b, IrOp op, TypeId type, IrReg left, IrReg right) {
    if (object_scalar(b, type)) return build_test(b, op, left, right);
    type = type_representation(b->db, type);
    IrReg order = is_library_number(b, type)
                      ? compare_numbers(b, type, left, right)
                      : object_call_core(b, "_StringCompare", NO_TYPES, 0, OPERANDS(left, right)).value;
    return build_test(b, op, order, build_constant(b, build_scalar_of(b, order), 0));
}

static IrReg equal_at(Builder *b, TypeId type, IrReg left, IrReg right) {
    left = object_view(b, type, left);
    right = object_view(b, type, right);
    return generated_equal(b, type, left, right);
}

static IrReg equal_parts(Builder *b, TypeId type, IrReg left, IrReg right, size_t part, size_t field) {
    TypeId part_type = generated_part(b, type, part);
    if (part_type.hash == TYPE_VOID) return build_bool(b, true);
    left = build_field(b, type, left, field);
    right = build_field(b, type, right, field);
    return equal_at(b, part_type, left, right);
}

void generate_equal(Builder *b, TypeList types) {
    TypeId type = types.items[0];
    b->result = SCALAR_BOOL;
    IrReg left = build_parameter(b, SCALAR_POINTER, false);
    IrReg right = build_parameter(b, SCALAR_POINTER, false);
    Label differ = build_label(b);
    TypeKind kind = type_kind(b->db, type);
    if (kind == TYPE_ARRAY) {
        Sequence sequence = object_sequence(b, type, left);
        Counter counter = build_count_up(b, sequence.length);
        IrReg left_element = build_element(b, sequence.element, left, counter.index);
        IrReg right_element = build_element(b, sequence.element, right, counter.index);
        build_require(b, equal_at(b, sequence.element, left_element, right_element), differ);
        build_count_end(b, counter);
    } else if (kind == TYPE_UNION) {
        IrReg left_tag = object_tag(b, type, left);
        build_require(b, build_test(b, IR_EQUAL, left_tag, object_tag(b, type, right)), differ);
        const Label *variants = generated_switch(b, type, left);
        for (size_t i = 0; i < type_part_count(b->db, type); i++) {
            build_place(b, variants[i]);
            build_return(b, equal_parts(b, type, left, right, i, 1 + i));
        }
    } else if (kind == TYPE_STRUCT || kind == TYPE_PAYLOAD) {
        for (size_t i = 0; i < type_part_count(b->db, type); i++) {
            build_require(b, equal_parts(b, type, left, right, i, i), differ);
        }
    } else {
        build_invalid(b);
    }
    build_return(b, build_bool(b, true));
    build_place(b, differ);
    build_return(b, build_bool(b, false));
}

void generate_is_member(Builder *b, TypeList types) {
    TypeId type = types.items[0];
    b->result = SCALAR_BOOL;
    IrReg address = build_parameter(b, SCALAR_POINTER, false);
    for (size_t i = 0; i < shape_of(b->db, type)->parts.count; i++) {
        Label other = build_if(b, object_holds(b, type, address, i));
        build_return(b, build_bool(b, true));
        build_place(b, other);
    }
    build_return(b, build_bool(b, false));
}

// (seed ^ seed >> 32 ^ word) * IR_HASH_MULTIPLIER
static IrReg hash_word(Builder *b, IrReg seed, IrReg word) {
    if (!b->reachable) return 0;
    const IrRegister *known = &b->registers.items[seed];
    if (known->kind != REGISTER_CONSTANT || known->bits) {
        IrReg high = build_operation(b, IR_SHIFT_RIGHT, 0, seed, build_word(b, 32));
        word = build_operation(b, IR_XOR, 0, build_operation(b, IR_XOR, 0, seed, high), word);
    }
    return build_operation(b, IR_MULTIPLY, IR_WRAPPING, word, build_constant(b, SCALAR_U64, IR_HASH_MULTIPLIER));
}

IrReg generated_hash(Builder *b, TypeId type, IrReg seed, IrReg address) {
    Scalar scalar = object_scalar(b, type);
    if (object_is(b, type, CORE_STRING)) {
        return object_call_core(b, "_HashString", NO_TYPES, 0, OPERANDS(seed, address)).value;
    }
    if (!scalar) {
        type = type_representation(b->db, type);
        return generated_call(b, GENERATED_HASH, type, PRIMITIVE(TYPE_UINT64), 0, OPERANDS(seed, address));
    }
    IrReg value = build_load(b, scalar, address);
    for (unsigned shift = 0; shift < scalar_bits(scalar); shift += 64) {
        IrReg rest = shift ? build_operation(b, IR_SHIFT_RIGHT, 0, value, build_word(b, shift)) : value;
        seed = hash_word(b, seed, build_convert(b, SCALAR_U64, rest));
    }
    return seed;
}

void generate_hash(Builder *b, TypeList types) {
    TypeId type = types.items[0];
    b->result = SCALAR_U64;
    IrReg seed = build_parameter(b, SCALAR_U64, false);
    IrReg address = build_parameter(b, SCALAR_POINTER, false);
    TypeKind kind = type_kind(b->db, type);
    if (kind == TYPE_ARRAY) {
        seed = build_variable_from(b, seed);
        Sequence sequence = object_sequence(b, type, address);
        Counter counter = build_count_up(b, sequence.length);
        IrReg element = build_element(b, sequence.element, address, counter.index);
        build_assign(b, seed, generated_hash(b, sequence.element, seed, element), seed);
        build_count_end(b, counter);
    } else if (kind == TYPE_STRUCT) {
        for (size_t i = 0; i < type_part_count(b->db, type); i++) {
            TypeId field = generated_part(b, type, i);
            seed = generated_hash(b, field, seed, build_field(b, type, address, i));
        }
    } else {
        build_invalid(b);
    }
    build_return(b, seed);
}
