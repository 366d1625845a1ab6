// Turns queries.def into the engine's table and into each query's accessors.
#include "queries/db.h"

#include "queries/analysis/analysis.h"
#include "queries/analysis/facts/changes.h"
#include "queries/analysis/facts/folding.h"
#include "queries/declarations/rules.h"
#include "queries/foreign/abi/abi.h"
#include "queries/foreign/foreign.h"
#include "queries/ide/mentions.h"
#include "queries/ide/programs.h"
#include "queries/ir/instance_ir.h"
#include "queries/ir/tree/lambdas.h"
#include "queries/layout/modifiers.h"
#include "queries/ownership/checks.h"
#include "queries/plan/manifest/manifest.h"
#include "queries/plan/plan.h"
#include "queries/plan/policies.h"
#include "queries/proofs/checks.h"
#include "queries/report/findings.h"
#include "queries/resolve/names.h"
#include "queries/source/items.h"
#include "queries/testing/testing.h"
#include "queries/types/body.h"
#include "queries/types/declared.h"
#include "queries/types/dependent.h"
#include "queries/types/registers/registers.h"
#include "queries/types/signature.h"
#include "queries/types/units/units.h"
#include "queries/values/materialize.h"

// Summaries that are solved over many bodies settle after the bodies, and the whole program after those.
enum { LAYER_SOURCE, LAYER_SYNTAX, LAYER_NAMES, LAYER_SEMANTICS, LAYER_PROGRAM };

// A query's key in the engine: the plan, then its own key. A shared query's starts after the plan.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define IS_PLANNED(layer) (LAYER_##layer > LAYER_SYNTAX)
#define PLANNED_KEY(Key)                                                                                               \
    struct {                                                                                                           \
        PlanId plan;                                                                                                   \
        Key key;                                                                                                       \
    }
#define ENGINE_KEY(layer, planned) (IS_PLANNED(layer) ? (const void *)&(planned) : (const void *)&(planned).key)

#define QUERY(name, Key, Result, kind, layer, fingerprint)                                                             \
    _Static_assert(sizeof(Key) % 8 == 0 && sizeof(PLANNED_KEY(Key)) <= QUERY_KEY_LIMIT, #name);                        \
    const Result *name(Db *db, Key key) {                                                                              \
        PLANNED_KEY(Key) planned = {db->plan, key};                                                                    \
        return engine_fetch(db->engine, QUERY_##name, ENGINE_KEY(layer, planned));                                     \
    }                                                                                                                  \
    QueryRef name##_ref(Db *db, Key key) {                                                                             \
        PLANNED_KEY(Key) planned = {db->plan, key};                                                                    \
        return engine_ref(db->engine, QUERY_##name, ENGINE_KEY(layer, planned));                                       \
    }                                                                                                                  \
    static void run_##name(void *db, const void *key, void *result) {                                                  \
        Result computed = compute_##name(db, *(const Key *)((const PlanId *)key + IS_PLANNED(layer)));                 \
        *(Result *)result = computed;                                                                                  \
    }                                                                                                                  \
    static void hash_##name(Fingerprint *sum, const void *result) {                                                    \
        fingerprint(sum, (const Result *)result);                                                                      \
    }
#define PLAIN(sum, result) FINGERPRINT_VALUE(sum, *(result))
#define SPAN(sum, result) FINGERPRINT_SPAN(sum, *(result))
#include "queries/queries.def"
#undef QUERY
// NOLINTEND(bugprone-macro-parentheses)

static const QueryDefinition DEFINITIONS[] = {
#define QUERY(name, Key, Result, kind, layer, fingerprint)                                                             \
    {#name,                                                                                                            \
     QUERY_##kind,                                                                                                     \
     LAYER_##layer,                                                                                                    \
     IS_PLANNED(layer),                                                                                                \
     sizeof(Key) + (IS_PLANNED(layer) ? sizeof(PlanId) : 0),                                                           \
     sizeof(Result),                                                                                                   \
     run_##name,                                                                                                       \
     hash_##name},
#include "queries/queries.def"
#undef QUERY
};

Engine *db_create_engine(Db *db) {
    return engine_create(DEFINITIONS, QUERY_COUNT, db);
}

const char *db_query_name(QueryId query) {
    return DEFINITIONS[query].name;
}

bool db_query_is_input(QueryId query) {
    return DEFINITIONS[query].kind == QUERY_INPUT;
}

const void *db_query_key(const QueryRef *query) {
    return &query->key[DEFINITIONS[query->query].has_domain];
}
