// Costly values in the caller's disk cache. An entry lists the questions that the evaluation asked, in order, each with
// the fingerprint of its answer. Evaluation is deterministic, so asking them again up to the first that differs reads
// just what evaluating would: the cache changes no result, no dependency and no cycle.
#pragma once

#include "queries/db.h"

// It stands between an evaluation and its host, in scratch memory.
typedef struct StoredValue StoredValue;

// NULL if the request has no disk cache.
StoredValue *stored_open(Db *db, const CteHost *host, InstanceId instance, TypeId type,
                         const uint64_t budgets[BUDGET_COUNT]);
// True, with the value in memory from the host, if the cache has what evaluating would give.
bool stored_restore(StoredValue *stored, CteResult *result);
// Otherwise the evaluation is given this host, which notes its questions, and what it yields is offered.
const CteHost *stored_recording_host(StoredValue *stored);
void stored_offer(StoredValue *stored, const CteResult *result);
