// The errors of borrowing: conflicts, and references that outlive their referents.
#include "queries/ownership/borrows/checker.h"
#include "queries/ownership/places/holding.h"
#include "queries/report/report.h"

static bool is_reporting(const Checker *self) {
    return self->is_settled && !self->is_summarizing && !(self->event->flags & EVENT_IN_REGISTRATION);
}

bool checker_may_report(Checker *self, const Event *at) {
    return is_reporting(self) && map_add(db_scratch(self->db), &self->reported, (uint64_t)at->expr->node + 1);
}

static bool conflicts(const Checker *self, const Fact *fact, PlaceId accessed, Access access) {
    if (fact->kind != HELD_LOAN || !places_overlap(self->places, fact->place, accessed)) return false;
    const PlaceNode *loan = place_at(self->places, fact->place);
    const PlaceNode *place = place_at(self->places, accessed);
    bool is_behind = loan->referents > place->referents;
    if (loan->allocations > place->allocations) return !is_behind && access >= ACCESS_REPLACE;
    if (access == ACCESS_RESET || (access == ACCESS_REPLACE && is_behind)) return false;
    if (loan->step.kind == STEP_RANGE && loan->step.low >= loan->step.high) return false;
    if (access == ACCESS_MEASURE && loan->depth > place->depth) return false;
    switch ((LoanKind)fact->mode) {
    case LOAN_SHARED: return access > ACCESS_MEASURE;
    case LOAN_EXCLUSIVE:
    case LOAN_RESERVATION: return true;
    case LOAN_ITERATION: {
        uint32_t elements = place->elements - (place->step.kind == STEP_RANGE);
        return access > ACCESS_MEASURE && elements <= loan->elements;
    }
    }
    return false;
}

static const char *describe_access(const Checker *self, Access access) {
    Db *db = self->db;
    const Event *event = self->event;
    if (event->kind == EVENT_CALL) return "reset or end this arena";
    const char *name = graph_show(self->graph, event);
    switch (access) {
    case ACCESS_READ:
    case ACCESS_MEASURE: return db_format(db, event->kind == EVENT_BORROW ? "borrow %s" : "read %s", name);
    case ACCESS_EXCLUSIVE:
        if (event->kind == EVENT_WRITE || event->expr->flags & EXPR_RECEIVER) return db_format(db, "change %s", name);
        return db_format(db, "borrow %s as mutable", name);
    case ACCESS_MOVE: return db_format(db, "move %s", name);
    case ACCESS_REPLACE:
    case ACCESS_RESET: return db_format(db, event->kind == EVENT_WRITE ? "assign to %s" : "discard %s", name);
    }
    return name;
}

const char *loan_describe(const Checker *self, const Fact *loan) {
    if (place_at(self->places, loan->place)->allocations) return "an allocation from it is in use";
    switch ((LoanKind)loan->mode) {
    case LOAN_SHARED: return "it is borrowed";
    case LOAN_EXCLUSIVE: return "it is borrowed as mutable";
    case LOAN_ITERATION: return "a loop runs over it";
    case LOAN_RESERVATION: return "it is being moved";
    }
    return "";
}

static const Event *next_use(Checker *self, const Fact *fact) {
    return liveness_next_use(self->liveness, place_at(self->places, fact->cell)->variable, self->event);
}

void loan_explain(Checker *self, const Fact *loan) {
    static const char *const STARTS[] = {
        [LOAN_SHARED] = "the borrow starts here",
        [LOAN_EXCLUSIVE] = "the mutable borrow starts here",
        [LOAN_ITERATION] = "the loop runs over this",
        [LOAN_RESERVATION] = "this move commits only when all the other operands are ready",
    };
    Db *db = self->db;
    report_related(db, event_site(self, loan->cause), "%s", STARTS[loan->mode]);
    if (loan->mode > LOAN_EXCLUSIVE) return;
    const Event *use = next_use(self, loan);
    const char *holder = graph_show_variable(self->graph, loan->cell);
    if (use && use->kind != EVENT_EXIT)
        report_related(db, event_site(self, use), "and is still needed here");
    else if (graph_variable(self->graph, loan->cell)->is_read_at_end)
        report_note(db, "%s holds it until it is destroyed", holder);
    else
        report_note(db, "%s still holds it", use ? "the result" : holder);
}

bool is_pinned(const Checker *self, PlaceId place) {
    FOR_EACH (loan, *self->state) {
        if (conflicts(self, loan, place, ACCESS_MOVE)) return true;
    }
    return false;
}

void conflicts_check(Checker *self, PlaceId place, Access access) {
    if (!self->is_settled && !self->follows_holders) return;
    if (access < ACCESS_REPLACE) closures_check_use(self, place);
    bool is_read = access < ACCESS_REPLACE || place_at(self->places, place)->referents;
    if (is_read && self->follows_holders) statics_check_holder(self, place);
    if (self->is_summarizing) return;
    FOR_EACH (loan, *self->state) {
        if (!conflicts(self, loan, place, access)) continue;
        if (place_is_static(self, loan->cell)) {
            statics_make_stale(self, loan);
        } else if (checker_may_report(self, self->event)) {
            report(self->db, DIAG_BORROW_CONFLICT, event_site(self, self->event), "cannot %s while %s",
                   describe_access(self, access), loan_describe(self, loan));
            loan_explain(self, loan);
        }
    }
    statics_commit(self);
}

bool variable_ends(const Checker *self, PlaceId place) {
    const Variable *variable = graph_variable(self->graph, place);
    return variable->kind == VARIABLE_STORAGE && place_at(self->places, place)->variable >= self->event->first &&
           (!variable->is_deferred || self->event->flags & EVENT_IS_FINAL);
}

// Variables end in the reverse order of their declarations.
static bool outlives(const Checker *self, const Fact *loan) {
    if (!variable_ends(self, loan->cell)) return true;
    return graph_variable(self->graph, loan->cell)->is_read_at_end &&
           place_at(self->places, loan->cell)->variable < place_at(self->places, loan->place)->variable;
}

void conflicts_check_end(Checker *self) {
    if (!is_reporting(self)) return;
    FOR_EACH (loan, *self->state) {
        if (loan->kind != HELD_LOAN || place_at(self->places, loan->place)->referents) continue;
        if (!variable_ends(self, loan->place) || !outlives(self, loan)) continue;
        const Event *use = next_use(self, loan);
        if (!checker_may_report(self, loan->cause) ||
            (use && use->expr != loan->cause->expr && !checker_may_report(self, use)))
            continue;
        const char *referent = graph_show_variable(self->graph, loan->place);
        report(self->db, DIAG_DANGLING_REFERENCE, event_site(self, use ? use : loan->cause),
               "a reference to %s is used after its end", referent);
        if (use) report_related(self->db, event_site(self, loan->cause), "it is borrowed here");
        if (!use && graph_variable(self->graph, loan->cell)->is_read_at_end)
            report_note(self->db, "%s holds it until it is destroyed", graph_show_variable(self->graph, loan->cell));
        if (graph_variable(self->graph, loan->place)->local)
            report_help(self->db, "declare %s before whatever holds the reference", referent);
        else
            report_help(self->db, "a temporary ends with its statement; give it a name with `let`");
    }
}

bool fact_is_local(const Checker *self, const Fact *fact) {
    if (fact->kind != HELD_LOAN && fact->kind != HELD_TARGET) return false;
    return graph_variable(self->graph, fact->place)->kind <= VARIABLE_VALUE &&
           !place_at(self->places, fact->place)->referents;
}

static void report_escape(Checker *self, const Fact *fact) {
    Db *db = self->db;
    const char *referent = graph_show_variable(self->graph, fact->place);
    Site site = event_site(self, self->event);
    if (self->event->kind == EVENT_RETURN)
        report(db, DIAG_REFERENCE_ESCAPES, site, "cannot return a reference to %s", referent);
    else
        report(db, DIAG_REFERENCE_ESCAPES, site, "cannot store a reference to %s in %s", referent,
               graph_show_variable(self->graph, fact->cell));
    report_label(db, "%s ends when this function returns", referent);
    if (fact->cause->expr != self->event->expr)
        report_related(db, event_site(self, fact->cause), "it is borrowed here");
    report_help(db, "only a reference parameter, the receiver, a static or a caller's arena lives long enough");
}

// The callers of `free` and of a lambda do not ask which references are kept.
static void check_retention(Checker *self, const Fact *fact) {
    Db *db = self->db;
    const Graph *graph = self->graph;
    uint32_t position = graph_variable(graph, fact->place)->local;
    Site site = event_site(self, self->event);
    if (graph->lambda) {
        uint32_t captures = graph->lambda->count - 2;
        bool is_own = graph_variable(graph, fact->cell) == graph_variable(graph, fact->place);
        if (position < captures || is_own) return;
        TypeId type = expr_child(expr_child(graph->lambda, 1), position - captures)->type;
        if (!(type_holding(db, type) & HOLDS_REFERENCE) || !checker_may_report(self, self->event)) return;
        report(db, DIAG_REFERENCE_ESCAPES, site, "a lambda cannot keep a reference that it is given");
        report_note(db, "the caller of a function value lends its arguments for the call and its result only");
    } else if (place_is_static(self, fact->cell) && item_of(db, graph->view->body->item)->kind == ITEM_FREE) {
        if (checker_may_report(self, self->event))
            report(db, DIAG_REFERENCE_ESCAPES, site, "`self` cannot escape from `free`");
    }
}

// Nor do they, or those of `ToString`, learn which statics it has borrowed.
static void check_static_escape(Checker *self, const Fact *fact) {
    Db *db = self->db;
    const Item *item = item_of(db, self->graph->view->body->item);
    const char *keeper = self->graph->lambda ? "a lambda" : item->kind == ITEM_FREE ? "`free`" : "`ToString`";
    bool is_hidden =
        self->graph->lambda || item->kind == ITEM_FREE || (item->parent.hash && symbol_is(item->name, "ToString"));
    if (!is_hidden || fact->kind != HELD_TARGET || place_at(self->places, fact->place)->referents) return;
    if (!static_is_mutable(db, graph_variable(self->graph, fact->place)->instance)) return;
    if (!checker_may_report(self, self->event)) return;
    report(db, DIAG_REFERENCE_ESCAPES, event_site(self, self->event),
           "a borrow of the mutable static %s cannot leave %s", graph_show_variable(self->graph, fact->place), keeper);
    report_note(db, "its callers would not know that the static is borrowed");
}

void escapes_check(Checker *self, const Fact *fact) {
    if (!is_reporting(self) || (fact->kind != HELD_TARGET && fact->kind != HELD_CONTENT)) return;
    if (fact_is_local(self, fact)) {
        if (checker_may_report(self, self->event)) report_escape(self, fact);
    } else if (place_is_static(self, fact->place)) {
        check_static_escape(self, fact);
    } else if (self->event->kind != EVENT_RETURN && graph_variable(self->graph, fact->place)->kind == VARIABLE_ENTRY) {
        check_retention(self, fact);
    }
}
