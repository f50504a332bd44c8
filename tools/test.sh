#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests. Arguments go to ctest: `-R core/` runs the
# core's tests alone. TBDR_CMAKE_OPTIONS is passed to CMake.
set -euo pipefail
. "$(dirname "$0")/common.sh"

install_packages $program_packages $test_packages
say "Building in $build_dir"
configure "$build_dir" -DTBDR_APP=ON -DTBDR_TESTS=ON ${TBDR_CMAKE_OPTIONS:-}
build "$build_dir"
run_tests "$build_dir" "$@"
