"""Heightmaps, masks and splat maps as other programs write them."""
import struct
import zipfile

import numpy as np
import pytest
import tifffile
from grids import (LAND, cut, digits, exported, ground, near, program, write_asc, write_recipe)
from pictures import exr_header, noise, read, write
from PIL import Image

ENCODED = {"terrain-rgb": digits((LAND + 10000) * 10), "terrarium": digits((LAND + 32768) * 256)}
SHAPE = (LAND - 200) / 3000


@pytest.mark.parametrize("encoding", ENCODED)
@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.webp"])
def test_altitudes_encoded_as_colours(loam, encoding, name):
    Image.fromarray(ENCODED[encoding].astype("u1")).save(loam.folder / name, lossless=True)
    altitudes, said = ground(loam, f"heightmap: {name}")
    assert altitudes == near(LAND) and f"`encoding: {encoding}`" in said
    assert loam.json("inspect", name)["encoding"] == encoding
    red, said = ground(loam, f"heightmap: {name}, encoding: plain, scale: 1")
    assert red == near(ENCODED[encoding][..., 0]) and "digits" not in said


def test_lowland_is_decoded_though_its_red_never_changes(loam):
    for values in digits((LAND / 100 + 10000) * 10), digits((LAND / 100 + 32768) * 256):
        write(loam.folder / "a.png", values)
        assert ground(loam, "heightmap: a.png")[0] == near(LAND / 100, 0.06)


def test_sixteen_bits_in_red_and_green(loam):
    write(loam.folder / "a.png", digits(np.rint(SHAPE * 65535) * 256))
    assert ground(loam, "heightmap: a.png, altitude: [200, 3200]")[0] == near(LAND)


def test_a_coloured_picture_is_not_taken_for_digits(loam):
    write(loam.folder / "a.png", np.dstack([100 + 50 * noise(65, seed) for seed in range(3)]))
    said = ground(loam, "heightmap: a.png")[1]
    assert "channels differ" in said and "digits" not in said


def write_exr(folder, channels):
    """OpenEXR's own tool compresses and tiles it."""
    names, side = sorted(channels), len(LAND)
    header = exr_header(side, 0, dict.fromkeys(names, 1), kind=2)
    rows = [struct.pack("<2i", y, 4 * side * len(names)) +
            b"".join(channels[name][y].astype("<f4").tobytes() for name in names)
            for y in range(side)]
    starts = len(header) + 8 * side + len(rows[0]) * np.arange(side)
    (folder / "plain").write_bytes(header + starts.astype("<u8").tobytes() + b"".join(rows))
    program("exrmaketiled", "plain", "a.exr", cwd=folder)


@pytest.mark.parametrize("height, others", [
    ("height", ["debris", "mask"]), ("height.Y", ["debris.Y", "mask.Y"]),
    ("Height", ["R", "G", "B"])])
def test_the_height_among_named_channels(loam, height, others):
    write_exr(loam.folder, {height: LAND, **dict.fromkeys(others, SHAPE.T)})
    altitudes, said = ground(loam, "heightmap: a.exr")
    assert altitudes == near(LAND) and f"`channel: {height}`" in said
    other = others[0].split(".")[0]
    assert ground(loam, f"heightmap: a.exr, channel: {other}, scale: 1")[0] == near(SHAPE.T, 1e-3)
    assert height in loam.fails("inspect", write_recipe(loam, "heightmap: a.exr, channel: snow"))


@pytest.mark.parametrize("channel", "RG")
def test_the_height_in_one_colour(loam, channel):
    write_exr(loam.folder, {name: LAND * (name == channel) for name in "RGB"})
    assert loam.json("init", ".")["heightmap"] == "a.exr"
    assert exported(loam, "terrain.yaml")[0] == near(LAND)


def write_holed_geotiff(folder):
    holed = LAND.copy()
    holed[20:24, 30:35] = -9999
    write_asc(folder / "holed.asc", holed)
    program("gdal_translate", "-a_srs", "EPSG:32611", "holed.asc", "holed.tif", cwd=folder)


@pytest.mark.parametrize("options", [
    "-ot Float32", "-ot Int16", "-ot UInt16 -co TILED=YES -co INTERLEAVE=BAND",
    "mask YES", "mask NO"])
def test_a_geotiffs_own_voids(loam, options):
    write_holed_geotiff(loam.folder)
    masked = options.startswith("mask")
    program("gdalwarp", "-dstalpha", "-dstnodata", "None", *([] if masked else options.split()),
            "holed.tif", "alpha.tif" if masked else "a.tif", cwd=loam.folder)
    if masked:
        program("gdal_translate", "-b", 1, "-mask", 2, "--config", "GDAL_TIFF_INTERNAL_MASK",
                options.split()[1], "alpha.tif", "a.tif", cwd=loam.folder)
    report = loam.json("inspect", "a.tif")
    assert (report["voids"], report["altitude"]) == (20, [200, 3200])
    assert ground(loam, "heightmap: a.tif, nodata: -1")[0].min() == 0


def test_an_alpha_that_is_another_map_makes_no_voids(loam):
    grey = np.rint(SHAPE * 255)
    write(loam.folder / "map.png", np.dstack([grey, 255 * (SHAPE.T > 0.5)]))
    write(loam.folder / "cut.png", np.dstack([grey * (SHAPE.T > 0.1), 255 * (SHAPE.T > 0.1)]))
    voids = [loam.json("inspect", name, "--as", "heightmap")["voids"]
             for name in ("map.png", "cut.png")]
    assert voids == [0, (SHAPE.T <= 0.1).sum()]


@pytest.mark.parametrize("system", [
    "EPSG:4087", "EPSG:6933", "+proj=merc +datum=WGS84", "+proj=merc +lat_ts=45 +datum=WGS84",
    "+proj=eqc +lat_ts=30 +lat_0=10 +y_0=5000 +datum=WGS84", "ESRI:54003", "ESRI:54004"])
def test_the_width_on_the_ground_at_sixty_north(loam, system):
    write_asc(loam.folder / "a.asc", LAND, 0.001, (10, 59.9675))
    program("gdalwarp", "-s_srs", "EPSG:4326", "-t_srs", system, "-ts", 65, 65, "a.asc", "a.tif",
            cwd=loam.folder)
    for name in "a.tif", "a.asc":
        assert loam.json("inspect", name)["ground"] == pytest.approx([3571, 7130], rel=0.015)


def test_a_planets_map_says_where_its_edge_is(loam):
    write_asc(loam.folder / "a.asc", LAND[:32, :64], 360 / 64, (0, -90))
    program("gdal_translate", "-a_srs", "EPSG:4326", "a.asc", "a.tif", cwd=loam.folder)
    write(loam.folder / "b.png", np.rint(LAND[:32, 63::-1]), np.uint16)
    faces = []
    for keys in "a.tif", "b.png, scale: 1, mirror: true, west: 0", "a.tif, west: -180":
        (loam.folder / "a.yaml").write_text(
            f"loam: 1\nplanet: {{radius: 50 km, heightmap: {keys}}}\nlayers:\n"
            "- material: '#000000'\n- {material: '#ffffff', where: {altitude: {}}}\n")
        loam("bake", "a.yaml", "--size", 16, "--only", "color", "-o", "out")
        faces.append(read(loam.folder / "out/color_px.png"))
    assert faces[0] == near(faces[1], 1) and faces[0] != near(faces[2], 10)


def test_terragen(loam):
    write_asc(loam.folder / "a.asc", LAND[:40], 12.5)
    program("gdal_translate", "-of", "Terragen", "-ot", "Float32", "-a_srs", "EPSG:32611", "-co",
            "MINUSERPIXELVALUE=200", "-co", "MAXUSERPIXELVALUE=3200", "a.asc", "a.ter",
            cwd=loam.folder)
    assert ground(loam, "heightmap: a.ter")[0] == near(LAND[:40])
    assert loam.json("inspect", "a.ter")["ground"] == [64 * 12.5, 39 * 12.5]
    (loam.folder / "b.ter").write_bytes((loam.folder / "a.ter").read_bytes()[:900])
    assert "too short" in loam.fails("inspect", "b.ter")


def test_ascii_grids(loam):
    write_holed_geotiff(loam.folder)
    program("gdal_translate", "-of", "AAIGrid", "holed.tif", "a.asc", cwd=loam.folder)
    text = (loam.folder / "a.asc").read_text()
    clean = loam.json("inspect", "a.asc")
    assert (clean["voids"], clean["altitude"], clean["ground"]) == (20, [200, 3200], [1920, 1920])
    altitudes = ground(loam, "heightmap: a.asc")[0]
    assert altitudes[:20] == near(LAND[:20])
    for variant in "\ufeff" + text.upper().replace("\n", "\r\n"), text.replace(".", ","):
        (loam.folder / "b.txt").write_text(variant, encoding="utf-8")
        assert np.array_equal(ground(loam, "heightmap: b.txt")[0], altitudes)
    for variant, cause in (text[:-900], "fewer"), (text + "7", "more"), (text + "\n", None):
        (loam.folder / "b.asc").write_text(variant)
        assert cause in loam.fails("inspect", "b.asc") if cause else loam("inspect", "b.asc")


@pytest.mark.parametrize("driver, name, title", [
    ("VRT", "a.vrt", "virtual raster"), ("XYZ", "a.xyz", "XYZ"), ("EHdr", "a.bil", "ESRI"),
    ("ENVI", "a.hdr", "ENVI"), ("HFA", "a.img", "ERDAS"), ("BT", "a.bt", "Binary Terrain")])
def test_a_sound_file_of_another_format_is_named(loam, driver, name, title):
    write_asc(loam.folder / "in.asc", LAND)
    program("gdal_translate", "-of", driver, "in.asc", name.replace("hdr", "dat"), cwd=loam.folder)
    for source in name, write_recipe(loam, f"heightmap: {name}"):
        message = loam.fails("inspect", source)
        assert title in message and "gdal_translate" in message and "damaged" not in message


def test_a_radiance_picture_is_named(loam):
    picture = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\1\1\1\1"
    (loam.folder / "a.hdr").write_bytes(picture)
    message = loam.fails("inspect", "a.hdr")
    assert "Radiance" in message and "EXR" in message and "damaged" not in message


@pytest.mark.parametrize("name, pattern, overlap", [
    ("Out_y{y:02}_x{x:02}.r16", "Out_y{y}_x{x}.r16", 0), ("Hills_{x}_{y}.raw", None, 1),
    ("Hills_{y}_{x}.raw", "Hills_{y}_{x}.raw", 1), ("t_x{x}_y{north}.r16", "t_x{x}_y{y}.r16", 1),
    ("Hills_{north}_{x}.raw", "Hills_{y}_{x}.raw", 5), ("12/{x}/{y}.r16", None, 0)])
def test_sets_of_tiles(loam, name, pattern, overlap):
    whole = np.rint(LAND[:40 + overlap, :60 + overlap])
    for x, y, tile in cut(whole, 3, 2, overlap):
        path = loam.folder / name.format(x=x, y=y, north=1 - y)
        path.parent.mkdir(parents=True, exist_ok=True)
        tile.astype("<u2").tofile(path)
    report = loam.json("init", ".", "--altitude", "0,65535")
    assert (report["heightmap"], report["unused"]) == (pattern or name, [])
    altitudes, _, said = exported(loam, "terrain.yaml")
    assert altitudes == near(whole) and "far better" not in said


def test_tiles_may_be_laid_as_named(loam):
    for x, y, tile in cut(LAND, 2, 2, 1):
        tile.astype("<f4").tofile(loam.folder / f"t_{x}_{1 - y}.r32")
    assert ground(loam, "heightmap: 't_{x}_{y}.r32'")[0] == near(LAND)
    altitudes, said = ground(loam, "heightmap: 't_{x}_{y}.r32', flip_tiles: false, overlap: 1")
    assert altitudes[:32] == near(LAND[32:64]) and "far better" in said


def test_srtm_tiles_in_their_archives(loam):
    for x, y, tile in cut(np.rint(LAND), 2, 2, 1):
        name = f"N{43 - y}W{2 - x:03}.hgt"
        tile.astype(">i2").tofile(loam.folder / name)
        program("zip", "-m", name + ".zip", name, cwd=loam.folder)
    assert ground(loam, "heightmap: N43W002.hgt.zip")[0] == near(np.rint(LAND[:33, :33]))
    assert loam.json("init", ".")["heightmap"] == "N{y}W{x}.hgt.zip"
    assert exported(loam, "terrain.yaml")[0] == near(np.rint(LAND))
    width = loam.json("inspect", "N{y}W{x}.hgt.zip")["ground"][0]
    assert width == pytest.approx(2 * 81541, rel=1e-3)


def test_an_archive_that_expands_past_the_limit_is_refused_unread(loam):
    with zipfile.ZipFile(loam.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.r16", bytes(2 * 64 * 64))
    sound = (loam.folder / "a.zip").read_bytes()
    for size, cause in (2 * 40000 ** 2, "past the limit"), (2 * 32 * 32, "archive"):
        (loam.folder / "b.zip").write_bytes(
            sound.replace(struct.pack("<I", 2 * 64 * 64), struct.pack("<I", size)))
        assert cause in loam.fails("inspect", "b.zip")
    (loam.folder / "b.zip").write_bytes(sound[:60])
    assert "download it again" in loam.fails("inspect", "b.zip")


@pytest.mark.parametrize("run", [2.5, 9])
def test_smoothing_takes_the_terraces_out_of_a_plane(loam, run):
    plane = np.add.outer(np.arange(129) / 7, np.arange(129)) / run
    write(loam.folder / "a.png", 20 + plane)
    level = np.tan(np.radians(10)) * run
    terrain = f"heightmap: a.png, width: 128, scale: {level}"
    layers = ("layers: [{material: '#00ff00'}, {material: '#808080', where: {slope: {above: 12, "
              "fade: 1}}}]")
    stepped, weights, said = exported(loam, write_recipe(loam, terrain, layers))
    assert weights[..., 1].mean() > 0.15 and "smooth: true" in said
    smooth, weights, said = exported(loam, write_recipe(loam, terrain + ", smooth: true", layers))
    assert weights[4:-4, 4:-4, 1].max() == 0 and "8 bits" not in said
    assert np.abs(smooth - stepped).max() < 0.501 * level
    loam("init", ".")
    assert "smooth: true" in (loam.folder / "terrain.yaml").read_text()


def write_mask(folder, name):
    values = np.rint(SHAPE * 255).astype("u1")
    if "{x}" in name:
        for x, y, tile in cut(values, 2, 2, 1):
            write(folder / name.format(x=x, y=y), tile)
    elif name.endswith("r8"):
        values.tofile(folder / name)
    elif name.endswith("asc"):
        write_asc(folder / name, SHAPE * 100)
    elif name.endswith("exr"):
        write_exr(folder, {"debris": SHAPE.T, "height": LAND, "mask": SHAPE})
    elif name.endswith("tif"):  # its transformation puts the south first
        south_first = (30, 0, 0, 0, 0, 30, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1)
        tifffile.imwrite(folder / name, values[::-1], extratags=[(34264, "d", 16, south_first)])
    else:
        write(folder / name, values[::-1] if "south" in name else values[:, ::-1])


@pytest.mark.parametrize("name, keys", [
    ("snow.r8", ""), ("snow_x{x}_y{y}.png", ""), ("south.png", "flip: true"),
    ("east.png", "mirror: true"), ("a.asc", "white: 100"), ("a.exr", ""), ("a.tif", "")])
def test_a_mask_may_be_whatever_a_heightmap_may_be(loam, name, keys):
    write(loam.folder / "plain.png", SHAPE * 255)
    write_mask(loam.folder, name)

    def weights(rest):
        return exported(loam, write_recipe(loam, "heightmap: plain.png", rest))[1]

    masked = "layers: [{material: '#000000'}, {material: '#ffffff', mask: {file: '%s', %s}}]"
    expected = weights(masked % ("plain.png", ""))
    assert weights(masked % (name, keys)) == near(expected, 0.005)
    if not keys:
        painted = (f"splat: ['{name}', plain.png]\n"
                   "layers: [{material: '#000000'}, {material: '#ffffff'}]")
        assert np.abs(weights(painted)[..., 0][SHAPE > 0.1] - 0.5).max() < 0.02


def test_a_georeferenced_mask_lies_in_its_place(loam):
    write_asc(loam.folder / "land.asc", LAND)
    write_asc(loam.folder / "in.asc", np.ones((10, 20)), 60, (500000 + 30 * 45, 4000000))
    for name, system in ("a.tif", "EPSG:32611"), ("b.tif", "EPSG:32612"):
        program("gdal_translate", "-a_srs", system, "in.asc", name, cwd=loam.folder)
    program("gdal_translate", "-a_srs", "EPSG:32611", "land.asc", "land.tif", cwd=loam.folder)

    def painted(mask):
        layers = f"layers: [{{material: '#000000'}}, {{material: '#ffffff', mask: {mask}}}]"
        _, weights, said = exported(loam, write_recipe(loam, "heightmap: land.tif", layers))
        return weights[..., 1], said

    placed, said = painted("a.tif")
    assert placed[47:, 47:].min() == 1 and placed[:42].max() == placed[:, :42].max() == 0
    assert "where it says it lies" in said
    assert painted("{file: a.tif, stretch: true}")[0].min() == 1
    assert "other coordinates" in painted("b.tif")[1]


def test_a_mask_of_ones_is_not_taken_as_black_in_silence(loam):
    write(loam.folder / "a.png", SHAPE > 0.5)
    assert "`white: 1`" in loam("blend", "#000000", "#ffffff", "--mask", "a.png", "-o", "o").stderr


def test_flip_and_mirror_on_a_heightmap(loam):
    for x, y, tile in cut(LAND[::-1, ::-1], 2, 1, 1):
        tile.astype("<f4").tofile(loam.folder / f"t_{x}_{y}.r32")
    keys = "heightmap: 't_{x}_{y}.r32', raw: {size: [33, 65]}, flip: true, mirror: true"
    assert ground(loam, keys)[0] == near(LAND)


PAINT = np.rint(np.clip(SHAPE * 3 - 1.2, 0, 1) * 254)


def mask_and_words(loam, name):
    said = loam("blend", "#000000", "#ffffff", "--mask", name, "--only", "color", "-o", "o").stderr
    return read(loam.folder / "o/color.png"), said


@pytest.mark.parametrize("ink, paper", [(255, 0), (0, 255)])
def test_a_mask_painted_on_a_transparent_layer(loam, ink, paper):
    write(loam.folder / "plain.png", PAINT)
    write(loam.folder / "a.png", np.dstack([np.where(PAINT > 0, ink, paper)] * 3 + [PAINT]))
    assert (mask_and_words(loam, "a.png")[0] == mask_and_words(loam, "plain.png")[0]).all()


@pytest.mark.parametrize("paint", [PAINT, 255 * (PAINT > 60)], ids=["soft", "hard"])
@pytest.mark.parametrize("channel", range(3))
def test_a_mask_of_one_pure_colour_as_jpeg(loam, channel, paint):
    pure = paint[..., None] * np.eye(3)[channel]
    Image.fromarray(pure.astype("u1")).save(loam.folder / "a.jpg")
    write(loam.folder / "plain.png", np.array(Image.open(loam.folder / "a.jpg"))[..., channel])
    shown, said = mask_and_words(loam, "a.jpg")
    assert shown == near(mask_and_words(loam, "plain.png")[0], 1)
    assert ("is taken as the mask" in said) == (channel > 0)


@pytest.mark.parametrize("red", [PAINT.T * 0.3 + 60, 255 * (SHAPE.T > 0.9)], ids=["dim", "sparse"])
def test_a_jpeg_with_a_mask_in_each_colour_gives_its_red(loam, red):
    Image.fromarray(np.dstack([red, PAINT, 0 * red]).astype("u1")).save(loam.folder / "a.jpg")
    assert "is taken as the mask" not in mask_and_words(loam, "a.jpg")[1]


def test_two_weights_in_red_and_alpha_are_no_transparent_layer(loam):
    red = (PAINT > 0) * 255
    write(loam.folder / "plain.png", red)
    write(loam.folder / "a.png", np.dstack([red, 0 * red, 0 * red, 255 - red]))
    assert (mask_and_words(loam, "a.png")[0] == mask_and_words(loam, "plain.png")[0]).all()


@pytest.mark.parametrize("name, flags", [
    ("a.png", ""), ("a.tif", "-b 1 -b 1 -b 1"),
    ("a.tif", "-a_nodata none -b 1 -b mask -co ALPHA=YES"),
    ("a.tif", "-a_nodata none -mask mask --config GDAL_TIFF_INTERNAL_MASK YES")])
def test_a_masks_voids_are_unpainted(loam, name, flags):
    write(loam.folder / "plain.png", PAINT)
    write_asc(loam.folder / "in.asc", np.where(PAINT > 0, PAINT, 255))
    program(*"gdal_translate -ot Byte -a_nodata 255 in.asc in.tif".split(), cwd=loam.folder)
    program("gdal_translate", *flags.split(), "in.tif", name, cwd=loam.folder)
    assert (mask_and_words(loam, name)[0] == mask_and_words(loam, "plain.png")[0]).all()


@pytest.mark.parametrize("white, dtype", [(100, np.uint8), (255, np.uint16)])
def test_a_mask_of_small_numbers_is_pointed_out(loam, white, dtype):
    write(loam.folder / "a.png", SHAPE * white, dtype)
    assert f"`white: {white}`" in mask_and_words(loam, "a.png")[1]


def codes(loam, name):
    return {finding["code"] for finding in loam.json("inspect", name)["findings"]}


@pytest.mark.parametrize("values, code", [
    (LAND, None), ((LAND - 900).clip(0), None), (np.where(SHAPE > 0.2, LAND, 0), "nodata"),
    (np.where(SHAPE > 0.2, LAND, -99999), "nodata"), (SHAPE, "heightmap-range"),
    (np.where(SHAPE > 0.2, LAND, 65535), "heightmap-range")])
def test_a_survey_that_is_unlike_real_ground(loam, values, code):
    write_asc(loam.folder / "a.asc", values)
    assert codes(loam, "a.asc") - {"ground-unit"} == {code} - {None}


@pytest.mark.parametrize("system, corners, width", [
    ("EPSG:4326", "10 61 12 59", 109900), ("EPSG:2229", "0 650 650 0", 195.07)])
def test_an_ascii_grids_unit_is_in_its_prj(loam, system, corners, width):
    write_asc(loam.folder / "in.asc", LAND)
    program("gdal_translate", "-a_srs", system, "-a_ullr", *corners.split(), "in.asc", "a.asc",
            cwd=loam.folder)
    assert loam.json("inspect", "a.asc")["ground"][0] == pytest.approx(width, rel=0.002)


@pytest.mark.parametrize("system, name, warned", [
    ("ESRI:54030", "a.tif", True), ("ESRI:54030", "a.asc", True), ("ESRI:54009", "a.tif", True),
    ("ESRI:54009", "a.asc", True), ("EPSG:3857", "a.tif", False), ("EPSG:3857", "a.asc", True),
    ("EPSG:32611", "a.tif", False), ("EPSG:32611", "a.asc", False)])
def test_a_projection_that_is_not_undone_is_pointed_out(loam, system, name, warned):
    write_asc(loam.folder / "in.asc", LAND)
    program("gdal_translate", "-a_srs", system, "in.asc", name, cwd=loam.folder)
    assert ("projection" in codes(loam, name)) == warned
    assert "projection" not in ground(loam, f"heightmap: {name}, width: 2 km")[1]


@pytest.mark.parametrize("options, name, warned", [
    ("-ot UInt16 -a_scale 0.1", "a.png", True), ("-co PROFILE=GeoTIFF -a_offset 5", "a.tif", True),
    ("-ot UInt16", "a.png", False)])
def test_a_scale_kept_beside_the_file_is_pointed_out(loam, options, name, warned):
    write_asc(loam.folder / "in.asc", LAND)
    program("gdal_translate", *options.split(), "in.asc", name, cwd=loam.folder)
    assert (loam.folder / f"{name}.aux.xml").exists()
    assert (f"{name}.aux.xml" in ground(loam, f"heightmap: {name}")[1]) == warned
    assert "aux.xml" not in ground(loam, f"heightmap: {name}, scale: 0.1")[1]


def test_a_changed_prj_or_msk_puts_tiles_out_of_date(loam):
    def rebaked(name):
        return loam.json("bake", write_recipe(loam, f"heightmap: {name}"), "--size", 16, "--tile",
                         16, "--resume", "-o", "out")["tiles"]["baked"]

    write_asc(loam.folder / "a.asc", LAND)
    for metres in 1, 0.3048:
        (loam.folder / "a.prj").write_text(f'PROJCS["local",UNIT["unit",{metres}]]')
        assert (rebaked("a.asc"), rebaked("a.asc")) == (1, 0)
    tifffile.imwrite(loam.folder / "a.tif", LAND.astype("f4"))
    for hidden in 0.45, 0.55:
        valid = abs(SHAPE - hidden) > 0.02
        tifffile.imwrite(loam.folder / "a.tif.msk", (255 * valid).astype("u1"))
        assert (rebaked("a.tif"), rebaked("a.tif")) == (1, 0)


def test_a_raw_layout_that_gives_noise_is_pointed_out(loam):
    LAND[:16, :64].astype("<f4").tofile(loam.folder / "a.raw")
    assert "raw-noise" in codes(loam, "a.raw")


@pytest.mark.parametrize("kind", ["digits.png", "green.png", "float.raw"])
def test_a_set_whose_first_tile_is_level_sea(loam, kind):
    land = np.rint(SHAPE[:64, :64] * 255) * (np.mgrid[:64, :64].max(0) >= 32)
    if kind != "green.png":
        land = np.rint(LAND[:64, :64] * 20) * (land > 0)
    for x, y, tile in cut(land, 2, 2, 0):
        path = loam.folder / f"x{x}_y{y}_{kind}"
        if kind == "float.raw":
            tile.astype("<f4").tofile(path)
        else:
            write(path, digits(tile * 256))
    report = loam.json("inspect", "x{x}_y{y}_" + kind)
    assert (report["width"], report["max"]) == (64, land.max())


@pytest.mark.parametrize("last, warned", [(64, False), (96, True)])
def test_a_tile_that_lies_elsewhere_than_its_number_says(loam, last, warned):
    for x, west in enumerate([0, 32, last]):
        write_asc(loam.folder / f"t_{x}_0.asc", LAND[:32, x:x + 32], corner=(30 * west, 0))
    assert ("tile-place" in codes(loam, "t_{x}_{y}.asc")) == warned
