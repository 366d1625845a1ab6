// What a function does with the borrows that it is given: inferred from its body, or assumed from its signature.
#pragma once

#include "queries/ownership/flow/place.h"
#include "queries/ownership/summaries/receivers.h"
#include "queries/resolve/names.h"

#define PATH_OF_RESULT UINT32_MAX

HASHED_BEGIN
// A place as a caller can name it. Unused steps are zero.
typedef struct {
    InstanceId in_static; // its root, unless that is the result or an argument
    uint32_t argument;    // from 0, the receiver first; or PATH_OF_RESULT
    uint32_t count;
    Step steps[PATH_LIMIT];
} Path;

typedef enum {
    EFFECT_BORROWS, // `to` gets a reference to `from`
    EFFECT_CARRIES, // `to` gets the references that `from` holds
    EFFECT_SEALS,   // `to` gets a move-only closure
    EFFECT_COPIES,  // the closures in `from` are copied
    EFFECT_TAKES,   // a lambda gives away the closures in the capture `from`, and so is spent if one is move-only
    EFFECT_ASSIGNS, // the static `from` is assigned on every path
    EFFECT_RESETS,  // the allocations of the arena in `from` end
} EffectKind;

typedef struct {
    uint32_t kind;       // EffectKind
    uint32_t is_mutable; // of the reference
    Path from;
    Path to;
} Effect;
HASHED_END

typedef Span(Effect) Summary;
typedef Array(Effect) Effects;

// The place that the steps of a path lead to from `root`.
PlaceId path_follow(Places *places, PlaceId root, const Path *path);
// Whether it goes through a reference.
bool path_is_indirect(const Path *path);
// Whether it is a borrow of a static's own storage.
bool effect_borrows_static(const Effect *effect);
// Sorts them, without repeats.
void effects_normalize(Effects *effects);

// Whether it is a user's function with a body, or a lambda.
bool function_is_summarized(Db *db, InstanceId function);
// The key of these queries, for such a function or for one of its lambdas: its definition, unless it is specialized.
// A lambda's captures are its first arguments.
InstanceId summary_key(Db *db, InstanceId function, uint32_t lambda);
DECLARE_QUERY(summarized_callees, InstanceId, InstanceList);
DECLARE_QUERY(function_summary, InstanceId, Summary);

// The functions whose summaries depend on one another's. The leader precedes the others.
typedef struct {
    InstanceId leader;
    InstanceList members; // in order; only the leader's own result lists them
} Group;

DECLARE_QUERY(recursive_group, InstanceId, Group);
void group_fingerprint(Fingerprint *sum, const Group *group);

typedef struct {
    Span(Effect) effects;
    Span(size_t) ends; // of each member's
} GroupSummaries;

// The key is the leader of a recursive group.
DECLARE_QUERY(group_summaries, InstanceId, GroupSummaries);
void group_summaries_fingerprint(Fingerprint *sum, const GroupSummaries *summaries);

// A group that is being solved, with what is known so far.
typedef struct {
    Map positions; // of its members, from 1
    Effects *effects;
} OpenGroup;

// `group` may be NULL. The second puts the function's arguments into the statics that it names.
Summary summary_in_group(Db *db, InstanceId key, const OpenGroup *group);
Summary instance_summary(Db *db, InstanceId function, const OpenGroup *group);

// Whether a call can do anything with borrows but use them, and whether a lambda can with its captures.
bool call_has_effects(Db *db, const Expr *call);
bool lambda_has_effects(Db *db, const Expr *lambda);
// For a call that has effects.
Summary call_summary(Db *db, const Expr *call, const OpenGroup *group);
// For the library, and for interface methods, function values and C. In scratch memory.
Summary call_assumed_summary(Db *db, const Expr *call, const OpenGroup *group);

// No signature shows what a closure, an `error` or a static holds. If a call of an interface method or a function
// value concerns any, this gives all that it may run.
InstanceList call_hidden_targets(Db *db, const Expr *call);
// The users' methods that meet a requirement.
DECLARE_QUERY(program_implementations, ItemId, InstanceList);
