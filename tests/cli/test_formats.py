"""Holds Loam's codecs to other programs': pypng, Pillow, tifffile, OpenEXR's C++ and ktx-parse."""
import io
import json
import shutil
import signal
import struct
import subprocess
import zlib

import numpy as np
import png
import pytest
import tifffile
from pictures import exr_header, to_light
from PIL import Image, ImageOps


class Codec:
    def __init__(self, loam):
        self.program = loam.path.parent / "tests" / "io_convert"
        self.folder = loam.folder

    def run(self, *words, status=0, **options):
        done = subprocess.run([self.program, *words], capture_output=True, cwd=self.folder,
                              timeout=60, **options)
        assert done.returncode == status, (words, done.stderr)
        return done

    def read(self, path):
        done = self.run(path)
        assert not done.stderr
        head, _, samples = done.stdout.partition(b"\n")
        width, height, channels, kind = map(int, head.split())
        return np.frombuffer(samples, ["u1", "u2", "f4"][kind]).reshape(height, width, channels)

    def refusal(self, path):
        message = self.run(path, status=1).stderr.decode()
        assert message.startswith(str(path)) and message.count("\n") == 1
        return message

    def write(self, pixels, name, *options):
        source = self.folder / "source.tif"
        save_tiff(source, pixels)
        self.run(source, name, *options)
        return self.folder / name


@pytest.fixture
def codec(loam):
    return Codec(loam)


def save_tiff(path, pixels, **options):
    channels = pixels.shape[2]
    options.setdefault("planarconfig", "contig")
    if options["planarconfig"] == "separate":
        pixels = np.moveaxis(pixels, 2, 0)
    tifffile.imwrite(path, pixels[..., 0] if channels == 1 else pixels,
                     photometric="rgb" if channels > 2 else "minisblack", **options)


def random_pixels(channels, dtype, height=37, width=53):
    values = np.random.default_rng(channels).random((height, width, channels))
    return (values * (1000 if dtype == "f4" else np.iinfo(dtype).max + 1)).astype(dtype)


def pillow(path):
    with Image.open(path) as image:
        return np.atleast_3d(np.asarray(image))


def pypng(path):
    """Palettes and transparent colours expanded, and nothing rescaled but depths under 8."""
    width, height, rows, info = png.Reader(bytes=path.read_bytes()).read()
    pixels = np.array([list(row) for row in rows]).reshape(height, width, -1)
    if info["planes"] == 1 and not info["greyscale"]:
        return np.array(info["palette"])[pixels[..., 0]]
    white = 2 ** info["bitdepth"] - 1
    if "transparent" in info:
        pixels = np.dstack([pixels, (pixels != info["transparent"]).any(axis=2) * white])
    return pixels * max(255 // white, 1)


def retile(source, target, compression, side):
    if not shutil.which("exrmaketiled"):
        pytest.skip("OpenEXR's tools are not installed")
    subprocess.run(["exrmaketiled", "-z", compression, "-t", str(side), str(side), source, target],
                   check=True, capture_output=True)


def openexr(path, folder):
    """The channels by name, from a copy that OpenEXR's tool stores plainly in one tile."""
    retile(path, folder / "plain.exr", "none", 1024)
    file = io.BytesIO((folder / "plain.exr").read_bytes()[8:])

    def text(source):
        return b"".join(iter(lambda: source.read(1), b"\0")).decode()

    header = {}
    while name := text(file):
        text(file)
        header[name] = file.read(*struct.unpack("<i", file.read(4)))
    left, top, right, bottom = struct.unpack("<4i", header["dataWindow"])
    listing, row = io.BytesIO(header["channels"]), []
    while name := text(listing):
        row.append((name, ["<u4", "<f2", "<f4"][listing.read(16)[0]], (right - left + 1,)))
    file.seek(8 + 20, 1)
    rows = np.frombuffer(file.read(), row, bottom - top + 1)
    return {name: rows[name] for name, _, _ in row}


def stacked(channels):
    names = [name for name in "RGBYA" if name in channels]
    return np.dstack([channels[name].astype("f4") for name in names])


def test_every_valid_png_of_the_suite(codec, data):
    files = [f for f in (data / "formats/pngsuite").glob("*.png") if f.name[0] != "x"]
    assert len(files) == 161
    assert [f.name for f in files if not np.array_equal(codec.read(f), pypng(f))] == []


def test_corrupt_pngs_are_refused(codec, data):
    files = list((data / "formats/pngsuite").glob("x*.png"))
    assert len(files) == 14
    for file in files:
        assert "damaged" in codec.refusal(file)


def test_sample_tiffs(codec, data):
    files = list((data / "formats/tiff").glob("*.tiff"))
    assert len(files) == 15
    for file in files:
        expected = pillow(file) if "lzw" in file.name or "fpredict" in file.name else \
            np.atleast_3d(tifffile.imread(file))
        if "rgba" in file.name:  # its alpha is associated, so a division's rounding comes in
            straight = np.dstack([expected[..., :3] / expected[..., 3:] * 65535, expected[..., 3]])
            assert np.abs(codec.read(file) - straight).max() < 0.51
        else:
            assert np.array_equal(codec.read(file), expected), file.name


def test_sample_exrs(codec, data):
    files = [*(data / "formats/exr").glob("*.exr"), *(data / "materials").glob("*/*.exr")]
    assert len(files) == 8
    for file in files:
        expected = stacked(openexr(file, codec.folder))
        assert np.array_equal(codec.read(file), expected, equal_nan=True), file.name


def test_sample_jpeg_and_tga(codec, data):
    for name in "jpeg/test.jpg", "tga/black_white.tga":
        assert np.array_equal(codec.read(data / "formats" / name), pillow(data / "formats" / name))


@pytest.mark.parametrize("layout", [
    {"planarconfig": "separate"}, {"tile": (16, 32)}, {"byteorder": ">", "rowsperstrip": 5},
    {"planarconfig": "separate", "tile": (16, 16), "compression": "zlib", "bigtiff": True}])
def test_tiff_layouts_and_types(codec, layout):
    for dtype in "u1", "i1", "u2", "i2", "u4", "i4", "f2", "f4", "f8":
        pixels = (random_pixels(3, "u1").astype(int) - (dtype[0] != "u") * 128).astype(dtype)
        save_tiff(codec.folder / "a.tif", pixels, **layout)
        assert np.array_equal(codec.read("a.tif"), pixels), dtype


@pytest.mark.parametrize("name, mode, options", [
    ("a.bmp", "RGB", {}), ("a.bmp", "P", {}), ("a.tga", "RGBA", {}), ("a.tga", "L", {}),
    ("a.tga", "RGB", {"rle": True, "orientation": 1}), ("a.tga", "P", {}), ("a.tif", "P", {}),
    ("a.tif", "1", {}), ("a.tif", "RGB", {"compression": "jpeg"}), ("a.jpg", "L", {}),
    ("jpeg_named.png", "RGB", {"format": "JPEG"})])
def test_files_that_pillow_saves(codec, name, mode, options):
    Image.fromarray(random_pixels(4, "u1")).convert("RGB" if mode == "P" else mode) \
        .convert(mode).save(codec.folder / name, **options)
    with Image.open(codec.folder / name) as image:
        expected = np.atleast_3d(image.convert({"P": "RGB", "1": "L"}.get(mode, mode)))
    assert np.array_equal(codec.read(name), expected)


@pytest.mark.parametrize("compression", ["none", "rle", "zip", "piz", "pxr24", "b44", "b44a",
                                         "dwaa", "dwab"])
def test_exr_compressions(codec, compression):
    for channels, dtype in (1, "f4"), (4, "u1"):
        smooth = np.sort(random_pixels(channels, dtype), axis=1)
        retile(codec.write(smooth, "a.exr"), codec.folder / "b.exr", compression, 32)
        expected = stacked(openexr(codec.folder / "b.exr", codec.folder))
        # DWA rounds floats to halves, except in the odd tile that it cannot shrink.
        assert np.allclose(codec.read("b.exr"), expected, 2 ** -11 * ("dwa" in compression), 0)


def write_exr(path, planes):
    """Square planes of floats by name, stored plainly."""
    names, side = sorted(planes), len(next(iter(planes.values())))
    head = exr_header(side, 0, dict.fromkeys(names, 1), kind=2)
    rows = [np.array([planes[name][y] for name in names], "<f4").tobytes() for y in range(side)]
    rows = [struct.pack("<2i", y, len(row)) + row for y, row in enumerate(rows)]
    places = len(head) + 8 * side + len(rows[0]) * np.arange(side)
    path.write_bytes(head + places.astype("<u8").tobytes() + b"".join(rows))
    return path


@pytest.mark.parametrize("dtype, side", [("f4", 32), ("u1", 4)])
def test_b44_chunks_that_are_stored_plainly(codec, dtype, side):
    """B44 shrinks no floats, nor halves in a tile one pixel wide."""
    retile(codec.write(random_pixels(3, dtype), "a.exr"), codec.folder / "b.exr", "b44", side)
    expected = stacked(openexr(codec.folder / "b.exr", codec.folder))
    assert np.array_equal(codec.read("b.exr"), expected)


@pytest.mark.parametrize("names, taken", [
    ("X Y Z", "X Y Z"), ("N.X N.Y N.Z", "N.X N.Y N.Z"), ("Y Z", "Y"), ("A V", "V A"),
    ("Y d.R d.G d.B", "Y"), ("a.R a.G a.B b.R b.G b.B b.A", "a.R a.G a.B"),
    ("N.Y r g b a Z", "r g b a")])
def test_exr_channels_come_from_one_layer(codec, names, taken):
    planes = {name: np.full((4, 4), i + 1) for i, name in enumerate(names.split())}
    expected = np.dstack([planes[name] for name in taken.split()])
    assert np.array_equal(codec.read(write_exr(codec.folder / "a.exr", planes)), expected)


def test_a_short_exr_chunk_is_refused(codec):
    path = write_exr(codec.folder / "a.exr", {"Y": np.ones((4, 4))})
    whole = path.read_bytes()
    path.write_bytes(whole[:-20] + struct.pack("<i", 8) + whole[-16:])
    assert "cannot be read" in codec.refusal(path)


def test_dwa_heights_are_only_halves(loam):
    source = write_exr(loam.folder / "a.exr", {"Y": 3000 + np.indices((32, 32)).sum(axis=0)})
    for compression, warned in ("dwaa", True), ("zip", False):
        retile(source, loam.folder / "b.exr", compression, 32)
        findings = loam.json("inspect", "b.exr", "--as", "heightmap")["findings"]
        assert ("heightmap-half" in [each["code"] for each in findings]) == warned


def test_associated_alpha_is_divided_out(codec):
    pixels = random_pixels(4, "u2") | 0x8000
    multiplied = pixels.copy()
    multiplied[..., :3] = np.rint(pixels[..., :3] * (pixels[..., 3:] / 65535))
    for stored, kind, expected in [(multiplied, "assocalpha", pixels),
                                   (multiplied, "unassalpha", multiplied),
                                   (pixels, "assocalpha", pixels)]:  # named so, but not multiplied
        save_tiff(codec.folder / "a.tif", stored, extrasamples=[kind])
        assert np.abs(codec.read("a.tif").astype(int) - expected).max() <= 1


def test_tiff_palette_of_16_bits(codec):
    indices, palette = random_pixels(1, "u2")[..., 0], random_pixels(3, "u2", 1, 65536)[0]
    tifffile.imwrite(codec.folder / "a.tif", indices, photometric="palette", colormap=palette.T)
    assert np.array_equal(codec.read("a.tif"), palette[indices])


@pytest.mark.parametrize("options", [[], ["stb-flips"]])
def test_tga_from_any_corner_whatever_the_program_told_stb(codec, options):
    pixels, path = random_pixels(3, "u1"), codec.folder / "a.tga"
    Image.fromarray(pixels).save(path)
    stored = bytearray(path.read_bytes())
    for corner, expected in enumerate([pixels, pixels[:, ::-1], pixels[::-1], pixels[::-1, ::-1]]):
        stored[17] = corner << 4
        path.write_bytes(stored)
        codec.run(path, "b.png", *options)
        assert np.array_equal(pillow(codec.folder / "b.png"), expected), corner


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif", "a.exr", "a.tga", "a.bmp"])
def test_truncated_files_are_refused(codec, name):
    pixels, path = random_pixels(3, "u1", 64, 64), codec.folder / name
    if name == "a.exr":
        codec.write(pixels, name)
    else:
        Image.fromarray(pixels).save(path)
    whole = path.read_bytes()
    for size in 0, 3, 20, len(whole) // 2, len(whole) - 60:
        path.write_bytes(whole[:size])
        codec.refusal(name)


def test_sizes_are_checked_before_allocating(codec):
    for side, cause in (40000, "limit is 32768"), (30000, "too short"):
        with open(codec.folder / "a.png", "wb") as file:
            png.write_chunks(file, [(b"IHDR", struct.pack(">2I5B", side, side, 16, 6, 0, 0, 0)),
                                    (b"IDAT", b"\x78\x01"), (b"IEND", b"")])
        assert cause in codec.refusal("a.png")


def test_common_mistakes_are_named(codec):
    (codec.folder / "a.png").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "git lfs pull" in codec.refusal("a.png")
    Image.new("CMYK", (8, 8)).save(codec.folder / "a.jpg")
    assert "CMYK" in codec.refusal("a.jpg")


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_written_files_hold_the_pixels(codec, channels):
    for dtype in "u1", "u2", "f4":
        pixels = random_pixels(channels, dtype)
        pixels[0, 0] = (200, 55, 0, 0)[:channels]  # colour under no alpha must survive
        if dtype != "f4":
            assert np.array_equal(pypng(codec.write(pixels, "a.png")), pixels)
        for options in [], ["compress"]:
            written = tifffile.imread(codec.write(pixels, "a.tiff", *options))
            assert np.array_equal(np.atleast_3d(written), pixels)
        written = stacked(openexr(codec.write(pixels, "a.exr"), codec.folder))
        if dtype != "f4":
            written = np.rint(written * np.iinfo(dtype).max)
        assert np.array_equal(written, pixels)


def test_png_of_many_bands_and_filters(codec):
    y, x = np.mgrid[:900, :700]
    few = random_pixels(3, "u1", 1, 40)[0][np.random.default_rng(1).integers(40, size=x.shape)]
    smooth = np.dstack([x * y // 50, x + y, x * x // 99]).astype("u1")
    grainy = smooth // 8 + random_pixels(3, "u1", 900, 700) // 16
    pixels = np.vstack([few[:300], smooth[:300], grainy[:300]])
    assert np.array_equal(pillow(codec.write(pixels, "a.png", "color")), pixels)
    chunks = png.Reader(bytes=(codec.folder / "a.png").read_bytes()).chunks()
    rows = zlib.decompress(b"".join(body for name, body in chunks if name == b"IDAT"))
    assert set(rows[::3 * 700 + 1]) == {0, 3, 4}


def test_exr_colour_is_linear_and_its_alpha_is_not(codec):
    pixels = random_pixels(4, "u1")
    written = stacked(openexr(codec.write(pixels, "a.exr", "color"), codec.folder))
    assert np.allclose(written[..., :3], to_light(pixels[..., :3]), rtol=1e-3)
    assert np.allclose(written[..., 3], pixels[..., 3] / 255, rtol=1e-3)


def ramps(channels, height=50, width=70):
    y, x = np.mgrid[:height, :width]
    return np.dstack([2 * x + 20, 200 - 2 * y, x + y + 100, 255 - x][:channels]).astype("u1")


def test_written_jpeg(codec):
    assert np.abs(pillow(codec.write(ramps(4), "a.jpg")) - ramps(3).astype(int)).max() <= 4


@pytest.mark.parametrize("channels, options, kept, tolerance", [
    (1, [], 1, 0), (3, ["color"], 3, 0), (4, [], 4, 0), (1, ["compress"], 1, 1),
    (3, ["normal", "compress"], 2, 1), (4, ["color", "compress"], 4, 9)])
def test_pillow_reads_dds(codec, channels, options, kept, tolerance):
    path = codec.write(ramps(channels), "a.dds", *options)
    assert np.abs(pillow(path)[..., :kept] - ramps(kept).astype(int)).max() <= tolerance
    sizes = [(max(70 >> k, 1), max(50 >> k, 1)) for k in range(7)]
    if "compress" in options:
        size = sum(-(-w // 4) * -(-h // 4) for w, h in sizes) * (8 if kept == 1 else 16)
    else:
        size = sum(w * h for w, h in sizes) * (1 if kept == 1 else 4)
    assert struct.unpack_from("<I", path.read_bytes(), 28) == (7,)
    assert path.stat().st_size == 128 + size


@pytest.mark.parametrize("channels, dtype, code", [
    (2, "u1", 49), (1, "u2", 56), (2, "u2", 35), (4, "u2", 11), (1, "f4", 41), (2, "f4", 16),
    (4, "f4", 2)])
def test_dds_with_a_dxgi_format(codec, channels, dtype, code):
    pixels = random_pixels(channels, dtype)
    written = codec.write(pixels, "a.dds").read_bytes()
    assert struct.unpack_from("<5I", written, 4) == (124, 0x2100F, 37, 53, pixels[0].nbytes)
    assert struct.unpack_from("<2I4s", written, 76) == (32, 4, b"DX10")
    assert struct.unpack_from("<5I", written, 128) == (code, 3, 0, 1, 0)
    assert written[148:].startswith(pixels.tobytes())


def dds_levels(codec, pixels, *options):
    height, width = pixels.shape[:2]
    samples = np.frombuffer(codec.write(pixels, "a.dds", *options).read_bytes()[128:], "u1")
    levels = []
    for k in range(max(width, height).bit_length()):
        shape = max(height >> k, 1), max(width >> k, 1), 4
        levels.append(samples[:np.prod(shape)].reshape(shape))
        samples = samples[np.prod(shape):]
    assert samples.size == 0
    return levels


def test_mips_of_a_chequerboard(codec):
    checker = (np.indices((8, 8, 3))[:2].sum(axis=0) % 2 * 255).astype("u1")
    for options, grey in (["color"], 188), ([], 128):
        for level in dds_levels(codec, checker, *options)[1:]:
            assert (level == (grey, grey, grey, 255)).all()


def test_flat_normals_do_not_drift(codec):
    for level in dds_levels(codec, np.full((12, 12, 3), (128, 128, 255), "u1"), "normal"):
        assert (level == (128, 128, 255, 255)).all()


@pytest.mark.parametrize("width, height", [(5, 3), (12, 12), (512, 384), (1, 7), (3001, 777)])
def test_odd_mip_chains_keep_the_mean(codec, width, height):
    pixels = np.sort(random_pixels(4, "u1", height, width), axis=0)
    for level in dds_levels(codec, pixels):
        assert np.abs(level.mean(axis=(0, 1)) - pixels.mean(axis=(0, 1))).max() <= 0.5


KTX_SCRIPT = """
import * as ktx from "ktx-parse";
import { readFileSync } from "node:fs";
const file = ktx.read(new Uint8Array(readFileSync(process.argv[1])));
const name = (prefix, value) =>
    Object.keys(ktx).find((key) => key.startsWith(prefix) && ktx[key] === value);
const [descriptor] = file.dataFormatDescriptor;
console.log(JSON.stringify({
    format: name("VK_FORMAT_", file.vkFormat),
    size: [file.pixelWidth, file.pixelHeight],
    srgb: descriptor.transferFunction === ktx.KHR_DF_TRANSFER_SRGB,
    model: descriptor.colorModel,
    bytes: descriptor.bytesPlane[0],
    bits: descriptor.samples.reduce((sum, sample) => sum + sample.bitLength + 1, 0),
    writer: file.keyValue.KTXwriter,
    levels: file.levels.map((level) => Buffer.from(level.levelData).toString("hex")),
}));
"""


@pytest.mark.parametrize("channels, dtype, options, name, model", [
    (3, "u1", ["color"], "R8G8B8A8_SRGB", 1), (2, "u1", [], "R8G8_UNORM", 1),
    (1, "u2", [], "R16_UNORM", 1), (4, "f4", [], "R32G32B32A32_SFLOAT", 1),
    (4, "u1", ["color", "compress"], "BC3_SRGB_BLOCK", 130),
    (1, "u2", ["compress"], "BC4_UNORM_BLOCK", 131),
    (3, "u1", ["normal", "compress"], "BC5_UNORM_BLOCK", 132)])
def test_ktx_parse_reads_ktx2(codec, root, channels, dtype, options, name, model):
    if not (root / "tests/io/node_modules/ktx-parse").is_dir():
        pytest.skip("ktx-parse is not installed")
    pixels = random_pixels(channels, dtype)
    found = json.loads(subprocess.check_output(
        ["node", "--input-type=module", "-e", KTX_SCRIPT, codec.write(pixels, "a.ktx2", *options)],
        cwd=root / "tests/io"))
    assert (found["format"], found["model"]) == ("VK_FORMAT_" + name, model)
    assert (found["size"], found["srgb"]) == ([53, 37], "SRGB" in name)
    assert found["bits"] == 8 * found["bytes"] and found["writer"] == "Loam"
    # The same levels, largest first, end a DDS file.
    levels = bytes.fromhex("".join(found["levels"]))
    dds = codec.write(pixels, "a.dds", *options).read_bytes()
    assert len(found["levels"]) == 6 and levels in (dds[128:], dds[148:])
    if name in ("R16_UNORM", "R32G32B32A32_SFLOAT"):
        assert levels.startswith(pixels.tobytes())


@pytest.mark.parametrize("name", ["a.png", "a.tiff", "a.exr", "a.jpg", "a.dds", "a.ktx2"])
def test_a_full_disk_keeps_the_earlier_file(codec, name):
    resource = pytest.importorskip("resource")
    earlier = codec.write(random_pixels(3, "u1", 300, 300), name).read_bytes()
    for room in 0, 1000, len(earlier) - 1:
        def limit(room=room):
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        message = codec.run("source.tif", name, status=1, preexec_fn=limit).stderr.decode()
        assert message.startswith(f"{name}: cannot write it: ")
        assert (codec.folder / name).read_bytes() == earlier
        assert sorted(f.name for f in codec.folder.iterdir()) == [name, "source.tif"]


@pytest.mark.parametrize("name", ["a.jpg", "a.tif"])
def test_orientation_tags_are_obeyed(codec, name):
    for code in range(1, 9):
        exif = Image.Exif()
        exif[274] = code
        exif.endian = "<>"[code % 2]
        pixels, path = random_pixels(3, "u1"), codec.folder / name
        if name == "a.tif":
            save_tiff(path, pixels, extratags=[(274, "H", 1, code)])
        else:
            Image.fromarray(pixels).save(path, exif=exif)
            pixels = pillow(path)
        stored = Image.fromarray(pixels)
        stored.getexif()[274] = code
        assert np.array_equal(codec.read(name), ImageOps.exif_transpose(stored)), code


def test_exr_of_luminance_and_chroma(codec):
    """Written directly: RY = R / Y - 1 and BY = B / Y - 1, at half the resolution."""
    color = np.array([0.6, 0.3, 0.1])
    luminance = color @ [0.2126, 0.7152, 0.0722]
    blue, red, grey = (np.full(count, value, "<f2").tobytes() for count, value in [
        (4, color[2] / luminance - 1), (4, color[0] / luminance - 1), (8, luminance)])
    head = exr_header(8, 0, {"BY": 2, "RY": 2, "Y": 1})
    rows = [grey if y % 2 else blue + red + grey for y in range(8)]
    rows = [struct.pack("<2i", y, len(row)) + row for y, row in enumerate(rows)]
    places = len(head) + 64 + np.cumsum([0, *map(len, rows[:-1])])
    (codec.folder / "a.exr").write_bytes(head + places.astype("<u8").tobytes() + b"".join(rows))
    assert np.allclose(codec.read("a.exr"), np.tile(color, (8, 8, 1)), atol=0.003)
