"""WASI modules, firmware, libraries, pruning, optimisation and layouts, through secc.

Usage: test_platforms.py SECC [TEST...]"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parents[1] / "examples/firmware"
SECC = Path(sys.argv.pop(1)).resolve()
TIMEOUT_S = 120
HOST = "linux-arm64" if os.uname().machine == "aarch64" else "linux-amd64"
ARCHITECTURES = ["amd64", "arm64", "armv7", "riscv64", "s390x"]
PROFILES = ("debug", "release-safe")


def setUpModule():
    scratch = unittest.enterModuleContext(tempfile.TemporaryDirectory())
    os.environ.update(SECD_DIR=f"{scratch}/run", SECD_CACHE=f"{scratch}/cache")
    unittest.addModuleCleanup(subprocess.run, [SECC, "stop"], capture_output=True)


class Scratch(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="é ")))

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def call(self, *command, status=0, **options):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=TIMEOUT_S, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def secc(self, *words, **options):
        return self.call(SECC, *words, **options)

    def global_symbols(self, path):
        return set(self.call("llvm-nm-22", "--extern-only", "--quiet", "-j", path).stdout.split()) - {"sec.o:"}


WASI_PROGRAM = """module main
import "fmt"
import "io"
import "os/env"
import "os/process"

fn Work() Result[void, error] {
    let arguments := try process.Args()
    discard try fmt.Println(arguments[1])
    match env.Get("GREETING") {
        Some(text) => { discard try fmt.Println(text) }
        None => {}
    }
    let mut typed: byte[16]
    discard try fmt.Println(try io.Read(0, typed))
    try io.CreateDirectory("made")
    try io.WriteStringFile("made/a.txt", "one")
    let mut file := try io.OpenAppend("made/a.txt")
    discard try file.WriteString(" two")
    try file.Close()
    try io.Rename("made/a.txt", arguments[2])
    try io.RemoveDirectory("made")
    discard try fmt.Println(try io.ReadFile(arguments[2]))
    discard try fmt.Println(try io.Exists("made"))
    // Far more than the 4 GiB that a module can have, unless what is freed is used again.
    for round in 0..<600 {
        let mut large: list[uint64]
        try large.Reserve(1_000_000)
        try large.Append(1)
    }
    discard datetime.Now
    return Ok()
}

fn main() int {
    try Work() { Err(_) => return 1 }
    return 7
}
"""


class Wasi(Scratch):
    def test_the_library_works(self):
        self.write("main.sec", WASI_PROGRAM)
        for options in (["--profile", "debug"], ["--profile", "release-safe", "--no-daemon"]):
            done = self.secc("run", "main.sec", "--target", "unknown-wasm32", *options, "--", "--é", self.folder / "b",
                             status=7, input="typed", env={**os.environ, "GREETING": "hello"})
            self.assertEqual((done.stdout, done.stderr), ("--é\nhello\n5\none two\nfalse\n", ""))
            self.assertEqual((self.folder / "b").read_text(), "one two")

    def test_a_panic_names_its_line_after_a_move_that_compiles_nothing(self):
        source = 'fn main() int {\n    panic "stop"\n}\n'
        for blank_lines in (0, 3):
            self.write("main.sec", "module main\n" + "\n" * blank_lines + source)
            done = self.secc("run", "main.sec", "--target", "unknown-wasm32", "--stats-file", "stats.json", status=101)
            self.assertIn(f"stop at main.sec:{3 + blank_lines}:", done.stderr)
        self.assertEqual(json.loads((self.folder / "stats.json").read_text())["functions_compiled"], 0)

    def test_it_computes_as_the_evaluator_does(self):
        source = (HERE / "arithmetic.sec").read_text().replace("fn main() void", "fn Check() void")
        self.write("main.sec", source.replace("module main", 'module main\nimport "fmt"') +
                   "fn Put(letter: uint32) void { discard fmt.Println(letter) }\nfn RaiseInterrupt() void {}\n"
                   "fn main() int {\n    Check()\n    return 0\n}\n")
        for profile in PROFILES:
            done = self.secc("run", "main.sec", "--target", "unknown-wasm32", "--profile", profile)
            self.assertEqual(bytes(map(int, done.stdout.split())), b"zidscar\n")

    def test_tests_run(self):
        self.write("main.sec", "module main\n")
        self.write("main_test.sec", 'module main\ntest "adds" {\n    assert 1 + 1 == 2\n}\n')
        self.assertIn("1 passed", self.secc("test", ".", "--target", "unknown-wasm32").stdout)


def writes(*pairs):
    return "".join(f"    R{address:x}.Write(Word({value}))\n" for address, value in pairs)


def board_source(output, vector, raises, prepare=(), clears=()):
    """`Put` and `RaiseInterrupt`, from the writes to registers that each needs."""
    addresses = {output, *(address for address, _ in (*raises, *prepare, *clears))}
    return "".join(f"@address({address:#x})\nlet mut R{address:x}: Word\n" for address in sorted(addresses)) + (
        f"fn Put(letter: uint32) void {{\n{writes(*prepare, (output, 'letter'))}}}\n"
        f"@interrupt(vector: {vector})\nfn OnInterrupt() void {{\n{writes(*clears)}    Put(33)\n}}\n"
        f"fn RaiseInterrupt() void {{\n{writes(*raises)}")


PEND_SERVICE = {"vector": "Interrupt.PendSV", "raises": [(0xE000ED04, 1 << 28)]}
MPS2 = board_source(0x40004000, **PEND_SERVICE, prepare=[(0x40004008, 1)]) + "}\n"
BOARDS = {
    "cortex-m0": ("arm", "microbit",
                  board_source(0x4000251C, **PEND_SERVICE, prepare=[(0x40002500, 4), (0x40002008, 1)]) + "}\n"),
    "cortex-m3": ("arm", "lm3s6965evb", board_source(0x4000C000, **PEND_SERVICE) + "}\n"),
    "cortex-m4": ("arm", "mps2-an386", MPS2),
    "cortex-m7": ("arm", "mps2-an500", MPS2),
    "riscv32": ("riscv32", "sifive_e",
                board_source(0x10013000, "Interrupt.MachineSoftware", [(0x2000000, 1)], clears=[(0x2000000, 0)]) +
                '    unsafe {\n        asm { "csrsi mie, 8; csrsi mstatus, 8" }\n    }\n}\n'),
}

NEEDLESS_CALL = """module main
extern "C" fn missing() void
let mut Never := false
fn main() void {
    if Never { missing() }
}
"""


class Firmware(Scratch):
    def boot(self, processor, machine, line_count):
        command = [f"qemu-system-{processor}", "-machine", machine, "-display", "none", "-monitor", "none",
                   "-serial", "stdio", "-nic", "none", "-no-reboot", "-kernel", "image.elf"]
        with subprocess.Popen(command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL, text=True) as emulator:
            patience = threading.Timer(30, emulator.kill)
            patience.start()
            printed = "".join(emulator.stdout.readline() for _ in range(line_count))
            patience.cancel()
            emulator.kill()
        return printed

    def link(self, arch, *options, status=0):
        return self.secc("build", "main.sec", "--target", f"baremetal-{arch}", "--linker-script", "board.ld",
                         "-o", "image.elf", *options, status=status)

    def copy_example(self):
        shutil.copyfile(EXAMPLE / "main.sec", self.folder / "main.sec")
        script = (EXAMPLE / "lm3s6965.ld").read_text()
        self.write("board.ld", script)
        return script

    def test_the_example_boots(self):
        self.copy_example()
        for profile in PROFILES:
            self.link("cortex-m3", "--profile", profile)
            self.assertEqual(self.boot("arm", "lm3s6965evb", 5), "Hello from Sec\n3\n2\n1\n")

    def test_each_processor_computes_as_the_evaluator_does(self):
        script = self.copy_example().replace("64K", "16K")
        for arch, (processor, machine, board) in BOARDS.items():
            self.write("main.sec", (HERE / "arithmetic.sec").read_text() + board)
            is_riscv = arch == "riscv32"
            self.write("board.ld", script.replace("0x20000000", "0x80000000").replace("0x00000000", "0x20400000")
                       if is_riscv else script)
            for profile in PROFILES:
                with self.subTest(arch=arch, profile=profile):
                    self.link(arch, "--profile", profile)
                    self.assertEqual(self.boot(processor, machine, 1), "zidsca!r\n")

    def test_an_object_needs_nothing_and_shows_only_its_entries(self):
        self.copy_example()
        self.secc("build", "main.sec", "--target", "baremetal-cortex-m0", "-o", "main.o")
        self.assertEqual(self.global_symbols("main.o"), {"main", "sec_vector_15"})

    def test_a_foreign_symbol_is_needed_even_if_optimisation_removes_its_call(self):
        self.copy_example()
        self.write("main.sec", NEEDLESS_CALL)
        self.write("missing.c", "void missing(void) {}")
        self.call("clang-22", "--target=thumbv7m-none-eabi", "-c", "missing.c")
        for profile in PROFILES:
            self.assertIn("undefined symbol `missing`", self.link("cortex-m3", "--profile", profile, status=1).stderr)
            self.link("cortex-m3", "--profile", profile, "--link", "missing.o")
            self.secc("build", "main.sec", "--target", "baremetal-riscv32", "--profile", profile, "-o", "main.o")
            self.assertEqual(self.global_symbols("main.o"), {"main", "missing"})

    def test_a_changed_script_links_again(self):
        script = self.copy_example()
        for size, top in (("64K", 0x20010000), ("32K", 0x20008000)):
            self.write("board.ld", script.replace("64K", size))
            self.link("cortex-m3")
            self.assertIn(f"{top:08x} A __stack_top", self.call("llvm-nm-22", "image.elf").stdout)

    def test_a_change_to_an_included_script_links_again_without_compiling(self):
        script = self.copy_example()
        self.write("board.ld", f'INCLUDE "{self.folder}/part.ld"\n' + script[script.index("__stack_top"):])
        for size, top in (("64K", 0x20010000), ("32K", 0x20008000)):
            self.write("part.ld", script[:script.index("__stack_top")].replace("64K", size))
            self.link("cortex-m3", "--stats-file", "stats.json")
            self.assertIn(f"{top:08x} A __stack_top", self.call("llvm-nm-22", "image.elf").stdout)
        self.assertEqual(json.loads((self.folder / "stats.json").read_text())["functions_compiled"], 0)

    def test_a_faulty_script_is_explained_and_leaves_the_image(self):
        script = self.copy_example()
        self.link("cortex-m3")
        image = (self.folder / "image.elf").read_bytes()
        for old, new, message in (("__stack_top", "top", "does not define `__stack_top`"),
                                  (".vectors", ".table", "does not place the section `.vectors`"),
                                  ("256K", "1K", "will not fit"), ("SECTIONS", "SECTION", "board.ld:")):
            with self.subTest(message):
                self.write("board.ld", script.replace(old, new))
                self.assertIn(message, self.link("cortex-m3", status=1).stderr)
                self.assertEqual((self.folder / "image.elf").read_bytes(), image)


LIBRARY = """module geometry

extern "C" type Point struct { X: float64, Y: float64 }
extern "C" type Shape struct { Kind: Kind, Corners: Point[2], Next: RawPtr[Shape] }
extern "C" type Kind enum { Line = 1, Box = 4 }

extern "C" fn labs(value: c::long) c::long

let Names: string[2] := ["line", "box"]

fn Width(shape: ref Shape) float64 {
    return shape.Corners[1].X - shape.Corners[0].X
}

extern "C" fn Measure(shape: ref Shape) Point {
    return Point { X: Width(shape), Y: shape.Corners[1].Y - shape.Corners[0].Y }
}

@link_name("name_size")
extern "C" fn NameSize(at: c::long) uint {
    unsafe {
        return Names[try uint(int(labs(at))) { Err(_) => 0 }].SizeOf
    }
}
"""

C_INPUTS = ("program.c", "libgeometry.a", "libother.a")
C_PROGRAM = """#include "libgeometry.h"
#include "libother.h"
#include <stdio.h>

int main(int count, char **arguments) {
    Shape shape = {.Kind = Kind_Box, .Corners = {{1, 2}, {4, 8}}};
    Point size = Measure(&shape);
    printf("%g %g %d %d %d\\n", size.X, size.Y, (int)shape.Kind, (int)name_size(-count), Other(1));
    return 0;
}
"""


class Library(Scratch):
    def setUp(self):
        super().setUp()
        variants = "".join(f'[variant.{arch}]\nos = "linux"\narch = "{arch}"\n' for arch in ARCHITECTURES)
        targets = "".join(f'[target.{name}]\nkind = "library"\nsource = "{name}"\n'
                          f'variants = {json.dumps(ARCHITECTURES)}\n' for name in ("geometry", "other"))
        self.write(".sec/sec.toml", '[project]\nuuid = "5b0f6c1e-3c1d-4a57-9d0e-2f6a8e1b7c44"\nname = "shapes"\n'
                   '[version]\nmajor = 1\nminor = 0\nrevision = 0\nbuild = 0\nformat = "[major]"\n' +
                   variants + targets)
        self.write("geometry/geometry.sec", LIBRARY)
        self.write("other/other.sec", 'module other\nlet Table: int32[2] := [5, 6]\n'
                                      'extern "C" fn Other(at: uint) int32 { return Table[at] }\n')
        self.write("program.c", C_PROGRAM)

    def build(self, *options, target=HOST):
        for name in ("geometry", "other"):
            self.secc("build", name, "-o", f"lib{name}.a", "--target", target, *options)

    def test_two_link_into_a_c_program(self):
        for profile in PROFILES:
            self.build("--profile", profile)
            self.call("clang-22", "-Wall", "-Werror", "-Wl,--fatal-warnings", *C_INPUTS)
            self.assertEqual(self.call("./a.out").stdout, "3 6 4 3 6\n")
            self.assertIn("BoundsFailure", self.call("./a.out", "two", status=101).stderr)
        self.call("clang-22", "-xc++", "-fsyntax-only", "-Werror", "-include", "libgeometry.h", "/dev/null")

    def test_it_links_on_other_platforms(self):
        for target, triple, emulator in (("linux-arm64", "aarch64-linux-gnu", "aarch64"),
                                         ("linux-armv7", "arm-linux-gnueabihf", "arm"),
                                         ("linux-riscv64", "riscv64-linux-gnu", "riscv64"),
                                         ("linux-s390x", "s390x-linux-gnu", "s390x")):
            with self.subTest(target):
                self.build(target=target)
                self.call("clang-22", f"--target={triple}", "-fuse-ld=lld", *C_INPUTS)
                done = self.call(f"qemu-{emulator}", "-L", f"/usr/{triple}", "a.out")
                self.assertEqual(done.stdout, "3 6 4 3 6\n")

    def test_the_archive_depends_on_the_source_alone(self):
        archive = self.folder / "libgeometry.a"
        for options in (["--profile", "release-safe"], ["--no-daemon"]):
            self.build(*options)
            first = archive.read_bytes()
            archive.unlink()
            self.build(*options, "--no-daemon")
            self.assertEqual(archive.read_bytes(), first)
        self.assertEqual(self.global_symbols("libother.a") - {"memcpy", "memmove", "memset"}, {"Other"})

    def test_a_foreign_symbol_is_needed_unless_the_last_link_drops_its_user(self):
        self.write("other/needless.sec", NEEDLESS_CALL.replace("module main", "module other").replace("main", "Use"))
        for profile in PROFILES:
            self.build("--profile", profile)
            self.assertIn("missing", self.call("clang-22", *C_INPUTS, status=1).stderr)
            self.call("clang-22", "-Wl,--gc-sections,--fatal-warnings", *C_INPUTS)

    def test_a_header_defines_no_type_that_c_has(self):
        self.write("other/wide.sec", 'module other\n'
                   'extern "C" type Wide struct { Value: c::long_double, Rest: c::stdarg::va_list }\n'
                   'extern "C" fn ValueOf(wide: ref Wide) c::long_double { return wide.Value }\n')
        self.build()
        self.assertEqual(re.findall(r"^struct (\w+)", (self.folder / "libother.h").read_text(), re.MULTILINE), ["Wide"])
        self.call("clang-22", "-fsyntax-only", "-Werror", "-xc", "-include", "libother.h", "/dev/null")

    def test_a_header_that_somebody_wrote_is_kept(self):
        self.write("libother.h", "int mine;\n")
        done = self.secc("build", "other", "-o", "libother.a", "--target", HOST, status=1)
        self.assertIn("libother.h", done.stderr)
        self.assertEqual((self.folder / "libother.h").read_text(), "int mine;\n")


PRUNED_PROGRAM = """module main
import "fmt"

let mut KeptCount := 0
let mut PrunedCount := 77
let Answer := PrunedAfterCompileTime()

fn PrunedAfterCompileTime() int {
    let text := "pruned text of compile time"
    if text.Len > 3 {
        return 27
    }
    return 0
}

fn PrunedUnreferenced() void {
    PrunedCount += 1
    discard fmt.Println("pruned text of dead code")
}

fn PrunedByPlan() void {
    discard fmt.Println("pruned text of another plan")
}

fn KeptGreeting() void {
    KeptCount += 1
    discard fmt.Println("kept text")
}

fn main() int {
    if uint.SizeOf == 2 {
        PrunedByPlan()
    }
    KeptGreeting()
    return Answer
}
"""


class Pruning(Scratch):
    def test_pruned_names_and_data_are_absent_from_the_executable(self):
        self.write("main.sec", PRUNED_PROGRAM)
        for profile in PROFILES:
            with self.subTest(profile):
                self.secc("build", "main.sec", "--profile", profile, "-o", profile)
                image = (self.folder / profile).read_bytes()
                self.assertEqual(self.call(self.folder / profile, status=27).stdout, "kept text\n")
                self.assertIn(b"kept text", image)
                self.assertNotIn(b"pruned", image.lower())
        symbols = self.call("llvm-nm-22", "-j", "debug").stdout
        self.assertIn("KeptGreeting", symbols)
        self.assertIn("KeptCount", symbols)


OPTIMISED_PROGRAM = """module main

fn Mask(out: ref mut byte[], key: ref byte[]) void {
    for i in 0..<out.Len { out[i] ^= key[i] }
}

fn Choose(n: int, k: int) int {
    if k == 0 || k == n { return 1 }
    return Choose(n - 1, k - 1) + Choose(n - 1, k)
}

extern "C" fn search(wanted: byte, low: uint, high: uint) uint { return Search(wanted, low, high) }

fn Search(wanted: byte, low: uint, high: uint) uint {
    if low >= high { return low }
    let middle := low + (high - low) / 2
    if Bytes[middle] < wanted { return Search(wanted, middle + 1, high) }
    return Search(wanted, low, middle)
}

let mut Bytes: byte[256]
let mut Key: byte[256]

extern "C" fn mask(start: uint, size: uint) byte {
    Key[size] = 1
    Mask(ref mut Bytes[..<size], ref Key[start..])
    return Bytes[start]
}

extern "C" fn choose(n: int, k: int) int { return Choose(n, k) }

@target(os: "linux")
fn main() int { return 0 }

@target(os: "baremetal")
fn main() void {}
"""


class Optimisation(Scratch):
    def optimised(self, target):
        self.write("main.sec", OPTIMISED_PROGRAM)
        return self.secc("emit-llvm", "main.sec", "--profile", "release-safe", "--target", target).stdout

    def self_calls(self, module):
        body = re.search(r"^define [^\n]*@main\.Choose\(.*?^}", module, re.MULTILINE | re.DOTALL)[0]
        return body.count("@main.Choose(") - 1

    def test_a_checked_loop_is_vectorised_and_a_tree_of_calls_inlined(self):
        module = self.optimised("linux-amd64")
        self.assertIn("xor <16 x i8>", module)
        self.assertEqual(self.self_calls(module), 8)

    def test_a_chain_of_calls_is_not_copied(self):
        module = self.optimised("linux-amd64")
        self.assertEqual(len(re.findall(r"= load i8, ", re.search(
            r"^define [^\n]*@search\(.*?^}", module, re.MULTILINE | re.DOTALL)[0])), 1)

    def test_firmware_does_not_grow(self):
        self.assertEqual(self.self_calls(self.optimised("baremetal-cortex-m3")), 2)


class Layout(Scratch):
    def setUp(self):
        super().setUp()
        self.write("main.sec", "module main\ntype Frame struct { Tag: uint8, Size: uint, Last: uint16 }\n")

    def test_two_platforms_stand_side_by_side(self):
        done = self.secc("layout", "main.sec", "Frame", "--target", "linux-amd64", "--target", "linux-armv7")
        self.assertEqual(done.stdout, (HERE / "frame-layout.txt").read_text())

    def test_json(self):
        done = self.secc("layout", "main.sec", "Option[Frame]", "--target", "linux-armv7", "--json")
        self.assertEqual(json.loads(done.stdout), [{
            "target": "linux-armv7", "type": "Option[Frame]", "size": 16, "align": 4,
            "fields": [{"name": "tag", "type": "uint8", "offset": 0, "size": 1},
                       {"name": "None", "type": "void", "offset": 4, "size": 0},
                       {"name": "Some", "type": "Frame", "offset": 4, "size": 12}]}])

    def test_a_vast_type_takes_few_lines(self):
        self.assertLess(len(self.secc("layout", "main.sec", "Frame[1 << 40]").stdout.splitlines()), 12)

    def test_what_has_no_layout_prints_nothing(self):
        for text, status in (("Fram", 3), ("Frame +", 2), ("Option", 3), ("byte[1 << 40]", 3)):
            with self.subTest(text):
                done = self.secc("layout", "main.sec", text, "--target", "linux-amd64", "--target", "linux-armv7",
                                 status=status)
                self.assertEqual((done.stdout, "<type>" in done.stderr), ("", True))


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    failed = len({getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors})
    print(f"{result.testsRun - failed} passed, {failed} failed")
    sys.exit(failed != 0)
