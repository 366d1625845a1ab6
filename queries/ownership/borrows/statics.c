// Borrows of statics, and borrows that statics hold.
//
// Whatever runs counts as an access to each static that it may touch. A static that holds a borrow has no last use, so
// an access that conflicts with its loan only makes it stale, and the error is in using it before it is assigned again.
#include "queries/ownership/borrows/checker.h"
#include "queries/ownership/borrows/lendings.h"
#include "queries/ownership/places/holders.h"
#include "queries/ownership/summaries/callbacks.h"
#include "queries/ownership/summaries/touches.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"

bool place_is_static(const Checker *self, PlaceId place) {
    return graph_variable(self->graph, place)->kind == VARIABLE_STATIC;
}

static bool is_inherited(const Fact *fact) {
    return fact->cause->kind == EVENT_START;
}

static void inherit(Checker *self, InstanceId holder) {
    Lendings lendings = static_lendings(self->db, holder);
    FOR_EACH (lending, lendings) {
        PlaceId cell = place_within(self->places, graph_static(self->graph, holder));
        PlaceId lent = path_follow(self->places, graph_static(self->graph, lending->lent.in_static), &lending->lent);
        LoanKind loan = lending->is_exclusive ? LOAN_EXCLUSIVE : LOAN_SHARED;
        Arena *arena = db_scratch(self->db);
        facts_add(arena, self->state, (Fact){cell, lent, HELD_LOAN, loan, .cause = self->event});
        facts_add(arena, self->state, (Fact){cell, lent, HELD_TARGET, lending->is_exclusive, .cause = self->event});
    }
}

// Any body may be running while a static still holds what its initializer borrowed.
void statics_start(Checker *self) {
    if (self->is_summarizing || !self->follows_holders) return;
    Db *db = self->db;
    FOR_EACH (holder, *program_lenders(db, module_entry(db))) inherit(self, *holder);
    FOR_EACH (expr, self->graph->view->body->nodes) {
        if (expr->kind == EXPR_STATIC && type_holding(db, expr->type)) inherit(self, expr->instance);
    }
}

static const char *describe_runner(const Checker *self, const Event *event, TypeId type) {
    Db *db = self->db;
    if (event->kind == EVENT_DEFAULT) return db_format(db, "the default of `%s`", type_show(db, event->type));
    if (event->kind != EVENT_CALL)
        return type.hash ? db_format(db, "destroying a `%s`", type_show(db, type)) : "a `free`";
    const Expr *call = event->expr;
    return call->kind == EXPR_CALL ? db_format(db, "`%s`", instance_show_briefly(db, call->instance)) : "this call";
}

// A shared borrow from an initializer is of a fixed part of a static, which no change can take away.
void statics_make_stale(Checker *self, const Fact *loan) {
    if (self->is_summarizing || (is_inherited(loan) && loan->mode == LOAN_SHARED)) return;
    PUSH(self->db, &self->stale, (Fact){loan->cell, loan->place, HELD_STALE, is_inherited(loan), .cause = self->event});
}

void statics_commit(Checker *self) {
    FOR_EACH (fact, self->stale) facts_add(db_scratch(self->db), self->state, *fact);
    self->stale.count = 0;
}

static void report_stale(Checker *self, const Fact *stale) {
    Db *db = self->db;
    const Event *access = stale->cause;
    if (!checker_may_report(self, access)) return;
    const char *holder = graph_show_variable(self->graph, stale->cell);
    const char *lent = graph_show_variable(self->graph, stale->place);
    if (access->subject && places_overlap(self->places, access->place, stale->place)) {
        report(db, DIAG_BORROW_CONFLICT, event_site(self, access), "cannot use %s while %s borrows it",
               graph_show(self->graph, access), holder);
    } else {
        report(db, DIAG_BORROW_CONFLICT, event_site(self, access), "%s may use %s while %s borrows it",
               describe_runner(self, access, access->type), lent, holder);
    }
    FOR_EACH (loan, *self->state) {
        if (loan->kind != HELD_LOAN || loan->cell != stale->cell || loan->place != stale->place) continue;
        InstanceId instance = graph_variable(self->graph, loan->cell)->instance;
        report_related(db, is_inherited(loan) ? value_site(db, instance) : event_site(self, loan->cause),
                       "the borrow starts here");
        break;
    }
    if (self->event->kind == EVENT_EXIT)
        report_note(db, "%s still holds it when this function returns", holder);
    else if (self->event != access)
        report_related(db, event_site(self, self->event), "and is still needed here");
}

void statics_check_holder(Checker *self, PlaceId place) {
    FOR_EACH (fact, *self->state) {
        if (fact->kind == HELD_STALE && places_overlap(self->places, fact->cell, place)) report_stale(self, fact);
    }
}

static bool ends_the_program(const Checker *self) {
    const Item *item = item_of(self->db, self->graph->view->body->item);
    return !self->graph->lambda && !item->parent.hash && symbol_is(item->name, "main") &&
           SAME(module_of_file(self->db, item->file), module_entry(self->db));
}

// The callers see for themselves what becomes of a borrow from an initializer, but not that a later one is stale.
void statics_check_exit(Checker *self) {
    FOR_EACH (fact, *self->state) {
        if (fact->kind != HELD_STALE || fact->mode) continue;
        TypeId type = value_type(self->db, graph_variable(self->graph, fact->cell)->instance);
        if (!ends_the_program(self) || type_holding(self->db, type) & (HOLDS_FREE | HOLDS_FUNCTION))
            report_stale(self, fact);
    }
}

static bool disturbs(const Checker *self, const Touches *touches, const Fact *loan) {
    InstanceId borrowed = graph_variable(self->graph, loan->place)->instance;
    if (place_at(self->places, loan->place)->allocations && !touches->resets) return false;
    FOR_EACH (use, touches->statics) {
        if (SAME(use->instance, borrowed)) return use->flags & USE_CHANGES || loan->mode == LOAN_EXCLUSIVE;
    }
    return false;
}

// A holder that the body does not name may stand for all the instances of its template.
static bool reads_holder(const Checker *self, const Touches *touches, PlaceId cell) {
    InstanceId holder = instance_definition(self->db, graph_variable(self->graph, cell)->instance);
    FOR_EACH (use, touches->statics) {
        if (use->flags & USE_READS && SAME(instance_definition(self->db, use->instance), holder)) return true;
    }
    return false;
}

static bool is_static_loan(const Checker *self, const Fact *fact) {
    if (fact->kind != HELD_LOAN || !place_is_static(self, fact->place)) return false;
    const PlaceNode *lent = place_at(self->places, fact->place);
    if (is_inherited(fact) && fact->mode == LOAN_SHARED) return false;
    return lent->referents || static_is_mutable(self->db, graph_variable(self->graph, fact->place)->instance);
}

static void report_disturbed(Checker *self, const Fact *loan, Run run) {
    if (!checker_may_report(self, self->event)) return;
    Db *db = self->db;
    report(db, DIAG_BORROW_CONFLICT, event_site(self, self->event), "%s may use %s while %s",
           describe_runner(self, self->event, run.type), graph_show_variable(self->graph, loan->place),
           loan_describe(self, loan));
    loan_explain(self, loan);
    if (run_is_dispatched(db, run))
        report_note(db, "only the running program knows what this runs, and one of the candidates uses it");
}

static bool concerns_statics(const Checker *self) {
    FOR_EACH (fact, *self->state) {
        if (fact->kind == HELD_STALE || is_static_loan(self, fact)) return true;
    }
    return false;
}

static void check_run(Checker *self, Run run) {
    Db *db = self->db;
    if (!run.kind) return;
    self->depends_on_instance |= run_is_generic(db, run);
    const Touches *touches = touched_statics(db, run);
    FOR_EACH (fact, *self->state) {
        if (fact->kind == HELD_STALE && reads_holder(self, touches, fact->cell)) report_stale(self, fact);
        if (!is_static_loan(self, fact)) continue;
        self->depends_on_instance |= instance_is_generic(db, graph_variable(self->graph, fact->place)->instance);
        if (!disturbs(self, touches, fact)) continue;
        if (place_is_static(self, fact->cell))
            statics_make_stale(self, fact);
        else
            report_disturbed(self, fact, run);
    }
}

// Code that both disturbs a loan and reads its holder is checked by itself only if the loan is from an initializer.
static void check_runs(Checker *self, Runs runs) {
    FOR_EACH (run, runs) check_run(self, *run);
    FOR_EACH (stale, self->stale) {
        FOR_EACH (run, runs) {
            if (run->kind && !stale->mode && reads_holder(self, touched_statics(self->db, *run), stale->cell))
                report_stale(self, stale);
        }
    }
    statics_commit(self);
}

void statics_check_call(Checker *self) {
    if (self->is_summarizing || !concerns_statics(self)) return;
    check_runs(self, call_runs_with_callbacks(self->db, self->function, self->event->expr));
}

void statics_check_value(Checker *self, RunKind kind, TypeId type) {
    if (self->is_summarizing || type.hash < INTERN_RESERVED_IDS || !concerns_statics(self)) return;
    Run run = run_of_type(self->db, kind, type);
    check_runs(self, (Runs){&run, 1});
}
