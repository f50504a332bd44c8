#!/usr/bin/env bash
# Checks that every demo scene and test capture gives the same pixel and counter hashes in other builds as in build/.
#
#   tools/same_everywhere.sh                 every build below
#   tools/same_everywhere.sh aarch64-gcc     only those named
#
# It needs an x86-64 Debian or Ubuntu machine, and installs the cross compilers, qemu-user and Wine.
# TBDR_CMAKE_OPTIONS is passed to CMake.
set -euo pipefail
. "$(dirname "$0")/common.sh"

all_builds="gcc-plain gcc-debug gcc-portable clang clang-debug clang-portable aarch64-gcc aarch64-gcc-debug
    aarch64-clang aarch64-clang-debug windows-gcc"

# A build's name is [PLATFORM-]COMPILER[-debug|-portable|-plain]. Sets `packages`, `options` and `emulator`.
describe_build() {
    packages="" options="-DTBDR_APP=OFF -DTBDR_TESTS=OFF -DTBDR_WERROR=ON" emulator=""
    case $1 in *clang*) packages=clang options="$options -DCMAKE_C_COMPILER=clang" ;; esac
    case $1 in
    aarch64-gcc*) options="$options -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc" ;;
    aarch64-clang*) options="$options -DCMAKE_C_COMPILER_TARGET=aarch64-linux-gnu" ;;
    windows-gcc*) options="$options -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix" ;;
    gcc*) options="$options -DCMAKE_C_COMPILER=gcc" ;;
    clang*) ;;
    *) die "there is no build \"$1\"; choose from:" $all_builds ;;
    esac
    case $1 in
    aarch64-*)
        packages="$packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user" emulator=qemu-aarch64
        options="$options -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64"
        ;;
    windows-*)
        packages="gcc-mingw-w64-x86-64-posix wine wine64" emulator=wine
        # MinGW's own isnan() draws a warning under -Wconversion.
        options="$options -DCMAKE_SYSTEM_NAME=Windows -DTBDR_SIMD=avx2 -DTBDR_WERROR=OFF"
        ;;
    esac
    case $1 in
    *-debug) options="$options -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O0" ;;
    *-portable) options="$options -DTBDR_SIMD=portable" ;;
    *-plain) options="$options -DTBDR_SHORTCUTS=OFF -DTBDR_ASSERTIONS=ON" ;;
    esac
}

# A plain build is of a copy that has no fast/ folder, so that it cannot use even a header of one.
copy_without_shortcuts() {
    rm -rf "$1"
    mkdir -p "$1"
    tar -C "$root" --exclude=fast -c CMakeLists.txt cmake include shaders_c src tools | tar -C "$1" -x
}

# print_hashes COMMAND...
print_hashes() {
    "$@"
    for capture in "$root"/tests/app/captures/*.tbdr; do gzip -dc "$capture" | "$@" -; done
}

check_build() {
    local directory=$root/build-checks/$1 source=$root program=tbdr-hashes
    describe_build "$1"
    install_packages $packages
    say "Building $1"
    case $1 in *-plain) source=$directory/source && copy_without_shortcuts "$source" ;; esac
    root=$source configure "$directory" $options ${TBDR_CMAKE_OPTIONS:-}
    build "$directory" tbdr-hashes >"$directory/build.log" 2>&1 || die "$(cat "$directory/build.log")"
    [ "$emulator" != wine ] || program=$program.exe
    QEMU_LD_PREFIX=/usr/aarch64-linux-gnu WINEDEBUG=-all WINEPREFIX=$directory/wine \
        print_hashes $emulator "$directory/$program" | tr -d '\r' >"$directory/hashes.txt"
    diff "$build_dir/hashes.txt" "$directory/hashes.txt" || die "$1 gives other hashes than $build_dir"
    echo "$1: the same $(wc -l <"$directory/hashes.txt") pairs of hashes"
}

install_packages $program_packages
configure "$build_dir"
build "$build_dir" tbdr-hashes
print_hashes "$build_dir/tbdr-hashes" >"$build_dir/hashes.txt"
for name in ${*:-$all_builds}; do check_build "$name"; done
