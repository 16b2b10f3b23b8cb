"""The editor add-on, in Godot's editor. saving.gd plays the user."""
import json
import os
import re
import shlex
import shutil
import subprocess

import godot
import pytest
from conftest import TOOL, Loam
from projects import write_project

pytestmark = pytest.mark.skipif(not godot.PROGRAM, reason="there is no godot on the PATH")

# A shell would run part of this.
FOLDER = "my $(touch ran) `touch ran` land"


def portable_loam(folder):
    """A Godot in a container sees neither the tool nor its libraries, so it gets copies."""
    folder.mkdir()
    libraries = re.findall(r"(/\S+) \(0x", subprocess.check_output(["ldd", TOOL], text=True))
    for path in *libraries, TOOL:
        shutil.copy(path, folder)
    loader = next(path for path in libraries if "/ld-" in path).rpartition("/")[2]
    words = folder / loader, "--library-path", folder, folder / TOOL.name
    (folder / "run").write_text(f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n')
    (folder / "run").chmod(0o755)
    return folder / "run"


@pytest.fixture(scope="module")
def session(tmp_path_factory, materials):
    loam = Loam(tmp_path_factory.mktemp("editor"))
    project = godot.make_project(loam.folder / "project", godot.enabling("addons/loam", "tests"))
    recipe = write_project(project / FOLDER, materials)
    (project / FOLDER / "materials/.gdignore").touch()
    loam("export", recipe, "--for", "godot", "--size", 33, "--map-size", 32, "-o", project / "out")
    shutil.move(project / "out/addons", project)
    (project / "fresh.yaml").write_text("loam: 1\ncanvas: {width: 8, depth: 8}\nlayers:\n"
                                        "- material: '#808080'\n")
    (project / "fresh-2.strokes.json").write_text('{"loam_strokes": 1, "strokes": []}')
    (project / "prop.yaml").write_text("loam: 1\nmesh: {file: .prop.obj, unwrap: true}\nlayers:\n"
                                       "- material: '#808080'\n")
    (project / ".prop.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    (project / "other.yaml").write_text("name: not a recipe\n")
    godot.add_plugin(project, "saving.gd")
    (project / "tests/job.json").write_text(json.dumps({
        "program": str(portable_loam(loam.folder / "bin")),
        "recipe": f"res://{FOLDER}/world.yaml"}))
    # The editor's settings are the test's own.
    complaints = godot.run(project, "--editor", "--rendering-method", "gl_compatibility",
                           env={**os.environ, "XDG_CONFIG_HOME": str(loam.folder / "settings")})
    return project, complaints, json.loads((project / "tests/results.json").read_text())


def test_a_saved_recipe_is_exported_again_with_the_same_flags(session):
    project, _, results = session
    assert results["edited"]["succeeded"]
    assert results["before"]["top"] < 120.5 and 139 < results["after"]["top"] < 141
    assert results["after"]["repeat"] == 5
    assert json.loads((project / "out/export.json").read_text())["samples"] == [33, 33]
    assert not list(project.rglob("ran"))


def test_what_was_tuned_in_the_inspector_is_kept(session):
    project, _, results = session
    assert results["after"]["tuned"] == 3
    assert "loam_rock_repeat = 3" in (project / "out/loam_material.tres").read_text()


def test_errors_are_shown(session):
    _, complaints, results = session
    assert not results["mistaken"]["succeeded"] and "repeet" in results["mistaken"]["messages"]
    assert any("repeet" in line for line in complaints)
    assert not results["missing"]["succeeded"]
    assert "Editor Settings" in results["missing"]["messages"]
    assert all(re.search("repeet|no such program", line) for line in complaints), complaints


def test_a_new_recipe_gets_a_folder_and_other_yaml_does_not(session):
    project, _, results = session
    assert results["fresh"]["recipe"] == "res://fresh.yaml"
    assert (project / "fresh_godot/terrain.tscn").exists()
    assert (project / "prop_godot/prop.tscn").exists()
    assert not (project / "other_godot").exists()


def test_saved_strokes_count_as_a_saved_recipe(session):
    assert session[2]["painted"]["recipe"] == "res://fresh.yaml"
