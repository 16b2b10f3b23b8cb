"""What a recipe's material costs on a Steam Deck, by Mesa's AMD compiler. It needs no card.

    python3 bench/shaders/registers.py RECIPE [--build build] [--against OTHER_LOAM] [FLAG...]

Further flags go to `loam shader`. It needs glslangValidator and spirv-opt.
"""
import argparse
import os
import tempfile
from pathlib import Path

from timing import HERE, call

VERTEX = """#version 450
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
void main() {
    position = vec3(gl_VertexIndex, gl_VertexIndex % 3, gl_VertexIndex % 5);
    normal = vec3(gl_VertexIndex % 7, gl_VertexIndex % 11, gl_VertexIndex % 13);
    gl_Position = vec4(position, 1.0);
}
"""
FRAGMENT = """
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;
layout(push_constant) uniform Given { vec3 sun; float season; };
void main() {
#ifdef SPLAT
    vec4 weights = texture(loam_weights, vec3(position.xz / 1024.0, 0.0));
    color = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec3 at = vec3(position.xz / 4.0, i);
        color += weights[i] * texture(loam_color0, at) * dot(texture(loam_surface0, at).xyz, sun);
    }
#else
    LoamPoint at = loam_point(position, dFdx(position), dFdy(position), normal);
    LoamSample s = loam_material(at, vec4(0.0), season);
    vec3 orm = loam_sample_orm(s);
    color = vec4(loam_sample_color(s) * dot(loam_sample_world_normal(s, at), sun) * orm.x,
                 orm.y + orm.z);
#endif
}
"""
COLUMNS = {"VGPRs": "registers", "Subgroups per SIMD": "waves", "Instructions": "instructions",
           "Spilled VGPRs": "spills", "Scratch size": "scratch", "Seconds": "compile, s"}


def spirv(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    call("glslangValidator", "-V", path, "-o", f"{path}.spv")
    return Path(f"{path}.spv")


def report(name: str, program: Path, vertex: Path, fragment: Path) -> None:
    found = dict(line.split("\t") for line in call(program, vertex, fragment).splitlines())
    print(f"{name:28}", *(f"{float(found[key]):{len(title)}.4g}" for key, title in COLUMNS.items()),
          flush=True)


def measure(name: str, source: str, program: Path, folder: Path, optimised: bool = True) -> None:
    vertex = spirv(folder / "main.vert", VERTEX)
    fragment = spirv(folder / "main.frag", f"#version 450\n{source}{FRAGMENT}")
    report(name, program, vertex, fragment)
    if optimised:
        call("spirv-opt", "-O", fragment, "-o", fragment)
        report("  after spirv-opt -O", program, vertex, fragment)


def use_radv() -> None:
    drivers = ":".join(map(str, Path("/usr/share/vulkan/icd.d").glob("radeon_icd*.json")))
    os.environ.update(VK_ICD_FILENAMES=drivers, VK_DRIVER_FILES=drivers,
                      MESA_SHADER_CACHE_DISABLE="true")
    os.environ.setdefault("RADV_FORCE_FAMILY", "vangogh")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--against", type=Path, help="another build of the tool, to compare")
    given, flags = parser.parse_known_args()
    use_radv()
    program, tools = given.build / "bench_compile", {"": given.build / "loam"}
    if given.against:
        tools[", the other tool"] = given.against
    print(" " * 28, *COLUMNS.values())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for quality in "high", "phone":
            for suffix, tool in tools.items():
                call(tool, "shader", given.recipe, "--lang", "glsl", "--quality", quality,
                     "--map-size", 64, *flags, "-o", folder)
                source = (folder / "loam_material.glsl").read_text(encoding="utf-8")
                measure(quality + suffix, source, program, folder)
        if "loam_weights" in source:
            measure("a plain splat", f"{source}#define SPLAT\n", program, folder, False)


if __name__ == "__main__":
    main()
