// The program as a graph: what each function and static refers to, the roots, and what those reach. Nothing here names
// a node or a position, so an edit that changes no reference stops at the function that it touched.
#pragma once

#include "queries/analysis/facts/facts.h"
#include "queries/report/report.h"
#include "queries/resolve/names.h"

typedef enum { REFERENCE_FUNCTION, REFERENCE_STATIC, REFERENCE_IMPORT } ReferenceKind;

enum {
    EDGE_CALLS = 1 << 0,
    EDGE_TAKES = 1 << 1, // the address of a function
    EDGE_CHANGES = 1 << 2,
};

enum {
    REFERENCES_FAILED = 1 << 0,
    REFERENCES_TOO_DEEP = 1 << 1, // it failed, and what it refers to may have no end
    REFERENCES_ODD_WIDTHS = 1 << 2,
    REFERENCES_CALL_C = 1 << 3,
    REFERENCES_ENTERED_BY_C = 1 << 4,
    REFERENCES_NEED_DESTRUCTION = 1 << 5,
};

HASHED_BEGIN
typedef struct {
    InstanceId instance;
    uint64_t kind; // ReferenceKind
} Reference;

typedef struct {
    InstanceId instance;
    uint32_t kind; // ReferenceKind
    uint16_t manner;
    uint16_t table_tag; // with EDGE_TAKES: that of the key under which a table gives the address, or 0
} Edge;
HASHED_END

typedef struct {
    FileId file; // that it is emitted with
    uint64_t flags;
    uint64_t shape;                // a hash of a function's scalar parameters and result
    Span(Edge) edges;              // sorted, so that reordering statements changes nothing
    Span(uint64_t) indirect_calls; // the class of each, sorted
    InstanceList wanted;           // as in Simplified
} References;

// An indirect call may reach each function whose address is taken with the same class.
static inline uint64_t call_class(uint64_t shape, uint16_t table_tag) {
    return hash_bytes(&shape, sizeof shape, table_tag) | 1;
}

// What a function or a static makes live, by constants and plan facts. It reports what code generation would lack.
DECLARE_QUERY(live_references, Reference, References);
// The same for a function after folding. As it is no firewall, a debug build never pays for it.
DECLARE_QUERY(folded_references, Variant, References);
void references_fingerprint(Fingerprint *sum, const References *references);
bool references_include(const References *references, InstanceId target);
// For a diagnostic: the first live place in `user` that refers to `target`, or else its declaration.
Site references_site(Db *db, Reference user, InstanceId target);
// The item that a function or a static is written in; none if it is the library's or the compiler's.
ItemId reference_users_item(Db *db, Reference reference);

typedef enum {
    ROOT_NOT,
    ROOT_START,
    ROOT_PANIC,
    ROOT_EXPORT,
    ROOT_HANDLER,
    ROOT_PUBLIC,
    ROOT_DESTROYED, // a static whose end can be observed
} RootKind;

HASHED_BEGIN
typedef struct {
    InstanceId instance;
    uint64_t kind; // RootKind
} Root;
HASHED_END

typedef Span(Root) RootList;

DECLARE_QUERY(file_roots, FileId, RootList);
DECLARE_QUERY(program_roots, ModuleId, RootList);
InstanceId root_start(Db *db, bool calls_c);
InstanceId root_panic(Db *db);

// Whether anything but the allocator can tell that a static of this type was destroyed.
bool shutdown_is_observable(Db *db, TypeId type);
// The statics with an observable end that the initializer or the destructor of this one uses.
DECLARE_QUERY(shutdown_uses, InstanceId, InstanceList);
// The function that destroys these statics, users before what they use.
InstanceId shutdown_function(Db *db, InstanceList statics);

enum {
    MEMBER_CHANGED = 1 << 0,   // a live path assigns the static, borrows it mutably or takes its `Ptr`
    MEMBER_DESTROYED = 1 << 1, // at the program's end
};

HASHED_BEGIN
typedef struct {
    InstanceId instance;
    uint64_t using;    // of a function's Variant
    InstanceId parent; // on a shortest path from a root
    uint16_t kind;     // ReferenceKind
    uint16_t root;     // RootKind
    uint32_t flags;
} LiveMember;

typedef struct {
    FileId file;
    uint64_t first; // in the live set's members
    uint64_t count;
} LiveFile;

typedef struct {
    ModuleId entry;
    uint64_t folds;
} LiveKey;
HASHED_END

typedef Span(LiveMember) LiveMembers;

typedef struct {
    Span(LiveFile) files; // by path
    LiveMembers members;
    InstanceList imports; // folding removes none, since whether they link decides validity
    InstanceId shutdown;
    bool calls_c;
    bool ends; // the program has a way to its shutdown
} LiveSet;

// All that the roots reach. Without `folds` it decides validity, and adopts the reports of whatever failed. With it,
// folding and mutability are solved together; ask for that only once the program is valid.
DECLARE_QUERY(live_set, LiveKey, LiveSet);
void live_set_fingerprint(Fingerprint *sum, const LiveSet *set);
const References *live_member_references(Db *db, const LiveMember *member);
// NULL if nothing in it is live.
const LiveFile *live_find_file(Db *db, const LiveSet *set, FileId file);

// A live set with its members by instance, in scratch memory.
typedef struct {
    const LiveSet *set;
    Map positions; // plus 1
} LiveIndex;

LiveIndex live_index(Db *db, LiveKey key);
// NULL if it is not live.
const LiveMember *live_find(const LiveIndex *index, InstanceId instance);
// "main.main -> main.Run -> main.Step", from the first of the user's functions on the way.
const char *live_path(Db *db, const LiveIndex *index, const LiveMember *member);

HASHED_BEGIN
// Members are named by their positions in the live set, plus 1.
typedef struct {
    uint32_t next_on_cycle; // a callee that leads back here
    uint32_t toward_cycle;  // a callee that leads to some cycle
    uint32_t roots[2];      // two roots that reach it, of which one is a handler
    uint32_t is_exposed;    // a panic, or C by way of an export, may enter it at a moment that the graph does not show
} Reentry;
HASHED_END

typedef Span(Reentry) Reentries;

// One for each member of the live set.
DECLARE_QUERY(live_reentrancy, LiveKey, Reentries);

static inline bool reentry_is_possible(const Reentry *reentry) {
    return reentry->next_on_cycle || reentry->roots[1];
}

// Reports what the language forbids of live code alone: integer widths that the target lacks, a handler whose stack
// has no bound, and a static that nothing would destroy.
DECLARE_QUERY(live_rules, ModuleId, bool);
// Whether the plan is one under which those rules can be broken.
bool live_rules_apply(Db *db);
// For bare metal. Reports live code that needs an operating system or a heap.
DECLARE_QUERY(live_needs_no_system, ModuleId, bool);
