#include "queries/db.h"
#include "queries/history/history.h"

void history_begin(Db *db, uint64_t name) {
    Ledger *ledger = &db->ledger;
    Account *chosen = ledger->accounts;
    for (Account *account = chosen; account < ledger->accounts + COUNT_OF(ledger->accounts); account++) {
        if (chosen->name != name && (account->name == name || account->serial < chosen->serial)) chosen = account;
    }
    uint64_t serial = ledger->latest ? ledger->latest->serial + 1 : 1;
    arena_free(&chosen->arena);
    *chosen = (Account){.name = name, .serial = serial};
    ledger->latest = chosen;
}

static void note_plan(Ledger *ledger, uint64_t plan) {
    size_t index = 0;
    while (index < ledger->plans.count && ledger->plans.items[index].plan != plan) index++;
    if (index == ledger->plans.count) ARRAY_PUSH(&ledger->arena, &ledger->plans, (PlanUse){.plan = plan});
    ledger->plans.items[index].serial = ledger->latest->serial;
}

void ledger_add_run(Db *db, uint64_t plan) {
    Account *account = db->ledger.latest;
    if (!account) return;
    if (plan) note_plan(&db->ledger, plan);
    QueryNumbers executed = engine_executed(db->engine);
    ARRAY_RESERVE(&account->arena, &account->executed, executed.count);
    FOR_EACH (number, executed) ARRAY_PUSH(&account->arena, &account->executed, *number);
}

bool history_forget_idle_plan(Db *db) {
    Ledger *ledger = &db->ledger;
    PlanUse *oldest = NULL;
    FOR_EACH (use, ledger->plans) {
        if (use->serial < (oldest ? oldest->serial : ledger->latest->serial)) oldest = use;
    }
    if (!oldest) return false;
    engine_forget_domain(db->engine, oldest->plan);
    *oldest = ledger->plans.items[--ledger->plans.count];
    return true;
}

void ledger_free(Ledger *ledger) {
    for (size_t i = 0; i < COUNT_OF(ledger->accounts); i++) arena_free(&ledger->accounts[i].arena);
    arena_free(&ledger->arena);
}
