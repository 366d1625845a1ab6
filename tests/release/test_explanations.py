#!/usr/bin/env python3
"""Each example of `secc diagnostics` causes its diagnostic. usage: test_explanations.py SECC"""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

with tempfile.TemporaryDirectory() as scratch:
    os.environ.update(SECD_DIR=scratch + "/run", SECD_CACHE=scratch + "/cache")

    def secc(*arguments):
        return subprocess.run([sys.argv[1], *arguments], capture_output=True, text=True)

    entries = [entry for entry in json.loads(secc("diagnostics", "--json").stdout)["diagnostics"] if "example" in entry]
    failed = 0
    for entry in entries:
        source = Path(scratch, "main.sec")
        source.write_text(entry["example"])
        found = secc("check", source, "--target=linux-amd64", "--diagnostic-format=json").stderr
        explained = secc("diagnostics", entry["id"] or entry["name"]).stdout
        if f'"{entry["name"]}"' not in found or entry["explanation"] not in explained:
            failed += 1
            print("FAIL", entry["name"], secc("check", source).stderr[:200])
    secc("stop")
print(f"{len(entries) - failed} passed, {failed} failed")
sys.exit(failed > 0)
