#include "lower/link/image/debug_blocks.h"

#include "lower/object/dwarf.h"

enum { LENGTH_SIZE = 4, PADDING_SIZE = 1 + LENGTH_SIZE, SMALLEST_BLOCK = 32 };

// The start of an entry that describes nothing, for each section whose entries begin with their length.
// clang-format off
static const char NO_LINES[] = {
    DWARF_VERSION, 0,  20, 0, 0, 0,  1, 1, true, 0, 1, 13,  0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1,  0, 0};
static const char NO_ENTRIES[] = {DWARF_VERSION, 0,  0, 0, 0, 0,  sizeof(uint64_t)};
static const char NO_FRAMES[] = {-1, -1, -1, -1,  1, 0, 1, 1, 0};
// clang-format on
static const Text EMPTY_ENTRIES[REGION_COUNT] = {
    [REGION_DEBUG_ENTRIES] = {NO_ENTRIES, sizeof NO_ENTRIES},
    [REGION_LINES] = {NO_LINES, sizeof NO_LINES},
    [REGION_FRAMES] = {NO_FRAMES, sizeof NO_FRAMES},
};

static void lengthen_last_entry(Encoder *contents, size_t capacity) {
    size_t last = 0;
    for (Decoder entries = {contents->target, encoded_bytes(contents)}; entries.rest.size;) {
        last = contents->buffer.size - entries.rest.size;
        decode_bytes(&entries, decode_fixed(&entries, LENGTH_SIZE));
    }
    encode_fixed_at(contents, last, capacity - last - LENGTH_SIZE, LENGTH_SIZE);
}

// The rest of a block is zeros, which among frame instructions do nothing.
static void pad(Encoder *contents, RegionKind kind, size_t capacity, bool is_empty) {
    size_t room = capacity - contents->buffer.size;
    if (kind == REGION_LINES) {
        encode_zeros(contents, room);
        memset(contents->buffer.bytes + capacity - room, DW_LNS_set_basic_block, room);
    } else if (kind == REGION_DEBUG_ENTRIES) {
        if (!is_empty) contents->buffer.size--; // the zero that ends the unit's children comes after the padding
        encode_fixed(contents, is_empty ? ABBREVIATION_EMPTY_UNIT : ABBREVIATION_PADDING, 1);
        encode_fixed(contents, room - PADDING_SIZE, LENGTH_SIZE);
    }
}

static void fill(Sections *sections, RegionKind kind, Block block, Encoder *contents) {
    if (EMPTY_ENTRIES[kind].size) {
        bool is_empty = !contents->buffer.size;
        if (is_empty) {
            encode_fixed(contents, EMPTY_ENTRIES[kind].size, LENGTH_SIZE);
            encode_bytes(contents, EMPTY_ENTRIES[kind]);
        }
        lengthen_last_entry(contents, block.capacity);
        pad(contents, kind, block.capacity, is_empty);
    }
    region_write(&sections->regions[kind], block, encoded_bytes(contents));
}

static void resize(Sections *sections, RegionKind kind, Block *block, uint64_t size, const ElfWriter *elf) {
    if (size && size + PADDING_SIZE <= block->capacity) return;
    if (block->capacity) {
        fill(sections, kind, *block, &(Encoder){elf->target, {.arena = elf->arena}});
        region_release(&sections->regions[kind], *block);
    }
    // Some room even at first, or a function added to a file would often leave four blocks unused.
    *block = size ? region_allocate(&sections->regions[kind], size + size / 32 + SMALLEST_BLOCK, 1) : (Block){0};
}

void debug_blocks_write(Sections *sections, DebugBlocks *blocks, const Link *link, const DebugUnit *unit,
                        Arena *scratch) {
    ElfWriter elf = {.target = link->target, .arena = scratch};
    if (unit->functions.count) debug_information_write(&elf, link->options, unit);
    uint64_t sizes[REGION_COUNT] = {0};
    RegionKind kinds[REGION_COUNT] = {0};
    FOR_EACH (section, elf.sections) {
        RegionKind kind = sections_find((*section)->name);
        INVARIANT(kind < REGION_COUNT && (*section)->index < REGION_COUNT);
        kinds[(*section)->index] = kind;
        sizes[kind] = elf_section_size(*section);
    }
    // All units have the same abbreviations, and share them.
    blocks->blocks[REGION_ABBREVIATIONS] = (Block){0, (uint32_t)sizes[REGION_ABBREVIATIONS]};
    if (sizes[REGION_ABBREVIATIONS]) sections->regions[REGION_ABBREVIATIONS].size = sizes[REGION_ABBREVIATIONS];
    for (RegionKind kind = REGION_DEBUG_ENTRIES; kind <= REGION_FRAMES; kind++) {
        resize(sections, kind, &blocks->blocks[kind], sizes[kind], &elf);
    }
    FOR_EACH (each, elf.sections) {
        OutputSection *section = *each;
        FOR_EACH (relocation, section->relocations) {
            uint64_t start = blocks->blocks[kinds[relocation->symbol->section->index]].offset;
            encode_fixed_at(&section->contents, relocation->offset, start + (uint64_t)relocation->addend, LENGTH_SIZE);
        }
        RegionKind kind = kinds[section->index];
        if (sizes[kind]) fill(sections, kind, blocks->blocks[kind], &section->contents);
    }
}
