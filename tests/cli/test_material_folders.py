"""Materials as vendors and engines pack and name them."""
import shutil
import struct
import zipfile

import numpy as np
import pytest
from grids import near, program
from pictures import noise, normals, read, write, write_material
from PIL import Image

HEIGHT = noise(64, 1)
COLOR = np.multiply.outer(0.6 + 0.4 * HEIGHT, (190, 120, 60))
NORMAL = normals(HEIGHT, 3)


def inspect(loam, path="m"):
    report = loam.json("inspect", path)
    return report, {finding["code"]: finding["text"] for finding in report["findings"]}


def tiled(loam, material, name):
    loam("tile", material, "--tiling", "repeat", "--only", name, "-o", "out")
    return read(loam.folder / f"out/{name}.png")


@pytest.mark.parametrize("color, normal, height", [
    ("bricks_albedo", "bricks_normal", "bricks_depth"), ("x_col", "x_nrm", "x_dsp"),
    ("colormap", "normalmap", "heightmap"), ("rockcolor", "rocknormal", "rockheightmap"),
    ("leather_02_coll1_1k", "leather_02_nor_gl_1k", "leather_02_disp_1k")])
def test_names_of_maps(loam, color, normal, height):
    for name, values in (color, COLOR), (normal, NORMAL), (height, HEIGHT * 255):
        write(loam.folder / f"m/{name}.png", values)
    assert inspect(loam)[0]["maps"] == {"color": color + ".png", "normal": normal + ".png",
                                        "height": height + ".png"}


@pytest.mark.parametrize("values", [HEIGHT, 1 - HEIGHT])
def test_a_depth_runs_as_the_normals_do(loam, values):
    for name, pixels in ("color", COLOR), ("normal", NORMAL), ("depth", values * 255):
        write(loam.folder / f"m/b_{name}.png", pixels)
    assert "fits the normal map" in inspect(loam)[1]["depth-direction"]
    assert tiled(loam, "m", "height") / 65535 == near(HEIGHT, 0.01)


def test_every_image_is_used_or_named(loam):
    write(loam.folder / "m/r_Color.png", COLOR)
    write(loam.folder / "m/r_Color.webp", COLOR[::-1])
    write(loam.folder / "m/r_Opacity.png", HEIGHT)
    Image.fromarray(np.rint(NORMAL).astype("u1")).save(loam.folder / "m/r_NormalGL.webp",
                                                       lossless=True)
    (loam.folder / "m/r_Displacement.psd").write_bytes(b"8BPS\0\1" + bytes(40))
    report, found = inspect(loam)
    assert report["maps"] == {"color": "r_Color.png", "normal": "r_NormalGL.webp"}
    assert "r_Displacement.psd: is a Photoshop document" in found["map-unreadable"]
    assert found["maps-unused"].endswith("not used: r_Color.webp, r_Opacity.png")
    assert tiled(loam, "m", "normal") == near(NORMAL, 2)


@pytest.mark.parametrize("red, blue", [(255, 0), (255, 255), (0, 0), (None, None)])
def test_normals_with_x_in_alpha(loam, red, blue):
    x, y = NORMAL[..., 0], NORMAL[..., 1]
    write(loam.folder / "m/a_color.png", COLOR)
    write(loam.folder / "m/a_normal.png",
          np.dstack([y if red is None else 0 * y + red, y, y if blue is None else 0 * y + blue, x]))
    assert "alpha" in inspect(loam)[1]["normal-encoding"]
    assert tiled(loam, "m", "normal") == near(NORMAL, 2)


def test_a_roughness_in_a_normal_maps_alpha_is_not_x(loam):
    write(loam.folder / "m/a_albedo_bump.png", np.dstack([COLOR, HEIGHT * 255]))
    write(loam.folder / "m/a_normal_roughness.png", np.dstack([NORMAL, noise(64, 2) * 255]))
    assert set(inspect(loam)[0]["maps"]) == {"color", "height", "normal", "roughness"}
    assert tiled(loam, "m", "normal") == near(NORMAL, 2)


def test_a_normal_map_is_derived_from_the_height(loam):
    write(loam.folder / "m/a_color.png", COLOR)
    write(loam.folder / "m/a_height.png", HEIGHT * 65535, np.uint16)
    assert "`normal: height`" in inspect(loam)[1]["normal-missing"]
    (loam.folder / "a.yaml").write_text(
        "loam: 1\ncanvas: {width: 1}\n"
        "layers: [{material: {source: m, normal: height}, repeat: 1, tiling: repeat}]")
    assert "flat" not in loam("bake", "a.yaml", "--size", 64, "--only", "normal", "-o", "o").stderr
    derived = read(loam.folder / "o/normal.png")
    for axis in 0, 1:
        assert np.corrcoef(derived[..., axis].flat, NORMAL[..., axis].flat)[0, 1] > 0.98
    assert 25 < derived[..., :2].std() < 40


@pytest.mark.parametrize("inner", ["{}", "textures/{}", "Rock/2K/{}", "Rock\\REGULAR\\1K\\{}"])
def test_an_archive_is_read_in_place(loam, inner):
    source = write_material(loam.folder / "Rock", (120, 120, 120), 1)
    with zipfile.ZipFile(loam.folder / "Rock.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in source.iterdir():
            archive.writestr(inner.format(path.name), path.read_bytes())
            archive.writestr("__MACOSX/._" + path.name, "")
        archive.writestr("../outside_Color.png", "")
    assert np.array_equal(tiled(loam, "Rock.zip", "orm"), tiled(loam, "Rock", "orm"))
    assert len(inspect(loam, "Rock.zip")[0]["maps"]) == 5
    assert {path.name for path in loam.folder.iterdir()} == {"Rock", "Rock.zip", "out"}


def test_a_real_download_in_its_archive(loam, data):
    """Its normal map has DWA compression, which OpenEXR reads only from a named file."""
    source = data / "materials/rock_wall_10_1k"
    shutil.make_archive(loam.folder / "wall", "zip", source)
    (loam.folder / "temporary").mkdir()
    packed = loam.json("inspect", "wall.zip", env={"TMPDIR": "temporary"})
    assert packed["normal_tilt"] == loam.json("inspect", source)["normal_tilt"]
    assert not list((loam.folder / "temporary").iterdir())


def test_the_largest_edition_in_a_vendors_folder(loam):
    write(loam.folder / "m/Rock01_Preview1.png", COLOR[:16, :16])
    for edition, step in ("1K", 2), ("2K", 1):
        write(loam.folder / f"m/{edition}/Rock01_COL_{edition}.png", COLOR[::step, ::step])
        write(loam.folder / f"m/{edition}/Rock01_NRM_{edition}.png", NORMAL[::step, ::step])
    assert inspect(loam)[0]["maps"] == {"color": "2K/Rock01_COL_2K.png",
                                        "normal": "2K/Rock01_NRM_2K.png"}


@pytest.mark.parametrize("kind, channels", [
    ("rgb", 4), ("bc1", 3), ("bc2", 4), ("bc3", 4), ("bc4", 1), ("bc5", 2)])
def test_dds_as_nvidias_tools_write_and_read_it(loam, root, kind, channels):
    pixels = np.dstack([255 * noise(64, seed, 9)[:37, :53] for seed in range(4)])
    write(loam.folder / "in.png", pixels)
    program("nvcompress", "-fast", "-nocuda", *["-alpha"] * (channels == 4), "-" + kind, "in.png",
            "a.dds", cwd=loam.folder)
    program("nvdecompress", "a.dds", cwd=loam.folder)
    expected = read(loam.folder / "a.tga")
    for c in range(channels):
        loam("blend", "#000000", "#ffffff", "--mask", "a.dds", "--channel", "rgba"[c], "--method",
             "linear", "--save-shares", "-o", "out")
        share = read(loam.folder / "out/share_1.png")
        assert share * (255 / (65535 if share.max() > 255 else 255)) == near(expected[..., c], 1.01)


def test_a_dds_material(loam):
    for name, pixels, kind in ("color", COLOR, "-bc1"), ("normal", NORMAL, "-bc5"):
        write(loam.folder / "in.png", pixels)
        (loam.folder / "m").mkdir(exist_ok=True)
        program("nvcompress", "-nocuda", kind, "in.png", f"m/a_{name}.dds", cwd=loam.folder)
    assert np.abs(tiled(loam, "m", "color") - COLOR).mean() < 3
    assert np.abs(tiled(loam, "m", "normal") - NORMAL).mean() < 3

    # One that is not read leaves the rest of the material as it was.
    header = (loam.folder / "m/a_color.dds").read_bytes()[:128].replace(b"DXT1", b"DX10")
    (loam.folder / "m/a_normal.dds").write_bytes(header + struct.pack("<5I", 98, 3, 0, 1, 0))
    assert "BC7" in inspect(loam)[1]["map-unreadable"]
    (loam.folder / "m/a_color.dds").write_bytes((loam.folder / "m/a_color.dds").read_bytes()[:900])
    assert "again" in loam.fails("inspect", "m")


def test_a_softness_that_does_nothing_is_pointed_out(loam, materials):
    def said(*flags):
        return loam("blend", *materials[:2], "--weights", "1,1", *flags, "-o", "out").stderr

    message = said("--softness", "0.05,1")
    assert f"softness of {materials[1]} does nothing" in message
    assert f"that of {materials[0]}" in message
    assert "nothing" not in said("--softness", "0.5") + said("--softness", "1,1")
    assert f"softness of {materials[0]}" in said("--softness", "0.05,1", "--firmness", "0,1")


def test_a_size_that_crops_the_materials_is_pointed_out(loam, materials):
    def said(*flags):
        return loam("blend", *materials[:2], "--weights", "1,1", *flags, "-o", "out").stderr

    assert "--repeat 16" in said("--size", 16)
    assert "--repeat" not in said("--size", 16, "--repeat", 16) + said("--size", 128) + said()


@pytest.mark.parametrize("name, order", [
    ("ao_rough_metal", "orm"), ("RoughnessMetallicAO", "rmo"), ("Metal_Rough_AO", "mro")])
def test_a_packed_map_that_spells_out_its_channels(loam, name, order):
    values = {"o": 200, "r": 100, "m": 30}
    write(loam.folder / "m/a_color.png", COLOR)
    write(loam.folder / f"m/a_{name}.png", np.ones((64, 64, 1)) * [values[c] for c in order])
    assert tiled(loam, "m", "orm")[0, 0] == near([200, 100, 30], 1)


@pytest.mark.parametrize("pixels, warned", [
    (NORMAL, True), (np.multiply.outer(HEIGHT, (255, 0, 0)), False),
    (np.multiply.outer(HEIGHT, (255, 255, 255)), False)])
def test_a_coloured_map_with_a_grey_maps_name_is_pointed_out(loam, pixels, warned):
    write(loam.folder / "m/a_color.png", COLOR)
    write(loam.folder / "m/a_bump.png", pixels)
    assert ("map-colored" in inspect(loam)[1]) == warned


def test_the_colour_is_the_image_that_the_maps_are_named_after(loam):
    for name, pixels in ("rock", COLOR), ("rock_n", NORMAL), ("rock_s", HEIGHT * 255):
        write(loam.folder / f"m/{name}.png", pixels)
    assert inspect(loam)[0]["maps"] == {"color": "rock.png", "normal": "rock_n.png"}
