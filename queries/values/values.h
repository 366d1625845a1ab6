// Compile-time values: of statics, and of every other required expression. All come from the one evaluator.
#pragma once

#include "queries/types/body.h"

// The value of a static or an INSTANCE_REQUIRED that is not generic. It reports a failed evaluation.
// Its strings have no owner, and each points to a literal that holds just its text.
DECLARE_QUERY(static_value, InstanceId, Value);
void value_fingerprint(Fingerprint *sum, const Value *value);

// The value of one whose representation is an integer, `bool`, `char` or `rune`. False if evaluation failed.
bool value_integer(Db *db, InstanceId instance, Integer *integer);

// Adopts everything that can be said about a required expression: its evaluation, unless it is generic, whether a
// static can be stored, and the rules that later queries apply to its typed tree.
void values_adopt_required(Db *db, InstanceId instance);

// What is known of a value without checking or evaluating anything. Texts are in scratch memory.
Requirement value_requirement(Db *db, InstanceId instance);
// Its initializer or other required expression.
Site value_site(Db *db, InstanceId instance);
const char *value_name(Db *db, InstanceId instance);
// "the initializer of `Table`", "an extent in `Frame`"
const char *value_role(Db *db, InstanceId instance);

// None if the value is ill-typed.
TypeId value_type(Db *db, InstanceId instance);
// A function that an evaluation calls, for messages.
const char *value_function_name(Db *db, InstanceId function);

typedef Span(InstanceId) InstanceList;

// For qsort, on anything that starts with an InstanceId: an order that is arbitrary, but depends on the source alone.
int instance_compare(const void *left, const void *right);
bool instance_list_has(InstanceList sorted, InstanceId instance);

// The user's functions that are running when the evaluation of a failed value stops, outermost first.
DECLARE_QUERY(calls_to_failure, InstanceId, InstanceList);

// The value as Sec source would spell it.
DECLARE_QUERY(value_text, InstanceId, Symbol);
// Its first line's worth.
DECLARE_QUERY(value_preview, InstanceId, Symbol);

// Where the steps of its evaluation go. It evaluates again, so that no other evaluation pays for the counting.
typedef CteCosts ValueProfile;
DECLARE_QUERY(value_profile, InstanceId, ValueProfile);
