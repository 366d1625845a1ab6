"""Statements that reach a value indirectly: by reference, property, spread, default or type pack."""

from __future__ import annotations

from dataclasses import replace

from .containers import IGNORED, element_type, operand
from .control import Body, bind, note, value
from .declarations import block
from .expressions import Expressions
from .model import BOOL, DECIMALS, FLOATS, INTEGERS, NUMBERS, SCALARS, STRING, Kind, Type
from .scope import Scope, Variable


def own_local(scope: Scope, type: Type) -> tuple[Variable, str]:
    """A variable that no other statement or `defer` names, so that it can be borrowed freely."""
    variable = Variable(scope.fresh("local"), type, True)
    return variable, f"let mut {variable.name} := {value(scope, type, 1)}"


def borrow(scope: Scope) -> list[str]:
    variable, line = own_local(scope, scope.declarations.of_kind(Kind.STRUCT, Kind.ARRAY))
    place, holder = scope.random.choice(list(variable.places())), scope.fresh("holder")
    stored = scope.fresh("stored")
    lines = [line, f"let {stored} := {value(scope, place.type)}"]
    if scope.chance(0.5):
        return [*lines, f"let {holder} := ref mut {place.name}", f"*{holder} = {stored}", note(scope, variable)]
    target = f"(*{variable.name}){place.name.removeprefix(variable.name)}"
    lines += block(f"let mut {holder} := capture(ref mut {variable.name}, ref {stored}) fn() void",
                   [f"{target} = *{stored}"])
    return [*lines, f"{holder}()", note(scope, variable)]


def borrow_payload(scope: Scope) -> list[str]:
    variable, line = own_local(scope, scope.declarations.of_kind(Kind.UNION))
    (label, type), held = scope.random.choice(variable.type.fields), scope.fresh("held")
    arms = [*block(f"{label}(ref mut {held}) =>", [f"*{held} = {value(scope, type)}"]), "_ => log.Add(8, 0)"]
    return [line, *block(f"match {variable.name}", arms), f"log.Show({variable.name} is {label})",
            note(scope, variable)]


def update(scope: Scope) -> list[str]:
    """A compound assignment to a property, an element or a map's value."""
    type, name = scope.random.choice([*NUMBERS, STRING, STRING, STRING]), scope.fresh("target")
    symbols = {Kind.STRING: ["+"], Kind.INTEGER: [*"+-*/%&|^", "<<", ">>"]}.get(type.kind, [*"+-*/%"])
    initial, index = value(scope, type, 1), Expressions(scope, 1, under_try=True).small(2)
    lines, place, result = scope.random.choice([
        ([f"let mut {name} := Watched[{type.name}] {{ Owner: log, Held: {initial} }}"], ".Value", ".Held"),
        ([f"let mut {name}: {type.name}[3] := fill({initial})"], f"[log.Echo(9, {index})]", "[1]"),
        ([f"let mut {name}: map[bool, {type.name}]", f"let {name}First := {initial}",
          f"try {name}[true] = {name}First {IGNORED}"], f"[{operand(scope, BOOL)}]", "[true]"),
    ])
    right = f"Pass[Token](Risk(log, Pass({str(scope.chance(0.2)).lower()}), 9)).Carry({operand(scope, type)})"
    return [*lines, f"try {name}{place} {scope.random.choice(symbols)}= {right} {IGNORED}", f"log.Show({name}{result})"]


def spread(scope: Scope) -> list[str]:
    array, line = own_local(scope, scope.declarations.of_kind(Kind.ARRAY))
    type, element = array.type.inner, scope.fresh("element")
    show = scope.declarations.note
    return [line, show(type, f"Last({value(scope, type, 1)}, {array.name}...)"),
            *block(f"for {element} in [{array.name}..., {value(scope, type, 1)}, {array.name}...]",
                   [show(type, element)])]


def has_default(type: Type) -> bool:
    parts = [type.inner] if type.kind == Kind.ARRAY else [field for _, field in type.fields]
    return type.kind != Kind.UNION and all(map(has_default, parts))


def default(scope: Scope) -> list[str]:
    variable = Variable(scope.fresh("blank"), element_type(scope), True)
    if not has_default(variable.type):
        return bind(scope)
    scope.variables.append(variable)
    return [f"let mut {variable.name}: {variable.type.name}", note(scope, variable),
            f"log.Show({variable.name}.SizeOf)"]


def pack(scope: Scope) -> list[str]:
    values = [value(replace(scope, variables=[]), type, 1) for type in scope.random.sample(SCALARS, 3)]
    return [f"ShowAll({', '.join(['log', *values[:scope.random.randrange(4)]])})"]


def walk(scope: Scope) -> list[str]:
    type, item, at = scope.random.choice(FLOATS + DECIMALS), scope.fresh("item"), scope.fresh("at")
    if scope.chance(0.5):
        return block(f"for {at}, {item} in Pass({value(scope, STRING)})", [f"ShowAll(log, {at}, {item})"])
    bounds = scope.random.choice(("(0.1)..0.4 step 0.1", "(1.50)..<-1 step -0.75"))
    return block(f"for {item} in Pass[{type.name}]{bounds}", [f"log.Show({item})"])


def reread(scope: Scope) -> list[str]:
    """Formats a number, and parses the text as another type."""
    source, target = scope.random.choice(NUMBERS), scope.random.choice(NUMBERS)
    code = scope.random.choice(("D3", "x", "N0") if source in INTEGERS else ("R", "G", "F2", "E4"))
    text = scope.fresh("text")
    return [f'let {text} := try ({operand(scope, source)}).ToString("{code}") {{ Err(_) => "" }}', f"log.Text({text})",
            f"log.Show(try {target.name}.Parse({text}) {{ Err(_) => 7 }})"]


SIMPLE: list[Body] = [borrow, borrow_payload, update, update, spread, default, pack, walk, reread]
