// Memory owned by a result. Most results keep a few small blocks or none, so an arena's chunk each would be waste.
#include "core/base/invariant.h"
#include "core/engine/steps.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

struct KeptBlock {
    KeptBlock *next;
    size_t size;
    alignas(max_align_t) char bytes[];
};

void *engine_keep(Engine *engine, const void *bytes, size_t size) {
    INVARIANT(engine->frame);
    if (!size) return NULL;
    size_t total = sizeof(KeptBlock) + size;
    KeptBlock *block = bytes ? heap_alloc(total) : heap_zeroed(1, total);
    if (bytes) memcpy(block->bytes, bytes, size);
    KeptBlock **owner = engine->frame->node ? &engine->frame->kept : &engine->kept_by_request;
    block->next = *owner;
    block->size = total;
    *owner = block;
    engine->bytes_held += total;
    return block->bytes;
}

void engine_free_kept(Engine *engine, KeptBlock *blocks) {
    while (blocks) {
        KeptBlock *next = blocks->next;
        engine->bytes_held -= blocks->size;
        free(blocks);
        blocks = next;
    }
}
