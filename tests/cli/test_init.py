import re
import shutil

import numpy as np
import pytest
from pictures import noise, read, write, write_hills, write_material

GREY = (120, 120, 120)


def kinds(report):
    return {each.get("color", each["source"]): each["kind"] for each in report["materials"]}


def coverage(loam, recipe):
    """By layer. The recipe must load without a warning."""
    report = loam.json("bake", recipe, "--size", 64, "--only", "color", "-o", ".baked")
    assert not report.get("warnings")
    return {layer["name"]: layer["coverage"] for layer in report["layers"]}


def test_materials_are_told_by_name_and_then_by_colour(loam, tmp_path):
    named = {"a/b/grassy_cobblestone": "paving", "rock_wall": "wall", "RedSandstone": "rock",
             "aerial_grass_rock": "grass", "coast_sand": "sand", "brown_mud": "soil",
             "FreshSnow": "snow", "pumice": "rock"}
    coloured = {"Ground1": ((90, 60, 45), "soil"), "Ground2": ((230, 195, 150), "sand"),
                "scan3": ((90, 140, 50), "grass"), "scan4": ((245, 250, 255), "snow")}
    for name in named:
        write_material(tmp_path / "in" / name, GREY, 1, 16)
    for name, (color, _) in coloured.items():
        write_material(tmp_path / "in" / name, color, 1, 16)
    write_hills(tmp_path / "in/maps/valley.png")
    report = loam.json("init", "in")
    expected = {**named, **{name: kind for name, (_, kind) in coloured.items()}}
    assert kinds(report) == expected and report["heightmap"] == "maps/valley.png"
    for name, kind in expected.items():
        assert any(note.startswith(f"{name}: taken as {kind}") for note in report["notes"])
    found = coverage(loam, "in/terrain.yaml")
    assert "paving" not in found and min(found.values()) > 0

    # The layers that were left in comments work once they are given a mask.
    recipe = tmp_path / "in/terrain.yaml"
    recipe.write_text(re.sub(r"(?m)^  # ", "  ", recipe.read_text()))
    write(tmp_path / "in/path.png", np.full((4, 4), 128))
    assert coverage(loam, recipe)["paving"] == pytest.approx(0.25, abs=0.01)


def test_the_same_rules_suit_a_hillock_and_a_range(loam, tmp_path):
    for name in "soil", "grass", "rock", "snow":
        write_material(tmp_path / name, GREY, 1, 16)
    write_hills(tmp_path / "hills.png", 129)
    loam("init", ".", "--name", "a.yaml", "--width", 200, "--altitude", "5,15")
    loam("init", ".", "--name", "b.yaml", "--width", 20000, "--altitude", "800,6000")
    low, high = coverage(loam, "a.yaml"), coverage(loam, "b.yaml")
    assert low == pytest.approx(high, abs=0.05) and min(low.values()) > 0.03


def test_an_islands_sea_does_not_turn_its_land_to_rock(loam, tmp_path):
    for name in "grass", "rock", "sand":
        write_material(tmp_path / name, GREY, 1, 16)
    inland = 1 - np.hypot(*np.mgrid[-1:1:129j, -1:1:129j]) / 0.55
    write(tmp_path / "isle.png", (inland * (0.5 + 0.5 * noise(129, 1, 9))).clip(0) * 65535,
          np.uint16)
    loam("init", ".", "--altitude", "-1,40")
    found = coverage(loam, "terrain.yaml")
    assert found["sand"] > 0.7 and found["grass"] > 1.5 * found["rock"] > 0.03


def test_what_the_heightmap_does_not_say_is_written_down(loam, tmp_path):
    write(tmp_path / "hills.png", 9000 + 30000 * noise(65, 1), np.uint16)
    report = loam.json("init", ".")
    assert "flat colours" in report["warnings"][0]
    text = (tmp_path / "terrain.yaml").read_text()
    for key in "width", "altitude":
        guess = re.search(f"`({key}: .*?)`", " ".join(report["notes"]))[1]
        assert re.search(re.escape(guess) + " +# a guess", text)
    assert "does not say" not in loam("inspect", "terrain.yaml").stderr


def test_a_recipe_is_never_overwritten(loam, tmp_path):
    write_hills(tmp_path / "hills.png")
    (tmp_path / "terrain.yaml").write_text("mine")
    assert "--name" in loam.fails("init", ".")
    assert (tmp_path / "terrain.yaml").read_text() == "mine"


@pytest.mark.parametrize("name", ["it's: [é] & *rock", "#aabbcc", "- true", "no\nbreak: 1"])
def test_file_names_stay_text(loam, tmp_path, name):
    shutil.move(write_material(tmp_path / "rock", GREY, 1, 16), tmp_path / name)
    write_hills(tmp_path / "höhe #1's.png")
    report = loam.json("init", ".")
    if "\n" in name:
        assert "rename" in report["warnings"][0]
        assert "break:" not in (tmp_path / "terrain.yaml").read_text(encoding="utf-8")
    else:
        assert kinds(report) == {name: "rock"}
        loam("bake", "terrain.yaml", "--size", 32, "-o", "out")
        assert (tmp_path / "out/normal.png").is_file()


def test_downloads_unpacked_into_one_folder(loam, tmp_path):
    for name in "Grass001", "Grass002", "Rock7":
        shutil.copytree(write_material(tmp_path / name, GREY, 1, 16), tmp_path / "in",
                        dirs_exist_ok=True)
    write_hills(tmp_path / "in/hills_heightmap.png")
    report = loam.json("init", "in")
    assert report["heightmap"] == "hills_heightmap.png"
    assert kinds(report) == {"Grass001_Color.png": "grass", "Grass002_Color.png": "grass",
                             "Rock7_Color.png": "rock"}
    assert list(coverage(loam, "in/terrain.yaml")) == ["grass", "grass 2", "rock", "outcrops"]


def test_the_heightmap_is_told_from_masks_outputs_and_a_broken_material(loam, tmp_path):
    for x in 0, 1:
        write(tmp_path / f"tiles/land_x{x}_y0.png", noise(66, 1)[:33, 33 * x:][:, :33] * 65535,
              np.uint16)
    write_hills(tmp_path / "flow_mask.png", 129)
    write(tmp_path / "road.png", np.full((4, 4), 51))
    write_material(tmp_path / "cobbles", GREY, 1, 16)
    write_material(tmp_path / "soil", GREY, 1, 16)
    (write_material(tmp_path / "snow", GREY, 1, 16) / "snow_Color.png").write_bytes(b"half")
    (tmp_path / "loop").symlink_to(".")
    first = loam.json("init", ".")
    assert first["heightmap"] == "tiles/land_x{x}_y{y}.png"
    assert "snow_Color.png" in first["warnings"][0]
    assert coverage(loam, "terrain.yaml") == pytest.approx({"soil": 0.8, "paving": 0.2}, abs=0.01)
    loam("export", "terrain.yaml", "--for", "splat", "-o", "exported")
    again = loam.json("init", ".", "--name", "again.yaml")
    assert (again["heightmap"], kinds(again)) == (first["heightmap"], kinds(first))
    assert loam.json("init", ".", "--name", "b.yaml", "--heightmap",
                     "./flow_mask.png")["heightmap"] == "flow_mask.png"


def test_a_missing_or_shapeless_heightmap_is_explained(loam, tmp_path):
    assert "--heightmap" in loam.fails("init", ".")
    assert "nowhere" in loam.fails("init", "nowhere")
    (noise(33, 1)[:17] * 65535).astype("<u2").tofile(tmp_path / "land.r16")
    assert "--raw-size" in loam.fails("init", ".")
    assert not (tmp_path / "terrain.yaml").exists()
    loam("init", ".", "--raw-size", "33x17", "--raw-type", "uint16le")
    assert loam.json("export", "terrain.yaml", "--for", "splat", "-o", "out")["samples"] == [33, 17]


def test_a_new_user_goes_from_downloads_to_every_engine(loam, tmp_path, data):
    shutil.copytree(data / "materials", tmp_path / "in", copy_function=shutil.copyfile)
    (tmp_path / "in").chmod(0o755)
    shutil.copyfile(data / "heightmaps/bigtujunga.tif", tmp_path / "in/bigtujunga.tif")
    report = loam.json("init", "in")
    assert list(kinds(report).values()) == ["grass", "soil", "sand", "paving", "rock", "snow",
                                            "paving", "wall"]
    recipe = report["recipe"]
    for target in "terrain3d", "unity", "unreal", "gltf", "splat":
        # One whole export is enough for the time it takes.
        part = ["--region", "17000,3000,2000,2000"] if target != "splat" else ["--size", 100]
        plan = loam.json("export", recipe, "--for", target, *part, "--texture-size", 32,
                         "-o", target)
        # Terrain3D alone cannot hold the recipe's mixes.
        lost = ["a sample holds 2 layers" in text for text in plan.get("warnings", [])]
        assert lost == [True] * (target == "terrain3d") and plan["altitude"][1] > 2000
    weights = np.dstack([read(tmp_path / f"splat/splat_{i}.png") for i in (0, 1)])
    shares = weights.mean(axis=(0, 1))[:len(plan["layers"])] / 255
    assert 0.01 < shares.min() and shares.max() < 0.45
    loam("render", recipe, "--size", 160, "--samples", 1, "--pitch", 90, "--distance", 20000,
         "--haze", 0, "-o", "view.png")
    picture = read(tmp_path / "view.png")
    green = (picture[..., 1] > picture[..., 0]) & (picture[..., 1] > picture[..., 2])
    assert 0.15 < green.mean() < 0.85
