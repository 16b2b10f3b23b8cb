"""What every command shares: help, usage errors, JSON and the progress bar."""
import json
import os
import pty
import re
import signal
import subprocess

import pytest

BLEND = ["blend", "#ff0000", "#0000ff", "--weights", "1,1", "-o", "out"]


def test_version_and_help(loam):
    assert re.fullmatch(r"loam \d+\.\d+\.\d+\n", loam("--version").stdout)
    assert "usage:" in loam.fails(status=2)
    commands = re.findall(r"^  (\w+) {2,}", loam("--help").stdout, re.MULTILINE)
    assert {"blend", "tile", "bake", "verify"} <= set(commands)
    for command in commands:
        text = loam(command, "--help").stdout
        assert f"usage: loam {command}" in text and f"Examples:\n  loam {command}" in text
    assert loam("help", "bake").stdout == loam("bake", "-h").stdout


def test_tile_lists_apart_the_flags_that_need_a_blend(loam):
    useful, apart = loam("tile", "--help").stdout.split("Of no use with one material:\n")
    assert "--tiling" in useful and not re.search("settle|--over|one for each|shares", useful)
    assert re.findall(r"--[\w-]+", apart.split("\n\n")[0]) == [
        "--patches", "--patch-size", "--thickness", "--over"]
    loam("tile", "#808040", "--size", 8, "--patches", 1, "--patch-size", 2, "--thickness", 3,
         "-o", "out")


@pytest.mark.parametrize("arguments, message", [
    (["blnd"], "did you mean 'blend'"),
    (BLEND + ["--metod", "linear"], "did you mean --method"),
    (BLEND + ["--meth", "linear"], "did you mean --method"),
    (BLEND + ["--mask_levels", "mip"], "did you mean --mask-levels"),
    (BLEND + ["--method", "setle"], "did you mean 'settle'"),
    (BLEND + ["--depth"], "--depth needs a value"),
    (BLEND + ["--depth", "0,2"], "write decimals with a point"),
    (BLEND + ["--depth", "-1"], "from 0 to 2"),
    (BLEND + ["--depth", "nan"], "not a number"),
    (BLEND + ["--levels", "1.5"], "whole number"),
    (BLEND + ["--firmness", "1,2,3"], "3 values"),
    (BLEND + ["--size", "0x4"], "out of range"),
    (BLEND + ["--size", "4x4x4"], "WxH"),
    (BLEND + ["--size", "99999999999"], "--size"),
    (BLEND + ["--threads", "-2"], "out of range"),
    (BLEND + ["--format", "gif"], "png"),
    (BLEND + ["--only", "colour"], "did you mean 'color'"),
    (BLEND + ["--save-shares=no"], "takes no value"),
    (BLEND + ["--zone", "0.1"], "unknown option"),
    (["tile", "a", "--firmness", "1", "-o", "out"], "unknown option"),
    (BLEND + ["--mask", "m.png"], "just one of"),
    (BLEND + ["--weights", "1"], "need 2 weights"),
    (BLEND + ["--weights", "1,-1"], "out of range"),
    (BLEND[:-2], "needs -o DIR"),
    (BLEND[:-1] + [""], "empty"),
    (["blend", "a", "b", "--mask", "m", "n", "-o", "out"], "need 1 mask"),
    (["bake", "a.yaml", "b.yaml", "-o", "out"], "too many"),
    (["bake", "a.yaml", "--shard", "0/4", "-o", "out"], "needs --tile"),
    (["bake", "a.yaml", "--tile", "8", "--shard", "4/4", "-o", "out"], "count from 0"),
    (["bake", "a.yaml", "--tile", "8", "--shard", "1of4", "-o", "out"], "I/N"),
    (["bake", "a.yaml", "--region", "0,0,0,5", "-o", "out"], "above 0"),
    (["bake", "a.yaml", "--region", "0,0,5", "-o", "out"], "X,Y,W,H"),
])
def test_bad_usage_names_its_cause_and_writes_nothing(loam, tmp_path, arguments, message):
    done = loam(*arguments, status=2)
    assert message in done.stderr and done.stdout == ""
    assert not list(tmp_path.iterdir())


def test_values_may_be_negative_and_operands_come_anywhere(loam):
    loam("blend", "--firmness", "-1,-2", "#ff0000", "--weights=1,1", "-o", "out", "--", "#0000ff")


def test_standard_output_is_only_ever_json(loam):
    done = loam(*BLEND)
    assert done.stdout == "" and "\r" not in done.stderr
    assert loam(*BLEND, "--quiet").stderr == ""
    assert loam.json(*BLEND)["files"] == ["out/color.png"]
    failed = loam("bake", "nowhere.yaml", "-o", "out", "--json", status=1)
    assert "nowhere.yaml" in json.loads(failed.stdout)["error"]


def test_names_do_not_reach_the_terminal_as_control_codes(loam):
    assert "\x1b" not in loam.fails("bake", "\x1b[2J.yaml", "-o", "out")


def test_a_terminal_gets_a_bar_and_ctrl_c_leaves_nothing(loam, tmp_path, materials):
    ours, theirs = pty.openpty()
    command = loam.command("tile", materials[0], "--size", "8192x131072", "--threads", "1",
                           "--backend", "cpu", "-o", tmp_path / "out")
    with subprocess.Popen(command, stderr=theirs) as process:
        os.close(theirs)
        try:
            seen = b""
            while b"%" not in seen:
                seen += os.read(ours, 1000)
        finally:
            process.send_signal(signal.SIGINT)
    os.close(ours)
    assert b"baking" in seen and process.returncode == 1
    assert not list((tmp_path / "out").iterdir())
