"""How each language spells the synthetic project of gen.py."""
from dataclasses import dataclass


@dataclass
class Language:
    """File names and `str.format` templates. m is a module's number, d an imported module's, j a function's."""

    path: str  # a module's file
    head: str  # its first lines
    dep: str  # an import
    k: str  # adds the shared constant to the expression before it
    call: str  # calls a function of an imported module
    fn: str  # a function
    run: tuple[str, str, str]  # the function that calls all of a module's: its start, each call, its end
    main_path: str
    main_dep: str
    main_call: str
    main: str
    shared: tuple[str, str]  # the name and text of the file that defines the shared constant
    fixed: dict[str, str]  # other files, which are not templates


LANGUAGES = {
    "sec": Language(
        path="m{m}/m.sec",
        head='module m{m}\n\nimport "state"\n',
        k=".WrappingAdd(state.K)",
        dep='import "m{d}"\n',
        call="m{d}.Op{j}(s, v)",
        fn="""fn Op{j}(s: ref mut state.State, y: uint32) uint32 {{
    let mut v := y.WrappingAdd({f.add}){k}
    let loops: uint32 := {f.loops}
    for i in 0..<loops {{
        v = v.WrappingMul({f.mul}) ^ (s.a >> {f.shift})
        s.b = s.b.WrappingAdd(v).WrappingAdd(i)
    }}
    if (v & 1) == 0 {{ v ^= s.b }}
    s.a = s.a.WrappingAdd(v)
    return {tail}
}}

""",
        run=("fn Run(s: ref mut state.State, y: uint32) uint32 {{\n    let mut v := y\n",
             "    v = Op{j}(s, v)\n", "    return v\n}\n"),
        main_path="main.sec", main_dep='import "m{d}"\n',
        main_call="    v = m{d}.Run(ref mut s, v)\n",
        main="""module main

import "fmt"
import "state"
{deps}
fn main() int {{
    let mut s := state.State {{ a: 1, b: 2 }}
    let mut v: uint32 := 0
{calls}    discard fmt.Println(v)
    return 0
}}
""",
        shared=("state/state.sec",
                "module state\n\ntype State struct {{ a: uint32, b: uint32 }}\n\nlet K: uint32 := {k}\n"),
        fixed={}),
    "zig": Language(
        path="m{m}.zig",
        head='const state = @import("state.zig");\nconst State = state.State;\n',
        k=" +% state.K",
        dep='const m{d} = @import("m{d}.zig");\n',
        call="m{d}.op{j}(s, v)",
        fn="""pub fn op{j}(s: *State, x: u32) u32 {{
    var v: u32 = x +% {f.add}{k};
    var i: u32 = 0;
    while (i < {f.loops}) : (i += 1) {{
        v = (v *% {f.mul}) ^ (s.a >> {f.shift});
        s.b = s.b +% v +% i;
    }}
    if (v & 1 == 0) v ^= s.b;
    s.a = s.a +% v;
    return {tail};
}}

""",
        run=("pub fn run(s: *State, y: u32) u32 {{\n    var x = y;\n",
             "    x = op{j}(s, x);\n", "    return x;\n}\n"),
        main_path="main.zig", main_dep='const m{d} = @import("m{d}.zig");\n',
        main_call="    x = m{d}.run(&s, x);\n",
        main="""const std = @import("std");
{deps}pub fn main() void {{
    var s: @import("state.zig").State = .{{ .a = 1, .b = 2 }};
    var x: u32 = 0;
{calls}    std.debug.print("{{d}}\\n", .{{x}});
}}
""",
        shared=("state.zig", "pub const State = struct {{ a: u32, b: u32 }};\npub const K: u32 = {k};\n"),
        fixed={"build.zig": """pub fn build(b: *@import("std").Build) void {
    b.installArtifact(b.addExecutable(.{ .name = "main", .use_llvm = false, .use_lld = false,
        .root_module = b.createModule(.{ .root_source_file = b.path("main.zig"),
            .target = b.graph.host, .optimize = .Debug }) }));
}
"""}),
    "go": Language(
        path="m{m}/m.go",
        head='package m{m}\n\nimport "bench/state"\n',
        dep='import "bench/m{d}"\n',
        k=" + state.K",
        call="m{d}.Op{j}(s, v)",
        fn="""func Op{j}(s *state.State, x uint32) uint32 {{
\tv := x + {f.add}{k}
\tvar i uint32
\tfor ; i < {f.loops}; i++ {{
\t\tv = (v * {f.mul}) ^ (s.A >> {f.shift})
\t\ts.B = s.B + v + i
\t}}
\tif v&1 == 0 {{ v ^= s.B }}
\ts.A = s.A + v
\treturn {tail}
}}

""",
        run=("func Run(s *state.State, y uint32) uint32 {{\n\tx := y\n",
             "\tx = Op{j}(s, x)\n", "\treturn x\n}\n"),
        main_path="main.go", main_dep='import "bench/m{d}"\n',
        main_call="\tx = m{d}.Run(&s, x)\n",
        main="""package main

import "bench/state"
{deps}func main() {{
\ts := state.State{{A: 1, B: 2}}
\tvar x uint32
{calls}\tprintln(x)
}}
""",
        shared=("state/state.go", "package state\n\ntype State struct{{ A, B uint32 }}\n\nconst K = {k}\n"),
        fixed={"go.mod": "module bench\n\ngo 1.21\n"}),
    "rust": Language(
        path="src/m{m}.rs",
        head="use crate::state::{{State, K}};\n",
        k=".wrapping_add(K)",
        dep="use crate::m{d};\n",
        call="m{d}::op{j}(s, v)",
        fn="""pub fn op{j}(s: &mut State, x: u32) -> u32 {{
    let mut v = x.wrapping_add({f.add}){k};
    let mut i: u32 = 0;
    while i < {f.loops} {{
        v = v.wrapping_mul({f.mul}) ^ (s.a >> {f.shift});
        s.b = s.b.wrapping_add(v).wrapping_add(i); i += 1;
    }}
    if v & 1 == 0 {{ v ^= s.b; }}
    s.a = s.a.wrapping_add(v);
    {tail}
}}

""",
        run=("pub fn run(s: &mut State, y: u32) -> u32 {{\n    let mut x = y;\n",
             "    x = op{j}(s, x);\n", "    x\n}\n"),
        main_path="src/main.rs", main_dep="mod m{d};\n",
        main_call="    x = m{d}::run(&mut s, x);\n",
        main="""{deps}mod state;
fn main() {{
    let mut s = state::State {{ a: 1, b: 2 }};
    let mut x = 0;
{calls}    println!("{{x}}");
}}
""",
        shared=("src/state.rs", "pub struct State {{ pub a: u32, pub b: u32 }}\npub const K: u32 = {k};\n"),
        fixed={"Cargo.toml": '[package]\nname = "bench"\nversion = "0.1.0"\nedition = "2021"\n'}),
    "c": Language(
        path="m{m}.c",
        head='#include "m{m}.h"\n',
        dep='#include "m{d}.h"\n',
        k=" + K",
        call="m{d}_op{j}(s, v)",
        fn="""unsigned m{m}_op{j}(State *s, unsigned x) {{
    unsigned v = x + {f.add}u{k};
    unsigned i = 0;
    for (; i < {f.loops}; i++) {{
        v = (v * {f.mul}u) ^ (s->a >> {f.shift});
        s->b = s->b + v + i;
    }}
    if ((v & 1) == 0) v ^= s->b;
    s->a = s->a + v;
    return {tail};
}}

""",
        run=("unsigned m{m}_run(State *s, unsigned y) {{\n    unsigned x = y;\n",
             "    x = m{m}_op{j}(s, x);\n", "    return x;\n}\n"),
        main_path="main.c", main_dep='#include "m{d}.h"\n',
        main_call="    x = m{d}_run(&s, x);\n",
        main="""#include <stdio.h>
{deps}int main(void) {{
    State s = {{1, 2}};
    unsigned x = 0;
{calls}    printf("%u\\n", x);
}}
""",
        shared=("state.h", "#ifndef STATE_H\n#define STATE_H\n#define K {k}u\n"
                           "typedef struct {{ unsigned a, b; }} State;\n#endif\n"),
        fixed={}),
}
