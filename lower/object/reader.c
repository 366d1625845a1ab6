#include "lower/object/reader.h"

#include <elf.h>
#include <stdlib.h>

static Decoder decoder_at(const InputObject *object, Text bytes, uint64_t offset) {
    Decoder decoder = {object->target, bytes};
    decode_bytes(&decoder, offset);
    return decoder;
}

static Text string_at(const InputObject *object, size_t table, uint64_t offset) {
    INVARIANT(table < object->sections.count);
    Decoder decoder = decoder_at(object, object->sections.items[table].bytes, offset);
    return decode_string(&decoder);
}

static InputSection read_section(const InputObject *object, Text file, Decoder *header) {
    InputSection section = {.type = (uint32_t)decode_fixed(header, 4)};
    section.flags = decode_word(header);
    decode_word(header); // address
    Decoder contents = decoder_at(object, file, decode_word(header));
    uint64_t size = decode_word(header);
    section.bytes = decode_bytes(&contents, section.type == SHT_NOBITS ? 0 : size);
    section.link = (uint32_t)decode_fixed(header, 4);
    section.info = (uint32_t)decode_fixed(header, 4);
    section.alignment = decode_word(header);
    section.entry_size = decode_word(header);
    return section;
}

static void read_sections(InputObject *object, Text file) {
    bool wide = object->target->word_size == 8;
    Decoder header = decoder_at(object, file, wide ? offsetof(Elf64_Ehdr, e_shoff) : offsetof(Elf32_Ehdr, e_shoff));
    Decoder table = decoder_at(object, file, decode_word(&header));
    header = decoder_at(object, file, wide ? offsetof(Elf64_Ehdr, e_shnum) : offsetof(Elf32_Ehdr, e_shnum));
    size_t count = decode_fixed(&header, 2);
    size_t name_table = decode_fixed(&header, 2);

    uint64_t *names = ARENA_NEW(object->arena, uint64_t, count);
    ARRAY_RESERVE(object->arena, &object->sections, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = decode_fixed(&table, 4);
        ARRAY_PUSH(object->arena, &object->sections, read_section(object, file, &table));
    }
    for (size_t i = 0; i < count; i++) object->sections.items[i].name = string_at(object, name_table, names[i]);
}

static void read_symbols(InputObject *object, const InputSection *table) {
    bool wide = object->target->word_size == 8;
    for (Decoder entries = {object->target, table->bytes}; entries.rest.size;) {
        InputSymbol symbol = {.name = string_at(object, table->link, decode_fixed(&entries, 4))};
        Decoder place = {object->target, wide ? (Text){0} : decode_bytes(&entries, 8)};
        uint64_t info = decode_fixed(&entries, 1);
        decode_bytes(&entries, 1); // visibility
        symbol.section = (uint32_t)decode_fixed(&entries, 2);
        if (wide) place.rest = decode_bytes(&entries, 16);
        symbol.value = decode_word(&place);
        symbol.type = ELF64_ST_TYPE(info);
        if (symbol.type == STT_FUNC && object->target->is_thumb) symbol.value &= ~UINT64_C(1);
        symbol.is_global = ELF64_ST_BIND(info) != STB_LOCAL;
        ARRAY_PUSH(object->arena, &object->symbols, symbol);
    }
}

static void read_relocations(InputObject *object, const InputSection *table) {
    INVARIANT(table->info < object->sections.count);
    InputSection *section = &object->sections.items[table->info];
    unsigned type_bits = object->target->word_size == 8 ? 32 : 8;
    for (Decoder entries = {object->target, table->bytes}; entries.rest.size;) {
        InputRelocation relocation = {.offset = decode_word(&entries)};
        uint64_t info = decode_word(&entries);
        INVARIANT(info >> type_bits < object->symbols.count);
        relocation.symbol = &object->symbols.items[info >> type_bits];
        relocation.type = (uint32_t)(info & ((1ULL << type_bits) - 1));
        if (table->type == SHT_RELA) relocation.addend = (int64_t)decode_word(&entries);
        ARRAY_PUSH(object->arena, &section->relocations, relocation);
    }
}

static void find_functions(InputObject *object) {
    ARRAY_RESERVE(object->arena, &object->functions, object->sections.count);
    FOR_EACH (symbol, object->symbols) {
        if (symbol->type != STT_FUNC || symbol->section == SHN_UNDEF) continue;
        InputSection *section = &object->sections.items[symbol->section];
        INVARIANT(text_starts_with(section->name, TEXT(FUNCTION_SECTION_PREFIX)) && !section->function);
        section->function = symbol;
        char *dot = NULL;
        size_t number = strtoul(section->name.bytes + TEXT(FUNCTION_SECTION_PREFIX).size, &dot, 10);
        INVARIANT(number < object->sections.count && *dot == '.');
        section->member = (uint32_t)strtoul(dot + 1, NULL, 10);
        object->functions.items[number] = symbol->section;
        object->functions.count++;
    }
}

InputObject reader_open(const Target *target, Text file, Arena *arena) {
    InputObject object = {.target = target, .arena = arena};
    if (target->system == SYSTEM_WASI) return (InputObject){.target = target, .whole = file};
    read_sections(&object, file);
    FOR_EACH (section, object.sections) {
        if (section->type == SHT_SYMTAB) read_symbols(&object, section);
    }
    FOR_EACH (section, object.sections) {
        if (section->type == SHT_RELA || section->type == SHT_REL) read_relocations(&object, section);
    }
    find_functions(&object);
    FOR_EACH (section, object.sections) {
        if (text_equal(section->name, TEXT(".debug_line"))) reader_attach_lines(&object, section);
        if (text_equal(section->name, TEXT(".debug_frame"))) reader_attach_frames(&object, section);
    }
    return object;
}
