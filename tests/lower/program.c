#include "program.h"

typedef struct {
    const char *arch;
    int read, write, exit;
} SystemCalls;

static SystemCalls system_calls(const Program *program) {
    static const SystemCalls NUMBERS[] = {
        {"amd64", 0, 1, 60}, {"arm64", 63, 64, 93}, {"riscv64", 63, 64, 93}, {"s390x", 3, 4, 1}, {"armv7", 3, 4, 1},
    };
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        if (strcmp(NUMBERS[i].arch, program->platform->arch) == 0) return NUMBERS[i];
    }
    return NUMBERS[0];
}

static IrReg add_register(Body *body, IrRegister described) {
    ARRAY_PUSH(&body->program->arena, &body->registers, described);
    return (IrReg)body->registers.count - 1;
}

static uint64_t add_to_pool(Body *body, Text bytes) {
    uint64_t start = body->pool.count;
    for (size_t i = 0; i < bytes.size; i++) ARRAY_PUSH(&body->program->arena, &body->pool, (uint8_t)bytes.bytes[i]);
    return start;
}

static uint64_t add_symbol(Body *body, const char *name) {
    Arena *arena = &body->program->arena;
    ARRAY_PUSH(arena, &body->symbols, (CodeSymbol){text_copy(arena, text_of(name))});
    return body->symbols.count - 1;
}

Body *program_function(Program *program, const char *name, Scalar result) {
    Body *body = ARENA_NEW(&program->arena, Body, 1);
    *body = (Body){.program = program,
                   .name = text_copy(&program->arena, text_of(name)),
                   .path = "main.sec",
                   .first_line = 1,
                   .position = {0, 1},
                   .result = result};
    ARRAY_PUSH(&program->arena, &program->bodies, body);
    add_register(body, (IrRegister){0});
    ADD(body, IR_LABEL, .a = body_new_label(body));
    return body;
}

Body *program_main(Program *program) {
    Body *body = program_function(program, "main.main", SCALAR_NONE);
    body_parameter(body, SCALAR_POINTER);
    return body;
}

IrReg body_parameter(Body *body, Scalar scalar) {
    body->parameter_count++;
    return add_register(body, (IrRegister){.kind = REGISTER_TEMPORARY, .scalar = scalar});
}

IrReg body_variable(Body *body, Scalar scalar) {
    return add_register(body, (IrRegister){.kind = REGISTER_VARIABLE, .scalar = scalar});
}

IrReg body_slot(Body *body, uint64_t size, uint32_t alignment) {
    IrRegister slot = {.kind = REGISTER_SLOT, .scalar = SCALAR_POINTER, .alignment = alignment, .size = size};
    IrReg reg = add_register(body, slot);
    ADD(body, IR_RESERVE, .a = reg);
    return reg;
}

IrReg body_wide_constant(Body *body, Scalar scalar, const uint8_t *little_endian) {
    uint64_t start = add_to_pool(body, (Text){(const char *)little_endian, scalar_bits(scalar) / 8});
    return add_register(body, (IrRegister){.kind = REGISTER_CONSTANT, .scalar = scalar, .bits = start});
}

IrReg body_constant(Body *body, Scalar scalar, int64_t bits) {
    if (scalar_bits(scalar) <= 64) {
        return add_register(body, (IrRegister){.kind = REGISTER_CONSTANT, .scalar = scalar, .bits = (uint64_t)bits});
    }
    uint8_t bytes[32];
    for (unsigned i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)(bits >> (i < 8 ? 8 * i : 63));
    return body_wide_constant(body, scalar, bytes);
}

IrReg body_word(Body *body, int64_t value) {
    return body_constant(body, body->program->word, value);
}

uint32_t body_new_label(Body *body) {
    return body->label_count++;
}

void body_add(Body *body, IrInstruction instruction) {
    Arena *arena = &body->program->arena;
    instruction.node = (uint32_t)body->positions.count;
    ARRAY_PUSH(arena, &body->positions, body->position);
    ARRAY_PUSH(arena, &body->code, instruction);
}

IrReg body_value(Body *body, Scalar scalar, IrInstruction instruction) {
    if (scalar) instruction.r = add_register(body, (IrRegister){.kind = REGISTER_TEMPORARY, .scalar = scalar});
    body_add(body, instruction);
    return instruction.r;
}

IrReg body_literal(Body *body, Text bytes) {
    return VALUE(body, SCALAR_POINTER, IR_LITERAL, .c = (IrReg)bytes.size, .immediate = add_to_pool(body, bytes));
}

IrReg body_address(Body *body, IrOp op, const char *symbol) {
    return VALUE(body, SCALAR_POINTER, op, .immediate = add_symbol(body, symbol));
}

IrReg body_field(Body *body, IrReg base, uint64_t offset) {
    return VALUE(body, SCALAR_POINTER, IR_FIELD, .a = base, .immediate = offset);
}

static IrReg add_call(Body *body, IrInstruction call, Scalar result, Registers arguments) {
    call.a = (IrReg)body->arguments.count;
    call.b = (IrReg)arguments.count;
    FOR_EACH (argument, arguments) ARRAY_PUSH(&body->program->arena, &body->arguments, *argument);
    return body_value(body, result, call);
}

IrReg body_call(Body *body, const char *symbol, Scalar result, Registers arguments) {
    return add_call(body, (IrInstruction){.op = IR_CALL, .immediate = add_symbol(body, symbol)}, result, arguments);
}

IrReg body_call_pointer(Body *body, IrReg address, Scalar result, Registers arguments) {
    return add_call(body, (IrInstruction){.op = IR_CALL_POINTER, .c = address}, result, arguments);
}

static IrReg system_call(Body *body, Registers arguments) {
    return add_call(body, (IrInstruction){.op = IR_SYSTEM_CALL}, body->program->word, arguments);
}

void body_panic(Body *body, PanicReason reason, const char *message) {
    ADD(body, IR_PANIC, .detail = reason, .c = (IrReg)strlen(message),
        .immediate = add_to_pool(body, text_of(message)));
}

void body_print_bytes(Body *body, IrReg address, IrReg size) {
    body_call(body, "runtime.Write", SCALAR_NONE, REGISTERS(address, size));
}

void body_print_text(Body *body, const char *text) {
    body_print_bytes(body, body_literal(body, text_of(text)), body_word(body, (int64_t)strlen(text)));
}

void body_print_value(Body *body, IrReg value) {
    unsigned size = scalar_bits(body->registers.items[value].scalar) / 8;
    IrReg slot = body_slot(body, size, 16);
    ADD(body, IR_STORE, .a = slot, .b = value);
    body_print_bytes(body, slot, body_word(body, size));
}

void body_await_input(Body *body) {
    IrReg number = body_word(body, system_calls(body->program).read);
    system_call(body, REGISTERS(number, body_word(body, 0), body_slot(body, 1, 1), body_word(body, 1)));
}

static Body *library_function(Program *program, const char *name) {
    Body *body = program_function(program, name, SCALAR_NONE);
    body->path = "runtime.sec";
    return body;
}

static void end_process(Body *body, int status) {
    system_call(body, REGISTERS(body_word(body, system_calls(body->program).exit), body_word(body, status)));
    ADD(body, IR_INVALID);
}

static IrReg origin_word(Body *body, IrReg origin, uint64_t index, Scalar scalar) {
    return VALUE(body, scalar, IR_LOAD, .a = body_field(body, origin, index * scalar_bits(body->program->word) / 8));
}

static void add_panic_function(Program *program) {
    Body *body = library_function(program, "runtime.Panic");
    Scalar word = program->word;
    IrReg numbers[3];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) numbers[i] = body_parameter(body, word);
    IrReg origin = body_parameter(body, SCALAR_POINTER);
    IrReg message = body_parameter(body, SCALAR_POINTER);
    IrReg size = body_parameter(body, word);
    for (uint64_t text = 0; text < 2; text++) {
        IrReg address = origin_word(body, origin, 2 * text, SCALAR_POINTER);
        body_print_bytes(body, address, origin_word(body, origin, 2 * text + 1, word));
        body_print_text(body, " ");
    }
    body_print_bytes(body, message, size);
    numbers[1] = VALUE(body, word, IR_ADD, .a = numbers[1], .b = origin_word(body, origin, 4, word));
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        body_print_value(body, VALUE(body, SCALAR_U8, IR_CONVERT, .a = numbers[i]));
    }
    end_process(body, PANIC_STATUS);
}

void program_begin(Program *program, const Platform *platform) {
    *program = (Program){.platform = platform, .word = scalar_integer(platform->pointer_bits, false)};
    Body *start = library_function(program, "runtime.Start");
    body_call(start, "main.main", SCALAR_NONE, REGISTERS(body_parameter(start, SCALAR_POINTER)));
    end_process(start, 0);

    Body *write = library_function(program, "runtime.Write");
    IrReg address = body_parameter(write, SCALAR_POINTER);
    IrReg size = body_parameter(write, program->word);
    system_call(write, REGISTERS(body_word(write, system_calls(program).write), body_word(write, 1), address, size));
    ADD(write, IR_RETURN);
    add_panic_function(program);
}

static void add_text(Fingerprint *fingerprint, Text text) {
    fingerprint_add(fingerprint, text.bytes, text.size);
}

#define SPAN_OF(array) {(array).items, (array).count}

static PlacedFunction finish_function(const Body *body) {
    CodeFunction *function = ARENA_NEW(&body->program->arena, CodeFunction, 1);
    *function = (CodeFunction){
        .name = body->name,
        .ir = {body->parameter_count, body->label_count, body->result, SPAN_OF(body->registers), SPAN_OF(body->code),
               SPAN_OF(body->arguments), SPAN_OF(body->pool)},
        .positions = SPAN_OF(body->positions),
        .symbols = SPAN_OF(body->symbols),
    };
    add_text(&function->fingerprint, body->name);
    ir_fingerprint(&function->fingerprint, &function->ir);
    FINGERPRINT_SPAN(&function->fingerprint, body->positions);
    FOR_EACH (symbol, body->symbols) add_text(&function->fingerprint, symbol->name);
    return (PlacedFunction){function, body->first_line};
}

static void finish_data(Program *program, CodeFile *file) {
    PlacedData *placed = ARENA_NEW(&program->arena, PlacedData, program->data.count);
    file->data.items = placed;
    FOR_EACH (data, program->data) {
        placed[file->data.count++].data = data;
        add_text(&file->fingerprint, data->name);
        FINGERPRINT_VALUE(&file->fingerprint, data->size);
        FINGERPRINT_SPAN(&file->fingerprint, data->bytes);
    }
}

// Neighbouring functions with one path make a file.
CodeProgram program_finish(Program *program) {
    PlacedFunction *placed = ARENA_NEW(&program->arena, PlacedFunction, program->bodies.count);
    CodeFile *files = ARENA_NEW(&program->arena, CodeFile, program->bodies.count);
    size_t count = 0;
    FOR_EACH (body, program->bodies) {
        if ((*body)->is_removed) continue;
        Text path = text_of((*body)->path);
        if (!count || !text_equal(files[count - 1].path, path)) {
            files[count] = (CodeFile){.path = path, .in_library = count == 0, .functions.items = placed};
            count++;
        }
        CodeFile *file = &files[count - 1];
        *placed = finish_function(*body);
        FINGERPRINT_VALUE(&file->fingerprint, placed->function->fingerprint);
        FINGERPRINT_VALUE(&file->fingerprint, placed->first_line);
        file->functions.count++;
        placed++;
    }
    finish_data(program, &files[count - 1]);
    return (CodeProgram){.files = {files, count}, .start = TEXT("runtime.Start"), .panic = TEXT("runtime.Panic")};
}
