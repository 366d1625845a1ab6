#include "world.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The sum is in kept memory, so that the sanitizers see any mistake in its lifetime. NULL stands for 0.
typedef struct {
    const uint64_t *sum;
} Result;

typedef struct {
    World *world;
    uint64_t domain;
    char name;
} Execution;

static QueryRef ref_of(const World *world, uint64_t domain, char name) {
    const Rule *rule = program_rule(&world->program, name);
    unsigned query = (((rule->layer * QUERY_KIND_COUNT) + rule->kind) * 2) + rule->has_domain;
    uint64_t key[] = {rule->has_domain ? domain : 0, (unsigned char)name};
    return engine_ref(world->engine, query, key);
}

static void append(char *names, size_t size, char name) {
    size_t count = strlen(names);
    if (count + 1 >= size) abort();
    names[count] = name;
    names[count + 1] = '\0';
}

static uint64_t sum_of(const Result *result) {
    return result->sum ? *result->sum : 0;
}

static const Result *fetch(const Execution *execution, char name) {
    QueryRef ref = ref_of(execution->world, execution->domain, name);
    return engine_fetch(execution->world->engine, (unsigned)ref.query, ref.key);
}

static bool read_result(void *self, char name, uint64_t *result) {
    World *world = ((Execution *)self)->world;
    *result = sum_of(fetch(self, name));
    world->wrong_reads += world->expected && world->expected[(unsigned char)name].result != *result;
    return true;
}

static bool read_notes(void *self, char name, Answer *answer) {
    const Execution *execution = self;
    World *world = execution->world;
    Notes notes = engine_fetch_notes(world->engine, ref_of(world, execution->domain, name));
    *answer = (Answer){.note_count = notes.size / sizeof(uint64_t)};
    if (notes.size) memcpy(answer->notes, notes.bytes, notes.size);
    FOR_EACH (ref, notes.adopted) append(answer->adopted, sizeof answer->adopted, (char)ref->key[1]);
    if (notes.cycle) {
        FOR_EACH (ref, notes.cycle->members) append(answer->cycle, sizeof answer->cycle, (char)ref->key[1]);
    }
    world->wrong_reads += world->expected && !answer_has_same_notes(&world->expected[(unsigned char)name], answer);
    return true;
}

static void note(void *self, uint64_t sum) {
    engine_note(((Execution *)self)->world->engine, &sum, sizeof sum);
}

static void adopt(void *self, char name) {
    const Execution *execution = self;
    engine_adopt(execution->world->engine, ref_of(execution->world, execution->domain, name));
}

static void log_release(void *resource) {
    const Execution *execution = resource;
    append(execution->world->released, sizeof execution->world->released, execution->name);
}

static void compute(void *context, const void *key, void *result) {
    World *world = context;
    const uint64_t *words = key;
    Execution *execution = ARENA_NEW(engine_scratch(world->engine), Execution, 1);
    *execution = (Execution){world, words[0], (char)words[1]};
    engine_defer(world->engine, log_release, execution);
    uint64_t *sum = engine_keep(world->engine, NULL, sizeof *sum);
    ((Result *)result)->sum = sum;
    Effects effects = {execution, read_result, read_notes, note, adopt};
    formula_run(program_rule(&world->program, execution->name), execution->domain, &effects, sum);
}

static void fingerprint_result(Fingerprint *fingerprint, const void *result) {
    FINGERPRINT_VALUE(fingerprint, *((const Result *)result)->sum);
}

static void log_execution(void *observer, QueryRef query) {
    World *world = observer;
    append(world->executed, sizeof world->executed, (char)query.key[1]);
    if (strlen(world->executed) == world->cancel_after) world->cancelled = true;
}

World *world_open(const Program *program) {
    World *world = heap_zeroed(1, sizeof *world);
    world->program = *program;
    world->domain = 1;
    for (unsigned query = 0; query < WORLD_QUERY_COUNT; query++) {
        world->definitions[query] = (QueryDefinition){
            .name = "formula",
            .kind = (QueryKind)(query / 2 % QUERY_KIND_COUNT),
            .layer = (uint8_t)(query / 2 / QUERY_KIND_COUNT),
            .has_domain = query % 2,
            .key_size = 2 * sizeof(uint64_t),
            .result_size = sizeof(Result),
            .compute = compute,
            .fingerprint = fingerprint_result,
        };
    }
    world->engine = engine_create(world->definitions, WORLD_QUERY_COUNT, world);
    engine_observe(world->engine, log_execution, world);
    return world;
}

static void parse_rule(Program *program, const char *text, size_t size) {
    Rule *rule = &program->rules[(unsigned char)text[0]];
    size_t head = strcspn(text, "= ");
    rule->defined = true;
    rule->kind = head < size ? QUERY_DERIVED : QUERY_INPUT;
    for (size_t i = 1; i < head; i++) {
        if (text[i] == '*') rule->kind = QUERY_FIREWALL;
        if (text[i] == '\'') rule->has_domain = true;
        if (isdigit((unsigned char)text[i])) rule->layer = (uint8_t)(text[i] - '0');
    }
    if (head < size) memcpy(rule->formula, text + head + 1, size - head - 1);
}

World *world_parse(const char *rules) {
    Program program = {0};
    while (*rules) {
        size_t size = strcspn(rules, " ");
        parse_rule(&program, rules, size);
        rules += size + strspn(rules + size, " ");
    }
    return world_open(&program);
}

void world_close(World *world) {
    engine_destroy(world->engine);
    free(world);
}

void world_set(World *world, char name, uint64_t value) {
    Rule *rule = &world->program.rules[(unsigned char)name];
    rule->input[rule->has_domain ? world->domain : 0] = value;
    QueryRef ref = ref_of(world, world->domain, name);
    engine_invalidate(world->engine, (unsigned)ref.query, ref.key);
}

typedef struct {
    Execution execution;
    const char *names;
} Request;

static void ask(void *argument) {
    Request *request = argument;
    World *world = request->execution.world;
    for (const char *name = request->names; *name; name++) {
        world->storage[(unsigned char)*name] = fetch(&request->execution, *name)->sum;
        read_notes(&request->execution, *name, &world->answers[(unsigned char)*name]);
    }
}

EngineOutcome world_run(World *world, const char *names) {
    world->executed[0] = world->released[0] = '\0';
    Request request = {{.world = world, .domain = world->domain}, names};
    EngineOutcome outcome = engine_run(world->engine, world->domain, &world->cancelled, ask, &request);
    world->cancel_after = 0;
    world->cancelled = false;
    // Read only now, as what a run fetched has to outlast it.
    for (const char *name = names; outcome == ENGINE_FINISHED && *name; name++) {
        world->answers[(unsigned char)*name].result = sum_of(&(Result){world->storage[(unsigned char)*name]});
    }
    return outcome;
}

const char *world_ask(World *world, const char *names) {
    EngineOutcome outcome = world_run(world, names);
    cr_assert_eq(outcome, ENGINE_FINISHED, "%s", engine_breakage(world->engine));
    return world->executed;
}

const Answer *world_answer(const World *world, char name) {
    return &world->answers[(unsigned char)name];
}

uint64_t world_work(const World *world) {
    uint64_t work = 0;
    for (unsigned query = 0; query < WORLD_QUERY_COUNT; query++) {
        QueryCounts counts = engine_counts(world->engine, query);
        work += counts.executed + counts.reused;
    }
    return work;
}
