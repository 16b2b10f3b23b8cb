"""Times Loam on the CPU beside OpenCV, enblend, libvips and Mesa's software Vulkan, in one run.

    ./dev bench [PART...] [--pictures UNDER OVER] [--materials A B C D E]

The parts are memory, files, bake, preview and growth; all run if none is named. The two pictures
are laid out to 4096 x 4096, and are the demo's rock and grass if not given. The preview loads the
five materials, or the demo's. Every figure is a median. The exit status is 1 if a target is missed.
"""
import argparse
import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

cv2 = importlib.import_module("cv2")  # Debian's has no type information
Picture = NDArray[np.uint8]

BUILD = Path(__file__).resolve().parents[1] / "build"
LOAM = BUILD / "loam"
SIDE, LEVELS, THREADS, RUNS = 4096, 4, 2, 5
MATERIALS = ("Rock", "Soil", "Grass", "Sand", "Cobbles", "Snow")
BANDS = ("slope: {below: 34, fade: 10}", "slope: {below: 26, fade: 12}",
         "altitude: {below: 14, fade: 12}", "noise: {above: 0.6, fade: 0.3, size: 8}",
         "altitude: {above: 60%, fade: 20%}")
missed: list[str] = []


def median_seconds(work: Callable[[], object], runs: int = RUNS) -> float:
    work()
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def run(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def loam(*words: object) -> None:
    run(LOAM, *words, "--quiet")


def report(name: str, figure: float, least: float = 0) -> None:
    verdict = "" if not least else f"   target {least:g}: {'met' if figure >= least else 'MISSED'}"
    print(f"  {name:<66}{figure:7.2f}{verdict}", flush=True)
    if figure < least:
        missed.append(name)


def mosaic(path: Path, side: int) -> Picture:
    """Each column of copies is moved down, so that no row repeats and compresses unfairly well."""
    picture = cv2.imread(str(path))
    if picture is None:
        sys.exit(f"{path}: cannot be read as a picture")
    column = np.tile(picture, (-(-side // picture.shape[0]), 1, 1))[:side]
    columns = [np.roll(column, 97 * i, 0) for i in range(-(-side // picture.shape[1]))]
    return np.ascontiguousarray(np.hstack(columns)[:, :side])


def winding_mask(side: int) -> Picture:
    random = np.random.default_rng(1)
    field = sum(weight * cv2.resize(random.random((cells, cells), np.float32), (side, side),
                                    interpolation=cv2.INTER_CUBIC)
                for cells, weight in ((8 * side // SIDE, 1), (40 * side // SIDE, 0.1)))
    return np.where(field > 0.55, 255, 0).astype(np.uint8)


def lean_blend(under: Picture, over: Picture, mask: Picture) -> object:
    """One 16-bit pyramid of the difference, in sRGB: the least that pyrDown and pyrUp can do."""
    differences, masks = [cv2.subtract(over, under, dtype=cv2.CV_16S)], [mask]
    for _ in range(LEVELS):
        differences.append(cv2.pyrDown(differences[-1]))
        masks.append(cv2.pyrDown(masks[-1]))
    total = None
    for level in reversed(range(LEVELS + 1)):
        band = differences[level]
        if total is not None:
            band = cv2.subtract(band, cv2.pyrUp(differences[level + 1]))
        band = cv2.multiply(band, cv2.merge([masks[level]] * 3), scale=1 / 255, dtype=cv2.CV_16S)
        total = band if total is None else cv2.add(cv2.pyrUp(total), band)
    return cv2.add(under, total, dtype=cv2.CV_8U)


def multi_band(under: Picture, over: Picture, mask: Picture) -> object:
    blender = cv2.detail_MultiBandBlender(0, LEVELS)
    blender.prepare((0, 0, SIDE, SIDE))
    blender.feed(under, 255 - mask, (0, 0))
    blender.feed(over, mask, (0, 0))
    return blender.blend(None, None)


class Bench:
    def __init__(self, folder: Path, pictures: list[Path] | None,
                 downloads: list[Path] | None) -> None:
        self.folder = folder
        loam("demo", "-o", folder, "--no-pictures")
        self.materials = [folder / "materials" / name for name in MATERIALS]
        self.downloads = [path.resolve() for path in downloads or self.materials[:5]]
        self.pictures = pictures or [next(self.materials[i].glob("*Color*")) for i in (0, 2)]
        self.under, self.over = (mosaic(path, SIDE) for path in self.pictures)
        self.hard = winding_mask(SIDE)
        self.noise = np.random.default_rng(2).integers(0, 2, (SIDE, SIDE), np.uint8) * np.uint8(255)

    def in_memory(self, path: str, images: tuple[Picture, ...], threads: int = THREADS,
                  levels: int = LEVELS) -> list[float]:
        """The seconds of the blend, and those of preparing for it."""
        files = [self.folder / f"{i}.raw" for i in range(3)]
        for image, file in zip(images, files):
            image.tofile(file)
        lines = run(BUILD / "bench_pair", path, len(images[0]), threads, levels, *files)
        return [statistics.median(map(float, lines.split()[k::2])) for k in range(2)]

    def pair_seconds(self, *images: Picture, threads: int = THREADS, levels: int = LEVELS) -> float:
        return self.in_memory("pair", images, threads, levels)[0]

    def memory(self) -> None:
        under, over = self.under, self.over
        for name, mask, target in (("hard", self.hard, 5), ("noise", self.noise, 2)):
            reach = np.ones((4 << LEVELS,) * 2, np.uint8)
            share = np.mean(cv2.dilate(mask, reach) != cv2.erode(mask, reach))
            print(f"laplacian in memory, {name} mask, {share:.0%} in transition: times as fast as")
            ours = self.pair_seconds(under, over, mask)
            weights = mask.astype(np.float32) / 255
            others, total = 1 - weights, np.empty_like(under)
            baking, preparing = self.in_memory("world", (under, over, mask))
            peers: list[tuple[str, Callable[[], object], float]] = [
                ("MultiBandBlender", lambda: multi_band(under, over, mask), 0),
                ("a lean pyrDown and pyrUp blend", lambda: lean_blend(under, over, mask), target),
                ("blendLinear", lambda: cv2.blendLinear(under, over, others, weights, total), 0),
                ("adding the two pictures, the memory limit",
                 lambda: cv2.add(under, over, total), 0)]
            for peer, work, least in peers:
                theirs = median_seconds(work)
                report(peer, theirs / ours, least)
                report("  the general evaluator's bake", theirs / baking)
                report("  and with the preparing of its materials", theirs / (baking + preparing))

    def timed(self, *words: object) -> tuple[float, int]:
        """Seconds, and the peak memory in KiB."""
        peak = self.folder / "peak"
        seconds = median_seconds(lambda: run("/usr/bin/time", "-f", "%M", "-o", peak, *words), 3)
        return seconds, int(peak.read_text(encoding="utf-8"))

    def blend_files(self, kind: str, extension: str) -> tuple[float, int]:
        under, over, mask = (self.folder / f"{name}.{extension}" for name in "abm")
        return self.timed(LOAM, "blend", under, over, "--mask", mask, "--method", "laplacian",
                          "--format", kind, "--threads", THREADS, "-o", self.folder, "--quiet")

    def files(self) -> None:
        folder, plain = self.folder, [cv2.IMWRITE_TIFF_COMPRESSION, 1]
        for name, image in zip("abm", (self.under, self.over, self.hard)):
            cv2.imwrite(str(folder / f"{name}.tif"), image, plain)
            run("vips", "copy", folder / f"{name}.tif", folder / f"{name}.png")
        # enblend drops a picture unless some part of the result is that picture's alone.
        for name, columns in (("a", np.s_[-8:]), ("b", np.s_[:8])):
            alpha = np.full_like(self.hard, 255)
            alpha[:, columns] = 0
            cv2.imwrite(str(folder / "alpha.tif"), alpha, plain)
            run("vips", "bandjoin", f"{folder}/{name}.tif {folder}/alpha.tif",
                folder / f"{name}4.tif")
        cv2.imwrite(str(folder / "mask-1.tif"), self.hard, plain)

        print("laplacian from file to file")
        ours = self.blend_files("tiff", "tif")
        theirs = self.timed("enblend", "--verbose=0", f"--levels={LEVELS + 1}",
                            "--compression=none", f"--load-masks={folder}/mask-%n.tif",
                            "-o", folder / "enblend.tif", folder / "a4.tif", folder / "b4.tif")
        report("uncompressed TIFF: times as fast as enblend", theirs[0] / ours[0], 5)
        report("  its peak memory over Loam's", theirs[1] / ours[1], 1)
        ours = self.blend_files("png", "png")
        theirs = self.timed("vips", "ifthenelse", *(folder / f"{name}.png" for name in "mba"),
                            folder / "vips.png", "--blend", f"--vips-concurrency={THREADS}")
        report("PNG: times as fast as a cross-fade by vips", theirs[0] / ours[0], 1)
        sizes = [(folder / name).stat().st_size for name in ("vips.png", "color.png")]
        report("  its file's size over Loam's", sizes[0] / sizes[1], round(1 / 1.15, 2))

    def recipe(self, materials: list[Path]) -> Path:
        lines = ["loam: 1", "terrain: {heightmap: island.png, width: 1024, altitude: [-20, 180]}",
                 "layers:"]
        for material, rule in zip(materials, ("", *BANDS)):
            where = f", where: {{{rule}}}" if rule else ""
            lines.append(f"  - {{material: {json.dumps(str(material))}, repeat: 4{where}}}")
        path = self.folder / "bench.yaml"
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return path

    def bake(self) -> None:
        recipe = self.recipe(self.materials)
        lines = run(BUILD / "bench_backends", "recipe", recipe, "430,790").splitlines()
        if "llvmpipe" not in lines[0]:
            sys.exit("set VK_ICD_FILENAMES to Mesa's lvp_icd file, to time the software driver")
        row = lines[-1].split()
        print(f"a 4K bake of 6 layers, all maps, settle and histogram, {row[4]} in transition")
        report("times as fast as Vulkan on Mesa's software driver",
               float(row[-2]) / float(row[-1]), 3)

    def preview(self) -> None:
        print("a 1024-pixel bake with its preview, from a cold start with five 1K materials")
        recipe = self.recipe(self.downloads)
        report("per second", 1 / median_seconds(lambda: loam(
            "bake", recipe, "--size", 1024, "--threads", THREADS, "-o", self.folder / "out")), 1)

    def blend_seconds(self, layers: int = 2, side: int = 2048, threads: int = THREADS) -> float:
        """Of all maps with every layer everywhere, less that of loading the materials."""
        def blend(size: int) -> None:
            loam("blend", *[self.materials[0]] * layers, "--weights", ",".join("1" * layers),
                 "--tiling", "histogram", "--size", size, "--threads", threads, "--backend", "cpu",
                 "--format", "tiff", "-o", self.folder / "out")
        return median_seconds(lambda: blend(side), 3) - median_seconds(lambda: blend(16), 3)

    def growth(self) -> None:
        print("settle and histogram to TIFF: time over that of 2 layers, 2 threads, 4096 pixels")
        base = self.blend_seconds(side=SIDE)
        for layers in (4, 8, 16):
            report(f"{layers} layers, each everywhere", self.blend_seconds(layers, SIDE) / base)
        report("1 thread", self.blend_seconds(side=SIDE, threads=1) / base)
        report("10 times the pixels", self.blend_seconds(side=12953) / base)

        print("laplacian in memory, noise mask: time over that of 4 levels, 2 threads, 4096 pixels")
        images = (self.under, self.over, self.noise)
        base = self.pair_seconds(*images)
        for levels in (1, 2, 6):
            report(f"levels: {levels}", self.pair_seconds(*images, levels=levels) / base)
        report("1 thread", self.pair_seconds(*images, threads=1) / base)
        tenth = [np.ascontiguousarray(image[:1296, :1296]) for image in images]
        report("a tenth of the pixels", self.pair_seconds(*tenth) / base)


def main() -> int:
    parts = ["memory", "files", "bake", "preview", "growth"]
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pictures", nargs=2, type=Path, metavar="PICTURE")
    parser.add_argument("--materials", nargs=5, type=Path, metavar="FOLDER")
    parser.add_argument("parts", nargs="*", metavar="PART")
    given = parser.parse_args()
    if set(given.parts) - set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])
    cv2.setNumThreads(THREADS)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), given.pictures, given.materials)
        for part in given.parts or parts:
            getattr(bench, part)()
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
