#include "queries/ownership/flow/availability.h"

#include "queries/ownership/flow/solver.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"

// A fact is about its `cell`. A place that no fact overlaps is available.
typedef enum {
    ABSENT_MOVED, // or discarded
    ABSENT_UNASSIGNED,
    ABSENT_EMPTY,
    NOTE_PINNED, // a registered `defer` names it
    NOTE_COPIED, // its type is a parameter, and it has had its one use by value
} FactKind;

typedef struct {
    Db *db;
    Graph *graph;
    Places *places;
    Liveness *liveness;
    Facts *state;
    bool reports;
    Map reported;     // nodes
    Indexes *missing; // if it is set, the places of `self` that an exit can lack go there, and nothing is reported
} Availability;

static bool is_absence(const Fact *fact) {
    return fact->kind <= ABSENT_EMPTY;
}

static Site site_of(const Availability *self, const Event *event) {
    return body_site(self->graph->view->body, event->expr);
}

static bool may_report(Availability *self, const Event *event) {
    return self->reports && map_add(db_scratch(self->db), &self->reported, (uint64_t)event->expr->node + 1);
}

static void add(Availability *self, FactKind kind, PlaceId place, const Event *cause) {
    facts_add(db_scratch(self->db), self->state, (Fact){place, .kind = kind, .is_certain = true, .cause = cause});
}

static void forget_inside(Availability *self, PlaceId place, bool pins_too) {
    FACTS_REMOVE(fact, self->state,
                 (pins_too || fact->kind != NOTE_PINNED) && place_contains(self->places, place, fact->cell));
}

static const char *show_unassigned(const Availability *self, const Fact *fact) {
    const PlaceNode *field = place_at(self->places, fact->cell);
    if (!field->parent) return "`self`";
    TypeId type = self->graph->view->body->locals.items[graph_variable(self->graph, fact->cell)->local].type;
    Symbol name = shape_of(self->db, type)->parts.items[field->step.low].name;
    return db_format(self->db, "`self.%s`", db_spelling(self->db, name));
}

static void report_moved(Availability *self, const Event *use, const Fact *fact) {
    Db *db = self->db;
    const char *name = graph_show(self->graph, use);
    const char *verb = fact->cause->kind == EVENT_DISCARD         ? "discarded"
                       : fact->cause->expr->flags & EXPR_IMPLICIT ? "consumed"
                                                                  : "moved";
    bool is_partial = !place_contains(self->places, fact->cell, use->place);
    report(db, DIAG_UNAVAILABLE, site_of(self, use), "%s is used after %s %s %s", name,
           is_partial ? "part of it" : "it", fact->is_certain ? "was" : "may have been", verb);
    report_related(db, site_of(self, fact->cause), "%s%s is %s here%s",
                   fact->cause->expr->kind == EXPR_CALL ? "a field of " : "", graph_show(self->graph, fact->cause),
                   verb, fact->cause >= use ? ", in an earlier pass of the loop" : "");
    if (!fact->is_certain) report_help(db, "assign it again first, or test it with `is available`");
}

static void report_absent(Availability *self, const Event *use, const Fact *fact) {
    Db *db = self->db;
    if (!may_report(self, use)) return;
    if (fact->kind == ABSENT_MOVED) {
        report_moved(self, use, fact);
    } else if (fact->kind == ABSENT_UNASSIGNED) {
        report(db, DIAG_UNINITIALIZED, site_of(self, use), "%s %s assigned yet", show_unassigned(self, fact),
               fact->is_certain ? "has not been" : "may not have been");
        report_note(db, "it has no default, so `init` must assign it before it is used, and before `init` succeeds");
    } else {
        report(db, DIAG_POSSIBLY_EMPTY, site_of(self, use), "%s %s `empty` here",
               graph_show_variable(self->graph, fact->cell), fact->is_certain ? "is" : "may be");
        report_related(db, site_of(self, fact->cause), "it is declared without a value, and has no default");
        report_help(db, "assign it on every path, or test it with `is not empty`");
    }
}

// A fact that keeps the place from being wholly available; a certain one, if there is any.
static const Fact *find_absence(const Availability *self, PlaceId place, FactKind last) {
    const Fact *found = NULL;
    FOR_EACH (fact, *self->state) {
        if (fact->kind > last || !places_overlap(self->places, fact->cell, place)) continue;
        if (!found || (fact->is_certain && !found->is_certain)) found = fact;
    }
    return found;
}

static void require(Availability *self, const Event *use, FactKind last) {
    const Fact *absence = find_absence(self, use->place, last);
    if (absence) report_absent(self, use, absence);
}

static void require_unpinned(Availability *self, const Event *event) {
    // In a template, `return x` copies in the instances that can, and the rest are not known yet.
    if (event->flags & EVENT_IS_GENERIC && event->expr->kind == EXPR_TAKE) return;
    FOR_EACH (fact, *self->state) {
        if (fact->kind != NOTE_PINNED || !places_overlap(self->places, fact->cell, event->place)) continue;
        if (!may_report(self, event)) return;
        report(self->db, DIAG_NEEDED_BY_DEFER, site_of(self, event), "cannot %s %s, which a `defer` still needs",
               event->kind == EVENT_MOVE ? "move" : "discard", graph_show(self->graph, event));
        report_related(self->db, site_of(self, fact->cause), "the deferred block uses it here");
    }
}

static void require_first_use(Availability *self, const Event *event) {
    if (!(event->flags & EVENT_IS_GENERIC)) return;
    FOR_EACH (fact, *self->state) {
        if (fact->kind != NOTE_COPIED || fact->cause == event) continue;
        if (!places_overlap(self->places, fact->cell, event->place) || !may_report(self, event)) continue;
        report(self->db, DIAG_GENERIC_USED_TWICE, site_of(self, event), "%s is used by value twice",
               graph_show(self->graph, event));
        report_label(self->db, "nothing says that `%s` can be copied", type_show(self->db, event->subject->type));
        report_related(self->db, site_of(self, fact->cause), "its first use is here");
        report_help(self->db, "borrow it with `ref` for all uses but the last");
    }
}

static void step_write(Availability *self, const Event *event) {
    FOR_EACH (fact, *self->state) {
        bool is_above = fact->cell != event->place && place_contains(self->places, fact->cell, event->place);
        if (is_absence(fact) && is_above) report_absent(self, event, fact);
    }
    forget_inside(self, event->place, false);
}

static bool is_gone(const Availability *self, PlaceId place) {
    FOR_EACH (fact, *self->state) {
        if (is_absence(fact) && fact->cell != place && place_contains(self->places, fact->cell, place))
            return fact->is_certain;
    }
    return false;
}

static void step_consume(Availability *self, const Event *event) {
    if (event->kind == EVENT_MOVE) require(self, event, ABSENT_EMPTY);
    require_first_use(self, event);
    require_unpinned(self, event);
    if (is_gone(self, event->place)) return;
    forget_inside(self, event->place, false);
    add(self, ABSENT_MOVED, event->place, event);
}

static void step_test(Availability *self, const Event *event) {
    require(self, event, ABSENT_UNASSIGNED);
    bool is_written_test = event->expr->kind == EXPR_IS_EMPTY && !(event->expr->flags & EXPR_IMPLICIT);
    if (!is_written_test || find_absence(self, event->place, ABSENT_EMPTY) || !may_report(self, event)) return;
    report(self->db, DIAG_NEVER_EMPTY, site_of(self, event), "%s cannot be `empty` here",
           graph_show(self->graph, event));
    report_label(self->db, "it has a value on every path");
}

static bool assume_unavailable(Availability *self, PlaceId place) {
    Fact *only = NULL;
    size_t count = 0;
    FOR_EACH (fact, *self->state) {
        if (!is_absence(fact) || !places_overlap(self->places, fact->cell, place)) continue;
        only = fact;
        count++;
    }
    if (count == 1) only->is_certain = true;
    return count > 0;
}

static bool step_assume(Availability *self, const Event *event) {
    const Fact *absence = find_absence(self, event->place, ABSENT_EMPTY);
    switch ((Assumption)event->first) {
    case ASSUME_AVAILABLE:
        if (absence && absence->is_certain) return false;
        FACTS_REMOVE(fact, self->state, is_absence(fact) && places_overlap(self->places, fact->cell, event->place));
        return true;
    case ASSUME_UNAVAILABLE: return assume_unavailable(self, event->place);
    case ASSUME_EMPTY: return true;
    case ASSUME_FILLED: FACTS_REMOVE(fact, self->state, fact->kind == ABSENT_EMPTY && fact->cell == event->place);
    }
    return true;
}

static void step_unmatched(Availability *self, const Event *event) {
    FOR_EACH (fact, *self->state) {
        if (fact->kind != ABSENT_EMPTY || fact->cell != event->place || !may_report(self, event)) continue;
        report(self->db, DIAG_POSSIBLY_EMPTY, site_of(self, event), "this `match` does not cover `empty`");
        report_related(self->db, site_of(self, fact->cause), "%s is declared without a value",
                       graph_show(self->graph, event));
        report_help(self->db, "add an `empty` arm, or assign it on every path");
    }
}

static bool is_in_receiver(const Availability *self, const Fact *fact) {
    return self->graph->receiver && place_contains(self->places, self->graph->receiver, fact->cell);
}

static void step_exit(Availability *self) {
    FOR_EACH (fact, *self->state) {
        if (fact->kind == ABSENT_MOVED && is_in_receiver(self, fact)) PUSH(self->db, self->missing, fact->cell);
    }
}

static bool step(void *context, Facts *state, const Event *event, bool is_settled) {
    Availability *self = context;
    self->state = state;
    self->reports = is_settled && !self->missing && !(event->flags & EVENT_IN_CLEANUP);
    switch ((EventKind)event->kind) {
    case EVENT_DECLARE: forget_inside(self, event->place, true); break;
    case EVENT_VACATE:
        add(self, event->flags & EVENT_IS_FIELD ? ABSENT_UNASSIGNED : ABSENT_EMPTY, event->place, event);
        break;
    case EVENT_READ:
    case EVENT_MEASURE:
    case EVENT_BORROW: require(self, event, ABSENT_EMPTY); break;
    case EVENT_TEST: step_test(self, event); break;
    case EVENT_COPY:
        require(self, event, ABSENT_EMPTY);
        require_first_use(self, event);
        if (event->flags & EVENT_IS_GENERIC && !place_at(self->places, event->place)->elements)
            add(self, NOTE_COPIED, event->place, event);
        break;
    case EVENT_MOVE:
    case EVENT_DISCARD: step_consume(self, event); break;
    case EVENT_WRITE:
        if (event->flags & EVENT_IS_PARTIAL) require(self, event, ABSENT_EMPTY);
        step_write(self, event);
        break;
    case EVENT_PIN: add(self, NOTE_PINNED, event->place, event); break;
    case EVENT_ASSUME: return step_assume(self, event);
    case EVENT_UNMATCHED: step_unmatched(self, event); break;
    case EVENT_END:
        if (event->flags & EVENT_IS_FINAL) FACTS_REMOVE(fact, state, fact->kind == NOTE_PINNED);
        break;
    case EVENT_EXIT:
        if (is_settled && self->missing) step_exit(self);
        break;
    case EVENT_START:
    case EVENT_ENTER:
    case EVENT_PASS:
    case EVENT_KEEP:
    case EVENT_SEAL:
    case EVENT_CALL:
    case EVENT_CAPTURE:
    case EVENT_DEFAULT:
    case EVENT_DROP:
    case EVENT_RETURN: break;
    }
    return true;
}

static void prune(void *context, Facts *state, Point point) {
    Availability *self = context;
    FACTS_REMOVE(fact, state,
                 fact->kind != NOTE_PINNED && !is_in_receiver(self, fact) &&
                     !liveness_holds(self->liveness, place_at(self->places, fact->cell)->variable, point));
}

void availability_check(Graph *graph, Liveness *liveness) {
    Availability self = {.db = graph->view->db, .graph = graph, .places = &graph->places, .liveness = liveness};
    const bool *is_reached = solver_run(graph, (Analysis){&self, step, prune});
    FOR_EACH (guarded, graph->guarded) {
        if (!is_reached[guarded->test] || is_reached[guarded->branch]) continue;
        report(self.db, DIAG_UNREACHABLE_STATEMENT, body_site(graph->view->body, guarded->statement),
               "this statement can never run");
        report_note(self.db, "the answer to `is available` is known here, and excludes this branch");
    }
}

Indexes availability_missing_at_exit(Graph *graph, Liveness *liveness) {
    Indexes missing = {0};
    Availability self = {
        .db = graph->view->db, .graph = graph, .places = &graph->places, .liveness = liveness, .missing = &missing};
    solver_run(graph, (Analysis){&self, step, prune});
    return missing;
}
