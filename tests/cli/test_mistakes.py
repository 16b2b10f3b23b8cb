"""What people type by mistake either works as they meant it, or gets a message with the cause."""
import pytest
from pictures import write, write_hills
from projects import contents

HEAD = """\
loam: 1
terrain: {heightmap: hills.png, width: 64, altitude: [100, 120]}
layers:
  - {name: a, material: '#000000'}
"""


@pytest.fixture
def bake(loam, tmp_path):
    """Bakes a second layer with these keys, and returns the JSON."""
    write_hills(tmp_path / "hills.png")
    write(tmp_path / "mask.png", [[0, 255]] * 2)

    def run(keys, *flags, material="'#ffffff'", out="o", status=0):
        (tmp_path / "r.yaml").write_text(f"{HEAD}  - {{name: b, material: {material}, {keys}}}\n")
        return loam.json("bake", "r.yaml", "--size", "16", *flags, "-o", out, status=status)
    return run


@pytest.mark.parametrize("typed, plain", [
    ("amount: 0.5, repeat: 2500cm", "amount: 0.5, repeat: 25"),
    ("amount: 0.5, roughness: 0.25", "amount: 0.5, roughness: [0.25, 0.25]"),
    ("where: {altitude: {above: 375ft, fade: 2}}", "where: {altitude: {above: 114.3, fade: 2}}"),
    ("where: {aspect: {toward: SW, below: 40}}", "where: {aspect: {toward: 225, below: 40}}"),
    ("where: {noise: {size: 0.02 km}}", "where: {noise: {size: 20}}"),
])
def test_other_spellings_bake_the_same(bake, tmp_path, materials, typed, plain):
    bake(typed, material=f"'{materials[0]}'", out="typed")
    bake(plain, material=f"'{materials[0]}'", out="plain")
    assert contents(tmp_path / "typed") == contents(tmp_path / "plain")


@pytest.mark.parametrize("keys, cause", [
    ("repeat: 2", "r.yaml:5: 'b' has no condition"),
    ("paint: mask.png", "write 'mask:' in place of 'paint:'"),
    ("where: {altitude: {above: 500, fade: 9}}", "altitude runs from 10"),
    ("where: {noise: {above: 50}}", "noise runs from 0 to 1"),
    ("where: {altitude: {fade: 9}}", "no 'above' or 'below'"),
    ("where: {latitude: {below: 40}}", "'latitude: [north, south]'"),
    ("where: {altitude: {above: 110, size: 9}}", "r.yaml:5: 'size' is ignored"),
    ("where: {altitude: {above: 110, toward: south}}", "'toward' is ignored"),
    ("amount: 0.5, tiling: repeat, rotate: true", "'rotate' is ignored"),
    ("amount: 0.5, far_scale: 4", "'far_scale' is ignored"),
    ("amount: 0.5, macro_size: 4", "'macro_size' is ignored"),
])
def test_keys_that_cannot_work_are_named(bake, keys, cause):
    assert cause in bake(keys)["warnings"][0]


@pytest.mark.parametrize("keys", [
    "cover: 30%",
    "amount: 0, paint: mask.png",
    "cover: 30%, where: {altitude: {fade: 2}}",
    "where: {altitude: {above: 125, fade: 30}}",
    "where: {altitude: {above: 110, breakup: 2, size: 9, seed: 1}}",
])
def test_keys_that_work_get_no_warning(bake, keys):
    assert "warnings" not in bake(keys)


@pytest.mark.parametrize("first, second, cause", [
    ("where: {noise: {}}", "where: {noise: {}}", "r.yaml:4: 'where' is ignored"),
    ("", "", "the group of 'b' has no condition"),
    ("", "where: {slope: {above: 95}}", "slope runs from 0 to 90"),
])
def test_groups_that_cannot_work_are_named(loam, tmp_path, first, second, cause):
    (tmp_path / "r.yaml").write_text("loam: 1\ncanvas: {width: 4}\nlayers:\n" + "".join(
        f"  - {{group: g, layers: [{{name: {name}, material: '#000000'}}], {rule}}}\n"
        for name, rule in [("a", first), ("b", second)]))
    assert cause in loam.json("bake", "r.yaml", "--size", "8", "-o", "o")["warnings"][0]


def test_a_snow_line_above_the_peaks_is_fine_if_it_moves(bake):
    assert "warnings" not in bake("where: {altitude: {above: 130, season: -20}}", "--season", "1")


@pytest.mark.parametrize("path, cause", [
    ("Mask.PNG", "did you mean 'mask.png'?"),
    ("mask", "did you mean 'mask.png'?"),
    ("Maps/x.png", "for 'Maps', did you mean 'maps'?"),
    ("'~/mask.png'", "only a shell knows ~"),
    ("elsewhere.png", "paths count from the recipe's folder"),
])
def test_a_missing_file_gets_its_likely_cause(bake, tmp_path, path, cause):
    (tmp_path / "maps").mkdir()
    assert cause in bake(f"mask: {path}", status=1)["error"]


@pytest.mark.parametrize("flag, needs", [
    ("--depth 0.3", "--method height"),
    ("--contrast 2", "--method heightlerp"),
    ("--mode alpha", "--method landscape"),
    ("--skip-levels", "--method laplacian"),
    ("--rotate", "--tiling hex"),
    ("--far-scale 4", "--far-amount 0.5"),
    ("--compress", "--format tiff"),
])
def test_a_flag_that_does_nothing_says_what_it_needs(loam, tmp_path, materials, flag, needs):
    line = ["blend", *materials[:2], "--weights", "1,1"]
    loam(*line, "-o", "plain")
    warning, = loam.json(*line, *flag.split(), "-o", "idle")["warnings"]
    assert warning.startswith(flag.split()[0] + " does nothing") and needs.split()[0] in warning
    assert contents(tmp_path / "idle") == contents(tmp_path / "plain")
    assert "warnings" not in loam.json(*line, *flag.split(), *needs.split(), "-o", "used")


def test_a_season_needs_a_rule_that_has_one(bake):
    assert "--season does nothing" in bake("amount: 0.5", "--season", "1")["warnings"][0]


@pytest.mark.parametrize("words, cause", [
    ("-o o", "say where each material lies"),
    ("--weights 0.6 0.4 -o o", "join numbers with commas"),
    ("--weights 0.6, 0.4 -o o", "with no spaces"),
    ("--weights 1,1 --size 64 32 -o o", "join numbers with an x"),
    ("--weights 1,1 --size 4k -o o", "such as 4096"),
    ("--weights 1,1 --invert-height 0,1 -o o", "takes no value"),
    ("\u2013weights 1,1 -o o", "typographic dash"),
    ("--weights 1,1 -o out.png", "name a folder"),
])
def test_slips_on_the_command_line(loam, tmp_path, words, cause):
    assert cause in loam.fails("blend", "#000000", "#ffffff", *words.split(), status=2)
    assert not list(tmp_path.iterdir())


def test_an_engines_name_leads_to_its_choice(loam):
    assert "gltf (Blender)" in loam.fails("export", "r", "--for", "blender", "-o", "o", status=2)
    assert "Unity" in loam.fails("shader", "--lang", "unity", "-o", "o", status=2)


def test_export_and_shader_name_flags_that_do_nothing(loam, bake):
    bake("amount: 0.5")
    for line, flag in [("export r.yaml --for splat --size 9", "--compress"),
                       ("shader r.yaml --lang glsl --map-size 16", "--depth=1"),
                       ("shader --lang glsl --threads 1", "--quality=phone")]:
        warning, = loam.json(*line.split(), flag, "-o", "out")["warnings"]
        assert warning.startswith(flag.split("=")[0] + " does nothing")


def test_weights_may_be_percentages(loam):
    layers = loam.json("blend", "#000000", "#ffffff", "--weights", "60%,0.4", "-o", "o")["layers"]
    assert layers[1]["coverage"] == pytest.approx(0.4, abs=0.001)


def test_maps_are_not_written_into_a_material(loam, bake, tmp_path):
    (tmp_path / "rock").mkdir()
    write(tmp_path / "rock/rock_diff.png", [[0, 255]] * 2)
    assert "would mix" in loam.fails("tile", "rock", "-o", "./rock/")
    assert "would mix" in bake("amount: 0.5", material="rock", out="rock", status=1)["error"]
    assert list(contents(tmp_path / "rock")) == ["rock_diff.png"]


def test_maps_left_by_an_earlier_run_are_named(loam, bake, materials):
    assert "warnings" not in loam.json("tile", materials[0], "-o", "t")
    assert "warnings" not in loam.json("tile", materials[0], "--only", "color", "-o", "t")
    assert "height.png and 2 more" in loam.json("tile", "#808080", "-o", "t")["warnings"][0]
    bake("amount: 0.5", "--tile", "8")
    assert "warnings" not in bake("amount: 0.5", "--tile", "8", "--shard", "1/2")
    assert "color_x0_y1.png and 11 more" in bake("amount: 0.5", "--tile", "16")["warnings"][0]


def test_a_shard_with_other_flags_says_so(bake):
    def noted(*flags):
        return "out of date" in str(bake("amount: 0.5", "--tile", "8", *flags).get("notes"))

    assert not noted("--shard", "0/2")
    assert not noted("--shard", "1/2")
    assert noted("--shard", "1/2", "--method", "linear")


def test_a_resumed_bake_warns_as_the_first_did(bake):
    first = bake("amount: 0.5, far_scale: 4", "--resume")
    again = bake("amount: 0.5, far_scale: 4", "--resume")
    assert again["survey"] == "kept" and again["warnings"] == first["warnings"]


def test_a_project_folder_is_inspected_for_its_materials(loam, tmp_path):
    (tmp_path / "world/materials/rock").mkdir(parents=True)
    write(tmp_path / "world/materials/rock/rock_diff.png", [[0, 255]] * 2)
    write_hills(tmp_path / "world/hills.png")
    found = loam.json("inspect", "world")["materials"]
    assert [material["path"] for material in found] == ["world/materials/rock"]


def test_init_takes_a_header_and_names_a_splat_map(loam, tmp_path):
    (tmp_path / "h.raw").write_bytes(bytes(12) + bytes(range(200)))
    write(tmp_path / "Splat.png", [[[255, 0, 0], [0, 255, 0]]] * 2)
    assert "--raw-offset" in loam.fails("init", ".")
    made = loam.json("init", ".", "--raw-size", "10", "--raw-offset", "12", "--name", "mine")
    assert any("Splat.png: taken as the splat map" in note for note in made["notes"])
    assert loam.json("inspect", "mine.yaml")["heightmap"]["min"] == 256


@pytest.mark.parametrize("cover", ["0.02%", "0.2%"])
@pytest.mark.parametrize("seed", [3, 109])
def test_a_rare_layer_is_not_called_hidden(bake, cover, seed):
    result = bake(f"cover: {cover}, where: {{noise: {{above: 50%, size: 6, seed: {seed}}}}}")
    assert not any("holds nowhere" in warning for warning in result.get("warnings", []))
