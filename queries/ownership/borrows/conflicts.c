// The errors of borrowing: conflicts, references that outlive their referents, and copies of move-only closures.
#include "queries/ownership/borrows/checker.h"
#include "queries/ownership/places/holding.h"
#include "queries/ownership/summaries/links.h"
#include "queries/report/report.h"

static Site site_of(const Checker *self, const Event *event) {
    return body_site(self->graph->view->body, event->expr);
}

static bool is_reporting(const Checker *self) {
    return self->is_settled && !self->is_summarizing && !(self->event->flags & EVENT_IN_REGISTRATION);
}

static bool may_report(Checker *self, const Event *at) {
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

static const char *describe_loan(const Checker *self, const Fact *loan) {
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

// Where a loan starts, and why it has not ended.
static void explain_loan(Checker *self, const Fact *loan) {
    static const char *const STARTS[] = {
        [LOAN_SHARED] = "the borrow starts here",
        [LOAN_EXCLUSIVE] = "the mutable borrow starts here",
        [LOAN_ITERATION] = "the loop runs over this",
        [LOAN_RESERVATION] = "this move commits only when all the other operands are ready",
    };
    Db *db = self->db;
    report_related(db, site_of(self, loan->cause), "%s", STARTS[loan->mode]);
    if (loan->mode > LOAN_EXCLUSIVE) return;
    const Event *use = next_use(self, loan);
    const char *holder = graph_show_variable(self->graph, loan->cell);
    if (use && use->kind != EVENT_EXIT)
        report_related(db, site_of(self, use), "and is still needed here");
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

static void check_spent(Checker *self, PlaceId place) {
    FOR_EACH (fact, *self->state) {
        if (fact->kind != HELD_SPENT || !places_overlap(self->places, fact->cell, place)) continue;
        if (!may_report(self, self->event) || (fact->cause != self->event && !may_report(self, fact->cause))) return;
        report(self->db, DIAG_UNAVAILABLE, site_of(self, self->event), "%s is used after its closure was moved",
               graph_show(self->graph, self->event));
        report_related(self->db, site_of(self, fact->cause), "the closure is move-only, so this moves it");
    }
}

void conflicts_check(Checker *self, PlaceId place, Access access) {
    if (!is_reporting(self)) return;
    if (access < ACCESS_REPLACE) check_spent(self, place);
    FOR_EACH (loan, *self->state) {
        if (!conflicts(self, loan, place, access) || !may_report(self, self->event)) continue;
        report(self->db, DIAG_BORROW_CONFLICT, site_of(self, self->event), "cannot %s while %s",
               describe_access(self, access), describe_loan(self, loan));
        explain_loan(self, loan);
    }
}

static bool disturbs(Db *db, const Touches *touches, InstanceId borrowed, LoanKind loan) {
    FOR_EACH (use, touches->statics) {
        bool is_template = instance_is_generic(db, use->instance);
        InstanceId used = is_template ? instance_definition(db, use->instance) : use->instance;
        if (!SAME(used, is_template ? instance_definition(db, borrowed) : borrowed)) continue;
        if (use->is_changed || loan == LOAN_EXCLUSIVE) return true;
    }
    return false;
}

static bool is_static_loan(const Checker *self, const Fact *loan) {
    if (loan->kind != HELD_LOAN || place_at(self->places, loan->place)->allocations) return false;
    const Variable *root = graph_variable(self->graph, loan->place);
    return root->kind == VARIABLE_STATIC && static_is_mutable(self->db, root->instance);
}

static bool disturbs_indirectly(const Checker *self, ItemId inside, InstanceId borrowed, LoanKind loan) {
    Db *db = self->db;
    return !item_in_library(db, inside) &&
           disturbs(db, module_indirect_touches(db, module_of_item(db, inside)), borrowed, loan);
}

static const char *describe_runner(const Checker *self, TypeId destroyed) {
    Db *db = self->db;
    const Expr *call = self->event->expr;
    if (destroyed.hash) return db_format(db, "destroying a `%s`", type_show(db, destroyed));
    return call->kind == EXPR_CALL ? db_format(db, "`%s`", instance_show_briefly(db, call->instance)) : "this call";
}

// The event destroys a value of this type or, if there is none, is a call.
static void check_static_loans(Checker *self, TypeId destroyed) {
    if (!is_reporting(self)) return;
    Db *db = self->db;
    const Event *event = self->event;
    FOR_EACH (loan, *self->state) {
        if (!is_static_loan(self, loan)) continue;
        InstanceId borrowed = graph_variable(self->graph, loan->place)->instance;
        Touches touches = destroyed.hash ? destruction_touches(db, destroyed) : call_touches(db, event->expr);
        bool is_direct = disturbs(db, &touches, borrowed, loan->mode);
        bool is_indirect = !is_direct && touches.is_indirect &&
                           (disturbs_indirectly(self, self->graph->view->body->item, borrowed, loan->mode) ||
                            disturbs_indirectly(self, instance_of(db, borrowed)->item, borrowed, loan->mode));
        if (!(is_direct || is_indirect) || !may_report(self, event)) continue;
        report(db, DIAG_BORROW_CONFLICT, site_of(self, event), "%s may use %s while %s",
               describe_runner(self, destroyed), graph_show_variable(self->graph, loan->place),
               describe_loan(self, loan));
        explain_loan(self, loan);
        if (is_indirect) report_note(db, "a function value or a method of a view uses it, and may be the one called");
    }
}

void statics_check_call(Checker *self) {
    check_static_loans(self, (TypeId){0});
}

void statics_check_destruction(Checker *self, TypeId type) {
    if (type.hash >= INTERN_RESERVED_IDS) check_static_loans(self, type);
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
        if (!may_report(self, loan->cause) || (use && use->expr != loan->cause->expr && !may_report(self, use)))
            continue;
        const char *referent = graph_show_variable(self->graph, loan->place);
        report(self->db, DIAG_DANGLING_REFERENCE, site_of(self, use ? use : loan->cause),
               "a reference to %s is used after its end", referent);
        if (use) report_related(self->db, site_of(self, loan->cause), "it is borrowed here");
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
    Site site = site_of(self, self->event);
    if (self->event->kind == EVENT_RETURN)
        report(db, DIAG_REFERENCE_ESCAPES, site, "cannot return a reference to %s", referent);
    else
        report(db, DIAG_REFERENCE_ESCAPES, site, "cannot store a reference to %s in %s", referent,
               graph_show_variable(self->graph, fact->cell));
    report_label(db, "%s ends when this function returns", referent);
    if (fact->cause->expr != self->event->expr) report_related(db, site_of(self, fact->cause), "it is borrowed here");
    report_help(db, "only a reference parameter, the receiver, a static or a caller's arena lives long enough");
}

// The callers of `free`, of a lambda, and of most functions with plain references do not ask what is kept.
static void check_retention(Checker *self, const Fact *fact) {
    Db *db = self->db;
    const Graph *graph = self->graph;
    const Body *body = graph->view->body;
    uint32_t position = graph_variable(graph, fact->place)->local;
    bool is_static = graph_variable(graph, fact->cell)->kind == VARIABLE_STATIC;
    Site site = site_of(self, self->event);
    if (graph->lambda) {
        uint32_t captures = graph->lambda->count - 2;
        bool is_own = graph_variable(graph, fact->cell) == graph_variable(graph, fact->place);
        if (position < captures || is_own) return;
        TypeId type = expr_child(expr_child(graph->lambda, 1), position - captures)->type;
        if (!(type_holding(db, type) & HOLDS_REFERENCE) || !may_report(self, self->event)) return;
        report(db, DIAG_REFERENCE_ESCAPES, site, "a lambda cannot keep a reference that it is given");
        report_note(db, "the caller of a function value lends its arguments for the call and its result only");
    } else if (is_static && item_of(db, body->item)->kind == ITEM_FREE) {
        if (may_report(self, self->event)) report(db, DIAG_REFERENCE_ESCAPES, site, "`self` cannot escape from `free`");
    } else if (is_static && !argument_needs_summary(db, body->locals.items[position + 1].type) &&
               !item_may_keep_borrows(db, body->item) && may_report(self, self->event)) {
        report_gap(db, site, "keeping a reference parameter in a local static or in a static of another module");
    }
}

void escapes_check(Checker *self, const Fact *fact) {
    if (!is_reporting(self) || (fact->kind != HELD_TARGET && fact->kind != HELD_CONTENT)) return;
    if (fact_is_local(self, fact)) {
        if (may_report(self, self->event)) report_escape(self, fact);
    } else if (self->event->kind != EVENT_RETURN && graph_variable(self->graph, fact->place)->kind == VARIABLE_ENTRY) {
        check_retention(self, fact);
    }
}

void seals_check(Checker *self) {
    const Event *event = self->event;
    FOR_EACH (held, self->held) {
        if (held->kind == HELD_CONTENT) effects_note(self, EFFECT_COPIES, held->place);
        if (held->kind != HELD_SEAL || !may_report(self, event)) continue;
        if (event->kind == EVENT_CALL) {
            report(self->db, DIAG_NOT_COPYABLE, site_of(self, event), "`%s` copies a closure that is move-only",
                   instance_show_briefly(self->db, event->expr->instance));
        } else {
            report(self->db, DIAG_NOT_COPYABLE, site_of(self, event), "cannot copy %s", graph_show(self->graph, event));
            report_label(self->db, "it may hold a move-only closure");
            report_help(self->db, "move it with `<-`, or borrow it with `ref`");
        }
        report_related(self->db, site_of(self, held->cause), "this closure has a capture that cannot be copied");
    }
}
