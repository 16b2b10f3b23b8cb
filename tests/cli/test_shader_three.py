"""examples/three in headless Chromium, built as its manual says."""
import os
import shutil
import subprocess

import numpy as np
import pytest
import shading
from pictures import read


@pytest.mark.skipif(not (shading.NODE / "node_modules").is_dir(), reason="needs npm ci")
def test_the_page_draws_a_terrain_with_seasons_and_a_painted_mesh(loam, root):
    page = shutil.copytree(root / "examples" / "three", loam.folder / "page",
                           ignore=shutil.ignore_patterns("generated", "node_modules"))
    subprocess.run([page / "make-assets.sh"], check=True, capture_output=True,
                   env={**os.environ, "LOAM": str(loam.path), "SIZE": "128"})
    shading.check("node", shading.NODE / "three.js", page, loam.folder,
                  "terrain:lit:0", "terrain:lit:1", "terrain:lit:0:loam_snow_altitude_above=30",
                  "boulder:lit:0", "boulder:lit:0:loam_grass_tint_1=0")
    summer, winter, boulder = (read(loam.folder / f"{name}.png")[..., :3]
                               for name in ("terrain_lit_0", "terrain_lit_1", "boulder_lit_0"))

    def green(picture):
        return (picture[..., 1] > picture[..., 0]) & (picture[..., 1] > picture[..., 2] + 20)

    def white(picture):
        return (picture.min(-1) > 190) & (np.ptp(picture, axis=-1) < 30)

    assert green(summer).mean() > 0.05
    assert white(winter).mean() > white(summer).mean() + 0.05
    assert green(winter).mean() < green(summer).mean() * 0.7
    # Grass was painted on the boulder's top alone, and has the texture's own detail.
    top, bottom = boulder[:70], boulder[100:]
    assert green(top).mean() > 0.03 > 10 * green(bottom).mean()
    assert top[green(top)].std(0).min() > 3
    # The sliders move a threshold and a tint.
    lowered = read(loam.folder / "terrain_lit_0_loam_snow_altitude_above=30.png")[..., :3]
    assert white(lowered).mean() > white(summer).mean() + 0.02
    assert not green(read(loam.folder / "boulder_lit_0_loam_grass_tint_1=0.png")).any()
