#include "queries/types/signature.h"

InstanceId instance_make(Db *db, Instance head, TypeList arguments) {
    FOR_EACH (argument, arguments) {
        if (!argument->hash) return (InstanceId){0};
    }
    head.count = arguments.count;
    if (!arguments.count) return (InstanceId){db_intern(db, &head, sizeof head)};
    size_t size = sizeof head + (arguments.count * sizeof(TypeId));
    char *record = arena_alloc(db_scratch(db), size);
    memcpy(record, &head, sizeof head);
    memcpy(record + sizeof head, arguments.items, size - sizeof head);
    return (InstanceId){db_intern(db, record, size)};
}

InstanceId instance_of_item(Db *db, ItemId item, TypeList arguments) {
    return instance_make(db, (Instance){.item = item}, arguments);
}

InstanceId instance_of_core(Db *db, const char *name, TypeList arguments) {
    return instance_of_item(db, core_item(db, name), arguments);
}

const Instance *instance_of(Db *db, InstanceId instance) {
    return db_interned(db, instance.hash);
}

ItemList instance_devices(Db *db, InstanceId instance) {
    const Instance *head = instance_of(db, instance);
    if (head->kind != INSTANCE_ITEM || !head->expression) return (ItemList){0};
    Text bytes = interned_bytes(&db->interner, head->expression);
    return (ItemList){(const void *)bytes.bytes, bytes.size / sizeof(ItemId)};
}

bool instance_is_generic(Db *db, InstanceId instance) {
    TypeList arguments = instance_arguments(db, instance);
    FOR_EACH (argument, arguments) {
        if (type_is_generic(db, *argument)) return true;
    }
    return false;
}

uint32_t instance_depth(Db *db, InstanceId instance) {
    uint32_t depth = 0;
    TypeList arguments = instance_arguments(db, instance);
    FOR_EACH (argument, arguments) {
        if (type_of(db, *argument)->depth > depth) depth = type_of(db, *argument)->depth;
    }
    return depth;
}

InstanceId instance_substitute(Db *db, InstanceId instance, TypeList arguments) {
    if (!instance.hash || !instance_of(db, instance)->count) return instance;
    const Instance *old = instance_of(db, instance);
    TypeId *replaced = ARENA_NEW(db_scratch(db), TypeId, old->count);
    for (size_t i = 0; i < old->count; i++) replaced[i] = type_substitute(db, old->arguments[i], arguments);
    return instance_make(db, *old, (TypeList){replaced, old->count});
}

InstanceId instance_definition(Db *db, InstanceId instance) {
    const Instance *old = instance_of(db, instance);
    if (!old->lambda && !old->count) return instance;
    Instance head = *old;
    head.lambda = 0;
    bool has_pack =
        old->kind == INSTANCE_ITEM && old->count && type_kind(db, old->arguments[old->count - 1]) == TYPE_PACK;
    return instance_make(db, head, has_pack ? instance_arguments(db, instance) : NO_TYPES);
}
