"""`loam render` of a mesh, and of props on a terrain."""
import numpy as np
from drawing import from_above, render, shrink
from meshes import ball, png, write_gltf
from pictures import noise, normals, read, write

SHEET = """loam: 1
mesh: a.glb
layers:
  - material: own
  - {{material: {0}, mask: {{vertex: r}}, projection: uv, tiling: repeat, repeat: 4}}
  - {{material: {1}, mask: m.png, tiling: repeat, repeat: 4}}
"""


def test_a_mesh_is_drawn_as_it_bakes(loam, materials):
    sheet = ball()
    x, z = (it.ravel() for it in np.meshgrid(*[np.linspace(0, 1, 13)] * 2))
    sheet.uvs, sheet.positions = np.column_stack([x, z]), np.column_stack([x, 0 * x, z]) * 4
    sheet.normals, sheet.colors = None, sheet.positions / 4
    sheet.indices = sheet.indices[:288, ::-1]
    material = {"normalTexture": {"index": 1},
                "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}
    write_gltf(loam.folder / "a.glb", [{"shape": sheet, "material": 0}], [material],
               [png(np.dstack([noise(64, 1) * 200] * 3)), png(normals(noise(64, 2), 3))])
    write(loam.folder / "m.png", np.clip(noise(64, 3, 8) * 3 - 1.5, 0, 1) * 255)
    (loam.folder / "r.yaml").write_text(SHEET.format(*materials))
    loam("bake", "r.yaml", "--size", 64, "--backend", "cpu", "-o", "baked")
    for name in "color", "normal":
        picture = render(loam, "r.yaml", *from_above(4, 64), "--debug", name, "--no-labels",
                         validated=name == "color")
        assert np.abs(picture - read(loam.folder / f"baked/{name}.png")).mean() < 1.5, name


def test_the_ground_climbs_only_the_seated_prop(loam):
    write_gltf(loam.folder / "a.glb", [{"shape": ball()}])
    (loam.folder / "blue.yaml").write_text("loam: 1\nmesh: a.glb\nlayers: [{material: '#0000ff'}]")
    (loam.folder / "r.yaml").write_text(
        "loam: 1\ncanvas: {width: 8}\nlayers: [{material: '#ff0000'}]")
    props = ["--prop", "blue.yaml@2,4", "--seat", "blue.yaml@6,4,0.9"]
    picture = render(loam, "r.yaml", *from_above(8, 128), "--sun", "0,90", *props, validated=True)
    red, _, blue = shrink(picture, 2)[32].T
    # The middle of each, a part 0.35 m up, and the ground.
    assert all(blue[x] > red[x] + 50 for x in (16, 23, 48))
    assert all(red[x] > blue[x] + 50 for x in (32, 55))
    for words, expected in [("blue.yaml", "RECIPE@X,Y"), ("blue.yaml@9,1", "off the surface")]:
        assert expected in loam.fails("render", "r.yaml", "--seat", words, "-o", "x.png", status=2)
    assert "needs a `mesh`" in loam.fails("render", "r.yaml", "--prop", "r.yaml@1,1", "-o", "x.png")
