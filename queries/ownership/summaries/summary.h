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

// The key is a definition with a body, outside the library.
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

// Whether a call can do anything with borrows but use them.
bool call_has_effects(Db *db, const Expr *call);
// The definition whose body decides that, or none if it is assumed.
InstanceId call_summarized_callee(Db *db, const Expr *call);
// For a call that has effects. `group` may be NULL.
Summary call_summary(Db *db, const Expr *call, const OpenGroup *group);
// For the library, and for interface methods, function values and C. In scratch memory.
Summary call_assumed_summary(Db *db, const Expr *call);

// Whether an argument of this type is by itself a reason to ask for a summary.
bool argument_needs_summary(Db *db, TypeId type);
// Whether the module declares a mutable static that can hold a borrow, so that any reference is such a reason.
DECLARE_QUERY(module_keeps_borrows, ModuleId, bool);
bool item_may_keep_borrows(Db *db, ItemId function);
