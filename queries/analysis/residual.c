// Semantic IR to residual code: types become sizes and offsets, instances become symbols, and nodes become positions.
#include "queries/analysis/analysis.h"

#include "core/model/ir_verify.h"
#include "queries/analysis/foreign.h"
#include "queries/layout/layout.h"

typedef struct {
    Db *db;
    InstanceId instance;
    const InstanceIr *source;
    const References *references;
    bool *is_unaligned; // by register
    NodeRef node;       // of the instruction being translated
    Array(IrRegister) registers;
    Array(IrInstruction) code;
    Array(IrReg) arguments;
    Array(CodeSymbol) symbols;
    Map symbol_indexes; // plus 1
} Translation;

InstanceSymbol compute_instance_symbol(Db *db, InstanceId key) {
    return (InstanceSymbol){db_symbol(db, text_of(ir_instance_name(db, key)))};
}

// The back end has no fallback, so whatever the analysis failed to provide stops the compilation here.
static void require_complete(const Translation *translation, bool holds, const char *lack) {
    if (holds) return;
    Db *db = translation->db;
    INVARIANT_FAIL(
        db_format(db, "the analysis of %s is incomplete: %s", ir_instance_name(db, translation->instance), lack));
}

static const Layout *layout_of(const Translation *translation, TypeId type) {
    const Layout *layout = target_layout(translation->db, type);
    require_complete(translation, layout->kind != LAYOUT_FAILED, "a type has no layout");
    return layout;
}

static uint64_t symbol_index(Translation *translation, InstanceId instance) {
    Db *db = translation->db;
    uint64_t known = map_get(&translation->symbol_indexes, instance.hash);
    if (known) return known - 1;
    require_complete(translation, references_include(translation->references, instance), "it uses what is not live");
    PUSH(db, &translation->symbols, (CodeSymbol){instance_symbol_text(db, instance)});
    *map_slot(db_scratch(db), &translation->symbol_indexes, instance.hash) = translation->symbols.count;
    return translation->symbols.count - 1;
}

static IrReg add_register(Translation *translation, RegisterKind kind, Scalar scalar, uint64_t bits) {
    PUSH(translation->db, &translation->registers, (IrRegister){.kind = kind, .scalar = scalar, .bits = bits});
    return (IrReg)translation->registers.count - 1;
}

static IrReg add_word(Translation *translation, RegisterKind kind, uint64_t bits) {
    return add_register(translation, kind, scalar_integer(translation->db->platform->pointer_bits, false), bits);
}

static void emit(Translation *translation, IrInstruction instruction) {
    instruction.node = translation->node;
    PUSH(translation->db, &translation->code, instruction);
}

InstanceId residual_heap_function(Db *db, IrOp op) {
    return instance_of_core(db, op == IR_FREE ? "_HeapFree" : "_HeapAllocate", NO_TYPES);
}

// _HeapAllocate(count, size, alignment), or _HeapFree with the storage before those.
static IrInstruction heap_call(Translation *translation, const IrInstruction *instruction) {
    Db *db = translation->db;
    bool frees = instruction->op == IR_FREE;
    const Layout *element = layout_of(translation, instruction->type);
    IrReg count = add_word(translation, REGISTER_TEMPORARY, 0);
    emit(translation, (IrInstruction){.op = IR_CONVERT, .r = count, .a = frees ? instruction->b : instruction->a});
    IrInstruction call = {
        .op = IR_CALL, .r = instruction->r, .a = (IrReg)translation->arguments.count, .b = 3U + frees};
    if (frees) PUSH(db, &translation->arguments, instruction->a);
    PUSH(db, &translation->arguments, count);
    PUSH(db, &translation->arguments, add_word(translation, REGISTER_CONSTANT, element->size));
    PUSH(db, &translation->arguments, add_word(translation, REGISTER_CONSTANT, element->alignment));
    call.immediate = symbol_index(translation, residual_heap_function(db, instruction->op));
    return call;
}

// The distance in bytes is a multiple of the size, so it is divided as a signed number. Elements of no size are 0
// apart.
static IrInstruction translate_difference(Translation *translation, const IrInstruction *instruction) {
    uint64_t size = layout_of(translation, instruction->type)->size;
    IrReg words[] = {instruction->a, instruction->b, add_word(translation, REGISTER_CONSTANT, size ? size : 1)};
    Scalar scalar = translation->registers.items[instruction->r].scalar;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        IrReg converted = add_register(translation, REGISTER_TEMPORARY, scalar, 0);
        emit(translation, (IrInstruction){.op = IR_CONVERT, .r = converted, .a = words[i]});
        words[i] = converted;
    }
    IrReg bytes = add_register(translation, REGISTER_TEMPORARY, scalar, 0);
    emit(translation,
         (IrInstruction){.op = IR_SUBTRACT, .flags = IR_WRAPPING, .r = bytes, .a = words[0], .b = words[1]});
    return (IrInstruction){.op = IR_DIVIDE, .r = instruction->r, .a = bytes, .b = words[2]};
}

static void translate_field(Translation *translation, IrInstruction *instruction) {
    const Layout *layout = layout_of(translation, instruction->type);
    INVARIANT(instruction->c < layout->fields.count);
    translation->is_unaligned[instruction->r] |=
        translation->is_unaligned[instruction->a] || layout_misaligns(translation->db, layout, instruction->c);
    instruction->immediate = layout->fields.items[instruction->c].offset;
    instruction->c = 0;
}

static void translate_slot(Translation *translation, IrReg slot) {
    const Layout *layout = layout_of(translation, translation->source->function.registers.items[slot].type);
    translation->registers.items[slot].size = layout->size;
    translation->registers.items[slot].alignment = layout->alignment;
}

static void translate(Translation *translation, const IrInstruction *original) {
    IrInstruction instruction = *original;
    translation->node = instruction.node;
    if (instruction.flags & IR_CALLS_AT_RUN_TIME)
        instruction = (IrInstruction){.op = IR_CALL, .r = instruction.r, .instance = instruction.instance};
    switch ((IrOp)instruction.op) {
    case IR_MOVE: translation->is_unaligned[instruction.r] |= translation->is_unaligned[instruction.a]; break;
    case IR_RESERVE: translate_slot(translation, instruction.a); break;
    case IR_LOAD:
    case IR_STORE: instruction.flags |= translation->is_unaligned[instruction.a] ? IR_UNALIGNED : 0; break;
    case IR_FIELD: translate_field(translation, &instruction); break;
    case IR_ELEMENT:
        translation->is_unaligned[instruction.r] |= translation->is_unaligned[instruction.a];
        __attribute__((fallthrough));
    case IR_SEQUENCE_ELEMENT:
    case IR_COPY:
    case IR_ZERO: instruction.immediate = layout_of(translation, instruction.type)->size; break;
    case IR_STATIC:
    case IR_FUNCTION:
    case IR_CALL: instruction.immediate = symbol_index(translation, instruction.instance); break;
    case IR_DIFFERENCE: instruction = translate_difference(translation, &instruction); break;
    case IR_ALLOCATE:
    case IR_FREE: instruction = heap_call(translation, &instruction); break;
    case IR_SIZE_OF:
    case IR_FORBID:
    case IR_LABEL ... IR_BRANCH:
    case IR_ADD ... IR_REINTERPRET:
    case IR_LITERAL:
    case IR_CALL_POINTER ... IR_FOREIGN_ENTRY:
    case IR_RETURN ... IR_INVALID: break;
    }
    emit(translation, instruction);
}

static void keep_positions(Translation *translation, CodeFunction *function) {
    Db *db = translation->db;
    ItemId item = translation->source->item;
    const ItemPositions *table = item.hash ? item_positions(db, item) : NULL;
    Array(CodePosition) positions = {0};
    PUSH(db, &positions, table ? item_position(table, NODE_OF_NAME) : (CodePosition){0, 1});
    FOR_EACH (instruction, translation->code) {
        CodePosition last = positions.items[positions.count - 1];
        CodePosition position = table ? item_position(table, instruction->node) : last;
        if (position.line != last.line || position.column != last.column) PUSH(db, &positions, position);
        instruction->node = (uint32_t)positions.count - 1;
    }
    KEEP(db, function->positions, positions);
}

static void keep_function(Translation *translation, CodeFunction *function) {
    Db *db = translation->db;
    keep_positions(translation, function);
    KEEP(db, function->ir.registers, translation->registers);
    KEEP(db, function->ir.code, translation->code);
    KEEP(db, function->ir.arguments, translation->arguments);
    KEEP(db, function->ir.pool, translation->source->function.pool);
    KEEP(db, function->symbols, translation->symbols);
    Text fault = ir_verify(db_scratch(db), &function->ir, true);
    require_complete(translation, !fault.size, fault.bytes);

    fingerprint_add(&function->fingerprint, function->name.bytes, function->name.size);
    FINGERPRINT_VALUE(&function->fingerprint, function->is_not_reentrant);
    ir_fingerprint(&function->fingerprint, &function->ir);
    FINGERPRINT_SPAN(&function->fingerprint, function->positions);
    FOR_EACH (symbol, function->symbols) fingerprint_add(&function->fingerprint, symbol->name.bytes, symbol->name.size);
}

Residual compute_residual_function(Db *db, ResidualKey key) {
    Variant variant = key.variant;
    Simplified simplified = facts_simplify(db, variant);
    const InstanceIr *source = foreign_apply_abi(db, &simplified.ir);
    const IrFunction *ir = &source->function;
    Translation translation = {
        .db = db,
        .instance = variant.instance,
        .source = source,
        .references = live_member_references(db, &(LiveMember){.instance = variant.instance, .using = variant.using}),
        .is_unaligned = ARENA_NEW(db_scratch(db), bool, ir->registers.count + 1)};
    require_complete(&translation, !(translation.references->flags & REFERENCES_FAILED), "it is not valid");
    ARRAY_RESERVE(db_scratch(db), &translation.registers, ir->registers.count);
    ARRAY_RESERVE(db_scratch(db), &translation.code, ir->code.count);
    FOR_EACH (reg, ir->registers) PUSH(db, &translation.registers, *reg);
    FOR_EACH (argument, ir->arguments) PUSH(db, &translation.arguments, *argument);
    FOR_EACH (instruction, ir->code) translate(&translation, instruction);

    Residual residual = {
        .function.name = instance_symbol_text(db, variant.instance),
        .function.is_not_reentrant = key.is_not_reentrant,
        .function.ir = {.parameter_count = ir->parameter_count, .label_count = ir->label_count, .result = ir->result},
        .item = source->item};
    keep_function(&translation, &residual.function);
    return residual;
}

void residual_fingerprint(Fingerprint *sum, const Residual *residual) {
    FINGERPRINT_VALUE(sum, residual->function.fingerprint);
    FINGERPRINT_VALUE(sum, residual->item);
}
