"""What production-size inputs cost a 512-pixel bake, in processor time and peak memory.

    python3 bench/inputs.py [materials] [close-up] [many] [8k] [voids] [--keep DIR]
                            [--material DIR]

The materials are five JPEG maps each, tiled from the demo's (or from --material, a folder of five
maps) and shifted so that no two are alike. --keep DIR holds them for the next run. The exit status
is 1 if a target is missed.
"""
import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

BUILD = Path(__file__).resolve().parents[1] / "build"
LOAM = os.environ.get("LOAM", str(BUILD / "loam"))
MIB = 1 << 20
NODATA = -32768


@dataclass
class Cost:
    seconds: float
    peak: int


class Bench:
    def __init__(self, folder: Path, source: Path | None):
        self.folder = folder
        self.missed = 0
        demo = folder / "demo"
        if not demo.exists():
            subprocess.run([LOAM, "demo", "-o", demo, "--no-pictures", "--quiet", "--size", "1024"],
                           check=True)
        self.sources = [source] if source else sorted((demo / "materials").iterdir())

    def check(self, what: str, value: float, most: float) -> None:
        self.missed += value > most
        print(f"  {what}: {value:.3g}, {'holds' if value <= most else 'MISSES'} at most {most:g}")

    def measure(self, label: str, command: list[str | Path], cache: str) -> Cost:
        """GNU time reports the peak, since a child of this process would inherit its own."""
        report = self.folder / "time"
        subprocess.run(["/usr/bin/time", "-f", "%U %S %M", "-o", report, *command], check=True,
                       env={**os.environ, "LOAM_CACHE": cache}, stderr=subprocess.DEVNULL)
        user, system, kibibytes = report.read_text(encoding="utf-8").split()
        cost = Cost(float(user) + float(system), int(kibibytes) * 1024)
        print(f"{label:<40} {cost.seconds:7.2f} s {cost.peak / MIB:6.0f} MiB", flush=True)
        return cost

    def bake(self, label: str, recipe: Path, cache: str, *flags: str) -> tuple[Cost, list[bytes]]:
        out = self.folder / "out"
        shutil.rmtree(out, ignore_errors=True)
        command: list[str | Path] = [LOAM, "bake", recipe, "--size", "512", "-o", out, *flags]
        cost = self.measure(label, command, cache)
        return cost, [path.read_bytes() for path in sorted(out.iterdir())]

    def empty_cache(self) -> str:
        shutil.rmtree(self.folder / "cache", ignore_errors=True)
        return str(self.folder / "cache")

    def material(self, side: int, index: int) -> Path:
        folder = self.folder / f"{side}_{index}"
        for path in self.sources[index % len(self.sources)].iterdir():
            file = folder / f"{path.stem}.jpg"
            if file.exists():
                continue
            folder.mkdir(exist_ok=True)
            with Image.open(path) as image:
                pixels = np.asarray(image)
            if pixels.dtype != np.uint8:
                pixels = (pixels >> 8).astype(np.uint8)
            pixels = np.roll(pixels, 13 * index, axis=1)
            copies = (side // pixels.shape[0], side // pixels.shape[1], 1)[:pixels.ndim]
            Image.fromarray(np.tile(pixels, copies)).save(file, quality=95, subsampling=0)
        return folder

    def recipe(self, side: int, count: int) -> Path:
        """The demo's island, with every material in patches all over it."""
        lines = ["loam: 1",
                 "terrain: {heightmap: demo/island.png, width: 1024, altitude: [0, 200]}",
                 "layers:"]
        for i in range(count):
            rule = f", where: {{noise: {{above: 0.6, fade: 0.2, size: 3, seed: {i}}}}}" if i else ""
            lines.append(f"  - {{name: m{i}, material: {self.material(side, i).name}{rule}}}")
        path = self.folder / f"{count}_of_{side}.yaml"
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return path


def eight(bench: Bench, *flags: str) -> None:
    recipe = bench.recipe(4096, 8)
    files = [file for i in range(8) for file in bench.material(4096, i).iterdir()]
    decoding = bench.measure("decoding the 40 files", [BUILD / "bench_decode", *files], "off")
    many, same = bench.bake("cold, 16 threads", recipe, bench.empty_cache(), "--threads", "16",
                            *flags)
    flags += ("--threads", "2")
    cache = bench.empty_cache()
    cold, first = bench.bake("cold, 2 threads", recipe, cache, *flags)
    warm, second = bench.bake("warm", recipe, cache, *flags)
    _, third = bench.bake("with the cache off", recipe, "off", *flags)
    bench.bake("weights alone, with the cache off", recipe, "off", "--only", "weights", *flags)
    print(f"  cache: {sum(file.stat().st_size for file in Path(cache).iterdir()) / MIB:.0f} MiB")
    bench.check("cold over decoding", cold.seconds / decoding.seconds, 2.5)
    bench.check("GiB, cold", max(cold.peak, many.peak) / MIB / 1024, 1)
    bench.check("warm over cold", warm.seconds / cold.seconds, 0.1)
    bench.check("results that differ", sum(maps != first for maps in (same, second, third)), 0)


def within_4_gib(bench: Bench, side: int, count: int) -> None:
    views = {"whole": "0,0,1024,1024", "close up": "500,500,0.1,0.1"}
    for label, region in views.items():
        cost, _ = bench.bake(f"{count} of {side} texels, {label}", bench.recipe(side, count),
                             bench.empty_cache(), "--threads", "16", "--region", region)
        bench.check("GiB", cost.peak / MIB / 1024, 4)


def write_hills(path: Path, side: int, collar: bool) -> None:
    """The collar of a map turned by 14 degrees, which takes a third of the samples."""
    across = np.linspace(-1, 1, side)
    ripples = 60 * np.sin(41 * across)
    with open(path, "wb") as file:
        for down in across:
            row = 900 + 500 * np.sin(5 * across + 3 * down) + ripples * np.cos(37 * down)
            if collar:
                reach = np.maximum(abs(0.97 * across + 0.24 * down),
                                   abs(0.97 * down - 0.24 * across))
                row[reach > 0.816] = NODATA
            file.write(row.astype("<i2").tobytes())


def voids(bench: Bench) -> None:
    recipe, heightmap = bench.folder / "voids.yaml", bench.folder / "hills.raw"
    for side in (2049, 4097, 16385):
        recipe.write_text(f"""loam: 1
terrain: {{heightmap: hills.raw, raw: {{size: {side}, type: int16}}, nodata: {NODATA}, scale: 1,
          width: 8000}}
layers:
  - {{name: grass, material: "#406020"}}
  - {{name: rock, material: "#807060", where: {{slope: {{above: 30, fade: 10}}}}}}
  - {{name: snow, material: "#f0f0f0", where: {{altitude: {{above: 1200, fade: 100}}}}}}
""", encoding="utf-8")
        costs = []
        for collar in (False, True):
            write_hills(heightmap, side, collar)
            label = f"{side} samples, {'a third voids' if collar else 'no voids'}"
            runs = 5 if side < 8000 else 1  # a tenth of a second is at the timer's grain
            costs.append(sum(bench.bake(label, recipe, "off")[0].seconds for _ in range(runs)))
        bench.check("with over without", costs[1] / costs[0], 2)
    heightmap.unlink()


PARTS: dict[str, Callable[[Bench], None]] = {
    "materials": eight,
    "close-up": lambda bench: eight(bench, "--region", "500,500,0.2,0.2"),
    "many": lambda bench: within_4_gib(bench, 4096, 32),
    "8k": lambda bench: within_4_gib(bench, 8192, 8),
    "voids": voids,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help="all but close-up if none is named")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--material", type=Path)
    given = parser.parse_args()
    if not set(given.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as name:
        folder = (given.keep or Path(name)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(folder, given.material)
        for part in given.parts or [part for part in PARTS if part != "close-up"]:
            PARTS[part](bench)
        bench.empty_cache()
    return int(bench.missed > 0)


if __name__ == "__main__":
    sys.exit(main())
