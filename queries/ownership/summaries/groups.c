// Summaries as a least fixed point, in one query for each recursive group.
#include "queries/ownership/borrows/borrows.h"
#include "queries/ownership/summaries/links.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    InstanceId definition;
    Indexes callers;
    bool is_member;
} Reached;

static int compare_instances(const void *left, const void *right) {
    uint64_t one = ((const InstanceId *)left)->hash;
    uint64_t other = ((const InstanceId *)right)->hash;
    return (one > other) - (one < other);
}

// What the function reaches, and of that, what reaches it back.
InstanceList compute_recursive_group(Db *db, InstanceId definition) {
    Array(Reached) reached = {0};
    Map positions = {0};
    PUSH(db, &reached, (Reached){.definition = definition, .is_member = true});
    *map_slot(db_scratch(db), &positions, definition.hash) = 1;
    for (size_t caller = 0; caller < reached.count; caller++) {
        const Links *links = body_links(db, reached.items[caller].definition);
        FOR_EACH (callee, links->summarized) {
            uint64_t *position = map_slot(db_scratch(db), &positions, callee->hash);
            if (!*position) {
                PUSH(db, &reached, (Reached){.definition = *callee});
                *position = reached.count;
            }
            PUSH(db, &reached.items[*position - 1].callers, caller);
        }
    }
    Array(InstanceId) members = {0};
    PUSH(db, &members, definition);
    for (size_t next = 0; next < members.count; next++) {
        FOR_EACH (caller, reached.items[map_get(&positions, members.items[next].hash) - 1].callers) {
            if (!reached.items[*caller].is_member) PUSH(db, &members, reached.items[*caller].definition);
            reached.items[*caller].is_member = true;
        }
    }
    qsort(members.items, members.count, sizeof(InstanceId), compare_instances);
    InstanceList group = {0};
    KEEP(db, group, members);
    return group;
}

static int compare_effects(const void *left, const void *right) {
    return memcmp(left, right, sizeof(Effect));
}

// Sorts them, without repeats.
static void normalize(Effects *effects) {
    if (effects->count == 0) return;
    qsort(effects->items, effects->count, sizeof(Effect), compare_effects);
    size_t kept = 1;
    FOR_EACH (effect, *effects) {
        if (compare_effects(effect, &effects->items[kept - 1]) != 0) effects->items[kept++] = *effect;
    }
    effects->count = kept;
}

// Whether the summary grew.
static bool extend_summary(Db *db, InstanceId member, const OpenGroup *group, Effects *summary) {
    const Body *body = checked_body(db, member);
    if (!body_is_valid(body)) return false;
    BodyView view = body_view(db, body);
    Effects found = borrows_summarize(graph_build(&view, NULL), group);
    size_t known = summary->count;
    FOR_EACH (effect, found) PUSH(db, summary, *effect);
    normalize(summary);
    return summary->count > known;
}

static bool calls_itself(Db *db, InstanceId definition) {
    FOR_EACH (callee, body_links(db, definition)->summarized) {
        if (SAME(*callee, definition)) return true;
    }
    return false;
}

GroupSummaries compute_group_summaries(Db *db, InstanceId first) {
    InstanceList members = *recursive_group(db, first);
    OpenGroup group = {.effects = ARENA_NEW(db_scratch(db), Effects, members.count)};
    for (size_t index = 0; index < members.count; index++)
        *map_slot(db_scratch(db), &group.positions, members.items[index].hash) = index + 1;
    bool is_recursive = members.count > 1 || calls_itself(db, first);
    for (bool grew = true; grew; grew &= is_recursive) {
        grew = false;
        for (size_t index = 0; index < members.count; index++)
            grew |= extend_summary(db, members.items[index], &group, &group.effects[index]);
    }
    Effects effects = {0};
    Array(size_t) ends = {0};
    for (size_t index = 0; index < members.count; index++) {
        FOR_EACH (effect, group.effects[index]) PUSH(db, &effects, *effect);
        PUSH(db, &ends, effects.count);
    }
    GroupSummaries summaries = {0};
    KEEP(db, summaries.effects, effects);
    KEEP(db, summaries.ends, ends);
    return summaries;
}

Summary compute_function_summary(Db *db, InstanceId definition) {
    InstanceList members = *recursive_group(db, definition);
    if (members.count == 0) return (Summary){0};
    const GroupSummaries *summaries = group_summaries(db, members.items[0]);
    if (summaries->effects.count == 0) return (Summary){0};
    const InstanceId *member = bsearch(&definition, members.items, members.count, sizeof definition, compare_instances);
    size_t index = member - members.items;
    size_t start = index ? summaries->ends.items[index - 1] : 0;
    Summary own = {summaries->effects.items + start, summaries->ends.items[index] - start};
    Summary summary = {0};
    KEEP(db, summary, own);
    return summary;
}

void summary_fingerprint(Fingerprint *sum, const Summary *summary) {
    FINGERPRINT_SPAN(sum, *summary);
}

void instance_list_fingerprint(Fingerprint *sum, const InstanceList *list) {
    FINGERPRINT_SPAN(sum, *list);
}

void group_summaries_fingerprint(Fingerprint *sum, const GroupSummaries *summaries) {
    FINGERPRINT_SPAN(sum, summaries->effects);
    FINGERPRINT_SPAN(sum, summaries->ends);
}
