// Makes a Value in two walks by layout. The first follows pointers, to find the objects and their total size; the
// second copies scalars into zeroed memory, which leaves padding, inactive payloads and pointers zero.
#include "core/base/invariant.h"
#include "core/base/order.h"
#include "cte/machine/evaluation.h"

#include <stdlib.h>

enum { OBJECT_ALIGNMENT = 16 };

// Consecutive values of one type, within an object.
typedef struct {
    const Layout *layout;
    uint64_t offset;
    uint64_t count;
    uint64_t parts_done; // of the first value
} Run;

typedef struct {
    Evaluation *evaluation;
    Array(ValueObject) objects;
    Array(const uint8_t *) sources; // by object
    Array(ValueLink) links;
    Array(Run) runs;
    uint64_t size;
    uint8_t *bytes; // NULL during the first walk
} Freezer;

static uint64_t number_of(Freezer *freezer, Object *object, ObjectKind kind) {
    if (object->number) return object->number - 1;
    Evaluation *evaluation = freezer->evaluation;
    uint64_t start = (freezer->size + OBJECT_ALIGNMENT - 1) / OBJECT_ALIGNMENT * OBJECT_ALIGNMENT;
    freezer->size = start + object->size;
    if (freezer->size > evaluation->budgets[BUDGET_VALUE_SIZE]) evaluation_exceed(evaluation, BUDGET_VALUE_SIZE);
    ARRAY_PUSH(&evaluation->arena, &freezer->objects, (ValueObject){kind, object->element, start, object->size});
    ARRAY_PUSH(&evaluation->arena, &freezer->sources, object->bytes);
    object->number = (uint32_t)freezer->objects.count;
    return object->number - 1;
}

static ValueLink link_to_object(Freezer *freezer, Object *object, ObjectKind kind, uint64_t offset) {
    return (ValueLink){.kind = LINK_OBJECT, .target = number_of(freezer, object, kind), .addend = offset};
}

static ValueLink link_for(Freezer *freezer, Pointer pointer) {
    uint64_t offset = pointer.offset;
    if (pointer.handle == NULL_HANDLE || pointer.handle == ADDRESS_HANDLE)
        return (ValueLink){.kind = LINK_ADDRESS, .addend = offset};
    Object *object = memory_find(&freezer->evaluation->memory, pointer.handle);
    switch (object ? (Storage)object->storage : STORAGE_ENDED) {
    case STORAGE_RESULT: return link_to_object(freezer, object, OBJECT_RESULT, offset);
    case STORAGE_LITERAL: return link_to_object(freezer, object, OBJECT_LITERAL, offset);
    case STORAGE_ALLOCATED:
    case STORAGE_FROZEN: return link_to_object(freezer, object, OBJECT_ALLOCATED, offset);
    case STORAGE_FUNCTION: return (ValueLink){.kind = LINK_FUNCTION, .target = object->instance.hash, .addend = offset};
    case STORAGE_UNREAD_STATIC:
    case STORAGE_STATIC: return (ValueLink){.kind = LINK_STATIC, .target = object->instance.hash, .addend = offset};
    case STORAGE_ENDED:
    case STORAGE_SLOT: break;
    }
    return (ValueLink){.kind = LINK_DANGLING};
}

static void visit_scalars(Freezer *freezer, size_t index, Run run) {
    const uint8_t *source = freezer->sources.items[index] + run.offset;
    uint64_t at = freezer->objects.items[index].start + run.offset;
    bool are_pointers = run.layout->scalar == SCALAR_POINTER;
    if (freezer->bytes && !are_pointers) memcpy(freezer->bytes + at, source, run.count * run.layout->size);
    if (freezer->bytes || !are_pointers) return;
    for (uint64_t i = 0; i < run.count; i++) {
        Pointer pointer;
        memcpy(&pointer, source + i * sizeof pointer, sizeof pointer);
        if (pointer.handle == NULL_HANDLE && !pointer.offset) continue;
        ValueLink link = link_for(freezer, pointer);
        link.at = at + i * sizeof pointer;
        ARRAY_PUSH(&freezer->evaluation->arena, &freezer->links, link);
    }
}

static void visit(Freezer *freezer, size_t index, TypeId type, uint64_t offset, uint64_t count) {
    if (!type.hash || !count) return;
    Run run = {host_layout(freezer->evaluation, type), offset, count, 0};
    if (!run.layout->size || (!freezer->bytes && !run.layout->has_pointers)) return;
    INVARIANT(offset + count * run.layout->size <= freezer->objects.items[index].size);
    if (run.layout->kind == LAYOUT_SCALAR)
        visit_scalars(freezer, index, run);
    else
        ARRAY_PUSH(&freezer->evaluation->arena, &freezer->runs, run);
}

// The tag, then the payload that it selects. Storage that was never written may have a tag that selects none.
static const FieldLayout *union_part(Freezer *freezer, const Layout *layout, const uint8_t *value, uint64_t part) {
    const FieldLayout *tag_field = &layout->fields.items[0];
    if (part != 1) return part ? NULL : tag_field;
    uint64_t tag = 0;
    uint64_t size = host_layout(freezer->evaluation, tag_field->type)->size;
    memcpy(&tag, value + tag_field->offset, size < sizeof tag ? size : sizeof tag);
    return tag < layout->fields.count - 1 ? &layout->fields.items[1 + tag] : NULL;
}

static TypeId described_type(Freezer *freezer, const uint8_t *record) {
    const CteHost *host = &freezer->evaluation->host;
    Pointer pointer;
    memcpy(&pointer, record, sizeof pointer);
    const Object *object = memory_find(&freezer->evaluation->memory, pointer.handle);
    if (!object || object->storage != STORAGE_FUNCTION) return (TypeId){0};
    return host->described_type(host->context, object->instance);
}

// Visits the next part of the innermost run, or moves that run on to its next value.
static void advance(Freezer *freezer, size_t index) {
    Run *run = &freezer->runs.items[freezer->runs.count - 1];
    const Layout *layout = run->layout;
    uint64_t part = run->parts_done++;
    if (layout->kind == LAYOUT_ARRAY && !part) {
        visit(freezer, index, layout->element, run->offset, layout->length);
        return;
    }
    const FieldLayout *field = NULL;
    if (layout->kind == LAYOUT_RECORD && part < layout->fields.count) field = &layout->fields.items[part];
    if (layout->kind == LAYOUT_UNION)
        field = union_part(freezer, layout, freezer->sources.items[index] + run->offset, part);
    if (field) {
        bool is_described = layout->is_described && part == 1;
        TypeId type = is_described ? described_type(freezer, freezer->sources.items[index] + run->offset) : field->type;
        visit(freezer, index, type, run->offset + field->offset, 1);
        return;
    }
    *run = (Run){layout, run->offset + layout->size, run->count - 1, 0};
    if (!run->count) freezer->runs.count--;
}

// The first walk adds objects as it goes.
static void walk(Freezer *freezer) {
    for (size_t index = 0; index < freezer->objects.count; index++) {
        ValueObject object = freezer->objects.items[index];
        if (!object.size) continue;
        if (object.kind == OBJECT_LITERAL) {
            if (freezer->bytes) memcpy(freezer->bytes + object.start, freezer->sources.items[index], object.size);
            continue;
        }
        visit(freezer, index, object.element, 0, object.size / host_layout(freezer->evaluation, object.element)->size);
        while (freezer->runs.count) advance(freezer, index);
    }
}

static int compare_links(const void *left, const void *right) {
    uint64_t x = ((const ValueLink *)left)->at;
    uint64_t y = ((const ValueLink *)right)->at;
    return ORDER_OF(x, y);
}

static void *keep(const CteHost *host, const void *bytes, size_t size) {
    return size ? memcpy(host->keep(host->context, size), bytes, size) : NULL;
}

Value memory_freeze(Evaluation *evaluation, Pointer result) {
    const CteHost *host = &evaluation->host;
    Freezer freezer = {.evaluation = evaluation};
    Object *root = memory_find(&evaluation->memory, result.handle);
    number_of(&freezer, root, OBJECT_RESULT);
    walk(&freezer);
    // A record's fields need not be in the order of their offsets.
    if (freezer.links.count) qsort(freezer.links.items, freezer.links.count, sizeof(ValueLink), compare_links);
    if (freezer.size) {
        freezer.bytes = host->keep(host->context, freezer.size);
        walk(&freezer);
    }
    Value value = {.type = root->element, .bytes = {freezer.bytes, freezer.size}};
    value.objects.count = freezer.objects.count;
    value.objects.items = keep(host, freezer.objects.items, freezer.objects.count * sizeof(ValueObject));
    value.links.count = freezer.links.count;
    value.links.items = keep(host, freezer.links.items, freezer.links.count * sizeof(ValueLink));
    return value;
}
