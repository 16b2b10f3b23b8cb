"""What Godot draws of an export, in each renderer. One run of Godot serves many tests."""
import re
import shutil

import godot
import numpy as np
import pytest
from conftest import ROOT, Loam, unlit
from pictures import noise, read, to_light, write
from projects import write_project

pytestmark = pytest.mark.skipif(not godot.PROGRAM, reason="there is no godot on the PATH")

PIXELS = 256
MATERIAL = "res://land/loam_material.tres"
WHOLE = ["from_above", 0, 0, 64, PIXELS]
PLACES = [[0.1, 0.1], [63.9, 63.9], [20.125, 41.375], [47.375, 9.125]]
PLANET = """loam: 1
planet: {heightmap: globe.png, altitude: [0, 1], radius: 30}
layers:
  - {material: materials/red, repeat: 16, tiling: repeat}
  - {material: materials/green, repeat: 16, tiling: repeat, where: {altitude: {above: 0.5}}}
"""


def manual_shader(index):
    manual = (ROOT / "docs/engines/godot.md").read_text()
    return re.findall(r"```glsl\n(.*?)```", manual, re.DOTALL)[index]


@pytest.fixture(scope="module")
def project(tmp_path_factory, materials):
    """Sources and bakes, and a project beside them that holds only what Loam wrote."""
    loam = Loam(tmp_path_factory.mktemp("godot"))
    recipe = write_project(loam.folder, materials)
    project = godot.make_project(loam.folder / "project")
    small = ["--map-size", 256]
    loam("export", recipe, "--for", "godot", "--size", 257, *small, "-o", project / "land")
    loam("export", recipe, "--for", "godot", "--region", "16,24,32,32", "--size", 129, *small,
         "--compress", "-o", project / "part")
    write(loam.folder / "globe.png", 65535 * noise(64, 2, 8)[:32], np.uint16)
    (loam.folder / "planet.yaml").write_text(PLANET)
    loam("shader", "planet.yaml", "--lang", "godot", "--format", "godot", *small,
         "-o", project / "planet")
    loam("shader", "--lang", "godot", "-o", project / "library")
    for index, name in enumerate(["alone", "pages"]):
        (project / f"library/{name}.gdshader").write_text(manual_shader(index))
    for name, flags in {"plain": [], "winter": ["--season", 1], "part": ["--region", "16,24,32,32"],
                        "tinted": ["--tint", "#ff8040,#e0ffc0,#ffffff"]}.items():
        loam("bake", recipe, "--size", PIXELS, "--backend", "cpu", *flags, "-o", name)
    return project


@pytest.fixture(scope="module", params=godot.RENDERERS)
def drawn(request, project):
    out = project.parent / request.param
    far = ["look", [32, 170, 140], [32, 110, 32], 160, 120]
    results = godot.probe(project, out, request.param, {
        "plain": [["open", "res://land/terrain.tscn"], WHOLE, ["shoot", "plain"]],
        "lit": [["shoot", "lit", [1, 1, 0.5]]],
        "rays": [["rays", PLACES + [[64.5, 32]]]],
        "uniforms": [["uniforms", MATERIAL]],
        "winter": [["tune", MATERIAL, "loam_season", 1], ["shoot", "winter"],
                   ["tune", MATERIAL, "loam_season", 0]],
        "tinted": [["tint", MATERIAL, "loam_rock_tint", "#ff8040"], ["shoot", "tinted"],
                   ["tint", MATERIAL, "loam_rock_tint", "#ffffff"]],
        "view": [["tune", MATERIAL, "loam_view", 9], ["shoot", "view", [0, -1, 0.1]],
                 ["tune", MATERIAL, "loam_view", 0]],
        "fine": [far, ["detail", 0], ["shoot", "fine"]],
        "coarse": [["detail", 1], ["shoot", "coarse"]],
        "moved": [["place", [500, -30, 70], [0.2, 1, 0]], WHOLE, ["shoot", "moved"]],
        "chunk": [["chunk", "res://land/ground/x1_y0.res"]],
    })
    return {**results, "out": out}


@pytest.fixture(scope="module")
def others(project):
    """Each of these is another shader to compile, so they take the quickest renderer alone."""
    out = project.parent / "others"
    results = godot.probe(project, out, "gl_compatibility", {
        "part": [["open", "res://part/terrain.tscn"], ["from_above", 0, 0, 32, PIXELS],
                 ["shoot", "part"]],
        "planet": [["sphere", "res://planet/loam_material.tres", 30],
                   ["from_above", -16, -16, 32, 128], ["shoot", "planet"],
                   ["place", [0, 0, 0], [0, 1.5, 0]], ["from_above", -16, -16, 32, 128],
                   ["shoot", "turned"], ["from_above", -16, -16, 32, 128, True],
                   ["shoot", "watched"]],
        "library": [["plane", "res://library/alone.gdshader", 8], ["from_above", 0, 0, 8, 16],
                    ["shoot", "alone"], ["plane", "res://library/pages.gdshader", 8],
                    ["shoot", "pages"]],
        "preview": [["open", "res://land/preview.tscn"], ["wait", 2]],
    })
    assert results["complaints"] == []
    return {"out": out}


def picture(drawn, name):
    return read(drawn["out"] / f"{name}.png")[..., :3]


def baked(drawn, name):
    return unlit(drawn["out"].parent / name)


def difference(a, b):
    return np.abs(a - b).mean()


def test_godot_has_no_complaint(drawn):
    assert drawn["complaints"] == []


@pytest.mark.parametrize("name, bake", [("plain", "plain"), ("moved", "plain"),
                                        ("winter", "winter"), ("tinted", "tinted")])
def test_the_terrain_is_within_two_levels_of_the_bake(drawn, name, bake):
    error = difference(picture(drawn, name), baked(drawn, bake))
    print(f"{drawn['out'].name} {name}: {error:.2f}")
    assert error < 2
    assert bake == "plain" or difference(baked(drawn, bake), baked(drawn, "plain")) > 4


def test_a_debug_view_shows_whatever_the_light(drawn):
    assert difference(picture(drawn, "view"), read(drawn["out"].parent / "plain/color.png")) < 2


def test_a_compressed_region_starts_at_the_origin(others):
    assert difference(picture(others, "part"), baked(others, "part")) < 4


def test_the_light_falls_on_the_grounds_slopes(drawn):
    metres = read(drawn["out"].parent / "hills.png") / 65535 * 20
    south, east = (np.kron(rise, np.ones((4, 4)))[2:258, 2:258] for rise in np.gradient(metres))
    facing = np.maximum(1 - east - 0.5 * south, 0) / np.sqrt(1 + east ** 2 + south ** 2)
    light = to_light(picture(drawn, "lit")).sum(2) / to_light(picture(drawn, "view")).sum(2)
    # Over 2 m, the materials' own bumps average out.
    means = [each.reshape(32, 8, 32, 8).mean(axis=(1, 3)).ravel() for each in (facing, light)]
    assert np.corrcoef(*means)[0, 1] > 0.97


def test_a_ray_hits_the_ground_at_its_altitude(drawn):
    loam = Loam(drawn["out"].parent)
    for (x, z), hit in zip(PLACES, drawn["rays"]):
        loam("export", "world.yaml", "--for", "terrain3d", "--region", f"{x},{z},0.1,0.1",
             "--size", 2, "--texture-size", 4, "-o", "spot")
        metres = np.fromfile(loam.folder / "spot/height.raw", "<f4")[0]
        assert hit == pytest.approx(metres, abs=0.03)
    assert drawn["rays"][-1] is None


def test_the_inspector_has_each_layers_parameters(drawn):
    by_name = {it["name"]: it for it in drawn["uniforms"]}
    names = list(by_name)
    color, hint_range, hint_enum = 20, 1, 2
    for layer in "rock", "grass", "snow":
        assert names[names.index(f"layer_{layer}") + 1].startswith(f"loam_{layer}_")
        assert by_name[f"loam_{layer}_tint"]["type"] == color
        assert by_name[f"loam_{layer}_repeat"]["hint"] == hint_range
    assert by_name["loam_view"]["hint"] == hint_enum


def test_distant_chunks_have_fewer_triangles_and_the_same_picture(drawn):
    assert drawn["coarse"] < drawn["fine"] / 4
    assert difference(picture(drawn, "coarse"), picture(drawn, "fine")) < 1.5


def test_every_level_covers_the_chunk_and_keeps_its_whole_border(drawn):
    chunk = drawn["chunk"]
    places = np.reshape(chunk["positions"], (-1, 3))
    assert len(chunk["levels"]) > 3 and (np.diff(chunk["errors"]) > 0).all()
    assert (np.reshape(chunk["normals"], (-1, 3))[:, 1] > 0.1).all()
    borders = []
    for level in chunk["levels"]:
        corners = np.reshape(level, (-1, 3))
        a, b, c = np.moveaxis(places[corners], 1, 0)
        areas = np.cross(c - a, b - a)[:, 1] / 2
        assert (areas > 0).all() and areas.sum() == pytest.approx(32 * 32)
        edges = {(row[k - 1], row[k]) for row in corners.tolist() for k in range(3)}
        borders.append({edge for edge in edges if edge[::-1] not in edges})
    assert len(borders[0]) == 4 * 128 and all(border == borders[0] for border in borders)


def test_a_planets_textures_turn_with_it(others):
    assert difference(picture(others, "turned"), picture(others, "planet")) < 0.5
    assert difference(picture(others, "watched"), picture(others, "planet")) > 10


def test_the_manuals_uses_of_the_library_draw(others):
    """With no textures bound, each read gives white."""
    alone = picture(others, "alone").mean(axis=(0, 1))
    assert alone.min() > 250
    assert picture(others, "pages").min() > 250


def test_the_folder_can_be_moved_and_packed_by_selected_scenes(project):
    """Godot's editor reads the folder in one place first, and keeps notes of it."""
    packed = godot.make_project(project.parent / "packed")
    shutil.copytree(project / "land", packed / "land")
    assert godot.run(packed, "--headless", "--import") == []
    (packed / "levels").mkdir()
    (packed / "land").rename(packed / "levels/first one")
    scene = "res://levels/first one/terrain.tscn"
    (packed / "export_presets.cfg").write_text(
        f'[preset.0]\nname="Game"\nplatform="Linux"\nrunnable=true\nexport_filter="scenes"\n'
        f'export_files=PackedStringArray("{scene}")\ninclude_filter=""\nexclude_filter=""\n'
        "[preset.0.options]\nbinary_format/embed_pck=false\n")
    assert godot.run(packed, "--headless", "--export-pack", "Game", "game.pck") == []
    shutil.rmtree(packed / "levels")
    out = packed / "gl_compatibility"
    results = godot.probe(packed, out, "gl_compatibility", {
        "plain": [["open", scene], WHOLE, ["shoot", "plain"]], "rays": [["rays", PLACES]]},
        "--main-pack", "game.pck")
    assert results["complaints"] == [] and None not in results["rays"]
    expected = unlit(project.parent / "plain")
    assert difference(read(out / "plain.png")[..., :3], expected) < 2


KINDS = ["terrain --rebase", "canvas --weights vertex", "terrain --weights given --parameters",
         "terrain --format godot --weights live", "terrain --format godot --method laplacian",
         "terrain --format godot --weights splat --trilinear --compact --method height",
         "planet --format godot --weights live", "voxels --format godot", "canvas --format godot"]


def test_every_kind_of_material_passes_godots_compiler(loam):
    project = godot.make_project(loam.folder)
    for index, kind in enumerate(KINDS):
        recipe, *flags = kind.split()
        loam("shader", ROOT / f"tests/promises/formats/1/{recipe}.yaml", "--lang", "godot",
             "--map-size", 8, *flags, "-o", f"m{index}")
    loam("export", ROOT / "tests/promises/formats/1/terrain.yaml", "--for", "godot", "--weights",
         "live", "--size", 9, "--map-size", 8, "-o", f"m{len(KINDS)}")
    results = godot.probe(project, project / "out", "forward_plus", {
        kind: [["compiled", f"res://m{index}/loam_material.gdshader"]]
        for index, kind in enumerate([*KINDS, "scene"])}, "--headless")
    assert results.pop("complaints") == [] and min(results.values()) > 5


def test_a_road_on_a_real_terrain_is_crisp(loam):
    heightmap = ROOT.parent / "shared/data/heightmaps/bigtujunga.tif"
    if not heightmap.exists():
        pytest.skip("the sample data is not there")
    (loam.folder / "road.yaml").write_text(f"""loam: 1
terrain: {{heightmap: {heightmap}}}
layers:
  - material: '#000000'
  - material: '#ffffff'
    where: {{line: {{points: [[1500, 2000], [9000, 9000], [9000, 12000], [9000, 15000],
                            [9000, 18000]], below: 3, fade: 0.2}}}}
""")
    project = godot.make_project(loam.folder / "project")
    loam("export", "road.yaml", "--for", "godot", "--size", 65, "--map-size", 64,
         "-o", project / "land")
    results = godot.probe(project, loam.folder / "out", "gl_compatibility", {
        "road": [["open", "res://land/terrain.tscn"], ["place", [0, -1500, 0], [0, 0, 0]],
                 ["from_above", 8984, 13484, 32, PIXELS, True], ["shoot", "road"]]})
    across = to_light(read(loam.folder / "out/road.png")[..., :3]).mean(axis=(0, 2))
    assert results["complaints"] == []
    assert across.sum() * 32 / PIXELS == pytest.approx(6, abs=0.2)
    assert ((across > 0.05) & (across < 0.95)).sum() * 32 / PIXELS < 0.8
