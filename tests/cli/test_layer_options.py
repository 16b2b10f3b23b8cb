"""Square texels, noise that tiles and tints that stay together, on every back end."""
import numpy as np
import pytest
import shading
from pictures import noise, read, to_light, write

SIZE = 128


def write_recipe(loam, *layers, canvas=""):
    rows = "".join(f"  - {{name: l{i}, {layer}}}\n" for i, layer in enumerate(layers))
    text = f"loam: 1\ncanvas: {{width: 64, {canvas}}}\nlayers:\n{rows}"
    (loam.folder / "r.yaml").write_text(text)


def bake(loam, *flags, backend="cpu", size=SIZE):
    done = loam("bake", "r.yaml", "--size", size, "--backend", backend, *flags, "-o", "out")
    return read(loam.folder / "out/color.png"), done.stderr


def shaded(loam, *flags):
    """The generated material's colour, from 0 to 255."""
    loam("shader", "r.yaml", "--lang", "glsl", "--lean", "--map-size", SIZE, *flags, "-o", "shader")
    return 255 * shading.run(loam.folder / "shader", shading.grid(SIZE, 64))[..., 0, :3]


def assert_back_ends_agree(loam, baked, *flags):
    assert np.abs(bake(loam, backend="vulkan")[0] - baked).mean() < 0.5
    assert np.abs(shaded(loam, *flags) - baked).mean() < 0.75


def test_nearest_keeps_texels_square(loam):
    art = np.random.default_rng(1).integers(0, 256, (16, 16, 3))
    write(loam.folder / "art.png", art)
    write_recipe(loam, "material: art.png, repeat: 64, tiling: repeat, filter: nearest")
    baked = bake(loam)[0]
    assert np.abs(baked - art.repeat(8, 0).repeat(8, 1)).max() <= 1
    assert_back_ends_agree(loam, baked)

    # An edge within a pixel is anti-aliased, and from afar the filter changes nothing.
    uneven = to_light(bake(loam, size=40)[0])
    assert uneven[0, 2] == pytest.approx(to_light(art[0, :2]).mean(0), abs=0.01)
    assert np.array_equal(bake(loam, size=8)[0], bake(loam, "--filter", "linear", size=8)[0])
    mixed = bake(loam, "--tiling", "histogram")[0]
    assert np.abs(mixed - mixed[::8, ::8].repeat(8, 0).repeat(8, 1)).max() <= 1


def test_nearest_on_blocks(loam, root):
    write(loam.folder / "art.png", np.random.default_rng(1).integers(0, 256, (4, 4, 3)))
    (loam.folder / "r.yaml").write_text(
        f"loam: 1\nvoxels: {{file: '{root}/tests/promises/formats/1/blocks.vox'}}\n"
        "layers: [{material: art.png, repeat: 1, tiling: repeat, filter: nearest}]")
    baked = bake(loam, "--region", "2,2,1,1", size=32)[0]
    assert baked.std() > 40
    assert np.abs(baked - baked[::8, ::8].repeat(8, 0).repeat(8, 1)).max() <= 1


@pytest.mark.parametrize("rule", [
    "noise: {size: 12}", "mask: {file: a.png, above: 0.5, fade: 1, breakup: 0.5, size: 12}"])
def test_noise_tiles_on_a_seamless_canvas(loam, rule):
    write(loam.folder / "a.png", np.full((4, 4), 128))
    layers = "material: '#000000'", f"material: '#ffffff', where: {{{rule}}}"
    write_recipe(loam, *layers)
    plain = to_light(bake(loam)[0][..., 0])
    write_recipe(loam, *layers, canvas="seamless: true")
    baked = bake(loam)[0]
    tiled = to_light(baked[..., 0])
    for axis in 0, 1:
        steps = [np.abs(np.roll(each, 1, axis) - each).mean(1 - axis) for each in (plain, tiled)]
        assert steps[0][0] > 3 * steps[0][1:].mean() and steps[1][0] < 1.5 * steps[1][1:].mean()
    assert tiled.std() == pytest.approx(plain.std(), rel=0.25)
    assert_back_ends_agree(loam, baked, "--weights", "live")


@pytest.mark.parametrize("tiling", ["repeat", "histogram"])
def test_two_tints_of_one_material_stay_aligned(loam, tiling):
    write(loam.folder / "stones.png", np.dstack([60 + 190 * noise(64, 5)] * 3))
    stones = f"material: stones.png, repeat: 32, tiling: {tiling}"
    write_recipe(loam, stones)
    alone = bake(loam)[0]

    def write_tints(keys):
        write_recipe(loam, f"{stones}, tint: [1, 0, 1]", f"{stones}, tint: [0, 1, 1], {keys}",
                     "material: '#000000', amount: 0.3")

    def moved():
        baked, said = bake(loam, "--save-shares")
        bare = read(loam.folder / "out/share_2.png") == 0
        return np.abs(baked - alone)[..., 2][bare].mean(), said

    write_tints("amount: 0.5")
    distance, said = moved()
    assert distance > 5 and "`aligned: true`" in said
    write_tints("amount: 0.5, aligned: true")
    distance, said = moved()
    assert distance < 0.5 and "aligned" not in said
    assert_back_ends_agree(loam, bake(loam)[0])
    for size in SIZE, 32, 8:
        report = loam.json("bake", "r.yaml", "--size", size, "--only", "color", "-o", "out")
        covered = [layer["coverage"] for layer in report["layers"]]
        assert covered == pytest.approx([0.35, 0.35, 0.3], abs=0.03), size
