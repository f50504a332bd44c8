# Overlays, captures, traces and pages through the command line, on the demo scenes.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need jq

small=(--size 96x54)
holds() { jq -e "$2" "$1" >/dev/null || fail "$1: expected $2"; }
png_size() { od -An -tu1 -j16 -N8 "$1" | awk '{ print $3 * 256 + $4 "x" $7 * 256 + $8 }'; }
is_sized() { [ "$(png_size "$1")" = "$2" ] || fail "$1 is $(png_size "$1"), not $2"; }

# Whatever is shown, the report is the same.
quietly "$TBDR" render deferred "${small[@]}" -o plain.png --json plain.json
for look in '--overlay lanes' '--overlay bytes --annotate' '--attachment main.normal' '--stop-at-tile 9'; do
    quietly "$TBDR" render deferred "${small[@]}" $look -o look.png --json look.json
    cmp -s plain.json look.json || fail "$look changed the report"
    cmp -s plain.png look.png && fail "$look did not change the picture"
done
for look in '--attachment MAIN.color' '--stop-at-tile 24' '--stop-at-tile 1e6 --arch imr' '--crop 0,0,96,54'; do
    quietly "$TBDR" render deferred "${small[@]}" $look -o look.png
    cmp -s plain.png look.png || fail "$look should give the plain picture"
done
quietly "$TBDR" render deferred "${small[@]}" --overlay mip --no-legend -o look.png && is_sized look.png 96x54
quietly "$TBDR" render msaa "${small[@]}" --crop 40,20,6,4 --zoom 32 -o look.png && is_sized look.png 192x128

# The legend as data. 96x54 is 6 x 4 tiles, and each of the first rows stores 16 x 16 x 4 bytes.
quietly "$TBDR" render overdraw "${small[@]}" --stop-at-tile 9 -o look.png --legend-json legend.json
holds legend.json '.overlay == null and (.stop | [.pass, .done, .count, .unit] == ["main", 9, 24, "tiles"] and
    .dram.streams.attachment.write_bytes == 9 * 1024)'
quietly "$TBDR" render overdraw "${small[@]}" --overlay shaded -o look.png --legend-json legend.json
holds legend.json '.stop == null and (.overlay | .summary == "5,184 fragments shaded, 1.00 a pixel" and
    (.entries | .[1].label == "1" and all(.color | test("^#[0-9a-f]{6}$"))))'

# Following the advice saves what it names.
quietly "$TBDR" render overdraw "${small[@]}" --ops main.depth=clear,store -o wasteful.png --json wasteful.json
quietly "$TBDR" render overdraw "${small[@]}" --ops main.depth=clear,discard -o mended.png --json mended.json
holds wasteful.json '[.advice[] | select(.id == "unused-store") | .saves_bytes] == [96 * 54 * 4]'
holds mended.json ".dram.write_bytes == $(jq .dram.write_bytes wasteful.json) - 96 * 54 * 4 and
    all(.advice[]; .id != \"unused-store\")"
cmp -s wasteful.png mended.png || fail "following the advice changed the picture"

# A history buffer is read by the next frame, alone or in a sequence.
history=("$TBDR" render "$TBDR_SOURCE_DIR/assets/frames/deferred-history.ini" "${small[@]}")
quietly "${history[@]}" --json alone.json
quietly "${history[@]}" --frames 0:1 --json 'sequence%d.json'
holds alone.json 'all(.advice[]; .id != "unused-store")'
cmp -s alone.json sequence0.json || fail "a frame's report differs in a sequence"

quietly "$TBDR" trace overdraw "${small[@]}" --set layers=3 --set order=far-first --pixel 40,20 --json pixel.json
holds pixel.json '[.passes[0].fragments[].fate] == ["hidden", "hidden", "visible"] and (.passes[0].groups | length) == 1'
quietly "$TBDR" trace overdraw "${small[@]}" --set layers=3 --set order=near-first --pixel 40,20 --json pixel.json
holds pixel.json '[.passes[0].fragments[].fate] == ["visible", "failed-depth", "failed-depth"]'
quietly "$TBDR" trace divergence "${small[@]}" --lines --json lines.json
quietly "$TBDR" render divergence "${small[@]}" --json frame.json
holds lines.json "([.lines[].used_slots] | add) == $(jq '[.passes[].lanes[].used_slots] | add' frame.json)"

# Compute passes have traces, occupancy and pages too.
quietly "$TBDR" trace stride "${small[@]}" --set count=4096 --pixel 40,20 --json pixel.json
holds pixel.json '.passes[0].kind == "compute" and .passes[0].groups[0].issued > 0'
quietly "$TBDR" report stride "${small[@]}" --set count=4096 -o page.html --json frame.json
holds frame.json '.passes[0].models.occupancy.occupancy > 0'
grep -q occupancy page.html || fail "the page of a compute scene has no occupancy"

quietly "$TBDR" render vector "${small[@]}" --overlay instructions --no-legend -o look.png && is_sized look.png 96x64
quietly "$TBDR" report vector "${small[@]}" -o page.html
grep -q 'DRAM bytes a workgroup' page.html || fail "the page of a compute scene has no overlays"

# Lights added over a G-buffer are the point of their pass.
quietly "$TBDR" render deferred "${small[@]}" --set gbuffer=memory --json frame.json
holds frame.json '[.advice[].id] == ["mergeable-passes"]'

# The page is the same on any number of threads, and refers to nothing outside itself.
quietly "$TBDR" report deferred "${small[@]}" --threads 1 -o one.html
quietly "$TBDR" report deferred "${small[@]}" --threads 3 -o three.html
cmp -s one.html three.html || fail "the page depends on the thread count"
grep -Eo '(src|href)="[^"]{0,5}' one.html | grep -v '"data:' && fail "the page fetches something"

while IFS='|' read -r expected wrong; do
    "$TBDR" $wrong "${small[@]}" 2>said.txt >/dev/null && status=0 || status=$?
    [ $status = 2 ] && grep -qF -- "$expected" said.txt || fail "$wrong gave status $status and: $(cat said.txt)"
done <<'END'
overdraw|render overdraw --overlay heat -o no.png
main.depth|render overdraw --attachment main.normal -o no.png
main|render overdraw --overlay tiles --pass shadow -o no.png
lanes, instructions, bytes|render vector --overlay overdraw -o no.png
-o FILE.png|render overdraw --overlay tiles
only one|render overdraw --overlay tiles --stop-at-tile 3 -o no.png
96x54|render overdraw --crop 90,0,10,10 -o no.png
X,Y,W,H|render overdraw --crop 1,2,3 -o no.png
--crop|render overdraw --zoom 256 -o no.png
96x54|trace overdraw --pixel 96,0
X,Y|trace overdraw --pixel 4
--pixel|trace overdraw
dark|report overdraw --theme sepia -o no.html
END
[ ! -e no.png ] && [ ! -e no.html ] || fail "a refused command left a file"
