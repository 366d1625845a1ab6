#!/usr/bin/env python3
"""Drives `secc lsp` and `secc fmt` as an editor would. SECC names the client to test."""
import json
import os
import re
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "benches"))
from lsp import Client, span  # noqa: E402

SECC = os.path.abspath(os.environ.get("SECC", ROOT / "build/secc"))

SHAPES = """module shapes

// Anything with an *area*.
interface Shape {
    fn Area() int
}

/** A rectangle,
 * by its sides. */
type Rect struct {
    Tag: uint8,
    Width: int,
    _secret: int,
}

impl Rect implements Shape {
    fn Area() int {
        return self.Width * Width
    }
}

enum Color { Red, Green }

fn Scale(value: int, factor: int) int {
    return value * factor
}

fn Scale(value: bool) int {
    return 0
}
"""

MAIN = """module main

import "fmt"
import "shapes"

fn Square(side: int) int {
    return shapes.Scale(side, side)
}

let Base := 6 + 1
let Size := Square(Base)

fn Measure(shape: ref shapes.Shape) int {
    return shape.Area()
}

fn main() int {
    let rect := shapes.Rect { Width: Size }
    discard fmt.Println(rect.Area())
    return Measure(ref rect)
}
"""

MANIFEST = """[project]
name = "demo"
uuid = "7c9e6679-7425-40de-944b-e07fc1f90ae7"

[version]
major = 1
minor = 0
revision = 0
build = 0
format = "[major].[minor].[revision]"

[variant.big]
os = "linux"
arch = "amd64"

[variant.small]
os = "linux"
arch = "armv7"

[target.demo]
kind = "command"
source = "."
variants = ["big", "small"]
"""


def utf16(text):
    return len(text.encode("utf-16-le")) // 2


def applied(text, edits):
    lines = text.splitlines(True) + [""]

    def offset(position):
        return sum(map(len, lines[:position["line"]])) + position["character"]

    for edit in sorted(edits, key=lambda edit: -offset(edit["range"]["start"])):
        text = text[:offset(edit["range"]["start"])] + edit["newText"] + text[offset(edit["range"]["end"]):]
    return text


class Workspace(unittest.TestCase):
    def setUp(self):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.root = scratch / "my café"
        self.root.mkdir()
        self.texts = {}

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())
        self.texts[name] = text

    def secc(self, *arguments, text=""):
        return subprocess.run([SECC, *arguments], cwd=self.root, input=text.encode(), capture_output=True)


class Session(Workspace):
    def setUp(self):
        super().setUp()
        self.write("main.sec", MAIN)
        self.write("shapes/shapes.sec", SHAPES)
        self.client = Client([SECC, "lsp"], self.root)
        self.addCleanup(self.client.close)

    def start(self, **more):
        self.capabilities = self.client.initialize(self.root, **more)["capabilities"]
        self.open("main.sec")

    def uri(self, name="main.sec"):
        return (self.root / name).as_uri()

    def open(self, name):
        self.client.open(self.uri(name), self.texts[name])

    def edit(self, old, new, name="main.sec"):
        self.assertIn(old, self.texts[name])
        self.texts[name] = self.texts[name].replace(old, new, 1)
        self.client.change(self.uri(name), {"text": self.texts[name]})

    def at(self, marked, name="main.sec"):
        """The position of the `|` in a piece of the document."""
        before = self.texts[name][:self.texts[name].index(marked.replace("|", "")) + marked.index("|")]
        position = {"line": before.count("\n"), "character": utf16(before.rpartition("\n")[2])}
        return {"textDocument": {"uri": self.uri(name)}, "position": position}

    def ask(self, method, marked, name="main.sec", **more):
        return self.client.request("textDocument/" + method, {**self.at(marked, name), **more})

    def hover(self, marked, name="main.sec"):
        return self.ask("hover", marked, name)["contents"]["value"]

    def complete(self, marked):
        return [item["label"] for item in self.ask("completion", marked)["items"]]

    def lines(self, locations):
        return sorted((each["uri"].rpartition("/")[2], each["range"]["start"]["line"]) for each in locations)

    def errors(self, name="main.sec", count=None):
        return self.client.diagnostics(self.uri(name), lambda found: count in (None, len(found)))

    def whole(self, method, **more):
        everything = {"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}}
        return self.client.request("textDocument/" + method,
                                   {"textDocument": {"uri": self.uri()}, "range": everything, **more})


class Features(Session):
    def setUp(self):
        super().setUp()
        self.start()

    def test_hover_shows_the_declaration_its_comment_and_its_layout(self):
        text = self.hover("shapes.Re|ct")
        for part in "type Rect struct", "A rectangle,\nby its sides.", "size 24, alignment 8", "Width at 8":
            self.assertIn(part, text)
        self.assertIn(r"Anything with an \*area\*.", self.hover("shapes.Sh|ape"))
        self.assertIn("let rect: Rect", self.hover("ref re|ct"))
        self.write("shapes/about.sec", "// Plane figures.\nmodule shapes\n")
        self.assertIn("Plane figures.", self.hover("sha|pes.Rect"))

    def test_hover_explains_a_value(self):
        text = self.hover("Width: Si|ze")
        for part in "Value: `49`", "the initializer of `Size`", "Reads: `Base`", "Module: `main`", " steps":
            self.assertIn(part, text)

    def test_hover_tells_the_kinds_of_failure_apart(self):
        self.client.notify("workspace/didChangeConfiguration", {"settings": {"sec": {"cteSteps": 1000}}})
        self.edit("let Base", "fn Spin() int { while true {} }\nlet Long := Spin()\nlet Bad := Square(int.Max)\n"
                  'fn Grow() int[] { let mut all: int[]\n discard all.Append(1)\n return all }\n'
                  "let mut Heap := Grow()\nlet Base")
        self.assertIn("A budget ran out", self.hover("let Lo|ng"))
        self.assertIn("Evaluation failed", self.hover("let Ba|d"))
        self.assertIn("Materialization failed", self.hover("mut He|ap"))
        failure = next(each for each in self.errors() if each["data"]["name"] == "cte.execution-failed")
        self.assertIn(("shapes.sec", 24), self.lines(each["location"] for each in failure["relatedInformation"]))

    def test_hover_shows_a_generic_value_for_each_instance(self):
        self.edit("fn main() int {", "fn Room[T]() uint {\n let mut bytes: byte[T.SizeOf * 2]\n return bytes.Len\n}\n"
                  "fn main() int {\n discard Room[int16]() + Room[int64]()")
        text = self.hover("SizeOf |* 2")
        for part in "Value: `4`", "Value: `16`", "int16":
            self.assertIn(part, text)

    def test_hints_show_values_and_inferred_types(self):
        self.assertEqual([hint["label"] for hint in self.whole("inlayHint")], [" = 7", " = 49", ": Rect"])

    def test_definition_picks_the_overload_and_enters_the_library(self):
        self.assertEqual(self.lines(self.ask("definition", "shapes.Sc|ale")), [("shapes.sec", 23)])
        self.assertEqual(self.lines(self.ask("definition", "{ Wi|dth")), [("shapes.sec", 11)])
        self.assertEqual(self.lines(self.ask("definition", 'import "sh|apes')), [("shapes.sec", 0)])
        self.assertEqual(self.lines(self.ask("typeDefinition", "ref re|ct")), [("shapes.sec", 9)])
        [found] = self.ask("definition", "fmt.Pri|ntln")
        self.assertIn("/stdlib/fmt/", found["uri"])
        inside = {"textDocument": {"uri": found["uri"]}, "position": found["range"]["start"]}
        self.assertIn("fn Println", self.client.request("textDocument/hover", inside)["contents"]["value"])

    def test_the_self_of_an_interface_is_built_in(self):
        self.edit("fn main", "interface Maker {\n static fn Blank() Self\n}\nfn main")
        self.assertEqual(self.ask("definition", "Se|lf"), [])
        self.assertIn("Self", self.hover("Se|lf"))

    def test_implementations_and_references(self):
        self.assertEqual(self.lines(self.ask("implementation", "shapes.Sh|ape")), [("shapes.sec", 9)])
        self.assertEqual(self.lines(self.ask("implementation", "shape.Ar|ea")), [("shapes.sec", 16)])
        self.assertEqual(self.lines(self.ask("references", "{ Wi|dth", context={"includeDeclaration": False})),
                         [("main.sec", 17), ("shapes.sec", 17), ("shapes.sec", 17)])

    def rename(self, marked, name):
        changes = self.ask("rename", marked, newName=name)["changes"]
        for file in "main.sec", "shapes/shapes.sec":
            self.write(file, applied(self.texts[file], changes.get(self.uri(file), [])))
        self.client.change(self.uri(), {"text": self.texts["main.sec"]})
        self.assertEqual(self.secc("eval", "main.sec", "Size").stdout, b"49\n")

    def test_rename_follows_an_interface_to_its_implementations(self):
        self.rename("rect.Ar|ea", "Surface")
        self.assertNotIn("Area", "".join(self.texts.values()))

    def test_rename_follows_captures_and_spells_out_a_short_pattern(self):
        self.edit("fn main() int {", "type Move union { To { Row: int } }\nfn Go(move: Move) int {\n"
                  " return match move { To { Row } => (capture(Row) fn() int { return Row })() }\n}\nfn main() int {")
        self.rename("return Ro|w", "line")
        self.assertIn("To { Row: line } => (capture(line) fn() int { return line })", self.texts["main.sec"])

    def test_rename_reaches_layout_modifiers_and_the_conversions_of_a_unit(self):
        self.edit("fn main", "type Line struct minAlign(Base + 1) { Tag: byte }\nunit Foot\nunit Lap\nimpl <Lap> {\n"
                  " fn Lap(way: <Foot>) <Lap> { return <Lap>(1) }\n}\nfn main")
        self.rename("let Ba|se", "Seven")
        self.rename("unit La|p", "Round")
        self.assertNotRegex(self.texts["main.sec"], "Base|Lap")

    def test_rename_refuses_what_would_change_the_program(self):
        for marked, name in (("fmt.Pri|ntln", "Say"), ("let Si|ze", "Base"), ("let Si|ze", "rect"),
                             ("let re|ct", "if"), ("let re|ct", "a b"), ("let re|ct", "Size"), ("{ Wi|dth", "Area")):
            response = self.client.call("textDocument/rename", {**self.at(marked), "newName": name})
            self.assertEqual(response["error"]["code"], -32803, name)

    def test_rename_refuses_a_name_that_the_declaration_cannot_have(self):
        for marked, name in (("let re|ct", "fmt"), ("let Si|ze", "fmt"), ("let Si|ze", "len"), ("let Si|ze", "Option"),
                             ("shapes.Sca|le", "_scale"), ("{ Wi|dth", "_width"), ("rect.Ar|ea", "_area"),
                             ("{ Wi|dth", "SizeOf"), ("shapes.Re|ct", "box"), ("fn ma|in", "Start")):
            response = self.client.call("textDocument/rename", {**self.at(marked), "newName": name})
            self.assertEqual(response["error"]["code"], -32803, name)
        self.rename("fn Squ|are", "__square")

    def test_rename_keeps_a_local_and_a_bare_field_apart(self):
        self.edit("fn main", "type Box struct { Side: int }\nimpl Box {\n fn Twice() int {\n let two := 2\n"
                  " return two * Side\n }\n}\nfn main")
        for marked, name in ("let t|wo", "Side"), ("{ Si|de", "two"):
            response = self.client.call("textDocument/rename", {**self.at(marked), "newName": name})
            self.assertEqual(response["error"]["code"], -32803, name)

    def complete_statement(self, marked):
        self.texts["main.sec"] = MAIN
        self.edit("return Measure(ref", marked.replace("|", "") + "\n    return Measure(ref")
        return self.complete(marked)

    def test_completion_below_a_comment_that_ends_in_a_full_stop(self):
        self.assertIn("rect", self.complete_statement("// Sum it.\n    rec|"))

    def test_no_completion_in_a_comment_or_raw_string_of_several_lines(self):
        self.assertEqual(self.complete_statement("/* the\n    rec|\n    */"), [])
        self.assertEqual(self.complete_statement("let text := `the\n    rec|\n    `"), [])
        self.assertIn("rect", self.complete_statement("/* the\n    */\n    rec|"))

    def test_completion_in_the_holes_of_a_string_but_not_in_its_text(self):
        self.assertIn("rect", self.complete_statement('let text := $"a {re|} b"'))
        self.assertIn("Width", self.complete_statement('let text := $"a {rect.|} b"'))
        self.assertEqual(self.complete_statement('let text := $"{rect.Tag} re| b"'), [])

    def test_completion_and_signature_help_in_a_string_that_is_not_closed(self):
        for rest in "", '"', '")':
            self.assertIn("rect", self.complete_statement('discard fmt.Println($"{re|' + rest))
            self.assertIn("Width", self.complete_statement('discard fmt.Println($"a {Size} {rect.|' + rest))
            self.assertEqual(len(self.errors()), 1)
        self.assertEqual(self.complete_statement('let text := $"{rect.Tag} re|'), [])
        self.assertEqual(self.complete_statement('let text := $"{Square("re|'), [])
        self.complete_statement('let text := $"{Square(|')
        self.assertEqual(self.ask("signatureHelp", "{Square(|")["signatures"][0]["label"], "Square(side: int) int")

    def test_completion_of_the_fields_that_a_literal_lacks(self):
        self.assertEqual(self.complete_statement("let other := shapes.Rect { W| }"), ["Tag", "Width"])
        self.assertEqual(self.complete_statement("let other := shapes.Rect { Tag: 1, | }"), ["Width"])
        self.assertIn("Size", self.complete_statement("let other := shapes.Rect { Width: shapes.Scale(1, S|) }"))

    def test_completion_of_an_unfinished_pattern(self):
        found = self.complete_statement("match shapes.Color.Red {\n        shapes.Color.|\n    }")
        self.assertEqual(found[:2], ["Red", "Green"])

    def test_completion_of_bare_variants_and_of_the_fields_of_patterns_and_registers(self):
        self.edit("fn main", "type Move union { To { Row: int, Column: int }\n Stay }\n"
                  "type Flags register[8] { Ready: bit, Mode: bit[7] }\nfn main")
        self.texts["base"] = self.texts["main.sec"]
        for marked, first in (("match move { S| }", ["To", "Stay"]), ("if move is not S| {}", ["To", "Stay"]),
                              ("match move { To { Row, C| } => {} }", ["Column"]),
                              ("let flags := Flags { R| }", ["Ready", "Mode"]),
                              ("let sum := try rect.Width + 1 { Err(.O|) => 0 }", ["Overflow"])):
            self.texts["main.sec"] = self.texts["base"]
            self.edit("return Measure(ref", f"let move := Move.Stay\n{marked.replace('|', '')}\nreturn Measure(ref")
            self.assertEqual(self.complete(marked)[:len(first)], first)

    def test_completion_of_attributes_c_types_and_built_in_names(self):
        self.assertIn("noPanic", self.complete_statement("@no|"))
        self.assertLessEqual({"ushort", "stddef"}, set(self.complete_statement("let size: c::u|")))
        self.assertIn("size_t", self.complete_statement("let size: c::stddef::|"))
        self.assertLessEqual({"RawPtr", "fill", "unreachable"}, set(self.complete_statement("let other := f|")))
        self.assertIn("SizeOf", self.complete_statement("let other := rect.|"))

    def test_a_completion_has_its_comment(self):
        self.complete_statement("let other := shapes.|")
        [rect] = [item for item in self.ask("completion", "other := shapes.|")["items"] if item["label"] == "Rect"]
        self.assertEqual(rect["documentation"], "A rectangle,\nby its sides.")

    def test_completion_from_a_module_that_is_not_imported_imports_it(self):
        self.write("lib/geometry/all.sec", "module geometry\nlet Pi := 3\n")
        plain = 'import "fmt"\nimport "shapes"\n'
        for before, after in ((plain, 'import "fmt"\nimport "lib/geometry"\nimport "shapes"\n'),
                              ('import (\n    "fmt"\n)\n', 'import (\n    "fmt"\n    "lib/geometry"\n)\n'),
                              ('import ("fmt")\n', 'import "lib/geometry"\n\nimport ("fmt")\n')):
            self.texts["main.sec"] = MAIN.replace(plain, before)
            self.edit("6 + 1", "geometry.P")
            [item] = self.ask("completion", "geometry.P|")["items"]
            self.assertEqual(item["label"], "Pi")
            self.assertIn(after, applied(self.texts["main.sec"], item["additionalTextEdits"]))
            self.assertIn('Import "lib/geometry"', [fix["title"] for fix in self.whole("codeAction")])

    def test_completion_works_in_a_file_that_does_not_parse(self):
        self.edit("    return Measure(ref rect)\n}\n", "    if rect.\n")
        members = self.complete("if rect.|")
        self.assertEqual(members[:3], ["Tag", "Width", "Area"])
        self.assertNotIn("_secret", members)
        self.edit("if rect.", "let color := shapes.Color.")
        self.assertEqual(self.complete("Color.|")[:2], ["Red", "Green"])
        self.edit("shapes.Color.", "shapes.")
        self.assertEqual(sorted(self.complete("color := shapes.|")), ["Color", "Rect", "Scale", "Shape"])
        self.edit("color := shapes.", "color := Squ")
        names = self.complete("color := Squ|")
        self.assertLessEqual({"rect", "Square", "fmt", "return", "Option"}, set(names))
        self.assertFalse({"side", "color"} & set(names))
        self.assertIn("fn Square(side: int) int", self.hover("fn Squ|are"))

    def test_completion_of_imports_and_none_in_comments(self):
        self.edit('import "fmt"', 'import "f" // Squ')
        self.assertLessEqual({"fmt", "shapes"}, set(self.complete('import "f|')))
        self.assertEqual(self.complete("// Squ|"), [])
        self.edit('import "f"', 'import "internal/"')
        self.assertEqual(self.complete('"internal/|'), [])

    def test_completion_of_units(self):
        self.edit('import "shapes"', 'import "shapes"\nimport "units"\nunit Lap\nlet Way := 3<units.k> / 1<L>')
        self.assertIn("km", self.complete("units.k|"))
        self.assertIn("Lap", self.complete("1<L|"))

    def test_signature_help_in_an_unfinished_call(self):
        self.edit("Measure(ref rect)", "shapes.Scale(Square(1), ")
        help = self.ask("signatureHelp", "Square(1), |")
        active = help["signatures"][help["activeSignature"]]
        start, end = active["parameters"][help["activeParameter"]]["label"]
        self.assertEqual((len(help["signatures"]), active["label"][start:end]), (2, "factor: int"))

    def test_signature_help_for_a_variant_and_a_function_value(self):
        self.edit("fn main", "type Move union { By(int8) }\nfn Go(next: fn(int, bool) int) int {\n"
                  " discard Move.By(1)\n return next(1, true)\n}\nfn main")
        self.assertEqual(self.ask("signatureHelp", "By(|1")["signatures"][0]["label"], "By(int8)")
        [value] = self.ask("signatureHelp", "next(1, |")["signatures"]
        self.assertEqual((value["label"], value["parameters"][value["activeParameter"]]["label"]),
                         ("next(int, bool) int", [10, 14]))

    def test_symbols(self):
        outline = self.ask("documentSymbol", "|module", "shapes/shapes.sec")
        self.assertEqual([(each["name"], len(each.get("children", []))) for each in outline],
                         [("Shape", 1), ("Rect", 3), ("Rect", 1), ("Color", 2), ("Scale", 0), ("Scale", 0)])
        self.assertEqual([each["name"] for each in self.client.request("workspace/symbol", {"query": "msr"})],
                         ["Measure"])
        [green] = self.client.request("workspace/symbol", {"query": "green"})
        self.assertEqual(green["containerName"], "Color")

    def test_semantic_tokens(self):
        legend = self.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
        data, line, column, kinds = self.whole("semanticTokens/full")["data"], 0, 0, {}
        for down, right, width, kind in zip(data[::5], data[1::5], data[2::5], data[3::5]):
            line, column = line + down, right if down else column + right
            kinds[MAIN.splitlines()[line][column:column + width]] = legend[kind]
        self.assertEqual([kinds[name] for name in ("side", "shapes", "Rect", "Area", "Width", "int")],
                         ["parameter", "namespace", "struct", "method", "property", "type"])

    def test_call_hierarchy(self):
        [item] = self.ask("prepareCallHierarchy", "fn Squ|are")
        [caller] = self.client.request("callHierarchy/incomingCalls", {"item": item})
        [callee] = self.client.request("callHierarchy/outgoingCalls", {"item": item})
        self.assertEqual((caller["from"]["name"], callee["to"]["name"]), ("Size", "Scale"))

    def test_each_quick_fix_mends_its_error(self):
        for old, new, title in (("rect.Area", "rect.Aera", "Change to `Area`"), ('import "fmt"\n', "", 'Import "fmt"'),
                                ("discard fmt", "fmt", "Ignore it with `discard`"),
                                ("return Measure", "rect.Tag = 1\n return Measure", "Declare it with `let mut`")):
            self.edit(old, new)
            self.errors(count=1)
            [fix] = [each for each in self.whole("codeAction") if each["title"] == title]
            self.edit(self.texts["main.sec"], applied(self.texts["main.sec"], fix["edit"]["changes"][self.uri()]))
            self.assertEqual(self.errors(), [])

    def test_formatting(self):
        self.edit("    return shape.Area()", "return   shape . Area( )")
        self.assertEqual(applied(self.texts["main.sec"], self.whole("formatting")), MAIN)

    def test_a_contract_that_is_cut_short_has_only_its_syntax_error(self):
        self.edit("let Base", "type Lanes int in\nlet Base")
        self.assertEqual([each["code"][0] for each in self.errors()], ["P"])

    def test_a_syntax_error_does_not_hide_the_errors_of_other_items(self):
        self.edit("6 + 1", "true + 1")
        self.edit("shape.Area()", "shape.Area(")
        self.assertEqual({each["code"][0] for each in self.errors()}, {"P", "S"})


class NeverStale(Session):
    def test_positions_beside_an_emoji(self):
        self.start()
        self.edit("let Base := 6 + 1", "/*😀*/ let Base := nothing")
        self.assertEqual(self.errors()[0]["range"], span(9, 19, 26))
        self.client.change(self.uri(), {"range": span(9, 19, 999), "text": "2"}, {"range": span(9, 3, 3), "text": "é"})
        self.assertEqual(self.errors(), [])
        inside = {"textDocument": {"uri": self.uri()}, "position": {"line": 9, "character": 4}}
        self.assertIsNone(self.client.request("textDocument/hover", inside))
        self.assertIn("Value: `4`", self.hover("let Si|ze"))

    def test_the_editor_may_choose_utf8_and_use_any_line_ending(self):
        self.texts["main.sec"] = "module main\r\n\rlet A := /*é*/ B\r\n"
        self.start(capabilities={"general": {"positionEncodings": ["utf-8"]}})
        self.assertEqual(self.capabilities["positionEncoding"], "utf-8")
        self.assertEqual(self.errors()[0]["range"], span(2, 16, 17))
        self.client.change(self.uri(), {"range": span(2, 16, 50), "text": "1"})
        self.assertEqual(self.errors(), [])

    def test_unsaved_text_reaches_dependents_and_no_build(self):
        self.start()
        self.open("shapes/shapes.sec")
        self.edit("factor: int", "factor: bool", "shapes/shapes.sec")
        self.errors(count=1)
        self.assertEqual(self.secc("check", "main.sec").returncode, 0)
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.uri("shapes/shapes.sec")}})
        self.errors(count=0)

    def test_dependents_in_every_target_are_checked(self):
        self.write(".sec/sec.toml", MANIFEST + '[target.other]\nkind = "command"\nsource = "cmd/other"\n'
                   'variants = ["big"]\n')
        self.write("cmd/other/main.sec", MAIN)
        self.client.initialize(self.root)
        self.open("shapes/shapes.sec")
        self.edit("factor: int", "factor: bool", "shapes/shapes.sec")
        self.errors("main.sec", 1)
        self.errors("cmd/other/main.sec", 1)

    def test_a_file_that_was_never_saved_joins_its_module(self):
        self.start()
        self.edit("6 + 1", "shapes.Extra")
        self.errors(count=1)
        self.client.open(self.uri("shapes/new.sec"), "module shapes\nlet Extra := 3\n")
        self.errors(count=0)

    def test_changes_on_disk_are_noticed(self):
        self.start()
        self.errors(count=0)
        self.write("shapes/bad.sec", "module shapes\nlet Bad := nothing\n")
        self.errors("shapes/bad.sec", 1)
        (self.root / "shapes/bad.sec").unlink()
        self.errors("shapes/bad.sec", 0)
        self.write(".sec/sec.toml", MANIFEST + "unknown = 1\n")
        self.errors(".sec/sec.toml", 1)
        self.write(".sec/sec.toml", MANIFEST)
        self.errors(".sec/sec.toml", 0)

    def test_plans_switch_without_a_restart(self):
        self.write(".sec/sec.toml", MANIFEST)
        self.texts["main.sec"] += '@target(arch: "armv7")\nfn Small() void {}\nlet Word := uint.SizeOf\n'
        self.start(initializationOptions={"variant": "big"})
        [dimmed] = self.errors()
        self.assertEqual((dimmed["tags"], dimmed["range"]["end"]["line"]), ([1], 22))
        self.assertIn("Value: `8`", self.hover("let Wo|rd"))
        self.client.notify("workspace/didChangeConfiguration",
                           {"settings": {"sec": {"variant": "small", "hoverVariants": True}}})
        self.errors(count=0)
        text = self.hover("let Wo|rd")
        self.assertIn("Value: `4`", text)
        self.assertRegex(text, "Value under big.*`8`")

    def test_two_spellings_of_a_path_are_one_document(self):
        self.client.initialize(self.root)
        spelled = self.uri().replace("%C3%A9", "%c3%a9")
        self.client.open(spelled, MAIN.replace("6 + 1", "nothing"))
        self.assertEqual(len(self.client.diagnostics(spelled)), 1)
        self.assertEqual(self.ask("definition", "Width: Si|ze")[0]["uri"], spelled)

    def test_a_document_that_is_no_file_is_not_looked_for_on_disk(self):
        self.client.initialize(self.root)
        uri = "untitled:" + str(self.root / "main.sec")
        self.client.open(uri, MAIN)
        self.assertIn("shapes", self.client.diagnostics(uri)[0]["message"])
        self.client.change(uri, {"text": "module main\nlet A := 1\n"})
        self.assertEqual(self.client.diagnostics(uri), [])

    def test_an_endless_evaluation_holds_up_nothing(self):
        self.texts["main.sec"] += ("fn Spin() uint { while true {} }\nlet Long := Spin()\n"
                                   "fn Wait(count: int) int {\n let mut all: int[Long]\n return count\n}\n")
        self.start(initializationOptions={"cteSteps": 10**15})
        self.assertIn("still being evaluated", self.hover("let Lo|ng"))
        self.assertIn("count: int", self.hover("return cou|nt"))
        self.assertIn("count", self.complete("return cou|nt"))
        self.assertEqual(self.client.published, {})
        self.edit("while true {}", "return 3")
        self.assertEqual(self.errors(), [])
        self.assertIn("Value: `3`", self.hover("let Lo|ng"))

    def test_a_new_server_is_given_every_keystroke(self):
        self.start()
        for count in range(1, 12):
            self.client.change(self.uri(), {"range": span(9, 17, 17), "text": " + 1"})
            self.errors()
            if count in (2, 11):
                os.kill(json.loads(self.secc("status", "--json").stdout)["pid"], signal.SIGKILL)
                self.assertIn(f"Value: `{7 + count}`", self.hover("let Ba|se"))

    def test_a_server_that_dies_while_it_takes_over_loses_no_keystroke(self):
        self.start()
        self.errors()
        self.client.change(self.uri(), {"range": span(9, 17, 17), "text": " + 1"})
        self.errors()
        address = next(path for path in Path(os.environ["SECD_DIR"]).iterdir() if path.is_socket())
        self.secc("stop")
        # It plays a server that has read the document's text but not the change, and gives that text back to be kept.
        opened = {"textDocument": {"uri": self.uri(), "version": 1, "text": MAIN}}
        turn = [("MEMO", Client.frame({"method": "textDocument/didOpen", "params": opened})),
                ("MEMO_KEY", self.uri().encode()), ("SETTLED", struct.pack("=Q", 1))]
        kinds = re.findall(r"^    FRAME_(\w+),", (ROOT / "core/wire/frame.h").read_text(), re.MULTILINE)
        with socket.create_server(str(address), family=socket.AF_UNIX) as listener:
            listener.settimeout(60)
            self.client.notify("initialized", {})
            with listener.accept()[0] as connection:
                address.unlink()
                for kind, payload in turn:
                    connection.sendall(struct.pack("<BI", kinds.index(kind), len(payload)) + payload)
        self.assertIn("Value: `8`", self.hover("let Ba|se"))

    def test_the_session_outlives_its_server(self):
        self.start(initializationOptions={"target": "linux-armv7"})
        self.edit("6 + 1", "int(uint.SizeOf)")
        self.assertIn("Value: `16`", self.hover("let Si|ze"))
        os.kill(json.loads(self.secc("status", "--json").stdout)["pid"], signal.SIGKILL)
        self.assertIn("Value: `16`", self.hover("let Si|ze"))
        self.secc("stop")
        self.edit("uint.SizeOf", "3")
        self.assertIn("Value: `9`", self.hover("let Si|ze"))


class Protocol(Session):
    def code(self, method):
        return self.client.call(method, {})["error"]["code"]

    def test_the_life_cycle(self):
        self.assertEqual(self.code("textDocument/hover"), -32002)
        self.start()
        self.assertEqual([self.code(method) for method in ("$/what", "initialize", "textDocument/hover")],
                         [-32601, -32600, -32602])
        self.assertIsNone(self.client.request("shutdown"))
        self.assertEqual(self.code("textDocument/hover"), -32600)
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(), 0)

    def test_exit_without_shutdown_fails(self):
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(), 1)

    def test_the_session_ends_with_the_editors_process(self):
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as editor:
            self.start(processId=editor.pid)
        self.assertEqual(self.client.process.wait(), 1)

    def test_malformed_messages_get_errors_and_the_session_goes_on(self):
        self.start()
        huge = 65 << 20
        for data, code in ((b"Content-Length: 3\r\n\r\n{x}", -32700), (b"Content-Length: 2\r\n\r\n[]", -32600),
                           (b"Content-Length: many\r\n\r\n{}", -32700), (b"hello\r\n\r\n", -32700),
                           (b"Content-Length: %d\r\n\r\n%s" % (huge, b" " * huge), -32700)):
            self.client.write(data)
            self.assertEqual(self.client.response(None)["error"]["code"], code)
            self.assertIn("Square", self.hover("fn Squ|are"))

    def test_a_cancelled_request_is_answered(self):
        self.start()
        request = {"id": "one", "method": "textDocument/hover", "params": self.at("fn Squ|are")}
        self.client.write(Client.frame(request) + Client.frame({"method": "$/cancelRequest", "params": {"id": "one"}}))
        self.assertEqual(self.client.response("one")["error"]["code"], -32800)


UNTIDY = """

module main
type Pair struct{
  Left :int , // one
      RightHand:int, // two
}


fn Sum( pair:ref Pair )int{

  let total:=pair.Left*- 2+
  pair.RightHand /* stays */ +9
 switch total{
   case 1,2 :
   // why
   return 0
   default: discard $"{ total+1 }  x"
 }
      if total>1&&
total<5{ return Sum (pair) }
  return total

}"""

TIDY = """module main
type Pair struct {
    Left: int,      // one
    RightHand: int, // two
}

fn Sum(pair: ref Pair) int {
    let total := pair.Left * -2 +
        pair.RightHand /* stays */ + 9
    switch total {
    case 1, 2:
        // why
        return 0
    default: discard $"{ total+1 }  x"
    }
    if total > 1 &&
        total < 5 { return Sum(pair) }
    return total
}
"""


class Formatter(Workspace):
    def test_standard_input(self):
        self.assertEqual(self.secc("fmt", "--stdin", text=UNTIDY).stdout.decode(), TIDY)
        self.assertIn(b"\n  return total\n", self.secc("fmt", "--stdin", "--indentation-width=2", text=TIDY).stdout)

    def test_check_changes_nothing_and_formatting_keeps_line_endings(self):
        self.write("deep/er/a.sec", "\ufeff" + UNTIDY.replace("\n", "\r\n"))
        self.write("deep/a.sec~", UNTIDY)
        self.assertEqual(self.secc("fmt", "--check", ".").returncode, 1)
        self.assertEqual((self.root / "deep/er/a.sec").read_bytes().decode(), self.texts["deep/er/a.sec"])
        self.assertEqual(self.secc("fmt", ".").returncode, 0)
        self.assertEqual((self.root / "deep/er/a.sec").read_bytes().decode(), "\ufeff" + TIDY.replace("\n", "\r\n"))
        self.assertEqual((self.root / "deep/a.sec~").read_text(), UNTIDY)
        self.assertEqual(self.secc("fmt", "--check", ".").returncode, 0)

    def test_a_file_that_does_not_parse_is_left_alone(self):
        self.write("a.sec", UNTIDY + "}")
        result = self.secc("fmt", "a.sec")
        self.assertEqual((result.returncode, (self.root / "a.sec").read_text()), (2, UNTIDY + "}"))
        self.assertIn(b"a.sec:24", result.stderr)

    def test_a_file_that_is_named_twice_is_reported_once(self):
        self.write("a.sec", UNTIDY)
        self.assertEqual(self.secc("fmt", "--check", "a.sec", "./a.sec", ".").stderr.count(b"error["), 1)

    def test_every_missing_input_is_named_and_nothing_is_changed(self):
        self.write("a.sec", UNTIDY)
        result = self.secc("fmt", "one.sec", "a.sec", "two.sec")
        self.assertRegex(result.stderr, b"(?s)cannot read `one.sec`.*cannot read `two.sec`")
        self.assertEqual((result.returncode, (self.root / "a.sec").read_text()), (1, UNTIDY))

    def test_the_manifest_sets_the_width(self):
        self.write(".sec/sec.toml", MANIFEST + "[format]\nindentation_width = 6\n")
        self.write("main.sec", UNTIDY)
        self.secc("fmt")
        self.assertIn("\n      return total\n", (self.root / "main.sec").read_text())

    def test_the_library_and_the_examples_are_formatted(self):
        result = self.secc("fmt", "--check", ROOT / "stdlib", ROOT / "examples")
        self.assertEqual((result.returncode, result.stderr), (0, b""))

    def test_every_case_keeps_its_tree_and_its_text_and_is_a_fixed_point(self):
        for index, path in enumerate(sorted((ROOT / "tests/cases").rglob("?*.sec"))):
            self.write(f"{index}.sec", "\n".join(line.lstrip(" ") for line in path.read_text().split("\n")))
        for arguments in ["fmt", "."], ["fmt", "--check", "."]:
            found = json.loads(self.secc(*arguments, "--diagnostic-format=json").stderr)
            self.assertNotRegex(json.dumps(found), "format.differs|compiler.invariant")
        for name, text in self.texts.items():
            self.assertEqual("".join((self.root / name).read_text().split()), "".join(text.split()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as server:
        os.environ.update(SECD_DIR=server + "/run", SECD_CACHE=server + "/cache")
        outcome = unittest.main(exit=False).result
        subprocess.run([SECC, "stop"])
    failed = len(outcome.failures) + len(outcome.errors)
    print(f"{outcome.testsRun - failed} passed, {failed} failed")
    sys.exit(failed > 0)
