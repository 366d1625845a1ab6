#include "lower/link/image/image.h"

#include "lower/link/image/atoms.h"
#include "lower/link/image/debug_blocks.h"
#include "lower/link/image/publish.h"

#include <stdlib.h>

enum { TOLERATED_WASTE = 256 << 10, TOLERATED_NAMES = 4096 };

typedef struct {
    Fingerprint version;
    Atom *atom; // NULL while it is being replaced
} UnitAtom;

struct ImageUnit {
    CacheKey key;
    bool is_linked;     // it is among the image's units
    uint64_t last_link; // that it was part of
    UnitAtom *atoms;    // on the heap: those of its code, then those of its data
    size_t atom_count;
    DebugBlocks debug;
};

struct Image {
    Sections sections;
    Atoms atoms;
    Publisher publisher;
    Arena arena;
    Array(ImageUnit *) units; // all that it has ever had
    Map unit_numbers;         // from an identity, plus one
    size_t linked_unit_count;
    uint64_t link_count;
};

bool image_suits(const Link *link) {
    const LowerOptions *options = link->options;
    return !link->uses_c_library && options->platform == platform_host() && link->target->elf_machine == EM_X86_64 &&
           !options->optimize && !options->always_uses_lld;
}

Image *image_create(void) {
    Image *image = heap_zeroed(1, sizeof *image);
    atoms_begin(&image->atoms, &image->sections);
    return image;
}

void image_destroy(Image *image) {
    publisher_end(&image->publisher);
    FOR_EACH (unit, image->units) {
        for (size_t i = 0; i < (*unit)->atom_count; i++) free((*unit)->atoms[i].atom);
        free((*unit)->atoms);
    }
    atoms_end(&image->atoms);
    for (RegionKind kind = 0; kind < REGION_COUNT; kind++) region_destroy(&image->sections.regions[kind]);
    arena_free(&image->arena);
    free(image);
}

size_t image_bytes_held(const Image *image) {
    size_t bytes = sizeof *image + image->atoms.bytes_held + image->units.count * sizeof(ImageUnit);
    for (RegionKind kind = 0; kind < REGION_COUNT; kind++) bytes += image->sections.regions[kind].bytes_capacity;
    return bytes;
}

bool image_is_wasteful(const Image *image) {
    uint64_t size = 0;
    uint64_t unused = 0;
    for (RegionKind kind = 0; kind < REGION_COUNT; kind++) {
        if (kind == REGION_ZEROS) continue;
        size += image->sections.regions[kind].size;
        unused += image->sections.regions[kind].free_size;
    }
    size_t names = image->atoms.symbols.count + image->units.count;
    size_t live_names = image->atoms.table.count + image->linked_unit_count;
    return unused > size / 2 + TOLERATED_WASTE || names > 2 * live_names + TOLERATED_NAMES;
}

static ImageUnit *unit_identified(Image *image, Fingerprint identity) {
    for (uint64_t key = identity.low | 1;; key += 2) {
        uint64_t *number = map_slot(&image->arena, &image->unit_numbers, key);
        if (!*number) {
            ARRAY_PUSH(&image->arena, &image->units, ARENA_NEW(&image->arena, ImageUnit, 1));
            *number = image->units.count;
            image->units.items[*number - 1]->key.identity = identity;
        }
        ImageUnit *unit = image->units.items[*number - 1];
        if (fingerprint_equal(unit->key.identity, identity)) return unit;
    }
}

static bool is_current(const LinkUnit *unit) {
    return unit->linked->is_linked && fingerprint_equal(unit->linked->key.version, unit->key.version);
}

bool image_recall(Image *image, Arena *arena, LinkUnit *unit) {
    unit->linked = unit_identified(image, unit->key.identity);
    if (is_current(unit)) return true;
    for (size_t i = 0; i < unit->linked->atom_count; i++) {
        *map_slot(arena, &unit->atom_numbers, unit->linked->atoms[i].version.low | 1) = i + 1;
    }
    return false;
}

// A function that has moved in its file is placed again, with a new Origin and new rows, where it was.
static Fingerprint function_version(const PlacedFunction *placed) {
    Fingerprint version = placed->function->fingerprint;
    version.high += placed->first_line;
    return version;
}

// NULL if the unit had no such atom.
static UnitAtom *find_atom(const LinkUnit *unit, Fingerprint version) {
    uint64_t number = map_get(&unit->atom_numbers, version.low | 1);
    return number && fingerprint_equal(unit->linked->atoms[number - 1].version, version)
               ? &unit->linked->atoms[number - 1]
               : NULL;
}

bool image_recall_function(const LinkUnit *unit, const PlacedFunction *placed) {
    return find_atom(unit, function_version(placed)) != NULL;
}

// One call of image_update.
typedef struct {
    Image *image;
    const Link *link;
    Arena scratch;
    Array(const LinkUnit *) changed;
    Array(Atom *) retired;
} Update;

static Fingerprint member_version(const LinkUnit *unit, size_t index) {
    if (index >= unit->code.count) return unit->data.items[index - unit->code.count].data->fingerprint;
    const Place *place = unit->code.items[index].places;
    return place ? function_version(place->placed) : unit->key.identity;
}

// Retires the atoms that the unit still holds, and gives it others.
static void replace_atoms(Update *update, ImageUnit *unit, UnitAtom *atoms, size_t count) {
    for (size_t i = 0; i < unit->atom_count; i++) {
        if (!unit->atoms[i].atom) continue;
        atom_retire(&update->image->atoms, unit->atoms[i].atom);
        ARRAY_PUSH(update->link->arena, &update->retired, unit->atoms[i].atom);
    }
    free(unit->atoms);
    unit->atoms = atoms;
    unit->atom_count = count;
}

static void keep_unchanged_atoms(Update *update, const LinkUnit *unit) {
    size_t count = unit->code.count + unit->data.count;
    UnitAtom *atoms = heap_zeroed(count, sizeof *atoms);
    for (size_t i = 0; i < count; i++) {
        atoms[i].version = member_version(unit, i);
        UnitAtom *old = find_atom(unit, atoms[i].version);
        if (!old) continue;
        atoms[i].atom = old->atom;
        old->atom = NULL;
    }
    replace_atoms(update, unit->linked, atoms, count);
    update->image->linked_unit_count += !unit->linked->is_linked;
    unit->linked->is_linked = true;
    unit->linked->key = unit->key;
    ARRAY_PUSH(update->link->arena, &update->changed, unit);
}

static void remove_absent_units(Update *update) {
    Image *image = update->image;
    if (image->linked_unit_count == update->link->units.count) return;
    FOR_EACH (each, image->units) {
        ImageUnit *unit = *each;
        if (!unit->is_linked || unit->last_link == image->link_count) continue;
        replace_atoms(update, unit, NULL, 0);
        debug_blocks_write(&image->sections, &unit->debug, update->link, &(DebugUnit){0}, &update->scratch);
        unit->is_linked = false;
        image->linked_unit_count--;
    }
}

static Atom *add_atom(Update *update, const LinkUnit *unit, size_t index) {
    ArenaMark mark = arena_mark(&update->scratch);
    Relocatable source = relocatable_begin(update->link, &update->scratch);
    if (index < unit->code.count) {
        relocatable_add_code(&source, &unit->code.items[index]);
    } else {
        relocatable_add_data(&source, unit->data.items[index - unit->code.count].data);
    }
    Atom *atom = atom_add(&update->image->atoms, &source);
    arena_rewind(&update->scratch, mark);
    return atom;
}

static void add_missing_atoms(Update *update, const LinkUnit *unit) {
    Arena *scratch = &update->scratch;
    ArenaMark mark = arena_mark(scratch);
    DebugUnit debug = {0};
    ARRAY_RESERVE(scratch, &debug.functions, unit->code.count);
    for (size_t i = 0; i < unit->linked->atom_count && !update->image->atoms.has_failed; i++) {
        UnitAtom *slot = &unit->linked->atoms[i];
        if (!slot->atom) slot->atom = add_atom(update, unit, i);
        AtomFunctions functions = atom_functions(slot->atom);
        FOR_EACH (function, functions) ARRAY_PUSH(scratch, &debug.functions, *function);
        if (functions.count && !debug.files.count) ARRAY_PUSH(scratch, &debug.files, unit->code.items[i].places->file);
    }
    debug_blocks_write(&update->image->sections, &unit->linked->debug, update->link, &debug, scratch);
    arena_rewind(scratch, mark);
}

static uint64_t entry_point(Image *image) {
    return atoms_address_of(&image->atoms, TEXT("_start"));
}

// All that goes is retired before anything is added, since a symbol may pass from one unit to another.
bool image_update(Image *image, const Link *link) {
    Update update = {.image = image, .link = link};
    image->link_count++;
    FOR_EACH (unit, link->units) {
        unit->linked->last_link = image->link_count;
        if (!is_current(unit)) keep_unchanged_atoms(&update, unit);
    }
    remove_absent_units(&update);
    FOR_EACH (unit, update.changed) add_missing_atoms(&update, *unit);
    FOR_EACH (atom, update.retired) atom_free(&image->atoms, *atom);
    atoms_settle(&image->atoms);
    arena_free(&update.scratch);
    for (RegionKind kind = REGION_CODE; kind < REGION_COUNT; kind++) {
        image->atoms.has_failed |= image->sections.regions[kind].size > SECTIONS[kind].size_limit;
    }
    return !image->atoms.has_failed && entry_point(image);
}

LowerResult image_publish(Image *image, const Link *link) {
    bool has_moved = sections_write_headers(&image->sections, entry_point(image));
    return publish(&image->publisher, &image->sections, has_moved, link);
}
