// Brings finished values into an evaluation. That is charged to no budget, so a static costs the same whatever it is.
#include "cte/machine/evaluation.h"

Pointer memory_name(Evaluation *evaluation, Storage storage, InstanceId instance) {
    Question question = storage == STORAGE_FUNCTION ? ASK_FUNCTION_ADDRESS : ASK_STATIC_ADDRESS;
    Answer answer = answers_find(&evaluation->answers, question, instance.hash);
    if (!answer.handle) {
        Object *object = memory_new_object(evaluation, storage);
        object->instance = instance;
        answer.handle = object->handle;
        answers_add(&evaluation->answers, question, instance.hash, answer);
    }
    return (Pointer){answer.handle, 0};
}

static Pointer pointer_for(Evaluation *evaluation, const ValueLink *link, const uint64_t *handles) {
    InstanceId instance = {link->target};
    Pointer pointer = {.offset = link->addend};
    switch ((LinkKind)link->kind) {
    case LINK_OBJECT: pointer.handle = handles[link->target]; break;
    case LINK_STATIC: pointer.handle = memory_name(evaluation, STORAGE_UNREAD_STATIC, instance).handle; break;
    case LINK_FUNCTION: pointer.handle = memory_name(evaluation, STORAGE_FUNCTION, instance).handle; break;
    case LINK_ADDRESS: pointer.handle = ADDRESS_HANDLE; break;
    case LINK_DANGLING: pointer.handle = ADDRESS_HANDLE + ONE_GENERATION; break;
    }
    return pointer;
}

// An object is shared with the value, unless it holds pointers, which differ from one evaluation to the next.
static void add_links(Evaluation *evaluation, const Value *value, const uint64_t *handles) {
    const ValueObject *holder = value->objects.items;
    FOR_EACH (link, value->links) {
        while (link->at >= holder->start + holder->size) holder++;
        Pointer pointer = pointer_for(evaluation, link, handles);
        Object *object = memory_find(&evaluation->memory, handles[holder - value->objects.items]);
        if (!object->owns_bytes) {
            object->bytes = memcpy(heap_alloc(object->size), object->bytes, object->size);
            object->owns_bytes = true;
        }
        memcpy(object->bytes + (link->at - holder->start), &pointer, sizeof pointer);
    }
}

static void import(Evaluation *evaluation, const Value *value, uint64_t handle) {
    uint64_t *handles = value->links.count ? ARENA_NEW(&evaluation->arena, uint64_t, value->objects.count) : &handle;
    size_t count = value->links.count ? value->objects.count : 1;
    for (size_t i = 0; i < count; i++) {
        const ValueObject *source = &value->objects.items[i];
        Storage storage = source->kind == OBJECT_LITERAL ? STORAGE_LITERAL : STORAGE_FROZEN;
        Object *object = i ? memory_new_object(evaluation, storage) : memory_find(&evaluation->memory, handle);
        if (i)
            object->element = source->element;
        else
            object->storage = STORAGE_STATIC;
        if (source->size) object->bytes = (uint8_t *)value->bytes.items + source->start;
        object->size = source->size;
        handles[i] = object->handle;
    }
    add_links(evaluation, value, handles);
}

static void fetch(Evaluation *evaluation, Pointer pointer, bool is_accessed) {
    const Object *object = memory_find(&evaluation->memory, pointer.handle);
    if (!object || object->storage != STORAGE_UNREAD_STATIC) return;
    CteStatic answer = evaluation->host.static_value(evaluation->host.context, object->instance);
    if (answer.is_mutable && !is_accessed) return;
    if (answer.is_mutable)
        evaluation_stop(evaluation, (CteResult){.status = CTE_MUTABLE_STATIC, .instance = object->instance});
    if (!answer.value || !answer.value->objects.count) evaluation_fail(evaluation, CTE_DEPENDENCY_FAILED, TEXT(""));
    import(evaluation, answer.value, pointer.handle);
}

Pointer memory_name_static(Evaluation *evaluation, InstanceId instance) {
    Pointer pointer = memory_name(evaluation, STORAGE_UNREAD_STATIC, instance);
    fetch(evaluation, pointer, false);
    return pointer;
}

void memory_read_static(Evaluation *evaluation, Pointer pointer) {
    fetch(evaluation, pointer, true);
}
