#include "queries/proofs/guarantees/guarantees.h"

#include "core/base/map.h"
#include "queries/ir/instance_ir.h"
#include "queries/report/report.h"
#include "queries/types/signature.h"

enum { STEPS_SHOWN = 8 };

// A call, filed under its callee.
typedef struct {
    size_t caller;
    const Action *call;
} Caller;

typedef struct {
    InstanceId instance;
    const Action *cause; // the first step on a shortest way to the effect, or NULL if there is none
    Array(Caller) callers;
} Function;

// The search for one effect. The function that promises to be free of it is the first.
typedef struct {
    Db *db;
    uint32_t effect;
    Array(Function) functions;
    Map numbers; // of the functions, plus 1
    Array(Action) roots;
} Search;

static bool is_written(Db *db, InstanceId instance) {
    return instance_of(db, instance)->kind <= INSTANCE_REQUIRED;
}

// A callee with the same guarantee answers for itself, or else it is foreign or the library's, and is trusted.
static bool is_guaranteed(const Search *search, InstanceId callee) {
    const Instance *instance = instance_of(search->db, callee);
    return instance->kind == INSTANCE_ITEM && !instance->lambda &&
           effects_ruled_out(search->db, instance->item) & search->effect;
}

static size_t function_number(Search *search, InstanceId instance) {
    uint64_t *number = map_slot(db_scratch(search->db), &search->numbers, instance.hash);
    if (!*number) {
        PUSH(search->db, &search->functions, (Function){.instance = instance});
        *number = search->functions.count;
    }
    return *number - 1;
}

static void follow(Search *search, size_t caller, Actions actions) {
    FOR_EACH (action, actions) {
        if (action->effects & search->effect && !search->functions.items[caller].cause)
            search->functions.items[caller].cause = action;
        if (!action->callee.hash || is_guaranteed(search, action->callee)) continue;
        size_t callee = function_number(search, action->callee);
        PUSH(search->db, &search->functions.items[callee].callers, (Caller){caller, action});
    }
}

// Forward to everything that is called, then back from the causes, breadth first.
static void find_causes(Search *search) {
    Db *db = search->db;
    Array(size_t) queue = {0};
    follow(search, 0, (Actions){search->roots.items, search->roots.count});
    for (size_t i = 1; i < search->functions.count; i++) {
        follow(search, i, *instance_actions(db, search->functions.items[i].instance));
        if (search->functions.items[i].cause) PUSH(db, &queue, i);
    }
    for (size_t next = 0; next < queue.count; next++) {
        FOR_EACH (caller, search->functions.items[queue.items[next]].callers) {
            Function *function = &search->functions.items[caller->caller];
            if (function->cause || !caller->caller) continue;
            function->cause = caller->call;
            PUSH(db, &queue, caller->caller);
        }
    }
}

static const Action *cause_in(const Search *search, InstanceId callee) {
    uint64_t number = map_get(&search->numbers, callee.hash);
    return number > 1 ? search->functions.items[number - 1].cause : NULL;
}

static const char *effect_verb(uint32_t effect) {
    return effect == EFFECT_PANIC ? "panic" : effect == EFFECT_ALLOCATE ? "allocate" : "block";
}

// The function that a step leads to, past those that the compiler writes. None if the cause lies before one.
static InstanceId written_callee(const Search *search, const Action *step) {
    while (step->callee.hash && !is_written(search->db, step->callee)) step = cause_in(search, step->callee);
    return step->callee;
}

// Why the way there is only a possible one, or none.
static Symbol hidden_cause(const Search *search, const Action *step) {
    for (; step->callee.hash && !is_written(search->db, step->callee); step = cause_in(search, step->callee)) {
        if (step->cause.hash) return step->cause;
    }
    return (Symbol){0};
}

static bool is_in_library(Db *db, InstanceId instance) {
    return item_in_library(db, instance_of(db, instance)->item);
}

static const char *describe_step(const Search *search, const Action *step) {
    Db *db = search->db;
    if (!step->callee.hash) return db_spelling(db, step->cause);
    InstanceId callee = written_callee(search, step);
    const char *verb = effect_verb(search->effect);
    Symbol hidden = hidden_cause(search, step);
    if (hidden.hash) return db_format(db, "%s, whose end may %s", db_spelling(db, hidden), verb);
    const Item *item = callee.hash ? item_of(db, instance_of(db, callee)->item) : NULL;
    if (!item || (is_in_library(db, callee) && item->name.hash && db_spelling(db, item->name)[0] == '_'))
        return db_format(db, "this operation may %s", verb);
    return db_format(db, "this %s `%s`, which may %s", item->kind == ITEM_FREE ? "runs" : "calls",
                     instance_show_briefly(db, callee), verb);
}

static void report_path(const Search *search, const Action *step) {
    Db *db = search->db;
    size_t count = 0;
    for (InstanceId callee; (callee = written_callee(search, step)).hash && !is_in_library(db, callee); count++) {
        step = cause_in(search, callee);
        InstanceId next = written_callee(search, step);
        if (count >= STEPS_SHOWN && next.hash && !is_in_library(db, next)) continue;
        report_related(db, (Site){instance_of(db, callee)->item, step->node}, "in `%s`%s, %s",
                       instance_show_briefly(db, callee),
                       count > STEPS_SHOWN ? db_format(db, ", %zu calls further on", count - STEPS_SHOWN + 1) : "",
                       describe_step(search, step));
    }
}

static void report_breach(const Search *search, const Action *step) {
    Db *db = search->db;
    const Instance *root = instance_of(db, search->functions.items[0].instance);
    DiagnosticCode code = search->effect == EFFECT_PANIC      ? DIAG_MAY_PANIC
                          : search->effect == EFFECT_ALLOCATE ? DIAG_MAY_ALLOCATE
                                                              : DIAG_MAY_BLOCK;
    const char *promise = root->lambda ? "this lambda is `@noPanic`"
                                       : db_format(db, "`%s` is `@%s`", item_spelling(db, root->item),
                                                   effect_attribute(db, root->item, search->effect));
    report(db, code, (Site){root->item, step->node}, "%s, but it may %s", promise, effect_verb(search->effect));
    report_label(db, "%s", describe_step(search, step));
    report_path(search, step);
}

// The guarantee of a `free` also covers the end of the fields.
static InstanceId field_cleanup(Db *db, InstanceId key) {
    const Instance *instance = instance_of(db, key);
    if (instance->lambda || item_of(db, instance->item)->kind != ITEM_FREE || instance_is_generic(db, key))
        return (InstanceId){0};
    TypeId receiver = type_substitute(db, item_signature(db, instance->item)->receiver, instance_arguments(db, key));
    return type_kind(db, receiver) == TYPE_REFERENCE ? ir_destructor(db, type_argument(db, receiver, 0))
                                                     : (InstanceId){0};
}

static bool verify(Db *db, InstanceId key, uint32_t effect) {
    Search search = {.db = db, .effect = effect};
    function_number(&search, key);
    const Actions *actions = instance_actions(db, key);
    FOR_EACH (own, *actions) PUSH(db, &search.roots, *own);
    InstanceId cleanup = field_cleanup(db, key);
    if (cleanup.hash) PUSH(db, &search.roots, (Action){.node = NODE_OF_NAME, .callee = cleanup});
    find_causes(&search);
    Map reported = {0};
    FOR_EACH (step, search.roots) {
        bool breaks = step->callee.hash ? cause_in(&search, step->callee) != NULL : step->effects & effect;
        if (breaks && map_add(db_scratch(db), &reported, (uint64_t)step->node + 1)) report_breach(&search, step);
    }
    return !reported.count;
}

bool compute_instance_guarantees(Db *db, InstanceId key) {
    const Instance *instance = instance_of(db, key);
    uint32_t promised = instance->lambda ? EFFECT_PANIC : effects_ruled_out(db, instance->item);
    bool holds = true;
    for (uint32_t effect = 1; effect <= promised; effect *= 2) {
        if (promised & effect) holds &= verify(db, key, effect);
    }
    return holds;
}
