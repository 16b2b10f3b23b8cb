"""The files for Godot, and the other engines' arrays and wrappers. tests/engines runs them."""
import json
import re
import struct

import numpy as np
import pytest
import shading
from pictures import noise, read, write, write_material
from projects import RECIPE, contents, write_project

SMALL = ["--map-size", 16]


def slices(path):
    """Of a .ctexarray: each one's width, height, levels, format and bytes."""
    data = path.read_bytes()
    assert data[:8] == b"GSTL\1\0\0\0"
    count, = struct.unpack_from("<I", data, 8)
    size = (len(data) - 36) // count
    return [(*struct.unpack_from("<4xHHII", data, at), data[at + 16:at + size])
            for at in range(36, len(data), size)]


@pytest.mark.parametrize("flags, godot_format, dxgi", [([], 5, 28), (["--compress"], 19, 77)])
def test_whole_arrays_hold_their_slices_with_loams_mips(loam, materials, flags, godot_format, dxgi):
    recipe = write_project(loam.folder, materials)
    common = [recipe, *SMALL, "--parameters", *flags]
    for_godot = loam.json("shader", *common, "--lang", "godot", "--format", "godot", "-o", "g")
    for_hlsl = loam.json("shader", *common, "--lang", "hlsl", "--format", "dds", "-o", "h")
    for ours, entry in zip(for_godot["textures"], for_hlsl["textures"], strict=True):
        parts = [(loam.folder / "h" / it["files"][0]).read_bytes()[128:] for it in entry["slices"]]
        plain = entry["encoding"] == "rgba8"
        shape = entry["width"], entry["height"], entry["levels"] - 1, 5 if plain else godot_format
        assert slices(loam.folder / "g" / ours["file"]) == [(*shape, part) for part in parts]
        whole = (loam.folder / "h" / entry["file"]).read_bytes()
        parts *= 2 if len(parts) == 1 else 1
        assert whole[84:88] == b"DX10" and whole[148:] == b"".join(parts)
        assert struct.unpack_from("<I", whole, 28) == (entry["levels"],)
        assert struct.unpack_from("<4I", whole, 128) == (
            (28 if plain else dxgi) + entry["srgb"], 3, 0, len(parts))
    assert ("Unreal" in str(for_hlsl.get("warnings"))) == bool(flags)
    assert ["phones" in text for text in for_godot.get("warnings", [])] == [True] * len(flags)


def test_the_scene_needs_only_files_beside_it_and_its_size_is_told(loam, materials):
    recipe = write_project(loam.folder, materials)
    done = loam("export", recipe, "--for", "godot", "--size", 200, *SMALL, "-o", "out")
    files = contents(loam.folder / "out")
    plan = json.loads(files["export.json"])
    assert sorted(plan["files"]) == sorted(files)
    needed = {path for name in ("terrain.tscn", "preview.tscn", "loam_material.tres")
              for path in re.findall(r'path="(.*?)"', files[name].decode())}
    assert {name for name in files if name.endswith((".res", ".ctexarray"))} < needed < set(files)
    assert "ground/x1_y1.res" in needed and b"#include" not in files["loam_material.gdshader"]
    loam("export", recipe, "--for", "godot", "--size", 200, *SMALL, "--compress", "-o", "small")
    saved = sum(len(data) - (loam.folder / "small" / name).stat().st_size
                for name, data in files.items() if name.startswith("textures"))
    assert plan["compression_saves"] == saved > 0
    total = sum(map(len, files.values()))
    assert f"{total / 1e6:.1f} MB; --compress would save {saved / 1e6:.1f} MB" in done.stderr


def test_the_manifest_says_how_to_make_the_folder_again(loam, materials):
    write_project(loam.folder / "game/my land", materials)
    loam("export", "world.yaml", "--for", "godot", "--size", 9, *SMALL, "--compress", "-q",
         "-o", "../levels/one/", cwd=loam.folder / "game/my land")
    folder = loam.folder / "game/levels/one"
    before = contents(folder)
    source = shading.manifest(folder)["source"]
    assert source["recipe"] == "../../my land/world.yaml"
    loam(*source["arguments"], "-o", folder, folder / source["recipe"])
    assert contents(folder) == before


@pytest.mark.parametrize("language", ["godot", "hlsl"])
def test_a_layers_name_stays_text_in_every_engines_files(loam, materials, language):
    name = "x'); OS.kill(1) ]#%s $m é"
    recipe = write_project(loam.folder, materials, RECIPE.replace("grass", f'"{name}"'))
    made = loam.json("shader", recipe, "--lang", language, "--weights", "given", *SMALL,
                     "--format", language.replace("hlsl", "dds"), "-o", "out")
    for file in made["code"]:
        assert "kill(" not in re.sub("//.*", "", (loam.folder / "out" / file).read_text("ascii"))


def test_blocks_that_do_not_fit_are_warned_of(loam, tmp_path):
    write_material(tmp_path / "odd", (200, 120, 60), 1, 30)
    (tmp_path / "w.yaml").write_text("loam: 1\ncanvas: {width: 4, depth: 4}\nlayers:\n"
                                     "- material: odd\n")
    for command in (["shader", "--lang", "glsl"], ["export", "--for", "splat", "--size", 9],
                    ["bake", "--size", 30]):
        size = ["--texture-size", 30] if command[0] == "export" else []
        made = loam.json(*command, "w.yaml", *size, "--format", "dds", "--compress", "-o", "out")
        assert "whole blocks" in str(made["warnings"]), command


def control_words(loam, plan):
    return np.fromfile(loam.folder / "out/control.raw", "<u4").reshape(plan["map_size"][::-1])


def test_terrain3d_never_gets_a_layer_wholly_over_itself(loam, tmp_path):
    write(tmp_path / "ground.png", 65535 * noise(64, 1, 8), np.uint16)
    (tmp_path / "w.yaml").write_text(
        "loam: 1\nterrain: {heightmap: ground.png, width: 63, altitude: [0, 9]}\nlayers:\n" +
        "".join(f"- {{name: l{i}, material: '#808080', where: {{altitude: {{above: {2 * i}}}}}}}\n"
                for i in range(4)))
    words = control_words(loam, loam.json("export", "w.yaml", "--for", "terrain3d", "-o", "out"))
    alone = words >> 27 == words >> 22 & 31
    assert alone.any() and not (words[alone] >> 14 & 255).any()


def test_terrain3d_fills_whole_regions_from_a_heightmap_of_one_more(loam, tmp_path):
    heights = read(write(tmp_path / "ground.png", 65535 * noise(1025, 1, 99), np.uint16))
    (tmp_path / "w.yaml").write_text("loam: 1\nterrain: {heightmap: ground.png, width: 1024, "
                                     "altitude: [0, 65.535]}\nlayers:\n- material: '#808080'\n")
    plan = loam.json("export", "w.yaml", "--for", "terrain3d", "-o", "out")
    assert (plan["map_size"], plan["region_size"], plan["spacing"]) == ([1024, 1024], 256, [1, 1])
    assert not (control_words(loam, plan) & 4).any() and "last 1 m" in str(plan["notes"])
    metres = np.fromfile(tmp_path / "out/height.raw", "<f4").reshape(1024, 1024)
    assert np.abs(metres - heights[:-1, :-1] / 1000).max() < 1e-3


def test_terrain3d_paints_what_lies_under_the_live_layers(loam, tmp_path):
    (tmp_path / "w.yaml").write_text(
        "loam: 1\ncanvas: {width: 63, depth: 63}\nlayers:\n- {name: a, material: '#808080'}\n"
        "- {name: live, material: '#ffffff', amount: 0.9, over: true}\n"
        "- {name: b, material: '#000000', amount: 0.2}\n")
    plan = loam.json("export", "w.yaml", "--for", "terrain3d", "--size", 64, "-o", "out")
    assert [layer["id"] for layer in plan["layers"]] == [0, -1, 1]
    assert set(control_words(loam, plan).ravel()) in ({1 << 22 | 51 << 14}, {1 << 27 | 204 << 14})


def test_terrain3d_keeps_the_cover_that_was_solved_under_the_live_layers(loam, tmp_path):
    (tmp_path / "w.yaml").write_text(
        "loam: 1\ncanvas: {width: 63, depth: 63}\nlayers:\n- {name: a, material: '#808080'}\n"
        "- {name: b, material: '#000000', cover: 0.1}\n"
        "- {name: live, material: '#ffffff', amount: 0.5, over: true}\n")
    plan = loam.json("export", "w.yaml", "--for", "terrain3d", "--size", 64, "-o", "out")
    assert set(control_words(loam, plan).ravel()) in ({1 << 22 | 51 << 14}, {1 << 27 | 204 << 14})


@pytest.mark.parametrize("over", [False, True])
def test_terrain3d_warns_of_the_weight_that_it_drops_until_over_keeps_it(loam, tmp_path, over):
    (tmp_path / "w.yaml").write_text(
        "loam: 1\ncanvas: {width: 63, depth: 63}\nlayers:\n- {name: a, material: '#808080'}\n"
        "- {name: b, material: '#000000', amount: 0.5}\n"
        f"- {{name: c, material: '#ffffff', amount: 0.2, over: {str(over).lower()}}}\n")
    said = loam("export", "w.yaml", "--for", "terrain3d", "--size", 64, "-o", "out").stderr
    assert ("warning" in said) != over
    assert over or "'c' covers 0.0% in place of 20.0%: give the last layers `over: true`" in said


def test_terrain3d_leaves_the_strokes_of_a_live_layer_out_of_its_painting(loam, tmp_path):
    (tmp_path / "s.json").write_text(
        '{"loam_strokes": 1, "strokes": [{"layer": "live", "radius": 20, "points": [[30, 30]]}]}')
    text = ("loam: 1\ncanvas: {width: 63, depth: 63}\nlayers:\n- {name: a, material: '#808080'}\n"
            "- {name: b, material: '#000000', amount: 0.25}\n"
            "- {name: live, material: '#ffffff', amount: 0.5, over: true}\n")
    words = []
    for extra in ("", "strokes: s.json\n"):
        (tmp_path / "w.yaml").write_text(text + extra)
        plan = loam.json("export", "w.yaml", "--for", "terrain3d", "--size", 64, "-o", "out")
        words.append(control_words(loam, plan))
    assert (words[0] == words[1]).all()


@pytest.mark.parametrize("command, status, cause", [
    ("export --for godot --format dds", 1, "own formats"),
    ("export --for godot --tile 33", 1, "chunks"),
    ("export --for godot --size 5000", 1, "4097"),
    ("export --for terrain3d --weights live", 1, "over: true"),
    ("export --for unity --quality low", 1, "loam shader"),
    ("shader --lang glsl --format godot", 2, "--lang godot"),
])
def test_mistakes_are_named_and_nothing_is_written(loam, materials, command, status, cause):
    recipe = write_project(loam.folder, materials)
    assert cause in loam.fails(*command.split(), recipe, "-o", "out", status=status)
    assert not (loam.folder / "out").exists() or not contents(loam.folder / "out")
