// Inline assembly: its registers become LLVM's constraints, and its text LLVM's template.
#include "lower/mlir/foreign.h"

#include "core/base/hash.h"
#include "core/model/foreign.h"

#include <ctype.h>

static Text whole_text(const IrFunction *ir, const IrInstruction *instruction) {
    return (Text){(const char *)ir->pool.items + instruction->immediate, instruction->c};
}

// Removes and gives what comes before the separator, which it drops.
static Text split_off(Text *text, char separator) {
    const char *found = memchr(text->bytes, separator, text->size);
    Text first = {text->bytes, found ? (size_t)(found - text->bytes) : text->size};
    size_t skipped = first.size + (found != NULL);
    *text = (Text){text->bytes + skipped, text->size - skipped};
    return first;
}

typedef enum { WORD_NONE, WORD_LABEL, WORD_MNEMONIC, WORD_OPERAND } WordKind;

// Cuts assembly text into names and single characters.
typedef struct {
    Text rest;
    bool in_statement;
    Text token;
    WordKind kind;
} Scanner;

static Scanner scan(const IrFunction *ir, const IrInstruction *instruction) {
    Scanner scanner = {.rest = whole_text(ir, instruction)};
    split_off(&scanner.rest, '\n');
    return scanner;
}

static bool is_in_name(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '.';
}

static bool next_token(Scanner *scanner) {
    Text rest = scanner->rest;
    if (!rest.size) return false;
    size_t size = 0;
    while (size < rest.size && is_in_name(rest.bytes[size])) size++;
    bool is_label = !scanner->in_statement && size < rest.size && rest.bytes[size] == ':';
    scanner->kind = !size ? WORD_NONE : is_label ? WORD_LABEL : scanner->in_statement ? WORD_OPERAND : WORD_MNEMONIC;
    if (scanner->kind == WORD_MNEMONIC) scanner->in_statement = true;
    if (rest.bytes[0] == '\n' || rest.bytes[0] == '\r' || rest.bytes[0] == ';') scanner->in_statement = false;
    scanner->token = (Text){rest.bytes, size ? size : 1};
    scanner->rest = (Text){rest.bytes + scanner->token.size, rest.size - scanner->token.size};
    return true;
}

static uint64_t name_key(Text name) {
    return hash_bytes(name.bytes, name.size, 0) | 1;
}

// A named label is made unique, as functions share an object file and inlining repeats their code.
Text assembly_template(Arena *arena, const IrFunction *ir, const IrInstruction *instruction) {
    Map labels = {0};
    for (Scanner scanner = scan(ir, instruction); next_token(&scanner);) {
        if (scanner.kind == WORD_LABEL && !isdigit((unsigned char)scanner.token.bytes[0]))
            *map_slot(arena, &labels, name_key(scanner.token)) = true;
    }
    TextBuffer template = {.arena = arena};
    for (Scanner scanner = scan(ir, instruction); next_token(&scanner);) {
        bool may_be_label = scanner.kind == WORD_LABEL || scanner.kind == WORD_OPERAND;
        if (may_be_label && map_get(&labels, name_key(scanner.token))) text_append(&template, TEXT(".Lasm${:uid}."));
        if (scanner.token.bytes[0] == '$') text_append(&template, TEXT("$"));
        text_append(&template, scanner.token.bytes[0] ? scanner.token : TEXT("\\0"));
    }
    return text_finish(&template);
}

Text assembly_unsupported_directive(const IrFunction *ir, const IrInstruction *instruction) {
    static const char *const SUPPORTED[] = {".byte",  ".2byte", ".4byte", ".8byte", ".short",  ".hword",  ".half",
                                            ".word",  ".long",  ".int",   ".quad",  ".dword",  ".xword",  ".ascii",
                                            ".asciz", ".inst",  ".insn",  ".align", ".balign", ".p2align"};
    for (Scanner scanner = scan(ir, instruction); next_token(&scanner);) {
        bool is_supported = scanner.kind != WORD_MNEMONIC || scanner.token.bytes[0] != '.';
        for (size_t i = 0; i < COUNT_OF(SUPPORTED); i++)
            is_supported |= text_equal(scanner.token, text_of(SUPPORTED[i]));
        if (!is_supported) return scanner.token;
    }
    return (Text){0};
}

// A 128-bit number is in a vector register.
static MlirType register_type(const Builder *builder, Text name) {
    Scalar scalar = SCALAR_BOOL;
    while (scalar < SCALAR_POINTER && !text_equal(name, text_of(scalar_name(scalar)))) scalar++;
    if (scalar_bits(scalar) <= 64) return builder->types[scalar];
    return mlirVectorTypeGet(1, (int64_t[]){2}, builder->types[SCALAR_U64]);
}

typedef struct {
    TextBuffer outputs, inputs, clobbers; // their constraints, each followed by a comma
    Array(MlirValue) operands;
    Array(MlirType) results;
    Array(MlirValue) destinations; // null for a result that is discarded
} Statement;

static Statement read_registers(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    Arena *arena = builder->arena;
    const IrFunction *ir = &function->code->ir;
    Statement statement = {.outputs = {.arena = arena}, .inputs = {.arena = arena}, .clobbers = {.arena = arena}};
    Text text = whole_text(ir, instruction);
    size_t argument = instruction->a;
    for (Text words = split_off(&text, '\n'); words.size;) {
        Text word = split_off(&words, ' ');
        Text name = split_off(&word, ':');
        char role = *name.bytes;
        name = (Text){name.bytes + 1, name.size - 1};
        bool has_address = role == ASSEMBLY_INPUT || role == ASSEMBLY_OUTPUT;
        MlirValue address = has_address ? register_read(function, ir->arguments.items[argument++]) : (MlirValue){0};
        if (role == ASSEMBLY_CLOBBER) {
            text_appendf(&statement.clobbers, "~{%.*s},", TEXT_ARG(name));
        } else if (role == ASSEMBLY_INPUT) {
            text_appendf(&statement.inputs, "{%.*s},", TEXT_ARG(name));
            ARRAY_PUSH(arena, &statement.operands,
                       mlir_load(builder, address, register_type(builder, word), IR_UNALIGNED));
        } else {
            text_appendf(&statement.outputs, "={%.*s},", TEXT_ARG(name));
            ARRAY_PUSH(arena, &statement.results, register_type(builder, word));
            ARRAY_PUSH(arena, &statement.destinations, address);
        }
    }
    return statement;
}

void translate_assembly_statement(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    Statement statement = read_registers(function, instruction);
    Text constraints = text_format(builder->arena, "%s%s%s%s", text_finish(&statement.outputs).bytes,
                                   text_finish(&statement.inputs).bytes, text_finish(&statement.clobbers).bytes,
                                   builder->target->flags);
    if (text_ends_with(constraints, TEXT(","))) constraints.size--;
    size_t count = statement.results.count;
    MlirType type = count ? statement.results.items[0] : (MlirType){0};
    if (count > 1)
        type = mlirLLVMStructTypeLiteralGet(builder->context, (intptr_t)count, statement.results.items, false);
    Text template = assembly_template(builder->arena, &function->code->ir, instruction);
    MlirOperation made = BUILD(builder, "llvm.inline_asm", .result = type,
                               .more_operands = {statement.operands.items, statement.operands.count},
                               .attributes = {{"asm_string", builder_string(builder, template)},
                                              {"constraints", builder_string(builder, constraints)},
                                              {"has_side_effects", builder_flag(builder, true)},
                                              {"is_align_stack", builder_flag(builder, true)}});
    for (size_t i = 0; i < count; i++) {
        if (!statement.destinations.items[i].ptr) continue;
        MlirValue result = mlirOperationGetResult(made, 0);
        mlir_store(builder, statement.destinations.items[i], count > 1 ? mlir_member(builder, result, i) : result,
                   IR_UNALIGNED);
    }
}
