#!/usr/bin/env bash
# Builds the web site in build/web, for any static host. It installs what it needs, on Debian 12.
#
#   tools/web.sh                build it
#   tools/web.sh serve [PORT]   build it, and serve it on this computer alone
#   tools/web.sh pages          build only the pages and scripts again
set -euo pipefail
. "$(dirname "$0")/common.sh"

work=$build_dir/wasm
site=$build_dir/web
toolchain="clang-19 lld-19 llvm-19 wasi-libc libclang-rt-19-dev-wasm32 libc++-19-dev-wasm32 libc++abi-19-dev-wasm32
    cmake ninja-build dpkg-dev libstb-dev spirv-headers fonts-dejavu-core"
libraries="draco glslang jansson libdeflate libwebp meshoptimizer uchardet"

# The sources come from the archive that this system takes its packages from. apt gets lists of its own for
# them, so the system's settings stay as they are.
fetch_sources() {
    local library missing="" lists=$work/apt
    for library in $libraries; do [ -d "$work/debian/$library" ] || missing="$missing $library"; done
    [ -n "$missing" ] || return 0
    say "Fetching Debian's sources of:$missing"
    rm -rf "$lists"
    mkdir -p "$lists/lists/partial" "$work/debian"
    apt-cache madison libjansson-dev | awk -F '|' '/Packages$/ { split($3, at, " "); sub("/", " ", at[2]);
        print "deb-src", at[1], at[2] }' | sort -u >"$lists/sources.list"
    [ -s "$lists/sources.list" ] || die "apt knows of no archive with Debian's packages; run apt-get update"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$lists/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$lists/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=
        -o "APT::Sandbox::User=$(id -un)")
    (cd "$lists" && "${apt[@]}" update && "${apt[@]}" source --only-source $missing) >/dev/null ||
        die "could not fetch the sources of:$missing"
    for library in $missing; do mv "$lists/$library"-*/ "$work/debian/$library"; done
    rm -rf "$lists"
}

build_modules() {
    command -v apt-get >/dev/null || die "the web site is built on Debian 12; a container of it will do"
    install_packages $toolchain
    fetch_sources
    configure "$work" --toolchain "$root/cmake/WebToolchain.cmake" ${TBDR_CMAKE_OPTIONS:-}
    build "$work"
}

build_pages() {
    command -v npm >/dev/null || install_packages nodejs npm
    if [ ! "$root/node_modules/.package-lock.json" -nt "$root/package-lock.json" ]; then
        (cd "$root" && npm ci --ignore-scripts --no-audit --no-fund >&2)
    fi
    node "$root/src/web/build/site.mjs" "$work" "$site"
    say "The site is in $site"
}

case ${1:-} in
"") build_modules; build_pages ;;
pages) build_pages ;;
serve) build_modules; build_pages; exec node "$root/src/web/build/serve.mjs" "$site" "${2:-8000}" ;;
*) die "there is no action \"$1\"; give serve, pages or nothing" ;;
esac
