// The ways in which code comes to run: by a call, or by the end, the formatting or the default of a value.
#pragma once

#include "queries/values/values.h"

typedef enum {
    RUN_NOTHING,     // no code of the user's
    RUN_FUNCTION,    // a function, a lambda, a static's initializer, or a requirement
    RUN_VALUE,       // a call of a value of a function type
    RUN_DESTRUCTION, // these three act on a value of a type
    RUN_FORMATTING,
    RUN_DEFAULT,
} RunKind;

HASHED_BEGIN
// Equal runs are equal records. In a template they may be generic.
typedef struct {
    uint32_t kind;            // RunKind
    uint32_t omits_callbacks; // of a function: its calls of its called_parameters are left to its caller
    union {
        InstanceId function;
        TypeId type;
    };
} Run;
HASHED_END

typedef Span(Run) Runs;

static inline uint64_t run_hash(Run run) {
    return run.function.hash ^ run.kind ^ (uint64_t)run.omits_callbacks << 32;
}

Run run_of_function(Db *db, InstanceId function);
// Of an EXPR_LAMBDA in the body of a definition or an instance.
Run run_of_lambda(Db *db, InstanceId owner, const Expr *lambda);
Run run_of_type(Db *db, RunKind kind, TypeId type);
Run run_substitute(Db *db, Run run, TypeList arguments);
// Of an EXPR_CALL or an EXPR_CALL_VALUE; in scratch memory.
Runs call_runs(Db *db, const Expr *call);

bool run_is_generic(Db *db, Run run);
// Whether it belongs to a family of instances that has no end, which is reported elsewhere.
bool run_is_too_deep(Db *db, Run run);
// Whether only the running program knows its target: it goes through a function value, a view or an `error`.
bool run_is_dispatched(Db *db, Run run);

// Whether the library can reach a user's code through a value of this type.
DECLARE_QUERY(type_reaches_users, TypeId, bool);

HASHED_BEGIN
// Code that a dispatched run may turn out to be.
typedef struct {
    Run through;
    Run target;
} Candidate;
HASHED_END

typedef Span(Candidate) Candidates;

// The methods and accessors behind an EXPR_VIEW, in an instance with these arguments; in scratch memory.
Candidates view_candidates(Db *db, const Expr *view, TypeList arguments);
// The user's `ToString` that formatting a value of this type calls, or none.
InstanceId formatting_method(Db *db, TypeId type);
