#include "queries/ir/tree/foreign.h"

#include "queries/foreign/foreign.h"

TypeId foreign_call_signature(Translator *t, TypeId declared, const Expr *call, size_t first) {
    if (!type_of(t->db, declared)->index) return declared;
    TypeArray arguments = {0};
    TypeList fixed = type_arguments(t->db, declared);
    FOR_OPERANDS (argument, call, first) {
        PUSH(t->db, &arguments,
             arguments.count + 1 < fixed.count ? fixed.items[arguments.count] : type_of_expr(t, argument));
    }
    return c_signature(t->db, (TypeList){arguments.items, arguments.count}, fixed.items[fixed.count - 1],
                       type_of(t->db, declared)->index);
}

void foreign_require_code(Builder *b, IrReg code) {
    Label has_code = build_if(b, build_is_zero(b, code));
    build_panic(b, PANIC_CONTRACT_FAILURE, TEXT("a null C function pointer was called"));
    build_place(b, has_code);
}

bool expr_is_callback(Translator *t, const Expr *expr) {
    return expr->kind == EXPR_RETYPE && type_is(t->db, expr->type, CORE_C_FUNCTION) &&
           type_kind(t->db, expr_child(expr, 0)->type) == TYPE_FUNCTION;
}

IrReg translate_callback(Translator *t, const Expr *expr) {
    Db *db = t->db;
    const Expr *operand = expr_child(expr, 0);
    InstanceId function = operand->kind == EXPR_LAMBDA
                              ? lambda_instance(t, operand)
                              : call_target(db, instance_substitute(db, operand->instance, t->arguments));
    return build_function(t->b, foreign_callback(db, function, c_signature_of_pointer(db, type_of_expr(t, expr))));
}

bool translate_union_assign(Translator *t, const Expr *assignment) {
    const Expr *target = expr_child(assignment, 0);
    if (target->kind != EXPR_FIELD) return false;
    TypeId type = type_of_expr(t, expr_child(target, 0));
    if (!(shape_of(t->db, type)->flags & SHAPE_OVERLAPPING)) return false;
    IrReg address = translate_address(t, expr_child(target, 0));
    IrReg value = translate_value(t, expr_child(assignment, 1), 0);
    object_write(t->b, type_of_expr(t, target), build_field(t->b, type, address, target->index), value);
    foreign_union_select(t->b, type, address, target->index);
    return true;
}

bool instance_is_assembly(Db *db, InstanceId function) {
    return symbol_is(item_of(db, instance_of(db, function)->item)->name, "_Assembly");
}

IrReg translate_assembly(Translator *t, const Expr *call, IrReg into) {
    Builder *b = t->b;
    const Expr *inputs = expr_child(call, 1);
    TypeId outputs = type_of_expr(t, call);
    IrReg record = translate_value(t, inputs, 0);
    into = object_destination(b, outputs, into);
    OperandArray addresses = {0};
    for (size_t i = 0; i < inputs->count; i++)
        PUSH(t->db, &addresses, build_field(b, type_of_expr(t, inputs), record, i));
    for (size_t i = 0; i < type_part_count(t->db, outputs); i++)
        PUSH(t->db, &addresses, build_field(b, outputs, into, i));
    if (!b->reachable) return into;
    IrInstruction assembly = {.op = IR_ASSEMBLY, .a = (uint32_t)b->arguments.count, .b = (uint32_t)addresses.count};
    FOR_EACH (address, addresses) PUSH(t->db, &b->arguments, *address);
    build_with_text(b, SCALAR_NONE, assembly, db_text(t->db, expr_child(call, 0)->text));
    return into;
}
