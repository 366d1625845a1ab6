#include "lower/link/debug_information.h"

#include "lower/object/dwarf.h"

#include <elf.h>

enum { LINE_BASE = -5, LINE_RANGE = 14, OPCODE_BASE = DW_LNS_set_isa + 1 };
enum { WORKSPACE_DIRECTORY = 1, LIBRARY_DIRECTORY = 2 };

// clang-format off
static const char ABBREVIATIONS[] = {
    ABBREVIATION_UNIT, DW_TAG_compile_unit, true,
        DW_AT_producer,  DW_FORM_string,
        DW_AT_language,  DW_FORM_udata,
        DW_AT_name,      DW_FORM_string,
        DW_AT_comp_dir,  DW_FORM_string,
        DW_AT_stmt_list, DW_FORM_sec_offset,
        DW_AT_low_pc,    DW_FORM_addr,
        DW_AT_ranges,    DW_FORM_sec_offset,
        0, 0,
    ABBREVIATION_FUNCTION, DW_TAG_subprogram, false,
        DW_AT_name,      DW_FORM_string,
        DW_AT_decl_file, DW_FORM_udata,
        DW_AT_decl_line, DW_FORM_udata,
        DW_AT_low_pc,    DW_FORM_addr,
        DW_AT_high_pc,   DW_FORM_udata,
        DW_AT_external,  DW_FORM_flag_present,
        0, 0,
    ABBREVIATION_PADDING, DW_TAG_lexical_block, false,
        DW_AT_description, DW_FORM_block4,
        0, 0,
    ABBREVIATION_EMPTY_UNIT, DW_TAG_compile_unit, false,
        DW_AT_description, DW_FORM_block4,
        0, 0,
    0,
};
// clang-format on

typedef struct {
    ElfWriter *elf;
    const LowerOptions *options;
    const DebugUnit *unit;
} Dwarf;

// A row with its file and line as a debugger sees them.
typedef struct {
    uint64_t file;
    int64_t line;
    LineRow row;
} RebasedRow;

static uint32_t file_number(DebugUnit *unit, Arena *arena, const CodeFile *file) {
    uint64_t *number = map_slot(arena, &unit->file_numbers, (uintptr_t)file);
    if (!*number) {
        ARRAY_PUSH(arena, &unit->files, file);
        *number = unit->files.count;
    }
    return (uint32_t)*number;
}

static OutputSection *add_section(Dwarf *dwarf, const char *name) {
    return elf_add_section(dwarf->elf, name, SHT_PROGBITS, 0);
}

static void append_offset(Dwarf *dwarf, OutputSection *section, OutputSection *into, uint64_t offset) {
    elf_append_address(dwarf->elf, section, 4, elf_section_start(dwarf->elf, into), offset);
}

static void append_address(Dwarf *dwarf, OutputSection *section, const OutputSymbol *symbol, uint64_t addend) {
    if (symbol->section) {
        // The address of its instructions, without the bit that a Thumb function's own symbol has.
        if (dwarf->elf->target->is_thumb) symbol = elf_label(dwarf->elf, symbol->section, symbol->value);
        elf_append_address(dwarf->elf, section, dwarf->elf->target->word_size, symbol, addend);
    } else {
        encode_word(&section->contents, symbol->value + addend);
    }
}

static size_t begin_length(Encoder *encoder) {
    encode_zeros(encoder, 4);
    return encoder->buffer.size;
}

static void end_length(Encoder *encoder, size_t start) {
    encode_fixed_at(encoder, start - 4, encoder->buffer.size - start, 4);
}

static void encode_operation(Encoder *program, unsigned opcode, uint64_t operand) {
    encode_fixed(program, opcode, 1);
    encode_unsigned(program, operand);
}

static void encode_row(Encoder *program, const RebasedRow *last, const RebasedRow *next) {
    if (next->file != last->file) encode_operation(program, DW_LNS_set_file, next->file);
    if (next->row.column != last->row.column) encode_operation(program, DW_LNS_set_column, next->row.column);
    if (next->row.is_statement != last->row.is_statement) encode_fixed(program, DW_LNS_negate_stmt, 1);
    if (next->row.ends_prologue) encode_fixed(program, DW_LNS_set_prologue_end, 1);
    int64_t lines = next->line - last->line;
    if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
        encode_fixed(program, DW_LNS_advance_line, 1);
        encode_signed(program, lines);
        lines = 0;
    }
    uint64_t opcode = (uint64_t)(lines - LINE_BASE + OPCODE_BASE);
    uint64_t bytes = next->row.offset - last->row.offset;
    if (opcode + bytes * LINE_RANGE > UINT8_MAX) {
        encode_operation(program, DW_LNS_advance_pc, bytes);
        bytes = 0;
    }
    encode_fixed(program, opcode + bytes * LINE_RANGE, 1);
}

void debug_information_add(DebugUnit *unit, const ElfWriter *elf, const ObjectCode *code, const Piece *piece,
                           const Place *places, const OutputSymbol *symbol) {
    Place own = places[piece->member];
    const CodeFunction *source = own.placed->function;
    DebugFunction function = {
        .name = source->name,
        .file = file_number(unit, elf->arena, own.file),
        .line = own.placed->first_line + (source->positions.count ? source->positions.items->line : 0),
        .frame_common = object_bytes(code, piece->frame_common),
        .frame = object_bytes(code, piece->frame),
        .symbol = symbol,
    };
    Encoder program = {elf->target, {.arena = elf->arena}};
    RebasedRow last = {.file = 1, .line = 1, .row.is_statement = true};
    for (size_t i = 0; i < piece->rows.count; i++) {
        LineRow row = code->rows.items[piece->rows.start + i];
        Place place = places[row.member];
        RebasedRow next = {place.file == own.file ? function.file : file_number(unit, elf->arena, place.file),
                           row.line ? (int64_t)place.placed->first_line + row.line - 1 : 0, row};
        encode_row(&program, &last, &next);
        last = next;
    }
    encode_operation(&program, DW_LNS_advance_pc, symbol->size - last.row.offset);
    encode_operation(&program, DW_LNS_extended, 1);
    encode_fixed(&program, DW_LNE_end_sequence, 1);
    function.rows = encoded_bytes(&program);
    ARRAY_PUSH(elf->arena, &unit->functions, function);
}

static void write_sequence(Dwarf *dwarf, OutputSection *section, const DebugFunction *function) {
    encode_operation(&section->contents, DW_LNS_extended, 1 + dwarf->elf->target->word_size);
    encode_fixed(&section->contents, DW_LNE_set_address, 1);
    append_address(dwarf, section, function->symbol, 0);
    encode_bytes(&section->contents, function->rows);
}

// An empty string would end the list of directories.
static Text directory_name(Text root) {
    return root.size ? root : TEXT(".");
}

static void write_line_header(Dwarf *dwarf, Encoder *header) {
    static const char FORMAT[] = {1, 1, true, (char)LINE_BASE, LINE_RANGE, OPCODE_BASE};
    static const char OPERAND_COUNTS[OPCODE_BASE - 1] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    size_t start = begin_length(header);
    encode_bytes(header, (Text){FORMAT, sizeof FORMAT});
    encode_bytes(header, (Text){OPERAND_COUNTS, sizeof OPERAND_COUNTS});
    encode_string(header, directory_name(dwarf->options->workspace_root));
    encode_string(header, directory_name(dwarf->options->library_root));
    encode_zeros(header, 1);
    FOR_EACH (file, dwarf->unit->files) {
        encode_string(header, (*file)->path);
        encode_unsigned(header, (*file)->in_library ? LIBRARY_DIRECTORY : WORKSPACE_DIRECTORY);
        encode_zeros(header, 2); // time and size
    }
    encode_zeros(header, 1);
    end_length(header, start);
}

static OutputSection *write_lines(Dwarf *dwarf) {
    OutputSection *section = add_section(dwarf, ".debug_line");
    size_t start = begin_length(&section->contents);
    encode_fixed(&section->contents, DWARF_VERSION, 2);
    write_line_header(dwarf, &section->contents);
    FOR_EACH (function, dwarf->unit->functions) write_sequence(dwarf, section, function);
    end_length(&section->contents, start);
    return section;
}

static OutputSection *write_ranges(Dwarf *dwarf) {
    OutputSection *ranges = add_section(dwarf, ".debug_ranges");
    const OutputSection *last = NULL;
    FOR_EACH (function, dwarf->unit->functions) {
        const OutputSymbol *symbol = function->symbol;
        if (last && symbol->section == last) continue;
        last = symbol->section;
        append_address(dwarf, ranges, symbol, 0);
        append_address(dwarf, ranges, symbol, last ? elf_section_size(last) - symbol->value : symbol->size);
    }
    encode_zeros(&ranges->contents, 2 * (size_t)dwarf->elf->target->word_size);
    return ranges;
}

static void write_subprogram(Dwarf *dwarf, OutputSection *section, const DebugFunction *function) {
    Encoder *entry = &section->contents;
    encode_unsigned(entry, ABBREVIATION_FUNCTION);
    encode_string(entry, function->name);
    encode_unsigned(entry, function->file);
    encode_unsigned(entry, function->line);
    append_address(dwarf, section, function->symbol, 0);
    encode_unsigned(entry, function->symbol->size);
}

static void write_unit(Dwarf *dwarf, OutputSection *lines, OutputSection *ranges) {
    OutputSection *abbreviations = add_section(dwarf, ".debug_abbrev");
    encode_bytes(&abbreviations->contents, (Text){ABBREVIATIONS, sizeof ABBREVIATIONS});
    OutputSection *section = add_section(dwarf, ".debug_info");
    Encoder *unit = &section->contents;
    const CodeFile *file = dwarf->unit->files.items[0];
    size_t start = begin_length(unit);
    encode_fixed(unit, DWARF_VERSION, 2);
    append_offset(dwarf, section, abbreviations, 0);
    encode_fixed(unit, dwarf->elf->target->word_size, 1);

    encode_unsigned(unit, ABBREVIATION_UNIT);
    encode_string(unit, TEXT("secd"));
    encode_unsigned(unit, DW_LANG_C99); // Sec has no number, and debuggers take a C function's name as it stands
    encode_string(unit, file->path);
    encode_string(unit,
                  directory_name(file->in_library ? dwarf->options->library_root : dwarf->options->workspace_root));
    append_offset(dwarf, section, lines, 0);
    encode_word(unit, 0); // the base of the ranges
    append_offset(dwarf, section, ranges, 0);
    FOR_EACH (function, dwarf->unit->functions) write_subprogram(dwarf, section, function);
    encode_zeros(unit, 1);
    end_length(unit, start);
}

static void write_frames(Dwarf *dwarf) {
    OutputSection *section = add_section(dwarf, ".debug_frame");
    Encoder *entries = &section->contents;
    Text last_common = {0};
    uint64_t common_offset = 0;
    FOR_EACH (function, dwarf->unit->functions) {
        Text common = function->frame_common;
        if (!common.size) continue;
        if (!text_equal(common, last_common)) {
            last_common = common;
            common_offset = elf_section_size(section);
            size_t start = begin_length(entries);
            encode_fixed(entries, DW_CIE_ID, 4);
            encode_bytes(entries, common);
            end_length(entries, start);
        }
        size_t start = begin_length(entries);
        append_offset(dwarf, section, section, common_offset);
        append_address(dwarf, section, function->symbol, 0);
        encode_word(entries, function->symbol->size);
        encode_bytes(entries, function->frame);
        elf_align(section, dwarf->elf->target->word_size);
        end_length(entries, start);
    }
}

void debug_information_write(ElfWriter *elf, const LowerOptions *options, const DebugUnit *unit) {
    Dwarf dwarf = {.elf = elf, .options = options, .unit = unit};
    OutputSection *lines = write_lines(&dwarf);
    write_unit(&dwarf, lines, write_ranges(&dwarf));
    write_frames(&dwarf);
}
