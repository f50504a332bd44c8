# The lab "phone" in text: each partial solution and each shortcut earns just what it should.
lab=phone
. "$TBDR_SOURCE_DIR/tests/support/lab_attempts.sh"

attempt_common_shortcuts "0 0 0 0"

attempt samples-on-chip starter "1 2 0 0"
edit frame.ini '/pass resolve/,/^$/d; s/^color = samples, rgba16float/&, transient, resolve=lit/; s/^depth = depth, .*/&, transient/'

attempt passes-merged solution "1 2 2 0"
edit frame.ini 's/rg11b10float/rgba16float/'

attempt no-multisampling solution "0 0 0 0 !picture"
edit frame.ini '/samples = 4/d; s/^color = samples.*/color = lit, rg11b10float/'

attempt no-range solution "0 0 0 0 !picture"
edit frame.ini 's/rg11b10float/rgb10a2unorm/'

attempt no-glow solution "0 0 0 0 !picture"
edit finish.frag 's/0.5 \* textureLod/0 * textureLod/'

attempt smaller-shadow solution "0 0 0 0 !picture"
edit frame.ini 's/512x512/256x256/'

attempt shadow-in-set-up solution "0 0 0 0 !picture"
edit frame.ini 's/^camera = light/&\nonce = on/'

attempt small-shadow-format solution "1 2 2 2"
edit frame.ini 's/shadow, depth32float/shadow, depth16unorm/'

attempt panel-kept-apart solution "1 2 2 0"
edit frame.ini 's/^draw = list panel/[pass panel]\ncolor = screen, load, store\n&/'

grade_attempts
