"""Runs secc with a server, a cache and a project folder of its own."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

DEFAULT_SECC = Path(__file__).resolve().parents[2] / "build" / "secc"
TIMEOUT_S = 300


@dataclass
class Compiler:
    secc: Path
    folder: Path

    def write(self, source: str) -> None:
        (self.folder / "main.sec").write_text(source, encoding="utf-8")

    def execute(self, *command: str) -> subprocess.CompletedProcess[str]:
        private = {"SECD_DIR": str(self.folder.parent / "run"), "SECD_CACHE": str(self.folder.parent / "cache")}
        return subprocess.run(command, cwd=self.folder, env=os.environ | private, stdin=subprocess.DEVNULL,
                              capture_output=True, encoding="utf-8", errors="replace", timeout=TIMEOUT_S)

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return self.execute(str(self.secc), *arguments)


@contextmanager
def private_compiler(secc: Path) -> Iterator[Compiler]:
    with tempfile.TemporaryDirectory(prefix="oracle-") as root:
        compiler = Compiler(secc.resolve(), Path(root, "project"))
        compiler.folder.mkdir()
        try:
            yield compiler
        finally:
            compiler.run("stop")
