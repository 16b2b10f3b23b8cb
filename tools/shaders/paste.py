"""The blends that stand alone, to be pasted into any shader: shaders/settle.* and laplacian.*.

Each is one function, since an Unreal Custom node holds no more than a body. The operators that it
calls are written out in place, so it also fits beside the whole library.
"""
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import languages
from languages import FUNCTION, VARIABLE, Line, replace_calls, replace_words
from tables import NOTICE, OPERATORS, ROOT

HERE = Path(__file__).resolve().parent
HEAD = "// From Loam, under the MIT licence. docs/paste.md is the manual.\n"
Spelling = Callable[[list[Line]], list[Line]]


def operators() -> dict[str, tuple[list[str], list[str]]]:
    """Each operator's parameters and statements, by its name."""
    found: dict[str, tuple[list[str], list[str]]] = {}
    body: list[str] = []
    for path in sorted(OPERATORS.rglob("*.glsl")):
        text = re.sub(r"^#.*", "", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for line in languages.parse(text):
            if function := FUNCTION.match(line.code.removeprefix("LOAM_FN ")):
                body = []
                found[function[2]] = re.findall(r"\w+ (\w+)", function[3]), body
            elif line.indent and line.code:
                body.append(line.code)
            elif line.code:
                body = []
    return found


def inline(lines: list[Line]) -> list[Line]:
    """Writes out every call of an operator, which must be declarations and then a return."""
    known = operators()
    result: list[Line] = []

    def call(name: str, *arguments: str) -> str:
        parameters, (*declarations, last) = known[name]
        words = {}
        for parameter, argument in zip(parameters, arguments):
            uses = re.findall(rf"\b{parameter}\b", " ".join([*declarations, last]))
            if " " not in argument or f"({parameter}, " in last and len(uses) == 1:
                words[parameter] = argument
            else:
                result.append(Line(4, f"float {parameter} = {argument};", ""))
        for declaration in declarations:
            assert VARIABLE.match(declaration), f"{name} is not straight code"
            code = expand(replace_words(declaration, words))
            result.append(Line(4, code, ""))
        return expand(replace_words(last, words)).removeprefix("return ").removesuffix(";")

    def expand(code: str) -> str:
        for name in re.findall(r"\bloam_\w+(?=\()", code):
            if name in known:
                code = replace_calls(code, name, lambda *arguments: call(name, *arguments))
        return code

    for line in lines:
        code = expand(line.code)
        result.append(replace(line, code=code))
    names = [found[3] for line in result if (found := VARIABLE.match(line.code))]
    assert len(set(names)) == len(names), f"two operators share a variable's name: {names}"
    return result


def hlsl_reads(code: str) -> str:
    code = re.sub(r"sampler2D (\w+)", r"Texture2D \1, SamplerState \1_sampler", code)
    code = re.sub(r"vec2 (\w+) = vec2\(textureSize\((\w+), 0\)\);",
                  r"vec2 \1; \2.GetDimensions(\1.x, \1.y);", code)
    code = re.sub(r"textureGrad\((\w+),", r"\1.SampleGrad(\1_sampler,", code)
    return replace_words(code, {"dFdx": "ddx", "dFdy": "ddy"})


def wgsl_reads(code: str) -> str:
    code = re.sub(r"sampler2D (\w+)", r"\1: texture_2d<f32>, \1_sampler: sampler", code)
    code = re.sub(r"textureGrad\((\w+),", r"textureSampleGrad(\1, \1_sampler,", code)
    return replace_words(code, {"dFdx": "dpdx", "dFdy": "dpdy", "textureSize": "textureDimensions"})


SPELLINGS: dict[str, tuple[Callable[[str], str], Spelling]] = {
    "glsl": (str, languages.c_like), "hlsl": (hlsl_reads, languages.hlsl),
    "wgsl": (wgsl_reads, languages.wgsl), "gdshaderinc": (str, languages.godot)}


def files() -> dict[Path, str]:
    made = {}
    for name in "settle", "laplacian":
        lines = inline(languages.parse((HERE / f"{name}.glsl").read_text(encoding="utf-8")))
        for extension, (reads, spell) in SPELLINGS.items():
            spelled = spell([replace(line, code=reads(line.code)) for line in lines])
            made[ROOT / "shaders" / f"{name}.{extension}"] = HEAD + languages.unparse(spelled)
        if name == "settle":
            text = languages.unparse(lines).replace("float loam_settle(", "static float settle(")
            made[ROOT / "src/lib/material/settle.inc"] = f"// {NOTICE}\n{text}"
    return made
