// Reachability and mutability. The walks read only reference lists, so they run again only when one of those changes.
#include "queries/analysis/graph/graph.h"

#include "queries/ir/generated/generated.h"
#include "queries/plan/plan.h"
#include "queries/report/report.h"

#include <stdlib.h>

typedef struct {
    LiveMember member;
    const References *references;
    size_t file_rank;
} Reached;

typedef struct Walk {
    Db *db;
    const RootList *roots;
    InstanceId shutdown;
    const Map *changed; // when folding: the statics that may still be changed
    Array(Reached) reached;
    Map positions;             // plus 1
    InstanceList demanded;     // when folding: the imports of the unfolded program
    Array(InstanceId) imports; // each once
    Map is_imported;
    bool ends;
    bool is_endless;
} Walk;

const References *live_member_references(Db *db, const LiveMember *member) {
    if (member->using != USING_CONSTANTS) return folded_references(db, (Variant){member->instance, member->using});
    return live_references(db, (Reference){member->instance, member->kind});
}

static LiveMember *reach(Walk *walk, LiveMember member) {
    uint64_t *position = map_slot(db_scratch(walk->db), &walk->positions, member.instance.hash);
    if (!*position) {
        PUSH(walk->db, &walk->reached, (Reached){.member = member});
        *position = walk->reached.count;
    }
    return &walk->reached.items[*position - 1].member;
}

// Reading one constant static can uncover the read of another.
static uint64_t choose_using(const Walk *walk, InstanceId function) {
    Db *db = walk->db;
    for (uint64_t using = USING_CALLS;;) {
        Array(InstanceId) constants = {0};
        const References *references = folded_references(db, (Variant){function, using});
        FOR_EACH (wanted, references->wanted) {
            if (!map_get(walk->changed, wanted->hash)) PUSH(db, &constants, *wanted);
        }
        if (!constants.count) return using;
        using = using_with(db, using, (InstanceList){constants.items, constants.count});
    }
}

// The start-up code calls a shutdown function that destroys nothing, and the real one takes its place and its name.
static void follow(Walk *walk, InstanceId parent, const Edge *edge) {
    Db *db = walk->db;
    LiveMember target = {.instance = edge->instance, .parent = parent, .kind = (uint16_t)edge->kind};
    if (edge->kind == REFERENCE_IMPORT) {
        if (map_add(db_scratch(db), &walk->is_imported, edge->instance.hash)) PUSH(db, &walk->imports, edge->instance);
        if (walk->roots->items[0].kind != ROOT_START) return;
        target = (LiveMember){.instance = root_start(db, true), .root = ROOT_START};
    } else if (instance_of(db, edge->instance)->kind == GENERATED_SHUTDOWN) {
        walk->ends = true;
        target.instance = walk->shutdown;
    }
    LiveMember *member = reach(walk, target);
    if (edge->manner & EDGE_CHANGES && !static_is_constant(db, edge->instance)) member->flags |= MEMBER_CHANGED;
}

// Breadth first, so that each member's parent lies on a shortest path.
static void run_walk(Walk *walk) {
    Db *db = walk->db;
    FOR_EACH (root, *walk->roots) {
        if (root->kind != ROOT_DESTROYED)
            reach(walk, (LiveMember){.instance = root->instance, .root = (uint16_t)root->kind});
    }
    FOR_EACH (import, walk->demanded) follow(walk, (InstanceId){0}, &(Edge){*import, REFERENCE_IMPORT, EDGE_CALLS, 0});
    for (size_t next = 0; next < walk->reached.count && !walk->is_endless; next++) {
        LiveMember *member = &walk->reached.items[next].member;
        if (walk->changed && member->kind == REFERENCE_FUNCTION) member->using = choose_using(walk, member->instance);
        const References *references = walk->reached.items[next].references = live_member_references(db, member);
        if (references->flags & REFERENCES_NEED_DESTRUCTION) member->flags |= MEMBER_DESTROYED;
        walk->is_endless = references->flags & REFERENCES_TOO_DEEP;
        InstanceId parent = member->instance;
        FOR_EACH (edge, references->edges) follow(walk, parent, edge);
    }
}

// A local or generic static is destroyed only if it is live, and its destructor may make another one live.
static Walk walk_by_constants(Db *db, const RootList *roots) {
    Array(InstanceId) destroyed = {0};
    Map is_listed = {0};
    FOR_EACH (root, *roots) {
        if (root->kind != ROOT_DESTROYED) continue;
        PUSH(db, &destroyed, root->instance);
        *map_slot(db_scratch(db), &is_listed, root->instance.hash) = true;
    }
    for (;;) {
        size_t count = destroyed.count;
        Walk walk = {
            .db = db, .roots = roots, .shutdown = shutdown_function(db, (InstanceList){destroyed.items, count})};
        run_walk(&walk);
        if (walk.is_endless || plan_current(db)->testing) return walk;
        FOR_EACH (found, walk.reached) {
            InstanceId instance = found->member.instance;
            if (found->member.flags & MEMBER_DESTROYED && map_add(db_scratch(db), &is_listed, instance.hash))
                PUSH(db, &destroyed, instance);
        }
        if (destroyed.count == count) return walk;
    }
}

static bool could_fold_more(const Walk *walk, const Map *changed) {
    FOR_EACH (found, walk->reached) {
        FOR_EACH (wanted, found->references->wanted) {
            if (!map_get(changed, wanted->hash)) return true;
        }
    }
    return false;
}

// A static is mutable until a walk finds no live write. Folding its reads may then remove the writes of others.
static Walk walk_folded(Db *db, const RootList *roots, const LiveSet *valid) {
    Map changed = {0};
    FOR_EACH (member, valid->members) {
        if (member->flags & MEMBER_CHANGED) *map_slot(db_scratch(db), &changed, member->instance.hash) = true;
    }
    for (;;) {
        engine_poll(db->engine);
        Walk walk = {
            .db = db, .roots = roots, .shutdown = valid->shutdown, .changed = &changed, .demanded = valid->imports};
        run_walk(&walk);
        walk.changed = NULL;
        changed = (Map){0};
        FOR_EACH (found, walk.reached) {
            if (found->member.flags & MEMBER_CHANGED)
                *map_slot(db_scratch(db), &changed, found->member.instance.hash) = true;
        }
        if (!could_fold_more(&walk, &changed)) return walk;
    }
}

typedef struct {
    FileId file;
    bool in_library;
    Text path;
} RankedFile;

static int compare_files(const void *left_item, const void *right_item) {
    const RankedFile *left = left_item;
    const RankedFile *right = right_item;
    return left->in_library != right->in_library ? left->in_library - right->in_library
                                                 : text_compare(left->path, right->path);
}

static int compare_reached(const void *left_item, const void *right_item) {
    const Reached *left = left_item;
    const Reached *right = right_item;
    if (left->file_rank != right->file_rank) return left->file_rank < right->file_rank ? -1 : 1;
    return instance_compare(&left->member.instance, &right->member.instance);
}

static RankedFile ranked(Db *db, FileId file) {
    return (RankedFile){file, file_in_library(db, file), db_text(db, file_of(db, file)->path)};
}

static void sort_by_file(Walk *walk) {
    Db *db = walk->db;
    Array(RankedFile) files = {0};
    Map ranks = {0};
    FOR_EACH (found, walk->reached) {
        FileId file = found->references->file;
        if (map_add(db_scratch(db), &ranks, file.hash)) PUSH(db, &files, ranked(db, file));
    }
    if (!files.count) return;
    qsort(files.items, files.count, sizeof *files.items, compare_files);
    for (size_t i = 0; i < files.count; i++) *map_slot(db_scratch(db), &ranks, files.items[i].file.hash) = i;
    FOR_EACH (found, walk->reached) found->file_rank = map_get(&ranks, found->references->file.hash);
    qsort(walk->reached.items, walk->reached.count, sizeof(Reached), compare_reached);
}

static void adopt_failures(const Walk *walk) {
    Db *db = walk->db;
    FOR_EACH (found, walk->reached) {
        if (!found->references || !(found->references->flags & REFERENCES_FAILED)) continue;
        if (found->member.using != USING_CONSTANTS) INVARIANT_FAIL("folding made a valid function fail");
        report_failure(db);
        report_adopt(db, live_references_ref(db, (Reference){found->member.instance, found->member.kind}));
    }
}

LiveSet compute_live_set(Db *db, LiveKey key) {
    const RootList *roots = program_roots(db, key.entry);
    Walk walk =
        key.folds ? walk_folded(db, roots, live_set(db, (LiveKey){.entry = key.entry})) : walk_by_constants(db, roots);
    adopt_failures(&walk);
    if (walk.is_endless) return (LiveSet){0};
    sort_by_file(&walk);
    Array(LiveFile) files = {0};
    Array(LiveMember) members = {0};
    FOR_EACH (found, walk.reached) {
        if (found->file_rank >= files.count) PUSH(db, &files, (LiveFile){found->references->file, members.count, 0});
        files.items[files.count - 1].count++;
        PUSH(db, &members, found->member);
    }
    LiveSet set = {.shutdown = walk.shutdown, .calls_c = walk.imports.count != 0, .ends = walk.ends};
    KEEP(db, set.files, files);
    KEEP(db, set.members, members);
    KEEP(db, set.imports, walk.imports);
    return set;
}

void live_set_fingerprint(Fingerprint *sum, const LiveSet *set) {
    FINGERPRINT_SPAN(sum, set->files);
    FINGERPRINT_SPAN(sum, set->members);
    FINGERPRINT_SPAN(sum, set->imports);
    const uint64_t facts[] = {set->shutdown.hash, set->calls_c, set->ends};
    FINGERPRINT_VALUE(sum, facts);
}

const LiveFile *live_find_file(Db *db, const LiveSet *set, FileId file) {
    RankedFile wanted = ranked(db, file);
    for (size_t low = 0, high = set->files.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        RankedFile found = ranked(db, set->files.items[middle].file);
        int order = compare_files(&found, &wanted);
        if (!order) return &set->files.items[middle];
        if (order < 0) low = middle + 1;
        if (order > 0) high = middle;
    }
    return NULL;
}
