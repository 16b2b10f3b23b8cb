"""Tells Direct3D's compilers what not to unroll or flatten: either would multiply the taps."""
import functools
import re
from collections.abc import Sequence
from typing import Protocol

import tables

CALL = re.compile(r"\b(loam_\w+)\(")


class Statement(Protocol):
    indent: int
    code: str


@functools.cache
def readers() -> set[str]:
    """The functions that read a material's textures, or call one that does."""
    text = "".join(map(tables.read, sorted(tables.OPERATORS.rglob("*.glsl"))))
    bodies = re.findall(r"^\w[^(\n]* (loam_\w+)\((.*?)^\}", re.sub(r"//.*", "", text), re.M | re.S)
    found = {"loam_read_color", "loam_read_surface", "loam_read_relief", "loam_read_table"}
    while more := {name for name, body in bodies if found & set(CALL.findall(body))} - found:
        found |= more
    return found


def block(lines: Sequence[Statement], indent: int) -> Sequence[Statement]:
    """Those up to the brace that closes a block at `indent`, with any `else`."""
    ends = (at for at, line in enumerate(lines) if line.code == "}" and line.indent <= indent)
    return lines[:next(ends, len(lines))]


def reads(lines: Sequence[Statement]) -> bool:
    return any(readers() & set(CALL.findall(line.code)) for line in lines)


def attribute(rest: Sequence[Statement]) -> str:
    """For the first of these statements. A loop of a few fixed turns may as well be unrolled."""
    head, inside = rest[0], block(rest[1:], rest[0].indent) if rest[0].code.endswith("{") else []
    if head.code.startswith("for (") and reads(inside) and not re.search(r"< \d+;", head.code):
        return "[loop] "
    leaves = any(line.code.startswith("return") for line in inside)
    if head.code.startswith("if (") and reads(block(rest[1:], 0) if leaves else inside):
        return "[branch] "
    return ""


def mark(lines: Sequence[Statement]) -> None:
    """Adds the attributes. A loop's variable outlives it in FXC, so each gets its own name."""
    counters: list[str] = []
    for at, line in enumerate(lines):
        if line.code and line.indent == 0:
            counters = []
        if loop := re.match(r"for \(int (\w+) ", line.code):
            counters.append(loop[1])
            if (uses := counters.count(loop[1])) > 1:
                for inner in block(lines[at:], line.indent):
                    inner.code = re.sub(rf"(?<![\w.]){loop[1]}\b", f"{loop[1]}_{uses}", inner.code)
        if line.code.startswith(("for (", "if (")):
            line.code = attribute(lines[at:]) + line.code
