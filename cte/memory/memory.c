#include "cte/machine/evaluation.h"

#include <stdlib.h>

// Small objects all have SMALL_SIZE bytes, which stay with the entry when one ends. So most slots cost no allocation.
enum { FIRST_CAPACITY = 4, SMALL_SIZE = 64, OBJECT_OVERHEAD = 64 };

void memory_start(Memory *memory) {
    *memory = (Memory){.objects = heap_zeroed(FIRST_CAPACITY, sizeof(Object)), .mask = FIRST_CAPACITY - 1, .count = 1};
}

static void drop_bytes(Object *object) {
    if (object->owns_bytes) free(object->bytes);
    object->bytes = NULL;
    object->owns_bytes = false;
}

void memory_destroy(Memory *memory) {
    for (uint32_t i = 0; i < memory->count; i++) drop_bytes(&memory->objects[i]);
    free(memory->objects);
}

static __attribute__((noinline)) Object *add_entry(Evaluation *evaluation) {
    Memory *memory = &evaluation->memory;
    if (memory->count == UINT32_MAX) evaluation_exceed(evaluation, BUDGET_MEMORY);
    size_t capacity = memory->mask + 1;
    if (memory->count == capacity) {
        memory->objects = heap_resize(memory->objects, 2 * capacity * sizeof(Object));
        memset(memory->objects + capacity, 0, capacity * sizeof(Object));
        memory->mask = 2 * capacity - 1;
    }
    Object *object = &memory->objects[memory->count];
    object->handle = ONE_GENERATION + memory->count++;
    return object;
}

static inline Object *take_entry(Evaluation *evaluation, Storage storage) {
    Memory *memory = &evaluation->memory;
    Object *object = memory->ended ? &memory->objects[memory->ended] : add_entry(evaluation);
    memory->ended = object->next;
    object->storage = storage;
    return object;
}

Object *memory_new_object(Evaluation *evaluation, Storage storage) {
    Object *object = take_entry(evaluation, storage);
    drop_bytes(object);
    object->element = (TypeId){0};
    return object;
}

Pointer memory_new_literal(Evaluation *evaluation, const uint8_t *bytes, uint64_t size) {
    Object *object = memory_new_object(evaluation, STORAGE_LITERAL);
    object->bytes = (uint8_t *)bytes;
    object->size = size;
    return (Pointer){object->handle, 0};
}

static inline __attribute__((always_inline)) Object *new_storage(Evaluation *evaluation, Storage storage,
                                                                 uint64_t size) {
    // The result has a budget of its own.
    if (storage != STORAGE_RESULT) {
        evaluation_charge_memory(evaluation, size > UINT64_MAX - OBJECT_OVERHEAD ? size : size + OBJECT_OVERHEAD);
    }
    evaluation_charge_steps(evaluation, size / BYTES_PER_STEP);
    Object *object = take_entry(evaluation, storage);
    if (size > SMALL_SIZE) drop_bytes(object);
    if (object->owns_bytes)
        memset(object->bytes, 0, SMALL_SIZE);
    else
        object->bytes = heap_zeroed(1, size > SMALL_SIZE ? size : SMALL_SIZE);
    object->owns_bytes = true;
    object->size = object->writable_size = size;
    return object;
}

static void end_storage(Evaluation *evaluation, Object *object) {
    evaluation->bytes_used -= object->size + OBJECT_OVERHEAD;
    if (object->size > SMALL_SIZE) drop_bytes(object);
    object->handle += ONE_GENERATION;
    object->storage = STORAGE_ENDED;
    object->size = object->writable_size = 0;
    // An entry that has run out of generations is not reused.
    if (object->handle < ONE_GENERATION) return;
    object->next = evaluation->memory.ended;
    evaluation->memory.ended = (uint32_t)object->handle;
}

Pointer memory_allocate(Evaluation *evaluation, Storage storage, TypeId element, uint64_t size) {
    Object *object = new_storage(evaluation, storage, size);
    object->element = element;
    return (Pointer){object->handle, 0};
}

void memory_free(Evaluation *evaluation, Pointer pointer) {
    if (pointer.handle == NULL_HANDLE && !pointer.offset) return;
    Object *object = memory_find(&evaluation->memory, pointer.handle);
    if (!object || object->storage != STORAGE_ALLOCATED || pointer.offset) {
        evaluation_fail(evaluation, CTE_BAD_ACCESS, TEXT("a release of storage that has ended or was not allocated"));
    }
    end_storage(evaluation, object);
}

void memory_reserve(Evaluation *evaluation, Cell *home, uint64_t size) {
    uint64_t owner = (uint64_t)(home - evaluation->stack);
    if (!memory_is_reserved(&evaluation->memory, home[0], owner)) {
        Object *object = new_storage(evaluation, STORAGE_SLOT, size);
        object->owner = owner;
        object->next = evaluation->call->last_slot;
        evaluation->call->last_slot = (uint32_t)object->handle;
        home[0] = object->handle;
    }
    home[1] = 0;
}

void memory_end_slots(Evaluation *evaluation, uint32_t last) {
    while (last) {
        Object *object = &evaluation->memory.objects[last];
        last = object->next;
        end_storage(evaluation, object);
    }
}

uint8_t *memory_access(Evaluation *evaluation, Pointer pointer, uint64_t size, bool writes) {
    if (pointer.handle == ADDRESS_HANDLE) evaluation_fail(evaluation, CTE_FORBIDDEN, TEXT("access to target memory"));
    if (pointer.handle == NULL_HANDLE)
        evaluation_fail(evaluation, CTE_BAD_ACCESS, TEXT("an access through a null pointer"));
    memory_read_static(evaluation, pointer);
    const Object *object = memory_find(&evaluation->memory, pointer.handle);
    if (!object) evaluation_fail(evaluation, CTE_BAD_ACCESS, TEXT("an access to storage that has ended"));
    if (pointer.offset >= object->size || size > object->size - pointer.offset) {
        evaluation_fail(evaluation, CTE_BAD_ACCESS, TEXT("an access that is out of range"));
    }
    if (writes && !object->writable_size)
        evaluation_fail(evaluation, CTE_BAD_ACCESS, TEXT("a write to immutable storage"));
    return object->bytes + pointer.offset;
}
