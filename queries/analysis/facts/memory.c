// Follows values through constant statics and small slots. Every access must agree with the type at its address, so
// nothing here depends on how the target lays values out.
#include "queries/analysis/facts/solver.h"

#include "queries/ir/emit/objects.h"
#include "queries/values/inspect.h"

enum { LONGEST_LITERAL = 4096 };

static bool is_temporary(const Solver *solver, IrReg reg) {
    return solver->registers.items[reg].kind == REGISTER_TEMPORARY;
}

static bool derives_address(const Solver *solver, const IrInstruction *instruction) {
    IrOp op = instruction->op;
    return (op == IR_MOVE || op == IR_FIELD || op == IR_ELEMENT) && is_temporary(solver, instruction->r);
}

typedef enum { ACCESS_READS, ACCESS_WRITES, ACCESS_ESCAPES } Access;

static Access access_of(const Solver *solver, const IrInstruction *instruction, size_t operand) {
    if (instruction->flags & IR_VOLATILE) return ACCESS_ESCAPES;
    switch (instruction->op) {
    case IR_LOAD:
    case IR_SEQUENCE_ELEMENT: return ACCESS_READS;
    case IR_RESERVE:
    case IR_ZERO: return ACCESS_WRITES;
    case IR_COPY: return operand ? ACCESS_READS : ACCESS_WRITES;
    case IR_STORE: return operand ? ACCESS_ESCAPES : ACCESS_WRITES;
    default: return derives_address(solver, instruction) ? ACCESS_READS : ACCESS_ESCAPES;
    }
}

void memory_survey(Solver *solver) {
    for (IrReg reg = 1; reg < solver->registers.count; reg++) {
        const IrRegister *entry = &solver->registers.items[reg];
        if (entry->kind != REGISTER_SLOT) continue;
        solver->facts[reg].slot = reg;
        solver->facts[reg].address = (Address){ADDRESS_SLOT, reg, 0, entry->type};
    }
    FOR_EACH (instruction, solver->source->function.code) solver->may_convert_pointers |= instruction->op == IR_FORBID;
    uint32_t writer = 0;
    FOR_EACH (instruction, solver->code) {
        if (instruction->op == IR_LABEL) writer = instruction->a + 1;
        if (derives_address(solver, instruction))
            solver->facts[instruction->r].slot = solver->facts[instruction->a].slot;
        for (size_t i = operand_count(instruction); i--;) {
            RegisterFacts *operand = &solver->facts[*operand_at(solver, instruction, i)];
            operand->is_read = true;
            if (!operand->slot || access_of(solver, instruction, i) == ACCESS_READS) continue;
            RegisterFacts *slot = &solver->facts[operand->slot];
            slot->has_many_writers |= slot->writer && slot->writer != writer;
            slot->writer = writer;
        }
    }
}

void memory_escape(Solver *solver, IrInstruction *instruction) {
    for (size_t i = operand_count(instruction); i--;) {
        IrReg slot = solver_facts(solver, *operand_at(solver, instruction, i))->slot;
        if (slot && access_of(solver, instruction, i) == ACCESS_ESCAPES) solver->facts[slot].image = NULL;
    }
}

Image *memory_image(const Solver *solver, IrReg slot) {
    const RegisterFacts *facts = &solver->facts[slot];
    return facts->image && (facts->image->block == solver->block || !facts->has_many_writers) ? facts->image : NULL;
}

static void begin_image(Solver *solver, IrReg slot) {
    Arena *scratch = db_scratch(solver->db);
    const Layout *layout = evaluator_layout(solver->db, solver->registers.items[slot].type);
    if (layout->kind == LAYOUT_FAILED || layout->size > LARGEST_IMAGE) return;
    Image *image = ARENA_NEW(scratch, Image, 1);
    *image = (Image){solver->block, layout->size, ARENA_NEW(scratch, uint8_t, 2 * layout->size + 1), NULL};
    image->states = image->bytes + layout->size;
    solver->facts[slot].image = image;
}

static bool is_foreign(Db *db, TypeId type) {
    return shape_of(db, type_representation(db, type))->flags & (SHAPE_FOREIGN | SHAPE_OVERLAPPING);
}

// The IR uses an aggregate's address for its first part too. False if there is none in every layout.
static bool enter_first_part(Db *db, Address *address, const Layout *layout) {
    if (layout->kind == LAYOUT_ARRAY) {
        address->type = layout->element;
        return layout->length != 0;
    }
    if (!layout->fields.count || is_foreign(db, address->type) || object_has_layout_modifiers(db, address->type))
        return false;
    address->type = layout->fields.items[0].type;
    return true;
}

static Address address_as(Solver *solver, Address address, TypeId type) {
    Db *db = solver->db;
    if (!address.kind || !address.type.hash) return (Address){0};
    do {
        if (SAME(address.type, type) || SAME(type_representation(db, address.type), type_representation(db, type)))
            return address;
    } while (enter_first_part(db, &address, evaluator_layout(db, address.type)));
    return (Address){0};
}

static Address address_of_scalar(Solver *solver, IrReg pointer, Scalar scalar) {
    Address address = solver_facts(solver, pointer)->address;
    if (!address.kind || !address.type.hash) return (Address){0};
    const Layout *layout;
    do {
        layout = evaluator_layout(solver->db, address.type);
    } while (enter_first_part(solver->db, &address, layout));
    return layout->kind == LAYOUT_SCALAR && layout->scalar == scalar ? address : (Address){0};
}

static Address address_of_field(Solver *solver, const IrInstruction *field) {
    Db *db = solver->db;
    Address address = address_as(solver, solver_facts(solver, field->a)->address, field->type);
    if (!address.kind || is_foreign(db, field->type)) return (Address){0};
    const Layout *layout = evaluator_layout(db, field->type);
    if (field->c >= layout->fields.count || layout->is_described) return (Address){0};
    address.offset += layout->fields.items[field->c].offset;
    address.type = layout->fields.items[field->c].type;
    return address;
}

static Address address_of_element(Solver *solver, const IrInstruction *element) {
    Address address = solver_facts(solver, element->a)->address;
    if (!address.kind || !address.type.hash || !solver_knows(solver, element->b)) return (Address){0};
    const Layout *array = evaluator_layout(solver->db, address.type);
    while (!SAME(array->element, element->type) && enter_first_part(solver->db, &address, array))
        array = evaluator_layout(solver->db, address.type);
    Operand index = constant_operand(solver, element->b);
    bool is_inside = scalar_bits(index.scalar) <= 64 && index.bits.cells[0] < array->length;
    if (!is_inside || !SAME(array->element, element->type)) return (Address){0};
    address.offset += index.bits.cells[0] * (array->size / array->length);
    address.type = element->type;
    return address;
}

static void put_pointer(Solver *solver, Image *image, size_t at, Address address) {
    bool is_known = address.kind && address.kind != ADDRESS_SLOT;
    memset(image->bytes + at, 0, EVALUATOR_POINTER_SIZE);
    memset(image->states + at, is_known ? BYTE_KNOWN : BYTE_UNKNOWN, EVALUATOR_POINTER_SIZE);
    if (!is_known) return;
    address.type = (TypeId){0};
    memcpy(image->bytes + at, &solver->pointers.count, sizeof solver->pointers.count);
    image->states[at] = BYTE_POINTER;
    PUSH(solver->db, &solver->pointers, address);
}

Address memory_pointer(const Solver *solver, const Image *image, size_t at) {
    size_t index;
    memcpy(&index, image->bytes + at, sizeof index);
    return solver->pointers.items[index];
}

static Address address_of_link(Db *db, const Value *value, const ValueLink *link) {
    if (link->kind == LINK_STATIC) return (Address){ADDRESS_STATIC, link->target, link->addend, {0}};
    if (link->kind == LINK_FUNCTION) return (Address){ADDRESS_FUNCTION, link->target, 0, {0}};
    const ValueObject *object = link->kind == LINK_OBJECT ? &value->objects.items[link->target] : NULL;
    if (!object || object->kind != OBJECT_LITERAL || object->size > LONGEST_LITERAL) return (Address){0};
    Symbol text = db_symbol(db, (Text){(const char *)value->bytes.items + object->start, object->size});
    return (Address){ADDRESS_LITERAL, text.hash, link->addend, {0}};
}

static void fill_from_value(Solver *solver, Image *part, const Value *value, uint64_t start) {
    memcpy(part->bytes, value->bytes.items + start, part->size);
    memset(part->states, BYTE_KNOWN, part->size);
    for (size_t i = value_link_index(value, start); i < value->links.count; i++) {
        const ValueLink *link = &value->links.items[i];
        if (link->at + EVALUATOR_POINTER_SIZE > start + part->size) break;
        put_pointer(solver, part, link->at - start, address_of_link(solver->db, value, link));
    }
}

static Image part_of(const Image *image, size_t offset, size_t size) {
    return (Image){.size = size, .bytes = image->bytes + offset, .states = image->states + offset};
}

static void fill(Solver *solver, Image *part, Address source) {
    const Image *image = source.kind == ADDRESS_SLOT ? memory_image(solver, (IrReg)source.base) : NULL;
    if (image) {
        memmove(part->bytes, image->bytes + source.offset, part->size);
        memmove(part->states, image->states + source.offset, part->size);
    } else if (part->size && source.kind == ADDRESS_STATIC && solver_may_read(solver, (InstanceId){source.base})) {
        fill_from_value(solver, part, static_value(solver->db, (InstanceId){source.base}), source.offset);
    } else {
        memset(part->states, BYTE_UNKNOWN, part->size);
    }
}

// The part of an image that a write through `pointer` replaces. If that is in doubt, all of the image is forgotten.
static bool find_written(Solver *solver, IrReg pointer, Address address, Image *part) {
    Image *image = memory_image(solver, solver_facts(solver, pointer)->slot);
    if (!image) return false;
    if (address.kind == ADDRESS_SLOT) {
        *part = part_of(image, address.offset, evaluator_layout(solver->db, address.type)->size);
        return true;
    }
    memset(image->states, BYTE_UNKNOWN, image->size);
    return false;
}

static bool is_followed(const Solver *solver, IrReg pointer) {
    return memory_image(solver, solver_facts(solver, pointer)->slot) != NULL;
}

static void solve_load(Solver *solver, IrInstruction *load) {
    Scalar scalar = solver_scalar(solver, load->r);
    Address address = address_of_scalar(solver, load->a, scalar);
    if (!address.kind || load->flags & IR_VOLATILE) return;
    uint8_t bytes[sizeof(Bits)];
    uint8_t states[sizeof(Bits)];
    Image part = {.size = evaluator_layout(solver->db, address.type)->size, .bytes = bytes, .states = states};
    fill(solver, &part, address);
    for (size_t i = 0; i < part.size; i++) {
        if (states[i] != BYTE_KNOWN && (i || states[i] != BYTE_POINTER || scalar != SCALAR_POINTER)) return;
        if (scalar == SCALAR_POINTER && states[0] == BYTE_KNOWN && bytes[i]) return;
    }
    Bits bits;
    if (states[0] == BYTE_POINTER) {
        if (is_temporary(solver, load->r)) solver->facts[load->r].address = memory_pointer(solver, &part, 0);
    } else if (constant_from_bytes(scalar, bytes, &bits)) {
        solver_conclude(solver, load, bits);
    }
}

static void solve_store(Solver *solver, const IrInstruction *store) {
    Scalar scalar = solver_scalar(solver, store->b);
    Image part;
    if (!is_followed(solver, store->a)) return;
    if (!find_written(solver, store->a, address_of_scalar(solver, store->a, scalar), &part)) return;
    if (solver_knows(solver, store->b)) {
        Bits bits = constant_operand(solver, store->b).bits;
        memcpy(part.bytes, &bits, part.size);
        memset(part.states, BYTE_KNOWN, part.size);
    } else if (scalar == SCALAR_POINTER) {
        put_pointer(solver, &part, 0, solver_facts(solver, store->b)->address);
    } else {
        memset(part.states, BYTE_UNKNOWN, part.size);
    }
}

static void solve_copy_or_zero(Solver *solver, const IrInstruction *write) {
    if (!is_followed(solver, write->a)) return;
    Address address = address_as(solver, solver_facts(solver, write->a)->address, write->type);
    Image part;
    if (!find_written(solver, write->a, write->c ? (Address){0} : address, &part)) return;
    if (write->op == IR_COPY) {
        fill(solver, &part, address_as(solver, solver_facts(solver, write->b)->address, write->type));
    } else {
        memset(part.bytes, 0, part.size);
        memset(part.states, BYTE_KNOWN, part.size);
    }
}

void memory_store_value(Solver *solver, IrReg destination, const Value *value) {
    Address address = address_as(solver, solver_facts(solver, destination)->address, value->type);
    Image part;
    if (find_written(solver, destination, address, &part) && part.size) fill_from_value(solver, &part, value, 0);
}

static Address address_of_literal(Solver *solver, const IrInstruction *literal) {
    if (!literal->c || literal->c > LONGEST_LITERAL) return (Address){0};
    Text text = {(const char *)solver->pool.items + literal->immediate, literal->c};
    return (Address){ADDRESS_LITERAL, db_symbol(solver->db, text).hash, 0, {0}};
}

// That of a `let mut` is wanted only once something reads through its address.
static Address address_of_static(Solver *solver, InstanceId instance) {
    if (solver->variant.using == USING_CONSTANTS && !static_is_constant(solver->db, instance)) return (Address){0};
    return (Address){ADDRESS_STATIC, instance.hash, 0, static_value(solver->db, instance)->type};
}

void solve_memory(Solver *solver, IrInstruction *instruction) {
    Address address = {0};
    switch (instruction->op) {
    case IR_RESERVE: begin_image(solver, instruction->a); return;
    case IR_LOAD: solve_load(solver, instruction); return;
    case IR_STORE: solve_store(solver, instruction); return;
    case IR_COPY:
    case IR_ZERO: solve_copy_or_zero(solver, instruction); return;
    case IR_FIELD: address = address_of_field(solver, instruction); break;
    case IR_ELEMENT:
        solve_bounds_check(solver, instruction);
        address = address_of_element(solver, instruction);
        break;
    case IR_STATIC: address = address_of_static(solver, instruction->instance); break;
    case IR_FUNCTION: address = (Address){ADDRESS_FUNCTION, instruction->instance.hash, 0, {0}}; break;
    case IR_LITERAL: address = address_of_literal(solver, instruction); break;
    default: return;
    }
    if (is_temporary(solver, instruction->r)) solver->facts[instruction->r].address = address;
}
