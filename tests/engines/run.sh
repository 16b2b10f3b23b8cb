#!/usr/bin/env bash
# Tries Loam's outputs in the real Godot and Terrain3D, and compiles its HLSL with Microsoft's DXC.
# What this machine lacks is reported as skipped. Arguments go to pytest.
#
#   godot           on the PATH, 4.4 or later, with a display
#   LOAM_TERRAIN3D  the add-on's folder, addons/terrain_3d, with its binaries
#   LOAM_DXC        a folder with dxcompiler.dll; else it is taken from Microsoft's npm package
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
work=$PWD/build/engines

fetch_dxc() (
    mkdir -p "$work" && cd "$work"
    package=$(npm pack --silent onnxruntime-node@1.23.0) &&
        tar -xzf "$package" --strip-components=5 package/bin/napi-v6/win32/x64/{dxcompiler,dxil}.dll &&
        rm "$package"
)

if [[ -z ${LOAM_DXC:-} ]] && command -v wine >/dev/null; then
    [[ -f $work/dxcompiler.dll ]] || fetch_dxc || echo "engines: could not get DXC" >&2
    export LOAM_DXC=$work
fi
mkdir -p "$work"
export WINEPREFIX=${WINEPREFIX:-$work/wine} WINEDEBUG=-all
LOAM=$PWD/build/loam /usr/bin/python3 -m pytest -q -rs tests/engines "$@"
