// Compile-time values: of statics, and of every other required expression. All come from the one evaluator.
#pragma once

#include "queries/types/body.h"

// The value of a static or an INSTANCE_REQUIRED that is not generic. It reports a failed evaluation.
DECLARE_QUERY(static_value, InstanceId, Value);
void value_fingerprint(Fingerprint *sum, const Value *value);

// The value of one whose representation is an integer, `bool`, `char` or `rune`. False if evaluation failed.
bool value_integer(Db *db, InstanceId instance, Integer *integer);

// Adopts everything that can be said about a required expression: its evaluation, unless it is generic, whether a
// static can be stored, and the rules that later queries apply to its typed tree.
void values_adopt_required(Db *db, InstanceId instance);
