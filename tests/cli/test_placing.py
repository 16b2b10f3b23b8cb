"""Putting layers where they are wanted: lines, `near`, `any`, placed masks and `enabled`."""
import numpy as np
import pytest
import shading
from drawing import render
from pictures import read, write
from test_rule_program import generate, weights, write_recipe

# On a surface 36 km wide.
ROAD = [[1500, 2000], [9000, 5000], [9400, 5300], [14000, 4000], [22000, 9000], [30000, 9000]]
LINE = f"where: {{line: {{points: {ROAD}, below: 3, fade: 1}}}}"


def weight(loam, layer, size, *flags):
    loam("bake", "r.yaml", "--size", size, "--only", "weights", *flags, "-o", "baked")
    return read(loam.folder / "baked" / f"weight_l{layer}.png").squeeze() / 65535


def near_point(loam, x, y, side=32):
    return weight(loam, 1, 256, "--region", f"{x - side / 2},{y - side / 2},{side},{side}")


def width_of(band, pixel):
    """Of a straight band through the middle: its area within a disc, over the disc's diameter."""
    x, y = np.meshgrid(*[(np.arange(len(band)) + 0.5 - len(band) / 2) * pixel] * 2)
    radius = len(band) * pixel / 2
    area = (band * (np.hypot(x, y) < radius)).sum() * pixel ** 2
    width = area / (2 * radius)
    return width / (1 - (width / radius) ** 2 / 24)


@pytest.mark.parametrize("real", [False, True])
def test_a_road_is_as_wide_as_asked_and_keeps_its_area_from_afar(loam, request, real):
    surface = "canvas: {width: 36000, depth: 19000}"
    if real:
        heightmap = request.getfixturevalue("data") / "heightmaps" / "bigtujunga.tif"
        surface = f"terrain: {{heightmap: {heightmap}}}"
    write_recipe(loam, surface, "", LINE)
    for x, y in ROAD[1:-1]:
        assert width_of(near_point(loam, x, y), 32 / 256) == pytest.approx(6, abs=0.05)
    ground = np.prod(loam.json("inspect", "r.yaml")["ground"])
    chords = np.linalg.norm(np.diff(ROAD, axis=0), axis=1).sum()
    for size in 64, 512:
        assert 0.98 < weight(loam, 1, size).mean() * ground / (6 * chords) < 1.04


@pytest.mark.parametrize("y", [500, 503, 507.8])
def test_a_road_along_the_pixels_keeps_its_area_wherever_it_falls(loam, y):
    write_recipe(loam, "canvas: {width: 1000}", "",
                 f"where: {{line: {{points: [[-99, {y}], [1099, {y}]], below: 0.5}}}}")
    assert weight(loam, 1, 64).mean() == pytest.approx(0.001, rel=0.04)


def test_a_line_is_smooth_passes_its_points_and_may_close(loam):
    corners = [[32, 12], [52, 32], [32, 52], [12, 32], [32, 12]]
    write_recipe(loam, "canvas: {width: 64}", "",
                 f"where: {{line: {{points: {corners}, below: 0.5}}}}")
    ring = weight(loam, 1, 256)
    radii = np.hypot(*(np.argwhere(ring > 0.5) + 0.5 - 128).T) / 4
    # Straight lines between the points would come within 14.1 m of the middle.
    assert 17 < radii.min() and radii.max() == pytest.approx(20.5, abs=0.2)
    assert np.abs(ring - np.rot90(ring)).max() < 0.01


def test_a_line_has_the_same_bits_in_any_tile(loam):
    write_recipe(loam, "canvas: {width: 36000, depth: 36000}", "", LINE.replace("3,", "300,"))
    whole = weight(loam, 1, 200)
    loam("bake", "r.yaml", "--size", 200, "--only", "weights", "--tile", 50, "-o", "tiles")
    tile = read(loam.folder / "tiles" / "weight_l1_x1_y0.png").squeeze() / 65535
    assert tile.max() == 1 and np.array_equal(tile, whole[:50, 50:100])


@shading.needs_runner
@pytest.mark.parametrize("language, mode", [("glsl", "rules"), ("godot", "rules"), ("hlsl", "live"),
                                            ("wgsl", "live")])
def test_shaders_draw_a_road_and_a_placed_mask_as_crisp_as_a_bake(loam, language, mode):
    """With an end, a crossing and a footpath in one view of 32 m, and a weight map of 280 m."""
    crossing = [[8000, 5600], [8990, 4990], [9010, 4994]]
    write(loam.folder / "path.png", np.abs(np.subtract(*np.mgrid[:64, :64])).clip(0, 4) * -63 + 255)
    write_recipe(loam, "canvas: {width: 36000}", "",
                 f"where: {{any: [{{line: {{points: {ROAD[:3] + crossing}, below: 2, fade: 1}}}}, "
                 "{mask: {file: path.png, region: [8986, 5004, 8, 8]}}]}")
    folder = generate(loam, "--weights", mode, language=language)[0]
    body = shading.POINT + "result[o] = vec4(loam_sample_color("
    body += "loam_material(at, given[i + 4], 0.0))"
    colors = shading.run(folder, shading.grid(256, 32, (8984, 4984)), body + ", 0.0);")[..., 0, 0]
    baked = near_point(loam, 9000, 5000)
    assert baked[160:224, 16:80].mean() > 0.05 and 0.2 < baked.mean() < 0.5
    assert np.abs(colors / colors.max() - baked).mean() < 0.004
    if language == "glsl":
        for size in 64, 512:
            ours = weights(folder, shading.grid(size, 36000))[..., 1]
            assert ours.mean() == pytest.approx(weight(loam, 1, size).mean(), rel=0.1)


CLIFF = "terrain: {heightmap: cliff.png, width: 128, altitude: [0, 64]}"


@pytest.mark.parametrize("rock, index", [(("", "where: {slope: {above: 45}}"), 1),
                                         (("", "where: {slope: {below: 45}}"), 0)],
                         ids=["by its rule", "left bare"])
@pytest.mark.parametrize("uphill", [False, True])
def test_scree_lies_near_a_cliff_or_only_below_it(loam, rock, index, uphill):
    """The ground falls to the east: gently, then steeply from 56 m to 72 m."""
    profile = np.interp(np.arange(129), [0, 56, 72, 128], [64, 54, 10, 0])
    write(loam.folder / "cliff.png", np.tile(profile / 64 * 65535, (129, 1)), np.uint16)
    write_recipe(loam, CLIFF, *rock,
                 f"where: {{near: {{layer: l{index}, below: 20, fade: 4, uphill: {uphill}}}}}")
    row = weight(loam, 2, 128)[64]
    first, last = np.flatnonzero(row > 0.5)[[0, -1]]
    assert last + 1 == pytest.approx(92, abs=1)
    assert first == pytest.approx(56 if uphill else 36, abs=1.5)


def test_near_follows_a_solved_cover(loam):
    write(loam.folder / "cliff.png", np.tile(np.linspace(0, 65535, 129), (129, 1)), np.uint16)
    write_recipe(loam, CLIFF, "", "cover: 0.25, where: {altitude: {above: 1}}",
                 "where: {near: {layer: l1, between: [2, 10]}}")
    assert np.flatnonzero(weight(loam, 2, 128)[64] > 0.5)[[0, -1]] == pytest.approx([86, 93], abs=1)
    solved, = loam.json("inspect", "r.yaml")["solved"]
    assert solved["value"] == pytest.approx(48, abs=0.3) and solved["from"] == "cover 25%"


def test_inspect_says_what_a_percentile_came_to(loam):
    write(loam.folder / "cliff.png", np.tile(np.linspace(0, 65535, 129), (129, 1)), np.uint16)
    write_recipe(loam, CLIFF, "", "where: {altitude: {above: p25, fade: 50%}}")
    said = loam("inspect", "r.yaml").stdout
    assert "l1: altitude fade, 50%, came to 32 m" in said
    assert "altitude above, p25, came to 1" in said


def test_any_holds_where_one_alternative_does(loam):
    write(loam.folder / "east.png", np.tile([0, 255], (2, 1)).repeat(32, 1))
    write(loam.folder / "south.png", np.tile([0, 255], (2, 1)).repeat(32, 1).T)
    spot = "line: {points: [[16, 16]], below: 4}"
    write_recipe(loam, "canvas: {width: 64}", "",
                 f"amount: 0.5, where: {{any: [{{mask: [east.png, south.png]}}, {{{spot}}}]}}")
    baked = weight(loam, 1, 64)
    corners = [(48, 48), (16, 16), (16, 48), (48, 16)]
    assert [round(baked[at], 2) for at in corners] == [.5, .5, 0, 0]


@pytest.mark.parametrize("key", ["mask", "amount: 0, paint"])
@pytest.mark.parametrize("invert", [False, True])
def test_a_placed_mask_lies_in_its_region_at_any_distance(loam, key, invert):
    picture = np.random.default_rng(1).integers(0, 256, (32, 64))
    write(loam.folder / "small.png", picture)
    write_recipe(loam, "canvas: {width: 1024}", "",
                 f"{key}: {{file: small.png, region: [104, 208, 16, 8], invert: {invert}}}")
    close = np.abs(weight(loam, 1, 128, "--region", "96,200,32,32") - invert)
    assert np.abs(close[32:64, 32:96] - picture / 255).max() < 1e-3
    assert close.sum() == pytest.approx(picture.sum() / 255, rel=1e-3)
    far = np.abs(weight(loam, 1, 100) - invert)
    assert far.sum() * 10.24 ** 2 == pytest.approx(picture.mean() / 255 * 128, rel=0.01)


def test_a_layer_that_is_not_enabled_is_left_out_and_keeps_its_channel(loam):
    write(loam.folder / "splat.png", np.full((4, 4, 3), (50, 100, 150)))
    write_recipe(loam, "canvas: {width: 8}\nsplat: splat.png", "", "enabled: false", "")
    assert weight(loam, 2, 8) == pytest.approx(0.75, abs=1e-3)
    assert not (loam.folder / "baked" / "weight_l1.png").exists()


@pytest.mark.parametrize("rule, words", [
    ("where: {line: {below: 3}}", "'points'"),
    ("where: {line: {points: [1, 2], below: 3}}", "[[0, 20], [80, 45]]"),
    ("where: {line: {points: [[1, 2]]}}", "below: 3"),
    ("where: {near: {layer: l2, below: 3}}", "listed before"),
    ("where: {near: {layer: rock, below: 3}}", "'rock'"),
    ("where: {any: {slope: {above: 3}}}", "give a list"),
    ("where: {any: [{any: [{mask: mask0.png}]}]}", "inside another"),
    ("mask: {file: mask0.png, region: [0, 0, 0, 4]}", "region"),
])
def test_mistakes_name_their_line_and_remedy(loam, rule, words):
    write_recipe(loam, "canvas: {width: 8}", "", rule, "amount: 0.5")
    message = loam.fails("bake", "r.yaml", "-o", "baked")
    assert "r.yaml:5" in message and words in message


def test_a_planet_refuses_a_line(loam):
    write_recipe(loam, "planet: {radius: 100, heightmap: mask0.png, altitude: [0, 1]}", "", LINE)
    assert "use a mask" in loam.fails("bake", "r.yaml", "-o", "baked")


def test_paint_alone_says_what_to_write(loam):
    write_recipe(loam, "canvas: {width: 8}", "", "paint: mask0.png")
    assert "'amount: 0'" in loam("bake", "r.yaml", "--size", 8, "-o", "baked").stderr


def test_above_ground_counts_from_the_ground(loam):
    write(loam.folder / "cliff.png", np.full((9, 9), 32768), np.uint16)
    write_recipe(loam, CLIFF, "", "mask: mask0.png")
    view = "--size", "64x36", "--at", "64,64", "--debug", "weights", "--no-labels"
    high, low = (render(loam, "r.yaml", *view, "--from", *eye)
                 for eye in (["20,20,52"], ["20,20,20", "--above-ground"]))
    assert high.std() > 5 and np.abs(high - low).mean() < 0.1


def test_snow_lies_over_a_real_painting_and_leaves_its_proportions(loam, data):
    folder = data / "splats/hterrain"
    top = (f"terrain: {{heightmap: {folder}/height.bin, width: 512,"
           " raw: {size: [513, 513], type: float16le, offset: 12}}\n"
           f"splat: {folder}/splat.png")

    def painted(*more):
        write_recipe(loam, top, "", "", "", "", *more)
        weight(loam, 0, 513)
        return np.dstack([read(loam.folder / "baked" / f"weight_l{i}.png")
                          for i in range(4 + len(more))]) / 65535

    bare, snowy = painted(), painted("over: true, where: {altitude: {above: 50%, fade: 30%}}")
    snow = snowy[..., 4:]
    assert 0.05 < ((snow > 0.1) & (snow < 0.9)).mean() and snow.max() == 1
    assert np.abs(snowy[..., :4] - bare * (1 - snow)).mean() < 2e-4


MASKS = """masks:
  - {name: high, where: {altitude: {above: 50%, fade: 10%}}}
  - {name: plants, on: l1, amount: 0.5}
  - {name: verge, on: [l0, L1], cover: 30%, where: {near: {layer: l1, below: 4, fade: 2}}}
"""


def write_masks(loam, masks=MASKS):
    write_recipe(loam, "terrain: {heightmap: ground.png, width: 64, altitude: [0, 20]}\n" + masks,
                 "", "where: {altitude: {above: 75%, fade: 10%}}")


def test_a_mask_is_a_rule_with_no_material(loam):
    write_recipe(loam, "terrain: {heightmap: ground.png, width: 64, altitude: [0, 20]}", "",
                 "where: {altitude: {above: 50%, fade: 10%}}")
    as_layer = weight(loam, 1, 128)
    write_masks(loam)
    report = loam.json("bake", "r.yaml", "--size", 128, "--save-shares", "-o", "all")
    high, plants, verge, share = (read(loam.folder / f"all/{name}.png").squeeze() / 65535 for name
                                  in ("mask_high", "mask_plants", "mask_verge", "share_1"))
    assert np.array_equal(high, as_layer) and len(report["layers"]) == 2
    assert share.max() == 1 and np.abs(plants - share / 2).max() < 1e-3
    assert verge.mean() == pytest.approx(0.3, abs=0.02) and verge[share > 0.9].min() > 0.9
    loam("bake", "r.yaml", "--size", 128, "--tile", 64, "--only", "masks", "-o", "tiles")
    assert len(list((loam.folder / "tiles").glob("*.png"))) == 3 * 4
    tile = read(loam.folder / "tiles/mask_plants_x1_y0.png").squeeze() / 65535
    assert np.array_equal(tile, plants[:64, 64:])


def test_an_export_has_the_masks_on_its_samples(loam):
    write_masks(loam)
    report = loam.json("export", "r.yaml", "--for", "splat", "--size", 65, "-o", "out")
    high, heights = (read(loam.folder / "out" / name).squeeze() / 65535
                     for name in ("mask_high.png", "heightmap.png"))
    assert "mask_verge.png" in report["files"]
    assert high[heights > 0.7].min() > 0.9 and high[heights < 0.3].max() < 0.1


@pytest.mark.parametrize("masks, said", [
    ("masks: [{name: a, on: soil}]", "no layer that is enabled has the name 'soil'"),
    ("masks: [{name: a}, {name: A}]", "another mask has the name 'a'"),
    ("masks: [{name: a/b}]", "cannot be part of a file's name"),
    ("masks: [{name: a, repeat: 2}]", "unknown key 'repeat'"),
    ("masks: trees.png", "each starting with '- '")])
def test_a_bad_mask_is_named(loam, masks, said):
    write_masks(loam, masks)
    assert said in loam("bake", "r.yaml", "-o", "out", status=1).stderr


def test_a_mask_may_be_near_paint(loam):
    dot = np.zeros((64, 64))
    dot[30:34, 30:34] = 255
    write(loam.folder / "dot.png", dot)
    write_recipe(loam, "canvas: {width: 64}\nmasks: [{name: a, where: {near: {layer: l1, "
                 "below: 6, season: 8}}}]", "", "amount: 0, paint: dot.png")
    done = loam("bake", "r.yaml", "--size", 64, "--only", "masks", "--season", 0.25, "-o", "out")
    row = read(loam.folder / "out/mask_a.png").squeeze()[32] / 65535
    assert row[40] > 0.9 and row[44] < 0.1 and "does nothing" not in done.stderr


def test_one_image_at_two_sizes_is_feathered_by_the_same_metres(loam):
    half = np.zeros((64, 64))
    half[:, 32:] = 255
    write(loam.folder / "half.png", half)
    write_recipe(loam, "canvas: {width: 64}\nblend: {feather: 4}", "",
                 "mask: {file: half.png, region: [0, 0, 64, 32]}",
                 "mask: {file: half.png, region: [24, 32, 16, 32]}")
    wide, narrow = weight(loam, 1, 256)[64], weight(loam, 2, 256)[192]
    assert np.abs(wide - narrow)[110:146].max() < 0.05 and 0.1 < wide[124] < 0.4


def test_a_stored_survey_gives_the_same_scree(loam):
    write_recipe(loam, "terrain: {heightmap: ground.png, width: 64, altitude: [0, 20]}", "",
                 "where: {altitude: {above: 70%}}",
                 "cover: 10%, where: {near: {layer: l1, uphill: true, below: 4, fade: 3}}")
    flags = "bake", "r.yaml", "--size", 128, "--tile", 128, "--only", "weights", "-o", "tiles"
    loam(*flags)
    tile = loam.folder / "tiles/weight_l2_x0_y0.png"
    first = read(tile)
    tile.unlink()
    loam(*flags, "--resume")
    assert first.any() and np.array_equal(read(tile), first)
