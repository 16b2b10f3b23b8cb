"""`loam demo`: the files it generates, what a second run does to them, and its pictures."""
import shutil
import struct

import numpy as np
import pytest
from pictures import read
from projects import contents

SIZE = 128
QUICK = ("demo", "--size", SIZE, "--no-pictures")
# Linear luminance, as measured for such ground outdoors.
ALBEDOS = {"Cobbles": (0.12, 0.3), "Rock": (0.12, 0.3), "Soil": (0.05, 0.15),
           "Grass": (0.1, 0.25), "Sand": (0.3, 0.5), "Snow": (0.75, 0.9)}
ROLES = ("Color", "NormalGL", "Roughness", "AmbientOcclusion", "Displacement")
FLAT = ("map", "closeup", "path")
RENDERED = ("hero", "island", "planet", "blocks", "boulders")


@pytest.fixture(scope="module")
def sources(module_loam):
    module_loam(*QUICK)
    return module_loam.folder / "loam-demo"


def read_map(sources, name, role):
    return read(sources / "materials" / name / f"{name}_{role}.png")


def step_across_edge(image, axis):
    """The mean step from the last line to the first, over the largest between other lines."""
    lines = np.moveaxis(image, axis, 0).reshape(image.shape[axis], -1)
    steps = np.abs(np.roll(lines, -1, 0) - lines).mean(axis=1)
    return steps[-1] / steps[:-1].max()


@pytest.mark.parametrize("name", ALBEDOS)
def test_every_map_tiles(sources, name):
    for role in ROLES:
        image = read_map(sources, name, role)
        assert image.shape[:2] == (SIZE, SIZE)
        assert max(step_across_edge(image, 0), step_across_edge(image, 1)) < 1.1, role


@pytest.mark.parametrize("name", ALBEDOS)
def test_albedo_is_plausible(sources, name):
    linear = (read_map(sources, name, "Color") / 255) ** 2.2
    least, most = ALBEDOS[name]
    assert least < (linear @ [0.2126, 0.7152, 0.0722]).mean() < most


@pytest.mark.parametrize("name", ALBEDOS)
def test_normals_are_opengl_and_follow_a_16_bit_height(sources, name):
    height = read_map(sources, name, "Displacement")
    normal = read_map(sources, name, "NormalGL")
    assert (height.min(), height.max()) == (0, 65535)
    assert len(np.unique(height)) > 4096
    falls_east = np.roll(height, 1, 1) - np.roll(height, -1, 1)
    falls_north = np.roll(height, -1, 0) - np.roll(height, 1, 0)
    assert np.corrcoef(falls_east.ravel(), normal[..., 0].ravel())[0, 1] > 0.9
    assert np.corrcoef(falls_north.ravel(), normal[..., 1].ravel())[0, 1] > 0.9


def test_the_island_has_sea_all_round_a_peak_and_a_path_on_land(sources):
    altitude = read(sources / "island.png") / 65535 * 200 - 20
    assert max(altitude[[0, -1]].max(), altitude[:, [0, -1]].max()) < -15
    assert 150 < altitude.max() < 180
    assert 0.3 < (altitude > 0).mean() < 0.6
    rows, columns = np.nonzero(read(sources / "island_path.png") > 64)
    assert len(rows) > 20
    assert altitude[rows // 2, columns // 2].min() > -1


def test_the_islands_scree_lies_below_its_rock(loam, sources):
    loam("bake", sources / "island.yaml", "--size", 256, "--only", "weights,altitude", "-o", "out")
    rock, scree, altitude = (read(loam.folder / f"out/{name}.png").squeeze() / 65535
                             for name in ("weight_rock", "weight_scree", "altitude"))
    south, east = np.gradient(altitude)
    step = np.round(np.stack([south, east]) / (np.hypot(south, east) + 1e-9)).astype(int)
    at = np.indices(rock.shape)
    above, below = ((scree * rock[tuple((at + way * step) % 256)]).sum() for way in (1, -1))
    assert 0.005 < scree.mean() < 0.05 and above > 1.5 * below


def test_the_planet_has_oceans_polar_land_and_no_seam(sources):
    planet = read(sources / "planet.png")
    land = planet > 65535 / 4
    assert land[[0, -1]].all()
    assert 0.25 < land[SIZE // 4:-SIZE // 4].mean() < 0.6
    assert step_across_edge(planet, 1) < 1.1


def test_the_blocks_are_a_whole_vox_file_with_six_colours(sources):
    vox = (sources / "blocks.vox").read_bytes()
    assert struct.unpack_from("<4sI4sII", vox) == (b"VOX ", 150, b"MAIN", 0, len(vox) - 20)
    size = struct.unpack_from("<3I", vox, vox.index(b"SIZE") + 12)
    start = vox.index(b"XYZI") + 16
    count, = struct.unpack_from("<I", vox, start - 4)
    voxels = np.frombuffer(vox, np.uint8, 4 * count, start).reshape(-1, 4)
    assert vox[start + 4 * count:][:4] == b"RGBA"
    assert (voxels[:, :3] < size).all()
    assert set(voxels[:, 3]) == {1, 2, 3, 4, 5, 6}


def test_a_second_run_keeps_edits_and_restores_what_is_missing(loam, sources):
    folder = shutil.copytree(sources, loam.folder / "my démo")
    (folder / "island.yaml").write_text("mine")
    (folder / "materials/Snow/Snow_Color.png").write_text("mine too")
    expected = contents(folder)
    (folder / "materials/Snow/Snow_Roughness.png").unlink()
    report = loam.json(*QUICK, "-o", "my démo")
    assert contents(folder) == expected
    assert report["written"] == ["my démo/materials/Snow/Snow_Roughness.png"]
    assert "--force" in report["notes"][0]


def test_force_gives_the_same_bytes_on_any_number_of_threads(loam, sources):
    folder = shutil.copytree(sources, loam.folder / "loam-demo")
    (folder / "island.yaml").write_text("mine")
    assert loam.json(*QUICK, "--force", "--threads", 5)["kept"] == []
    assert contents(folder) == contents(sources)


def test_a_file_in_the_folders_place_is_named(loam):
    (loam.folder / "taken").write_text("mine")
    assert "taken" in loam.fails(*QUICK, "-o", "taken")
    assert (loam.folder / "taken").read_text() == "mine"


def test_pictures_are_drawn_from_the_edited_recipe(loam, sources):
    folder = shutil.copytree(sources, loam.folder / "loam-demo")
    recipe = folder / "closeup.yaml"
    recipe.write_text(recipe.read_text().replace("materials/Snow", "'#ff0000'"))
    report = loam.json("demo", "--size", SIZE, "--no-render")
    assert report["pictures"] == [f"loam-demo/pictures/{name}.jpg" for name in FLAT]
    assert not report.get("warnings")
    red, green, _ = read(folder / "pictures/closeup.jpg")[-4:].mean(axis=(0, 1))
    assert red > green + 100


def test_a_broken_edit_is_reported_and_kept(loam, sources):
    folder = shutil.copytree(sources, loam.folder / "loam-demo")
    recipe = folder / "island.yaml"
    broken = recipe.read_text().replace("firmness:", "firmnes:")
    recipe.write_text(broken)
    message = loam.fails("demo", "--size", SIZE)
    assert "island.yaml" in message and "firmnes" in message
    assert recipe.read_text() == broken


def test_without_vulkan_the_flat_pictures_are_still_drawn(loam, sources):
    shutil.copytree(sources, loam.folder / "loam-demo")
    nowhere = str(loam.folder / "no-driver.json")
    report = loam.json("demo", "--size", SIZE,
                       env={"VK_ICD_FILENAMES": nowhere, "VK_DRIVER_FILES": nowhere})
    assert len(report["pictures"]) == len(FLAT)
    assert "no 3D pictures" in report["notes"][-1]
    left, right = np.hsplit(read(loam.folder / "loam-demo/pictures/closeup.jpg")[40:60, :, 1], 2)
    assert right[:, 5:].std() > 1.5 * left[:, 5:].std(), "settle keeps what a cross-fade loses"


def test_it_ends_with_3d_pictures(loam, sources):
    folder = shutil.copytree(sources, loam.folder / "loam-demo")
    report = loam.json("demo", "--size", SIZE)
    if "no 3D pictures" in report["notes"][-1]:
        pytest.skip(report["notes"][-1])
    assert not report.get("warnings")
    assert report["pictures"][len(FLAT):] == [f"loam-demo/pictures/{name}.jpg" for name in RENDERED]
    for name in RENDERED:
        red, green, blue = np.moveaxis(read(folder / f"pictures/{name}.jpg"), 2, 0)
        assert ((green > red) & (green > blue + 10)).mean() > 0.02, f"no grass in {name}"
