// Expressions and types, and how their ambiguities are settled.
#include "fixture.h"

Test(expressions, operators_bind_by_precedence) {
    expect_expression("a || b && c | d ^ e & f == g < h << i + j * k",
                      "(binary || a (binary && b (binary | c (binary ^ d (binary & e (binary == f (binary < g (binary "
                      "<< h (binary + i (binary * j k))))))))))");
    expect_expression("a - b - c % d / e", "(binary - (binary - a b) (binary / (binary % c d) e))");
    expect_expression("(a + b) * -c.d", "(binary * (binary:parenthesized + a b) (unary - (member c d)))");
    expect_expression("a < b != c >= d", "(binary != (binary < a b) (binary >= c d))");
    expect_expression("!~*+await <-ref mut a",
                      "(unary ! (unary ~ (unary * (unary + (unary await (unary <- (ref:mutable a)))))))");
}

Test(expressions, membership_and_states) {
    expect_expression("a in 1..<n + 1 && b not in c",
                      "(binary && (binary in a (range:exclusive 1 (binary + n 1))) (binary not in b c))");
    expect_expression("a in ..5 || a in 9..", "(binary || (binary in a (range - 5)) (binary in a (range 9 -)))");
    expect_expression("[a is U.V, a is not null, a is empty, a is Some(b)]",
                      "(array (is a (member U V) -) (is:negated a (null) -) (is a empty -) (is a Some b))");
}

Test(expressions, postfix_forms) {
    expect_expression(
        "self.a(b, c..., 1..3,)[i, j][1..][..]",
        "(index (index (index (call (member self:self a) b (spread c) (range 1 3)) i j) (range 1 -)) (range - -))");
    expect_expression("P { X: true, q...\nY: false }", "(literal P (entry X (true)) (spread q) (entry Y (false)))");
    expect_expression("Shape[2] { 3, 5 }", "(literal (index Shape 2) 3 5)");
    expect_expression("Box[T].Full { V: 1 }.V", "(member (literal (member (index Box T) Full) (entry V 1)) V)");
    expect_expression("new Box[int](1)", "(new (index Box int) 1)");
    expect_expression("[c::callback(f), c::int(1), @a.b(1)]",
                      "(array (call (c_name callback) f) (call (c_name int) 1) (intrinsic (member a b) 1))");
}

Test(expressions, brackets_hold_types_or_expressions) {
    expect_expression("f[fn(int) int, decimal<m>, ref T[], a < b, (n + 1)](1)",
                      "(call (index f (function_type [(parameter - int)] int -) (with_unit decimal m) (ref (index T)) "
                      "(binary < a b) (binary:parenthesized + n 1)) 1)");
}

Test(expressions, lambdas) {
    expect_expression("capture(a, <-b, ref mut self) fn(n: int) int require(task) { return n }",
                      "(lambda [(capture a) (capture:moves b) (capture:mutable:ref self:self)] [(parameter n int)] int "
                      "[task] (block (return n)))");
    expect_expression("fn() void {}", "(lambda - [] void - (block))");
}

Test(expressions, match_and_its_patterns) {
    expect_expression("match a { U.V(ref mut b) where b => 1\n"
                      "W { X, Y: ref z } => {}\n"
                      "empty => return\n"
                      "_ => P {} }",
                      "(match a (arm (pattern:payload (member U V) (bind:mutable:ref b)) b 1) (arm (pattern:fields W "
                      "(field_bind X (bind X)) (field_bind Y (bind:ref z))) - (block)) (arm (pattern empty) - (return "
                      "-)) (arm (pattern _:blank) - (literal P)))");
    expect_expression("match a { Ok() => 1\nErr(E.V(_)) => 2\nErr(.W) => 3\nErr(e) => 4 }",
                      "(match a (arm (pattern:payload Ok) - 1) (arm (pattern:payload Err (pattern:payload (member E V) "
                      "(bind _:blank))) - 2) (arm (pattern:payload Err (pattern (member - W))) - 3) (arm "
                      "(pattern:payload Err (bind e)) - 4))");
}

Test(expressions, a_brace_ends_a_head) {
    expect_statements(
        "if p == (P { X: 1 }) && f(Q {}) {}",
        "(if (binary && (binary == p (literal:parenthesized P (entry X 1))) (call f (literal Q))) (block) -)");
    expect_statements("while a[P {}] { b }", "(while (index a (literal P)) (block b))");
    expect_statements("if try Ready() { a }", "(if (try (call Ready)) (block a) -)");
}

Test(expressions, try_reaches_to_the_right) {
    expect_expression("a * try b + c", "(binary * a (try (binary + b c)))");
    expect_expression("try a { Err(_) => 0\nNone => 1 } + 2",
                      "(binary + (try a (arm (pattern:payload Err (bind _:blank)) - 0) (arm (pattern None) - 1)) 2)");
    expect_statements("try a.b += c { Err(e) => {} }",
                      "(try (assign + (member a b) c) (arm (pattern:payload Err (bind e)) - (block)))");
    expect_statements("try n++", "(try (assign + n 1))");
}

Test(expressions, a_unit_or_a_comparison) {
    expect_expression("[9<kg>, 9 < kg, 9<n && ok]",
                      "(array (with_unit 9 kg) (binary < 9 kg) (binary && (binary < 9 n) ok))");
    expect_expression("1.5<(u.m*1)/s^-2>",
                      "(with_unit 1.5 (binary / (binary:parenthesized * (member u m) 1) (unit_power:negated s 2)))");
    expect_expression("[float<m>(a), <m>(a), <m>.Scale]",
                      "(array (call (with_unit float m) a) (call (with_unit - m) a) (member (with_unit - m) Scale))");
    expect_expression("bit[4](a)<m>", "(with_unit (call (bits 4) a) m)");
}

Test(expressions, a_unit_splits_the_operator_that_closes_it) {
    expect_expression(
        "[1<m>>a, 1<m>>=a, 1<m>==a]",
        "(array (binary > (with_unit 1 m) a) (binary >= (with_unit 1 m) a) (binary == (with_unit 1 m) a))");
    expect_statements("select { after 5<ms>=> {} }", "(select (select_branch after - (with_unit 5 ms) (block)))");
}

Test(expressions, contextual_operators_are_names_elsewhere) {
    expect_expression("x x x + not + is", "(binary + (binary + (binary x x x) not) is)");
    expect_statements("a\nx b", "(binary x a b)");
    expect_statements("a\nx = 1\nx[0] = 1\nx(2)\nx x b\nx is V",
                      "a (assign x 1) (assign (index x 0) 1) (call x 2) (binary x x b) (is x V -)");
}

Test(expressions, unsafe) {
    expect_expression("unsafe p.Read() + unsafe { 1 }",
                      "(binary + (unsafe (call (member p Read))) (unsafe (block 1)))");
    expect_statements("unsafe { a }\n-b", "(unsafe (block a)) (unary - b)");
    expect_statements("if unsafe { a } {}", "(if (unsafe (block a)) (block) -)");
}

Test(expressions, spawn) {
    expect_expression("[spawn f(), spawn task {}, spawn thread <-a.b f()]",
                      "(array (spawn - - (call f)) (spawn task - (block)) (spawn thread (member a b) (call f)))");
    expect_expression("spawn thread { Stack: 1 } f()", "(spawn thread [(entry Stack 1)] (call f))");
    expect_expression("spawn thread { T: a }", "(spawn thread - (block (let - (binder a T -))))");
}

Test(expressions, types) {
    expect_type("ref mut a.T[][N * 2]", "(ref:mutable (index (index (member a T)) (binary * N 2)))");
    expect_type("mut fn(->A, ...B) T[]",
                "(function_type:mutable [(parameter:moves - A) (parameter:variadic - B)] (index T) -)");
    expect_type("-> fn() fn() T require(task, thread)",
                "(function_type:moves [] (function_type [] T [task thread]) -)");
    expect_type("(fn() T)[2]", "(index (function_type:parenthesized [] T -) 2)");
    expect_type("<m/s>[3]", "(index (with_unit - (binary / m s)) 3)");
    expect_type(
        "c::fn(c::a::b, ...) c::flex[T]",
        "(function_type:foreign [(parameter - (c_name a b)) (parameter:variadic - -)] (index (c_name flex) T) -)");
}
