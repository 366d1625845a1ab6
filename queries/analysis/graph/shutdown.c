// Which statics are destroyed after `main` returns, and in what order.
#include "queries/analysis/graph/graph.h"

#include "queries/analysis/analysis.h"
#include "queries/ir/generated/generated.h"

#include <stdlib.h>

static bool is_observable(Db *db, TypeId type, Map *seen) {
    if (!type.hash || !type_has(db, type, TRAIT_END_IS_OBSERVABLE) || !map_add(db_scratch(db), seen, type.hash))
        return false;
    const Type *head = type_of(db, type);
    if (head->core == CORE_ERROR || head->core == CORE_ANY || head->depth > TYPE_NESTING_LIMIT) return true;
    if (head->core || head->kind == TYPE_ARRAY) {
        for (size_t i = 0; i < head->count; i++) {
            if (is_observable(db, head->arguments[i], seen)) return true;
        }
        return false;
    }
    if (head->kind != TYPE_PAYLOAD && shape_of(db, type)->destructor.hash) return true;
    if (head->kind == TYPE_NAMED) return is_observable(db, type_base(db, type), seen);
    for (size_t i = 0; i < type_part_count(db, type); i++) {
        if (is_observable(db, type_part(db, type, i), seen)) return true;
    }
    return false;
}

bool shutdown_is_observable(Db *db, TypeId type) {
    return is_observable(db, type, &(Map){0});
}

InstanceList compute_shutdown_uses(Db *db, InstanceId key) {
    Array(Reference) pending = {0};
    Array(InstanceId) used = {0};
    Map seen = {0};
    *map_slot(db_scratch(db), &seen, key.hash) = true;
    PUSH(db, &pending, (Reference){key, REFERENCE_FUNCTION});
    TypeId type = static_value(db, key)->type;
    if (type.hash) PUSH(db, &pending, (Reference){ir_destructor(db, type), REFERENCE_FUNCTION});
    while (pending.count) {
        const References *references = live_references(db, pending.items[--pending.count]);
        if (references->flags & REFERENCES_TOO_DEEP) break;
        FOR_EACH (edge, references->edges) {
            if (edge->kind == REFERENCE_IMPORT || !map_add(db_scratch(db), &seen, edge->instance.hash)) continue;
            Reference target = {edge->instance, edge->kind};
            if (live_references(db, target)->flags & REFERENCES_NEED_DESTRUCTION) {
                PUSH(db, &used, edge->instance);
            } else {
                PUSH(db, &pending, target);
            }
        }
    }
    InstanceList list;
    KEEP(db, list, used);
    return list;
}

typedef struct {
    InstanceId instance;
    Text name;
    size_t users; // that are not destroyed yet
    bool is_destroyed;
} Candidate;

static int names_descending(const void *left, const void *right) {
    return text_compare(((const Candidate *)right)->name, ((const Candidate *)left)->name);
}

// The first from `ready` on that has no users left. Where statics use one another there is none, and the name decides.
static size_t next_candidate(const Candidate *candidates, size_t count, size_t ready) {
    while (ready < count && (candidates[ready].is_destroyed || candidates[ready].users)) ready++;
    if (ready < count) return ready;
    for (ready = 0; candidates[ready].is_destroyed;) ready++;
    return ready;
}

InstanceId shutdown_function(Db *db, InstanceList statics) {
    if (!statics.count) return generated_shutdown(db, NULL, 0);
    Candidate *candidates = ARENA_NEW(db_scratch(db), Candidate, statics.count);
    for (size_t i = 0; i < statics.count; i++)
        candidates[i] = (Candidate){.instance = statics.items[i], .name = instance_symbol_text(db, statics.items[i])};
    qsort(candidates, statics.count, sizeof *candidates, names_descending);
    Map positions = {0};
    for (size_t i = 0; i < statics.count; i++)
        *map_slot(db_scratch(db), &positions, candidates[i].instance.hash) = i + 1;
    FOR_EACH (user, statics) {
        FOR_EACH (used, *shutdown_uses(db, *user)) {
            size_t position = map_get(&positions, used->hash);
            if (position) candidates[position - 1].users++;
        }
    }
    InstanceId *order = ARENA_NEW(db_scratch(db), InstanceId, statics.count);
    for (size_t done = 0, ready = 0; done < statics.count; done++) {
        ready = next_candidate(candidates, statics.count, ready);
        candidates[ready].is_destroyed = true;
        order[done] = candidates[ready].instance;
        FOR_EACH (used, *shutdown_uses(db, order[done])) {
            size_t position = map_get(&positions, used->hash);
            if (position && !--candidates[position - 1].users && position - 1 < ready) ready = position - 1;
        }
    }
    return generated_shutdown(db, order, statics.count);
}
