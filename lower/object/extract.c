// Cuts functions out of an object file, with all that they reach through its local symbols and nothing else.
#include "core/base/map.h"
#include "lower/object/reader.h"
#include "lower/symbol.h"

#include <elf.h>
#include <stdlib.h>

// A section, or one constant of a section that pools those of all functions.
typedef struct {
    uint32_t section;
    uint32_t start;
    uint32_t size;
} Part;

typedef struct {
    const InputObject *object;
    size_t first_member;
    Array(Part) parts; // one for each piece, made or yet to be
    Map piece_numbers; // from a part, plus one
    Array(Piece) pieces;
    Array(Relocation) relocations;
    Array(LineRow) rows;
    TextBuffer bytes;
} Extraction;

static Extent add_bytes(Extraction *extraction, Text bytes) {
    Extent extent = {(uint32_t)extraction->bytes.size, (uint32_t)bytes.size};
    text_append(&extraction->bytes, bytes);
    return extent;
}

static uint32_t require_part(Extraction *extraction, Part part) {
    Arena *arena = extraction->object->arena;
    uint64_t *number = map_slot(arena, &extraction->piece_numbers, (uint64_t)part.section << 32 | part.start);
    if (!*number) {
        ARRAY_PUSH(arena, &extraction->parts, part);
        *number = extraction->parts.count;
    }
    return (uint32_t)*number - 1;
}

static Part whole_section(const InputObject *object, uint32_t section) {
    INVARIANT(section != SHN_UNDEF && section < object->sections.count);
    return (Part){section, 0, (uint32_t)object->sections.items[section].bytes.size};
}

static void refer_to_piece(Extraction *extraction, const InputSymbol *symbol, Relocation *relocation) {
    const InputObject *object = extraction->object;
    Part part = whole_section(object, symbol->section);
    const InputSection *section = &object->sections.items[symbol->section];
    uint64_t offset = symbol->value;
    if ((section->flags & (SHF_MERGE | SHF_STRINGS)) == SHF_MERGE && !object->target->implicit_addends) {
        if (symbol->type == STT_SECTION) {
            offset += (uint64_t)relocation->addend;
            relocation->addend = 0;
        }
        part.start = (uint32_t)(offset - offset % section->entry_size);
        part.size = (uint32_t)section->entry_size;
    }
    relocation->referent = REFERS_TO_PIECE;
    relocation->piece = require_part(extraction, part);
    relocation->piece_offset = (uint32_t)offset - part.start;
}

static void add_relocation(Extraction *extraction, const InputRelocation *input) {
    const InputSymbol *symbol = input->symbol;
    Relocation relocation = {.offset = (uint32_t)input->offset, .type = (uint16_t)input->type, .addend = input->addend};
    if (!symbol->is_global) {
        refer_to_piece(extraction, symbol, &relocation);
    } else if (text_starts_with(symbol->name, TEXT(SYMBOL_ORIGIN_PREFIX))) {
        size_t member = strtoul(symbol->name.bytes + TEXT(SYMBOL_ORIGIN_PREFIX).size, NULL, 10);
        relocation.referent = REFERS_TO_ORIGIN;
        relocation.member = (uint32_t)(member - extraction->first_member);
    } else {
        relocation.referent = REFERS_TO_SYMBOL;
        relocation.symbol = add_bytes(extraction, symbol->name);
    }
    ARRAY_PUSH(extraction->object->arena, &extraction->relocations, relocation);
}

static void add_piece(Extraction *extraction, Part part) {
    Arena *arena = extraction->object->arena;
    const InputSection *section = &extraction->object->sections.items[part.section];
    INVARIANT(!(section->flags & SHF_WRITE) || extraction->object->target->is_position_independent);
    INVARIANT((size_t)part.start + part.size <= section->bytes.size);
    Piece piece = {
        .bytes = add_bytes(extraction, (Text){section->bytes.bytes + part.start, part.size}),
        .relocations = {(uint32_t)extraction->relocations.count, (uint32_t)section->relocations.count},
        .rows = {(uint32_t)extraction->rows.count, (uint32_t)section->rows.count},
        .alignment = (uint32_t)section->alignment,
    };
    if (section->function) {
        piece.is_function = true;
        piece.member = section->member;
        piece.is_exported = section->function->is_global;
        piece.name = add_bytes(extraction, section->function->name);
        piece.frame_common = add_bytes(extraction, section->frame_common);
        piece.frame = add_bytes(extraction, section->frame);
    }
    FOR_EACH (relocation, section->relocations) add_relocation(extraction, relocation);
    FOR_EACH (row, section->rows) ARRAY_PUSH(arena, &extraction->rows, *row);
    ARRAY_PUSH(arena, &extraction->pieces, piece);
}

Text reader_extract(const InputObject *object, size_t first, size_t count) {
    if (object->whole.size) return object->whole;
    INVARIANT(first + count <= object->functions.count);
    Extraction extraction = {.object = object, .first_member = first, .bytes = {.arena = object->arena}};
    for (size_t i = 0; i < count; i++) {
        require_part(&extraction, whole_section(object, object->functions.items[first + i]));
    }
    for (size_t i = 0; i < extraction.parts.count; i++) add_piece(&extraction, extraction.parts.items[i]);
    ObjectCode code = {
        .pieces = {extraction.pieces.items, extraction.pieces.count},
        .relocations = {extraction.relocations.items, extraction.relocations.count},
        .rows = {extraction.rows.items, extraction.rows.count},
        .bytes = text_finish(&extraction.bytes),
    };
    return object_pack(&code, object->arena);
}
