"""Sec's further projects and edits. Each computes what gen.py's project does, so its checksum still holds."""
import dataclasses

import gen
from languages import LANGUAGES

EDITED = gen.FUNCS // 2  # the function that the edits are made in

RICH_HELPERS = """
fn Pick[T](first: T, second: T, wanted: bool) T {{
    if wanted {{ return first }}
    return second
}}

fn Tabulate() uint32[256] {{
    let mut entries: uint32[256]
    for round in 0..<32 {{
        for index in 0..<entries.Len {{ entries[index] = uint32(index) + uint32(31 - round) }}
    }}
    return entries
}}

let Table: uint32[256] := Tabulate()

"""
LIST = """    let mut seen: list[uint32]
    discard seen.Append(v)
    for each in seen { v = each }
"""


def enrich() -> None:
    """Add the language "sec-rich": every function calls a generic and reads its module's compile-time table."""
    plain = LANGUAGES["sec"]
    LANGUAGES["sec-rich"] = dataclasses.replace(
        plain,
        fn=plain.fn.replace(".WrappingAdd(i)", ".WrappingAdd(Table[uint(i)])").replace(
            "if (v & 1) == 0 {{ v ^= s.b }}", "v = Pick(v ^ s.b, v, (v & 1) == 0)"),
        run=(RICH_HELPERS + plain.run[0], *plain.run[1:]))


def within_function(text: str, number: int, old: str, new: str) -> str:
    start = text.index(f"fn Op{number}(")
    return text[:start] + text[start:].replace(old, new, 1)


def with_lists(text: str) -> str:
    for number in range(0, gen.FUNCS, 8):
        text = within_function(text, number, "    let loops", LIST + "    let loops")
    return text


# These take a module's text, and how many times the edit has been made.

def grow_function(text: str, times: int) -> str:
    return within_function(text, EDITED, "    return", "    s.b = s.b.WrappingAdd(0)\n" * 8 * times + "    return")


def change_signature(text: str, times: int) -> str:
    text = within_function(text, EDITED, "y: uint32", f"y: uint32, extra{times}: uint32[{times}]")
    return text.replace(f"v = Op{EDITED}(s, v)", f"v = Op{EDITED}(s, v, [{', '.join('0' * times)}])")


def add_function(text: str, times: int) -> str:
    added = "".join(f"fn Added{n}(x: uint32) uint32 {{ return x }}\n" for n in range(times))
    calls = "".join(f"    v = Added{n}(v)\n" for n in range(times))
    return within_function(text, EDITED, "    return", calls + "    return") + added


def change_generic(text: str, times: int) -> str:
    return text.replace("    if wanted {", f"    let revision := {times}\n    discard revision\n    if wanted {{", 1)


def add_field(text: str, times: int) -> str:
    """Of the shared file."""
    return text.replace("b: uint32 }", "b: uint32" + "".join(f", added{n}: uint32" for n in range(times)) + " }")
