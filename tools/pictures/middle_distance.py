#!/usr/bin/env python3
"""Redraws docs/images/middle-distance.jpg: a first recipe without and with gullies and patches.

    tools/pictures/middle_distance.py build/loam FOLDER

FOLDER holds TopoToolbox's bigtujunga.tif, and ambientCG's Grass008, Ground048, Ground079L, Rock029
and Snow008A at 1K. It is copied, and left as it is.
"""
import argparse
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

PICTURE = Path(__file__).resolve().parents[2] / "docs/images/middle-distance.jpg"
WIDTH, HEIGHT = 900, 620
VIEW = "--at 13500,10600 --heading 20 --pitch 17 --distance 1100 --detail 1.5"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loam", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=PICTURE)
    given = parser.parse_args()
    sheet = Image.new("RGB", (2 * WIDTH + 4, HEIGHT))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(given.folder, Path(scratch) / "land"))
        subprocess.run([given.loam, "init", folder, "--name", "after.yaml", "-q"], check=True)
        text = (folder / "after.yaml").read_text(encoding="utf-8")
        (folder / "before.yaml").write_text(re.sub(r"(gullies|patches): [\d.]+", r"\1: 0", text),
                                            encoding="utf-8")
        for index, name in enumerate(("before", "after")):
            subprocess.run([given.loam, "render", folder / f"{name}.yaml", *VIEW.split(), "--size",
                            f"{WIDTH}x{HEIGHT}", "-q", "-o", folder / f"{name}.png"], check=True)
            with Image.open(folder / f"{name}.png") as half:
                sheet.paste(half, (index * (WIDTH + 4), 0))
    sheet.save(given.output, quality=86)


if __name__ == "__main__":
    main()
