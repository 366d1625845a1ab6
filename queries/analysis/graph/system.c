// Bare metal has no operating system and no heap. All that needs either ends in one of a few functions of the library.
#include "queries/analysis/graph/graph.h"

#include "queries/ir/instance_ir.h"
#include "queries/report/report.h"

typedef struct {
    const char *function;
    const char *what;
    const char *help;
} Need;

static const Need NEEDS[] = {
    {"_HeapAllocate", "a heap",
     "use fixed arrays, bounded collections or `Arena.FromBuffer`, or compute it at compile time"},
    {"_NeedsDescriptors", "files or standard streams", "write to a device through an `@address` register"},
    {"_SystemClock", "a clock", "read a timer through an `@address` register"},
    {"_SystemExit", "a process to end", "return from `main`, which halts the processor"},
    {"_ProcessWords", "arguments or an environment",
     "pass settings as manifest parameters, and read them from `config`"},
};

static ItemId users_item(Db *db, const LiveMember *member) {
    return reference_users_item(db, (Reference){member->instance, member->kind});
}

static void report_need(Db *db, const LiveIndex *index, const LiveMember *member, const Need *need) {
    const LiveMember *entered = member; // the last of the library's on the way back
    while (member && !users_item(db, member).hash) {
        entered = member;
        member = member->parent.hash ? live_find(index, member->parent) : NULL;
    }
    ItemId item = member ? users_item(db, member) : (ItemId){0};
    Site site =
        member ? references_site(db, (Reference){member->instance, member->kind}, entered->instance) : (Site){0};
    report(db, DIAG_NEEDS_SYSTEM, site, "%s needs %s, which %s does not have",
           item.hash ? db_format(db, "`%s`", item_spelling(db, item)) : "the program", need->what, db->platform->name);
    report_note(db, "it is live through %s", live_path(db, index, entered));
    report_help(db, "%s", need->help);
}

bool compute_live_needs_no_system(Db *db, ModuleId key) {
    LiveIndex index = live_index(db, (LiveKey){.entry = key});
    bool is_met = true;
    for (size_t i = 0; i < COUNT_OF(NEEDS); i++) {
        const LiveMember *member = live_find(&index, instance_of_core(db, NEEDS[i].function, NO_TYPES));
        if (member) report_need(db, &index, member, &NEEDS[i]);
        is_met &= !member;
    }
    return is_met;
}
