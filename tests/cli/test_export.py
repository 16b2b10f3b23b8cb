"""Reads each export the way its target would."""
import io
import json
import struct
import subprocess

import numpy as np
import pytest
from pictures import noise, read, write, write_material
from PIL import Image
from projects import contents, write_project

TARGETS = ["terrain3d", "unity", "unreal", "splat", "gltf"]
CORNERS = {"nw": 100, "ne": 110, "sw": 130, "se": 160}


def write_recipe(folder, altitudes, layers, width=128, altitude=(100, 160), extra=""):
    """`altitudes` run from 0 to 1, and each layer is the inside of a YAML mapping."""
    write(folder / "ground.png", altitudes * 65535, np.uint16)
    rows = "".join(f"  - {{{layer}}}\n" for layer in layers)
    (folder / "w.yaml").write_text(
        f"loam: 1\nterrain: {{heightmap: ground.png, width: {width}, altitude: {list(altitude)}}}\n"
        f"{extra}layers:\n{rows}", encoding="utf-8")


def write_crowd(folder, count=7, size=129):
    """Layers whose weights are smooth noise."""
    for i in range(count):
        write(folder / f"m{i}.png", 1 + 254 * noise(size, i, 14) ** 3)
    write_recipe(folder, noise(size, 50, 20), extra="stacking: splat\n",
                 layers=[f"name: l{i}, material: '#808080', mask: m{i}.png" for i in range(count)])


def baked_crowd(loam):
    """Writes the usual crowd, and returns its weights at the heightmap's samples."""
    write_crowd(loam.folder)
    loam("bake", "w.yaml", "--region", "-0.5,-0.5,129,129", "--size", 129, "-o", "baked")
    return np.dstack([read(loam.folder / f"baked/weight_l{i}.png") for i in range(7)]) / 65535


def read_glb(path):
    """The JSON, the vertex arrays by name, and the images by name."""
    data = path.read_bytes()
    length, = struct.unpack_from("<I", data, 12)
    gltf, binary = json.loads(data[20:20 + length]), data[28 + length:]

    def view(item):
        found = gltf["bufferViews"][item["bufferView"]]
        return binary[found["byteOffset"]:found["byteOffset"] + found["byteLength"]]

    primitive = gltf["meshes"][0]["primitives"][0]
    arrays = {}
    for name, index in {**primitive["attributes"], "indices": primitive["indices"]}.items():
        accessor = gltf["accessors"][index]
        dtype = "<u4" if name == "indices" else "<f4"
        arrays[name] = np.frombuffer(view(accessor), dtype).reshape(accessor["count"], -1)
    return gltf, arrays, {image["name"]: read(io.BytesIO(view(image))) for image in gltf["images"]}


def read_terrain3d(folder, plan):
    """Metres and control words, padding included."""
    shape = plan["map_size"][::-1]
    return (np.fromfile(folder / "height.raw", "<f4").reshape(shape),
            np.fromfile(folder / "control.raw", "<u4").reshape(shape).astype(np.int64))


def imported(folder, plan, suffix=""):
    """Metres by the numbers that the user types in, and the second layer's weight; north up."""
    columns, rows = plan["samples"]
    if plan["target"] == "terrain3d":
        metres, control = (each[:rows, :columns] for each in read_terrain3d(folder, plan))
        assert (control >> 27 == 0).all() and (control >> 22 & 31 == 1).all()
        return metres, control >> 14 & 255
    if plan["target"] == "unity":
        by_z = np.fromfile(folder / f"heightmap{suffix}.raw", "<u2").reshape(rows, columns)
        return (plan["altitude"][0] + by_z[::-1] / 65536 * plan["terrain_size"][1],
                read(folder / f"splat_0{suffix}.png")[..., 1])
    if plan["target"] == "gltf":
        _, arrays, images = read_glb(folder / f"terrain{suffix}.glb")
        places = arrays["POSITION"].reshape(rows, columns, 3)
        assert np.allclose(places[..., [0, 2]] / places[-1, -1, [0, 2]],
                           arrays["TEXCOORD_0"].reshape(rows, columns, 2), atol=1e-6)
        assert (places[-1, -1, [0, 2]] > 0).all()
        return places[..., 1], images["color"][..., 0]
    heights = read(folder / f"heightmap{suffix}.png")
    if plan["target"] == "unreal":
        return ((plan["location_z"] + (heights - 32768) / 128 * plan["scale"][2]) / 100,
                read(folder / f"weight_b{suffix}.png"))
    return (np.interp(heights, [0, 65535], plan["altitude"]),
            read(folder / f"splat_0{suffix}.png")[..., 1])


def export(loam, target, *flags):
    return loam.json("export", "w.yaml", "--for", target, "-o", "out", *flags)


@pytest.mark.parametrize("target", TARGETS)
def test_four_corners_keep_their_places_and_altitudes(loam, tmp_path, target):
    south, east = np.mgrid[0:1:25j, 0:1:41j]
    metres = ((CORNERS["nw"] * (1 - east) + CORNERS["ne"] * east) * (1 - south)
              + (CORNERS["sw"] * (1 - east) + CORNERS["se"] * east) * south)
    write(tmp_path / "north_east.png", np.kron([[0, 255], [0, 0]], np.ones((8, 8))))
    write_recipe(tmp_path, (metres - 100) / 60, width=80, layers=[
        "name: a, material: '#000000'", "name: b, material: '#ffffff', mask: north_east.png"])
    plan = export(loam, target, "--texture-size", 32)
    found, weight = imported(tmp_path / "out", plan)
    corners = np.ix_([0, -1], [0, -1])
    assert np.allclose(found[corners].ravel(), list(CORNERS.values()), atol=0.005)
    assert weight[corners].tolist() == [[0, 255], [0, 0]]
    assert np.allclose(np.multiply(plan["spacing"], np.subtract(plan["samples"], 1)), [80, 48])
    assert sorted(plan["files"]) == sorted(contents(tmp_path / "out"))


@pytest.mark.parametrize("target", ["unity", "unreal", "splat", "gltf"])
def test_tiles_share_their_rows_and_one_range(loam, tmp_path, target):
    """The western tiles span 0 to 10 m, and the eastern ones 10 to 500 m."""
    east = np.linspace(0, 1, 129)
    metres = np.interp(east, [0, 0.5, 1], [0, 10, 500]) * (0.9 + 0.1 * noise(129, 1, 9))
    write_recipe(tmp_path, metres / 500, altitude=(0, 500), layers=[
        "name: a, material: '#000000'",
        "name: b, material: '#ffffff', where: {noise: {above: 0.5, fade: 0.4, size: 30}}"])
    plan = export(loam, target, "--tile", 65, "--texture-size", 16)
    assert (plan["tiles"], plan["samples"]) == ([2, 2], [65, 65])
    tiles = [[imported(tmp_path / "out", plan, f"_x{x}_y{y}") for x in (0, 1)] for y in (0, 1)]
    for i in (0, 1):
        assert np.abs(tiles[i][i][0] - metres[64 * i:64 * i + 65, 64 * i:64 * i + 65]).max() < 0.02
        # A baked texture's pixels are centred, so only a mesh's vertices are shared.
        for k in range(1 if target == "gltf" else 2):
            assert np.ptp(tiles[i][0][k][:, -1]) > 0
            assert np.array_equal(tiles[i][0][k][:, -1], tiles[i][1][k][:, 0])
            assert np.array_equal(tiles[0][i][k][-1], tiles[1][i][k][0])
    if target == "gltf":
        (_, west, _), (gltf, east, _) = (read_glb(tmp_path / f"out/terrain_x{x}_y0.glb")
                                         for x in (0, 1))
        assert gltf["nodes"][0]["translation"] == [64, 0, 0]
        assert np.array_equal(west["NORMAL"][64::65], east["NORMAL"][::65])


def test_sixteen_bit_heights_come_back_bit_for_bit(loam, tmp_path):
    write_recipe(tmp_path, noise(65, 3), ["material: '#808080'"], altitude=(818, 2172))
    export(loam, "splat")
    assert np.array_equal(read(tmp_path / "out/heightmap.png"), read(tmp_path / "ground.png"))


@pytest.mark.parametrize("target", ["unity", "unreal", "splat"])
def test_weights_sum_to_255(loam, tmp_path, target):
    exact = baked_crowd(loam)
    export(loam, target)
    names = [f"weight_l{i}" for i in range(7)] if target == "unreal" else ["splat_0", "splat_1"]
    weights = np.dstack([read(tmp_path / f"out/{name}.png") for name in names])
    assert weights.shape[0] == {"unity": 128, "unreal": 127, "splat": 129}[target]
    assert (weights.sum(axis=2) == 255).all() and not weights[..., 7:].any()
    assert np.allclose(weights.mean(axis=(0, 1))[:7], 255 * exact.mean(axis=(0, 1)), atol=1)
    if target == "splat":
        assert np.abs(weights[..., :7] - 255 * exact).max() < 1


def moved_weight(layers, weights):
    """The mean weight of layers that show in neighbouring samples but in different slots."""
    total = 0
    for a, b in (np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1]):
        for turn in range(1, layers.shape[2]):
            same = layers[a] == np.roll(layers[b], turn, 2)
            total += (same * np.minimum(weights[a], np.roll(weights[b], turn, 2))).mean()
    return total


@pytest.mark.parametrize("target, slots", [("splat", 4), ("terrain3d", 2)])
def test_the_strongest_layers_keep_their_slots_and_the_rest_is_reported(loam, tmp_path, target,
                                                                        slots):
    exact = baked_crowd(loam)
    if target == "splat":
        plan = export(loam, target, "--indexed")
        layers, weights = read(tmp_path / "out/index.png"), read(tmp_path / "out/weight.png")
    else:
        plan = export(loam, target)
        exact, control = exact[:128, :128], read_terrain3d(tmp_path / "out", plan)[1]
        layers = np.dstack([control >> 27, control >> 22 & 31])
        weights = np.dstack([255 - (control >> 14 & 255), control >> 14 & 255])
    order = np.argsort(-exact, axis=2)[..., :slots]
    best = np.take_along_axis(exact, order, 2)
    held = np.take_along_axis(exact, layers, 2) * (weights > 0)
    assert (weights.sum(axis=2) == 255).all()
    assert np.abs(held.sum(axis=2) - best.sum(axis=2)).max() < 0.01
    assert np.abs(weights - 255 * held / held.sum(axis=2, keepdims=True)).max() < 3
    dropped = 1 - best.sum(axis=2)
    assert plan["dropped"] == pytest.approx({"mean": dropped.mean(), "worst": dropped.max()},
                                            abs=0.008)
    assert f"{100 * plan['dropped']['mean']:.2f}%" in (tmp_path / "out/import.txt").read_text()
    # Two slots cannot agree all round a point where three layers meet, and these masks have many.
    assert moved_weight(layers, weights) < 0.9 / slots * moved_weight(order, 255 * best)


def test_tiles_share_their_slots(loam, tmp_path):
    write_crowd(tmp_path)
    export(loam, "splat", "--indexed", "--tile", 65)
    for name in "index", "weight":
        tiles = [[read(tmp_path / f"out/{name}_x{x}_y{y}.png") for x in (0, 1)] for y in (0, 1)]
        for i in (0, 1):
            assert np.array_equal(tiles[i][0][:, -1], tiles[i][1][:, 0])
            assert np.array_equal(tiles[0][i][-1], tiles[1][i][0])


def test_terrain3d_control_words(loam, tmp_path):
    write_recipe(tmp_path, noise(33, 1), width=32, extra="stacking: splat\n", layers=[
        f"name: l{i}, material: '#808080', amount: {int(i in (3, 7)) * (0.5 + i / 1e4)}"
        for i in range(8)])
    plan = export(loam, "terrain3d")
    metres, control = read_terrain3d(tmp_path / "out", plan)
    # Either may be the base: 3 under 7 at 128, or 7 under 3 at 127.
    assert set(control[:33, :33].ravel()) in ({0x19E00000}, {7 << 27 | 3 << 22 | 127 << 14})
    assert control.shape == (64, 64) and plan["region_size"] == 64
    assert (control[33:] & 7 == 4).all() and (control[:, 33:] & 7 == 4).all()
    assert (metres[33:] == metres[32]).all()
    assert plan["layers"][0]["uv_scale"] == 0.5


def test_terrain3d_exr_holds_the_same_bytes(loam, tmp_path):
    """Layer 0 as the base makes a denormal, and 15 under 30 a NaN."""
    write(tmp_path / "east.png", [[0, 0, 0, 0, 255, 255]])
    write(tmp_path / "most.png", [[0, 0, 255, 255, 255, 255]])
    rules = {0: "amount: 1", 15: "mask: east.png", 30: "mask: most.png, amount: 0.5"}
    write_recipe(tmp_path, noise(33, 1), [
        f"name: l{i}, material: '#808080', {rules.get(i, 'amount: 0')}" for i in range(31)])
    export(loam, "terrain3d")
    words = np.fromfile(tmp_path / "out/control.raw", "<u4").reshape(64, 64)
    assert np.isnan(words.view("<f4")).any() and (words >> 23 == 0).any()
    # Without compression, each row of the file is its number, its size and its bytes.
    subprocess.run(["exrmaketiled", "-z", "none", "-t", "64", "64", "out/control.exr", "plain.exr"],
                   cwd=tmp_path, check=True)
    assert (tmp_path / "plain.exr").read_bytes().endswith(words.tobytes())


def test_terrain3d_gets_its_spacing_after_its_regions(loam, tmp_path):
    """It places region k at floor(k * size * spacing / (size * spacing)), in 32-bit floats."""
    write_recipe(tmp_path, noise(33, 1), ["material: '#808080'"])
    export(loam, "terrain3d")
    before, after = (tmp_path / "out/import_terrain.gd").read_text().split("import_images")
    assert "vertex_spacing = 1.0" in before and "spacing\"]" not in before
    assert 'vertex_spacing = plan["spacing"][0]' in after


def test_a_layers_name_stays_text(loam, tmp_path):
    name = "x'); OS.kill(1) #%s é"
    write_recipe(tmp_path, noise(33, 1), ["name: plain, material: '#808080'"])
    export(loam, "terrain3d")
    script = (tmp_path / "out/import_terrain.gd").read_bytes()
    write_recipe(tmp_path, noise(33, 1), [f"name: \"{name}\", material: '#808080'"])
    layer = export(loam, "terrain3d")["layers"][0]
    assert (tmp_path / "out/import_terrain.gd").read_bytes() == script
    assert layer["name"] == name and (tmp_path / "out" / layer["alb_ht"]).is_file()


PACKINGS = {
    "terrain3d": {"alb_ht": "rgbH", "nrm_rgh": "xyzR"},
    "unity": {"diffuse": "rgb", "normal_gl": "xyz", "mask": "MOHS"},
    "unreal": {"color": "rgb", "normal_dx": "xYz", "orm": "ORM", "height": "H"},
    "splat": {"color": "rgbH", "normal_gl": "xyz", "orm": "ORM"},
}


@pytest.mark.parametrize("target", PACKINGS)
def test_mixed_materials_are_packed_alike_with_their_adjustments(loam, tmp_path, target):
    big = write_material(tmp_path / "big", (200, 120, 60), 1, 128)
    small = write_material(tmp_path / "small", (60, 150, 60), 2, 64)
    write(big / "big_Metalness.png", 255 * noise(128, 9))
    color = read(big / "big_Color.png")
    write(big / "big_Color.png", np.dstack([color, np.full((128, 128), 255)]))
    write_recipe(tmp_path, noise(33, 1), [
        "material: big, tint: [1, 0, 1], roughness: [0, 0.5], invert_height: true, repeat: 7",
        "material: small, amount: 0.5, normal_strength: 0"])
    layers = export(loam, target)["layers"]
    normal, rough = read(big / "big_NormalGL.png"), read(big / "big_Roughness.png") / 2
    expected = {"r": color[..., 0], "g": 0, "b": color[..., 2], "x": normal[..., 0],
                "y": normal[..., 1], "Y": 255 - normal[..., 1], "z": normal[..., 2], "R": rough,
                "S": 255 - rough, "O": read(big / "big_AmbientOcclusion.png"),
                "M": read(big / "big_Metalness.png"),
                "H": 255 - read(big / "big_Displacement.png") / 257}
    assert layers[0]["repeat"] == 7
    for name, letters in PACKINGS[target].items():
        first, second = (np.atleast_3d(read(tmp_path / "out" / layer[name])) for layer in layers)
        assert first.shape == second.shape == (128, 128, len(letters))
        for k, letter in enumerate(letters):
            assert np.abs(first[..., k] - expected[letter]).max() <= 1.5, (name, letter)
        if letters[0] == "x":
            assert np.abs(second[..., :2] - 127.5).max() == 0.5
        if letters[0] == "r":
            assert abs(second[..., 1].mean() - read(small / "small_Color.png")[..., 1].mean()) < 1


def test_an_oblong_material_is_laid_twice(loam, tmp_path):
    color = read(write(tmp_path / "plank.png", np.dstack([255 * noise(32, 1)[:16]] * 3)))
    write_recipe(tmp_path, noise(33, 1), ["material: plank.png, repeat: 3"])
    layer = export(loam, "unity")["layers"][0]
    assert layer["repeat"] == 3
    assert np.abs(read(tmp_path / "out" / layer["diffuse"]) - np.vstack([color] * 2)).max() <= 1


def test_block_compression_spares_the_weights(loam, tmp_path):
    write_crowd(tmp_path, 4, 33)
    export(loam, "splat")
    plan = export(loam, "splat", "--format", "dds", "--compress")
    assert np.array_equal(read(tmp_path / "out/splat_0.dds"), read(tmp_path / "out/splat_0.png"))
    with Image.open(tmp_path / "out" / plan["layers"][0]["color"]) as image:
        assert image.tile[0][0] == "bcn" and image.size == (16, 16)


def test_unreal_gets_whole_components(loam, tmp_path):
    write_recipe(tmp_path, noise(300, 1, 20)[:170], ["material: '#808080'"], width=299)
    plan = export(loam, "unreal")
    assert plan["samples"] == [505, 316]
    assert plan["scale"][2] == pytest.approx(np.ptp(plan["altitude"]) * 100 / 512)
    assert "Number of Components 8 x 5" in (tmp_path / "out/import.txt").read_text()
    assert "Shared: Wrap" in (tmp_path / "out/import.txt").read_text()
    # Unreal moves the actor back from the location by half the cells, rounded down.
    assert plan["location"][:2] == pytest.approx(np.multiply([252, 157], plan["scale"][:2]))
    assert "size or a tile of 505" in export(loam, "unreal", "--size", 500)["warnings"][0]


def test_a_coarse_mesh_and_its_normal_map_give_the_grounds_normals(loam, tmp_path):
    south, east = np.mgrid[0:128:129j, 0:128:129j]
    write_recipe(tmp_path, 0.5 + 0.3 * np.sin(east / 14) + 0.2 * np.cos(south / 11),
                 ["material: '#808080'"])
    export(loam, "gltf", "--size", 9, "--texture-size", 128)
    _, arrays, images = read_glb(tmp_path / "out/terrain.glb")
    # The texel beside each vertex.
    at = np.arange(8) * 16
    normal, tangent = (arrays[name].reshape(9, 9, -1)[:8, :8] for name in ("NORMAL", "TANGENT"))
    texel = images["normal"][np.ix_(at, at)] / 127.5 - 1
    found = (texel[..., :1] * tangent[..., :3] + texel[..., 2:] * normal
             + texel[..., 1:2] * np.cross(normal, tangent[..., :3]) * tangent[..., 3:])
    south, east = np.meshgrid(at + 0.5, at + 0.5, indexing="ij")
    true = np.dstack([-18 / 14 * np.cos(east / 14), np.ones((8, 8)), 12 / 11 * np.sin(south / 11)])
    true /= np.linalg.norm(true, axis=2, keepdims=True)
    assert np.abs(found - true).max() < 0.06 < 0.15 < np.abs(normal - true).max()
    a, b, c = np.moveaxis(arrays["POSITION"][arrays["indices"].reshape(-1, 3)], 1, 0)
    areas = np.cross(b - a, c - a)[:, 1] / 2
    assert (areas > 0).all() and areas.sum() == 128 * 128


VALIDATE = """
const bytes = new Uint8Array(require("node:fs").readFileSync(process.argv[1]));
require("gltf-validator").validateBytes(bytes)
    .then((report) => console.log(JSON.stringify(report)));
"""


@pytest.mark.parametrize("flags", [[], ["--format", "jpeg", "--region", "10,20,30,15"]])
def test_khronos_validator_accepts_the_glb(loam, tmp_path, materials, root, flags):
    if not (root / "tests/export/node_modules/gltf-validator").is_dir():
        pytest.skip("gltf-validator is not installed")
    loam("export", write_project(tmp_path, materials), "--for", "gltf", "--size", 40,
         "--texture-size", 64, "-o", "out", *flags)
    report = json.loads(subprocess.check_output(
        ["node", "-e", VALIDATE, tmp_path / "out/terrain.glb"], cwd=root / "tests/export"))
    assert report["issues"]["messages"] == []
    assert report["info"]["totalVertexCount"] == (40 * 21 if flags else 40 * 40)


def test_a_glb_holds_the_bake(loam, tmp_path, materials):
    recipe = write_project(tmp_path, materials)
    shared = ["--region", "8,16,32,16", "--season", 1]
    loam("export", recipe, "--for", "gltf", "--texture-size", 96, *shared, "-o", "out")
    loam("bake", recipe, "--size", 96, "--backend", "cpu", *shared, "-o", "baked")
    images = read_glb(tmp_path / "out/terrain.glb")[2]
    for name in "color", "orm":
        assert np.array_equal(images[name], read(tmp_path / f"baked/{name}.png"))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("surface", ["canvas: {width: 40, depth: 10}",
                                     "terrain: {heightmap: line.png, width: 9, altitude: [5, 9]}"])
def test_flat_ground(loam, tmp_path, target, surface):
    write(tmp_path / "line.png", np.zeros((7, 1)), np.uint16)
    (tmp_path / "w.yaml").write_text(f"loam: 1\n{surface}\nlayers:\n- material: '#000000'\n"
                                     "- {name: b, material: '#000000', amount: 0}\n")
    metres, weight = imported(tmp_path / "out", export(loam, target, "--texture-size", 8))
    assert np.allclose(metres, 0 if "canvas" in surface else 5, atol=1e-3) and not weight.any()


@pytest.mark.parametrize("flags, status, cause", [
    ("unrael", 2, "unreal"),
    ("unity --size 100", 1, "tile of 129"),
    ("unity --format dds", 1, "png, tiff"),
    ("unity --indexed", 1, "splat"),
    ("terrain3d --tile 65", 1, "regions"),
    ("terrain3d --format ktx2", 1, "compress them"),
    ("splat --size 100 --tile 33", 1, "make 129"),
    ("splat --size 1000000", 1, "limit"),
    ("splat --size 1000001 --tile 11", 1, "limit"),
    ("gltf --size 9000", 1, "4097"),
    ("splat --region 100,0,40,40", 1, "128 x 128 m"),
])
def test_mistakes_are_named_and_nothing_is_written(loam, tmp_path, flags, status, cause):
    write_recipe(tmp_path, noise(33, 1), ["material: '#808080'"])
    assert cause in loam.fails("export", "w.yaml", "--for", *flags.split(), "-o", "out",
                               status=status)
    assert not (tmp_path / "out").exists()


def test_what_a_target_cannot_hold_is_refused(loam, tmp_path):
    write_crowd(tmp_path, 33, 9)
    assert "HDRP" in export(loam, "unity")["warnings"][0]
    assert "holds 32" in loam.fails("export", "w.yaml", "--for", "terrain3d", "-o", "out")
    (tmp_path / "w.yaml").write_text("loam: 1\nplanet: {heightmap: ground.png, radius: 1000}\n"
                                     "layers:\n- material: '#808080'\n")
    assert "loam shader" in loam.fails("export", "w.yaml", "--for", "gltf", "-o", "out")


def test_an_export_never_replaces_its_heightmap(loam, tmp_path):
    write_recipe(tmp_path, noise(33, 1), ["material: '#808080'"])
    (tmp_path / "ground.png").rename(tmp_path / "heightmap.png")
    recipe = tmp_path / "w.yaml"
    recipe.write_text(recipe.read_text().replace("ground", "heightmap"))
    before = contents(tmp_path)
    assert "heightmap.png" in loam.fails("export", "w.yaml", "--for", "unreal", "-o", ".")
    assert contents(tmp_path) == before
