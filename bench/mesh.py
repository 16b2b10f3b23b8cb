#!/usr/bin/env python3
"""Processor time and peak memory of `loam bake` on meshes, as triangles and texels grow.

    bench/mesh.py build/loam

The prop is a lumpy ball in six charts, with moss in its hollows and snow on top.
"""
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "cli"))
import meshes  # noqa: E402
import pictures  # noqa: E402

RECIPE = """loam: 1
mesh: ball.glb
layers:
  - {material: rock}
  - {material: moss, where: {cavity: {above: p70, fade: p40}}}
  - {material: snow, where: {slope: {below: 30, fade: 20}}}
"""
CASES = [(72, 1024), (144, 1024), (289, 1024), (289, 2048), (72, 4096), (289, 4096)]


def main() -> None:
    tool = str(Path(sys.argv[1]).resolve())
    print("| Triangles | Size | Processor time | Peak memory |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "r.yaml").write_text(RECIPE)
        for seed, material in enumerate(["rock", "moss", "snow"]):
            pictures.write_material(folder / material, (150, 150, 150), seed, 512)
        for cells, size in CASES:
            # In a process of its own, since a child starts with its parent's peak.
            if (maker := os.fork()) == 0:
                meshes.write_gltf(folder / "ball.glb", [{"shape": meshes.ball(cells, lumps=0.15)}])
                os._exit(0)
            os.waitpid(maker, 0)
            words = [tool, "bake", f"{name}/r.yaml", "--size", str(size), "--backend", "cpu", "-q",
                     "--only", "color,normal,orm", "-o", f"{name}/baked"]
            _, status, usage = os.wait4(os.posix_spawn(tool, words, os.environ), 0)
            assert status == 0
            print(f"| {12 * cells * cells:,} | {size} | {usage.ru_utime + usage.ru_stime:.1f} s | "
                  f"{usage.ru_maxrss // 1024} MB |", flush=True)


if __name__ == "__main__":
    main()
