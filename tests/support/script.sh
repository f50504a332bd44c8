# Shared by test scripts: moves to a scratch directory outside the checkout, and defines their checks.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CC=$TBDR_CC

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Skips the test unless every program named is installed.
need() {
    for program in "$@"; do
        command -v "$program" >/dev/null || { echo "skipped: $program is not installed" && exit 77; }
    done
}

# Another project's program is not built with the sanitizers, and cannot load a driver that is.
need_plain_driver() {
    if ldd "$TBDR_BUILD_DIR/libtbdr_vulkan.so" | grep -q 'san\.so' || grep -q '__[at]san_init' "$TBDR"; then
        echo "skipped: the driver is built with a sanitizer" && exit 77
    fi
}

# Runs a command, and shows its output only if it fails.
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" && fail "$*"; }; }

# The command given must draw the ring of examples/ring.c, and bill one store of the colour attachment.
expect_ring() {
    rm -f ring.png
    quietly "$@" --size 96x54 --json ring.json -o ring.png
    jq -e '.dram.streams.attachment.write_bytes == 96 * 54 * 4 and .passes[0].fragments.shaded > 500' \
        ring.json >/dev/null || fail "$*: wrong bill"
    [ -s ring.png ] || fail "$*: no picture"
}

# Builds the examples that are installed under a prefix, through its CMake package, into examples/.
build_examples() {
    quietly cmake -S "$1/share/tbdr/examples" -B examples -DCMAKE_PREFIX_PATH="$1"
    quietly cmake --build examples --target "$2"
}
