#include "queries/layout/describe.h"

#include "queries/foreign/foreign.h"
#include "queries/layout/layout.h"
#include "queries/types/declared.h"
#include "queries/types/registers/registers.h"

typedef struct {
    Db *db;
    Arena *arena;
    Array(LayoutPart) parts;
} Describing;

static Text shown(const Describing *describing, TypeId type) {
    return text_copy(describing->arena, text_of(type_show(describing->db, type)));
}

static const char *field_name(Db *db, TypeId type, size_t index) {
    switch (type_kind(db, type)) {
    case TYPE_UNION: return index ? db_spelling(db, shape_of(db, type)->parts.items[index - 1].name) : "tag";
    case TYPE_SLICE:
    case TYPE_VARIADIC: return index ? "length" : "data";
    case TYPE_REFERENCE: return index ? "table" : "data";
    case TYPE_FUNCTION: return index ? "environment" : "code";
    case TYPE_PACK: return db_format(db, "%zu", index);
    default: return db_spelling(db, shape_of(db, type)->parts.items[index].name);
    }
}

static void add_part(Describing *describing, const char *name, TypeId type, LayoutPart part) {
    part.name = text_copy(describing->arena, text_of(name));
    part.type = shown(describing, type);
    ARRAY_PUSH(describing->arena, &describing->parts, part);
}

static void add_fields(Describing *describing, TypeId type, const Layout *layout) {
    Db *db = describing->db;
    for (size_t i = 0; i < layout->fields.count; i++) {
        FieldLayout field = layout->fields.items[i];
        LayoutPart part = {.offset = field.offset, .size = target_layout(db, field.type)->size};
        if (layout->bits.count && c_field_is_bitfield(db, type, i)) {
            BitPlacement bits = layout->bits.items[i];
            if (!bits.width) continue;
            part = (LayoutPart){
                .offset = field.offset, .size = bit_placement_bytes(bits), .first_bit = bits.first, .bits = bits.width};
        }
        add_part(describing, field_name(db, type, i), field.type, part);
    }
}

static void add_register_fields(Describing *describing, TypeId type, const Layout *layout) {
    Db *db = describing->db;
    const RegisterLayout *fields = register_layout(db, type_of(db, type)->item);
    for (size_t i = 0; i < fields->fields.count; i++) {
        RegisterField field = fields->fields.items[i];
        add_part(describing, field_name(db, type, i), field.type,
                 (LayoutPart){.size = layout->size, .first_bit = field.offset, .bits = field.width});
    }
}

LayoutDescription layout_describe(Db *db, TypeId type, Arena *arena) {
    type = type_substitute(db, type, NO_TYPES);
    const Layout *layout = target_layout(db, type);
    if (layout->kind == LAYOUT_FAILED) return (LayoutDescription){0};
    Describing describing = {.db = db, .arena = arena};
    TypeId underlying = type_underlying(db, type);
    if (type_kind(db, underlying) == TYPE_REGISTER) {
        add_register_fields(&describing, underlying, layout);
    } else {
        add_fields(&describing, type_representation(db, type), layout);
    }
    return (LayoutDescription){
        .platform = db->platform,
        .type = shown(&describing, type),
        .size = layout->size,
        .alignment = layout->alignment,
        .parts = {describing.parts.items, describing.parts.count},
        .element = layout->kind == LAYOUT_ARRAY ? shown(&describing, layout->element) : TEXT(""),
        .length = layout->length,
    };
}
