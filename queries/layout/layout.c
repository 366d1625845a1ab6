// Both layouts of every type. They differ in pointers, in alignments, and in that only the target's obeys modifiers.
#include "queries/layout/modifiers.h"

#include "core/base/rounding.h"
#include "queries/foreign/foreign.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"

#include <inttypes.h>

// The evaluator's sizes stop growing here. No budget allows such an object, and the target's layout decides validity.
#define EVALUATOR_SIZE_CEILING ((uint64_t)1 << 62)

typedef struct {
    Db *db;
    TypeId type;
    bool for_target;
    Layout layout; // so far
    Array(FieldLayout) fields;
    Array(BitPlacement) bits;
    unsigned spare_bits; // of the last byte, after a bitfield
    TypeId too_large;
} Arranging;

static uint64_t larger(uint64_t left, uint64_t right) {
    return left > right ? left : right;
}

static uint64_t size_limit(Db *db) {
    return ((uint64_t)1 << (db->platform->pointer_bits - 1)) - 1;
}

static bool is_users_declaration(Db *db, TypeId type) {
    TypeKind kind = type_kind(db, type);
    return kind >= TYPE_STRUCT && kind <= TYPE_REGISTER && !item_in_library(db, type_of(db, type)->item);
}

static void report_too_large(Db *db, TypeId type, Site site, bool is_written) {
    (is_written ? report : report_symptom)(db, DIAG_TYPE_TOO_LARGE, site, "the type `%s` is too large",
                                           type_show(db, type));
    report_note(db, "on %s no object may exceed %" PRIu64 " bytes", db->platform->name, size_limit(db));
}

static bool set_size(Arranging *arranging, uint64_t size) {
    if (!arranging->for_target) {
        size = size < EVALUATOR_SIZE_CEILING ? size : EVALUATOR_SIZE_CEILING;
    } else if (size > size_limit(arranging->db)) {
        arranging->too_large = arranging->type;
        return false;
    }
    arranging->layout.size = size;
    return true;
}

// NULL if it has none.
static const Layout *part_layout(Arranging *arranging, TypeId part) {
    Db *db = arranging->db;
    if (!part.hash) return NULL;
    const Layout *layout = (arranging->for_target ? target_layout : evaluator_layout)(db, part);
    arranging->layout.has_pointers |= layout->has_pointers;
    if (layout->kind != LAYOUT_FAILED) return layout;
    // In the user's own declaration, the part is written at a place that reports its size.
    if (!is_users_declaration(db, arranging->type)) arranging->too_large = layout->element;
    // A type with checks of its own is not adopted too, which would make a chain of them quadratic.
    if (!is_users_declaration(db, part) || type_of(db, part)->count || (shape_of(db, part)->flags & SHAPE_OPAQUE)) {
        report_adopt(db, (arranging->for_target ? target_layout_ref : evaluator_layout_ref)(db, part));
    }
    return NULL;
}

static bool arrange_scalar(Arranging *arranging, Scalar scalar) {
    const Platform *platform = arranging->db->platform;
    uint32_t size = scalar_bits(scalar) / 8;
    if (scalar == SCALAR_POINTER) size = arranging->for_target ? platform->pointer_bits / 8 : EVALUATOR_POINTER_SIZE;
    uint32_t most = arranging->for_target ? platform->scalar_alignment : EVALUATOR_POINTER_ALIGNMENT;
    arranging->layout = (Layout){.kind = LAYOUT_SCALAR,
                                 .scalar = (uint8_t)scalar,
                                 .has_pointers = scalar == SCALAR_POINTER,
                                 .alignment = size < most ? size : most,
                                 .size = size};
    return true;
}

static bool suits_offset(const Arranging *arranging, const Placement *field, uint64_t alignment) {
    Db *db = arranging->db;
    if (field->byte_offset % alignment) {
        report(db, DIAG_INVALID_LAYOUT, field->byte_offset_site,
               "offset %" PRIu64 " in `%s` is not a multiple of the field's alignment, %" PRIu64, field->byte_offset,
               type_show(db, arranging->type), alignment);
        report_help(db, "choose an aligned offset, or lower the alignment with `pack`");
    } else if (field->byte_offset < arranging->layout.size) {
        report(db, DIAG_INVALID_LAYOUT, field->byte_offset_site,
               "offset %" PRIu64 " in `%s` is before the end of the previous field, at %" PRIu64, field->byte_offset,
               type_show(db, arranging->type), arranging->layout.size);
        report_note(db, "fields are never reordered, and never overlap");
    } else {
        return true;
    }
    return false;
}

static bool add_field(Arranging *arranging, TypeId type, uint64_t pack, bool overlaps) {
    Db *db = arranging->db;
    const Layout *part = part_layout(arranging, type);
    Placement field = {0};
    if (!part) return false;
    if (arranging->for_target && !placement_of_field(db, arranging->type, arranging->fields.count, &field))
        return false;
    uint64_t alignment = part->alignment > pack ? larger(pack, *alignment_floor(db, type)) : part->alignment;
    alignment = larger(alignment, field.min_align);
    uint64_t offset = overlaps ? 0 : round_up(arranging->layout.size, alignment);
    if (field.byte_offset_site.item.hash) {
        if (!suits_offset(arranging, &field, alignment)) return false;
        offset = field.byte_offset;
    }
    PUSH(db, &arranging->fields, (FieldLayout){type, offset});
    arranging->layout.alignment = (uint32_t)larger(arranging->layout.alignment, alignment);
    arranging->spare_bits = 0;
    return set_size(arranging, larger(arranging->layout.size, offset + part->size));
}

// A bitfield follows the one before it, unless it would then straddle a unit of its type's size in an unpacked struct.
// One of no width ends the unit. An unnamed one adds to the alignment only on Arm.
static bool add_bitfield(Arranging *arranging, TypeId type, uint64_t pack, bool overlaps) {
    Db *db = arranging->db;
    size_t index = arranging->fields.count;
    const Layout *part = part_layout(arranging, type);
    const BitfieldWidth *width = bitfield_width(db, (FieldKey){type_of(db, arranging->type)->item, index});
    if (!part || !width->is_valid) return false;
    unsigned first = overlaps ? 0 : (8 - arranging->spare_bits) % 8;
    uint64_t offset = overlaps ? 0 : arranging->layout.size - (first != 0);
    bool straddles = pack == UINT64_MAX && offset % part->alignment * 8 + first + width->bits > part->size * 8;
    if (straddles || !width->bits) {
        offset = round_up(offset + (first != 0), part->alignment);
        first = 0;
    }
    bool is_arm = db->platform->abi == ABI_AAPCS32 || db->platform->abi == ABI_AAPCS64;
    if (is_arm || !c_field_is_unnamed(db, arranging->type, index)) {
        uint64_t alignment = width->bits && part->alignment > pack ? pack : part->alignment;
        arranging->layout.alignment = (uint32_t)larger(arranging->layout.alignment, alignment);
    }
    BitPlacement bits = {(uint8_t)first, (uint8_t)width->bits};
    while (arranging->bits.count < type_part_count(db, arranging->type)) PUSH(db, &arranging->bits, (BitPlacement){0});
    arranging->bits.items[index] = bits;
    arranging->spare_bits = (8 - (first + width->bits) % 8) % 8;
    PUSH(db, &arranging->fields, (FieldLayout){type, offset});
    return set_size(arranging, larger(arranging->layout.size, offset + bit_placement_bytes(bits)));
}

static bool pad_tail(Arranging *arranging) {
    return set_size(arranging, round_up(arranging->layout.size, arranging->layout.alignment));
}

static bool arrange_words(Arranging *arranging, TypeId first, TypeId second) {
    return add_field(arranging, first, UINT64_MAX, false) && add_field(arranging, second, UINT64_MAX, false) &&
           pad_tail(arranging);
}

static bool refuse_incomplete(const Arranging *arranging) {
    Db *db = arranging->db;
    report(db, DIAG_INCOMPLETE_LAYOUT, site_of_item(type_of(db, arranging->type)->item),
           "the size of `%s` is needed, but it has none", type_show(db, arranging->type));
    report_help(db, "hold it through a `ref` or a `RawPtr`");
    return false;
}

static bool arrange_record(Arranging *arranging) {
    Db *db = arranging->db;
    TypeId type = arranging->type;
    uint32_t flags = type_kind(db, type) == TYPE_PACK ? SHAPE_VALID : shape_of(db, type)->flags;
    if (flags & SHAPE_OPAQUE) return refuse_incomplete(arranging);
    Placement whole = {.pack = UINT64_MAX, .min_align = 1};
    if (!(flags & SHAPE_VALID) || (arranging->for_target && !placement_of_struct(db, type, &whole))) return false;
    bool overlaps = flags & SHAPE_OVERLAPPING && arranging->for_target;
    for (size_t i = 0, count = type_part_count(db, type); i < count; i++) {
        bool is_bitfield = flags & SHAPE_FOREIGN && arranging->for_target && c_field_is_bitfield(db, type, i);
        if (!(is_bitfield ? add_bitfield : add_field)(arranging, type_part(db, type, i), whole.pack, overlaps))
            return false;
    }
    if (flags & SHAPE_OVERLAPPING && !overlaps && !add_field(arranging, PRIMITIVE(TYPE_UINT32), UINT64_MAX, false))
        return false;
    if (type_is(db, type, CORE_C_LONG_DOUBLE) && db->platform->abi == ABI_RISCV_ILP32 && arranging->for_target)
        arranging->layout.alignment = 16; // unlike any scalar of Sec's there
    arranging->layout.member_alignment = arranging->layout.alignment;
    arranging->layout.alignment = (uint32_t)larger(arranging->layout.alignment, whole.min_align);
    return pad_tail(arranging);
}

static bool arrange_union(Arranging *arranging) {
    Db *db = arranging->db;
    if (!(shape_of(db, arranging->type)->flags & SHAPE_VALID)) return false;
    size_t count = type_part_count(db, arranging->type);
    TypeId tag = PRIMITIVE(count <= UINT8_MAX ? TYPE_UINT8 : count <= UINT16_MAX ? TYPE_UINT16 : TYPE_UINT32);
    uint64_t tag_size = scalar_bits(type_scalar(db, tag)) / 8;
    uint64_t alignment = 1;
    uint64_t size = 0;
    PUSH(db, &arranging->fields, (FieldLayout){tag, 0});
    for (size_t i = 0; i < count; i++) {
        TypeId type = type_part(db, arranging->type, i);
        const Layout *payload = part_layout(arranging, type);
        if (!payload) return false;
        alignment = larger(alignment, payload->alignment);
        size = larger(size, payload->size);
        PUSH(db, &arranging->fields, (FieldLayout){type, 0});
    }
    uint64_t offset = round_up(tag_size, alignment);
    for (size_t i = 1; i <= count; i++) arranging->fields.items[i].offset = offset;
    arranging->layout.kind = LAYOUT_UNION;
    arranging->layout.alignment = (uint32_t)larger(alignment, tag_size);
    return set_size(arranging, offset + size) && pad_tail(arranging);
}

static bool arrange_array(Arranging *arranging) {
    Layout *layout = &arranging->layout;
    layout->kind = LAYOUT_ARRAY;
    layout->element = type_argument(arranging->db, arranging->type, 0);
    layout->length = type_array_length(arranging->db, arranging->type);
    const Layout *element = part_layout(arranging, layout->element);
    if (!element) return false;
    layout->alignment = element->alignment;
    uint64_t size = 0;
    return set_size(arranging, __builtin_mul_overflow(element->size, layout->length, &size) ? UINT64_MAX : size);
}

static bool arrange_as(Arranging *arranging, TypeId carrier) {
    const Layout *layout = part_layout(arranging, carrier);
    if (!layout) return false;
    arranging->layout = *layout;
    FOR_EACH (field, layout->fields) PUSH(arranging->db, &arranging->fields, *field);
    FOR_EACH (bits, layout->bits) PUSH(arranging->db, &arranging->bits, *bits);
    return true;
}

static bool arrange(Arranging *arranging) {
    Db *db = arranging->db;
    TypeId type = arranging->type;
    if (type_of(db, type)->flags & TYPE_HAS_DEFERRED) return arrange_as(arranging, type_substitute(db, type, NO_TYPES));
    switch (type_kind(db, type)) {
    case TYPE_ERROR: return false;
    case TYPE_VOID:
    case TYPE_NEVER: return true;
    case TYPE_BOOL ... TYPE_FLOAT: return arrange_scalar(arranging, type_scalar(db, type));
    case TYPE_STRUCT:
    case TYPE_PAYLOAD:
    case TYPE_PACK: return arrange_record(arranging);
    case TYPE_UNION: return arrange_union(arranging);
    case TYPE_ENUM:
    case TYPE_NAMED:
    case TYPE_REGISTER: return arrange_as(arranging, type_base(db, type));
    case TYPE_INTERFACE: return refuse_incomplete(arranging);
    case TYPE_ARRAY: return arrange_array(arranging);
    case TYPE_POINTER: return arrange_scalar(arranging, SCALAR_POINTER);
    case TYPE_SLICE:
    case TYPE_VARIADIC:
        return arrange_words(arranging, type_pointer(db, type_argument(db, type, 0)), PRIMITIVE(TYPE_UINT));
    case TYPE_REFERENCE:
        if (type_kind(db, type_argument(db, type, 0)) != TYPE_INTERFACE)
            return arrange_scalar(arranging, SCALAR_POINTER);
        __attribute__((fallthrough));
    case TYPE_FUNCTION: {
        TypeId word = type_pointer(db, PRIMITIVE(TYPE_VOID));
        return arrange_words(arranging, word, word);
    }
    case TYPE_PARAMETER:
    case TYPE_CONSTANT:
    case TYPE_DEFERRED: break;
    }
    INVARIANT_FAIL("only a concrete type has a layout");
}

static Layout compute_layout(Db *db, TypeId type, bool for_target) {
    Arranging arranging = {
        .db = db, .type = type, .for_target = for_target, .layout = {.kind = LAYOUT_RECORD, .alignment = 1}};
    // The use that nests so deeply reports it. Whole instances and library types may wrap the deepest one allowed.
    if (type_of(db, type)->depth <= 2 * TYPE_NESTING_LIMIT && arrange(&arranging)) {
        KEEP(db, arranging.layout.fields, arranging.fields);
        KEEP(db, arranging.layout.bits, arranging.bits);
        return arranging.layout;
    }
    report_failure(db);
    if (!arranging.too_large.hash || !is_users_declaration(db, type)) return (Layout){.element = arranging.too_large};
    report_too_large(db, type, site_of_item(type_of(db, type)->item), true);
    return (Layout){0};
}

Layout compute_target_layout(Db *db, TypeId key) {
    return compute_layout(db, key, true);
}

Layout compute_evaluator_layout(Db *db, TypeId key) {
    Layout layout = compute_layout(db, key, false);
    layout.is_described = layout.kind == LAYOUT_RECORD && type_is(db, type_representation(db, key), CORE_ERROR);
    return layout;
}

void layout_fingerprint(Fingerprint *sum, const Layout *layout) {
    fingerprint_add(sum, layout, offsetof(Layout, fields));
    FINGERPRINT_SPAN(sum, layout->fields);
    FINGERPRINT_SPAN(sum, layout->bits);
}

static TypeId too_large_part(Db *db, TypeId type) {
    const Layout *layout = target_layout(db, type);
    return layout->kind == LAYOUT_FAILED ? layout->element : (TypeId){0};
}

bool compute_layout_use(Db *db, LayoutUse key) {
    TypeId type = type_substitute(db, key.type, NO_TYPES);
    if (!type.hash) return true;
    report_adopt(db, target_layout_ref(db, type));
    TypeId culprit = too_large_part(db, type);
    if (!culprit.hash) return true;
    // An argument is written at a place of its own.
    TypeList arguments = type_arguments(db, type);
    FOR_EACH (argument, arguments) {
        TypeKind kind = type_kind(db, *argument);
        bool is_sized = kind == TYPE_ARRAY || kind == TYPE_STRUCT || kind == TYPE_UNION;
        if (is_sized && SAME(too_large_part(db, *argument), culprit)) return false;
    }
    report_too_large(db, type, key.site, true);
    return false;
}

void layout_adopt_use(Db *db, TypeId type, Site site) {
    if (!type.hash || type_is_generic(db, type) || type_kind(db, type) == TYPE_INTERFACE) return;
    report_adopt(db, layout_use_ref(db, (LayoutUse){type, site}));
}

void layout_adopt_failure(Db *db, TypeId type, Site site) {
    report_failure(db);
    report_adopt(db, target_layout_ref(db, type));
    if (site.item.hash && too_large_part(db, type).hash) report_too_large(db, type, site, false);
}
