"""`mesh:` in bake, inspect, init and export, from glTF, OBJ and FBX files."""
import shutil
import subprocess
import zipfile

import numpy as np
import pytest
from meshes import at_uvs, ball, png, read_glb, write_fbx, write_gltf, write_obj
from pictures import noise, normals, read, to_light, write

PAINTED = """loam: 1
mesh: {}
layers:
  - material: own
  - {{name: moss, material: '#00ff00', mask: {{vertex: r}}}}
  - {{name: snow, material: '#ffffff', where: {{slope: {{below: 40, fade: 20}}}}}}
"""
ROCK = """loam: 1
mesh: {{file: {0}/meshes/moon_rock_01/moon_rock_01_1k.gltf}}
layers:
  - material: own
  - name: moss
    material: {0}/materials/Grass008_1K-JPG
    where: {{cavity: {{above: p65, fade: p40}}}}
  - name: snow
    material: {0}/materials/Snow008A_1K-JPG
    where: {{slope: {{below: 30, fade: 20}}}}
"""


def bake(loam, mesh, *flags, text=PAINTED):
    (loam.folder / "r.yaml").write_text(text.format(mesh))
    return loam.json("bake", "r.yaml", "--size", 96, "--backend", "cpu", *flags, "-o", "baked")


def weights(loam, name="moss"):
    return read(loam.folder / f"baked/weight_{name}.png") / 65535


def says(answer, words):
    return any(words in line for line in answer.get("notes", []) + answer.get("warnings", []))


def test_every_format_gives_the_weights_of_its_paint_and_shape(loam):
    shape = ball()
    write_gltf(loam.folder / "a.gltf", [{"shape": shape}])
    write_gltf(loam.folder / "a.GLB", [{"shape": shape}])
    write_obj(loam.folder / "a.obj", shape)
    write_fbx(loam.folder / "a.fbx", shape)
    write_fbx(loam.folder / "z.fbx", shape, z_up=True)
    with zipfile.ZipFile(loam.folder / "a.zip", "w") as archive:
        for name in "a.gltf", "a.bin":
            archive.write(loam.folder / name, name)
    snow = np.clip((50 - np.degrees(np.arccos(shape.normals[:, 1]))) / 20, 0, 1)
    for name in "a.gltf", "a.GLB", "a.obj", "a.fbx", "z.fbx", "a.zip/a.gltf":
        answer = bake(loam, name)
        assert answer["altitude"] == pytest.approx([-1, 1]) and not answer.get("warnings"), name
        assert np.abs(at_uvs(weights(loam, "snow"), shape.uvs) - snow).max() < 0.15, name
        moss = shape.colors[:, 0] * (1 - snow)
        assert np.abs(at_uvs(weights(loam), shape.uvs) - moss).mean() < 0.02, name
        # Of the mesh's area, not the picture's.
        assert answer["layers"][2]["coverage"] == pytest.approx(0.12, abs=0.005)


def test_nodes_units_and_axes_place_it(loam):
    shape = ball()
    write_gltf(loam.folder / "a.glb",
               [{"shape": shape, "scale": [1, -2, 1], "translation": [0, 5, 1]}])
    assert bake(loam, "a.glb")["altitude"] == pytest.approx([3, 7])
    assert at_uvs(weights(loam, "snow"), shape.uvs)[shape.normals[:, 1] < -0.95].min() == 1
    assert bake(loam, "{file: a.glb, up: z, scale: 0.1}")["altitude"] == pytest.approx([0, 0.2])


def test_own_maps_are_found_and_come_back(loam):
    color = np.dstack([noise(96, seed) * 255 for seed in range(3)])
    bumps, packed = normals(noise(96, 5), 3), np.dstack([noise(96, 6) * 255] * 3)
    write(loam.folder / "textures/my color.png", color)
    write(loam.folder / "rock_normal.png", bumps)
    material = {"normalTexture": {"index": 1}, "occlusionTexture": {"index": 2},
                "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0,
                                         "metallicRoughnessTexture": {"index": 2},
                                         "roughnessFactor": 0.5}}
    write_gltf(loam.folder / "a.glb", [{"shape": ball(), "material": 0}], [material],
               ["textures/my%20color.png", png(bumps), png(packed)])
    write_obj(loam.folder / "a.obj", ball(), "mtllib a.mtl\nusemtl rock\n")
    (loam.folder / "a.mtl").write_text(
        "newmtl rock\nKd 0.5 0.5 0.5\nmap_Kd C:\\art\\my color.png\nmap_Bump rock_normal.png\n")
    for name in "a.obj", "a.glb":
        answer = bake(loam, name, text="loam: 1\nmesh: {}\nlayers: [{{material: own}}]\n")
        assert answer["layers"][0]["name"] == "own" and not answer.get("warnings")
        assert np.abs(read(loam.folder / "baked/color.png") - color).max() <= 1.5
        assert np.abs(read(loam.folder / "baked/normal.png") - bumps).max() <= 2
    assert np.abs(read(loam.folder / "baked/orm.png") - packed * [1, 0.5, 0]).max() <= 1.5
    bake(loam, "a.glb")
    assert np.abs(read(loam.folder / "baked/normal.png") - bumps).max() <= 2
    (loam.folder / "textures/my color.png").unlink()
    assert says(bake(loam, "a.glb"), "its color map, textures/my color.png, is missing")


def test_its_files_are_inputs(loam):
    write(loam.folder / "baked/color.png", np.full((4, 4, 3), 9))
    write_gltf(loam.folder / "a.gltf", [{"shape": ball(), "material": 0}],
               [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}], ["baked/color.png"])
    (loam.folder / "r.yaml").write_text(PAINTED.format("a.gltf"))
    assert "input" in loam.fails("bake", "r.yaml", "--size", 8, "-o", "baked")
    assert read(loam.folder / "baked/color.png").shape == (4, 4, 3)


def test_levels_of_detail_and_parts_are_chosen_aloud(loam):
    write_gltf(loam.folder / "a.glb",
               [{"shape": ball(cells, 1 + detail), "name": f"rock_LOD{detail}"}
                for detail, cells in [(2, 2), (0, 8), (1, 4)]])
    answer = bake(loam, "a.glb")
    assert says(answer, "finest, rock_LOD0") and answer["altitude"] == pytest.approx([-1, 1])
    assert not answer.get("warnings")
    assert bake(loam, "{file: a.glb, node: rock_LOD2}")["altitude"] == pytest.approx([-3, 3])
    (loam.folder / "r.yaml").write_text(PAINTED.format("{file: a.glb, node: stone}"))
    assert "no node 'stone'; it has rock_LOD2, rock_LOD0" in loam.fails("bake", "r.yaml", "-o", "x")
    write_gltf(loam.folder / "b.glb", [{"shape": ball(9), "name": "bush", "material": 0},
                                       {"shape": ball(4, 3), "name": "hill"}], [{"name": "leaf"}])
    assert says(bake(loam, "b.glb"), "the largest, hill, is taken")
    assert bake(loam, "{file: b.glb, node: leaf}")["altitude"] == pytest.approx([-1, 1], 0.02)


@pytest.mark.parametrize("fault, words", [("none", "no UVs"), ("zero", "no UVs"),
                                          ("shared", "83% of it shows another part's")])
def test_uvs_that_cannot_be_baked_to(loam, fault, words):
    shape = ball()
    shape.uvs = {"none": None, "zero": 0 * shape.uvs,
                 "shared": np.tile(shape.uvs[:169], (6, 1))}[fault]
    write_gltf(loam.folder / "a.glb", [{"shape": shape}])
    assert says(bake(loam, "a.glb"), words)
    assert not bake(loam, "{file: a.glb, unwrap: true}").get("warnings")
    loam("export", "r.yaml", "--for", "gltf", "--texture-size", 256, "-o", "out")
    prop = read_glb(loam.folder / "out/prop.glb")
    color = to_light(at_uvs(prop.images["color"], prop.uvs))
    low = prop.positions[:, 1] < 0.5
    assert np.corrcoef(color[low, 0], prop.positions[low, 0])[0, 1] < -0.99
    assert color[prop.positions[:, 1] > 0.9].min() > 0.99


def test_a_mesh_without_vertex_colours_is_left_unpainted(loam):
    shape = ball()
    shape.colors = None
    write_gltf(loam.folder / "a.glb", [{"shape": shape}])
    assert says(bake(loam, "a.glb"), "has no vertex colours") and weights(loam).max() == 0


def test_masks_lie_in_its_uvs_and_channels_can_be_tested(loam):
    write_gltf(loam.folder / "a.glb", [{"shape": ball()}])
    mask = read(write(loam.folder / "m.png", noise(96, 1) * 255)) / 255
    start = "loam: 1\nmesh: {}\nlayers:\n- material: own\n- {{name: moss, material: '#00ff00', "
    answer = bake(loam, "a.glb", text=start + "mask: m.png, projection: uv}}")
    assert np.abs(weights(loam) - mask).max() < 0.01 and says(answer, "2 m long")
    for rule, expected in [("mask: {{vertex: red, invert: true, above: 0.8}}", 0.2),
                           ("where: {{vertex: g}}", 0),
                           ("cover: 0.3, mask: {{vertex: r, above: 0}}", 0.3)]:
        answer = bake(loam, "a.glb", text=start + rule + "}}")
        assert answer["layers"][1]["coverage"] == pytest.approx(expected, abs=0.01)


def test_broken_files_get_an_error_that_names_them(loam):
    whole = write_gltf(loam.folder / "whole.glb", [{"shape": ball(2)}]).read_bytes()
    write_gltf(loam.folder / "alone.gltf", [{"shape": ball(2)}]).with_suffix(".bin").unlink()
    wild = ball(2)
    wild.positions[3, 1] = np.nan
    write_gltf(loam.folder / "nan.glb", [{"shape": wild}])
    files = {"cut.glb": whole[:-200], "empty.glb": b"", "text.fbx": b"hello\n" * 99,
             "lines.obj": b"v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n", "rock.stl": whole}
    for name, content in files.items():
        (loam.folder / name).write_bytes(content)
    for name, words in {"cut.glb": "damaged", "empty.glb": "damaged", "text.fbx": "damaged",
                        "alone.gltf": "alone.bin", "lines.obj": "no triangles", "rock.stl": ".fbx",
                        "nan.glb": "vertex 3", "gone.glb": "open"}.items():
        (loam.folder / "r.yaml").write_text(PAINTED.format(name))
        message = loam.fails("bake", "r.yaml", "-o", "baked")
        assert name in message and words in message and not (loam.folder / "baked").exists()
    assert "mesh: whole.glb" in loam.fails("bake", "whole.glb", "-o", "baked")


def test_what_needs_a_mesh_or_a_terrain_says_so(loam):
    (loam.folder / "r.yaml").write_text(PAINTED.format("x").replace("mesh: x", "canvas: {width: 1}")
                                        .replace("own", "'#000000'"))
    assert "only a mesh has vertex colours" in loam.fails("bake", "r.yaml", "-o", "x")
    write_gltf(loam.folder / "a.glb", [{"shape": ball(2)}])
    bake(loam, "a.glb")
    assert "gltf or godot" in loam.fails("export", "r.yaml", "--for", "unity", "-o", "x")
    assert "whole" in loam.fails("export", "r.yaml", "--for", "gltf", "--tile", 9, "-o", "x")


def test_the_exported_prop_has_the_recipes_masks(loam):
    write_gltf(loam.folder / "a.glb", [{"shape": ball()}])
    bake(loam, "a.glb", text=PAINTED + "masks:\n  - name: ferns\n    on: moss\n")
    loam("export", "r.yaml", "--for", "gltf", "--texture-size", 96, "-o", "out")
    mask = read(loam.folder / "out/mask_ferns.png")
    assert mask.any() and np.array_equal(mask, read(loam.folder / "baked/mask_ferns.png"))


def test_the_exported_prop_is_valid_and_bakes_the_same(loam, root, materials):
    write_gltf(loam.folder / "a.glb", [{"shape": ball(lumps=0.2)}])
    bake(loam, "a.glb", text=PAINTED.replace("'#00ff00'", str(materials[1])))
    answer = loam.json("export", "r.yaml", "--for", "gltf", "--texture-size", 96, "-o", "out")
    prop = read_glb(loam.folder / "out/prop.glb")
    assert answer["triangles"] == len(prop.indices) == 1728 and prop.colors is None
    assert sorted(set(prop.tangents[:, 3])) == [-1, 1]
    for name in "color", "normal", "orm":
        assert np.array_equal(prop.images[name], read(loam.folder / f"baked/{name}.png"))
    # Read back, its own tangents give the same bake.
    prop.colors = ball().colors
    write_gltf(loam.folder / "b.glb", [{"shape": prop}])
    bake(loam, "b.glb", text=PAINTED.replace("'#00ff00'", str(materials[1])))
    assert np.abs(read(loam.folder / "baked/normal.png") - prop.images["normal"]).max() <= 1
    if (root / "tests/export/node_modules").is_dir():
        script = ("require('gltf-validator').validateBytes(new Uint8Array("
                  "require('fs').readFileSync(process.argv[1])))"
                  ".then(r => console.log(r.issues.numErrors + r.issues.numWarnings))")
        assert subprocess.check_output(["node", "-e", script, loam.folder / "out/prop.glb"],
                                       cwd=root / "tests/export").strip() == b"0"


def test_inspect_says_what_a_mesh_holds(loam):
    write_gltf(loam.folder / "it's #1.glb", [{"shape": ball(4, 2)}])
    answer = loam.json("inspect", "it's #1.glb")
    assert (answer["kind"], answer["triangles"], answer["size"]) == ("mesh", 192, [4, 4, 4])
    assert [it["varies"] for it in answer["colors"]] == [True, False, False, False]
    bake(loam, "\"it's #1.glb\"")
    answer = loam.json("inspect", "r.yaml")
    assert answer["surface"] == "mesh" and answer["mesh"]["overlap"] == 0
    (loam.folder / "bad.obj").write_text("")
    assert "bad.obj: is damaged" in loam.fails("inspect", "bad.obj")


def test_init_dresses_a_folders_mesh(loam, materials):
    write(loam.folder / "prop/textures/a_diff.png", np.full((4, 4, 3), 99))
    write_gltf(loam.folder / "prop/a.gltf", [{"shape": ball(lumps=0.2), "material": 0}],
               [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
               ["textures/a_diff.png"])
    shutil.copytree(materials[1], loam.folder / "prop/Moss")
    shutil.copytree(materials[2], loam.folder / "prop/Snow")
    answer = loam.json("init", "prop")
    assert answer["mesh"] == "a.gltf"
    assert [it["source"] for it in answer["materials"]] == ["Moss", "Snow"]
    assert "vertex: r" in (loam.folder / answer["recipe"]).read_text()
    baked = loam.json("bake", answer["recipe"], "--size", 32, "-o", "baked")
    assert len(baked["layers"]) == 3 and min(it["coverage"] for it in baked["layers"]) > 0.05
    assert not baked.get("warnings")


def test_a_scanned_rock_has_snow_on_top_and_moss_in_its_hollows(loam, data):
    assert says(bake(loam, data, "--size", 512, text=ROCK), "moon_rock_01_LOD0")
    loam("export", "r.yaml", "--for", "gltf", "--texture-size", 8, "-o", "out")
    rock = read_glb(loam.folder / "out/prop.glb")
    snow, moss = (at_uvs(weights(loam, name), rock.uvs) for name in ("snow", "moss"))
    assert snow[rock.normals[:, 1] > 0.95].mean() > 0.95
    assert snow[rock.normals[:, 1] < 0.7].mean() < 0.01
    some = np.flatnonzero(snow == 0)[::10]
    away = rock.positions[None] - rock.positions[some, None]
    near = np.linalg.norm(away, axis=2) < 0.014
    hollow = (near * np.einsum("ijk,ik->ij", away, rock.normals[some])).sum(1) / near.sum(1)
    assert np.corrcoef(hollow, moss[some])[0, 1] > 0.6


def test_a_painted_terrain_shows_its_path(loam, data):
    path = data / "meshes/painted_terrain.glb"
    answer = bake(loam, path, text=PAINTED.rsplit("  - ", 1)[0])
    assert says(answer, "main_ground") and says(answer, "no UVs")
    loam("export", "r.yaml", "--for", "gltf", "--texture-size", 512, "-o", "out")
    painted, prop = (read_glb(it) for it in (path, loam.folder / "out/prop.glb"))
    green = 1 - to_light(at_uvs(prop.images["color"], prop.uvs))[:, 0]
    red = painted.colors[:, 0]
    assert red.max() > 0.6 and np.abs(green[prop.indices] - red[painted.indices]).max() < 0.1
