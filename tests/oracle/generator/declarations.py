"""Invents a program's types, and for each the function that adds a value of it to the trace."""

from __future__ import annotations

from random import Random

from .model import INTEGERS, SCALARS, UINT8, Kind, Member, Type


def block(header: str, lines: list[str]) -> list[str]:
    return [f"{header} {{".lstrip(), *(f"    {line}" for line in lines), "}"]


def pattern(member: Member, binding: str) -> str:
    return f"{member.name}({binding})" if member.type else member.name


class Declarations:
    def __init__(self, random: Random, count: int) -> None:
        self.random = random
        self.types: list[Type] = []
        self.lines: list[str] = []
        makers = [self.enum, self.ranged, self.struct, self.union, self.array, self.option, self.box, self.either]
        for index in range(count):
            type = (makers[index] if index < len(makers) else random.choice(makers))(f"Type{index}")
            if type not in self.types:
                self.types.append(type)
                self.lines += block(f"fn Note(log: Log, value: {type.name}) void", self.observer(type))

    def pick(self) -> Type:
        return self.random.choice(self.types if self.types and self.random.random() < 0.35 else SCALARS)

    def of_kind(self, *kinds: Kind) -> Type:
        return self.random.choice([type for type in self.types if type.kind in kinds])

    def note(self, type: Type, value: str) -> str:
        return f"Note(log, {value})" if type in self.types else f"log.Show({value})"

    def observer(self, type: Type) -> list[str]:
        match type.kind:
            case Kind.STRUCT:
                return [self.note(field, f"value.{name}") for name, field in type.fields]
            case Kind.ARRAY:
                return block("for element in value", [self.note(type.inner, "element")])
            case Kind.UNION:
                arms = [f"{pattern(member, 'payload')} => "
                        + (self.note(member.type, "payload") if member.type else f'log.Text("{member.name}")')
                        for member in type.members]
                return block("match value", arms)
        return ["log.Show(value)"]

    def enum(self, name: str) -> Type:
        base = self.random.choice([type for type in INTEGERS if type.name != "byte"])
        values = sorted({self.random.randrange(base.values.start, base.values.stop) for _ in range(2)} | {0, 1})
        self.lines += block(f"enum {name} {base.name}", [f"Member{at} = {value}" for at, value in enumerate(values)])
        return Type(name, Kind.ENUM, members=tuple(Member(f"Member{at}") for at in range(len(values))), base=base)

    def ranged(self, name: str) -> Type:
        base = self.random.choice([type for type in INTEGERS if type.name != "byte"])
        values = range(max(base.values.start, -self.random.randrange(50)), self.random.randrange(5, 120))
        self.lines.append(f"type {name} {base.name} range {values.start}..<{values.stop}")
        return Type(name, Kind.RANGED, values, base=base)

    def struct(self, name: str) -> Type:
        members = tuple(Member(f"Field{at}", self.pick()) for at in range(self.random.randint(1, 4)))
        type = Type(name, Kind.STRUCT, members=members)
        self.lines += block(f"type {name} struct", [f"{label}: {field.name}," for label, field in type.fields])
        return type

    def union(self, name: str) -> Type:
        members = (Member("Bare"), *(Member(f"Case{at}", self.pick()) for at in range(self.random.randint(1, 3))))
        variants = [pattern(member, member.type.name if member.type else "") for member in members]
        self.lines += block(f"type {name} union", variants)
        return Type(name, Kind.UNION, members=members)

    def array(self, _: str) -> Type:
        element, length = self.pick(), self.random.randint(1, 4)
        if element.kind == Kind.ARRAY:
            element = element.inner
        return Type(f"{element.name}[{length}]", Kind.ARRAY, range(length), base=element)

    def option(self, _: str) -> Type:
        payload = self.pick()
        return Type(f"Option[{payload.name}]", Kind.UNION, members=(Member("None"), Member("Some", payload)))

    def box(self, _: str) -> Type:
        value = self.pick()
        return Type(f"Box[{value.name}]", Kind.STRUCT, members=(Member("Flag", UINT8), Member("Value", value)))

    def either(self, _: str) -> Type:
        left, right = self.pick(), self.pick()
        members = (Member("Left", left), Member("Right", right))
        return Type(f"Either[{left.name}, {right.name}]", Kind.UNION, members=members)
