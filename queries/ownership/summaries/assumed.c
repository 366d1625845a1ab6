// Summaries that come from a signature: the library is trusted, and other bodies are unknown.
#include "queries/ownership/places/holding.h"
#include "queries/ownership/places/standing.h"
#include "queries/ownership/summaries/summary.h"
#include "queries/types/signature.h"

typedef struct {
    Db *db;
    const Expr *call;
    const Signature *library; // the callee's, if it is the library's own
    Effects effects;
} Assumed;

static Path extend(Path path, StepKind kind, bool is_mutable) {
    path.steps[path.count++] = (Step){.kind = kind, .is_mutable = is_mutable};
    return path;
}

static Path anywhere_in(Path path) {
    return extend(path, STEP_WITHIN, false);
}

static Path result_path(void) {
    return anywhere_in((Path){.argument = PATH_OF_RESULT});
}

// A function value is called through a borrow, unless the call consumes it.
static bool is_borrowed(const Assumed *self, uint32_t index) {
    const Expr *argument = expr_child(self->call, index);
    return expr_kind_is_place(argument->kind) || type_referent(self->db, argument->type).hash;
}

// The argument itself, or what it refers to.
static Path value_path(const Assumed *self, uint32_t index) {
    Path path = {.argument = index};
    return is_borrowed(self, index) ? extend(path, STEP_REFERENT, true) : path;
}

// What a library function declares, without its type arguments, tells borrowing from passing on what it was given.
static TypeId declared_type(const Assumed *self, uint32_t index) {
    if (self->library->receiver.hash && index-- == 0) return self->library->receiver;
    return index < self->library->parameters.count ? self->library->parameters.items[index].type : (TypeId){0};
}

static void add(Assumed *self, EffectKind kind, bool is_mutable, Path from, Path to) {
    PUSH(self->db, &self->effects, (Effect){kind, is_mutable, from, to});
}

// What the references in a result may point at.
static Path lent_path(const Assumed *self, uint32_t index) {
    Db *db = self->db;
    bool is_callee = self->call->kind == EXPR_CALL_VALUE && index == 0;
    if (!is_callee && (!self->library || !is_borrowed(self, index)))
        return extend((Path){.argument = index}, STEP_BEYOND, true);
    if (is_callee) return extend(value_path(self, index), STEP_BEYOND, true);
    // What is derived from a StringView borrows the text, and not the view.
    bool is_view = type_is(db, type_referent(db, expr_child(self->call, index)->type), CORE_STRING_VIEW) &&
                   !type_is_generic(db, declared_type(self, index));
    return is_view ? extend(value_path(self, index), STEP_BEYOND, false) : anywhere_in(value_path(self, index));
}

static void assume_result(Assumed *self) {
    Db *db = self->db;
    if (!type_holding(db, self->call->type)) return;
    Holding holding = type_holding(db, self->library ? self->library->result : self->call->type);
    Holding lending = holding & (HOLDS_REFERENCE | HOLDS_ARENA | (self->library ? 0 : HOLDS_FUNCTION));
    for (uint32_t index = 0; index < self->call->count; index++) {
        TypeId type = expr_child(self->call, index)->type;
        if (holding & HOLDS_PARAMETER && type_kind(db, type) != TYPE_FUNCTION)
            add(self, EFFECT_CARRIES, false, anywhere_in(value_path(self, index)), result_path());
        else if (holding & HOLDS_PARAMETER)
            add(self, EFFECT_BORROWS, true, extend(value_path(self, index), STEP_BEYOND, true), result_path());
        bool lacks_authority = lending == HOLDS_EXCLUSIVE && type_holding(db, type) == HOLDS_SHARED;
        if (lending && !lacks_authority)
            add(self, EFFECT_BORROWS, lending != HOLDS_SHARED, lent_path(self, index), result_path());
    }
}

// A method that changes its receiver may keep the values that it is given, and copies of borrowed elements.
static void assume_retention(Assumed *self) {
    Db *db = self->db;
    if (!self->library->receiver.hash || self->call->count < 2) return;
    TypeId receiver = expr_child(self->call, 0)->type;
    if (!type_holding(db, type_referent(db, receiver)) || !type_is_mutable(db, receiver)) return;
    if (call_receiver_place(self->call) && !call_changes_receiver(db, self->call)) return;
    for (uint32_t index = 1; index < self->call->count; index++) {
        if (type_kind(db, declared_type(self, index)) == TYPE_FUNCTION) continue;
        Path given =
            type_referent(db, declared_type(self, index)).hash ? value_path(self, index) : (Path){.argument = index};
        add(self, EFFECT_CARRIES, false, anywhere_in(given), anywhere_in(value_path(self, 0)));
    }
}

// A function that asks for a copyable type copies what it is given, and the type of a closure does not show if it may.
static void assume_copies(Assumed *self) {
    Db *db = self->db;
    ItemId callee = instance_of(db, called_function(db, self->call))->item;
    uint64_t bounds = 0;
    FOR_EACH (generic, item_generics(db, callee)->parameters)
        bounds |= parameter_constraints(db, generic->type)->bounds;
    if (!(bounds & BOUND_COPYABLE)) return;
    for (uint32_t index = self->library->receiver.hash != 0; index < self->call->count; index++) {
        if (type_kind(db, declared_type(self, index)) != TYPE_FUNCTION)
            add(self, EFFECT_COPIES, false, anywhere_in(value_path(self, index)), (Path){0});
    }
}

// A function value is argument 0, and stands for all the captures of a lambda.
static bool rebase_path(const Assumed *self, Path *path, uint32_t captures) {
    if (self->call->kind == EXPR_CALL || path->in_static.hash || path->argument == PATH_OF_RESULT) return false;
    bool is_capture = path->argument < captures;
    if (is_capture)
        *path = extend(value_path(self, 0), path_is_indirect(path) ? STEP_BEYOND : STEP_WITHIN, path_is_indirect(path));
    else
        path->argument += 1 - captures;
    return is_capture;
}

// What a lambda does with its captures alone has been applied where it was made.
static void add_target(Assumed *self, InstanceId target, const OpenGroup *group) {
    Summary summary = instance_summary(self->db, target, group);
    if (!summary.count) return;
    Body body = body_of(self->db, target);
    const Expr *lambda = body_lambda(&body, instance_of(self->db, target)->lambda);
    uint32_t captures = lambda ? lambda->count - 2 : 0;
    FOR_EACH (written, summary) {
        Effect effect = *written;
        bool from_capture = effect.kind != EFFECT_SEALS && rebase_path(self, &effect.from, captures);
        if (effect.kind <= EFFECT_SEALS) rebase_path(self, &effect.to, captures);
        bool gives_result =
            effect.kind < EFFECT_SEALS && !effect.to.in_static.hash && effect.to.argument == PATH_OF_RESULT;
        if (effect.kind == EFFECT_ASSIGNS || (from_capture && !gives_result)) continue;
        if (from_capture) effect = (Effect){EFFECT_CARRIES, false, anywhere_in(value_path(self, 0)), result_path()};
        PUSH(self->db, &self->effects, effect);
    }
}

Summary call_assumed_summary(Db *db, const Expr *call, const OpenGroup *group) {
    Assumed self = {.db = db, .call = call};
    const Instance *callee = call->kind == EXPR_CALL ? instance_of(db, called_function(db, call)) : NULL;
    if (callee && callee->kind == INSTANCE_ITEM && item_in_library(db, callee->item) &&
        !(item_signature(db, callee->item)->flags & SIGNATURE_REQUIREMENT))
        self.library = item_signature(db, callee->item);

    if (call_is_arena_method(db, call, "New") || call_is_arena_method(db, call, "Alloc")) {
        Path allocation = extend(value_path(&self, 0), STEP_ALLOCATION, false);
        add(&self, EFFECT_BORROWS, true, anywhere_in(allocation), result_path());
    } else if (call_is_arena_method(db, call, "Reset")) {
        add(&self, EFFECT_RESETS, false, value_path(&self, 0), (Path){0});
    } else {
        assume_result(&self);
        if (self.library) assume_retention(&self);
        if (self.library) assume_copies(&self);
    }
    InstanceList targets = call_hidden_targets(db, call);
    FOR_EACH (target, targets) add_target(&self, *target, group);
    return (Summary){self.effects.items, self.effects.count};
}
