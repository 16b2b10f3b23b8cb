#!/usr/bin/env bash
# Tests libloam on Windows (under Wine), on 64-bit Arm (under qemu-user) and built with Clang, checks
# that all bake the same bits, and compiles the rest of the source for Windows and with Clang.
# Arguments pick among: windows clang-cl arm64 clang codecs sources.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
work=$PWD/build/cross
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
export WINEPREFIX=$work/wine WINEDEBUG=-all
mkdir -p "$work"

# Debian builds no cmocka for Windows.
build_cmocka() {
    local platform=$1 prefix=$work/$1-cmocka
    [[ -d $prefix/lib/pkgconfig ]] && return
    tools/debian_source.sh cmocka "$work"
    cmake -S "$work/cmocka" -B "$prefix/build" -G Ninja --log-level=WARNING -Wno-dev \
        --toolchain "$PWD/cmake/toolchains/$platform.cmake" -DWITH_EXAMPLES=OFF \
        -DPICKY_DEVELOPER=OFF -DCMAKE_INSTALL_PREFIX="$prefix"
    cmake --build "$prefix/build" --target install
}

configure() {
    local platform=$1
    shift
    cmake -S . -B "$work/$platform" -G Ninja --log-level=WARNING -DLOAM_WERROR=ON \
        -DLOAM_BUILD_TOOL=OFF -DLOAM_BUILD_VULKAN=OFF "$@"
}

# digests PLATFORM [EMULATOR...]
digests() {
    local folder=$work/$1
    shift
    cmake --build "$folder" --parallel "$jobs" --target cross_digests
    "$@" "$folder"/tests/cross/cross_digests* | tr -d '\r' >"$folder/digests.txt"
    grep kernels "$folder/digests.txt"
}

compare() {
    grep -q '^digest' "$work/native/digests.txt"
    diff <(grep ^digest "$work/native/digests.txt") <(grep ^digest "$work/$1/digests.txt")
    echo "cross: $1 bakes the same bits as this machine"
}

# check PLATFORM [EMULATOR...]
check() {
    local platform=$1 source targets=()
    digests "$@"
    compare "$platform"
    for source in tests/lib/test_*.c; do targets+=("lib_$(basename "$source" .c)"); done
    cmake --build "$work/$platform" --parallel "$jobs" --target "${targets[@]}"
    ctest --test-dir "$work/$platform" --parallel "$jobs" --output-on-failure -L lib --no-tests=error
}

find_dlls() {
    local name
    export WINEPATH="$work/windows;$work/windows-cmocka/bin"
    for name in libgcc_s_seh-1.dll libwinpthread-1.dll; do
        WINEPATH+=";$(dirname "$(x86_64-w64-mingw32-gcc-posix -print-file-name=$name)")"
    done
}

configure_for() {
    local platform=$1
    shift
    build_cmocka "$platform"
    PKG_CONFIG_LIBDIR=$work/$platform-cmocka/lib/pkgconfig configure "$platform" \
        --toolchain "$PWD/cmake/toolchains/$platform.cmake" \
        -DCMAKE_FIND_ROOT_PATH="$work/$platform-cmocka" "$@"
}

# Microsoft's headers and libraries are not in Debian. So Wine's headers stand in while clang-cl
# compiles libloam, and mingw-w64 links it. They do not declare erfc, which gives a warning.
check_clang_cl() {
    local folder=$work/clang-cl cmocka=$work/windows-cmocka wine=/usr/include/wine/wine
    build_cmocka windows
    configure clang-cl -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
        -DCMAKE_C_COMPILER="$(llvm-config --bindir)/clang-cl" -DLOAM_BUILD_TESTS=OFF \
        -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
        -DCMAKE_C_FLAGS="/GS- /Zl /imsvc$wine/msvcrt /imsvc$wine/windows" -DLOAM_WERROR=OFF
    cmake --build "$folder" --parallel "$jobs" --target loam
    x86_64-w64-mingw32-gcc-posix -static -std=c11 -ffp-contract=off -Iinclude -Itests \
        -I"$cmocka/include" -DLOAM_DATA='""' tests/cross/digests.c tests/support/*.c \
        "$folder/src/lib/loam.lib" "$cmocka/lib/libcmocka.dll.a" -lmingwex -lmsvcrt -lucrtbase \
        -Wl,--defsym=__chkstk=___chkstk_ms -o "$folder/digests.exe"
    find_dlls
    wine "$folder/digests.exe" | tr -d '\r' >"$folder/digests.txt"
    diff <(grep kernels "$work/native/digests.txt") <(grep kernels "$folder/digests.txt")
    compare clang-cl
}

# refused FORMAT ARGUMENT...: the tool without codecs fails, and names the format.
refused() {
    local format=$1 said
    shift
    if said=$("$work/codecs/loam" "$@" 2>&1) || [[ $said != *"has no $format support"* ]]; then
        echo "cross: loam $* does not refuse $format by name: $said" >&2
        exit 1
    fi
}

check_without_codecs() {
    local off folder=$work/no-codecs
    mapfile -t off < <(cmake -N -L build | sed -n 's/^\(LOAM_WITH_[A-Z0-9_]*\):.*/-D\1=OFF/p')
    cmake -S . -B "$work/codecs" -G Ninja --log-level=WARNING -DLOAM_WERROR=ON \
        -DLOAM_BUILD_TESTS=OFF "${off[@]}"
    cmake --build "$work/codecs" --parallel "$jobs" --target loam_tool
    rm -rf "$folder"
    for pair in png:PNG jpg:JPEG tif:TIFF exr:EXR "tga:TGA or BMP" "bmp:TGA or BMP"; do
        local extension=${pair%:*} format=${pair#*:}
        mkdir -p "$folder/$extension"
        echo "some pixels" >"$folder/$extension/rock_color.$extension"
        refused "$format" inspect "$folder/$extension/rock_color.$extension"
        refused "$format" tile "$folder/$extension" -o "$folder/out"
    done
    printf 'loam: 1\ncanvas: {width: 1}\nlayers: [{material: "#808080"}]\n' >"$folder/grey.yaml"
    for format in PNG JPEG TIFF EXR; do
        refused $format bake "$folder/grey.yaml" --size 16 --format "${format,,}" -o "$folder/out"
    done
    [[ -z $(find "$folder/out" -type f) ]]
}

(($#)) || set -- windows clang-cl arm64 clang codecs sources
if [[ $* =~ windows|arm64|clang ]]; then
    configure native
    digests native
fi
for stage in "$@"; do
    case $stage in
    windows)
        find_dlls
        configure_for windows -DBUILD_SHARED_LIBS=ON
        check windows wine
        ;;
    clang-cl)
        check_clang_cl
        ;;
    arm64)
        configure_for arm64
        check arm64 qemu-aarch64 -L /usr/aarch64-linux-gnu
        grep -q 'kernels: neon' "$work/arm64/digests.txt"
        ;;
    clang)
        configure clang -DCMAKE_C_COMPILER=clang
        check clang
        ;;
    codecs)
        check_without_codecs
        ;;
    sources)
        python3 tests/cross/compile_sources.py build "$work/headers"
        ;;
    *)
        echo "cross: no stage '$stage'" >&2
        exit 2
        ;;
    esac
done
echo "cross: passed: $*"
