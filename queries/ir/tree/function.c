// The beginning and the end of a function, a lambda or a required expression.
#include "queries/ir/cleanup/roaming.h"
#include "queries/ir/emit/dynamic.h"
#include "queries/ir/tree/lambdas.h"
#include "queries/types/dependent.h"

TypeId translate_type(Translator *t, TypeId type) {
    if (type.hash < INTERN_RESERVED_IDS) return type;
    TypeId concrete = {map_get(&t->types, type.hash)};
    if (concrete.hash) return concrete;
    concrete = type_substitute(t->db, type, t->arguments);
    t->is_ill_typed |= !concrete.hash;
    *map_slot(db_scratch(t->db), &t->types, type.hash) = concrete.hash;
    return concrete;
}

typedef struct {
    const Expr *root;
    const Expr *lambda; // NULL unless it is one
    Array(uint32_t) parameters;
    TypeId result;
} Outline;

static void take_share(Translator *t, LambdaExtent extent) {
    t->nodes.items = t->body->nodes.items + extent.first_node;
    t->nodes.count = extent.end_node - extent.first_node;
    t->notes = ARENA_NEW(db_scratch(t->db), uint16_t, t->nodes.count);
    t->first_local = extent.first_local;
    t->variables = ARENA_NEW(db_scratch(t->db), Variable, extent.end_local - extent.first_local);
}

static Outline outline_lambda(Translator *t, uint32_t number) {
    const LambdaExtents *extents = lambda_extents(t->db, instance_definition(t->db, t->instance));
    if (number >= extents->count || !extents->items[number].end_node) return (Outline){0};
    take_share(t, extents->items[number]);
    Outline outline = {.lambda = t->body->nodes.items + extents->items[number].node};
    outline.root = expr_child(outline.lambda, 0);
    FOR_OPERANDS (parameter, expr_child(outline.lambda, 1), 0) PUSH(t->db, &outline.parameters, parameter->index);
    TypeList signature = type_arguments(t->db, outline.lambda->type);
    outline.result = signature.items[signature.count - 1];
    return outline;
}

static Outline outline_body(Translator *t) {
    take_share(
        t, (LambdaExtent){.end_node = (uint32_t)t->body->nodes.count, .end_local = (uint32_t)t->body->locals.count});
    Outline outline = {.root = t->body->nodes.items, .result = t->body->result};
    for (uint32_t local = 1; local <= t->body->parameter_count; local++) PUSH(t->db, &outline.parameters, local);
    return outline;
}

// A closure that its call consumes hands its captures to the body; any other lends them.
static bool lends_captures(Translator *t, const Expr *lambda) {
    return !(type_of(t->db, lambda->type)->flags & TYPE_IS_CONSUMING);
}

static void bind_captures(Translator *t, const Expr *lambda, IrReg environment) {
    Builder *b = t->b;
    TypeId type = lambda_environment_type(t, lambda);
    bool lends = lends_captures(t, lambda);
    if (!lends) build_store_field(b, type, environment, ENVIRONMENT_IS_SPENT, build_bool(b, true));
    size_t field = ENVIRONMENT_CAPTURES;
    FOR_OPERANDS (capture, lambda, 2) {
        Variable *variable = variable_at(t, capture->index);
        variable->place = (Location){.reg = build_field(b, type, environment, field++)};
        if (lends) {
            path_set_owned(t, variable->path);
        } else {
            variable_register(t, capture->index);
        }
    }
}

// The caller counts these fields as moved, so the method ends those that it has not moved after all.
static void own_vacancies(Translator *t, TypeId reference, IrReg self) {
    if (!t->paths.count) return;
    Vacancies vacancies = function_vacancies(t->db, t->instance);
    FOR_EACH (vacancy, vacancies) {
        TypeId type = type_argument(t->db, reference, 0);
        IrReg address = self;
        PathId path = path_of_own_vacancy(t, vacancy, &type, &address);
        cleanup_own(t, ENTRY_VALUE, type, address, path);
    }
}

static void translate_root(Translator *t, const Expr *root) {
    if (root->kind != EXPR_BLOCK || root->type.hash > TYPE_NEVER) {
        t->takes_snapshots = noted(t, root, NOTE_ASSIGNS) || root->kind == EXPR_BLOCK;
        translate_return(t, root);
        return;
    }
    FOR_OPERANDS (statement, root, 0) translate_statement(t, statement);
    if (t->result_type.hash != TYPE_VOID) build_invalid(t->b);
    translate_return(t, NULL);
}

static void translate_outline(Translator *t, const Outline *outline) {
    Builder *b = t->b;
    bool is_required = !outline->lambda && t->body->requirement != REQUIRED_NOT;
    t->result = is_required ? build_parameter(b, SCALAR_POINTER, true) : object_result(b, t->result_type);
    IrReg *parameters = ARENA_NEW(db_scratch(t->db), IrReg, outline->parameters.count);
    for (size_t i = 0; i < outline->parameters.count; i++) {
        parameters[i] = object_parameter(b, type_of_local(t, outline->parameters.items[i]));
    }
    bool has_captures = outline->lambda && outline->lambda->count > 2;
    IrReg environment = has_captures ? build_parameter(b, SCALAR_POINTER, false) : 0;
    if (has_captures) {
        FOR_OPERANDS (capture, outline->lambda, 2) {
            type_of_local(t, capture->index);
            variable_at(t, capture->index)->is_lent = lends_captures(t, outline->lambda);
        }
    }
    survey(t, outline->root);
    if (t->is_ill_typed) return;

    t->returns = cleanup_exit(t);
    ending_prepare(t);
    if (t->has_roaming_defer) roaming_open(t);
    path_own_self(t);
    if (outline->parameters.count) own_vacancies(t, type_of_local(t, outline->parameters.items[0]), parameters[0]);
    if (has_captures) bind_captures(t, outline->lambda, environment);
    for (size_t i = 0; i < outline->parameters.count; i++) {
        variable_bind(t, outline->parameters.items[i], parameters[i], 0);
    }
    translate_root(t, outline->root);
    build_place(b, t->returns.label);
    ending_pass_on(t);
    build_return(b, t->result);
    roaming_close(t);
    if (t->has_subroutine) build_forget_dominance(b);
}

static bool is_settled(const Translator *t) {
    if (!t->arguments.count || t->in_library) return true;
    FOR_EACH (expr, t->nodes) {
        if (expr->flags & EXPR_OPEN && expr_instance_fault(t->db, expr, t->arguments)) return false;
    }
    return true;
}

bool translate_function(Builder *b, InstanceId instance, const Body *body) {
    Db *db = b->db;
    Translator t = {
        .b = b,
        .db = db,
        .body = body,
        .instance = instance,
        .arguments = instance_arguments(db, instance),
        .in_library = item_in_library(db, body->item),
    };
    uint32_t lambda = instance_of(db, instance)->lambda;
    Outline outline = lambda ? outline_lambda(&t, lambda) : outline_body(&t);
    if (!outline.root || !is_settled(&t)) return false;
    t.result_type = translate_type(&t, outline.result);
    translate_outline(&t, &outline);
    return !t.is_ill_typed;
}
