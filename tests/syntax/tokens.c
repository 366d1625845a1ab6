// Literals, names and comments, and each of the lexer's errors.
#include "fixture.h"

Test(tokens, numbers_keep_their_digits_and_suffix) {
    expect_expression("[0755, 1_000, 0XfF_Au, 0B10, 0o17i, 0x20g, 65t, 65r, 5m]",
                      "(array 0755 1000 0xffau 0b10 0o17i 0x20g 65t 65r 5m)");
    expect_expression("[.25, 1_0.5_0m, 1e9, 2.5E-3g]", "(array .25 10.50m 1e9 2.5E-3g)");
    expect_expression("[2..9, 4.Max, 2._a]", "(array (range 2 9) (member 4 Max) (member 2 _a))");
}

Test(tokens, strings_are_decoded) {
    expect_expression("\"\\\\ \\\" \\' \\n\\r\\t\\0 \\xFF \\u{1F600}\"", "\"\\\\ \\\" ' \\x0A\\x0D\\x09\\x00 ÿ 😀\"");
    expect_expression("['é', '\\'', '\"', `a\\n\nb`, \"\"]", "(array 'é' '\\'' '\"' \"a\\\\n\\x0Ab\" \"\")");
}

Test(tokens, holes_are_expressions) {
    expect_expression("$\"a{{{b + 1}}} {f(\"}\")}{$\"{c}\"}\"",
                      "(interpolation \"a{\" (binary + b 1) \"} \" (call f \"}\") (interpolation c))");
    expect_expression("$\"{P { X: 1 }}\"", "(interpolation (literal P (entry X 1)))");
    expect_expression("$\"\"", "(interpolation)");
}

Test(tokens, names_and_comments) {
    expect_expression("größe + 变量 + _a + a.int", "(binary + (binary + (binary + größe 变量) _a) (member a int))");
    expect_expression("a /* b /* c */ d */ + /**/ e /** f */ // g", "(binary + a e)");
    expect_statements("a /*\n*/ (b)", "a b:parenthesized");
}

Test(tokens, malformed_escapes) {
    expect_statement_error("f(¦\"a\\q\")", DIAG_UNKNOWN_ESCAPE, "`\\q`");
    expect_statement_error("f(¦\"\\x4\")", DIAG_MALFORMED_ESCAPE, "two hexadecimal");
    expect_statement_error("f(¦\"\\u1234\")", DIAG_MALFORMED_ESCAPE, "in braces");
    expect_statement_error("f(¦\"\\u{D800}\")", DIAG_BAD_UNICODE_ESCAPE, "not a Unicode scalar");
    expect_statement_error("f(¦\"\\u{110000}\")", DIAG_BAD_UNICODE_ESCAPE, "not a Unicode scalar");
    expect_statement_error("f(¦\"\\u{}\")", DIAG_BAD_UNICODE_ESCAPE, "1 to 6");
    expect_statement_error("f(¦\"\\u{0000041}\")", DIAG_BAD_UNICODE_ESCAPE, "1 to 6");
}

Test(tokens, a_bad_escape_hides_the_other_flaws_of_its_literal) {
    expect_statement_error("f(¦'\\qab')", DIAG_UNKNOWN_ESCAPE, "escape");
    expect_statement_error("f(¦\"\\q)", DIAG_UNKNOWN_ESCAPE, "escape");
}

Test(tokens, malformed_characters) {
    expect_statement_error("f(¦'')", DIAG_CHARACTER_LENGTH, "has 0");
    expect_statement_error("f(¦'ab')", DIAG_CHARACTER_LENGTH, "has 2");
}

Test(tokens, malformed_numbers) {
    expect_statement_error("f(¦0x)", DIAG_MALFORMED_BASED_LITERAL, "hexadecimal digits");
    expect_statement_error("f(¦0x1.8)", DIAG_MALFORMED_BASED_LITERAL, "cannot go on");
    expect_statement_error("f(¦0b12)", DIAG_DIGIT_OUTSIDE_BASE, "`2`");
    expect_statement_error("f(¦0o8)", DIAG_DIGIT_OUTSIDE_BASE, "octal");
    expect_statement_error("f(¦0x_1)", DIAG_MISPLACED_UNDERSCORE, "between two digits");
    expect_statement_error("f(¦2__0)", DIAG_MISPLACED_UNDERSCORE, "between two digits");
    expect_statement_error("f(¦2_)", DIAG_MISPLACED_UNDERSCORE, "between two digits");
    expect_statement_error("f(¦2_.5)", DIAG_MISPLACED_UNDERSCORE, "between two digits");
    expect_statement_error("f(¦2._5)", DIAG_MISPLACED_UNDERSCORE, "between two digits");
    expect_statement_error("f(¦3kg)", DIAG_BAD_NUMBER_SUFFIX, "`kg`");
    expect_statement_error("f(¦2.5u)", DIAG_BAD_NUMBER_SUFFIX, "`u`");
    expect_statement_error("f(¦65c)", DIAG_BAD_NUMBER_SUFFIX, "write `t`");
    expect_statement_error("f(¦1d)", DIAG_BAD_NUMBER_SUFFIX, "write `m`");
    expect_statement_error("f(¦1.5f)", DIAG_BAD_NUMBER_SUFFIX, "write `g`");
    expect_statement_error("f(¦1e+)", DIAG_NO_EXPONENT_DIGITS, "exponent");
}

Test(tokens, unterminated_tokens) {
    expect_statement_error("¦/* a /* b */", DIAG_UNTERMINATED_COMMENT, "never closed");
    expect_statement_error("f(¦\"a)", DIAG_UNTERMINATED_STRING, "not closed");
    expect_statement_error("f(¦`a)", DIAG_UNTERMINATED_RAW_STRING, "never closed");
    expect_statement_error("f(¦'a)", DIAG_UNTERMINATED_CHARACTER, "not closed");
    expect_statement_error("f(¦$\"a {b\")", DIAG_UNTERMINATED_INTERPOLATION, "not closed");
    expect_statement_error("f(¦$\"a {`b}\")", DIAG_UNTERMINATED_INTERPOLATION, "not closed");
}

Test(tokens, malformed_holes) {
    expect_statement_error("f(¦$\"a } b\")", DIAG_LONE_CLOSING_BRACE, "`}}`");
    expect_statement_error("f($\"{¦}\")", DIAG_EXPRESSION_FORM, "empty");
    expect_statement_error("f($\"{a¦:2}\")", DIAG_EXPRESSION_FORM, "format specifier");
}

Test(tokens, invalid_characters) {
    expect_statement_error("f(a ¦§§ b)", DIAG_INVALID_CHARACTER, "U+00A7");
    expect_statement_error("f(¦a٣)", DIAG_NAME_CHARACTER, "digit U+0663");
}

Test(tokens, invisible_mistakes_are_named) {
    expect_statement_error("f(a,¦\u00A0b)", DIAG_UNICODE_SPACE, "U+00A0");
    expect_statement_error("f(¦\uFEFFa)", DIAG_MISPLACED_BOM, "byte order mark");
    expect_statement_error("f(¦cafe\u0301)", DIAG_NAME_NOT_NFC, "`caf\u00E9`");
    expect_statement_error("f(¦q\u0301)", DIAG_NAME_CHARACTER, "combining mark U+0301");
}

Test(tokens, a_file_in_another_encoding_gets_one_error) {
    expect_statement_error("// caf¦\xE9\n    f(\"\xE9\", \xE9)", DIAG_INVALID_UTF8, "0xE9");
    expect_file_error("module m // ¦\xE2\x82", DIAG_INVALID_UTF8, "0xE2");
    expect_file_error("¦\xFF\xFEm", DIAG_INVALID_UTF8, "UTF-16");
}

Test(tokens, nul_is_content_or_invalid_but_never_the_end) {
    Fixture fixture = {0};
    ParsedFile file = fixture_parse(&fixture, TEXT("module m // \0\nlet a := \"\0\"\n\0\nlet b := 1"));
    cr_assert_eq(file.items.count, 3);
    cr_expect_eq(symbol_text(&fixture.interner, tree_root(file.items.items[1].body.tree)->text).size, 1);
    cr_assert_eq(file.errors.count, 1);
    cr_expect_eq(file.errors.items[0].code, DIAG_INVALID_CHARACTER);
    fixture_free(&fixture);
}

Test(tokens, every_kind_of_line_break_counts_once) {
    Fixture fixture = {0};
    ParsedFile file = fixture_parse(&fixture, TEXT("\uFEFFmodule m\r\n/*\r*/\nlet a := `\r\n\r`"));
    static const uint32_t expected[] = {3, 13, 16, 19, 31, 32};
    cr_expect_eq(file.errors.count, 0);
    cr_assert_eq(file.line_starts.count, COUNT_OF(expected));
    cr_expect_arr_eq(file.line_starts.items, expected, sizeof expected);
    cr_expect(symbol_is(tree_root(file.items.items[1].body.tree)->text, "\n\n"));
    fixture_free(&fixture);
}
