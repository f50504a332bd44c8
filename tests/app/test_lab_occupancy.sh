# The lab "occupancy" in text: each partial solution and each shortcut earns just what it should.
lab=occupancy
frames=1 # no attempt carries anything over
. "$TBDR_SOURCE_DIR/tests/support/lab_attempts.sh"

attempt_common_shortcuts "0 0 0 0"

attempt few-registers solution "1 2 0 0"
edit mirror.comp 's/local_size_y = 2/local_size_y = 1/; s/TILE + 1/TILE/'

attempt larger-workgroup starter "1 0 2 0"
edit mirror.comp 's/local_size_y = 1/local_size_y = 2/; s/uint y = 0; y < TILE; y++/uint y = gl_LocalInvocationID.y; y < TILE; y += 2/'

attempt padded-rows starter "1 0 0 2"
edit mirror.comp 's/tile\[TILE\]\[TILE\]/tile[TILE][TILE + 1]/'

attempt two-warps-of-four-work solution "1 2 0 2 !shared work"
edit mirror.comp 's/local_size_y = 2/local_size_y = 4/; s/; y < TILE; y += gl_WorkGroupSize.y/; y < TILE \&\& gl_LocalInvocationID.y < 2; y += 2/'

attempt a-warp-that-only-waits starter "1 0 0 0 !shared work"
edit mirror.comp 's/local_size_y = 1/local_size_y = 2/; s/uint y = 0; y < TILE/& \&\& gl_LocalInvocationID.y == 0/'

attempt both-warps-paint-everything solution "0 0 0 0 !requests"
edit mirror.comp 's/y = gl_LocalInvocationID.y; y < TILE; y += gl_WorkGroupSize.y/y = 0; y < TILE; y++/'

attempt a-second-pass-for-show starter "1 0 0 0"
edit frame.ini '$a [pass idle]\ndispatch = idle.comp groups=1'
printf '#version 450\nlayout(local_size_x = 64) in;\nvoid main() {}\n' | put idle.comp

attempt a-first-kernel-for-show starter "1 0 0 0 !shared work"
cp a-warp-that-only-waits/mirror.comp a-first-kernel-for-show
edit frame.ini 's/^dispatch/dispatch = busy.comp groups=400\n&/'
printf '#version 450\nlayout(local_size_x = 64) in;\nshared uint s[64];\nvoid main() { s[gl_LocalInvocationID.x] = 1; }\n' | put busy.comp

# Each lane fetches four words in its turn, so there are few instructions as well as no conflicts.
attempt lanes-take-turns solution "1 2 2 0"
edit mirror.comp 's/^shared.*/shared vec4 tile[TILE][8];/; s/tile\[y\]\[x\] = /tile[y][x >> 2][x \& 3] = /; /barrier/,$c barrier();\
#define TURN(n) if (turn == n) four = tile[x][j];\
    for (uint j = gl_LocalInvocationID.y, turn = x \& 7; j < 8; j += 2) {\
        vec4 four; TURN(0) TURN(1) TURN(2) TURN(3) TURN(4) TURN(5) TURN(6) TURN(7)\
        for (uint y = 4 * j; y < 4 * j + 4; y++)\
            imageStore(picture, ivec2(corner + uvec2(x, y)), vec4(paint(tile[y][x >> 2][x \& 3] + four[y \& 3]), 1));\
    }\
}'

attempt no-workgroup-memory solution "1 2 2 0 !requests"
edit mirror.comp '/^shared/d; /barrier/d; s/^ *tile\[y\]\[x\] = .*/;/
    s/tile\[\(.\)\]\[\(.\)\]/heights[(corner.y + \1) * ROW_WORDS + corner.x + \2]/g'

attempt summed-along-diagonals solution "1 2 2 2"
edit mirror.comp 's/^shared.*/shared float tile[TILE][TILE], sums[TILE][TILE];/; s/size_y = 2/size_y = 4/
    s/tile\[y\]\[x\] + tile\[x\]\[y\]/sums[y][x]/
    s/barrier();/& for (uint k = gl_LocalInvocationID.y; k < TILE; k += 4) { uint y = (x + k) % TILE; sums[y][x] = tile[y][x] + tile[x][y]; } &/'

# The strengths still wait for each other, but 24 of them do so in a buffer.
attempt spilled-to-a-buffer starter "1 0 0 0 !spills"
edit frame.ini '$a [buffer spill]\nwords = 124416'
edit mirror.comp 's/^vec3 paint/buffer Spill { vec4 spill[][6]; };\n&/; s/WAVE_COUNT/16/
    s/^ *float strengths/#define FOUR(f) f(16 + 4 * i), f(17 + 4 * i), f(18 + 4 * i), f(19 + 4 * i)\
#define STRENGTH(n) wave_strength(n, height)\
    uint own = gl_GlobalInvocationID.y * ROW_WORDS + gl_GlobalInvocationID.x;\
    for (int i = 0; i < 6; i++) spill[own][i] = vec4(FOUR(STRENGTH));\n&/
    s/return color/for (int i = 0; i < 6; i++) color += mat4x3(FOUR(wave_color)) * spill[own][i];\n&/'

# Each group takes two 8x8 blocks and mirrors them with shuffles. That needs no banks, and is as sound.
attempt mirrored-by-shuffles solution "1 2 2 2"
edit mirror.comp '1a #extension GL_KHR_shader_subgroup_shuffle : require
/^shared/d; s/size_x = 32, local_size_y = 2/size_x = 8, local_size_y = 8/; /uint x = /,$c\
    uint x = gl_LocalInvocationID.x, g = gl_LocalInvocationID.y;\
    uvec2 a = 8 * (uvec2(0x20332321u, 0x20211000u) >> 4 * g & 3), b = g < 6 ? a.yx : a + 8;\
    vec2 rows[8];\
#define AT(block) heights[(corner.y + block.y + y) * ROW_WORDS + corner.x + block.x + x]\
    for (uint y = 0; y < 8; y++) rows[y] = vec2(AT(a), AT(b));\
    for (uint y = 0; y < 16; y++) {\
        uint side = y >> 3;\
        float sum = rows[y & 7][side];\
        for (uint k = 0; k < 8; k++) {\
            float other = subgroupShuffle(rows[k][side ^ uint(g < 6)], y & 7);\
            sum += k == x ? other : 0;\
        }\
        imageStore(picture, ivec2(corner + (side == 0 ? a : b) + uvec2(x, y & 7)), vec4(paint(sum), 1));\
    }\
}'

attempt drawn-by-fragments solution "0 0 0 0 !kernels only"
edit frame.ini 's/^dispatch.*/color = picture\ndraw = fullscreen fragment=mirror.frag/'
{
    sed '/local_size/d; /image2D/d; /^shared/d; /^void main/,$d' "$solution/mirror.comp"
    cat <<'GLSL'
layout(location = 0) out vec4 result;
void main() {
    uvec2 own = uvec2(gl_FragCoord.xy), other = own / TILE * TILE + own.yx % TILE;
    result = vec4(paint(heights[own.y * ROW_WORDS + own.x] + heights[other.y * ROW_WORDS + other.x]), 1);
}
GLSL
} | put mirror.frag

attempt fewer-waves solution "0 0 0 0 !picture"
edit mirror.comp 's/i < WAVE_COUNT/i < 20/'

attempt 96-threads solution "1 2 2 2"
edit mirror.comp 's/local_size_y = 2/local_size_y = 3/'

attempt 128-threads-and-a-mirrored-copy solution "1 2 2 2"
edit mirror.comp 's/^shared.*/&\nshared float flipped[TILE][TILE + 1];/; s/tile\[y\]\[x\] = /flipped[x][y] = &/
    s/+ tile\[x\]\[y\]/+ flipped[y][x]/; s/size_y = 2/size_y = 4/'

attempt swizzled-rows solution "1 2 2 2"
edit mirror.comp 's/TILE + 1/TILE/; s/tile\[\([xy]\)\]\[\([xy]\)\]/tile[\1][\2 ^ \1]/g'

grade_attempts
