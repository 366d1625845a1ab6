#include "lower/units/build.h"

static void add_text(Fingerprint *fingerprint, Text text) {
    fingerprint_add(fingerprint, text.bytes, text.size);
}

Build unit_build_begin(const CodeProgram *program, Link link) {
    const LowerOptions *options = link.options;
    Build build = {.program = program, .link = link};
    bool switches[] = {options->optimize, options->debug_information, link.target->is_position_independent};
    FINGERPRINT_VALUE(&build.code_options, switches);
    add_text(&build.code_options, text_of(link.target->platform));
    add_text(&build.code_options, program->panic);
    build.unit_options = build.code_options;
    FINGERPRINT_VALUE(&build.unit_options, link.product);
    add_text(&build.unit_options, options->workspace_root);
    add_text(&build.unit_options, options->library_root);
    link_begin(&build.link);
    return build;
}

void build_end(Build *build) {
    link_end(&build->link);
    FOR_EACH (unit, build->link.units) {
        cache_release(build->link.cache, unit->prepared);
        FOR_EACH (code, unit->code) cache_release(build->link.cache, code->packed);
    }
}

LinkUnit *build_add_unit(Build *build, CacheKey key) {
    ARRAY_PUSH(build->link.arena, &build->link.units, (LinkUnit){.key = key});
    return &build->link.units.items[build->link.units.count - 1];
}

void build_reserve_code(Build *build, LinkUnit *unit, size_t code_count) {
    unit->code.items = ARENA_NEW(build->link.arena, PlacedCode, code_count);
    unit->code.count = unit->code.capacity = code_count;
}

LinkUnit *build_add_file(Build *build, const CodeFile *file) {
    CacheKey key = {build->unit_options, file->fingerprint};
    FINGERPRINT_VALUE(&key.identity, file->in_library);
    add_text(&key.identity, file->path);
    LinkUnit *unit = build_add_unit(build, key);
    if (link_recall(&build->link, unit)) return NULL;
    unit->data.items = file->data.items;
    unit->data.count = file->data.count;
    return unit;
}

typedef struct {
    const Build *build;
    Destination destination;
} RuntimeTask;

CacheEntry *build_find_code(const Build *build, CacheKey key) {
    const Link *link = &build->link;
    const Store *stores[] = {link->options->parts, link->options->store};
    CacheEntry *entry = cache_find(link->cache, key);
    for (size_t i = 0; i < COUNT_OF(stores) && !entry; i++) {
        ArenaMark mark = arena_mark(link->arena);
        Text packed;
        if (stores[i] && stores[i]->get(stores[i]->context, key.identity, link->arena, &packed))
            entry = cache_insert(link->cache, key, packed);
        arena_rewind(link->arena, mark);
    }
    return entry;
}

void build_put_part(const Build *build) {
    const Store *parts = build->link.options->parts;
    FOR_EACH (code, build->part_code) parts->put(parts->context, code->key.identity, cache_entry_bytes(*code->packed));
}

static void keep_code(const Link *link, Destination destination, Text packed) {
    const Store *store = link->options->store;
    *destination.packed = cache_insert(link->cache, destination.key, packed);
    if (store) store->put(store->context, destination.key.identity, packed);
}

static Entry entry_of(const Link *link) {
    if (link->product != PRODUCT_EXECUTABLE) return link->product == PRODUCT_ARCHIVE ? ENTRY_NONE : ENTRY_FIRMWARE;
    if (link->target->system == SYSTEM_WASI) return ENTRY_WASI;
    return link->uses_c_library ? ENTRY_C_LIBRARY : ENTRY_KERNEL;
}

static void compile_runtime(Toolchain *toolchain, void *context) {
    const RuntimeTask *task = context;
    const Link *link = &task->build->link;
    RuntimeSource runtime = {link->target, link->program, entry_of(link)};
    InputObject object = toolchain_compile_runtime(toolchain, &runtime);
    keep_code(link, task->destination, reader_extract(&object, 0, object.functions.count));
}

void build_add_runtime(Build *build) {
    Link *link = &build->link;
    CacheKey code_key = {0};
    add_text(&code_key.identity, text_of(link->target->platform));
    add_text(&code_key.identity, build->program->start);
    Entry entry = entry_of(link);
    FINGERPRINT_VALUE(&code_key.identity, entry);
    FOR_EACH (handler, build->program->handlers) {
        add_text(&code_key.identity, handler->function);
        add_text(&code_key.identity, handler->symbol);
    }
    CacheKey unit_key = code_key;
    FINGERPRINT_VALUE(&unit_key.identity, link->options->optimize);
    LinkUnit *unit = build_add_unit(build, unit_key);
    if (link_recall(link, unit)) return;

    build_reserve_code(build, unit, 1);
    unit->code.items->packed = build_find_code(build, code_key);
    if (unit->code.items->packed) return;
    RuntimeTask task = {build, {code_key, &unit->code.items->packed}};
    ARRAY_PUSH(link->arena, &build->tasks, (Task){compile_runtime, arena_copy(link->arena, &task, sizeof task)});
}

static void compile_batch(Toolchain *toolchain, void *context) {
    Batch *batch = context;
    batch->source.members.items = batch->members.items;
    batch->source.members.count = batch->members.count;
    InputObject object = toolchain_compile(toolchain, &batch->source);
    size_t functions_each = batch->source.optimize ? object.functions.count : 1;
    for (size_t i = 0; i < batch->destinations.count; i++) {
        keep_code(&batch->build->link, batch->destinations.items[i], reader_extract(&object, i, functions_each));
    }
    atomic_fetch_add(&batch->build->functions_compiled, batch->function_count);
}

Batch *build_add_batch(Build *build) {
    const Link *link = &build->link;
    Batch *batch = ARENA_NEW(link->arena, Batch, 1);
    batch->build = build;
    batch->source =
        (ModuleSource){.target = link->target,
                       .optimize = link->options->optimize,
                       .debug_information = link->options->debug_information && link->target->system != SYSTEM_WASI,
                       .panic = build->program->panic};
    ARRAY_PUSH(link->arena, &build->tasks, (Task){compile_batch, batch});
    return batch;
}

void batch_add_member(Build *build, Batch *batch, Member member) {
    ARRAY_PUSH(build->link.arena, &batch->members, member);
    batch->instruction_count += member.function->ir.code.count;
    if (member.role == MEMBER_IMPORTED) return;
    batch->function_count++;
    build->functions_missing++;
}
