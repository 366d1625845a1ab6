"""Statements that make, move and drop `Token`s, whose destructor writes to the trace."""

from __future__ import annotations

from .containers import IGNORED
from .control import Body, value
from .declarations import block
from .expressions import Expressions
from .model import BOOL, UINT8
from .scope import Scope, State


def mint(scope: Scope) -> str:
    return f"Mint(log, {next(scope.numbers)})"


def token(scope: Scope) -> str:
    """An owned token: moved from a place, or a temporary."""
    places = scope.tokens_in(State.AVAILABLE)
    if not places or scope.chance(0.3):
        return mint(scope)
    place = scope.random.choice(places)
    scope.tokens[place] = State.GONE
    return f"<-{place}"


def pair(scope: Scope) -> str:
    return f"Pair {{ Right: {token(scope)}, Left: {token(scope)} }}"


def risk(scope: Scope) -> str:
    function = scope.random.choice(("Risk", "Widen"))
    return f"{function}(log, Pass({str(scope.chance(0.4)).lower()}), {next(scope.numbers)})"


def declare(scope: Scope) -> list[str]:
    name = scope.fresh("owner")
    match scope.random.randrange(4):
        case 0:
            initial, places = pair(scope), [".Left", ".Right"]
        case 1:
            initial, places = f"Box[Pair] {{ Value: {pair(scope)} }}", [".Value.Left", ".Value.Right"]
        case 2:
            initial, places = f"try {risk(scope)} {{ Err(_) => {mint(scope)} }}", [""]
        case _:
            initial, places = f"Pass({token(scope)})", [""]
    scope.tokens.update({name + place: State.AVAILABLE for place in places})
    return [f"let mut {name} := {initial}"]


def consume(scope: Scope) -> list[str]:
    first, second = token(scope), token(scope)
    return [scope.random.choice([
        f"Both(log, {first}, {second})",
        f"Take(log, [{first}, {second}])",
        f"Both(log, Some({first}), Slot.One({second}))",
        f"log.Show(Pass({first}).Peek() + Pass({second}).Id)",
        f"Take[Token[]](log, [{first}, {second}])",
    ])]


def consume_conditionally(scope: Scope) -> list[str]:
    taken = scope.inner()
    lines = block(f"if {value(scope, BOOL, 1)}", consume(taken))
    scope.join(taken, scope.inner())
    return lines


def revisit(scope: Scope) -> list[str]:
    """Replaces, refills, tests, discards or pins a place, in whatever state it is."""
    if not scope.tokens:
        return declare(scope)
    place = scope.random.choice(list(scope.tokens))
    state = scope.tokens.pop(place)
    if state == State.AVAILABLE and scope.chance(0.4):
        scope.tokens[place] = state
        return [f"log.Show({scope.random.choice(('Static', 'Dynamic'))}({place}, {value(scope, UINT8, 1)}))"]
    if state == State.AVAILABLE and scope.may_leave and scope.chance(0.4):
        return [*block("defer", [f"log.Show({place}.Id)"]), f"{place} = {mint(scope)}"]
    if state == State.CONDITIONAL and scope.chance(0.4):
        scope.tokens[place] = state
        return block(f"if {place} is available", [f"log.Show({place}.Id)"])
    if scope.chance(0.3):
        scope.tokens[place] = State.GONE
        return [f"discard {place}"]
    source = token(scope)
    scope.tokens[place] = State.AVAILABLE
    return [f"{place} <- {source.removeprefix('<-')}"]


def unwrap(scope: Scope) -> list[str]:
    slot, held = scope.fresh("slot"), scope.fresh("held")
    variant = "Vacant" if scope.chance(0.2) else f"One({token(scope)})" if scope.chance(0.6) else f"Two({pair(scope)})"
    subject = f"Pass(Slot.{variant})"
    lines = []
    if scope.chance(0.6):
        lines, subject = [f"let {slot} := {subject}"], slot
    return lines + block(f"match {subject}", [
        f"One({held}) where {value(scope, BOOL, 1)} => Take(log, <-{held})",
        f"One(ref {held}) => log.Show({held}.Id)",
        f"Two({held}) => Take(log, <-{held}.Left)",
        "Vacant => log.Add(6, 0)",
    ])


def interrupt(scope: Scope) -> list[str]:
    """A failure between the first operand and the call or literal that would take it."""
    places = scope.tokens_in(State.AVAILABLE)
    first, held = mint(scope), scope.fresh("held")
    if places:
        place = scope.random.choice(places)
        first, scope.tokens[place] = f"<-{place}", State.CONDITIONAL
    call = scope.random.choice((f"Both[Token, Token](log, {first}, {risk(scope)})",
                                f"Take(log, Pair {{ Left: {first}, Right: {risk(scope)} }})"))
    handlers = [f"Err(Fault.Holding({held})) => log.Show({held}.Id)"] * scope.chance(0.5)
    return block(f"try {call}", [*handlers, "Err(_) => log.Add(7, 0)"])


def propagate(scope: Scope) -> list[str]:
    if not scope.may_leave or scope.depth == 0:
        return declare(scope)
    return [f"Both(log, {token(scope)}, try {risk(scope)})"]


def enclose(scope: Scope) -> list[str]:
    held, name = scope.fresh("held"), scope.fresh("closure")
    lines = [f"let {held} := Pass({token(scope)})"]
    action = scope.random.choice((f"Take(log, <-{held})", f"log.Show({held}.Id)", f"{held} = {mint(scope)}"))
    lines += block(f"let mut {name} := capture(log, <-{held}) fn() void", [action])
    return lines + block(f"if {value(scope, BOOL, 1)}", [f"{name}()"])


def collect(scope: Scope) -> list[str]:
    name = scope.fresh("owners")
    type = scope.random.choice(("list[Token]", "Token[]", "list[Token, 2]", "map[int, Token]", "map[int, Token, 2]"))
    if type.startswith("map"):
        changes = [f"try {name}[{scope.random.randrange(3)}] = {mint(scope)} {IGNORED}" for _ in range(4)]
        last = f"discard {name}.Remove(1)"
    else:
        changes = [f"try {name}.Append({mint(scope)}) {IGNORED}" for _ in range(3)]
        last = scope.random.choice((f"discard {name}.RemoveAt(0)", f"{name}[1] = {mint(scope)}", f"{name}.Swap(0, 1)"))
    return [f"let mut {name}: {type}", *changes, last if scope.chance(0.8) else f"{name}.Clear()"]


def regroup(scope: Scope) -> list[str]:
    """Replaces or discards a whole pair, whatever is left of it, or moves one that is whole."""
    roots = [place.removesuffix(".Left") for place in scope.tokens if place.endswith(".Left")]
    roots = [root for root in roots if f"{root}.Right" in scope.tokens]
    if not roots:
        return declare(scope)
    root = scope.random.choice(roots)
    places = [f"{root}.Left", f"{root}.Right"]
    is_whole = {scope.tokens.pop(place) for place in places} == {State.AVAILABLE}
    lines = []
    if scope.chance(0.7):
        lines = block(f"if {value(scope, BOOL, 1)}", [f"Take(log, <-{root})" if is_whole else f"discard {root}"])
    if scope.chance(0.7):
        made = f"try new Pair(log, {Expressions(scope, 1, under_try=True).of(BOOL)}, {next(scope.numbers)})"
        lines.append(f"{root} = {made} {{ Err(_) => Pair {{ Left: {mint(scope)}, Right: {mint(scope)} }} }}")
        scope.tokens.update(dict.fromkeys(places, State.AVAILABLE))
    return lines


def cycle(scope: Scope) -> list[str]:
    """A loop that leaves a place moved from in some passes."""
    if not scope.tokens:
        return declare(scope)
    place, passes = scope.random.choice(list(scope.tokens)), scope.fresh("passes")
    scope.tokens[place] = State.GONE
    leave = scope.random.choice(("break", "continue"))
    lines = [f"{passes} += 1", f"{place} = {mint(scope)}", *block(f"if {value(scope, BOOL, 1)}", [leave]),
             *block(f"if {passes} != {scope.random.randrange(4)}", [f"Take(log, <-{place})"])]
    return [f"let mut {passes} := 0", *block(f"while {mint(scope)}.Carry({passes}) < 3", lines), f"discard {place}"]


def optional(scope: Scope) -> list[str]:
    name, held = scope.fresh("maybe"), scope.fresh("held")
    lines = [f"let mut {name}: Option[Token]", *block(f"if {value(scope, BOOL, 1)}", [f"{name} = {risk(scope)}.Ok()"])]
    if scope.chance(0.5):
        return lines
    return [*lines, f"{name} = Some({token(scope)})", f"{name} = Pass({risk(scope)}.Ok())",
            *block(f"if {name} is Some({held})", [f"log.Show({held}.Name)"])]


def dispatch(scope: Scope) -> list[str]:
    name = scope.fresh("counter")
    return [f"let mut {name} := Counter {{ Total: {scope.random.getrandbits(128)} }}",
            f"log.Show(Dynamic({name}, {value(scope, UINT8, 1)}) ^ Static({name}, 1))"]


SIMPLE: list[Body] = [declare, declare, declare, consume, consume_conditionally, consume_conditionally, revisit,
                      revisit, revisit, revisit, unwrap, interrupt, propagate, enclose, collect, dispatch,
                      regroup, regroup, cycle, optional]
