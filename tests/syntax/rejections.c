// The forms that are rejected with a message of their own.
#include "fixture.h"

Test(rejections, foreign_punctuation) {
    expect_statement_error("f()¦;", DIAG_SEMICOLON, "no semicolons");
    expect_statement_error("let a := f()¦?", DIAG_QUESTION_MARK, "`try`");
    expect_statement_error("f(a ¦? b : c)", DIAG_QUESTION_MARK, "no `?`");
    expect_item_error("type A struct { B: int¦? }", DIAG_QUESTION_MARK, "Option");
}

Test(rejections, what_is_not_a_value) {
    expect_statement_error("let a := ¦if b { 1 } else { 2 }", DIAG_NOT_A_VALUE, "`if` is a statement");
    expect_statement_error("return ¦switch b {}", DIAG_NOT_A_VALUE, "`switch` is a statement");
    expect_statement_error("f(¦select {})", DIAG_NOT_A_VALUE, "`select` is a statement");
    expect_statement_error("f(a ¦= 1)", DIAG_NOT_A_VALUE, "assignment");
    expect_statement_error("a = b ¦= c", DIAG_NOT_A_VALUE, "chained");
    expect_statement_error("let a := b¦++", DIAG_NOT_A_VALUE, "assignment");
    expect_statement_error("if a ¦= 1 {}", DIAG_ASSIGNMENT_IN_CONDITION, "`==`");
    expect_statement_error("while a¦<-1 {}", DIAG_ASSIGNMENT_IN_CONDITION, "`< -`");
    expect_statement_error("let a := 1¦..2", DIAG_NOT_A_VALUE, "range");
}

Test(rejections, chains) {
    expect_statement_error("f(a < b ¦< c)", DIAG_CHAINED_OPERATOR, "comparisons");
    expect_statement_error("f(a == b ¦!= c)", DIAG_CHAINED_OPERATOR, "comparisons");
    expect_statement_error("f(a in 1..2¦..3)", DIAG_CHAINED_OPERATOR, "ranges");
}

Test(rejections, foreign_control_flow) {
    expect_statement_error("for ¦let i := 0; i < 9; i++ {}", DIAG_UNSUPPORTED_CONTROL_FLOW, "C-style");
    expect_statement_error("for ¦(i = 0; i < 9; i++) {}", DIAG_UNSUPPORTED_CONTROL_FLOW, "C-style");
    expect_statement_error("for ¦a < b {}", DIAG_UNSUPPORTED_CONTROL_FLOW, "`while condition`");
    expect_statement_error("¦do {} while a", DIAG_UNSUPPORTED_CONTROL_FLOW, "`do`");
    expect_statement_error("¦goto end", DIAG_UNSUPPORTED_CONTROL_FLOW, "`goto`");
    expect_statement_error("¦outer: for {}", DIAG_UNSUPPORTED_CONTROL_FLOW, "labels");
    expect_statement_error("for { break ¦outer }", DIAG_UNSUPPORTED_CONTROL_FLOW, "labels");
    expect_statement_error("switch a { default: ¦case 1: }", DIAG_STATEMENT_FORM, "last");
    expect_statement_error("if p == P ¦{ X: 1 } {}", DIAG_EXPRESSION_FORM, "parentheses");
}

Test(rejections, several_results) {
    expect_statement_error("return a¦, b", DIAG_SEVERAL_RESULTS, "one value");
    expect_statement_error("let a¦, b := f()", DIAG_SEVERAL_RESULTS, "its own");
    expect_item_error("fn F() (int¦, int) {}", DIAG_SEVERAL_RESULTS, "one result");
}

Test(rejections, bindings) {
    expect_statement_error("let n ¦= 1", DIAG_BINDING_FORM, "`:=`");
    expect_statement_error("let n ¦<- m", DIAG_BINDING_FORM, "with `:<-`");
    expect_statement_error("let n: T ¦:<- m", DIAG_BINDING_FORM, "with `<-`");
    expect_statement_error("n ¦:= 1", DIAG_BINDING_FORM, "`let`");
    expect_statement_error("let ¦_ := 1", DIAG_SYNTAX, "discard");
    expect_statement_error("let n: int ¦range 0..9 := 1", DIAG_DECLARATION_FORM, "contract");
    expect_statement_error("¦@a let n := 1", DIAG_STATEMENT_FORM, "lambda");
}

Test(rejections, calls_that_are_none) {
    expect_statement_error("panic¦(\"a\")", DIAG_STATEMENT_FORM, "not a call");
    expect_statement_error("return ¦None()", DIAG_EXPRESSION_FORM, "`None`");
    expect_statement_error("¦unsafe a.b", DIAG_EXPRESSION_FORM, "single call");
    expect_statement_error("f(capture(¦-> v) fn() void {})", DIAG_EXPRESSION_FORM, "`<-`");
}

Test(rejections, patterns_and_handlers) {
    expect_statement_error("match a { ¦None() => 1 }", DIAG_PATTERN_FORM, "`None`");
    expect_statement_error("match a { ¦1 => 1 }", DIAG_PATTERN_FORM, "literal");
    expect_statement_error("match a { A¦..B => 1 }", DIAG_PATTERN_FORM, "range");
    expect_statement_error("match a { Some(¦Ok(b)) => 1 }", DIAG_PATTERN_FORM, "nested");
    expect_statement_error("match a { A => 1¦, B => 2 }", DIAG_PATTERN_FORM, "commas");
    expect_statement_error("if a is not Some¦(b) {}", DIAG_PATTERN_FORM, "cannot bind");
    expect_statement_error("try f() { ¦Ok(a) => a }", DIAG_HANDLER_FORM, "`Ok`");
    expect_statement_error("try f() { ¦Some(a) => a }", DIAG_HANDLER_FORM, "`Some`");
    expect_statement_error("try f() { ¦match { Err(e) => 1 } }", DIAG_HANDLER_FORM, "`match`");
}

Test(rejections, the_outline_of_a_file) {
    expect_file_error("¦", DIAG_MODULE_LINE, "no `module`");
    expect_file_error("// a\n¦fn F() void {}", DIAG_MODULE_LINE, "no `module`");
    expect_file_error("module a¦.b", DIAG_MODULE_LINE, "single identifier");
    expect_file_error("import \"a\"\n¦module m", DIAG_MODULE_LINE, "before imports");
    expect_file_error("#target(os: \"a\", ¦os: \"b\")\nmodule m", DIAG_MODULE_LINE, "twice");
    expect_item_error("¦module n", DIAG_MODULE_LINE, "already");
    expect_item_error("let a := 1\n¦import \"a\"", DIAG_MISPLACED_DECLARATION, "before every declaration");
    expect_item_error("¦f()", DIAG_MISPLACED_STATEMENT, "module's level");
    expect_item_error("¦if a {\n    f()\n}", DIAG_MISPLACED_STATEMENT, "module's level");
    expect_statement_error("¦fn G() void {}", DIAG_MISPLACED_DECLARATION, "named function");
    expect_statement_error("¦@cAlias(name: \"c::a\", target: T)", DIAG_STATEMENT_FORM, "in a function");
    expect_statement_error("¦type A int", DIAG_MISPLACED_DECLARATION, "`type`");
}

Test(rejections, reserved_words) {
    expect_file_error("module ¦list", DIAG_RESERVED_NAME, "`list`");
    expect_item_error("fn F(¦time: int) void {}", DIAG_RESERVED_NAME, "`time`");
    expect_item_error("type A struct { ¦date: int }", DIAG_RESERVED_NAME, "`date`");
    expect_item_error("enum A { ¦odd }", DIAG_RESERVED_NAME, "`odd`");
    expect_statement_error("for ¦byte in a {}", DIAG_RESERVED_NAME, "`byte`");
    expect_statement_error("let ¦type := 1", DIAG_SYNTAX, "keyword");
}

Test(rejections, types) {
    expect_item_error("type A ¦= B", DIAG_DECLARATION_FORM, "aliases");
    expect_item_error("type A¦, B int", DIAG_DECLARATION_FORM, "one name");
    expect_item_error("¦struct S {}", DIAG_DECLARATION_FORM, "type Name struct");
    expect_item_error("let a: ¦[]T", DIAG_TYPE_FORM, "`T[]`");
    expect_item_error("type A ¦[4]T", DIAG_TYPE_FORM, "`T[4]`");
    expect_statement_error("let a := ¦[]T {}", DIAG_TYPE_FORM, "`T[]`");
    expect_item_error("let a: ¦C::int", DIAG_TYPE_FORM, "`c::`");
    expect_item_error("let a: c ¦::int", DIAG_TYPE_FORM, "no space");
    expect_item_error("type A struct { B: int ¦range 0..9 }", DIAG_DECLARATION_FORM, "contract");
    expect_item_error("type A struct { B: int ¦= 1 }", DIAG_DECLARATION_FORM, "default value");
    expect_item_error("type A struct pack(1) ¦pack(2) {}", DIAG_DECLARATION_FORM, "twice");
    expect_item_error("type A struct ¦implements B {}", DIAG_DECLARATION_FORM, "`impl`");
    expect_item_error("enum A { B¦: 1 }", DIAG_DECLARATION_FORM, "`Member = 1`");
    expect_item_error("enum A ¦{}", DIAG_DECLARATION_FORM, "at least one member");
    expect_item_error("type A union ¦{}", DIAG_DECLARATION_FORM, "at least one variant");
    expect_item_error("type A register[8] lsb-first ¦msb-first {}", DIAG_DECLARATION_FORM, "bit order");
    expect_item_error("impl <a> { ¦Size: 1 }", DIAG_SYNTAX, "metadata key");
}

Test(rejections, functions) {
    expect_item_error("impl I ¦for T {}", DIAG_DECLARATION_FORM, "implements");
    expect_item_error("impl A { fn F(¦ref mut self) void {} }", DIAG_PARAMETER_FORM, "implicit");
    expect_item_error("impl A { ¦mut fn F() void {} }", DIAG_MUT_FN_IN_IMPL, "interface");
    expect_item_error("interface A { ¦-> fn F() void }", DIAG_DECLARATION_FORM, "`-> fn`");
    expect_item_error("unsafe extern \"C\" fn F(a: T, ...) T ¦{}", DIAG_DECLARATION_FORM, "variadic");
    expect_item_error("extern \"system\" fn F() T ¦{}", DIAG_DECLARATION_FORM, "only an");
    expect_item_error("extern \"C\" fn F(a: T, ¦...) T", DIAG_PARAMETER_FORM, "unsafe extern");
    expect_item_error("fn F(¦a: ...T, b: T) T {}", DIAG_PARAMETER_FORM, "last");
    expect_item_error("fn F(¦->a: ref T) T {}", DIAG_PARAMETER_FORM, "consuming");
    expect_item_error("type A[¦...P] int", DIAG_PARAMETER_FORM, "only a function");
    expect_item_error("fn F() T require(task, ¦task) {}", DIAG_DECLARATION_FORM, "twice");
    expect_item_error("fn F(¦) {}", DIAG_DECLARATION_FORM, "`void`");
}
