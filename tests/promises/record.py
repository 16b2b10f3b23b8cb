"""Records today's interfaces and results as the baseline. Run it as `./dev record`.

If anything recorded no longer holds and baseline/corrections.txt gives no reason, it writes nothing
and fails. A result that is still within tolerance is kept as it was, so that small changes cannot
add up over releases.
"""
import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import c_interface
import corrections
import facts
import results
from PIL import Image
from project import BASELINE, FORMATS, ROOT, TOOL, loam_json


@dataclass
class Changes:
    new: dict[Path, Path] = field(default_factory=dict)  # where each file or folder waits
    broken: list[str] = field(default_factory=list)


def gather_interfaces(scratch: Path, changes: Changes) -> None:
    path, described = BASELINE / "loam.abi", c_interface.describe(ROOT / "include", scratch)
    if path.exists() and (faults := c_interface.breaks(path.read_text(), described, scratch)):
        print(faults)
        changes.broken.append(corrections.item(path))
    texts = {path: described}
    for name, gather in facts.KINDS.items():
        path, current = BASELINE / f"{name}.txt", gather(scratch)
        if path.exists():
            changes.broken += facts.lost(set(path.read_text().splitlines()), current)
        texts[path] = "".join(fact + "\n" for fact in sorted(current))
    for path, text in texts.items():
        changes.new[path] = scratch / path.name
        changes.new[path].write_text(text)


def gather_results(scratch: Path, changes: Changes) -> None:
    for case in results.cases():
        folder = scratch / "_".join(case)
        path, baked = results.recorded_path(*case), results.bake(*case, folder)
        if path.exists():
            if results.agree(results.read(path), baked):
                continue
            changes.broken.append(corrections.item(path))
        changes.new[path] = folder / path.name
        Image.fromarray(baked).save(changes.new[path], optimize=True)


def gather_tiled_bake(scratch: Path, changes: Changes) -> None:
    """Only the newest version of the manifest can be written; older ones stay as they are."""
    folder = scratch / "tiles"
    loam_json(FORMATS / "1", *results.TILED, "-o", folder)
    version = json.loads((folder / "manifest.json").read_text())
    kept = FORMATS / str(version["loam_manifest"]) / "tiled"
    if kept.exists():
        verified = subprocess.run([TOOL, "verify", kept], capture_output=True).returncode == 0
        if verified and all(results.agree(results.read(path), results.read(folder / path.name))
                            for path in kept.glob("*.png")):
            return
        changes.broken.append(corrections.item(*kept.glob("*.png")))
    changes.new[kept] = folder


def apply(changes: Changes, listing: Path = corrections.LIST) -> int:
    """Gives the exit status."""
    if refused := corrections.unexcused(changes.broken, listing):
        for item in refused:
            print(f"record: no longer holds: {item}", file=sys.stderr)
        print(f"record: nothing was written. Restore these or, for a wrong result, add "
              f"'ITEM -- REASON' to {listing}", file=sys.stderr)
        return 1
    for path, waiting in changes.new.items():
        if path.is_dir():
            shutil.rmtree(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(waiting, path)
    return 0


def record(scratch: Path) -> int:
    changes = Changes()
    for gather in gather_interfaces, gather_results, gather_tiled_bake:
        gather(scratch, changes)
    used = {line.split()[0] for line in facts.USES.values()} | {"view"}
    for command in sorted(set(facts.command_names()) - used):
        print(f"record: the JSON of '{command}' is not guarded: add a use of it to facts.py")
    return apply(changes)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sys.exit(record(Path(name)))
