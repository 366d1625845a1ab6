"""Expressions of a given copyable type. None is a constant, so no failure is known to the checker."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from .declarations import pattern
from .model import (BOOL, CHAR, INTEGERS, NUMBERS, ROUNDING_MODES, RUNE, SCALARS, STRING, UINT, UINT8, Kind, Type,
                    literal)
from .scope import Scope, Variable


@dataclass(frozen=True)
class Expressions:
    scope: Scope
    fuel: int = 3
    under_try: bool = False

    def pick(self, *options: str) -> str:
        return self.scope.random.choice(options)

    def of(self, type: Type) -> str:
        if self.fuel <= 0 or self.scope.chance(0.12):
            return self.leaf(type)
        deeper = replace(self, fuel=self.fuel - 1)
        # A `try` would unwrap an `Option` wherever the context does not spell its type.
        if self.scope.chance(0.2) and not (self.under_try and type.is_option):
            return deeper.indirect(type)
        builders: dict[Kind, Callable[[Type], str]] = {
            Kind.INTEGER: deeper.integer, Kind.FLOAT: deeper.fraction, Kind.DECIMAL: deeper.fraction,
            Kind.BOOL: deeper.condition, Kind.LETTER: deeper.letter, Kind.STRING: deeper.text,
            Kind.RANGED: deeper.named, Kind.ENUM: deeper.named,
        }
        return builders.get(type.kind, deeper.aggregate)(type)

    def leaf(self, type: Type) -> str:
        random = self.scope.random
        places = [place.name for place in self.scope.places() if place.type == type]
        if places and self.scope.chance(0.7):
            return random.choice(places)
        statics = [place.name for static in self.scope.statics for place in static.places() if place.type == type]
        if statics and self.scope.chance(0.5):
            return f"Pass[{type.name}]({random.choice(statics)})"
        if type.kind in (Kind.STRUCT, Kind.UNION, Kind.ARRAY):
            return replace(self, fuel=0).aggregate(type)
        return f"Pass[{type.name}]({literal(random, type)})"

    def small(self, limit: int) -> str:
        """An index or a count of any integer type, mostly below the limit."""
        type = self.scope.random.choice(INTEGERS)
        if self.scope.chance(0.12):
            return self.of(type)
        return f"Pass[{type.name}]({self.scope.random.randrange(min(limit + 1, type.values.stop))})"

    def protected(self) -> Expressions:
        return replace(self, under_try=True)

    def handled(self, type: Type, operation: str) -> str:
        """Covers an operation built by `protected()` with a `try`, unless an outer one will do."""
        if self.under_try and self.scope.chance(0.6):
            return f"({operation})"
        if self.scope.may_leave and self.scope.depth > 0 and self.scope.chance(0.05):
            return f"(try ({operation}))"
        fallback = self.leaf(type)
        if self.scope.may_leave and self.scope.chance(0.6):
            failure = self.scope.fresh("failure")
            return f"(try ({operation}) {{ Err({failure}) => {{ log.Show({failure}) Pass({fallback}) }} }})"
        return f"(try ({operation}) {{ Err(_) => {fallback} }})"

    def checked(self, type: Type, form: str, *operands: Type | int) -> str:
        """An operation that panics unless it is under a `try`. A number stands for a `small` operand."""
        is_bare = self.scope.may_panic and self.scope.chance(0.5)
        inner = self if is_bare else self.protected()
        operation = form.format(*(inner.of(part) if isinstance(part, Type) else inner.small(part) for part in operands))
        return f"({operation})" if is_bare else self.handled(type, operation)

    def fallible(self, type: Type, form: str, *operands: Type) -> str:
        return self.handled(type, form.format(*map(self.protected().of, operands)))

    def converted(self, type: Type) -> str:
        source = self.scope.random.choice(NUMBERS)
        is_exact = source.kind == type.kind == Kind.INTEGER or self.scope.chance(0.4)
        mode = "" if is_exact else f", RoundingMode.{self.pick(*ROUNDING_MODES)}"
        return self.fallible(type, f"{type.name}({{}}{mode})", source)

    def indirect(self, type: Type) -> str:
        """The value by way of a generic function, a closure, an index or a `match`."""
        name, scope = type.name, self.scope
        match scope.random.randrange(9):
            case 0 if scope.has_log:
                return f"log.Echo[{name}]({next(scope.numbers)}, {self.of(type)})"
            case 1:
                return f"Constant[{name}]({self.of(type)})()"
            case 2:
                return f"(Box[{name}] {{ Value: {self.of(type)} }}).Get()"
            case 3 if not type.is_option:
                return self.checked(type, "[{}, {}][{}]", type, type, 2)
            case 4 if not self.under_try:
                union = scope.declarations.of_kind(Kind.UNION, Kind.ENUM)
                arms = []
                for member in union.members:
                    binding = scope.fresh("bound")
                    inner = scope.inner(*([Variable(binding, member.type)] if member.type else []))
                    arms.append(f"{pattern(member, binding)} => {replace(self, scope=inner, fuel=1).of(type)}")
                return f"(match Pass({self.of(union)}) {{ {' '.join(arms)} }})"
            case 5 | 6 | 7 if scope.has_log and not type.is_option:
                return self.beside_token(type)
        return f"Choose[{name}]({self.of(BOOL)}, {self.of(type)}, {self.of(type)})"

    def beside_token(self, type: Type) -> str:
        """The value, computed while a temporary with a destructor is pending."""
        name, scope = type.name, self.scope
        mint, held = f"Mint(log, {next(scope.numbers)})", scope.fresh("held")
        risk = f"Risk(log, Pass({self.pick('true', 'false', 'false')}), {next(scope.numbers)})"
        match scope.random.randrange(6):
            case 0:
                return f"Second[Token, {name}]({mint}, {self.of(type)})"
            case 1:
                return f"{mint}.Carry[{name}]({self.of(type)})"
            case 2:
                return self.handled(type, f"Pass[Token]({risk}).Carry[{name}]({self.protected().of(type)})")
            case 3:
                return f"Last[{name}]({self.of(type)}, {self.of(type)}, {mint}.Carry[{name}]({self.leaf(type)}))"
            case 4 if not self.under_try:
                leaves = scope.may_leave and scope.depth > 0 and scope.chance(0.3)
                otherwise = "return Ok()" if leaves else self.leaf(type)
                return f"(match {risk} {{ Ok({held}) => {held}.Carry({self.of(type)}) Err(_) => {otherwise} }})"
        return f"(Parcel[{name}] {{ Guard: {mint}, Value: {self.of(type)} }}).Value"

    def integer(self, type: Type) -> str:
        random = self.scope.random
        match random.randrange(12):
            case 0:
                return f"({self.of(type)} {self.pick('&', '|', '^', '^ ~')} {self.of(type)})"
            case 1:
                method = self.pick("WrappingAdd", "WrappingSub", "WrappingMul", "SaturatingAdd", "SaturatingSub", "Min")
                return f"{self.of(type)}.{method}({self.of(type)})"
            case 2:
                return f"{self.of(type)}." + self.pick("SwapBytes()", f"RotateLeft({self.of(UINT)})")
            case 3 | 4:
                return self.checked(type, f"{{}} {self.pick('<<', '>>')} {{}}", type, type.bits)
            case 5 | 6:
                return self.converted(type)
            case 7 if type == UINT:
                count = self.pick("CountOnes", "LeadingZeros", "TrailingZeros")
                return self.pick(f"{self.of(random.choice(INTEGERS))}.{count}()", f"{self.of(STRING)}.Len")
            case 7 if type.name.startswith("uint"):
                source = random.choice([wide for wide in INTEGERS if wide.bits >= type.bits])
                return f"bit[{type.bits - random.randrange(4)}]({self.of(source)})"
            case 7 if type.is_signed:
                return self.checked(type, "-{}", type)
            case 8:
                return self.checked(type, f"{{}} {self.pick(*'+-*/%')} {random.choice((1, 2, 3, 8, 10, 127))}", type)
        return self.checked(type, f"{{}} {self.pick(*'+-*/%')} {{}}", type, type)

    def fraction(self, type: Type) -> str:
        match self.scope.random.randrange(8):
            case 0 | 1:
                return self.converted(type)
            case 2:
                return f"{self.of(type)}.{self.pick('Floor', 'Ceiling', 'Truncate', 'Round')}()"
            case 3:
                return f"{self.of(type)}.{self.pick('Min', 'Max')}({self.of(type)})"
            case 4:
                return self.fallible(type, "{}.SquareRoot()" if type.kind == Kind.FLOAT else "{}.RoundTo(2)", type)
        form = self.pick("-{}", *(f"{{}} {operator} {{}}" for operator in "+-*/%"))
        if type.kind == Kind.DECIMAL:
            return self.checked(type, form, type, type)
        return f"({form.format(self.of(type), self.of(type))})"

    def condition(self, _: Type = BOOL) -> str:
        random = self.scope.random
        type = random.choice([scalar for scalar in SCALARS if scalar != BOOL])
        match random.randrange(8):
            case 0:
                return f"({self.of(BOOL)} {self.pick('&&', '||', '&& !')} {self.of(BOOL)})"
            case 1 if not (other := random.choice(self.scope.declarations.types)).is_option:
                return f"({self.of(other)} {self.pick('==', '!=')} {self.of(other)})"
            case 2:
                return f"({self.of(type)} in {self.of(type)}{self.pick('..', '..<')}{self.of(type)})"
            case 3:
                return f"({self.of(type)} not in [{self.of(type)}, {self.of(type)}])"
            case 4:
                return f"{self.of(STRING)}.{self.pick('Contains', 'StartsWith', 'EndsWith')}({self.of(STRING)})"
        return f"({self.of(type)} {self.pick('<', '<=', '>', '>=', '==', '!=')} {self.of(type)})"

    def letter(self, type: Type) -> str:
        if type == RUNE and self.scope.chance(0.3):
            return f"{self.of(RUNE)}.{self.pick('ToUpper', 'ToLower')}()"
        other = self.scope.random.choice([CHAR if type == RUNE else RUNE, UINT8, self.scope.random.choice(INTEGERS)])
        return self.fallible(type, f"{type.name}({{}})", other)

    def text(self, type: Type) -> str:
        random = self.scope.random
        match random.randrange(5):
            case 0:
                return f"({self.of(STRING)} + {self.of(random.choice((STRING, RUNE, CHAR)))})"
            case 1:
                return f"{self.of(STRING)}.{self.pick('Trim', 'TrimStart', 'TrimEnd')}()"
            case 2:
                inner = self.protected()
                return self.handled(type, f"{inner.of(STRING)}[{inner.small(1)}..<{inner.small(4)}].ToString()")
        holes = [random.choice(SCALARS), random.choice([*SCALARS, self.scope.declarations.of_kind(Kind.ENUM)])]
        return self.fallible(type, '$"<{{{}}}é{{{}}}"', *holes)

    def named(self, type: Type) -> str:
        if type.kind == Kind.RANGED and self.scope.chance(0.6):
            return self.checked(type, f"{{}} {self.pick(*'+-*')} {{}}", type, type)
        return self.handled(type, f"{type.name}({self.protected().small(3)})")

    def aggregate(self, type: Type) -> str:
        random = self.scope.random
        if type.kind == Kind.ARRAY:
            return f"Pass[{type.name}]([{', '.join(self.of(type.inner) for _ in type.values)}])"
        if type.kind == Kind.STRUCT:
            fields = random.sample(type.fields, len(type.fields))
            return f"({type.name} {{ {', '.join(f'{label}: {self.of(field)}' for label, field in fields)} }})"
        member = random.choice(type.members)
        return f"{type.name}.{pattern(member, self.of(member.type) if member.type else '')}"
