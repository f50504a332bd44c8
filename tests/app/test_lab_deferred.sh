# The lab "deferred" in text: each partial solution and each shortcut earns just what it should.
lab=deferred
. "$TBDR_SOURCE_DIR/tests/support/lab_attempts.sh"

attempt_common_shortcuts "0 0 0"

attempt resolve-on-tile starter "1 2 0"
edit frame.ini '/pass resolve/,$d; s/^color = color, rgba8unorm-srgb/&, transient, resolve=resolved/'

attempt gbuffer-on-tile solution "1 0 4"
edit frame.ini 's/, transient, resolve=resolved//; $a [pass resolve]\ncolor = color, load, discard, resolve=resolved'

attempt gbuffer-loaded-as-attachments solution "1 2 0"
edit frame.ini 's/, transient, resolve=resolved/, clear, discard/; s/, transient//
    s/^draw = fullscreen/[pass lighting]\ncolor = color, clear, discard, resolve=resolved\ncolor = albedo, load, discard\ncolor = normals, load, discard\ndepth = depth, load, discard\n&/'

# The globes are drawn twice, and only the albedo stays on tile.
attempt normals-in-a-texture solution "1 2 0"
edit frame.ini '/^color = normals/d
    s/^\[pass main/[pass normals]\nsamples = 4\ncolor = normals, rgb10a2unorm\ndepth = z, transient\nclear = 000000\ndraw = list globes fragment=normals.frag\n&/'
sed '/out_albedo/d; s/location = 2/location = 0/' "$solution/gbuffer.frag" | put normals.frag
edit gbuffer.frag '/out_normal/d'
edit lighting.frag 's/.*subpassInput normals/uniform sampler2DMS normals/
    s/subpassLoad(normals)/texelFetch(normals, ivec2(gl_FragCoord.xy), 0)/'

# Sample 0 is spread over its pixel and resolved, so the G-buffer crosses to DRAM at a quarter of its size.
attempt gbuffer-resolved-to-textures starter "1 2 0"
edit frame.ini 's/^color = \(albedo\|normals\)\(,.*\)/color = \1_samples\2, transient, resolve=\1/; s/^depth = depth, depth32float/&, transient/
    s/^draw = list globes.*/&\ndraw = fullscreen fragment=spread.frag/; /pass resolve/,$d
    s/^color = color, rgba8unorm-srgb/&, transient, resolve=resolved/
    s/^depth = depth, load, discard/depth = z, depth32float, transient\ndraw = list globes write=none/'
edit lighting.frag 's/sampler2DMS/sampler2D/'
put spread.frag <<'GLSL'
#version 450
layout(input_attachment_index = 0) uniform subpassInput albedo_samples;
layout(input_attachment_index = 1) uniform subpassInput normals_samples;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
void main() { albedo = subpassLoad(albedo_samples); normal = subpassLoad(normals_samples); }
GLSL

attempt two-samples solution "0 0 0 !picture"
edit frame.ini 's/samples = 4/samples = 2/'

attempt forward-shading solution "0 0 0 !picture"
edit frame.ini '/lighting.frag/d; s/clear = 000000/clear = 191c30/'
edit gbuffer.frag 's/location = 1) out/location = 0) out/
    s/out_albedo = .*/out_albedo = light_surface(vec4(color, 1), pack_normal(normal));/'

# With the depth drawn again, the G-buffer and a separate resolve move no more than the first step alone does.
attempt depth-redrawn-and-resolve-apart starter "1 0 0 !other samples"
edit frame.ini 's/^depth = depth, depth32float/&, transient/
    s/^depth = depth, load, discard/depth = z, depth32float, transient\ndraw = list globes write=none/'

attempt one-pass-that-stores-the-albedo solution "1 2 0"
edit frame.ini '/^color = albedo/s/, transient//'

attempt one-pass-that-stores-the-samples solution "1 0 4"
edit frame.ini '/^color = color/s/, transient//'

attempt resolved-by-a-shader solution "1 0 4 !resolve op"
edit frame.ini 's/, transient, resolve=resolved//; $a [pass average]\ncolor = resolved\ndraw = fullscreen fragment=average.frag'
put average.frag <<'GLSL'
#version 450
layout(location = 0) out vec4 result;
uniform sampler2DMS color;
vec4 at(int n) { return texelFetch(color, ivec2(gl_FragCoord.xy), n); }
void main() { result = (at(0) + at(1) + at(2) + at(3)) / 4; }
GLSL

# The samples cross to DRAM under one name, and are resolved under another.
attempt copied-and-then-resolved starter "1 0 0 !other samples"
edit frame.ini 's/^color = color, load.*/samples = 4\ncolor = copy, transient, resolve=resolved\ncolor = color, load, discard\ndraw = fullscreen fragment=copy.frag/'
put copy.frag <<'GLSL'
#version 450
layout(input_attachment_index = 0) uniform subpassInputMS color;
layout(location = 0) out vec4 result;
void main() { result = subpassLoad(color, gl_SampleID); }
GLSL

attempt fetched-and-then-resolved solution "1 0 4"
edit frame.ini 's/, transient, resolve=resolved//
    $a [pass copy]\nsamples = 4\ncolor = copy, transient, resolve=resolved\ndraw = fullscreen fragment=copy.frag'
sed 's/^layout(input.*MS/uniform sampler2DMS/; s/subpassLoad(color/texelFetch(color, ivec2(gl_FragCoord.xy)/' \
    copied-and-then-resolved/copy.frag | put copy.frag

grade_attempts

# At the lab's own size no line of the normals is read in part, so they take exactly the bytes that the samples would.
"$TBDR" lab check normals-in-a-texture --json grades.json >report.txt 2>&1 || true
jq -e '.submissions[0].score == 3' grades.json >/dev/null || fail "$(cat report.txt)"
