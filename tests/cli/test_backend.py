"""--backend, and what baking and drawing do when Vulkan is missing, weak or failing."""
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from drawing import VALIDATED
from pictures import read
from projects import write_project

# Enough pixels for `auto` to want a GPU.
LARGE = ["--size", "2048x2048", "--tiling", "repeat", "--threads", "1", "--format", "tiff",
         "-o", "out"]
PLAIN = ["tile", "#806040", *LARGE]
SMALL = ["--size", 64, "--samples", 2, "-o", "picture.png"]

# From the table of required limits in Vulkan's specification.
LEAST = {f"WEAK_{name}": str(value) for name, value in dict(
    maxImageDimension2D=4096, maxImageArrayLayers=256, maxTexelBufferElements=65536,
    maxUniformBufferRange=16384, maxStorageBufferRange=1 << 27, maxPushConstantsSize=128,
    maxBoundDescriptorSets=4, maxPerStageDescriptorSamplers=16,
    maxPerStageDescriptorSampledImages=16, maxPerStageDescriptorUniformBuffers=12,
    maxPerStageDescriptorStorageBuffers=4, maxPerStageDescriptorStorageImages=4,
    maxComputeWorkGroupInvocations=128, maxVertexInputAttributes=16, maxColorAttachments=4,
    maxFramebufferWidth=4096, minUniformBufferOffsetAlignment=256,
    minStorageBufferOffsetAlignment=256).items()}
R16G16B16A16_UNORM, D32_SFLOAT = 91, 126


@pytest.fixture
def gpu(loam):
    """An environment with the driver of tests/loader, under the validation layers. They write to
    standard output."""
    manifest = loam.path.parent / "tests" / "loader" / "weak.json"
    if not manifest.exists():
        pytest.skip("built without Vulkan, or without Mesa's software driver")
    return {**VALIDATED, "VK_DRIVER_FILES": str(manifest), "VK_ICD_FILENAMES": str(manifest)}


@pytest.fixture
def no_loader(tmp_path):
    for name in "libvulkan.so.1", "libvulkan.so":
        (tmp_path / name).touch()
    return {"LD_LIBRARY_PATH": str(tmp_path)}


@pytest.fixture
def project(loam, materials):
    return write_project(loam.folder, materials)


def refusal(loam, *words, env):
    done = loam(*words, status=1, env=env)
    assert done.stdout == ""
    assert not list(loam.folder.glob("out/*")) and not (loam.folder / "picture.png").exists()
    return done.stderr


def test_a_recipe_bakes_alike_on_the_cpu_and_on_the_least_device(loam, gpu, project, tmp_path):
    for backend in "cpu", "vulkan":
        result = loam.json("bake", project, "--size", 300, "--backend", backend, "-o", backend,
                           "--only", "color,normal,orm,height", env={**gpu, **LEAST})
        assert result["backend"] == backend
    for name, step in ("color", 1), ("normal", 1), ("orm", 1), ("height", 257):
        cpu, vulkan = (read(tmp_path / backend / f"{name}.png") for backend in ("cpu", "vulkan"))
        assert np.mean(np.abs(np.atleast_3d(cpu - vulkan)).max(axis=2) <= 2 * step) >= 0.99


def test_auto_takes_a_gpu_for_large_work_only(loam, gpu):
    assert loam.json(*PLAIN, env=gpu)["backend"] == "vulkan"
    assert loam.json(*PLAIN, "--size", "512x512", "-o", "small", env=gpu)["backend"] == "cpu"


@pytest.mark.parametrize("weakness, value, words", [
    ("FAILS", "vkQueueSubmit:1", "was lost"),  # in the upload
    ("FAILS", "vkQueueSubmit:3", "was lost"),  # part of the way through the bake
    ("FAILS", "vkAllocateMemory:2", "ran out of device memory"),
    ("HEAP", 1 << 20, "ran out of device memory"),
    ("maxImageDimension2D", 32, "end at 32 a side")])
def test_a_device_that_fails_a_bake(loam, gpu, materials, tmp_path, weakness, value, words):
    env = {**gpu, f"WEAK_{weakness}": str(value)}
    tile = ["tile", materials[0], *LARGE, "--only", "color"]
    assert words in refusal(loam, *tile, "--backend", "vulkan", env=env)
    result = loam.json(*tile, env=env)
    assert result["backend"] == "cpu"
    assert any(words in warning for warning in result["warnings"])
    tiles = read(next(tmp_path.glob("out/color.*"))).reshape(32, 64, 32, 64, 3)
    assert np.abs(tiles - read(materials[0] / "red_Color.png")[:, None]).max() <= 3


def test_an_integrated_gpu_goes_beyond_its_local_memory(loam, gpu):
    env = {**gpu, "WEAK_SHARED": "1", "WEAK_HEAP": str(1 << 20)}
    assert loam.json(*PLAIN, "--size", "600x600", "--backend", "vulkan", env=env)["device"]


def test_drawing_on_a_weak_gpu(loam, gpu, project):
    """It needs more of one limit than the least, and nothing else."""
    env = {**gpu, **LEAST, "WEAK_SHARED": "1", "WEAK_HEAP": str(1 << 20),
           "WEAK_maxUniformBufferRange": "65536"}
    pictures = []
    for device in None, env:
        loam.json("render", project, *SMALL, "--tiling", "repeat", "--method", "linear", env=device)
        pictures.append(read(loam.folder / "picture.png"))
    assert pictures[0].std() > 20 and np.abs(pictures[0] - pictures[1]).mean() < 1


@pytest.mark.parametrize("weakness, value, words", [
    ("FAILS", "vkQueueSubmit:1", "was lost"),
    ("FAILS", "vkQueueSubmit:3", "was lost"),
    ("HEAP", 1 << 20, "ran out of device memory"),
    *[("FAILS", f"vk{call}", "ran out of device memory") for call in [
        "AllocateMemory:9", "CreateBuffer:3", "CreateImage:3", "CreateImageView:3",
        "CreateSampler:2", "CreateShaderModule:3", "CreateDescriptorSetLayout:1",
        "CreateDescriptorPool:1", "CreatePipelineLayout:1", "CreateCommandPool:1"]],
    ("maxImageDimension2D", 32, "64 x 64 is past the 32 pixels a side"),
    ("maxFramebufferWidth", 32, "use a smaller --size"),
    ("maxImageArrayLayers", 2, "3 images is past the 2"),
    ("maxUniformBufferRange", 16384, "end at 16384"),
    ("maxPerStageDescriptorSamplers", 8, "too few textures"),
    ("FORMAT", R16G16B16A16_UNORM, "lacks 16-bit textures"),
    ("FORMAT", D32_SFLOAT, "lacks 32-bit depths")])
def test_a_device_that_fails_a_picture(loam, gpu, project, weakness, value, words):
    env = {**gpu, f"WEAK_{weakness}": str(value)}
    assert words in refusal(loam, "render", project, *SMALL, env=env)


def test_a_gpu_that_is_passed_over_is_named(loam, gpu, project):
    drivers = [gpu["VK_ICD_FILENAMES"], *map(str, Path("/usr/share/vulkan/icd.d").glob("lvp_*"))]
    env = {"VK_ICD_FILENAMES": ":".join(drivers), "VK_DRIVER_FILES": ":".join(drivers),
           "WEAK_FORMAT": str(D32_SFLOAT)}
    drawn = loam.json("render", project, *SMALL, "--tiling", "repeat", "--method", "linear",
                      env=env)
    assert any("lacks 32-bit depths" in warning for warning in drawn["warnings"])


def test_a_driver_that_does_not_start_is_named(loam, gpu, project):
    (loam.folder / "gone.json").write_text(
        '{"file_format_version": "1.0.0",'
        ' "ICD": {"library_path": "libgone.so", "api_version": "1.3.0"}}')
    software = ":".join(map(str, Path("/usr/share/vulkan/icd.d").glob("lvp_*")))
    for drivers, warned in [(software, False), (f"gone.json:{software}", True)]:
        said = loam("render", project, *SMALL, "--tiling", "repeat", "--method", "linear",
                    env={"VK_ICD_FILENAMES": drivers, "VK_DRIVER_FILES": drivers}).stderr
        assert ("warning: drawing on" in said, "libgone.so" in said) == (warned, warned)


def test_pages_fall_back_to_the_cpu(loam, gpu):
    """Of the two, only the back end makes fences."""
    recipe = "loam: 1\ncanvas: {width: 1}\nlayers: [material: '#806040']"
    (loam.folder / "r.yaml").write_text(recipe)
    env = {**gpu, "WEAK_FAILS": "vkCreateFence:1"}
    cached = ["render", "r.yaml", *SMALL, "--cache", "--debug", "color"]
    assert "ran out of device memory" in refusal(loam, *cached, "--backend", "vulkan", env=env)
    assert "on the CPU" in loam.json(*cached, env=env)["warnings"][0]
    assert np.abs(read(loam.folder / "picture.png")[18, 32] - (0x80, 0x60, 0x40)).max() <= 1


def test_no_loader(loam, gpu, no_loader, project):
    message = refusal(loam, *PLAIN, "--backend", "vulkan", env=no_loader)
    assert "libvulkan.so.1, could not be opened" in message
    assert "no Vulkan loader" in refusal(loam, "render", project, *SMALL, env=no_loader)
    result = loam.json(*PLAIN, env=no_loader)
    assert result["backend"] == "cpu" and not result.get("warnings")


def test_no_driver(loam, gpu):
    env = {"VK_ICD_FILENAMES": "none.json", "VK_DRIVER_FILES": "none.json"}
    assert "no Vulkan driver" in refusal(loam, *PLAIN, "--backend", "vulkan", env=env)
    result = loam.json(*PLAIN, env=env)
    assert result["backend"] == "cpu" and not result.get("warnings")


def test_the_example_draws_stones_and_grass(loam, gpu, tmp_path):
    printed = subprocess.check_output([loam.path.parent / "example_vulkan"], cwd=tmp_path,
                                      env={**os.environ, **gpu, **LEAST}, text=True, timeout=300)
    assert [line for line in printed.splitlines() if not line.startswith("frame ")] == []
    picture = read(tmp_path / "plain.ppm")
    assert picture.min(axis=2).min() > 0
    assert 0.1 < np.mean(picture[..., 1] > picture[..., 0] + 15) < 0.9
