"""Runs the `godot` on the PATH."""
import json
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PROGRAM = shutil.which("godot")
RENDERERS = ["forward_plus", "mobile", "gl_compatibility"]
# Warnings about types are errors in all that Loam ships.
PROJECT = """\
config_version=5

[debug]
gdscript/warnings/directory_rules={"res://addons/terrain_3d": 0, "res://addons/loam": 1, \
"res://tests": 0}
gdscript/warnings/untyped_declaration=2
gdscript/warnings/unsafe_method_access=2
gdscript/warnings/unsafe_property_access=2
gdscript/warnings/unsafe_call_argument=2
gdscript/warnings/unused_variable=2
gdscript/warnings/shadowed_variable=2

[display]
window/size/viewport_width=64
window/size/viewport_height=64
"""
# As in a bake.
TRILINEAR = "[rendering]\ntextures/default_filters/anisotropic_filtering_level=0\n"
# What a machine with no GPU, certificates or user makes Godot say.
HARMLESS = re.compile(r"V-Sync|X509|as `?root")


def make_project(folder: Path, more: str = "", sharp: bool = False) -> Path:
    (folder / "tests").mkdir(parents=True, exist_ok=True)
    (folder / "project.godot").write_text(PROJECT + ("" if sharp else TRILINEAR) + more)
    shutil.copy(HERE / "probe.gd", folder / "tests")
    return folder


def enabling(*folders: str) -> str:
    """The project's settings that turn on the editor plugins in these folders."""
    paths = ", ".join(f'"res://{folder}/plugin.cfg"' for folder in folders)
    return f"[editor_plugins]\nenabled=PackedStringArray({paths})\n"


def add_plugin(project: Path, script: str) -> None:
    """Makes one of the scripts here the plugin in res://tests."""
    shutil.copy(HERE / script, project / "tests")
    (project / "tests/plugin.cfg").write_text(
        f'[plugin]\nname="Test"\ndescription=""\nauthor=""\nversion=""\nscript="{script}"\n')


def run(folder: Path, *arguments: object, env: dict[str, str] | None = None) -> list[str]:
    """Returns the errors and warnings in its log."""
    with open(folder / "godot.log", "w") as log:
        done = subprocess.run([str(PROGRAM), *map(str, arguments)], cwd=folder, timeout=1800,
                              stdout=log, stderr=log, env=env)
    said = (folder / "godot.log").read_text(errors="replace")
    assert done.returncode == 0, said[-4000:]
    return [line for line in said.splitlines()
            if re.search("ERROR|WARNING", line) and not HARMLESS.search(line)]


def probe(project: Path, out: Path, renderer: str, steps: dict[str, list[list[Any]]],
          *arguments: object) -> dict[str, Any]:
    """What the last step of each list returned, and the log's `complaints`. See probe.gd."""
    out.mkdir(parents=True, exist_ok=True)
    (out / "steps.json").write_text(json.dumps(steps))
    complaints = run(project, *arguments, "--rendering-method", renderer, "--script",
                     project / "tests/probe.gd", "--", out)
    return {"complaints": complaints, **json.loads((out / "results.json").read_text())}
