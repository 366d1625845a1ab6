// The edges of the graph. Each is stored twice: in the reader's reads, and in the source's dependents.
#include "core/engine/steps.h"

#include <stdlib.h>

static void unlink_read(Engine *engine, Edge read) {
    Node *source = engine->nodes.items[read.node];
    Edge last = source->dependents[--source->dependent_count];
    source->dependents[read.twin] = last;
    engine->nodes.items[last.node]->reads[last.twin].twin = read.twin;
}

static void link_read(Engine *engine, Node *reader, OpenRead read) {
    Node *source = read.node;
    if (source->dependent_count == source->dependent_capacity) {
        // 3, 7, 15, ...: sizes that malloc serves without waste.
        uint32_t capacity = source->dependent_capacity ? (source->dependent_capacity * 2) + 1 : 3;
        source->dependents = heap_resize(source->dependents, capacity * sizeof(Edge));
        engine->bytes_held += (capacity - source->dependent_capacity) * sizeof(Edge);
        source->dependent_capacity = capacity;
    }
    source->dependents[source->dependent_count] = (Edge){reader->number, read.part, reader->read_count};
    reader->reads[reader->read_count++] = (Edge){source->number, read.part, source->dependent_count++};
}

static bool is_same_read(Edge stored, OpenRead open) {
    return stored.node == open.node->number && stored.part == open.part;
}

void engine_drop_reads(Engine *engine, Node *node) {
    engine->bytes_held -= node->read_count * sizeof(Edge);
    while (node->read_count) unlink_read(engine, node->reads[--node->read_count]);
    free(node->reads);
    node->reads = NULL;
}

void engine_store_reads(Engine *engine, Node *node) {
    size_t first = engine->frame->first_read;
    size_t count = engine->reads.count - first;
    size_t old_count = node->read_count;

    // A query that runs again mostly reads what it read before, and those edges stay.
    size_t same = 0;
    while (same < count && same < old_count && is_same_read(node->reads[same], engine->reads.items[first + same])) {
        same++;
    }
    while (node->read_count > same) unlink_read(engine, node->reads[--node->read_count]);

    if (count != old_count) {
        node->reads = heap_resize(node->reads, count * sizeof(Edge));
        engine->bytes_held += count * sizeof(Edge);
        engine->bytes_held -= old_count * sizeof(Edge);
    }
    for (size_t i = same; i < count; i++) link_read(engine, node, engine->reads.items[first + i]);
}
