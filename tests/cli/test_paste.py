"""`loam prepare`, and the blends of docs/paste.md in each language and engine."""
import json
import re
import shutil
import struct
import subprocess

import numpy as np
import pytest
import shading
from conftest import ROOT
from pictures import noise, read, to_light, to_values, write, write_material

SHADERS = ROOT / "shaders"
WEIGHTS = [0.1, 0.3, 0.5, 0.7, 0.9]
needs_node = pytest.mark.skipif(not (shading.NODE / "node_modules").is_dir(), reason="needs npm ci")


def snippets(language, page="docs/paste.md"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def views(size):
    """Pixels and repeats across pictures that are off the texel grid: magnified, then each mip."""
    sides = [max(round(size * 0.97 / 2 ** level), 61) for level in range(size.bit_length())]
    return [(round(size * 1.3), 1)] + [(side, max(round(side * 2 ** level / size), 1))
                                       for level, side in enumerate(sides)]


def test_the_texture_holds_a_standard_normal_rank_and_its_square(loam):
    stone = write_material(loam.folder / "stone", (150, 140, 130), 1, size=128)
    answer = loam.json("prepare", stone, "-o", "out")
    assert (answer["size"], answer["ranks_from"]) == ([128, 128], "height")
    ranks = read(loam.folder / answer["file"])
    z = ranks[..., 0] / 255 * 6 - 3
    assert abs(z.mean()) < 0.003 and abs(z.std() - 1) < 0.01
    assert np.abs(ranks[..., 1] - z * z / 9 * 255).max() <= 0.501
    height = read(stone / "stone_Displacement.png")
    assert np.corrcoef(z.ravel(), height.ravel())[0, 1] > 0.9


def test_what_is_guessed_is_said_and_inputs_are_kept(loam, materials):
    assert "cross-fade" in loam("prepare", "#808080", "-o", "flat").stderr
    write(loam.folder / "photo.png", np.dstack([noise(64, 1) * 255] * 3))
    assert "guessed from its colour" in loam("prepare", "photo.png", "-o", "photo").stderr
    assert "another folder" in loam.fails("prepare", materials[0], "-o", materials[0])
    assert "missing" in loam.fails("prepare", "missing", "-o", "none")
    assert not (loam.folder / "none").exists()


def test_it_is_one_short_function_and_the_readme_has_it():
    for path in SHADERS.glob("settle.*"):
        code = [line for line in path.read_text().splitlines() if not line.startswith("//")]
        assert len(code) <= 40 and re.findall(r"\bloam_\w+", "".join(code)) == ["loam_settle"]
    function = re.sub(r"(?m)^//.*\n", "", (SHADERS / "settle.glsl").read_text())
    assert function in snippets("glsl", "README.md")[0]


@shading.needs_runner
@needs_node
def test_every_language_gives_what_the_c_gives(tmp_path):
    given = np.random.default_rng(1).uniform(0, 1, (256, 4)).astype(np.float32)
    given[:, 1] = (2 * given[:, 0] - 1) ** 2 + given[:, 1] / 9
    given[:8, 2] = [0, 1, -1, 2, 0.001, 0.999, 0, 1]
    (tmp_path / "given").write_bytes(given.tobytes())
    (tmp_path / "job").write_bytes(struct.pack("<5I", 4, 4096, 4096, 0, 1) + given.tobytes())
    (tmp_path / "main.c").write_text(
        '#include <loam/settle.h>\n#include <stdio.h>\nint main(void) { float v[4];\n'
        'while (fread(v, 4, 4, stdin)) printf("%f\\n", loam_settle(v, v[2])); }\n')
    library = shading.TOOL.parent / "src" / "lib"
    shading.check("cc", f"-I{ROOT}/include", tmp_path / "main.c", f"-L{library}", "-lloam", "-lm",
                  f"-Wl,-rpath,{library}", "-o", tmp_path / "main")
    expected = np.array(subprocess.run([tmp_path / "main"], input=given.tobytes(), check=True,
                                       capture_output=True).stdout.split(), float)
    assert list(expected[:4]) == [0, 1, 0, 1] and expected.std() > 0.3

    body = "result[id.x].x = loam_settle(given[id.x].xy, given[id.x].z);"
    hlsl = ["-D", "-e", "main"]
    for extension, frame, flags in [("glsl", shading.GLSL, []), ("hlsl", shading.HLSL, hlsl),
                                    ("gdshaderinc", shading.GLSL, []), ("wgsl", shading.WGSL, [])]:
        text = (SHADERS / f"settle.{extension}").read_text()
        if extension == "wgsl":
            text += (SHADERS / "laplacian.wgsl").read_text()
            (tmp_path / "main.wgsl").write_text(frame.format(source=text, body=body))
            shading.check("node", shading.NODE / "webgpu.js", tmp_path)
        else:
            (tmp_path / "main.comp").write_text(frame.format(source=text, body=body))
            shading.check("glslangValidator", "-V", *flags, tmp_path / "main.comp",
                          "-o", tmp_path / "main.spv")
            shading.check(shading.RUNNER, *(tmp_path / it for it in ("job", "main.spv", "result")))
        result = np.fromfile(tmp_path / "result", np.float32)[::4]
        assert np.abs(result - expected).max() < 1e-3, extension
        (tmp_path / "result").unlink()


def test_the_pages_glsl_unity_and_unreal_forms_compile(tmp_path):
    both = {it: (SHADERS / f"settle.{it}").read_text() + (SHADERS / f"laplacian.{it}").read_text()
            for it in ("glsl", "hlsl")}
    path = tmp_path / "main.frag"
    path.write_text(
        f"#version 330 core\n{(SHADERS / 'loam.glsl').read_text()}{both['glsl']}"
        "uniform sampler2D rank, stone, moss, stone_rank, moss_rank, sand, grass, mask;\n"
        "in vec2 uv, mask_uv; in float weight; in vec3 w, stone_color, moss_color, snow_color;\n"
        "void main() {" + "".join(f"{{\n{code}}}" for code in snippets("glsl")) + "}\n")
    shading.check("glslangValidator", path)
    node = re.findall(r"\{(.*)\}", (SHADERS / "settle.hlsl").read_text(), re.DOTALL)[0]
    path.write_text(
        f"{both['hlsl']}{snippets('hlsl')[0]}float node(float2 rank, float weight) {{{node}}}\n"
        "Texture2D t; SamplerState s;\nfloat3 main(float3 p : TEXCOORD0) : SV_Target {\n"
        "float T; Settle_float(p.xy, p.z, T);\n"
        "return T + node(p.xy, p.z) + loam_laplacian(t, s, t, s, p.xy, t, s, p.xy); }\n")
    shading.check("glslangValidator", "-V", "-D", "-Od", "-e", "main", path, "-o", tmp_path / "spv")


def lay_out(loam, sources):
    """Everything that an engine needs, in the test's folder."""
    ranks = []
    for index, source in enumerate(sources):
        answer = loam.json("prepare", source, "-o", index)
        ranks.append({"file": answer["file"], "views": views(answer["size"][0])})
    (loam.folder / "job.json").write_text(json.dumps({"ranks": ranks, "weights": WEIGHTS}))
    for name, value in ("black", 0), ("white", 255):
        write(loam.folder / f"{name}.png", np.full((4, 4, 3), value))
    for path in [*SHADERS.glob("settle.*"), *SHADERS.glob("laplacian.*")]:
        shutil.copy(path, loam.folder)


def assert_covers(loam):
    result = json.loads((loam.folder / "result.json").read_text())
    errors = [np.abs(np.array(it) - WEIGHTS).max(1) for it in result["coverage"]]
    close, anywhere = max(it[:2].max() for it in errors), max(it.max() for it in errors)
    print(f"coverage error: {close:.4f} up close, {anywhere:.4f} at any level")
    assert close <= 0.01 and anywhere <= 0.05
    return result


def in_three(loam, sources):
    lay_out(loam, sources)
    write(loam.folder / "under.png", 60 + 60 * noise(128, 1))
    write(loam.folder / "over.png", 140 + 80 * noise(128, 2))
    write(loam.folder / "mask.png", np.pad(np.full((51, 51), 255), (38, 39)))
    (loam.folder / "page.js").write_text("export " + snippets("js")[0])
    shading.check("node", shading.NODE / "paste.js", loam.folder)
    return assert_covers(loam)


@needs_node
def test_three_keeps_coverage_and_its_laplacian_blend_is_the_tools(loam):
    result = in_three(loam, [write_material(loam.folder / "stone", (150, 140, 130), 1, size=256)])
    # three.js read the pictures as linear light.
    light = {name: read(loam.folder / f"{name}.png") / 255 for name in ("under", "over", "mask")}
    for name in "under", "over":
        write(loam.folder / f"{name}_srgb.png", to_values(light[name]))
    loam("blend", "under_srgb.png", "over_srgb.png", "--mask", "mask.png", "--method", "laplacian",
         "--mip-filter", "box", "-o", "blended")
    baked = to_light(read(loam.folder / "blended/color.png")[..., 0])
    pasted = np.reshape(result["laplacian"], (128, 128))[::-1] / 255
    cut = np.where(light["mask"] > 0, light["over"], light["under"])
    assert np.abs(pasted - baked).max() < 0.02 < 0.1 < np.abs(cut - baked).max()


@needs_node
def test_three_keeps_coverage_on_scanned_materials(loam, data):
    in_three(loam, sorted((data / "materials").iterdir()))


GODOT = """extends SceneTree

func texture(path):
    var image = Image.load_from_file(path)
    image.generate_mipmaps()
    return ImageTexture.create_from_image(image)

func quad(repeats, weight):
    var arrays = QuadMesh.new().get_mesh_arrays()
    for i in 4:
        arrays[Mesh.ARRAY_TEX_UV][i] *= repeats
    var paint = Color(weight, 0, 0)
    arrays[Mesh.ARRAY_COLOR] = PackedColorArray([paint, paint, paint, paint])
    var mesh = ArrayMesh.new()
    mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
    return mesh

func _initialize():
    var job = JSON.parse_string(FileAccess.get_file_as_string("job.json"))
    var port = SubViewport.new()
    port.render_target_update_mode = SubViewport.UPDATE_ALWAYS
    var camera = Camera3D.new()
    camera.set_orthogonal(1, 0.1, 2)
    camera.position.z = 1
    var prop = MeshInstance3D.new()
    prop.material_override = ShaderMaterial.new()
    prop.material_override.shader = load("page.gdshader")
    port.add_child(camera)
    port.add_child(prop)
    root.add_child(port)
    prop.material_override.set_shader_parameter("stone", texture("black.png"))
    prop.material_override.set_shader_parameter("moss", texture("white.png"))
    prop.material_override.set_shader_parameter("rank", texture(job.ranks[0].file))
    for view in job.ranks[0].views.size():
        port.size = Vector2i.ONE * int(job.ranks[0].views[view][0])
        for weight in job.weights:
            prop.mesh = quad(job.ranks[0].views[view][1], weight)
            await process_frame
            await RenderingServer.frame_post_draw
            port.get_texture().get_image().save_png("shot_%d_%s.png" % [view, weight])
    quit()
"""


@pytest.mark.skipif(not shutil.which("godot"), reason="needs Godot 4")
def test_godot_keeps_coverage(loam):
    lay_out(loam, [write_material(loam.folder / "stone", (150, 140, 130), 1, size=256)])
    (loam.folder / "project.godot").write_text("config_version=5\n")
    (loam.folder / "main.gd").write_text(GODOT)
    (loam.folder / "page.gdshader").write_text(
        snippets("gdshader")[0]
        .replace("#include", 'render_mode unshaded;\n#include "laplacian.gdshaderinc"\n#include')
        .replace("t);", "t);\nALBEDO += loam_laplacian(stone, stone, UV, rank, UV);"))
    done = subprocess.run(["godot", "--rendering-method", "forward_plus", "--resolution", "64x64",
                           "-s", "main.gd"], cwd=loam.folder, capture_output=True, text=True,
                          timeout=600)
    assert done.returncode == 0 and "SHADER ERROR" not in done.stderr, done.stderr
    coverage = [[to_light(read(loam.folder / f"shot_{view}_{weight}.png")[..., 0]).mean()
                 for weight in WEIGHTS] for view in range(len(views(256)))]
    (loam.folder / "result.json").write_text(json.dumps({"coverage": [coverage]}))
    assert_covers(loam)
