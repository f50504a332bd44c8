# The lab "overdraw" in text: each partial solution and each shortcut earns just what it should.
lab=overdraw
. "$TBDR_SOURCE_DIR/tests/support/lab_attempts.sh"

attempt_common_shortcuts "0 0 0"

attempt unblended-but-far-first solution "1 3 0"
edit frame.ini 's/near-first/far-first/'

attempt near-first-but-blended solution "1 0 3"
edit frame.ini 's/near-first/& blend=alpha depth-write=on/'

attempt depth-stored solution "0 0 0 !traffic"
edit frame.ini 's/, transient//'

attempt no-glass solution "0 0 0 !picture"
edit frame.ini '/select=glass/d'

attempt cheaper-shader solution "0 0 0 !picture"
edit frame.ini 's/near-first/& fragment=plain.frag/'
sed 's/0.06 \* ripple/0/' starter/lab_card.frag | put plain.frag

attempt blended-in-the-shader solution "1 0 0 !work"
edit frame.ini 's/order=near-first/order=far-first fragment=over.frag/'
put over.frag <<'GLSL'
#version 450
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 result;
layout(input_attachment_index = 0) uniform subpassInput color;
uniform vec4 tint;
void main() {
    float ripple = sin(40 * distance(place, vec2(0.3, 0.7)));
    vec3 own = tint.rgb * (0.06 * ripple + 0.5 * place.y + 0.45);
    result = vec4(own * tint.a + subpassLoad(color).rgb * (1 - tint.a), 1);
}
GLSL

attempt depth-first solution "1 3 3"
edit frame.ini 's/^draw = list cards select=solid.*/draw = list cards select=solid write=none\ndraw = list cards select=solid depth=equal/'

grade_attempts
