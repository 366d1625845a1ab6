#!/usr/bin/env python3
"""Each example of `secc diagnostics` causes its diagnostic. usage: test_explanations.py SECC"""
import json
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

CHECK = "secc check main.sec --target=linux-amd64"
# Only these may be told in prose: the first is a bug, and no reader of files or messages lets the second through.
SITUATIONS = {"compiler.invariant-failure", "lexer.source-too-large"}


def run(command: list[str], directory: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=directory, capture_output=True, text=True, errors="replace", timeout=120)


def find_fault(entry: dict[str, str], directory: Path) -> str | None:
    """Does in an empty directory what the explanation says."""
    label = entry["id"] or entry["name"]
    explained = run(["secc", "diagnostics", label], directory).stdout
    parts = [textwrap.indent(entry[key], "    ") for key in ("example", "command", "situation") if key in entry]
    if not parts or not all(part in explained for part in [entry["explanation"], *parts]):
        return "the text and the JSON differ"
    if "situation" in entry:
        return None if entry["name"] in SITUATIONS else "it has no example that can be run"
    if "example" in entry:
        (directory / "main.sec").write_text(entry["example"])
    # A step that fails ends the commands before the one that would report.
    printed = run(["sh", "-ec", entry.get("command", CHECK)], directory).stderr
    found = re.findall(r"^\w+\[([^]]+)\]", printed, re.MULTILINE)
    is_caused = set(found) == {label} if "command" in entry else label in found
    return None if is_caused else f"it gives {printed[:400]!r}"


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        path = f"{Path(sys.argv[1]).resolve().parent}{os.pathsep}{os.environ['PATH']}"
        os.environ.update(PATH=path, SECD_DIR=str(scratch / "run"), SECD_CACHE=str(scratch / "cache"))
        entries = json.loads(run(["secc", "diagnostics", "--json"], scratch).stdout)["diagnostics"]
        failed = 0
        try:
            for entry in entries:
                directory = scratch / entry["name"]
                directory.mkdir()
                if fault := find_fault(entry, directory):
                    failed += 1
                    print(f"FAIL {entry['name']}: {fault}")
        finally:
            run(["secc", "stop"], scratch)
    print(f"{len(entries) - failed} passed, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
