"""Respells the operator subset of GLSL as plain GLSL, HLSL, WGSL and Godot's shading language.

The work is done a statement at a time, on text, so names and comments survive.
"""
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import flow

WIDTH = 100
TYPE = r"(?:void|bool|int|uint|float|[iu]?vec[234]|Loam[A-Z]\w*)"
FUNCTION = re.compile(rf"({TYPE}) (\w+)\((.*)\)( \{{|;)$")
VARIABLE = re.compile(rf"(const |for \()?({TYPE}) (\w+)(?:\[(\w+)\])?( = .*|;)$")
SUPPLIED = re.compile(r"loam_(read_|slot_|scale_shares)")
SAMPLES = re.compile(r"loam_(layer_(sample|beside|project)|macro_noise|tile\w*|settle_slot)\(")


@dataclass
class Line:
    """A whole statement, however many lines it took, or a comment, or nothing."""
    indent: int
    code: str
    comment: str


def parse(text: str) -> list[Line]:
    lines: list[Line] = []
    unfinished = False
    for raw in text.splitlines():
        code, slashes, comment = (part for part in raw.partition("//"))
        code = code.strip()
        if unfinished:
            lines[-1].code += code if lines[-1].code.endswith("(") else " " + code
            lines[-1].comment += slashes + comment
        else:
            lines.append(Line(len(raw) - len(raw.lstrip()), code, slashes + comment))
        unfinished = lines[-1].code != "" and lines[-1].code[-1] not in ";{}"
    return lines


def depths(code: str) -> Iterator[tuple[int, int]]:
    """Each position, and how many brackets are open after it."""
    depth = 0
    for at, letter in enumerate(code):
        depth += (letter in "([") - (letter in ")]")
        yield at, depth


def wrap(indent: int, code: str) -> list[str]:
    """Breaks a long statement where it binds most loosely."""
    rows: list[str] = []
    start = 0
    breaks = [(depth * 4 + rank, at + 1) for at, depth in depths(code)
              for rank, signs in enumerate([(",", " ?", " :", "&&", "||"), (" +", " -"),
                                            (" *", " /", " &", " |"), (" =", "+=")])
              if code[:at + 1].endswith(signs) and code[at + 1:at + 2] == " "]
    while len(code) - start + (margin := indent + (8 if rows else 0)) > WIDTH:
        fitting = [(cost, -at) for cost, at in breaks if start < at <= start + WIDTH - margin]
        end = -min([b for b in fitting if -b[1] - start > 40] or fitting)[1]
        rows.append(" " * margin + code[start:end])
        start = end + 1
    return rows + [" " * margin + code[start:]]


def unparse(lines: list[Line]) -> str:
    rows: list[str] = []
    for line in lines:
        if not line.code:
            rows.append(" " * line.indent + line.comment if line.comment else "")
            continue
        wrapped = wrap(line.indent, line.code)
        if line.comment and len(wrapped[-1]) + len(line.comment) >= WIDTH:
            rows.append(" " * line.indent + line.comment)
        elif line.comment:
            wrapped[-1] += " " + line.comment
        rows += wrapped
    return "\n".join(rows) + "\n"


def replace_calls(code: str, name: str, spell: Callable[..., str]) -> str:
    """Replaces each call with spell(arguments...), in brackets only where they are needed."""
    while found := list(re.finditer(rf"\b{name}\(", code)):
        start, first = found[-1].span()
        inside = code[first:]
        end = next(at for at, depth in depths(inside) if depth < 0)
        commas = [at for at, depth in depths(inside[:end]) if depth == 0 and inside[at] == ","]
        text = spell(*(inside[a + 1:b].strip() for a, b in zip([-1] + commas, commas + [end])))
        before, after = code[:start], inside[end + 1:]
        alone = re.search(r"([(,]|[^=!<>]= |, |return )$", before) and after[0] in ",;)"
        in_logic = name == "loam_any" and not before.endswith("!")
        compound = any(depth == 0 and text[at] == " " for at, depth in depths(text))
        code = before + (f"({text})" if compound and not alone and not in_logic else text) + after
    return code


def replace_words(code: str, words: dict[str, str]) -> str:
    return re.sub(r"\b[A-Za-z_]\w*", lambda word: words.get(word[0], word[0]), code)


def conditional(condition: str, chosen: str, other: str) -> str:
    chosen, other = (f"({arm})" if " ? " in arm else arm for arm in (chosen, other))
    return f"{condition} ? {chosen} : {other}"


def plain(code: str, select: Callable[..., str] = conditional) -> str:
    """Takes out the subset's special words."""
    code = re.sub(r"\bLOAM_(FN|STAGE) ", "", code)
    code = re.sub(r"\bLOAM_STRUCT\((\w+)\)", r"struct \1", code)
    code = re.sub(r"(?<![\w.])(\d+\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+)f\b", r"\1", code)
    code = replace_calls(code, "loam_splat", str)
    code = replace_calls(code, "loam_bounded", str)
    code = replace_calls(code, "loam_any", str)
    code = replace_calls(code, "loam_select", select)
    code = replace_calls(code, "loam_uint", lambda x: f"uint(int({x}))")
    code = replace_calls(code, "loam_splat_uint",
                         lambda x: f"{x}u" if x.isdigit() else f"uint({x})")
    return replace_words(code, {"LoamUniform": "float", "LoamHandle": "int", "loam_float": "float"})


def avoiding(reserved: str) -> dict[str, str]:
    return {word: word + "_" for word in reserved.split()}


def c_like(lines: list[Line]) -> list[Line]:
    return [Line(line.indent, plain(line.code), line.comment) for line in lines]


def end_loops(lines: list[Line]) -> list[Line]:
    """Puts the hook LOAM_LOOP_END at the end of each loop that samples a material."""
    result: list[Line] = []
    heads: dict[int, int] = {}
    for line in lines:
        if line.code == "}" and (head := heads.pop(line.indent, None)) is not None:
            test = re.match(r"for \(int \w+ = [^;]+; (\w+)( <=? [^;]+);", result[head].code)
            if test and any(SAMPLES.search(inner.code) for inner in result[head:]):
                result.append(Line(line.indent + 4, f"LOAM_LOOP_END({test[1]} + 1{test[2]});", ""))
        if line.code.startswith("for ("):
            heads[line.indent] = len(result)
        result.append(line)
    return result


def glsl(lines: list[Line]) -> list[Line]:
    """Parameters are const, or drivers copy each one at each call, which takes them long. A
    function that the user defines must match its declaration, so it stays as it is."""
    result = end_loops(c_like(lines))
    for line in result:
        if (function := FUNCTION.match(line.code)) and not SUPPLIED.match(function[2]):
            line.code = re.sub(rf"(\(|, )(?={TYPE} )", r"\1const ", line.code)
    return result


HLSL_WORDS = avoiding("line linear matrix pass point sample triangle vector") | {
    f"{prefix}vec{size}": f"{name}{size}"
    for prefix, name in (("", "float"), ("i", "int"), ("u", "uint")) for size in "234"}


def hlsl(lines: list[Line]) -> list[Line]:
    result = [Line(line.indent, re.sub("^const ", "static const ",
                                       replace_words(line.code, HLSL_WORDS)), line.comment)
              for line in c_like(lines)]
    flow.mark(result)
    return result


def godot_number(literal: re.Match[str]) -> str:
    """Some Godot releases print literals with 14 decimals, which would make the smallest ones 0."""
    value = float(literal[0])
    return f"exp2({round(math.log2(value))}.0)" if value < 1e-12 else literal[0]


def godot(lines: list[Line]) -> list[Line]:
    """Godot has no global variables, so a pixel's slots travel in the user's own struct."""
    def respell(code: str) -> str:
        code = plain(code.replace("LoamHandle pixel", "inout LoamPixel pixel"))
        return re.sub(r"(?<![\w.])\d+(\.\d*)?e-\d+", godot_number, code)
    return [Line(line.indent, respell(line.code), line.comment) for line in lines]


WGSL_WORDS = avoiding("active common filter final from get match meta mod move of pass patch ref "
                      "self set shared smooth target type use where with") | {
    "float": "f32", "int": "i32", "uint": "u32"} | {
    f"{prefix}vec{size}": f"vec{size}{suffix}"
    for prefix, suffix in (("", "f"), ("i", "i"), ("u", "u")) for size in "234"}


def is_assigned(name: str, later: list[Line]) -> bool:
    """Whether the rest of the block changes a variable."""
    for line in later[1:]:
        if line.code and line.indent < later[0].indent:
            break
        if re.match(rf"{name}\b[\w.]*( ([-+*/|&^]|<<|>>)?= |\+\+|--)", line.code):
            return True
    return False


def wgsl_statement(code: str, in_struct: bool, later: list[Line]) -> str:
    if function := FUNCTION.match(code):
        result, name, parameters, end = function.groups()
        parameters = re.sub(rf"({TYPE}) (\w+)", r"\2: \1", parameters)
        return f"fn {name}({parameters})" + ("" if result == "void" else f" -> {result}") + end
    if variable := VARIABLE.match(code):
        lead, kind, name, length, rest = variable.groups()
        kind = f"array<{kind}, {length}>" if length else kind
        if in_struct:
            return f"{name}: {kind},"
        if lead == "const ":
            return f"const {name}: {kind}{rest}"
        if rest == ";":
            return f"var {name}: {kind};"
        word = "var" if lead or is_assigned(name, later) else "let"
        return f"{lead or ''}{word} {name}{rest}"
    return "}" if code == "};" else code


def wgsl(lines: list[Line]) -> list[Line]:
    result = []
    in_struct = False
    for index, line in enumerate(lines):
        code = plain(line.code, lambda condition, a, b: f"select({b}, {a}, {condition})")
        in_struct = code.startswith("struct ") or (in_struct and code != "};")
        code = replace_words(wgsl_statement(code, in_struct, lines[index:]), WGSL_WORDS)
        result.append(Line(line.indent, code, line.comment))
    return result
