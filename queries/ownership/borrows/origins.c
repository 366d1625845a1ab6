// What references point at, and what values hold.
#include "queries/ownership/borrows/checker.h"

PlaceId origins_cell(Checker *self, PlaceId place) {
    PlaceNode last = *place_at(self->places, place);
    if (!last.parent) return place;
    PlaceId parent = origins_cell(self, last.parent);
    bool is_indexed = last.step.kind == STEP_ELEMENT || last.step.kind == STEP_RANGE;
    return is_indexed ? place_within(self->places, parent) : place_widen(self->places, parent, last.step);
}

static bool is_vague(const Checker *self, PlaceId place) {
    return place_bound(self->places, place) != place;
}

static void hold(Checker *self, Facts *out, PlaceId cell, Fact fact) {
    fact.cell = cell;
    PUSH(self->db, out, fact);
}

void origins_read(Checker *self, PlaceId cell, PlaceId into, Facts *out) {
    Places *places = self->places;
    cell = origins_cell(self, cell);
    PlaceNode source = *place_at(places, cell);
    PlaceId bound = place_bound(places, cell);
    FOR_EACH (fact, *self->state) {
        const PlaceNode *holder = place_at(places, fact->cell);
        if (holder->variable != source.variable || holder->referents != source.referents) continue;
        if (fact->kind >= HELD_SPENT) continue;
        Fact held = *fact;
        if (held.cause->kind == EVENT_START) held.cause = self->event;
        PlaceId to = 0;
        if (place_contains(places, bound, fact->cell)) {
            if (bound == cell) to = place_graft(places, fact->cell, cell, into);
            if (bound != cell && fact->kind == HELD_CONTENT) held.place = place_within(places, fact->place);
        } else if (!place_contains(places, place_bound(places, fact->cell), cell)) {
            continue;
        } else if (fact->kind == HELD_CONTENT && !is_vague(self, fact->cell)) {
            held.place = place_graft(places, cell, fact->cell, fact->place);
            if (bound == cell) to = into;
        }
        hold(self, out, to ? to : place_within(places, into), held);
    }
    if (graph_variable(self->graph, cell)->kind >= VARIABLE_STATIC)
        hold(self, out, bound == cell ? into : place_within(places, into),
             (Fact){.place = cell, .kind = HELD_CONTENT, .cause = self->event});
}

static void add_cell(Checker *self, PlaceId cell) {
    FOR_EACH (known, self->cells) {
        if (*known == cell) return;
    }
    PUSH(self->db, &self->cells, cell);
}

static void take_reference(Checker *self, Fact held, Step step) {
    bool is_deep = step.kind == STEP_BEYOND;
    if (held.kind == HELD_CONTENT) add_cell(self, place_widen(self->places, held.place, step));
    if (held.kind != HELD_LOAN && held.kind != HELD_TARGET) return;
    if (is_deep) held.place = place_within(self->places, held.place);
    if (held.kind == HELD_TARGET) add_cell(self, held.place);
    held.cell = 0;
    if (held.kind == HELD_LOAN) facts_add(db_scratch(self->db), &self->loans, held);
}

// Replaces the cells by what the references in them point at; for BEYOND, and so on from there.
static void leave_cells(Checker *self, Step step) {
    self->held.count = 0;
    FOR_EACH (cell, self->cells) origins_read(self, *cell, 0, &self->held);
    self->cells.count = 0;
    for (size_t opened = 0; self->held.count;) {
        FOR_EACH (held, self->held) take_reference(self, *held, step);
        self->held.count = 0;
        for (; step.kind == STEP_BEYOND && opened < self->cells.count; opened++) {
            PlaceId cell = self->cells.items[opened];
            if (place_at(self->places, cell)->step.kind != STEP_BEYOND) origins_read(self, cell, 0, &self->held);
        }
    }
}

void origins_follow(Checker *self, PlaceId place, bool narrows, uint32_t forget_depth) {
    PlaceNode last = *place_at(self->places, place);
    if (!last.parent) {
        self->cells.count = self->loans.count = 0;
        add_cell(self, place);
        return;
    }
    origins_follow(self, last.parent, narrows, forget_depth);
    bool leaves = last.step.kind == STEP_REFERENT || last.step.kind == STEP_BEYOND;
    // What a shared reference points at stays as it is whatever happens to the reference.
    if (leaves && (!last.step.is_mutable || last.depth <= forget_depth)) self->loans.count = 0;
    FOR_EACH (loan, self->loans) {
        loan->place =
            narrows ? place_widen(self->places, loan->place, last.step) : place_within(self->places, loan->place);
    }
    if (leaves) {
        leave_cells(self, last.step);
    } else {
        FOR_EACH (cell, self->cells) *cell = place_widen(self->places, *cell, last.step);
    }
}

void origins_copy(Checker *self, PlaceId place, PlaceId into) {
    origins_follow(self, place, false, 0);
    FOR_EACH (cell, self->cells) origins_read(self, *cell, into, &self->made);
}

void origins_refer(Checker *self, PlaceId into, bool is_mutable) {
    FOR_EACH (cell, self->cells)
        hold(self, &self->made, into,
             (Fact){.place = *cell, .kind = HELD_TARGET, .mode = is_mutable, .cause = self->event});
    FOR_EACH (loan, self->loans) hold(self, &self->made, into, *loan);
}

// Checks a fact that is about to outlast this call.
static bool may_leave(Checker *self, const Fact *fact) {
    if (fact->kind == HELD_ONCE) {
        closures_check_departure(self, fact, self->event->subject ? self->event->subject->type : self->event->type);
        return false;
    }
    escapes_check(self, fact);
    if (graph_variable(self->graph, fact->cell)->is_lent) effects_note_captured(self, fact);
    return !fact_is_local(self, fact);
}

void origins_commit(Checker *self) {
    FOR_EACH (fact, self->made) {
        const Variable *holder = graph_variable(self->graph, fact->cell);
        bool outlasts = holder->kind >= VARIABLE_STATIC || holder->is_lent || self->event->kind == EVENT_RETURN;
        if (outlasts && !may_leave(self, fact)) continue;
        fact->cell = origins_cell(self, fact->cell);
        // A vague cell stands for each of its parts, and so must the content that it holds.
        if (fact->kind == HELD_CONTENT && is_vague(self, fact->cell))
            fact->place = place_within(self->places, fact->place);
        facts_add(db_scratch(self->db), self->state, *fact);
    }
    self->made.count = 0;
}
