"""The other interfaces, each as a set of one-line facts. A release may add facts, but lose none."""
import json
import re
import shutil
from pathlib import Path
from typing import Any, Callable, Iterator

from project import FORMATS, ROOT, TOOL, headers, loam_json, run

TARGETS = ["gltf", "unity", "unreal", "terrain3d", "godot"]
# A use of each command in a copy of formats/1, by name. `view` has none, as it opens a window.
USES = {
    "demo": "demo --size 128 --no-pictures",
    "init": "init downloads",
    "inspect material": "inspect materials/rock",
    "inspect image": "inspect splat.png",
    "inspect heightmap": "inspect hills.png",
    "inspect voxels": "inspect blocks.vox",
    "inspect recipe": "inspect terrain.yaml",
    "blend": "blend materials/rock materials/grass --mask mask.png -o blend",
    "prepare": "prepare materials/rock -o prepared",
    "tile": "tile materials/rock --size 64x64 -o tile",
    "bake": "bake terrain.yaml --size 32 -o bake",
    "bake tiles": "bake terrain.yaml --size 32 --tile 16 -o tiles",
    "verify": "verify tiles",
    "compare methods": "compare materials/rock materials/grass --size 256 --method settle -o m",
    "compare tilings": "compare materials/rock --size 256 --tiling hex -o t",
    "render": "render canvas.yaml --size 64x36 --samples 1 -o picture.png",
    "shader": "shader terrain.yaml --lang glsl --map-size 32 --grid 9 -o shader",
    "export": "export terrain.yaml --for splat --size 32 -o export",
    "export indexed": "export terrain.yaml --for splat --indexed --size 32 -o indexed",
    **{f"export {target}": f"export terrain.yaml --for {target} --size 33 -o {target}"
       for target in TARGETS},
}
MANIFESTS = ["tiles/manifest.json", "tiles/records/tile_x0_y0.json", "shader/loam_material.json"]
MANIFESTS += [f"{folder}/export.json" for folder in ["export", "indexed", *TARGETS]]
# What a program uses of a generated material. The rest of its text may change.
ENTRY_POINTS = re.compile(r"\b(loam_material(_debug|_rebased)?|loam_unreal|Loam_float)\(")
# Their keys are a recipe's own names.
OPEN_OBJECTS = {"maps"}
# These may rise. The other limits size callers' arrays.
RISING = re.compile(r"LOAM_MAX_(?!CONSTANTS|PATH)|LOAM_.*VERSION")


def macros(scratch: Path) -> set[str]:
    source = "".join(f'#include "{path}"\n' for path in headers())
    defined = run("gcc", "-dM", "-E", "-x", "c", "-", input=source)
    return {f"{name} = {value}"
            for name, value in re.findall(r"^#define (LOAM_\w+) (-?\d+)$", defined, re.M)
            if not name.startswith("LOAM_VERSION_")}


def without_internals(text: str) -> str:
    """Leaves out each section, function, struct or run of constants marked "// Internal:"."""
    sections = re.split(r"^// ---- .*\n+", text, flags=re.M)
    # A section's opening comment stands apart from the code; a declaration's touches it.
    text = "".join(each for each in sections if not re.match(r"// Internal:.*\n(//.*\n)*\n", each))
    return re.sub(r"^// Internal:.*\n(//.*\n)*(((static )?const .*\n)+|\w.*\n)", "", text,
                  flags=re.M)


def shader_facts(text: str) -> Iterator[str]:
    text = re.sub(r"//.*", "", without_internals(text))
    supplied = []
    for head, name, parameters, tail, end in re.findall(
            r"^(\w+) ([Ll]oam_\w+)\(([^)]*)\)([^{;]*)([{;])", text, re.M):
        words = [parameter.split() for parameter in parameters.replace("const ", "").split(",")]
        types = ", ".join(" ".join(each[1:] if head == "fn" else each[:-1]) for each in words)
        yield f"{head} {name}({types}) {tail.strip()}".strip()
        if end == ";":
            supplied.append(name)
    # One fact for them all, since one more to supply would break a user's shader.
    if supplied:
        yield "the user supplies " + ", ".join(sorted(supplied))
    for name, body in re.findall(r"^struct (\w+) \{(.*?)\}", text, re.M | re.S):
        for field in re.findall(r"\w[^;,\n]*", re.sub(r"#.*", "", body)):
            yield f"struct {name}: {field}"
    for name, value in re.findall(r"^(?:static )?const (?:int )?(LOAM_\w+)(?:: i32)? = (-?\d+);",
                                  text, re.M):
        yield f"{name} = {value}"


def shaders(scratch: Path) -> set[str]:
    return {f"{path.name}: {fact}" for path in (ROOT / "shaders").glob("loam*")
            for fact in shader_facts(path.read_text())}


def materials(scratch: Path) -> set[str]:
    """The files of a generated material, their entry points, and the names that engines bind."""
    found = set()
    for language in "glsl", "hlsl", "wgsl", "godot":
        folder = scratch / language
        manifest = loam_json(FORMATS / "1", "shader", "painted.yaml", "--lang", language,
                             "--rebase", "--map-size", 32, "-o", folder)
        found |= {f"{language}: texture {each['name']} at {each['binding']}"
                  for each in manifest["textures"]}
        for name in manifest["code"]:
            text = (folder / name).read_text()
            used = [fact for fact in shader_facts(text)
                    if ENTRY_POINTS.search(fact) and not fact.startswith("return ")]
            used += re.findall(r"^#ifndef (LOAM_(?:BINDING|RESOURCE))$", text, re.M)
            used += re.findall(r"^uniform \w+ loam_(?:corner|season)\b", text, re.M)
            found |= {name, *(f"{name}: {fact}" for fact in used)}
    return found


def command_names() -> list[str]:
    listing = run(TOOL, "--help").split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+) ", listing, re.M)


def commands(scratch: Path) -> set[str]:
    found = set()
    for command in command_names():
        found.add(command)
        text = run(TOOL, command, "--help")
        for letter, flag, value, about in re.findall(
                r"^  (?:(-\w), )?(--[\w-]+)( \S+)?((?:.|\n {3})*)", text, re.M):
            found |= {f"{command} {name}{' VALUE' if value else ''}"
                      for name in (letter, flag) if name}
            for choices in re.findall(r"\[([\w,\s-]+)\]$", about):
                found |= {f"{command} {flag} {word}" for word in re.findall(r"[\w-]+", choices)}
    return found


def kind(value: Any) -> str:
    return "number" if type(value) in (int, float) else type(value).__name__


def key_paths(value: Any, path: str) -> Iterator[str]:
    yield f"{path}: {kind(value)}"
    if isinstance(value, list):
        for item in value:
            yield from key_paths(item, path + "[]")
    elif isinstance(value, dict) and path.rsplit(".", 1)[-1] not in OPEN_OBJECTS:
        for key, item in value.items():
            yield from key_paths(item, f"{path}.{key}")


def json_keys(scratch: Path) -> set[str]:
    """The top-level keys of each command's --json, and all keys of the manifests."""
    folder = scratch / "project"
    shutil.copytree(FORMATS / "1", folder)
    shutil.copytree(folder / "materials", folder / "downloads")
    shutil.copy(folder / "hills.png", folder / "downloads")
    found, names = set(), command_names()
    for use, line in USES.items():
        if line.split()[0] in names:
            result = loam_json(folder, *line.split())
            found |= {f"{use}: {key}: {kind(value)}" for key, value in result.items()}
    for name in MANIFESTS:
        found |= set(key_paths(json.loads((folder / name).read_text()), name + " "))
    return found


KINDS: dict[str, Callable[[Path], set[str]]] = {
    "macros": macros, "shaders": shaders, "materials": materials, "commands": commands,
    "json": json_keys}


def lost(recorded: set[str], current: set[str]) -> list[str]:
    values = dict(fact.split(" = ") for fact in current if RISING.match(fact))

    def has_risen(fact: str) -> bool:
        name, _, value = fact.partition(" = ")
        return name in values and int(values[name]) > int(value)

    return sorted(fact for fact in recorded - current if not has_risen(fact))
