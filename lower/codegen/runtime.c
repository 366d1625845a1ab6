#include "lower/codegen/runtime.h"

#include "lower/codegen/entries.h"

#include <elf.h>

// In these templates, `iW` is the target's word and `iN` an integer of the width that the template is used for.

// A forward copy is also right for a destination that overlaps the source from below.
static const char MEMORY[] = "define ptr @memcpy(ptr %to, ptr %from, iW %size) #0 {\n"
                             "entry:\n"
                             "  %bulk = and iW %size, -16\n"
                             "  br label %chunks\n"
                             "chunks:\n"
                             "  %i = phi iW [0, %entry], [%i.next, %chunk]\n"
                             "  %chunks.done = icmp eq iW %i, %bulk\n"
                             "  br i1 %chunks.done, label %bytes, label %chunk\n"
                             "chunk:\n"
                             "  %chunk.from = getelementptr i8, ptr %from, iW %i\n"
                             "  %chunk.to = getelementptr i8, ptr %to, iW %i\n"
                             "  %chunk.value = load i128, ptr %chunk.from, align 1\n"
                             "  store i128 %chunk.value, ptr %chunk.to, align 1\n"
                             "  %i.next = add iW %i, 16\n"
                             "  br label %chunks\n"
                             "bytes:\n"
                             "  %j = phi iW [%bulk, %chunks], [%j.next, %byte]\n"
                             "  %bytes.done = icmp eq iW %j, %size\n"
                             "  br i1 %bytes.done, label %done, label %byte\n"
                             "byte:\n"
                             "  %byte.from = getelementptr i8, ptr %from, iW %j\n"
                             "  %byte.to = getelementptr i8, ptr %to, iW %j\n"
                             "  %byte.value = load i8, ptr %byte.from\n"
                             "  store i8 %byte.value, ptr %byte.to\n"
                             "  %j.next = add iW %j, 1\n"
                             "  br label %bytes\n"
                             "done:\n"
                             "  ret ptr %to\n"
                             "}\n"

                             "define ptr @memmove(ptr %to, ptr %from, iW %size) #0 {\n"
                             "entry:\n"
                             "  %to.address = ptrtoint ptr %to to iW\n"
                             "  %from.address = ptrtoint ptr %from to iW\n"
                             "  %distance = sub iW %to.address, %from.address\n"
                             "  %overlaps = icmp ult iW %distance, %size\n"
                             "  br i1 %overlaps, label %chunks, label %forward\n"
                             "forward:\n"
                             "  %copied = tail call ptr @memcpy(ptr %to, ptr %from, iW %size)\n"
                             "  ret ptr %copied\n"
                             "chunks:\n"
                             "  %i = phi iW [%size, %entry], [%i.next, %chunk]\n"
                             "  %chunks.done = icmp ult iW %i, 16\n"
                             "  br i1 %chunks.done, label %bytes, label %chunk\n"
                             "chunk:\n"
                             "  %i.next = sub iW %i, 16\n"
                             "  %chunk.from = getelementptr i8, ptr %from, iW %i.next\n"
                             "  %chunk.to = getelementptr i8, ptr %to, iW %i.next\n"
                             "  %chunk.value = load i128, ptr %chunk.from, align 1\n"
                             "  store i128 %chunk.value, ptr %chunk.to, align 1\n"
                             "  br label %chunks\n"
                             "bytes:\n"
                             "  %j = phi iW [%i, %chunks], [%j.next, %byte]\n"
                             "  %bytes.done = icmp eq iW %j, 0\n"
                             "  br i1 %bytes.done, label %done, label %byte\n"
                             "byte:\n"
                             "  %j.next = sub iW %j, 1\n"
                             "  %byte.from = getelementptr i8, ptr %from, iW %j.next\n"
                             "  %byte.to = getelementptr i8, ptr %to, iW %j.next\n"
                             "  %byte.value = load i8, ptr %byte.from\n"
                             "  store i8 %byte.value, ptr %byte.to\n"
                             "  br label %bytes\n"
                             "done:\n"
                             "  ret ptr %to\n"
                             "}\n"

                             "define ptr @memset(ptr %to, i32 %fill, iW %size) #0 {\n"
                             "entry:\n"
                             "  %byte.value = trunc i32 %fill to i8\n"
                             "  %low = zext i8 %byte.value to i128\n"
                             "  %chunk.value = mul i128 %low, u0x01010101010101010101010101010101\n"
                             "  %bulk = and iW %size, -16\n"
                             "  br label %chunks\n"
                             "chunks:\n"
                             "  %i = phi iW [0, %entry], [%i.next, %chunk]\n"
                             "  %chunks.done = icmp eq iW %i, %bulk\n"
                             "  br i1 %chunks.done, label %bytes, label %chunk\n"
                             "chunk:\n"
                             "  %chunk.to = getelementptr i8, ptr %to, iW %i\n"
                             "  store i128 %chunk.value, ptr %chunk.to, align 1\n"
                             "  %i.next = add iW %i, 16\n"
                             "  br label %chunks\n"
                             "bytes:\n"
                             "  %j = phi iW [%bulk, %chunks], [%j.next, %byte]\n"
                             "  %bytes.done = icmp eq iW %j, %size\n"
                             "  br i1 %bytes.done, label %done, label %byte\n"
                             "byte:\n"
                             "  %byte.to = getelementptr i8, ptr %to, iW %j\n"
                             "  store i8 %byte.value, ptr %byte.to\n"
                             "  %j.next = add iW %j, 1\n"
                             "  br label %bytes\n"
                             "done:\n"
                             "  ret ptr %to\n"
                             "}\n";

// Long division by the divisor times falling powers of two. Each subtraction is of numbers within a factor of two of
// each other, and so is exact.
static const char FLOAT_REMAINDER[] =
    "define double @fmod(double %dividend, double %divisor) #0 {\n"
    "entry:\n"
    "  %x = call double @llvm.fabs.f64(double %dividend)\n"
    "  %y = call double @llvm.fabs.f64(double %divisor)\n"
    "  %x.finite = fcmp olt double %x, 0x7FF0000000000000\n"
    "  %y.positive = fcmp ogt double %y, 0.0\n"
    "  %defined = and i1 %x.finite, %y.positive\n"
    "  br i1 %defined, label %grow, label %undefined\n"
    "undefined:\n"
    "  ret double 0x7FF8000000000000\n"
    "grow:\n"
    "  %largest = phi double [%y, %entry], [%doubled, %grow]\n"
    "  %doubled = fadd double %largest, %largest\n"
    "  %grows = fcmp ole double %doubled, %x\n"
    "  br i1 %grows, label %grow, label %reduce\n"
    "reduce:\n"
    "  %step = phi double [%largest, %grow], [%halved, %reduce]\n"
    "  %rest = phi double [%x, %grow], [%rest.next, %reduce]\n"
    "  %fits = fcmp ole double %step, %rest\n"
    "  %less = fsub double %rest, %step\n"
    "  %rest.next = select i1 %fits, double %less, double %rest\n"
    "  %halved = fmul double %step, 0.5\n"
    "  %last = fcmp oeq double %step, %y\n"
    "  br i1 %last, label %done, label %reduce\n"
    "done:\n"
    "  %result = call double @llvm.copysign.f64(double %rest.next, double %dividend)\n"
    "  ret double %result\n"
    "}\n"

    "define float @fmodf(float %dividend, float %divisor) #0 {\n"
    "  %x = fpext float %dividend to double\n"
    "  %y = fpext float %divisor to double\n"
    "  %wide = call double @fmod(double %x, double %y)\n"
    "  %result = fptrunc double %wide to float\n"
    "  ret float %result\n"
    "}\n";

// To a float of `width` bits: the top `width` bits of the magnitude are kept, with the last set if any after it is.
// The one rounding is then the addition for a double, and the caller's narrowing for a float.
static const char CONVERSIONS[] = "define double @__sec_integer_to_float(i256 %value, i32 %signed, i32 %width) #0 {\n"
                                  "entry:\n"
                                  "  %is.signed = trunc i32 %signed to i1\n"
                                  "  %top.set = icmp slt i256 %value, 0\n"
                                  "  %negative = and i1 %is.signed, %top.set\n"
                                  "  %negated = sub i256 0, %value\n"
                                  "  %magnitude = select i1 %negative, i256 %negated, i256 %value\n"
                                  "  %unit = select i1 %negative, double -1.0, double 1.0\n"
                                  "  %is.double = icmp eq i32 %width, 64\n"
                                  "  %largest = select i1 %is.double, i64 -1, i64 u0xFFFFFFFF\n"
                                  "  %limit = zext i64 %largest to i256\n"
                                  "  br label %narrow\n"
                                  "narrow:\n"
                                  "  %kept = phi i256 [%magnitude, %entry], [%kept.next, %narrow]\n"
                                  "  %scale = phi double [%unit, %entry], [%scale.next, %narrow]\n"
                                  "  %sticky = and i256 %kept, 1\n"
                                  "  %half = lshr i256 %kept, 1\n"
                                  "  %kept.next = or i256 %half, %sticky\n"
                                  "  %scale.next = fadd double %scale, %scale\n"
                                  "  %fits = icmp ule i256 %kept, %limit\n"
                                  "  br i1 %fits, label %done, label %narrow\n"
                                  "done:\n"
                                  "  %upper = lshr i256 %kept, 32\n"
                                  "  %high.bits = trunc i256 %upper to i32\n"
                                  "  %low.bits = trunc i256 %kept to i32\n"
                                  "  %high = uitofp i32 %high.bits to double\n"
                                  "  %low = uitofp i32 %low.bits to double\n"
                                  "  %high.scaled = fmul double %high, 4294967296.0\n"
                                  "  %rounded = fadd double %high.scaled, %low\n"
                                  "  %result = fmul double %rounded, %scale\n"
                                  "  ret double %result\n"
                                  "}\n"

                                  "define i256 @__sec_float_to_integer(double %value, i32 %signed, i32 %width) #0 {\n"
                                  "entry:\n"
                                  "  %size = call double @llvm.fabs.f64(double %value)\n"
                                  "  %negative = fcmp olt double %value, 0.0\n"
                                  "  %is.unsigned = icmp eq i32 %signed, 0\n"
                                  "  %below.range = and i1 %negative, %is.unsigned\n"
                                  "  %fraction.or.nan = fcmp ult double %size, 1.0\n"
                                  "  %is.zero = or i1 %below.range, %fraction.or.nan\n"
                                  "  br i1 %is.zero, label %zero, label %whole\n"
                                  "zero:\n"
                                  "  ret i256 0\n"
                                  "whole:\n"
                                  "  %bits = bitcast double %size to i64\n"
                                  "  %biased.wide = lshr i64 %bits, 52\n"
                                  "  %biased = trunc i64 %biased.wide to i32\n"
                                  "  %exponent = sub i32 %biased, 1023\n"
                                  "  %room = sub i32 %width, %signed\n"
                                  "  %saturates = icmp uge i32 %exponent, %room\n"
                                  "  %fraction = shl i64 %bits, 11\n"
                                  "  %significand = or i64 %fraction, u0x8000000000000000\n"
                                  "  %significand.wide = zext i64 %significand to i256\n"
                                  "  %top = shl i256 %significand.wide, 192\n"
                                  "  %pattern = select i1 %saturates, i256 -1, i256 %top\n"
                                  "  %length = add i32 %exponent, 1\n"
                                  "  %kept = select i1 %saturates, i32 %room, i32 %length\n"
                                  "  %dropped = sub i32 256, %kept\n"
                                  "  %count = zext i32 %dropped to i256\n"
                                  "  %magnitude = lshr i256 %pattern, %count\n"
                                  "  %past.maximum = sext i1 %saturates to i256\n"
                                  "  %negated = sub i256 %past.maximum, %magnitude\n"
                                  "  %result = select i1 %negative, i256 %negated, i256 %magnitude\n"
                                  "  ret i256 %result\n"
                                  "}\n";

// Both give the quotient and the remainder. The unsigned one is long division, a bit at a time.
static const char LONG_DIVISION[] = "define internal {iN, iN} @__sec_long_divide_iN(iN %dividend, iN %divisor) #0 {\n"
                                    "entry:\n"
                                    "  br label %grow\n"
                                    "grow:\n"
                                    "  %largest = phi iN [%divisor, %entry], [%doubled, %grow]\n"
                                    "  %doubled = shl iN %largest, 1\n"
                                    "  %has.room = icmp sgt iN %largest, 0\n"
                                    "  %is.smaller = icmp ult iN %largest, %dividend\n"
                                    "  %grows = and i1 %has.room, %is.smaller\n"
                                    "  br i1 %grows, label %grow, label %reduce\n"
                                    "reduce:\n"
                                    "  %step = phi iN [%largest, %grow], [%halved, %reduce]\n"
                                    "  %rest = phi iN [%dividend, %grow], [%remainder, %reduce]\n"
                                    "  %digits = phi iN [0, %grow], [%quotient, %reduce]\n"
                                    "  %fits = icmp ule iN %step, %rest\n"
                                    "  %less = sub iN %rest, %step\n"
                                    "  %remainder = select i1 %fits, iN %less, iN %rest\n"
                                    "  %digit = zext i1 %fits to iN\n"
                                    "  %shifted = shl iN %digits, 1\n"
                                    "  %quotient = or iN %shifted, %digit\n"
                                    "  %halved = lshr iN %step, 1\n"
                                    "  %last = icmp eq iN %step, %divisor\n"
                                    "  br i1 %last, label %done, label %reduce\n"
                                    "done:\n"
                                    "  %first = insertvalue {iN, iN} poison, iN %quotient, 0\n"
                                    "  %both = insertvalue {iN, iN} %first, iN %remainder, 1\n"
                                    "  ret {iN, iN} %both\n"
                                    "}\n"

                                    "define internal {iN, iN} @__sec_signed_divide_iN(iN %dividend, iN %divisor) #0 {\n"
                                    "  %x = call iN @llvm.abs.iN(iN %dividend, i1 false)\n"
                                    "  %y = call iN @llvm.abs.iN(iN %divisor, i1 false)\n"
                                    "  %magnitudes = call {iN, iN} @__sec_unsigned_divide_iN(iN %x, iN %y)\n"
                                    "  %q = extractvalue {iN, iN} %magnitudes, 0\n"
                                    "  %r = extractvalue {iN, iN} %magnitudes, 1\n"
                                    "  %q.negated = sub iN 0, %q\n"
                                    "  %r.negated = sub iN 0, %r\n"
                                    "  %signs = xor iN %dividend, %divisor\n"
                                    "  %q.negative = icmp slt iN %signs, 0\n"
                                    "  %r.negative = icmp slt iN %dividend, 0\n"
                                    "  %quotient = select i1 %q.negative, iN %q.negated, iN %q\n"
                                    "  %remainder = select i1 %r.negative, iN %r.negated, iN %r\n"
                                    "  %first = insertvalue {iN, iN} poison, iN %quotient, 0\n"
                                    "  %both = insertvalue {iN, iN} %first, iN %remainder, 1\n"
                                    "  ret {iN, iN} %both\n"
                                    "}\n";

// Operands that fit in a word, as most do, take the machine's own division.
static const char DOUBLE_WORD_DIVISION[] =
    "define internal {iN, iN} @__sec_unsigned_divide_iN(iN %dividend, iN %divisor) #0 {\n"
    "entry:\n"
    "  %either = or iN %dividend, %divisor\n"
    "  %either.low = trunc iN %either to iW\n"
    "  %either.narrowed = zext iW %either.low to iN\n"
    "  %fits = icmp eq iN %either, %either.narrowed\n"
    "  br i1 %fits, label %narrow, label %wide\n"
    "wide:\n"
    "  %long = call {iN, iN} @__sec_long_divide_iN(iN %dividend, iN %divisor)\n"
    "  ret {iN, iN} %long\n"
    "narrow:\n"
    "  %x = trunc iN %dividend to iW\n"
    "  %y = trunc iN %divisor to iW\n"
    "  %q = udiv iW %x, %y\n"
    "  %r = urem iW %x, %y\n"
    "  %quotient = zext iW %q to iN\n"
    "  %remainder = zext iW %r to iN\n"
    "  %first = insertvalue {iN, iN} poison, iN %quotient, 0\n"
    "  %both = insertvalue {iN, iN} %first, iN %remainder, 1\n"
    "  ret {iN, iN} %both\n"
    "}\n";

// For a machine that has no division.
static const char WORD_DIVISION[] = "define internal {iN, iN} @__sec_unsigned_divide_iN(iN %x, iN %y) #0 {\n"
                                    "  %both = call {iN, iN} @__sec_long_divide_iN(iN %x, iN %y)\n"
                                    "  ret {iN, iN} %both\n"
                                    "}\n";

typedef enum { QUOTIENT, REMAINDER, BOTH } DivisionResult;

typedef enum { NAMES_WIDE, NAMES_NARROW, NAMES_ARM } DivisionNames;

// The names by which LLVM calls for division: libgcc's, for machines of 64 and of 32 bits, and the ARM run-time ABI's.
static const struct {
    const char *name;
    DivisionNames names;
    unsigned bits;
    bool is_signed;
    DivisionResult result;
} DIVISIONS[] = {
    {"__udivti3", NAMES_WIDE, 128, false, QUOTIENT},   {"__umodti3", NAMES_WIDE, 128, false, REMAINDER},
    {"__divti3", NAMES_WIDE, 128, true, QUOTIENT},     {"__modti3", NAMES_WIDE, 128, true, REMAINDER},
    {"__udivdi3", NAMES_NARROW, 64, false, QUOTIENT},  {"__umoddi3", NAMES_NARROW, 64, false, REMAINDER},
    {"__divdi3", NAMES_NARROW, 64, true, QUOTIENT},    {"__moddi3", NAMES_NARROW, 64, true, REMAINDER},
    {"__aeabi_uldivmod", NAMES_ARM, 64, false, BOTH},  {"__aeabi_ldivmod", NAMES_ARM, 64, true, BOTH},
    {"__aeabi_uidivmod", NAMES_ARM, 32, false, BOTH},  {"__aeabi_idivmod", NAMES_ARM, 32, true, BOTH},
    {"__aeabi_uidiv", NAMES_ARM, 32, false, QUOTIENT}, {"__aeabi_idiv", NAMES_ARM, 32, true, QUOTIENT},
};

static void append_template(TextBuffer *source, unsigned word_bits, const char *template, unsigned bits) {
    for (const char *next = template; *next;) {
        size_t plain = strcspn(next, "WN");
        text_append(source, (Text){next, plain});
        next += plain;
        if (*next) text_appendf(source, "%u", *next++ == 'W' ? word_bits : bits);
    }
}

static void append_divisions(TextBuffer *source, const Target *target) {
    unsigned word_bits = target->system == SYSTEM_WASI ? 64 : 8U * target->word_size;
    DivisionNames names = word_bits == 64 ? NAMES_WIDE : target->elf_machine == EM_ARM ? NAMES_ARM : NAMES_NARROW;
    append_template(source, word_bits, LONG_DIVISION, 2 * word_bits);
    append_template(source, word_bits, DOUBLE_WORD_DIVISION, 2 * word_bits);
    if (names == NAMES_ARM) {
        append_template(source, word_bits, LONG_DIVISION, word_bits);
        append_template(source, word_bits, WORD_DIVISION, word_bits);
    }
    for (size_t i = 0; i < sizeof DIVISIONS / sizeof *DIVISIONS; i++) {
        if (DIVISIONS[i].names != names) continue;
        bool both = DIVISIONS[i].result == BOTH;
        const char *type = both ? "{iN, iN}" : "iN";
        Text template = text_format(source->arena,
                                    "define %s @%s(iN %%x, iN %%y) #0 {\n"
                                    "  %%both = call {iN, iN} @__sec_%s_divide_iN(iN %%x, iN %%y)\n"
                                    "  %%part = extractvalue {iN, iN} %%both, %d\n"
                                    "  ret %s %%%s\n"
                                    "}\n",
                                    type, DIVISIONS[i].name, DIVISIONS[i].is_signed ? "signed" : "unsigned",
                                    DIVISIONS[i].result == REMAINDER, type, both ? "both" : "part");
        append_template(source, word_bits, template.bytes, DIVISIONS[i].bits);
    }
}

Text runtime_source(const RuntimeSource *runtime, Text data_layout, Arena *arena) {
    const Target *target = runtime->target;
    unsigned word_bits = 8U * target->word_size;
    TextBuffer source = {.arena = arena};
    text_appendf(&source,
                 "target datalayout = \"%.*s\"\n"
                 "target triple = \"%s\"\n"
                 "attributes #0 = { nounwind \"no-builtins\" }\n",
                 TEXT_ARG(data_layout), target->triple);
    entries_append(&source, runtime);
    append_template(&source, word_bits, CONVERSIONS, 0);
    if (runtime->entry == ENTRY_C_LIBRARY) return text_finish(&source);
    // A library for Linux has the faster memory functions of the program that it ends up in.
    if (!target->is_position_independent) append_template(&source, word_bits, MEMORY, 0);
    append_template(&source, word_bits, FLOAT_REMAINDER, 0);
    append_divisions(&source, target);
    return text_finish(&source);
}
