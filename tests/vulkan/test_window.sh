# A present reaches the program's window, whether or not the X server shares memory. The server keeps its screen in
# a file, whose last bytes are the pixel at the bottom right. vkcube's window begins at 100,100 and is grey at its edge.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need xvfb-run vkcube
need_plain_driver

cat >watch.sh <<'END'
"$TBDR" run -- vkcube --width 64 --height 64 >out 2>&1 &
until [ "$(tail -c 4 Xvfb_screen0 | od -An -N3 -tx1)" = " 33 33 33" ]; do
    kill -0 $! || exit 1
    sleep 0.1
done
kill $! && wait
END
for extension in +extension -extension; do
    cd "$(mktemp -d "$work/screen.XXXX")" # a server removes its file as it ends, which may be after the next begins
    xvfb-run -a -s "-screen 0 104x104x24 -fbdir $PWD $extension MIT-SHM" timeout 120 bash ../watch.sh ||
        fail "with $extension MIT-SHM the window never showed the picture: $(cat out)"
done
