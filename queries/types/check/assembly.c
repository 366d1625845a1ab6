// `asm` statements. Each becomes a call of the intrinsic `_Assembly` on a pack of its inputs, followed by assignments
// from the pack of its outputs, so that no later rule has to know about it.
#include "core/model/foreign.h"
#include "queries/foreign/registers.h"
#include "queries/types/check/foreign.h"

enum { ASM_TEXT, ASM_INPUTS, ASM_OUTPUTS, ASM_CLOBBERS };

typedef struct {
    const Node *name;
    MachineRegister reg;
    Scalar scalar;
} Operand;

typedef Array(Operand) OperandList;

typedef struct {
    Checker *checker;
    TextBuffer words;
    OperandList inputs, outputs;
    TypeArray input_types, output_types;
    Drafts values, targets;
} Assembly;

static bool find_register(Checker *checker, const Node *name, bool holds_value, MachineRegister *reg) {
    const Platform *platform = checker->db->platform;
    if (name->kind != NODE_NAME) return !check_failed(checker, name);
    const char *word = spell(checker, name);
    if (!machine_register_find(platform, word, reg) || (holds_value && reg->class == REGISTER_FLAGS)) {
        check_error(checker, name, DIAG_MACHINE_REGISTER, "%s has no register `%s`%s", platform->name, word,
                    holds_value ? " that can hold a value" : "");
        report_help(checker->db, "assembly belongs to one platform: select it with `@target(arch: ...)`");
        return false;
    }
    if (reg->class != REGISTER_RESERVED) return true;
    return !check_error(checker, name, DIAG_MACHINE_REGISTER, "`%s` is reserved for the compiler's own use", word);
}

static const Operand *find_overlap(const OperandList *operands, const MachineRegister *reg) {
    FOR_EACH (operand, *operands) {
        if (operand->reg.class == reg->class && operand->reg.cells & reg->cells) return operand;
    }
    return NULL;
}

static bool add_operand(Checker *checker, OperandList *operands, Operand operand) {
    const Operand *earlier = find_overlap(operands, &operand.reg);
    if (!earlier) {
        PUSH(checker->db, operands, operand);
        return true;
    }
    check_error(checker, operand.name, DIAG_MACHINE_REGISTER, "`%s` is already in use", spell(checker, operand.name));
    report_related(checker->db, node_site(checker, earlier->name), "by this operand");
    return false;
}

static unsigned widest(const MachineRegister *reg) {
    return 1U << (31 - __builtin_clz(reg->widths));
}

static TypeId natural_type(const MachineRegister *reg) {
    return type_integer(scalar_integer(widest(reg), false));
}

// The scalar in which the register holds a value of the type; none, after an error, if it cannot.
static Scalar carrier(Checker *checker, const Node *at, const Operand *operand, TypeId type) {
    Db *db = checker->db;
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_ERROR) return SCALAR_NONE;
    bool is_sized = (kind >= TYPE_INT8 && kind <= TYPE_INT128) || (kind >= TYPE_UINT8 && kind <= TYPE_UINT128);
    if (!is_sized && kind != TYPE_BYTE && kind != TYPE_POINTER && kind != TYPE_FLOAT32 && kind != TYPE_FLOAT64) {
        check_error(checker, at, DIAG_ASSEMBLY_OPERAND, "`%s` cannot be an operand of `asm`", show(checker, type));
        report_help(db, "use a sized number, such as `%s`, or a `RawPtr`", show(checker, natural_type(&operand->reg)));
        return SCALAR_NONE;
    }
    unsigned bits = kind == TYPE_POINTER ? db->platform->pointer_bits : scalar_bits(type_scalar(db, type));
    if (!(operand->reg.widths & bits)) {
        check_error(checker, at, DIAG_ASSEMBLY_OPERAND, "`%s` has %u bits, but `%s` has %u", show(checker, type), bits,
                    spell(checker, operand->name), widest(&operand->reg));
        return SCALAR_NONE;
    }
    if (operand->reg.class == REGISTER_GENERAL || bits > 64) return scalar_integer(bits, false);
    return bits == 32 ? SCALAR_F32 : SCALAR_F64;
}

static void describe(Assembly *assembly, char role, const Operand *operand) {
    text_appendf(&assembly->words, "%c%s:%s ", role, operand->reg.name, scalar_name(operand->scalar));
}

static void add_input(Assembly *assembly, const Node *entry) {
    Checker *checker = assembly->checker;
    Operand operand = {.name = node_child(entry, 0)};
    if (!find_register(checker, operand.name, true, &operand.reg)) return;
    const Node *written = node_child(entry, 1);
    bool is_float = operand.reg.class == REGISTER_FLOAT && literal_class(checker, written) == LITERAL_FRACTION;
    TypeId hint = !is_float                 ? natural_type(&operand.reg)
                  : operand.reg.widths & 64 ? PRIMITIVE(TYPE_FLOAT64)
                                            : PRIMITIVE(TYPE_FLOAT32);
    if (written->kind == NODE_UNARY && written->op == OP_NEGATE && !is_float)
        hint = type_integer(scalar_integer(widest(&operand.reg), true));
    Draft *value = as_value(checker, check_written(checker, written, hint));
    operand.scalar = carrier(checker, written, &operand, value->type);
    if (!operand.scalar || !add_operand(checker, &assembly->inputs, operand)) return;
    describe(assembly, ASSEMBLY_INPUT, &operand);
    PUSH(checker->db, &assembly->input_types, value->type);
    PUSH(checker->db, &assembly->values,
         with_index(DRAFT(checker, EXPR_INITIALIZE, written, VOID, value), assembly->values.count));
}

static Draft *output_target(Checker *checker, const Node *name) {
    if (name->kind != NODE_NAME) return check_failed(checker, name);
    const Binding *binding = bindings_find(checker, name->text);
    if (binding && binding->local && binding->activation == checker->activation)
        return draft_local(checker, name, binding->local);
    return check_error(checker, name, DIAG_ASSEMBLY_OPERAND, "the output `%s` must be a mutable local",
                       spell(checker, name));
}

static void add_output(Assembly *assembly, const Node *entry) {
    Checker *checker = assembly->checker;
    Operand operand = {.name = node_child(entry, 0)};
    if (!find_register(checker, operand.name, true, &operand.reg)) return;
    const Node *name = node_child(entry, 1);
    Draft *target = node_present(name) && !(name->flags & NODE_IS_BLANK) ? output_target(checker, name) : NULL;
    operand.scalar = carrier(checker, entry, &operand, target ? target->type : natural_type(&operand.reg));
    if (!operand.scalar || !add_operand(checker, &assembly->outputs, operand)) return;
    describe(assembly, target ? ASSEMBLY_OUTPUT : ASSEMBLY_DISCARDED, &operand);
    if (!target) return;
    PUSH(checker->db, &assembly->output_types, target->type);
    PUSH(checker->db, &assembly->targets, target);
}

// The text is free to change its input registers, so each is also an output that nobody reads.
static void add_clobbers(Assembly *assembly, const Node *list) {
    Checker *checker = assembly->checker;
    FOR_EACH (input, assembly->inputs) {
        if (find_overlap(&assembly->outputs, &input->reg)) continue;
        describe(assembly, ASSEMBLY_DISCARDED, input);
        PUSH(checker->db, &assembly->outputs, *input);
    }
    FOR_CHILDREN (name, list, 0) {
        MachineRegister reg = {.name = "memory", .class = REGISTER_FLAGS};
        if (!symbol_is(name->text, "memory") && !find_register(checker, name, false, &reg)) continue;
        const Operand *output = find_overlap(&assembly->outputs, &reg);
        if (output && !(reg.cells & ~output->reg.cells)) continue;
        text_appendf(&assembly->words, "%c%s ", ASSEMBLY_CLOBBER, reg.name);
    }
}

static TypeId pack_of(Db *db, const TypeArray *types) {
    return type_make(db, (Type){.kind = TYPE_PACK}, (TypeList){types->items, types->count});
}

static Draft *finish_assembly(Assembly *assembly, const Node *node) {
    Checker *checker = assembly->checker;
    Db *db = checker->db;
    const Node *written = node_child(node, ASM_TEXT);
    text_append(&assembly->words, TEXT("\n"));
    text_append(&assembly->words, db_text(db, written->text));
    Draft *text = draft_leaf(checker, EXPR_STRING, written, type_core(db, CORE_STRING, NO_TYPES));
    text->text = db_symbol(db, text_finish(&assembly->words));
    TypeId outputs = pack_of(db, &assembly->output_types);
    Draft *inputs = draft_of(checker, EXPR_RECORD, node, pack_of(db, &assembly->input_types), assembly->values.count,
                             assembly->values.items);
    InstanceId intrinsic = instance_of_core(db, "_Assembly", TYPES(inputs->type, outputs));
    uint32_t local = hidden_local(checker, node, outputs, 0);
    Drafts steps = {0};
    PUSH(db, &steps, draft_let(checker, node, local, call_instance(checker, written, intrinsic, DRAFTS(text, inputs))));
    for (size_t i = 0; i < assembly->targets.count; i++) {
        Draft *target = assembly->targets.items[i];
        Draft *value = as_value(checker, draft_field(checker, target->at, draft_local(checker, node, local), i));
        PUSH(db, &steps, DRAFT(checker, EXPR_ASSIGN, target->at, VOID, target, value));
    }
    return draft_block(checker, node, VOID, steps);
}

Draft *check_assembly(Checker *checker, const Node *node) {
    Db *db = checker->db;
    if (!checker->in_unsafe) {
        check_error(checker, node, DIAG_UNSAFE_REQUIRED, "`asm` needs an `unsafe` block");
        report_help(db, "put it in `unsafe { ... }`, even in an `unsafe fn`");
    }
    Assembly assembly = {.checker = checker, .words = {.arena = db_scratch(db)}};
    FOR_CHILDREN (entry, node_child(node, ASM_INPUTS), 0) add_input(&assembly, entry);
    FOR_CHILDREN (entry, node_child(node, ASM_OUTPUTS), 0) add_output(&assembly, entry);
    add_clobbers(&assembly, node_child(node, ASM_CLOBBERS));
    if (node_child(node, ASM_TEXT)->kind != NODE_STRING) return check_failed(checker, node);
    return finish_assembly(&assembly, node);
}

static void declare_output(Checker *checker, const Node *entry, Drafts *statements) {
    const Platform *platform = checker->db->platform;
    const Node *name = node_child(entry, 1);
    if (name->kind != NODE_NAME || name->flags & NODE_IS_BLANK || bindings_find(checker, name->text)) return;
    MachineRegister reg = {0};
    bool is_known = node_child(entry, 0)->kind == NODE_NAME &&
                    machine_register_find(platform, spell(checker, node_child(entry, 0)), &reg) && reg.widths;
    TypeId type = is_known ? natural_type(&reg) : NO_HINT;
    uint32_t local = declare_local(checker, name, type, LOCAL_MUTABLE);
    PUSH(checker->db, statements, draft_let(checker, name, local, draft_leaf(checker, EXPR_DEFAULT, name, type)));
}

// Gathers the names that the block declares on the way, as an output may assign to one of those.
static void declare_outputs_in(Checker *checker, const Node *node, Map *declared, Drafts *statements) {
    if (node->kind == NODE_LAMBDA) return;
    if (node->kind == NODE_BINDER && node_child(node, 0)->kind == NODE_NAME)
        *map_slot(db_scratch(checker->db), declared, node_child(node, 0)->text.hash) = true;
    if (node->kind != NODE_ASM) {
        FOR_CHILDREN (child, node, 0) {
            if (child->kind != NODE_UNSAFE) declare_outputs_in(checker, child, declared, statements);
        }
        return;
    }
    FOR_CHILDREN (entry, node_child(node, ASM_OUTPUTS), 0) {
        const Node *name = node_child(entry, 1);
        if (name->kind == NODE_NAME && !map_get(declared, name->text.hash)) declare_output(checker, entry, statements);
    }
}

void declare_assembly_outputs(Checker *checker, const Node *statement, Drafts *statements) {
    Map declared = {0};
    declare_outputs_in(checker, statement, &declared, statements);
}
