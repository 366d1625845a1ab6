#include "queries/foreign/abi/abi.h"

#include "queries/foreign/foreign.h"
#include "queries/layout/modifiers.h"
#include "queries/types/declared.h"

enum { TOO_MANY = 5 };

static uint8_t larger(uint64_t left, uint64_t right) {
    uint64_t most = left > right ? left : right;
    return most > 128 ? 128 : (uint8_t)most;
}

static void add_leaf(AbiSummary *whole, Scalar scalar, uint64_t offset) {
    if (whole->leaf_count >= 2 || scalar == SCALAR_POINTER) {
        whole->leaf_count = TOO_MANY;
        return;
    }
    whole->leaves[whole->leaf_count] = (uint8_t)scalar;
    whole->leaf_offsets[whole->leaf_count++] = (uint32_t)offset;
}

static void mark_bytes(AbiSummary *whole, uint64_t start, uint64_t size, ByteClass class) {
    for (uint64_t at = start; at < start + size && at < ABI_SUMMARY_BYTES; at++)
        whole->classes[at] = larger(whole->classes[at], class);
}

static AbiSummary summarize_scalar(const Layout *layout) {
    bool is_float = scalar_is_float(layout->scalar);
    AbiSummary summary = {.float_scalar = is_float ? layout->scalar : SCALAR_NONE,
                          .float_count = is_float ? 1 : TOO_MANY,
                          .sole_scalar = layout->scalar};
    mark_bytes(&summary, 0, layout->size, is_float ? BYTE_FLOAT : BYTE_INTEGER);
    add_leaf(&summary, layout->scalar, 0);
    return summary;
}

static AbiSummary summarize_long_double(void) {
    AbiSummary summary = {.leaf_count = TOO_MANY,
                          .float_scalar = PIECE_QUAD,
                          .float_count = 1,
                          .sole_scalar = SCALAR_U128,
                          .member_alignment = 16};
    mark_bytes(&summary, 0, ABI_SUMMARY_BYTES, BYTE_X87);
    return summary;
}

ByteClass abi_eightbyte(const AbiSummary *summary, unsigned start) {
    ByteClass class = BYTE_PADDING;
    for (unsigned at = start; at < start + 8; at++) class = larger(class, summary->classes[at]);
    return class;
}

// In a union, x87 cannot share an eightbyte with another float, unless an integer has taken it already.
static void note_x87_clashes(AbiSummary *whole, const AbiSummary *part) {
    for (unsigned start = 0; start < ABI_SUMMARY_BYTES; start += 8) {
        unsigned classes = 1U << abi_eightbyte(whole, start) | 1U << abi_eightbyte(part, start);
        if (classes == (1U << BYTE_FLOAT | 1U << BYTE_X87)) mark_bytes(whole, 0, 1, BYTE_MEMORY);
    }
}

static void add_floats(AbiSummary *whole, const AbiSummary *part, bool overlaps) {
    if (part->is_empty && !part->is_flexible) return;
    bool agrees = !whole->float_scalar || whole->float_scalar == part->float_scalar;
    unsigned count = overlaps ? larger(whole->float_count, part->float_count) : whole->float_count + part->float_count;
    whole->float_count = agrees && count < TOO_MANY ? (uint8_t)count : TOO_MANY;
    whole->float_scalar = part->float_scalar;
}

static void add_part(AbiSummary *whole, const AbiSummary *part, uint64_t offset, bool overlaps) {
    if (overlaps) note_x87_clashes(whole, part);
    for (uint64_t i = 0; offset + i < ABI_SUMMARY_BYTES; i++) {
        whole->classes[offset + i] = larger(whole->classes[offset + i], part->classes[i]);
        whole->alignments[offset + i] = larger(whole->alignments[offset + i], part->alignments[i]);
    }
    whole->leaves_after_gap |= part->leaves_after_gap << whole->leaf_count & 3;
    if (part->leaf_count > 2 || (overlaps && part->leaf_count)) whole->leaf_count = TOO_MANY;
    for (size_t i = 0; i < part->leaf_count && i < 2; i++)
        add_leaf(whole, part->leaves[i], offset + part->leaf_offsets[i]);
    add_floats(whole, part, overlaps);
    whole->is_flexible |= part->is_flexible;
    if (part->is_empty) return;
    whole->sole_scalar = whole->is_empty ? part->sole_scalar : SCALAR_NONE;
    whole->is_empty = false;
}

static AbiSummary summarize_array(Db *db, const Layout *layout) {
    AbiSummary summary = {.is_empty = true};
    const AbiSummary *element = abi_summary(db, layout->element);
    uint64_t stride = target_layout(db, layout->element)->size;
    // Later elements can change no answer.
    for (uint64_t i = 0; i < layout->length && i < ABI_SUMMARY_BYTES; i++)
        add_part(&summary, element, i * stride, false);
    if (db->platform->abi == ABI_S390X) summary.sole_scalar = SCALAR_NONE;
    return summary;
}

// An unnamed one is padding to System V and WebAssembly, and an integer to the rest.
static void add_bitfield(Db *db, AbiSummary *whole, TypeId record, size_t index, bool overlaps) {
    const Layout *layout = target_layout(db, record);
    BitPlacement bits = layout->bits.items[index];
    bool is_unnamed = c_field_is_unnamed(db, record, index);
    if (is_unnamed && db->platform->abi == ABI_WASM) return;
    if (!bits.width) {
        if (db->platform->abi == ABI_S390X) add_part(whole, &(AbiSummary){0}, 0, overlaps);
        return;
    }
    AbiSummary part = {.float_count = TOO_MANY};
    Scalar scalar = scalar_integer(bits.width, false);
    if (db->platform->abi == ABI_WASM) part.sole_scalar = type_scalar(db, layout->fields.items[index].type);
    if (!is_unnamed) mark_bytes(&part, 0, (bits.first + bits.width + 7) / 8, BYTE_INTEGER);
    add_leaf(&part, scalar, 0);
    add_part(whole, &part, layout->fields.items[index].offset, overlaps);
}

static AbiSummary summarize_record(Db *db, TypeId type, const Layout *layout) {
    AbiSummary summary = {.is_empty = true};
    bool overlaps = shape_of(db, type)->flags & SHAPE_OVERLAPPING;
    unsigned after_gap = 0;
    for (size_t i = 0; i < layout->fields.count; i++) {
        if (c_field_is_bitfield(db, type, i)) {
            if (!layout->bits.items[i].width) after_gap |= 3U << summary.leaf_count;
            add_bitfield(db, &summary, type, i, overlaps);
        } else {
            add_part(&summary, abi_summary(db, layout->fields.items[i].type), layout->fields.items[i].offset, overlaps);
        }
    }
    if (overlaps && db->platform->abi == ABI_S390X) summary.sole_scalar = SCALAR_NONE;
    if (abi_eightbyte(&summary, 8) == BYTE_X87 && abi_eightbyte(&summary, 0) != BYTE_X87)
        mark_bytes(&summary, 0, 1, BYTE_MEMORY);
    uint64_t float_bits = summary.float_scalar == PIECE_QUAD ? 128 : scalar_bits(summary.float_scalar);
    if (summary.float_count * float_bits != 8 * layout->size) summary.float_count = TOO_MANY;
    summary.leaves_after_gap |= after_gap & ((1U << summary.leaf_count) - 1) & 3;
    summary.member_alignment = (uint32_t)layout->member_alignment;
    return summary;
}

AbiSummary compute_abi_summary(Db *db, TypeId key) {
    TypeId type = type_representation(db, key);
    const Layout *layout = target_layout(db, type);
    if (type_is(db, type, CORE_C_FLEXIBLE))
        return (AbiSummary){.leaf_count = TOO_MANY, .float_count = TOO_MANY, .is_flexible = true};
    AbiSummary summary = type_is_long_double(db, type)   ? summarize_long_double()
                         : layout->kind == LAYOUT_SCALAR ? summarize_scalar(layout)
                         : layout->kind == LAYOUT_ARRAY  ? summarize_array(db, layout)
                                                         : summarize_record(db, type, layout);
    summary.alignments[0] = larger(summary.alignments[0], layout->alignment);
    return summary;
}
