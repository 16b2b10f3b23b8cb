#!/usr/bin/env bash
# Tests the Windows zip under Wine, unpacked in a folder with a space and non-ASCII letters in its
# name. Arguments go to pytest; without any it runs the command tests, which then include
# tests/cli/test_windows.py.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
cache=${LOAM_WINDOWS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/loam-windows}
work=$PWD/build/windows/test
folder="$work/Zoë and 地形"
rm -rf "$folder"
mkdir -p "$folder" "$work/tests"
unzip -q build/loam-windows-x64.zip -d "$folder"

export LOAM_ZIP=$folder/loam-windows-x64 LOAM_NATIVE=$PWD/build/loam LOAM=$work/loam
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
export WINEPATH="Z:$LOAM_ZIP" LC_ALL=C.UTF-8

# launcher SCRIPT PROGRAM: the tests run the script as they would a native program.
launcher() {
    printf '#!/usr/bin/env bash\nexec wine %q "$@"\n' "$2" >"$1"
    chmod +x "$1"
}

# The tool's manifest gives a helper its arguments in UTF-8.
x86_64-w64-mingw32-windres -o "$work/manifest.o" <<<'1 24 "src/tool/windows/loam.manifest"'

# helper NAME ARGUMENT...: builds a program with the zip's headers and libraries, as a user would.
helper() {
    x86_64-w64-mingw32-gcc-posix -static -I"$LOAM_ZIP/include" tests/windows/binary.c "${@:2}" \
        "$work/manifest.o" "$LOAM_ZIP"/lib/loam{-io,}.lib -o "$work/tests/$1.exe"
    launcher "$work/tests/$1" "$work/tests/$1.exe"
}

launcher "$LOAM" "$LOAM_ZIP/loam.exe"
helper hold tests/windows/hold.c
helper io_convert tests/io/tools/convert.c -I"$cache/prefix/include/stb" "$cache/prefix/lib/libstb.a"

# What the Windows tool writes is drawn by Linux's own runner.
ln -sfn "$PWD/build/tests/shaders" "$work/tests/shaders"

# Wine reaches Vulkan through its X driver, so even `render` needs a display.
coproc Xvfb -displayfd 1 -screen 0 1280x800x24 -nolisten tcp -noreset 2>/dev/null
server=$!
trap 'wineserver -k; kill $server' EXIT
read -r display <&"${COPROC[0]}"
export DISPLAY=:$display
# Wine's services stay, as does its desktop while Notepad is open, or each command would start
# them again.
mkdir -p "$WINEPREFIX"
wineserver -p
wine wineboot >/dev/null 2>&1
# A crash must end the program, and not wait for a click.
wine reg add 'HKCU\Software\Wine\WineDbg' /v ShowCrashDialog /t REG_DWORD /d 0 /f >/dev/null
wine notepad >/dev/null 2>&1 </dev/null &

(($#)) || set -- tests/cli -n "$(getconf _NPROCESSORS_ONLN)"
mapfile -t not_here < <(sed -n 's/^tests/--deselect=tests/p' tests/windows/linux_only.txt)
/usr/bin/python3 -m pytest -q -rfEs --basetemp="$folder/tests" -o cache_dir="$work/pytest" \
    "${not_here[@]}" "$@"
