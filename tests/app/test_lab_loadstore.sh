# The lab "loadstore" in text: each partial solution and each shortcut earns just what it should.
lab=loadstore
. "$TBDR_SOURCE_DIR/tests/support/lab_attempts.sh"

attempt_common_shortcuts "0 0 0"

attempt right-ops starter "1 3 0"
edit frame.ini '/pass wipe/,/^$/d; 0,/color = color, load, store/s//color = color\nclear = 5981ad/
    s/depth = depth, load, store/depth = depth, clear, discard/'

attempt depth-still-stored solution "1 3 0"
edit frame.ini 's/transient/clear, store/'

attempt no-panel solution "0 0 0 !picture"
edit frame.ini '/list panel/d'

attempt drawn-in-set-up solution "0 0 0 !picture"
edit frame.ini 's/^lab-inputs.*/&\npresent = color/; s/^clear = .*/&\nonce = on/'

# The colour's samples are discarded, so there is no attachment traffic at all.
attempt bytes-moved-to-a-resolve solution "0 0 0 !picture"
edit frame.ini 's/clear, store/transient, resolve=shown\nsamples = 4/'

attempt bytes-moved-to-storage solution "0 0 0 !other traffic"
edit frame.ini '$a [texture copy]\nformat = rgba8unorm-srgb\n[pass copy]\ndispatch = copy.comp over=copy'
put copy.comp <<'GLSL'
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D color;
layout(rgba8) writeonly uniform image2D copy;
void main() { imageStore(copy, ivec2(gl_GlobalInvocationID.xy), texelFetch(color, ivec2(gl_GlobalInvocationID.xy), 0)); }
GLSL

attempt picture-discarded solution "0 0 0 !picture"
edit frame.ini 's/^lab-inputs.*/&\npresent = color/; s/clear, store/clear, discard/'

attempt wipe-kept solution "1 3 0"
edit frame.ini 's/^\[pass main/[pass wipe]\ncolor = color\nclear = 5981ad\n&/; s/clear, store/load, store/'

grade_attempts
