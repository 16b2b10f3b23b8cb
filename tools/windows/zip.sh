#!/usr/bin/env bash
# Cross-builds build/loam-windows-x64.zip. The dependencies are kept in LOAM_WINDOWS_CACHE.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
cache=${LOAM_WINDOWS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/loam-windows}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
name=loam-windows-x64
work=$PWD/build/windows
top=$work/$name

tools/windows/dependencies.sh "$cache"
prefix=$(realpath "$cache/prefix")
PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig cmake -S . -B "$work/build" -G Ninja --log-level=WARNING \
    --toolchain "$PWD/cmake/toolchains/windows.cmake" -DCMAKE_FIND_ROOT_PATH="$prefix" \
    -DCMAKE_PREFIX_PATH=/ -DCMAKE_{EXE,SHARED}_LINKER_FLAGS=-static -DBUILD_SHARED_LIBS=ON \
    -DLOAM_BUILD_TESTS=OFF -DLOAM_WERROR=ON -DCMAKE_INSTALL_PREFIX="$top" \
    -DCMAKE_INSTALL_{BINDIR,DOCDIR}=.
cmake --build "$work/build" --parallel "$jobs"
rm -rf "$top" "build/$name.zip"
cmake --install "$work/build" --strip >/dev/null
cp "$prefix/bin/SDL2.dll" "$top"

cd "$top"
rm -r lib/pkgconfig copyright.* # the first names this machine's folders
mv copyright LICENSE
cp -r "$prefix/licences" .
# These are linked in too: the font, the Vulkan loader, UTF-8 headers, and the compiler's own libraries.
for package in fonts-dejavu-core libvulkan-volk-dev libvulkan-dev libutfcpp-dev mingw-w64-common \
    gcc-mingw-w64-base; do
    cp "/usr/share/doc/$package/copyright" "licences/$package.txt"
done
cp /usr/share/common-licenses/{Apache-2.0,GPL-3} licences

# Microsoft's form of import library serves Visual Studio and MinGW alike.
for library in loam loam-io; do
    {
        printf 'LIBRARY lib%s.dll\nEXPORTS\n' $library
        llvm-readobj --coff-exports lib$library.dll | sed -n 's/^ *Name: //p'
    } >"$work/$library.def"
    llvm-dlltool -m i386:x86-64 -d "$work/$library.def" -l lib/$library.lib
    cp lib/$library.lib lib/lib$library.dll.a
done

cd "$work"
cmake -E tar cf "../$name.zip" --format=zip "$name"
echo "windows: wrote build/$name.zip"
