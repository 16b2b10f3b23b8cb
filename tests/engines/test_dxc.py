"""Microsoft's compiler takes the HLSL, and has nothing to warn of."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import wrappers
from projects import RECIPE, write_project

LIBRARY = Path(os.environ.get("LOAM_DXC", "."), "dxcompiler.dll")
MINGW = "x86_64-w64-mingw32-gcc"
pytestmark = pytest.mark.skipif(
    not (LIBRARY.exists() and shutil.which("wine") and shutil.which(MINGW)),
    reason="DXC needs wine, MinGW and dxcompiler.dll: see tests/engines/run.sh")


@pytest.fixture(scope="module")
def dxc(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dxc")
    subprocess.run([MINGW, "-municode", "-o", folder / "dxc.exe", Path(__file__).parent / "dxc.c"],
                   check=True)

    def compile_text(text, *flags):
        (folder / "main.hlsl").write_text(text)
        done = subprocess.run(["wine", "dxc.exe", f"Z:{LIBRARY.resolve()}", "main.hlsl", "-WX",
                               *flags], cwd=folder, stdout=subprocess.PIPE, text=True, timeout=600)
        return done.returncode, done.stdout.strip()
    return compile_text


@pytest.mark.parametrize("flags", [
    "", "--weights given --parameters --lean", "--weights live --method laplacian --compact"])
@pytest.mark.parametrize("wrapper", [wrappers.unity, wrappers.unreal])
def test_a_wrapper_compiles_for_pixels_and_for_rays(dxc, loam, materials, wrapper, flags):
    recipe = write_project(loam.folder, materials, RECIPE.replace("hex", "hex\n    over: true"))
    loam("shader", recipe, "--lang", "hlsl", "--map-size", 32, *flags.split(), "-o", "out")
    text = wrapper(loam.folder / "out")
    for version in "2018", "2021":
        assert dxc(text + wrappers.PIXEL, "-T", "ps_6_0", "-HV", version) == (0, "")
    assert dxc(text + wrappers.RAY_HIT, "-T", "lib_6_3", "-DSHADER_STAGE_RAY_TRACING",
               "-DRAYHITGROUPSHADER=1") == (0, "")


def test_a_derivative_in_a_rays_hit_is_refused(dxc):
    status, said = dxc("float4 shade(float3 p) { return ddx(p.x); }" + wrappers.RAY_HIT,
                       "-T", "lib_6_3")
    assert status == 1 and "Deriv" in said


def test_the_library_and_its_companions_compile(dxc, root):
    text = "".join((root / "shaders" / f"loam{part}.hlsl").read_text()
                   for part in ("", "_voxels", "_pages"))
    assert dxc(text, "-T", "lib_6_3") == (0, "")
