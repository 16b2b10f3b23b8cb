"""An export in the real Terrain3D, imported by its own script and painted through the API."""
import os
import shutil

import godot
import numpy as np
import pytest
from conftest import Loam, unlit
from pictures import noise, read, write

ADD_ON = os.environ.get("LOAM_TERRAIN3D")
pytestmark = pytest.mark.skipif(not (godot.PROGRAM and ADD_ON),
                                reason="needs godot, and the add-on's folder in LOAM_TERRAIN3D")

RECIPE = """loam: 1
terrain: {{heightmap: ground.png, width: 64, altitude: [100, 110]}}
layers:
  - {{name: rock, material: {0}, repeat: 16, firmness: 1}}
  - {{name: snow, material: {2}, repeat: 9, over: true,
      where: {{altitude: {{above: 108, fade: 2, season: -3}}}}}}
  - {{name: grass, material: {1}, repeat: 12, firmness: 0.5, {3}}}
"""
# The samples are 0.5 m apart. These are the pixels from 8 m to 56 m.
SQUARE = ["from_above", 8, 8, 48, 192]
PAINTED = np.s_[8:88, 8:88]


@pytest.fixture(scope="module")
def drawn(tmp_path_factory, materials):
    loam = Loam(tmp_path_factory.mktemp("terrain3d"))
    write(loam.folder / "ground.png", 65535 * noise(129, 3, 24), np.uint16)
    project = godot.make_project(loam.folder / "project")
    shutil.copytree(ADD_ON, project / "addons/terrain_3d")
    (project / ".godot").mkdir()
    (project / ".godot/extension_list.cfg").write_text(
        "res://addons/terrain_3d/terrain.gdextension\n")
    rule = "where: {altitude: {below: 104, fade: 3}}"
    cases = [("painted", "amount: 0.4", 0), ("winter", rule, 1), ("plain", rule, 0)]
    for name, grass, season in cases:
        lines = RECIPE.format(*materials, grass).splitlines(keepends=True)
        # In a bake the snow must come last to lie on top. Firmness keeps the order of settling.
        (loam.folder / "last.yaml").write_text("".join(lines[:4] + lines[6:] + lines[4:6]))
        loam("bake", "last.yaml", "--region", "8,8,48,48", "--size", 192, "--backend", "cpu",
             "--season", season, "-o", name)
    (loam.folder / "w.yaml").write_text("".join(lines))
    loam("export", "w.yaml", "--for", "terrain3d", "--format", "dds", "-o", project / "land")
    out = loam.folder / "out"
    square = [16, 16, 49]
    # Mesa's software Vulkan crashes in Terrain3D's own vertex shader.
    results = godot.probe(project, out, "gl_compatibility", {
        "import": [["terrain3d", "res://land"]],
        "plain": [SQUARE, ["wait", 3], ["shoot", "plain"]],
        "winter": [["tune_terrain3d", "loam_season", 1], ["shoot", "winter"],
                   ["tune_terrain3d", "loam_season", 0]],
        "painted": [["paint", "set_control_base_id", 0, *square],
                    ["paint", "set_control_overlay_id", 1, *square],
                    ["paint", "set_control_blend", 0.4, *square], ["shoot", "painted"]],
        "marked": [["paint", "set_color", [1, 0, 0], *square],
                   ["paint", "set_control_hole", True, 80, 80, 12], ["shoot", "marked"]],
        "rays": [["rays", [[32, 32]]]],
        "stock": [["stock_terrain3d"], ["shoot", "stock"]],
    })
    pictures = {path.stem: read(path)[..., :3] for path in out.glob("*.png")}
    bakes = {name: unlit(loam.folder / name) for name in ("plain", "winter", "painted")}
    return results, pictures, bakes, read(loam.folder / "ground.png") / 6553.5 + 100


def test_the_import_is_quiet_and_fills_whole_regions(drawn):
    assert drawn[0]["complaints"] == [] and drawn[0]["import"] == {"regions": 4}


@pytest.mark.parametrize("name, part", [("plain", ()), ("winter", ()), ("painted", PAINTED)])
def test_the_picture_is_within_two_levels_of_the_bake(drawn, name, part):
    _, pictures, bakes, _ = drawn
    error = np.abs(pictures[name] - bakes[name])[part].mean()
    print(f"{name}: {error:.2f}")
    assert error < 2
    assert name == "plain" or np.abs(bakes[name] - bakes["plain"])[part].mean() > 8


def test_the_colour_map_holes_and_collision_still_work(drawn):
    results, pictures, _, metres = drawn
    marked = pictures["marked"][PAINTED]
    assert marked[..., 1:].max() < 3
    assert np.abs(marked[..., 0] - pictures["painted"][PAINTED][..., 0]).max() < 3
    assert (pictures["marked"][132:146, 132:146] == (255, 0, 255)).all()
    assert results["rays"] == pytest.approx([metres[64, 64]], abs=0.02)


def test_its_own_shader_draws_no_black_patches(drawn):
    assert drawn[1]["stock"][100:].max(axis=2).min() > 30
