# Shared by the scripts here and by .ci/run: installs what is missing, and builds. Source it from bash.
# It keeps to bash 3.2, which macOS has. Its messages go to standard error, which leaves `--json -` clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${TBDR_BUILD_DIR:-$root/build}
cores=$(getconf _NPROCESSORS_ONLN)

# Packages go by their Debian names.
program_packages="gcc libc6-dev cmake ninja-build pkg-config libsdl2-dev libstb-dev libdeflate-dev
    libjansson-dev libuchardet-dev libzip-dev fonts-dejavu-core g++ libdraco-dev libmeshoptimizer-dev libwebp-dev
    glslang-tools spirv-headers libvulkan-dev libx11-xcb-dev libxcb-shm0-dev"
test_packages="libcmocka-dev libegl-dev libegl-mesa0 libgl-dev libgl1-mesa-dri git make
    dpkg-dev file jq unzip xvfb xauth xdotool vulkan-tools vulkan-validationlayers mesa-vulkan-drivers glmark2-x11"

say() { echo "==> $*" >&2; }

die() {
    echo "error: $*" >&2
    exit 1
}

install_with_apt() {
    local package missing="" as_root=""
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || die "ask an administrator to run: apt-get install$missing"
        as_root=sudo
    fi
    say "Installing with ${as_root:+sudo }apt-get:$missing"
    # One unreachable source fails the update, yet the packages may come from another.
    $as_root apt-get update -q >&2 || true
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends $missing >&2 ||
        die "could not install:$missing (set TBDR_NO_INSTALL=1 to build with what is here)"
}

# Prints Homebrew's name for a Debian package, or nothing where macOS needs none or Homebrew has none.
homebrew_name() {
    case $1 in
    cmake | jq | pkg-config) echo "$1" ;;
    ninja-build) echo ninja ;;
    glslang-tools) echo glslang ;;
    spirv-headers) echo spirv-headers ;;
    libsdl2-dev) echo sdl2 ;;
    libdeflate-dev) echo libdeflate ;;
    libjansson-dev) echo jansson ;;
    libuchardet-dev) echo uchardet ;;
    libzip-dev) echo libzip ;;
    libdraco-dev) echo draco ;;
    libwebp-dev) echo webp ;;
    libcmocka-dev) echo cmocka ;;
    fonts-dejavu-core) echo font-dejavu ;;
    esac
}

install_with_homebrew() {
    local package name missing="" stb
    for package in "$@"; do
        name=$(homebrew_name "$package")
        [ -z "$name" ] || brew list "$name" >/dev/null 2>&1 || missing="$missing $name"
    done
    if [ -n "$missing" ]; then
        say "Installing with Homebrew:$missing"
        brew install $missing >&2 || die "could not install:$missing"
    fi
    export CMAKE_PREFIX_PATH="$(brew --prefix)${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}"
    stb=$(brew --prefix)/include/stb
    [ -f "$stb/stb_image.h" ] || die "Homebrew has no stb. Fetch its headers, then run this again:
  git clone --depth 1 https://github.com/nothings/stb $stb"
}

install_packages() {
    if [ -n "${TBDR_NO_INSTALL:-}" ]; then
        return 0
    elif command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; then
        install_with_apt "$@"
    elif command -v brew >/dev/null; then
        install_with_homebrew "$@"
    else
        say "Neither apt-get nor Homebrew is here, so building with what is installed. On Debian it needs:" "$@"
    fi
}

# configure DIRECTORY [CMAKE OPTIONS...]: quiet unless it fails.
configure() {
    local directory=$1 generator="" log
    shift
    if [ ! -f "$directory/CMakeCache.txt" ] && command -v ninja >/dev/null; then generator=-GNinja; fi
    log=$(cmake -S "$root" -B "$directory" $generator "$@" 2>&1) || die "$log"
}

# build DIRECTORY [TARGETS...]
build() {
    local directory=$1
    shift
    cmake --build "$directory" --parallel "$cores" ${1:+--target} "$@" >&2
}

# run_tests DIRECTORY [CTEST OPTIONS...]
run_tests() {
    (cd "$1" && ctest --parallel "$cores" --output-on-failure --no-tests=error "${@:2}")
}
