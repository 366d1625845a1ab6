#include "lower/link/elf_writer.h"

#include "core/base/hash.h"
#include "core/base/rounding.h"

#include <elf.h>

OutputSection *elf_add_section(ElfWriter *writer, const char *name, uint32_t type, uint32_t flags) {
    OutputSection *section = ARENA_NEW(writer->arena, OutputSection, 1);
    ARRAY_PUSH(writer->arena, &writer->sections, section);
    *section = (OutputSection){
        .name = name,
        .type = type,
        .flags = flags,
        .index = (uint32_t)writer->sections.count,
        .alignment = 1,
        .contents = {writer->target, {.arena = writer->arena}},
    };
    return section;
}

uint64_t elf_section_size(const OutputSection *section) {
    return section->type == SHT_NOBITS ? section->zero_size : section->contents.buffer.size;
}

uint64_t elf_align(OutputSection *section, uint64_t alignment) {
    if (alignment > section->alignment) section->alignment = alignment;
    section->zero_size = round_up(section->zero_size, alignment);
    encode_alignment(&section->contents, alignment);
    return elf_section_size(section);
}

static OutputSymbol *add_symbol(ElfWriter *writer, OutputSymbol symbol) {
    OutputSymbol *added = arena_copy(writer->arena, &symbol, sizeof symbol);
    ARRAY_PUSH(writer->arena, &writer->symbols, added);
    return added;
}

OutputSymbol *elf_section_start(ElfWriter *writer, OutputSection *section) {
    if (!section->start) section->start = add_symbol(writer, (OutputSymbol){.section = section, .type = STT_SECTION});
    return section->start;
}

OutputSymbol *elf_label(ElfWriter *writer, const OutputSection *section, uint64_t offset) {
    return add_symbol(writer, (OutputSymbol){.name = TEXT(".L"), .section = section, .value = offset});
}

OutputSymbol *elf_global(ElfWriter *writer, Text spelling) {
    for (uint64_t seed = 0;; seed++) {
        uint64_t *number =
            map_slot(writer->arena, &writer->globals, hash_bytes(spelling.bytes, spelling.size, seed) | 1);
        if (!*number) {
            *number = writer->symbols.count + 1;
            return add_symbol(writer, (OutputSymbol){.name = spelling, .is_global = true});
        }
        OutputSymbol *symbol = writer->symbols.items[*number - 1];
        if (text_equal(symbol->name, spelling)) return symbol;
    }
}

void elf_relocate(ElfWriter *writer, OutputSection *section, OutputRelocation relocation) {
    ARRAY_PUSH(writer->arena, &section->relocations, relocation);
}

void elf_set_address(ElfWriter *writer, OutputSection *section, uint64_t offset, unsigned size,
                     const OutputSymbol *symbol, uint64_t addend) {
    const Target *target = writer->target;
    uint32_t type = size == target->word_size ? target->word_relocation : target->relocation_32;
    encode_fixed_at(&section->contents, offset, target->implicit_addends ? addend : 0, size);
    elf_relocate(writer, section, (OutputRelocation){offset, type, symbol, (int64_t)addend});
}

void elf_append_address(ElfWriter *writer, OutputSection *section, unsigned size, const OutputSymbol *symbol,
                        uint64_t addend) {
    encode_zeros(&section->contents, size);
    elf_set_address(writer, section, elf_section_size(section) - size, size, symbol, addend);
}

static uint64_t add_string(OutputSection *strings, Text text) {
    uint64_t offset = elf_section_size(strings);
    encode_string(&strings->contents, text);
    return offset;
}

static void encode_symbol(OutputSection *table, OutputSection *strings, OutputSymbol *symbol) {
    Encoder *entries = &table->contents;
    bool wide = entries->target->word_size == 8;
    uint64_t value = symbol->value | (symbol->type == STT_FUNC && entries->target->is_thumb);
    symbol->index = (uint32_t)(elf_section_size(table) / table->entry_size);
    encode_fixed(entries, add_string(strings, symbol->name), 4);
    if (!wide) {
        encode_word(entries, value);
        encode_word(entries, symbol->size);
    }
    encode_fixed(entries, ELF64_ST_INFO(symbol->is_global ? STB_GLOBAL : STB_LOCAL, symbol->type), 1);
    encode_fixed(entries, STV_DEFAULT, 1);
    encode_fixed(entries, symbol->section ? symbol->section->index : SHN_UNDEF, 2);
    if (wide) {
        encode_word(entries, value);
        encode_word(entries, symbol->size);
    }
}

static OutputSection *add_symbol_table(ElfWriter *writer, OutputSection *strings) {
    OutputSection *table = elf_add_section(writer, ".symtab", SHT_SYMTAB, 0);
    table->link = strings->index;
    table->alignment = writer->target->word_size;
    table->entry_size = writer->target->word_size == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
    encode_zeros(&table->contents, table->entry_size);
    FOR_EACH (symbol, writer->symbols) {
        if (!(*symbol)->is_global) encode_symbol(table, strings, *symbol);
    }
    table->info = (uint32_t)(elf_section_size(table) / table->entry_size);
    FOR_EACH (symbol, writer->symbols) {
        if ((*symbol)->is_global) encode_symbol(table, strings, *symbol);
    }
    return table;
}

static void add_relocation_table(ElfWriter *writer, const OutputSection *section, const OutputSection *symbols) {
    const Target *target = writer->target;
    bool implicit = target->implicit_addends;
    const char *name = text_format(writer->arena, "%s%s", implicit ? ".rel" : ".rela", section->name).bytes;
    OutputSection *table = elf_add_section(writer, name, implicit ? SHT_REL : SHT_RELA, SHF_INFO_LINK);
    table->link = symbols->index;
    table->info = section->index;
    table->alignment = target->word_size;
    table->entry_size = (uint64_t)target->word_size * (implicit ? 2 : 3);
    FOR_EACH (relocation, section->relocations) {
        uint64_t symbol = relocation->symbol->index;
        encode_word(&table->contents, relocation->offset);
        encode_word(&table->contents, symbol << (target->word_size == 8 ? 32 : 8) | relocation->type);
        if (!implicit) encode_word(&table->contents, (uint64_t)relocation->addend);
    }
}

static size_t file_header_size(const Target *target) {
    return target->word_size == 8 ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);
}

static size_t section_header_size(const Target *target) {
    return target->word_size == 8 ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr);
}

// The section headers come right after it.
static void encode_file_header(Encoder *file, size_t section_count, const OutputSection *strings) {
    const Target *target = file->target;
    encode_bytes(file, TEXT(ELFMAG));
    encode_fixed(file, target->word_size == 8 ? ELFCLASS64 : ELFCLASS32, 1);
    encode_fixed(file, target->big_endian ? ELFDATA2MSB : ELFDATA2LSB, 1);
    encode_fixed(file, EV_CURRENT, 1);
    encode_alignment(file, EI_NIDENT);
    encode_fixed(file, ET_REL, 2);
    encode_fixed(file, target->elf_machine, 2);
    encode_fixed(file, EV_CURRENT, 4);
    encode_word(file, 0); // entry point
    encode_word(file, 0); // program headers
    encode_word(file, file_header_size(target));
    encode_fixed(file, target->elf_flags, 4);
    encode_fixed(file, file_header_size(target), 2);
    encode_zeros(file, 4); // size and count of program headers
    encode_fixed(file, section_header_size(target), 2);
    encode_fixed(file, section_count, 2);
    encode_fixed(file, strings->index, 2);
}

static void encode_section_header(Encoder *file, const OutputSection *section, uint64_t name, uint64_t offset) {
    encode_fixed(file, name, 4);
    encode_fixed(file, section->type, 4);
    encode_word(file, section->flags);
    encode_word(file, 0); // address
    encode_word(file, offset);
    encode_word(file, elf_section_size(section));
    encode_fixed(file, section->link, 4);
    encode_fixed(file, section->info, 4);
    encode_word(file, section->alignment);
    encode_word(file, section->entry_size);
}

Text elf_finish(ElfWriter *writer) {
    const Target *target = writer->target;
    OutputSection *strings = elf_add_section(writer, ".strtab", SHT_STRTAB, 0);
    add_string(strings, TEXT(""));
    const OutputSection *symbols = add_symbol_table(writer, strings);
    for (size_t i = 0; i < symbols->index; i++) {
        const OutputSection *section = writer->sections.items[i];
        if (section->relocations.count) add_relocation_table(writer, section, symbols);
    }
    size_t count = writer->sections.count + 1;
    INVARIANT(count < SHN_LORESERVE);
    uint64_t *names = ARENA_NEW(writer->arena, uint64_t, count);
    FOR_EACH (section, writer->sections) names[(*section)->index] = add_string(strings, text_of((*section)->name));

    Encoder file = {target, {.arena = writer->arena}};
    encode_file_header(&file, count, strings);
    encode_zeros(&file, section_header_size(target));
    uint64_t offset = file_header_size(target) + count * section_header_size(target);
    FOR_EACH (section, writer->sections) {
        encode_section_header(&file, *section, names[(*section)->index], offset);
        offset = round_up(offset + (*section)->contents.buffer.size, target->word_size);
    }
    FOR_EACH (section, writer->sections) {
        encode_bytes(&file, encoded_bytes(&(*section)->contents));
        encode_alignment(&file, target->word_size);
    }
    return encoded_bytes(&file);
}
