"""`loam shader`: where its weights come from, what it keeps of `settle`, and its files."""
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
import shading
from drawing import write_ruled_terraces
from pictures import read, write, write_hills, write_material

pytestmark = shading.needs_runner

FLAT = "canvas: {width: 64}"
HILLS = "terrain: {heightmap: hills.png, width: 64, altitude: [0, 20]}"


def generate(loam, surface, layers, *flags, language="glsl", name="out"):
    """Each layer is the inside of a YAML mapping."""
    write_hills(loam.folder / "hills.png", 33)
    rows = "".join(f"  - {{{layer}}}\n" for layer in layers)
    (loam.folder / "r.yaml").write_text(f"loam: 1\n{surface}\nlayers:\n{rows}", encoding="utf-8")
    loam("shader", "r.yaml", "--lang", language, "--map-size", 128, *flags, "-o", name)
    return loam.folder / name


def colors(*rules):
    return [f"name: l{i}, material: '#{40 * i:02x}8040', tiling: repeat{rule and ', ' + rule}"
            for i, rule in enumerate(rules)]


def baked_weights(loam, count, *flags):
    loam("bake", "r.yaml", "--size", 128, "--backend", "cpu", *flags, "-o", "baked")
    return np.dstack([read(loam.folder / "baked" / f"weight_l{i}.png")
                      for i in range(count)]) / 65535


def test_the_season_moves_rules_as_a_bake_does_near_and_far(loam):
    folder = generate(loam, HILLS, colors(
        "",
        "where: {slope: {below: 25, fade: 20}}",
        "amount: 0.9, where: {slope: {below: 40, fade: 20}, "
        "altitude: {above: 15, fade: 3, season: -8, breakup: 2, size: 8}}",
        "where: {altitude: {above: 2, below: 5, fade: 2, season: 3, "
        "curve: [[0, 0], [0.5, 0.8], [1, 1]]}}",
        "amount: 0.3"), "--layers", 8)
    seasons = [0, 0.4, 1]
    near, far = (shading.shares(folder, np.array([shading.grid(size, 64, season=season)
                                                  for season in seasons]))[0] for size in (128, 16))
    for season, ours, distant in zip(seasons, near, far):
        baked = baked_weights(loam, 5, "--season", season)
        assert np.abs(ours - baked).mean() < 0.004 and np.abs(ours - baked).max() < 0.06
        assert np.abs(distant.mean((0, 1)) - baked.mean((0, 1))).max() < 0.03
    assert near[2, ..., 2].mean() > near[0, ..., 2].mean() + 0.1


MOVING = "where: {altitude: {above: 14, fade: 6, season: -8}}"
GROUP = "group: g, where: {slope: {above: 15, fade: 20}}, layers: [{%s}, {%s}]"


@pytest.mark.parametrize("surface, layers, flags", [
    (HILLS, colors("") + [GROUP % tuple(colors("", "", MOVING)[1:])], []),
    (HILLS + "\nstacking: splat", colors("amount: 0.3", MOVING, "mask: hills.png"), []),
    (HILLS, colors("", "amount: 0.5", MOVING + ", paint: hills.png"), []),
    (HILLS, colors("", MOVING, "amount: 0.5"), ["--weights", "splat", "--season", 0.7]),
    (HILLS + "\nblend: {feather: 16}", colors("", "mask: half.png", MOVING), []),
], ids=["group", "splat stacking", "paint", "splat maps", "feather"])
def test_each_way_of_stacking_gives_the_weights_of_a_bake(loam, surface, layers, flags):
    write(loam.folder / "half.png", np.tri(64) * 255)
    folder = generate(loam, surface, layers, *flags)
    ours, _, _ = shading.shares(folder, shading.grid(128, 64, season=0 if flags else 0.7))
    assert np.abs(ours - baked_weights(loam, 3, "--season", 0.7)).max() < 0.03


@pytest.mark.parametrize("reads", [[], ["--trilinear"]], ids=["gradients", "trilinear"])
def test_laplacian_takes_a_hard_masks_own_mips(loam, materials, reads):
    write(loam.folder / "mask.png", np.tri(128) * 255)
    layers = [f"material: {materials[0]}", f"material: {materials[1]}, mask: mask.png"]
    flags = "--method", "laplacian", "--mip-filter", "box", "--tiling", "repeat", "--repeat", 32
    folder = generate(loam, FLAT, layers, *flags, *reads)
    loam("bake", "r.yaml", "--size", 128, "--backend", "cpu", *flags, "-o", "baked")
    ours = shading.run(folder, shading.grid(128, 64))[..., 0, :3] * 255
    assert np.quantile(np.abs(ours - read(loam.folder / "baked" / "color.png")), 0.999) < 3


def test_laplacian_reads_once_away_from_edges_and_keeps_a_speck(loam, materials):
    mask = np.zeros((128, 128))
    mask[15, 15] = 255
    write(loam.folder / "mask.png", mask)
    layers = [f"material: {materials[0]}", f"material: {materials[1]}, mask: mask.png"]
    folder = generate(loam, FLAT, layers, "--method", "laplacian", "--levels", 5,
                      "--tiling", "repeat", "--repeat", 32)
    _, shares, taps = shading.shares(folder, shading.grid(128, 64))
    assert np.abs(shares[..., 1] - mask / 255).max() < 0.01
    assert taps[64:, 64:].max() == 3  # the weights, the colour and the surface


@pytest.mark.parametrize("method", ["settle", "laplacian"])
def test_a_plain_pair_is_the_same_as_one_loop(loam, materials, method):
    write(loam.folder / "mask.png", np.tile(np.clip(np.linspace(-255, 510, 128), 0, 255), (128, 1)))
    layers = [f"material: {materials[0]}", f"material: {materials[1]}, mask: mask.png"]
    flags = "--tiling", "repeat", "--method", method
    pair, loop = (shading.run(generate(loam, FLAT, layers, *flags, *more, name=name),
                              shading.grid(128, 64))
                  for name, more in (("pair", []), ("loop", ["--compact"])))
    assert np.abs(pair - loop).max() < 1e-4


def test_the_strongest_layers_change_without_a_pop(loam):
    folder = generate(loam, FLAT, colors(*[""] * 4), "--weights", "vertex", "--layers", 2)
    along = np.linspace(0, 1, 1024)
    given = shading.points(np.zeros((1024, 3)), (0.01, 0, 0), (0, 0, 0.01))
    given[:, 4, :3] = np.column_stack([0.4 * along, 0.35 * (1 - along), np.full(1024, 0.1)])
    given[-1, 4, :3] = 0.25
    weights, _, _ = shading.shares(folder, given)
    assert (weights > 0).sum(-1).max() == 2
    assert weights[0, 2] > 0.3 and weights[-2, 2] == 0 and weights[-2, 1] > 0.3
    assert np.abs(np.diff(weights[:-1], axis=0)).max() < 0.003
    # Four equal weights still give two layers.
    assert (weights[-1] > 0.3).sum() == 2


def coverage_error(folder, repeat, texels, stretch=1, anisotropy=1):
    """The worst at each mip from 0, between levels and off the texel grid."""
    levels = np.arange(0, np.log2(texels), 0.75)
    weights = np.array([0.15, 0.5, 0.8])
    random = np.random.default_rng(1)
    given = shading.points(random.uniform(0, 20 * repeat, (len(levels), 3, 4096, 3)), 0, 0)
    pixel = (repeat / texels * 2 ** levels)[:, None, None]
    given[..., 1, 0], given[..., 2, 2] = pixel, pixel * stretch
    given[..., 4, 0] = weights[:, None]
    _, shares, _ = shading.shares(folder, given, anisotropy)
    return np.abs(shares[..., 1].mean(-1) - weights).max(-1)


@pytest.mark.parametrize("downloaded", [False, True])
def test_settle_keeps_its_coverage_when_block_compressed(loam, request, downloaded):
    if downloaded:
        material, texels = request.getfixturevalue("data") / "materials" / "Ground048_1K-JPG", 1024
    else:
        material, texels = write_material(loam.folder / "m", (150, 120, 90), 3, size=256), 256
    folder = generate(loam, FLAT, [f"material: {material}, repeat: 2", "material: '#ffffff'"],
                      "--weights", "vertex", "--format", "ktx2", "--compress")
    assert shading.manifest(folder)["textures"][0]["encoding"] == "bc3"
    error = coverage_error(folder, 2, texels)
    assert error[0] < 0.03 and error.max() < 0.05


def test_settle_keeps_its_coverage_at_grazing_angles(loam, monkeypatch):
    """On Chromium's Vulkan driver, whose anisotropic filtering is that of the specification."""
    driver = Path("/usr/lib/chromium/vk_swiftshader_icd.json")
    if not driver.exists():
        pytest.skip("no SwiftShader")
    monkeypatch.setenv("VK_DRIVER_FILES", str(driver))
    material = write_material(loam.folder / "m", (150, 120, 90), 3, size=256)
    layers = [f"material: {material}, repeat: 2", "material: '#ffffff'"]
    folder = generate(loam, FLAT, layers, "--weights", "vertex", "--tiling", "repeat")
    assert coverage_error(folder, 2, 256, stretch=12, anisotropy=16).max() < 0.05


def test_a_phone_pays_fewer_taps_and_smaller_textures_keep_coverage(loam, materials):
    layers = [f"material: {material}, repeat: 2" for material in materials]
    given = shading.grid(64, 8, paint=(0.3, 0.35, 0, 0))
    taps = {}
    for quality in "high", "phone":
        folder = generate(loam, FLAT, layers, "--weights", "vertex", "--quality", quality,
                          "--texture-size", 32, name=quality)
        taps[quality] = shading.shares(folder, given)[2]
    assert taps["phone"].max() <= 5 and taps["high"].mean() > 2 * taps["phone"].mean()
    assert shading.manifest(folder)["textures"][0]["width"] == 32
    assert coverage_error(folder, 2, 32)[0] < 0.03


@pytest.mark.parametrize("language", shading.EXTENSIONS)
def test_a_triplanar_layer_that_is_sampled_ahead_gives_the_loops_picture(loam, materials, language):
    layers = [f"material: {materials[0]}, projection: triplanar, firmness: 2",
              f"material: {materials[1]}, firmness: 3, where: {{altitude: {{above: 9, fade: 9}}}}",
              f"material: {materials[1]}, repeat: 3, where: {{slope: {{below: 20, fade: 9}}}}"]
    ahead = generate(loam, HILLS, layers, "--lean", language=language)
    looped = generate(loam, HILLS, layers, "--lean", "--compact", language=language, name="looped")
    assert "The second slot is sampled first" in shading.source(ahead)
    given = shading.grid(64, 64, rise=(0.9, 0.8))
    assert np.abs(shading.run(ahead, given) - shading.run(looped, given)).max() < 1e-3


def test_an_anchor_far_from_the_origin_keeps_the_picture(loam, materials):
    layers = [f"material: {materials[0]}, repeat: 2"]
    surface = "canvas: {width: 7000000}"
    folder = generate(loam, surface, layers, "--anchor", "6371000,0,30000")
    loam("bake", "r.yaml", "--size", 64, "--region", "6371000,30000,2,2",
         "--backend", "cpu", "-o", "baked")
    ours = shading.run(folder, shading.grid(64, 2))[..., 0, :3] * 255
    assert np.abs(ours - read(loam.folder / "baked" / "color.png")).max() < 3


@pytest.mark.parametrize("language", ["godot", "hlsl", "wgsl"])
def test_rebasing_at_run_time_equals_an_anchor_there(loam, materials, language):
    layers = [f"material: {materials[0]}, repeat: 0.7, rotation: 20, tiling: hex"]
    flags = "--weights", "vertex"
    cell = np.array([-4001, 3333, 3702])
    anchor = "--anchor=" + ",".join(map(str, cell * 1024))
    given = shading.grid(64, 0.5, rise=(0.9, -1.1), paint=(*cell, 0))
    fixed = shading.run(generate(loam, FLAT, layers, *flags, anchor, name="fixed"), given)
    body = shading.MATERIAL.replace("loam_material(", "loam_material_rebased(given[i + 4].xyz, ")
    moving = generate(loam, FLAT, layers, *flags, "--rebase", language=language)
    assert np.abs(shading.run(moving, given, body) - fixed).max() < 3 / 255
    assert fixed[..., 0, 0].std() > 0.01


def test_every_debug_view_differs(loam, materials):
    layers = [f"material: {materials[0]}, repeat: 8, tiling: hex",
              f"material: {materials[1]}, repeat: 4, tiling: hex, "
              "where: {altitude: {above: 10, fade: 6}}"]
    folder = generate(loam, HILLS, layers)
    given = np.array([shading.grid(64, 32, rise=(0.5, 0), view=view) for view in range(1, 15)])
    views = shading.run(folder, given, shading.DEBUG)[..., 0, :3]
    assert views.min() >= 0 and views.max() <= 1.001
    for first in range(14):
        for second in range(first):
            assert np.abs(views[first] - views[second]).mean() > 0.005, (first + 1, second + 1)


@pytest.mark.parametrize("language", shading.EXTENSIONS)
def test_names_stay_text(loam, language):
    name = "é #$1 %s; x} void"
    layers = ["material: '#808080'", f'name: "{name}", material: "#406080"']
    folder = generate(loam, FLAT, layers, language=language)
    assert shading.manifest(folder)["layers"][1]["name"] == name
    lines = [line for line in shading.source(folder).splitlines() if "%C3%A9" in line]
    assert lines and all(line.endswith("// %C3%A9 %23%241 %25s%3B x%7D void") for line in lines)


def test_without_a_recipe_it_writes_the_library(loam, root):
    for language, extension in shading.EXTENSIONS.items():
        written = loam.json("shader", "--lang", language, "-o", language)["code"]
        assert f"loam.{extension}" in written
        for name in written:
            shipped = (root / "shaders" / name).read_bytes()
            assert (loam.folder / language / name).read_bytes() == shipped


def test_dds_holds_the_same_texels_as_png(loam, materials):
    layers = [f"material: {materials[0]}"]
    png, dds = (generate(loam, FLAT, layers, "--format", it, name=it) for it in ("png", "dds"))
    for ours, theirs in zip(*(shading.manifest(folder)["textures"] for folder in (png, dds))):
        texels = b"".join(shading.levels(png, ours["slices"][0]["files"]))
        assert (dds / theirs["slices"][0]["files"][0]).read_bytes()[128:] == texels


def test_refusals_name_the_remedy_and_write_nothing(loam):
    shutil.rmtree(generate(loam, FLAT, colors(*[""] * 6)))
    command = "shader", "r.yaml", "--lang", "glsl", "-o", "out"
    assert "--weights splat" in loam.fails(*command, "--weights", "vertex")
    assert "--format dds" in loam.fails(*command, "--compress", status=2)
    assert "terrain" in loam.fails(*command, "--grid", 9, status=2)
    assert not list(loam.folder.glob("out/**/*.*"))


@pytest.mark.parametrize("reads", [[], ["--trilinear"]], ids=["gradients", "trilinear"])
def test_a_planet_has_the_weights_of_its_bake(loam, reads):
    latitude, longitude = np.meshgrid(np.radians(90 - (np.arange(64) + 0.5) * 180 / 64),
                                      np.radians(30 + (np.arange(128) + 0.5) * 360 / 128),
                                      indexing="ij")
    up = np.dstack([np.cos(latitude) * np.sin(longitude), np.sin(latitude),
                    np.cos(latitude) * np.cos(longitude)])
    write(loam.folder / "globe.png", 32767 + 18000 * up @ (1, 0.7, -0.5), np.uint16)
    planet = "planet: {heightmap: globe.png, altitude: [0, 10], radius: 1000, west: 30}"
    folder = generate(loam, planet, colors("", "where: {altitude: {above: 50%, fade: 60%}}"),
                      *reads)
    east = np.dstack([np.cos(longitude), 0 * longitude, -np.sin(longitude)])
    weights, _, _ = shading.shares(folder, shading.points(up * 1005, east, np.cross(east, up), up))
    baked = baked_weights(loam, 2, "--equirectangular")
    assert np.ptp(baked[..., 1]) > 0.9 and np.abs(weights - baked).max() < 0.02


def write_blocks(path):
    """A MagicaVoxel floor of 4 x 4 blocks in three colours, with one more on top."""
    blocks = [(x, y, 0, 1 + (x + y * y) % 3) for x in range(4) for y in range(4)] + [(1, 1, 1, 2)]
    chunks = [(b"SIZE", struct.pack("<3I", 4, 4, 2)),
              (b"XYZI", struct.pack("<I", len(blocks)) + bytes(np.ravel(blocks).tolist()))]
    body = b"".join(name + struct.pack("<II", len(data), 0) + data for name, data in chunks)
    path.write_bytes(struct.pack("<4sI4sII", b"VOX ", 150, b"MAIN", 0, len(body)) + body)


@pytest.mark.parametrize("method, language",
                         [("settle", "godot"), ("voxel", "hlsl"), ("settle", "wgsl")])
def test_voxels_agree_with_their_bake(loam, materials, method, language):
    write_blocks(loam.folder / "b.vox")
    layers = [f"material: {material}, repeat: 4, tiling: repeat, palette: [{i + 1}]"
              for i, material in enumerate(materials)]
    folder = generate(loam, "voxels: {file: b.vox}", layers, "--method", method, language=language)
    loam("bake", "r.yaml", "--size", 64, "--method", method, "--backend", "cpu", "-o", "baked")
    surface = shading.manifest(folder)["surface"]
    given = shading.grid(64, 4, surface["origin"], altitude=surface["altitude"][1] - 1)
    given[32:48, 16:32, 0, 1] += 1
    ours = shading.run(folder, given)[..., 0, :3] * 255
    error = np.abs(ours - read(loam.folder / "baked" / "color.png")).max(-1)
    assert error.mean() < 1.5 and np.quantile(error, 0.99) < 6


@pytest.mark.parametrize("language", ["glsl", "hlsl", "wgsl"])
def test_voxels_take_every_rule_with_paint_and_groups(loam, language):
    flags = ["--method", "linear", "--feather", 1]
    folder = generate(loam, "voxels: {file: blocks.vox}", write_ruled_terraces(loam.folder), *flags,
                      "--layers", 8, language=language)
    surface = shading.manifest(folder)["surface"]
    given = shading.grid(128, 8, surface["origin"], altitude=surface["altitude"][0], season=0.6)
    given[:, 48:, 0, 1] += 1
    given[:64, 80:, 0, 1] += 1
    ours, _, _ = shading.shares(folder, given)
    baked = baked_weights(loam, 7, "--season", 0.6, *flags)
    assert baked.max((0, 1)).min() > 0.2
    assert np.abs(ours - baked).max() < 0.03


def test_rules_know_which_way_a_voxels_wall_faces(loam):
    write_blocks(loam.folder / "b.vox")
    folder = generate(loam, "voxels: {file: b.vox}", colors(
        "", "where: {slope: {above: 45}}", "where: {aspect: {toward: 270, below: 45}}",
        "where: {aspect: {toward: 0, below: 45}}"))
    surface = shading.manifest(folder)["surface"]
    middle = np.array([surface["origin"][0] + 1.5, surface["altitude"][1] - 0.5,
                       surface["origin"][1] + 2.5])
    up_east_south_west_north = [(0, 1, 0), (1, 0, 0), (0, 0, 1), (-1, 0, 0), (0, 0, -1)]
    normals = np.resize(up_east_south_west_north, (64, 3))
    right = np.roll(normals, 1, axis=1) / 100
    given = shading.points(middle + normals / 2, right, np.cross(right, normals), normals)
    weights, _, _ = shading.shares(folder, given)
    assert np.array_equal(weights[:5], np.eye(4)[[0, 1, 1, 2, 3]])
