"""What earlier releases offered still holds. docs/building.md lists the promises."""
import platform
import shutil

import c_interface
import corrections
import facts
import pytest
import record
import results
from project import BASELINE, FORMATS, ROOT, loam_json


@pytest.mark.parametrize("name", facts.KINDS)
def test_no_recorded_fact_is_lost(name, tmp_path):
    recorded = set((BASELINE / f"{name}.txt").read_text().splitlines())
    assert len(recorded) > 20
    assert corrections.unexcused(facts.lost(recorded, facts.KINDS[name](tmp_path))) == []


def test_a_limit_may_rise_and_nothing_else_may_change():
    recorded = {"LOAM_MAX_LAYERS = 256", "LOAM_MAX_PATH = 9", "bake --size VALUE"}
    assert facts.lost(recorded, recorded | {"bake --more"}) == []
    assert facts.lost(recorded, {"LOAM_MAX_LAYERS = 300", "LOAM_MAX_PATH = 10"}) == [
        "LOAM_MAX_PATH = 9", "bake --size VALUE"]
    assert "LOAM_MAX_LAYERS = 256" in facts.lost(recorded, {"LOAM_MAX_LAYERS = 255"})


@pytest.mark.parametrize("file, old, new", [
    ("loam.glsl", "loam_saturate(const float x)", "loam_saturate(const float x, float y)"),
    ("loam.glsl", "float loam_saturate(", "float loam_read_more(int x);\nfloat loam_saturate("),
    ("loam.hlsl", "LOAM_METHOD_HEIGHT = 2", "LOAM_METHOD_HEIGHT = 9"),
    ("loam.wgsl", "fn loam_saturate(x: f32) -> f32", "fn loam_saturate(x: f32) -> i32"),
    ("loam.gdshaderinc", "int whole_u;", "float whole_u;"),
])
def test_a_changed_shader_interface_is_noticed(file, old, new):
    text = (ROOT / "shaders" / file).read_text()
    assert facts.lost(set(facts.shader_facts(text)),
                      set(facts.shader_facts(text.replace(old, new))))


def test_a_shaders_internals_are_not_recorded():
    text = """// ---- First ----

// Internal: only this function.
// It is not the section's comment.
float loam_hidden(float x) {
}

// Internal: a struct.
struct LoamHidden {
    float x;
};

// Internal: both.
const int LOAM_A = 1;
const int LOAM_B = 2;

float loam_shown(int x) {
}

// ---- Second ----

// Internal: all of it.

// A comment of its own.
float loam_unseen(float x) {
}

// ---- Third ----

const int LOAM_C = 3;
"""
    assert set(facts.shader_facts(text)) == {"float loam_shown(int)", "LOAM_C = 3"}
    assert len(set(facts.shader_facts(text.replace("Internal:", "")))) == 7


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the baseline is for x86-64")
def test_the_c_interface_has_only_grown(tmp_path):
    current = c_interface.describe(ROOT / "include", tmp_path)
    path = BASELINE / "loam.abi"
    if name := corrections.unexcused([corrections.item(path)]):
        assert c_interface.breaks(path.read_text(), current, tmp_path) == "", name


HEADER = """
#define LOAM_API
typedef enum loam_kind { LOAM_A = 0, LOAM_B = 1 } loam_kind;
typedef struct loam_plain { int x, y; } loam_plain;
typedef struct loam_desc {
    unsigned long struct_size;
    loam_plain at; float size; float more; char last;
} loam_desc;
LOAM_API int loam_make(const loam_desc *desc, int count);
LOAM_API void loam_drop(void);
"""


@pytest.mark.parametrize("allowed, old, new", [
    (True, "char last;", "char last; double added;"),
    (True, "LOAM_B = 1", "LOAM_B = 1, LOAM_C = 2"),
    (True, "LOAM_API void", "LOAM_API int loam_added(void);\nLOAM_API void"),
    (False, "char last;", "char last; char in_padding;"),
    (False, "float more; char last;", "int more; char last; double added;"),
    (False, "float size; float more;", "float more; float size;"),
    (False, "float size;", "double added; float size;"),
    (False, "float size;", "float renamed;"),
    (False, " char last;", ""),
    (False, "int x, y;", "int x, y, z;"),
    (False, "LOAM_B = 1", "LOAM_B = 2"),
    (False, "LOAM_B = 1", "LOAM_RENAMED = 1"),
    (False, "int count", "long count"),
    (False, "int count", "int count, int added"),
    (False, "LOAM_API void loam_drop(void);", ""),
])
def test_the_c_check_allows_additions_alone(allowed, old, new, tmp_path):
    described = []
    for text in HEADER, HEADER.replace(old, new):
        (tmp_path / "loam.h").write_text(text)
        described.append(c_interface.describe(tmp_path, tmp_path))
    assert (c_interface.breaks(*described, tmp_path) == "") == allowed


@pytest.mark.parametrize("case", results.cases(), ids="-".join)
def test_a_recorded_recipe_gives_its_result(case, tmp_path):
    path, baked = results.recorded_path(*case), results.bake(*case, tmp_path)
    if name := corrections.unexcused([corrections.item(path)]):
        assert results.agree(results.read(path), baked), name


@pytest.mark.parametrize("line, status", [
    ("", 1), ("bake --size", 1), ("bake --size -- ", 1), ("bake --tile -- wrong", 1),
    ("bake --size -- it was wrong", 0)])
def test_recording_refuses_a_break_that_has_no_reason(line, status, tmp_path):
    kept, waiting, listing = (tmp_path / name for name in ("kept", "waiting", "listing"))
    for path, text in (kept, "old"), (waiting, "new"), (listing, line):
        path.write_text(text)
    assert record.apply(record.Changes({kept: waiting}, ["bake --size"]), listing) == status
    assert kept.read_text() == ("old" if status else "new")


def test_the_tolerance_tells_the_methods_apart():
    first, *others = [results.read(results.recorded_path("1", "terrain", method))
                      for method in results.METHODS]
    assert not any(results.agree(first, other) for other in others)


@pytest.mark.parametrize("kept", sorted(FORMATS.glob("*/tiled")), ids=lambda path: path.parent.name)
def test_a_recorded_bake_verifies_and_resumes(kept, tmp_path):
    folder = shutil.copytree(kept, tmp_path / "tiles")
    assert loam_json(tmp_path, "verify", folder)["done"] == 4
    (folder / "color_x0_y0.png").write_bytes(b"damaged")
    with pytest.raises(RuntimeError, match="damaged"):
        loam_json(tmp_path, "verify", folder)
    loam_json(FORMATS / "1", *results.TILED, "--resume", "-o", folder)
    assert loam_json(tmp_path, "verify", folder)["complete"]
    if name := corrections.unexcused([corrections.item(*kept.glob("*.png"))]):
        for path in kept.glob("*.png"):
            assert results.agree(results.read(path), results.read(folder / path.name)), name
