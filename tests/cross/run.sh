#!/usr/bin/env bash
# Tests libloam on Windows (under Wine), on 64-bit Arm (under qemu-user) and built with Clang, checks
# that all bake the same bits, and compiles the rest of the source for Windows and with Clang.
# Arguments pick among: windows arm64 clang codecs sources.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
work=$PWD/build/cross
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
export WINEPREFIX=$work/wine WINEDEBUG=-all
mkdir -p "$work"

# Debian builds no cmocka for Windows, so take its source package, from the archive that apt already
# uses. The lists are private: the system's own are left alone.
fetch_cmocka() (
    mkdir -p "$work/apt/lists/partial"
    cd "$work/apt"
    # shellcheck disable=SC2016 # these are apt's variables
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' \
        'Created-By: Packages' | sort -u >sources.list
    local apt=(apt-get -qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD"
        -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null)
    "${apt[@]}" update
    "${apt[@]}" source cmocka
    mv cmocka-*/ "$work/cmocka"
)

build_cmocka() {
    local platform=$1 prefix=$work/$1-cmocka
    [[ -d $prefix/lib/pkgconfig ]] && return
    [[ -d $work/cmocka ]] || fetch_cmocka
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

# check PLATFORM [EMULATOR...]
check() {
    local platform=$1 source targets=()
    digests "$@"
    grep -q '^digest' "$work/native/digests.txt"
    diff <(grep ^digest "$work/native/digests.txt") <(grep ^digest "$work/$platform/digests.txt")
    echo "cross: $platform bakes the same bits as this machine"
    for source in tests/lib/test_*.c; do targets+=("lib_$(basename "$source" .c)"); done
    cmake --build "$work/$platform" --parallel "$jobs" --target "${targets[@]}"
    ctest --test-dir "$work/$platform" --parallel "$jobs" --output-on-failure -L lib --no-tests=error
}

configure_for() {
    local platform=$1
    shift
    build_cmocka "$platform"
    PKG_CONFIG_LIBDIR=$work/$platform-cmocka/lib/pkgconfig configure "$platform" \
        --toolchain "$PWD/cmake/toolchains/$platform.cmake" \
        -DCMAKE_FIND_ROOT_PATH="$work/$platform-cmocka" "$@"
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

(($#)) || set -- windows arm64 clang codecs sources
if [[ $* =~ windows|arm64|clang ]]; then
    configure native
    digests native
fi
for stage in "$@"; do
    case $stage in
    windows)
        runtime=$(dirname "$(x86_64-w64-mingw32-gcc -print-libgcc-file-name)")
        export WINEPATH="$work/windows;$work/windows-cmocka/bin;$runtime"
        configure_for windows -DBUILD_SHARED_LIBS=ON
        check windows wine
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
