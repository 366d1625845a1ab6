// The part of a database that remembers its latest requests. It owns its arenas.
#pragma once

#include "core/engine/engine.h"
#include "queries/compiler.h"

typedef struct {
    uint64_t name;
    uint64_t serial; // 0 if it is unused
    Arena arena;
    Array(QueryNumber) executed;
} Account;

typedef struct {
    uint64_t plan;
    uint64_t serial; // of the last account that used it
} PlanUse;

typedef struct {
    Account accounts[8];
    Account *latest; // NULL until history_begin
    Arena arena;
    Array(PlanUse) plans;
} Ledger;

// Adds the engine's last run, which was for `plan` if that is not 0, to the latest account.
void ledger_add_run(Db *db, uint64_t plan);
void ledger_free(Ledger *ledger);
