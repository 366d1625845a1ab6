#include "lower/link/imports.h"

#include "lower/link/elf_writer.h"
#include "lower/symbol.h"

#include <elf.h>

// LLD reports an undefined symbol only for a relocation in a section that it keeps, so this is a table of addresses.
void imports_add_unit(Link *link) {
    if (!link->options->optimize || !link->uses_c_library || !link->program->imports.count) return;
    ElfWriter elf = {.target = link->target, .arena = link->arena};
    OutputSection *table = elf_add_section(&elf, ".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE | SHF_GNU_RETAIN);
    unsigned word = link->target->word_size;
    elf_align(table, word);
    FOR_EACH (import, link->program->imports)
        elf_append_address(&elf, table, word, elf_global(&elf, symbol_spelling(link->arena, import->name)), 0);
    link_add_object(link, elf_finish(&elf));
}
