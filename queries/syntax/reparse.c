// The stretches whose text has changed are parsed with a neighbour on each side. The one before may have looked ahead
// into them. The one after is a witness: if it still begins a stretch, the rest of the file parses as it did.
#include "queries/syntax/reparse.h"

typedef struct {
    Arena *arena;
    const ParsedFile *old;
    const ParsedFile *part;
    uint32_t start;   // of what is replaced
    uint32_t old_end; // of that; UINT32_MAX if nothing follows
    uint32_t new_end;
    uint32_t shift;
} Splice;

static bool stands_at(const Stretch *stretch, Text source, int64_t start) {
    size_t size = stretch[1].start - stretch->start;
    if (start < 0 || (size_t)start + size > source.size) return false;
    Fingerprint text = {0};
    fingerprint_add(&text, source.bytes + start, size);
    return fingerprint_equal(text, stretch->text);
}

static void splice_errors(const Splice *splice, ParsedFile *file) {
    Array(SyntaxError) errors = {0};
    FOR_EACH (error, splice->old->errors) {
        if (error->start < splice->start) ARRAY_PUSH(splice->arena, &errors, *error);
    }
    FOR_EACH (error, splice->part->errors) {
        if (error->start < splice->new_end) ARRAY_PUSH(splice->arena, &errors, *error);
    }
    FOR_EACH (error, splice->old->errors) {
        if (error->start < splice->old_end) continue;
        SyntaxError moved = *error;
        moved.start += splice->shift;
        moved.end += splice->shift;
        moved.related_start += moved.related.hash ? splice->shift : 0;
        moved.related_end += moved.related.hash ? splice->shift : 0;
        ARRAY_PUSH(splice->arena, &errors, moved);
    }
    file->errors.items = errors.items;
    file->errors.count = errors.count;
}

static void splice_lines(const Splice *splice, ParsedFile *file) {
    uint32_t *starts =
        ARENA_NEW(splice->arena, uint32_t, splice->old->line_starts.count + splice->part->line_starts.count);
    size_t count = 0;
    FOR_EACH (start, splice->old->line_starts) {
        if (*start < splice->start) starts[count++] = *start;
    }
    FOR_EACH (start, splice->part->line_starts) {
        if (*start < splice->new_end) starts[count++] = *start;
    }
    FOR_EACH (start, splice->old->line_starts) {
        if (*start >= splice->old_end) starts[count++] = *start + splice->shift;
    }
    file->line_starts.items = starts;
    file->line_starts.count = count;
}

static void splice_stretches(const Splice *splice, Reparse *reparse) {
    Stretches old = splice->old->stretches;
    Stretch *all = ARENA_NEW(splice->arena, Stretch, old.count + splice->part->stretches.count);
    size_t count = 0;
    FOR_EACH (stretch, old) {
        if (stretch->start < splice->start) all[count++] = *stretch;
    }
    FOR_EACH (stretch, splice->part->stretches) {
        if (stretch->start >= splice->new_end) break;
        all[count++] = (Stretch){stretch->start, stretch->first_item + (uint32_t)reparse->items_before, stretch->text};
    }
    size_t item_count = reparse->items_before + reparse->file.items.count + reparse->items_after;
    uint32_t items_gained = (uint32_t)item_count - old.items[old.count - 1].first_item;
    FOR_EACH (stretch, old) {
        if (stretch->start < splice->old_end) continue;
        all[count++] = (Stretch){stretch->start + splice->shift, stretch->first_item + items_gained, stretch->text};
    }
    reparse->file.stretches = (Stretches){all, count};
}

// Replaces the old stretches from `first` up to `witness`, which may be the end. False if the edit reaches further.
static bool replace(Interner *interner, Text source, Splice splice, const Stretch *first, const Stretch *witness,
                    Reparse *reparse) {
    const Stretch *end = &splice.old->stretches.items[splice.old->stretches.count - 1];
    bool has_witness = witness < end;
    splice.shift = (uint32_t)source.size - end->start;
    splice.start = first->start;
    splice.old_end = has_witness ? witness->start : UINT32_MAX;
    splice.new_end = has_witness ? witness->start + splice.shift : UINT32_MAX;
    ParsedFile part = parse_file_part(interner, splice.arena, source, first->start,
                                      (has_witness ? witness + 1 : end)->start + splice.shift);
    splice.part = &part;
    bool holds = part.stretches.count && !has_witness;
    FOR_EACH (stretch, part.stretches) {
        if (stretch->start != splice.new_end) continue;
        part.items.count = stretch->first_item;
        holds = true;
    }
    if (!holds) return false;
    *reparse = (Reparse){part, first->first_item, end->first_item - witness->first_item, splice.shift};
    splice_errors(&splice, &reparse->file);
    splice_lines(&splice, &reparse->file);
    splice_stretches(&splice, reparse);
    return true;
}

Reparse reparse_file(Interner *interner, Arena *arena, Text source, const ParsedFile *old) {
    if (old->stretches.count && source.size && source.size <= PARSE_SIZE_LIMIT) {
        const Stretch *end = &old->stretches.items[old->stretches.count - 1];
        const Stretch *changed = old->stretches.items;
        while (changed + 1 < end && stands_at(changed, source, changed->start)) changed++;
        int64_t growth = (int64_t)source.size - end->start;
        const Stretch *witness = end;
        // What has moved to the top of the file is no witness, as a stretch begins there whatever it holds.
        while (witness - 1 > changed && witness[-1].start + growth > changed->start &&
               stands_at(witness - 1, source, witness[-1].start + growth))
            witness--;
        const Stretch *first = changed - (changed > old->stretches.items);
        Reparse reparse;
        bool saves_work = first->start || witness < end;
        if (saves_work && replace(interner, source, (Splice){.arena = arena, .old = old}, first, witness, &reparse))
            return reparse;
    }
    return (Reparse){.file = parse_file(interner, arena, source)};
}
