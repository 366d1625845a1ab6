// Entries are never replaced. Where one stops matching, the answer that differs gives the key of the next to try, so
// each version of a program finds its own, and a branch that is switched back is warm.
#include "queries/values/stored.h"

#include "queries/layout/layout.h"
#include "queries/values/values.h"

// A value is stored if evaluating it takes clearly longer than finding and reading it.
enum { LEAST_STEPS = 5000, MOST_BYTES_A_STEP = 256, MOST_BYTES = 64 << 20, MOST_ENTRIES_TRIED = 32 };

typedef enum { ASK_FUNCTION, ASK_STATIC, ASK_EVALUATOR_LAYOUT, ASK_TARGET_LAYOUT, ASK_DESCRIBED_TYPE } QuestionKind;

HASHED_BEGIN
typedef struct {
    uint64_t kind; // QuestionKind
    uint64_t id;
    Fingerprint answer;
} Question;

// Followed by the questions, then the value's objects, links and bytes.
typedef struct {
    uint64_t budgets[BUDGET_COUNT]; // that are known to suffice: the steps taken, and the other limits that held
    uint64_t question_count;
    uint64_t object_count;
    uint64_t link_count;
    uint64_t byte_count;
} Entry;
HASHED_END

struct StoredValue {
    Db *db;
    const CteHost *host;
    CteHost recorder;
    TypeId type;
    uint64_t budgets[BUDGET_COUNT];
    Fingerprint key; // after a miss, the first that has no entry
    bool has_free_key;
    Array(Question) questions;
};

static Fingerprint ask(const CteHost *host, QuestionKind kind, uint64_t id) {
    Fingerprint answer = {0};
    switch (kind) {
    case ASK_FUNCTION: host->function(host->context, (InstanceId){id}, &answer); break;
    case ASK_STATIC: {
        CteStatic found = host->static_value(host->context, (InstanceId){id});
        value_fingerprint(&answer, found.value);
        FINGERPRINT_VALUE(&answer, found.is_mutable);
        break;
    }
    case ASK_EVALUATOR_LAYOUT: layout_fingerprint(&answer, host->evaluator_layout(host->context, (TypeId){id})); break;
    case ASK_TARGET_LAYOUT: layout_fingerprint(&answer, host->target_layout(host->context, (TypeId){id})); break;
    case ASK_DESCRIBED_TYPE: answer.low = host->described_type(host->context, (InstanceId){id}).hash; break;
    }
    return answer;
}

// Answers are fingerprinted only once the value has proved costly.
static const CteHost *note(void *context, QuestionKind kind, uint64_t id) {
    StoredValue *stored = context;
    PUSH(stored->db, &stored->questions, (Question){.kind = kind, .id = id});
    return stored->host;
}

static const IrFunction *note_function(void *context, InstanceId function, Fingerprint *fingerprint) {
    const CteHost *host = note(context, ASK_FUNCTION, function.hash);
    return host->function(host->context, function, fingerprint);
}

static CteStatic note_static(void *context, InstanceId instance) {
    const CteHost *host = note(context, ASK_STATIC, instance.hash);
    return host->static_value(host->context, instance);
}

static const Layout *note_evaluator_layout(void *context, TypeId type) {
    const CteHost *host = note(context, ASK_EVALUATOR_LAYOUT, type.hash);
    return host->evaluator_layout(host->context, type);
}

static const Layout *note_target_layout(void *context, TypeId type) {
    const CteHost *host = note(context, ASK_TARGET_LAYOUT, type.hash);
    return host->target_layout(host->context, type);
}

static TypeId note_described_type(void *context, InstanceId function) {
    const CteHost *host = note(context, ASK_DESCRIBED_TYPE, function.hash);
    return host->described_type(host->context, function);
}

static void *pass_keep(void *context, size_t size) {
    const CteHost *host = ((StoredValue *)context)->host;
    return host->keep(host->context, size);
}

static void pass_poll(void *context, uint64_t steps) {
    const CteHost *host = ((StoredValue *)context)->host;
    host->poll(host->context, steps);
}

StoredValue *stored_open(Db *db, const CteHost *host, InstanceId instance, TypeId type,
                         const uint64_t budgets[BUDGET_COUNT]) {
    if (!db->request->store) return NULL;
    StoredValue *stored = ARENA_NEW(db_scratch(db), StoredValue, 1);
    *stored = (StoredValue){db,
                            host,
                            {stored, note_function, note_static, note_evaluator_layout, note_target_layout, pass_keep,
                             pass_poll, note_described_type},
                            .type = type};
    memcpy(stored->budgets, budgets, sizeof stored->budgets);
    const uint64_t identity[] = {instance.hash, type.hash, db->platform->pointer_bits};
    FINGERPRINT_VALUE(&stored->key, "compile-time value");
    FINGERPRINT_VALUE(&stored->key, identity);
    return stored;
}

const CteHost *stored_recording_host(StoredValue *stored) {
    return &stored->recorder;
}

// If it does not, the key moves on.
static bool entry_holds(StoredValue *stored, const Entry *entry) {
    for (Budget budget = 0; budget < BUDGET_COUNT; budget++) {
        if (entry->budgets[budget] <= stored->budgets[budget]) continue;
        FINGERPRINT_VALUE(&stored->key, stored->budgets);
        return false;
    }
    const Question *questions = (const Question *)(entry + 1);
    for (size_t i = 0; i < entry->question_count; i++) {
        Question now = {questions[i].kind, questions[i].id, ask(stored->host, questions[i].kind, questions[i].id)};
        if (fingerprint_equal(now.answer, questions[i].answer)) continue;
        FINGERPRINT_VALUE(&stored->key, now);
        return false;
    }
    return true;
}

static const void *take(const CteHost *host, const char **from, size_t size) {
    *from += size;
    return size ? memcpy(host->keep(host->context, size), *from - size, size) : NULL;
}

static Value read_value(const StoredValue *stored, const Entry *entry) {
    const char *at = (const char *)(entry + 1) + (entry->question_count * sizeof(Question));
    Value value = {stored->type, {NULL, entry->byte_count}, {NULL, entry->object_count}, {NULL, entry->link_count}};
    value.objects.items = take(stored->host, &at, value.objects.count * sizeof(ValueObject));
    value.links.items = take(stored->host, &at, value.links.count * sizeof(ValueLink));
    value.bytes.items = take(stored->host, &at, value.bytes.count);
    return value;
}

bool stored_restore(StoredValue *stored, CteResult *result) {
    const Store *store = stored->db->request->store;
    for (int tried = 0; tried < MOST_ENTRIES_TRIED; tried++) {
        Text bytes;
        stored->has_free_key = !store->get(store->context, stored->key, db_scratch(stored->db), &bytes);
        if (stored->has_free_key) return false;
        const Entry *entry = (const Entry *)bytes.bytes;
        if (!entry_holds(stored, entry)) continue;
        *result = (CteResult){.status = CTE_OK, .value = read_value(stored, entry)};
        return true;
    }
    return false;
}

void stored_offer(StoredValue *stored, const CteResult *result) {
    const Value *value = &result->value;
    if (result->status != CTE_OK || result->steps < LEAST_STEPS || !stored->has_free_key) return;
    if (value->bytes.count > MOST_BYTES || value->bytes.count / MOST_BYTES_A_STEP > result->steps) return;
    FOR_EACH (question, stored->questions) question->answer = ask(stored->host, question->kind, question->id);
    Entry entry = {{0}, stored->questions.count, value->objects.count, value->links.count, value->bytes.count};
    memcpy(entry.budgets, stored->budgets, sizeof entry.budgets);
    entry.budgets[BUDGET_STEPS] = result->steps;

    TextBuffer bytes = {.arena = db_scratch(stored->db)};
    text_append(&bytes, (Text){(const char *)&entry, sizeof entry});
    text_append(&bytes, (Text){(const char *)stored->questions.items, stored->questions.count * sizeof(Question)});
    text_append(&bytes, (Text){(const char *)value->objects.items, value->objects.count * sizeof(ValueObject)});
    text_append(&bytes, (Text){(const char *)value->links.items, value->links.count * sizeof(ValueLink)});
    text_append(&bytes, (Text){(const char *)value->bytes.items, value->bytes.count});
    const Store *store = stored->db->request->store;
    store->put(store->context, stored->key, text_finish(&bytes));
}
