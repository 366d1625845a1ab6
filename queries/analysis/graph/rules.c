// The rules that hold for live code alone. They read the live set that no folding has touched.
#include "queries/analysis/graph/graph.h"

#include "queries/ir/generated/generated.h"
#include "queries/plan/plan.h"
#include "queries/report/report.h"

bool live_rules_apply(Db *db) {
    const Plan *plan = plan_current(db);
    return !plan->bit_precise_integers || platform_is_bare(db->platform) || plan->kind == TARGET_LIBRARY;
}

static void report_odd_widths(Db *db, const LiveIndex *index, const LiveMember *member) {
    Simplified simplified = facts_simplify(db, (Variant){member->instance, USING_CONSTANTS});
    const char *path = live_path(db, index, member);
    FOR_EACH (use, simplified.odd_widths) {
        report(db, DIAG_BIT_PRECISE_UNSUPPORTED, (Site){simplified.ir.item, use->node},
               "this target has no %u-bit integers at run time", use->width);
        report_label(db, "`bit[%u]` is used here", use->width);
        report_note(db, "it is live through %s", path);
        report_help(db, "with `bit_precise_integers = false`, use a width of 1, 8, 16, 32, 64 or 128, or test "
                        "`Compiler.target().BitPreciseIntegers`");
    }
}

static void check_stack(Db *db, LiveKey key, const LiveIndex *index, const LiveMember *handler) {
    const Reentry *reentries = live_reentrancy(db, key)->items;
    const LiveMember *members = index->set->members.items;
    size_t at = (size_t)(handler - members);
    if (!reentries[at].toward_cycle) return;
    TextBuffer calls = {.arena = db_scratch(db)};
    for (Map seen = {0};; at = reentries[at].toward_cycle - 1) {
        text_appendf(&calls, "%s%s", calls.size ? " -> " : "", ir_instance_name(db, members[at].instance));
        if (!map_add(db_scratch(db), &seen, at + 1)) break;
    }
    ItemId item = instance_of(db, handler->instance)->item;
    report(db, DIAG_UNBOUNDED_STACK, site_of_item(item), "the stack of the interrupt handler `%s` has no bound",
           item_spelling(db, item));
    report_label(db, "it reaches a cycle of calls");
    if (instance_of(db, members[at].instance)->kind == INSTANCE_ITEM)
        report_related(db, site_of_item(instance_of(db, members[at].instance)->item), "this can be entered again");
    report_note(db, "the calls are %s", text_finish(&calls).bytes);
    report_help(db, "write the recursion as a loop");
}

static void report_undestroyed(Db *db, InstanceId instance) {
    report(db, DIAG_NO_SHUTDOWN, value_site(db, instance), "nothing would destroy the static `%s`",
           value_name(db, instance));
    report_label(db, "its type has a `free`, or holds one that does");
    report_note(db, "statics are destroyed after `main` returns, and this target has no such end");
    report_help(db, "keep the value in a local, or use a type without `free`");
}

bool compute_live_rules(Db *db, ModuleId key) {
    LiveKey unfolded = {.entry = key};
    LiveIndex index = live_index(db, unfolded);
    FOR_EACH (member, index.set->members) {
        if (live_member_references(db, member)->flags & REFERENCES_ODD_WIDTHS) report_odd_widths(db, &index, member);
        if (member->root == ROOT_HANDLER) check_stack(db, unfolded, &index, member);
    }
    bool ends = index.set->ends && !platform_is_bare(db->platform);
    if (ends || !index.set->shutdown.hash) return true;
    InstanceList statics = generated_shutdown_statics(db, index.set->shutdown);
    FOR_EACH (instance, statics) report_undestroyed(db, *instance);
    return true;
}
