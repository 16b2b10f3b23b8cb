"""Runs that meet one another, and inputs that are saved during a run."""
import os
import signal
import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pytest
from projects import write_project


def hidden(folder):
    return sorted(folder.rglob(".loam-*"))


@contextmanager
def paused(loam, arguments, ready):
    """A run that is held still once `ready()`, and goes on after the block."""
    with subprocess.Popen(loam.command(*arguments.split()), cwd=loam.folder, text=True,
                          stderr=subprocess.PIPE) as process:
        try:
            while process.poll() is None and not ready():
                time.sleep(0.002)
            process.send_signal(signal.SIGSTOP)
            assert process.poll() is None, "it ended too soon"
            yield process
        finally:
            process.send_signal(signal.SIGCONT)
            process.message = process.communicate(timeout=300)[1]


def test_a_tiled_bake_leaves_a_live_runs_files(loam, materials):
    write_project(loam.folder, materials)
    out = loam.folder / "out"
    with paused(loam, "bake world.yaml --size 1024 -o out", lambda: len(hidden(out)) > 1) as plain:
        loam("bake", "world.yaml", "--size", 32, "--tile", 16, "-o", "out")
    assert plain.returncode == 0, plain.message
    assert (out / "color.png").is_file() and not hidden(out)
    loam("verify", "out")


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGHUP, signal.SIGUSR1, signal.SIGPIPE])
def test_the_next_run_clears_what_a_stopped_one_left(loam, materials, stop):
    write_project(loam.folder, materials)
    out = loam.folder / "out"
    with paused(loam, "bake world.yaml --size 3000 -o out", lambda: len(hidden(out)) > 1) as run:
        run.send_signal(stop)
    assert run.returncode != 0
    (out / ".loam-123-0.part").touch()
    loam("tile", materials[0], "-o", "out")
    assert not hidden(out)


def test_a_heightmap_overwritten_during_a_bake(loam):
    """It is read by window. The new one has the size and the date of the old."""
    path = loam.folder / "a.r8"
    ramp = np.add.outer(np.arange(3000), np.arange(3000)) // 24
    ramp.astype("u1").tofile(path)
    (loam.folder / "a.yaml").write_text(
        "loam: 1\nterrain: {heightmap: a.r8, width: 3000, scale: 1}\nlayers:\n"
        "- material: '#000000'\n- {material: '#ffffff', where: {altitude: {above: 99, fade: 99}}}")
    bake = "bake a.yaml --size 256 --tile 64 --only color -o out"
    with paused(loam, bake, (loam.folder / "out/color_x0_y0.png").exists) as run:
        before = path.stat()
        with open(path, "r+b") as file:
            ramp[::-1].astype("u1").tofile(file)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run.returncode == 1 and "a.r8: changed while" in run.message
    loam.fails("verify", "out")


def test_no_far_fetched_suggestion(loam):
    def message(key):
        (loam.folder / "a.yaml").write_text(
            f"loam: 1\ncanvas: {{width: 1}}\nlayers: [{{material: '#808080', {key}: 1}}]")
        return loam.fails("inspect", "a.yaml")

    for key in "wetness", "darkness", "metal":
        assert "did you mean" not in message(key) and "nearest" not in message(key)
    for key in "sofness", "softnes", "sotfnes":
        assert "did you mean 'softness'" in message(key)
