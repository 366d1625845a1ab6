#include "queries/ir/emit/dynamic.h"

#include "queries/ir/generated/generated.h"

IrReg table_call(Builder *b, IrReg table, uint64_t key, TypeId result, IrReg into, Operands arguments) {
    IrReg function =
        object_call_pointer(b, table, object_byte_pointer(b), 0, OPERANDS(build_constant(b, SCALAR_U64, key)));
    IrReg value = object_call_pointer(b, function, result, into, arguments);
    if (b->reachable) b->code.items[b->code.count - 1].detail = table_tag(key);
    return value;
}

uint64_t view_key(ItemId requirement, TypeList interface_arguments) {
    if (!interface_arguments.count) return requirement.hash;
    return hash_bytes(interface_arguments.items, interface_arguments.count * sizeof(TypeId), requirement.hash);
}

IrReg view_make(Builder *b, TypeId view, TypeId concrete, IrReg address, IrReg into) {
    TypeId interface = type_argument(b->db, view, 0);
    InstanceId table = generated_instance(b->db, GENERATED_VIEW_TABLE, TYPES(concrete, interface));
    return object_pair(b, view, address, build_function(b, table), into);
}

// The count of `_Error._Words`, and a count that is certainly more.
enum { ERROR_WORD_COUNT = 6, TOO_MANY_WORDS = ERROR_WORD_COUNT + 1, POINTER_WORDS = 2 };

static uint64_t at_most_too_many(uint64_t words) {
    return words < TOO_MANY_WORDS ? words : TOO_MANY_WORDS;
}

// A bound on the 64-bit words that a value takes in any layout, which is found without asking for one.
static uint64_t words_needed(Db *db, TypeId type, unsigned depth) {
    if (type.hash <= TYPE_NEVER) return 0;
    Scalar scalar = type_scalar(db, type);
    if (scalar == SCALAR_POINTER) return POINTER_WORDS;
    if (scalar) return scalar_bits(scalar) <= 64 ? 1 : TOO_MANY_WORDS;
    type = type_representation(db, type);
    TypeKind kind = type_kind(db, type);
    if (depth > TOO_MANY_WORDS || object_has_layout_modifiers(db, type)) return TOO_MANY_WORDS;
    if (kind == TYPE_ARRAY) {
        uint64_t element = words_needed(db, type_argument(db, type, 0), depth + 1);
        uint64_t length = at_most_too_many(type_array_length(db, type));
        return at_most_too_many(element * (length ? length : 1));
    }
    if (kind != TYPE_STRUCT && kind != TYPE_PAYLOAD && kind != TYPE_UNION) return 2 * POINTER_WORDS;
    uint64_t words = 0;
    for (size_t i = 0; i < type_part_count(db, type) && words < TOO_MANY_WORDS; i++) {
        uint64_t part = words_needed(db, type_part(db, type, i), depth + 1);
        if (kind != TYPE_UNION) part += words;
        if (part > words) words = part;
    }
    return at_most_too_many(words + (kind == TYPE_UNION));
}

bool error_is_boxed(Db *db, TypeId concrete) {
    return words_needed(db, concrete, 0) > ERROR_WORD_COUNT;
}

static TypeId error_type(Builder *b) {
    return type_core(b->db, CORE_ERROR, NO_TYPES);
}

static IrReg error_table(Builder *b, TypeId concrete) {
    return build_function(b, generated_instance(b->db, GENERATED_ERROR_TABLE, TYPES(concrete)));
}

IrReg error_widen(Builder *b, TypeId concrete, IrReg value, IrReg into) {
    TypeId type = error_type(b);
    if (SAME(concrete, type)) return object_read(b, type, value, into);
    into = object_destination(b, type, into);
    build_zero(b, type, into, 0);
    build_store_field(b, type, into, ERROR_TABLE, error_table(b, concrete));
    if (error_is_boxed(b->db, concrete)) {
        build_store_field(b, type, into, ERROR_WORDS, build_allocate(b, concrete, build_word(b, 1)));
    }
    object_write(b, concrete, error_narrow(b, into, concrete), value);
    return into;
}

IrReg error_holds(Builder *b, IrReg error, TypeId concrete) {
    IrReg table = build_load_field(b, SCALAR_POINTER, error_type(b), error, ERROR_TABLE);
    return build_test(b, IR_EQUAL, table, error_table(b, concrete));
}

IrReg error_narrow(Builder *b, IrReg error, TypeId concrete) {
    IrReg words = build_field(b, error_type(b), error, ERROR_WORDS);
    return error_is_boxed(b->db, concrete) ? build_load(b, SCALAR_POINTER, words) : words;
}

void error_end_storage(Builder *b, IrReg error, TypeId concrete) {
    if (error_is_boxed(b->db, concrete)) build_free(b, concrete, error_narrow(b, error, concrete), build_word(b, 1));
}

IrReg error_dispatch(Builder *b, IrReg error, uint64_t key, TypeId result, IrReg into) {
    IrReg table = build_load_field(b, SCALAR_POINTER, error_type(b), error, ERROR_TABLE);
    return table_call(b, table, key, result, into, OPERANDS(error));
}

TypeId closure_environment_type(Builder *b, TypeList captures) {
    TypeArray fields = {0};
    PUSH(b->db, &fields, object_byte_pointer(b));
    PUSH(b->db, &fields, PRIMITIVE(TYPE_BOOL));
    PUSH(b->db, &fields, PRIMITIVE(TYPE_BOOL));
    FOR_EACH (capture, captures) PUSH(b->db, &fields, *capture);
    return object_record(b, (TypeList){fields.items, fields.count});
}

void closure_manage(Builder *b, TypeId type, IrReg function, ClosureRequest request) {
    IrReg field = build_field(b, type, function, CLOSURE_ENVIRONMENT);
    IrReg environment = build_load(b, SCALAR_POINTER, field);
    Label has_none = build_if(b, build_is_nonzero(b, environment));
    IrReg manager = build_load(b, SCALAR_POINTER, environment);
    Operands arguments = OPERANDS(environment, build_constant(b, SCALAR_U8, request));
    IrReg managed = object_call_pointer(b, manager, object_byte_pointer(b), 0, arguments);
    if (request != CLOSURE_END)
        build_store(b, field, managed);
    else if (b->reachable)
        b->code.items[b->code.count - 1].type = type_underlying(b->db, type);
    build_place(b, has_none);
}

IrReg closure_call(Builder *b, TypeId type, IrReg function, TypeId result, IrReg into, Operands arguments) {
    into = object_destination(b, result, into);
    IrReg value = build_variable(b, object_scalar(b, result));
    IrReg code = build_load_field(b, SCALAR_POINTER, type, function, CLOSURE_CODE);
    OperandArray all = {0};
    FOR_EACH (argument, arguments) PUSH(b->db, &all, *argument);
    PUSH(b->db, &all, build_load_field(b, SCALAR_POINTER, type, function, CLOSURE_ENVIRONMENT));
    Label done = build_label(b);
    Label has_none = build_if(b, build_is_nonzero(b, all.items[arguments.count]));
    IrReg returned = object_call_pointer(b, code, result, into, (Operands){all.items, all.count});
    if (value) build_assign(b, value, returned, value);
    build_jump(b, done);
    build_place(b, has_none);
    returned = object_call_pointer(b, code, result, into, arguments);
    if (value) build_assign(b, value, returned, value);
    build_place(b, done);
    return into ? into : value;
}
