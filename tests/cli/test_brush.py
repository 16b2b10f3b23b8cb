"""The brush of `loam view`, on an X server of its own, and the files that it saves."""
import json

import numpy as np
import pytest
import shading
from drawing import from_above, render
from pictures import read, write
from test_rule_program import baked, generate, weights, with_values, write_recipe
from windows import open_window

SIZE = 256  # pixels over 64 m
RECIPE = """\
# My valley\r
loam: 1\r
terrain: {heightmap: ramp.png, width: 64, altitude: [0, 8]}   # a ramp\r
\r
layers:\r
  - {name: rock, material: "#0000ff"}\r
  - {name: moss, material: "#00ff00", amount: 0}\r
  - {name: path, material: "#ff0000", amount: 0}  # only where it is painted"""
NAMED = RECIPE + '\r\nstrokes: "r.strokes.json"\r\n'
VIEW = [*from_above(64, SIZE), "--debug", "color", "--samples", 1]
ROCK, MOSS, PATH = (0, 0, 255), (0, 255, 0), (255, 0, 0)
DAB = {"layer": "moss", "radius": 4, "points": [[56, 8]]}


@pytest.fixture
def folder(loam):
    write(loam.folder / "ramp.png", [np.linspace(0, 65535, 65)] * 65, np.uint16)
    (loam.folder / "r.yaml").write_bytes(RECIPE.encode())
    return loam.folder


def view(loam):
    return open_window(loam.command("view", "r.yaml", *VIEW), loam.folder, SIZE)


def shows(window, x, y, color):
    window.until(lambda: np.abs(window.grab()[y, x] - color).max() < 8)


def take_brush(window):
    shows(window, 250, 100, ROCK)
    window.do("search", "--name", "loam view", "windowfocus", "--sync", "type", "b")


def drag(window, *pixels):
    moves = [word for x, y in pixels[1:] for word in ("mousemove", x, y)]
    window.do("mousemove", *pixels[0], "mousedown", 1, *moves, "mouseup", 1, "mousemove", 250, 230)


def leave(window):
    window.do("key", "Escape")
    assert window.process.wait(timeout=120) == 0, window.log.read_text()


def save_strokes(folder, *strokes, version=1):
    (folder / "r.strokes.json").write_text(
        json.dumps({"loam_strokes": version, "strokes": strokes}))


def saved_strokes(path):
    return json.loads(path.read_text())["strokes"]


def bake(loam):
    loam("bake", "r.yaml", "--size", SIZE, "--only", "color", "-o", "baked")
    return read(loam.folder / "baked" / "color.png")[..., :3].astype(int)


def test_what_is_painted_and_saved_is_in_a_bake_and_after_a_restart(loam, folder):
    with view(loam) as window:
        take_brush(window)
        drag(window, (40, 100), (120, 100), (200, 100))
        shows(window, 160, 100, PATH)
        drag(window, (40, 130), (200, 130))
        shows(window, 160, 130, PATH)
        window.do("key", "ctrl+z")
        shows(window, 160, 130, ROCK)
        window.do("key", "ctrl+y")
        shows(window, 160, 130, PATH)
        window.do("key", "ctrl+z", "type", "x")
        drag(window, (80, 80), (80, 120))
        shows(window, 80, 100, ROCK)

        # A road of moss, picked in the panel.
        window.do("mousemove", 30, 32, "click", 1, "type", "xr===")
        for pixel in (30, 200), (128, 160), (226, 200):
            drag(window, pixel)
        window.do("key", "Return")
        shows(window, 226, 200, MOSS)

        # Nothing is saved yet, and an edit to the recipe loses nothing.
        assert not (folder / "r.strokes.json").exists()
        (folder / "r.yaml").write_bytes(RECIPE.replace("#0000ff", "#000080").encode())
        shows(window, 250, 100, (0, 0, 128))
        (folder / "r.yaml").write_bytes(RECIPE.encode())
        shows(window, 250, 100, ROCK)
        shows(window, 160, 100, PATH)
        window.do("key", "ctrl+s", "type", "b")
        window.says("saved 3 strokes")
        assert (folder / "r.yaml").read_bytes() == NAMED.encode()
        fresh = render(loam, "r.yaml", *VIEW)
        window.shows(fresh)
        leave(window)

    colors = bake(loam)
    for x, y, color in [(160, 100, PATH), (80, 100, ROCK), (160, 130, ROCK), (30, 200, MOSS),
                        (128, 160, MOSS), (226, 200, MOSS), (128, 200, ROCK)]:
        assert tuple(colors[y, x]) == color
    first = saved_strokes(folder / "r.strokes.json")[0]
    assert first["points"][0] == pytest.approx([10.125, 25.125], abs=0.02)
    assert (np.abs(colors - fresh).max(axis=2) > 128).mean() < 0.001
    with view(loam) as window:
        window.shows(fresh)


def test_no_change_on_disk_and_no_failed_save_loses_a_stroke(loam, folder, monkeypatch):
    file, spare = folder / "r.strokes.json", folder / "spare"
    spare.mkdir()
    monkeypatch.setenv("TMPDIR", str(spare))
    (folder / "r.yaml").write_bytes(NAMED.encode())
    save_strokes(folder)
    with view(loam) as window:
        take_brush(window)
        drag(window, (100, 100))
        shows(window, 100, 100, PATH)
        # Someone else's strokes are kept, even on a layer that this recipe lacks.
        save_strokes(folder, DAB, {**DAB, "layer": "gone"})
        window.do("key", "ctrl+s")
        window.says("saved 3 strokes")
        shows(window, 224, 32, MOSS)
        window.says("no layer 'gone'")
        # S flies too, but not while it is being let go after Ctrl.
        window.do("key", "ctrl+z", "keydown", "ctrl", "keydown", "s", "keyup", "ctrl", "sleep", 0.3,
                  "keyup", "s")
        window.says("saved 2 strokes")
        shows(window, 100, 100, ROCK)

        drag(window, (100, 150))
        shows(window, 100, 150, PATH)
        file.write_text("<<<<<<< a merge")
        window.do("key", "ctrl+s")
        window.until(window.is_red)
        leave(window)
    assert file.read_text() == "<<<<<<< a merge"
    rescued = saved_strokes(spare / "r.strokes.json")
    assert [stroke["layer"] for stroke in rescued] == ["moss", "gone", "path"]
    assert str(spare) in window.log.read_text()


@pytest.mark.parametrize("encoding, end", [("utf-16-le", "\r\n"), ("utf-16-be", "\r")])
def test_a_save_keeps_a_cropped_recipes_encoding_and_line_ends(loam, folder, encoding, end):
    name = "vall\u00e9e \u8c37 \U0001f332"
    text = "\ufeff" + RECIPE.replace("width: 64", "width: 128, crop: [32, 16, 64, 64]")
    text = text.replace("\r\n", end)
    (folder / f"{name}.yaml").write_bytes(text.encode(encoding))
    with open_window(loam.command("view", f"{name}.yaml", *VIEW), folder, SIZE) as window:
        take_brush(window)
        drag(window, (100, 100))
        shows(window, 100, 100, PATH)
        leave(window)
    text += f'{end}strokes: "{name}.strokes.json"{end}'
    assert (folder / f"{name}.yaml").read_bytes() == text.encode(encoding)
    points = saved_strokes(folder / f"{name}.strokes.json")[0]["points"]
    assert points == [pytest.approx([32 + 25.125, 16 + 25.125], abs=0.02)]


def test_a_crop_moves_no_stroke(loam, folder):
    save_strokes(folder, {**DAB, "points": [[30, 20]]},
                 {"layer": "path", "radius": 2, "road": True, "points": [[0, 30], [64, 40]]})
    (folder / "r.yaml").write_bytes(NAMED.encode())
    whole = bake(loam)
    (folder / "r.yaml").write_bytes(NAMED.replace("width", "crop: [16, 8, 32, 32], width").encode())
    loam("bake", "r.yaml", "--size", SIZE // 2, "--only", "color", "-o", "part")
    assert np.abs(read(folder / "part/color.png")[..., :3] - whole[32:160, 64:192]).max() <= 1


def test_tiles_are_baked_again_when_a_stroke_changes(loam, folder):
    (folder / "r.yaml").write_bytes(NAMED.encode())
    for radius, said in (4, "4 baked"), (4, "4 kept"), (5, "4 baked"):
        save_strokes(folder, {**DAB, "radius": radius})
        assert said in loam("bake", "r.yaml", "--size", 32, "--tile", 16, "--resume", "--only",
                            "color", "-o", "tiles").stderr


def test_closing_the_window_saves_beside_a_file_that_is_in_the_way(loam, folder):
    (folder / "r.strokes.json").write_text("mine")
    with view(loam) as window:
        take_brush(window)
        drag(window, (100, 100))
        shows(window, 100, 100, PATH)
        leave(window)
    assert (folder / "r.strokes.json").read_text() == "mine"
    assert tuple(bake(loam)[100, 100]) == PATH


def test_an_export_has_the_strokes(loam, folder):
    (folder / "r.yaml").write_bytes(NAMED.encode())
    save_strokes(folder, DAB)
    loam("export", "r.yaml", "--for", "splat", "-o", "splat")
    moss = read(min(folder.glob("splat/splat*.png")))[..., 1] / 255
    assert moss.mean() * 64 * 64 == pytest.approx(np.pi * 16, rel=0.06)


@pytest.mark.parametrize("target, remedy", [("splat", "--weights live"), ("terrain3d", "over")])
def test_an_export_names_the_layers_that_are_too_narrow_for_it(loam, folder, target, remedy):
    road = "where: {line: {points: [[0, 9], [64, 9]], below: 0.25}}}  #"
    (folder / "r.yaml").write_bytes(NAMED.replace("amount: 0}  #", road).encode())
    save_strokes(folder, DAB, {**DAB, "layer": "rock", "radius": 0.1})
    notes = loam.json("export", "r.yaml", "--for", target, "-o", "out")["notes"]
    rock, path = [note for note in notes if "a texel of the weights is 1 m" in note]
    assert rock.startswith("rock") and "0.2 m" in rock and remedy in rock
    assert path.startswith("path") and "0.5 m" in path


@shading.needs_runner
@pytest.mark.parametrize("mode", ["rules", "live"])
def test_a_shader_draws_a_footpath_and_a_road_on_36_km_as_a_bake_does(loam, mode):
    """The road cuts the paint before it, and the paint after it covers the road."""
    write_recipe(loam, "strokes: r.strokes.json\ncanvas: {width: 36000}", "", "amount: 0",
                 "amount: 0")
    path = {"layer": "l1", "radius": 0.6, "softness": 0.5}
    save_strokes(loam.folder, {**path, "points": [[8990, 4988], [8994, 5012]]},
                 {"layer": "l2", "radius": 3, "softness": 0.2, "road": True,
                  "points": [[1000, 4000], [9000, 5000], [30000, 9000]]},
                 {**path, "points": [[9008, 4988], [9004, 5012]]})
    drawn = weights(generate(loam, "--weights", mode)[0], shading.grid(128, 32, (8984, 4984)))
    expected = baked(loam, 3, "--region", "8984,4984,32,32")
    assert expected[60, 32, 2] == 1 == expected[67, 87, 1] and expected[30, 26, 1] > 0.9
    assert np.abs(drawn - expected).mean() < 0.006


@shading.needs_runner
def test_a_shader_draws_the_strokes_of_each_layer_and_roads_over_a_splat(loam):
    write_recipe(loam, "strokes: r.strokes.json\nstacking: splat\ncanvas: {width: 64}", "",
                 "amount: 0", "amount: 0")
    save_strokes(loam.folder, {"layer": "l1", "radius": 6, "points": [[8, 8], [30, 14]]},
                 {"layer": "l2", "radius": 4, "points": [[50, 50], [30, 40], [30, 56]]},
                 {"layer": "l2", "radius": 2, "road": True, "points": [[2, 40], [60, 10]]})
    folder = generate(loam, "--parameters")[0]
    assert [it["key"] for it in shading.manifest(folder)["parameters"]].count("amount") == 3
    drawn = weights(with_values(folder), shading.grid(128, 64))
    assert np.abs(drawn - baked(loam, 3)).mean() < 0.004


def test_what_a_shader_cannot_do_with_strokes_is_said_once(loam):
    write_recipe(loam, "strokes: r.strokes.json\nblend: {method: laplacian, mask_levels: mip}\n"
                 "canvas: {width: 64}", "", "amount: 0")
    save_strokes(loam.folder, *({"layer": "l1", "radius": 2, "road": True,
                                 "points": [[2, y], [60, y]]} for y in (10, 30)))
    for mode, words in ("rules", "use ramp"), ("vertex", "its rule is not drawn"):
        said = loam.json("shader", "r.yaml", "--lang", "glsl", "--weights", mode, "--map-size", 16,
                         "-o", mode)["warnings"]
        assert sum(words in text for text in said) == 1


@pytest.mark.parametrize("stroke, version, words", [
    (DAB, 2, "version 2"),
    ({**DAB, "radios": 1}, 1, "radios"),
    ({**DAB, "points": [[1]]}, 1, "stroke 1: point 1"),
    ({**DAB, "opacity": 30}, 1, "from 0 to 1"),
])
def test_a_bad_file_of_strokes_is_an_error(loam, folder, stroke, version, words):
    (folder / "r.yaml").write_bytes(NAMED.encode())
    save_strokes(folder, stroke, version=version)
    assert words in loam.fails("bake", "r.yaml", "-o", "baked")
