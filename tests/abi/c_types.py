"""Random C types and values, each spelled in both C and Sec."""

import random
from dataclasses import dataclass, field


@dataclass
class Scalar:
    sec: str
    c: str
    bits: int  # that every platform gives it
    kind: str  # signed, unsigned, float, bool or pointer


@dataclass
class Array:
    element: "Scalar | Record"
    length: int


@dataclass
class Field:
    name: str
    type: "Type"
    width: int | None = None  # of a bitfield
    min_align: int = 0


@dataclass
class Record:
    name: str
    keyword: str
    fields: list[Field] = field(default_factory=list)
    pack: int = 0
    min_align: int = 0


Type = Scalar | Array | Record

FLOATS = [Scalar("c::float", "float", 32, "float"), Scalar("c::double", "double", 64, "float")]
INTEGERS = [
    Scalar("c::schar", "signed char", 8, "signed"),
    Scalar("c::uchar", "unsigned char", 8, "unsigned"),
    Scalar("c::short", "short", 16, "signed"),
    Scalar("uint16", "unsigned short", 16, "unsigned"),
    Scalar("c::int", "int", 32, "signed"),
    Scalar("c::uint", "unsigned", 32, "unsigned"),
    Scalar("c::long", "long", 32, "signed"),
    Scalar("c::long_long", "long long", 64, "signed"),
    Scalar("uint64", "unsigned long long", 64, "unsigned"),
    Scalar("c::bool", "_Bool", 1, "bool"),
]
LONG_DOUBLE = Scalar("c::long_double", "long double", 64, "float")
WIDE_INTEGERS = [Scalar("int128", "__int128", 128, "signed"), Scalar("uint128", "unsigned __int128", 128, "unsigned")]
POINTER = Scalar("RawPtr[void]", "void *", 32, "pointer")


def sec_name(type: Type) -> str:
    if isinstance(type, Array):
        return f"{sec_name(type.element)}[{type.length}]"
    return type.sec if isinstance(type, Scalar) else type.name


def c_name(type: Scalar | Record) -> str:
    return type.c if isinstance(type, Scalar) else type.name


def leaf_count(type: Type) -> int:
    if isinstance(type, Array):
        return type.length * leaf_count(type.element)
    return 1 if isinstance(type, Scalar) else sum(leaf_count(part.type) for part in type.fields)


def has_min_align(type: Type) -> bool:
    if isinstance(type, Array):
        return has_min_align(type.element)
    if isinstance(type, Scalar):
        return False
    return type.min_align > 0 or any(part.min_align or has_min_align(part.type) for part in type.fields)


def random_field(rng: random.Random, name: str, scalars: list[Scalar], earlier: list[Record]) -> Field:
    small = [record for record in earlier if leaf_count(record) <= 4]
    element: Scalar | Record = rng.choice(small) if small and rng.random() < 0.2 else rng.choice(scalars)
    if rng.random() < 0.15:
        return Field(name, Array(element, rng.choice([1, 2, 2, 3, 4, 9])))
    return Field(name, element, min_align=rng.choice([8, 16]) if rng.random() < 0.04 else 0)


def random_bitfield(rng: random.Random, name: str, may_be_unnamed: bool, integers: list[Scalar]) -> Field:
    scalar = rng.choice(integers)
    width = rng.randint(1, rng.choice([min(7, scalar.bits), scalar.bits]))
    if may_be_unnamed and rng.random() < 0.3:
        return Field("_", scalar, rng.choice([0, width]))
    return Field(name, scalar, width)


def spare_clang(record: Record) -> None:
    """For RISC-V, clang 22 stores a flattened bitfield at its declared size, even past the end of the struct."""
    if leaf_count(record) - sum(part.width == 0 for part in record.fields) > 2:
        return
    for part in record.fields:
        if part.width:
            record.pack = 0
            if isinstance(part.type, Scalar) and ("long" in part.type.c or part.type.bits > 64):
                part.type, part.width = Scalar("c::uint", "unsigned", 32, "unsigned"), min(part.width, 32)


def random_record(rng: random.Random, earlier: list[Record], integers: list[Scalar]) -> Record:
    """Most are small and many hold only floats, since that is where the conventions differ."""
    record = Record(f"T{len(earlier)}", "union" if rng.random() < 0.15 else "struct")
    mixed = FLOATS * 4 + integers + [POINTER, LONG_DOUBLE, LONG_DOUBLE]
    scalars = rng.choice([FLOATS[:1], FLOATS[1:], FLOATS, [LONG_DOUBLE], mixed, mixed, mixed, mixed])
    share_of_bitfields = rng.choice([0, 0, 0, 0.3, 0.8])
    for index in range(rng.choice([1, 1, 2, 2, 2, 3, 3, 4, 5, 7])):
        if rng.random() < share_of_bitfields:
            record.fields.append(random_bitfield(rng, f"F{index}", index > 0, integers))
        else:
            record.fields.append(random_field(rng, f"F{index}", scalars, earlier))
    if record.keyword == "union":
        for part in record.fields:
            part.min_align = 0
    # Sec's `pack` never lowers a `minAlign`, and C's pragma does.
    elif rng.random() < 0.12 and not has_min_align(record):
        record.pack = rng.choice([1, 2, 4])
    elif rng.random() < 0.08:
        record.min_align = rng.choice([8, 16, 32])
    spare_clang(record)
    return record


def sec_declaration(record: Record) -> str:
    modifiers = f" pack({record.pack})" * bool(record.pack) + f" minAlign({record.min_align})" * bool(record.min_align)
    fields = [
        f"{part.name}: {sec_name(part.type)}" + f" bit[{part.width}]" * (part.width is not None)
        + f" minAlign({part.min_align})" * bool(part.min_align)
        for part in record.fields
    ]
    return f'extern "C" type {record.name} {record.keyword}{modifiers} {{ {", ".join(fields)} }}'


def c_declaration(record: Record) -> str:
    def aligned(alignment: int) -> str:
        return f" __attribute__((aligned({alignment})))" * bool(alignment)

    def member(part: Field) -> str:
        if isinstance(part.type, Array):
            return f"{c_name(part.type.element)} {part.name}[{part.type.length}];"
        width = f" : {part.width}" * (part.width is not None)
        return f"{c_name(part.type)} {part.name * (part.name != '_')}{width}{aligned(part.min_align)};"

    members = " ".join(map(member, record.fields))
    text = f"typedef {record.keyword}{aligned(record.min_align)} {{ {members} }} {record.name};"
    return f"#pragma pack(push, {record.pack})\n{text}\n#pragma pack(pop)" if record.pack else text


@dataclass
class Value:
    sec: str
    c: str  # an initializer
    leaves: list[tuple[str, str, str]]  # the path to each scalar, and its value in Sec and in C


def random_scalar(rng: random.Random, scalar: Scalar, bits: int) -> Value:
    if scalar.kind == "pointer":
        address = rng.randrange(1, 1 << 31)
        sec, c = f"Address({address})", f"(void *){address}"
    elif scalar.kind == "bool":
        sec, c = rng.choice([("false", "0"), ("true", "1")])
    elif scalar.kind == "float":
        sec = c = str(rng.randrange(-4000, 4000) / 8)
        if scalar is LONG_DOUBLE:
            sec = f"{rng.randrange(-10 ** 40, 10 ** 40)}e{rng.randrange(-340, 260)}"
            c = f"{sec}L"
    else:
        is_signed = scalar.kind == "signed"
        number = rng.randrange(1 << bits) - (is_signed << bits - 1)
        sec, c = str(number), f"{number}{'LL' if is_signed else 'ULL'}"
        if bits > 64:
            c = f"({scalar.c})((unsigned __int128){(number >> 64) % (1 << 64)}ULL << 64 | {number % (1 << 64)}ULL)"
    return Value(sec, c, [("", sec, c)])


def random_value(rng: random.Random, type: Type, width: int | None = None) -> Value:
    if isinstance(type, Scalar):
        return random_scalar(rng, type, width or type.bits)
    if isinstance(type, Array):
        parts = {f"[{index}]": random_value(rng, type.element) for index in range(type.length)}
        sec = f"[{', '.join(part.sec for part in parts.values())}]"
    else:
        named = [part for part in type.fields if part.name != "_"]
        given = [rng.choice(named)] if type.keyword == "union" else named
        parts = {f".{part.name}": random_value(rng, part.type, part.width) for part in given}
        sec = f"{type.name} {{ {', '.join(f'{step[1:]}: {part.sec}' for step, part in parts.items())} }}"
    c = f"{{{', '.join(f'{step} = {part.c}' for step, part in parts.items())}}}"
    leaves = [(step + leaf[0], leaf[1], leaf[2]) for step, part in parts.items() for leaf in part.leaves]
    return Value(sec, c, leaves)
