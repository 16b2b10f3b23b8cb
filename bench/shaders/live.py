"""Times live rules beside baked weights, and parameters beside literals, on a Vulkan device.

    python3 bench/shaders/live.py [--build build] [--size 3840x2160]

It needs glslangValidator, and makes the demo's materials. Each pixel reads its altitude and normal
from one texture, as a mesh would give them. The exit status is 1 if a target is missed.
"""
import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from timing import HERE, Material, Setup, Shader, call

RADIUS = 6371000
GRID = 1025
MODES: dict[str, list[str]] = {
    "baked": [], "live": ["--weights", "live"],
    "parameters": ["--weights", "live", "--parameters"]}
# Each material of the planet over the first, and its rule.
BANDS = (("Grass", {"altitude": {"above": 50, "fade": 40}}),
         ("Soil", {"altitude": {"above": 1200, "fade": 400}}),
         ("Snow", {"altitude": {"above": 2500, "fade": 100}}),
         ("Rock", {"slope": {"above": 35, "fade": 10}}))


def ground(altitudes: NDArray[np.float32], cell: float) -> NDArray[np.float32]:
    south, east = np.gradient(altitudes, cell)
    return np.dstack([-east, np.ones_like(east), -south, altitudes]).astype(np.float32)


def write_planet(demo: Path, altitude: int) -> Path:
    """Level ground, so that baked and live weights hold the same layers."""
    Image.fromarray(np.full((64, 128), altitude, np.float32)).save(demo / f"{altitude}.tif")
    layers = [{"material": "materials/Sand"}] + [
        {"material": f"materials/{name}", "where": where} for name, where in BANDS]
    path = demo / f"earth{altitude}.yaml"
    path.write_text(json.dumps({"loam": 1, "layers": layers, "planet": {
        "heightmap": f"{altitude}.tif", "radius": RADIUS}}), encoding="utf-8")
    return path


def time_modes(setup: Setup, recipe: Path, corners: list[tuple[float, float]],
               *flags: str) -> dict[str, list[Shader]]:
    timed = {}
    for mode, more in MODES.items():
        material = Material(setup, recipe.with_name(f"{recipe.stem}_{mode}"))
        material.generate_from(recipe, "--lean", *flags, *more)
        if "--grid" in flags:
            altitudes = np.fromfile(material.folder / "altitudes.r32", np.float32)
            cell = material.manifest["surface"]["width"] / (GRID - 1)
            material.ground = ground(altitudes.reshape(GRID, GRID), cell)
        else:
            lowest = material.manifest["surface"]["altitude"][0]
            material.ground = ground(np.full((2, 2), lowest), 1)
        timed[mode] = [material.add(Shader("LOAM", 2, corner=corner)) for corner in corners]
        material.prepare()
        device = material.run()
    print(f"{recipe.name} on {device}")
    return timed


def report(timed: dict[str, list[Shader]], targets: tuple[float, float]) -> bool:
    ms = {mode: float(np.mean([it.ms for it in shaders])) for mode, shaders in timed.items()}
    for mode, shaders in timed.items():
        print(f"  {mode:10} {ms[mode]:.4f} ms, {np.mean([it.layers for it in shaders]):.2f} layers")
    ratios = ms["live"] / ms["baked"], ms["parameters"] / ms["live"]
    print(f"  live / baked {ratios[0]:.2f} (at most {targets[0]}), "
          f"parameters / literals {ratios[1]:.2f} (at most {targets[1]})")
    return all(ratio <= target for ratio, target in zip(ratios, targets))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--size", default="3840x2160", help="multiples of 16")
    given = parser.parse_args()
    width, height = map(int, given.size.split("x"))
    setup = Setup(given.build / "loam", given.build / "tests" / "shaders" / "shader_runner",
                  width, height)
    held = []
    with tempfile.TemporaryDirectory() as folder:
        demo = Path(folder)
        call(setup.loam, "demo", "--no-pictures", "-o", demo)
        # Within a band, and amid the fade between two.
        for altitude in 600, 1200:
            timed = time_modes(setup, write_planet(demo, altitude), [(0, 0)],
                               f"--anchor=0,{RADIUS},0")
            held.append(report(timed, (1.25, 1.2)))
        corners = [(float(x), float(z)) for x in (300, 450, 600) for z in (350, 600)]
        timed = time_modes(setup, demo / "island.yaml", corners, "--grid", str(GRID))
        report(timed, (np.inf, np.inf))
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
