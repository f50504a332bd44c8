# CPack's .deb names what it needs, and its contents build and run a scene.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need jq cpack dpkg-deb dpkg-shlibdeps file

quietly cpack --config "$TBDR_BUILD_DIR/CPackConfig.cmake" -B "$work/packed"
depends=$(dpkg-deb --field packed/tbdr_*.deb Depends)
for package in libjansson libdeflate libuchardet libzip libc6-dev; do
    case $depends in *$package*) ;; *) fail "the package does not depend on $package: $depends" ;; esac
done
dpkg-deb --extract packed/tbdr_*.deb root

build_examples "$work/root/usr" ring
expect_ring examples/ring render
quietly root/usr/bin/tbdr lab new overdraw lab --language c
quietly root/usr/bin/tbdr render lab/scene.c --size 32x32
quietly root/usr/bin/tbdr render root/usr/share/tbdr/examples/clouds.frag --size 32x32

# Its `tbdr run` finds its own driver, which lies nowhere that Vulkan's loader looks.
[ -x "$TBDR_BUILD_DIR/tests/vulkan_draw_frame" ] || exit 0
[ -z "$(find root -path '*vulkan/icd.d*')" ] || fail "the driver would be offered to every program"
quietly root/usr/bin/tbdr run --json run.json -- "$TBDR_BUILD_DIR/tests/vulkan_draw_frame" dont-care
[ "$(jq .dram.streams.attachment.write_bytes run.json)" = $((64 * 48 * 4)) ] || fail "the installed driver gave no bill"
