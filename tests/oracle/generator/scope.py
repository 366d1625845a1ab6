"""What generated code may name and do at one point of a function."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from random import Random

from .declarations import Declarations
from .model import Kind, Type


class State(Enum):
    AVAILABLE = auto()
    CONDITIONAL = auto()
    GONE = auto()


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    is_mutable: bool = False

    def places(self) -> Iterator[Variable]:
        yield self
        if self.type.kind == Kind.STRUCT:
            for label, type in self.type.fields:
                yield from Variable(f"{self.name}.{label}", type, self.is_mutable).places()
        elif self.type.kind == Kind.ARRAY:
            yield from Variable(f"{self.name}[{self.type.values[-1]}]", self.type.inner, self.is_mutable).places()


@dataclass
class Scope:
    random: Random
    declarations: Declarations
    numbers: Iterator[int]
    statics: list[Variable]
    variables: list[Variable] = field(default_factory=list)
    tokens: dict[str, State] = field(default_factory=dict)  # the places that hold a `Token` and may be moved from
    depth: int = 0  # of nested statements
    has_log: bool = True
    may_leave: bool = True  # the function returns `Result[void, error]`, and this is no `defer`
    may_panic: bool = False
    in_loop: bool = False

    def fresh(self, stem: str) -> str:
        return f"{stem}{next(self.numbers)}"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def inner(self, *variables: Variable) -> Scope:
        return replace(self, variables=[*self.variables, *variables], tokens=dict(self.tokens), depth=self.depth + 1)

    def loop(self, *variables: Variable) -> Scope:
        return replace(self.inner(*variables), tokens={}, in_loop=True)

    def join(self, *branches: Scope) -> None:
        """Takes the state after one of the branches has run. A token that a `defer` pinned in one is dropped."""
        for place in list(self.tokens):
            states = {branch.tokens.get(place) for branch in branches}
            if None in states:
                del self.tokens[place]
            else:
                self.tokens[place] = branches[0].tokens[place] if len(states) == 1 else State.CONDITIONAL

    def places(self) -> list[Variable]:
        return [place for variable in self.variables for place in variable.places()]

    def tokens_in(self, *states: State) -> list[str]:
        return [place for place, state in self.tokens.items() if state in states]
