// Items, with their headers, bodies and members.
#include "fixture.h"

Test(declarations, imports) {
    expect_items("import \"a\"\n@when(b) import (c \"d\" \"e\")", "(import [] - [] \"a\")\n"
                                                                  "(import [(attribute when b)] c [] \"d\")\n"
                                                                  "(import [(attribute when b)] - [] \"e\")");
}

Test(declarations, functions) {
    expect_items("@a(b: 1, 2) static unsafe fn F[T: A & B, ...P](->a: T, b: ...ref P) T require(task) {}",
                 "(function:static:unsafe:body [(attribute a (entry b 1) 2)] F [(generic T A B) (generic:variadic P)] "
                 "[(parameter:moves a T) (parameter:variadic b (ref P))] T [task] -) = (block)");
    expect_items("unsafe extern \"C\" fn F(a: T, ...) T",
                 "(function:unsafe [] F [] [(parameter a T) (parameter:variadic - -)] T - \"C\")");
    expect_items("extern \"C\" fn F() T {}", "(function:body [] F [] [] T - \"C\") = (block)");
    expect_items("test \"a b\" {}\ntest: a", "(test:body [] a b []) = (block)\n(binding [] a [] test)");
}

Test(declarations, each_variable_is_an_item) {
    expect_items("@a static let mut b := 1, c: T", "(binding:mutable:static:body [(attribute a)] b [] -) = 1\n"
                                                   "(binding:mutable:static [(attribute a)] c [] T)");
    expect_items("T[2] (a := 1, b := 2)", "(binding:body [] a [] (index T 2)) = 1\n"
                                          "(binding:body [] b [] (index T 2)) = 2");
}

Test(declarations, contracts) {
    expect_items("type A int range -1..<N + 1\neven multipleOf 2 in [2, 4] default 2",
                 "(named_type [] A [] int [(modifier range (range:exclusive (unary - 1) (binary + N 1))) (modifier "
                 "even) (modifier multipleOf 2) (modifier in 2 4) (modifier default 2)])");
    expect_items(
        "type A int range 0.. odd range ..scale",
        "(named_type [] A [] int [(modifier range (range 0 -)) (modifier odd) (modifier range (range - scale))])");
    expect_items("type A decimal scale 2 range 0..\nscale: a",
                 "(named_type [] A [] decimal [(modifier scale 2) (modifier range (range 0 -))])\n"
                 "(binding [] a [] scale)");
}

Test(declarations, structs) {
    expect_items("type A[T] struct pack(1) { B: T byteOffset(4) `b`, }",
                 "(struct [] A [(generic T)] [(field B T [(modifier byteOffset 4)] \"b\" -)] [(modifier pack 1)] -)");
    expect_items("extern \"C\" type A struct", "(struct [] A [] - [] \"C\")");
    expect_items("extern \"C\" type A union { _: T bit[3] minAlign(2) }",
                 "(union [] A [] [(field _:blank T [(modifier minAlign 2)] - (bits 3))] \"C\")");
}

Test(declarations, unions_and_enums) {
    expect_items("type A union error { B default C(T), D { E: T } }",
                 "(union:error [] A [] [(variant:default B -) (variant C T) (variant D [(field E T [] - -)])] -)");
    expect_items("enum A: uint8 error { B default = 1\nC, }",
                 "(enum:error [] A [] [(enum_member:default B 1) (enum_member C -)] uint8 -)");
    expect_items("enum A error { B }", "(enum:error [] A [] [(enum_member B -)] - -)");
    expect_items("extern \"C\" type A enum bit[2] { B }", "(enum [] A [] [(enum_member B -)] (bits 2) \"C\")");
}

Test(declarations, registers_and_hardware) {
    expect_items("type A register[8] msb-first { B: bit write-one-clear shadow\n"
                 "shadow: bit[2]<m>, _: T }",
                 "(register [] A [] [(field B (bits -) [(modifier write-one-clear) (modifier shadow)] - -) (field "
                 "shadow (with_unit (bits 2) m) [] - -) (field _:blank T [] - -)] [(modifier msb-first)] 8)");
    expect_items("hardware region A { b: 1, c: d.e, f: [8], g: true }",
                 "(hardware [] A [] region [(entry b 1) (entry c (member d e)) (entry f (array 8)) (entry g (true))])");
    expect_items("@cAlias(name: \"c::a\", target: c::b)", "(c_alias [] - [] \"c::a\" (c_name b))");
}

Test(declarations, units) {
    expect_items("unit a\nunit b ratio\nunit c int other", "(unit [] a [] - -)\n"
                                                           "(unit [] b [] - (modifier ratio))\n"
                                                           "(unit [] c [] int (modifier other))");
    expect_items("impl <a> {\nScale: 1 /  3 // a third\nKind: b +\n}",
                 "(impl [] - [] (with_unit - a) [])\n"
                 "  (unit_key:body [] Scale [] \"1 / 3\") = (binary / 1 3)\n"
                 "  (unit_key [] Kind [] \"b +\")");
}

Test(declarations, interfaces) {
    expect_items("interface A implements B, C {\n"
                 "mut fn F() T\n"
                 "event E[T]\n"
                 "property P: T { get try set v\n"
                 "set w }\n"
                 "}",
                 "(interface [] A [] [B C])\n"
                 "  (function:mutable [] F [] [] T - -)\n"
                 "  (event [] E [] T -)\n"
                 "  (property [] P [] T)\n"
                 "    (getter [] get [])\n"
                 "    (setter:fallible [] set [] v -)\n"
                 "    (setter [] set [] w -)");
}

Test(declarations, impls) {
    expect_items("impl A implements B {\n"
                 "init(a: T) E {}\n"
                 "free {}\n"
                 "event E using s\n"
                 "static let c := 1\n"
                 "impl N { unit u }\n"
                 "}",
                 "(impl [] - [] A [B])\n"
                 "  (init:body [] init [] [(parameter a T)] E) = (block)\n"
                 "  (free:body [] free []) = (block)\n"
                 "  (event [] E [] - s)\n"
                 "  (binding:static:body [] c [] -) = 1\n"
                 "  (impl [] - [] N [])\n"
                 "    (unit [] u [] - -)");
    expect_items("impl extends A { static property P: T { @a get {} try set v E {} } }",
                 "(impl:extends [] - [] A [])\n"
                 "  (property:static [] P [] T)\n"
                 "    (getter:body [(attribute a)] get []) = (block)\n"
                 "    (setter:body:fallible [] set [] v E) = (block)");
    expect_items("impl[T] ref T[] {}", "(impl [] - [(generic T)] (ref (index T)) [])");
}

Test(declarations, the_attributes_of_a_file_are_its_modules) {
    Fixture fixture = {0};
    ParsedFile file = fixture_parse(&fixture, TEXT("#target(os: \"linux\")\n@a\nmodule process"));
    cr_expect_eq(file.errors.count, 0);
    cr_expect_str_eq(fixture_dump(&fixture, &file),
                     "(module [(attribute target (entry os \"linux\")) (attribute a)] process [])\n");
    fixture_free(&fixture);
}

Test(declarations, a_lone_expression_is_one_item) {
    Fixture fixture = {0};
    ParsedFile file = parse_expression_text(&fixture.interner, &fixture.arena, TEXT("ab + c[1]"));
    cr_expect_eq(file.errors.count, 0);
    cr_expect_str_eq(fixture_dump(&fixture, &file), "(expression:body [] - []) = (binary + ab (index c 1))\n");
    ParsedTree body = file.items.items[0].body;
    cr_expect_arr_eq(&body.spans[body.tree.count - 1], (&(NodeSpan){0, 9, 3}), sizeof(NodeSpan));
    cr_expect_arr_eq(&body.spans[body.tree.count - 2], (&(NodeSpan){5, 9, 6}), sizeof(NodeSpan));
    cr_expect_eq(parse_expression_text(&fixture.interner, &fixture.arena, TEXT("a b")).errors.count, 1);
    cr_expect_eq(parse_expression_text(&fixture.interner, &fixture.arena, TEXT("")).errors.count, 1);
    fixture_free(&fixture);
}
