#!/usr/bin/env bash
# The bill and the comparison show what tells compute methods apart.
source "$TBDR_SOURCE_DIR/tests/app/support/checks.sh"

# 64 x 64 words are 512 groups' worth, and each column that a group reads costs 7 extra turns.
"$TBDR" render transpose --size 16x16 --set columns=64 --set rows=64 --set method=shared >bill.txt
grep -Eq '^  transpose +[0-9,]+ +1\.00 +50\.0% +3,584 +4 +0$' bill.txt || fail "the bill has: $(cat bill.txt)"
"$TBDR" report transpose --size 16x16 --set columns=64 --set rows=64 --set method=shared -o page.html >/dev/null
says page.html "<td>1.00</td><td>50.0%</td><td>3,584</td>"

# A pass of points is not described by its few triangles.
"$TBDR" render particles --size 16x16 --set count=100 --graph-svg graph.svg >/dev/null
says graph.svg " primitives"

"$TBDR" compare vector --size 64x32 --set shapes=10 --vary method=naive,tiled >table.txt
says table.txt "lines an access"
tests=$(awk '/^Scene +bounding_box_tests/ {rows = 2; next} rows-- > 0 {printf "%s ", $NF}' table.txt)
[[ $tests == "20,480 80 " ]] || fail "the comparison has: $(cat table.txt)"
