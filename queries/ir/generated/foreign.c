#include "queries/ir/generated/foreign.h"

#include "core/model/foreign.h"
#include "queries/foreign/foreign.h"
#include "queries/ir/instance_ir.h"

InstanceId foreign_import(Db *db, ItemId function) {
    return instance_make(db, (Instance){.item = function, .kind = GENERATED_C_IMPORT}, NO_TYPES);
}

// An entry keeps the function that it calls in `expression`.
InstanceId foreign_export(Db *db, ItemId function) {
    Instance head = {.expression = instance_of_item(db, function, NO_TYPES).hash, .kind = GENERATED_C_EXPORT};
    return instance_make(db, head, TYPES(c_signature_of_item(db, function)));
}

InstanceId foreign_callback(Db *db, InstanceId function, TypeId signature) {
    if (!function.hash) return function;
    return instance_make(db, (Instance){.expression = function.hash, .kind = GENERATED_C_CALLBACK}, TYPES(signature));
}

const char *foreign_instance_name(Db *db, InstanceId instance) {
    const Instance *head = instance_of(db, instance);
    InstanceId target = {head->expression};
    if (head->kind == GENERATED_C_CALLBACK) return db_format(db, "core.callback[%s]", ir_instance_name(db, target));
    if (head->kind != GENERATED_C_IMPORT && head->kind != GENERATED_C_EXPORT) return NULL;
    ItemId function = head->kind == GENERATED_C_IMPORT ? head->item : instance_of(db, target)->item;
    return db_format(db, C_SYMBOL_PREFIX "%s", c_link_name(db, function).bytes);
}

static void yield_output(Builder *b) {
    if (!platform_is_bare(b->db->platform)) object_call_core(b, "_YieldOutput", NO_TYPES, 0, NO_OPERANDS);
}

static TypeId result_of(Db *db, TypeId signature) {
    return signature.hash ? type_argument(db, signature, type_of(db, signature)->count - 1) : signature;
}

IrReg foreign_call(Builder *b, IrReg code, TypeId signature, IrReg into, Operands arguments) {
    if (!signature.hash) build_invalid(b);
    if (!b->reachable) return 0;
    build_forbid(b, "a foreign call");
    yield_output(b);
    TypeId result = result_of(b->db, signature);
    into = object_destination(b, result, into);
    IrInstruction call = {.op = IR_CALL_FOREIGN, .c = code, .type = signature};
    IrReg value = build_call(b, object_scalar(b, result), call, into, arguments);
    return into ? into : value;
}

IrReg foreign_call_import(Builder *b, ItemId function, TypeId signature, IrReg into, Operands arguments) {
    build_forbid(b, "a foreign call");
    IrReg code = build_function(b, foreign_import(b->db, function));
    if (c_item_uses_c_abi(b->db, function)) return foreign_call(b, code, signature, into, arguments);
    return object_call_pointer(b, code, result_of(b->db, signature), into, arguments);
}

static Operands add_parameters(Builder *b, TypeId signature) {
    TypeList parts = type_arguments(b->db, signature);
    OperandArray parameters = {0};
    for (size_t i = 0; i + 1 < parts.count; i++) PUSH(b->db, &parameters, object_parameter(b, parts.items[i]));
    return (Operands){parameters.items, parameters.count};
}

void foreign_build_wrapper(Builder *b, ItemId function) {
    TypeId signature = c_signature_of_item(b->db, function);
    if (!signature.hash) return;
    IrReg into = object_result(b, result_of(b->db, signature));
    IrReg value = foreign_call_import(b, function, signature, into, add_parameters(b, signature));
    build_return(b, into ? 0 : value);
}

// C has the code.
void generate_c_import(Builder *b, TypeList types) {
    (void)types;
    build_forbid(b, "a foreign call");
}

static void build_entry(Builder *b, TypeId signature) {
    TypeId result = result_of(b->db, signature);
    IrReg into = object_result(b, result);
    Operands parameters = add_parameters(b, signature);
    build_emit(b, (IrInstruction){.op = IR_FOREIGN_ENTRY, .type = signature});
    IrReg value = object_call(b, (InstanceId){instance_of(b->db, b->generated)->expression}, result, into, parameters);
    yield_output(b);
    build_return(b, into ? 0 : value);
}

void generate_c_export(Builder *b, TypeList types) {
    build_entry(b, types.items[0]);
}

void generate_c_callback(Builder *b, TypeList types) {
    build_entry(b, types.items[0]);
}

void foreign_union_select(Builder *b, TypeId type, IrReg address, size_t field) {
    build_store_field(b, type, address, type_part_count(b->db, type), build_constant(b, SCALAR_U32, field));
}

void foreign_union_require(Builder *b, TypeId type, IrReg address, size_t field) {
    Db *db = b->db;
    IrReg written = build_load_field(b, SCALAR_U32, type, address, type_part_count(db, type));
    Label matches = build_if(b, build_test(b, IR_NOT_EQUAL, written, build_constant(b, SCALAR_U32, field)));
    build_forbid(b, db_format(db, "the field `%s` of a C union in which another was written last",
                              db_spelling(db, shape_of(db, type)->parts.items[field].name)));
    build_place(b, matches);
}
