"""Generates a recipe's material, and times compute shaders that use it or its textures."""
import json
import math
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
REPEAT = 8  # metres across a material, which is 1024 texels
TEXEL = REPEAT / 1024
# Texels per pixel, to the right and down.
VIEWS = {"flat": (1.0, 1.0), "minified": (1.4, 1.4), "oblique": (1.0, 4.0)}
ANISOTROPY = 8
RGBA32F = 109  # a VkFormat
GROUP = 256  # pixels in a work group of frame.glsl


@dataclass
class Setup:
    loam: Path
    runner: Path
    width: int
    height: int


@dataclass
class Shader:
    """One of shaders.glsl. The last four fields are measured."""
    kind: str
    maps: int = 1
    view: str = "flat"
    corner: tuple[float, float] = (0, 0)
    ms: float = 0
    taps: float = 0
    transition: float = 0
    layers: float = 0


def call(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def mips(path: Path) -> list[bytes]:
    """The levels of a KTX2 file."""
    data = path.read_bytes()
    count, = struct.unpack_from("<I", data, 40)
    places = [struct.unpack_from("<QQ", data, 80 + 24 * level) for level in range(count)]
    return [data[offset:offset + size] for offset, size in places]


@dataclass
class Material:
    setup: Setup
    folder: Path
    shaders: list[Shader] = field(default_factory=list)
    # The normal and the altitude over the surface; else it is level, at 0.
    ground: NDArray[np.float32] | None = None

    def generate(self, recipe: dict[str, object], *flags: str) -> "Material":
        path = self.folder.with_suffix(".yaml")
        path.write_text(json.dumps({"loam": 1, **recipe}), encoding="utf-8")
        return self.generate_from(path, *flags)

    def generate_from(self, path: Path, *flags: str) -> "Material":
        call(self.setup.loam, "shader", path, "--lang", "glsl", "--format", "ktx2", *flags,
             "-o", self.folder)
        self.trilinear = "--trilinear" in flags
        self.manifest = json.loads((self.folder / "loam_material.json").read_bytes())
        self.source = (self.folder / "loam_material.glsl").read_text(encoding="ascii")
        self.map = self.manifest["textures"][0]  # the weights, unless they are live
        return self

    def add(self, shader: Shader) -> Shader:
        self.shaders.append(shader)
        return shader

    def weights(self) -> NDArray[np.uint8]:
        """By row, column and layer."""
        shape = (self.map["height"], self.map["width"], 4)
        return np.dstack([np.frombuffer(mips(self.folder / it["files"][0])[0], np.uint8)
                          .reshape(shape) for it in self.map["slices"]])

    def text(self, shader: Shader, kind: str) -> str:
        surface = self.manifest["surface"]
        defines = {
            kind: "", "WIDTH": f"{self.setup.width}u", "MAPS": shader.maps,
            "VIEW": list(VIEWS).index(shader.view), "REPEAT": float(REPEAT),
            "CORNER": f"vec3({shader.corner[0]}, 0, {shader.corner[1]})",
            "MAP_SCALE": f"vec2({1 / surface['width']}, {1 / surface['depth']})",
            "MAP_MIP": math.log2(TEXEL * self.map["width"] / surface["width"])}
        if not self.trilinear:
            defines["GRADIENTS"] = ""
        if self.ground is not None:
            defines["GROUND"] = len(self.manifest["textures"])
        own = [(HERE / name).read_text(encoding="ascii") for name in ("frame.glsl", "shaders.glsl")]
        return "\n".join(["#version 450", self.source,
                          *(f"#define {name} {value}" for name, value in defines.items()), *own])

    def compile(self, index: int, text: str) -> Path:
        path = self.folder / f"{index}.comp"
        path.write_text(text, encoding="ascii")
        call("glslangValidator", "-V", path, "-o", path.with_suffix(".spv"))
        return path.with_suffix(".spv")

    def write_job(self) -> Path:
        given = [0.0, 1.0, 0.0, 0.0]
        for right, down in VIEWS.values():
            given += [right * TEXEL, 0, 0, math.log2(right), 0, 0, down * TEXEL, 0]
        given += [0] * (64 - len(given) + self.manifest.get("parameter_bytes", 0) // 4)
        for it in self.manifest.get("parameters", []):
            first, values = 64 + it["offset"] // 4, np.ravel(it["value"])
            given[first:first + len(values)] = values
        pixels = self.setup.width * self.setup.height
        textures = self.manifest["textures"]
        job = [struct.pack("<5I", pixels // GROUP, 4 * len(given), pixels * 8,
                           len(textures) + (self.ground is not None), ANISOTROPY),
               struct.pack(f"<{len(given)}f", *given)]
        for it in textures:
            slices = [mips(self.folder / entry["files"][0]) for entry in it["slices"]]
            job.append(struct.pack("<6I", it["width"], it["height"], len(slices), it["levels"],
                                   43 if it["srgb"] else 37, it["wrap"] == "repeat"))
            for level in map(b"".join, zip(*slices)):
                job += [struct.pack("<I", len(level)), level]
        if self.ground is not None:
            job += [struct.pack("<7I", *self.ground.shape[1::-1], 1, 1, RGBA32F, 0,
                                self.ground.nbytes), self.ground.tobytes()]
        (self.folder / "job").write_bytes(b"".join(job))
        return self.folder / "job"

    def prepare(self) -> None:
        """Compiles each shader, and for each of Loam's a copy that counts what it does."""
        self.counted = [it for it in self.shaders if it.kind == "LOAM"]
        texts = [self.text(it, it.kind) for it in self.shaders]
        texts += [self.text(it, "COUNT") for it in self.counted]
        with ThreadPoolExecutor() as pool:
            self.programs = list(pool.map(self.compile, range(len(texts)), texts))
        self.job = self.write_job()

    def run(self) -> str:
        """Fills in the shaders' figures, and returns the device's name."""
        results = [it.with_suffix(".out") for it in self.programs]
        pairs = [path for pair in zip(self.programs, results) for path in pair]
        device, *times = call(self.setup.runner, self.job, *pairs).splitlines()
        for shader, time in zip(self.shaders, times):
            shader.ms = float(time)
        pixels = self.setup.width * self.setup.height
        for shader, result in zip(self.counted, results[len(self.shaders):]):
            frame = np.fromfile(result, np.uint8, pixels * 4 * shader.maps).reshape(pixels, -1)
            shader.taps = float(frame[:, 0].mean())
            shader.transition = float((frame[:, 1] > 1).mean())
            shader.layers = float(frame[:, 1].mean())
        for path in *results, self.job:
            path.unlink()
        return device
