// Finds the program's values by following its checks. The engine's reverse edges would be quicker, but they also lead
// to what earlier requests left behind.
#include "queries/values/explain.h"

#include "queries/plan/plan.h"
#include "queries/types/signature.h"

typedef struct {
    Db *db;
    Census census;
    Map seen;
} Walk;

static bool is_new(Walk *walk, QueryRef query) {
    return map_add(db_scratch(walk->db), &walk->seen, hash_bytes(&query, sizeof query, 1) | 1);
}

static void follow_adoptions(Walk *walk, QueryRef query) {
    Db *db = walk->db;
    if (!is_new(walk, query)) return;
    if (query.query == QUERY_static_value) {
        InstanceId value = *(const InstanceId *)db_query_key(&query);
        if (value_requirement(db, value) != REQUIRED_QUIETLY) PUSH(db, &walk->census.values, value);
    }
    Notes notes = engine_fetch_notes(db->engine, query);
    FOR_EACH (adopted, notes.adopted) follow_adoptions(walk, *adopted);
}

static void add_item(Walk *walk, ItemId item) {
    Db *db = walk->db;
    follow_adoptions(walk, subject_checks_ref(db, (Subject){SUBJECT_ITEM, item.hash}));
    if (!item_is_function(db, item) || !(item_root(db, item)->flags & NODE_HAS_BODY)) return;
    if (item_signature(db, item)->flags & (SIGNATURE_PACK | SIGNATURE_INTRINSIC)) return;
    PUSH(db, &walk->census.functions, instance_of_item(db, item, generics_identity(db, item)));
}

static void add_instance(Walk *walk, Subject subject) {
    Db *db = walk->db;
    follow_adoptions(walk, subject_checks_ref(db, subject));
    if (subject.kind != SUBJECT_INSTANCE) return;
    const Instance *named = instance_of(db, (InstanceId){subject.id});
    if (named->kind != INSTANCE_ITEM || !item_is_function(db, named->item)) return;
    if (item_root(db, named->item)->flags & NODE_HAS_BODY) PUSH(db, &walk->census.functions, (InstanceId){subject.id});
}

KeyList census_reads(Db *db, InstanceId value, QueryId query) {
    KeyList keys = {0};
    QueryRefs reads = engine_fetch_reads(db->engine, static_value_ref(db, value));
    FOR_EACH (read, reads) {
        if (read->query == query) PUSH(db, &keys, *(const uint64_t *)db_query_key(read));
    }
    return keys;
}

Census census_of_subject(Db *db, Subject subject) {
    Walk walk = {.db = db};
    follow_adoptions(&walk, subject_checks_ref(db, subject));
    return walk.census;
}

Census census_take(Db *db) {
    Walk walk = {.db = db};
    const ModuleList *modules = program_modules(db, module_entry(db));
    FOR_EACH (module, *modules) {
        const FileList *files = module_files(db, *module);
        FOR_EACH (file, *files) {
            const ItemList *items = active_items(db, *file);
            FOR_EACH (item, *items) add_item(&walk, *item);
        }
    }
    const Findings *program = program_findings(db, module_entry(db));
    FOR_EACH (subject, program->required) add_instance(&walk, *subject);
    // The library's values are required only by being read.
    for (size_t i = 0; i < walk.census.values.count; i++) {
        KeyList reads = census_reads(db, walk.census.values.items[i], QUERY_static_value);
        FOR_EACH (read, reads) follow_adoptions(&walk, static_value_ref(db, (InstanceId){*read}));
    }
    return walk.census;
}

// Whether `wanted` is `name`, with or without the module before it.
static bool is_called(Db *db, Nearest *nearest, ItemId item, const char *name) {
    Text qualified = text_of(db_format(db, "%s.%s", module_spelling(db, module_of_item(db, item)), name));
    nearest_offer(nearest, text_of(name));
    nearest_offer(nearest, qualified);
    return text_equal(nearest->wanted, text_of(name)) || text_equal(nearest->wanted, qualified);
}

static bool has_name(Db *db, Nearest *nearest, InstanceId value) {
    const Instance *named = instance_of(db, value);
    const char *owner = item_spelling(db, named->item);
    if (is_called(db, nearest, named->item, owner)) return true;
    Symbol own = named->kind == INSTANCE_REQUIRED ? body_of(db, value).name : (Symbol){0};
    if (own.hash && is_called(db, nearest, named->item, db_format(db, "%s.%s", owner, db_spelling(db, own)))) {
        return true;
    }
    bool is_named = own.hash || named->kind != INSTANCE_REQUIRED;
    return is_named && named->count && is_called(db, nearest, named->item, value_name(db, value));
}

InstanceList census_find(Printing *printing, const Census *census, Text name) {
    Db *db = printing->db;
    Nearest nearest = {.wanted = name};
    Array(InstanceId) found = {0};
    FOR_EACH (value, census->values) {
        if (has_name(db, &nearest, *value)) PUSH(db, &found, *value);
    }
    if (found.count) return (InstanceList){found.items, found.count};
    diagnostics_add_unplaced(printing->arena, printing->diagnostics, DIAG_NO_SUCH_VALUE,
                             "the program requires no compile-time value called `%.*s`", TEXT_ARG(name));
    if (nearest.best.size) {
        diagnostics_add_help(printing->arena, printing->diagnostics, "did you mean `%.*s`?", TEXT_ARG(nearest.best));
    } else {
        diagnostics_add_help(printing->arena, printing->diagnostics,
                             "name a static, an enum member, or a type or function that holds a required expression");
    }
    return (InstanceList){0};
}
