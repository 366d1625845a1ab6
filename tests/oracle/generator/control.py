"""Statements over copyable values: bindings, assignments, branches, loops, closures and `defer`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .declarations import block, pattern
from .expressions import Expressions
from .model import BOOL, INTEGERS, STRING, UINT8, Kind, Type
from .scope import Scope, Variable

Body = Callable[[Scope], list[str]]


def value(scope: Scope, type: Type, fuel: int = 2) -> str:
    return Expressions(scope, fuel).of(type)


def note(scope: Scope, variable: Variable) -> str:
    return scope.declarations.note(variable.type, variable.name)


def bind(scope: Scope) -> list[str]:
    variable = Variable(scope.fresh("value"), scope.declarations.pick(), scope.chance(0.7))
    line = f"let {'mut ' * variable.is_mutable}{variable.name} := {value(scope, variable.type, 3)}"
    scope.variables.append(variable)
    return [line, note(scope, variable)]


def assign(scope: Scope) -> list[str]:
    places = [place for place in scope.places() if place.is_mutable]
    if not places:
        return bind(scope)
    place = scope.random.choice(places)
    line = f"{place.name} = {value(scope, place.type)}"
    if place.type == STRING and scope.chance(0.5):
        line = f"{place.name} += {value(scope, STRING)}"
    elif place.type.kind in (Kind.INTEGER, Kind.DECIMAL) and scope.chance(0.6):
        line = f"{place.name} {scope.random.choice('+-*/%')}= ({value(scope, place.type)})"
        if not scope.may_panic:
            line = f"try {line} {{ Err(_) => log.Add(4, 0) }}"
    elif scope.chance(0.3):
        other = replace(scope, variables=[])
        line = scope.declarations.note(place.type, f"Exchange({place.name}, {value(other, place.type)})")
    return [line, note(scope, place)]


def leave(scope: Scope) -> list[str]:
    exits = ["break", "continue"] * 2 * scope.in_loop
    exits += ["return Ok()", "return Err(Fault.Plain)"] * (scope.may_leave and scope.depth > 0)
    exits += ['panic "generated"', "unreachable", f"assert {value(scope, BOOL)}"] * scope.may_panic
    return block(f"if {value(scope, BOOL)}", [scope.random.choice(exits)]) if exits else bind(scope)


def branch(scope: Scope, body: Body) -> list[str]:
    taken, other = scope.inner(), scope.inner()
    lines = block(f"if {value(scope, BOOL)}", body(taken))
    if scope.chance(0.5):
        lines[-1:] = block("} else", body(other))
    scope.join(taken, other)
    return lines


def switch(scope: Scope, body: Body) -> list[str]:
    subject = value(scope, scope.random.choice(INTEGERS))
    labels = ["case 0, 2:", "case 3..<9:", "case > 100:", "default:"]
    branches = [scope.inner() for _ in labels]
    lines = [line for label, inner in zip(labels, branches) for line in (label, *body(inner))]
    lines[:0] = ["case 1:", f"let {scope.fresh('passing')} := Mint(log, 9)", "fallthrough"]
    scope.join(*branches)
    return block(f"switch {subject}", lines)


def match(scope: Scope, body: Body) -> list[str]:
    union = scope.declarations.of_kind(Kind.UNION, Kind.ENUM)
    arms, branches = [], []
    for member, is_guarded in [(scope.random.choice(union.members), True), *((each, False) for each in union.members)]:
        binding = scope.fresh("bound")
        inner = scope.inner(*([Variable(binding, member.type)] if member.type else []))
        guard = f" where {value(inner, BOOL, 1)}" if is_guarded else ""
        arms += block(f"{pattern(member, binding)}{guard} =>", body(inner))
        branches.append(inner)
    scope.join(*branches)
    return block(f"match Pass({value(scope, union)})", arms)


def loop(scope: Scope, body: Body) -> list[str]:
    random = scope.random
    type = random.choice(INTEGERS)
    top = f"{type.name}.Max"
    array = scope.declarations.of_kind(Kind.ARRAY)
    element, source = random.choice([
        (type, f"Pass[{type.name}](1)..{random.choice(('', '<'))}{random.randrange(4)}"),
        (type, f"Pass({top} - 4)..{top} step {random.randint(2, 3)}"),
        (array.inner, value(replace(scope, variables=[]), array)),
        (UINT8, "(Counter { Left: 2 })"),
    ])
    variable = Variable(scope.fresh("item"), element)
    return block(f"for {variable.name} in {source}", [note(scope, variable), *body(scope.loop(variable))])


def defer(scope: Scope, body: Body) -> list[str]:
    if not scope.may_leave:
        return bind(scope)
    return block("defer", body(replace(scope.inner(), tokens={}, may_leave=False, in_loop=False)))


def closure(scope: Scope, body: Body) -> list[str]:
    captured = scope.random.sample(scope.variables, min(2, len(scope.variables)))
    parameter, result = Variable(scope.fresh("argument"), scope.declarations.pick()), scope.declarations.pick()
    copies = [replace(variable, is_mutable=True) for variable in captured]
    inner = replace(scope.inner(), variables=[*copies, parameter], tokens={}, may_leave=False, in_loop=False)
    name, copy = scope.fresh("closure"), scope.fresh("copy")
    captures = ", ".join(["log", *(variable.name for variable in captured)])
    header = f"let mut {name} := capture({captures}) fn({parameter.name}: {parameter.type.name}) {result.name}"
    lines = block(header, [*body(inner), f"return {value(inner, result)}"])
    calls = [scope.declarations.note(result, f"{callee}({value(scope, parameter.type, 1)})")
             for callee in (name, name, copy)]
    return [*lines, calls[0], f"let mut {copy} := {name}", *calls[1:]]


SIMPLE: list[Body] = [bind, bind, bind, bind, assign, assign, assign, leave]
COMPOUND = [branch, branch, switch, match, loop, loop, defer, closure]
