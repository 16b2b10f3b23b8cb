"""Fixtures for tests of the command line. LOAM names the tool, and LOAM_DATA the sample data."""
import json
import os
import subprocess
from pathlib import Path

import pytest
from pictures import write_material

ROOT = Path(__file__).resolve().parents[2]
TOOL = Path(os.environ.get("LOAM", ROOT / "build" / "loam")).resolve()
DATA = Path(os.environ.get("LOAM_DATA", ROOT.parent / "shared" / "data")).resolve()


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keeps the tool out of the user's cache."""
    os.environ["LOAM_CACHE"] = str(tmp_path_factory.mktemp("cache"))


class Loam:
    """Runs the tool in one folder."""

    path = TOOL

    def __init__(self, folder):
        self.folder = folder

    def command(self, *arguments):
        return [str(TOOL), *map(str, arguments)]

    def __call__(self, *arguments, status=0, env=None, **options):
        """Checks the exit status, and returns the finished process, with its output as text."""
        options.setdefault("cwd", self.folder)
        options.setdefault("timeout", 300)
        done = subprocess.run(self.command(*arguments), capture_output=True, encoding="utf-8",
                              errors="replace", env={**os.environ, **(env or {})}, **options)
        assert done.returncode == status, f"exit status {done.returncode}\n{done.stderr}"
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def fails(self, *arguments, status=1, **options):
        """Returns the message."""
        return self(*arguments, status=status, **options).stderr


@pytest.fixture
def loam(tmp_path):
    """The tool, run in the test's tmp_path."""
    return Loam(tmp_path)


@pytest.fixture(scope="module")
def module_loam(tmp_path_factory):
    """The tool, run in a folder (its .folder) that a module's tests share."""
    return Loam(tmp_path_factory.mktemp("module"))


@pytest.fixture(scope="session")
def root():
    """The top of the source tree."""
    return ROOT


@pytest.fixture(scope="session")
def data():
    """The folder of sample downloads. Skips the test where there is none."""
    if not DATA.is_dir():
        pytest.skip("no sample data: set LOAM_DATA")
    return DATA


@pytest.fixture(scope="session")
def materials(tmp_path_factory):
    """Folders of three tileable 64 x 64 materials with every map: reddish, greenish and bluish."""
    folder = tmp_path_factory.mktemp("materials")
    colors = {"red": (190, 70, 50), "green": (60, 150, 60), "blue": (70, 90, 200)}
    return [write_material(folder / name, color, seed)
            for seed, (name, color) in enumerate(colors.items())]
