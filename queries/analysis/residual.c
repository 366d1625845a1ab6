// Semantic IR to residual code: types become sizes and offsets, instances become symbols, and nodes become positions.
#include "queries/analysis/analysis.h"

#include "core/model/ir_verify.h"
#include "queries/analysis/constants.h"
#include "queries/analysis/foreign.h"
#include "queries/ir/generated/generated.h"
#include "queries/layout/layout.h"
#include "queries/plan/plan.h"
#include "queries/report/depth.h"

typedef struct {
    Db *db;
    const InstanceIr *source;
    Constants constants;
    uint32_t *labels;   // their new numbers
    bool *is_read;      // by register
    bool *is_unaligned; // by register
    bool is_unchecked;
    NodeRef node; // of the instruction being translated
    Array(IrInstruction) code;
    Array(IrReg) arguments;
    Array(CodeSymbol) symbols;
    Array(Reference) references;
    Map symbol_indexes; // plus 1
    bool failed;
} Translation;

InstanceSymbol compute_instance_symbol(Db *db, InstanceId key) {
    bool is_imported = instance_of(db, key)->kind == GENERATED_C_IMPORT;
    return (InstanceSymbol){db_symbol(db, text_of(ir_instance_name(db, key))), is_imported};
}

static Site current_site(const Translation *translation) {
    return (Site){translation->source->item, translation->node};
}

static void report_unsupported(Translation *translation, const IrInstruction *instruction) {
    const uint8_t *effect = translation->source->function.pool.items + instruction->immediate;
    report_gap(translation->db, current_site(translation),
               db_format(translation->db, "%.*s", (int)instruction->c, effect));
    translation->failed = true;
}

static const Layout *layout_of(Translation *translation, TypeId type) {
    const Layout *layout = target_layout(translation->db, type);
    if (layout->kind != LAYOUT_FAILED) return layout;
    if (!translation->failed) layout_adopt_failure(translation->db, type, current_site(translation));
    translation->failed = true;
    return layout;
}

static uint64_t symbol_index(Translation *translation, InstanceId instance, ReferenceKind kind) {
    Db *db = translation->db;
    uint64_t known = map_get(&translation->symbol_indexes, instance.hash);
    if (known) return known - 1;
    if (instance_is_too_deep(db, instance)) {
        report_too_deep(db, instance_of(db, instance)->item, current_site(translation));
        translation->failed = true;
        return 0;
    }
    const InstanceSymbol *symbol = instance_symbol(db, instance);
    if (symbol->is_imported) kind = REFERENCE_IMPORT;
    PUSH(db, &translation->symbols, (CodeSymbol){db_text(db, symbol->name)});
    PUSH(db, &translation->references, (Reference){instance, kind});
    *map_slot(db_scratch(db), &translation->symbol_indexes, instance.hash) = translation->symbols.count;
    return translation->symbols.count - 1;
}

static IrReg add_register(Translation *translation, RegisterKind kind, Scalar scalar, uint64_t bits) {
    PUSH(translation->db, &translation->constants.registers,
         (IrRegister){.kind = kind, .scalar = scalar, .bits = bits});
    return (IrReg)translation->constants.registers.count - 1;
}

static IrReg add_word(Translation *translation, RegisterKind kind, uint64_t bits) {
    return add_register(translation, kind, scalar_integer(translation->db->platform->pointer_bits, false), bits);
}

static void emit(Translation *translation, IrInstruction instruction) {
    instruction.node = translation->node;
    PUSH(translation->db, &translation->code, instruction);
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
    InstanceId callee = instance_of_core(db, frees ? "_HeapFree" : "_HeapAllocate", NO_TYPES);
    call.immediate = symbol_index(translation, callee, REFERENCE_FUNCTION);
    return call;
}

// The distance in bytes is a multiple of the size, so it is divided as a signed number. Elements of no size are 0
// apart.
static IrInstruction translate_difference(Translation *translation, const IrInstruction *instruction) {
    uint64_t size = layout_of(translation, instruction->type)->size;
    IrReg words[] = {instruction->a, instruction->b, add_word(translation, REGISTER_CONSTANT, size ? size : 1)};
    Scalar scalar = translation->constants.registers.items[instruction->r].scalar;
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
    if (layout->kind == LAYOUT_FAILED) return;
    INVARIANT(instruction->c < layout->fields.count);
    translation->is_unaligned[instruction->r] |=
        translation->is_unaligned[instruction->a] || layout_misaligns(translation->db, layout, instruction->c);
    instruction->immediate = layout->fields.items[instruction->c].offset;
    instruction->c = 0;
}

static void translate_slot(Translation *translation, IrReg slot) {
    const Layout *layout = layout_of(translation, translation->source->function.registers.items[slot].type);
    translation->constants.registers.items[slot].size = layout->size;
    translation->constants.registers.items[slot].alignment = layout->alignment;
}

static IrInstruction translate_branch(const Translation *translation, const IrInstruction *branch) {
    const uint32_t *labels = translation->labels;
    if (!constants_know(&translation->constants, branch->a)) {
        return (IrInstruction){.op = IR_BRANCH, .a = branch->a, .b = labels[branch->b], .c = labels[branch->c]};
    }
    bool is_taken = translation->constants.registers.items[branch->a].bits;
    return (IrInstruction){.op = IR_JUMP, .a = labels[is_taken ? branch->b : branch->c]};
}

static void translate(Translation *translation, const IrInstruction *original) {
    IrInstruction instruction = *original;
    translation->node = instruction.node;
    if (translation->is_unchecked) instruction.flags &= ~IR_CHECKED;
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
        if (!translation->is_read[instruction.r]) return;
        instruction.immediate = symbol_index(translation, instruction.instance, REFERENCE_STATIC);
        break;
    case IR_FUNCTION:
    case IR_CALL: instruction.immediate = symbol_index(translation, instruction.instance, REFERENCE_FUNCTION); break;
    case IR_SIZE_OF: {
        IrReg size = add_word(translation, REGISTER_CONSTANT, layout_of(translation, instruction.type)->size);
        instruction = (IrInstruction){.op = IR_CONVERT, .r = instruction.r, .a = size};
        break;
    }
    case IR_DIFFERENCE: instruction = translate_difference(translation, &instruction); break;
    case IR_ALLOCATE:
    case IR_FREE: instruction = heap_call(translation, &instruction); break;
    case IR_FORBID:
        if (instruction.detail) report_unsupported(translation, &instruction);
        return;
    case IR_LABEL:
    case IR_JUMP: instruction.a = translation->labels[instruction.a]; break;
    case IR_BRANCH: instruction = translate_branch(translation, &instruction); break;
    case IR_ADD ... IR_REINTERPRET:
    case IR_LITERAL:
    case IR_CALL_POINTER ... IR_FOREIGN_ENTRY:
    case IR_RETURN ... IR_INVALID: break;
    }
    emit(translation, instruction);
}

// Marks the operands that may be addresses.
static void mark_reads(Translation *translation, const IrInstruction *instruction) {
    IrOp op = instruction->op;
    if (op >= IR_CALL && op <= IR_SYSTEM_CALL) {
        const IrReg *arguments = translation->source->function.arguments.items;
        for (size_t i = 0; i < instruction->b; i++) translation->is_read[arguments[instruction->a + i]] = true;
        if (op == IR_CALL_POINTER || op == IR_CALL_FOREIGN) translation->is_read[instruction->c] = true;
    } else if (op < IR_CALL || op == IR_RETURN) {
        translation->is_read[instruction->a] = translation->is_read[instruction->b] = true;
    }
}

// Visits what remains: the instructions of live blocks whose results did not become constants.
static void for_remaining(Translation *translation, void (*visit)(Translation *, const IrInstruction *)) {
    bool is_live = true;
    FOR_EACH (instruction, translation->source->function.code) {
        if (instruction->op == IR_LABEL) is_live = translation->constants.is_live[instruction->a];
        if (is_live && !constants_know(&translation->constants, instruction->r)) visit(translation, instruction);
    }
}

static uint32_t number_labels(Translation *translation) {
    uint32_t count = 0;
    for (uint32_t label = 0; label < translation->source->function.label_count; label++) {
        if (translation->constants.is_live[label]) translation->labels[label] = count++;
    }
    return count;
}

// A slot that only dead blocks reserve has no size, and needs none.
static void drop_dead_slots(Translation *translation) {
    FOR_EACH (reg, translation->constants.registers) {
        if (reg->kind != REGISTER_SLOT || reg->alignment) continue;
        *reg = (IrRegister){.kind = REGISTER_CONSTANT, .scalar = SCALAR_POINTER};
    }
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
    drop_dead_slots(translation);
    keep_positions(translation, function);
    KEEP(db, function->ir.registers, translation->constants.registers);
    KEEP(db, function->ir.code, translation->code);
    KEEP(db, function->ir.arguments, translation->arguments);
    KEEP(db, function->ir.pool, translation->constants.pool);
    KEEP(db, function->symbols, translation->symbols);
    Text fault = ir_verify(db_scratch(db), &function->ir, true);
    if (fault.size) INVARIANT_FAIL(db_format(db, "residual code of %s: %s", function->name.bytes, fault.bytes));

    fingerprint_add(&function->fingerprint, function->name.bytes, function->name.size);
    ir_fingerprint(&function->fingerprint, &function->ir);
    FINGERPRINT_SPAN(&function->fingerprint, function->positions);
    FOR_EACH (symbol, function->symbols) fingerprint_add(&function->fingerprint, symbol->name.bytes, symbol->name.size);
}

Residual compute_residual_function(Db *db, InstanceId key) {
    const InstanceIr *source = foreign_apply_abi(db, instance_ir(db, key));
    const IrFunction *ir = &source->function;
    if (!ir->code.count) {
        report_adopt(db, instance_ir_ref(db, key));
        return (Residual){0};
    }
    Translation translation = {.db = db,
                               .source = source,
                               .constants = constants_propagate(db, ir),
                               .labels = ARENA_NEW(db_scratch(db), uint32_t, ir->label_count),
                               .is_read = ARENA_NEW(db_scratch(db), bool, ir->registers.count + 1),
                               .is_unaligned = ARENA_NEW(db_scratch(db), bool, ir->registers.count + 1),
                               .is_unchecked = plan_current(db)->unchecked};
    uint32_t label_count = number_labels(&translation);
    ARRAY_RESERVE(db_scratch(db), &translation.code, ir->code.count);
    FOR_EACH (argument, ir->arguments) PUSH(db, &translation.arguments, *argument);
    for_remaining(&translation, mark_reads);
    for_remaining(&translation, translate);
    if (translation.failed) return (Residual){0};

    Residual residual = {
        .function.name = db_text(db, instance_symbol(db, key)->name),
        .function.ir = {.parameter_count = ir->parameter_count, .label_count = label_count, .result = ir->result},
        .item = source->item};
    keep_function(&translation, &residual.function);
    KEEP(db, residual.references, translation.references);
    return residual;
}

void residual_fingerprint(Fingerprint *sum, const Residual *residual) {
    FINGERPRINT_VALUE(sum, residual->function.fingerprint);
    FINGERPRINT_VALUE(sum, residual->item);
    FINGERPRINT_SPAN(sum, residual->references);
}
