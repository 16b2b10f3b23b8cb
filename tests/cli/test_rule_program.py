"""One rule program: a bake, each kind of generated material and the renderer give its weights."""
import re

import numpy as np
import pytest
import random_recipes
import shading
from drawing import from_above, render
from pictures import read, to_light, write

pytestmark = shading.needs_runner

SIZE = 128
TERRAIN = "terrain: {heightmap: ground.png, width: 64, altitude: [0, 20]}"
# The weights alone compile in a fraction of a whole material's time.
WEIGHTS = shading.POINT + """
    loam_pixel.cell = given[i + 4].xyz * given[i + 1].w;
    loam_weigh(0, at, given[i + 4], given[i].w, 0, 0.0);
    for (int slot = 0; slot < LOAM_LAYER_COUNT; slot++) {
        int layer = loam_slot_index(slot);
        result[o + layer / 4][layer % 4] = loam_pixel.weights[slot];
    }
"""


def write_recipe(loam, surface, *rules):
    random_recipes.write_files(loam.folder)
    rows = "".join(f"  - {{name: l{i}, material: '#{40 * i:02x}8040', {rule}}}\n"
                   for i, rule in enumerate(rules))
    (loam.folder / "r.yaml").write_text(f"loam: 1\n{surface}\nlayers:\n{rows}")


def generate(loam, *flags, language="glsl"):
    """The folder, and the warnings."""
    folder = loam.folder / re.sub(r"\W", "", "".join(map(str, (language, *flags))))
    done = loam("shader", "r.yaml", "--lang", language, "--map-size", SIZE, "--layers", 8, "--lean",
                *flags, "-o", folder)
    return folder, [line for line in done.stderr.splitlines() if line.startswith("warning")]


def weights(folder, given, body=WEIGHTS):
    count = len(shading.manifest(folder)["layers"])
    found = shading.run(folder, given, body).reshape(given.shape[:-2] + (16,))[..., :count]
    return found / found.sum(-1, keepdims=True)


def baked(loam, count, *flags):
    loam("bake", "r.yaml", "--size", SIZE, "--backend", "cpu", "--only", "weights,color", *flags,
         "-o", "baked")
    return np.dstack([read(loam.folder / "baked" / f"weight_l{i}.png")
                      for i in range(count)]) / 65535


def with_values(folder, **changed):
    """Gives a material's parameters their values, as constants in the uniforms' place."""
    manifest, text = shading.manifest(folder), shading.source(folder)
    values = {it["name"]: np.ravel(changed.pop(it["name"], it["value"]))
              for it in manifest["parameters"]}
    assert not changed
    kind = {"glsl": "vec{}", "godot": "vec{}", "hlsl": "float{}", "wgsl": "vec{}f"}

    def spell(name):
        numbers = ", ".join(map(str, map(float, values[name])))
        count = len(values[name])
        return f"{kind[manifest['language']].format(count)}({numbers})" if count > 1 else numbers

    if manifest["language"] == "wgsl":
        fields = re.findall(r"^    (loam_\w+): ", text, re.M)
        text = re.sub(r"@group.*var<uniform> (.*);", r"var<private> \1 = LoamParameters("
                      + ", ".join(map(spell, fields)) + ");", text)
    else:
        text = re.sub(r"^LOAM_BINDING.*LoamParameters \{|^cbuffer .*|^\};(?=\n#endif)"
                      r"|^group_uniforms.*", "", text, flags=re.M)
        text = re.sub(r"^(?:LOAM_PARAMETER\(|uniform )(\w*[t23]),? (loam_\w+).*;",
                      lambda it: f"{'static ' * (manifest['language'] == 'hlsl')}const {it[1]} "
                      f"{it[2]} = {spell(it[2])};", text, flags=re.M)
    (folder / manifest["code"][0]).write_text(text)
    return folder


def on_the_ground(**more):
    return shading.points(*random_recipes.ground(SIZE), **more)


def assert_close(ours, theirs, what=""):
    error = np.abs(ours - theirs).max(-1)
    assert error.mean() < 0.008 and np.quantile(error, 0.99) < 0.04, what


@pytest.mark.parametrize("seed", range(10))
def test_random_rules_are_the_same_baked_generated_and_rendered(loam, seed):
    random_recipes.write_recipe(loam.folder, seed)
    expected = [baked(loam, 7, "--season", season) for season in (0, 0.7)]
    for flags in ["--weights", "rules"], ["--weights", "live"], ["--parameters"]:
        folder, warnings = generate(loam, *flags)
        assert not [line for line in warnings if "r.yaml:" not in line]
        given = np.array([on_the_ground(season=season) for season in (0, 0.7)])
        surface = shading.manifest(folder)["surface"]
        if surface["kind"] == "voxels":
            given = np.array([shading.grid(SIZE, 64, surface["origin"], surface["altitude"][0],
                                           season=season) for season in (0, 0.7)])
            given[:, :, 48:, 0, 1] += 8
            given[:, :64, 80:, 0, 1] += 8
        assert_close(weights(with_values(folder), given), np.array(expected), flags)
    if seed < 5:
        picture = render(loam, "r.yaml", *from_above(64, SIZE), "--debug", "color", "--no-labels",
                         "--season", 0.7, "--detail", 2)
        assert np.abs(picture - read(loam.folder / "baked" / "color.png")[..., :3]).mean() < 1


def test_the_random_recipes_hold_every_feature(loam):
    text = ""
    for seed in range(10):
        random_recipes.write_recipe(loam.folder, seed)
        text += (loam.folder / "r.yaml").read_text()
    for key in [*random_recipes.FIELDS, "group", "paint", "splat", "over", "curve", "breakup",
                "season", "voxels", "palette", "any", "region", "strokes"]:
        assert text.count(f'"{key}"') >= 2, key


@pytest.mark.parametrize("mode", ["rules", "live"])
@pytest.mark.parametrize("surface, rule", [
    ("stacking: splat", "paint: white.png, where: {altitude: {above: 30, fade: 2, season: -1}}"),
    ("", "where: {altitude: {season: -10}}"),
], ids=["paint with a season under splat", "a season with no threshold"])
def test_seasons_move_as_in_a_bake(loam, mode, surface, rule):
    write(loam.folder / "white.png", np.full((4, 4), 255))
    write_recipe(loam, f"{TERRAIN}\n{surface}", "", rule)
    expected = baked(loam, 2, "--season", 0.5)
    assert expected[..., 1].mean() > 0.7
    assert_close(weights(generate(loam, "--weights", mode)[0], on_the_ground(season=0.5)), expected)


SNOW = "over: true, where: {slope: {below: 22, fade: 10}, mask: {file: mask2.png, above: 0.3, "
SNOW += "fade: 0.3}, altitude: {above: 12, fade: 4, season: -4}}"


def test_over_lies_on_a_painting_and_keeps_its_proportions(loam):
    splat = np.dstack([np.tile(np.linspace(40, 215, SIZE), (SIZE, 1)) * k for k in (1, -1, 0)])
    splat[..., 1] += 255
    write(loam.folder / "splat.png", splat)
    write_recipe(loam, f"{TERRAIN}\nsplat: splat.png", "", SNOW.replace("over: true, ", ""), "", "")
    assert "'over: true'" in loam.fails("bake", "r.yaml", "-o", "baked")
    write_recipe(loam, f"{TERRAIN}\nsplat: splat.png", "", SNOW, "", "")
    expected = baked(loam, 4, "--season", 0.5)
    painted = np.rint(splat) / np.rint(splat).sum(-1, keepdims=True)
    assert 0.1 < expected[..., 1].mean() < 0.6
    assert np.abs(expected[..., [0, 2, 3]] - painted * (1 - expected[..., 1:2])).max() < 0.005

    folder, warnings = generate(loam, "--weights", "splat")
    assert not warnings
    assert_close(weights(folder, on_the_ground(season=0.5)), expected)
    stored = read(folder / "textures" / "weights_0_mip0.png")[..., :3] / 255
    assert np.abs(stored - painted).max() < 0.005
    folder, warnings = generate(loam, "--weights", "vertex")
    assert not warnings
    paint = np.dstack([painted[..., 1:], np.ones((SIZE, SIZE, 2))])
    assert_close(weights(folder, on_the_ground(season=0.5, paint=paint)), expected)


GIVEN = shading.POINT + """
    LoamGiven painted = loam_given_add(loam_given_none(), int(given[i + 4].x), given[i + 4].y);
    LoamSample s = loam_material_given(at, loam_given_add(painted, 0, 0.2), given[i].w);
    result[o] = vec4(loam_sample_color(s), 0.0);
"""


@pytest.mark.parametrize("language", shading.EXTENSIONS)
def test_given_weights_and_parameters_in_every_language(loam, language):
    """As a smooth voxel mesh gives them: by index. The parameters then make another recipe."""
    surface = f"{TERRAIN}\nblend: linear\nstacking: splat"
    write_recipe(loam, surface, "", SNOW, *[""] * 4)
    folder = generate(loam, "--weights", "given", "--parameters", language=language)[0]
    with_values(folder, loam_l5_tint=[0.5, 1, 0.2], loam_l1_altitude_above=9, loam_l1_amount=0.8,
                loam_l1_slope_fade=20, loam_season=0.25)
    ours = shading.run(folder, on_the_ground(season=0.25, paint=(4, 0.6, 0, 0)), GIVEN)[..., 0, :3]
    snow = SNOW.replace("above: 12", "above: 9").replace("fade: 10", "fade: 20") + ", amount: 0.8"
    write_recipe(loam, surface, "amount: 0.2", snow, *["amount: 0"] * 3,
                 "amount: 0.6, tint: [0.5, 1, 0.2]")
    baked(loam, 6, "--season", 0.5)
    expected = to_light(read(loam.folder / "baked" / "color.png")[..., :3])
    assert expected[..., 0].std() > 0.01 and np.abs(ours - expected).max() < 0.01


def test_parameters_change_a_layer_as_its_keys_do(loam, materials):
    def material(keys, *flags):
        (loam.folder / "r.yaml").write_text(
            f"loam: 1\ncanvas: {{width: 8}}\nlayers:\n"
            f"  - {{name: a, material: {materials[0]}, tiling: repeat, {keys}}}\n"
            f"  - {{name: b, material: {materials[1]}, tiling: repeat, amount: 0.4}}\n")
        return generate(loam, "--weights", "live", *flags)[0]

    given = shading.grid(64, 16)
    moved = with_values(material("tint: [1, 0, 1]", "--parameters"), loam_a_tint=[0.9, 0.5, 1.2],
                        loam_a_repeat=3, loam_a_roughness=[0.2, 0.7], loam_a_normal_strength=2,
                        loam_a_softness=0.3)
    keys = "tint: [0.9, 0.5, 1.2], repeat: 3, roughness: [0.2, 0.7], normal_strength: 2"
    assert np.abs(shading.run(moved, given)
                  - shading.run(material(keys + ", softness: 0.3"), given)).max() < 2e-3


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_the_manifest_lists_the_parameters_where_a_compiler_puts_them(loam, language):
    write_recipe(loam, TERRAIN, "", "repeat: 7, where: {altitude: {above: 12, fade: 4}}")
    folder = generate(loam, "--weights", "live", "--parameters", language=language)[0]
    listed = {it["name"]: it for it in shading.manifest(folder)["parameters"]}
    assert {key: listed["loam_l1_altitude_above"][key] for key in ("layer", "key", "value")} == {
        "layer": "l1", "key": "altitude.above", "value": 12}
    assert listed["loam_l1_repeat"]["range"][0] < 7 < listed["loam_l1_repeat"]["range"][1]
    shading.compile_spirv(folder, shading.MATERIAL)
    flags = ["-D", "-e", "main", "-Od"] * (language == "hlsl")
    report = shading.check("glslangValidator", "-V", "-q", *flags, folder / "main.comp",
                           "-o", folder / "main.spv")
    offsets = dict(re.findall(r"^(?:\w+\.)?(loam_\w+): offset (\d+)", report, re.M))
    assert offsets == {name: str(it["offset"]) for name, it in listed.items()}


def test_what_painted_weights_leave_out_is_named(loam):
    write_recipe(loam, TERRAIN, "", "", "where: {slope: {above: 20, season: 5}}",
                 "paint: paint0.png")
    for mode in "vertex", "given":
        first, second = generate(loam, "--weights", mode)[1]
        assert "l3: its paint" in first and "l2: its rule" in second and "over: true" in second
    warning, = generate(loam, "--weights", "splat")[1]
    assert "l2: its season" in warning


def test_baked_rules_say_how_fine_they_are(loam):
    write_recipe(loam, TERRAIN, "", "where: {slope: {above: 20}}")
    coarse, fine = (loam("shader", "r.yaml", "--lang", "glsl", "--map-size", size,
                         "-o", size).stderr for size in (16, 256))
    assert "4 m" in coarse and "`live`" in coarse
    assert "0.25 m" in fine and "live" not in fine


EARTH = "planet: {heightmap: globe.png, altitude: [-4000, 6000], radius: 6371000}"
BANDS = ["", "where: {altitude: {above: 10}}", "where: {altitude: {above: 900, fade: 300}}",
         "where: {slope: {above: 35, fade: 10}}", "where: {altitude: {above: 2500}}"]


def test_a_planets_live_snow_line_is_sharp_and_smooth_from_orbit_to_the_ground(loam):
    """Points cross the line on a slope of 1 in 4, counted from a cell near them."""
    write(loam.folder / "globe.png", np.random.default_rng(1).uniform(0, 255, (16, 32)))
    write_recipe(loam, EARTH, *BANDS)
    folder = generate(loam, "--weights", "live", "--rebase")[0]
    assert not [it for it in shading.manifest(folder)["textures"] if it["levels"] > 1]
    up, east = np.array([0.48, 0.6, 0.64]), np.array([0.8, 0, -0.6])
    line = up * (6371000 + 2500)
    cell = np.rint(line / 1024)
    steps = np.linspace(-4, 4, 64)
    given = []
    for pixel in 0.01, 1, 100, 3000:
        right = (east + up / 4) * pixel
        position = line + steps[:, None] * right
        rise = np.linalg.norm(position, axis=1) - 6371000 - 2500
        position -= (rise - steps * pixel / 4)[:, None] * up
        given.append(shading.points(position - cell * 1024, right, np.cross(up, east) * pixel,
                                    up - east / 4, paint=(*cell, 0), view=1))
    snow = weights(folder, np.array(given))[..., 4]
    assert np.abs(snow - np.clip(steps + 0.5, 0, 1)).max() < 0.1


def test_a_lean_material_of_two_layers_is_short_and_the_same(loam, materials):
    (loam.folder / "r.yaml").write_text(
        f"loam: 1\ncanvas: {{width: 8}}\nlayers:\n  - material: {materials[0]}\n"
        f"  - {{material: {materials[1]}, amount: 0.4}}\n")
    lean = generate(loam)[0]
    loam("shader", "r.yaml", "--lang", "glsl", "--map-size", SIZE, "-o", "whole")
    whole = loam.folder / "whole"
    assert len(shading.source(lean).splitlines()) < 900
    assert "loam_blend_height" in shading.source(whole)
    given = shading.grid(64, 8)
    assert np.abs(shading.run(lean, given) - shading.run(whole, given)).max() < 1e-5
