#!/usr/bin/env python3
"""Measure what whole-program analysis costs on the project of gen.py, and the size of a release hello-world.

secc is build/secc, or $SECC. Every run is cold, in a process of its own. $RUNS sets the number of samples.
It fails if `analyse` takes more than twice the CPU time of `check`, or the executable reaches 16 KiB.
"""
import os
import sys
import tempfile
from pathlib import Path

import gen
from measure import Failed, markdown, median, run
from toolchains import SECC

RUNS = int(os.environ.get("RUNS", 7))
MOST_RATIO, SIZE_LIMIT = 2, 16 * 1024
COMMANDS = [["check"], ["analyse"], ["analyse", "--json"], ["analyse", "--no-fold"]]
HELLO = 'module main\n\nimport "fmt"\n\nfn main() int {\n    discard fmt.Println("Hello, world")\n    return 0\n}\n'


def cpu_times(root: Path) -> list[float]:
    """The median for each command. They take turns, so that a busy machine slows them alike."""
    gen.write_project(gen.Project(), "sec", root)
    rounds = [[run([SECC, *command, "main.sec", "--no-daemon"], root)[0] for command in COMMANDS] for _ in range(RUNS)]
    return [median(list(samples)).cpu for samples in zip(*rounds)]


def hello_size(root: Path) -> int:
    (root / "hello.sec").write_text(HELLO)
    run([SECC, "build", "hello.sec", "--profile", "release", "--no-daemon"], root)
    if (printed := run([str(root / "hello")], root)[1]) != "Hello, world\n":
        raise Failed(f"hello-world printed {printed!r}")
    return (root / "hello").stat().st_size


def main() -> None:
    if len(sys.argv) > 1:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        size = hello_size(Path(scratch))
        times = cpu_times(Path(scratch) / "project")
    rows = [[f"`{' '.join(command)}`", f"{1e3 * time:.0f}", f"{time / times[0]:.2f}"]
            for command, time in zip(COMMANDS, times)]
    print(markdown(["Cold", "CPU (ms)", "Against `check`"], rows))
    print(f"A release hello-world is {size} bytes.")
    if max(times) > MOST_RATIO * times[0] or size >= SIZE_LIMIT:
        sys.exit("a limit is exceeded")


if __name__ == "__main__":
    main()
