// The events of places, operators, constructions and calls.
#include "queries/values/values.h"
#include "queries/ownership/flow/builder.h"
#include "queries/ownership/places/holding.h"
#include "queries/ownership/summaries/receivers.h"
#include "queries/ownership/summaries/vacancies.h"
#include "queries/types/declared.h"

enum { ENTRY_VALUE = 1 };

static void emit_use(Builder *builder, EventKind kind, const Expr *expr, const Expr *subject, PlaceId place,
                     PlaceId other) {
    flow_emit(builder, (Event){.kind = kind, .place = place, .other = other, .expr = expr, .subject = subject});
}

static void emit_borrow(Builder *builder, LoanKind loan, const Expr *expr, const Expr *subject, PlaceId place,
                        PlaceId into) {
    flow_emit(builder, (Event){EVENT_BORROW, loan, .place = place, .other = into, .expr = expr, .subject = subject});
}

static void pass(Builder *builder, const Expr *expr, PlaceId from, PlaceId into) {
    if (from && into) emit_use(builder, EVENT_PASS, expr, NULL, from, into);
}

// The edge to the handler of a node that can fail. `error` holds the borrows of its error.
static void build_failure(Builder *builder, const Expr *expr, PlaceId error) {
    uint32_t handler = expr->handler ? map_get(&builder->handlers, expr->handler) : 0;
    if (!handler) return;
    uint32_t success = flow_block(builder);
    uint32_t failure = flow_block(builder);
    flow_link(builder, success);
    flow_link(builder, failure);
    flow_start(builder, failure);
    flow_abandon(builder);
    if (type_holding(builder->db, builder->view->body->locals.items[expr->handler].type))
        pass(builder, expr, error, map_get(&builder->locals, expr->handler));
    if (expr->kind == EXPR_UNWRAP)
        flow_assume(builder, expr, flow_offered(builder, expr_child(expr, 0)), ASSUME_AVAILABLE);
    flow_link(builder, handler);
    flow_start(builder, success);
}

// A literal or an immutable static, if it is small enough for a Step.
static bool constant_index(Db *db, const Expr *expr, uint32_t *index) {
    while (expr->kind == EXPR_RETYPE || expr->kind == EXPR_CONVERT) expr = expr_child(expr, 0);
    Integer value;
    if (expr->kind == EXPR_INTEGER) {
        value = expr_integer(db, expr);
    } else {
        if (expr->kind != EXPR_COPY || expr_child(expr, 0)->kind != EXPR_STATIC) return false;
        InstanceId constant = expr_child(expr, 0)->instance;
        if (!number_is_integer(type_number_class(db, expr->type)) || instance_is_generic(db, constant)) return false;
        if (static_is_mutable(db, constant) || !value_integer(db, constant, &value)) return false;
    }
    if (value.negative || integer_magnitude_bits(value) >= 32) return false;
    *index = value.magnitude[0];
    return true;
}

static PlaceId referent_of(Builder *builder, PlaceId holder, TypeId type) {
    return place_step(builder->places, holder, (Step){STEP_REFERENT, .is_mutable = type_is_mutable(builder->db, type)});
}

PlaceId flow_sequence(Builder *builder, const Expr *sequence) {
    Db *db = builder->db;
    PlaceId place = flow_place(builder, sequence);
    TypeId type = type_underlying(db, sequence->type);
    bool is_view = type_kind(db, type) == TYPE_SLICE || type_is(db, type, CORE_STRING_VIEW);
    return is_view ? referent_of(builder, place, type) : place;
}

// An operand that is read where it is, or a value that nothing keeps.
static void build_operand(Builder *builder, const Expr *expr) {
    if (expr_kind_is_place(expr->kind))
        emit_use(builder, EVENT_READ, expr, expr, flow_place(builder, expr), 0);
    else
        flow_value(builder, expr, 0);
}

static PlaceId build_element(Builder *builder, const Expr *expr) {
    PlaceId sequence = flow_sequence(builder, expr_child(expr, 0));
    build_operand(builder, expr_child(expr, 1));
    // A collection is asked where the element is.
    if (type_kind(builder->db, expr_child(expr, 0)->type) == TYPE_STRUCT)
        emit_use(builder, EVENT_MEASURE, expr, expr_child(expr, 0), sequence, 0);
    build_failure(builder, expr, 0);
    Step step = ANY_ELEMENT;
    if (expr->kind == EXPR_ENTRY)
        return place_part(builder->places, place_step(builder->places, sequence, step), ENTRY_VALUE);
    if (constant_index(builder->db, expr_child(expr, 1), &step.low)) step.high = step.low + 1;
    return place_step(builder->places, sequence, step);
}

PlaceId flow_place(Builder *builder, const Expr *place) {
    switch (place->kind) {
    case EXPR_LOCAL: {
        PlaceId bound = map_get(&builder->locals, place->index);
        return bound ? bound : flow_declare(builder, place->index, place);
    }
    case EXPR_STATIC: return graph_static(builder->graph, place->instance);
    case EXPR_DEREFERENCE: {
        const Expr *holder = expr_child(place, 0);
        return referent_of(builder, flow_place(builder, holder), type_underlying(builder->db, holder->type));
    }
    case EXPR_FIELD:
    case EXPR_PAYLOAD: {
        const Expr *whole = expr_child(place, 0);
        PlaceId parent = flow_place(builder, whole);
        bool overlaps = shape_of(builder->db, whole->type)->flags & SHAPE_OVERLAPPING;
        return overlaps ? place_within(builder->places, parent) : place_part(builder->places, parent, place->index);
    }
    case EXPR_NARROWED:
    case EXPR_UNDERLYING: return flow_place(builder, expr_child(place, 0));
    case EXPR_ELEMENT:
    case EXPR_ENTRY: return build_element(builder, place);
    default: {
        PlaceId temporary = flow_storage(builder, place->type, place);
        if (place->kind == EXPR_TEMPORARY) flow_value(builder, expr_child(place, 0), temporary);
        return temporary;
    }
    }
}

// The place that an EXPR_BORROW or an EXPR_SLICE covers.
static PlaceId build_borrowed(Builder *builder, const Expr *expr) {
    if (expr->kind == EXPR_BORROW) return flow_place(builder, expr_child(expr, 0));
    PlaceId sequence = flow_sequence(builder, expr_child(expr, 0));
    if (expr->count < 3) return sequence;
    const Expr *lower = expr_child(expr, 1);
    const Expr *upper = expr_child(expr, 2);
    if (!expr_present(lower) && !expr_present(upper)) return sequence;
    flow_value(builder, lower, 0);
    flow_value(builder, upper, 0);
    build_failure(builder, expr, 0);
    Step range = {.kind = STEP_RANGE, .high = UINT32_MAX};
    bool is_constant = !expr_present(lower) || constant_index(builder->db, lower, &range.low);
    if (expr_present(upper)) {
        is_constant = is_constant && constant_index(builder->db, upper, &range.high);
        range.high += !(expr->flags & EXPR_EXCLUSIVE);
    }
    return place_step(builder->places, sequence, is_constant ? range : (Step){STEP_RANGE, .high = UINT32_MAX});
}

static void emit_transfer(Builder *builder, const Expr *expr, PlaceId place, PlaceId into) {
    const Expr *subject = expr_child(expr, 0);
    Event event = {.kind = EVENT_COPY, .place = place, .other = into, .expr = expr, .subject = subject};
    if (expr_transfer(builder->view, expr) == TRANSFER_MOVE) event.kind = EVENT_MOVE;
    if (type_is_generic(builder->db, subject->type)) {
        Traits traits = *type_traits(builder->db, subject->type);
        if ((traits & (TRAIT_COPYABLE | TRAIT_PERHAPS_COPYABLE)) == TRAIT_PERHAPS_COPYABLE)
            event.flags = EVENT_IS_GENERIC;
    }
    flow_emit(builder, event);
}

// A move among arguments or the parts of a literal, which waits for the others.
typedef struct {
    const Expr *move;
    PlaceId place;
    PlaceId into;
    PlaceId reservation;
    const Expr *conversion; // that holds the move and waits with it, or NULL
} PendingMove;

typedef struct {
    Array(PendingMove) moves;
    size_t ready; // how many of the builder's are its own
} Transaction;

static void build_part(Builder *builder, Transaction *transaction, const Expr *expr, PlaceId into, bool is_last) {
    const Expr *converted = expr_converted_transfer(expr);
    const Expr *move = converted ? converted : expr;
    while (move->kind == EXPR_RETYPE) move = expr_child(move, 0);
    if (is_last || expr_transfer(builder->view, move) != TRANSFER_MOVE || move->kind == EXPR_DISCARD) {
        flow_value(builder, expr, into);
        if (is_last || expr->type.hash < INTERN_RESERVED_IDS) return;
        PUSH(builder->db, &builder->ready, expr);
        transaction->ready++;
        return;
    }
    PendingMove pending = {move, flow_place(builder, expr_child(move, 0)), into, flow_holder(builder, move),
                           converted ? expr : NULL};
    if (!type_holding(builder->db, expr->type)) pending.into = 0;
    emit_borrow(builder, LOAN_RESERVATION, move, expr_child(move, 0), pending.place, pending.reservation);
    PUSH(builder->db, &transaction->moves, pending);
}

static void commit(Builder *builder, const Transaction *transaction) {
    builder->ready.count -= transaction->ready;
    FOR_EACH (pending, transaction->moves) emit_use(builder, EVENT_KEEP, pending->move, NULL, pending->reservation, 0);
    FOR_EACH (pending, transaction->moves) {
        if (pending->conversion)
            flow_value(builder, pending->conversion, pending->into);
        else
            emit_transfer(builder, pending->move, pending->place, pending->into);
    }
}

static bool is_last_child(const Expr *parent, const Expr *child) {
    return child == expr_child(parent, parent->count - 1);
}

static void build_aggregate(Builder *builder, const Expr *expr, PlaceId into) {
    Transaction transaction = {0};
    FOR_OPERANDS (part, expr, 0) {
        bool is_last = is_last_child(expr, part);
        if (part->kind == EXPR_INITIALIZE) {
            PlaceId field = place_part(builder->places, into, part->index);
            build_part(builder, &transaction, expr_child(part, 0), field, is_last);
        } else {
            PlaceId element = expr->kind == EXPR_RECORD ? 0 : place_within(builder->places, into);
            build_part(builder, &transaction, part, element, is_last);
        }
    }
    commit(builder, &transaction);
}

static void build_fill(Builder *builder, const Expr *fill, PlaceId into) {
    const Expr *value = expr_child(fill, 0);
    PlaceId holder = flow_holder_for(builder, value);
    flow_value(builder, value, holder);
    if (holder) emit_use(builder, EVENT_COPY, fill, value, holder, place_within(builder->places, into));
}

// Gives where the first is.
static uint32_t reserve_arguments(Builder *builder, uint32_t count) {
    Indexes *arguments = &builder->graph->arguments;
    for (size_t index = 0; index < count; index++) PUSH(builder->db, arguments, 0);
    return arguments->count - count;
}

// Only the maker of a lambda knows what its captures hold, so it answers for what the body does with them.
static void build_closure(Builder *builder, const Expr *lambda, PlaceId into) {
    Indexes *arguments = &builder->graph->arguments;
    PlaceId environment = place_within(builder->places, into);
    Event event = {.kind = EVENT_CAPTURE, .other = environment, .count = lambda->count - 2, .expr = lambda};
    event.first = reserve_arguments(builder, event.count);
    Transaction transaction = {0};
    bool is_move_only = false;
    for (uint32_t index = 0; index < event.count; index++) {
        const Expr *value = expr_child(expr_child(lambda, index + 2), 0);
        PlaceId holder = arguments->items[event.first + index] = flow_holder_for(builder, value);
        build_part(builder, &transaction, value, holder, index + 1 == event.count);
        is_move_only |= !type_has(builder->db, value->type, TRAIT_COPYABLE | TRAIT_PERHAPS_COPYABLE);
    }
    commit(builder, &transaction);
    flow_emit(builder, event);
    for (uint32_t index = 0; index < event.count; index++)
        pass(builder, lambda, arguments->items[event.first + index], environment);
    if (is_move_only && into) emit_use(builder, EVENT_SEAL, lambda, NULL, 0, into);
}

// The first operand of a call, if it is borrowed exclusively only once the arguments are ready.
typedef struct {
    const Expr *expr;
    const Expr *subject;
    PlaceId place;
    bool is_exclusive;
} Receiver;

static Receiver build_receiver(Builder *builder, const Expr *call) {
    if (call->count == 0) return (Receiver){0};
    const Expr *first = expr_child(call, 0);
    if (call->kind == EXPR_CALL_VALUE) {
        if (!expr_kind_is_place(first->kind)) return (Receiver){0};
        return (Receiver){first, first, flow_place(builder, first), expr_changed_place(builder->view, call) != NULL};
    }
    const Expr *place = call_receiver_place(call);
    if (place) return (Receiver){first, place, flow_place(builder, place), call_changes_receiver(builder->db, call)};
    if (first->kind != EXPR_SLICE || !(first->flags & EXPR_RECEIVER)) return (Receiver){0};
    return (Receiver){first, expr_child(first, 0), build_borrowed(builder, first), first->flags & EXPR_MUTABLE};
}

// Whether it adds to a collection, which takes what is moved to it only if it has room.
static bool call_is_offer(Db *db, const Expr *call) {
    if (call->count < 2 || !call_receiver_place(call)) return false;
    TypeId collection = call_receiver_place(call)->type;
    ItemId item = instance_of(db, call->instance)->item;
    if (!item_in_library(db, item) || !(type_sequence_element(db, collection).hash || type_is_set(db, collection)))
        return false;
    Symbol name = item_of(db, item)->name;
    return symbol_is(name, "Append") || symbol_is(name, "Insert") || symbol_is(name, "Add");
}

static void commit_offer(Builder *builder, const Expr *call, const Transaction *transaction) {
    uint32_t taken = flow_block(builder);
    uint32_t after = flow_block(builder);
    flow_link(builder, after);
    flow_link(builder, taken);
    flow_start(builder, taken);
    commit(builder, transaction);
    flow_link(builder, after);
    flow_start(builder, after);
    const PendingMove *offered = &transaction->moves.items[transaction->moves.count - 1];
    builder->offer = (Offer){call, offered->place};
}

void flow_assume(Builder *builder, const Expr *expr, PlaceId place, Assumption assumption) {
    if (place) flow_emit(builder, (Event){.kind = EVENT_ASSUME, .place = place, .first = assumption, .expr = expr});
}

static void build_vacancies(Builder *builder, const Expr *call, Receiver receiver) {
    Vacancies vacancies = call_vacancies(builder->view, call);
    FOR_EACH (vacancy, vacancies) {
        PlaceId place = receiver.place;
        for (size_t level = 0; level < vacancy->depth; level++)
            place = place_part(builder->places, place, vacancy->fields[level]);
        emit_use(builder, EVENT_MOVE, call, receiver.subject, place, 0);
    }
}

static void build_call(Builder *builder, const Expr *call, PlaceId into) {
    Indexes *arguments = &builder->graph->arguments;
    Receiver receiver = build_receiver(builder, call);
    bool is_offer = call_is_offer(builder->db, call);
    uint32_t first = reserve_arguments(builder, call->count);
    Transaction transaction = {0};
    for (size_t index = 0; index < call->count; index++) {
        const Expr *argument = expr_child(call, index);
        bool is_receiver = argument == receiver.expr;
        PlaceId holder = is_receiver ? flow_holder(builder, argument) : flow_holder_for(builder, argument);
        arguments->items[first + index] = holder;
        if (!is_receiver)
            build_part(builder, &transaction, argument, holder, index + 1 == call->count && !is_offer);
        else if (!receiver.is_exclusive || call->count > 1)
            emit_borrow(builder, LOAN_SHARED, argument, receiver.subject, receiver.place, holder);
    }
    if (is_offer && transaction.moves.count)
        commit_offer(builder, call, &transaction);
    else
        commit(builder, &transaction);
    if (receiver.is_exclusive) {
        emit_use(builder, EVENT_KEEP, call, NULL, arguments->items[first], 0);
        PlaceId holder = arguments->items[first] = flow_holder(builder, call);
        emit_borrow(builder, LOAN_EXCLUSIVE, receiver.expr, receiver.subject, receiver.place, holder);
    }
    flow_emit(builder, (Event){.kind = EVENT_CALL, .other = into, .first = first, .count = call->count, .expr = call});
    if (receiver.is_exclusive) build_vacancies(builder, call, receiver);
}

static void build_assignment(Builder *builder, const Expr *expr) {
    const Expr *subject = expr_child(expr, 0);
    const Expr *value = expr_child(expr, 1);
    PlaceId place = flow_place(builder, subject);
    PlaceId holder = flow_holder_for(builder, value);
    flow_value(builder, value, holder);
    Event write = {.kind = EVENT_WRITE, .place = place, .other = holder, .expr = expr, .subject = subject};
    flow_emit(builder, write);
}

// The moves commit only if there is room.
static void build_insertion(Builder *builder, const Expr *expr) {
    const Expr *map = expr_child(expr, 0);
    PlaceId place = flow_place(builder, map);
    PlaceId holder = flow_holder_for(builder, map);
    Transaction transaction = {0};
    FOR_OPERANDS (operand, expr, 1) build_part(builder, &transaction, operand, holder, false);
    build_failure(builder, expr, 0);
    commit(builder, &transaction);
    flow_emit(builder, (Event){EVENT_WRITE, .flags = EVENT_IS_PARTIAL, .place = place, .other = holder, .expr = expr,
                               .subject = map});
}

static void build_discard(Builder *builder, const Expr *expr) {
    const Expr *operand = expr_child(expr, 0);
    if (expr_transfer(builder->view, expr) == TRANSFER_MOVE)
        emit_use(builder, EVENT_DISCARD, expr, operand, flow_place(builder, operand), 0);
    else
        build_operand(builder, operand);
    if (!expr_kind_is_place(operand->kind)) flow_drop(builder, expr, operand->type);
}

static void build_unwrap(Builder *builder, const Expr *expr, PlaceId into) {
    const Expr *operand = expr_child(expr, 0);
    PlaceId holder = flow_holder_for(builder, operand);
    flow_value(builder, operand, holder);
    bool is_option = type_is(builder->db, type_underlying(builder->db, operand->type), CORE_OPTION);
    build_failure(builder, expr, is_option ? 0 : place_part(builder->places, holder, VARIANT_ERR));
    flow_assume(builder, expr, flow_offered(builder, operand), ASSUME_UNAVAILABLE);
    pass(builder, expr, place_part(builder->places, holder, is_option ? VARIANT_SOME : VARIANT_OK), into);
}

static void build_measure(Builder *builder, const Expr *expr) {
    const Expr *subject = expr_child(expr, 0);
    PlaceId place = flow_place(builder, subject);
    if (expr->kind == EXPR_LENGTH && type_kind(builder->db, subject->type) == TYPE_ARRAY) return;
    emit_use(builder, EVENT_MEASURE, expr, subject, place, 0);
}

void flow_value(Builder *builder, const Expr *expr, PlaceId into) {
    if (into && expr->kind != EXPR_SPREAD && !type_holding(builder->db, expr->type)) into = 0;
    const Expr *first = expr_child(expr, 0);
    switch (expr->kind) {
    case EXPR_COPY:
    case EXPR_MOVE:
    case EXPR_TAKE: emit_transfer(builder, expr, flow_place(builder, first), into); break;
    case EXPR_SPREAD: {
        PlaceId elements = place_step(builder->places, flow_sequence(builder, first), ANY_ELEMENT);
        emit_use(builder, EVENT_COPY, expr, first, elements, into);
        return;
    }
    case EXPR_BORROW:
    case EXPR_SLICE: {
        // A view of a literal points at static text.
        if (expr->kind == EXPR_SLICE && first->kind == EXPR_TEMPORARY && expr_child(first, 0)->kind == EXPR_STRING)
            into = 0;
        LoanKind loan = expr_changed_place(builder->view, expr) ? LOAN_EXCLUSIVE : LOAN_SHARED;
        emit_borrow(builder, loan, expr, first, build_borrowed(builder, expr), into);
        break;
    }
    case EXPR_ADDRESS:
    case EXPR_LENGTH: build_measure(builder, expr); break;
    case EXPR_DEFAULT: flow_emit(builder, (Event){.kind = EVENT_DEFAULT, .type = expr->type, .expr = expr}); break;
    case EXPR_RETYPE:
    case EXPR_WIDEN:
    case EXPR_CONSTRAIN:
    case EXPR_VIEW:
        flow_value(builder, first, into);
        build_failure(builder, expr, 0);
        break;
    case EXPR_VARIANT:
        if (expr->count) flow_value(builder, first, place_part(builder->places, into, expr->index));
        break;
    case EXPR_RECORD:
    case EXPR_ARRAY:
    case EXPR_VARIADIC: build_aggregate(builder, expr, into); break;
    case EXPR_FILL: build_fill(builder, expr, into); break;
    case EXPR_LAMBDA: build_closure(builder, expr, into); break;
    case EXPR_CALL:
    case EXPR_CALL_VALUE: build_call(builder, expr, into); break;
    case EXPR_UNWRAP: build_unwrap(builder, expr, into); break;
    case EXPR_ASSIGN: build_assignment(builder, expr); break;
    case EXPR_INSERT: build_insertion(builder, expr); break;
    case EXPR_DISCARD: build_discard(builder, expr); break;
    default:
        if (flow_is_control(expr->kind)) {
            flow_control(builder, expr, into);
        } else {
            FOR_OPERANDS (operand, expr, 0) build_operand(builder, operand);
            build_failure(builder, expr, 0);
        }
    }
    if (expr->type.hash == TYPE_NEVER) flow_stop(builder);
}
