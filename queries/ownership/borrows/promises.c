#include "queries/ownership/borrows/promises.h"

#include "queries/ownership/ownership.h"
#include "queries/ownership/places/holders.h"
#include "queries/ownership/summaries/summary.h"
#include "queries/ownership/summaries/vacancies.h"
#include "queries/report/report.h"
#include "queries/types/signature.h"

// Whether the function keeps the references in an argument of this type, other than in its result.
static bool keeps_argument(Db *db, InstanceId key, uint32_t argument, TypeId type) {
    if (!(type_holding(db, type) & HOLDS_REFERENCE)) return false;
    FOR_EACH (effect, *function_summary(db, key)) {
        if (effect->kind > EFFECT_CARRIES || effect->from.in_static.hash || effect->from.argument != argument) continue;
        if (effect->to.in_static.hash || (effect->to.argument != PATH_OF_RESULT && effect->to.argument != argument))
            return true;
    }
    return false;
}

static const Parameter *kept_parameter(Db *db, InstanceId function) {
    const Signature *signature = item_signature(db, instance_of(db, function)->item);
    uint32_t argument = signature->receiver.hash != 0;
    FOR_EACH (parameter, signature->parameters) {
        TypeId type = type_substitute_lazily(db, parameter->type, instance_arguments(db, function));
        if (keeps_argument(db, instance_definition(db, function), argument++, type)) return parameter;
    }
    return NULL;
}

static bool may_give_borrow(Db *db, InstanceId function) {
    const Signature *signature = item_signature(db, instance_of(db, function)->item);
    Holding holding = type_holding(db, signature->result) | type_holding(db, type_referent(db, signature->receiver));
    FOR_EACH (parameter, signature->parameters) holding |= type_holding(db, type_referent(db, parameter->type));
    return holding || statics_may(db, STATICS_KEEP);
}

// A mutable static that is still borrowed when the function has returned, or none.
static InstanceId lent_static(Db *db, InstanceId function) {
    if (!may_give_borrow(db, function)) return (InstanceId){0};
    FOR_EACH (effect, *function_summary(db, instance_definition(db, function))) {
        if (effect_borrows_static(effect) && static_is_mutable(db, effect->from.in_static))
            return effect->from.in_static;
    }
    return (InstanceId){0};
}

static void check_hidden(const BodyView *view, const Expr *use, InstanceId function, const char *how) {
    Db *db = view->db;
    if (!function_is_summarized(db, function)) return;
    vacancies_check_indirect(view, use, function, how);
    const Parameter *kept = kept_parameter(db, function);
    InstanceId lent = kept ? (InstanceId){0} : lent_static(db, function);
    if (!kept && !lent.hash) return;
    report(db, DIAG_REFERENCE_ESCAPES, body_site(view->body, use), "`%s` cannot be called through %s",
           instance_show_briefly(db, function), how);
    ItemId item = instance_of(db, function)->item;
    if (kept) {
        report_related(db, (Site){item, kept->node}, "it keeps a reference from `%s`", db_spelling(db, kept->name));
        report_note(db, "such a call lends its arguments for the call and its result only");
    } else {
        report_related(db, site_of_item(item), "a borrow of the mutable static `%s` leaves it",
                       instance_show_briefly(db, lent));
        report_note(db, "the caller would not know that the static is borrowed");
    }
}

// A function value, or a requirement that only the instance can resolve.
static void check_named(const BodyView *view, const Expr *use, TypeList arguments) {
    Db *db = view->db;
    if (instance_is_generic(db, use->instance) != (arguments.count > 0)) return;
    InstanceId named = arguments.count ? instance_substitute(db, use->instance, arguments) : use->instance;
    if (!named.hash) return;
    InstanceId function = function_as_called(db, named);
    if (use->kind == EXPR_FUNCTION)
        check_hidden(view, use, function, "a function value");
    else if (!SAME(function, named) && SAME(called_function(db, use), use->instance))
        check_hidden(view, use, function, "an interface");
}

// Whatever formats a value has only a shared borrow of it.
static void check_formatting(const BodyView *view, const Expr *use, InstanceId method) {
    Db *db = view->db;
    ItemId item = instance_of(db, method)->item;
    if (!*receiver_changes(db, instance_definition(db, method))) return;
    Site site = body_site(view->body, use);
    if (use->kind == EXPR_WIDEN) {
        report_gap(db, site, "widening an error whose `ToString` changes its receiver");
    } else {
        report(db, DIAG_IMMUTABLE_PLACE, site, "`%s` cannot be called by generic code",
               instance_show_briefly(db, method));
        report_label(db, "this would format the value through a shared borrow");
    }
    report_related(db, site_of_item(item), "it changes its receiver");
}

static void check_initializer(const BodyView *view, const Expr *use, InstanceId binding) {
    Db *db = view->db;
    if (!lent_static(db, binding).hash) return;
    report_gap(db, body_site(view->body, use), "a default that borrows a mutable static");
    report_help(db, "write the value as a literal");
}

void promises_check(const BodyView *view, const Expr *expr, InstanceId instance) {
    Db *db = view->db;
    TypeList arguments = instance.hash ? instance_arguments(db, instance) : NO_TYPES;
    if (expr->kind == EXPR_FUNCTION || (expr->kind == EXPR_CALL && instance.hash)) check_named(view, expr, arguments);
    InstanceList methods = expr_unnamed_methods(db, expr, arguments);
    FOR_EACH (method, methods) {
        const Item *item = item_of(db, instance_of(db, *method)->item);
        if (item->kind == ITEM_BINDING)
            check_initializer(view, expr, *method);
        else if (expr->kind != EXPR_VIEW && symbol_is(item->name, "ToString"))
            check_formatting(view, expr, *method);
        else
            check_hidden(view, expr, *method, expr->kind == EXPR_VIEW ? "a view" : "an interface");
    }
}
