#!/usr/bin/env python3
"""Latency in an editor: `secc lsp` on the generated project, beside clangd on its C twin.

usage: editor.py DIRECTORY     (SECC and CLANGD name the programs, and KEYSTROKES says how many to time)
"""
import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from gen import MODULES, Project, write_project
from languages import LANGUAGES
from lsp import Client, span
from measure import Failed, tool

KEYSTROKES = int(os.environ.get("KEYSTROKES", 200))


@dataclass
class Server:
    language: str
    command: list[str]
    member: str  # how the line that is edited reaches a field of the state


def time_keystrokes(server: Server, client: Client, path: Path) -> dict[str, list[float]]:
    """Types a letter after a field's name, which is an error, and takes it back. Each time, it waits for the result."""
    text = path.read_text()
    uri = path.as_uri()
    line, written = next((index, line) for index, line in enumerate(text.split("\n")) if server.member + "a" in line)
    column = written.index(server.member + "a") + len(server.member) + 1
    client.open(uri, text, server.language)
    if client.diagnostics(uri):
        raise Failed(f"{server.language}: the project has errors")
    times: dict[str, list[float]] = {"keystroke to diagnostics": [], "keystroke to completion": []}
    for count in range(2 * KEYSTROKES):
        is_wrong, completes = count % 2 == 0, count >= KEYSTROKES
        started = time.perf_counter()
        client.change(uri, {"range": span(line, column, column + (not is_wrong)), "text": "q" * is_wrong})
        if completes:
            position = {"line": line, "character": column - 1}
            found = client.request("textDocument/completion", {"textDocument": {"uri": uri}, "position": position})
            times["keystroke to completion"].append(time.perf_counter() - started)
            if not {"a", "b"} <= {item["label"].strip() for item in found["items"]}:
                raise Failed(f"{server.language}: the fields are not offered")
        if bool(client.diagnostics(uri)) != is_wrong:
            raise Failed(f"{server.language}: wrong diagnostics")
        if not completes:
            times["keystroke to diagnostics"].append(time.perf_counter() - started)
    return times


def measure(server: Server, directory: Path) -> dict[str, list[float]]:
    root = directory / server.language
    write_project(Project(), server.language, root)
    if server.language == "c":
        commands = [{"directory": str(root), "file": file.name, "arguments": ["clang", "-c", file.name]}
                    for file in root.glob("*.c")]
        (root / "compile_commands.json").write_text(json.dumps(commands))
    client = Client(server.command, root)
    try:
        client.initialize(root)
        return time_keystrokes(server, client, root / LANGUAGES[server.language].path.format(m=MODULES // 2))
    finally:
        client.close()


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    directory = Path(sys.argv[1]).resolve()
    os.environ.update(SECD_DIR=str(directory / "run"), SECD_CACHE=str(directory / "cache"))
    secc = tool("SECC", str(Path(__file__).parent.parent / "build/secc"))
    # An index being built in the background would only slow the peer.
    clangd = [tool("CLANGD", "clangd-22", "clangd"), "--background-index=false", "--clang-tidy=false"]
    try:
        ours = measure(Server("sec", [secc, "lsp"], "s."), directory)
    finally:
        subprocess.run([secc, "stop"], check=False)
    theirs = measure(Server("c", clangd, "s->"), directory)
    print("| ms | secd, median | secd, 95th | clangd, median | clangd, 95th | faster at the 95th |")
    print("|---|---|---|---|---|---|")
    for row in ours:
        cells = [1000 * statistics.quantiles(times[row], n=20)[cut] for times in (ours, theirs) for cut in (9, 18)]
        print(f"| {row} | " + " | ".join(f"{cell:.2f}" for cell in cells) + f" | {cells[3] / cells[1]:.1f} times |")


if __name__ == "__main__":
    main()
