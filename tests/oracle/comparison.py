"""Gets the outcome of each test of a program from the evaluator and from compiled code, and compares them."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path
from subprocess import CompletedProcess

from compiler import Compiler

BUILDS = {
    "debug": ["--profile", "debug"],
    "release": ["--profile", "release-safe"],
    "unfolded": ["--profile", "release-safe", "--no-fold"],
}
EMULATORS = {"linux-armv7": "qemu-arm", "linux-s390x": "qemu-s390x"}
PANIC_LINE = re.compile(r"panic: (.*) at (\S+):(\d+):(\d+) in .*\n")
EXIT_PANIC = 101
# The prelude's own assertions, which no generated program may fail.
BROKEN_PRELUDE = re.compile("unbalanced destructors|no text|the generator expects")


@dataclass
class Finding(Exception):
    """`kind` stays the same while a program is reduced; `detail` may not."""

    kind: str
    detail: str


@dataclass(frozen=True)
class Outcome:
    """A checksum, or a panic's reason and place. The evaluator spans the operation; a program names its operator."""

    text: str
    file: str = ""
    start: tuple[int, int] = (0, 0)
    end: tuple[int, int] = (0, 0)

    def covers(self, other: Outcome) -> bool:
        return (self.text, self.file) == (other.text, other.file) and self.start <= other.start <= self.end

    def __str__(self) -> str:
        return f"{self.text} at {self.file}:{self.start[0]}:{self.start[1]}" if self.file else self.text


def failure(step: str, result: CompletedProcess[str]) -> Finding:
    first_error = next((line for line in result.stderr.splitlines() if "error" in line), "")
    return Finding(f"{step} exits with {result.returncode}: {re.sub('[0-9]+', 'N', first_error)}", result.stderr)


def evaluate(compiler: Compiler, index: int, plan: list[str]) -> Outcome:
    command = ("eval", "main.sec", f"Test{index}()", *plan)
    result = compiler.run(*command, "--diagnostic-format", "json")
    if result.returncode == 0:
        return Outcome(result.stdout.strip())
    for error in json.loads(result.stderr)["occurrences"] if result.stderr.startswith("{") else []:
        if error["name"] == "cte.execution-failed" and error["related"]:
            span = error["related"][-1]["span"]
            reason = error["message"]["text"].partition("failed: ")[2]
            start, end = ((span[edge]["line"], span[edge]["column"]) for edge in ("start", "end"))
            return Outcome(reason, Path(span["file"]).name, start, end)
    raise failure("eval", compiler.run(*command))


def execute(compiler: Compiler, command: list[str], tests: int) -> list[Outcome]:
    outcomes: list[Outcome] = []
    while len(outcomes) < tests:
        result = compiler.execute(*command, *["skip"] * len(outcomes))
        outcomes += map(Outcome, result.stdout.splitlines())
        if result.returncode == EXIT_PANIC and (line := PANIC_LINE.fullmatch(result.stderr)):
            outcomes.append(Outcome(line[1], Path(line[2]).name, (int(line[3]), int(line[4]))))
        elif result.returncode != 0 or len(outcomes) != tests:
            raise Finding(f"the program exits with {result.returncode}", f"in Test{len(outcomes)} {result.stderr}")
    return outcomes


def compare(compiler: Compiler, source: str, tests: int, target: str | None, builds: list[str]) -> list[Outcome]:
    """The outcomes, if every build agrees with the evaluator on all of them. Raises a `Finding` if not."""
    plan, emulator = (["--target", target], [EMULATORS[target]]) if target else ([], [])
    compiler.write(source)
    if (result := compiler.run("check", "main.sec", *plan)).returncode != 0:
        raise failure("check", result)
    expected = [evaluate(compiler, index, plan) for index in range(tests)]
    for index, outcome in enumerate(expected):
        if BROKEN_PRELUDE.search(outcome.text):
            raise Finding("an assertion of the prelude fails", f"Test{index}: {outcome}")
    for build in builds:
        if (result := compiler.run("build", "main.sec", "-o", "program", *plan, *BUILDS[build])).returncode != 0:
            raise failure(f"the {build} build", result)
        for index, outcome in enumerate(execute(compiler, [*emulator, "./program"], tests)):
            if not expected[index].covers(outcome):
                raise Finding(f"the {build} build disagrees",
                              f"Test{index} evaluates to {expected[index]}, and gives {outcome}")
    return expected
