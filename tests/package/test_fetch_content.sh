# FetchContent from a git URL builds a scene, and none of tbdr's tests. It uses add_subdirectory, so that is
# tested too. The core configures with no library but libc.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need jq git

# A repository of the working tree, which may itself have no history.
mkdir repository project
for part in CMakeLists.txt LICENSE assets cmake include labs shaders_c src tests; do
    cp -R "$TBDR_SOURCE_DIR/$part" repository/
done
git() { command git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false "$@"; }
git init -q . && git add -A && git commit -qm "The working tree"

cp "$TBDR_SOURCE_DIR"/examples/ring*.c project/
cat >project/CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.16)
project(stranger C)
include(FetchContent)
FetchContent_Declare(tbdr GIT_REPOSITORY "file://$work/repository" GIT_TAG $(git rev-parse HEAD))
FetchContent_MakeAvailable(tbdr)
add_executable(ring ring.c ring_main.c)
target_link_libraries(ring PRIVATE tbdr::app)
CMAKE

# -O1 compiles fastest: without it, every inlined SIMD primitive goes through memory.
quietly cmake -S project -B build -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O1
quietly cmake --build build --parallel 2
[ ! -d build/_deps/tbdr-build/tests ] || fail "tbdr's tests were configured"
expect_ring build/ring render
mv ring.png fetched.png
expect_ring "$TBDR" render project/ring.c
cmp ring.png fetched.png || fail "the fetched build draws another picture"

mkdir nothing
quietly cmake -S repository -B core -DCMAKE_FIND_ROOT_PATH="$work/nothing" \
    -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
tr -s ' \n' ' ' <log | grep 'Building the core library alone' >/dev/null || fail "a build without libraries said: $(cat log)"
