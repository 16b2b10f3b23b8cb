#!/usr/bin/env python3
"""Writes the lists of tables.py, and then shaders/ from src/operators.

With --check it writes nothing, and fails if they are stale.
"""
import argparse
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import languages
import paste
import tables
import templates
from languages import Line
from tables import OPERATORS, ROOT

HERE = Path(__file__).resolve().parent

# What stands before the functions that the user supplies, and what after.
BEFORE = [OPERATORS / f"{name}.glsl"
          for name in ("constants", "uniforms", "common", "strongest", "season", "noise")]
BEFORE += [HERE / "vectors.glsl", HERE / "rebase.glsl"]
AFTER = [OPERATORS / f"{name}.glsl" for name in ("evaluator", "debug")] + [HERE / "seat.glsl"]
# Parts that need a read of their own get a file of their own, so that nobody else has to supply it.
# True marks one that needs nothing of the library but LoamTexel.
COMPANIONS = {"voxels": False, "pages": True}

HEAD = """\
// Loam's shader library for {title}.
// Blends PBR materials: every method, tiling, projection and rule. MIT licence.
// Generated from src/operators by tools/shaders/respell.py. docs/shaders.md is the manual.
//
{use}
// Then loam_blend(blend, pixel, loam_point(...)) gives a pixel. The library owns no bindings.
// `loam shader RECIPE` writes all of that for a recipe, with its constants and textures.
//
// Costs: a tap is one texture read. A fetch is 1 to 3 taps, one for each texture that a layer uses.
// A layer sample is one tiling's fetches for each projection that shows. Functions that state no
// cost take no taps.
"""
DEFINE = '// Define the functions under "What you supply" anywhere after this text.'


@dataclass
class Language:
    extension: str
    title: str
    respell: Callable[[list[Line]], list[Line]]
    use: str
    prototypes: bool = True
    guarded: bool = True
    opening: str = ""
    hook: str = ""


LANGUAGES = [
    Language("glsl", "GLSL 3.30, GLSL ES 3.00 and Vulkan", languages.glsl, DEFINE,
             opening="#ifdef GL_ES\nprecision highp float;\nprecision highp int;\n#endif\n"
                     "// Internal: a shader may leave a costly loop here, if `more` is false.\n"
                     "#ifndef LOAM_LOOP_END\n#define LOAM_LOOP_END(more)\n#endif\n"),
    Language("hlsl", "HLSL, shader model 4 and later", languages.hlsl, DEFINE),
    Language("wgsl", "WGSL", languages.wgsl,
             '// Define the functions under "What you supply" anywhere in the same module.',
             prototypes=False, guarded=False),
    Language("gdshaderinc", "Godot 4", languages.godot,
             "// Before including it, #define LOAM_SUPPLIED as a struct LoamPixel, which holds "
             'what your\n// slots need, followed by the functions under "What you supply".',
             prototypes=False, guarded=False, hook="LOAM_SUPPLIED\n"),
]


def sections(path: Path) -> Iterator[tuple[str, str]]:
    """The title and text of a file, or of each one that it includes."""
    text = path.read_text(encoding="utf-8")
    included = re.findall(r'^#include "(.*)"', text, re.MULTILINE)
    for name in included:
        yield from sections(path.parent / name)
    text = re.sub(r"^#(?=ifdef|endif)", "//#", text, flags=re.MULTILINE)
    own = re.sub(rf"^(#|// {tables.NOTICE}).*\n", "", text, flags=re.MULTILINE)
    if any(line.code for line in languages.parse(own)):
        folder = "" if path.parent in (OPERATORS, HERE) else path.parent.name + ": "
        yield (folder + path.stem).capitalize(), own.strip("\n")


def banner(title: str) -> str:
    return f"\n// ---- {title} ".ljust(languages.WIDTH + 1, "-") + "\n\n"


def spell(language: Language, paths: list[Path]) -> str:
    whole = "".join(banner(title) + languages.unparse(language.respell(languages.parse(text)))
                    for path in paths for title, text in sections(path))
    if language.extension != "wgsl":
        return re.sub(r"^//#", "#", whole, flags=re.MULTILINE)
    # With no preprocessor, what only meshes need is a comment, which the generator can open.
    return re.sub(r"(?<=//#ifdef LOAM_MESHES\n)(.*\n)*?(?=//#endif)",
                  lambda found: re.sub(r"(.*\n)", r"//\1", found[0]), whole)


def declare(language: Language, prototypes: str) -> str:
    lines = language.respell(languages.parse(prototypes))
    if not language.prototypes:
        lines = [Line(0, "", f"//     {line.code} {line.comment}".rstrip()) if line.code else line
                 for line in lines]
    return banner("What you supply") + languages.unparse(lines)


def plain_layer(structs: str) -> str:
    """For Godot, where a layer cannot be a uniform. A field that is 0 is off."""
    given = {"scale": "1.0 / repeat", "texels": "texels", "material": "material",
             "reads_surface": "1", "reads_relief": "1", "softness": "0.05",
             **dict.fromkeys("aspect cosine has_height tint_red tint_green tint_blue rank_scale "
                             "roughness_scale normal_strength height_scale".split(), "1.0")}

    def value(kind: str, name: str) -> str:
        if kind in ("int", "float"):
            return given.get(name, "0" if kind == "int" else "0.0")
        body = re.findall(rf"struct {kind} \{{(.*?)\}};", structs, re.DOTALL)[0]
        fields = re.findall(r"^ +(\w+) (\w+);", body, re.MULTILINE)
        return f"{kind}({', '.join(value(*field) for field in fields)})"

    return banner("A layer") + languages.unparse(languages.parse(
        "// A square material that plainly repeats every `repeat` metres, with nothing adjusted.\n"
        "LoamLayer loam_plain_layer(int material, float repeat, float texels) {\n"
        f"    return {value('LoamLayer', '')};\n}}\n"))


def library(language: Language) -> str:
    supplied = declare(language, (HERE / "supplied.glsl").read_text(encoding="utf-8"))
    before = language.opening + spell(language, BEFORE)
    if language.hook:
        before += plain_layer(before)
    body = before + supplied + language.hook + spell(language, AFTER)
    if language.guarded:
        body = f"#ifndef LOAM_LIBRARY\n#define LOAM_LIBRARY\n{body}\n#endif\n"
    return HEAD.format(title=language.title, use=language.use) + body


def companion(language: Language, name: str) -> str:
    """A part by itself. Its comments name the read that it needs, which is declared here."""
    path = OPERATORS / f"{name}.glsl"
    text = path.read_text(encoding="utf-8")
    reads = re.findall(r"\w+ loam_read_\w+\((?:\w+ \w+(?:, )?)+\)", text)
    declared = declare(language, "".join(f"{read};\n" for read in dict.fromkeys(reads)))
    alone = COMPANIONS[name] and language.guarded
    head = (f"// Goes after loam.{language.extension}{', or stands alone' if alone else ''}. "
            "MIT licence.\n// Generated from src/operators by tools/shaders/respell.py.\n")
    if alone:
        texel = re.findall(r"struct LoamTexel .*?\};\n", library(language), re.DOTALL)[0]
        head += f"\n#ifndef LOAM_LIBRARY\n{texel}#endif\n"
    return head + declared + re.sub(r"\bLoamHandle\b", "int", spell(language, [path]))


def libraries() -> dict[Path, str]:
    files = {}
    for language in LANGUAGES:
        files[ROOT / "shaders" / f"loam.{language.extension}"] = library(language)
        name = "godot" if language.hook else language.extension
        path = ROOT / "shaders" / "templates" / f"material.{language.extension}"
        files[path] = templates.template(name, language.respell)
        for name in COMPANIONS:
            path = ROOT / "shaders" / f"loam_{name}.{language.extension}"
            files[path] = companion(language, name)
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    stale = False
    for files in (tables.files, libraries, paste.files):
        for path, text in files().items():
            if path.exists() and path.read_bytes() == text.encode():
                continue
            stale = True
            if check:
                print(f"{path.name} is stale: run tools/shaders/respell.py", file=sys.stderr)
            else:
                path.write_bytes(text.encode())
    return int(check and stale)


if __name__ == "__main__":
    sys.exit(main())
