"""What is particular to Windows. `./dev wine` runs these, with the unpacked zip in LOAM_ZIP."""
import contextlib
import getpass
import json
import os
import pty
import re
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import TOOL
from PIL import ImageGrab
from pictures import read, write_hills, write_material
from projects import contents, write_project

pytestmark = pytest.mark.skipif("LOAM_ZIP" not in os.environ, reason="./dev wine runs it")
ZIP = Path(os.environ.get("LOAM_ZIP", ""))
SMALL = ["--size", 16, "--only", "color"]
SYSTEM = {"advapi32", "gdi32", "imm32", "kernel32", "msvcrt", "ole32", "oleaut32", "setupapi",
          "shell32", "shlwapi", "user32", "version", "winmm"}


def windows(path):
    return "Z:" + str(path).replace("/", "\\")


def on_linux(folder, *words):
    subprocess.run([os.environ["LOAM_NATIVE"], *map(str, words)], cwd=folder, check=True,
                   capture_output=True)


def different(ours, theirs):
    ours, theirs = contents(ours), contents(theirs)
    assert ours.keys() == theirs.keys() and ours
    return [name for name in ours if ours[name] != theirs[name]]


def in_cmd(folder, line):
    """Runs a line as it would be typed, with no quoting added."""
    (folder / "line.bat").write_text(f"@{line}\r\n")
    return subprocess.run(["wine", "cmd", "/c", "line.bat"], cwd=folder, capture_output=True,
                          text=True, timeout=300)


def until(holds, seconds=240):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextlib.contextmanager
def held(path, how):
    with subprocess.Popen([TOOL.parent / "tests" / "hold", path.name, how], cwd=path.parent,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        assert holder.stdout.readline() == "held\n"
        yield holder


@pytest.fixture
def project(tmp_path, materials):
    return write_project(tmp_path / "my länd 山", materials)


@pytest.fixture
def baked(loam, project):
    loam("bake", project, "--size", 16, "-o", "out")
    return loam.folder / "out"


def test_the_zip_needs_only_windows():
    own = {path.stem.lower() for path in ZIP.glob("*.dll")}
    for path in [ZIP / "loam.exe", *ZIP.glob("*.dll")]:
        listing = subprocess.check_output(["llvm-readobj", "--coff-imports", path], text=True)
        needed = set(re.findall(r"name: (.+)\.dll", listing.lower()))
        assert "kernel32" in needed and needed <= SYSTEM | own, path.name


def test_the_zip_has_the_manual_shaders_and_licences(root):
    for name in ["docs/tutorial.md", "include/loam/io/image.h", "share/loam/shaders/loam.hlsl"]:
        assert (ZIP / name).read_bytes() == (root / name.removeprefix("share/loam/")).read_bytes()
    built = re.findall(r"^build_([\w-]+)\(\)", (root / "tools/windows/dependencies.sh").read_text(),
                       re.M)
    for name in ["LICENSE", *(f"licences/{package}.txt" for package in built)]:
        assert "copyright" in (ZIP / name).read_text().lower()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linux")
    on_linux(folder, "demo", "--size", 128, "--no-pictures")
    return folder / "loam-demo"


def test_the_demo_is_that_of_linux_but_for_rounding(loam, demo):
    """Its generators call the C library's sines and powers of floats."""
    loam("demo", "--size", 128, "--no-pictures")
    for name in different(loam.folder / "loam-demo", demo):
        assert np.abs(read(loam.folder / "loam-demo" / name) - read(demo / name)).max() <= 1


@pytest.mark.parametrize("line", [
    "bake island.yaml --size 256 --format exr",
    "bake planet.yaml --size 128",
    "bake closeup.yaml --size 256 --format tiff",
    "blend materials/Cobbles materials/Snow --weights 0.6,0.4 --method laplacian",
    "export island.yaml --for unreal --size 253 --texture-size 32",
    "tile materials/Grass --size 256 --format dds --compress"])
def test_bakes_have_the_same_bytes_as_on_linux(loam, demo, line):
    loam(*line.split(), "-o", loam.folder / "windows", cwd=demo, env={"LOAM_CACHE": "off"})
    on_linux(demo, *line.split(), "-o", loam.folder / "linux")
    assert different(loam.folder / "windows", loam.folder / "linux") == []


@pytest.mark.parametrize("spell", [
    windows,
    lambda path: windows(path).replace("\\", "/"),
    lambda path: "\\\\?\\" + windows(path),
    lambda path: windows(path).swapcase().replace("WORLD", "world"),
    lambda path: f"Z:{path.parent.name}\\{path.name}",
    lambda path: f".\\{path.parent.name}/..\\{path.parent.name}\\{path.name}"])
def test_every_spelling_of_a_path_gives_the_same_bake(loam, project, spell):
    on_linux(loam.folder, "bake", project, *SMALL, "-o", "plain")
    loam("bake", spell(project), *SMALL, "-o", spell(project.with_name("new")) + "\\deeper/still")
    [made] = [path for path in project.parent.rglob("color.png")]
    assert made.read_bytes() == (loam.folder / "plain/color.png").read_bytes()


def test_a_recipe_names_files_on_another_drive(loam, project, tmp_path):
    drive = Path(os.environ["WINEPREFIX"]) / "drive_c" / tmp_path.name
    shutil.rmtree(drive, ignore_errors=True)
    shutil.move(project.parent / "materials", drive)
    project.write_text(project.read_text().replace("materials/", f"C:\\{drive.name}\\"))
    loam("bake", project, *SMALL, "-o", f"C:\\{drive.name}\\out")
    assert (drive / "out/color.png").exists()
    project.write_text(project.read_text().replace("\\green", "\\gren"))
    assert "did you mean 'green'" in loam.fails("inspect", project)


def test_paths_of_more_than_260_letters(loam, materials, tmp_path):
    deep = Path(*["a long name for a földer, as a studio has" + str(i) for i in range(8)])
    recipe = write_project(tmp_path / deep, materials).relative_to(tmp_path)
    loam("bake", recipe, *SMALL, "--format", "exr", "-o", windows(tmp_path / deep / "out"))
    # OpenEXR opens a file with this compression itself.
    subprocess.run(["exrmaketiled", "-z", "dwaa", "color.exr", "dwa.exr"],
                   cwd=tmp_path / deep / "out", check=True)
    loam("tile", deep / "out" / "dw?.exr", "--size", 16, "-o", deep / "tiled")
    assert read(tmp_path / deep / "tiled/color.png").shape[:2] == (16, 16)


def test_init_takes_a_heightmap_as_the_shell_completes_it(loam, project):
    folder = project.parent.name
    assert loam.json("init", f".\\{folder}\\", "--heightmap",
                     f".\\{folder}\\hills.png")["heightmap"] == "hills.png"


def test_wildcards_are_expanded_in_order(loam, project):
    folder = project.parent
    (folder / "materials" / ".hidden").mkdir()
    on_linux(folder, "blend", *(f"materials/{name}" for name in ["blue", "green", "red"]),
             "--weights", "0.6,0.3,0.1", "--size", 32, "-o", "plain")
    loam("blend", "MAT?RIALS\\*", "--weights", "0.6,0.3,0.1", "--size", 32, "-o", "wild",
         cwd=folder)
    assert (folder / "wild/color.png").read_bytes() == (folder / "plain/color.png").read_bytes()
    assert "nothing*.png: " in loam.fails("inspect", "nothing*.png")


def test_a_quoted_folder_may_end_with_a_backslash(loam, materials):
    shutil.copytree(materials[0], loam.folder / "red rock")
    done = in_cmd(loam.folder, r'loam tile ".\red rock\" --size 16 -o "new folder\"')
    assert (loam.folder / "new folder/color.png").exists(), done.stderr


def test_the_cache_lies_in_the_users_local_folder(loam, materials, monkeypatch):
    monkeypatch.delenv("LOAM_CACHE", raising=False)
    local = Path(os.environ["WINEPREFIX"]) / "drive_c/users" / getpass.getuser() / "AppData/Local"
    shutil.rmtree(local / "loam", ignore_errors=True)
    write_material(loam.folder / "rock", (90, 80, 70), 1, 1024)
    for name in "cold", "warm":
        loam("tile", "rock", "--size", 64, "-o", name)
    assert contents(local / "loam") and different(loam.folder / "cold", loam.folder / "warm") == []


def test_a_console_shows_every_letter(loam):
    ours, theirs = pty.openpty()
    with subprocess.Popen(loam.command("inspect", "größe-Жук.png"), stdin=theirs, stdout=theirs,
                          stderr=theirs, cwd=loam.folder):
        os.close(theirs)
        seen = b""
        with contextlib.suppress(OSError):
            while b"\n" not in seen:
                seen += os.read(ours, 1000)
    os.close(ours)
    assert "größe-Жук.png" in seen.decode()


def test_a_file_that_is_held_firmly_stops_the_bake_whole(loam, project, baked):
    before = contents(baked)
    with held(baked / "normal.png", "firmly"):
        message = loam.fails("bake", project, "--size", 32, "-o", "out")
    assert "normal.png: cannot replace it: another program has it open" in message
    assert contents(baked) == before


def test_a_file_that_is_held_for_a_moment_is_replaced(loam, project, baked):
    with held(baked / "normal.png", "firmly") as holder:
        with subprocess.Popen(loam.command("bake", project, "--size", 32, "-o", baked)) as bake:
            until(lambda: list(baked.glob(".loam-*.part")) or bake.poll() is not None)
            time.sleep(0.5)
            holder.stdin.close()
    assert bake.returncode == 0 and read(baked / "normal.png").shape[:2] == (32, 32)


def test_a_file_that_is_held_loosely_is_replaced_under_its_reader(loam, project, baked):
    names, size = contents(baked).keys(), (baked / "normal.png").stat().st_size
    with held(baked / "normal.png", "loosely") as holder:
        loam("bake", project, "--size", 32, "-o", "out")
        assert int(holder.communicate()[0]) == size
    assert read(baked / "normal.png").shape[:2] == (32, 32) and contents(baked).keys() == names


def test_a_read_only_file_is_kept(loam, project, baked):
    (baked / "normal.png").chmod(0o444)
    before = contents(baked)
    assert "read-only" in loam.fails("bake", project, "--size", 32, "-o", "out")
    assert contents(baked) == before


def test_a_dropped_folder_gets_a_recipe_and_a_window(project):
    project.unlink()
    write_hills(project.with_name("hills.png"))
    with subprocess.Popen([TOOL, windows(project.parent)], cwd=ZIP) as tool:
        try:
            def drawn():
                assert tool.poll() is None
                middle = np.asarray(ImageGrab.grab().convert("RGB"))[300:500, 500:780]
                return len(np.unique(middle.reshape(-1, 3), axis=0)) > 500
            until(drawn)
            subprocess.run(["xdotool", "search", "--name", "loam view .*länd 山.*terrain.yaml",
                            "windowfocus", "--sync", "key", "Escape"], check=True, timeout=60)
            assert tool.wait(120) == 0
        finally:
            tool.kill()


def test_json_keeps_names(loam, project):
    project.unlink()
    printed = loam("init", project.parent.name, "--json").stdout
    assert json.loads(printed)["recipe"] == "my länd 山/terrain.yaml"
