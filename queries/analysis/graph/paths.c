// Looking members up, and naming the way to them.
#include "queries/analysis/graph/graph.h"

#include "queries/ir/generated/generated.h"

enum { STEPS_AT_EACH_END = 4 };

LiveIndex live_index(Db *db, LiveKey key) {
    LiveIndex index = {.set = live_set(db, key)};
    LiveMembers members = index.set->members;
    for (size_t i = 0; i < members.count; i++) {
        *map_slot(db_scratch(db), &index.positions, members.items[i].instance.hash) = i + 1;
        if (SAME(members.items[i].instance, index.set->shutdown))
            *map_slot(db_scratch(db), &index.positions, generated_shutdown(db, NULL, 0).hash) = i + 1;
    }
    return index;
}

const LiveMember *live_find(const LiveIndex *index, InstanceId instance) {
    size_t position = instance.hash ? map_get(&index->positions, instance.hash) : 0;
    return position ? &index->set->members.items[position - 1] : NULL;
}

const char *live_path(Db *db, const LiveIndex *index, const LiveMember *member) {
    Array(InstanceId) steps = {0};
    size_t count = 1;
    for (; member; member = live_find(index, member->parent)) {
        PUSH(db, &steps, member->instance);
        ItemId item = instance_of(db, member->instance)->item;
        if (instance_of(db, member->instance)->kind < INSTANCE_FIRST_GENERATED && !item_in_library(db, item))
            count = steps.count;
    }
    TextBuffer path = {.arena = db_scratch(db)};
    for (size_t step = 0; step < count && step < steps.count; step++) {
        if (step < STEPS_AT_EACH_END || step + STEPS_AT_EACH_END >= count) {
            text_appendf(&path, "%s%s", step ? " -> " : "", ir_instance_name(db, steps.items[count - 1 - step]));
        } else if (step == STEPS_AT_EACH_END) {
            text_appendf(&path, " -> (%zu more)", count - 2 * (size_t)STEPS_AT_EACH_END);
        }
    }
    return text_finish(&path).bytes;
}
