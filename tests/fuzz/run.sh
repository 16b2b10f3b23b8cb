#!/usr/bin/env bash
# usage: run.sh [SECONDS | quick] [FUZZER...]
# Fuzzes the parsers under AddressSanitizer and UBSan, all at once, for ten minutes by default.
# `quick` tries a fixed number of inputs from a fixed seed. Only the parsers are compiled here; the
# rest comes from the static libraries in LOAM_BUILD. An input that fails is left in its fuzz/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
root=$PWD
build=$(realpath "${LOAM_BUILD:-build}")
work=$build/fuzz
length=${1:-600}
(($# == 0)) || shift
(($#)) || set -- recipe names elevation vox manifest material

parsers=(src/io/{recipe,vox}/*.c src/io/base/{archive,io,paths}.c src/io/material/names.c
    src/io/elevation/{ascii_grid,channels,elevation,file,hgt,metres,mosaic,raw,seams}.c
    src/io/elevation/{terraces,terragen,tiles,void_tiles,voids}.c src/io/image/{dds_read,foreign,pixels}.c
    src/io/splat/{mask,weights}.c
    src/lib/material/{material,saved,textures}.c
    src/lib/surface/voxel_grid.c src/lib/base/parameters.c src/tool/baking/manifest.c)
sanitizers=address,undefined,float-cast-overflow
optimize=-O1 niceness=19
[[ $length != quick ]] || optimize=-O0 niceness=0
packages=(spng libisal libdeflate libjpeg libtiff-4 OpenEXR stb yaml-0.1 jansson libwebp libsquish
    libzip assimp)
read -ra libraries < <(pkg-config --libs "${packages[@]}")
includes=$(pkg-config --cflags "${packages[@]}")

# shellcheck disable=SC2317 # xargs calls it
compile() {
    local source=$1 folder others
    read -ra others <<<"$includes"
    folder=$(cut -d/ -f1-2 <<<"$source")
    [[ $folder == src/* ]] || folder=src/io
    clang -std=c11 "$optimize" -gline-tables-only -fsanitize=fuzzer-no-link,"$sanitizers" \
        -fno-sanitize-recover=all -Iinclude -I"$folder" -Isrc/tool -Isrc/lib "${others[@]}" \
        -c "$source" -o "$work/objects/${source//\//_}.o"
}

fuzz() {
    local name=$1 folder=$work/$1 bounds=(-max_total_time="$length")
    mkdir -p "$folder/corpus"
    if [[ $length == quick ]]; then
        bounds=(-seed=1 -runs=5000)
        folder=$(mktemp -d "$work/objects/XXXXXX")
        mkdir "$folder/corpus"
    fi
    clang -fsanitize=fuzzer,"$sanitizers" "$work"/objects/{src_*,tests_fuzz_{fuzz,"$name"}.c}.o \
        "$build/src/io/libloam-io.a" "$build/src/lib/libloam.a" "${libraries[@]}" -lm \
        -o "$work/fuzz_$name"
    [[ ! -f tests/fuzz/words/$name ]] || bounds+=(-dict="$root/tests/fuzz/words/$name")
    cd "$folder"
    local TIMEFORMAT="$name: %0U + %0S s of CPU"
    if ! time nice -n "$niceness" "$work/fuzz_$name" corpus "$root/tests/fuzz/seeds/$name" "${bounds[@]}" \
        -max_len=12288 -timeout=60 -artifact_prefix="$work/$name-" >"$work/$name.log" 2>&1; then
        grep -v '^#' "$work/$name.log" | tail -n 50
        return 1
    fi
    echo "$name: $(grep DONE "$work/$name.log")"
}

rm -rf "$work/objects"
mkdir -p "$work/objects"
export includes work optimize sanitizers
export -f compile
printf '%s\0' "${parsers[@]}" tests/fuzz/*.c |
    xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" bash -c 'compile "$@"' compile

started=()
for name; do
    fuzz "$name" &
    started+=($!)
done
status=0
for job in "${started[@]}"; do
    wait "$job" || status=1
done
exit $status
