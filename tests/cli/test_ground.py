"""Real ground: crops, rivers, and the height of snow between stones."""
import numpy as np
from pictures import read, write
from projects import RECIPE, write_project


def bake(loam, text, *flags, name="out"):
    (loam.folder / "world.yaml").write_text(text, encoding="utf-8")
    loam("bake", "world.yaml", "--backend", "cpu", "-o", name, *flags)
    return {path.stem: read(path) for path in (loam.folder / name).glob("*.png")}


def test_a_crop_is_that_part_of_the_whole(loam, materials):
    write_project(loam.folder, materials)
    write(loam.folder / "mask.png", np.tile(np.linspace(0, 255, 64), (64, 1)))
    text = """
loam: 1
terrain: {heightmap: hills.png, width: 64, altitude: [100, 120], gullies: 1%s}
layers:
  - {material: materials/red, repeat: 5}
  - {material: materials/green, mask: mask.png, where: {slope: {below: 30, fade: 20}}}
blend: {patches: 0.8, patch_size: 10}
"""
    whole = bake(loam, text % "", "--size", 256, name="whole")
    part = bake(loam, text % ", crop: [16, 8, 32, 40]", "--size", "128x160", name="part")
    for name, picture in part.items():
        gap = np.abs(picture - whole[name][32:192, 64:192])[12:-12, 12:-12]
        assert gap.mean() < 0.001 * picture.max(), name


def test_a_crop_past_the_edge_names_the_size(loam, materials):
    text = RECIPE.replace("width: 64", "width: 64\n  crop: [9, 9, 60, 9]")
    write_project(loam.folder, materials, text)
    message = loam.fails("bake", "world.yaml", "-o", "out")
    assert "world.yaml:5" in message and "64 by 64 m" in message


def joined_to_the_edge(mask):
    """The part of a mask that can be reached from its border."""
    height, width = mask.shape
    left = set(zip(*map(np.ndarray.tolist, np.nonzero(mask))))
    front = [(y, x) for y, x in left if y in (0, height - 1) or x in (0, width - 1)]
    left -= set(front)
    while front:
        y, x = front.pop()
        found = left & {(y + j, x + i) for j in (-1, 0, 1) for i in (-1, 0, 1)}
        left -= found
        front += found
    return 1 - len(left) / mask.sum()


def test_joined_rivers_run_on_to_the_edge(loam, data):
    text = f"""
loam: 1
terrain: {{heightmap: '{data / "heightmaps/bigtujunga.tif"}'}}
layers:
  - material: '#777777'
  - {{name: river, material: '#0000ff', where: {{flow: {{above: p99.3, joined: %s}}}}}}
"""
    parts = {}
    for joined in ("false", "true"):
        maps = bake(loam, text % joined, "--size", 2392, "--only", "weights", name=joined)
        mask = maps["weight_river"]
        mask = mask > 32767
        assert 0.005 < mask.mean() < 0.011
        parts[joined] = joined_to_the_edge(mask)
    assert parts["false"] < 0.5 and parts["true"] >= 0.9, parts


def test_snow_in_the_cracks_lies_below_the_stones(loam, data):
    maps = bake(loam, f"""
loam: 1
canvas: {{width: 4}}
layers:
  - {{material: '{data / "materials/grassy_cobblestone_1k"}', tiling: repeat}}
  - {{name: snow, material: '{data / "materials/Snow008A_1K-JPG"}', amount: 0.3}}
""", "--size", 1024, "--only", "height,shares")
    snow = maps["share_1"] > 32767
    assert (maps["height"][snow] > np.median(maps["height"][~snow])).mean() < 0.02
