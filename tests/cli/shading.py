"""Runs what `loam shader` wrote at given points, as an engine would bind it."""
import json
import os
import re
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
NODE = ROOT / "tests" / "shaders"
TOOL = Path(os.environ.get("LOAM", ROOT / "build" / "loam")).resolve()
RUNNER = TOOL.parent / "tests" / "shaders" / "shader_runner"
needs_runner = pytest.mark.skipif(not RUNNER.exists(), reason="the shader runner is not built")
EXTENSIONS = {"glsl": "glsl", "hlsl": "hlsl", "wgsl": "wgsl", "godot": "gdshaderinc"}
VK_FORMATS = {("rgba8", False): 37, ("rgba8", True): 43, ("bc3", False): 137, ("bc3", True): 138}

# Five vectors in and four out for each point. A body fits every language but for its types.
POINT = """
    int i = int(id.x) * 5;
    int o = int(id.x) * 4;
    LoamPoint at = loam_point(given[i].xyz, given[i + 1].xyz, given[i + 2].xyz, given[i + 3].xyz);
"""
MATERIAL = POINT + """
    LoamSample s = loam_material(at, given[i + 4], given[i].w);
    result[o] = vec4(loam_srgb(s.red), loam_srgb(s.green), loam_srgb(s.blue), s.height);
    result[o + 1] = vec4(loam_texel_rgb(loam_sample_normal(s)), 0.0);
    result[o + 2] = vec4(loam_sample_orm(s), 0.0);
    result[o + 3] = vec4(loam_sample_world_normal(s, at), 0.0);
"""
# By layer: the weights in the first two vectors, and the shares in the others.
SHARES = POINT + """
    LoamSample s = loam_material(at, given[i + 4], given[i].w);
    for (int slot = 0; slot < LOAM_LAYER_COUNT; slot++) {
        int layer = loam_slot_index(slot);
        result[o + layer / 4][layer % 4] = loam_pixel.weights[slot];
        result[o + 2 + layer / 4][layer % 4] = loam_pixel.shares[slot];
    }
    result[o + 3][3] = loam_pixel.taps;
"""
DEBUG = POINT + """
    result[o] = vec4(loam_material_debug(int(given[i + 1].w), at, given[i + 4], given[i].w), 1.0);
"""

GLSL = """#version 450
{source}
layout(local_size_x = 64) in;
layout(binding = 102) readonly buffer Given {{ vec4 given[]; }};
layout(binding = 103) buffer Result {{ vec4 result[]; }};
void main() {{
    uvec3 id = gl_GlobalInvocationID;{body}}}
"""
HLSL = """{source}
[[vk::binding(102)]] StructuredBuffer<float4> given;
[[vk::binding(103)]] RWStructuredBuffer<float4> result;
[numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {{{body}}}
"""
WGSL = """{source}
@group(1) @binding(102) var<storage> given: array<vec4f>;
@group(1) @binding(103) var<storage, read_write> result: array<vec4f>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{{body}}}
"""


def check(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def manifest(folder):
    return json.loads((folder / "loam_material.json").read_text(encoding="utf-8"))


def source(folder):
    extension = EXTENSIONS[manifest(folder)["language"]]
    return (folder / f"loam_material.{extension}").read_text(encoding="ascii")


def godot_as_glsl(text):
    """Godot's uniforms in Vulkan's words. The rest of its language is a subset of GLSL."""
    bindings = iter(range(100))
    return re.sub(r"uniform (sampler2DArray \w+) :.*;",
                  lambda found: f"layout(binding = {next(bindings)}) uniform {found[1]};", text)


def levels(folder, files):
    """The bytes of each mip of one slice."""
    if files[0].endswith(".png"):
        return [np.asarray(Image.open(folder / name)).tobytes() for name in files]
    data = (folder / files[0]).read_bytes()
    count, = struct.unpack_from("<I", data, 40)
    places = [struct.unpack_from("<QQ", data, 80 + 24 * level) for level in range(count)]
    return [data[offset:offset + size] for offset, size in places]


def points(position, right, down, normal=(0, 1, 0), paint=(0, 0, 0, 0), season=0, view=0):
    """Each argument is one value, or one for each point."""
    given = np.zeros(np.shape(position)[:-1] + (5, 4), np.float32)
    for row, vector in enumerate((position, right, down, normal)):
        given[..., row, :3] = vector
    given[..., 4, :] = paint
    given[..., 0, 3] = season
    given[..., 1, 3] = view
    return given


def grid(size, width, corner=(0, 0), altitude=0, rise=(0, 0), **more):
    """The pixels of a square bake of a plane that rises to the east and south."""
    pixel = width / size
    x, z = np.meshgrid(*((np.arange(size) + 0.5) * pixel + start for start in corner))
    return points(np.dstack([x, altitude + x * rise[0] + z * rise[1], z]),
                  (pixel, pixel * rise[0], 0), (0, pixel * rise[1], pixel),
                  (-rise[0], 1, -rise[1]), **more)


def write_job(folder, given, anisotropy):
    count = given.size // 20
    assert count % 64 == 0
    textures = manifest(folder)["textures"]
    job = [struct.pack("<5I", count // 64, given.nbytes, count * 64, len(textures), anisotropy),
           given.tobytes()]
    for texture in textures:
        slices = [levels(folder, entry["files"]) for entry in texture["slices"]]
        job.append(struct.pack("<6I", texture["width"], texture["height"], len(slices),
                               texture["levels"], VK_FORMATS[texture["encoding"], texture["srgb"]],
                               texture["wrap"] == "repeat"))
        for level in map(b"".join, zip(*slices)):
            job += [struct.pack("<I", len(level)), level]
    (folder / "job").write_bytes(b"".join(job))


def compile_spirv(folder, body):
    text = source(folder)
    if manifest(folder)["language"] == "hlsl":
        text = HLSL.format(source=text, body=body.replace("vec4", "float4"))
        flags = ["-D", "-e", "main", "--shift-sampler-binding", "100"]
    else:
        text, flags = GLSL.format(source=godot_as_glsl(text), body=body), []
    (folder / "main.comp").write_text(text)
    check("glslangValidator", "-V", *flags, folder / "main.comp", "-o", folder / "main.spv")


def run_all(jobs, body=MATERIAL, anisotropy=1):
    """For each (folder, points), four vectors per point. WGSL jobs share one browser."""
    in_browser = []
    for folder, given in jobs:
        write_job(folder, given, anisotropy)
        if manifest(folder)["language"] == "wgsl":
            own = re.sub(r"\b(int|Loam\w+) (?=\w+ =)", "var ", body)
            own = re.sub(r"\b(Loam\w+) (\w+);", r"var \2: \1;", own)
            own = re.sub(r"\bint\(", "i32(", own)
            (folder / "main.wgsl").write_text(WGSL.format(source=source(folder), body=own))
            in_browser.append(folder)
        else:
            compile_spirv(folder, body)
            check(RUNNER, folder / "job", folder / "main.spv", folder / "result")
    if in_browser:
        check("node", NODE / "webgpu.js", *in_browser)
    return [np.fromfile(folder / "result", np.float32).reshape(given.shape[:-2] + (4, 4))
            for folder, given in jobs]


def run(folder, given, body=MATERIAL, anisotropy=1):
    return run_all([(folder, given)], body, anisotropy)[0]


def shares(folder, given, anisotropy=1):
    """The weights and the shares of up to seven layers, and the taps."""
    count = len(manifest(folder)["layers"])
    flat = run(folder, given, SHARES, anisotropy).reshape(given.shape[:-2] + (16,))
    weights = flat[..., :count]
    return weights / weights.sum(-1, keepdims=True), flat[..., 8:8 + count], flat[..., 15]
