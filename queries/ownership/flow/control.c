// The blocks and edges of conditions, statements and handlers.
#include "queries/ownership/flow/builder.h"
#include "queries/ownership/places/guards.h"
#include "queries/types/declared.h"

static void continue_in(Builder *builder, uint32_t block) {
    flow_link(builder, block);
    flow_start(builder, block);
}

static void assume_and_go(Builder *builder, uint32_t from, Event assumption, uint32_t target) {
    flow_start(builder, from);
    flow_emit(builder, assumption);
    flow_link(builder, target);
}

static void build_test(Builder *builder, const Expr *test, uint32_t on_true, uint32_t on_false) {
    const Expr *subject = expr_child(test, 0);
    Event event = {.kind = EVENT_TEST, .place = flow_place(builder, subject), .expr = test, .subject = subject};
    if (test->kind != EXPR_IS_AVAILABLE) flow_emit(builder, event);
    builder->graph->has_absence |= test->kind == EXPR_IS_AVAILABLE || test->kind == EXPR_IS_EMPTY;
    uint32_t passed = flow_block(builder);
    uint32_t failed = test->kind == EXPR_IS_VARIANT ? on_false : flow_block(builder);
    flow_link(builder, passed);
    flow_link(builder, failed);
    event.kind = EVENT_ASSUME;
    event.first = test->kind == EXPR_IS_AVAILABLE ? ASSUME_AVAILABLE
                  : test->kind == EXPR_IS_EMPTY   ? ASSUME_EMPTY
                                                  : ASSUME_FILLED;
    assume_and_go(builder, passed, event, on_true);
    event.first = test->kind == EXPR_IS_AVAILABLE ? ASSUME_UNAVAILABLE : ASSUME_FILLED;
    if (failed != on_false) assume_and_go(builder, failed, event, on_false);
}

void flow_condition(Builder *builder, const Expr *expr, uint32_t on_true, uint32_t on_false) {
    switch (expr->kind) {
    case EXPR_NOTHING: flow_link(builder, on_true); return;
    case EXPR_INTEGER: flow_link(builder, expr->bits ? on_true : on_false); return;
    case EXPR_UNARY: flow_condition(builder, expr_child(expr, 0), on_false, on_true); return;
    case EXPR_IS_VARIANT:
    case EXPR_IS_AVAILABLE:
    case EXPR_IS_EMPTY: build_test(builder, expr, on_true, on_false); return;
    case EXPR_LOGICAL: {
        uint32_t right = flow_block(builder);
        bool is_and = expr->op == OP_AND;
        flow_condition(builder, expr_child(expr, 0), is_and ? right : on_true, is_and ? on_false : right);
        flow_start(builder, right);
        flow_condition(builder, expr_child(expr, 1), on_true, on_false);
        return;
    }
    default:
        flow_value(builder, expr, 0);
        flow_link(builder, on_true);
        flow_link(builder, on_false);
    }
}

// Goes on where the condition holds.
static void require(Builder *builder, const Expr *condition, uint32_t on_false) {
    uint32_t on_true = flow_block(builder);
    flow_condition(builder, condition, on_true, on_false);
    flow_start(builder, on_true);
}

static void build_assert(Builder *builder, const Expr *expr) {
    uint32_t holds = flow_block(builder);
    uint32_t panics = flow_block(builder);
    flow_condition(builder, expr_child(expr, 0), holds, panics);
    flow_start(builder, panics);
    flow_start(builder, holds);
}

// The assignments of the defaults follow.
static void vacate_self(Builder *builder, const Expr *let, PlaceId self, TypeId type) {
    Event event = {.kind = EVENT_VACATE, .flags = EVENT_IS_FIELD, .place = self, .expr = let};
    if (type_kind(builder->db, type) != TYPE_STRUCT) {
        flow_emit(builder, event);
        return;
    }
    for (size_t field = 0; field < type_part_count(builder->db, type); field++) {
        event.place = place_part(builder->places, self, field);
        flow_emit(builder, event);
    }
}

static void build_let(Builder *builder, const Expr *let) {
    const Local *local = &builder->view->body->locals.items[let->index];
    PlaceId place = flow_declare(builder, let->index, let);
    uint32_t mark = flow_mark(builder);
    if (let->count && expr_present(expr_child(let, 0)))
        flow_value(builder, expr_child(let, 0), place);
    else if (local->flags & LOCAL_CONSTRUCTED)
        vacate_self(builder, let, place, local->type);
    else
        flow_emit(builder, (Event){.kind = EVENT_VACATE, .place = place, .expr = let});
    flow_end_scope(builder, mark, let);
}

static void build_block(Builder *builder, const Expr *block, PlaceId into) {
    uint32_t scope = flow_mark(builder);
    bool has_value = block->type.hash != TYPE_VOID && block->type.hash != TYPE_NEVER;
    builder->depth++;
    bool has_locals = !has_value;
    for (size_t index = 0; index < block->count - has_value; index++) {
        const Expr *statement = expr_child(block, index);
        uint32_t mark = flow_mark(builder);
        flow_value(builder, statement, 0);
        flow_drop(builder, statement, statement->type);
        if (statement->kind != EXPR_LET && statement->kind != EXPR_ALIAS)
            flow_end_scope(builder, mark, statement);
        else
            has_locals |= builder->last_storage > mark;
    }
    if (has_value) flow_value(builder, expr_child(block, block->count - 1), into);
    builder->depth--;
    // The function's own locals end among its deferred blocks. Without locals, the temporaries of a block's value last
    // as long as those around it.
    if (builder->depth && has_locals) flow_end_scope(builder, scope, block);
}

static bool tests_availability(const Expr *condition) {
    if (condition->kind == EXPR_UNARY) return tests_availability(expr_child(condition, 0));
    if (condition->kind != EXPR_LOGICAL) return condition->kind == EXPR_IS_AVAILABLE;
    return tests_availability(expr_child(condition, 0)) || tests_availability(expr_child(condition, 1));
}

static void note_guarded(Builder *builder, const Expr *condition, uint32_t test, const Expr *branch) {
    if (builder->phase == EVENT_IN_CLEANUP || !expr_present(branch) || !tests_availability(condition)) return;
    if (branch->kind == EXPR_BLOCK && branch->count == 0) return;
    const Expr *statement = branch->kind == EXPR_BLOCK ? expr_child(branch, 0) : branch;
    PUSH(builder->db, &builder->graph->guarded, (GuardedBranch){test, builder->block, statement});
}

static void build_if(Builder *builder, const Expr *expr, PlaceId into) {
    const Expr *condition = expr_child(expr, 0);
    uint32_t mark = flow_mark(builder);
    uint32_t test = builder->block;
    uint32_t branches[] = {flow_block(builder), flow_block(builder)};
    uint32_t after = flow_block(builder);
    flow_condition(builder, condition, branches[0], branches[1]);
    for (size_t side = 0; side < 2; side++) {
        flow_start(builder, branches[side]);
        flow_end_scope(builder, mark, condition);
        if (side + 1 < expr->count) {
            note_guarded(builder, condition, test, expr_child(expr, side + 1));
            flow_value(builder, expr_child(expr, side + 1), into);
        }
        flow_link(builder, after);
    }
    flow_start(builder, after);
}

// One pass of a loop, which goes on at `next`.
static void build_pass(Builder *builder, const Expr *body, uint32_t mark, uint32_t next, uint32_t after) {
    Target outer_break = builder->on_break;
    Target outer_continue = builder->on_continue;
    builder->on_break = (Target){after, mark};
    builder->on_continue = (Target){next, mark};
    flow_value(builder, body, 0);
    flow_end_scope(builder, mark, body);
    flow_link(builder, next);
    builder->on_break = outer_break;
    builder->on_continue = outer_continue;
}

// The element of a `for`, and what keeps its source in place.
static PlaceId build_iteration(Builder *builder, const Expr *loop) {
    const Expr *source = expr_child(loop, 0);
    PlaceId sequence = flow_sequence(builder, source);
    PlaceId holder = flow_holder(builder, source);
    flow_emit(builder, (Event){EVENT_BORROW, LOAN_ITERATION, .place = sequence, .other = holder, .expr = source,
                               .subject = source});
    flow_bind(builder, loop->index + 1, place_step(builder->places, sequence, ANY_ELEMENT));
    return holder;
}

static void build_loop(Builder *builder, const Expr *loop) {
    const Expr *body = expr_child(loop, loop->count - 1);
    PlaceId iteration = loop->kind == EXPR_FOR_EACH ? build_iteration(builder, loop) : 0;
    for (size_t bound = 0; loop->kind == EXPR_FOR_RANGE && bound + 1 < loop->count; bound++)
        flow_value(builder, expr_child(loop, bound), 0);
    uint32_t head = flow_block(builder);
    uint32_t after = flow_block(builder);
    uint32_t mark = flow_mark(builder);
    continue_in(builder, head);
    if (loop->kind == EXPR_LOOP) {
        require(builder, expr_child(loop, 0), after);
        flow_end_scope(builder, mark, expr_child(loop, 0));
        note_guarded(builder, expr_child(loop, 0), head, body);
    } else {
        if (iteration) flow_emit(builder, (Event){EVENT_KEEP, .place = iteration, .expr = expr_child(loop, 0)});
        flow_link(builder, after);
        continue_in(builder, flow_block(builder));
        flow_declare(builder, loop->index, loop);
    }
    build_pass(builder, body, mark, head, after);
    flow_start(builder, after);
}

static void build_unrolled(Builder *builder, const Expr *loop) {
    uint32_t after = flow_block(builder);
    FOR_OPERANDS (body, loop, 0) {
        uint32_t next = flow_block(builder);
        build_pass(builder, body, flow_mark(builder), next, after);
        flow_start(builder, next);
    }
    continue_in(builder, after);
}

// Whether constant items name both `bool` values, or every member of a closed enum.
static bool switch_is_complete(Db *db, const Expr *expr) {
    Map named = {0};
    size_t needed = 0;
    FOR_OPERANDS (clause, expr, 1) {
        FOR_OPERANDS (test, clause, 1) {
            if (test->kind != EXPR_COMPARE || test->op != OP_EQUAL || !expr_present(expr_child(expr, 0))) continue;
            const Expr *item = expr_child(test, 1);
            if (item->kind == EXPR_INTEGER && item->type.hash == TYPE_BOOL) {
                needed = 2;
                map_slot(db_scratch(db), &named, item->bits + 1);
            } else if (item->kind == EXPR_ENUM_MEMBER && !declared_base(db, type_of(db, item->type)->item)->bits) {
                needed = shape_of(db, item->type)->parts.count;
                map_slot(db_scratch(db), &named, (uint64_t)item->index + 1);
            }
        }
    }
    return needed && named.count == needed;
}

static void build_switch(Builder *builder, const Expr *expr) {
    flow_value(builder, expr_child(expr, 0), 0);
    uint32_t after = flow_block(builder);
    uint32_t body = flow_block(builder);
    Target outer = builder->on_fallthrough;
    FOR_OPERANDS (clause, expr, 1) {
        if (clause->count == 1) flow_link(builder, body);
        FOR_OPERANDS (test, clause, 1) {
            uint32_t next = flow_block(builder);
            flow_condition(builder, test, body, next);
            flow_start(builder, next);
        }
        uint32_t rest = flow_block(builder);
        if (clause->count > 1) flow_link(builder, rest);
        flow_start(builder, body);
        body = flow_block(builder);
        builder->on_fallthrough = (Target){body, flow_mark(builder)};
        flow_value(builder, expr_child(clause, 0), 0);
        flow_link(builder, after);
        flow_start(builder, rest);
    }
    builder->on_fallthrough = outer;
    if (!switch_is_complete(builder->db, expr)) flow_link(builder, after);
    flow_start(builder, after);
}

// The place that an arm's binding will take from once the guard has passed, or NULL.
static const Expr *pending_source(const Builder *builder, const Expr *let, const Expr *guard) {
    if (let->kind != EXPR_LET || let->count == 0) return NULL;
    const Expr *value = expr_child(let, 0);
    bool waits = expr_transfer(builder->view, value) == TRANSFER_MOVE ||
                 copy_waits_for_guard(builder->view, let, value->type, guard);
    return waits ? expr_child(value, 0) : NULL;
}

static bool tests_for_error(const Expr *test) {
    if (test->kind == EXPR_LOGICAL) test = expr_child(test, 0);
    return test->kind == EXPR_IS_VARIANT && test->index == VARIANT_ERR;
}

static void build_arm(Builder *builder, const Expr *match, const Expr *arm, PlaceId into, PlaceId offered,
                      uint32_t after) {
    uint32_t next = flow_block(builder);
    uint32_t mark = flow_mark(builder);
    require(builder, expr_child(arm, 0), next);
    if (tests_for_error(expr_child(arm, 0))) flow_assume(builder, arm, offered, ASSUME_AVAILABLE);
    // The guard sees a payload that will be moved where it is, and must leave it there.
    const Expr *guard = expr_child(arm, 1);
    PlaceId loan = expr_present(guard) ? flow_holder(builder, guard) : 0;
    FOR_OPERANDS (let, arm, 3) {
        const Expr *source = pending_source(builder, let, guard);
        if (!source) flow_value(builder, let, 0);
        if (!source || !loan) continue;
        PlaceId payload = flow_place(builder, source);
        flow_bind(builder, let->index, payload);
        flow_emit(builder, (Event){EVENT_BORROW, LOAN_SHARED, .place = payload, .other = loan,
                                   .expr = expr_child(let, 0), .subject = source});
    }
    if (loan) {
        require(builder, guard, next);
        flow_emit(builder, (Event){EVENT_KEEP, .place = loan, .expr = expr_child(arm, 2)});
    }
    FOR_OPERANDS (let, arm, 3) {
        if (pending_source(builder, let, guard)) flow_value(builder, let, 0);
    }
    flow_value(builder, expr_child(arm, 2), into);
    if (expr_drops(match, arm)) flow_drop(builder, arm, arm->type);
    flow_end_scope(builder, mark, arm);
    flow_link(builder, after);
    flow_start(builder, next);
}

static void build_match(Builder *builder, const Expr *match, PlaceId into) {
    const Expr *alias = expr_child(match, 0);
    uint32_t mark = flow_mark(builder);
    uint32_t after = flow_block(builder);
    flow_value(builder, alias, 0);
    Event event = {.kind = EVENT_TEST, .place = map_get(&builder->locals, alias->index), .expr = expr_child(alias, 0)};
    event.subject = event.expr;
    flow_emit(builder, event);
    PlaceId offered = flow_offered(builder, event.subject);
    FOR_OPERANDS (arm, match, 1) build_arm(builder, match, arm, into, offered, after);
    event.kind = EVENT_UNMATCHED;
    event.expr = match;
    flow_emit(builder, event);
    flow_start(builder, after);
    flow_end_scope(builder, mark, match);
}

// The error comes in a holder, and the handler owns it as a local.
static void build_handler(Builder *builder, const Expr *handler, PlaceId into) {
    uint32_t mark = flow_mark(builder);
    Event event = {.kind = EVENT_PASS, .place = map_get(&builder->locals, handler->index), .expr = handler};
    event.other = flow_declare(builder, handler->index, handler);
    flow_emit(builder, event);
    flow_value(builder, expr_child(handler, 0), into);
    flow_end_scope(builder, mark, handler);
}

static void build_try(Builder *builder, const Expr *expr, PlaceId into) {
    uint32_t after = flow_block(builder);
    FOR_OPERANDS (handler, expr, 1) {
        PlaceId error = flow_holder(builder, handler);
        flow_bind(builder, handler->index, error);
        *map_slot(builder->places->arena, &builder->handlers, handler->index) = flow_block(builder);
    }
    flow_value(builder, expr_child(expr, 0), into);
    flow_link(builder, after);
    FOR_OPERANDS (handler, expr, 1) {
        flow_start(builder, map_get(&builder->handlers, handler->index));
        build_handler(builder, handler, into);
        if (expr_drops(expr, handler)) flow_drop(builder, handler, handler->type);
        flow_link(builder, after);
    }
    flow_start(builder, after);
}

static void build_deferred_block(Builder *builder, const Expr *body, uint16_t phase) {
    builder->phase = phase;
    builder->depth++;
    flow_value(builder, body, 0);
    builder->depth--;
    builder->phase = 0;
}

static void build_defer(Builder *builder, const Expr *expr) {
    Graph *graph = builder->graph;
    uint32_t mark = flow_mark(builder);
    uint32_t after = flow_block(builder);
    flow_link(builder, after);
    continue_in(builder, flow_block(builder));
    size_t first = graph->events.count;
    build_deferred_block(builder, expr_child(expr, 0), EVENT_IN_REGISTRATION);
    flow_start(builder, after);
    for (size_t index = first, end = graph->events.count; index < end; index++) {
        Event use = graph->events.items[index];
        if (!use.subject || place_at(builder->places, use.place)->variable >= mark) continue;
        graph_variable(graph, use.place)->is_deferred = true;
        if (use.kind == EVENT_WRITE && !place_at(builder->places, use.place)->parent) continue;
        flow_emit(builder, (Event){.kind = EVENT_PIN, .place = use.place, .expr = use.expr, .subject = use.subject});
    }
    Deferral deferral = {expr_child(expr, 0), {flow_block(builder), mark}, builder->depth > 1};
    PUSH(builder->db, &builder->deferrals, deferral);
}

// Ends what was declared after the first `count` deferred blocks, and goes to the last of those.
static void leave_to_cleanup(Builder *builder, size_t count, const Expr *expr) {
    Target target = count ? builder->deferrals.items[count - 1].cleanup : (Target){builder->exit, 0};
    flow_emit(builder, (Event){.kind = EVENT_END, .flags = EVENT_IS_FINAL, .first = target.mark, .expr = expr});
    flow_link(builder, target.block);
}

void flow_return(Builder *builder, const Expr *expr, const Expr *value) {
    if (value) {
        PlaceId holder = flow_holder_for(builder, value);
        flow_value(builder, value, holder);
        if (holder)
            flow_emit(builder, (Event){EVENT_RETURN, .place = holder, .other = builder->result, .type = value->type,
                                       .expr = expr});
    }
    flow_abandon(builder);
    leave_to_cleanup(builder, builder->deferrals.count, expr);
    flow_stop(builder);
}

void flow_cleanup(Builder *builder, const Expr *expr) {
    for (size_t count = builder->deferrals.count; count > 0; count--) {
        Deferral deferral = builder->deferrals.items[count - 1];
        uint32_t after = flow_block(builder);
        flow_start(builder, deferral.cleanup.block);
        if (deferral.is_conditional) flow_link(builder, after);
        continue_in(builder, flow_block(builder));
        build_deferred_block(builder, deferral.body, EVENT_IN_CLEANUP);
        continue_in(builder, after);
        leave_to_cleanup(builder, count - 1, expr);
    }
    flow_start(builder, builder->exit);
    flow_emit(builder, (Event){.kind = EVENT_EXIT, .place = builder->result, .expr = expr});
}

bool flow_is_control(ExprKind kind) {
    return kind >= EXPR_TRY || kind == EXPR_LOGICAL || kind == EXPR_IS_VARIANT || kind == EXPR_IS_AVAILABLE ||
           kind == EXPR_IS_EMPTY;
}

void flow_control(Builder *builder, const Expr *expr, PlaceId into) {
    switch (expr->kind) {
    case EXPR_TRY: build_try(builder, expr, into); break;
    case EXPR_BLOCK: build_block(builder, expr, into); break;
    case EXPR_LET: build_let(builder, expr); break;
    case EXPR_ALIAS: flow_bind(builder, expr->index, flow_place(builder, expr_child(expr, 0))); break;
    case EXPR_IF: build_if(builder, expr, into); break;
    case EXPR_LOOP:
    case EXPR_FOR_RANGE:
    case EXPR_FOR_EACH: build_loop(builder, expr); break;
    case EXPR_UNROLLED: build_unrolled(builder, expr); break;
    case EXPR_SWITCH: build_switch(builder, expr); break;
    case EXPR_MATCH: build_match(builder, expr, into); break;
    case EXPR_BREAK: flow_jump(builder, builder->on_break, expr); break;
    case EXPR_CONTINUE: flow_jump(builder, builder->on_continue, expr); break;
    case EXPR_FALLTHROUGH: flow_jump(builder, builder->on_fallthrough, expr); break;
    case EXPR_RETURN: flow_return(builder, expr, expr->count ? expr_child(expr, 0) : NULL); break;
    case EXPR_DEFER: build_defer(builder, expr); break;
    case EXPR_ASSERT: build_assert(builder, expr); break;
    case EXPR_UNHANDLED:
    case EXPR_PANIC:
    case EXPR_NO_VALUE: flow_stop(builder); break;
    default: { // a test whose outcome is a value
        uint32_t after = flow_block(builder);
        flow_condition(builder, expr, after, after);
        flow_start(builder, after);
    }
    }
}
