"""Where things are, and how to run the tool. LOAM names the tool."""
import json
import os
import subprocess
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BASELINE = HERE / "baseline"
FORMATS = HERE / "formats"
TOOL = Path(os.environ.get("LOAM", ROOT / "build" / "loam")).resolve()


def run(*words: object, **options: Any) -> str:
    done = subprocess.run([str(word) for word in words], capture_output=True, encoding="utf-8",
                          **options)
    if done.returncode:
        raise RuntimeError(f"{words} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return str(done.stdout)


def loam_json(folder: Path, *words: object) -> Any:
    return json.loads(run(TOOL, *words, "--json", cwd=folder))


def headers(include: Path = ROOT / "include") -> list[Path]:
    """The public ones."""
    return sorted(path for path in include.rglob("*.h") if path.parent.name != "internal")
