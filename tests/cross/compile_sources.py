"""Compiles the Vulkan back end, libloam-io and the tool for Windows and with Clang, unlinked.

Debian has no Windows builds of the codecs, so their Linux headers stand in. Only those are offered:
a system header that Windows lacks is still an error.

usage: compile_sources.py BUILD_FOLDER SCRATCH_FOLDER
"""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r"/usr/include(/[\w]+-linux-gnu)?")
# Packages that the lists name only through another.
INDIRECT = ["libjpeg62-turbo-dev", "libimath-dev", "zlib1g-dev"]


def gather_headers(folder: Path) -> None:
    listed = " ".join(path.read_text() for path in (ROOT / "packages/build").glob("*.txt")).split()
    packages = [name for name in listed if name.endswith("-dev")] + INDIRECT
    shutil.rmtree(folder, ignore_errors=True)
    for name in subprocess.check_output(["dpkg", "-L", *packages], text=True).splitlines():
        if INCLUDE.match(name) and Path(name).is_file():
            link = Path(INCLUDE.sub(str(folder), name))
            link.parent.mkdir(parents=True, exist_ok=True)
            if not link.exists():
                shutil.copy(name, link)
    # SDL's configuration describes Linux. This is the least that its headers need.
    (folder / "SDL2/SDL_config.h").write_text(
        '#include "SDL_platform.h"\n#include <stdarg.h>\n#include <stddef.h>\n'
        "#include <stdint.h>\n#include <string.h>\n")


def commands(entry: dict[str, str], headers: Path) -> list[list[str]]:
    words = shlex.split(entry["command"])
    flags = words[1:words.index("-o")] + ["-Werror", "-O0", "-c", "-o", os.devnull, entry["file"]]
    moved = [INCLUDE.sub(str(headers), flag) for flag in flags]
    return [["x86_64-w64-mingw32-gcc-posix", "-isystem", str(headers), *moved], ["clang", *flags]]


def main() -> int:
    build, headers = (Path(argument).resolve() for argument in sys.argv[1:])
    gather_headers(headers)
    entries = [entry for entry in json.loads((build / "compile_commands.json").read_text())
               if re.match(re.escape(str(ROOT)) + "/src/(vulkan|io|tool)/", entry["file"])]
    work = [command for entry in entries for command in commands(entry, headers)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        statuses = list(pool.map(lambda command: subprocess.call(command, cwd=build), work))
    failed = [f"{command[0]} {command[-1]}" for command, status in zip(work, statuses) if status]
    print("\n".join([*failed, f"cross: {len(entries)} files, {len(failed)} failures"]))
    return 1 if failed or not entries else 0


if __name__ == "__main__":
    sys.exit(main())
