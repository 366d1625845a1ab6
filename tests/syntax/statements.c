// Statements, and where one ends.
#include "fixture.h"

Test(statements, bindings) {
    expect_statements("let mut a := 1, b: T, c :<- d, e: T <- f",
                      "(let - (binder:mutable a - 1) (binder:mutable b T -) (binder:mutable:moves c - d) "
                      "(binder:mutable:moves e T f))");
    expect_statements("static let a := 1", "(let - (binder:static a - 1))");
    expect_statements("@noPanic let f := fn() void {}",
                      "(let [(attribute noPanic)] (binder f - (lambda - [] void - (block))))");
}

Test(statements, a_declaration_or_an_expression) {
    expect_statements("T[2] mut: a, b <- c",
                      "(let - (binder:mutable a (index T 2) -) (binder:mutable:moves b (index T 2) c))");
    expect_statements("T(a := 1,\nb := 2,)", "(let - (binder a T 1) (binder b T 2))");
    expect_statements("fn() T: f := g", "(let - (binder f (function_type [] T -) g))");
    expect_statements("T[2](a)", "(call (index T 2) a)");
}

Test(statements, assignments) {
    expect_statements("a = 1 a <- b a <<= 2 a--", "(assign a 1) (assign <- a b) (assign << a 2) (assign - a 1)");
}

Test(statements, branches_and_loops) {
    expect_statements("if a {} else if b {}\nelse {}", "(if a (block) (if b (block) (block)))");
    expect_statements("for { break continue }", "(for [] - - (block (break) (continue)))");
    expect_statements("for _, ref mut v in a {}", "(for [(bind _:blank) (bind:mutable:ref v)] a - (block))");
    expect_statements("for i in 0..<n step 2 {}", "(for [(bind i)] (range:exclusive 0 n) 2 (block))");
    expect_statements("switch a { case 1, 2..3, < b, ..0: f() fallthrough\n"
                      "case 9..:\n"
                      "default: return }",
                      "(switch a (case [1 (range 2 3) (relation < b) (range - 0)] (block (call f) (fallthrough))) "
                      "(case [(range 9 -)] (block)) (case - (block (return -))))");
    expect_statements("switch {}", "(switch -)");
    expect_statements("select { v := c.Get() => {}\njoin h => {}\ndefault => {} }",
                      "(select (select_branch - v (call (member c Get)) (block)) (select_branch join - h (block)) "
                      "(select_branch default - - (block)))");
}

Test(statements, simple_statements) {
    expect_statements("defer {} discard a cancel {}", "(defer (block)) (discard a) (cancel) (block)");
    expect_statements("panic \"a\"\npanic\nassert a, \"b\"\nassert a",
                      "(panic \"a\") (panic -) (assert a \"b\") (assert a -)");
    expect_statements("return <-a", "(return (unary <- a))");
}

Test(statements, assembly) {
    expect_statements("asm \"a\" asm(\"b\")", "(asm \"a\" [] [] []) (asm \"b\" [] [] [])");
    expect_statements("asm { \"a\" clobbers: cc, rcx inputs: rdi(n + 1) outputs: rax(r), rdx inputs: rsi(2) }",
                      "(asm \"a\" [(entry rdi (binary + n 1)) (entry rsi 2)] [(entry rax r) (entry rdx -)] [cc rcx])");
}

Test(statements, statement_words_are_names_elsewhere) {
    expect_statements("detach h discard\ndetach h\ndiscard a\ndetach(h)",
                      "(detach:discards h) (detach h) (discard a) (call detach h)");
    expect_statements("join h\njoin(h)", "(join h) (call join h)");
    expect_statements("unreachable\nunreachable(1)", "(unreachable) (call unreachable 1)");
}

Test(statements, an_operator_or_a_dot_continues_a_line) {
    expect_statements("a +\nb\n- c\n.d", "(binary - (binary + a b) (member c d))");
    expect_statements("a\n* b.c(1)", "(binary * a (call (member b c) 1))");
    expect_statements("a\n< b", "(binary < a b)");
}

Test(statements, some_tokens_do_not_continue_a_line) {
    expect_statements("a\n(b)\n[c]\nd\n{}\n<-e", "a b:parenthesized (array c) d (block) (unary <- e)");
    expect_statements("return\na", "(return -) a");
    expect_statements(
        "a\n**p.q[0] += 1\n*(p)++",
        "a (assign + (unary * (unary * (index (member p q) 0))) 1) (assign + (unary * p:parenthesized) 1)");
    expect_statements("a\n<m>: d", "a (let - (binder d (with_unit - m) -))");
    expect_statements("a in 1..\nb[1..\n2]", "(binary in a (range 1 -)) (index b (range 1 2))");
    expect_statements("let a: T\n<-b", "(let - (binder a T -)) (unary <- b)");
}
