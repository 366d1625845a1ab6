#!/usr/bin/env python3
"""Check that a program which builds and drops a million strings, lists, closures and errors does not grow."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from compiler import DEFAULT_SECC, Compiler, private_compiler

ROUNDS = 1_000_000
# Half a byte a round: the smallest allocation, lost once in sixteen rounds, is more.
SLACK_KIB = 512


def peak_kib(compiler: Compiler, rounds: int) -> int:
    # A child's peak starts at its parent's size, so a small parent must measure it, and Python is not one.
    result = compiler.execute("/usr/bin/time", "--format=%M", "./program", str(rounds))
    if (result.returncode, result.stdout) != (0, f"{rounds}\n"):
        sys.exit(f"{rounds} rounds exit with {result.returncode} and print:\n{result.stdout}{result.stderr}")
    return int(result.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--secc", type=Path, default=DEFAULT_SECC)
    verdicts = []
    with private_compiler(parser.parse_args().secc) as compiler:
        compiler.write(Path(__file__).with_name("churn.sec").read_text(encoding="utf-8"))
        for profile in ("debug", "release-safe"):
            if (build := compiler.run("build", "main.sec", "-o", "program", "--profile", profile)).returncode != 0:
                sys.exit(build.stderr)
            few, many = peak_kib(compiler, ROUNDS // 100), peak_kib(compiler, ROUNDS)
            print(f"{profile}: {few} KiB at most in {ROUNDS // 100} rounds, {many} KiB in {ROUNDS}")
            verdicts.append(many <= few + SLACK_KIB)
    print(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
