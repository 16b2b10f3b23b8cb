"""examples/opengl on Mesa, on an X server of its own."""
import numpy as np
import pytest
from pictures import write
from windows import open_window

COLORS = {"Grass": (0, 200, 0), "Rock": (200, 200, 0), "Soil": (200, 0, 0),
          "Cobbles": (0, 0, 200), "Snow": (200, 0, 200)}


def test_the_example_digs_paints_and_moves_the_snow_line(loam):
    program = loam.path.parent / "example_opengl"
    if not program.exists():
        pytest.skip("needs SDL2 and libepoxy")
    for name, color in COLORS.items():
        (loam.folder / name).mkdir()
        write(loam.folder / name / "color.png", np.full((4, 4, 3), color))

    with open_window([program, loam.folder], loam.folder, 768) as window:
        def shown(name):
            return ((window.grab() > 60) == (np.array(COLORS[name]) > 0)).all(axis=2)

        window.until(lambda: shown("Grass")[500, 150] and shown("Snow").any())
        before, snow = window.grab(), shown("Snow").sum()
        assert not shown("Cobbles").any() and not shown("Soil")[450:].any()

        window.do("mousemove", 150, 500, "click", 1, "mousemove", 600, 600, "click", 3)
        window.until(lambda: shown("Soil")[503, 150] and shown("Cobbles")[600, 600])
        moved = (window.grab() != before).any(axis=2)
        moved[440:560, 90:210] = moved[540:660, 540:660] = False
        assert not moved.any()

        window.do("click", "--repeat", 10, "--delay", 1, 5)
        window.until(lambda: shown("Snow").sum() > 2 * snow)
