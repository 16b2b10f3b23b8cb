"""The code in README.md and docs/ works, and their links lead somewhere.

- Each ```c block is compiled, and run if it has a main.
- A page's ```sh blocks, and its indented `loam` commands, run in order in one folder. That holds
  a small demo in loam-demo/, the same files again at the top, and READERS_FILES. `loam` there is
  the real tool with SMALL's flags added last, which keeps the pictures small.
- A ```yaml block that opens with `# NAME.yaml` is saved under that name, in its turn among them.
- Any other with a `loam:` key is baked, with stand-ins for the files that it names.

A block that CI cannot run has `<!-- not run: the reason -->` on the line before it.
"""
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, TOOL, Loam
from meshes import ball, write_gltf
from pictures import noise, write

PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")])
FENCED = re.compile(r"^(<!-- not run: .+ -->\n)?```(\w*)\n((?:.*\n)*?)```$", re.M)
INDENTED = re.compile(r"^(<!-- not run: .+ -->\n)?\n((?: {4}loam [a-z].*\n(?: {5,}.*\n)*)+)", re.M)
NAMED = re.compile(r"# (\S+\.yaml)\n")
SYNOPSIS = re.compile(r"\b(RECIPE|MATERIAL|DIR|FOLDER|PATH)\b")

SMALL = {
    "demo": "--size 128 --no-render",
    "bake": "--size 64",
    "blend": "--size 64x64",
    "tile": "--size 128x128",
    "compare": "--size 256",
    "render": "--size 64x36 --samples 1",
    "shader": "--map-size 32 --texture-size 32",
    "export": "--texture-size 32",
}
# What the pages call a reader's own files, and the demo's file that stands in for each.
READERS_FILES = {
    "valley.yaml": "island.yaml",
    "world.yaml": "island.yaml",
    "moon.yaml": "planet.yaml",
    "ramp.png": "island.png",
    "path.png": "island_path.png",
    "materials/Rock029_1K-JPG": "materials/Rock",
    **{name: f"materials/{name}" for name in ["Rock", "Snow", "Grass", "Cobbles", "Sand", "Soil"]},
}


def blocks(page, language):
    """The line and text of each block that is to be run."""
    text = page.read_text()
    found = [(match.start(3), match[3]) for match in FENCED.finditer(text)
             if match[2] == language and not match[1] and not NAMED.match(match[3])]
    if language == "sh":
        found += [(match.start(3), f"cat > {name[1]} <<'END'\n{match[3]}END\n")
                  for match in FENCED.finditer(text) if (name := NAMED.match(match[3]))]
        prose = FENCED.sub(lambda match: re.sub(".", "x", match[0]), text)
        found += [(match.start(2), match[2]) for match in INDENTED.finditer(prose)
                  if not match[1] and not SYNOPSIS.search(match[2])]
    return [(text.count("\n", 0, start) + 1, body) for start, body in sorted(found)]


def each_block(language, wanted=""):
    return [pytest.param(body, id=f"{page.relative_to(ROOT)}:{line}") for page in PAGES
            for line, body in blocks(page, language) if re.search(wanted, body, re.M)]


def each_page(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    (shutil.copytree if source.is_dir() else shutil.copy)(source, target)


def run(command, folder, **options):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300,
                          stdin=subprocess.DEVNULL, **options)
    assert done.returncode == 0, done.stderr[-3000:]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    loam = Loam(tmp_path_factory.mktemp("docs"))
    loam("demo", "--size", 128, "--no-pictures")
    return loam.folder / "loam-demo"


@pytest.mark.parametrize("code", each_block("c"))
def test_c_compiles(code, demo, tmp_path):
    (tmp_path / "block.c").write_text(code)
    compiler = ["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/include", "block.c"]
    if "int main(" not in code:
        return run([*compiler, "-c"], tmp_path)
    folders = [TOOL.parent / "src" / name for name in ["io", "lib"]]
    run([*compiler, *[f"-L{folder}" for folder in folders], "-lloam-io", "-lloam", "-lm"], tmp_path,
        env={**os.environ, "LD_LIBRARY_PATH": str(folders[1])})
    copy(demo, tmp_path / "loam-demo")
    run(["./a.out"], tmp_path, env={"LD_LIBRARY_PATH": ":".join(map(str, folders))})


@each_page([page for page in PAGES if blocks(page, "sh")])
def test_commands_run(page, demo, tmp_path):
    folder = tmp_path / "work"
    copy(demo, folder)
    copy(demo, folder / "loam-demo")
    for name, source in READERS_FILES.items():
        copy(demo / source, folder / name)
    (noise(1009, 1, 80)[:505] * 65535).astype(">u2").tofile(folder / "valley.raw")
    for source in ["examples", "tests"]:
        (folder / source).symlink_to(ROOT / source)

    shim = folder / "build" / "loam"
    shim.parent.mkdir()
    cases = "".join(f'{name}) set -- "$@" {flags} ;;\n' for name, flags in SMALL.items())
    shim.write_text(f'#!/bin/sh\ncase $1 in\n{cases}esac\nexec {shlex.quote(str(TOOL))} "$@"\n')
    shim.chmod(0o755)
    path = f"{shim.parent}:{Path(sys.executable).parent}:{os.environ['PATH']}"
    script = "".join(body for _, body in blocks(page, "sh"))
    run(["bash", "-euxo", "pipefail", "-c", script], folder, env={**os.environ, "PATH": path})


def write_stand_ins(recipe, demo, folder):
    recipe = re.sub(r"\s#\s.*", "", recipe)
    for name in set(re.findall(r"\b(?:material|source): ([\w./-]+)", recipe)):
        copy(demo / "materials/Rock", folder / name)
    for name in set(re.findall(r"[\w./-]+\.gltf\b", recipe)):
        write_gltf(folder / name, [{"shape": ball(lumps=0.2)}])
    for name in set(re.findall(r"[\w./-]+\.(?:png|tif|vox|hgt|img|raw|r16)\b", recipe)):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".vox":
            copy(demo / "blocks.vox", path)
        elif path.suffix == ".hgt":
            np.tile(noise(128, 1, 16) * 3000, (10, 10))[:1201, :1201].astype(">i2").tofile(path)
        elif path.suffix not in (".png", ".tif"):
            columns, rows = map(int, re.search(r"size: \[(\d+), (\d+)\]", recipe).groups())
            np.resize(noise(64, 1, 8) * 3000, (rows, columns)).astype("<i2").tofile(path)
        elif "splat" in name:
            write(path, np.dstack([noise(64, seed) * 255 for seed in range(3)]))
        else:
            copy(demo / ("planet.png" if "\nplanet:" in recipe else "island.png"), path)


@pytest.mark.parametrize("recipe", each_block("yaml", "^loam:"))
def test_a_recipe_bakes(recipe, demo, loam, tmp_path):
    (tmp_path / "recipe.yaml").write_text(recipe)
    write_stand_ins(recipe, demo, tmp_path)
    loam("bake", "recipe.yaml", "--size", 16, "--only", "color", "-o", "baked")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page(PAGES)
def test_links_resolve(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text()))
    broken = []
    for link in re.findall(r"(?:\]\(|src=\")([^)\"\s]+)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if "://" not in link and not (
                target.exists() and (not anchor or anchor in anchors(target))):
            broken.append(link)
    assert broken == []


def test_the_reference_names_every_function():
    reference = (ROOT / "docs/library.md").read_text()
    public = [*ROOT.glob("include/loam/*.h"), *ROOT.glob("include/loam/io/*.h")]
    headers = "\n".join(path.read_text() for path in public)
    declared = set(re.findall(r"^(?:LOAM_API|static inline) [^(;]*?(\w+)\(", headers, re.M))
    rows = "".join(re.findall(r"^\| \[[\w/]+\.h\].*", reference, re.M))
    assert declared == set(re.findall(r"`(loam_\w+)`", rows))
