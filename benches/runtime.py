#!/usr/bin/env python3
"""Measure optimised Sec beside C, and the first build of a small program, and end with Markdown tables.

The programs run a kernel of kernels.py. They read its argument at run time, and each repeat's argument depends on the
last one's result, so nothing is folded or hoisted. A figure is the least CPU time of $RUNS runs.
secc is build/secc, and clang comes from PATH; $SECC and $CLANG override that.
"""
import argparse
import os
import shutil
import sys
from pathlib import Path
from statistics import geometric_mean

import kernels
from kernels import KERNELS, Kernel
from measure import Failed, Sample, markdown, median, report, run
from toolchains import CLANG, LLD, SECC, Secc

RUNS = int(os.environ.get("RUNS", 7))
REPEATS = 400
BASELINE = "clang -O2"
BUILDS = {
    BASELINE: [CLANG, "-std=c23", "-O2", "main.c"],
    "release-safe": [SECC, "build", "main.sec", "--no-daemon", "--profile=release-safe"],
    "release-fast": [SECC, "build", "main.sec", "--no-daemon", "--profile=release-fast"],
}

SEC_MAIN = """fn Argument(position: uint) uint32 {
    let arguments := try process.Args() { Err(_) => return 0 }
    return try uint32.Parse(arguments[position]) { Err(_) => 0 }
}
fn main() int {
    let argument := Argument(1)
    let answer := Argument(2)
    let mut next := argument
    for _ in 0..<Argument(3) { next = KERNEL(next) ^ answer ^ argument }
    if next != argument || argument == 0 { return 1 }
    return 0
}
"""
C_MAIN = """int main(int count, char **arguments) {
    u32 argument = strtoul(arguments[1], 0, 10), answer = strtoul(arguments[2], 0, 10), next = argument;
    for (u32 i = strtoul(arguments[3], 0, 10); i; i--) next = KERNEL(next) ^ answer ^ argument;
    return next != argument;
}
"""
SEC_PROGRAM = 'module main\nimport "os/process"\n' + kernels.SEC + SEC_MAIN
C_PROGRAM = "#include <stdlib.h>\n" + kernels.C.replace("FN", "static") + C_MAIN

SEC_HELLO = 'module main\nimport "fmt"\nfn main() int {\n    discard fmt.Println("GREETING")\n    return 0\n}\n'
C_HELLO = '#include <stdio.h>\nint main(void) { puts("GREETING"); }\n'
HELLO_BUILDS = {
    "clang": [CLANG, "main.c", "-g", f"--ld-path={LLD}", "-o", "main"],
    "secc": [SECC, "build", "main.sec", "-o", "main"],
}


def measure_kernel(label: str, kernel: Kernel, root: Path) -> dict[str, float]:
    """Seconds by build. The programs take turns, so that a change in load reaches them alike."""
    (root / "main.sec").write_text(SEC_PROGRAM.replace("KERNEL", kernel.function))
    (root / "main.c").write_text(C_PROGRAM.replace("KERNEL", kernel.function))
    programs = {name: str(root / f"program{number}") for number, name in enumerate(BUILDS)}
    for name, command in BUILDS.items():
        run([*command, "-o", programs[name]], root)
    samples: dict[str, list[Sample]] = {name: [] for name in BUILDS}
    for _ in range(RUNS):
        for name, program in programs.items():
            samples[name].append(run([program, str(kernel.argument), str(kernel.answer), str(REPEATS)], root)[0])
    for name in BUILDS:
        report(f"{name} {label}", samples[name])
    return {name: min(sample.cpu for sample in own) / REPEATS for name, own in samples.items()}


def kernel_table(root: Path) -> str:
    times = {label: measure_kernel(label, kernel, root) for label, kernel in KERNELS.items()}
    rows = []
    for name in BUILDS:
        ratios = {label: own[name] / own[BASELINE] for label, own in times.items()}
        cells = (f"{1e3 * times[label][name]:.3f} ({ratio:.2f}x)" for label, ratio in ratios.items())
        rows.append([name, *cells, f"{geometric_mean(ratios.values()):.2f}x"])
    return markdown(["CPU ms (times C's)", *KERNELS, "Geometric mean"], rows)


def build_hello(name: str, folder: Path, env: dict[str, str]) -> Sample:
    """Builds a program that no one has seen, in a folder that no one has seen."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    greeting = f"Hello, {folder.name}"
    (folder / "main.sec").write_text(SEC_HELLO.replace("GREETING", greeting))
    (folder / "main.c").write_text(C_HELLO.replace("GREETING", greeting))
    sample = run(HELLO_BUILDS[name], folder, env)[0]
    if (printed := run([str(folder / "main")], folder)[1].strip()) != greeting:
        raise Failed(f"the program printed {printed!r}")
    return sample


def hello_table(root: Path) -> str:
    server = Secc()
    server.prepare(root / "idle")
    server.root.mkdir(exist_ok=True)
    (server.root / "main.sec").write_text("module main\n")
    samples: dict[str, list[Sample]] = {"clang": [], "secc, a server that has built nothing": [],
                                        "secc, one that has built another program": []}
    try:
        for _ in range(RUNS):
            server.reset()
            run([SECC, "check", "main.sec"], server.root, server.env)
            for number, (label, own) in enumerate(samples.items()):
                own.append(build_hello(label.partition(",")[0], root / f"hello{number}", server.env))
    finally:
        server.close()
    walls = {label: median(own).wall for label, own in samples.items()}
    rows = [[label, f"{1e3 * wall:.1f}", f"{wall / walls['clang']:.2f}x"] for label, wall in walls.items()]
    return markdown(["First debug build of a hello-world", "Median, ms", "Times clang's"], rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scratch", type=Path, help="where the programs go, in a folder `runtime`")
    root = parser.parse_args().scratch.resolve() / "runtime"
    root.mkdir(parents=True, exist_ok=True)
    try:
        tables = [hello_table(root), kernel_table(root)]
    except (Failed, OSError) as error:
        print(f"FAILED: {error}")
        return 1
    print("\n" + "\n".join(tables), end="")
    return 0


if __name__ == "__main__":
    sys.exit(main())
