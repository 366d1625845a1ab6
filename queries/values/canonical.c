// Rebuilds a value so that each string has no owner and points to a literal of just its text. Equal values are then
// equal byte for byte, however their strings were made, and nothing ever counts references to a frozen string.
#include "queries/values/evaluation.h"

#include "queries/layout/layout.h"
#include "queries/types/declared.h"
#include "queries/values/inspect.h"

enum { STRING_OWNER = 2, OBJECT_ALIGNMENT = 16 };

// An object of the new value, and where its bytes come from.
typedef struct {
    ValueObject object;
    const uint8_t *bytes;
    const ValueObject *original; // NULL for the text of a string
} Planned;

typedef struct {
    Db *db;
    const Value *value;
    Array(Planned) objects;
    Array(ValueLink) links;
    Array(ValuePart) strings; // in the object being linked, in order
    size_t *renumbered;       // by original object, plus 1
    Map texts;                // by hash, plus 1
    uint64_t size;
} Rebuilding;

static uint64_t add_object(Rebuilding *rebuilding, Planned planned) {
    planned.object.start = (rebuilding->size + OBJECT_ALIGNMENT - 1) / OBJECT_ALIGNMENT * OBJECT_ALIGNMENT;
    rebuilding->size = planned.object.start + planned.object.size;
    PUSH(rebuilding->db, &rebuilding->objects, planned);
    return rebuilding->objects.count - 1;
}

static uint64_t renumber(Rebuilding *rebuilding, uint64_t index) {
    const ValueObject *original = &rebuilding->value->objects.items[index];
    if (!rebuilding->renumbered[index]) {
        Planned planned = {*original, rebuilding->value->bytes.items + original->start, original};
        rebuilding->renumbered[index] = add_object(rebuilding, planned) + 1;
    }
    return rebuilding->renumbered[index] - 1;
}

static uint64_t literal_of(Rebuilding *rebuilding, Text text) {
    uint64_t *known =
        map_slot(db_scratch(rebuilding->db), &rebuilding->texts, hash_bytes(text.bytes, text.size, 0) | 1);
    if (*known) {
        const Planned *planned = &rebuilding->objects.items[*known - 1];
        if (text_equal(text, (Text){(const char *)planned->bytes, planned->object.size})) return *known - 1;
    }
    Planned planned = {{.kind = OBJECT_LITERAL, .size = text.size}, (const uint8_t *)text.bytes, NULL};
    *known = add_object(rebuilding, planned) + 1;
    return *known - 1;
}

static bool holds_link(const Value *value, uint64_t start, uint64_t size) {
    size_t index = value_link_index(value, start);
    return index < value->links.count && value->links.items[index].at - start < size;
}

static void find_strings(Rebuilding *rebuilding, ValuePart part, uint64_t count) {
    Db *db = rebuilding->db;
    const Layout *layout = evaluator_layout(db, part.type);
    if (!layout->has_pointers || !holds_link(part.value, part.at, layout->size * count)) return;
    TypeId representation = type_representation(db, part.type);
    for (uint64_t i = 0; i < count; i++, part.at += layout->size) {
        if (type_is(db, representation, CORE_STRING)) {
            PUSH(db, &rebuilding->strings, part);
        } else if (layout->kind == LAYOUT_ARRAY) {
            find_strings(rebuilding, (ValuePart){part.value, part.at, layout->element}, layout->length);
        } else if (layout->kind == LAYOUT_UNION) {
            uint64_t payload = part_unsigned(db, part_field(db, part, 0)) + 1;
            if (payload < layout->fields.count) find_strings(rebuilding, part_field(db, part, payload), 1);
        } else if (layout->kind == LAYOUT_RECORD && !(shape_of(db, representation)->flags & SHAPE_OVERLAPPING)) {
            for (size_t k = 0; k < layout->fields.count; k++) find_strings(rebuilding, part_field(db, part, k), 1);
        }
    }
}

// Says whether the link, which lies in the string, is still needed. Spare capacity may hold a string that has ended.
static bool relink_string(Rebuilding *rebuilding, ValuePart string, ValueLink *link) {
    Text text;
    if (!part_text(rebuilding->db, string, &text) || !text.size || link->at != string.at) return false;
    *link = (ValueLink){link->at, LINK_OBJECT, literal_of(rebuilding, text), 0};
    return true;
}

static void link_object(Rebuilding *rebuilding, Planned planned) {
    Db *db = rebuilding->db;
    const Value *value = rebuilding->value;
    const ValueObject *original = planned.original;
    uint64_t stride = original->element.hash ? evaluator_layout(db, original->element)->size : 0;
    rebuilding->strings.count = 0;
    if (stride)
        find_strings(rebuilding, (ValuePart){value, original->start, original->element}, original->size / stride);

    const ValuePart *strings = rebuilding->strings.items;
    size_t next = 0;
    for (size_t i = value_link_index(value, original->start); i < value->links.count; i++) {
        ValueLink link = value->links.items[i];
        if (link.at >= original->start + original->size) break;
        while (next < rebuilding->strings.count && part_field(db, strings[next], STRING_OWNER).at < link.at) next++;
        if (next < rebuilding->strings.count && strings[next].at <= link.at) {
            if (!relink_string(rebuilding, strings[next], &link)) continue;
        } else if (link.kind == LINK_OBJECT) {
            link.target = renumber(rebuilding, link.target);
        }
        link.at += planned.object.start - original->start;
        PUSH(db, &rebuilding->links, link);
    }
}

Value value_keep_canonical(Db *db, const Value *value) {
    Rebuilding rebuilding = {
        .db = db, .value = value, .renumbered = ARENA_NEW(db_scratch(db), size_t, value->objects.count)};
    renumber(&rebuilding, 0);
    for (size_t i = 0; i < rebuilding.objects.count; i++) {
        if (rebuilding.objects.items[i].original) link_object(&rebuilding, rebuilding.objects.items[i]);
    }

    uint8_t *bytes = engine_keep(db->engine, NULL, rebuilding.size);
    ValueObject *objects = engine_keep(db->engine, NULL, rebuilding.objects.count * sizeof *objects);
    for (size_t i = 0; i < rebuilding.objects.count; i++) {
        const Planned *planned = &rebuilding.objects.items[i];
        objects[i] = planned->object;
        if (planned->object.size) memcpy(bytes + planned->object.start, planned->bytes, planned->object.size);
    }
    Value kept = {value->type, {bytes, rebuilding.size}, {objects, rebuilding.objects.count}, {0}};
    KEEP(db, kept.links, rebuilding.links);
    return kept;
}
