"""The recorded items that were wrong results. Only these may change."""
import hashlib
from pathlib import Path
from typing import Iterable

from project import BASELINE, HERE

LIST = BASELINE / "corrections.txt"


def item(*paths: Path) -> str:
    """Names recorded files as they now are, so that a correction excuses only one change."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()
    name = paths[0] if len(paths) == 1 else paths[0].parent
    return f"{name.relative_to(HERE).as_posix()}@{digest[:8]}"


def unexcused(items: Iterable[str], listing: Path = LIST) -> list[str]:
    lines = [line.partition(" -- ") for line in listing.read_text(encoding="utf-8").splitlines()]
    excused = {name for name, _, reason in lines if reason.strip()}
    return [name for name in items if name not in excused]
