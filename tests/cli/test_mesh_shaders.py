"""A mesh's generated material against its bake, and props seated by a terrain's."""
import numpy as np
import pytest
import shading
import wrappers
from meshes import at_uvs, ball, png, read_glb, write_gltf
from pictures import noise, normals, read, to_values, write
from test_meshes import ROCK

pytestmark = shading.needs_runner

PROP = """loam: 1
mesh: a.glb
layers:
  - material: {0}
  - {{name: moss, material: {1}, mask: {{vertex: r}}, projection: uv, tiling: repeat}}
  - {{name: lichen, material: {2}, tiling: repeat, amount: 0.7, mask: m.png}}
  - {{name: snow, material: '#ffffff',
      where: {{slope: {{below: 40, fade: 40}}, altitude: {{above: 0, fade: 1}}}}}}
"""
# Each point also carries u, v, a texel's width and red, and its tangent in place of the paint.
POINT = shading.POINT + """
    at = loam_point_uv(at, vec2(given[i].w, given[i + 1].w), vec2(given[i + 2].w, 0.0),
                       vec2(0.0, given[i + 2].w), given[i + 4]);
"""
PAINT = "vec4(given[i + 3].w, 0.0, 0.0, 0.0)"
OUTPUTS = shading.MATERIAL[shading.MATERIAL.index("    result"):]
LIVE = POINT + f"    LoamSample s = loam_material(at, {PAINT}, 0.0);\n" + OUTPUTS
UPSIDE_DOWN = POINT + f"""
    LoamMoved moved = loam_moved({PAINT}, -given[i + 3].xyz, -at.y);
    LoamSample s = loam_material_moved(at, moved, 0.0);
""" + OUTPUTS


def texel_points(mesh, size, red):
    """The points of 1024 texels' centres, each near the middle of a triangle, and their UVs."""
    corners = mesh.indices[np.random.default_rng(1).integers(len(mesh.indices), size=8192)]
    uvs = (np.floor(mesh.uvs[corners].mean(1) * size) + 0.5) / size
    inverse = np.linalg.inv(np.dstack([mesh.uvs[corners], np.ones(corners.shape)]))
    weights = np.einsum("ij,ijk->ik", np.column_stack([uvs, np.ones(len(uvs))]), inverse)
    inside = np.flatnonzero(weights.min(1) > 0)[:1024]
    corners, uvs, inverse, weights = (it[inside] for it in (corners, uvs, inverse, weights))

    def mixed(values, by=weights):
        return np.einsum("ij,ijk->ik", by, values[corners])

    right, down = (mixed(mesh.positions, inverse[:, k] / size) for k in (0, 1))
    given = shading.points(mixed(mesh.positions), right, down, mixed(mesh.normals),
                           mixed(mesh.tangents))
    given[:, :4, 3] = np.column_stack([uvs, np.full(len(uvs), 1 / size), mixed(red)])
    return given, uvs


def errors(loam, result, uvs):
    return {name: np.abs(result[:, row, :3] * 255 -
                         at_uvs(read(loam.folder / f"baked/{name}.png"), uvs)).max(1)
            for row, name in enumerate(["color", "normal", "orm"])}


def prepare(loam, size):
    loam("bake", "r.yaml", "--size", size, "--backend", "cpu", "--only", "color,normal,orm",
         "-o", "baked")
    loam("export", "r.yaml", "--for", "gltf", "--texture-size", 1, "-o", "out")
    return read_glb(loam.folder / "out/prop.glb")


def write_prop(loam, base, materials):
    write(loam.folder / "m.png", np.clip(noise(128, 3, 8) * 3 - 1.5, 0, 1) * 255)
    material = {"normalTexture": {"index": 1},
                "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}
    write_gltf(loam.folder / "a.glb", [{"shape": ball(), "material": 0}], [material],
               [png(np.dstack([noise(128, 1)[:64] * 200] * 3)),
                png(normals(noise(128, 2), 3)[:64])])
    (loam.folder / "r.yaml").write_text(PROP.format(base, *materials[1:]))
    mesh = prepare(loam, 128)
    return texel_points(mesh, 128, ball().colors[:, :1])


def generate(loam, language, *flags):
    loam("shader", "r.yaml", "--lang", language, "--lean", "--map-size", 128, *flags,
         "-o", language)
    return loam.folder / language


@pytest.mark.parametrize("language, base, flags", [
    ("glsl", "own", []), ("hlsl", "'#806040'", ["--trilinear"]),
    ("wgsl", "own", ["--weights", "rules"]), ("godot", "own", [])])
def test_live_and_baked_agree(loam, materials, language, base, flags):
    given, uvs = write_prop(loam, base, materials)
    body = LIVE.replace("vec2(", "float2(") if language == "hlsl" else LIVE
    result = shading.run(generate(loam, language, *flags), given, body)
    for name, error in errors(loam, result, uvs).items():
        assert error.mean() < 1.5 and np.quantile(error, 0.95) < 4, name
    # The normal that it gives is that map's, through the mesh's tangents.
    n = given[:, 3, :3] / np.linalg.norm(given[:, 3, :3], axis=1, keepdims=True)
    frame = np.stack([given[:, 4, :3], np.cross(n, given[:, 4, :3]) * given[:, 4, 3:], n], 1)
    expected = np.einsum("ij,ijk->ik", 2 * result[:, 1, :3] - 1, frame)
    assert np.abs(result[:, 3, :3] - expected).max() < 0.02


def test_turned_over_it_keeps_its_moss_and_has_snow_on_the_new_top(loam, materials):
    given, _ = write_prop(loam, "own", materials)
    folder = generate(loam, "glsl")
    upright, turned = (shading.run(folder, given, body) for body in (LIVE, UPSIDE_DOWN))
    up = given[:, 3, 1]
    assert upright[up > 0.95, 0, :3].min() > 0.99 > 0.9 > turned[up > 0.95, 0, :3].max()
    assert turned[up < -0.95, 0, :3].min() > 0.99 > 0.9 > upright[up < -0.95, 0, :3].max()
    assert np.abs(upright - turned)[abs(up) < 0.4].max() < 1e-3
    # Without tangents they come from the derivatives, triangle by triangle.
    given[:, 4] = 0
    assert np.abs(shading.run(folder, given, LIVE) - upright)[:, 3].mean() < 0.01
    assert "own space" in loam.fails("shader", "r.yaml", "--lang", "glsl", "--rebase", "-o", "x")
    assert "terrain" in loam.fails("shader", "r.yaml", "--lang", "glsl", "--seat", "-o", "x")


def test_a_scanned_rock_agrees_live_and_baked(loam, data):
    (loam.folder / "r.yaml").write_text(ROCK.format(data))
    mesh = prepare(loam, 1024)
    given, uvs = texel_points(mesh, 1024, mesh.uvs[:, :1])
    result = shading.run(generate(loam, "glsl", "--map-size", 1024, "--trilinear"), given, LIVE)
    for name, error in errors(loam, result, uvs).items():
        print(f"{name}: mean {error.mean():.2f}, 95% within {np.quantile(error, 0.95):.2f} of 255")
        assert error.mean() < 2 and np.quantile(error, 0.95) < 6, name


GROUND = """loam: 1
terrain: {{heightmap: ramp.png, width: 8, altitude: [10, 12]}}
layers:
  - {{material: {0}, repeat: 2, tiling: repeat}}
  - {{material: {1}, repeat: 2, tiling: repeat, where: {{slope: {{below: 30, fade: 4}},
      altitude: {{below: 11.1, fade: 0.1}}}}}}
"""
# The prop is blue, and its rank is in the paint.
SEAT = shading.POINT + """
    LoamProp prop;
    prop.color = vec3(0.0, 0.0, 1.0);
    prop.normal = given[i + 3].xyz;
    prop.orm = vec3(1.0, 1.0, 1.0);
    prop.rank = given[i + 4].xy;
    result[o + 2] = loam_ground_under(given[i].xyz);
    prop = loam_material_seat(at, prop, result[o + 2], 0.5, given[i + 4], 0.0);
    result[o] = vec4(prop.color, prop.orm.z);
    result[o + 1] = vec4(prop.normal, 0.0);
"""


@pytest.mark.parametrize("language, weights", [("glsl", "live"), ("hlsl", "rules"),
                                               ("wgsl", "live"), ("godot", "rules")])
def test_the_ground_climbs_a_seated_props_cracks(loam, materials, language, weights):
    write(loam.folder / "ramp.png", np.tile(np.linspace(0, 65535, 17), (17, 1)), np.uint16)
    (loam.folder / "r.yaml").write_text(GROUND.format(*materials))
    folder = generate(loam, language, "--seat", "--weights", weights)
    # A wall that faces east, where the ground is 11 m high.
    z, height = np.meshgrid(np.arange(256) / 64 + 2, np.arange(40) / 64)
    position = np.dstack([np.full(z.shape, 4), 11 + height, z])
    rank = np.random.default_rng(1).normal(size=z.shape).clip(-3, 3)
    wall = shading.points(position, (0, 0, 1 / 64), (0, -1 / 64, 0), (1, 0, 0),
                          np.dstack([rank / 6 + 0.5, rank ** 2 / 9, z, z]))
    body = SEAT.replace("vec3(", "float3(") if language == "hlsl" else SEAT
    result = shading.run(folder, wall, body)
    assert np.abs(result[..., 2, 3] - height).max() < 1e-3
    assert np.abs(result[..., 2, :3] - np.array([-1, 4, 0]) / 17 ** 0.5).max() < 0.01

    keep = result[..., 0, 3]
    assert np.abs(keep.mean(1) - np.clip(height[:, 0] / 0.5 * 1.1 - 0.1, 0, 1)).max() < 0.08
    assert np.corrcoef(keep[18], rank[18])[0, 1] > 0.8 and (result[32:, :, 0] == [0, 0, 1, 1]).all()
    # It is the ground's grass, though the wall is too steep and high for that, and not in streaks.
    soil = np.where(keep < 0.01, result[..., 0, 1], np.nan)[4:14]
    assert np.nanmin(soil - result[4:14, :, 0, 0]) > 0
    assert np.nanmean(abs(np.diff(soil, axis=0))) > 0.7 * np.nanmean(abs(np.diff(soil, axis=1)))
    # At the foot there is no line.
    if language == "glsl":
        foot = shading.points(position[0], (1 / 64, 1 / 256, 0), (0, 0, 1 / 64), (-1, 4, 0))
        ground = shading.run(folder, foot)
        assert np.abs(to_values(result[0, :, 0, :3]) - ground[:, 0, :3] * 255).max() < 2
        assert np.abs(result[0, :, 1, :3] - ground[:, 3, :3]).max() < 0.03


def test_the_unity_and_unreal_wrappers_take_a_meshs_uvs(loam, materials):
    write_prop(loam, "own", materials)
    folder = generate(loam, "hlsl")
    for text in wrappers.unity(folder), wrappers.unreal(folder):
        assert "at = loam_point_uv(" in text
        (folder / "main.frag").write_text(text + wrappers.PIXEL)
        shading.check("glslangValidator", "-V", "-D", "-Od", "-e", "main", folder / "main.frag",
                      "-o", folder / "main.spv")
