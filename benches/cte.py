#!/usr/bin/env python3
"""Measure compile-time evaluation beside Lua and other compilers' evaluators, and end with Markdown tables.

Each engine runs a kernel of kernels.py and asserts its answer; a compiler does so at compile time, in its front end,
with its limits raised. A figure is the least CPU time of $RUNS runs, less that of the same file with nothing to do.
Programs come from PATH, or from $SECC, $LUA, $CLANGXX, $RUSTC and $ZIG. A peer that is not installed is skipped.
"""
import argparse
import json
import os
import shutil
import sys
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import kernels
from kernels import EMPTY, KERNELS, LIBRARY_KERNELS, Kernel
from measure import Failed, Sample, markdown, report, run, tool
from toolchains import SECC, ZIG, Secc

RUNS = int(os.environ.get("RUNS", 5))
TABLE_BYTES = 16 << 20
APPENDS = [250000, 500000, 1000000]


class Engine(NamedTuple):
    file: str
    kernels: str
    driver: str  # a format of `function`, `argument`, `answer` and `repeats`
    command: list[str]
    repeats: int = 1  # in one process; an engine without repeats is slow, and runs once


SEC_DRIVER = """fn Repeat() bool {{
    for _ in 0..<{repeats} {{ assert {function}({argument}) == {answer} }}
    return true
}}
let Done := Repeat()
"""
CHECK = [SECC, "check", "main.sec", "--no-daemon", "--cte-steps=100000000000", "--stats-file=stats.json"]
CLANG = Engine("main.cc", kernels.C.replace("FN", "constexpr"), "static_assert({function}({argument}) == {answer}u);",
               [tool("CLANGXX", "clang++-22", "clang++"), "-std=c++20", "-fsyntax-only",
                "-fconstexpr-steps=2000000000", "main.cc"])
ENGINES = {
    "secc": Engine("main.sec", "module main\n" + kernels.SEC, SEC_DRIVER, CHECK, 20),
    "lua": Engine("main.lua", kernels.LUA, "for _ = 1, {repeats} do assert({function}({argument}) == {answer}) end",
                  [tool("LUA", "lua5.4"), "main.lua"], 20),
    "clang": CLANG,
    "clang-new": CLANG._replace(command=[*CLANG.command, "-fexperimental-new-constant-interpreter"]),
    "rust": Engine("main.rs", kernels.RUST, "const _: () = assert!({function}({argument}) == {answer});",
                   [tool("RUSTC", "rustc"), "--edition=2021", "--crate-type=lib", "--emit=metadata", "main.rs"]),
    "zig": Engine("main.zig", kernels.ZIG, "comptime {{ @setEvalBranchQuota(4000000000); "
                  'if ({function}({argument}) != {answer}) @compileError("wrong"); }}',
                  [ZIG, "build-obj", "-fno-emit-bin", "--cache-dir", "cache", "--global-cache-dir", "global",
                   "main.zig"]),
}
PEERS = ["clang", "clang-new", "rust", "zig"]
DEFAULT_PEERS = PEERS[:-1]  # Zig alone takes about a minute

TABLE_PROGRAM = """module main
import "os/env"
fn Fill() uint32[{count}] {{
    let mut table: uint32[{count}]
    for i in 0..<{count} {{ table[i] = bit[32](i) ^ 0x5A5A5A5A }}
    return table
}}
let Table := Fill()
fn main() int {{
    let mut last := {count} - 1
    if env.Get("FIRST") is Some {{ last = 0 }}
    if Table[last] != (bit[32](last) ^ 0x5A5A5A5A) {{ return 1 }}
    return 0
}}
"""
APPEND_KERNEL = """fn append(n: uint32) uint32 {
    let mut values: list[uint32]
    for i in 1..n {
        try values.Append(i) { Err(_) => return 0 }
    }
    return values[n - 1]
}
"""


def sample(engine: Engine, kernel: Kernel, root: Path) -> Sample:
    (root / engine.file).write_text(engine.kernels + engine.driver.format(**kernel._asdict(), repeats=engine.repeats))
    shutil.rmtree(root / "cache", ignore_errors=True)
    whole = run(engine.command, root)[0]
    return Sample(whole.wall / engine.repeats, whole.cpu / engine.repeats, whole.rss)


def steps_taken(root: Path) -> int:
    return int(json.loads((root / "stats.json").read_text())["cte_steps"])


def expect_full_repeats(root: Path) -> None:
    """Twice the repeats must take twice the steps: no call is answered from memory."""
    steps = []
    for repeats in (1, 2):
        sample(ENGINES["secc"]._replace(repeats=repeats), KERNELS["fibx"], root)
        steps.append(steps_taken(root))
    if steps[1] < 1.99 * steps[0]:
        raise Failed(f"one repeat takes {steps[0]} steps, and two take {steps[1]}")


def measure(engines: dict[str, Engine], workloads: dict[str, Kernel], root: Path) -> dict[str, dict[str, float]]:
    """Seconds by engine and kernel. The engines take turns, so that a change in load reaches them alike."""
    least: dict[str, dict[str, float]] = {name: {} for name in engines}
    for label, kernel in {"empty": EMPTY, **workloads}.items():
        samples: dict[str, list[Sample]] = {name: [] for name in engines}
        for turn in range(RUNS):
            for name, engine in engines.items():
                if turn == 0 or engine.repeats > 1 or kernel == EMPTY:
                    samples[name].append(sample(engine, kernel, root))
        for name in engines:
            report(f"{name} {label}", samples[name])
            least[name][label] = min(each.cpu for each in samples[name])
    return {name: {label: times[label] - times["empty"] for label in workloads} for name, times in least.items()}


def speed_table(times: dict[str, dict[str, float]], with_mean: bool) -> str:
    rows = []
    for name, own in times.items():
        ratios = {label: own[label] / lua for label, lua in times["lua"].items()}
        mean = [f"{geometric_mean(ratios.values()):.2f}x"] if with_mean else []
        rows.append([name, *(f"{1e3 * own[label]:.2f} ({ratio:.2f}x)" for label, ratio in ratios.items()), *mean])
    return markdown(["CPU ms (times Lua's)", *times["lua"], *["Geometric mean"] * with_mean], rows)


def peak_bytes(root: Path, count: int, command: str) -> int:
    """The most memory that a fresh server has held, once it has answered for a table of `count` words."""
    server = Secc()
    server.prepare(root / "table")
    server.root.mkdir(exist_ok=True)
    server.reset()
    (server.root / "main.sec").write_text(TABLE_PROGRAM.format(count=count))
    try:
        run([SECC, command, "main.sec"], server.root, server.env)
        pid = json.loads(run([SECC, "status", "--json"], server.root, server.env)[1])["pid"]
        return 1024 * int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
    finally:
        server.close()


def memory_table(root: Path) -> str:
    rows = []
    for label, command in {"evaluated": "check", "evaluated, materialized and linked": "run"}.items():
        extra = peak_bytes(root, TABLE_BYTES // 4, command) - peak_bytes(root, 4, command)
        rows.append([label, f"{extra / 2**20:.1f}", f"{extra / TABLE_BYTES:.2f}x"])
    return markdown(["A 16 MiB table", "Extra peak memory, MiB", "Times its size"], rows)


def append_table(root: Path) -> str:
    engine = ENGINES["secc"]._replace(kernels=ENGINES["secc"].kernels + APPEND_KERNEL, repeats=5)
    times = measure({"secc": engine}, {f"{count:,}": Kernel("append", count, count) for count in APPENDS}, root)["secc"]
    rows = [[label, f"{1e3 * time:.1f}", f"{1e9 * time / count:.1f}"]
            for count, (label, time) in zip(APPENDS, times.items())]
    return markdown(["Appends to a list", "CPU ms", "ns each"], rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scratch", type=Path, help="where the programs go, in a folder `cte`")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=DEFAULT_PEERS,
                        help=f"the compilers to run beside secc and Lua (default: {' '.join(DEFAULT_PEERS)})")
    options = parser.parse_args()
    root = options.scratch.resolve() / "cte"
    root.mkdir(parents=True, exist_ok=True)
    rivals = {name: ENGINES[name] for name in ("secc", "lua")}
    peers = {name: ENGINES[name] for name in options.peers if shutil.which(ENGINES[name].command[0])}
    for name in sorted(set(options.peers) - peers.keys()):
        print(f"{name}: skipped, as it is not installed")
    try:
        expect_full_repeats(root)
        tables = [memory_table(root), append_table(root), speed_table(measure(rivals, LIBRARY_KERNELS, root), False),
                  speed_table(measure(rivals | peers, KERNELS, root), True)]
    except (Failed, OSError) as error:
        print(f"FAILED: {error}")
        return 1
    print("\n" + "\n".join(tables), end="")
    return 0


if __name__ == "__main__":
    sys.exit(main())
