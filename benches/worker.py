#!/usr/bin/env python3
"""Compare a worker's rebuild of the project of gen.py with the same action run once, and end with a Markdown table.

Each edit is new, and reaches the worker as it would from Bazel: in a fresh sandbox of links, with a digest for each
input. The two programs must have equal bytes, and print gen.py's reference checksum.
secc is build/secc or $SECC. $MODULES sets the size of the project, and $EDIT_RUNS the number of samples.
"""
import argparse
import hashlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import gen
from measure import Failed, markdown, run
from toolchains import SECC

EDIT_RUNS = int(os.environ.get("EDIT_RUNS", 5))
ACTION = ["build", "main.sec", "-o", "main", "--no-daemon"]
LEAF = gen.MODULES - 1


def request_in_new_sandbox(sources: Path, sandbox: Path) -> bytes:
    inputs = []
    for source in sources.rglob("*.sec"):
        path = source.relative_to(sources)
        (sandbox / path).parent.mkdir(parents=True, exist_ok=True)
        (sandbox / path).symlink_to(source)
        inputs.append({"path": str(path), "digest": hashlib.sha256(source.read_bytes()).hexdigest()})
    return json.dumps({"arguments": ACTION, "inputs": inputs, "requestId": 1, "sandboxDir": sandbox.name}).encode()


def ask(worker: subprocess.Popen[bytes], request: bytes) -> float:
    assert worker.stdin and worker.stdout
    start = time.perf_counter()
    worker.stdin.write(request)
    worker.stdin.flush()
    line = worker.stdout.readline()
    wall = time.perf_counter() - start
    if not line or json.loads(line)["exitCode"]:
        raise Failed(f"the worker answered {line[:600]!r}")
    return wall


def measure(root: Path) -> tuple[float, float]:
    """The median seconds of a run by itself, and of the worker's rebuild."""
    project, sources = gen.Project(), root / "sources"
    shutil.rmtree(root, ignore_errors=True)
    gen.write_project(project, "sec", sources)
    once, warm = [], []
    with subprocess.Popen([SECC, "--persistent_worker"], cwd=root, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as worker:
        ask(worker, request_in_new_sandbox(sources, root / "cold"))
        for number in range(EDIT_RUNS):
            project.mods[LEAF][gen.FUNCS // 2].add += 1
            gen.put(sources / f"m{LEAF}/m.sec", gen.module_text(project, "sec", LEAF))
            sandbox = root / f"edit-{number}"
            warm.append(ask(worker, request_in_new_sandbox(sources, sandbox)))
            once.append(run([SECC, *ACTION], sources)[0].wall)
            if (sandbox / "main").read_bytes() != (sources / "main").read_bytes():
                raise Failed("the worker's program differs from that of one run")
            if run([str(sandbox / "main")], root, timeout=10)[1].strip() != str(project.checksum()):
                raise Failed("the program printed the wrong checksum")
            (sources / "main").unlink()
    return statistics.median(once), statistics.median(warm)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scratch", type=Path, help="where the project goes; its folder `worker` is replaced")
    try:
        once, warm = measure(parser.parse_args().scratch.resolve() / "worker")
    except (Failed, OSError) as error:
        print(f"FAILED: {error}")
        return 1
    print(markdown(["Median, ms", "One run", "Worker", "Ratio"],
                   [["body edit", f"{1e3 * once:.1f}", f"{1e3 * warm:.1f}", f"{once / warm:.1f}x"]]))
    print(f"{gen.MODULES} modules of {gen.FUNCS} functions; load {os.getloadavg()[0]:.1f}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
