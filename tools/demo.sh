#!/usr/bin/env bash
# Installs what is missing, builds tbdr and opens the viewer. With no display it draws tbdr.png and prints
# the bill. Arguments go to tbdr: `tools/demo.sh list`, `tools/demo.sh overdraw --set layers=4`.
set -euo pipefail
. "$(dirname "$0")/common.sh"

install_packages $program_packages
say "Building $build_dir/tbdr"
configure "$build_dir" -DTBDR_APP=ON
build "$build_dir" tbdr
tbdr=$build_dir/tbdr

has_display() {
    [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] || { [ "$(uname)" = Darwin ] && [ -z "${SSH_CONNECTION:-}" ]; }
}

is_command() { [ "${1#-}" = "$1" ] && "$tbdr" "$1" --help >/dev/null 2>&1; }

names_output() {
    local argument
    for argument in "$@"; do
        case $argument in -o* | --output*) return 0 ;; esac
    done
    return 1
}

case ${1:-} in -h | --help | --version | help) exec "$tbdr" "$@" ;; esac
if [ $# -gt 0 ] && is_command "$1"; then exec "$tbdr" "$@"; fi
if has_display; then exec "$tbdr" view "$@"; fi
if names_output "$@"; then exec "$tbdr" render "$@"; fi
say "There is no display, so drawing to tbdr.png"
exec "$tbdr" render "$@" -o tbdr.png
