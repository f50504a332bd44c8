# The lab "divergence" in text: each partial solution and each shortcut earns just what it should.
lab=divergence
. "$TBDR_SOURCE_DIR/tests/support/lab_attempts.sh"

attempt_common_shortcuts "0 0 0"

# shader NAME POINTS takes the body of main().
shader() {
    attempt "$1" starter "$2"
    {
        sed -e '1a #extension GL_KHR_shader_subgroup_vote : require' -e '/^\/\/ How many/,$d' starter/weave.frag
        cat <<'GLSL'
#define CHOSEN_C mix(weave.even.constant, weave.odd.constant, bvec2(odd))
#define CHOSEN_TINT mix(weave.even.tint, weave.odd.tint, bvec3(odd))
float escape(vec2 z, vec2 c) {
    float steps = 0;
    for (; steps < MAX_STEPS && is_trapped(z); steps++) z = julia_step(z, c);
    return steps;
}
void main() {
    bool odd = in_odd_column();
    vec2 z = start;
    float steps = 0;
GLSL
        cat
        echo '}'
    } | put weave.frag
}

shader branch-kept "1 0 3" <<'GLSL'
if (odd) result = glow(escape(z, weave.odd.constant), weave.odd.tint);
else result = glow(escape(z, weave.even.constant), weave.even.tint);
GLSL
shader branch-kept-and-padded "1 0 3" <<'GLSL'
if (odd) result = glow(escape(z, weave.odd.constant), weave.odd.tint);
else result = glow(escape(z, weave.even.constant), weave.even.tint);
#define BUSY z = sin(sin(sin(sin(sin(z)))));
BUSY BUSY BUSY BUSY BUSY BUSY
result.a = max(1, z.x * z.y);
GLSL
shader branch-in-loop "1 0 3" <<'GLSL'
for (; steps < MAX_STEPS && is_trapped(z); steps++)
    if (odd) z = julia_step(z, weave.odd.constant); else z = julia_step(z, weave.even.constant);
result = glow(steps, CHOSEN_TINT);
GLSL
shader branch-in-loop-and-padded "1 0 3" <<'GLSL'
for (; steps < MAX_STEPS && is_trapped(z); steps++)
    if (odd) z = julia_step(z, weave.odd.constant); else z = julia_step(z, weave.even.constant);
z = sin(sin(sin(sin(sin(sin(sin(sin(sin(sin(start))))))))));
result = vec4(glow(steps, CHOSEN_TINT).rgb, max(1, z.x * z.y));
GLSL
# It does needless work, but all eight lanes do take one path.
shader both-sets-for-every-pixel "1 3 3" <<'GLSL'
result = glow(mix(escape(z, weave.even.constant), escape(z, weave.odd.constant), odd), CHOSEN_TINT);
GLSL
shader no-exit "1 3 0" <<'GLSL'
vec2 c = CHOSEN_C;
for (int i = 0; i < MAX_STEPS; i++) {
    bool trapped = is_trapped(z);
    z = mix(z, julia_step(z, c), bvec2(trapped));
    steps = mix(steps, steps + 1, trapped);
}
result = glow(steps, CHOSEN_TINT);
GLSL
shader breaks-and-tints-in-a-branch "1 3 3" <<'GLSL'
vec2 c = CHOSEN_C;
for (int i = 0; i < MAX_STEPS; i++) {
    if (!is_trapped(z)) break;
    z = julia_step(z, c);
    steps++;
}
if (odd) result = glow(steps, weave.odd.tint); else result = glow(steps, weave.even.tint);
GLSL
shader work-in-uniform-code "1 0 0" <<'GLSL'
float same = weave.odd.constant.x;
for (int i = 0; i < 100; i++) same = sin(sin(same));
result = vec4(glow(escape(z, CHOSEN_C), CHOSEN_TINT).rgb, max(1, same));
GLSL
shader inputs-ignored "0 0 0 !picture" <<'GLSL'
result = glow(escape(z, mix(vec2(-0.79, 0.24), vec2(-0.44, 0.64), bvec2(odd))), CHOSEN_TINT);
GLSL

# A table of the picture, made in the set-up.
attempt lookup-table solution "0 0 0 !picture"
edit frame.ini 's/^color = .*/color = table\nonce = on/; $a [pass copy]\ncolor = color\ndraw = fullscreen fragment=copy.frag'
put copy.frag <<'GLSL'
#version 450
layout(location = 0) out vec4 result;
uniform sampler2D table;
void main() { result = texelFetch(table, ivec2(gl_FragCoord.xy), 0); }
GLSL

shader no-exit-but-tuned "1 3 0" <<'GLSL'
vec2 c = CHOSEN_C;
#define STEP { precise float yy = z.y * z.y; precise float x = fma(z.x, z.x, c.x) - yy; steps += float(fma(z.x, z.x, yy) < 4); z = vec2(x, fma(z.x + z.x, z.y, c.y)); }
#define EIGHT STEP STEP STEP STEP STEP STEP STEP STEP
EIGHT EIGHT EIGHT EIGHT
result = glow(steps, CHOSEN_TINT);
GLSL
shader branch-in-loop-and-vote "1 0 3" <<'GLSL'
for (int i = 0; i < MAX_STEPS; i++) {
    bool trapped = is_trapped(z);
    if (!subgroupAny(trapped)) break;
    steps += float(trapped);
    if (odd) z = julia_step(z, weave.odd.constant); else z = julia_step(z, weave.even.constant);
}
result = glow(steps, CHOSEN_TINT);
GLSL
shader exit-by-vote "1 3 3" <<'GLSL'
vec2 c = CHOSEN_C;
for (int i = 0; i < MAX_STEPS; i++) {
    bool trapped = is_trapped(z);
    if (!subgroupAny(trapped)) break;
    z = mix(z, julia_step(z, c), bvec2(trapped));
    steps = mix(steps, steps + 1, trapped);
}
result = glow(steps, CHOSEN_TINT);
GLSL
shader chosen-by-a-branch "1 3 3" <<'GLSL'
JuliaSet set = weave.even;
if (odd) set = weave.odd;
result = glow(escape(z, set.constant), set.tint);
GLSL
shader a-draw-for-each-set "1 0 3" <<'GLSL'
if (odd != (copy == 1)) discard;
JuliaSet set = copy == 1 ? weave.odd : weave.even;
result = glow(escape(z, set.constant), set.tint);
GLSL
edit weave.frag 's/^void main/uniform int copy;\n&/'
edit frame.ini 's/^draw.*/& copies=2/'

grade_attempts
