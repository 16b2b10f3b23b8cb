"""The generated materials run in each language, and agree with the C."""
import ctypes
import re
import subprocess

import numpy as np
import pytest
import shading
import wrappers
from pictures import read, write, write_material

pytestmark = shading.needs_runner

SIZE = 64
# A plane of 8 m that rises 7.2 m to the east: steep enough for two projections.
SLOPE = """loam: 1
terrain: {{heightmap: ramp.png, width: 8, altitude: [0, 7.2]}}
layers:
  - {{name: a, material: {0}, repeat: 8, tiling: repeat, tint: [1, 0.9, 0.8]}}
  - {{name: b, material: {1}, repeat: 4, tiling: repeat,
      where: {{altitude: {{above: 2.5, fade: 4}}}}}}
  - {{name: c, material: {2}, repeat: 8, tiling: repeat,
      where: {{altitude: {{above: 5, fade: 3}}}}}}
"""
TILED = """loam: 1
terrain: {{heightmap: ramp.png, width: 8, altitude: [0, 7.2]}}
layers:
  - {{name: a, material: {0}, repeat: 8, tiling: histogram, projection: triplanar, rotate: true}}
  - {{name: b, material: {1}, repeat: 4, tiling: hex, macro_tint: 0.4, macro_size: 4,
      far_amount: 0.5, firmness: 1, where: {{altitude: {{above: 2.5, fade: 4}}}}}}
  - {{name: c, material: small, repeat: 4, tiling: laplacian, rotation: 30,
      where: {{altitude: {{above: 5, fade: 3}}}}}}
"""
GIVEN = shading.grid(SIZE, 8, rise=(0.9, 0))


def write_recipe(loam, text, materials):
    write(loam.folder / "ramp.png", np.tile(np.linspace(0, 65535, 18), (18, 1)), np.uint16)
    write_material(loam.folder / "small", (200, 190, 90), 9, size=32)
    (loam.folder / "r.yaml").write_text(text.format(*materials))


def generate(loam, language, *flags, name=None):
    folder = loam.folder / (name or language)
    loam("shader", "r.yaml", "--lang", language, "--map-size", SIZE, "--height", *flags,
         "-o", folder)
    return folder


def assert_agrees(result, baked, what):
    """Software texture units interpolate with 8 bits, which an edge of `settle` magnifies."""
    ours = {"color": result[..., 0, :3], "normal": result[..., 1, :3], "orm": result[..., 2, :3],
            "height": result[..., 0, 3:] * 257}
    for name, values in ours.items():
        error = np.abs(values * 255 - read(baked / f"{name}.png").reshape(values.shape))
        error = error.max(-1) / (257 if name == "height" else 1)
        assert error.mean() < 1 and np.quantile(error, 0.99) < 3, (what, name)


@pytest.mark.parametrize("language", ["glsl", "hlsl", "wgsl", "godot"])
def test_every_tiling_and_projection_agrees_with_the_c(loam, materials, language):
    write_recipe(loam, TILED, materials)
    loam("bake", "r.yaml", "--size", SIZE, "--backend", "cpu", "-o", "baked")
    assert_agrees(shading.run(generate(loam, language), GIVEN), loam.folder / "baked", language)


@pytest.mark.parametrize("language", ["glsl", "hlsl", "wgsl", "godot"])
def test_trilinear_reads_in_one_loop_agree_with_the_c(loam, materials, language):
    write_recipe(loam, SLOPE, materials)
    loam("bake", "r.yaml", "--size", SIZE, "--backend", "cpu", "-o", "baked")
    folder = generate(loam, language, "--trilinear", "--compact")
    assert "Grad(" not in shading.source(folder)
    assert_agrees(shading.run(folder, GIVEN), loam.folder / "baked", language)


@pytest.mark.parametrize("language", ["glsl", "hlsl", "wgsl"])
def test_every_method_agrees_with_the_c(loam, materials, language):
    write_recipe(loam, SLOPE, materials)
    cases = [["linear"], ["height"], ["heightlerp"], ["landscape"], ["laplacian"],
             ["settle", "--levels", "2"]]
    folders = []
    for method, *flags in cases:
        loam("bake", "r.yaml", "--size", SIZE, "--backend", "cpu", "--method", method, *flags,
             "-o", f"baked_{method}")
        folders.append(generate(loam, language, "--method", method, *flags, name=method))
    for folder, result in zip(folders, shading.run_all([(folder, GIVEN) for folder in folders])):
        assert_agrees(result, loam.folder / f"baked_{folder.name}", folder.name)


def fragment_shader(folder, version, text):
    path = folder / "main.frag"
    path.write_text(f"#version {version}\n{text}\nout vec4 color;\nin vec3 p;\nvoid main() {{\n"
                    "LoamPoint at = loam_point(p, dFdx(p), dFdy(p), p);\n"
                    "color.rgb = loam_sample_color(loam_material(at, vec4(0), 0.0)) +\n"
                    "    loam_material_debug(int(p.x), at, vec4(0), 0.0);\n}\n")
    return path


@pytest.mark.parametrize("version", ["330 core", "300 es"])
def test_glsl_compiles_as_a_fragment_shader(loam, materials, version):
    write_recipe(loam, TILED, materials)
    folder = generate(loam, "glsl")
    path = fragment_shader(folder, version, shading.source(folder))
    shading.check("glslangValidator", "-l", path)


def test_the_library_keeps_no_word_of_the_subset(root):
    words = r"LOAM_(FN|STAGE|STRUCT)|LoamUniform|LoamHandle|loam_(splat|any|select|uint|float)\b"
    files = sorted((root / "shaders").glob("loam*"))
    assert len(files) >= 4
    for path in files:
        assert not re.search(words, path.read_text(encoding="ascii")), path


def test_godot_rules_that_glsl_lacks(loam, materials):
    """From servers/rendering/shader_language.cpp. ES 3.00 checks its lack of conversions."""
    write_recipe(loam, TILED, materials)
    folder = generate(loam, "godot")
    text = re.sub(r"//.*", "", shading.source(folder))
    es = "precision highp float;\nprecision highp sampler2DArray;\n"
    es += re.sub(r" : \w+,.*;", ";", text)
    shading.check("glslangValidator", fragment_shader(folder, "300 es", es))

    text = re.sub(r"^#.*", "", text, flags=re.MULTILINE)
    reserved = "global|instance|varying|flat|smooth|length|step|mix|sign"
    assert not re.search(rf"\b({reserved}) *[=;,)]", text)
    # No prototypes and no global variables.
    assert not re.search(r"^(?!const |uniform |\};)\S.*;$", text, re.MULTILINE)
    # Literals are printed with 14 decimals.
    assert all(float(number) >= 1e-12 for number in re.findall(r"[\d.]+e-\d+", text))
    # No name may hide another.
    scopes, heading = [set()], set()
    pattern = r"[{}]|([(,]\s*)?(?:inout )?\b(?:bool|u?int|float|vec\d|Loam\w+) (\w+)(?= =|[;,)])"
    for found in re.finditer(pattern, re.sub(r"struct .*?\};", "", text, flags=re.DOTALL)):
        if found[0] == "{":
            scopes.append(heading)
            heading = set()
        elif found[0] == "}":
            scopes.pop()
        else:
            assert not any(found[2] in scope for scope in scopes), found[2]
            (heading if found[1] else scopes[-1]).add(found[2])


@pytest.mark.parametrize("flags", [[], ["--weights", "given", "--parameters", "--lean"]])
def test_unity_and_unreal_wrappers_compile_in_stand_ins_for_their_callers(loam, materials, flags):
    write_recipe(loam, SLOPE, materials)
    folder = generate(loam, "hlsl", *flags)
    for text in wrappers.unity(folder), wrappers.unreal(folder):
        (folder / "main.frag").write_text(text + wrappers.PIXEL)
        shading.check("glslangValidator", "-V", "-D", "-Od", "-e", "main", folder / "main.frag",
                      "-o", folder / "main.spv")
    assert ".samplerstate" not in (folder / "loam_unity.hlsl").read_text()


def test_no_hlsl_function_declares_a_loops_variable_twice(loam, materials):
    write_recipe(loam, TILED, materials)
    text = shading.source(generate(loam, "hlsl", "--weights", "given", "--method", "laplacian"))
    assert "[loop] for" in text and "[branch] if" in text
    for function in text.split("\n}\n"):
        counters = re.findall(r"for \(int (\w+)", function)
        assert len(counters) == len(set(counters)), function


def test_zero_gradients_give_the_finest_mips_picture(loam, materials):
    """A ray's hit has none."""
    write_recipe(loam, TILED, materials)
    folder = generate(loam, "hlsl", "--weights", "live")
    tiny, none = GIVEN.copy(), GIVEN.copy()
    tiny[..., 1:3, :3] *= 1e-3
    none[..., 1:3, :3] = 0
    tiny, none = shading.run(folder, np.stack([tiny, none]))
    error = np.abs(none - tiny)
    assert tiny.std() > 0.1 and np.isfinite(none).all() and error.max() < 0.02


RULES = shading.POINT + """
    result[o] = vec4(loam_rule_slope(at.x, at.z), loam_rule_aspect(at.x, at.z, 0.6, 0.8),
                     loam_rule_curve(loam_rule_above(at.y, 0.2, 2.0), 0.25, 0.75, 1.0),
                     loam_rule_noise_octave(at.x * 9.0, at.y * 9.0, at.z * 9.0, 7u));
"""


def test_rules_give_their_formulas_in_every_language(loam, materials):
    write_recipe(loam, SLOPE, materials)
    position = np.random.default_rng(2).uniform(-2, 2, (256, 3))
    x, y, z = position.T
    jobs = [(generate(loam, name), shading.points(position, 0, 0)) for name in shading.EXTENSIONS]
    results = [result[:, 0] for result in shading.run_all(jobs, RULES)]
    aspect = np.degrees(np.arccos(-(0.6 * x + 0.8 * z) / np.hypot(x, z)))
    exact = np.column_stack([np.degrees(np.arctan(np.hypot(x, z))), aspect, np.clip(y + 0.3, 0, 1)])
    for result in results:
        assert np.abs(result[:, :3] - exact).max() < 0.002
        assert result[:, 3].std() > 0.1 and np.abs(result[:, 3] - results[0][:, 3]).max() < 1e-4


def test_the_manuals_use_of_the_library_compiles_and_has_the_std140_layout(loam, root, tmp_path):
    manual = (root / "docs" / "shaders.md").read_text(encoding="utf-8")
    supplied = [block for block in re.findall(r"```glsl\n(.*?)```", manual, re.DOTALL)
                if "uniform Constants" in block][0]
    (tmp_path / "main.frag").write_text(
        f"#version 330 core\n{(root / 'shaders' / 'loam.glsl').read_text()}{supplied}"
        "in vec3 p;\nout vec3 color;\n"
        "void main() { color.r = loam_blend(blend, 0, loam_point(p, p, p, p)).red; }\n")
    listing = subprocess.check_output(["glslangValidator", "-l", "-q", tmp_path / "main.frag",
                                       "--reflect-all-block-variables"], text=True)
    offsets = dict(re.findall(r"^((?:blend|slots\[[01]\])\S+): offset (\d+)", listing, re.M))

    library, ours = ctypes.CDLL(str(loam.path.parent / "src/lib/libloam.so")), {}
    start = 0
    for kind, member in ("blend", "blend"), ("layer", "slots[0]"), ("layer", "slots[1]"):
        field = getattr(library, f"loam_{kind}_constant")
        field.restype = ctypes.POINTER(ctypes.c_char_p)
        words, spaced = (ctypes.c_int32 * 256)(*range(1, 257)), (ctypes.c_int32 * 256)()
        count = getattr(library, f"loam_{kind}_constants_std140")(words, spaced)
        ours |= {f"{member}.{field(word - 1)[0].decode()}": str(4 * (start + at))
                 for at, word in enumerate(spaced[:count]) if word}
        start += count
    assert ours == offsets
