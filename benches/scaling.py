#!/usr/bin/env python3
"""Show how the time of a cold command grows on very large inputs: each is compiled at a quarter of its size, and whole.

Linear growth gives a ratio of 4 or less. Times are processor time. $SECC names the client.
"""
import argparse
import sys
from pathlib import Path

from measure import Failed, markdown, run
from toolchains import SECC


def chain(size: int) -> str:
    return ("".join(f"let S{n} := S{n + 1} + 1\n" for n in range(size)) + f"let S{size} := 0\n"
            f"fn main() int {{ return S0 - {size} }}\n")


def statements(size: int) -> str:
    body = "".join(f"    let v{n + 1} := v{n} + 1\n" for n in range(size))
    return (f"fn Count(v0: int) int {{\n{body}    return v{size}\n}}\n"
            f"fn main() int {{ return Count(0) - {size} }}\n")


def literal(size: int) -> str:
    return (f"let Table: int[{size}] := [\n" + "".join(f"{n},\n" for n in range(size)) + "]\n"
            f"fn main() int {{ return Table[{size - 1}] - {size - 1} }}\n")


def fields(size: int) -> str:
    return ("type Wide struct {\n" + "".join(f"    F{n}: int,\n" for n in range(size)) + "}\n"
            "fn main() int {\n    let wide := Wide {\n" + "".join(f"        F{n}: 1,\n" for n in range(size))
            + "    }\n    let mut sum := 0\n" + "".join(f"    sum += wide.F{n}\n" for n in range(size))
            + f"    return sum - {size}\n}}\n")


INPUTS = [("statics in a chain", chain, 100_000), ("statements in a function", statements, 100_000),
          ("elements in a literal", literal, 1_000_000), ("fields in a struct, each set and read", fields, 10_000)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("commands", nargs="*", default=["check", "run"], help="default: check run")
    options = parser.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)
    rows = []
    for title, make, size in INPUTS:
        for command in options.commands:
            times = []
            for part in (size // 4, size):
                name = f"{make.__name__}.sec"
                (options.scratch / name).write_text("module main\n" + make(part))
                try:
                    times.append(run([SECC, command, name, "--no-daemon"], options.scratch)[0].cpu)
                except Failed as error:
                    sys.exit(f"{command} of {part:,} {title}: {error}")
            rows.append([f"{command}: {size:,} {title}", *(f"{1e3 * time:.0f}" for time in times),
                         f"{times[1] / times[0]:.1f}"])
            print(*rows[-1], flush=True)
    print("\n" + markdown(["", "A quarter, ms", "Whole, ms", "Ratio"], rows))
    return 0


if __name__ == "__main__":
    sys.exit(main())
