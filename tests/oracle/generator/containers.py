"""Statements that build a collection, change it and add what it holds to the trace."""

from __future__ import annotations

from .control import Body, value
from .declarations import block
from .expressions import Expressions
from .model import BOOL, CHAR, INTEGERS, RUNE, SCALARS, STRING, Kind, Type
from .scope import Scope

IGNORED = "{ Err(_) => log.Add(5, 0) }"
KEYS = [*INTEGERS, BOOL, CHAR, RUNE, STRING, STRING, STRING]


def element_type(scope: Scope) -> Type:
    """Never an `Option`, which a `try` around the operation would unwrap."""
    type = scope.declarations.pick()
    return STRING if type.is_option else type


def operand(scope: Scope, type: Type) -> str:
    return Expressions(scope, 1, under_try=True).of(type)


def bound(scope: Scope) -> str:
    return scope.random.choice(("", "", ", 3"))


def sequence(scope: Scope) -> list[str]:
    name, type, random = scope.fresh("items"), element_type(scope), scope.random
    is_list = type.kind == Kind.ARRAY or scope.chance(0.6)
    lines = [f"let mut {name}: " + (f"list[{type.name}{bound(scope)}]" if is_list else f"{type.name}[]")]
    lines += [f"try {name}.Append({operand(scope, type)}) {IGNORED}" for _ in range(random.randint(2, 6))]
    small = Expressions(scope, 1, under_try=True).small
    taken, view = scope.fresh("taken"), scope.fresh("view")
    show = scope.declarations.note(type, taken)
    changes = [
        [f"try {name}[{small(4)}] = ({operand(scope, type)}) {IGNORED}"],
        block(f"if {name}.RemoveAt({random.randrange(3)}) is Some({taken})", [show]),
        block(f"if {name}.Pop() is Some({taken})", [show]),
        block(f"for ref mut {taken} in {name}", [f"*{taken} = {value(scope, type, 1)}"]),
        [f"let {view} := try ref mut {name}[{small(1)}..<{small(4)}] {{ Err(_) => ref mut {name}[..] }}",
         f"{view}.Reverse()"],
    ]
    if is_list and type in SCALARS and type != BOOL:
        changes.append([f"{name}.Sort()"])
    if scope.may_panic:
        bare = Expressions(scope, 1).small
        changes += [[f"{name}.Swap({bare(3)}, {bare(3)})"], [scope.declarations.note(type, f"{name}[{bare(4)}]")]]
    lines += [line for change in random.sample(changes, 3) for line in change]
    return lines + block(f"for {taken} in {name}", [show])


def table(scope: Scope) -> list[str]:
    name, key, type = scope.fresh("table"), scope.random.choice(KEYS), element_type(scope)
    keys = [scope.fresh("key") for _ in range(4)]
    lines = [f"let {each} := {value(scope, key, 1)}" for each in keys]
    lines.append(f"let mut {name}: map[{key.name}, {type.name}{bound(scope)}]")
    for each in scope.random.choices(keys, k=6):
        lines.append(f"try {name}[{each}] = ({operand(scope, type)}) {IGNORED}" if scope.chance(0.8)
                     else f"discard {name}.Remove({each})")
    if scope.may_panic:
        lines.append(scope.declarations.note(type, f"{name}[{keys[0]}]"))
    label, held = scope.fresh("label"), scope.fresh("held")
    return lines + block(f"for {label}, {held} in {name}", [f"log.Show({label})", scope.declarations.note(type, held)])


def members(scope: Scope) -> list[str]:
    name, key, member = scope.fresh("members"), scope.random.choice(KEYS), scope.fresh("member")
    lines = [f"let mut {name}: set[{key.name}{bound(scope)}]"]
    lines += [f"log.Show(try {name}.Add({operand(scope, key)}) {{ Err(_) => false }})" for _ in range(5)]
    lines.append(f"log.Show({name}.Remove({value(scope, key, 0)}))")
    return lines + block(f"for {member} in {name}", [f"log.Show({member})"])


SIMPLE: list[Body] = [sequence, table, members]
