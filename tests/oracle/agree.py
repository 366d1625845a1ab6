#!/usr/bin/env python3
"""Check on generated programs that the evaluator, debug code and optimised code agree, panics included."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from comparison import BUILDS, EMULATORS, Finding, Outcome, compare
from compiler import DEFAULT_SECC, Compiler, private_compiler
from generator.program import generate
from reduction import reduce

DETAIL_LIMIT = 3000


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--secc", type=Path, default=DEFAULT_SECC)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--seeds", type=int, default=1, help="how many programs to try")
    parser.add_argument("--tests", type=int, default=12, help="test functions in each program")
    parser.add_argument("--target", choices=EMULATORS, help="compile for this platform, and run under qemu")
    parser.add_argument("--builds", nargs="+", choices=BUILDS, default=list(BUILDS), help="all of them by default")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save each failing program here")
    parser.add_argument("--reduce", action="store_true", help="shrink the programs that --keep saves")
    arguments = parser.parse_args()
    if arguments.reduce and not arguments.keep:
        parser.error("--reduce needs --keep")
    return arguments


def keep(compiler: Compiler, arguments: argparse.Namespace, seed: int, source: str, finding: Finding) -> None:
    def still_fails(candidate: str) -> bool:
        try:
            compare(compiler, candidate, arguments.tests, arguments.target, arguments.builds)
        except Finding as other:
            return other.kind == finding.kind
        return False

    arguments.keep.mkdir(parents=True, exist_ok=True)
    kept = reduce(source, still_fails) if arguments.reduce else source
    (arguments.keep / f"seed{seed}.sec").write_text(kept, encoding="utf-8")


def main() -> int:
    arguments = parse_arguments()
    outcomes: list[Outcome] = []
    failed = 0
    with private_compiler(arguments.secc) as compiler:
        for seed in range(arguments.first, arguments.first + arguments.seeds):
            source = generate(seed, arguments.tests)
            try:
                outcomes += compare(compiler, source, arguments.tests, arguments.target, arguments.builds)
            except Finding as finding:
                failed += 1
                print(f"FAIL seed {seed}: {finding.kind}\n{finding.detail[:DETAIL_LIMIT]}", flush=True)
                if arguments.keep:
                    keep(compiler, arguments, seed, source, finding)
    panics = sum(bool(outcome.file) for outcome in outcomes)
    print(f"agreed on {len(outcomes) - panics} traces and {panics} panics")
    print(f"{arguments.seeds - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
