// What the files that turn a typed tree into a Graph share.
#pragma once

#include "queries/ownership/flow/graph.h"

// Where a jump goes, and the first variable of the scopes that it leaves.
typedef struct {
    uint32_t block;
    uint32_t mark;
} Target;

typedef struct {
    const Expr *body;
    Target cleanup; // its mark is the first variable that was declared after it
    bool is_conditional;
} Deferral;

// The last call that moved `place` to a collection, unless there was no room.
typedef struct {
    const Expr *call;
    PlaceId place;
} Offer;

typedef struct {
    Db *db;
    const BodyView *view;
    Graph *graph;
    Places *places;
    Map locals;   // their places
    Map handlers; // the block of each one's EXPR_CATCH
    uint32_t block;
    uint32_t last_storage; // one more than the number of the newest storage
    uint32_t depth;        // of blocks
    uint16_t phase;        // EVENT_IN_REGISTRATION, EVENT_IN_CLEANUP or 0
    PlaceId result;
    uint32_t exit;
    Target on_break;
    Target on_continue;
    Target on_fallthrough;
    Array(Deferral) deferrals;
    Array(const Expr *) ready; // the finished parts of the calls and literals that are being built
    Offer offer;
} Builder;

// What is still available if this expression, which was just built, gave an error; or none.
static inline PlaceId flow_offered(const Builder *builder, const Expr *result) {
    if (result->kind == EXPR_TEMPORARY) result = expr_child(result, 0);
    return result == builder->offer.call ? builder->offer.place : 0;
}

// graph.c
void flow_emit(Builder *builder, Event event);
uint32_t flow_block(Builder *builder);
// Adds an edge from the current block.
void flow_link(Builder *builder, uint32_t block);
// Leaves the current block, with the edges that it has, and goes on in another.
void flow_start(Builder *builder, uint32_t block);
// What follows cannot be reached.
void flow_stop(Builder *builder);
void flow_drop(Builder *builder, const Expr *expr, TypeId type);
// Control leaves, so the parts that are ready are destroyed.
void flow_abandon(Builder *builder);
void flow_jump(Builder *builder, Target target, const Expr *expr);
uint32_t flow_mark(const Builder *builder);
void flow_end_scope(Builder *builder, uint32_t mark, const Expr *expr);
PlaceId flow_storage(Builder *builder, TypeId type, const Expr *expr);
PlaceId flow_declare(Builder *builder, uint32_t local, const Expr *expr);
void flow_bind(Builder *builder, uint32_t local, PlaceId place);
PlaceId flow_holder(Builder *builder, const Expr *expr);
// A holder for the value of `expr`, or none if its type can carry no borrow.
PlaceId flow_holder_for(Builder *builder, const Expr *expr);

// values.c
PlaceId flow_place(Builder *builder, const Expr *place);
// The place of a sequence's elements as a whole: behind the reference, for a slice or a StringView.
PlaceId flow_sequence(Builder *builder, const Expr *sequence);
void flow_value(Builder *builder, const Expr *expr, PlaceId into);

// Nothing, for no place.
void flow_assume(Builder *builder, const Expr *expr, PlaceId place, Assumption assumption);

// control.c
bool flow_is_control(ExprKind kind);
void flow_control(Builder *builder, const Expr *expr, PlaceId into);
void flow_condition(Builder *builder, const Expr *expr, uint32_t on_true, uint32_t on_false);
void flow_return(Builder *builder, const Expr *expr, const Expr *value);
// The deferred blocks, last first, and the exit.
void flow_cleanup(Builder *builder, const Expr *expr);
