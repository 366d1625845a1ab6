#include "lower/link/image/atoms.h"

#include <stdlib.h>
#include <sys/queue.h>

enum { LARGEST_ALIGNMENT = 4096 }; // segments are aligned to no more

// A place that holds a symbol's address.
typedef struct Site {
    LIST_ENTRY(Site) of_symbol;
    int64_t addend;
    uint32_t offset;
    uint16_t type;
    uint16_t region;
} Site;

struct LinkedSymbol {
    Text spelling;
    LIST_HEAD(, Site) sites;
    Atom *atom;       // that defines it, or did until it was retired
    uint32_t address; // kept while it is undefined
    bool is_defined;
    bool has_moved; // its sites hold an older address
    bool is_unsettled;
};

// An entry of the symbol table.
struct Definition {
    LinkedSymbol *symbol; // NULL for a function that is local to its atom
    Block name;
    uint32_t index;
};

// What it points to follows it in the same block of the heap.
struct Atom {
    Block blocks[REGION_ZEROS + 1];
    size_t size;
    Array(Site) sites;
    Array(Definition) definitions;
    AtomFunctions functions;
};

void atoms_begin(Atoms *atoms, Sections *sections) {
    *atoms = (Atoms){.sections = sections};
    sections->regions[REGION_SYMBOLS].size = sizeof(Elf64_Sym);
    region_allocate(&sections->regions[REGION_NAMES], 1, 1); // the empty name
}

void atoms_end(Atoms *atoms) {
    arena_free(&atoms->arena);
}

static void unsettle(Atoms *atoms, LinkedSymbol *symbol) {
    if (!symbol->is_unsettled) ARRAY_PUSH(&atoms->arena, &atoms->unsettled, symbol);
    symbol->is_unsettled = true;
}

static LinkedSymbol *symbol_spelled(Atoms *atoms, Text spelling) {
    for (uint64_t seed = 0;; seed++) {
        uint64_t *number =
            map_slot(&atoms->arena, &atoms->symbol_numbers, hash_bytes(spelling.bytes, spelling.size, seed) | 1);
        if (!*number) {
            LinkedSymbol *symbol = ARENA_NEW(&atoms->arena, LinkedSymbol, 1);
            symbol->spelling = text_copy(&atoms->arena, spelling);
            ARRAY_PUSH(&atoms->arena, &atoms->symbols, symbol);
            *number = atoms->symbols.count;
            atoms->bytes_held += 2 * sizeof *symbol + spelling.size; // with its share of the map and the arrays
        }
        LinkedSymbol *symbol = atoms->symbols.items[*number - 1];
        if (text_equal(symbol->spelling, spelling)) return symbol;
    }
}

uint64_t atoms_address_of(Atoms *atoms, Text spelling) {
    const LinkedSymbol *symbol = symbol_spelled(atoms, spelling);
    return symbol->is_defined ? symbol->address : 0;
}

static void patch(Atoms *atoms, const Site *site, uint64_t address) {
    int64_t value = (int64_t)address + site->addend;
    Block field = {site->offset, sizeof(uint32_t)};
    switch (site->type) {
    case R_X86_64_64: field.capacity = sizeof(uint64_t); break;
    case R_X86_64_32: atoms->has_failed |= value != (uint32_t)value; break;
    case R_X86_64_PC32:
    case R_X86_64_PLT32: value -= SECTIONS[site->region].address + site->offset; __attribute__((fallthrough));
    case R_X86_64_32S: atoms->has_failed |= value != (int32_t)value; break;
    default: atoms->has_failed = true; return;
    }
    region_write(&atoms->sections->regions[site->region], field, (Text){(const char *)&value, field.capacity});
}

void atoms_settle(Atoms *atoms) {
    FOR_EACH (unsettled, atoms->unsettled) {
        LinkedSymbol *symbol = *unsettled;
        atoms->has_failed |= !symbol->is_defined && !LIST_EMPTY(&symbol->sites);
        const Site *site = symbol->has_moved ? LIST_FIRST(&symbol->sites) : NULL;
        for (; site; site = LIST_NEXT(site, of_symbol)) patch(atoms, site, symbol->address);
        symbol->has_moved = symbol->is_unsettled = false;
    }
    atoms->unsettled.count = 0;
}

static Block table_entry(size_t index) {
    return (Block){(uint32_t)((index + 1) * sizeof(Elf64_Sym)), sizeof(Elf64_Sym)};
}

static void release_block(Atoms *atoms, RegionKind kind, Block block) {
    if (!block.capacity) return;
    Region *region = &atoms->sections->regions[kind];
    if (kind != REGION_ZEROS) region_write(region, block, (Text){0});
    region_release(region, block);
}

// The last entry takes its place, as the table may have no gaps.
static void remove_from_table(Atoms *atoms, const Definition *definition) {
    Region *table = &atoms->sections->regions[REGION_SYMBOLS];
    Definition *last = atoms->table.items[--atoms->table.count];
    Block vacated = table_entry(last->index);
    region_write(table, table_entry(definition->index), (Text){table->bytes + vacated.offset, vacated.capacity});
    region_write(table, vacated, (Text){0});
    table->size = vacated.offset;
    last->index = definition->index;
    atoms->table.items[last->index] = last;
    release_block(atoms, REGION_NAMES, definition->name);
}

void atom_retire(Atoms *atoms, Atom *atom) {
    FOR_EACH (site, atom->sites) LIST_REMOVE(site, of_symbol);
    FOR_EACH (definition, atom->definitions) {
        if (!definition->symbol) continue;
        definition->symbol->is_defined = false;
        unsettle(atoms, definition->symbol);
    }
}

void atom_free(Atoms *atoms, Atom *atom) {
    FOR_EACH (definition, atom->definitions) {
        if (definition->symbol && definition->symbol->atom == atom) definition->symbol->atom = NULL;
        if (definition->name.capacity) remove_from_table(atoms, definition);
    }
    for (RegionKind kind = REGION_CODE; kind <= REGION_ZEROS; kind++) release_block(atoms, kind, atom->blocks[kind]);
    atoms->bytes_held -= atom->size;
    free(atom);
}

static bool is_definition(const OutputSymbol *symbol) {
    return symbol->section && (symbol->is_global || symbol->type == STT_FUNC);
}

static void *carve(char **rest, size_t size) {
    *rest += size;
    return *rest - size;
}

static Text keep_text(char **rest, Text text) {
    return text.size ? (Text){memcpy(carve(rest, text.size), text.bytes, text.size), text.size} : text;
}

// One atom being added.
typedef struct {
    Atoms *atoms;
    const Relocatable *source;
    Atom *atom;
    Atom *predecessor;              // may be NULL
    RegionKind kinds[REGION_COUNT]; // by the index of a section of the source
} Placing;

static uint32_t placed_address(const Placing *placing, const OutputSymbol *symbol) {
    RegionKind kind = placing->kinds[symbol->section->index];
    return SECTIONS[kind].address + placing->atom->blocks[kind].offset + (uint32_t)symbol->value;
}

static size_t debug_size(const DebugFunction *function) {
    return sizeof *function + sizeof *function->symbol + function->name.size + function->rows.size +
           function->frame_common.size + function->frame.size;
}

// Returns where its functions go.
static char *allocate_atom(Placing *placing) {
    const ElfWriter *elf = &placing->source->elf;
    size_t sites = 0;
    size_t definitions = 0;
    FOR_EACH (section, elf->sections) {
        FOR_EACH (relocation, (*section)->relocations) sites += relocation->symbol->is_global;
    }
    FOR_EACH (symbol, elf->symbols) definitions += is_definition(*symbol);
    size_t size = sizeof(Atom) + sites * sizeof(Site) + definitions * sizeof(Definition);
    FOR_EACH (function, placing->source->debug.functions) size += debug_size(function);

    char *rest = heap_alloc(size);
    Atom *atom = placing->atom = carve(&rest, sizeof *atom);
    *atom = (Atom){.size = size};
    atom->sites.items = carve(&rest, sites * sizeof(Site));
    atom->definitions.items = carve(&rest, definitions * sizeof(Definition));
    placing->atoms->bytes_held += size;
    return rest;
}

static void keep_functions(const Placing *placing, char *rest) {
    size_t count = placing->source->debug.functions.count;
    DebugFunction *functions = carve(&rest, count * sizeof *functions);
    OutputSymbol *symbols = carve(&rest, count * sizeof *symbols);
    for (size_t i = 0; i < count; i++) {
        DebugFunction *function = &functions[i];
        *function = placing->source->debug.functions.items[i];
        symbols[i] = (OutputSymbol){.value = placed_address(placing, function->symbol), .size = function->symbol->size};
        function->symbol = &symbols[i];
        function->name = keep_text(&rest, function->name);
        function->rows = keep_text(&rest, function->rows);
        function->frame_common = keep_text(&rest, function->frame_common);
        function->frame = keep_text(&rest, function->frame);
    }
    placing->atom->functions = (AtomFunctions){functions, count};
}

AtomFunctions atom_functions(const Atom *atom) {
    return atom->functions;
}

static Atom *find_predecessor(const Placing *placing) {
    FOR_EACH (output, placing->source->elf.symbols) {
        if (!(*output)->is_global || !(*output)->section) continue;
        const LinkedSymbol *symbol = symbol_spelled(placing->atoms, (*output)->name);
        return symbol->is_defined ? NULL : symbol->atom;
    }
    return NULL;
}

static void place_section(Placing *placing, const OutputSection *section) {
    RegionKind kind = sections_find(section->name);
    uint64_t size = elf_section_size(section);
    if (kind > REGION_ZEROS || placing->atom->blocks[kind].capacity || section->alignment > LARGEST_ALIGNMENT ||
        size > SECTIONS[kind].size_limit) {
        placing->atoms->has_failed = true;
        return;
    }
    placing->kinds[section->index] = kind;
    Region *region = &placing->atoms->sections->regions[kind];
    Block *block = &placing->atom->blocks[kind];
    Block *old = placing->predecessor ? &placing->predecessor->blocks[kind] : &(Block){0};
    if (old->capacity && size <= old->capacity && old->offset % section->alignment == 0) {
        *block = *old;
        *old = (Block){0};
    } else {
        // What has grown once is being worked on, and will grow again.
        *block = region_allocate(region, old->capacity ? size + size / 4 : size, section->alignment);
    }
    placing->atoms->has_failed |= region->size > SECTIONS[kind].size_limit;
    if (kind != REGION_ZEROS) region_write(region, *block, encoded_bytes(&section->contents));
}

// It takes over the entry of the same symbol's last definition, if there is one.
static void enter_in_table(Atoms *atoms, Definition *definition, Text name) {
    Atom *retired = definition->symbol ? definition->symbol->atom : NULL;
    for (size_t i = 0; retired && i < retired->definitions.count; i++) {
        Definition *old = &retired->definitions.items[i];
        if (old->symbol != definition->symbol) continue;
        *definition = *old;
        old->name = (Block){0};
        atoms->table.items[definition->index] = definition;
        return;
    }
    Region *names = &atoms->sections->regions[REGION_NAMES];
    definition->name = region_allocate(names, name.size + 1, 1);
    region_write(names, definition->name, name);
    definition->index = (uint32_t)atoms->table.count;
    ARRAY_PUSH(&atoms->arena, &atoms->table, definition);
    atoms->sections->regions[REGION_SYMBOLS].size += sizeof(Elf64_Sym);
}

static void define(const Placing *placing, const OutputSymbol *output) {
    Atoms *atoms = placing->atoms;
    LinkedSymbol *symbol = output->is_global ? symbol_spelled(atoms, output->name) : NULL;
    if (symbol && symbol->is_defined) {
        atoms->has_failed = true;
        return;
    }
    Definition *definition = &placing->atom->definitions.items[placing->atom->definitions.count++];
    definition->symbol = symbol;
    enter_in_table(atoms, definition, output->name);
    Elf64_Sym entry = {.st_name = definition->name.offset,
                       .st_info = ELF64_ST_INFO(STB_GLOBAL, output->type),
                       .st_shndx = (uint16_t)placing->kinds[output->section->index],
                       .st_value = placed_address(placing, output),
                       .st_size = output->size};
    region_write(&atoms->sections->regions[REGION_SYMBOLS], table_entry(definition->index),
                 (Text){(const char *)&entry, sizeof entry});
    if (!symbol) return;
    symbol->has_moved |= symbol->address != entry.st_value;
    symbol->address = (uint32_t)entry.st_value;
    symbol->atom = placing->atom;
    symbol->is_defined = true;
    unsettle(atoms, symbol);
}

static void relocate(const Placing *placing, RegionKind kind, const OutputRelocation *relocation) {
    Atom *atom = placing->atom;
    Site site = {.addend = relocation->addend,
                 .offset = atom->blocks[kind].offset + (uint32_t)relocation->offset,
                 .type = (uint16_t)relocation->type,
                 .region = (uint16_t)kind};
    if (!relocation->symbol->is_global) {
        patch(placing->atoms, &site, placed_address(placing, relocation->symbol));
        return;
    }
    LinkedSymbol *symbol = symbol_spelled(placing->atoms, relocation->symbol->name);
    Site *kept = &atom->sites.items[atom->sites.count++];
    *kept = site;
    LIST_INSERT_HEAD(&symbol->sites, kept, of_symbol);
    if (!symbol->is_defined) unsettle(placing->atoms, symbol);
    if (symbol->address && !symbol->has_moved) patch(placing->atoms, kept, symbol->address);
}

Atom *atom_add(Atoms *atoms, const Relocatable *source) {
    Placing placing = {.atoms = atoms, .source = source};
    char *rest = allocate_atom(&placing);
    placing.predecessor = find_predecessor(&placing);
    FOR_EACH (section, source->elf.sections) place_section(&placing, *section);
    if (atoms->has_failed) return placing.atom;

    keep_functions(&placing, rest);
    FOR_EACH (symbol, source->elf.symbols) {
        if (is_definition(*symbol)) define(&placing, *symbol);
    }
    FOR_EACH (section, source->elf.sections) {
        FOR_EACH (relocation, (*section)->relocations) relocate(&placing, placing.kinds[(*section)->index], relocation);
    }
    return placing.atom;
}
