"""The C interface as libabigail sees it, and whether one only adds to another.

The interface is read from a probe: one small file with a variable of each public function's and
typedef's type. That needs no build of the libraries, and shows nothing that the headers hide.
"""
import re
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

from project import headers, run


def declared_functions(paths: list[Path], mark: str = "LOAM_API") -> set[str]:
    text = "\n".join(path.read_text() for path in paths)
    return set(re.findall(rf"^{mark}\b[^(;]*?(\w+)\(", text, re.M))


def describe(include: Path, scratch: Path) -> str:
    paths = headers(include)
    text = "\n".join(path.read_text() for path in paths)
    names = declared_functions(paths)
    names |= set(re.findall(r"^static inline [^(]*?(\w+)\(", text, re.M))
    names |= set(re.findall(r"^typedef (?:struct|union|enum) (loam_\w+)", text, re.M))
    names |= set(re.findall(r"^typedef [^(;{]*\(\*(loam_\w+)\)", text, re.M))
    lines = [f"#include <{path.relative_to(include)}>" for path in paths]
    lines += [f"__typeof__({name}) *has_{name};" for name in sorted(names)]
    (scratch / "probe.c").write_text("\n".join(lines) + "\n")
    run("gcc", "-g", "-shared", "-fPIC", "-nostdlib", "-I", include, "probe.c", "-o", "probe.so",
        cwd=scratch)
    return run("abidw", "--no-show-locs", "--no-comp-dir-path", "--no-corpus-path",
               "--type-id-style", "hash", scratch / "probe.so")


def cut_appended_fields(old: ET.Element, new: ET.Element) -> list[str]:
    """Takes from `new` the fields that were appended to descriptors, where that is safe."""
    faults = []
    for was in old.iterfind(".//class-decl/data-member/var-decl[@name='struct_size']/../.."):
        size = was.attrib["size-in-bits"]
        for now in new.iterfind(f".//class-decl[@name='{was.get('name')}']"):
            appended = now.findall("data-member")[len(was.findall("data-member")):]
            for field in appended:
                if int(field.attrib["layout-offset-in-bits"]) < int(size):
                    faults.append(f"{was.get('name')}.{field[0].get('name')} starts within the old "
                                  "struct_size, where old callers leave padding unset")
                now.remove(field)
            if appended:
                now.set("size-in-bits", size)
    return faults


def cut_added_enumerators(old: ET.Element, new: ET.Element) -> None:
    known = {enumerator.get("name") for enumerator in old.iter("enumerator")}
    for enum in new.iter("enum-decl"):
        for enumerator in enum.findall("enumerator"):
            if enumerator.get("name") not in known:
                enum.remove(enumerator)


def breaks(baseline: str, current: str, scratch: Path) -> str:
    """What changed other than by addition; empty if nothing did.

    The additions are cut out and abidiff must then find no change at all. Its own suppression of
    appended fields would also hide a change to the fields before them.
    """
    old, new = ET.fromstring(baseline), ET.fromstring(current)
    faults = cut_appended_fields(old, new)
    cut_added_enumerators(old, new)
    ET.ElementTree(old).write(scratch / "old.abi")
    ET.ElementTree(new).write(scratch / "new.abi")
    done = subprocess.run(["abidiff", "--harmless", "--no-added-syms", "--no-default-suppression",
                           "old.abi", "new.abi"], cwd=scratch, capture_output=True, text=True)
    if done.returncode:
        faults.append(f"abidiff ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return "\n".join(faults)
