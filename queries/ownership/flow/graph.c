#include "queries/ownership/flow/builder.h"
#include "queries/ownership/places/holding.h"

void flow_emit(Builder *builder, Event event) {
    event.block = builder->block;
    event.flags |= builder->phase;
    PUSH(builder->db, &builder->graph->events, event);
    builder->graph->has_absence |= event.kind == EVENT_MOVE || event.kind == EVENT_DISCARD ||
                                   event.kind == EVENT_VACATE || event.flags & EVENT_IS_GENERIC;
}

uint32_t flow_block(Builder *builder) {
    PUSH(builder->db, &builder->graph->blocks, (Block){0});
    return builder->graph->blocks.count - 1;
}

void flow_link(Builder *builder, uint32_t block) {
    PUSH(builder->db, &builder->graph->blocks.items[builder->block].successors, block);
    PUSH(builder->db, &builder->graph->blocks.items[block].predecessors, builder->block);
}

void flow_start(Builder *builder, uint32_t block) {
    Graph *graph = builder->graph;
    graph->blocks.items[builder->block].end = graph->events.count;
    graph->blocks.items[block].first = graph->events.count;
    graph->blocks.items[block].rank = graph->order.count;
    PUSH(builder->db, &graph->order, block);
    builder->block = block;
}

void flow_stop(Builder *builder) {
    flow_start(builder, flow_block(builder));
}

void flow_drop(Builder *builder, const Expr *expr, TypeId type) {
    if (type.hash >= INTERN_RESERVED_IDS) flow_emit(builder, (Event){.kind = EVENT_DROP, .type = type, .expr = expr});
}

void flow_abandon(Builder *builder) {
    FOR_EACH (part, builder->ready) flow_drop(builder, *part, (*part)->type);
}

void flow_jump(Builder *builder, Target target, const Expr *expr) {
    flow_abandon(builder);
    flow_end_scope(builder, target.mark, expr);
    flow_link(builder, target.block);
    flow_stop(builder);
}

uint32_t flow_mark(const Builder *builder) {
    return builder->graph->variables.count;
}

void flow_end_scope(Builder *builder, uint32_t mark, const Expr *expr) {
    if (builder->last_storage > mark) flow_emit(builder, (Event){.kind = EVENT_END, .first = mark, .expr = expr});
}

static PlaceId add_variable(Graph *graph, Variable variable) {
    variable.place = place_root(&graph->places, graph->variables.count);
    PUSH(graph->view->db, &graph->variables, variable);
    return variable.place;
}

PlaceId graph_static(Graph *graph, InstanceId instance) {
    uint64_t *slot = map_slot(graph->places.arena, &graph->statics, instance.hash);
    if (!*slot) *slot = add_variable(graph, (Variable){.kind = VARIABLE_STATIC, .instance = instance});
    return *slot;
}

PlaceId flow_storage(Builder *builder, TypeId type, const Expr *expr) {
    Holding holding = type_holding(builder->db, type);
    bool is_read_at_end = holding & (HOLDS_FREE | HOLDS_ARENA);
    PlaceId place = add_variable(builder->graph,
                                 (Variable){.kind = VARIABLE_STORAGE, .type = type, .is_read_at_end = is_read_at_end});
    builder->last_storage = flow_mark(builder);
    builder->graph->has_holders |= holding != 0;
    flow_emit(builder, (Event){.kind = EVENT_DECLARE, .place = place, .expr = expr});
    return place;
}

void flow_bind(Builder *builder, uint32_t local, PlaceId place) {
    *map_slot(builder->places->arena, &builder->locals, local) = place;
}

PlaceId flow_declare(Builder *builder, uint32_t local, const Expr *expr) {
    PlaceId place = flow_storage(builder, builder->view->body->locals.items[local].type, expr);
    graph_variable(builder->graph, place)->local = local;
    flow_bind(builder, local, place);
    return place;
}

PlaceId flow_holder(Builder *builder, const Expr *expr) {
    PlaceId place = add_variable(builder->graph, (Variable){.kind = VARIABLE_VALUE});
    builder->graph->has_holders = true;
    flow_emit(builder, (Event){.kind = EVENT_DECLARE, .place = place, .expr = expr});
    return place;
}

PlaceId flow_holder_for(Builder *builder, const Expr *expr) {
    return type_holding(builder->db, expr->type) ? flow_holder(builder, expr) : 0;
}

static void enter_parameter(Builder *builder, uint32_t index, uint32_t position, const Expr *root) {
    const Local *local = &builder->view->body->locals.items[index];
    PlaceId place = flow_declare(builder, index, root);
    if (!type_holding(builder->db, local->type)) return;
    PlaceId entry = add_variable(builder->graph, (Variable){.kind = VARIABLE_ENTRY, .local = position});
    flow_emit(builder, (Event){.kind = EVENT_ENTER, .place = place, .other = entry, .expr = root});
    if (local->flags & LOCAL_SELF && !builder->graph->lambda) builder->graph->receiver = place;
}

static void enter_parameters(Builder *builder, const Expr *root) {
    const Expr *lambda = builder->graph->lambda;
    uint32_t position = 0;
    if (!lambda) {
        for (; position < builder->view->body->parameter_count; position++)
            enter_parameter(builder, position + 1, position, root);
        return;
    }
    FOR_OPERANDS (capture, lambda, 2) {
        enter_parameter(builder, capture->index, position++, root);
        graph_variable(builder->graph, map_get(&builder->locals, capture->index))->is_lent =
            !(type_of(builder->db, lambda->type)->flags & TYPE_IS_CONSUMING);
    }
    FOR_OPERANDS (parameter, expr_child(lambda, 1), 0) enter_parameter(builder, parameter->index, position++, root);
}

static Graph *build(const BodyView *view, const Expr *lambda, bool gives_value) {
    Db *db = view->db;
    Graph *graph = ARENA_NEW(db_scratch(db), Graph, 1);
    *graph = (Graph){.view = view, .lambda = lambda, .places.arena = db_scratch(db)};
    Builder builder = {.db = db, .view = view, .graph = graph, .places = &graph->places};
    const Expr *root = lambda ? expr_child(lambda, 0) : view->body->nodes.items;
    flow_stop(&builder);
    builder.exit = flow_block(&builder);
    builder.result = add_variable(graph, (Variable){.kind = VARIABLE_VALUE});
    flow_emit(&builder, (Event){.kind = EVENT_START, .expr = root});
    enter_parameters(&builder, root);
    if (!gives_value) flow_value(&builder, root, 0);
    flow_return(&builder, root, gives_value ? root : NULL);
    flow_cleanup(&builder, root);
    graph->blocks.items[builder.block].end = graph->events.count;
    return graph;
}

Graph *graph_build(const BodyView *view, const Expr *lambda) {
    // What a required expression may keep is a matter of its materialization, so its value is not followed.
    const Body *body = view->body;
    return build(view, lambda, !lambda && body->requirement == REQUIRED_NOT && body->nodes.items->kind != EXPR_BLOCK);
}

Graph *graph_of_value(const BodyView *view) {
    return build(view, NULL, true);
}

const char *graph_show_variable(const Graph *graph, PlaceId place) {
    Db *db = graph->view->db;
    const Variable *variable = graph_variable(graph, place);
    if (variable->kind == VARIABLE_STATIC) return db_format(db, "`%s`", instance_show_briefly(db, variable->instance));
    if (variable->kind == VARIABLE_ENTRY) return "the caller's storage";
    Symbol name = graph->view->body->locals.items[variable->local].name;
    return variable->local && name.hash ? db_format(db, "`%s`", db_spelling(db, name)) : "a temporary";
}

const char *graph_show(const Graph *graph, const Event *event) {
    if (!event->subject || event->subject->kind == EXPR_TEMPORARY) return graph_show_variable(graph, event->place);
    return db_format(graph->view->db, "`%s`", place_show(graph->view, event->subject));
}
