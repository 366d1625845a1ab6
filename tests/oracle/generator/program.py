"""Puts a program together: the prelude, types, statics, independent tests and a `main` that prints their traces."""

from __future__ import annotations

from itertools import count
from pathlib import Path
from random import Random

from . import containers, control, ownership, places
from .declarations import Declarations, block
from .known_integers import known_integer
from .known_order import known_order
from .scope import Scope, Variable

PRELUDE = Path(__file__).with_name("prelude.sec")
TYPES, STATICS, STATEMENTS, MAXIMUM_DEPTH = 12, 6, 9, 2


def statement(scope: Scope) -> list[str]:
    if scope.depth < MAXIMUM_DEPTH and scope.chance(0.25):
        return scope.random.choice(control.COMPOUND)(scope, body)
    group, = scope.random.choices([control.SIMPLE, ownership.SIMPLE, places.SIMPLE, containers.SIMPLE], [9, 9, 3, 1])
    return scope.random.choice(group)(scope)


def body(scope: Scope) -> list[str]:
    return [line for _ in range(scope.random.randint(1, 3)) for line in statement(scope)]


def test(scope: Scope, index: int) -> list[str]:
    ordered, words = known_order(scope.random)
    lines = [*known_integer(scope), *known_integer(scope), f"ExpectOrder(Order{index}, Pass[uint64[]]({words}))"]
    lines += [line for _ in range(STATEMENTS) for line in statement(scope)]
    # Only the end may panic, since a panic hides the trace.
    scope.may_panic = scope.chance(0.3)
    lines += [*body(scope), *body(scope), *(control.note(scope, variable) for variable in scope.variables)]
    return [*block(f"fn Order{index}(log: Log) Result[void, error]", [*ordered, "return Ok()"]),
            *block(f"fn Body{index}(log: Log) Result[void, error]", [*lines, "return Ok()"]),
            f"fn Test{index}() uint64 {{ return Trace(Body{index}) }}"]


def generate(seed: int, tests: int) -> str:
    """A program whose functions `Test0()`, `Test1()` and so on each give a checksum or panic."""
    random, numbers = Random(seed), count(10)
    declarations = Declarations(random, TYPES)
    lines = list(declarations.lines)
    statics: list[Variable] = []
    for index in range(STATICS):
        type = random.choice(declarations.types)
        initial = control.value(Scope(random, declarations, numbers, statics, has_log=False, may_leave=False), type)
        lines += [f"fn Initial{index}() {type.name} {{ return {initial} }}", f"let Stored{index} := Initial{index}()"]
        statics.append(Variable(f"Stored{index}", type))
    for index in range(tests):
        lines += test(Scope(random, declarations, numbers, statics), index)
    table = ", ".join(f"Test {{ Run: Test{index} }}" for index in range(tests))
    lines += block("fn main() int", [f"if RunTests([{table}]).IsOk() {{ return 0 }}", "return 1"])
    return PRELUDE.read_text(encoding="utf-8") + "\n" + "\n".join(lines) + "\n"
