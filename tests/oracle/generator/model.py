"""The copyable types of a generated program, and their literals."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from random import Random


class Kind(Enum):
    INTEGER = auto()
    FLOAT = auto()
    DECIMAL = auto()
    BOOL = auto()
    LETTER = auto()
    STRING = auto()
    RANGED = auto()
    ENUM = auto()
    STRUCT = auto()
    UNION = auto()
    ARRAY = auto()


@dataclass(frozen=True)
class Member:
    """A field, an enum's member or a variant."""

    name: str
    type: Type | None = None


@dataclass(frozen=True)
class Type:
    """`values` holds on every target; for an array it is the indexes. `base` is an element or underlying type."""

    name: str
    kind: Kind
    values: range = range(0)
    members: tuple[Member, ...] = ()
    base: Type | None = None

    @property
    def bits(self) -> int:
        return (self.values.stop - self.values.start - 1).bit_length()

    @property
    def is_signed(self) -> bool:
        return self.kind != Kind.INTEGER or self.values.start < 0

    @property
    def is_option(self) -> bool:
        return self.name.startswith("Option[")

    @property
    def inner(self) -> Type:
        assert self.base
        return self.base

    @property
    def fields(self) -> list[tuple[str, Type]]:
        return [(member.name, member.type) for member in self.members if member.type]


def integer(name: str, bits: int) -> Type:
    low = -(1 << bits - 1) if name.startswith("int") else 0
    return Type(name, Kind.INTEGER, range(low, low + (1 << bits)))


WIDTHS = (8, 16, 32, 64, 128, 256)
INTEGERS = [integer(f"{family}{bits}", bits) for family in ("int", "uint") for bits in WIDTHS]
INTEGERS += [integer("int", 32), integer("uint", 32), integer("byte", 8)]
FLOATS = [Type(name, Kind.FLOAT) for name in ("float32", "float64", "float")]
DECIMALS = [Type(name, Kind.DECIMAL) for name in ("decimal", "decimal128")]
NUMBERS = INTEGERS + FLOATS * 2 + DECIMALS * 2
BOOL, STRING = Type("bool", Kind.BOOL), Type("string", Kind.STRING)
RUNE, CHAR = Type("rune", Kind.LETTER), Type("char", Kind.LETTER)
UINT8, UINT, INT = integer("uint8", 8), integer("uint", 32), integer("int", 32)
SCALARS = NUMBERS + [BOOL, STRING, STRING, STRING, RUNE, CHAR]
ROUNDING_MODES = ("NearestEven", "NearestAwayFromZero", "TowardZero", "AwayFromZero", "Ceil", "Floor")


def integer_value(random: Random, type: Type) -> int:
    if random.random() < 0.1:
        return random.choice((type.values[0], type.values[-1]))
    power = 1 << random.randrange(type.bits)
    value = random.choice((random.randrange(4), random.randrange(12), random.randrange(power), power, power - 1))
    if type.is_signed and random.random() < 0.35:
        value = -value
    return min(value, type.values[-1])


def fraction_literal(random: Random, digits: int, exponent: int) -> str:
    sign = random.choice(("", "", "-"))
    if random.random() < 0.5:
        return f"{sign}{random.randrange(9)}.{random.choice(('0', '5', '25', '50', '1'))}"
    fraction = random.randrange(10 ** random.randrange(1, digits))
    return f"{sign}{random.randrange(1, 10)}.{fraction}e{random.randint(-exponent, exponent)}"


def literal(random: Random, type: Type) -> str:
    """A constant that a context of this scalar type accepts. Edge values are likely."""
    match type.kind:
        case Kind.INTEGER if random.random() < 0.05:
            return f"{type.name}.{random.choice(('Min', 'Max'))}"
        case Kind.INTEGER:
            return str(integer_value(random, type))
        case Kind.FLOAT if random.random() < 0.15:
            special = random.choice(("NaN", "Infinity", "NegativeInfinity", "Max", "Min", "Epsilon"))
            return f"{type.name}.{special}"
        case Kind.FLOAT:
            return fraction_literal(random, 17, 300 if type.name == "float64" and random.random() < 0.3 else 37)
        case Kind.DECIMAL:
            return fraction_literal(random, 17 if type.name == "decimal" else 36, 24)
        case Kind.BOOL:
            return random.choice(("true", "false"))
        case Kind.LETTER:
            return f"'{random.choice('aZ7 é' if type == CHAR else 'aZ7 é語😀')}'"
        case Kind.STRING:
            return '"' + "".join(random.choices("ab ,é語😀", k=random.choice((0, 1, 3, 9)))) + '"'
        case Kind.RANGED:
            return str(random.choice(type.values))
    return f"{type.name}.{random.choice(type.members).name}"
