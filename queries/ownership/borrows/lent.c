#include "queries/ownership/borrows/lent.h"

#include "queries/ownership/flow/solver.h"
#include "queries/ownership/places/holding.h"
#include "queries/report/report.h"

typedef struct {
    uint32_t holder; // a variable
    PlaceId place;
    Site site;
} Lending;

// A fact says that its cause used the `place` of a lending.
typedef struct {
    Graph *graph;
    Array(Lending) lendings;
    Map reported; // nodes
} Lendings;

// A mutable holder may have been given another reference, so only the others are known.
static bool is_holder(Db *db, const Expr *expr) {
    return expr->kind == EXPR_STATIC && type_holding(db, expr->type) & HOLDS_EXCLUSIVE &&
           !static_is_mutable(db, expr->instance);
}

static PlaceId import_place(Graph *into, const Graph *from, PlaceId place) {
    const PlaceNode *last = place_at(&from->places, place);
    if (!last->parent) return graph_static(into, graph_variable(from, place)->instance);
    return place_step(&into->places, import_place(into, from, last->parent), last->step);
}

static void add_lendings(Lendings *self, InstanceId holder) {
    Db *db = self->graph->view->db;
    Body body = body_of(db, holder);
    if (!body_is_valid(&body)) return;
    BodyView view = body_view(db, &body);
    Graph *initializer = graph_build(&view, NULL);
    PlaceId root = graph_static(self->graph, holder);
    uint32_t variable = place_at(&self->graph->places, root)->variable;
    FOR_EACH (event, initializer->events) {
        // A borrow with a holder of its own is an argument, and no part of the value.
        if (event->kind != EVENT_BORROW || event->other || event->loan != LOAN_EXCLUSIVE) continue;
        if (graph_variable(initializer, event->place)->kind != VARIABLE_STATIC) continue;
        Lending lending = {variable, import_place(self->graph, initializer, event->place),
                           body_site(&body, event->expr)};
        PUSH(db, &self->lendings, lending);
    }
}

static void report_uses(Lendings *self, const Facts *state, const Lending *lending, const Event *later) {
    const BodyView *view = self->graph->view;
    Db *db = view->db;
    FOR_EACH (use, *state) {
        if (use->place != lending->place ||
            !map_add(db_scratch(db), &self->reported, (uint64_t)use->cause->expr->node + 1))
            continue;
        report(db, DIAG_BORROW_CONFLICT, body_site(view->body, use->cause->expr),
               "cannot use %s while %s borrows it as mutable", graph_show(self->graph, use->cause),
               graph_show_variable(self->graph, later->place));
        report_related(db, lending->site, "the mutable borrow starts here");
        report_related(db, body_site(view->body, later->expr), "and is still needed here");
    }
}

static bool step(void *context, Facts *state, const Event *event, bool is_settled) {
    Lendings *self = context;
    const Places *places = &self->graph->places;
    if (!event->place || event->kind == EVENT_PIN || event->flags & EVENT_IN_REGISTRATION) return true;
    FOR_EACH (lending, self->lendings) {
        if (is_settled && place_at(places, event->place)->variable == lending->holder)
            report_uses(self, state, lending, event);
        if (event->kind != EVENT_MEASURE && places_overlap(places, lending->place, event->place))
            facts_add(db_scratch(self->graph->view->db), state, (Fact){.place = lending->place, .cause = event});
    }
    return true;
}

// Statics never die, and there is at most one fact for each lending.
static void keep_all(void *context, Facts *state, Point point) {
    (void)context;
    (void)state;
    (void)point;
}

void lent_check(Graph *graph) {
    if (!graph->statics.count) return;
    Db *db = graph->view->db;
    Lendings self = {.graph = graph};
    Map seen = {0};
    FOR_EACH (expr, graph->view->body->nodes) {
        if (is_holder(db, expr) && map_add(db_scratch(db), &seen, expr->instance.hash))
            add_lendings(&self, expr->instance);
    }
    if (self.lendings.count) solver_run(graph, (Analysis){&self, step, keep_all});
}
