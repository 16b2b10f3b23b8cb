#!/usr/bin/env bash
# Cross-builds what the Windows zip needs from Debian's source packages, into FOLDER/prefix. All but
# SDL2 are static. Each is built again only when its function here changes.
# usage: dependencies.sh FOLDER [PACKAGE...]
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
mkdir -p "$1"
top=$(realpath "$1")
shift
prefix=$top/prefix
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
cc=x86_64-w64-mingw32-gcc-posix ar=x86_64-w64-mingw32-ar
export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig

# Each after those that it uses.
packages=(zlib libdeflate libzstd lerc libspng libisal libjpeg-turbo tiff imath openexr libwebp
    libzip libsquish libstb libyaml jansson minizip assimp libsdl2)

# These run in the package's source folder.

# with_cmake FOLDER OPTION...
with_cmake() {
    cmake -S "$1" -B windows-build -G Ninja -Wno-dev --toolchain "$root/cmake/toolchains/windows.cmake" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" \
        -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:2}"
    cmake --build windows-build --parallel "$jobs" --target install
}

# describe MODULE LIBRARIES [FLAGS]: for a library whose own pkg-config file does not link it statically.
describe() {
    printf 'Name: %s\nDescription: %s\nVersion: 0\nLibs: -L%s %s\nCflags: -I%s %s\n' \
        "$1" "$1" "$prefix/lib" "$2" "$prefix/include" "${3:-}" >"$PKG_CONFIG_LIBDIR/$1.pc"
}

# compile LIBRARY ARGUMENT...: for a library that is a few C files.
compile() {
    rm -f ./*.o "$prefix/lib/lib$1.a"
    $cc -O2 -I"$prefix/include" -c "${@:2}"
    $ar rcs "$prefix/lib/lib$1.a" ./*.o
}

build_zlib() {
    CC=$cc AR=$ar CFLAGS=-O2 ./configure --static --prefix="$prefix"
    make -j"$jobs" install
}

build_libdeflate() {
    compile deflate -I. lib/*.c lib/x86/*.c
    cp libdeflate.h "$prefix/include"
    describe libdeflate -ldeflate
}

build_libzstd() {
    with_cmake build/cmake -DZSTD_BUILD_{PROGRAMS,SHARED}=OFF -DZSTD_{LEGACY,MULTITHREAD}_SUPPORT=OFF
}

build_lerc() {
    with_cmake .
}

build_libspng() {
    compile spng -DSPNG_STATIC spng/spng.c
    cp spng/spng.h "$prefix/include"
    describe spng "-lspng -lz" -DSPNG_STATIC
}

build_libisal() {
    make -f Makefile.unx -j"$jobs" arch=mingw host_cpu=x86_64 CC=$cc AS=nasm DEBUG= DEBUG_nasm= \
        units="crc igzip" lib
    cp bin/isa-l.a "$prefix/lib/libisal.a"
    install -Dm644 -t "$prefix/include/isa-l" include/*.h
    describe libisal -lisal
}

build_libjpeg-turbo() {
    with_cmake . -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON
}

build_libwebp() {
    with_cmake . -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX}=OFF \
        -DWEBP_BUILD_{LIBWEBPMUX,EXTRAS}=OFF -DWEBP_USE_THREAD=OFF
}

build_tiff() {
    with_cmake . -Dtiff-{tools,tests,contrib,docs}=OFF -D{cxx,webp}=OFF -DCMAKE_C_FLAGS=-DLERC_STATIC
    describe libtiff-4 "-ltiff -lzstd -lLerc -ljpeg -ldeflate -lz -lstdc++"
}

build_imath() {
    with_cmake . -DIMATH_INSTALL_PKG_CONFIG=ON
}

build_openexr() {
    with_cmake . -DOPENEXR_{BUILD_TOOLS,INSTALL_TOOLS,INSTALL_EXAMPLES}=OFF -DOPENEXR_LIB_SUFFIX=
    describe OpenEXR "-lOpenEXR -lOpenEXRCore -lIlmThread -lIex $(pkg-config --libs Imath) -lz \
-lstdc++" "-I$prefix/include/OpenEXR"
}

build_libzip() {
    with_cmake . -DBUILD_{TOOLS,REGRESS,EXAMPLES,DOC}=OFF \
        -DENABLE_{COMMONCRYPTO,GNUTLS,MBEDTLS,OPENSSL,WINDOWS_CRYPTO,BZIP2,LZMA,ZSTD}=OFF
    describe libzip "-lzip -lz" -DZIP_STATIC
}

build_libsquish() {
    compile squish -I. ./*.cpp
    cp squish.h "$prefix/include"
    describe libsquish "-lsquish -lstdc++"
}

build_libstb() {
    compile stb -DSTB_{IMAGE,DXT,TRUETYPE}_IMPLEMENTATION -include string.h \
        -x c stb_{image,dxt,truetype}.h
    install -Dm644 -t "$prefix/include/stb" stb_*.h
    describe stb -lstb "-I$prefix/include/stb"
}

build_libyaml() {
    with_cmake . -DYAML_STATIC_LIB_NAME=yaml
    describe yaml-0.1 -lyaml -DYAML_DECLARE_STATIC
}

build_jansson() {
    with_cmake . -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON
}

build_minizip() {
    compile minizip -DNOUNCRYPT ioapi.c unzip.c
    install -Dm644 -t "$prefix/include/minizip" ioapi.h unzip.h
    describe minizip "-lminizip -lz" "-I$prefix/include/minizip"
}

# Debian's patches ask for Draco, which is left out, so it gets an empty package.
build_assimp() {
    touch draco-config.cmake
    with_cmake . -DASSIMP_{BUILD_{TESTS,ZLIB,ALL_IMPORTERS_BY_DEFAULT},WARNINGS_AS_ERRORS}=OFF \
        -DASSIMP_{NO_EXPORT,BUILD_{GLTF,OBJ,FBX}_IMPORTER}=ON -Ddraco_DIR="$PWD" \
        -DCMAKE_CXX_FLAGS="-I$prefix/include"
    describe assimp "-lassimp -lminizip -lz -lstdc++"
}

# `view` needs a window and its events. It draws with Vulkan, and hands SDL finished pictures.
build_libsdl2() {
    with_cmake . -DSDL_SHARED=ON -DSDL_{STATIC,TEST,AUDIO,JOYSTICK,HAPTIC,HIDAPI,POWER,SENSOR}=OFF \
        -DSDL_{RENDER,DIRECTX,OPENGL,OPENGLES,VULKAN,WASAPI,XINPUT,OFFSCREEN}=OFF \
        -DCMAKE_SHARED_LINKER_FLAGS="-static -s"
}

# Vulkan's headers, volk and Assimp's UTF-8 headers are the same on every system.
mkdir -p "$prefix"/{include,licences,lib/pkgconfig}
cp -au /usr/include/{vulkan,vk_video,volk.[ch]} "$prefix/include"
cp -rLu /usr/include/utf8{,.h} "$prefix/include"

(($#)) || set -- "${packages[@]}"
for package in "$@"; do
    stamp=$top/$package.built log=$top/$package.log
    recipe=$(declare -f "build_$package")
    [[ ! -f $stamp || $(<"$stamp") != "$recipe" ]] || continue
    echo "windows: building $package; its log is $log" >&2
    "$root/tools/debian_source.sh" "$package" "$top/sources"
    cd "$top/sources/$package"
    rm -rf windows-build
    "build_$package" >"$log" 2>&1
    { sed -n '1s/).*/), from Debian\n/p' debian/changelog && cat debian/copyright; } \
        >"$prefix/licences/$package.txt"
    rm -rf windows-build
    echo "$recipe" >"$stamp"
done
