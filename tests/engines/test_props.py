"""A dressed prop in Godot, turned over, and a prop seated in an exported terrain."""
import godot
import numpy as np
import pytest
from meshes import ball, write_gltf
from pictures import read, write

pytestmark = pytest.mark.skipif(not godot.PROGRAM, reason="there is no godot on the PATH")

PROP = """loam: 1
mesh: a.glb
layers:
  - {{material: {0}, tiling: repeat}}
  - {{material: {1}, tiling: repeat, projection: uv, mask: {{vertex: r}}}}
  - {{material: '#ffffff', where: {{slope: {{below: 55, fade: 10}}}}}}
"""
LAND = """loam: 1
terrain: {heightmap: ramp.png, width: 8, altitude: [-1, 1]}
layers: [{material: '#ff0000'}]
"""


def test_snow_stays_on_top_and_the_ground_climbs_a_prop(loam, materials):
    write_gltf(loam.folder / "a.glb", [{"shape": ball()}])
    write(loam.folder / "ramp.png", np.tile(np.linspace(0, 65535, 17), (17, 1)), np.uint16)
    project = godot.make_project(loam.folder / "project")
    for name, text in ("prop", PROP.format(*materials)), ("land", LAND):
        (loam.folder / f"{name}.yaml").write_text(text)
        loam("export", f"{name}.yaml", "--for", "godot", "--map-size", 64, "-o", project / name)
    front = ["look", [0, 0, 3], [0, 0, 0], 96, 96]
    out = loam.folder / "out"
    results = godot.probe(project, out, "gl_compatibility", {
        "upright": [["open", "res://prop/prop.tscn"], front, ["shoot", "upright"]],
        "turned": [["place", [0, 0, 0], [0, 0, np.pi]], ["shoot", "turned"]],
        "seated": [["sphere", "res://land/loam_seated.tres", 1], ["place", [4, 0, 4], [0, 0, 0]],
                   ["look", [4, 0, 7], [4, 0, 4], 96, 96], ["shoot", "seated"]]})
    assert results["complaints"] == []
    upright, turned, seated = (read(out / f"{name}.png")[..., :3]
                               for name in ("upright", "turned", "seated"))
    for picture in upright, turned:
        assert picture[16:20, 44:52].min() > 240 and picture[76:80, 44:52].min(2).max() < 150
    middle = np.s_[42:54, 20:76]
    assert upright[middle].std() > 20
    assert np.abs(turned[::-1, ::-1][middle] - upright[middle]).mean() < 2
    # White above, and the ground's red below, higher on the side where the ground is.
    red = (seated[..., 1] < 128) & (seated[..., 2] < 128)
    assert not red[20:30, 40:56].any() and red[52:70, 40:56].all()
    assert red[:, 68].argmax() < red[:, 27].argmax() - 5
