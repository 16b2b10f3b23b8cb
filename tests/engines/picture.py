#!/usr/bin/python3
"""Redraws docs/images/godot.jpg in Godot's editor, from the folder that `./dev demo` makes."""
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import godot

ROOT = godot.HERE.parents[1]


def main() -> None:
    demo = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "loam-demo"
    with tempfile.TemporaryDirectory() as folder:
        project = godot.make_project(Path(folder, "Island"), godot.enabling("tests"), sharp=True)
        godot.add_plugin(project, "picture.gd")
        subprocess.run([ROOT / "build/loam", "export", demo / "island.yaml", "--for", "godot",
                        "-o", project / "island"], check=True)
        print(*godot.run(project, "--editor", "--rendering-method", "gl_compatibility",
                         env={**os.environ, "XDG_CONFIG_HOME": folder}))
        shutil.copy(project / "godot.jpg", ROOT / "docs/images")


if __name__ == "__main__":
    main()
