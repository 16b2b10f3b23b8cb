"""The colour map and puddles, and every feature of the ground in each place that draws it."""
import shutil

import numpy as np
import pytest
import shading
from drawing import from_above, render
from pictures import noise, read, to_light, write, write_hills
from test_ground import bake


def stack(materials, count, more=""):
    return "loam: 1\ncanvas: {width: 100km}\nstacking: splat\nlayers:\n" + "".join(
        f"  - {{name: l{i}, material: {materials[i % 3]}, repeat: {1 + i / 3}, "
        f"amount: {0.2 + 0.2 * i}}}\n" for i in range(count)) + more


@pytest.mark.parametrize("count, blend", [(1, "settle"), (2, "height"), (3, "settle"),
                                          (4, "{patches: 0.9, patch_size: 2}")])
def test_puddles_cover_what_was_asked_at_every_distance(loam, materials, count, blend):
    for amount, pixel in (0.1, 0.02), (0.6, 0.02), (0.3, 0.1), (0.8, 0.4), (0.3, 2), (0.15, 30):
        text = stack(materials, count, f"blend: {blend}\npuddles: {{amount: {amount}, size: 0.5}}")
        maps = bake(loam, text, "--size", "4096x64", "--region", f"7,9,{4096 * pixel},{64 * pixel}",
                    "--only", "puddles")
        assert maps["puddles"].mean() / 65535 == pytest.approx(amount, abs=0.04), pixel


def test_water_is_flat_smooth_and_dark_and_leaves_dry_ground_alone(loam, materials):
    write(loam.folder / "west.png", [[255] * 4 + [0] * 12])
    flags = "--size", 256, "--only", "color,normal,orm,puddles"
    text = stack(materials, 2).replace("100km", "8")
    dry = bake(loam, text, *flags)
    wet = bake(loam, text + "puddles: {amount: 0.5, mask: west.png, size: 1}", *flags)
    water = wet["puddles"] == 65535
    assert water[:, :48].mean() > 0.2 and not dry["puddles"].any()
    assert np.abs(wet["normal"][water] - (128, 128, 255)).max() <= 1
    assert wet["orm"][water][:, 1].max() < 15
    assert wet["color"][water].mean() < 0.7 * dry["color"][water].mean()
    damp = (wet["puddles"] == 0)[:, :48]
    assert (wet["color"][:, :48][damp].mean() / dry["color"][:, :48][damp].mean()) < 0.95
    for name in "color", "normal", "orm":
        assert (wet[name][:, 100:] == dry[name][:, 100:]).all()


def write_picture(path):
    return read(write(path, np.dstack([70 + 70 * noise(32, seed) for seed in (1, 2, 3)])))


@pytest.mark.parametrize("patch_size", [30, 1000])
def test_a_colour_map_is_met_from_afar_and_keeps_the_detail(loam, materials, patch_size):
    picture = write_picture(loam.folder / "map.png")
    text = stack(materials, 3, f"blend: {{patches: 0.9, patch_size: {patch_size}}}\n")
    text = text.replace("100km", "3200")
    mapped = text + "color_map: map.png\n"
    assert np.abs(bake(loam, mapped, "--size", 32)["color"] - picture).mean() < 2
    close = [to_light(bake(loam, each, "--size", 64, "--region", "900,900,2,2")["color"])
             for each in (text, mapped)]
    contrast = [each.std((0, 1)) / each.mean((0, 1)) for each in close]
    assert contrast[1] == pytest.approx(contrast[0], rel=0.1)


def test_a_layer_can_keep_its_own_colour_and_a_map_can_be_weak(loam):
    write(loam.folder / "map.png", np.full((4, 4, 3), (120, 60, 60)))
    write(loam.folder / "east.png", [[0] * 8 + [255] * 8])
    text = """
loam: 1
canvas: {width: 16}
color_map: {file: map.png, amount: %s}
layers:
  - material: '#3c3c3c'
  - {material: '#f0f0f0', mask: east.png, color_map: false}
"""
    for amount, red in (1, 120), ("50%", 96), (0, 60):
        color = bake(loam, text % amount, "--size", 16)["color"]
        assert np.abs(color[:, 2] - (red, 60, 60)).max() <= 1 and (color[:, 13] == 240).all()


def write_everything(loam, materials, blend="{patches: 0.9, patch_size: 8}", terrain=False):
    write_picture(loam.folder / "map.png")
    write_hills(loam.folder / "hills.png", 9)
    surface = ("terrain: {heightmap: hills.png, width: 8, altitude: [0, 3], gullies: 1}" if terrain
               else "canvas: {width: 8}")
    return f"""
loam: 1
{surface}
color_map: map.png
puddles: {{amount: 0.5, size: 2, mask: hills.png}}
blend: {blend}
layers:
  - {{name: a, material: {materials[0]}, tiling: repeat, hue: 40, saturation: 0.6}}
  - {{name: b, material: {materials[1]}, tiling: repeat, amount: 0.5, repeat: 8}}
  - {{name: c, material: {materials[2]}, tiling: repeat, amount: 0.3, thickness: 0.2,
     color_map: false}}
"""


@shading.needs_runner
@pytest.mark.parametrize("language, blend, flags", [
    ("glsl", "{patches: 0.9, patch_size: 8}", ["--height"]),
    ("hlsl", "{patches: 0.9, patch_size: 8}", ["--height", "--weights", "live"]),
    ("godot", "linear", ["--height", "--compact"])])
def test_a_generated_material_agrees_with_a_bake(loam, materials, language, blend, flags):
    maps = bake(loam, write_everything(loam, materials, blend), "--size", 128)
    loam("shader", "world.yaml", "--lang", language, "--map-size", 128, "--lean", "--trilinear",
         *flags, "-o", "shader")
    ours = shading.run(loam.folder / "shader", shading.grid(128, 8))
    for index, name in enumerate(("color", "normal", "orm")):
        assert np.abs(255 * ours[..., index, :3] - maps[name]).mean() < 1.5, name
    assert np.abs(255 * ours[..., 0, 3].clip(0, 1) - maps["height"] / 257).mean() < 1.5


def test_the_vulkan_back_end_and_the_renderer_agree_with_a_bake(loam, materials):
    maps = bake(loam, write_everything(loam, materials), "--size", 128)
    device = bake(loam, write_everything(loam, materials), "--size", 128, "--backend", "vulkan",
                  name="device")
    for name in "color", "normal", "orm":
        assert np.abs(device[name] - maps[name]).mean() < 0.5, name
    picture = render(loam, "world.yaml", *from_above(8, 128), "--debug", "color", "--relief", 0)
    assert np.abs(picture - maps["color"]).mean() < 3


@shading.needs_runner
def test_each_strength_is_a_parameter_and_gullies_are_a_normal_map(loam, materials):
    (loam.folder / "world.yaml").write_text(write_everything(loam, materials, terrain=True))
    loam("shader", "world.yaml", "--lang", "glsl", "--map-size", 128, "--lean", "--parameters",
         "-o", "tuned")
    keys = {each["key"] for each in shading.manifest(loam.folder / "tuned")["parameters"]}
    assert keys >= {"patches", "hue", "saturation", "thickness", "puddles.amount",
                    "color_map.amount", "gullies.strength"}
    shading.compile_spirv(loam.folder / "tuned", shading.MATERIAL)

    (loam.folder / "world.yaml").write_text(
        "loam: 1\nterrain: {heightmap: ramp.png, width: 8, altitude: [0, 4], gullies: 1}\n"
        "layers: [{material: '#808080'}]")
    write(loam.folder / "ramp.png", np.tile(np.linspace(0, 65535, 9), (9, 1)), np.uint16)
    loam("shader", "world.yaml", "--lang", "glsl", "--map-size", 128, "--lean", "-o", "carved")
    normals = shading.run(loam.folder / "carved", shading.grid(128, 8, rise=(0.5, 0)))[..., 3, :3]
    rises = -normals[..., ::2] / normals[..., 1:2]
    assert rises.mean((0, 1)) == pytest.approx((0.5, 0), abs=0.03)
    assert rises[..., 1].std() > max(0.12, 1.5 * rises[..., 0].std())


@shading.needs_runner
def test_displacement_is_in_metres_and_zero_on_average(loam, materials):
    body = shading.POINT + "result[o].x = loam_material_displacement(at, given[i + 4], 0.0);"
    spreads = []
    for repeat in 1, 2:
        (loam.folder / "world.yaml").write_text(
            f"loam: 1\ncanvas: {{width: 8}}\nlayers:\n"
            f"  - {{material: {materials[0]}, tiling: repeat, repeat: {repeat}}}\n"
            f"  - {{material: {materials[1]}, tiling: repeat, repeat: {repeat}, amount: 0.6}}\n")
        loam("shader", "world.yaml", "--lang", "glsl", "--map-size", 8, "--lean", "--height",
             "-o", repeat)
        lift = shading.run(loam.folder / str(repeat), shading.grid(64, repeat), body)[..., 0, 0]
        assert abs(lift.mean()) < 0.15 * lift.std()
        spreads.append(lift.std())
    # The materials' normals are those of a height of 4 texels in 64.
    assert spreads[1] == pytest.approx(2 * spreads[0], rel=0.02) and 0.002 < spreads[0] < 0.012


def test_init_places_layers_by_a_colour_map(loam, materials):
    write_hills(loam.folder / "land_height.png")
    west = np.indices((64, 64))[1, ..., None] < 32
    write(loam.folder / "land_satellite.png", np.where(west, (50, 80, 40), (130, 90, 70)))
    shutil.copytree(materials[1], loam.folder / "grass")
    shutil.copytree(materials[0], loam.folder / "soil")
    loam("init", ".", "--width", 6400)
    loam("init", ".", "--name", "again.yaml", "--width", 6400)
    text = (loam.folder / "terrain.yaml").read_text()
    assert (loam.folder / "again.yaml").read_text().replace("again_", "terrain_") == text
    maps = bake(loam, text, "--size", 64, "--only", "color,weights")
    assert np.abs(maps["color"] - read(loam.folder / "land_satellite.png")).mean() < 3
    grass = sum(maps[f"weight_class {i + 1}"] for i, layer in enumerate(text.split("- name:")[1:5])
                if "'grass'" in layer) / 65535
    assert grass[:, :28].mean() > 0.7 > 0.3 > grass[:, 36:].mean()


def test_zion_bakes_to_its_satellite_picture(loam, data):
    for name in "srtm.tif", "landsat_on_srtm.jpg":
        shutil.copyfile(data / "heightmaps/zion" / name, loam.folder / name)
    for name in "Grass008_1K-JPG", "Rock029_1K-JPG":
        (loam.folder / name).symlink_to(data / "materials" / name)
    loam("init", ".")
    maps = bake(loam, (loam.folder / "terrain.yaml").read_text(), "--size", "930x914", "--only",
                "color")
    assert np.abs(maps["color"] - read(loam.folder / "landsat_on_srtm.jpg")).mean() < 4
