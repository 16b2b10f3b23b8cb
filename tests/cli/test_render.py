"""`loam render`, on whatever Vulkan device there is."""
import numpy as np
import pytest
from drawing import (BACKDROP, VALIDATED, from_above, render, shrink, write_ruled_terraces,
                     write_terraces)
from pictures import noise, read, to_light, write, write_material
from projects import write_project

ALBEDO = ["--debug", "color"]


@pytest.fixture
def project(loam, materials):
    return write_project(loam.folder, materials)


def recipe(loam, surface, layers):
    path = loam.folder / "made.yaml"
    lines = "".join(f"  - {{{layer}}}\n" for layer in layers)
    path.write_text(f"loam: 1\n{surface}\nlayers:\n{lines}")
    return path


def error_from_bake(loam, picture, path, *options):
    loam("bake", path, "--size", len(picture), "--backend", "cpu", "--only", "color", "-o", "baked",
         *options)
    return np.abs(picture - read(loam.folder / "baked" / "color.png")[..., :3]).max(axis=2)


@pytest.mark.parametrize("method", ["settle", "height", "laplacian"])
def test_the_albedo_is_that_of_the_bake(loam, project, method):
    flags = ["--method", method, "--season", 0.5]
    picture = render(loam, project, *from_above(64, 256), *ALBEDO, "--detail", 4, *flags)
    error = error_from_bake(loam, picture, project, *flags)
    assert error.mean() < 2 and np.quantile(error, 0.99) < 16


def test_laplacian_softens_a_hard_mask_as_the_bake_does(loam):
    write(loam.folder / "half.png", [[0] * 64 + [255] * 64] * 128)
    for name, grey in ("dark", 40), ("light", 200):
        write(loam.folder / f"{name}.png", np.full((128, 128, 3), grey))
    path = recipe(loam, "canvas: {width: 4}\nblend: {method: laplacian}",
                  ["material: dark.png, repeat: 4, tiling: repeat",
                   "material: light.png, repeat: 4, tiling: repeat, mask: half.png"])
    picture = render(loam, path, *from_above(4, 128), *ALBEDO, "--detail", 4)
    assert error_from_bake(loam, picture, path).max() <= 4
    assert np.count_nonzero((picture[64, :, 0] > 50) & (picture[64, :, 0] < 190)) > 16


@pytest.mark.parametrize("backend", ["cpu", "vulkan"])
def test_the_cache_shows_the_bake(loam, materials, backend):
    write(loam.folder / "ramp.png", [np.linspace(0, 255, 16)] * 16)
    path = recipe(loam, "canvas: {width: 4}",
                  [f"material: {materials[0]}, repeat: 1",
                   f"material: {materials[1]}, repeat: 1, where: {{mask: ramp.png}}"])
    picture = render(loam, path, *from_above(4, 256), *ALBEDO, "--cache", "--backend", backend,
                     validated=True)
    error = error_from_bake(loam, picture, path)
    assert np.quantile(error, 0.99) <= 3


def test_the_validation_layer_is_heard(loam, project):
    """Asked for advice on style it always has some, so its silence elsewhere means something."""
    env = {**VALIDATED, "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT"}
    done = loam("render", project, "--size", 32, "--samples", 1, "-o", "p.png", env=env)
    assert "BestPractices" in done.stdout


def test_many_layers_and_materials_of_different_sizes(loam):
    sizes = [write_material(loam.folder / f"m{size}", (200, 200, 200), size, size)
             for size in (64, 32, 48)]
    write(loam.folder / "ramp.png", [np.linspace(0, 65535, 256)] * 4, np.uint16)
    tints = np.random.default_rng(1).integers(0, 1 << 24, 140)
    path = recipe(loam, "canvas: {width: 4}", [
        f"material: {sizes[i % 3]}, repeat: 1, tiling: repeat, tint: '#{tint:06x}'"
        + (f", where: {{mask: {{file: ramp.png, above: {i / 140}, fade: 0.02}}}}" if i else "")
        for i, tint in enumerate(tints)])
    picture = render(loam, path, *from_above(4, 256), *ALBEDO, "--detail", 4, "--method", "linear")
    error = error_from_bake(loam, picture, path, "--method", "linear")
    assert error.mean() < 3 and error[:, -20:].mean() < 3


@pytest.mark.parametrize("method", ["settle", "voxel"])
def test_voxels_agree_with_their_bake(loam, materials, method):
    write_terraces(loam.folder / "blocks.vox")
    path = recipe(loam, "voxels: {file: blocks.vox}",
                  [f"material: {material}, repeat: 4, tiling: repeat, palette: {i + 1}"
                   for i, material in enumerate(materials)]
                  + ["material: '#ffffff', palette: [1, 2], "
                     "where: {noise: {above: 0.5, fade: 0.4, size: 16}}"])
    picture = render(loam, path, *from_above(8, 128), *ALBEDO, "--method", method, validated=True)
    error = error_from_bake(loam, picture, path, "--method", method)
    assert error.mean() < 2 and np.quantile(error, 0.99) < 16


def test_voxels_take_every_rule_with_paint_and_groups(loam):
    path = recipe(loam, "voxels: {file: blocks.vox}", write_ruled_terraces(loam.folder))
    flags = ["--method", "linear", "--season", 0.6, "--feather", 1]
    picture = render(loam, path, *from_above(8, 128), *ALBEDO, *flags, validated=True)
    error = error_from_bake(loam, picture, path, *flags)
    assert error.mean() < 2 and np.quantile(error, 0.99) < 16


def test_the_axes_view_has_a_colour_for_each_axis_and_one_for_no_blend(loam):
    write_terraces(loam.folder / "blocks.vox")
    path = recipe(loam, "voxels: {file: blocks.vox}",
                  [f"material: '#808080', palette: {i}" for i in (1, 2, 3)])
    picture = render(loam, path, *from_above(8, 128), "--method", "voxel", "--debug", "axes",
                     "--no-labels")
    faces = (picture > 0).reshape(8, 16, 8, 16, 3)

    def colours(row, column):
        return set(map(tuple, faces[:, row, :, column].reshape(-1, 3).astype(int).tolist()))

    assert colours(8, 8) == {(0, 1, 0)}
    assert colours(8, 1) == {(0, 1, 0), (1, 0, 0)}
    assert colours(1, 8) == {(0, 1, 0), (0, 0, 1)}


def test_layer_flags_override_the_recipe(loam, project):
    flags = ["--tint", "#ff4040,#ffffff,#4040ff", "--firmness", "0,1,2"]
    picture = render(loam, project, *from_above(64, 256), *ALBEDO, "--detail", 4, *flags)
    assert error_from_bake(loam, picture, project, *flags).mean() < 2
    assert error_from_bake(loam, picture, project).mean() > 4


def test_two_methods_side_by_side(loam, project):
    view = ["--size", "160x90", "--distance", 40, "--water", 104, "--samples", 2]
    both = render(loam, project, *view, "--versus", "linear", "--no-labels", validated=True)
    settle = render(loam, project, *view)
    assert np.abs(both - settle)[:, 84:].mean() < 1 < 3 < np.abs(both - settle)[:, :76].mean()
    labelled = render(loam, project, *view, "--versus", "linear")
    changed = (labelled != both).any(axis=2)
    assert changed[:40, :76].any() and changed[:40, 84:].any() and not changed[45:, :76].any()


def test_a_wall_casts_its_shadow_away_from_the_sun(loam):
    ridge = np.zeros((65, 65))
    ridge[:, 31:34] = 65535
    write(loam.folder / "ridge.png", ridge, np.uint16)
    path = recipe(loam, "terrain: {heightmap: ridge.png, width: 64, altitude: [0, 10]}",
                  ["material: '#808080'"])
    picture = render(loam, path, *from_above(64, 128), "--sun", "270,30", "--haze", 0)
    row = to_light(picture[64, :, 1])
    # The crest's east edge is at 33 m, and its shadow 10 / tan 30 = 17.3 m long, less
    # its soft edge.
    dark = np.flatnonzero(row < 0.6 * row[10])
    assert dark.min() >= 54 and dark.max() == pytest.approx(2 * 50.3, abs=4)
    assert row[120] == pytest.approx(row[10], rel=0.05)


def test_a_legend_has_the_colours_of_its_view(loam):
    write(loam.folder / "ramp.png", [np.linspace(0, 65535, 65)] * 65, np.uint16)
    path = recipe(loam, "terrain: {heightmap: ramp.png, width: 64, altitude: [0, 30]}",
                  ["material: '#808080'"])
    picture = render(loam, path, *from_above(64, 200), "--debug", "altitude")
    bands = picture[5, 10::20]
    swatches = picture[200 - 6 - 12 * 13 + 26::13, 17][:10]
    assert len(np.unique(bands, axis=0)) == 10 and np.abs(bands - swatches).max() <= 1


def test_a_faint_deep_layer_leaves_the_others_where_they_are(loam, materials):
    def picture(amount):
        path = recipe(loam, "canvas: {width: 2}",
                      [f"material: {materials[1]}, repeat: 1",
                       f"material: {materials[2]}, repeat: 30, firmness: 1, amount: {amount}",
                       f"material: {materials[0]}, repeat: 1, firmness: 2, amount: 0.5"])
        return render(loam, path, "--size", "96x54", "--distance", 2, "--pitch", 20, *ALBEDO)
    assert np.abs(picture(0.0005) - picture(0)).mean() < 2


def test_relief_moves_the_ground_up_close(loam, materials):
    path = recipe(loam, "canvas: {width: 2}", [f"material: {materials[0]}, repeat: 1"])
    view = ["--size", "128x72", "--distance", 2, "--pitch", 8, "--heading", 0, *ALBEDO]

    def skyline(*options):
        return (render(loam, path, *view, *options) != BACKDROP).any(axis=2).argmax(axis=0)[40:88]
    assert np.ptp(skyline("--relief", 0)) == 0 and np.ptp(skyline("--relief", 5)) >= 2


@pytest.fixture
def earth(loam, materials):
    write(loam.folder / "globe.png", noise(64, 5, 8)[:32] * 65535, np.uint16)
    return recipe(loam, "planet: {heightmap: globe.png, radius: 6371000, altitude: [0, 9000]}",
                  [f"material: {materials[0]}, repeat: 1, tiling: repeat",
                   f"material: {materials[2]}, repeat: 1, tiling: repeat, "
                   "where: {altitude: {above: 4500, fade: 18000}}"])


@pytest.mark.parametrize("place", ["45,35.26", "180,89"])
def test_a_planet_has_no_seam_at_a_cube_corner_or_a_pole(loam, earth, place):
    picture = render(loam, earth, "--size", "128x128", "--at", place, "--distance", 6e6,
                     "--debug", "weights", "--no-labels", validated=True)
    steps = [np.abs(np.diff(picture, axis=axis)).max() for axis in (0, 1)]
    assert np.ptp(picture[..., 0]) > 10 and max(steps) <= 4


def test_detail_holds_on_the_ground_of_an_earth(loam, earth):
    """The same metre of ground from two distances, and so with two sets of rebased constants."""
    near, far = (render(loam, earth, "--size", "64x64", "--at", "31.7,12.3", "--pitch", 90,
                        "--relief", 0, "--distance", distance, *ALBEDO,
                        "--fov", 2 * np.degrees(np.arctan(0.5 / distance)))
                 for distance in (1.5, 40))
    assert near.std(axis=(0, 1)).max() > 20 and np.abs(near - far).mean() < 1.5


class TestFlyOver:
    """Black stones under 30% of white snow, so that the albedo is the snow's share."""
    SIZE, FACTOR = (128, 72), 6

    @pytest.fixture(scope="class", params=["", ", patches: 0.9, patch_size: 0.75"])
    def frames(self, module_loam, request):
        """Pictures of one sample a pixel, and the same views drawn larger."""
        loam = module_loam
        for name, value in (("stones", 0), ("snow", 255)):
            write(loam.folder / name / "a_Color.png", np.full((256, 256, 3), value))
            write(loam.folder / name / "a_Height.png", noise(256, value, 6) * 65535, np.uint16)
        write(loam.folder / "hills.png", noise(65, 7, 10) * 65535, np.uint16)
        path = recipe(loam, "terrain: {heightmap: hills.png, width: 400, altitude: [0, 2]}",
                      [f"material: stones, repeat: 6{request.param}",
                       f"material: snow, repeat: 6, amount: 0.3{request.param}"])
        return [np.array([render(loam, path, "--size", "{}x{}".format(*np.multiply(self.SIZE, k)),
                                 "--from", f"{200 + 0.02 * i},{390 - 0.03 * i},5", "--relief", 0,
                                 "--at", f"{200 + 0.02 * i},{377 - 0.03 * i},1", "--fov", 30,
                                 "--detail", 1 / k, *ALBEDO) for i in range(2)])
                for k in (1, self.FACTOR)]

    def test_it_changes_no_more_from_frame_to_frame_than_the_truth(self, frames):
        plain, large = frames
        truth = np.array([shrink(frame, self.FACTOR) for frame in large])
        unfiltered = large[:, self.FACTOR // 2::self.FACTOR, self.FACTOR // 2::self.FACTOR]

        def change(pictures):
            """In each quarter of the picture, from far to near."""
            steps = np.diff(to_light(pictures[..., 0]), axis=0)
            return np.sqrt((steps.reshape(4, -1) ** 2).mean(axis=1))
        print("change", change(plain), change(truth), change(unfiltered))
        assert (change(plain) < 1.15 * change(truth)).all()
        assert (change(unfiltered) > 1.5 * change(truth)).all()

    def test_coverage_holds_at_every_distance(self, frames):
        plain, large = (to_light(each[..., 0]).reshape(2, 4, -1).mean(axis=(0, 2))
                        for each in frames)
        print("coverage", plain, large)
        assert np.abs(plain - large).max() < 0.03 and np.abs(plain[:2] - 0.3).max() < 0.03


def test_no_cracks_between_levels_of_detail(loam, project):
    """Under the skyline, a crack would show the dark backdrop among the normals."""
    picture = render(loam, project, "--size", "320x180", "--at", "32,32", "--distance", 3,
                     "--pitch", 40, "--fov", 60, "--debug", "normal")
    ground = picture[..., 2] > 128
    assert ground.mean() > 0.5 and (np.diff(ground.astype(int), axis=0) >= 0).all()


@pytest.mark.parametrize("corner", [(0, 0), (0, -1), (-1, 0), (-1, -1)])
def test_the_default_camera_shows_a_peak_wherever_it_stands(loam, corner):
    altitudes = np.zeros((4, 4))
    altitudes[corner] = 255
    write(loam.folder / "peak.png", altitudes)
    path = recipe(loam, "terrain: {heightmap: peak.png, width: 30, altitude: [0, 25]}",
                  ["material: '#ffffff', tiling: repeat"])
    ground = (render(loam, path, "--size", 96, *ALBEDO, "--no-labels") != BACKDROP).any(axis=2)
    assert ground.sum() == ground[1:-1, 1:-1].sum() and ground.any(axis=1).mean() > 0.8


def test_the_default_camera_puts_a_long_terrain_in_the_middle(loam):
    write(loam.folder / "long.png", np.zeros((4, 12)))
    path = recipe(loam, "terrain: {heightmap: long.png, width: 30, altitude: [0, 1]}",
                  ["material: '#ffffff', tiling: repeat"])
    ground = (render(loam, path, "--size", "96x96", *ALBEDO, "--no-labels") != BACKDROP).any(axis=2)
    for places in np.nonzero(ground):
        assert abs(places.min() + places.max() - 95) <= 4


def test_the_printed_camera_gives_the_same_picture(loam, project):
    said = loam("render", project, "--size", 96, "--samples", 1, "-o", "first.png").stderr
    again = render(loam, project, "--size", 96, *said[said.index("--at"):].split())
    assert np.abs(again - read(loam.folder / "first.png")).mean() < 1


@pytest.mark.parametrize("options, message", [
    (["--at", "70,3"], "off the surface, which is 64 by 64"),
    (["--at", "7"], "X,Y"),
    (["--from", "1,2,300", "--pitch", "3"], "--from sets"),
    (["--versus", "lineal"], "not one of settle, linear"),
    (["--debug", "axes"], "for voxels"),
    (["-o", "folder"], ".png"),
])
def test_bad_options(loam, project, options, message):
    assert message in loam.fails("render", project, "-o", "p.png", *options, status=2)


def test_it_never_replaces_an_input(loam, project):
    before = (loam.folder / "mask.png").read_bytes()
    assert "mask.png" in loam.fails("render", project, "--size", 32, "-o", "mask.png")
    assert (loam.folder / "mask.png").read_bytes() == before


def test_without_vulkan_it_says_so_and_baking_works(loam, project):
    env = {"VK_DRIVER_FILES": "none.json", "VK_ICD_FILENAMES": "none.json"}
    assert "mesa-vulkan-drivers" in loam.fails("render", project, "-o", "p.png", env=env)
    assert not (loam.folder / "p.png").exists()
    loam("bake", project, "--size", 32, "-o", "baked", env=env)


@pytest.mark.parametrize("surface", [
    "planet: {heightmap: DATA/heightmaps/ldem_4.img, raw: {size: [1440, 720], type: int16le}, "
    "scale: 0.5, radius: 1737400, west: 0}",
    "terrain: {heightmap: DATA/heightmaps/N42E001.hgt}",
    "voxels: {file: DATA/voxels/scene_park.vox}",
    "voxels: {file: DATA/voxels/test_multiple_model_scene.vox}",
], ids=["moon", "pyrenees", "park", "scene"])
def test_sample_worlds_are_framed_and_lit(loam, data, surface):
    path = recipe(loam, surface.replace("DATA", str(data)), ["material: '#c04020'"])
    picture = render(loam, path, "--size", 160)
    ground = picture[..., 0] > picture[..., 2] + 8
    assert ground.mean() > 0.05 and picture[ground][:, 0].std() > 5
    assert not (ground[0].any() or ground[-1].any() or ground[:, 0].any() or ground[:, -1].any())
