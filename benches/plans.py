#!/usr/bin/env python3
"""Measure the memory that each plan adds to a server, on the project of gen.py.

secc is build/secc, or $SECC. The server has built a small program first, so that its own code is not counted.
It fails unless each further plan adds less than the first.
"""
import json
import sys
import tempfile
from pathlib import Path

import gen
from measure import markdown, run
from toolchains import SECC

PLANS = [["--target", "linux-amd64"], ["--target", "linux-armv7"], ["--target", "linux-s390x"],
         ["--safety", "unchecked"]]


def resident_sizes(scratch: Path) -> list[float]:
    """In MiB: before the first plan, and after each."""
    environment = {"SECD_DIR": str(scratch / "run"), "SECD_CACHE": str(scratch / "cache")}
    gen.write_project(gen.Project(), "sec", scratch / "project")
    gen.put(scratch / "small/main.sec", "module main\nfn main() int { return 0 }\n")
    sizes = []
    try:
        for arguments in [["small/main.sec"], *(["project/main.sec", *plan] for plan in PLANS)]:
            run([SECC, "build", *arguments, "-o", "program"], scratch, environment)
            sizes.append(json.loads(run([SECC, "status", "--json"], scratch, environment)[1])["rss_bytes"] / 2**20)
    finally:
        run([SECC, "stop"], scratch, environment)
    return sizes


def main() -> None:
    if len(sys.argv) > 1:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        sizes = resident_sizes(Path(scratch))
    added = [after - before for before, after in zip(sizes, sizes[1:])]
    rows = [[f"`{' '.join(plan)}`", f"{size:.0f}", f"{size / added[0]:.2f}"] for plan, size in zip(PLANS, added)]
    print(markdown(["Plan", "Adds, MiB", "Against the first"], rows))
    if max(added[1:]) >= added[0]:
        sys.exit("a further plan adds no less than the first")


if __name__ == "__main__":
    main()
