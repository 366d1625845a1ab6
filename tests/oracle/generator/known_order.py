"""Functions whose order of destructors and `defer` blocks Python works out too, from the one last-in, first-out list.

The evaluator and the back end run the same clean-up code, so they would agree on a wrong order.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

from .declarations import block

MAXIMUM_DEPTH = 3


@dataclass(eq=False)
class Local:
    token: int | None = None
    is_pinned: bool = False  # a `defer` reads it, so it outlives its block


@dataclass(eq=False)
class Deferred:
    mark: int
    reads: Local | None


@dataclass
class Machine:
    events: list[int] = field(default_factory=list)
    entries: list[Local | Deferred] = field(default_factory=list)
    locals: dict[str, Local] = field(default_factory=dict)
    passes: int = 0
    jump: str = ""

    def take(self, local: Local) -> int | None:
        token, local.token = local.token, None
        if token is not None:
            self.entries.remove(local)
        return token

    def destroy(self, local: Local) -> None:
        if (token := self.take(local)) is not None:
            self.events.append(token)

    def store(self, local: Local, token: int | None) -> None:
        if local.token is None:
            self.entries.append(local)
        else:
            self.events.append(local.token)
        local.token = token

    def run_block(self, statements: list[Statement]) -> None:
        outer = dict(self.locals)
        for statement in statements:
            if not self.jump:
                statement.run(self)
        if self.jump != "return":
            for entry in self.entries[::-1]:
                if isinstance(entry, Local) and not entry.is_pinned and entry in self.declared_since(outer):
                    self.destroy(entry)
        self.locals = outer

    def declared_since(self, outer: dict[str, Local]) -> list[Local]:
        return [local for name, local in self.locals.items() if name not in outer]

    def leave_function(self) -> None:
        for entry in self.entries[::-1]:
            if isinstance(entry, Local):
                self.destroy(entry)
            else:
                self.events.append(entry.mark + (entry.reads.token or 0 if entry.reads else 0))


@dataclass
class Statement:
    lines: list[str]
    run: Callable[[Machine], None]


def source(statements: list[Statement]) -> list[str]:
    return [line for statement in statements for line in statement.lines]


@dataclass
class Writer:
    random: Random
    numbers: count[int]
    movable: list[str] = field(default_factory=list)
    available: set[str] = field(default_factory=set)  # on every path
    pinned: list[str] = field(default_factory=list)
    depth: int = 0
    in_loop: bool = False

    def inner(self) -> Writer:
        return replace(self, movable=list(self.movable), available=set(self.available), pinned=list(self.pinned),
                       depth=self.depth + 1)

    def statements(self, length: int) -> list[Statement]:
        kinds = [self.declare, self.declare, self.assign, self.assign, self.drop, self.drop, self.defer, self.jump]
        kinds += [self.branch, self.branch, self.loop] * (self.depth < MAXIMUM_DEPTH)
        return [self.random.choice(kinds)() for _ in range(length)]

    def token(self, destination: str) -> tuple[str, Callable[[Machine], int | None]]:
        origins = sorted(self.available - {destination})
        if origins and self.random.random() < 0.4:
            origin = self.random.choice(origins)
            self.available.remove(origin)
            return origin, lambda machine: machine.take(machine.locals[origin])
        number = next(self.numbers)
        return f"Tag(log, {number})", lambda _: number

    def declare(self) -> Statement:
        name = f"tag{next(self.numbers)}"
        text, make = self.token(name)
        mark = 1000 * next(self.numbers) if self.random.random() < 0.2 else 0
        (self.pinned if mark else self.movable).append(name)
        self.available |= set() if mark else {name}

        def run(machine: Machine) -> None:
            local = machine.locals[name] = Local(is_pinned=bool(mark))
            machine.store(local, make(machine))
            machine.entries += [Deferred(mark, local)] * bool(mark)
        return Statement([f"let mut {name} :<- {text}", *[f"defer {{ log.Add({mark} + {name}.Id, 0) }}"] * bool(mark)],
                         run)

    def assign(self) -> Statement:
        if not self.movable:
            return self.declare()
        name = self.random.choice(self.movable + self.pinned)
        text, make = self.token(name)
        self.available |= {name} & set(self.movable)
        return Statement([f"{name} <- {text}"], lambda machine: machine.store(machine.locals[name], make(machine)))

    def drop(self) -> Statement:
        if not self.movable:
            return self.declare()
        name = self.random.choice(self.movable)
        line = f"Pass(<-{name})" if name in self.available else f"discard {name}"
        self.available.discard(name)
        return Statement([line], lambda machine: machine.destroy(machine.locals[name]))

    def defer(self) -> Statement:
        mark = next(self.numbers)
        return Statement([f"defer {{ log.Add({mark}, 0) }}"], lambda on: on.entries.append(Deferred(mark, None)))

    def condition(self, modulus: int) -> tuple[str, Callable[[Machine], bool]]:
        rest = self.random.randrange(modulus)
        return f"passes % {modulus} == {rest}", lambda machine: machine.passes % modulus == rest

    def jump(self) -> Statement:
        word = self.random.choice(("break", "continue")) if self.in_loop and self.random.random() < 0.8 else "return"
        text, holds = self.condition(7 if word == "return" else 3)

        def run(machine: Machine) -> None:
            machine.jump = word if holds(machine) else ""
        return Statement([f"if {text} {{ {word}{' Ok()' * (word == 'return')} }}"], run)

    def branch(self) -> Statement:
        text, holds = self.condition(2)
        left, right = self.inner(), self.inner()
        taken, other = left.statements(self.random.randint(1, 3)), right.statements(self.random.randrange(3))
        self.available = left.available & right.available & set(self.movable)
        return Statement(block(f"if {text}", source(taken))[:-1] + block("} else", source(other)),
                         lambda machine: machine.run_block(taken if holds(machine) else other))

    def loop(self) -> Statement:
        self.available = set()
        body, passes = replace(self.inner(), in_loop=True).statements(4), self.random.randrange(4)

        def run(machine: Machine) -> None:
            for _ in range(passes):
                machine.passes += 1
                machine.run_block(body)
                jump, machine.jump = machine.jump, machine.jump * (machine.jump == "return")
                if jump in ("break", "return"):
                    break
        return Statement(block(f"for _ in 0..<Pass({passes})", ["passes += 1", *source(body)]), run)


def known_order(random: Random) -> tuple[list[str], list[int]]:
    """A test's statements, and the words that they add to the trace."""
    statements = Writer(random, count(10)).statements(10)
    machine = Machine(passes=random.randrange(6))
    lines = [f"let mut passes := Pass({machine.passes})", *source(statements)]
    for statement in statements:
        if not machine.jump:
            statement.run(machine)
    machine.leave_function()
    return lines, machine.events
