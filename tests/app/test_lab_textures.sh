# The lab "textures" in text: each partial solution and each shortcut earns just what it should.
lab=textures
. "$TBDR_SOURCE_DIR/tests/support/lab_attempts.sh"

attempt_common_shortcuts "0 0 0 0"

attempt one-pass starter "1 2 0 0"
edit frame.ini '/pass tone/,$d; s/shrunk, rgba16float/color, rgba8unorm/'
edit shrink.frag 's/result = .*/result = tone_curve(sum \/ (ZOOM * ZOOM));/'

attempt mips starter "1 0 2 0"
edit frame.ini 's/^\[pass shrink/[pass mips]\nonce = on\nmips = map\n&/'
edit shrink.frag '/ivec2 corner/,/sum += /d; s/result = .*/result = texelFetch(map, block_at_pixel(), 2);/'

attempt mips-in-every-frame solution "1 2 2 0"
edit frame.ini '/once = on/d'

attempt four-bilinear-taps solution "1 2 0 0"
edit frame.ini '/pass mips/,/^$/d'
edit map.frag 's/^void main.*/#define TAP(x, y) textureLod(map, vec2(block_at_pixel() * ZOOM + ivec2(x, y)) \/ MAP_SIZE, 0).rgb\nvoid main() { result = tone_curve((TAP(1, 1) + TAP(3, 1) + TAP(1, 3) + TAP(3, 3)) \/ 4); }/'

# Four probes, a texel apart, each between two rows.
attempt two-anisotropic-taps solution "1 2 0 0"
edit frame.ini '/pass mips/,/^$/d; $a [sampler wide]\nanisotropy = 4'
put map.frag <<'GLSL'
#version 450
#include "lab.glsl"
layout(location = 0) out vec4 result;
uniform texture2D map;
uniform sampler wide;
vec3 tap(int y) {
    vec2 place = vec2(block_at_pixel() * ZOOM + ivec2(2, y));
    return textureGrad(sampler2D(map, wide), place / MAP_SIZE, vec2(5, 0) / MAP_SIZE, vec2(0, 1) / MAP_SIZE).rgb;
}
void main() { result = tone_curve((tap(1) + tap(3)) / 2); }
GLSL

attempt anisotropic-taps-and-idle-stores solution "1 0 0 0"
cp two-anisotropic-taps/{frame.ini,map.frag} anisotropic-taps-and-idle-stores
edit frame.ini 's/^\[pass main/[pass idle]\ncolor = idle, rgba32float\n&/'

attempt two-passes-through-resolves starter "1 0 0 0"
edit frame.ini 's/^color = \([a-z]*\)\(, .*\)/samples = 4\ncolor = \1_samples\2, transient, resolve=\1/'

# A list with the name of the lab's pass has that pass's generator. It must not get its phases, and paint the map anew.
attempt map-painted-anew starter "0 0 0 0 !picture"
edit frame.ini '/pass shrink/,$c [list paint]\ndraw = fullscreen fragment=anew.frag set.phases=0..6.28, 0..6.28, 0..6.28\n[pass main]\ncolor = color, rgba8unorm\ndraw = list paint'
{
    sed 's/^layout.* in vec2 uv;/#include "lab.glsl"/; s/gl_FragCoord/texel/g; s/result = /return /
        s/^void main() {/vec4 paint(vec2 texel) { vec2 uv = texel \/ MAP_SIZE;/' starter/lab_paint.frag
    echo 'void main() { vec3 sum = vec3(0);
        for (int i = 0; i < 16; i++) sum += paint(vec2(block_at_pixel() * ZOOM + ivec2(i & 3, i >> 2)) + 0.5).rgb;
        result = tone_curve(sum / 16); }'
} | put anew.frag

attempt smaller-level solution "0 0 0 0 !picture"
edit map.frag 's/block_at_pixel(), LEVEL/block_at_pixel() \/ 2, 3/'

# One table of the averages is a mip level by another name. Tables of whole frames are not.
attempt own-table solution "1 2 2 2"
edit frame.ini 's/^mips = map/size = 128x128\ncolor = table, rgba8unorm\ndraw = fullscreen fragment=shrink.frag/
    s/map.frag/& bind.map=table/'
edit map.frag 's/LEVEL = 2/LEVEL = 0/'

attempt frames-in-set-up solution "0 0 0 0 !set-up"
edit frame.ini 's/^\[pass main/[pass ahead]\nonce = on\ncolor = ahead, rgba8unorm\ndraw = fullscreen fragment=map.frag\n&/'

attempt level-chosen-by-the-sampler solution "1 2 2 2"
edit map.frag 's/texelFetch(map, block_at_pixel(), LEVEL)/texture(map, (gl_FragCoord.xy + vec2(frame, frame >> 1)) \/ 128)/'

attempt level-1-filtered solution "1 2 2 0"
edit map.frag 's/texelFetch(map, block_at_pixel(), LEVEL)/textureLod(map, (vec2(block_at_pixel()) + 0.5) \/ 128, 1)/'

attempt tone-from-tile-memory starter "1 2 0 0"
edit frame.ini '/pass tone/,/^color/d; s/^color = shrunk.*/color = color, rgba8unorm\n&, transient/'
edit shrink.frag 's/location = 0/location = 1/'
edit tone.frag 's/uniform sampler2D/layout(input_attachment_index = 0) uniform subpassInput/; s/texelFetch.*0).rgb/subpassLoad(shrunk).rgb/'

attempt shown-by-a-kernel starter "1 2 2 2"
edit frame.ini '/pass shrink/,$c [pass table]\nonce = on\nsize = 128x128\ncolor = table, rgba8unorm\ndraw = fullscreen fragment=shrink.frag\n[texture out]\nformat = rgba8unorm\n[pass main]\ndispatch = show.comp over=out'
put show.comp <<'GLSL'
#version 450
#define gl_FragCoord gl_GlobalInvocationID
#include "lab.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D table;
layout(rgba8) writeonly uniform image2D Out;
void main() { imageStore(Out, ivec2(gl_FragCoord.xy), tone_curve(texelFetch(table, block_at_pixel(), 0).rgb)); }
GLSL

grade_attempts
