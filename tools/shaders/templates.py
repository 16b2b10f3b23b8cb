"""Translates the snippets of src/lib/shader/*.glsl, which the material generator fills in."""
import re
from collections.abc import Callable

import languages
import tables
from languages import Line

SOURCES = sorted((tables.ROOT / "src" / "lib" / "shader").glob("*.glsl"))


def dispatch() -> str:
    """A snippet for the call of each method and tiling."""
    first, *others = tables.names("method")
    calls = {f"blend_{name}": tables.method_call(name) for name in (first, *others)}
    calls[f"blend_{first}_bands"] = tables.method_call(first, "_bands")
    return "".join(f"//: {name}\n    return {call};\n" for name, call in calls.items()) + "".join(
        f"//: tile_{name}\n" + tables.branch(f"layer.tiling == LOAM_TILING_{name.upper()}",
                                             f"loam_tile_{name}(layer, plane)")
        for name in tables.names("tiling")[1:])


def template(language: str, respell: Callable[[list[Line]], list[Line]]) -> str:
    # Comments between snippets are for readers of the source.
    source = "".join(tables.read(path).partition("\n\n")[2] for path in SOURCES)
    source = re.sub(r"\n\n(// .*\n)*(?=//: )", r"\n", source) + dispatch()
    own, shared = "", ""
    for name, only, body in re.findall(r"^//: (\w+)(.*)\n((?:(?!//: ).*\n)*)", source, re.M):
        if not only:
            shared += f"//: {name}\n{body}"
        elif language in only.split():
            own += f"//: {name}\n{body}"
    shared = re.sub(r"\$(\d)", r"HOLE\1", shared)
    if language == "godot":
        shared = shared.replace("LoamHandle pixel = 0;", "LoamPixel pixel;")
        shared = shared.replace("loam_pixel", "pixel")
    text = languages.unparse(respell(languages.parse(shared)))
    # A later snippet may assign to what this one declares.
    text = re.sub(r"^( +)let ", r"\1var ", text, flags=re.M)
    return f"// {tables.NOTICE} from src/lib/shader.\n" + own + re.sub(r"HOLE(\d)", r"$\1", text)
