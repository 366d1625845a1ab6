#include "lower/link/relocatable.h"

#include "lower/symbol.h"

#include <elf.h>

// Past this many, things share sections again: with their relocations they must be numbered in 16 bits.
enum { SEPARATE_SECTION_LIMIT = 30000 };

static OutputSection *section_for(Relocatable *file, SectionKind kind) {
    static const struct {
        const char *name;
        uint32_t type;
        uint32_t flags;
    } KINDS[SECTION_KIND_COUNT] = {
        [SECTION_CODE] = {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
        [SECTION_CONSTANT] = {".rodata", SHT_PROGBITS, SHF_ALLOC},
        [SECTION_ADDRESSES] = {".data.rel.ro", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
        [SECTION_MUTABLE] = {".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
        [SECTION_ZERO] = {".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE},
    };
    if (!file->current[kind] || (file->separate_sections && file->elf.sections.count < SEPARATE_SECTION_LIMIT)) {
        file->current[kind] = elf_add_section(&file->elf, KINDS[kind].name, KINDS[kind].type, KINDS[kind].flags);
    }
    return file->current[kind];
}

// In position-independent code, the loader writes the addresses that a constant holds.
static SectionKind constant_kind(const Relocatable *file, bool has_addresses) {
    return has_addresses && file->elf.target->is_position_independent ? SECTION_ADDRESSES : SECTION_CONSTANT;
}

static const OutputSymbol *path_symbol(Relocatable *file, const CodeFile *source) {
    uint64_t *number = map_slot(file->elf.arena, &file->paths, (uintptr_t)source);
    if (!*number) {
        OutputSection *section = section_for(file, SECTION_CONSTANT);
        elf_label(&file->elf, section, elf_section_size(section));
        *number = file->elf.symbols.count;
        encode_bytes(&section->contents, source->path);
    }
    return file->elf.symbols.items[*number - 1];
}

// The five words that code.h describes, and then the function's name.
static const OutputSymbol *origin_symbol(Relocatable *file, Place place) {
    ElfWriter *elf = &file->elf;
    uint64_t *number = map_slot(elf->arena, &file->origins, (uintptr_t)place.placed);
    if (*number) return elf->symbols.items[*number - 1];

    unsigned word = elf->target->word_size;
    Text name = place.placed->function->name;
    const OutputSymbol *path = path_symbol(file, place.file);
    OutputSection *section = section_for(file, constant_kind(file, true));
    const OutputSymbol *origin = elf_label(elf, section, elf_align(section, word));
    *number = elf->symbols.count;
    elf_append_address(elf, section, word, path, 0);
    encode_word(&section->contents, place.file->path.size);
    elf_append_address(elf, section, word, origin, 5 * (uint64_t)word);
    encode_word(&section->contents, name.size);
    encode_word(&section->contents, place.placed->first_line);
    encode_bytes(&section->contents, name);
    return origin;
}

static const OutputSymbol *add_piece(Relocatable *file, const ObjectCode *code, const Piece *piece) {
    OutputSection *section =
        section_for(file, piece->is_function ? SECTION_CODE : constant_kind(file, piece->relocations.count));
    Text name = object_bytes(code, piece->name);
    OutputSymbol *symbol = piece->is_exported ? elf_global(&file->elf, name) : elf_label(&file->elf, section, 0);
    symbol->section = section;
    symbol->value = elf_align(section, piece->alignment);
    if (piece->is_function) {
        symbol->name = name;
        symbol->type = STT_FUNC;
        symbol->size = piece->bytes.count;
        if (file->elf.target->is_thumb) elf_label(&file->elf, section, symbol->value)->name = TEXT("$t");
    }
    encode_bytes(&section->contents, object_bytes(code, piece->bytes));
    return symbol;
}

// Object code whose pieces have been given their sections.
typedef struct {
    const ObjectCode *code;
    const Place *places;
    const OutputSymbol **pieces;
} LaidOutCode;

static const OutputSymbol *referent_symbol(Relocatable *file, const LaidOutCode *laid, const Relocation *relocation) {
    switch ((Referent)relocation->referent) {
    case REFERS_TO_SYMBOL: return elf_global(&file->elf, object_bytes(laid->code, relocation->symbol));
    case REFERS_TO_ORIGIN: return origin_symbol(file, laid->places[relocation->member]);
    case REFERS_TO_PIECE: break;
    }
    const OutputSymbol *piece = laid->pieces[relocation->piece];
    if (!relocation->piece_offset) return piece;
    return elf_label(&file->elf, piece->section, piece->value + relocation->piece_offset);
}

void relocatable_add_code(Relocatable *file, const PlacedCode *placed) {
    Arena *arena = file->elf.arena;
    ObjectCode *code = ARENA_NEW(arena, ObjectCode, 1);
    *code = object_unpack(cache_entry_bytes(placed->packed));
    LaidOutCode laid = {code, placed->places, ARENA_NEW(arena, const OutputSymbol *, code->pieces.count)};
    for (size_t i = 0; i < code->pieces.count; i++) laid.pieces[i] = add_piece(file, code, &code->pieces.items[i]);

    for (size_t i = 0; i < code->pieces.count; i++) {
        const Piece *piece = &code->pieces.items[i];
        const OutputSymbol *symbol = laid.pieces[i];
        for (size_t j = 0; j < piece->relocations.count; j++) {
            const Relocation *relocation = &code->relocations.items[piece->relocations.start + j];
            OutputRelocation output = {symbol->value + relocation->offset, relocation->type,
                                       referent_symbol(file, &laid, relocation), relocation->addend};
            elf_relocate(&file->elf, file->elf.sections.items[symbol->section->index - 1], output);
        }
        if (piece->rows.count) debug_information_add(&file->debug, &file->elf, code, piece, placed->places, symbol);
    }
}

void relocatable_add_data(Relocatable *file, const CodeData *data) {
    ElfWriter *elf = &file->elf;
    INVARIANT(data->bytes.count <= data->size);
    SectionKind kind = data->is_mutable ? SECTION_MUTABLE : constant_kind(file, data->relocations.count);
    if (!data->bytes.count && !data->relocations.count) kind = SECTION_ZERO;
    OutputSection *section = section_for(file, kind);
    OutputSymbol *symbol = elf_global(elf, symbol_spelling(elf->arena, data->name));
    symbol->section = section;
    symbol->value = elf_align(section, data->alignment);
    symbol->size = data->size;
    symbol->type = STT_OBJECT;
    if (kind == SECTION_ZERO) {
        section->zero_size += data->size;
        return;
    }
    Text bytes = {(const char *)data->bytes.items, data->bytes.count};
    if (bytes.size == data->size && !data->relocations.count) {
        encode_borrowed(&section->contents, bytes);
        return;
    }
    encode_bytes(&section->contents, bytes);
    encode_zeros(&section->contents, data->size - data->bytes.count);
    FOR_EACH (relocation, data->relocations) {
        elf_set_address(elf, section, symbol->value + relocation->offset, elf->target->word_size,
                        elf_global(elf, symbol_spelling(elf->arena, relocation->symbol)), relocation->addend);
    }
}

Relocatable relocatable_begin(const Link *link, Arena *arena) {
    return (Relocatable){.elf = {.target = link->target, .arena = arena},
                         .separate_sections = link->options->optimize || link->product != PRODUCT_EXECUTABLE};
}

Text relocatable_write(const Link *link, const LinkUnit *unit, Arena *arena) {
    Relocatable file = relocatable_begin(link, arena);
    FOR_EACH (code, unit->code) relocatable_add_code(&file, code);
    FOR_EACH (placed, unit->data) relocatable_add_data(&file, placed->data);
    if (file.debug.functions.count) debug_information_write(&file.elf, link->options, &file.debug);
    return elf_finish(&file.elf);
}
