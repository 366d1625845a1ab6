// The evaluator's memory: a table of objects, and abstract pointers into them. A pointer holds no host address and is
// validated on every access, so whatever bytes a program makes one from, it reaches its own objects or nothing.
// The table owns the objects' bytes, except those that it borrows from the IR and from finished values.
#pragma once

#include "cte/bytecode/bytecode.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrow value is the first bytes of its cell");

typedef struct {
    uint64_t handle; // the object's index, and above it the object's generation
    uint64_t offset;
} Pointer;

_Static_assert(sizeof(Pointer) == EVALUATOR_POINTER_SIZE, "layouts leave this much room for a pointer");

#define ONE_GENERATION ((uint64_t)1 << 32)
// Object 0 has no bytes. Two of its generations stand for null, and for target addresses, which are in the offset.
#define NULL_HANDLE 0
#define ADDRESS_HANDLE ONE_GENERATION

typedef enum {
    STORAGE_ENDED,
    STORAGE_RESULT,
    STORAGE_SLOT,
    STORAGE_ALLOCATED,
    STORAGE_LITERAL,
    STORAGE_FUNCTION,
    STORAGE_UNREAD_STATIC, // it has no bytes until the first access, which asks the host
    STORAGE_STATIC,
    STORAGE_FROZEN, // allocated by the evaluation of a static
} Storage;

typedef struct {
    uint64_t handle;
    uint8_t *bytes;
    uint64_t size;
    uint64_t writable_size; // `size` or 0
    union {
        TypeId element;      // of the result, and of allocated and frozen storage
        InstanceId instance; // of a function or a static
    };
    uint32_t next;   // the next slot of the same call, or the next ended object
    uint32_t number; // while freezing: 1 + its index in the value
    uint64_t owner;  // of a slot: its cell in the stack
    uint8_t storage; // Storage
    bool owns_bytes;
} Object;

typedef struct {
    Object *objects;
    uint64_t mask; // the capacity is a power of two, and objects past `count` are zeroed
    uint32_t count;
    uint32_t ended; // the first object that can be reused
} Memory;

// The object that a handle names, unless it has ended or never was. Making an object moves the others.
static inline Object *memory_find(const Memory *memory, uint64_t handle) {
    Object *object = &memory->objects[handle & memory->mask];
    return object->handle == handle && object->storage != STORAGE_ENDED ? object : NULL;
}

// The common case of memory_access. It declines what is invalid, and also unread statics and the ends of objects.
static inline bool memory_reach(const Memory *memory, Pointer pointer, uint64_t size, bool writes, uint8_t **bytes) {
    const Object *object = &memory->objects[pointer.handle & memory->mask];
    uint64_t limit = writes ? object->writable_size : object->size;
    if (__builtin_expect(object->handle != pointer.handle, 0)) return false;
    if (__builtin_expect(pointer.offset >= limit, 0)) return false;
    if (__builtin_expect(size > limit - pointer.offset, 0)) return false;
    *bytes = object->bytes + pointer.offset;
    return true;
}

// Frames are not cleared, so a slot's cell may hold anything. But only that slot can be live and have it as its owner.
static inline bool memory_is_reserved(const Memory *memory, uint64_t handle, uint64_t owner) {
    const Object *object = &memory->objects[handle & memory->mask];
    return object->handle == handle && object->storage == STORAGE_SLOT && object->owner == owner;
}

void memory_start(Memory *memory);
void memory_destroy(Memory *memory);

// The functions that take the evaluation may fail it (machine/evaluation.h).

// A read-only object, with no bytes until the caller gives it some.
Object *memory_new_object(Evaluation *evaluation, Storage storage);
Pointer memory_new_literal(Evaluation *evaluation, const uint8_t *bytes, uint64_t size);
// Zeroed and writable.
Pointer memory_allocate(Evaluation *evaluation, Storage storage, TypeId element, uint64_t size);
void memory_free(Evaluation *evaluation, Pointer pointer);
// Makes the cells at `home`, in the running call's frame, point to that slot's storage.
void memory_reserve(Evaluation *evaluation, Cell *home, uint64_t size);
// Ends a call's slots, given the index of the last.
void memory_end_slots(Evaluation *evaluation, uint32_t last);

uint8_t *memory_access(Evaluation *evaluation, Pointer pointer, uint64_t size, bool writes);

// statics.c. The one pointer to a static or a function, which asks the host nothing.
Pointer memory_name(Evaluation *evaluation, Storage storage, InstanceId instance);
// The same for a static whose address the code takes. That depends on its value, so it can close a cycle.
Pointer memory_name_static(Evaluation *evaluation, InstanceId instance);
// If `pointer` is into a static that is still unread, fetches its value.
void memory_read_static(Evaluation *evaluation, Pointer pointer);

// freeze.c. The finished value, in memory from the host.
Value memory_freeze(Evaluation *evaluation, Pointer result);
