"""Integer arithmetic whose result Python works out too.

The evaluator and the back end run the same instructions, so they would agree on a check that a wrong proof removed.
The operands here are what proofs reason about: immutable locals, and values narrowed by a comparison.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass

from .declarations import block
from .model import INTEGERS, Type, integer_value
from .scope import Scope

FIXED_WIDTH = [type for type in INTEGERS if type.name not in ("int", "uint")]


def quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "/": quotient, "%": lambda left, right: left - quotient(left, right) * right,
}


@dataclass
class Term:
    """Source text with its value, or with the name of the first error that it meets."""

    text: str
    value: int | str


def fit(type: Type, value: int | str, error: str) -> int | str:
    return value if isinstance(value, str) or value in type.values else error


def binary(type: Type, symbol: str, left: int | str, right: int | str) -> int | str:
    if isinstance(left, str) or isinstance(right, str):
        return left if isinstance(left, str) else right
    if symbol in ("<<", ">>"):
        if right not in range(type.bits):
            return "InvalidShift"
        shifted = left << right if symbol == "<<" else left >> right
        return fit(type, shifted, "Overflow") if type.is_signed else shifted % (1 << type.bits)
    if symbol in "/%" and right == 0:
        return "DivisionByZero"
    if symbol in "/%" and quotient(left, right) not in type.values:
        return "Overflow"
    return fit(type, OPERATORS[symbol](left, right), "Overflow")


class Builder:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.bindings: list[str] = []
        self.facts = ["Pass(true)"]

    def local(self, type: Type, value: int) -> Term:
        random, name = self.scope.random, self.scope.fresh("known")
        if self.scope.chance(0.5):
            self.bindings.append(f"let {name}: {type.name} := {value}")
            return Term(name, value)
        self.bindings.append(f"let {name} := Pass[{type.name}]({value})")
        low, high = value - random.randrange(3), value + random.randrange(3)
        facts = [(low, f"{name} >= {low}"), (low - 1, f"{low - 1} < {name}"),
                 (high, f"!({name} > {high})"), (high + 1, f"{name} < {high + 1}")]
        self.facts += [fact for limit, fact in random.sample(facts, 2) if limit in type.values]
        return Term(name, value)

    def term(self, type: Type, fuel: int) -> Term:
        random = self.scope.random
        if fuel == 0 or self.scope.chance(0.2):
            return self.local(type, integer_value(random, type))
        if self.scope.chance(0.25):
            source = self.term(random.choice(FIXED_WIDTH), fuel - 1)
            return Term(f"{type.name}({source.text})", fit(type, source.value, "OutOfRange"))
        return self.operation(type, random.choice([*OPERATORS, "<<", ">>"]), fuel)

    def operation(self, type: Type, symbol: str, fuel: int) -> Term:
        random, left = self.scope.random, self.term(type, fuel - 1)
        if symbol in ("<<", ">>"):
            count = random.choice([wide for wide in FIXED_WIDTH if wide.bits > 8])
            right = self.local(count, random.choice((1, type.bits - 1, random.randint(0, type.bits))))
        else:
            right = self.term(type, fuel - 1)
        return Term(f"({left.text} {symbol} {right.text})", binary(type, symbol, left.value, right.value))


def known_integer(scope: Scope) -> list[str]:
    builder, type = Builder(scope), scope.random.choice(FIXED_WIDTH)
    term = builder.operation(type, scope.random.choice([*"+-*/%", "<<", ">>"]), 3)
    name = scope.fresh("known")
    body = block(f"if {' && '.join(builder.facts)}", [f"return try {term.text}"])
    lines = block(f"let {name} := fn() Result[{type.name}, error]", [*builder.bindings, *body, "unreachable"])
    return [*lines, f'Expect({name}(), "{term.value}")']
