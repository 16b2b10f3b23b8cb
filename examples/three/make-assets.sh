#!/usr/bin/env bash
# Writes the page's shaders and textures into generated/. LOAM names the tool, and SIZE the demo
# materials' texels across.
set -euo pipefail
loam=$(realpath "$(command -v "${LOAM:-loam}")")
size=${SIZE:-1024}
cd "$(dirname "${BASH_SOURCE[0]}")"

"$loam" demo -o generated/demo --size "$size" --no-pictures
"$loam" shader generated/demo/island.yaml --lang glsl --format ktx2 --map-size $((2 * size)) \
    --weights live --parameters --grid $((size / 2 + 1)) -o generated/terrain
"$loam" shader boulder.yaml --lang glsl --format ktx2 --weights vertex --parameters \
    -o generated/boulder
