// What may be done with a place, wherever in the body it is written: whether it can be changed, and moved from.
// Everything here is in scratch memory.
#pragma once

#include "queries/types/body.h"

typedef struct VacancySearch VacancySearch;

// A body, with what its aliases stand for.
typedef struct {
    Db *db;
    const Body *body;
    const Expr **binders;        // for each LOCAL_ALIAS, its EXPR_ALIAS or EXPR_FOR_EACH; NULL if there are none
    const VacancySearch *search; // set only while the vacancies of its method are being found
} BodyView;

BodyView body_view(Db *db, const Body *body);

// Why a place cannot be changed.
typedef enum {
    FROZEN_NOT,
    FROZEN_LOCAL,
    FROZEN_STATIC,
    FROZEN_SHARED, // behind a shared reference
    FROZEN_BINDING,
    FROZEN_CONSTRAINED,
    FROZEN_PACK,
    FROZEN_KEY, // of a map, or an element of a set or a string
} Frozen;

// Why a place cannot be moved from.
typedef enum {
    FIXED_NOT,
    FIXED_SELF,
    FIXED_REFERENT,
    FIXED_STATIC,
    FIXED_ELEMENT,
    FIXED_FREE, // inside a type with `free`
    FIXED_FOREIGN,
    FIXED_PACK,
} Fixed;

typedef struct {
    const Expr *root; // a local that is no alias, a static or a temporary
    Frozen frozen;
    const Expr *frozen_by;
    Fixed fixed;
    const Expr *fixed_by;
    bool in_self;     // rooted at the receiver
    bool is_indirect; // reached through a reference
} Standing;

Standing place_standing(const BodyView *view, const Expr *place);
// That of the elements of a sequence, a map or a set.
Standing elements_standing(const BodyView *view, const Expr *sequence);
// As the source would spell it.
const char *place_show(const BodyView *view, const Expr *place);
bool static_is_mutable(Db *db, InstanceId instance);

// What a node does with the place that is its first child.
typedef enum {
    TRANSFER_NONE,
    TRANSFER_COPY,
    TRANSFER_MOVE,
    TRANSFER_REFUSED, // a move from a place that cannot be moved from
} Transfer;

// In a template, a copy may be of a type that only some instances can copy. A `discard` that only reads is NONE.
Transfer expr_transfer(const BodyView *view, const Expr *expr);

// Whether a node destroys the value of this child, as it has no use for it.
bool expr_drops(const Expr *parent, const Expr *child);
// The EXPR_LAMBDA with this number, or NULL.
const Expr *body_lambda(const Body *body, uint32_t number);

// The place that a node changes or borrows exclusively, or NULL. A receiver is left to its call.
const Expr *expr_changed_place(const BodyView *view, const Expr *expr);
// The place that a call borrows as mutably as its callee needs, or NULL.
const Expr *call_receiver_place(const Expr *call);
// What a call runs, as far as the body can know it: a requirement is replaced by its implementation, if there is one.
InstanceId function_as_called(Db *db, InstanceId function);

static inline InstanceId called_function(Db *db, const Expr *call) {
    return function_as_called(db, call->instance);
}

// Whether the callee is this method of `Arena`.
bool call_is_arena_method(Db *db, const Expr *call, const char *name);
