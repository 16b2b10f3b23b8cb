"""Large materials: the cache on disk, and preparing only what a job reads."""
import os
import resource
import shutil
import subprocess

import numpy as np
import pytest
from pictures import noise, read, write, write_hills
from projects import contents

RECIPE = """loam: 1
terrain: {heightmap: hills.png, width: 64, altitude: [0, 20]}
layers:
  - {name: rock, material: rock, repeat: 8, projection: triplanar, far_amount: 0.5}
  - {name: moss, material: moss, repeat: 3, where: {slope: {below: 30, fade: 30}}}
  - {name: close, material: moss, repeat: 16, amount: 0.3}
"""


def write_wide(folder, seed, width=2048):
    """Wider than what the cache always keeps. Its normal map's convention must be guessed."""
    height = np.random.default_rng(seed).random((32, width)) * 0.5 + 0.5 * np.tile(
        noise(32, seed), (1, width // 32))
    write(folder / "a_Color.jpg", np.multiply.outer(height, [200, 180, 50 * seed]))
    write(folder / "a_Height.png", height * 255)
    write(folder / "a_Normal.png", np.dstack([108 + 40 * height, 148 - 40 * height,
                                              250 + 0 * height]))


@pytest.fixture
def cache(loam, monkeypatch):
    write_hills(loam.folder / "hills.png", 33)
    write_wide(loam.folder / "rock", 1)
    write_wide(loam.folder / "moss", 2)
    (loam.folder / "a.yaml").write_text(RECIPE)
    monkeypatch.setenv("LOAM_CACHE", str(loam.folder / "cache"))
    return loam.folder / "cache"


def bake(loam, *flags, **options):
    """What it wrote, and what it said."""
    shutil.rmtree(loam.folder / "out", ignore_errors=True)
    said = loam("bake", "a.yaml", "--size", 48, *flags, "-o", "out", **options).stderr
    return contents(loam.folder / "out"), said


def entries(cache):
    """A rebuilt entry is another file."""
    return {path.name: (path.stat().st_ino, path.stat().st_size) for path in cache.iterdir()}


OFF = {"env": {"LOAM_CACHE": "off"}}
CLOSE = ("--region", "20,20,0.1,0.1")


@pytest.mark.parametrize("flags", [(), CLOSE, ("--method", "laplacian")])
def test_cold_warm_and_off_give_the_same_files_and_notes(loam, cache, flags):
    without = bake(loam, *flags, **OFF)
    assert "a_Normal.png: taken as" in without[1] and not cache.exists()
    assert not (loam.folder / "off").exists()
    assert bake(loam, *flags) == without
    made = entries(cache)
    assert len(made) == 2
    assert bake(loam, *flags, "--threads", 5) == without and entries(cache) == made


@pytest.mark.parametrize("surface, flags", [
    ("", ()), ("", ("--region", "9,9,2,3", "--size", "40x20")), ("", ("--lod", 1)),
    ("", ("--tiling", "laplacian")), ("canvas: {width: 2}", ()),
    ("planet: {heightmap: hills.png, radius: 60, altitude: [0, 20]}", ("--equirectangular",)),
    ("planet: {heightmap: hills.png, radius: 60, altitude: [0, 20]}", ("--size", 16))])
def test_the_mips_left_out_are_never_missed(loam, cache, surface, flags):
    recipe = RECIPE.replace(RECIPE.splitlines()[1], surface) if surface else RECIPE
    # A layer that never shows, but whose scale calls for every mip.
    unseen = "  - {{name: u{0}, material: {0}, repeat: {1}, amount: 0, firmness: -9}}\n"
    results = []
    for repeat in (0.001, 100000):
        (loam.folder / "a.yaml").write_text(
            recipe + unseen.format("rock", repeat) + unseen.format("moss", repeat))
        results.append(bake(loam, "--only", "color,normal,height", *flags, **OFF)[0])
    assert results[0] == results[1]


def test_an_entry_holds_fine_mips_only_once_a_job_needs_them(loam, cache):
    def size():
        return sum(path.stat().st_size for path in cache.iterdir())
    far = bake(loam)
    small = size()
    assert bake(loam, *CLOSE) == bake(loam, *CLOSE, **OFF)
    assert 3 * small < size() < 4.5 * small
    whole = entries(cache)
    assert bake(loam) == far and entries(cache) == whole


@pytest.mark.parametrize("command", ["shader a.yaml --lang glsl --map-size 16",
                                     "export a.yaml --for splat"])
def test_a_texture_size_leaves_the_larger_mips_out(loam, cache, command):
    def run(folder):
        loam(*command.split(), "--texture-size", 256, "-o", folder)
        return contents(loam.folder / folder)
    first = run("first")
    small = entries(cache)
    bake(loam, *CLOSE)
    assert all(size < entries(cache)[name][1] / 3 for name, (_, size) in small.items())
    shutil.rmtree(loam.folder / "first")
    assert run("first") == first


def test_weights_and_inspect_prepare_nothing(loam, cache):
    weights = bake(loam, "--only", "weights")[0]
    assert "covers" in loam("inspect", "a.yaml").stdout and not cache.exists()
    assert weights.items() <= bake(loam)[0].items()
    color = loam.folder / "rock" / "a_Color.jpg"
    color.write_bytes(color.read_bytes()[:2000])
    assert bake(loam, "--only", "weights")[0] == weights
    assert "a_Color.jpg: the JPEG is damaged" in loam.fails("bake", "a.yaml", "-o", "out")


def test_the_key_is_the_content_and_how_it_is_read(loam, cache):
    first, _ = bake(loam)
    (loam.folder / "rock").rename(loam.folder / "stone")
    (loam.folder / "a.yaml").write_text(RECIPE.replace("material: rock", "material: stone"))
    files, said = bake(loam)
    assert files == first and len(entries(cache)) == 2
    assert "stone/a_Normal.png: taken as" in said and "rock/" not in said

    height = loam.folder / "stone" / "a_Height.png"
    before = height.stat()
    write(height, read(height)[::-1])
    os.utime(height, ns=(before.st_atime_ns, before.st_mtime_ns))
    seen = [first]
    for material in ("stone", "{source: stone, height: {invert: true}}",
                     "{source: stone, normal: none}", "{source: stone, normal: height}",
                     "{source: stone, convention: directx}", "{source: stone, convention: opengl}"):
        (loam.folder / "a.yaml").write_text(RECIPE.replace("l: rock", f"l: {material}"))
        seen.append(bake(loam)[0])
        assert seen[-1] == bake(loam, **OFF)[0] and len(entries(cache)) == len(seen) + 1
    assert seen[1] != seen[0]


def flip(place):
    def damage(data):
        at = int(place * len(data))
        return data[:at] + bytes([data[at] ^ 1]) + data[at + 1:]
    return damage


def test_a_damaged_entry_is_rebuilt(loam, cache):
    sound = bake(loam, *CLOSE)
    entry = min(cache.iterdir())
    data, other = entry.read_bytes(), max(cache.iterdir()).read_bytes()
    for damage in (flip(0.00001), flip(2100 / len(data)), flip(0.004), flip(0.9), lambda _: b"",
                   lambda old: old[:-1], lambda old: old[:3000], lambda _: other):
        entry.write_bytes(damage(data))
        assert bake(loam, *CLOSE) == sound and entry.read_bytes() == data


def test_a_cache_that_cannot_be_written_costs_only_speed(loam, cache):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000))
    expected = bake(loam, **OFF)
    assert bake(loam, preexec_fn=fill_the_disk) == expected and not entries(cache)
    assert bake(loam, env={"LOAM_CACHE": str(loam.folder / "a.yaml" / "cache")}) == expected
    assert "LOAM_CACHE_SIZE is 'lots'" in bake(loam, env={"LOAM_CACHE_SIZE": "lots"})[1]


def test_the_entries_longest_unused_go_first_and_no_other_file(loam, cache):
    def use(name):
        before = set(cache.glob("*"))
        loam("tile", name, "--size", 8, "-o", "out", env={"LOAM_CACHE_SIZE": "4"})
        return set(cache.iterdir()) - before
    write_wide(loam.folder / "sand", 3)
    (rock,), (moss,) = use("rock"), use("moss")
    (cache / "mine.txt").write_bytes(bytes(1 << 22))
    for age, path in enumerate((cache / "mine.txt", rock, moss)):
        os.utime(path, (1000 + age, 1000 + age))
    assert not use("rock")
    (sand,) = use("sand")
    assert set(cache.iterdir()) == {rock, sand, cache / "mine.txt"}


def test_runs_share_a_cache(loam, cache):
    expected = bake(loam, *CLOSE, **OFF)[0]
    runs = [subprocess.Popen(loam.command("bake", "a.yaml", "--size", 48, "--quiet", "-o", i,
                                          *CLOSE[:2 * (i % 2)]), cwd=loam.folder) for i in range(4)]
    assert [run.wait() for run in runs] == [0] * 4
    assert contents(loam.folder / "1") == contents(loam.folder / "3") == expected
    assert len(entries(cache)) == 2


def test_the_usual_place_is_the_users_cache_folder(loam, cache, monkeypatch):
    monkeypatch.delenv("LOAM_CACHE")
    bake(loam, env={"HOME": str(loam.folder), "XDG_CACHE_HOME": ""})
    bake(loam, env={"XDG_CACHE_HOME": str(cache)})
    assert entries(loam.folder / ".cache" / "loam").keys() == entries(cache / "loam").keys()


def test_running_out_of_memory_says_how_much_and_what_to_do(loam):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))
    write(loam.folder / "vast" / "a_Color.jpg", np.zeros((4096, 8192), np.uint8))
    message = loam.fails("tile", "vast", "--threads", 1, "-o", "out", preexec_fn=cap, **OFF)
    assert "vast: out of memory: preparing its 8192 x 4096 maps takes about 736 MiB" in message
    assert "smaller size" in message and "LOAM_CACHE" in message
