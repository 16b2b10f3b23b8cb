#!/usr/bin/env bash
# Fails if a folder of src/lib includes from one that comes after it in docs/architecture.md.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../src/lib"

folders=(base kernels raster material surface rules survey world cache pair cpu shader)
if [[ $(printf '%s/\n' "${folders[@]}" | sort) != "$(printf '%s\n' */ | sort)" ]]; then
    echo "stages: give each folder of src/lib its place in $0" >&2
    exit 1
fi
status=0
for ((i = 0; i < ${#folders[@]}; i++)); do
    for later in "${folders[@]:i+1}"; do
        if grep -rn "^#include \"$later/" "${folders[i]}"; then
            echo "stages: ${folders[i]}/ must not include from $later/" >&2
            status=1
        fi
    done
done
exit $status
