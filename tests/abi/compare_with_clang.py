#!/usr/bin/env python3
"""Checks that random `extern "C"` types agree with clang's: in size, alignment and offsets, as statics, and as
arguments, results and variadic arguments. Each seed is one Sec program and one C object that call each other. So are
written.sec and written.c, which cover `va_list` and the arithmetic of `long double`."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from c_types import (FLOATS, INTEGERS, LONG_DOUBLE, WIDE_INTEGERS, Record, Scalar, Value, c_declaration, c_name,
                     random_record, random_value, sec_declaration, sec_name)

TRIPLES = {
    "linux-amd64": "x86_64-linux-gnu",
    "linux-arm64": "aarch64-linux-gnu",
    "linux-riscv64": "riscv64-linux-gnu",
    "linux-s390x": "s390x-linux-gnu",
    "linux-armv7": "arm-linux-gnueabihf",
}
RECORDS = 40

C_PRELUDE = """#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
static int expectations;
void expect(_Bool holds, const char *what) { expectations++; if (!holds) puts(what); }
void conclude(void) { printf("%d expectations\\n", expectations); }
"""

SEC_PRELUDE = """module main
extern "C" fn expect(holds: c::bool, what: RawPtr[byte]) void
extern "C" fn conclude() void
fn Expect(holds: bool, what: string) void { unsafe { expect(c::bool(holds), what.Ptr) } }
fn Address(number: uint) RawPtr[void] { unsafe { return RawPtr[void].FromAddress(number) } }
"""


class Program:
    def __init__(self, seed: int, platform: str) -> None:
        self.rng = random.Random(seed)
        self.c = [C_PRELUDE]
        self.sec = [SEC_PRELUDE]
        self.main: list[str] = []
        self.expectations = 0
        self.records: list[Record] = []
        for _ in range(RECORDS):
            record = random_record(self.rng, self.records, INTEGERS + WIDE_INTEGERS * (platform != "linux-armv7"))
            self.records.append(record)
            self.c.append(c_declaration(record))
            self.sec.append(sec_declaration(record))
            self.add_layout(record)
            self.add_static(record)
            self.add_calls(record)
            self.add_variadic_call(record)
        self.sec.append("fn main() int {\nunsafe {\n" + "\n".join(self.main) + "\n}\nconclude()\nreturn 0\n}")

    def expect_in_sec(self, condition: str, what: str) -> str:
        self.expectations += 1
        return f'Expect({condition}, "{what}\\u{{0}}")\n'

    def compare_in_sec(self, name: str, value: Value, what: str) -> str:
        return self.expect_in_sec(" && ".join(f"{name}{path} == {sec}" for path, sec, _ in value.leaves), what)

    def compare_in_c(self, name: str, value: Value, what: str) -> str:
        self.expectations += 1
        return f'expect({" && ".join(f"{name}{path} == {c}" for path, _, c in value.leaves)}, "{what}");\n'

    def add_layout(self, record: Record) -> None:
        name = record.name
        facts = {"size": (f"{name}.SizeOf", f"sizeof({name})"),
                 "alignment": (f"After{name}.SizeOf - {name}.SizeOf", f"_Alignof({name})")}
        for part in record.fields:
            if part.width is None:
                facts[part.name] = (f"uint(at{name}.{part.name}.Ptr) - uint(at{name}.Ptr)",
                                    f"offsetof({name}, {part.name})")
        self.sec.append(f'extern "C" type After{name} struct {{ First: byte, Second: {name} }}')
        self.main.append(f"let at{name} := {random_value(self.rng, record).sec}")
        for fact, (sec, c) in facts.items():
            self.c.append(f"size_t {fact}_{name}(void) {{ return {c}; }}")
            self.sec.append(f'extern "C" fn {fact}_{name}() uint')
            self.main.append(self.expect_in_sec(f"{sec} == {fact}_{name}()", f"{name}: {fact}"))

    def add_static(self, record: Record) -> None:
        name, value = record.name, random_value(self.rng, record)
        if "Address" in value.sec:
            return
        self.c.append(f"void look_{name}({name} *p) {{ {self.compare_in_c('p[0]', value, f'{name}: static')} }}")
        self.sec.append(f'let Static{name} := {value.sec}\nextern "C" fn look_{name}(p: ref {name}) void')
        self.main.append(f"look_{name}(Static{name})")

    def random_arguments(self, record: Record) -> list[tuple[str, Scalar | Record, Value]]:
        """Others come first, so that the record meets every number of free registers."""
        rng = self.rng
        types: list[Scalar | Record] = [*rng.choices(INTEGERS, k=rng.choice([0, 0, 1, 3, 5, 6, 7, 8])),
                                        *rng.choices(FLOATS * 3 + [LONG_DOUBLE], k=rng.choice([0, 0, 1, 5, 7, 8, 9]))]
        rng.shuffle(types)
        types += [record, rng.choice(self.records), rng.choice(INTEGERS), rng.choice(FLOATS)]
        return [(f"a{index}", type, random_value(rng, type)) for index, type in enumerate(types)]

    def add_calls(self, record: Record) -> None:
        name, arguments, result = record.name, self.random_arguments(record), random_value(self.rng, record)
        in_c = ", ".join(f"{c_name(type)} {argument}" for argument, type, _ in arguments)
        in_sec = ", ".join(f"{argument}: {sec_name(type)}" for argument, type, _ in arguments)
        c_body = "".join(self.compare_in_c(a, value, f"{name}: {a} to C") for a, _, value in arguments)
        sec_body = "".join(self.compare_in_sec(a, value, f"{name}: {a} from C") for a, _, value in arguments)
        passed = ", ".join(f"({c_name(type)}){value.c}" for _, type, value in arguments)
        self.c.append(f"{name} c_{name}({in_c}) {{\n{c_body}return ({name}){result.c}; }}\n"
                      f"{name} sec_{name}({in_c});\n"
                      f"void call_{name}(void) {{ {name} r = sec_{name}({passed});\n"
                      f"{self.compare_in_c('r', result, f'{name}: result to C')}}}")
        self.sec.append(f'extern "C" fn c_{name}({in_sec}) {name}\nextern "C" fn call_{name}() void\n'
                        f'extern "C" fn sec_{name}({in_sec}) {name} {{\n{sec_body}return {result.sec}\n}}')
        self.main.append(f"let r{name} := c_{name}({', '.join(value.sec for _, _, value in arguments)})\n"
                         f"{self.compare_in_sec(f'r{name}', result, f'{name}: result from C')}call_{name}()")

    def add_variadic_call(self, record: Record) -> None:
        name, result = record.name, random_value(self.rng, record)
        body, passed = "", ""
        for argument, type, value in self.random_arguments(record):
            promoted, spelled = c_name(type), value.sec
            if isinstance(type, Scalar):
                is_float = type in FLOATS
                promoted = "double" if is_float else "int" if type.bits < 32 else promoted
                spelled = f"{dict(uint16='c::ushort', uint64='c::ulong_long').get(type.sec, type.sec)}({spelled})"
            body += f"{promoted} {argument} = va_arg(list, {promoted});\n"
            body += self.compare_in_c(argument, value, f"{name}: variadic {argument}")
            passed += f", {spelled}"
        self.c.append(f"{name} va_{name}(int first, ...) {{ va_list list; va_start(list, first);\n"
                      f"{body}va_end(list); return ({name}){result.c}; }}")
        self.sec.append(f'unsafe extern "C" fn va_{name}(first: c::int, ...) {name}')
        self.main.append(f"let v{name} := va_{name}(0{passed})\n"
                         + self.compare_in_sec(f"v{name}", result, f"{name}: variadic result"))


def run_pair(c: str, sec: str, secc: str, platform: str, profile: str, folder: Path) -> str:
    """What the program prints, or why it failed."""
    (folder / "other.c").write_text(c)
    (folder / "main.sec").write_text(sec)
    commands = [["clang-22", f"--target={TRIPLES[platform]}", "-w", "-c", "other.c"],
                [secc, "run", "main.sec", "--no-daemon", "--target", platform, "--profile", profile,
                 "--link", "other.o"]]
    for command in commands:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
        if done.returncode:
            return f"{command[0]} exited with {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout


def written_disagreement(seed: int, secc: str, platform: str, profile: str, folder: Path) -> str:
    c, sec = (Path(__file__).with_name(f"written.{suffix}").read_text() for suffix in ("c", "sec"))
    printed = run_pair(f"#define SEED {seed}\n{c}", sec, secc, platform, profile, folder)
    return "" if printed == "done\n" else printed or "nothing was printed"


def disagreement(program: Program, secc: str, platform: str, profile: str, folder: Path) -> str:
    printed = run_pair("\n".join(program.c) + "\n", "\n".join(program.sec) + "\n", secc, platform, profile, folder)
    if printed == f"{program.expectations} expectations\n":
        return ""
    named = {line.partition(":")[0] for line in printed.splitlines()}
    return printed + "\n".join(sec_declaration(record) for record in program.records if record.name in named)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--secc", default=Path(__file__).parents[2] / "build/secc")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=1, help="how many, for each platform")
    parser.add_argument("--profile", default="debug")
    parser.add_argument("--target", choices=TRIPLES, action="append")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the last pair of programs")
    options = parser.parse_args()
    passed = failed = 0
    with tempfile.TemporaryDirectory() as temporary:
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            for platform in options.target or TRIPLES:
                plan = (os.path.abspath(options.secc), platform, options.profile, options.keep or Path(temporary))
                fault = disagreement(Program(seed, platform), *plan) or written_disagreement(seed, *plan)
                if fault:
                    print(f"FAIL seed {seed} on {platform}:\n{fault[:3000]}", flush=True)
                passed, failed = passed + (not fault), failed + bool(fault)
    print(f"{passed} passed, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
