#include "queries/ownership/borrows/promises.h"

#include "queries/ownership/flow/graph.h"
#include "queries/ownership/places/holding.h"
#include "queries/ownership/summaries/indirect.h"
#include "queries/ownership/summaries/summary.h"
#include "queries/ownership/summaries/vacancies.h"
#include "queries/plan/plan.h"
#include "queries/report/report.h"
#include "queries/types/signature.h"

// The parameter whose references the function keeps outside its result, or NULL.
static const Parameter *kept_parameter(Db *db, InstanceId function) {
    const Instance *named = instance_of(db, function);
    if (named->kind != INSTANCE_ITEM || item_in_library(db, named->item)) return NULL;
    const Signature *signature = item_signature(db, named->item);
    if (signature->flags & (SIGNATURE_FOREIGN | SIGNATURE_REQUIREMENT)) return NULL;
    uint32_t argument = signature->receiver.hash != 0;
    FOR_EACH (parameter, signature->parameters) {
        uint32_t own = argument++;
        if (!(type_holding(db, parameter->type) & HOLDS_REFERENCE)) continue;
        FOR_EACH (effect, *function_summary(db, instance_definition(db, function))) {
            if (effect->kind > EFFECT_CARRIES || effect->from.in_static.hash || effect->from.argument != own) continue;
            if (effect->to.in_static.hash || (effect->to.argument != PATH_OF_RESULT && effect->to.argument != own))
                return parameter;
        }
    }
    return NULL;
}

static void check_indirect_use(const BodyView *view, const Expr *use, InstanceId function, const char *how) {
    Db *db = view->db;
    vacancies_check_indirect(view, use, function, how);
    const Parameter *kept = function.hash ? kept_parameter(db, function) : NULL;
    if (!kept) return;
    report(db, DIAG_REFERENCE_ESCAPES, body_site(view->body, use), "`%s` cannot be called through %s",
           instance_show_briefly(db, function), how);
    report_related(db, (Site){instance_of(db, function)->item, kept->node}, "it keeps a reference from `%s`",
                   db_spelling(db, kept->name));
    report_note(db, "such a call lends its arguments for the call and its result only");
}

static void check_view(const BodyView *view, const Expr *expr) {
    InstanceList methods = view_methods(view->db, expr);
    FOR_EACH (method, methods) check_indirect_use(view, expr, *method, "a view");
}

void promises_check(const BodyView *view, const Expr *expr) {
    if (expr->kind == EXPR_FUNCTION) check_indirect_use(view, expr, expr->instance, "a function value");
    if (expr->kind == EXPR_VIEW) check_view(view, expr);
    if (expr->kind == EXPR_WIDEN && type_holding(view->db, expr_child(expr, 0)->type) & HOLDS_REFERENCE)
        report_gap(view->db, body_site(view->body, expr), "widening to `error` a value that can hold a reference");
}

typedef struct {
    PlaceId place;
    bool is_exclusive;
    Site site;
} StaticLoan;

typedef struct {
    Db *db;
    Places places;
    Map roots; // by instance
    Array(StaticLoan) loans;
} StaticLoans;

static void add_static_loan(StaticLoans *all, Graph *graph, const Event *borrow) {
    Db *db = all->db;
    const Variable *root = graph_variable(graph, borrow->place);
    if (root->kind != VARIABLE_STATIC || !static_is_mutable(db, root->instance)) return;
    uint64_t *slot = map_slot(db_scratch(db), &all->roots, root->instance.hash);
    if (!*slot) *slot = place_root(&all->places, all->roots.count);
    Indexes path = {0};
    for (PlaceId step = borrow->place; step != root->place; step = place_at(&graph->places, step)->parent)
        PUSH(db, &path, step);
    StaticLoan loan = {*slot, borrow->loan == LOAN_EXCLUSIVE, body_site(graph->view->body, borrow->expr)};
    while (path.count)
        loan.place = place_step(&all->places, loan.place, place_at(&graph->places, path.items[--path.count])->step);
    FOR_EACH (earlier, all->loans) {
        if (!(earlier->is_exclusive || loan.is_exclusive) || !places_overlap(&all->places, earlier->place, loan.place))
            continue;
        report(db, DIAG_BORROW_CONFLICT, loan.site, "cannot borrow %s, which another static borrows",
               graph_show(graph, borrow));
        report_related(db, earlier->site, "that borrow lasts as long as the program");
        report_note(db, "a `ref mut` excludes every other borrow");
        return;
    }
    PUSH(db, &all->loans, loan);
}

static void add_static_loans(StaticLoans *all, ItemId binding) {
    Db *db = all->db;
    Body body = body_of(db, instance_of_item(db, binding, generics_identity(db, binding)));
    if (!body_is_valid(&body)) return;
    BodyView view = body_view(db, &body);
    Graph *graph = graph_build(&view, NULL);
    // The value is not followed, so a borrow without a holder is part of it, and one with a holder is an argument.
    FOR_EACH (event, graph->events) {
        if (event->kind == EVENT_BORROW && !event->other) add_static_loan(all, graph, event);
    }
}

bool compute_module_static_loans(Db *db, ModuleId module) {
    StaticLoans all = {.db = db, .places.arena = db_scratch(db)};
    FOR_EACH (file, *module_files(db, module)) {
        FOR_EACH (item, *active_items(db, *file)) {
            if (item_of(db, *item)->kind != ITEM_BINDING || !binding_is_static(db, *item)) continue;
            if (type_holding(db, *binding_type(db, *item)) & HOLDS_REFERENCE) add_static_loans(&all, *item);
        }
    }
    return true;
}
