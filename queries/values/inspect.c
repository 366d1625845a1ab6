#include "queries/values/inspect.h"

#include "queries/ir/instance_ir.h"
#include "queries/layout/layout.h"
#include "queries/types/declared.h"

ValuePart part_field(Db *db, ValuePart part, size_t field) {
    const Layout *layout = evaluator_layout(db, part.type);
    INVARIANT(field < layout->fields.count);
    const ValueLink *table = layout->is_described && field == 1 ? part_link(part) : NULL;
    TypeId type =
        table && table->kind == LINK_FUNCTION ? ir_error_contents(db, (InstanceId){table->target}) : (TypeId){0};
    if (!type.hash) type = layout->fields.items[field].type;
    return (ValuePart){part.value, part.at + layout->fields.items[field].offset, type};
}

ValuePart part_element(Db *db, ValuePart first, TypeId element, uint64_t index) {
    return (ValuePart){first.value, first.at + index * evaluator_layout(db, element)->size, element};
}

Integer part_integer(Db *db, ValuePart part) {
    return integer_from_bytes(part_bytes(part), type_scalar(db, part.type));
}

uint64_t part_unsigned(Db *db, ValuePart part) {
    return part_integer(db, part).magnitude[0];
}

size_t value_link_index(const Value *value, uint64_t at) {
    size_t low = 0;
    size_t high = value->links.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (value->links.items[middle].at < at) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const ValueLink *part_link(ValuePart pointer) {
    size_t index = value_link_index(pointer.value, pointer.at);
    if (index == pointer.value->links.count) return NULL;
    const ValueLink *link = &pointer.value->links.items[index];
    return link->at == pointer.at ? link : NULL;
}

ValuePart part_follow(Db *db, ValuePart pointer, TypeId type, uint64_t count) {
    const ValueLink *link = part_link(pointer);
    const Value *value = pointer.value;
    if (!link || (link->kind != LINK_OBJECT && link->kind != LINK_STATIC)) return (ValuePart){0};
    if (link->kind == LINK_STATIC) {
        InstanceId target = {link->target};
        if (value_requirement(db, target) == REQUIRED_MUTABLE_STATIC) return (ValuePart){0};
        value = static_value(db, target);
    }
    const Layout *layout = evaluator_layout(db, type);
    if (!value->type.hash || layout->kind == LAYOUT_FAILED) return (ValuePart){0};
    const ValueObject *object = &value->objects.items[link->kind == LINK_OBJECT ? link->target : 0];
    if (link->addend > object->size) return (ValuePart){0};
    if (layout->size && count > (object->size - link->addend) / layout->size) return (ValuePart){0};
    return (ValuePart){value, object->start + link->addend, type};
}

bool part_text(Db *db, ValuePart string, Text *text) {
    *text = TEXT("");
    uint64_t size = part_unsigned(db, part_field(db, string, 1));
    if (!size) return true;
    ValuePart data = part_follow(db, part_field(db, string, 0), PRIMITIVE(TYPE_BYTE), size);
    if (data.value) *text = (Text){(const char *)part_bytes(data), size};
    return data.value;
}

bool type_is_collection(Db *db, TypeId type) {
    CoreType core = type_of(db, type)->core;
    return core >= CORE_DYNAMIC_ARRAY && core <= CORE_BOUNDED_SET;
}

ValuePart part_named(Db *db, ValuePart part, const char *name) {
    int field = shape_find(shape_of(db, part.type), db_symbol(db, text_of(name)));
    INVARIANT(field >= 0);
    return part_field(db, part, (size_t)field);
}

uint64_t part_collection_length(Db *db, ValuePart collection) {
    if (type_is_set(db, collection.type)) collection = part_named(db, collection, "_Members");
    return part_unsigned(db, part_named(db, collection, "_Length"));
}

ValueParts part_entries(Db *db, ValuePart collection) {
    ValueParts entries = {0};
    uint64_t length = part_collection_length(db, collection);
    if (!length) return entries;
    ValuePart map = type_is_set(db, collection.type) ? part_named(db, collection, "_Members") : collection;
    TypeId entry = type_core(db, CORE_ENTRY, (TypeList){type_of(db, map.type)->arguments, 2});
    ValuePart first;
    if (type_is(db, map.type, CORE_BOUNDED_MAP)) {
        first = part_named(db, map, "_Entries");
    } else {
        ValuePart store = part_named(db, map, "_Store");
        ValuePart table = part_follow(db, store, type_argument(db, store.type, 0), 1);
        if (!table.value) return entries;
        first =
            part_follow(db, part_named(db, table, "Entries"), entry, part_unsigned(db, part_named(db, table, "Used")));
    }
    for (uint64_t i = 0; first.value && entries.count < length; i++) {
        ValuePart slot = part_element(db, first, entry, i);
        if (part_unsigned(db, part_named(db, slot, "Next")) != UINT32_MAX) PUSH(db, &entries, slot);
    }
    return entries;
}
