// Closures that are move-only, or good for one call, although their types do not say so.
//
// Of a closure that came from the caller neither is known. A fact about one names its `place` there, and what would be
// an error becomes an EFFECT_COPIES, for the caller to check.
#include "queries/ownership/borrows/checker.h"
#include "queries/ownership/places/holding.h"
#include "queries/report/report.h"

void closures_check_copy(Checker *self) {
    const Event *event = self->event;
    FOR_EACH (held, self->held) {
        if (held->kind == HELD_CONTENT) effects_note(self, EFFECT_COPIES, held->place);
        if (held->kind != HELD_SEAL || !checker_may_report(self, event)) continue;
        Site site = event_site(self, event);
        if (event->expr->kind == EXPR_CALL) {
            report(self->db, DIAG_NOT_COPYABLE, site, "`%s` copies a closure that is move-only",
                   instance_show_briefly(self->db, event->expr->instance));
        } else if (event->kind != EVENT_COPY) {
            report(self->db, DIAG_NOT_COPYABLE, site, "this %s a closure that is move-only",
                   event->kind == EVENT_CALL ? "call may copy" : "lambda copies");
        } else {
            report(self->db, DIAG_NOT_COPYABLE, site, "cannot copy %s", graph_show(self->graph, event));
            report_label(self->db, "it may hold a move-only closure");
            report_help(self->db, "move it with `<-`, or borrow it with `ref`");
        }
        report_related(self->db, event_site(self, held->cause), "this closure has a capture that cannot be copied");
    }
}

void closures_check_use(Checker *self, PlaceId place) {
    const Event *event = self->event;
    FOR_EACH (fact, *self->state) {
        if (fact->kind != HELD_SPENT || !places_overlap(self->places, fact->cell, place)) continue;
        if (fact->place) {
            effects_note(self, EFFECT_COPIES, fact->place);
            continue;
        }
        if (!checker_may_report(self, event) || (fact->cause != event && !checker_may_report(self, fact->cause)))
            return;
        report(self->db, DIAG_UNAVAILABLE, event_site(self, event), "%s is used after its closure was moved",
               event->place ? graph_show(self->graph, event) : graph_show_variable(self->graph, place));
        report_related(self->db, event_site(self, fact->cause), "%s",
                       fact->cause->kind == EVENT_CALL ? "this call takes a move-only closure out of its captures"
                                                       : "the closure is move-only, so this moves it");
    }
}

// Whether a `return` or a pattern may take a closure away from its place.
static bool may_hand_over(const Checker *self, const Event *event) {
    if (event->expr->kind != EXPR_TAKE) return false;
    Standing standing = place_standing(self->graph->view, event->subject);
    return !standing.fixed && !standing.in_self;
}

void closures_transfer(Checker *self) {
    const Event *event = self->event;
    self->held.count = 0;
    FOR_EACH (fact, self->made) PUSH(self->db, &self->held, *fact);
    if (!may_hand_over(self, event)) {
        closures_check_copy(self);
        return;
    }
    bool is_capture = graph_variable(self->graph, event->place)->is_lent;
    FOR_EACH (held, self->held) {
        if (held->kind != HELD_SEAL && held->kind != HELD_CONTENT) continue;
        if (held->kind == HELD_SEAL)
            conflicts_check(self, event->place, ACCESS_MOVE);
        else if (is_pinned(self, event->place))
            effects_note(self, EFFECT_COPIES, held->place);
        else if (is_capture)
            effects_note(self, EFFECT_TAKES, held->place);
        PUSH(self->db, &self->made, (Fact){event->place, held->place, HELD_SPENT, .cause = event});
    }
}

void closures_note_taken(Checker *self, PlaceId lambda) {
    self->follows_once = true;
    FOR_EACH (held, self->held) {
        if (lambda && (held->kind == HELD_SEAL || held->kind == HELD_CONTENT))
            PUSH(self->db, &self->made, (Fact){lambda, held->place, HELD_ONCE, .cause = self->event});
    }
}

void closures_check_departure(Checker *self, const Fact *once, TypeId type) {
    Db *db = self->db;
    TypeId referent = type_referent(db, type);
    if (!(type_holding(db, referent.hash ? referent : type) & HOLDS_REUSABLE)) return;
    if (once->place) {
        effects_note(self, EFFECT_COPIES, once->place);
    } else if (checker_may_report(self, self->event)) {
        report(db, DIAG_NOT_COPYABLE, event_site(self, self->event), "this closure can be called only once");
        report_related(db, event_site(self, once->cause), "it gives away a move-only closure that it has captured");
        report_help(db, "pass it on as a `-> fn`");
    }
}

static void check_argument(Checker *self, PlaceId argument, TypeId type) {
    origins_follow(self, place_step(self->places, argument, (Step){.kind = STEP_BEYOND}), false, 0);
    self->held.count = 0;
    origins_read(self, argument, 0, &self->held);
    FOR_EACH (cell, self->cells) origins_read(self, *cell, 0, &self->held);
    FOR_EACH (held, self->held) {
        if (held->kind == HELD_ONCE) closures_check_departure(self, held, type);
    }
}

static void spend_callee(Checker *self, PlaceId reference) {
    origins_follow(self, place_step(self->places, reference, (Step){.kind = STEP_REFERENT}), false, 0);
    FOR_EACH (cell, self->cells) {
        self->held.count = 0;
        origins_read(self, *cell, 0, &self->held);
        FOR_EACH (held, self->held) {
            if (held->kind != HELD_ONCE) continue;
            closures_check_use(self, *cell);
            PUSH(self->db, &self->made, (Fact){*cell, held->place, HELD_SPENT, .cause = self->event});
        }
    }
}

void closures_check_call(Checker *self) {
    if (!self->follows_once) return;
    const Expr *call = self->event->expr;
    for (uint32_t index = 0; index < call->count; index++) {
        PlaceId argument = self->graph->arguments.items[self->event->first + index];
        const Expr *written = expr_child(call, index);
        if (argument && expr_kind_is_place(written->kind))
            spend_callee(self, argument);
        else if (argument && (index || call->kind == EXPR_CALL))
            check_argument(self, argument, written->type);
    }
}
