"""`loam view`, on an X server of its own."""
import json

import numpy as np
import pytest
import random_recipes
from drawing import from_above, render, write_ruled_terraces
from pictures import read, write
from windows import open_window

SIZE = 192
RECIPE = """\
loam: 1
terrain: {heightmap: ramp.png, width: 64, altitude: [0, 32]}
layers:
  - {name: rock, material: "#0000ff"}
  - name: snow
    material: "#00ff00"
    where:
      altitude: {above: 24, fade: 8, breakup: 3, size: 20, season: -16}
      slope: {below: 30, fade: 20}
  - {name: path, material: "#ffffff", where: {noise: {above: 0.7, fade: 0.1, size: 30}}}
"""
VIEW = [*from_above(64, SIZE), "--debug", "color", "--samples", 1]


@pytest.fixture
def folder(loam):
    write(loam.folder / "ramp.png", [np.linspace(0, 65535, 65)] * 65, np.uint16)
    (loam.folder / "r.yaml").write_text(RECIPE)
    return loam.folder


@pytest.fixture
def window(loam, folder):
    with open_window(loam.command("view", "r.yaml", "--json", *VIEW), folder, SIZE) as opened:
        yield opened


def test_the_window_follows_edits_keys_and_clicks(loam, folder, window):
    first = render(loam, "r.yaml", *VIEW)
    window.shows(first)
    window.do("search", "--name", "loam view", "windowfocus", "--sync")

    window.do("mousemove", 48, 96, "click", 1)
    window.says("share")

    # The shader moves the snow line to where the library would bake it.
    winter = render(loam, "r.yaml", *VIEW, "--season", 0.6)
    assert np.abs(winter - first).mean() > 20
    window.do("type", "]" * 12)
    window.shows(winter)

    (folder / "r.yaml").write_text(RECIPE.replace("fade: 8", "fase: 8"))
    window.says("r.yaml:8:")
    window.until(window.is_red)
    window.shows(winter, first_row=100)

    (folder / "r.yaml").write_text(RECIPE.replace("#0000ff", "#ff0080"))
    window.shows(render(loam, "r.yaml", *VIEW, "--season", 0.6))

    write(folder / "ramp.png", [np.linspace(65535, 0, 65)] * 65, np.uint16)
    mirrored = render(loam, "r.yaml", *VIEW, "--season", 0.6)
    window.shows(mirrored)

    window.do("type", "m")
    window.says("with linear")
    window.do("type", "v")
    window.until(lambda: np.abs(window.grab() - (128, 128, 255)).max() <= 2)

    window.do("mousedown", 1, "mousemove_relative", 40, 0, "mouseup", 1, "click", 4, "type", "c")
    window.says("--distance 29335.4 --heading 10.0 --pitch 90.0")
    window.do("keydown", "d", "sleep", 0.3, "keyup", "d")
    window.until(lambda: (window.grab() == 39).all(axis=2).any())

    window.do("key", "Escape")
    output, _ = window.process.communicate(timeout=60)
    assert window.process.returncode == 0
    click, = json.loads(output)["clicks"]  # the validation layer would have written here too
    assert click["at"] == pytest.approx([16.17, 32.17], abs=0.2)
    assert click["altitude"] == pytest.approx(8.08, abs=0.1)
    assert click["slope"] == pytest.approx(26.57, abs=0.1)
    assert sum(layer["weight"] for layer in click["layers"]) == pytest.approx(1)
    assert "snow" not in [layer["name"] for layer in click["layers"]]


def test_the_season_moves_curves_and_groups_on_voxels(loam, folder, window):
    window.shows(render(loam, "r.yaml", *VIEW))
    window.do("search", "--name", "loam view", "windowfocus", "--sync")
    layers = "".join(f"  - {{{layer}}}\n" for layer in write_ruled_terraces(folder))
    (folder / "r.yaml").write_text(
        f"loam: 1\nvoxels: {{file: blocks.vox, size: 8}}\nblend: linear\nlayers:\n{layers}"
        .replace("2.5, fade: 2", "20, fade: 16").replace("season: -1,", "season: -8,"))
    first, winter = (render(loam, "r.yaml", *VIEW, "--season", season) for season in (0, 0.6))
    assert np.abs(winter - first).mean() > 5
    window.shows(first)
    window.do("type", "]" * 12)
    window.shows(winter)


def test_random_rules_follow_the_season_as_their_bake_does(loam, folder, window):
    """Seeds with groups and paint, and with splat weights."""
    window.shows(render(loam, "r.yaml", *VIEW))
    window.do("search", "--name", "loam view", "windowfocus", "--sync")
    window.do("type", "]" * 12)
    for seed in 0, 1, 3:
        random_recipes.write_recipe(folder, seed)
        loam("bake", "r.yaml", "--size", SIZE, "--season", 0.6, "--only", "color", "-o", "baked")
        baked = read(folder / "baked" / "color.png")[:-16, :, :3]
        window.until(lambda: np.abs(window.grab() - baked).mean() < 1)


def test_without_a_display_it_points_to_render(loam, folder):
    env = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "SDL_VIDEODRIVER": "x11"}
    assert "loam render" in loam.fails("view", "r.yaml", env=env)


def test_a_recipe_that_starts_broken_is_an_error(loam, folder):
    (folder / "r.yaml").write_text(RECIPE.replace("fade: 8", "fase: 8"))
    assert "r.yaml:8:" in loam.fails("view", "r.yaml")
