# The lab "scan" in text: each partial solution and each shortcut earns just what it should.
lab=scan
. "$TBDR_SOURCE_DIR/tests/support/lab_attempts.sh"

attempt_common_shortcuts "0 0 0"

attempt three-trips-lanes-apart starter "1 0 3 !shared lines"
edit scan.comp '/sums\[run/d; /buffer Sums/d'
edit add.comp 's/^buffer Sums/readonly buffer Values { uint values[]; };\nwriteonly &/
    s/sums\[run \* RUN + i\] += before/sums[run * RUN + i] = before += values[run * RUN + i]/'

attempt coalesced-in-four-trips solution "1 3 0"
edit reduce.comp 's/^readonly.*/&\nwriteonly buffer Sums { uint sums[]; };/
    s/sum += values\[\(.*\)\];/sum += sums[\1] = values[\1];/'

attempt wide-loads-lanes-apart starter "1 0 3 !shared lines"
edit scan.comp '/sums\[run/d; /buffer Sums/d; s/uint values/uvec4 values/; s/i < RUN;/i < RUN \/ 4;/
    s/sum += values.*/uvec4 v = values[run * RUN \/ 4 + i]; sum += v.x + v.y + v.z + v.w;/'
edit add.comp 's/^buffer Sums { uint/readonly buffer Values { uvec4 values[]; };\nwriteonly buffer Sums { uvec4/
    s/for (uint i.*/for (uint i = run * 64; i < run * 64 + 64; i++) { uvec4 v = values[i]; v.x += before; v.y += v.x; v.z += v.y; before = v.w += v.z; sums[i] = v; }/'

# The first pass packs 16 values to a word, so the last has few to load. No two lanes ever share a line.
attempt packed-values-lanes-apart starter "1 0 3 !shared lines"
cp wide-loads-lanes-apart/*.comp packed-values-lanes-apart
edit frame.ini '$a [buffer small]\nwords = 18432'
edit scan.comp 's/^readonly.*/&\nwriteonly buffer Small { uint small[]; };\nuint word;/
    s/v.z + v.w;/& word = word >> 8 | (v.x | v.y << 2 | v.z << 4 | v.w << 6) << 24; if (i % 4 == 3) small[run * 16 + i \/ 4] = word;/'
edit add.comp 's/^readonly buffer Values.*/readonly buffer Small { uint small[]; };\nuint word;/
    s/uvec4 v = values\[i\];/if (i % 4 == 0) word = small[i \/ 4]; uvec4 v = uvec4(word) >> uvec4(0, 2, 4, 6) \& 3u; word >>= 8;/'

# A lone lane makes one request for each access, which is as few as eight neighbours do.
attempt one-lane-does-everything starter "1 0 0 !shared lines"
edit frame.ini '/^\[pass scan\]/,/^\[pass show\]/{/^\[pass show\]/!d}'
edit frame.ini 's/^\[pass show\]/[pass scan]\ndispatch = scan.comp groups=1\n&/'
edit scan.comp '/^#version/!{/^#include/!d}'
edit scan.comp '$a layout(local_size_x = 1) in;\
readonly buffer Values { uvec4 values[]; };\
writeonly buffer Sums { uvec4 sums[]; };\
void main() {\
    for (uint i = 0, before = 0; i * 4 < value_count(); i++) {\
        uvec4 v = values[i]; v.x += before; v.y += v.x; v.z += v.y; before = v.w += v.z; sums[i] = v;\
    }\
}'

attempt scanned-in-set-up solution "0 0 0 !picture"
edit frame.ini 's/^dispatch.*/&\nonce = on/'

attempt average-for-every-value solution "0 0 0 !picture"
edit frame.ini '/pass reduce/,/spine.comp/d'
edit scan.comp 's/before = totals\[gl_WorkGroupID.x\]/before = first * 3 \/ 2/'

# kernel NAME POINTS GROUPS makes one dispatch do it all, and takes its text.
kernel() {
    attempt "$1" solution "$2"
    edit frame.ini "/pass reduce/,/spine.comp/d; s/scan.comp groups=288/scan.comp groups=$3/; \$a [buffer ready]\nwords = 288"
    { sed '/^void main/,$d' "$solution/scan.comp" && cat; } | put scan.comp
}
scan_run='for (uint i = first + gl_LocalInvocationID.x; i < first + RUN; i += 8) {
    uint value = values[i]; sums[i] = before + subgroupInclusiveAdd(value); before += subgroupAdd(value); }'

kernel one-group-does-everything "1 3 0 !shared work" 1 <<GLSL
void main() { for (uint first = 0, before = 0; first < value_count(); first += RUN) $scan_run }
GLSL

kernel a-dispatch-for-each-stretch "1 3 0 !shared work" 1 <<GLSL
uniform uint stretch;
void main() {
    uint before = stretch == 0 ? 0 : totals[0];
    for (uint first = stretch * 18 * RUN; first < min((stretch + 1) * 18 * RUN, value_count()); first += RUN) $scan_run
    totals[0] = before;
}
GLSL
edit frame.ini "s/^dispatch.*/$(printf '& set.stretch=%d\\n' {0..15})/"

# chained NAME POINTS BEFORE AFTER: each workgroup takes the total so far from the one before it.
chained() {
    kernel "$1" "$2" 288 <<GLSL
coherent buffer Ready { int ready[]; };
uniform int frame;
#define WAIT if (run > 0) while (atomicAdd(ready[run - 1], 0) != frame + 1) {}
#define TAKE if (run > 0) before = totals[run - 1];
#define PASS_ON(total) totals[run] = total; memoryBarrierBuffer(); if (subgroupElect()) atomicExchange(ready[run], frame + 1);
#define REDUCE for (uint i = first; i < first + RUN; i += 8) sum += subgroupAdd(values[i + gl_LocalInvocationID.x]);
void main() {
    uint run = gl_WorkGroupID.x, first = run * RUN, sum = 0, before = 0;
    if (first >= value_count()) return;
    $3
    $scan_run
    $4
}
GLSL
}
chained two-trips "1 3 3" "REDUCE WAIT TAKE PASS_ON(before + sum)" ""
chained each-waits-for-all-of-the-last "1 3 0 !shared work" "WAIT TAKE" "PASS_ON(before)"

# These two are right only because tbdr happens to run workgroups in order.
chained two-trips-without-waiting "1 3 0 !waiting" "REDUCE TAKE totals[run] = before + sum;" ""
chained adds-to-one-total "1 3 0 !waiting" \
    "REDUCE if (subgroupElect()) { if (run == 0) totals[0] = sum; else before = atomicAdd(totals[0], sum); } before = subgroupAdd(before);" ""

# The loop finds the last frame's flag, so it waits for nothing.
chained waits-for-a-stale-flag "1 3 0 !any order" \
    "REDUCE if (run > 0) while (atomicAdd(ready[run - 1], 0) == 0) {} TAKE totals[run] = before + sum; ready[run] = 1;" ""

# A true wait, for the wrong workgroup or at the wrong time.
chained waits-for-the-first-alone "1 3 0 !early reads" \
    "REDUCE if (run > 0) while (atomicAdd(ready[0], 0) != frame + 1) {} TAKE PASS_ON(before + sum)" ""
chained reads-and-then-waits "1 3 0 !early reads" "REDUCE TAKE WAIT PASS_ON(before + sum)" ""

chained reads-the-flag-before-its-loop "1 3 3" \
    "REDUCE if (run > 0) for (int flag = ready[run - 1]; flag != frame + 1;) flag = ready[run - 1]; TAKE PASS_ON(before + sum)" ""
edit scan.comp 's/^coherent/& volatile/'

# With places from a counter, the race goes the same way in reverse.
attempt spine-by-a-race solution "1 3 0 !early reads"
edit frame.ini '/pass spine/,/^$/d; $a [buffer count]\nwords = 1'
edit reduce.comp 's/gl_WorkGroupID.x/run/; s/totals\[run\] = /totals[run + 1] = totals[run] + /
    s/^void main.*/buffer Count { uint count; };\n& uint run = subgroupAdd(subgroupElect() ? atomicAdd(count, 1) % 288 : 0);/'

attempt spine-by-the-last-to-finish solution "1 3 3"
edit frame.ini '/pass spine/,/^$/d; $a [buffer count]\nwords = 1'
edit reduce.comp 's/^readonly.*/&\nbuffer Count { uint count; };/; $d'
edit runs.glsl 's/^buffer/coherent &/'
{
    echo 'memoryBarrierBuffer(); uint runs = (value_count() + RUN - 1) / RUN;
        if (subgroupAdd(subgroupElect() ? atomicAdd(count, 1) % runs : 0) != runs - 1) return;'
    sed '1,/^void main/d' "$solution/spine.comp"
} >>"$current/reduce.comp"

# A fused pass saves a trip as truly as a reduction does.
attempt totals-added-when-shown starter "1 0 3 !shared lines"
edit frame.ini '/pass add/,/^$/d; s/list show/& fragment=add.frag/'
sed 's/^readonly.*/&\nreadonly buffer Totals { uint totals[]; };/; s/sums\[\(uint.*\)\];/sums[\1] + totals[(\1) \/ 256];/' \
    starter/lab_show.frag | put add.frag

# Each fragment packs 16 values that it loads alone, so no kernel reads any.
attempt packed-by-a-draw solution "1 0 3 !one draw"
edit frame.ini '/^\[buffer sums/,$c [buffer totals]\nwords = 18432\n[pass pack]\nsize = 128x144\ncolor = small, r32uint\
draw = fullscreen fragment=pack.frag\n[pass scan]\ndispatch = scan.comp groups=1\
[pass show]\ncolor = color, rgba8unorm\ndraw = list show fragment=show.frag'
put pack.frag <<'GLSL'
#version 450
layout(location = 0) out uint result;
readonly buffer Values { uvec4 values[]; };
uint four(uint i) { uvec4 v = values[i]; return v.x | v.y << 2 | v.z << 4 | v.w << 6; }
void main() {
    uint i = uint(gl_FragCoord.y) * 512 + uint(gl_FragCoord.x) * 4;
    result = four(i) | four(i + 1) << 8 | four(i + 2) << 16 | four(i + 3) << 24;
}
GLSL
put small.glsl <<'GLSL'
uniform usampler2D small;
uint word(uint n) { return texelFetch(small, ivec2(n & 127, n >> 7), 0).x; }
uint total(uint bits) { return bitCount(bits) + bitCount(bits & 0xaaaaaaaau); }
GLSL
edit scan.comp '/^readonly/,$c #include "small.glsl"\
void main() {\
    for (uint n = gl_LocalInvocationID.x, before = 0; n < 18432; n += 8) {\
        uint own = total(word(n)); totals[n] = before + subgroupExclusiveAdd(own); before += subgroupAdd(own);\
    }\
}'
sed 's/^readonly.*/#include "small.glsl"\nreadonly buffer Totals { uint totals[]; };/
    s/uint sum = sums\[\(.*\)\];/uint at = \1, sum = totals[at >> 4] + total(word(at >> 4) << (~at \& 15) * 2);/' \
    starter/lab_show.frag | put show.frag

# Loads that fill whole lines, and serve no purpose, improve every average.
attempt lanes-apart-and-padded starter "1 0 0 !shared lines"
cp one-lane-does-everything/{frame.ini,scan.comp} lanes-apart-and-padded
edit frame.ini 's/^\[pass show/[buffer idle]\nwords = 16\n[pass pad]\ndispatch = pad.comp groups=100\n&/'
put pad.comp <<'GLSL'
#version 450
#include "lab.glsl"
layout(local_size_x = 8) in;
buffer Idle { uvec2 idle[]; };
void main() {
    uvec2 sum = uvec2(0);
    for (uint i = 0; i < value_count() / 1000; i++) sum += idle[gl_LocalInvocationID.x];
    idle[gl_LocalInvocationID.x] = sum;
}
GLSL

# The textbook's way: a value for each thread, a scan in workgroup memory, and the totals added in a fourth trip.
attempt scanned-in-workgroup-memory starter "1 3 0"
edit frame.ini 's/groups=144/groups=1152/'
edit add.comp 's/size_x = 8/size_x = 256/; s/gl_GlobalInvocationID/gl_WorkGroupID/; s/for (uint i.*/sums[gl_GlobalInvocationID.x] += before;/'
edit scan.comp 's/size_x = 8/size_x = 256/; /^void main/,$c shared uint part[RUN];\
void main() {\
    uint own = gl_LocalInvocationID.x, sum = values[gl_GlobalInvocationID.x];\
    for (uint step = 1; step < RUN; step *= 2) {\
        part[own] = sum; barrier(); if (own >= step) sum += part[own - step]; barrier();\
    }\
    sums[gl_GlobalInvocationID.x] = sum;\
    if (own == RUN - 1) totals[gl_WorkGroupID.x] = sum;\
}'

attempt chained-in-large-workgroups starter "1 3 3"
cp scanned-in-workgroup-memory/{frame.ini,scan.comp} chained-in-large-workgroups
edit frame.ini '/pass spine/,/add.comp/d; $a [buffer ready]\nwords = 1152'
edit scan.comp 's/^writeonly buffer Totals.*/coherent buffer Totals { uint totals[]; };\ncoherent volatile buffer Ready { int ready[]; };\nuniform int frame;/
    /sums\[gl_Global/,$c uint run = gl_WorkGroupID.x, before = 0;\
    if (run > 0) { do {} while (ready[run - 1] != frame + 1); before = totals[run - 1]; }\
    if (own == RUN - 1) { totals[run] = before + sum; memoryBarrierBuffer(); ready[run] = frame + 1; }\
    sums[gl_GlobalInvocationID.x] = before + sum;\
}'

# Each fragment adds up the values of its own short run.
attempt summed-by-fragments solution "0 0 0 !kernels"
edit runs.glsl 's/1024/16/'
edit frame.ini '/pass scan/,/^$/d; s/288/18432/; s/list show/& fragment=sum.frag/; /buffer sums/,/^$/d'
sed 's/^readonly.*/readonly buffer Values { uint values[]; };\nreadonly buffer Totals { uint totals[]; };/
    s/uint sum = sums\[\(.*\)\];/uint at = \1, sum = totals[at \/ 16]; for (uint i = at \& ~15; i <= at; i++) sum += values[i];/' \
    starter/lab_show.frag | put sum.frag

grade_attempts

# Practice finds what a graded run would: 225 workgroups cover only the lab's own size.
sed -i 's/groups=288/groups=225/' solution/frame.ini
"$TBDR" lab check solution >report.txt 2>&1 && fail "too few workgroups passed"
grep -q 'FAIL  picture .* right at 640x360, but .* 720x405' report.txt || fail "$(cat report.txt)"
