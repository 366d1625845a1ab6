// What a query says beside its result: collected on the engine's stacks while it runs, then stored in one block.
#include "core/base/invariant.h"
#include "core/engine/steps.h"

#include <stdlib.h>
#include <string.h>

struct StoredNotes {
    Fingerprint fingerprint;
    SharedCycle *cycle;
    size_t size;
    size_t adopted_count;
    QueryRef adopted[]; // followed by the bytes
};

bool engine_in_query(const Engine *engine) {
    return engine->frame && engine->frame->node;
}

void engine_note(Engine *engine, const void *bytes, size_t size) {
    INVARIANT(engine_in_query(engine));
    INVARIANT(size % sizeof(uint64_t) == 0);
    if (!size) return;
    ARRAY_RESERVE(&engine->arena, &engine->note_words, size / sizeof(uint64_t));
    memcpy(engine->note_words.items + engine->note_words.count, bytes, size);
    engine->note_words.count += size / sizeof(uint64_t);
}

size_t engine_noted_size(Engine *engine) {
    return (engine->note_words.count - engine->frame->first_note_word) * sizeof(uint64_t);
}

void engine_adopt(Engine *engine, QueryRef query) {
    INVARIANT(engine_in_query(engine));
    ARRAY_PUSH(&engine->arena, &engine->adopted, query);
}

static size_t block_size(size_t size, size_t adopted_count) {
    return sizeof(StoredNotes) + (adopted_count * sizeof(QueryRef)) + size;
}

static StoredNotes *collect(Engine *engine, SharedCycle *cycle) {
    const Frame *frame = engine->frame;
    size_t size = engine_noted_size(engine);
    size_t adopted_count = engine->adopted.count - frame->first_adopted;
    if (!size && !adopted_count && !cycle) return NULL;

    StoredNotes *notes = heap_alloc(block_size(size, adopted_count));
    engine->bytes_held += block_size(size, adopted_count);
    *notes = (StoredNotes){.cycle = cycle, .size = size, .adopted_count = adopted_count};
    void *bytes = notes->adopted + adopted_count;
    size_t adopted_size = adopted_count * sizeof(QueryRef);
    if (adopted_size) memcpy(notes->adopted, engine->adopted.items + frame->first_adopted, adopted_size);
    if (size) memcpy(bytes, engine->note_words.items + frame->first_note_word, size);
    fingerprint_add(&notes->fingerprint, notes->adopted, adopted_size);
    fingerprint_add(&notes->fingerprint, bytes, size);
    if (cycle) {
        cycle->holders++;
        FINGERPRINT_VALUE(&notes->fingerprint, cycle->cycle.fingerprint);
    }
    return notes;
}

static Fingerprint fingerprint_of(const StoredNotes *notes) {
    return notes ? notes->fingerprint : (Fingerprint){0};
}

bool engine_store_notes(Engine *engine, Node *node, SharedCycle *cycle) {
    StoredNotes *notes = collect(engine, cycle);
    bool changed = !fingerprint_equal(fingerprint_of(notes), fingerprint_of(node->notes));
    engine_free_notes(engine, node->notes);
    node->notes = notes;
    return changed;
}

void engine_free_notes(Engine *engine, StoredNotes *notes) {
    if (!notes) return;
    if (notes->cycle) engine_release_cycle(engine, notes->cycle);
    engine->bytes_held -= block_size(notes->size, notes->adopted_count);
    free(notes);
}

Notes engine_notes_of(const Node *node) {
    const StoredNotes *notes = node->notes;
    if (!notes) return (Notes){0};
    return (Notes){
        .bytes = notes->adopted + notes->adopted_count,
        .size = notes->size,
        .adopted = {notes->adopted, notes->adopted_count},
        .cycle = notes->cycle ? &notes->cycle->cycle : NULL,
    };
}
