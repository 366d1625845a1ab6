#include "queries/ir/emit/objects.h"

#include "queries/ir/emit/dynamic.h"
#include "queries/ir/generated/generated.h"
#include "queries/layout/modifiers.h"
#include "queries/values/values.h"

// What a function has learned of a type, so that it asks each query once. The low byte is the Scalar.
enum { FACT_SCALAR_KNOWN = 1 << 8, FACT_TRAITS_KNOWN = 1 << 9, FACT_RELEASES = 1 << 10 };

static void learn(Builder *b, TypeId type, uint64_t facts) {
    *map_slot(db_scratch(b->db), &b->type_facts, type.hash) |= facts;
}

Scalar object_scalar(Builder *b, TypeId type) {
    if (type.hash <= TYPE_NEVER) return SCALAR_NONE;
    uint64_t facts = map_get(&b->type_facts, type.hash);
    if (facts & FACT_SCALAR_KNOWN) return (Scalar)(facts & 0xFF);
    Scalar scalar = type_scalar(b->db, type);
    learn(b, type, FACT_SCALAR_KNOWN | scalar);
    return scalar;
}

bool object_is_aggregate(Builder *b, TypeId type) {
    return type.hash >= INTERN_RESERVED_IDS && !object_scalar(b, type);
}

static bool ask_releases(Builder *b, TypeId type) {
    TypeKind kind = type_kind(b->db, type);
    if (kind == TYPE_REFERENCE || kind == TYPE_SLICE || kind == TYPE_POINTER) return false;
    if (kind == TYPE_VARIADIC) return object_releases(b, type_argument(b->db, type, 0));
    return !type_is(b->db, type, CORE_STORAGE) && type_has(b->db, type, TRAIT_RELEASES);
}

bool object_releases(Builder *b, TypeId type) {
    if (type.hash < INTERN_RESERVED_IDS) return false;
    uint64_t facts = map_get(&b->type_facts, type.hash);
    if (facts & FACT_TRAITS_KNOWN) return facts & FACT_RELEASES;
    bool releases = ask_releases(b, type);
    learn(b, type, FACT_TRAITS_KNOWN | (releases ? FACT_RELEASES : 0));
    return releases;
}

bool object_is(Builder *b, TypeId type, CoreType core) {
    return object_is_aggregate(b, type) && type_is(b->db, type_representation(b->db, type), core);
}

bool object_is_decimal(Builder *b, TypeId type) {
    return object_is(b, type, CORE_DECIMAL) || object_is(b, type, CORE_DECIMAL128);
}

bool object_has_layout_modifiers(Db *db, TypeId type) {
    const Type *declared = type_of(db, type);
    return declared->kind == TYPE_STRUCT && layout_modifiers(db, declared->item)->written.count != 0;
}

TypeId object_byte_pointer(Builder *b) {
    return type_pointer(b->db, PRIMITIVE(TYPE_BYTE));
}

TypeId object_record(Builder *b, TypeList fields) {
    return type_make(b->db, (Type){.kind = TYPE_PACK}, fields);
}

IrReg object_parameter(Builder *b, TypeId type) {
    if (object_is_aggregate(b, type)) return build_parameter(b, SCALAR_POINTER, true);
    return object_scalar(b, type) ? build_parameter(b, object_scalar(b, type), false) : 0;
}

IrReg object_result(Builder *b, TypeId type) {
    b->result = object_scalar(b, type);
    return b->result ? 0 : object_parameter(b, type);
}

IrReg object_destination(Builder *b, TypeId type, IrReg into) {
    if (!object_is_aggregate(b, type)) return 0;
    return into ? into : build_slot(b, type);
}

IrReg object_view(Builder *b, TypeId type, IrReg address) {
    return object_is_aggregate(b, type) ? address : object_read(b, type, address, 0);
}

IrReg object_read(Builder *b, TypeId type, IrReg address, IrReg into) {
    Scalar scalar = object_scalar(b, type);
    if (scalar) return build_load(b, scalar, address);
    into = object_destination(b, type, into);
    if (into) build_copy(b, type, into, address, 0);
    return into;
}

void object_write(Builder *b, TypeId type, IrReg address, IrReg value) {
    if (object_scalar(b, type)) build_store(b, address, value);
    if (object_is_aggregate(b, type)) build_copy(b, type, address, value, 0);
}

IrReg object_address(Builder *b, TypeId type, IrReg value) {
    if (object_is_aggregate(b, type)) return value;
    IrReg slot = build_slot(b, type);
    object_write(b, type, slot, value);
    return slot;
}

// Of a string or an `any`, either of which may have none.
static void count_owner(Builder *b, TypeId type, IrReg address, const char *function) {
    size_t field = type_is(b->db, type, CORE_STRING) ? STRING_OWNER : 0;
    IrReg owner = build_load_field(b, SCALAR_POINTER, type, address, field);
    Label is_static = build_if(b, build_is_nonzero(b, owner));
    object_call(b, instance_of_core(b->db, function, NO_TYPES), PRIMITIVE(TYPE_VOID), 0, OPERANDS(owner));
    build_place(b, is_static);
}

void object_share(Builder *b, TypeId type, IrReg address) {
    if (!b->reachable || !object_releases(b, type)) return;
    if (type_is(b->db, type, CORE_STRING)) {
        count_owner(b, type, address, "_Retain");
    } else if (type_is(b->db, type, CORE_ANY)) {
        count_owner(b, type, address, "_RetainKept");
    } else if (type_kind(b->db, type) == TYPE_FUNCTION) {
        closure_manage(b, type, address, CLOSURE_DUPLICATE);
    } else if (type_has(b->db, type, TRAIT_DESTROYS)) {
        build_invalid(b);
    } else {
        generated_call(b, GENERATED_SHARE, type, PRIMITIVE(TYPE_VOID), 0, OPERANDS(address));
    }
}

void object_share_run(Builder *b, TypeId element, IrReg first, IrReg count) {
    if (!object_releases(b, element)) return;
    Counter counter = build_count_up(b, count);
    object_share(b, element, build_element(b, element, first, counter.index));
    build_count_end(b, counter);
}

IrReg object_copy(Builder *b, TypeId type, IrReg address, IrReg into) {
    IrReg value = object_read(b, type, address, into);
    object_share(b, type, value);
    return value;
}

void object_destroy(Builder *b, TypeId type, IrReg address) {
    if (!b->reachable || !object_releases(b, type)) return;
    if (type_is(b->db, type, CORE_STRING)) {
        count_owner(b, type, address, "_Release");
    } else if (type_is(b->db, type, CORE_ANY)) {
        count_owner(b, type, address, "_ReleaseKept");
    } else if (type_kind(b->db, type) == TYPE_FUNCTION) {
        closure_manage(b, type, address, CLOSURE_END);
    } else {
        generated_call(b, GENERATED_DESTROY, type, PRIMITIVE(TYPE_VOID), 0, OPERANDS(address));
    }
}

static Scalar tag_scalar(Builder *b, TypeId type) {
    size_t variants = type_part_count(b->db, type_underlying(b->db, type));
    if (variants <= UINT8_MAX) return SCALAR_U8;
    return variants <= UINT16_MAX ? SCALAR_U16 : SCALAR_U32;
}

IrReg object_tag(Builder *b, TypeId type, IrReg address) {
    return build_load(b, tag_scalar(b, type), address);
}

void object_set_tag(Builder *b, TypeId type, IrReg address, size_t variant) {
    build_store(b, address, build_constant(b, tag_scalar(b, type), variant));
}

IrReg object_payload(Builder *b, TypeId type, IrReg address, size_t variant) {
    return build_field(b, type, address, 1 + variant);
}

static bool is_enum(Builder *b, TypeId type) {
    return type_kind(b->db, type_underlying(b->db, type)) == TYPE_ENUM;
}

IrReg object_holds(Builder *b, TypeId type, IrReg address, size_t variant) {
    if (is_enum(b, type)) {
        IrReg value = object_view(b, type, address);
        return generated_equal(b, type, value, object_variant(b, type, variant, 0));
    }
    return build_test(b, IR_EQUAL, object_tag(b, type, address), build_constant(b, tag_scalar(b, type), variant));
}

IrReg object_variant(Builder *b, TypeId type, size_t variant, IrReg into) {
    if (!b->reachable) return 0;
    if (!is_enum(b, type)) {
        into = object_destination(b, type, into);
        object_set_tag(b, type, into, variant);
        return into;
    }
    type = type_underlying(b->db, type);
    InstanceId value = enum_value(b->db, type, variant);
    if (!value.hash || !object_scalar(b, type) || !enum_value_is_simple(b->db, type, variant)) {
        return object_read(b, type, build_static(b, value), into);
    }
    Integer known = {0};
    if (!value_integer(b->db, value, &known)) build_invalid(b);
    return build_number(b, object_scalar(b, type), known);
}

// Every other sequence, and text, starts with a pointer and a length.
enum { BOUNDED_LENGTH, BOUNDED_ITEMS };

IrReg object_data(Builder *b, TypeId type, IrReg address) {
    type = type_representation(b->db, type);
    if (type_kind(b->db, type) == TYPE_ARRAY) return address;
    if (type_is(b->db, type, CORE_BOUNDED_LIST)) return build_field(b, type, address, BOUNDED_ITEMS);
    return build_load(b, SCALAR_POINTER, address);
}

IrReg object_length(Builder *b, TypeId type, IrReg address) {
    type = type_representation(b->db, type);
    if (type_kind(b->db, type) == TYPE_ARRAY) return build_word(b, type_array_length(b->db, type));
    return build_load_field(b, b->word, type, address, type_is(b->db, type, CORE_BOUNDED_LIST) ? BOUNDED_LENGTH : 1);
}

Sequence object_sequence(Builder *b, TypeId type, IrReg address) {
    Sequence sequence = {.element = type_sequence_element(b->db, type_representation(b->db, type))};
    sequence.data = object_data(b, type, address);
    sequence.length = object_length(b, type, address);
    return sequence;
}

IrReg object_pair(Builder *b, TypeId type, IrReg first, IrReg second, IrReg into) {
    into = object_destination(b, type, into);
    build_store_field(b, type, into, 0, first);
    build_store_field(b, type, into, 1, second);
    return into;
}

IrReg object_string(Builder *b, Text text, IrReg into) {
    TypeId type = type_core(b->db, CORE_STRING, NO_TYPES);
    IrReg data =
        text.size ? build_with_text(b, SCALAR_POINTER, (IrInstruction){.op = IR_LITERAL}, text) : build_null(b);
    into = object_pair(b, type, data, build_word(b, text.size), into);
    build_store_field(b, type, into, STRING_OWNER, build_null(b));
    return into;
}

static Scalar coefficient_scalar(Builder *b, TypeId type) {
    return object_is(b, type, CORE_DECIMAL128) ? SCALAR_I128 : SCALAR_I64;
}

IrReg object_coefficient(Builder *b, TypeId type, IrReg decimal) {
    return build_load_field(b, coefficient_scalar(b, type), type, decimal, DECIMAL_COEFFICIENT);
}

IrReg object_decimal(Builder *b, TypeId type, IrReg coefficient, IrReg scale, IrReg into) {
    return object_pair(b, type, build_convert(b, coefficient_scalar(b, type), coefficient), scale, into);
}

static IrReg call(Builder *b, IrInstruction instruction, TypeId result, IrReg into, Operands arguments) {
    into = object_destination(b, result, into);
    IrReg value = build_call(b, object_scalar(b, result), instruction, into, arguments);
    return into ? into : value;
}

IrReg object_call(Builder *b, InstanceId function, TypeId result, IrReg into, Operands arguments) {
    if (!function.hash || !result.hash) build_invalid(b);
    return call(b, (IrInstruction){.op = IR_CALL, .instance = function}, result, into, arguments);
}

IrReg object_call_pointer(Builder *b, IrReg function, TypeId result, IrReg into, Operands arguments) {
    return call(b, (IrInstruction){.op = IR_CALL_POINTER, .c = function}, result, into, arguments);
}

Returned object_call_declared(Builder *b, InstanceId function, IrReg into, Operands arguments) {
    Returned returned = {0};
    if (function.hash) {
        TypeId declared = item_signature(b->db, instance_of(b->db, function)->item)->result;
        returned.type = type_substitute(b->db, declared, instance_arguments(b->db, function));
    }
    returned.value = object_call(b, function, returned.type, into, arguments);
    return returned;
}

Returned object_call_core(Builder *b, const char *name, TypeList types, IrReg into, Operands arguments) {
    return object_call_declared(b, instance_of_core(b->db, name, types), into, arguments);
}

Returned object_call_method(Builder *b, TypeId type, const char *name, Operands arguments) {
    return object_call_declared(b, member_instance(b->db, type_underlying(b->db, type), name, NO_TYPES), 0, arguments);
}
