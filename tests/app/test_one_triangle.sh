#!/usr/bin/env bash
# The bill that docs/how-a-tiler-works.md adds up by hand is the one that its example gets.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need jq
page=$TBDR_SOURCE_DIR/docs/how-a-tiler-works.md

render() { quietly "$TBDR" render "$TBDR_SOURCE_DIR/examples/one_triangle.c" --json bill.json "$@"; }

render
for stream in vertex parameter attachment; do
    row=$(jq -r --arg s "$stream" '.dram.streams[$s] | "| `\($s)` | \(.read_bytes) | \(.write_bytes) |"' bill.json)
    grep -qF "$row" "$page" || fail "the page lacks the row $row"
done
row=$(jq -r '.dram | "| Total | \(.read_bytes) | \(.write_bytes) |"' bill.json)
grep -qF "$row" "$page" || fail "the page lacks the row $row"

for options in "--ops main.color=load,store" "--ops main.depth=clear,store" "--samples 4"; do
    render $options
    row="| \`$options\` | $(jq '.dram.read_bytes + .dram.write_bytes' bill.json) |"
    sed -E 's/([0-9]),([0-9]{3})/\1\2/g' "$page" >page.md
    grep -qF -- "$row" page.md || fail "the page lacks the row $row"
done

# The web site draws the page's live figures from a frame file, which must be the same frame.
need glslangValidator
render -o c.png
quietly "$TBDR" render "$TBDR_SOURCE_DIR/docs/scenes/one-triangle.ini" -o text.png --json text.json
cmp -s c.png text.png || fail "the frame file draws another picture"
[ "$(jq -c .dram bill.json)" = "$(jq -c .dram text.json)" ] || fail "the frame file has another bill"
