"""Fields by themselves: as maps from `bake --only`, and as debug views."""
import numpy as np
import pytest
from drawing import from_above, render
from pictures import read, write

# A valley that runs north to south, 1000 m across, whose sides rise as a parabola to 100 m.
RECIPE = """loam: 1
terrain: {heightmap: valley.png, width: 1000, altitude: [0, 100]}
layers: [{material: '#806040', tiling: repeat}%s]
"""
X = (np.arange(64) + 0.5) / 32 - 1


@pytest.fixture
def valley(loam):
    write(loam.folder / "valley.png", [np.linspace(-1, 1, 65) ** 2 * 65535] * 65, np.uint16)
    write(loam.folder / "mask.png", [np.linspace(0, 255, 64)] * 64)

    def make(more=""):
        (loam.folder / "r.yaml").write_text(RECIPE % more)
        return "r.yaml"
    return make


def bake(loam, recipe, names, *flags):
    result = loam.json("bake", recipe, "--size", 64, "--only", names, "-o", "out", *flags)
    return {it["name"]: np.interp(read(loam.folder / f"out/{it['name']}.png"), (0, 65535),
                                  it["range"]) for it in result["fields"]}


def test_fields_that_no_rule_needs_are_baked_in_their_units(loam, valley):
    maps = bake(loam, valley(), "altitude,slope,curvature,cavity,flow,aspect,color")
    inside = np.s_[32, 2:-2]
    assert np.abs(maps["altitude"] - 100 * X ** 2).max() < 0.1
    assert np.abs(maps["slope"] - np.degrees(np.arctan(0.4 * np.abs(X))))[inside].max() < 0.1
    assert (maps["curvature"][inside] < 0).all()
    # A parabola lies under its blur by the blur's variance, which is that of 4 cells.
    assert maps["cavity"][32, 32] == pytest.approx(100 * (4 / 32) ** 2, rel=0.1)
    assert maps["flow"][32].argmax() in (31, 32)
    assert np.abs(maps["aspect"][inside] - 90).max() < 0.1


def test_a_mask_is_that_of_the_first_rule(loam, valley):
    assert "no rule has a mask" in loam.fails("bake", valley(), "--only", "mask", "-o", "out")
    recipe = valley(", {material: '#ffffff', where: {mask: {file: mask.png, above: 0.5}}}")
    assert np.abs(bake(loam, recipe, "mask")["mask"] - np.linspace(0, 1, 64)).max() < 0.01


def test_the_view_of_a_field_has_the_colours_of_its_map(loam, valley):
    recipe = valley()
    cavity = bake(loam, recipe, "cavity")["cavity"][32]
    place = 4 * (cavity - cavity.min()) / np.ptp(cavity)
    expected = 255 * np.clip(1.5 - np.abs(place[:, None] - [3, 2, 1]), 0.1, [0.95, 0.9, 0.9])
    picture = render(loam, recipe, *from_above(1000, 64), "--debug", "cavity", "--no-labels")
    assert np.abs(picture[32, :, :3] - expected).mean() < 8
