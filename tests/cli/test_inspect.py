"""`loam inspect`: what it finds, each of its warnings, and its silence on sound input."""
import shutil

import numpy as np
import pytest
import tifffile
from pictures import noise, normals, read, write, write_hills

RECIPE = """\
loam: 1
terrain: {{heightmap: hills.png, width: 64, altitude: [0, 10]}}
layers:
  - {{name: low, material: {low}}}
  - {{name: high, material: {high}, where: {{altitude: {altitude}}}{layer}}}
blend: {blend}
"""


def warnings(report):
    found = [f for f in report["findings"] if f["kind"] == "warning"]
    assert [f["text"] for f in found] == report["warnings"]
    assert all("; " in f["text"] for f in found), "a warning lacks its remedy"
    return sorted(f["code"] for f in found)


@pytest.fixture
def red(materials, tmp_path):
    return shutil.copytree(materials[0], tmp_path / "red")


@pytest.fixture
def recipe(loam, materials, red):
    def inspect(altitude="{above: 50%, fade: 10%}", layer="", blend="{method: settle}"):
        write_hills(loam.folder / "hills.png")
        (loam.folder / "a.yaml").write_text(RECIPE.format(
            low=materials[1], high=red, altitude=altitude, layer=layer, blend=blend))
        return loam.json("inspect", "a.yaml")
    return inspect


def test_a_sound_material(loam, red):
    report = loam.json("inspect", red)
    assert (report["kind"], report["findings"], report["tileable"]) == ("material", [], True)
    assert report["maps"] == {
        "color": "red_Color.png", "normal": "red_NormalGL.png", "height": "red_Displacement.png",
        "roughness": "red_Roughness.png", "occlusion": "red_AmbientOcclusion.png"}
    assert "red_NormalGL.png (64 x 64, 8 bits, OpenGL)" in loam("inspect", red).stdout


def tilted(normal, degrees=5):
    x, y, z = np.moveaxis(normal / 127.5 - 1, 2, 0)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return 127.5 + 127.5 * np.dstack([x * cos + z * sin, y, z * cos - x * sin])


@pytest.mark.parametrize("name, change, code", [
    ("Displacement", lambda h: h * 0 + 30000, "height-flat"),
    ("Displacement", lambda h: np.random.default_rng(0).integers(65536, size=h.shape),
     "height-noisy"),
    ("Displacement", lambda h: 65535 - h, "height-inverted"),
    ("NormalGL", lambda n: n * (1, -1, 1) + (0, 255, 0), "normal-wrong-convention"),
    ("NormalGL", tilted, "normal-tilt"),
    ("Color", lambda c: c[:, :40], "not-tileable")])
def test_faults_of_a_material(loam, red, name, change, code):
    path = red / f"red_{name}.png"
    write(path, change(read(path)), np.uint16 if name == "Displacement" else np.uint8)
    report = loam.json("inspect", red)
    assert warnings(report) == [code]
    assert path.name in report["warnings"][0]
    if code == "normal-tilt":
        assert report["normal_tilt"] == pytest.approx(5, abs=0.2)


def test_occlusion_shows_an_inverted_height(loam, red):
    (red / "red_NormalGL.png").unlink()
    write(red / "red_Displacement.png", 65535 - read(red / "red_Displacement.png"), np.uint16)
    assert warnings(loam.json("inspect", red)) == ["height-inverted"]


def test_images(loam):
    path = write(loam.folder / "a_normal.png", normals(noise(64, 1), 4) * (1, -1, 1) + (0, 255, 0))
    report = loam.json("inspect", path)
    assert (report["kind"], report["width"], report["height"]) == ("image", 64, 64)
    assert (report["min"], report["max"]) == (read(path)[..., 0].min(), read(path)[..., 0].max())
    assert (report["normal_convention"], warnings(report)) == ("directx", [])
    (loam.folder / "bad.png").write_bytes(path.read_bytes()[:200])
    assert "bad.png: the PNG is damaged" in loam.fails("inspect", "bad.png")
    assert "missing.png: cannot open" in loam.fails("inspect", "missing.png")


def test_heightmaps_that_will_terrace(loam, red):
    hills = np.rint(noise(64, 1, 10) * 255)
    for name, values, dtype, expected in [
            ("sound.png", noise(64, 1, 10) * 65535, np.uint16, []),
            ("grey.png", hills, np.uint8, ["heightmap-8-bit"]),
            ("rgb.png", np.dstack([hills] * 3), np.uint8, ["heightmap-8-bit"]),
            ("widened.png", hills * 257, np.uint16, ["heightmap-8-bit"]),
            ("flat.png", hills * 0, np.uint16, ["heightmap-flat"]),
            ("red/red_Displacement.png", hills, np.uint8, [])]:
        assert warnings(loam.json("inspect", write(loam.folder / name, values, dtype))) == expected
    assert warnings(loam.json("inspect", "grey.png", "--as", "image")) == []


def geo_keys(**keys):
    codes = {"model": 1024, "projection": 3072, "unit": 3076, "vertical": 4099}
    return [1, 1, 0, len(keys), *(n for key in keys for n in (codes[key], 0, 1, keys[key]))]


@pytest.mark.parametrize("scale, north, keys, ground, top", [
    ((10, 20), 4e6, geo_keys(model=1, projection=32611), (400, 400), 860),
    ((10, 10), 0, geo_keys(model=1, unit=9002, vertical=9002), (121.92, 60.96), 860 * 0.3048),
    ((0.001, 0.001), 60.0105, geo_keys(model=2), (2232, 2228.2), 860),
    ((10, 10), 8399843, geo_keys(model=1, projection=3857), (200, 100), 860)])
def test_geotiff(loam, scale, north, keys, ground, top):
    samples = np.arange(21 * 41, dtype="i2").reshape(21, 41)
    samples[3, 3:5] = 32767
    tifffile.imwrite(loam.folder / "a.tif", samples, extratags=[
        (33550, "d", 3, (*scale, 0)), (33922, "d", 6, (0, 0, 0, 7, north, 0)),
        (34735, "H", len(keys), keys), (42113, "s", 0, "32767")])
    report = loam.json("inspect", "a.tif")
    assert (report["min"], report["max"], report["voids"]) == (0, 860, 2)
    assert report["ground"] == pytest.approx(ground, rel=1e-3)
    assert report["altitude"] == pytest.approx([0, top])
    assert (warnings(report), report["notes"]) == (["voids"], [])


def test_raw_options(loam):
    (noise(33, 1, 8)[:17] * 65535).astype(">u2").tofile(loam.folder / "a.raw")
    assert "33 x 17" in loam.fails("inspect", "a.raw")
    sized = "inspect", "a.raw", "--raw-size", "33x17", "--raw-type"
    assert warnings(loam.json(*sized, "uint16le")) == ["byte-order"]
    assert warnings(loam.json(*sized, "uint16be")) == []


def test_a_sound_recipe(recipe):
    report = recipe()
    assert (report["kind"], report["altitude"], warnings(report)) == ("recipe", [0, 10], [])
    assert [layer["name"] for layer in report["layers"]] == ["low", "high"]
    assert sum(layer["coverage"] for layer in report["layers"]) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("change, code", [
    ({"blend": "{softness: 0}"}, "sharp-edge"),
    ({"blend": "{method: height, depth: 0}"}, "sharp-edge"),
    ({"layer": ", softness: 0.001, firmness: 9"}, "sharp-edge"),
    ({"altitude": "{above: 50%, fade: 0}"}, "sharp-edge"),
    ({"altitude": "{above: 500, fade: 1}"}, "layer-hidden"),
    ({"layer": ", invert_height: true"}, "height-inverted")])
def test_faults_of_a_recipe(recipe, change, code):
    assert warnings(recipe(**change)) == [code]


def test_heights_on_different_scales(loam, recipe, red, materials):
    write(red / "red_Displacement.png", read(red / "red_Displacement.png") / 8, np.uint16)
    assert warnings(recipe(blend="{method: height}")) == ["height-scales"]
    assert warnings(recipe(blend="{method: height, match_heights: true}")) == []
    assert warnings(recipe()) == []
    shutil.copytree(materials[1], loam.folder / "green")
    assert warnings(loam.json("inspect", ".")) == ["height-scales"]


def test_no_false_alarms_on_the_sample_materials(loam, data):
    report = loam.json("inspect", data / "materials")
    # Both are so: mean heights run from 0.27 to 0.83, and the wall's normals lean by 4.4 degrees.
    assert warnings(report) == ["height-scales", "normal-tilt"]
    assert "rock_wall_10" in report["warnings"][0]
    counts = [len(material["maps"]) for material in report["materials"]]
    assert counts == [3, 3, 3, 5, 3, 4, 2, 6]


@pytest.mark.parametrize("name, size, values, expected", [
    ("N42E001.hgt", (1201, 1201), (349, 3100), ["voids"]),
    ("bigtujunga.tif", (1197, 643), (315, 2295), []),
    ("bigtujunga_513.png", (513, 513), (0, 65535), []),
    ("bigtujunga_513.r16", (513, 513), (0, 65535), []),
    ("ldem_4.img", (1440, 720), (-17757, 21008), [])])
def test_sample_heightmaps(loam, data, name, size, values, expected):
    report = loam.json("inspect", data / "heightmaps" / name)
    assert (report["width"], report["height"], report["min"], report["max"]) == size + values
    assert warnings(report) == expected


def test_sample_splat_maps(loam, data):
    for name, weights in ("stride/Splatmap.png", 3), ("hterrain/splat.png", 4):
        report = loam.json("inspect", data / "splats" / name)
        assert report["weights"] == weights and "alpha" in report["notes"][0]
    report = loam.json("inspect", data / "splats/hterrain/height.bin", "--raw-type", "float16",
                       "--raw-offset", 12)
    assert (report["width"], report["max"]) == (513, pytest.approx(99.56, abs=0.01))


def test_sample_voxels(loam, data):
    report = loam.json("inspect", data / "voxels/scene_park.vox")
    assert report["size"][:2] == [126, 126]
    assert sum(entry["voxels"] for entry in report["palette"]) == report["voxels"] > 0
    assert loam.json("inspect", data / "voxels/test_multiple_model_scene.vox")["models"] == 41


def test_a_cropped_photograph_does_not_tile(loam, data):
    wall = read(data / "materials/rock_wall_10_1k/rock_wall_10_diff_1k.jpg")
    report = loam.json("inspect", write(loam.folder / "crop.tif", wall[:700, :700]))
    assert warnings(report) == ["not-tileable"]


def test_what_gdal_adds_to_a_geotiff(loam):
    tiles = (None if i == 4 else np.full((16, 16), 100 + i, "i2") for i in range(9))
    items = "".join(f'<Item name="{role.upper()}" sample="0" role="{role}">{value}</Item>'
                    for role, value in [("offset", -20), ("scale", 0.5)])
    turned = (26, 15, 0, 0, 15, -26, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1)
    tifffile.imwrite(loam.folder / "a.tif", tiles, shape=(48, 48), dtype="i2", tile=(16, 16),
                     extratags=[(34264, "d", 16, turned), (42113, "s", 0, "-9999"),
                                (42112, "s", 0, f"<GDALMetadata>{items}</GDALMetadata>")])
    report = loam.json("inspect", "a.tif")
    assert (report["voids"], report["altitude"]) == (256, [30, 34])
    assert warnings(report) == ["not-north-up", "voids"]
    assert "30 degrees" in report["warnings"][0]


def test_a_heightmap_with_an_orientation_tag(loam):
    ramp = np.repeat(np.arange(16, dtype="u2")[:, None] * 4000, 16, 1)
    (loam.folder / "a.yaml").write_text(
        "loam: 1\nterrain: {heightmap: a.tif}\nlayers:\n- material: '#000000'\n"
        "- {material: '#ffffff', where: {altitude: {above: 50%}}}\n")
    for code, north in (1, 0), (4, 255):
        tifffile.imwrite(loam.folder / "a.tif", ramp, extratags=[(274, "H", 1, code)])
        loam("bake", "a.yaml", "--size", 8, "-o", "out")
        assert read(loam.folder / "out" / "color.png")[0, 0, 0] == north
    tifffile.imwrite(loam.folder / "a.tif", ramp, extratags=[(274, "H", 1, 6)])
    assert "upright" in loam.fails("bake", "a.yaml", "-o", "out")
