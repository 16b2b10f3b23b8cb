"""Ground to save in other programs' formats, and what Loam makes of it."""
import shutil
import subprocess

import numpy as np
import pytest
from pictures import noise, read

# Metres, from 200 to 3200. It does not tile, and no turn or mirror of it is like it.
LAND = noise(192, 3, 14)[:65, :65]
LAND = 200 + 3000 * (LAND - LAND.min()) / np.ptp(LAND)


def program(*words, cwd):
    """Runs another program, or skips the test if it is not installed."""
    if not shutil.which(words[0]):
        pytest.skip(f"{words[0]} is not installed")
    subprocess.run(list(map(str, words)), cwd=cwd, check=True, capture_output=True)


def write_asc(path, values, cell=30, corner=(500000, 4000000)):
    header = (f"ncols {values.shape[1]}\nnrows {values.shape[0]}\nxllcorner {corner[0]}\n"
              f"yllcorner {corner[1]}\ncellsize {cell}\nNODATA_value -9999")
    np.savetxt(path, values, "%.3f", header=header, comments="")


def digits(numbers):
    """Whole numbers as red, green and blue."""
    numbers = np.rint(numbers).astype(int)
    return np.dstack([numbers >> 16, numbers >> 8 & 255, numbers & 255])


def cut(values, across, down, overlap):
    """Yields each tile's x, y and values."""
    height = (len(values) - overlap) // down
    width = (values.shape[1] - overlap) // across
    for y in range(down):
        for x in range(across):
            yield x, y, values[y * height:(y + 1) * height + overlap,
                               x * width:(x + 1) * width + overlap]


def write_recipe(loam, terrain, rest="layers: [{material: '#808080'}]"):
    (loam.folder / "a.yaml").write_text(f"loam: 1\nterrain: {{{terrain}}}\n{rest}\n")
    return "a.yaml"


def exported(loam, recipe):
    """The recipe's altitudes in metres, its weights from 0 to 1, and all that Loam said. The
    gullies that `init` adds are taken out first, so that the altitudes are the file's."""
    path = loam.folder / recipe
    path.write_text(path.read_text().replace("  gullies:", "  # gullies:"))
    shutil.rmtree(loam.folder / ".export", ignore_errors=True)
    report = loam.json("export", recipe, "--for", "splat", "--texture-size", 4, "-o", ".export")
    low, high = report["altitude"]
    said = " ".join(report.get("notes", []) + report.get("warnings", []))
    return (low + read(loam.folder / ".export/heightmap.png") / 65535 * (high - low),
            read(loam.folder / ".export/splat_0.png") / 255, said)


def ground(loam, terrain):
    altitudes, _, said = exported(loam, write_recipe(loam, terrain))
    return altitudes, said


def near(values, tolerance=0.2):
    return pytest.approx(np.asarray(values, float), abs=tolerance)
