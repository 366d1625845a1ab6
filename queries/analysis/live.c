// Reachability. The walk reads only reference lists, so it runs again only when one of them changes.
#include "queries/analysis/analysis.h"

#include "queries/foreign/foreign.h"
#include "queries/ir/generated/foreign.h"
#include "queries/report/report.h"
#include "queries/values/materialize.h"

#include <stdlib.h>

typedef Array(Reference) ReferenceArray;

static int compare_references(const void *left, const void *right) {
    uint64_t left_id = ((const Reference *)left)->instance.hash;
    uint64_t right_id = ((const Reference *)right)->instance.hash;
    return (left_id > right_id) - (left_id < right_id);
}

static void sort_references(ReferenceArray *references) {
    if (references->count) qsort(references->items, references->count, sizeof(Reference), compare_references);
}

static FileId file_of_item(Db *db, ItemId item) {
    return item.hash ? item_of(db, item)->file : file_id(db, ORIGIN_LIBRARY, TEXT("<generated>"));
}

References compute_live_references(Db *db, Reference key) {
    References references = {0};
    ReferenceArray targets = {0};
    if (key.kind == REFERENCE_FUNCTION) {
        const Residual *residual = residual_function(db, key.instance);
        if (residual->function.name.size) references.file = file_of_item(db, residual->item);
        FOR_EACH (target, residual->references) PUSH(db, &targets, *target);
    } else {
        const StaticData *data = static_data(db, key.instance);
        if (data->object.name.size) references.file = file_of_item(db, instance_of(db, key.instance)->item);
        FOR_EACH (target, data->statics) PUSH(db, &targets, (Reference){*target, REFERENCE_STATIC});
        FOR_EACH (target, data->functions) PUSH(db, &targets, (Reference){*target, REFERENCE_FUNCTION});
    }
    sort_references(&targets);
    KEEP(db, references.targets, targets);
    return references;
}

void references_fingerprint(Fingerprint *sum, const References *references) {
    FINGERPRINT_VALUE(sum, references->file);
    FINGERPRINT_SPAN(sum, references->targets);
}

typedef struct {
    FileId file;
    bool in_library;
    Text path;
    ReferenceArray members;
} Group;

typedef struct {
    Db *db;
    ReferenceArray pending;
    Map reached;
    Array(Group) groups;
    Map group_indexes; // plus 1
    bool calls_c;
} Walk;

static InstanceId start_function(Db *db, bool calls_c) {
    return instance_of_core(db, calls_c ? "_StartWithC" : "_Start", NO_TYPES);
}

static void reach(Walk *walk, Reference reference) {
    if (reference.kind == REFERENCE_IMPORT) {
        walk->calls_c = true;
        reference = (Reference){start_function(walk->db, true), REFERENCE_FUNCTION};
    }
    if ((*map_slot(db_scratch(walk->db), &walk->reached, reference.instance.hash))++) return;
    PUSH(walk->db, &walk->pending, reference);
}

static void add_to_group(Walk *walk, FileId file, Reference member) {
    Db *db = walk->db;
    uint64_t *index = map_slot(db_scratch(db), &walk->group_indexes, file.hash);
    if (!*index) {
        PUSH(db, &walk->groups, (Group){file, file_in_library(db, file), db_text(db, file_of(db, file)->path), {0}});
        *index = walk->groups.count;
    }
    PUSH(db, &walk->groups.items[*index - 1].members, member);
}

static int compare_groups(const void *left_item, const void *right_item) {
    const Group *left = left_item;
    const Group *right = right_item;
    return left->in_library != right->in_library ? left->in_library - right->in_library
                                                 : text_compare(left->path, right->path);
}

static LiveSet keep_groups(Walk *walk) {
    Db *db = walk->db;
    if (walk->groups.count) qsort(walk->groups.items, walk->groups.count, sizeof(Group), compare_groups);
    Array(LiveFile) files = {0};
    ReferenceArray members = {0};
    FOR_EACH (group, walk->groups) {
        sort_references(&group->members);
        PUSH(db, &files, (LiveFile){group->file, members.count, group->members.count});
        FOR_EACH (member, group->members) PUSH(db, &members, *member);
    }
    LiveSet set = {.calls_c = walk->calls_c};
    KEEP(db, set.files, files);
    KEEP(db, set.members, members);
    return set;
}

static InstanceId panic_function(Db *db) {
    return instance_of_core(db, "_Panic", NO_TYPES);
}

LiveSet compute_live_set(Db *db, ModuleId key) {
    Walk walk = {.db = db};
    reach(&walk, (Reference){start_function(db, false), REFERENCE_FUNCTION});
    const ItemList *exports = program_exports(db, key);
    FOR_EACH (function, *exports) reach(&walk, (Reference){foreign_export(db, *function), REFERENCE_FUNCTION});
    reach(&walk, (Reference){panic_function(db), REFERENCE_FUNCTION});
    while (walk.pending.count) {
        Reference member = walk.pending.items[--walk.pending.count];
        const References *references = live_references(db, member);
        // One failure is enough. Going on could follow a family of instances that has no end.
        if (!references->file.hash) {
            report_failure(db);
            report_adopt(
                db, (member.kind == REFERENCE_FUNCTION ? residual_function_ref : static_data_ref)(db, member.instance));
            return (LiveSet){0};
        }
        add_to_group(&walk, references->file, member);
        FOR_EACH (target, references->targets) reach(&walk, *target);
    }
    return keep_groups(&walk);
}

void live_set_fingerprint(Fingerprint *sum, const LiveSet *set) {
    FINGERPRINT_SPAN(sum, set->files);
    FINGERPRINT_SPAN(sum, set->members);
    FINGERPRINT_VALUE(sum, set->calls_c);
}

ReferenceList compute_live_in_file(Db *db, FileId key) {
    const LiveSet *set = live_set(db, module_entry(db));
    Group wanted = {.in_library = file_in_library(db, key), .path = db_text(db, file_of(db, key)->path)};
    ReferenceList members = {0};
    for (size_t low = 0, high = set->files.count; low < high && !members.count;) {
        const LiveFile *middle = &set->files.items[low + (high - low) / 2];
        Group found = {.in_library = file_in_library(db, middle->file),
                       .path = db_text(db, file_of(db, middle->file)->path)};
        int order = compare_groups(&found, &wanted);
        if (order < 0) low = (size_t)(middle - set->files.items) + 1;
        if (order > 0) high = (size_t)(middle - set->files.items);
        if (!order) KEEP(db, members, ((ReferenceList){set->members.items + middle->first, middle->count}));
    }
    return members;
}

void reference_list_fingerprint(Fingerprint *sum, const ReferenceList *list) {
    FINGERPRINT_SPAN(sum, *list);
}

CodeProgram analysis_program(Db *db, Arena *arena) {
    const LiveSet *set = live_set(db, module_entry(db));
    CodeFile *files = ARENA_NEW(arena, CodeFile, set->files.count);
    for (size_t i = 0; i < set->files.count; i++) files[i] = *code_file(db, set->files.items[i].file);
    const ItemList *exported = program_exports(db, module_entry(db));
    CodeSymbol *exports = ARENA_NEW(arena, CodeSymbol, exported->count);
    for (size_t i = 0; i < exported->count; i++)
        exports[i].name = db_text(db, instance_symbol(db, foreign_export(db, exported->items[i]))->name);
    return (CodeProgram){.files = {files, set->files.count},
                         .calls_c = set->calls_c,
                         .exports = {exports, exported->count},
                         .start = db_text(db, instance_symbol(db, start_function(db, set->calls_c))->name),
                         .panic = db_text(db, instance_symbol(db, panic_function(db))->name)};
}
