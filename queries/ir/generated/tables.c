// The tables of interface views and of `error`; emit/dynamic.h says what a table is.
#include "queries/ir/emit/dynamic.h"
#include "queries/ir/generated/generated.h"
#include "queries/plan/plan.h"

typedef struct {
    uint64_t key;
    InstanceId function;
} Row;

typedef Array(Row) Rows;

static void return_row(Builder *b, const Row *rows, size_t count) {
    b->result = SCALAR_POINTER;
    IrReg key = build_parameter(b, SCALAR_U64, false);
    Choice *choices = ARENA_NEW(db_scratch(b->db), Choice, count);
    Label first = (Label)b->label_uses.count;
    for (size_t i = 0; i < count; i++) choices[i] = (Choice){rows[i].key, build_label(b)};
    build_choose(b, key, choices, count);
    for (size_t i = 0; i < count; i++) {
        build_place(b, first + (Label)i);
        if (!rows[i].function.hash) build_invalid(b); // the conformance has failed
        IrInstruction address = {.op = IR_FUNCTION, .detail = table_tag(rows[i].key), .instance = rows[i].function};
        build_return(b, build_value(b, SCALAR_POINTER, address));
    }
}

static void add_requirements(Db *db, Rows *rows, ItemId parent, TypeId interface, TypeId concrete) {
    FOR_EACH (member, *item_children(db, parent)) {
        if (!item_is_selected(db, *member)) continue;
        if (item_of(db, *member)->kind == ITEM_PROPERTY) add_requirements(db, rows, *member, interface, concrete);
        if (!item_is_function(db, *member) || !item_signature(db, *member)->receiver.hash) continue;
        TypeList inherited = type_arguments(db, interface);
        TypeArray arguments = {0};
        FOR_EACH (argument, inherited) PUSH(db, &arguments, *argument);
        PUSH(db, &arguments, concrete);
        InstanceId requirement = instance_of_item(db, *member, (TypeList){arguments.items, arguments.count});
        PUSH(db, rows, (Row){view_key(*member, inherited), requirement_implementation(db, requirement)});
    }
}

void generate_view_table(Builder *b, TypeList types) {
    Db *db = b->db;
    Rows rows = {0};
    const TypeList *interfaces = type_interfaces(db, types.items[1]);
    FOR_EACH (interface, *interfaces) {
        if (interface->hash) add_requirements(db, &rows, type_of(db, *interface)->item, *interface, types.items[0]);
    }
    return_row(b, rows.items, rows.count);
}

void generate_error_table(Builder *b, TypeList types) {
    Row rows[] = {
        {ERROR_KEY_END, generated_instance(b->db, GENERATED_ERROR_END, types)},
        {ERROR_KEY_TO_STRING, generated_instance(b->db, GENERATED_ERROR_TO_STRING, types)},
    };
    return_row(b, rows, COUNT_OF(rows));
}

void generate_error_end(Builder *b, TypeList types) {
    TypeId concrete = types.items[0];
    IrReg error = build_parameter(b, SCALAR_POINTER, false);
    if (object_releases(b, concrete)) object_destroy(b, concrete, error_narrow(b, error, concrete));
    error_end_storage(b, error, concrete);
    build_return(b, 0);
}

void generate_error_to_string(Builder *b, TypeList types) {
    IrReg into = object_result(b, generated_text_result(b->db));
    IrReg error = build_parameter(b, SCALAR_POINTER, false);
    generated_to_string(b, types.items[0], error_narrow(b, error, types.items[0]), into);
    build_return(b, 0);
}
