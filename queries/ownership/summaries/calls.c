// Which calls need a summary, and where each gets it.
#include "queries/ownership/places/holding.h"
#include "queries/ownership/places/standing.h"
#include "queries/ownership/summaries/summary.h"
#include "queries/plan/plan.h"
#include "queries/types/signature.h"

bool compute_module_keeps_borrows(Db *db, ModuleId module) {
    FOR_EACH (file, *module_files(db, module)) {
        FOR_EACH (item, *active_items(db, *file)) {
            if (item_of(db, *item)->kind != ITEM_BINDING || !(item_root(db, *item)->flags & NODE_MUTABLE)) continue;
            if (binding_is_static(db, *item) && type_holding(db, *binding_type(db, *item))) return true;
        }
    }
    return false;
}

bool item_may_keep_borrows(Db *db, ItemId function) {
    return *module_keeps_borrows(db, module_of_item(db, function));
}

bool argument_needs_summary(Db *db, TypeId type) {
    TypeId referent = type_referent(db, type);
    Holding holding = type_holding(db, referent.hash ? referent : type);
    return referent.hash && type_is_mutable(db, type) ? holding != 0 : (holding & ~(HOLDS_SHARED | HOLDS_FREE)) != 0;
}

InstanceId call_summarized_callee(Db *db, const Expr *call) {
    if (call->kind != EXPR_CALL) return (InstanceId){0};
    InstanceId target = called_function(db, call);
    const Instance *callee = instance_of(db, target);
    if (callee->kind != INSTANCE_ITEM || item_in_library(db, callee->item)) return (InstanceId){0};
    bool is_bodiless = item_signature(db, callee->item)->flags & (SIGNATURE_REQUIREMENT | SIGNATURE_FOREIGN);
    return is_bodiless ? (InstanceId){0} : instance_definition(db, target);
}

bool call_has_effects(Db *db, const Expr *call) {
    if (type_holding(db, call->type)) return true;
    bool carries_borrows = false;
    FOR_OPERANDS (argument, call, 0) {
        if (!type_holding(db, argument->type)) continue;
        if (argument_needs_summary(db, argument->type)) return true;
        carries_borrows = true;
    }
    if (!carries_borrows || call->kind != EXPR_CALL) return false;
    ItemId callee = instance_of(db, call->instance)->item;
    return callee.hash && !item_in_library(db, callee) && item_may_keep_borrows(db, callee);
}

Summary call_summary(Db *db, const Expr *call, const OpenGroup *group) {
    InstanceId callee = call_summarized_callee(db, call);
    if (!callee.hash) return call_assumed_summary(db, call);
    uint64_t position = group ? map_get(&group->positions, callee.hash) : 0;
    if (!position) return *function_summary(db, callee);
    return (Summary){group->effects[position - 1].items, group->effects[position - 1].count};
}
