// Between facts and summaries: applying a callee's, and writing the function's own.
#include "queries/ownership/borrows/checker.h"

static uint32_t argument_count(const Checker *self) {
    return self->event->count;
}

static PlaceId argument_at(const Checker *self, uint32_t index) {
    return self->graph->arguments.items[self->event->first + index];
}

// The written place for a path, or none if what it starts from holds no borrow.
static PlaceId place_of_path(Checker *self, const Path *path) {
    PlaceId place = 0;
    if (path->in_static.hash)
        place = graph_static(self->graph, path->in_static);
    else if (path->argument == PATH_OF_RESULT)
        place = self->event->other;
    else if (path->argument < argument_count(self))
        place = argument_at(self, path->argument);
    return path_follow(self->places, place, path);
}

// A reference that moves within one argument does not borrow that argument from itself.
static uint32_t forgotten_depth(const Effect *effect) {
    bool is_internal = !effect->to.in_static.hash && effect->to.argument == effect->from.argument;
    uint32_t depth = 0;
    for (uint32_t index = 1; is_internal && !depth && index < effect->from.count; index++)
        if (effect->from.steps[index].kind == STEP_REFERENT || effect->from.steps[index].kind == STEP_BEYOND)
            depth = index + 1;
    return depth;
}

static void apply_borrow(Checker *self, const Effect *effect, PlaceId from, PlaceId to) {
    origins_follow(self, from, true, forgotten_depth(effect));
    if (effect->from.in_static.hash && !place_at(self->places, from)->is_shared)
        PUSH(self->db, &self->loans, (Fact){0, from, HELD_LOAN, LOAN_EXCLUSIVE, .cause = self->event});
    FOR_EACH (loan, self->loans) {
        if (!effect->is_mutable && loan->mode == LOAN_EXCLUSIVE) loan->mode = LOAN_SHARED;
    }
    origins_refer(self, to, effect->is_mutable);
}

static void apply_flow(Checker *self, const Effect *effect, PlaceId from) {
    PlaceId written = place_of_path(self, &effect->to);
    if (!written) return;
    origins_follow(self, written, false, 0);
    Indexes destinations = {0};
    FOR_EACH (cell, self->cells) PUSH(self->db, &destinations, *cell);
    FOR_EACH (to, destinations) {
        if (effect->kind == EFFECT_SEALS)
            PUSH(self->db, &self->made, (Fact){.cell = *to, .kind = HELD_SEAL, .cause = self->event});
        else if (effect->kind == EFFECT_BORROWS)
            apply_borrow(self, effect, from, *to);
        else
            origins_copy(self, from, *to);
    }
}

static void apply_reset(Checker *self, PlaceId arena) {
    origins_follow(self, arena, true, 0);
    FOR_EACH (loan, self->loans) conflicts_check(self, loan->place, ACCESS_RESET);
    FOR_EACH (cell, self->cells) {
        conflicts_check(self, *cell, ACCESS_RESET);
        effects_note(self, EFFECT_RESETS, *cell);
    }
}

static void read_held(Checker *self, PlaceId place) {
    origins_follow(self, place, false, 0);
    self->held.count = 0;
    FOR_EACH (cell, self->cells) origins_read(self, *cell, 0, &self->held);
}

static void apply_effect(Checker *self, const Effect *effect) {
    PlaceId from = effect->kind == EFFECT_SEALS ? 0 : place_of_path(self, &effect->from);
    if (!from && effect->kind != EFFECT_SEALS) return;
    switch ((EffectKind)effect->kind) {
    case EFFECT_BORROWS:
    case EFFECT_CARRIES:
    case EFFECT_SEALS: apply_flow(self, effect, from); break;
    case EFFECT_RESETS: apply_reset(self, from); break;
    case EFFECT_COPIES:
        read_held(self, from);
        closures_check_copy(self);
        break;
    case EFFECT_TAKES:
        read_held(self, from);
        closures_note_taken(self, self->event->other);
        break;
    case EFFECT_ASSIGNS: break;
    }
}

void effects_assign_static(Checker *self, PlaceId place) {
    FACTS_REMOVE(fact, self->state,
                 place_contains(self->places, place, fact->cell) && !place_at(self->places, fact->cell)->referents);
    facts_add(db_scratch(self->db), self->state,
              (Fact){place, .kind = HELD_ASSIGNED, .is_certain = true, .cause = self->event});
}

void effects_apply_call(Checker *self) {
    const Expr *call = self->event->expr;
    statics_check_call(self);
    if (!call_has_effects(self->db, call)) return;
    closures_check_call(self);
    // An arena that is handed over may be ended.
    for (uint32_t index = 0; index < argument_count(self); index++)
        if (argument_at(self, index)) conflicts_check(self, argument_at(self, index), ACCESS_RESET);
    Summary summary = call_summary(self->db, call, self->group);
    FOR_EACH (effect, summary) apply_effect(self, effect);
    FOR_EACH (effect, summary) {
        if (effect->kind == EFFECT_ASSIGNS) effects_assign_static(self, place_of_path(self, &effect->from));
    }
    origins_commit(self);
}

// As if the closure were called at once, but for what concerns its parameters and its result.
void effects_apply_capture(Checker *self) {
    const Expr *lambda = self->event->expr;
    if (!lambda_has_effects(self->db, lambda)) return;
    Summary summary = summary_in_group(self->db, summary_key(self->db, self->function, lambda->index), self->group);
    FOR_EACH (effect, summary) {
        if (effect->kind == EFFECT_SEALS || effect->from.in_static.hash) continue;
        if (effect->kind > EFFECT_SEALS || effect->to.in_static.hash || effect->to.argument != PATH_OF_RESULT)
            apply_effect(self, effect);
    }
    origins_commit(self);
}

// False for a place that means nothing to a caller.
static bool path_of_place(const Checker *self, PlaceId place, Path *path) {
    const Variable *root = graph_variable(self->graph, place);
    *path = (Path){.in_static = root->instance, .argument = root->local};
    if (root->place == self->event->place && self->event->kind == EVENT_EXIT)
        path->argument = PATH_OF_RESULT;
    else if (root->kind != VARIABLE_ENTRY && root->kind != VARIABLE_STATIC)
        return false;
    path->count = place_at(self->places, place)->depth;
    INVARIANT(path->count <= PATH_LIMIT);
    for (const PlaceNode *step = place_at(self->places, place); step->parent;
         step = place_at(self->places, step->parent))
        path->steps[step->depth - 1] = step->step;
    return true;
}

void effects_note(Checker *self, EffectKind kind, PlaceId from) {
    Effect effect = {.kind = kind};
    if (self->is_summarizing && self->is_settled && path_of_place(self, from, &effect.from))
        PUSH(self->db, &self->effects, effect);
}

static void note_flow(Checker *self, const Fact *fact, Path to) {
    static const EffectKind KINDS[] = {
        [HELD_TARGET] = EFFECT_BORROWS, [HELD_CONTENT] = EFFECT_CARRIES, [HELD_SEAL] = EFFECT_SEALS};
    if (fact->kind == HELD_LOAN || fact->kind > HELD_SEAL) return;
    Effect effect = {.kind = KINDS[fact->kind], .is_mutable = fact->mode, .to = to};
    if (fact->kind == HELD_SEAL || path_of_place(self, fact->place, &effect.from))
        PUSH(self->db, &self->effects, effect);
}

void effects_note_captured(Checker *self, const Fact *fact) {
    if (!self->is_summarizing || !self->is_settled) return;
    const Expr *lambda = self->graph->lambda;
    for (uint32_t position = 0; position + 2 < lambda->count; position++) {
        if (expr_child(lambda, position + 2)->index == graph_variable(self->graph, fact->cell)->local)
            note_flow(self, fact, (Path){.argument = position, .count = 1, .steps = {{.kind = STEP_WITHIN}}});
    }
}

void effects_note_exit(Checker *self) {
    if (!self->is_summarizing || !self->is_settled) return;
    FOR_EACH (fact, *self->state) {
        Path to;
        if (fact->kind == HELD_ASSIGNED && fact->is_certain) effects_note(self, EFFECT_ASSIGNS, fact->cell);
        if (path_of_place(self, fact->cell, &to)) note_flow(self, fact, to);
    }
}
