// One function for each convention. Each sees the result first and then the arguments in order, as some count
// registers.
#include "queries/foreign/abi/abi.h"

#include "queries/foreign/foreign.h"
#include "queries/layout/layout.h"
#include "queries/types/declared.h"

typedef struct {
    const Platform *platform;
    unsigned word; // in bytes
    bool is_variadic;
    unsigned integers_used;
    unsigned floats_used;
    // The value that is being classified.
    bool is_result;
    const AbiSummary *summary; // NULL for a scalar
    Passing passing;
} Classifier;

static uint64_t units(uint64_t size, uint64_t unit) {
    return (size + unit - 1) / unit;
}

static Scalar unsigned_of(uint64_t bytes) {
    return scalar_integer((unsigned)bytes * 8, false);
}

static void add_piece(Passing *passing, unsigned piece, uint32_t offset) {
    passing->mode = PASS_PIECES;
    passing->pieces[passing->count] = (uint8_t)piece;
    passing->offsets[passing->count++] = offset;
}

static void pass_as_array(Passing *passing, unsigned element, uint64_t count) {
    passing->mode = PASS_ARRAY;
    passing->pieces[0] = (uint8_t)element;
    passing->count = (uint8_t)count;
}

static void pass_on_stack(Classifier *classifier, uint64_t alignment) {
    classifier->passing.mode = classifier->is_result ? PASS_ADDRESS : PASS_STACK;
    classifier->passing.stack_alignment = (uint16_t)alignment;
}

static void extend_below(Passing *passing, uint64_t size) {
    if (passing->size >= size || scalar_is_float(passing->scalar) || passing->scalar == SCALAR_POINTER) return;
    passing->extension = scalar_is_signed(passing->scalar) ? EXTEND_SIGN : EXTEND_ZERO;
}

static bool has_misaligned_part(const AbiSummary *summary) {
    for (unsigned at = 0; at < ABI_SUMMARY_BYTES; at++) {
        if (summary->alignments[at] && at % summary->alignments[at]) return true;
    }
    return false;
}

static void split_into_eightbytes(Passing *passing, const AbiSummary *summary) {
    for (unsigned start = 0; start < passing->size; start += 8) {
        ByteClass class = abi_eightbyte(summary, start);
        if (class) add_piece(passing, class == BYTE_FLOAT ? SCALAR_F64 : SCALAR_U64, start);
    }
}

enum { SYSTEM_V_INTEGERS = 6, SYSTEM_V_FLOATS = 8 }; // registers

static void classify_system_v(Classifier *classifier) {
    Passing *passing = &classifier->passing;
    const AbiSummary *summary = classifier->summary;
    bool in_memory = summary && (passing->size > 16 || summary->is_flexible || has_misaligned_part(summary));
    ByteClass first = summary ? abi_eightbyte(summary, 0) : BYTE_PADDING;
    if (first == BYTE_X87 && classifier->is_result && !in_memory) {
        add_piece(passing, PIECE_X87, 0);
        return;
    }
    in_memory |= first == BYTE_X87 || first == BYTE_MEMORY;
    Passing split = *passing;
    if (!summary) extend_below(&split, 4);
    if (summary && !in_memory) split_into_eightbytes(&split, summary);
    unsigned floats =
        scalar_is_float(split.scalar) + scalar_is_float(split.pieces[0]) + scalar_is_float(split.pieces[1]);
    unsigned integers = (summary ? split.count : (unsigned)units(passing->size, 8)) - floats;
    bool fits = classifier->integers_used + integers <= SYSTEM_V_INTEGERS &&
                classifier->floats_used + floats <= SYSTEM_V_FLOATS;
    if (in_memory || (summary && !fits)) {
        pass_on_stack(classifier, passing->alignment > 8 ? passing->alignment : 8);
        classifier->integers_used += classifier->is_result;
        return;
    }
    *passing = split;
    if (classifier->is_result || !fits) return;
    classifier->integers_used += integers;
    classifier->floats_used += floats;
}

static bool is_homogeneous(const AbiSummary *summary) {
    return summary->float_count >= 1 && summary->float_count <= 4;
}

static void classify_aapcs64(Classifier *classifier) {
    Passing *passing = &classifier->passing;
    const AbiSummary *summary = classifier->summary;
    if (!summary || !passing->size) return;
    if (is_homogeneous(summary)) {
        pass_as_array(passing, summary->float_scalar, summary->float_count);
        passing->stack_alignment = summary->member_alignment >= 16 ? 16 : 8;
    } else if (passing->size > 16) {
        passing->mode = PASS_ADDRESS;
    } else if (summary->member_alignment >= 16) {
        add_piece(passing, SCALAR_U128, 0);
    } else {
        pass_as_array(passing, SCALAR_U64, units(passing->size, 8));
    }
}

// Linux passes floats in their own registers, except to a variadic function; the bare-metal platforms never do.
static void classify_aapcs32(Classifier *classifier) {
    enum { LARGEST_ARRAY = 64 };
    Passing *passing = &classifier->passing;
    const AbiSummary *summary = classifier->summary;
    if (!summary) extend_below(passing, 4);
    if (!summary || !passing->size) return;
    unsigned unit = summary->member_alignment >= 8 ? 8 : 4;
    if (is_homogeneous(summary) && !classifier->is_variadic && strcmp(classifier->platform->os, "linux") == 0) {
        pass_as_array(passing, summary->float_scalar, summary->float_count);
        passing->stack_alignment = unit * 8 > scalar_bits(summary->float_scalar) ? 8 : 0;
    } else if (classifier->is_result && passing->size <= 4) {
        add_piece(passing, SCALAR_U32, 0);
    } else if (classifier->is_result || passing->size > LARGEST_ARRAY) {
        pass_on_stack(classifier, unit);
    } else {
        pass_as_array(passing, unsigned_of(unit), units(passing->size, unit));
    }
}

enum { RISCV_REGISTERS = 8 };

// A float, or a struct of one or two scalars with a float among them, goes in float registers while enough are left.
static bool takes_riscv_float_registers(Classifier *classifier) {
    Passing *passing = &classifier->passing;
    const AbiSummary *summary = classifier->summary;
    if (classifier->platform->abi != ABI_RISCV_LP64D || (passing->is_variadic && !classifier->is_result)) return false;
    if (summary && (summary->leaf_count > 2 || summary->leaves_after_gap & 2)) return false;
    unsigned floats = scalar_is_float(passing->scalar);
    unsigned integers = 0;
    for (size_t i = 0; summary && i < summary->leaf_count; i++) {
        if (scalar_bits(summary->leaves[i]) > 64) return false;
        ++*(scalar_is_float(summary->leaves[i]) ? &floats : &integers);
    }
    if (!floats || classifier->floats_used + floats > RISCV_REGISTERS) return false;
    if (integers && classifier->integers_used >= RISCV_REGISTERS) return false;
    for (size_t i = 0; summary && i < summary->leaf_count; i++)
        add_piece(passing, summary->leaves[i], summary->leaf_offsets[i]);
    classifier->floats_used += classifier->is_result ? 0 : floats;
    classifier->integers_used += classifier->is_result ? 0 : integers;
    return true;
}

static void classify_riscv(Classifier *classifier) {
    Passing *passing = &classifier->passing;
    uint64_t word = classifier->word;
    if (!passing->size || takes_riscv_float_registers(classifier)) return;
    if (passing->size > 2 * word) {
        passing->mode = PASS_ADDRESS;
        classifier->integers_used++;
        return;
    }
    if (!classifier->is_result) classifier->integers_used += (unsigned)units(passing->size, word);
    if (!classifier->summary) {
        extend_below(passing, word);
        if (passing->extension && passing->size == 4) passing->extension = EXTEND_SIGN; // whatever its own sign
    } else if (passing->size <= word || passing->alignment == 2 * word) {
        add_piece(passing, unsigned_of(units(passing->size, word) * word), 0);
    } else {
        pass_as_array(passing, unsigned_of(word), 2);
    }
}

static void classify_s390x(Classifier *classifier) {
    Passing *passing = &classifier->passing;
    const AbiSummary *summary = classifier->summary;
    bool fills_register = passing->size && passing->size <= 8 && !(passing->size & (passing->size - 1));
    if (!fills_register || (summary && (classifier->is_result || summary->is_flexible))) {
        passing->mode = PASS_ADDRESS;
    } else if (!summary) {
        extend_below(passing, 8);
    } else if (scalar_is_float(summary->sole_scalar)) {
        add_piece(passing, passing->size == 4 ? SCALAR_F32 : SCALAR_F64, 0);
    } else {
        add_piece(passing, unsigned_of(passing->size), 0);
    }
}

static void classify_wasm(Classifier *classifier) {
    Passing *passing = &classifier->passing;
    const AbiSummary *summary = classifier->summary;
    if (!summary) extend_below(passing, 4);
    if (!summary || summary->is_empty) return;
    uint64_t sole_size =
        summary->sole_scalar == SCALAR_POINTER ? classifier->word : scalar_bits(summary->sole_scalar) / 8;
    if (sole_size == passing->size && !summary->is_flexible) {
        add_piece(passing, summary->sole_scalar, 0);
    } else {
        pass_on_stack(classifier, passing->alignment);
    }
}

static void classify(Classifier *classifier) {
    switch (classifier->platform->abi) {
    case ABI_SYSV64: classify_system_v(classifier); break;
    case ABI_AAPCS64: classify_aapcs64(classifier); break;
    case ABI_AAPCS32: classify_aapcs32(classifier); break;
    case ABI_RISCV_LP64D:
    case ABI_RISCV_ILP32: classify_riscv(classifier); break;
    case ABI_S390X: classify_s390x(classifier); break;
    case ABI_WASM: classify_wasm(classifier); break;
    }
}

// A copy is made, as by `va_copy`, so it stays a value to Sec.
static void classify_decayed(Classifier *classifier) {
    classifier->passing.mode = PASS_ADDRESS;
    classifier->integers_used += classifier->integers_used < SYSTEM_V_INTEGERS;
}

Passings abi_classify(Db *db, TypeId signature) {
    const Type *function = type_of(db, signature);
    Classifier classifier = {
        .platform = db->platform, .word = db->platform->pointer_bits / 8, .is_variadic = function->index != 0};
    Passing *passings = ARENA_NEW(db_scratch(db), Passing, function->count);
    for (size_t i = 0; i < function->count; i++) {
        TypeId type = function->arguments[i ? i - 1 : function->count - 1];
        classifier.passing = (Passing){.is_variadic = function->index && (!i || i >= function->index)};
        if (type.hash != TYPE_VOID) {
            const Layout *layout = target_layout(db, type);
            classifier.passing.scalar = layout->scalar;
            classifier.passing.mode = layout->scalar ? PASS_DIRECT : PASS_NOTHING;
            classifier.passing.size = layout->size;
            classifier.passing.alignment = layout->alignment;
            classifier.summary = layout->scalar ? NULL : abi_summary(db, type);
            classifier.is_result = !i;
            (c_type_decays(db, type) ? classify_decayed : classify)(&classifier);
        }
        passings[i] = classifier.passing;
    }
    return (Passings){passings, function->count};
}
