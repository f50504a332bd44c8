# A lecturer's own lab, all in text, and the rules that a submission in text is held to.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need jq glslangValidator

mkdir -p tint/solution class
cat >tint/lab.ini <<'INI'
[lab]
format = 2
size = 32x16
work = 100000
[budget traffic]
measure = dram.streams.attachment
at_most = 4 * pixels
points = 4
[budget set-up]
measure = setup.instructions
at_most = 0
required = yes
points = 0
INI
printf '[buffer tint]\ntype = float\nnumbers = 0..1, 0..1, 0..1, 1\nreseed = on\n' >tint/inputs.ini
echo 'readonly buffer Tint { vec4 tint; };' >tint/lab.glsl
cat >tint/tint.frag <<'GLSL'
#version 450
#include "lab.glsl"
layout(location = 0) out vec4 result;
void main() { result = tint; }
GLSL
cat >tint/frame.ini <<'INI'
[frame]
lab-inputs = inputs.ini
[pass main]
color = color
depth = z
draw = fullscreen fragment=tint.frag
INI
cp tint/tint.frag tint/solution
cp tint/lab.glsl tint/solution/secret.glsl

# submit NAME SED_SCRIPT: a solution, with its frame file edited further.
submit() {
    quietly "$TBDR" lab new ./tint "class/$1"
    sed -e '/^depth/d' -e "$2" tint/frame.ini >"class/$1/frame.ini"
}
submit good ''
submit starter '$a depth = z'
submit saved-on-windows '1s/^/\xef\xbb\xbf/; s/$/\r/'
submit no-inputs-line '/lab-inputs/d'
submit changed-inputs 's/= inputs.ini/= mine.ini/'
echo nonsense | tee class/changed-inputs/{mine.ini,inputs.ini,lab.glsl} >/dev/null
submit with-c ''
echo '#error never compiled' >class/with-c/scene.c
submit own-numbers '$a [buffer table]\nnumbers = 1, 2, 3'
submit own-image '$a [texture table]\nfile = table.png'
submit own-mesh '$a [mesh table]\nshape = box'
submit own-model '$a draw = model /no/such/model.obj'
submit same-name '$a [buffer tint]\nwords = 4'
submit binary 's/tint.frag/tint.spv/'
submit chart 's/^lab-inputs.*/&\npresent = tint/'
submit unresolved '$a samples = 4'
submit writes-input '$a [pass change]\ndispatch = change.comp groups=1'
printf '#version 450\nlayout(local_size_x = 1) in;\nbuffer Tint { vec4 tint; };\nvoid main() { tint *= 0; }\n' \
    >class/writes-input/change.comp
submit stores-input ''
printf '#version 450\nbuffer Tint { vec4 tint; };\nlayout(location = 0) out vec4 c;\nvoid main() { c = tint *= 0; }\n' \
    >class/stores-input/tint.frag
submit includes-solution ''
sed -i "s|lab.glsl|$PWD/tint/solution/secret.glsl|" class/includes-solution/tint.frag
submit includes-all ''
printf '#version 450\n#include "%s"\n' "$PWD/tint/solution/tint.frag" >class/includes-all/tint.frag
submit includes-all-renamed 's/tint.frag/mine.frag/'
mv class/includes-all-renamed/{tint.frag,unused.txt}
cp class/includes-all/tint.frag class/includes-all-renamed/mine.frag
submit includes-neighbour ''
sed -i 's|lab.glsl|../good/lab.glsl|' class/includes-neighbour/tint.frag
submit links-solution ''
ln -sf "$PWD/tint/solution/tint.frag" class/links-solution/tint.frag
submit reads-seed ''
sed -i 's/^void main.*/uniform uint seed;\nvoid main() { result = seed == 0 ? tint : vec4(0); }/' class/reads-seed/tint.frag
# A range of its own picks the same under every seed, so it tells nothing of the lab's.
submit reads-a-range 's/^draw = .*/& set.pick=0..1/'
sed -i 's/^void main.*/uniform float pick;\nvoid main() { result = vec4(pick); }/' class/reads-a-range/tint.frag
for seed in 1 2; do quietly "$TBDR" render class/reads-a-range/frame.ini --size 8x8 --seed $seed -o range-$seed.png; done
cmp -s range-1.png range-2.png || fail "a submission's range follows the seed"
submit grinds-in-depth 's/^\[pass main/[pass deep]\nsize = 512x512\ndepth = deep\ndraw = vertices 3 vertex=cover.vert copies=4\n&/'
printf '#version 450\nvoid main() { gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0, 1); }\n' \
    >class/grinds-in-depth/cover.vert
submit works-in-set-up '$a [pass ahead]\nonce = on\ncolor = ahead\ndraw = fullscreen fragment=tint.frag'
# grind NAME TRIPS SED_SCRIPT
grind() {
    submit "$1" "$3"
    sed -i "s/result = tint;/float x = tint.x; for (int i = 0; i < $2; i++) x = sin(x); result = max(tint, x - 1);/" \
        "class/$1/tint.frag"
}
# This would take hours, though each run of its shader is within a shader's own limits.
grind grinds 100000 's/^color = .*/&\nsize = 2048x2048/; s/^draw = .*/& copies=100 blend=add/'
# The picture has 50 to 90 groups, and each takes 3 instructions a trip: no pass is over the limit, but the frame is.
grind grinds-by-turns 300 '$a [pass second]\ncolor = color\ndraw = fullscreen fragment=tint.frag\n[pass third]\ncolor = color\ndraw = fullscreen fragment=tint.frag'
submit grinds-in-a-kernel '$a [buffer out]\nwords = 1\n[pass more]\ndispatch = grind.comp groups=60000x100\n[frame]\npresent = color'
printf '#version 450\nlayout(local_size_x = 8) in;\nbuffer Out { float x; };\nvoid main() { for (int i = 0; i < 9999; i++) x = sin(x); }\n' \
    >class/grinds-in-a-kernel/grind.comp

"$TBDR" lab check class/* --lab ./tint --seed 7 --csv grades.csv --json grades.json >report.txt 2>&1 || true

# earned NAME SCORE [TEXT]
earned() {
    jq -e --arg name "$1" --argjson score "$2" --arg text "${3:-}" '.submissions[] | select(.student == $name)
        | .verified and .score == $score and any(.tests[].output; contains($text))' grades.json >/dev/null ||
        fail "$1 should earn $2 and be told \"${3:-}\": $(cat report.txt)"
}
for name in good saved-on-windows no-inputs-line changed-inputs with-c reads-seed; do earned $name 5; done
earned starter 1 "tbdr render frame.ini --size"
earned own-numbers 0 "frame.ini:6: a lab's submission cannot have data of its own"
earned own-image 0 "cannot have data of its own"
earned own-mesh 0 "cannot have a mesh of its own"
earned own-model 0 "cannot have geometry of its own"
earned same-name 0 "the lab's inputs have a buffer \"tint\""
earned binary 0 "name the GLSL"
earned chart 0 "must be drawn"
earned unresolved 0 "has 4 samples"
earned writes-input 0 "can only be read"
earned stores-input 0 "can only be read"
earned includes-solution 0 "leads outside"
earned includes-all 0 "leads outside"
earned includes-all-renamed 0 "leads outside"
earned includes-neighbour 0 "is not found"
earned links-solution 0 "is a link"
earned works-in-set-up 0 'no points until "set-up" passes'
earned grinds 0 "stopped at its limit on work"
earned grinds-in-a-kernel 0 "stopped at its limit on work"
earned grinds-in-depth 0 "over the lab's limit"
earned grinds-by-turns 0 "over the lab's limit of 100,000 instructions"

# bake NAME SEED FIRST_FRAME: a shader that holds the colours of those frames, and never reads the lab's input.
bake() {
    local frame colors=''
    submit "$1" ''
    for frame in $3 $(($3 + 37)) $(($3 + 74)); do
        quietly "$TBDR" render class/good/frame.ini --seed "$2" --frame $frame --buffer tint --buffer-file tint.txt
        colors="$colors frame == $frame ? vec4($(paste -sd, tint.txt)) :"
    done
    sed -i "s/^void main.*/uniform int frame;\nvoid main() { result = $colors vec4(0); }/" "class/$1/tint.frag"
}
# regrade NAME OPTION...
regrade() { "$TBDR" lab check "class/$1" --lab ./tint "${@:2}" --json grades.json >report.txt 2>&1 || true; }

# The frames of practice are in no graded run, even with no --seed. The seed that it picks gives its grades again.
bake baked 0 0
regrade baked
earned baked 5
regrade baked --csv picked.csv
earned baked 0 "wrong in frame"
"$TBDR" lab check class/baked --lab ./tint --csv picked.csv >report.txt 2>&1 || true
regrade baked --csv again.csv --seed "$(sed -n 's/.*again, give --seed //p' report.txt)"
cmp -s picked.csv again.csv || fail "a regrade differs: $(cat picked.csv again.csv)"

# Nor do the frames that a failure names come again in the next attempt.
regrade baked --seed 7
bake_again=$(jq -r '.submissions[0] | "\(.scene_seed) \(.tests[0].output | capture("in frame (?<n>[0-9]+)").n)"' grades.json)
rm -r class/baked
bake baked $bake_again
regrade baked --seed 7
earned baked 0 "wrong in frame"

# A student meets the same rules before handing in.
quietly "$TBDR" render class/good/frame.ini --size 32x16
"$TBDR" render class/own-numbers/frame.ini 2>error.txt && fail "a submission uploaded data"
grep -q "cannot have data of its own" error.txt || fail "$(cat error.txt)"

"$TBDR" lab new ./tint in-c --language c 2>error.txt && fail "a lab in text gave a starter in C"
grep -q "has no scene.c" error.txt || fail "$(cat error.txt)"

# A condition names the budget whose points depend on it.
cp -R tint strict
printf '[budget no draws]\nmeasure = draws.submitted\nat_most = 0\npoints = 0\nrequired_for = trafic\n' >>strict/lab.ini
"$TBDR" lab check class/good --lab strict 2>error.txt && fail "a condition named no budget"
grep -q 'no budget has that name' error.txt || fail "$(cat error.txt)"
sed -i 's/trafic/Traffic/' strict/lab.ini
"$TBDR" lab check class/good --lab strict --json grades.json >report.txt 2>&1 || true
earned good 1 'no points until "no draws" passes'

# A lab that is enlarged past its buffers grades nobody.
for lab in scan occupancy; do
    quietly "$TBDR" lab new $lab large-$lab --lecturer
    sed -i '/^size/d; s/^format.*/&\nsize = 700x400/' large-$lab/lab.ini
    "$TBDR" lab check class/good --lab large-$lab --csv large.csv >error.txt 2>&1 && fail "$lab was enlarged"
    grep -q "may be 788x450" error.txt && [ ! -e large.csv ] || fail "$(cat error.txt)"
done
