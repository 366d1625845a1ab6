// Reads the line program and the call frames that LLVM wrote, and hands each function its part.
#include "lower/object/dwarf.h"
#include "lower/object/reader.h"

#include <stdlib.h>

// Follows the relocations of a section that is read from front to back.
typedef struct {
    InputObject *object;
    const InputSection *section;
    size_t next;
} Addresses;

typedef struct {
    InputSection *section;
    uint64_t offset;
} Address;

typedef struct {
    Addresses addresses;
    unsigned instruction_size;
    bool starts_as_statement;
    int line_base;
    unsigned line_range;
    unsigned opcode_base;
    Array(uint32_t) members; // by file number, less one

    InputSection *function;
    LineRow row;
} LineMachine;

static Address decode_address(Addresses *addresses, Decoder *decoder, unsigned size) {
    const InputSection *section = addresses->section;
    uint64_t offset = (uint64_t)(decoder->rest.bytes - section->bytes.bytes);
    for (;; addresses->next++) {
        INVARIANT(addresses->next < section->relocations.count);
        const InputRelocation *relocation = &section->relocations.items[addresses->next];
        if (relocation->offset != offset) continue;
        return (Address){&addresses->object->sections.items[relocation->symbol->section],
                         relocation->symbol->value + (uint64_t)relocation->addend + decode_fixed(decoder, size)};
    }
}

static Decoder decode_entry(Decoder *decoder) {
    size_t size = decode_fixed(decoder, 4);
    return (Decoder){decoder->target, decode_bytes(decoder, size)};
}

static void read_line_header(LineMachine *machine, Decoder header) {
    machine->instruction_size = (unsigned)decode_fixed(&header, 1);
    decode_bytes(&header, 1); // operations in an instruction
    machine->starts_as_statement = decode_fixed(&header, 1);
    machine->line_base = (int)(decode_fixed(&header, 1) ^ 0x80) - 0x80;
    machine->line_range = (unsigned)decode_fixed(&header, 1);
    machine->opcode_base = (unsigned)decode_fixed(&header, 1);
    INVARIANT(machine->line_range > 0);
    decode_bytes(&header, machine->opcode_base - 1);
    while (decode_string(&header).size) continue; // directories
    for (Text name = decode_string(&header); name.size; name = decode_string(&header)) {
        ARRAY_PUSH(machine->addresses.object->arena, &machine->members, (uint32_t)strtoul(name.bytes, NULL, 10));
        for (int field = 0; field < 3; field++) decode_unsigned(&header); // directory, time and size
    }
}

static void set_file(LineMachine *machine, uint64_t file) {
    INVARIANT(file >= 1 && file <= machine->members.count);
    machine->row.member = machine->members.items[file - 1];
}

static void start_sequence(LineMachine *machine) {
    machine->row = (LineRow){.line = 1, .is_statement = machine->starts_as_statement};
    if (machine->members.count) set_file(machine, 1);
}

static void add_row(LineMachine *machine) {
    INVARIANT(machine->function);
    ARRAY_PUSH(machine->addresses.object->arena, &machine->function->rows, machine->row);
    machine->row.ends_prologue = false;
}

static void advance(LineMachine *machine, uint64_t instructions) {
    machine->row.offset += (uint32_t)(instructions * machine->instruction_size);
}

static void run_extended(LineMachine *machine, Decoder *program) {
    size_t size = decode_unsigned(program);
    Decoder operation = {program->target, decode_bytes(program, size)};
    uint64_t opcode = decode_fixed(&operation, 1);
    if (opcode == DW_LNE_end_sequence) start_sequence(machine);
    if (opcode != DW_LNE_set_address) return;
    Address address = decode_address(&machine->addresses, &operation, program->target->word_size);
    machine->function = address.section;
    machine->row.offset = (uint32_t)address.offset;
}

static void run_operation(LineMachine *machine, Decoder *program) {
    LineRow *row = &machine->row;
    unsigned opcode = (unsigned)decode_fixed(program, 1);
    if (opcode >= machine->opcode_base) {
        advance(machine, (opcode - machine->opcode_base) / machine->line_range);
        row->line += (uint32_t)machine->line_base + (opcode - machine->opcode_base) % machine->line_range;
        add_row(machine);
        return;
    }
    switch (opcode) {
    case DW_LNS_extended: run_extended(machine, program); break;
    case DW_LNS_copy: add_row(machine); break;
    case DW_LNS_advance_pc: advance(machine, decode_unsigned(program)); break;
    case DW_LNS_advance_line: row->line += (uint32_t)decode_signed(program); break;
    case DW_LNS_set_file: set_file(machine, decode_unsigned(program)); break;
    case DW_LNS_set_column: row->column = (uint16_t)decode_unsigned(program); break;
    case DW_LNS_negate_stmt: row->is_statement = !row->is_statement; break;
    case DW_LNS_const_add_pc: advance(machine, (UINT8_MAX - machine->opcode_base) / machine->line_range); break;
    case DW_LNS_fixed_advance_pc: row->offset += (uint32_t)decode_fixed(program, 2); break;
    case DW_LNS_set_prologue_end: row->ends_prologue = true; break;
    case DW_LNS_set_isa: decode_unsigned(program); break;
    default: break; // the rest have no operand, and set what a LineRow does not keep
    }
}

void reader_attach_lines(InputObject *object, const InputSection *debug_line) {
    for (Decoder units = {object->target, debug_line->bytes}; units.rest.size;) {
        Decoder program = decode_entry(&units);
        uint64_t version = decode_fixed(&program, 2);
        INVARIANT(version == DWARF_VERSION);
        LineMachine machine = {.addresses = {object, debug_line, 0}};
        read_line_header(&machine, decode_entry(&program));
        start_sequence(&machine);
        while (program.rest.size) run_operation(&machine, &program);
    }
}

// LLVM writes each common entry right before the frames that use it.
void reader_attach_frames(InputObject *object, const InputSection *debug_frame) {
    Addresses addresses = {object, debug_frame, 0};
    Text common = {0};
    for (Decoder entries = {object->target, debug_frame->bytes}; entries.rest.size;) {
        Decoder entry = decode_entry(&entries);
        if (decode_fixed(&entry, 4) == DW_CIE_ID) {
            common = entry.rest;
            continue;
        }
        InputSection *function = decode_address(&addresses, &entry, object->target->word_size).section;
        decode_word(&entry); // the function's size
        function->frame_common = common;
        function->frame = entry.rest;
    }
}
