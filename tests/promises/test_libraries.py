"""The headers stand alone, and the libraries offer just what the headers declare."""
import re

import pytest
from c_interface import declared_functions
from project import ROOT, TOOL, headers, run

LIBRARIES = {"lib/libloam": sorted((ROOT / "include/loam").glob("*.h")),
             "io/libloam-io": headers(ROOT / "include/loam/io")}


def symbols(path, *flags):
    listing = run("nm", "--defined-only", *flags, TOOL.parent / "src" / path)
    return set(re.findall(r"^\w+ \w (\S+)$", listing, re.M))


@pytest.mark.parametrize("compiler", ["gcc -x c -std=c11", "g++ -x c++ -std=c++11"])
def test_each_header_compiles_alone(compiler, tmp_path):
    for number, header in enumerate(headers()):
        (tmp_path / f"{number}.c").write_text(f'#include "{header}"\n')
    run(*compiler.split(), "-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only",
        *tmp_path.glob("*.c"))


def test_no_public_header_leans_on_an_internal_one():
    assert [path.name for path in headers()
            if re.search(r"^#include .*internal/|^LOAM_INTERNAL_API", path.read_text(), re.M)] == []


def test_cpp_links_every_function(tmp_path):
    lines = [f'#include "{header}"' for header in headers()]
    lines += [f"auto has_{name} = &{name};" for name in declared_functions(headers())]
    (tmp_path / "main.cpp").write_text("\n".join([*lines, "int main() {}\n"]))
    run("g++", "main.cpp", *[TOOL.parent / f"src/{name}.so" for name in LIBRARIES], cwd=tmp_path)


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_shared_library_exports_its_headers_functions_alone(name):
    internal = declared_functions(list(ROOT.glob("include/loam/internal/*.h")), "LOAM_INTERNAL_API")
    assert symbols(name + ".so", "--dynamic") - internal == declared_functions(LIBRARIES[name])
    assert f"[{name.split('/')[1]}.so.0]" in run("readelf", "-d", TOOL.parent / f"src/{name}.so")


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_static_library_keeps_to_its_prefix(name):
    found = symbols(name + ".a", "--extern-only")
    assert found >= declared_functions(LIBRARIES[name])
    # Sanitizers add their own, in the namespace that C reserves.
    assert {symbol for symbol in found if not symbol.startswith(("loam_", "__"))} == set()


def test_the_manual_has_every_command_and_flag():
    pages = sorted((TOOL.parent / "man1").glob("loam-*.1"))
    assert len(pages) == len(re.findall(r"^  (?!loam)\w+ ", run(TOOL, "--help"), re.M))
    for page in pages:
        shown = run("groff", "-man", "-Tascii", "-P-cbou", "-rLL=999n", page)
        for flag in re.findall(r"^  (?:-\w, )?(--[\w-]+)", run(TOOL, page.stem[5:], "-h"), re.M):
            assert re.search(rf"^ +(-\w, )?{flag}\b", shown, re.M), f"{page.name}: {flag}"


def test_the_c_example_lays_its_snow_in_the_grooves():
    row = run(TOOL.parent / "example_c").strip()
    assert row.count("*") / len(row) == pytest.approx(0.4, abs=0.05)
    assert set(row[4::12]) == {"^"} and set(row[10::12]) == {"*"}
