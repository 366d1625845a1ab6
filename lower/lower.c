#include "lower/lower.h"

#include "core/base/clock.h"
#include "lower/link/image/shelf.h"
#include "lower/link/imports.h"
#include "lower/link/product.h"
#include "lower/link/support.h"
#include "lower/units/build.h"

#include <stdlib.h>

enum { CACHE_BYTES = 256 << 20 };

struct Backend {
    Workers *workers;
    Cache *cache;
    Shelf *shelf;
};

Backend *lower_create(unsigned threads) {
    Backend *backend = heap_alloc(sizeof *backend);
    *backend = (Backend){workers_create(threads), cache_create(CACHE_BYTES), shelf_create()};
    return backend;
}

void lower_destroy(Backend *backend) {
    workers_destroy(backend->workers);
    cache_destroy(backend->cache);
    shelf_destroy(backend->shelf);
    free(backend);
}

size_t lower_bytes_held(Backend *backend) {
    return cache_bytes_held(backend->cache) + shelf_bytes_held(backend->shelf);
}

void lower_limit_memory(Backend *backend, size_t bytes) {
    cache_set_limit(backend->cache, bytes / 2 < CACHE_BYTES ? bytes / 2 : CACHE_BYTES);
    shelf_set_limit(backend->shelf, bytes / 8 * 3);
    workers_limit_memory(backend->workers, bytes / 8);
}

void lower_forget_outputs(Backend *backend) {
    shelf_clear(backend->shelf);
}

// NULL if nothing stands in the way.
static const char *missing_feature(const Target *target, const CodeProgram *program, const LowerOptions *options) {
    bool needs_c = program->calls_c || options->inputs.count;
    return target->system == SYSTEM_WASI && needs_c ? "linking a WebAssembly module with C is not implemented yet"
                                                    : NULL;
}

static LowerResult compile_and_link(Backend *backend, Build *build) {
    const LowerOptions *options = build->link.options;
    uint64_t started = clock_nanoseconds();
    if (!options->part) {
        build_add_runtime(build);
        support_add_units(&build->link);
        imports_add_unit(&build->link);
    }
    if (options->optimize || build->link.target->system == SYSTEM_WASI) {
        build_plan_release(build);
    } else {
        build_plan_debug(build, workers_count(backend->workers));
    }
    LowerResult result = workers_run(backend->workers, &build->tasks, options->cancelled, build->link.arena);
    uint64_t compiled = clock_nanoseconds();
    if (result.status == LOWER_OK && options->part) {
        build_put_part(build);
    } else if (result.status == LOWER_OK) {
        result = link_executable(&build->link);
    }

    result.compile_nanoseconds = compiled - started;
    result.link_nanoseconds = clock_nanoseconds() - compiled;
    result.functions_compiled = atomic_load(&build->functions_compiled);
    FOR_EACH (file, build->program->files) result.functions_reused += file->functions.count;
    result.functions_reused -= build->functions_missing + build->functions_elsewhere;
    return result;
}

// The code that the first attempt compiled is in the cache.
static LowerResult link_again_with_lld(Backend *backend, const Build *first, Link link, LowerResult attempt) {
    LowerOptions options = *link.options;
    options.always_uses_lld = true;
    link.options = &options;
    Build build = unit_build_begin(first->program, link);
    LowerResult result = compile_and_link(backend, &build);
    build_end(&build);
    result.functions_compiled += attempt.functions_compiled;
    result.functions_reused = attempt.functions_reused;
    result.compile_nanoseconds += attempt.compile_nanoseconds;
    result.link_nanoseconds += attempt.link_nanoseconds;
    return result;
}

LowerResult lower_build(Backend *backend, const CodeProgram *program, const LowerOptions *options, const char *output,
                        unsigned mode, Arena *arena) {
    const Target *target = target_for(options->platform, options->kind == TARGET_LIBRARY);
    const char *missing = missing_feature(target, program, options);
    if (missing) return (LowerResult){.status = LOWER_UNSUPPORTED, .text = text_of(missing)};
    Product product = product_of(target, options);
    bool is_hosted = target->system == SYSTEM_LINUX && product == PRODUCT_EXECUTABLE;
    Arena scratch = {0};
    Link link = {.target = target,
                 .options = options,
                 .program = program,
                 .product = product,
                 .uses_c_library = is_hosted && (program->calls_c || options->inputs.count),
                 .cache = backend->cache,
                 .arena = &scratch,
                 .output = output,
                 .mode = mode,
                 .shelf = backend->shelf};
    Build build = unit_build_begin(program, link);
    LowerResult result = compile_and_link(backend, &build);
    if (build.link.needs_lld) result = link_again_with_lld(backend, &build, link, result);
    result.text = text_copy(arena, result.text);
    result.help = text_copy(arena, result.help);
    build_end(&build);
    arena_free(&scratch);
    return result;
}

typedef struct {
    ModuleSource source;
    EmitStage stage;
    Arena *arena;
    Text text;
} Emission;

static void emit(Toolchain *toolchain, void *context) {
    Emission *emission = context;
    emission->text = text_copy(emission->arena, toolchain_print(toolchain, &emission->source, emission->stage));
}

// The whole program is one module. It has no debug information, whose lines would be relative to their items.
LowerResult lower_emit(Backend *backend, const CodeProgram *program, const LowerOptions *options, EmitStage stage,
                       Arena *arena) {
    const Target *target = target_for(options->platform, options->kind == TARGET_LIBRARY);
    Array(Member) members = {0};
    Array(PlacedData) data = {0};
    FOR_EACH (file, program->files) {
        FOR_EACH (placed, file->functions)
            ARRAY_PUSH(arena, &members, (Member){placed->function, MEMBER_EXPORTED, NULL});
        FOR_EACH (placed, file->data) ARRAY_PUSH(arena, &data, *placed);
    }
    Emission emission = {
        .source = {.target = target,
                   .optimize = options->optimize,
                   .panic = program->panic,
                   .members = {members.items, members.count},
                   .data = {data.items, data.count}},
        .stage = stage,
        .arena = arena,
    };
    Tasks tasks = {0};
    ARRAY_PUSH(arena, &tasks, (Task){emit, &emission});
    uint64_t started = clock_nanoseconds();
    LowerResult result = workers_run(backend->workers, &tasks, options->cancelled, arena);
    result.compile_nanoseconds = clock_nanoseconds() - started;
    if (result.status == LOWER_OK) result.text = emission.text;
    return result;
}
