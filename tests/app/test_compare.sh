#!/usr/bin/env bash
# compare and diff.
source "$TBDR_SOURCE_DIR/tests/app/support/checks.sh"

# The load and store table, from one command. An attachment is 2220 x 1080 x 4 = 9,590,400 bytes.
"$TBDR" compare loadstore --size 2220x1080 --warmup 0 --json table.json --csv table.csv \
    --case "Both loaded and stored: --ops main.color=load,store --ops main.depth=load,store" \
    --case "Colour cleared: --ops main.color=clear,store --ops main.depth=load,store" \
    --case "Depth dropped: --ops main.color=load,store --ops main.depth=clear,discard" \
    --case "=Both, \"mended\": --ops main.color=clear,store --ops main.depth=clear,discard" >table.txt
rates=$(awk '/^Stream: attachment/ {rows = 4; next} rows-- > 0 {printf "%s %s; ", $(NF - 1), $NF}' table.txt)
[[ $rates == "1097.5 1097.5; 548.8 1097.5; 548.8 548.8; 0.0 548.8; " ]] || fail "the table has: $rates"
holds table.json '[.variants[].report.dram.streams.attachment[] / 9590400] == [2, 2, 1, 2, 1, 1, 0, 1]'
says table.csv "\"'=Both, \"\"mended\"\"\","

# Several --vary make a grid, over a scene parameter and an option. A variant is what render draws.
"$TBDR" compare overdraw --size 40x24 --set layers=8 --vary order=far-first,near-first --vary arch=tbdr,tbr \
    --json - >grid.json
holds grid.json '[.variants[].label] == ["order=far-first arch=tbdr", "order=far-first arch=tbr",
    "order=near-first arch=tbdr", "order=near-first arch=tbr"]'
holds grid.json '[.variants[].report.passes[0].fragments.shaded / 960] == [1, 8, 1, 1]'
holds grid.json 'all(.variants[]; .same_picture)'
report far overdraw --size 40x24 --set layers=8 --set order=far-first --arch tbr
holds grid.json ".variants[1].report == $(jq -c 'del(.advice)' far.json)"

# An attachment's op or format, and a key of the profile.
"$TBDR" compare loadstore --size 40x24 --ops main.color=clear,store --vary main.color.store=store,discard \
    --vary l2_bytes=512KiB --vary main.depth.format=depth16unorm --json - >ops.json
holds ops.json '.variants[1] | .change_bytes == -3840 and .same_picture == false and .differing_pixels > 0'
refuses 2 "l2_bytes" compare overdraw --size 8x8 --vary nothing=1,2
refuses 2 "near-first" compare overdraw --size 8x8 --vary order=far-first,sideways
refuses 2 "--vary" compare overdraw

# diff finds a change under its pass and attachment, and reads a report however it was saved.
report before loadstore --size 40x24 --ops main.depth=clear,store
report after loadstore --size 40x24 --ops main.depth=clear,discard
"$TBDR" diff before.json after.json --json diff.json --csv diff.csv >diff.txt
holds diff.json '.change_bytes == -3840 and .same == false'
says diff.csv "passes.main.attachments.depth.write_bytes,3840,0,-3840"
says diff.txt "passes.main.attachments.depth.store"
jq -cS . before.json | iconv -f UTF-8 -t UTF-16 >saved.json
"$TBDR" diff before.json saved.json --json - >same.json 2>err.txt
holds same.json '.same and .changes == []'
[[ ! -s err.txt ]] || fail "a needless warning"
jq '.model_version += 1' before.json >newer.json
refuses 0 "model versions differ" diff before.json newer.json
head -c 300 before.json >cut.json
refuses 1 "cut.json:" diff before.json cut.json
refuses 1 "not a report" diff before.json grid.json
