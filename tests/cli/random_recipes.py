"""Recipes drawn at random from every feature of the rules, on ground whose shape is known."""
import json

import numpy as np
from drawing import write_terraces
from pictures import write

WIDTH = 64
# Each field's usual values.
FIELDS = {"altitude": (4, 16), "slope": (8, 30), "aspect": (50, 130), "noise": (0.35, 0.65),
          "mask": (0.3, 0.7), "latitude": (42, 48), "flow": (0.2, 0.5), "cavity": (-0.1, 0.1),
          "curvature": (-1, 1), "line": (6, 14), "near": (4, 10)}


def altitude(x, z):
    return 10 + 5 * np.sin(x / 9) * np.cos(z / 11) + 3 * np.sin((x + 2 * z) / 17)


def ground(size):
    """The position, its steps to the right and down, and the normal, of a bake's pixels."""
    pixel, tiny = WIDTH / size, 1e-4
    x, z = np.meshgrid(*[(np.arange(size) + 0.5) * pixel] * 2)
    y = altitude(x, z)
    east, south = (altitude(x + tiny, z) - y) / tiny, (altitude(x, z + tiny) - y) / tiny
    zero, one = 0 * x, 0 * x + 1
    return (np.dstack([x, y, z]), pixel * np.dstack([one, east, zero]),
            pixel * np.dstack([zero, south, one]), np.dstack([-east, one, -south]))


def write_files(folder):
    x, z = np.meshgrid(*[np.linspace(0, WIDTH, 129)] * 2)
    write(folder / "ground.png", altitude(x, z) / 20 * 65535, np.uint16)
    x, z = x[:-1, :-1], z[:-1, :-1]
    for k in range(3):
        wave = np.sin(x / (7 + 2 * k) + 2 * k) * np.cos(z / (12 - 2 * k) + k)
        write(folder / f"mask{k}.png", (0.5 + 0.5 * wave) * 255)
        write(folder / f"paint{k}.png", np.clip(2 * wave - 0.8, 0, 1) * 255)
    write_terraces(folder / "blocks.vox")


def condition(random, field, index):
    least, most = FIELDS[field]
    span, chance = most - least, lambda part: random.random() < part
    first = random.uniform(least, most)
    made = [{"above": first}, {"below": first}, {"above": first - span / 2, "below": first + span},
            {}][random.choice(3 if field in ("line", "near") else 4)]
    if made:
        made["fade"] = span * random.uniform(0.5, 1)
    if chance(0.4):
        made["season"] = span * random.uniform(-0.5, 0.5)
    if chance(0.25):
        made["breakup"] = span * random.uniform(0.1, 0.3)
    if chance(0.25):
        made["curve"] = [[0, 0.1], [0.4, 0.7], [1, 0.9]]
    if field == "noise" or "breakup" in made:
        made |= {"size": random.uniform(40, 80), "seed": int(random.integers(99))}
    if field == "aspect":
        made["toward"] = random.uniform(0, 360)
    if field == "mask":
        made["file"] = f"mask{random.integers(3)}.png"
    if field == "mask" and chance(0.5):
        made |= {"region": [*random.uniform(-8, 16, 2).round(), 64, 64], "invert": chance(0.5)}
    if field == "line":
        made["points"] = random.uniform(0, WIDTH, (4, 2)).tolist()
    if field == "near":
        made |= {"layer": f"l{random.integers(index)}", "uphill": chance(0.3)}
    return made


def rule(random, fields, index, within_any=False):
    fields = [field for field in fields if index > 0 or field != "near"]
    made = {str(field): condition(random, field, index)
            for field in random.choice(fields, random.integers(1, 3), replace=False)}
    if not within_any and random.random() < 0.2:
        return {"any": [made, rule(random, fields, index, True)]}
    return made


def write_strokes(folder, random):
    strokes = []
    for _ in range(5):
        stroke = {"layer": f"l{random.integers(7)}", "radius": random.uniform(4, 9),
                  "softness": random.uniform(0.6, 1), "opacity": random.uniform(0.3, 1),
                  "points": random.uniform(0, WIDTH, (3, 2)).tolist()}
        strokes.append(stroke | [{}, {}, {"erase": True}, {"road": True}][random.integers(4)])
    (folder / "strokes.json").write_text(json.dumps({"loam_strokes": 1, "strokes": strokes}))
    return {"strokes": "strokes.json"}


def write_recipe(folder, seed):
    """Writes r.yaml with seven layers. Of every five seeds, one is on voxels and two are splat."""
    random = np.random.default_rng(seed)
    voxels, splat = seed % 5 == 4, seed % 5 in (1, 2)
    fields = ["noise", "mask", "altitude", "slope", "line"] if voxels else list(FIELDS)
    layers = [{"name": f"l{i}", "material": f"#{0x3a77c5 * (i + 1) % (1 << 24):06x}",
               "tiling": "repeat"} for i in range(7)]
    grouped = [] if splat else [(first, int(random.integers(1, 4))) for first in (4, 1)
                                if random.random() < 0.8]
    for i, layer in enumerate(layers):
        if splat or i not in [0] + [first for first, _ in grouped]:
            layer["where"] = rule(random, fields, i)
            layer["amount"] = random.choice([1, random.uniform(0.4, 1)])
        if random.random() < 0.3 and (i > 0 or not voxels):
            layer["paint"] = f"paint{random.integers(3)}.png"
        if splat and i > 0 and random.random() < 0.35:
            layer["over"] = True
        if voxels and i > 0 and random.random() < 0.5:
            layer["palette"] = [int(value) for value in random.choice([1, 2, 3], 2, replace=False)]
    for first, count in grouped:
        layers[first:first + count] = [{"group": f"g{first}", "where": rule(random, fields, first),
                                        "layers": layers[first:first + count]}]
    surface = {"terrain": {"heightmap": "ground.png", "width": WIDTH, "altitude": [0, 20],
                           "latitude": [50, 40]}}
    if voxels:
        surface = {"voxels": {"file": "blocks.vox", "size": 8}}
    elif seed % 2:
        surface |= write_strokes(folder, random)
    write_files(folder)
    (folder / "r.yaml").write_text(json.dumps(
        {"loam": 1, **surface, "blend": "linear", "stacking": "splat" if splat else "over",
         "layers": layers}, indent=1))
