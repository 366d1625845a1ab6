// Runs the evaluator for a query, which then depends on all that the evaluation asked for. An evaluation and its
// result last until that query ends.
#pragma once

#include "queries/values/values.h"

typedef struct {
    CteResult result;
    bool is_kept; // the value's memory belongs to the running query's result already
    // With CTE_DEPENDENCY_FAILED, the one that failed, if any did.
    InstanceId failed_function;
    InstanceId failed_static;
    TypeId failed_type;
    bool failed_for_evaluator; // which layout of it
} Outcome;

// Evaluates a static or a required expression of this type. With `keep`, the value is to be the query's result.
Outcome evaluation_run(Db *db, InstanceId instance, TypeId type, bool keep);
// Calls a method without parameters, which gives an aggregate, on a value that holds no pointer.
Outcome evaluation_call(Db *db, InstanceId method, TypeId receiver, const void *bytes);

// The static through which a made-up function reads what it is given. No interned id is this small.
#define EVALUATION_INPUT ((InstanceId){2})

typedef struct {
    IrFunction caller; // its one parameter is the address at which it leaves the result
    Value input;
    TypeId result;
    InstanceList constants; // `let mut` statics that may be read, sorted by id
} Trial;

// An optional evaluation, under a small budget of its own. It reads no static that can change at run time.
CteResult evaluation_try(Db *db, const Trial *trial);

// Reports why the value of `instance` failed, or adopts the query that does.
void evaluation_report(Db *db, InstanceId instance, const Outcome *outcome);
// The value with its strings in canonical form, as the running query's result.
Value value_keep_canonical(Db *db, const Value *value);
