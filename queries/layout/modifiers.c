#include "queries/layout/modifiers.h"

#include "queries/report/report.h"
#include "queries/types/declared.h"
#include "queries/types/required.h"
#include "queries/values/values.h"

enum { STRUCT_FIELDS = ITEM_PARTS, STRUCT_MODIFIERS, FIELD_MODIFIERS = 2 };

static const char *const SPELLINGS[MODIFIER_COUNT] = {"pack", "minAlign", "byteOffset"};

typedef struct {
    Db *db;
    ItemId item;
    bool is_valid;
    bool has_any;
} Reading;

static ModifierKind kind_of(const Node *modifier) {
    ModifierKind kind = 0;
    while (kind < MODIFIER_COUNT && !symbol_is(node_child(modifier, 0)->text, SPELLINGS[kind])) kind++;
    return kind;
}

static InstanceId check_argument(Reading *reading, const Node *modifier, ModifierKind kind) {
    Db *db = reading->db;
    InstanceId argument = header_required(db, reading->item, node_child(modifier, 1), (TypeId){0}, REQUIRED_LAYOUT);
    if (!argument.hash) return argument;
    TypeId type = body_of(db, argument).result;
    if (number_is_integer(type_number_class(db, type))) return argument;
    report(db, DIAG_INVALID_LAYOUT, value_site(db, argument), "the argument of `%s` must be an integer",
           SPELLINGS[kind]);
    report_label(db, "this is `%s`", type_show(db, type));
    return (InstanceId){0};
}

// The parser has seen to it that each is in its place, and is given once.
static Modifiers read_modifiers(Reading *reading, const Node *list) {
    Modifiers modifiers = {0};
    FOR_CHILDREN (modifier, list, 0) {
        ModifierKind kind = modifier->kind == NODE_MODIFIER ? kind_of(modifier) : MODIFIER_COUNT;
        if (kind == MODIFIER_COUNT || node_count(modifier) != 2) continue;
        modifiers.arguments[kind] = check_argument(reading, modifier, kind);
        reading->has_any = true;
        reading->is_valid &= modifiers.arguments[kind].hash != 0;
    }
    return modifiers;
}

LayoutModifiers compute_layout_modifiers(Db *db, ItemId key) {
    const Node *root = item_root(db, key);
    if (root->kind != ITEM_STRUCT) return (LayoutModifiers){.is_valid = true};
    Reading reading = {.db = db, .item = key, .is_valid = true};
    Array(Modifiers) written = {0};
    PUSH(db, &written, read_modifiers(&reading, node_child(root, STRUCT_MODIFIERS)));
    FOR_CHILDREN (field, node_child(root, STRUCT_FIELDS), 0) {
        if (field->kind != NODE_FIELD) continue;
        PUSH(db, &written, read_modifiers(&reading, node_child(field, FIELD_MODIFIERS)));
    }
    LayoutModifiers modifiers = {.is_valid = reading.is_valid};
    if (reading.has_any) KEEP(db, modifiers.written, written);
    return modifiers;
}

void layout_modifiers_fingerprint(Fingerprint *sum, const LayoutModifiers *modifiers) {
    FINGERPRINT_VALUE(sum, modifiers->is_valid);
    FINGERPRINT_SPAN(sum, modifiers->written);
}

static const char *unsuitability(Db *db, ModifierKind kind, Integer value) {
    uint64_t low = value.magnitude[0];
    bool is_huge = integer_magnitude_bits(value) >= db->platform->pointer_bits;
    if (kind == MODIFIER_BYTE_OFFSET) {
        return value.negative ? "an offset cannot be negative" : is_huge ? "no object is that large" : NULL;
    }
    if (!value.negative && (is_huge || low > db->platform->max_alignment)) {
        return db_format(db, "%s aligns to at most %u", db->platform->name, db->platform->max_alignment);
    }
    return value.negative || !low || (low & (low - 1)) ? "it must be a positive power of two" : NULL;
}

static bool evaluate_modifier(Db *db, TypeId type, const Modifiers *modifiers, ModifierKind kind, uint64_t *result) {
    if (!modifiers->arguments[kind].hash) return true;
    InstanceId argument = instance_substitute(db, modifiers->arguments[kind], type_arguments(db, type));
    Integer value;
    if (!argument.hash) return false;
    values_adopt_required(db, argument);
    if (!value_integer(db, argument, &value)) return false;
    const char *why = unsuitability(db, kind, value);
    if (why) {
        report(db, DIAG_INVALID_LAYOUT, value_site(db, argument), "`%s(%s)` is not valid in `%s`: %s", SPELLINGS[kind],
               integer_show(db_scratch(db), value).bytes, type_show(db, type), why);
    }
    *result = value.magnitude[0];
    return !why;
}

static bool placement_at(Db *db, TypeId type, size_t position, Placement *placement) {
    *placement = (Placement){.pack = UINT64_MAX, .min_align = 1};
    if (type_kind(db, type) != TYPE_STRUCT) return true;
    const LayoutModifiers *all = layout_modifiers(db, type_of(db, type)->item);
    if (!all->is_valid || position >= all->written.count) return all->is_valid;
    const Modifiers *modifiers = &all->written.items[position];
    InstanceId offset = modifiers->arguments[MODIFIER_BYTE_OFFSET];
    if (offset.hash) placement->byte_offset_site = value_site(db, offset);
    bool is_valid = evaluate_modifier(db, type, modifiers, MODIFIER_PACK, &placement->pack);
    is_valid &= evaluate_modifier(db, type, modifiers, MODIFIER_MIN_ALIGN, &placement->min_align);
    is_valid &= evaluate_modifier(db, type, modifiers, MODIFIER_BYTE_OFFSET, &placement->byte_offset);
    return is_valid;
}

bool placement_of_struct(Db *db, TypeId type, Placement *placement) {
    return placement_at(db, type, 0, placement);
}

bool placement_of_field(Db *db, TypeId type, size_t field, Placement *placement) {
    return placement_at(db, type, field + 1, placement);
}

uint64_t compute_alignment_floor(Db *db, TypeId key) {
    TypeId type = type_representation(db, key);
    const Layout *layout = target_layout(db, type);
    if (layout->kind == LAYOUT_ARRAY) return *alignment_floor(db, layout->element);
    Placement placement;
    placement_of_struct(db, type, &placement);
    uint64_t floor = placement.min_align;
    for (size_t i = 0; i < layout->fields.count; i++) {
        placement_of_field(db, type, i, &placement);
        uint64_t nested = *alignment_floor(db, layout->fields.items[i].type);
        if (placement.min_align > floor) floor = placement.min_align;
        if (nested > floor) floor = nested;
    }
    return floor;
}
