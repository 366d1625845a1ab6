// Number literals. A malformed one is a single token, with all the letters and digits that touch it.
#include "queries/syntax/lexer/scanner.h"

typedef struct {
    int radix;
    const char *name;
} Base;

static Base base_of_prefix(const Scanner *scanner) {
    switch (scanner_peek(scanner, 0) == '0' ? scanner_peek(scanner, 1) | ' ' : 0) {
    case 'b': return (Base){2, "binary"};
    case 'o': return (Base){8, "octal"};
    case 'x': return (Base){16, "hexadecimal"};
    default: return (Base){10, "decimal"};
    }
}

static void keep(Scanner *scanner, int byte) {
    char kept = (char)byte;
    text_append(&scanner->value, (Text){&kept, 1});
    scanner->at++;
}

static bool is_digit_like(int byte, Base base) {
    return base.radix == 16 ? byte_digit_value(byte) >= 0 : byte_is_digit(byte);
}

// Dec = digit { ["_"] digit }
static bool scan_digits(Scanner *scanner, Base base, Flaw *flaw) {
    bool any = false;
    for (;;) {
        int byte = scanner_peek(scanner, 0);
        if (byte == '_') {
            if (!any || !is_digit_like(scanner_peek(scanner, 1), base)) {
                scanner_note_flaw(scanner, flaw, DIAG_MISPLACED_UNDERSCORE, "group digits like `1_000` or `0xFF_FF`",
                                  "`_` in a number must stand between two digits");
            }
            scanner->at++;
            continue;
        }
        if (!is_digit_like(byte, base)) return any;
        if (byte_digit_value(byte) >= base.radix) {
            scanner_note_flaw(scanner, flaw, DIAG_DIGIT_OUTSIDE_BASE, NULL, "`%c` is not a digit in %s", byte,
                              base.name);
        }
        keep(scanner, byte | ' ');
        any = true;
    }
}

static bool at_fraction(const Scanner *scanner) {
    return scanner_peek(scanner, 0) == '.' &&
           byte_is_digit(scanner_peek(scanner, scanner_peek(scanner, 1) == '_' ? 2 : 1));
}

// Exp = ("e"|"E") ["+"|"-"] Dec
static bool scan_exponent(Scanner *scanner, Base base, Flaw *flaw) {
    int next = scanner_peek(scanner, 1);
    if ((scanner_peek(scanner, 0) | ' ') != 'e' || byte_is_letter(next)) return false;
    keep(scanner, scanner_peek(scanner, 0));
    if (next == '+' || next == '-') keep(scanner, next);
    if (!scan_digits(scanner, base, flaw)) {
        scanner_note_flaw(scanner, flaw, DIAG_NO_EXPONENT_DIGITS, "write it like `1e6` or `2.5e-3`",
                          "this number's exponent has no digits");
    }
    return true;
}

static const char *help_for_suffix(Text suffix) {
    if (text_equal(suffix, TEXT("c"))) return "the suffix `c` is retired: write `t` for a `char`";
    if (text_equal(suffix, TEXT("d"))) return "the suffix `d` is retired: write `m` for a decimal";
    if (text_equal(suffix, TEXT("f"))) return "the suffix `f` is retired: write `g` for a binary float";
    return "an integer may end in `i`, `u`, `g`, `m`, `t` or `r`, and a fraction in `g` or `m`; a unit is written "
           "like `3<kg>`";
}

static uint8_t scan_suffix(Scanner *scanner, const char *allowed, Flaw *flaw) {
    uint32_t start = scanner->at;
    scanner_skip_word(scanner);
    Text suffix = scanner_text_from(scanner, start);
    if (!suffix.size) return 0;
    if (suffix.size == 1 && strchr(allowed, suffix.bytes[0])) return (uint8_t)suffix.bytes[0];
    scanner_note_flaw(scanner, flaw, DIAG_BAD_NUMBER_SUFFIX, help_for_suffix(suffix),
                      "`%.*s` is not a valid suffix for this number", TEXT_ARG(suffix));
    return 0;
}

// Int  = ( Dec | "0b" BinDigits | "0o" OctDigits | "0x" HexDigits ) [ "i"|"u"|"g"|"m"|"t"|"r" ]
// Frac = ( [Dec] "." Dec [Exp] | Dec Exp ) [ "g"|"m" ]
void scan_number(Scanner *scanner) {
    uint32_t start = scanner->at;
    Base base = base_of_prefix(scanner);
    Flaw flaw = {0};
    bool is_fraction = false;
    scanner->value.size = 0;
    if (base.radix == 10) {
        scan_digits(scanner, base, &flaw);
        if (at_fraction(scanner)) {
            keep(scanner, '.');
            scan_digits(scanner, base, &flaw);
            is_fraction = true;
        }
        if (scan_exponent(scanner, base, &flaw)) is_fraction = true;
    } else {
        keep(scanner, '0');
        keep(scanner, scanner_peek(scanner, 0) | ' ');
        if (!scan_digits(scanner, base, &flaw)) {
            scanner_note_flaw(scanner, &flaw, DIAG_MALFORMED_BASED_LITERAL, NULL, "expected %s digits after `%.2s`",
                              base.name, scanner->source + start);
        }
    }
    uint8_t suffix = scan_suffix(scanner, is_fraction ? "gm" : "iugmtr", &flaw);
    while (at_fraction(scanner)) {
        scanner_note_flaw(scanner, &flaw, base.radix == 10 ? DIAG_BAD_NUMBER_SUFFIX : DIAG_MALFORMED_BASED_LITERAL,
                          NULL, "this %s number cannot go on with `.` and more digits", base.name);
        scanner->at++;
        scanner_skip_word(scanner);
    }
    // Later stages may take the text of any number as well formed.
    Text value = flaw.message.size ? TEXT("0") : (Text){scanner->value.bytes, scanner->value.size};
    scanner_emit_literal(scanner, is_fraction ? TOKEN_FRACTION : TOKEN_INTEGER, start, value, &flaw)->suffix = suffix;
}
