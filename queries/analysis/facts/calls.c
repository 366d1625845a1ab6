// Which calls are tried at compile time, and how what is known of their arguments reaches the evaluator.
#include "queries/analysis/facts/folding.h"
#include "queries/analysis/facts/solver.h"
#include "queries/ir/generated/generated.h"

typedef struct {
    Solver *solver;
    Array(FoldArgument) arguments;
    Array(ValueObject) objects;
    Array(ValueLink) links;
    Array(Address) referents; // of the objects after the first
    TextBuffer bytes;
} Packing;

// The plan's facts, and the operators that are not instructions.
static bool counts_as_constant(Db *db, InstanceId callee) {
    static const char *const NAMES[] = {"target",         "safety_mode",     "_StringEqual",
                                        "_StringCompare", "_DecimalCompare", "_LongDoubleCompare"};
    const Instance *named = instance_of(db, callee);
    if (named->kind != INSTANCE_ITEM) return named->kind == GENERATED_EQUAL;
    if (!item_in_library(db, named->item)) return false;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (symbol_is(item_of(db, named->item)->name, NAMES[i])) return true;
    }
    return false;
}

static bool is_users(Db *db, ItemId item) {
    return item.hash && !item_in_library(db, item);
}

// The start-up code's call of `main`, and C's of an export, must stay calls. The shutdown that it names only stands
// in for the real one.
static bool may_fold(const Solver *solver, InstanceId callee) {
    Db *db = solver->db;
    if (instance_of(db, callee)->kind == GENERATED_SHUTDOWN) return false;
    if (solver->variant.using == USING_CONSTANTS) return counts_as_constant(db, callee);
    return is_users(db, solver->source->item) || !is_users(db, instance_of(db, callee)->item);
}

static TypeId type_of_scalar(Scalar scalar) {
    if (scalar_is_integer(scalar)) return type_integer(scalar);
    if (scalar_is_float(scalar)) return PRIMITIVE(scalar == SCALAR_F32 ? TYPE_FLOAT32 : TYPE_FLOAT64);
    return PRIMITIVE(scalar == SCALAR_BOOL ? TYPE_BOOL : TYPE_ERROR);
}

// None if the call cannot become a constant.
static TypeId result_type(const Solver *solver, const IrInstruction *call) {
    Db *db = solver->db;
    const Instance *callee = instance_of(db, call->instance);
    if (call->r) return type_of_scalar(solver_scalar(solver, call->r));
    if (callee->kind == GENERATED_DEFAULT) return callee->arguments[0];
    if (callee->kind != INSTANCE_ITEM || callee->lambda) return (TypeId){0};
    TypeId type = type_substitute(db, item_signature(db, callee->item)->result, instance_arguments(db, call->instance));
    if (type.hash == TYPE_VOID) return type;
    bool is_aggregate = type.hash > TYPE_NEVER && !type_scalar(db, type);
    return is_aggregate && evaluator_layout(db, type)->size <= LARGEST_IMAGE ? type : (TypeId){0};
}

static bool is_known(const Solver *solver, IrReg argument) {
    if (solver_knows(solver, argument)) return true;
    if (solver->may_convert_pointers && solver->variant.using != USING_CONSTANTS) return false;
    Address address = solver->facts[argument].address;
    if (address.kind != ADDRESS_SLOT) return address.kind;
    const Image *image = memory_image(solver, (IrReg)address.base);
    return image && !memchr(image->states, BYTE_UNKNOWN, image->size);
}

static void add_link(Packing *packing, uint64_t at, Address address) {
    ValueLink link = {at, address.kind == ADDRESS_STATIC ? LINK_STATIC : LINK_FUNCTION, address.base, address.offset};
    if (address.kind == ADDRESS_SLOT || address.kind == ADDRESS_LITERAL) {
        size_t index = 0;
        while (index < packing->referents.count && packing->referents.items[index].base != address.base) index++;
        if (index == packing->referents.count) PUSH(packing->solver->db, &packing->referents, address);
        link.kind = LINK_OBJECT;
        link.target = index + 1;
    }
    PUSH(packing->solver->db, &packing->links, link);
}

static void begin_object(Packing *packing, ObjectKind kind, TypeId element, size_t size) {
    enum { ALIGNMENT = 16 };
    while (packing->bytes.size % ALIGNMENT) text_append(&packing->bytes, TEXT("\0"));
    PUSH(packing->solver->db, &packing->objects, (ValueObject){kind, element, packing->bytes.size, size});
}

// The evaluator cannot write to these objects, so a callee that changes what it borrows is not folded.
static void add_referent(Packing *packing, Address address) {
    Solver *solver = packing->solver;
    if (address.kind == ADDRESS_LITERAL) {
        Text text = db_text(solver->db, (Symbol){address.base});
        begin_object(packing, OBJECT_LITERAL, (TypeId){0}, text.size);
        text_append(&packing->bytes, text);
        return;
    }
    const Image *image = memory_image(solver, (IrReg)address.base);
    begin_object(packing, OBJECT_ALLOCATED, solver->registers.items[address.base].type, image->size);
    size_t start = packing->bytes.size;
    text_append(&packing->bytes, (Text){(const char *)image->bytes, image->size});
    for (size_t at = 0; at < image->size; at++) {
        if (image->states[at] != BYTE_POINTER) continue;
        add_link(packing, start + at, memory_pointer(solver, image, at));
        memset(packing->bytes.bytes + start + at, 0, EVALUATOR_POINTER_SIZE);
    }
}

static bool add_argument(Packing *packing, IrReg argument, bool is_owned) {
    Solver *solver = packing->solver;
    Address address = solver_facts(solver, argument)->address;
    if (is_owned && !address.type.hash) return false;
    PUSH(solver->db, &packing->arguments,
         (FoldArgument){solver_scalar(solver, argument), is_owned ? address.type : (TypeId){0}});
    Bits bits = {{0}};
    _Static_assert(sizeof bits == FOLD_ARGUMENT_STRIDE, "an argument takes the room of the widest scalar");
    if (solver_knows(solver, argument)) {
        bits = constant_operand(solver, argument).bits;
    } else {
        add_link(packing, packing->bytes.size, address);
    }
    text_append(&packing->bytes, (Text){(const char *)&bits, sizeof bits});
    return true;
}

#define BYTES_OF(array) ((Text){(const char *)(array).items, (array).count * sizeof *(array).items})

// The id of a FoldCall, or 0. `first` is the first argument that is not the address of the result.
static uint64_t pack_call(Solver *solver, const IrInstruction *call, TypeId result, size_t first) {
    Db *db = solver->db;
    const IrFunction *callee = &instance_ir(db, call->instance)->function;
    if (!callee->code.count || callee->parameter_count != call->b) return 0;
    Packing packing = {.solver = solver, .bytes.arena = db_scratch(db)};
    begin_object(&packing, OBJECT_RESULT, PRIMITIVE(TYPE_BYTE), (call->b - first) * FOLD_ARGUMENT_STRIDE);
    for (size_t i = first; i < call->b; i++) {
        if (!add_argument(&packing, solver->arguments.items[call->a + i], callee->registers.items[i + 1].is_aggregate))
            return 0;
    }
    for (size_t i = 0; i < packing.referents.count; i++) add_referent(&packing, packing.referents.items[i]);
    FoldCall head = {call->instance,    result, packing.arguments.count, packing.objects.count, packing.links.count,
                     packing.bytes.size};
    TextBuffer record = {.arena = db_scratch(db)};
    text_append(&record, (Text){(const char *)&head, sizeof head});
    text_append(&record, BYTES_OF(packing.arguments));
    text_append(&record, BYTES_OF(packing.objects));
    text_append(&record, BYTES_OF(packing.links));
    text_append(&record, text_finish(&packing.bytes));
    return db_intern(db, record.bytes, record.size);
}

// Most calls read no `let mut`, and callers that assume different things then share one evaluation.
static const Folded *fold(Solver *solver, uint64_t call) {
    Db *db = solver->db;
    const Folded *folded = folded_call(db, (FoldKey){call, USING_CALLS});
    if (folded->wanted.hash && using_has(db, solver->variant.using, folded->wanted))
        folded = folded_call(db, (FoldKey){call, solver->variant.using});
    if (folded->wanted.hash && !using_has(db, solver->variant.using, folded->wanted))
        solver_may_read(solver, folded->wanted);
    return folded;
}

static bool are_known(const Solver *solver, const IrInstruction *call, size_t first) {
    for (size_t i = first; i < call->b; i++) {
        if (!is_known(solver, solver->arguments.items[call->a + i])) return false;
    }
    return true;
}

void solve_call(Solver *solver, IrInstruction *call) {
    if (!are_known(solver, call, !call->r) || !may_fold(solver, call->instance)) return;
    TypeId result = result_type(solver, call);
    bool is_aggregate = !call->r && result.hash != TYPE_VOID;
    if (!result.hash || !are_known(solver, call, is_aggregate)) return;
    uint64_t packed = pack_call(solver, call, result, is_aggregate);
    const Value *value = packed ? &fold(solver, packed)->value : NULL;
    if (!value || !value->type.hash) return;
    InstructionFacts *outcome = &solver->outcomes[call - solver->code.items];
    Bits bits;
    if (is_aggregate) {
        outcome->result = value;
    } else if (!call->r) {
        outcome->is_gone = true;
    } else if (constant_from_bytes(solver_scalar(solver, call->r), value->bytes.items, &bits)) {
        solver_conclude(solver, call, bits);
    }
}

bool call_is_removable(Solver *solver, const IrInstruction *call) {
    return solver->variant.using != USING_CONSTANTS && (!call->r || !solver->facts[call->r].is_read) &&
           may_fold(solver, call->instance) && *function_is_inert(solver->db, call->instance);
}
