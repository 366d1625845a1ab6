// What `secc analyse` shows: each function and static, whether it is live, and the reason for each fact.
#include "queries/analysis/analysis.h"

#include "queries/analysis/graph/calls.h"
#include "queries/types/declared.h"

typedef struct {
    Db *db;
    Arena *arena;
    CallGraph graph;
    Array(AnalysedSymbol) symbols; // the live set's members first
} Summary;

// The suffix that tells apart the symbols of local statics is no part of a name.
static Text name_of(Db *db, InstanceId instance) {
    Text name = instance_symbol_text(db, instance);
    const char *suffix = instance_of(db, instance)->kind == INSTANCE_REQUIRED ? strrchr(name.bytes, '#') : NULL;
    if (!suffix) return name;
    const char *lambda = strchr(suffix, '.');
    return db_text(db, db_symbol(db, text_of(db_format(db, "%.*s%s", (int)(suffix - name.bytes), name.bytes,
                                                       lambda ? lambda : ""))));
}

static void add_symbol(Summary *summary, Reference reference, Fate fate) {
    Db *db = summary->db;
    const Instance *instance = instance_of(db, reference.instance);
    AnalysedSymbol symbol = {
        .name = name_of(db, reference.instance),
        .fate = fate,
        .is_static = reference.kind == REFERENCE_STATIC,
        .in_library = instance->kind >= INSTANCE_FIRST_GENERATED || item_in_library(db, instance->item),
    };
    ARRAY_PUSH(summary->arena, &summary->symbols, symbol);
}

static const char *root_text(RootKind root) {
    switch (root) {
    case ROOT_START: return "the program's start";
    case ROOT_PANIC: return "the panic handler";
    case ROOT_EXPORT: return "exported to C";
    case ROOT_HANDLER: return "an interrupt handler";
    case ROOT_PUBLIC: return "public in a library";
    case ROOT_NOT:
    case ROOT_DESTROYED: break;
    }
    return NULL;
}

static void describe_member(Summary *summary, size_t position, const Reentry *reentry) {
    Db *db = summary->db;
    const LiveIndex *index = &summary->graph.index;
    const LiveMember *member = &index->set->members.items[position];
    AnalysedSymbol *symbols = summary->symbols.items;
    AnalysedSymbol *symbol = &symbols[position];
    symbol->root = root_text(member->root);
    symbol->parent = member->parent.hash ? (uint32_t)map_get(&index->positions, member->parent.hash) : 0;
    symbol->is_reentrant = reentry_is_possible(reentry);
    symbol->next_on_cycle = reentry->next_on_cycle;
    if (reentry->roots[1]) memcpy(symbol->shared_by, reentry->roots, sizeof symbol->shared_by);
    if (symbol->is_static) {
        symbol->changes_when_shared = type_has(db, static_value(db, member->instance)->type, TRAIT_CHANGES_WHEN_SHARED);
        symbol->is_mutable = symbol->changes_when_shared || member->flags & MEMBER_CHANGED;
        symbol->is_destroyed = member->flags & MEMBER_DESTROYED;
    }
    const References *references = live_member_references(db, member);
    FOR_EACH (edge, references->edges) {
        if (!(edge->manner & EDGE_CHANGES)) continue;
        ARRAY_PUSH(summary->arena, &symbols[map_get(&index->positions, edge->instance.hash) - 1].writers,
                   (uint32_t)position);
    }
}

// Follows the references of a function that only constants have simplified.
static void reach_from(Db *db, Map *reached, Reference reference, bool is_initializer) {
    if (!is_initializer && !map_add(db_scratch(db), reached, reference.instance.hash)) return;
    const References *references = live_references(db, (Reference){reference.instance, REFERENCE_FUNCTION});
    if (references->flags & REFERENCES_TOO_DEEP) return;
    FOR_EACH (edge, references->edges) {
        if (edge->kind != REFERENCE_IMPORT) reach_from(db, reached, (Reference){edge->instance, edge->kind}, false);
    }
}

static void add_others(Summary *summary, ModuleId entry) {
    Db *db = summary->db;
    DeclaredInstances declared = declared_instances(db, entry);
    Map evaluated = {0};
    FOR_EACH (found, declared) {
        if (found->kind == REFERENCE_STATIC) reach_from(db, &evaluated, *found, true);
    }
    LiveIndex valid = live_index(db, (LiveKey){.entry = entry});
    FOR_EACH (found, declared) {
        const Instance *instance = instance_of(db, found->instance);
        bool is_expression = instance->kind == INSTANCE_REQUIRED && !instance->lambda &&
                             value_requirement(db, found->instance) > REQUIRED_MUTABLE_STATIC;
        if (is_expression || item_in_library(db, instance->item) || live_find(&summary->graph.index, found->instance))
            continue;
        Fate fate = map_get(&evaluated, found->instance.hash) ? FATE_COMPILE_TIME : FATE_PRUNED;
        add_symbol(summary, *found, live_find(&valid, found->instance) ? FATE_FOLDED : fate);
    }
}

static void add_calls(Summary *summary, ProgramAnalysis *analysis) {
    const CallGraph *graph = &summary->graph;
    Callees *callees = ARENA_NEW(summary->arena, Callees, graph->nodes.count);
    for (size_t node = 0; node < graph->nodes.count; node++) {
        FOR_EACH (callee, graph->nodes.items[node]) ARRAY_PUSH(summary->arena, &callees[node], *callee);
    }
    analysis->live_count = graph->index.set->members.count;
    analysis->callees.items = callees;
    analysis->callees.count = graph->nodes.count;
}

ProgramAnalysis analysis_summary(Db *db, Arena *arena, bool folds) {
    LiveKey key = {module_entry(db), folds};
    Summary summary = {.db = db, .arena = arena, .graph = call_graph(db, key)};
    LiveMembers members = summary.graph.index.set->members;
    const Reentries *reentries = live_reentrancy(db, key);
    FOR_EACH (member, members) add_symbol(&summary, (Reference){member->instance, member->kind}, FATE_LIVE);
    for (size_t i = 0; i < members.count; i++) describe_member(&summary, i, &reentries->items[i]);
    add_others(&summary, key.entry);
    ProgramAnalysis analysis = {.symbols = {summary.symbols.items, summary.symbols.count}};
    add_calls(&summary, &analysis);
    return analysis;
}
