// The engine's private state: the graph of memoized queries, and the stack of those being worked on.
//
// What keeps it right: between steps, a clean node reads only clean nodes, invalidated inputs and pending firewalls.
#pragma once

#include "core/base/invariant.h"
#include "core/base/map.h"
#include "core/engine/engine.h"

#include <setjmp.h>

enum { KEY_WORD_LIMIT = QUERY_KEY_LIMIT / sizeof(uint64_t), ABOVE_ALL_LAYERS = UINT8_MAX + 1 };

// Counts runs. A node changes at most once in a run, and before anything in that run has read it.
typedef uint32_t Revision;

// The two things that a query yields. They are read, and they change, independently.
typedef enum { PART_RESULT, PART_NOTES, PART_COUNT } Part;

// One end of an edge. Each end knows where the other is stored, so an edge is removed in constant time.
typedef struct {
    uint32_t node : 31; // the number of the node at the other end
    uint32_t part : 1;
    uint32_t twin; // the index of the other end in that node's reads or dependents
} Edge;

typedef struct KeptBlock KeptBlock;
typedef struct StoredNotes StoredNotes;

typedef struct {
    Cycle cycle;
    size_t holders;
    QueryRef members[];
} SharedCycle;

// One query and key. It never moves, and lives as long as the engine.
typedef struct {
    Fingerprint fingerprint; // of the result
    KeptBlock *kept;
    StoredNotes *notes; // NULL if it has none
    Edge *reads;        // in the order of their first fetch
    Edge *dependents;
    uint32_t read_count;
    uint32_t dependent_count;
    uint32_t dependent_capacity;
    Revision changed_at[PART_COUNT];
    Revision verified_at; // 0 until it has a result
    uint32_t number;
    uint32_t latest_read; // 1 + the index of its topmost entry in Engine.reads, or 0
    uint32_t cause;       // 1 + the number of the node that it last ran because of, or 0
    uint16_t query;
    bool clean;    // has a result, and has not been marked since
    bool must_run; // its reads cannot vouch for it
    bool on_stack;
    uint64_t key[]; // followed by the result
} Node;

typedef struct {
    uint64_t hash;
    Node *node;
} Slot;

// The nodes of one query, by key.
typedef struct {
    QueryDefinition definition;
    size_t key_words;
    size_t result_offset;
    Slot *slots;
    size_t mask; // the number of slots, less one
    size_t count;
    QueryCounts counts;
} Table;

// A read by a query that is still running.
typedef struct {
    Node *node;
    Part part;
    uint32_t previous; // the node's latest_read before this one
} OpenRead;

typedef struct {
    void (*release)(void *);
    void *resource;
} Deferred;

// A node being verified or executed or, at the bottom, the request. It lives on the C stack, and owns the entries of
// the engine's stacks from its `first_` indexes up.
typedef struct Frame {
    struct Frame *caller;
    Node *node; // NULL for the request
    uint64_t domain;
    unsigned layer_limit; // it may read the layers below this
    bool executing;
    size_t first_read;
    size_t first_note_word;
    size_t first_adopted;
    size_t first_deferred;
    ArenaMark scratch;
    KeptBlock *kept;
    void *stack_address;
    jmp_buf landing;
} Frame;

typedef Array(Node *) NodeList;

struct Engine {
    Table *tables;
    size_t table_count;
    unsigned layer_count;
    void *context;
    Arena arena; // the tables, the nodes and every Array here but `nodes`
    NodeList nodes;
    size_t bytes_held;

    NodeList invalidated;
    Map pending_by_domain;    // to a NodeList for each layer: the firewalls where marking stopped
    NodeList *shared_pending; // the same for firewalls of no domain
    NodeList marking;

    Revision revision;
    unsigned settling_layer; // clean nodes are trusted below this layer
    const atomic_bool *cancelled;
    EngineOutcome outcome;
    char breakage[INVARIANT_DESCRIPTION_SIZE];
    const char *(*name_key)(void *context, QueryRef query);

    Frame *frame; // the innermost; NULL between runs
    Arena scratch;
    Array(OpenRead) reads;
    Array(uint64_t) note_words;
    Array(QueryRef) adopted;
    Array(Deferred) deferred;
    KeptBlock *kept_by_request;

    Array(QueryNumber) executed;
    Array(QuerySpan) spans;
    bool timing;
    uint64_t charged_until;
    void (*observe)(void *observer, QueryRef query);
    void *observer;
};

static inline Table *node_table(const Engine *engine, const Node *node) {
    return &engine->tables[node->query];
}

static inline void *node_result(const Table *table, Node *node) {
    return (char *)node + table->result_offset;
}

static inline uint64_t node_domain(const Table *table, const Node *node) {
    return table->definition.has_domain ? node->key[0] : 0;
}

// Whether its result and notes can be used as they are. In the layer being settled, a clean node may still stand on a
// pending firewall.
static inline bool node_is_current(const Engine *engine, const Table *table, const Node *node) {
    return node->clean && (table->definition.layer < engine->settling_layer || node->verified_at == engine->revision);
}
