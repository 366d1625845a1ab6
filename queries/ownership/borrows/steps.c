// What each event does to the borrows that are held.
#include "queries/ownership/borrows/checker.h"
#include "queries/ownership/places/holders.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"

static bool is_inside(const Checker *self, PlaceId outer, PlaceId inner) {
    return place_contains(self->places, outer, inner) &&
           place_at(self->places, inner)->referents == place_at(self->places, outer)->referents;
}

// The value in a place is gone, with what it held, if it is known exactly which place that is.
static void clear(Checker *self, PlaceId place) {
    if (place_at(self->places, place)->referents) return;
    FACTS_REMOVE(fact, self->state, is_inside(self, place, fact->cell));
}

// Once a reference is replaced, places that are written through it are other places.
static void unbind(Checker *self, PlaceId place) {
    FACTS_REMOVE(fact, self->state,
                 fact->kind == HELD_LOAN && place_contains(self->places, place, fact->place) &&
                     !is_inside(self, place, fact->place));
}

// Allocations belong to an arena wherever it goes.
static void move_allocations(Checker *self, PlaceId from, PlaceId to) {
    FOR_EACH (fact, *self->state) {
        if (!place_at(self->places, fact->place)->allocations || !is_inside(self, from, fact->place)) continue;
        Fact moved = *fact;
        moved.place = place_graft(self->places, fact->place, from, to);
        PUSH(self->db, &self->made, moved);
    }
    FACTS_REMOVE(fact, self->state,
                 place_at(self->places, fact->place)->allocations && is_inside(self, from, fact->place));
}

static void step_copy(Checker *self, const Event *event) {
    conflicts_check(self, event->place, ACCESS_READ);
    if (!event->other) return;
    origins_copy(self, event->place, event->other);
    TypeId type = event->subject->type;
    if (event->expr->kind == EXPR_SPREAD) type = type_sequence_element(self->db, type);
    if (type_holding(self->db, type) & (HOLDS_FUNCTION | HOLDS_PARAMETER)) closures_transfer(self);
    origins_commit(self);
}

static void step_move(Checker *self, const Event *event) {
    if (event->kind == EVENT_MOVE) conflicts_check(self, event->place, ACCESS_MOVE);
    if (!event->other) conflicts_check(self, event->place, ACCESS_RESET);
    if (event->other) {
        origins_copy(self, event->place, event->other);
        move_allocations(self, event->place, event->other);
    }
    if (event->kind == EVENT_MOVE) clear(self, event->place);
    origins_commit(self);
}

// Whatever ends in the caller's storage may be an arena.
static void note_replacement(Checker *self, const Event *event) {
    if (!(type_holding(self->db, event->subject->type) & HOLDS_ARENA)) return;
    origins_follow(self, event->place, false, 0);
    FOR_EACH (cell, self->cells) effects_note(self, EFFECT_RESETS, *cell);
}

static void step_write(Checker *self, const Event *event) {
    bool is_partial = event->flags & EVENT_IS_PARTIAL;
    conflicts_check(self, event->place, is_partial ? ACCESS_EXCLUSIVE : ACCESS_REPLACE);
    if (!event->other) return;
    if (!is_partial) note_replacement(self, event);
    origins_follow(self, is_partial ? place_within(self->places, event->place) : event->place, false, 0);
    FOR_EACH (cell, self->cells) origins_read(self, event->other, *cell, &self->made);
    if (self->cells.count) move_allocations(self, event->other, self->cells.items[0]);
    if (!is_partial) clear(self, event->place);
    if (!is_partial && place_is_static(self, event->place) && !place_at(self->places, event->place)->parent)
        effects_assign_static(self, event->place);
    origins_commit(self);
    if (!is_partial) unbind(self, event->place);
}

static void step_borrow(Checker *self, const Event *event) {
    static const Access ACCESSES[] = {
        [LOAN_SHARED] = ACCESS_READ,
        [LOAN_EXCLUSIVE] = ACCESS_EXCLUSIVE,
        [LOAN_ITERATION] = ACCESS_READ,
        [LOAN_RESERVATION] = ACCESS_MOVE,
    };
    conflicts_check(self, event->place, ACCESSES[event->loan]);
    if (!event->other) return;
    origins_follow(self, event->place, false, 0);
    if (!place_at(self->places, event->place)->is_shared)
        PUSH(self->db, &self->loans, (Fact){0, event->place, HELD_LOAN, event->loan, .cause = event});
    origins_refer(self, event->other, event->loan == LOAN_EXCLUSIVE);
    origins_commit(self);
}

static bool is_rooted_at(const Checker *self, PlaceId place, PlaceId root) {
    return place && place_at(self->places, place)->variable == place_at(self->places, root)->variable;
}

static void note_owner(Checker *self, const Event *filling) {
    const Variable *variable = graph_variable(self->graph, filling->place);
    if (!self->follows_owners || variable->kind != VARIABLE_STORAGE || variable->place != filling->place) return;
    if (variable->is_lent || !run_of_type(self->db, RUN_DESTRUCTION, variable->type).kind) return;
    facts_add(db_scratch(self->db), self->state, (Fact){filling->place, .kind = HELD_OWNER, .cause = filling});
}

static void step_end(Checker *self) {
    conflicts_check_end(self);
    Indexes owners = {0};
    FOR_EACH (fact, *self->state) {
        if (fact->kind == HELD_OWNER && variable_ends(self, fact->cell)) PUSH(self->db, &owners, fact->cell);
    }
    FOR_EACH (owner, owners) statics_check_value(self, RUN_DESTRUCTION, graph_variable(self->graph, *owner)->type);
    FACTS_REMOVE(fact, self->state,
                 variable_ends(self, fact->cell) || (fact->place && variable_ends(self, fact->place)));
}

// An instance is checked only if its template has no error.
static void note_instance(const Checker *self) {
    if (instance_of(self->db, self->function)->count)
        report_note(self->db, "in the instance `%s`", instance_show_briefly(self->db, self->function));
}

static bool step(void *context, Facts *state, const Event *event, bool is_settled) {
    Checker *self = context;
    self->state = state;
    self->event = event;
    self->is_settled = is_settled;
    Arena *arena = db_scratch(self->db);
    size_t reported = report_size(self->db);
    switch ((EventKind)event->kind) {
    case EVENT_START: statics_start(self); break;
    case EVENT_DECLARE:
        FACTS_REMOVE(fact, state,
                     is_rooted_at(self, fact->cell, event->place) || is_rooted_at(self, fact->place, event->place));
        note_owner(self, event);
        break;
    case EVENT_ENTER: facts_add(arena, state, (Fact){event->place, event->other, HELD_CONTENT, .cause = event}); break;
    case EVENT_SEAL:
        facts_add(arena, state, (Fact){origins_cell(self, event->other), .kind = HELD_SEAL, .cause = event});
        break;
    case EVENT_READ:
    case EVENT_TEST: conflicts_check(self, event->place, ACCESS_READ); break;
    case EVENT_MEASURE: conflicts_check(self, event->place, ACCESS_MEASURE); break;
    case EVENT_COPY: step_copy(self, event); break;
    case EVENT_MOVE:
    case EVENT_PASS: step_move(self, event); break;
    case EVENT_DISCARD:
        conflicts_check(self, event->place, ACCESS_REPLACE);
        statics_check_value(self, RUN_DESTRUCTION, event->subject->type);
        note_replacement(self, event);
        clear(self, event->place);
        FACTS_REMOVE(fact, state, fact->kind == HELD_LOAN && place_contains(self->places, event->place, fact->place));
        break;
    case EVENT_BORROW: step_borrow(self, event); break;
    case EVENT_WRITE:
        if (event->expr->kind == EXPR_ASSIGN || event->expr->kind == EXPR_INSERT)
            statics_check_value(self, RUN_DESTRUCTION, expr_child(event->expr, event->expr->count - 1)->type);
        step_write(self, event);
        note_owner(self, event);
        break;
    case EVENT_CALL: effects_apply_call(self); break;
    case EVENT_CAPTURE: effects_apply_capture(self); break;
    case EVENT_DEFAULT: statics_check_value(self, RUN_DEFAULT, event->type); break;
    case EVENT_DROP: statics_check_value(self, RUN_DESTRUCTION, event->type); break;
    case EVENT_RETURN:
        origins_copy(self, event->place, event->other);
        origins_commit(self);
        break;
    case EVENT_END: step_end(self); break;
    case EVENT_EXIT:
        statics_check_exit(self);
        effects_note_exit(self);
        break;
    case EVENT_VACATE:
    case EVENT_KEEP:
    case EVENT_PIN:
    case EVENT_ASSUME:
    case EVENT_UNMATCHED: break;
    }
    if (report_size(self->db) > reported) note_instance(self);
    return true;
}

// Statics and the caller's storage outlast the function.
static bool is_kept(const Checker *self, PlaceId place) {
    return graph_variable(self->graph, place)->kind >= VARIABLE_STATIC ||
           self->stamps[place_at(self->places, place)->variable] == self->stamp;
}

// A variable's borrows matter while it may be used, directly or through a reference that may be.
static void prune(void *context, Facts *state, Point point) {
    Checker *self = context;
    self->stamp++;
    bool drops = false;
    FOR_EACH (fact, *state) {
        uint32_t variable = place_at(self->places, fact->cell)->variable;
        if (fact->kind == HELD_OWNER || is_kept(self, fact->cell)) continue;
        if (graph_variable(self->graph, fact->cell)->is_read_at_end || liveness_holds(self->liveness, variable, point))
            self->stamps[variable] = self->stamp;
        else
            drops = true;
    }
    for (bool grew = drops; grew;) {
        grew = false;
        FOR_EACH (fact, *state) {
            if (fact->kind != HELD_TARGET || !is_kept(self, fact->cell) || is_kept(self, fact->place)) continue;
            self->stamps[place_at(self->places, fact->place)->variable] = self->stamp;
            grew = true;
        }
    }
    if (drops) FACTS_REMOVE(fact, state, fact->kind != HELD_OWNER && !is_kept(self, fact->cell));
}

static void run(Checker *self) {
    self->db = self->graph->view->db;
    self->places = &self->graph->places;
    self->stamps = ARENA_NEW(db_scratch(self->db), uint32_t, self->graph->variables.count);
    self->follows_holders = !self->is_summarizing && statics_may(self->db, STATICS_HOLD);
    self->follows_owners |= self->follows_holders;
    solver_run(self->graph, (Analysis){self, step, prune});
}

// A call can give a borrow of a static that the body does not name.
static bool may_borrow_static(const Graph *graph) {
    Db *db = graph->view->db;
    FOR_EACH (event, graph->events) {
        if (event->kind == EVENT_BORROW && graph_variable(graph, event->place)->kind == VARIABLE_STATIC) return true;
        if (event->kind != EVENT_CALL || !call_has_effects(db, event->expr)) continue;
        Summary summary = call_summary(db, event->expr, NULL);
        FOR_EACH (effect, summary) {
            if (effect->from.in_static.hash) return true;
        }
    }
    return false;
}

bool borrows_check(Graph *graph, Liveness *liveness, InstanceId function) {
    Checker self = {
        .graph = graph, .liveness = liveness, .function = function, .follows_owners = may_borrow_static(graph)};
    run(&self);
    return self.depends_on_instance;
}

Effects borrows_summarize(Graph *graph, InstanceId definition, const OpenGroup *group) {
    Checker self = {.graph = graph,
                    .liveness = liveness_create(graph),
                    .function = definition,
                    .group = group,
                    .is_summarizing = true};
    run(&self);
    return self.effects;
}
