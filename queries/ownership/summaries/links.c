#include "queries/ownership/summaries/links.h"

#include "queries/ownership/places/holding.h"
#include "queries/ownership/places/standing.h"
#include "queries/ownership/summaries/callbacks.h"
#include "queries/ownership/summaries/receivers.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"

#include <stdlib.h>

typedef struct {
    Db *db;
    BodyView view;
    InstanceId definition;
    bool omits_callbacks;
    Array(StaticUse) statics;
    Array(Run) runs;
    Array(Candidate) candidates;
    Map seen;
    bool resets;
} Linker;

size_t static_uses_merge(StaticUse *uses, size_t count) {
    if (!count) return 0;
    qsort(uses, count, sizeof *uses, instance_compare);
    size_t last = 0;
    for (size_t index = 1; index < count; index++) {
        if (SAME(uses[index].instance, uses[last].instance))
            uses[last].flags |= uses[index].flags;
        else
            uses[++last] = uses[index];
    }
    return last + 1;
}

static void add_run(Linker *self, Run run) {
    if (run.kind && map_add(db_scratch(self->db), &self->seen, run_hash(run))) PUSH(self->db, &self->runs, run);
}

static void add_destruction(Linker *self, TypeId type) {
    add_run(self, run_of_type(self->db, RUN_DESTRUCTION, type));
}

static void add_candidate(Linker *self, Run through, Run target) {
    if (target.kind) PUSH(self->db, &self->candidates, (Candidate){through, target});
}

static void add_use(Linker *self, const Expr *root, uint64_t flags) {
    Db *db = self->db;
    if (root->kind != EXPR_STATIC || item_in_library(db, instance_of(db, root->instance)->item)) return;
    if (type_holding(db, root->type)) flags |= USE_HOLDS;
    if (flags & USE_HOLDS || static_is_mutable(db, root->instance))
        PUSH(db, &self->statics, (StaticUse){root->instance, flags});
}

static void note_change(Linker *self, const Expr *expr) {
    const Expr *receiver = call_receiver_place(expr);
    const Expr *changed = receiver ? receiver : expr_changed_place(&self->view, expr);
    if (!changed) return;
    Standing standing = place_standing(&self->view, changed);
    bool is_static = standing.root->kind == EXPR_STATIC;
    if (is_static && (!receiver || call_changes_receiver(self->db, expr))) add_use(self, standing.root, USE_CHANGES);
    if (!is_static && !standing.is_indirect) return;
    self->resets |= expr->kind == EXPR_ASSIGN ? type_holding(self->db, changed->type) & HOLDS_ARENA
                                              : call_is_arena_method(self->db, expr, "Reset");
}

static void note_static(Linker *self, const Expr *expr) {
    add_use(self, expr, USE_READS);
    if (type_holding(self->db, expr->type) || run_of_type(self->db, RUN_DESTRUCTION, expr->type).kind)
        add_candidate(self, (Run){0}, run_of_function(self->db, expr->instance));
}

static void note_lambda(Linker *self, const Expr *lambda) {
    Db *db = self->db;
    add_candidate(self, run_of_type(db, RUN_VALUE, lambda->type), run_of_lambda(db, self->definition, lambda));
    FOR_OPERANDS (capture, lambda, 2) {
        add_candidate(self, run_of_type(db, RUN_DESTRUCTION, lambda->type),
                      run_of_type(db, RUN_DESTRUCTION, expr_child(capture, 0)->type));
    }
}

// The nodes that hide what a value is.
static void note_erasure(Linker *self, const Expr *expr) {
    Db *db = self->db;
    TypeId hidden = expr_child(expr, 0)->type;
    if (expr->kind == EXPR_VIEW) {
        Candidates methods = view_candidates(db, expr, NO_TYPES);
        FOR_EACH (method, methods) add_candidate(self, method->through, method->target);
    } else if (expr->kind == EXPR_WIDEN) {
        for (RunKind kind = RUN_DESTRUCTION; kind <= RUN_FORMATTING; kind++)
            add_candidate(self, run_of_type(db, kind, expr->type), run_of_type(db, kind, hidden));
    } else if (type_is(db, expr->type, CORE_C_FUNCTION) && type_kind(db, hidden) == TYPE_FUNCTION) {
        add_candidate(self, run_of_type(db, RUN_VALUE, expr->type), run_of_type(db, RUN_VALUE, hidden));
    }
}

static void note_call(Linker *self, const Expr *call) {
    Db *db = self->db;
    bool is_omitted = self->omits_callbacks && call->kind == EXPR_CALL_VALUE &&
                      call_is_of_parameter(call, *called_parameters(db, self->definition));
    Runs runs = call_runs_with_callbacks(db, self->definition, call);
    for (size_t index = is_omitted; index < runs.count; index++) add_run(self, runs.items[index]);
}

static void note_node(Linker *self, const Expr *expr) {
    Db *db = self->db;
    note_change(self, expr);
    switch (expr->kind) {
    case EXPR_STATIC: note_static(self, expr); break;
    case EXPR_CALL:
    case EXPR_CALL_VALUE: note_call(self, expr); break;
    case EXPR_DEFAULT: add_run(self, run_of_type(db, RUN_DEFAULT, expr->type)); break;
    case EXPR_FUNCTION:
        add_candidate(self, run_of_type(db, RUN_VALUE, expr->type), run_of_function(db, expr->instance));
        break;
    case EXPR_LAMBDA: note_lambda(self, expr); break;
    case EXPR_VIEW:
    case EXPR_WIDEN:
    case EXPR_RETYPE: note_erasure(self, expr); break;
    case EXPR_LET:
    case EXPR_CATCH: add_destruction(self, self->view.body->locals.items[expr->index].type); break;
    case EXPR_INSERT:
        FOR_OPERANDS (part, expr, 1) add_destruction(self, part->type);
        break;
    case EXPR_TEMPORARY:
    case EXPR_ASSIGN:
    case EXPR_DISCARD: add_destruction(self, expr_child(expr, 0)->type); break;
    default: break;
    }
}

static bool leaves(const Expr *expr) {
    return expr->handler || expr->kind == EXPR_RETURN || expr->kind == EXPR_BREAK || expr->kind == EXPR_CONTINUE;
}

// Gives whether control may leave from within it. The parts of a literal that are ready by then are destroyed.
static bool note_tree(Linker *self, const Expr *expr) {
    note_node(self, expr);
    bool may_leave = leaves(expr);
    bool is_literal = expr->kind == EXPR_RECORD || expr->kind == EXPR_ARRAY;
    FOR_OPERANDS (child, expr, expr->kind == EXPR_LAMBDA ? 2 : 0) {
        if (expr->kind == EXPR_ASSIGN && child->kind == EXPR_STATIC) continue;
        if (expr_drops(expr, child)) add_destruction(self, child->type);
        if (!note_tree(self, expr->kind == EXPR_LAMBDA ? expr_child(child, 0) : child)) continue;
        may_leave = true;
        for (const Expr *ready = expr_child(expr, 0); is_literal && ready < child; ready++)
            add_destruction(self, (ready->kind == EXPR_INITIALIZE ? expr_child(ready, 0) : ready)->type);
    }
    return may_leave;
}

static void note_body(Linker *self, InstanceId definition) {
    Db *db = self->db;
    const Instance *named = instance_of(db, definition);
    Body body = body_of(db, definition);
    if (!body_has_tree(&body)) return;
    self->view = body_view(db, &body);
    self->definition = definition;
    if (named->lambda) {
        const Expr *lambda = body_lambda(&body, named->lambda);
        if (!lambda) return;
        FOR_OPERANDS (parameter, expr_child(lambda, 1), 0) add_destruction(self, parameter->type);
        note_tree(self, expr_child(lambda, 0));
        return;
    }
    for (uint32_t local = 1; local <= body.parameter_count; local++)
        add_destruction(self, body.locals.items[local].type);
    if (body.requirement) add_destruction(self, body.result);
    note_tree(self, body.nodes.items);
}

// An instance has the links of its template. A function with a pack has no template, and waits to be concrete.
static void note_function(Linker *self, InstanceId function) {
    Db *db = self->db;
    const Instance *named = instance_of(db, function);
    bool has_pack = instance_of(db, instance_definition(db, function))->count != 0;
    if (has_pack && instance_is_generic(db, function)) return;
    if (has_pack || !named->count) {
        note_body(self, function);
        return;
    }
    TypeList arguments = instance_arguments(db, function);
    Run template = {RUN_FUNCTION, self->omits_callbacks, .function = instance_make(db, *named, NO_TYPES)};
    const Links *links = run_links(db, template);
    self->resets = links->resets;
    FOR_EACH (use, links->statics) {
        InstanceId instance = instance_substitute(db, use->instance, arguments);
        if (instance.hash) PUSH(db, &self->statics, (StaticUse){instance, use->flags});
    }
    FOR_EACH (run, links->runs) add_run(self, run_substitute(db, *run, arguments));
    FOR_EACH (made, links->candidates)
        add_candidate(self, run_substitute(db, made->through, arguments), run_substitute(db, made->target, arguments));
}

// The library's collections keep their elements behind pointers, so they stand for their arguments.
static void note_parts(Linker *self, RunKind kind, TypeId type) {
    Db *db = self->db;
    TypeKind form = type_kind(db, type);
    bool has_parts = form == TYPE_STRUCT || form == TYPE_UNION || form == TYPE_PAYLOAD;
    bool is_collection = has_parts && kind == RUN_DESTRUCTION && item_in_library(db, type_of(db, type)->item);
    if (is_collection || form == TYPE_ARRAY || form == TYPE_VARIADIC || form == TYPE_PACK) {
        FOR_EACH (argument, type_arguments(db, type)) add_run(self, run_of_type(db, kind, *argument));
    }
    if (form == TYPE_NAMED) add_run(self, run_of_type(db, kind, type_base(db, type)));
    const Shape *shape = shape_of(db, type);
    for (size_t index = 0; has_parts && index < shape->parts.count; index++) {
        ItemId binding = shape->parts.items[index].binding;
        if (kind == RUN_DEFAULT && form == TYPE_UNION && (int32_t)index != shape->default_part) continue;
        if (kind == RUN_DEFAULT && binding.hash && item_body(db, binding)->tree.count)
            add_run(self, run_of_function(db, instance_of_item(db, binding, type_arguments(db, type))));
        else
            add_run(self, run_of_type(db, kind, type_part(db, type, index)));
    }
}

static void note_destruction(Linker *self, TypeId type) {
    Db *db = self->db;
    ItemId destructor = type_kind(db, type) == TYPE_PAYLOAD ? (ItemId){0} : shape_of(db, type)->destructor;
    if (destructor.hash && !item_in_library(db, destructor))
        add_run(self, run_of_function(db, instance_of_item(db, destructor, type_arguments(db, type))));
    if (type_is(db, type, CORE_ANY)) add_run(self, run_of_function(db, instance_of_core(db, "_ReleaseKept", NO_TYPES)));
    note_parts(self, RUN_DESTRUCTION, type);
}

static void note_formatting(Linker *self, TypeId type) {
    Db *db = self->db;
    InstanceId method = formatting_method(db, type);
    if (method.hash)
        add_run(self, run_of_function(db, method));
    else if (type_kind(db, type) == TYPE_REFERENCE)
        add_run(self, run_of_type(db, RUN_FORMATTING, type_argument(db, type, 0)));
    else if (type_kind(db, type) == TYPE_NAMED)
        add_run(self, run_of_type(db, RUN_FORMATTING, type_base(db, type)));
}

static void note_default(Linker *self, TypeId type) {
    Db *db = self->db;
    note_parts(self, RUN_DEFAULT, type);
    if (type_kind(db, type) != TYPE_NAMED) return;
    InstanceId value = declared_contracts(db, type_of(db, type)->item)->default_value;
    add_candidate(self, (Run){0}, run_of_function(db, instance_substitute(db, value, type_arguments(db, type))));
}

// A requirement on a type parameter has no body either.
static bool has_links(Db *db, Run run) {
    if (run_is_dispatched(db, run)) return false;
    if (run.kind != RUN_FUNCTION) return true;
    const Instance *named = instance_of(db, run.function);
    if (named->kind == INSTANCE_REQUIRED || item_of(db, named->item)->kind == ITEM_BINDING) return true;
    return item_root(db, named->item)->flags & NODE_HAS_BODY;
}

Links compute_run_links(Db *db, Run run) {
    Linker self = {.db = db, .omits_callbacks = run.omits_callbacks};
    switch (has_links(db, run) ? (RunKind)run.kind : RUN_NOTHING) {
    case RUN_FUNCTION: note_function(&self, run.function); break;
    case RUN_DESTRUCTION: note_destruction(&self, run.type); break;
    case RUN_FORMATTING: note_formatting(&self, run.type); break;
    case RUN_DEFAULT: note_default(&self, run.type); break;
    case RUN_VALUE:
    case RUN_NOTHING: break;
    }
    self.statics.count = static_uses_merge(self.statics.items, self.statics.count);
    Links links = {.resets = self.resets};
    KEEP(db, links.statics, self.statics);
    KEEP(db, links.runs, self.runs);
    KEEP(db, links.candidates, self.candidates);
    return links;
}

void links_fingerprint(Fingerprint *sum, const Links *links) {
    FINGERPRINT_SPAN(sum, links->statics);
    FINGERPRINT_SPAN(sum, links->runs);
    FINGERPRINT_SPAN(sum, links->candidates);
    FINGERPRINT_VALUE(sum, links->resets);
}
