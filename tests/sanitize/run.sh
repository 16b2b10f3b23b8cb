#!/usr/bin/env bash
# usage: run.sh [address | thread]... [-- PYTEST_ARGUMENT...]
# Builds in build/sanitize-*/ under AddressSanitizer with UBSan, and under ThreadSanitizer, and runs
# the tests in C and those of the commands. With arguments for pytest, it runs only that.
# LOAM_JOBS sets how many run at once.
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
declare -A sanitizers=([address]="address,undefined,float-cast-overflow" [thread]=thread)
jobs=${LOAM_JOBS:-$(getconf _NPROCESSORS_ONLN)}
kinds=()
while (($#)) && [[ $1 != -- ]]; do
    if [[ ! -v sanitizers[$1] ]]; then
        echo "sanitize: \"$1\" is neither address nor thread" >&2
        exit 2
    fi
    kinds+=("$1")
    shift
done
((${#kinds[@]})) || kinds=(address thread)
chosen=("${@:2}")

here=$PWD/tests/sanitize
# A report must not pass for one of the tool's own refusals, whose status is 1.
# Clang 14's leak check can crash on the thread-local storage of a library that is opened late.
export ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1:intercept_tls_get_addr=0
export UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
export TSAN_OPTIONS=exitcode=99:allocator_may_return_null=1:halt_on_error=1
# libzip calls mktime. With no TZ, glibc then frees and copies the zone's name each time, under a
# lock that ThreadSanitizer cannot see.
export TZ=UTC
export LOAM_SANITIZED=1
# The validation layers leak and race by themselves, so they are left to `./dev test`.
export LOAM_VALIDATE=0 VK_LAYER_PATH=none

targets=(loam_tool io_convert shader_runner weak_driver example_vulkan)
for source in tests/{lib,io,vulkan}/test_*.c; do
    name=${source#tests/}
    name=${name%.c}
    ((${#chosen[@]})) || targets+=("${name/\//_}")
done
# These test the layers, cap the address space, or link the library without a sanitizer.
left_out=(tests/cli/test_render.py::test_the_validation_layer_is_heard
    tests/cli/test_docs.py::test_c_compiles tests/promises/test_libraries.py
    tests/promises/test_promises.py::test_the_c_
    tests/cli/test_cache.py::test_running_out_of_memory_says
    tests/cli/test_paste.py::test_every_language_gives_what_the_c_gives
    tests/cli/test_shader_languages.py::test_the_manuals_use_of_the_library)

failed=()
for kind in "${kinds[@]}"; do
    folder=$PWD/build/sanitize-$kind
    flags="-O1 -gline-tables-only -fsanitize=${sanitizers[$kind]} -fno-sanitize-recover=all"
    mkdir -p "$folder"
    clang -c -fPIC "$here/resident.c" -o "$folder/resident.o" || exit
    cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="$flags" \
        -DCMAKE_EXE_LINKER_FLAGS="\"$folder/resident.o\"" || exit
    cmake --build "$folder" --parallel "$jobs" --target "${targets[@]}" || exit
    ((${#chosen[@]})) ||
        ctest --test-dir "$folder" --parallel "$jobs" --output-on-failure -L '^(lib|io|vulkan)$' ||
        failed+=("$kind:ctest")
    # The tests in C do not draw, and run with nothing suppressed.
    LOAM=$folder/loam LSAN_OPTIONS="print_suppressions=0:suppressions='$here/leaks.txt'" \
        TSAN_OPTIONS="$TSAN_OPTIONS:suppressions='$here/races.txt'" \
        /usr/bin/python3 -m pytest -q -n "$jobs" "${left_out[@]/#/--deselect=}" "${chosen[@]}" ||
        failed+=("$kind:pytest")
done
((${#failed[@]} == 0)) || echo "sanitize: failed: ${failed[*]}"
((${#failed[@]} == 0))
