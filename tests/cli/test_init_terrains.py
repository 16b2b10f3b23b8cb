"""`loam init` on the folders that terrain tools and engines leave."""
import shutil

import numpy as np
import pytest
from grids import LAND, cut, digits, exported, near
from pictures import noise, normals, read, write, write_material

SHAPE = (LAND - 200) / 3000
SLOPE = np.hypot(*np.gradient(SHAPE))
PICTURE = np.dstack([60 + 150 * SHAPE, 120 + 60 * SHAPE.T, 40 + 20 * SHAPE])
STEEP = np.clip((SLOPE / np.quantile(SLOPE, 0.7) - 1) * 5 + 0.5, 0, 1)
HIGH = np.clip((SHAPE - 0.7) * 10, 0, 1) * (1 - STEEP)
GREY = (120, 120, 120)


def sources(report):
    return [each.get("color", each["source"]) for each in report["materials"]]


@pytest.mark.parametrize("height, color, side", [
    ("height.png", "color.png", 65), ("height.png", "color.png", 64),
    ("Export/Canyon_Height.png", "Export/Canyon_Albedo.png", 64),
    ("Erosion_Out.png", "SatMap_Out.png", 64), ("dem.png", "images/satellite.jpg", 65),
    ("Height Map PNG.png", "Diffuse.png", 64), ("valley.png", "texture.png", 64)])
def test_a_terrains_own_pictures(loam, height, color, side):
    write(loam.folder / height, SHAPE[:side, :side] * 65535, np.uint16)
    write(loam.folder / color, PICTURE[:side, :side])
    flow = write((loam.folder / height).parent / "Erosion_Flow.png", STEEP * 65535, np.uint16)
    write_material(loam.folder / "materials/rock", GREY, 1, 16)
    report = loam.json("init", ".")
    assert (report["heightmap"], report["color_map"]) == (height, color)
    assert sources(report) == ["materials/rock"] and color not in report["unused"]
    loam("bake", "terrain.yaml", "--size", side, "--only", "color", "-o", ".baked")
    # The picture is met from afar; up close, the material's own detail shows.
    apart = read(loam.folder / ".baked/color.png")[:64, :64] - PICTURE[:64, :64]
    assert np.abs(apart.reshape(4, 16, 4, 16, 3).mean((1, 3))).mean() < 6
    flow = str(flow.relative_to(loam.folder))
    assert flow in report["unused"] and any(flow in note for note in report["notes"])


def test_an_island_tiles_and_is_still_a_terrain(loam):
    island = (1 - np.hypot(*np.mgrid[-1:1:64j, -1:1:64j]) * 1.3).clip(0)
    write(loam.folder / "a/Oahu_height.png", island * 65535, np.uint16)
    write(loam.folder / "a/Oahu_color.png", np.multiply.outer(island, (200, 250, 90)))
    write(loam.folder / "a/Oahu_normal.png", normals(island, 9))
    write(loam.folder / "b/scan_height.png", noise(64, 1) * 65535, np.uint16)
    write(loam.folder / "b/scan_color.png", np.multiply.outer(noise(64, 1), (200, 150, 90)))
    report = loam.json("init", ".")
    assert (report["heightmap"], report["color_map"]) == ("a/Oahu_height.png", "a/Oahu_color.png")
    assert sources(report) == ["b"] and "a/Oahu_normal.png" in report["unused"]
    assert "normal: height" in (loam.folder / "terrain.yaml").read_text()


def test_materials_alone_hold_no_heightmap(loam):
    write(loam.folder / "rock/height.png", noise(64, 1) * 65535, np.uint16)
    write(loam.folder / "rock/color.png", np.multiply.outer(noise(64, 1), GREY))
    assert "has no heightmap" in loam.fails("init", ".")
    (loam.folder / "height.res").write_bytes(b"RSRC" + bytes(99))
    assert "Godot resource" in loam.fails("init", ".")


@pytest.mark.parametrize("name, south_first", [("splat.png", False), ("Layers.tga", True)])
def test_a_splat_maps_channels_find_their_materials(loam, name, south_first):
    (SHAPE[::-1 if south_first else 1] * 65535).astype("<u2").tofile(loam.folder / "terrain.raw")
    weights = np.dstack([HIGH, STEEP, 1 - HIGH - STEEP])
    write(loam.folder / name, weights * 255)
    for kind in "grass", "rock", "snow", "bricks":
        write_material(loam.folder / kind, GREY, 1, 16)
    report = loam.json("init", ".", "--altitude", "200,3200")
    assert report["splat"] == [name] and sources(report) == ["snow", "rock", "grass", "bricks"]
    altitudes, painted, _ = exported(loam, "terrain.yaml")
    assert altitudes == near(LAND) and np.abs(painted[..., :3] - weights).mean() < 0.05


def test_masks_are_given_to_their_materials(loam):
    for x, y, tile in cut(np.dstack([SHAPE * 65535, HIGH * 255]), 2, 2, 1):
        write(loam.folder / f"Height/Out_y{1 - y}_x{x}.png", tile[..., 0], np.uint16)
        write(loam.folder / f"Masks/snow_y{1 - y}_x{x}.png", tile[..., 1])
    np.rint(STEEP * 255).astype("u1").tofile(loam.folder / "Masks/Cliffs.r8")
    for kind in "grass", "rock":
        write_material(loam.folder / kind, GREY, 1, 16)
    report = loam.json("init", ".")
    assert {each["kind"]: each.get("mask") for each in report["materials"]} == {
        "grass": None, "rock": "Masks/Cliffs.r8", "snow": "Masks/snow_y{y}_x{x}.png"}
    painted = exported(loam, "terrain.yaml")[1]
    assert report["unused"] == [] and np.abs(painted[..., 2] - HIGH).mean() < 0.02


def test_a_web_maps_tiles_and_bare_textures(loam):
    for x, y, tile in cut(digits((LAND[:64, :64] + 10000) * 10), 2, 2, 0):
        write(loam.folder / f"12/{654 + x}/{1583 + y}.png", tile)
    for name in "grass", "rock":
        write(loam.folder / f"textures/{name}.png", np.multiply.outer(noise(32, 1), (90, 150, 60)))
    write(loam.folder / "textures/rock_normal.png", normals(noise(32, 1), 2))
    report = loam.json("init", ".")
    assert sources(report) == ["textures/grass.png", "textures/rock.png"] and not report["unused"]
    assert exported(loam, "terrain.yaml")[0] == near(LAND[:64, :64])
    assert "encoding: terrain-rgb" in (loam.folder / "terrain.yaml").read_text()


def test_archives_and_editions_are_each_one_material(loam):
    write(loam.folder / "hills.png", SHAPE * 65535, np.uint16)
    for name in "Grass01", "Snow02":
        folder = write_material(loam.folder / name, GREY, 1, 16)
        shutil.make_archive(folder, "zip", folder)
    shutil.rmtree(loam.folder / "Snow02")
    for edition in "1K", "2K":
        write(loam.folder / f"Rock/{edition}/Rock_COL_{edition}.png", PICTURE)
        write(loam.folder / f"Rock/{edition}/Rock_DISP_{edition}.png", noise(64, 1) * 255)
    write(loam.folder / "Rock/Rock.png", PICTURE)
    report = loam.json("init", ".")
    assert sources(report) == ["Grass01", "Rock", "Snow02.zip"] and not report["color_map"]
    assert "Rock/Rock.png" in report["unused"]
    exported(loam, "terrain.yaml")


@pytest.mark.parametrize("folder, height, splat", [
    ("hterrain", "height.bin", "splat.png"), ("stride", "Heightmap.png", "Splatmap.png")])
def test_real_painted_terrains(loam, data, folder, height, splat):
    shutil.copytree(data / "splats" / folder, loam.folder / "in", copy_function=shutil.copyfile)
    (loam.folder / "in").chmod(0o755)
    report = loam.json("init", "in")
    assert (report["heightmap"], report["splat"], report["unused"]) == (height, [splat], [])


@pytest.mark.parametrize("height, prefix", [
    ("Rocky Hills Height Output.png", "Rocky Hills "), ("SnowyPeaks_heightmap.png", "SnowyPeaks_"),
    ("SandDunes.png", "SandDunes_"), ("River_Valley_heightmap.png", "River_Valley_"),
    ("Area_B.tif", "")])
def test_a_places_name_says_nothing_of_its_files(loam, height, prefix):
    write(loam.folder / height, SHAPE * 65535, np.uint16)
    write(loam.folder / "trees.png", STEEP * 65535, np.uint16)
    write(loam.folder / f"{prefix}A.png", normals(SHAPE, 9))
    write(loam.folder / f"{prefix}Bitmap.png", PICTURE)
    write(loam.folder / f"{prefix}flow.png", STEEP * 255)
    write(loam.folder / f"{prefix}Cliff_mask.png", STEEP * 255)
    report = loam.json("init", ".")
    assert (report["heightmap"], report["color_map"]) == (height, f"{prefix}Bitmap.png")
    assert {each["kind"]: each["mask"] for each in report["materials"] if "mask" in each} == {
        "rock": f"{prefix}Cliff_mask.png"}
    splat = write(loam.folder / f"{prefix}Splat.png", np.dstack([HIGH, STEEP, 1 - STEEP]) * 255)
    assert loam.json("init", ".", "--name", "b")["splat"] == [splat.name]


def test_a_grey_image_among_masks_is_no_material(loam):
    write(loam.folder / "height.png", SHAPE * 65535, np.uint16)
    write(loam.folder / "masks/snow.png", np.dstack([noise(64, 1) * 255] * 3))
    assert loam.json("init", ".")["materials"][-1]["mask"] == "masks/snow.png"


@pytest.mark.parametrize("pattern, step", [
    ("Terrain_({x}, {y}).png", 1), ("tile_{x}_{y}_height.png", 1), ("tile_{x}_{y}/height.png", 1),
    ("dgm1_32_{x}_{y}_1_nw.tif", 1), ("h_row{y}_col{x}.png", 1), ("h_x_{x}_y_{y}.png", 1),
    ("h_u{x}_v{y}.png", 1), ("Terrain_{x}_{y}-20240101.png", 1), ("{x}_{y}.tif", 1000)])
def test_tiles_are_joined_wherever_their_numbers_stand(loam, pattern, step):
    for x, y, tile in cut(SHAPE * 65535, 2, 2, 1):
        write(loam.folder / pattern.format(x=500 + x * step, y=4100 + y * step), tile, np.uint16)
    assert loam.json("init", ".", "--altitude", "200,3200")["heightmap"] == pattern
    assert exported(loam, "terrain.yaml")[0] == near(LAND)


def test_numbers_that_give_no_grid(loam):
    for x, y, tile in cut(SHAPE * 65535, 2, 2, 1):
        write(loam.folder / f"height.{1001 + x + 10 * y}.png", tile, np.uint16)
        write(loam.folder / f"rock_0{x}_{y + 1}K_color.png", PICTURE)
        write(loam.folder / f".far/t_{40 * x}_{y}.png", tile, np.uint16)
    report = loam.json("init", ".")
    assert len(sources(report)) == 2 and "numbered like it" in " ".join(report["warnings"])
    assert "is missing" in loam.fails("inspect", ".far/t_{x}_{y}.png")
