#include "world.h"

#include "core/base/invariant.h"
#include "core/model/ir_verify.h"

#include <inttypes.h>
#include <stdlib.h>

static void note(World *world, char question, uint64_t subject) {
    text_appendf(&world->questions, "%c%" PRIu64 " ", question, subject);
}

static const IrFunction *answer_function(void *context, InstanceId id, Fingerprint *fingerprint) {
    World *world = context;
    note(world, 'f', id.hash);
    const IrFunction *ir = ir_of(world->functions.items[id.hash - 1]);
    Text fault = ir_verify(&world->arena, ir, false);
    if (fault.size) INVARIANT_FAIL(fault.bytes);
    ir_fingerprint(fingerprint, ir);
    return ir;
}

static CteStatic answer_static(void *context, InstanceId id) {
    World *world = context;
    note(world, 's', id.hash);
    Function *function = world->functions.items[id.hash - 1];
    if (!function->is_mutable && !function->value.objects.count) {
        Evaluation *nested = cte_create(world->cache, &world->host, world->pointer_bits, world->budgets);
        function->value = cte_evaluate(nested, id, function->type).value;
        cte_destroy(nested);
    }
    return (CteStatic){&function->value, function->is_mutable};
}

static const Layout *answer_layout(void *context, TypeId type) {
    World *world = context;
    note(world, 'l', type.hash);
    return world->layouts.items[type.hash];
}

// Only a pointer itself differs from the evaluator's layout.
static const Layout *answer_target_layout(void *context, TypeId type) {
    World *world = context;
    note(world, 't', type.hash);
    return world->layouts.items[type.hash == SCALAR_POINTER ? scalar_integer(world->pointer_bits, false) : type.hash];
}

static void *answer_keep(void *context, size_t size) {
    return arena_alloc(&((World *)context)->arena, size);
}

static void answer_poll(void *context, uint64_t steps) {
    World *world = context;
    INVARIANT(steps > 0);
    world->polls++;
    if (world->escape) longjmp(*world->escape, 1);
}

static TypeId add_type(World *world, Layout layout) {
    ARRAY_PUSH(&world->arena, &world->layouts, arena_copy(&world->arena, &layout, sizeof layout));
    return (TypeId){world->layouts.count - 1};
}

World *world_create(void) {
    World *world = heap_alloc(sizeof *world);
    *world = (World){
        .cache = cte_cache_create(),
        .host = {world, answer_function, answer_static, answer_layout, answer_target_layout, answer_keep, answer_poll,
                 NULL},
        .pointer_bits = 64,
        .budgets = {500000000, 10000, 512 << 20, 64 << 20},
    };
    for (Scalar scalar = SCALAR_NONE; scalar <= SCALAR_POINTER; scalar++) {
        bool is_pointer = scalar == SCALAR_POINTER;
        uint32_t size = is_pointer ? EVALUATOR_POINTER_SIZE : scalar_bits(scalar) / 8;
        add_type(world, (Layout){.kind = LAYOUT_SCALAR,
                                 .scalar = scalar,
                                 .has_pointers = is_pointer,
                                 .alignment = size < 8 ? size : 8,
                                 .size = size});
    }
    add_type(world, (Layout){0});
    return world;
}

void world_destroy(World *world) {
    cte_destroy(world->evaluation);
    cte_cache_destroy(world->cache);
    arena_free(&world->arena);
    free(world);
}

TypeId array_type(World *world, TypeId element, uint64_t length) {
    const Layout *item = world->layouts.items[element.hash];
    return add_type(world, (Layout){.kind = LAYOUT_ARRAY,
                                    .has_pointers = item->has_pointers,
                                    .alignment = item->alignment,
                                    .size = item->size * length,
                                    .element = element,
                                    .length = length});
}

static uint64_t aligned(uint64_t size, uint64_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

TypeId compound_type(World *world, LayoutKind kind, const TypeId *fields) {
    Layout layout = {.kind = kind, .alignment = 1};
    Array(FieldLayout) placed = {0};
    for (; fields->hash; fields++) {
        const Layout *part = world->layouts.items[fields->hash];
        uint64_t offset = kind == LAYOUT_UNION && placed.count ? 8 : aligned(layout.size, part->alignment);
        ARRAY_PUSH(&world->arena, &placed, (FieldLayout){*fields, offset});
        if (offset + part->size > layout.size) layout.size = offset + part->size;
        if (part->alignment > layout.alignment) layout.alignment = part->alignment;
        layout.has_pointers |= part->has_pointers;
    }
    layout.size = aligned(layout.size, layout.alignment);
    layout.fields.items = placed.items;
    layout.fields.count = placed.count;
    return add_type(world, layout);
}

CteResult evaluate(Function *root) {
    World *world = root->world;
    cte_destroy(world->evaluation);
    world->questions = (TextBuffer){.arena = &world->arena};
    world->evaluation = cte_create(world->cache, &world->host, world->pointer_bits, world->budgets);
    return cte_evaluate(world->evaluation, root->id, root->type);
}

uint64_t evaluate_number(Function *root) {
    CteResult result = evaluate(root);
    INVARIANT(result.status == CTE_OK);
    uint64_t number = 0;
    memcpy(&number, result.value.bytes.items, result.value.bytes.count < 8 ? result.value.bytes.count : 8);
    return number;
}
