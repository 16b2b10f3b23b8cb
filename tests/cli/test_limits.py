"""Past a limit Loam refuses at once, and below them its cost follows the job. Every run here has a
cap on its memory and its processor time, which the refused work would break many times over."""
import io
import os
import resource
import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from pictures import exr_header, write
from test_vox import group, model, shape, transform, vox

CANVAS = "loam: 1\ncanvas: {width: 8}\n"
LAYER = "  - material: '#808080'\n"


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    # Sanitizers reserve terabytes of addresses.
    if "LOAM_SANITIZED" not in os.environ:
        resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))


def capped(loam, *words, status=0):
    return loam(*words, "--threads", 2, status=status, preexec_fn=cap).stderr


def refusal(loam, *words):
    message = capped(loam, *words, status=1)
    assert not (loam.folder / "out").exists()
    return message


def baking(loam, text, size=8):
    (loam.folder / "a.yaml").write_text(text)
    return "bake", "a.yaml", "--size", size, "--backend", "cpu", "-o", "out"


def png(side):
    chunks = [b"IHDR" + struct.pack(">2I5B", side, side, 16, 6, 0, 0, 0), b"IDAT\x78\x01", b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)


def patched(kind, mark, skip, layout):
    def make(side):
        file = io.BytesIO()
        Image.new("RGB", (8, 8)).save(file, kind)
        content = bytearray(file.getvalue())
        struct.pack_into(layout, content, content.index(mark) + skip, side, side)
        return content
    return make


def tiff(side, tile=0):
    """Deflated floats, in one block that the file leaves out."""
    tags = {256: side, 257: side, 258: 32, 259: 8, 262: 1, 339: 3}
    tags.update({322: tile, 323: tile, 324: 0, 325: 0} if tile else {273: 0, 279: 0})
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, tags[tag]) for tag in sorted(tags))
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4)


def exr(side, compression=3):
    return exr_header(side, compression, {"Y": 1}) + bytes(64)


@pytest.mark.parametrize("name, make", [
    ("a.png", png), ("a.jpg", patched("JPEG", b"\xff\xc0", 5, ">2H")), ("a.tif", tiff),
    ("a.tga", patched("TGA", b"", 12, "<2H")), ("a.bmp", patched("BMP", b"BM", 18, "<2i")),
    ("a.exr", exr), ("dwa.exr", lambda side: exr(side, 8)),
    ("tile.tif", lambda side: tiff(16, side))])
def test_a_tiny_file_that_claims_a_huge_picture(loam, name, make):
    for side in 25600, 64000:
        (loam.folder / name).write_bytes(make(side))
        terrain = f"loam: 1\nterrain: {{heightmap: {name}}}\nlayers:\n{LAYER}"
        for words in (("inspect", name), ("tile", name, "-o", "out"), baking(loam, terrain)):
            message = refusal(loam, *words)
            assert name in message and "memory" not in message
            assert any(cause in message for cause in ("limit", "too short", "4 GiB", "damaged"))


@pytest.mark.parametrize("name, size, keys, cause", [
    ("a.raw", 8, "raw: {size: [1000000, 1000000]}", "need 2000000000000"),
    ("a.raw", 8, "raw: {size: [2000000, 1]}", "1048577"),
    ("a.r8", 1 << 21, "raw: {size: [1, 2097152]}", "1048577"),
    ("N00E000.hgt", 9, "width: 5", "2884802")])
def test_heightmaps_without_a_header(loam, name, size, keys, cause):
    (loam.folder / name).write_bytes(bytes(size))
    text = f"loam: 1\nterrain: {{heightmap: {name}, {keys}}}\nlayers:\n{LAYER}"
    assert cause in refusal(loam, *baking(loam, text))


def test_tiles_far_apart(loam):
    for place in 0, 1, 999999999:
        (loam.folder / f"{place}_{place}.r16").write_bytes(bytes(8))
    text = "loam: 1\nterrain: {heightmap: '{x}_{y}.r16'}\nlayers:\n" + LAYER
    assert "too few" in refusal(loam, *baking(loam, text))


def doubled(levels, voxels):
    nodes = [group(i, i + 1, i + 1) for i in range(levels)]
    return vox(model((9, 9, 9), [(0, 0, 0, 1)] * voxels), *nodes, shape(levels, 0))


def spread(offset):
    return vox(model((1, 1, 1), [(0, 0, 0, 1)]), group(0, 1, 2), shape(1, 0),
               transform(2, 1, _t=f"{offset} {offset} {offset}"))


@pytest.mark.parametrize("make, cause", [
    (lambda: doubled(60, 1), "1048576 nodes"), (lambda: doubled(18, 1000), "134217728 voxels"),
    (lambda: doubled(300, 1), "256 nodes deep"), (lambda: spread(70000), "65536"),
    (lambda: spread(60000), "16777216"), (lambda: spread(2 ** 31 - 1), "from the origin")])
def test_voxel_scenes(loam, make, cause):
    (loam.folder / "a.vox").write_bytes(make())
    assert cause in refusal(loam, *baking(loam, "loam: 1\nvoxels: {file: a.vox}\n"))


RECIPES = {
    "1048576": lambda: "#" * (1 << 20),
    "24 deep": lambda: "define: " + "[" * 500000,
    "262144 values": lambda: "define:\n- &a0 [0]\n" + "".join(
        f"- &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60)),
    "4096 anchors": lambda: "define: [" + "&a 0, " * 5000 + "]",
    "256 keys": lambda: "".join(f"key{i}: 0\n" for i in range(50000)),
    "256 layers": lambda: "layers:\n" + LAYER * 257,
    "32 conditions": lambda: f"layers:\n{LAYER}    where: {{noise: [{'{above: 0}, ' * 33}]}}",
    "16": lambda: f"layers:\n{LAYER}    where:\n      noise:\n        curve: {[[0, 0]] * 17}",
    "64 bytes": lambda: f"layers:\n{LAYER}    name: {'a' * 65}"}


@pytest.mark.parametrize("cause", RECIPES)
def test_recipes(loam, cause):
    assert cause in refusal(loam, *baking(loam, CANVAS + RECIPES[cause]()))


@pytest.mark.parametrize("size, flags, cause", [
    (131073, [], "at most 131072"), (400000, ["--tile", 64], "16777216"),
    (2000000, ["--tile", 8192], "--shard"), (65501, ["--format", "jpeg"], "65500"),
    (32769, ["--format", "ktx2", "--compress"], "32768")])
def test_outputs(loam, size, flags, cause):
    assert cause in refusal(loam, *baking(loam, CANVAS + "layers:\n" + LAYER, size), *flags)


def test_a_bake_that_cannot_fit_on_the_disk(loam):
    words = baking(loam, CANVAS + "layers:\n" + LAYER * 256, 1 << 20)
    assert "MB free" in refusal(loam, *words, "--tile", 4096, "--format", "tiff")


def test_the_most_layers(loam):
    rules = "    where: {noise: {above: 0.7, fade: 0.1, seed: %d}}\n"
    text = CANVAS + "layers:\n" + "".join(LAYER + rules % i for i in range(256))
    capped(loam, *baking(loam, text, 32), "--save-shares")
    assert len(list((loam.folder / "out").glob("weight_*"))) == 256


def test_the_most_aliases_and_merges(loam):
    long = "x" * 60
    anchors = "".join(f"- &{long}{i} 0\n" for i in range(1000, 5000))
    keys = ", ".join(f"{long}{i}: 0" for i in range(250))
    text = f"define:\n- &z 0\n- &m {{{keys}}}\n{anchors}- [{'*z,' * 100000}]\n"
    text += "- {<<: *m}\n" * 300
    capped(loam, *baking(loam, CANVAS + text + "layers:\n" + LAYER))


def test_a_folder_of_very_many_files(loam):
    picture = write(loam.folder / "rock" / "rock_color.png", np.zeros((4, 4, 3)))
    for i in range(10000):
        os.link(picture, picture.with_name(f"other{i}_{'normal' if i % 2 else 'note'}.png"))
    assert "could be the normal map" in refusal(loam, "tile", "rock", "-o", "out")


def test_a_heightmap_of_very_many_tiles(loam):
    first = loam.folder / "tile"
    first.write_bytes(np.arange(16, dtype="u2").tobytes())
    for i in range(10000):
        os.link(first, loam.folder / f"{i % 100}_{i // 100}.r16")
    capped(loam, *baking(loam, "loam: 1\nterrain: {heightmap: '{x}_{y}.r16'}\nlayers:\n" + LAYER))
