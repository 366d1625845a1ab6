#include "lower/link/imports.h"

#include "lower/link/elf_writer.h"
#include "lower/symbol.h"

#include <elf.h>

bool imports_need_table(const Link *link) {
    return link->options->optimize && link->program->imports.count;
}

// LLD reports an undefined symbol only for a relocation in a section that it keeps, so this is a table of addresses.
void imports_add_unit(Link *link) {
    if (!imports_need_table(link)) return;
    ElfWriter elf = {.target = link->target, .arena = link->arena};
    bool is_loaded = link->target->system != SYSTEM_NONE; // so a loader may have to write the addresses
    OutputSection *table = elf_add_section(&elf, is_loaded ? ".data.rel.ro" : ".rodata", SHT_PROGBITS,
                                           SHF_ALLOC | (is_loaded ? SHF_WRITE : 0));
    elf_global(&elf, TEXT(IMPORTS_SYMBOL))->section = table;
    unsigned word = link->target->word_size;
    elf_align(table, word);
    FOR_EACH (import, link->program->imports)
        elf_append_address(&elf, table, word, elf_global(&elf, symbol_spelling(link->arena, import->name)), 0);
    link_add_object(link, elf_finish(&elf));
}
