// Puts the engine's causes into words. Only interned records are read, as what they name may be gone.
#include "queries/history/history.h"

#include "queries/resolve/names.h"
#include "queries/types/instance.h"

// What a key's first word is or, for KEY_NAME, the whole.
typedef enum { KEY_OTHER, KEY_FILE, KEY_ITEM, KEY_INSTANCE, KEY_TYPE, KEY_NAME, KEY_SYMBOL } KeyKind;

static KeyKind key_kind(QueryId query) {
    static const char *const KEY_TYPES[] = {
#define QUERY(name, Key, Result, kind, layer, fingerprint) #Key,
#include "queries/queries.def"
#undef QUERY
    };
    static const struct {
        const char *type;
        KeyKind kind;
    } KINDS[] = {{"FileId", KEY_FILE},      {"ModuleId", KEY_FILE},        {"ItemId", KEY_ITEM},
                 {"PartKey", KEY_ITEM},     {"InstanceId", KEY_INSTANCE},  {"TypeId", KEY_TYPE},
                 {"NameKey", KEY_NAME},     {"Symbol", KEY_SYMBOL},        {"CodeKey", KEY_FILE},
                 {"FileNameKey", KEY_FILE}, {"FieldKey", KEY_ITEM},        {"Site", KEY_ITEM},
                 {"Variant", KEY_INSTANCE}, {"ResidualKey", KEY_INSTANCE}, {"MemberKey", KEY_TYPE},
                 {"TypeUse", KEY_TYPE},     {"LayoutUse", KEY_TYPE}};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (strcmp(KINDS[i].type, KEY_TYPES[query]) == 0) return KINDS[i].kind;
    }
    return KEY_OTHER;
}

// How a chain names the queries that mean something to a user. It passes over the others.
static const char *const LINKS[QUERY_COUNT] = {
    [QUERY_file_text] = "an edit to",
    [QUERY_directory_listing] = "the files in",
    [QUERY_plan_budget] = "a budget",
    [QUERY_plan_parameter] = "the parameter",
    [QUERY_plan_parameter_names] = "the set of parameters",
    [QUERY_plan_build_fact] = "the version or profile",
    [QUERY_plan_allocation] = "the allocation policy",
    [QUERY_plan_named_file] = "the file that the command names",
    [QUERY_file_items] = "the declarations in",
    [QUERY_file_imports] = "the imports of",
    [QUERY_item_header] = "the declaration of",
    [QUERY_item_body] = "the text of",
    [QUERY_item_positions] = "the lines and columns in",
    [QUERY_module_lookup] = "the meaning of",
    [QUERY_item_signature] = "the signature of",
    [QUERY_binding_type] = "the type of",
    [QUERY_type_shape] = "the members of",
    [QUERY_checked_body] = "the body of",
    [QUERY_function_summary] = "the borrows of",
    [QUERY_target_layout] = "the layout of",
    [QUERY_static_value] = "the value of",
};

// The query that does each kind of work.
static const QueryId WORK[WORK_KIND_COUNT] = {
    [WORK_PARSED] = QUERY_file_syntax,   [WORK_SIGNATURE] = QUERY_item_signature, [WORK_BODY] = QUERY_checked_body,
    [WORK_LAYOUT] = QUERY_target_layout, [WORK_VALUE] = QUERY_static_value,       [WORK_CODE] = QUERY_residual_function,
};

static Text name_file(Db *db, Arena *arena, FileId file) {
    const File *named = file_of(db, file);
    if (named->origin == ORIGIN_EXPRESSION) return TEXT("<expression>");
    return text_format(arena, "%s%s", file_in_library(db, file) ? "stdlib/" : "",
                       named->path.hash ? db_spelling(db, named->path) : ".");
}

static Text name_item(Db *db, Arena *arena, ItemId item) {
    if (!item.hash) return TEXT("");
    Text module = file_name(db, file_directory(db, item_of(db, item)->file));
    return text_format(arena, "%.*s%s%s", TEXT_ARG(module), module.size ? "." : "", item_spelling(db, item));
}

static Text name_instance(Db *db, Arena *arena, InstanceId instance) {
    if (!instance.hash) return TEXT("");
    const Instance *named = instance_of(db, instance);
    Text item = name_item(db, arena, named->item);
    if (!item.size) return TEXT("a generated function");
    const char *part = named->kind == INSTANCE_REQUIRED ? "an expression in " : "";
    return text_format(arena, "%s%s%s", named->lambda ? "a lambda in " : part, item.bytes, named->count ? "[...]" : "");
}

// Empty if the key has no name in the source.
static Text name_key(Db *db, Arena *arena, const QueryRef *query) {
    const uint64_t *key = db_query_key(query);
    if (!*key) return TEXT("");
    switch (key_kind(query->query)) {
    case KEY_OTHER: break;
    case KEY_FILE: return name_file(db, arena, (FileId){*key});
    case KEY_ITEM: return name_item(db, arena, (ItemId){*key});
    case KEY_INSTANCE: return name_instance(db, arena, (InstanceId){*key});
    case KEY_TYPE: return name_item(db, arena, type_of(db, (TypeId){*key})->item);
    case KEY_NAME: return text_copy(arena, db_text(db, ((const NameKey *)key)->name));
    case KEY_SYMBOL: return text_copy(arena, db_text(db, (Symbol){*key}));
    }
    return TEXT("");
}

const char *history_name_subject(void *database, QueryRef query) {
    Db *db = database;
    KeyKind kind = key_kind(query.query);
    return kind == KEY_NAME || kind == KEY_SYMBOL ? "" : name_key(db, db_scratch(db), &query).bytes;
}

typedef struct {
    Db *db;
    Arena *arena;
    Map verdicts; // by a query's number plus 1
} Inquiry;

typedef enum { VERDICT_OPEN, VERDICT_UNCAUSED, VERDICT_EDITED } Verdict;

static uint64_t *verdict_of(Inquiry *inquiry, QueryNumber number) {
    return map_slot(inquiry->arena, &inquiry->verdicts, (uint64_t)number + 1);
}

// Causes from different requests may form a loop, which so counts as no cause.
static bool follows_an_edit(Inquiry *inquiry, QueryNumber number) {
    Engine *engine = inquiry->db->engine;
    uint64_t *verdict = verdict_of(inquiry, number);
    if (*verdict) return *verdict == VERDICT_EDITED;
    *verdict = VERDICT_UNCAUSED;
    QueryNumber cause;
    bool does = engine_cause(engine, number, &cause) ? follows_an_edit(inquiry, cause)
                                                     : db_query_is_input(engine_ref_numbered(engine, number).query);
    if (does) *verdict_of(inquiry, number) = VERDICT_EDITED;
    return does;
}

static Recomputation explain(Inquiry *inquiry, WorkKind kind, QueryNumber number, Text subject) {
    Db *db = inquiry->db;
    Array(Text) chain = {0};
    while (engine_cause(db->engine, number, &number)) {
        QueryRef query = engine_ref_numbered(db->engine, number);
        const char *link = LINKS[query.query];
        if (!link && db_query_is_input(query.query)) link = db_query_name(query.query);
        if (!link) continue;
        Text name = name_key(db, inquiry->arena, &query);
        if (!name.size && !db_query_is_input(query.query)) continue;
        ARRAY_PUSH(inquiry->arena, &chain,
                   text_format(inquiry->arena, "%s%s%s", link, name.size ? " " : "", name.bytes));
    }
    return (Recomputation){kind, subject, {chain.items, chain.count}};
}

static const Account *find_account(const Ledger *ledger, uint64_t name) {
    for (size_t i = 0; i < COUNT_OF(ledger->accounts); i++) {
        if (ledger->accounts[i].serial && ledger->accounts[i].name == name) return &ledger->accounts[i];
    }
    return ledger->latest;
}

WorkAccount history_account(Db *db, uint64_t name, size_t most, Arena *arena) {
    const Account *account = find_account(&db->ledger, name);
    if (!account) return (WorkAccount){0};
    WorkAccount told = {.exists = true};
    Inquiry inquiry = {db, arena, {0}};
    Array(Recomputation) caused = {0};
    FOR_EACH (number, account->executed) {
        QueryRef query = engine_ref_numbered(db->engine, *number);
        WorkKind kind = 0;
        while (kind < WORK_KIND_COUNT && WORK[kind] != query.query) kind++;
        Text subject = kind < WORK_KIND_COUNT ? name_key(db, arena, &query) : TEXT("");
        if (!subject.size) continue;
        bool is_caused = follows_an_edit(&inquiry, *number);
        (is_caused ? told.caused_counts : told.first_counts)[kind]++;
        if (is_caused && caused.count < most) ARRAY_PUSH(arena, &caused, explain(&inquiry, kind, *number, subject));
    }
    told.caused.items = caused.items;
    told.caused.count = caused.count;
    return told;
}

TimedQueries history_timeline(Db *db, Arena *arena) {
    QuerySpans spans = engine_spans(db->engine);
    TimedQuery *queries = ARENA_NEW(arena, TimedQuery, spans.count);
    for (size_t i = 0; i < spans.count; i++) {
        QuerySpan span = spans.items[i];
        QueryRef query = engine_ref_numbered(db->engine, span.number);
        queries[i] = (TimedQuery){db_query_name(query.query), name_key(db, arena, &query), span.started, span.duration};
    }
    return (TimedQueries){queries, spans.count};
}
