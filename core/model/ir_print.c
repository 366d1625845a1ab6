#include "core/model/ir_print.h"

#include <inttypes.h>

typedef struct {
    TextBuffer *buffer;
    const IrFunction *function;
    IrNames names;
    const char *separator; // what goes before the next operand
} Printer;

static void start_operand(Printer *printer) {
    text_append(printer->buffer, text_of(printer->separator));
    printer->separator = ", ";
}

static void print_wide(Printer *printer, const IrRegister *constant) {
    const uint8_t *bytes = printer->function->pool.items + constant->bits;
    size_t size = scalar_bits(constant->scalar) / 8;
    while (size > 1 && !bytes[size - 1]) size--;
    text_append(printer->buffer, TEXT("0x"));
    while (size--) text_appendf(printer->buffer, "%02X", bytes[size]);
}

static void print_constant(Printer *printer, const IrRegister *constant) {
    TextBuffer *buffer = printer->buffer;
    union {
        uint64_t bits;
        double wide;
    } f64 = {constant->bits};
    union {
        uint32_t bits;
        float narrow;
    } f32 = {(uint32_t)constant->bits};
    if (constant->scalar == SCALAR_BOOL)
        text_append(buffer, constant->bits ? TEXT("true") : TEXT("false"));
    else if (constant->scalar == SCALAR_POINTER && !constant->bits)
        text_append(buffer, TEXT("null"));
    else if (constant->scalar == SCALAR_F32)
        text_appendf(buffer, "%.9g", f32.narrow);
    else if (constant->scalar == SCALAR_F64)
        text_appendf(buffer, "%.17g", f64.wide);
    else if (scalar_bits(constant->scalar) > 64)
        print_wide(printer, constant);
    else if (scalar_is_signed(constant->scalar))
        text_appendf(buffer, "%" PRId64, (int64_t)constant->bits);
    else
        text_appendf(buffer, "%" PRIu64, constant->bits);
}

static void print_register(Printer *printer, IrReg index) {
    if (!index) return;
    const IrRegister *entry = &printer->function->registers.items[index];
    start_operand(printer);
    switch ((RegisterKind)entry->kind) {
    case REGISTER_TEMPORARY: text_appendf(printer->buffer, "%%%u", index); break;
    case REGISTER_VARIABLE: text_appendf(printer->buffer, "$%u", index); break;
    case REGISTER_SLOT: text_appendf(printer->buffer, "&%u", index); break;
    case REGISTER_CONSTANT: print_constant(printer, entry); break;
    }
}

static void print_typed_register(Printer *printer, IrReg index) {
    print_register(printer, index);
    text_appendf(printer->buffer, ": %s", scalar_name(printer->function->registers.items[index].scalar));
}

static void print_number(Printer *printer, const char *prefix, uint64_t number) {
    start_operand(printer);
    text_appendf(printer->buffer, "%s%" PRIu64, prefix, number);
}

static void print_word(Printer *printer, Text word) {
    start_operand(printer);
    text_append(printer->buffer, word);
}

static void print_type(Printer *printer, TypeId type) {
    if (printer->names.type)
        print_word(printer, printer->names.type(printer->names.context, type));
    else
        print_number(printer, "#", type.hash);
}

static void print_instance(Printer *printer, InstanceId instance) {
    if (printer->names.instance)
        print_word(printer, printer->names.instance(printer->names.context, instance));
    else
        print_number(printer, "@", instance.hash);
}

static void print_bytes(Printer *printer, const IrInstruction *instruction) {
    print_word(printer, TEXT("\""));
    for (size_t i = 0; i < instruction->c; i++) {
        uint8_t byte = printer->function->pool.items[instruction->immediate + i];
        bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
        text_appendf(printer->buffer, is_plain ? "%c" : "\\%02X", byte);
    }
    text_append(printer->buffer, TEXT("\""));
}

static void print_call(Printer *printer, const IrInstruction *instruction) {
    if (instruction->op == IR_CALL) print_instance(printer, instruction->instance);
    if (instruction->op == IR_CALL_FOREIGN) print_type(printer, instruction->type);
    if (instruction->op == IR_CALL_POINTER || instruction->op == IR_CALL_FOREIGN)
        print_register(printer, instruction->c);
    if (instruction->op == IR_ASSEMBLY) print_bytes(printer, instruction);
    text_append(printer->buffer, TEXT("("));
    printer->separator = "";
    for (size_t i = 0; i < instruction->b; i++) {
        print_register(printer, printer->function->arguments.items[instruction->a + i]);
    }
    text_append(printer->buffer, TEXT(")"));
}

static void print_operands(Printer *printer, const IrInstruction *instruction) {
    switch ((IrOp)instruction->op) {
    case IR_OVERFLOWS: print_word(printer, text_of(ir_op_name(instruction->detail))); __attribute__((fallthrough));
    case IR_MOVE ... IR_LESS_EQUAL:
    case IR_CONVERT:
    case IR_REINTERPRET:
    case IR_LOAD:
    case IR_RETURN:
        print_register(printer, instruction->a);
        print_register(printer, instruction->b);
        break;
    case IR_STORE:
        print_register(printer, instruction->a);
        print_typed_register(printer, instruction->b);
        break;
    case IR_RESERVE:
        print_register(printer, instruction->a);
        print_type(printer, printer->function->registers.items[instruction->a].type);
        break;
    case IR_FIELD:
        print_type(printer, instruction->type);
        print_register(printer, instruction->a);
        print_number(printer, ".", instruction->c);
        break;
    case IR_ELEMENT ... IR_ZERO:
    case IR_SIZE_OF ... IR_FREE:
        print_type(printer, instruction->type);
        print_register(printer, instruction->a);
        print_register(printer, instruction->b);
        print_register(printer, instruction->c);
        break;
    case IR_STATIC:
    case IR_FUNCTION: print_instance(printer, instruction->instance); break;
    case IR_PANIC: print_word(printer, text_of(panic_reason_name(instruction->detail))); __attribute__((fallthrough));
    case IR_LITERAL:
    case IR_FORBID: print_bytes(printer, instruction); break;
    case IR_CALL ... IR_SYSTEM_CALL: print_call(printer, instruction); break;
    case IR_FOREIGN_ENTRY: print_type(printer, instruction->type); break;
    case IR_JUMP: print_number(printer, "L", instruction->a); break;
    case IR_BRANCH:
        print_register(printer, instruction->a);
        print_number(printer, "L", instruction->b);
        print_number(printer, "L", instruction->c);
        break;
    case IR_LABEL:
    case IR_INVALID: break;
    }
}

static void print_instruction(Printer *printer, const IrInstruction *instruction) {
    static const char *const FLAGS[] = {"checked", "wrapping", "volatile", "unaligned"};
    if (instruction->op == IR_LABEL) {
        text_appendf(printer->buffer, "L%u:\n", instruction->a);
        return;
    }
    printer->separator = "    ";
    if (instruction->r) {
        print_typed_register(printer, instruction->r);
        printer->separator = " = ";
    }
    print_word(printer, text_of(ir_op_name(instruction->op)));
    for (size_t bit = 0; bit < COUNT_OF(FLAGS); bit++) {
        if (instruction->flags >> bit & 1) text_appendf(printer->buffer, ".%s", FLAGS[bit]);
    }
    printer->separator = " ";
    print_operands(printer, instruction);
    text_append(printer->buffer, TEXT("\n"));
}

void ir_print(TextBuffer *buffer, Text name, const IrFunction *function, IrNames names) {
    if (!function->code.count) {
        text_appendf(buffer, "fn %.*s invalid\n", TEXT_ARG(name));
        return;
    }
    Printer printer = {buffer, function, names, ""};
    text_appendf(buffer, "fn %.*s(", TEXT_ARG(name));
    for (IrReg index = 1; index <= function->parameter_count; index++) print_typed_register(&printer, index);
    text_append(buffer, TEXT(")"));
    if (function->result) text_appendf(buffer, " %s", scalar_name((Scalar)function->result));
    text_append(buffer, TEXT(" {\n"));
    FOR_EACH (instruction, function->code) print_instruction(&printer, instruction);
    text_append(buffer, TEXT("}\n"));
}
