// Allocation policies. All that allocates ends in one function of the library, so the policy holds if that is not live.
#include "queries/analysis/analysis.h"
#include "queries/plan/plan.h"
#include "queries/plan/policies.h"
#include "queries/report/report.h"

typedef struct {
    Db *db;
    Map leads_to_heap; // for each live instance of the library that allocates: the next on a shortest way there
    Map first_edges;   // by target, plus 1
    Array(struct Edge {
        Reference from;
        size_t next; // plus 1
    }) edges;
} Search;

// The first function on the way to the heap that a user would know by name.
static const char *culprit(Search *search, InstanceId user) {
    Db *db = search->db;
    for (uint64_t id = user.hash; (id = map_get(&search->leads_to_heap, id));) {
        ItemId item = instance_of(db, (InstanceId){id})->item;
        if (item.hash && name_visibility(db, item_of(db, item)->name) == VISIBLE_EVERYWHERE)
            return db_spelling(db, item_of(db, item)->name);
    }
    return NULL;
}

static void report_allocation(Search *search, Site site, const char *subject, const char *through) {
    Db *db = search->db;
    if (*plan_allocation(db, 0) == ALLOCATION_SUPPLIED) {
        report_gap(db, site, "allocating from a supplied arena or provider");
    } else {
        report(db, DIAG_FORBIDDEN_ALLOCATION, site, "%s allocates, which the allocation mode `noalloc` forbids",
               subject);
        report_help(db, "use fixed arrays, bounded collections or `Arena.FromBuffer`, or compute it at compile time");
    }
    if (through) report_note(db, "it reaches the heap through the library's `%s`", through);
}

// Goes backward from the heap, breadth first, and stops at each function of the user's that it comes to.
bool compute_allocation_is_permitted(Db *db, ModuleId key) {
    Search search = {.db = db};
    FOR_EACH (member, live_set(db, (LiveKey){.entry = key})->members) {
        FOR_EACH (target, live_member_references(db, member)->edges) {
            uint64_t *first = map_slot(db_scratch(db), &search.first_edges, target->instance.hash);
            PUSH(db, &search.edges, (struct Edge){{member->instance, member->kind}, *first});
            *first = search.edges.count;
        }
    }
    InstanceId heap = instance_of_core(db, "_HeapAllocate", NO_TYPES);
    if (!search.edges.items || !map_get(&search.first_edges, heap.hash)) return true;
    Array(InstanceId) queue = {0};
    PUSH(db, &queue, heap);
    bool is_reported = false;
    for (size_t i = 0; i < queue.count; i++) {
        InstanceId callee = queue.items[i];
        for (size_t at = map_get(&search.first_edges, callee.hash); at; at = search.edges.items[at - 1].next) {
            Reference caller = search.edges.items[at - 1].from;
            if (SAME(caller.instance, heap) || map_get(&search.leads_to_heap, caller.instance.hash)) continue;
            *map_slot(db_scratch(db), &search.leads_to_heap, caller.instance.hash) = callee.hash;
            ItemId item = reference_users_item(db, caller);
            if (!item.hash) {
                PUSH(db, &queue, caller.instance);
                continue;
            }
            report_allocation(&search, references_site(db, caller, callee),
                              db_format(db, "`%s`", item_spelling(db, item)), culprit(&search, caller.instance));
            is_reported = true;
        }
    }
    if (!is_reported) report_allocation(&search, (Site){0}, "the program's start-up code", NULL);
    return false;
}
