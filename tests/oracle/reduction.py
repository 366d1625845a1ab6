"""Shrinks a program by deleting statements and declarations for as long as it shows the same fault."""

from __future__ import annotations

from collections.abc import Callable


def unit_end(lines: list[str], start: int) -> int:
    """The end of the line at `start` and of the blocks that it opens."""
    depth = 0
    for end in range(start, len(lines)):
        depth += lines[end].count("{") - lines[end].count("}")
        if depth <= 0:
            return end + 1
    return len(lines)


def reduce(source: str, still_fails: Callable[[str], bool]) -> str:
    lines = source.splitlines(keepends=True)
    # Outer units come first, and users before what they use, so one pass for each depth removes most.
    for indent in range(0, 24, 4):
        for start in reversed(range(len(lines))):
            line = lines[start]
            if len(line) - len(line.lstrip(" ")) != indent or line.lstrip().startswith("}") or not line.strip():
                continue
            end = unit_end(lines, start)
            candidates = [lines[:start] + lines[end:]]
            if end - start > 3:  # a function that must stay may need only its `return`
                candidates.append(lines[:start + 1] + lines[end - 2:])
            lines = next((shorter for shorter in candidates if still_fails("".join(shorter))), lines)
    return "".join(lines)
