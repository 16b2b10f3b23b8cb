"""The fixtures and helpers are those of tests/cli."""
import importlib
import sys
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS), str(TESTS / "cli")]
shared = importlib.import_module("cli.conftest")

ROOT, TOOL, Loam = shared.ROOT, shared.TOOL, shared.Loam
loam, materials, root = shared.loam, shared.materials, shared.root
pictures = importlib.import_module("pictures")


def unlit(bake: Path) -> Any:
    """What Godot's unshaded view should show of a bake. It includes the occlusion."""
    color = pictures.read(bake / "color.png")[..., :3]
    occlusion = pictures.read(bake / "orm.png")[..., :1] / 255
    return pictures.to_values(pictures.to_light(color) * occlusion)
