#include "queries/ownership/flow/liveness.h"

typedef struct {
    uint32_t event;
    bool is_use; // else it replaces the whole value
} Mention;

typedef struct {
    Array(Mention) mentions;
    // The blocks at whose ends it is live, as the ranks at which that starts and stops being so.
    Indexes changes;
    bool is_solved;
} History;

struct Liveness {
    const Graph *graph;
    Arena *arena;
    History *histories;
    size_t count;
    uint32_t *stamps; // by rank: one more than the last variable that was found live at the block's end
    Indexes work;
};

static void mention(Liveness *liveness, PlaceId place, uint32_t event, bool is_use) {
    if (!place) return;
    History *history = &liveness->histories[place_at(&liveness->graph->places, place)->variable];
    ARRAY_PUSH(liveness->arena, &history->mentions, (Mention){event, is_use});
}

Liveness *liveness_create(const Graph *graph) {
    Arena *arena = graph->places.arena;
    Liveness *liveness = ARENA_NEW(arena, Liveness, 1);
    *liveness = (Liveness){.graph = graph, .arena = arena, .count = graph->variables.count};
    liveness->histories = ARENA_NEW(arena, History, liveness->count);
    liveness->stamps = ARENA_NEW(arena, uint32_t, graph->order.count + 1);
    for (uint32_t index = 0; index < graph->events.count; index++) {
        const Event *event = &graph->events.items[index];
        bool replaces = event->kind == EVENT_DECLARE;
        if (event->kind == EVENT_WRITE) {
            mention(liveness, event->other, index, true);
            replaces = !place_at(&graph->places, event->place)->parent && !(event->flags & EVENT_IS_PARTIAL);
        }
        for (uint32_t argument = 0; argument < event->count; argument++)
            mention(liveness, graph->arguments.items[event->first + argument], index, true);
        mention(liveness, event->place, index, !replaces);
    }
    return liveness;
}

// The first mention from a point to the end of its block, or NULL.
static const Mention *next_mention(const Liveness *liveness, uint32_t variable, Point point) {
    const History *history = &liveness->histories[variable];
    size_t low = 0;
    for (size_t high = history->mentions.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (history->mentions.items[middle].event < point.event)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == history->mentions.count) return NULL;
    const Mention *found = &history->mentions.items[low];
    return found->event < liveness->graph->blocks.items[point.block].end ? found : NULL;
}

static Point start_of(const Liveness *liveness, uint32_t block) {
    return (Point){block, liveness->graph->blocks.items[block].first};
}

// Walks back from each block that uses the variable before replacing it.
static void solve(Liveness *liveness, uint32_t variable) {
    const Graph *graph = liveness->graph;
    History *history = &liveness->histories[variable];
    history->is_solved = true;
    uint32_t previous = UINT32_MAX;
    FOR_EACH (found, history->mentions) {
        uint32_t block = graph->events.items[found->event].block;
        if (block != previous && found->is_use) ARRAY_PUSH(liveness->arena, &liveness->work, block);
        previous = block;
    }
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    while (liveness->work.count) {
        const Block *block = &graph->blocks.items[liveness->work.items[--liveness->work.count]];
        FOR_EACH (before, block->predecessors) {
            uint32_t rank = graph->blocks.items[*before].rank;
            if (liveness->stamps[rank] == variable + 1) continue;
            liveness->stamps[rank] = variable + 1;
            lowest = rank < lowest ? rank : lowest;
            highest = rank > highest ? rank : highest;
            if (!next_mention(liveness, variable, start_of(liveness, *before)))
                ARRAY_PUSH(liveness->arena, &liveness->work, *before);
        }
    }
    for (uint32_t rank = lowest; rank <= highest + 1; rank++) {
        bool is_live = liveness->stamps[rank] == variable + 1;
        if (is_live != history->changes.count % 2) ARRAY_PUSH(liveness->arena, &history->changes, rank);
    }
}

bool liveness_holds(Liveness *liveness, uint32_t variable, Point point) {
    const Mention *next = next_mention(liveness, variable, point);
    if (next) return next->is_use;
    const History *history = &liveness->histories[variable];
    if (!history->is_solved) solve(liveness, variable);
    uint32_t rank = liveness->graph->blocks.items[point.block].rank;
    size_t passed = 0;
    for (size_t high = history->changes.count; passed < high;) {
        size_t middle = passed + (high - passed) / 2;
        if (history->changes.items[middle] <= rank)
            passed = middle + 1;
        else
            high = middle;
    }
    return passed % 2;
}

const Event *liveness_next_use(Liveness *liveness, uint32_t variable, const Event *after) {
    const Graph *graph = liveness->graph;
    if (variable >= liveness->count) return NULL;
    Array(Point) queue = {0};
    Map seen = {0};
    ARRAY_PUSH(liveness->arena, &queue, (Point){after->block, after - graph->events.items + 1});
    for (size_t index = 0; index < queue.count; index++) {
        Point point = queue.items[index];
        if (!liveness_holds(liveness, variable, point)) continue;
        const Mention *next = next_mention(liveness, variable, point);
        if (next) return &graph->events.items[next->event];
        FOR_EACH (block, graph->blocks.items[point.block].successors) {
            if (map_add(liveness->arena, &seen, (uint64_t)*block + 1))
                ARRAY_PUSH(liveness->arena, &queue, start_of(liveness, *block));
        }
    }
    return NULL;
}
