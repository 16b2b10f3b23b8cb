"""Times each feature of docs/ground.md beside the same material without it, on a Vulkan device.

    python3 bench/shaders/ground.py [--build build] [--size 3840x2160]

It needs glslangValidator, and makes the demo's materials. The material has four layers with every
map and the default tiling, and all four are at an edge in every pixel, which is the worst case.
"""
import argparse
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from timing import HERE, REPEAT, Material, Setup, Shader, call

CORNERS = [(float(x), float(z)) for x in (400, 700) for z in (200, 600)]
# What each adds to the recipe, to its terrain, and to its last layer.
FEATURES: dict[str, tuple[dict[str, Any], dict[str, Any], dict[str, Any]]] = {
    "none": ({}, {}, {}),
    "patches": ({"blend": {"patches": 0.9}}, {}, {}),
    "gullies": ({}, {"gullies": 1}, {}),
    "colour map": ({"color_map": "map.png"}, {}, {}),
    "puddles": ({"puddles": 0.3}, {}, {}),
    "hue": ({}, {}, {"hue": 20, "saturation": 0.5}),
    "thickness": ({}, {}, {"thickness": 0.04}),
}


def prepare(setup: Setup, demo: Path, name: str) -> Material:
    top, terrain, last = FEATURES[name]
    layers = [{"material": f"materials/{each}", "repeat": REPEAT}
              for each in ("Rock", "Soil", "Grass", "Snow")]
    layers[-1].update(last)
    ground = {"heightmap": "island.png", "width": 1024, "altitude": [-20, 180], **terrain}
    material = Material(setup, demo / name.replace(" ", "_")).generate(
        {"terrain": ground, "stacking": "splat", "layers": layers, **top},
        "--lean", "--map-size", "1024")
    for corner in CORNERS:
        material.add(Shader("LOAM", 2, corner=corner))
    material.prepare()
    return material


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--size", default="3840x2160", help="multiples of 16")
    given = parser.parse_args()
    width, height = map(int, given.size.split("x"))
    setup = Setup(given.build / "loam", given.build / "tests" / "shaders" / "shader_runner",
                  width, height)
    with tempfile.TemporaryDirectory() as folder:
        demo = Path(folder)
        call(setup.loam, "demo", "--no-pictures", "-o", demo)
        colors = np.random.default_rng(1).integers(60, 140, (256, 256, 3), np.uint8)
        Image.fromarray(colors).save(demo / "map.png")
        with ThreadPoolExecutor() as pool:
            materials = list(pool.map(partial(prepare, setup, demo), FEATURES))
        plain = 0.0
        for name, material in zip(FEATURES, materials):
            device = material.run()
            ms = float(np.mean([it.ms for it in material.shaders]))
            plain = plain or ms
            print(f"{name:12} {ms:.3f} ms  {ms / plain - 1:+.0%}  on {device}")


if __name__ == "__main__":
    main()
