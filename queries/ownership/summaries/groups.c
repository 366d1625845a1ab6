// Summaries as a least fixed point, in one query for each recursive group.
#include "queries/ownership/borrows/borrows.h"
#include "queries/ownership/places/specialized.h"

#include <stdlib.h>

typedef struct {
    InstanceId definition;
    Indexes callers;
    bool is_member;
} Reached;

typedef struct {
    Array(Reached) list;
    Map positions; // from 1
} Reach;

// NULL if it is not one.
static const InstanceId *find_member(InstanceList members, InstanceId definition) {
    if (members.count == 0) return NULL;
    return bsearch(&definition, members.items, members.count, sizeof definition, instance_compare);
}

// Of what the leader reaches, what reaches it back.
static Group lead_group(Db *db, Reach *reach) {
    Array(InstanceId) members = {0};
    PUSH(db, &members, reach->list.items[0].definition);
    for (size_t next = 0; next < members.count; next++) {
        FOR_EACH (caller, reach->list.items[map_get(&reach->positions, members.items[next].hash) - 1].callers) {
            if (!reach->list.items[*caller].is_member) PUSH(db, &members, reach->list.items[*caller].definition);
            reach->list.items[*caller].is_member = true;
        }
    }
    qsort(members.items, members.count, sizeof(InstanceId), instance_compare);
    Group group = {.leader = members.items[0]};
    KEEP(db, group.members, members);
    return group;
}

// A function that is no leader meets a member of its group that precedes it, before any other that does.
Group compute_recursive_group(Db *db, InstanceId definition) {
    Reach reach = {0};
    PUSH(db, &reach.list, (Reached){.definition = definition, .is_member = true});
    *map_slot(db_scratch(db), &reach.positions, definition.hash) = 1;
    for (size_t caller = 0; caller < reach.list.count; caller++) {
        InstanceId reached = reach.list.items[caller].definition;
        if (definition_precedes(reached, definition)) {
            InstanceId leader = recursive_group(db, reached)->leader;
            if (leader.hash && find_member(recursive_group(db, leader)->members, definition))
                return (Group){.leader = leader};
            continue;
        }
        FOR_EACH (callee, *summarized_callees(db, reached)) {
            uint64_t *position = map_slot(db_scratch(db), &reach.positions, callee->hash);
            if (!*position) {
                PUSH(db, &reach.list, (Reached){.definition = *callee});
                *position = reach.list.count;
            }
            PUSH(db, &reach.list.items[*position - 1].callers, caller);
        }
    }
    return lead_group(db, &reach);
}

// Whether the summary grew.
static bool extend_summary(Db *db, InstanceId member, const OpenGroup *group, Effects *summary) {
    Body body = body_specialize(db, member);
    uint32_t number = instance_of(db, member)->lambda;
    const Expr *lambda = body_lambda(&body, number);
    if (!body_is_valid(&body) || (number && !lambda)) return false;
    BodyView view = body_view(db, &body);
    Effects found = borrows_summarize(graph_build(&view, lambda), member, group);
    size_t known = summary->count;
    FOR_EACH (effect, found) PUSH(db, summary, *effect);
    effects_normalize(summary);
    return summary->count > known;
}

// Each member is summarized again whenever one that it calls has grown.
static void solve_group(Db *db, InstanceList members, OpenGroup *group) {
    Indexes *callers = ARENA_NEW(db_scratch(db), Indexes, members.count);
    bool *is_settled = ARENA_NEW(db_scratch(db), bool, members.count);
    Indexes queue = {0};
    for (size_t index = 0; index < members.count; index++) {
        PUSH(db, &queue, index);
        FOR_EACH (callee, *summarized_callees(db, members.items[index])) {
            uint64_t position = map_get(&group->positions, callee->hash);
            if (position) PUSH(db, &callers[position - 1], index);
        }
    }
    for (size_t next = 0; next < queue.count; next++) {
        uint32_t index = queue.items[next];
        is_settled[index] = true;
        if (!extend_summary(db, members.items[index], group, &group->effects[index])) continue;
        FOR_EACH (caller, callers[index]) {
            if (is_settled[*caller]) PUSH(db, &queue, *caller);
            is_settled[*caller] = false;
        }
    }
}

GroupSummaries compute_group_summaries(Db *db, InstanceId leader) {
    InstanceList members = recursive_group(db, leader)->members;
    OpenGroup group = {.effects = ARENA_NEW(db_scratch(db), Effects, members.count)};
    for (size_t index = 0; index < members.count; index++)
        *map_slot(db_scratch(db), &group.positions, members.items[index].hash) = index + 1;
    solve_group(db, members, &group);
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
    InstanceId leader = recursive_group(db, definition)->leader;
    if (!leader.hash) return (Summary){0};
    const GroupSummaries *summaries = group_summaries(db, leader);
    if (summaries->effects.count == 0) return (Summary){0};
    InstanceList members = recursive_group(db, leader)->members;
    size_t index = find_member(members, definition) - members.items;
    size_t start = index ? summaries->ends.items[index - 1] : 0;
    Summary own = {summaries->effects.items + start, summaries->ends.items[index] - start};
    Summary summary = {0};
    KEEP(db, summary, own);
    return summary;
}

void group_fingerprint(Fingerprint *sum, const Group *group) {
    FINGERPRINT_VALUE(sum, group->leader);
    FINGERPRINT_SPAN(sum, group->members);
}

void group_summaries_fingerprint(Fingerprint *sum, const GroupSummaries *summaries) {
    FINGERPRINT_SPAN(sum, summaries->effects);
    FINGERPRINT_SPAN(sum, summaries->ends);
}
