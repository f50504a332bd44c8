#!/usr/bin/env bash
# Mistakes that the lane language must refuse at compile time, each with words that its error must contain.
set -euo pipefail

compile() {
    "${TBDR_CC:-cc}" -std=c11 -fsyntax-only -DTBDR_SIMD_PORTABLE -I"$TBDR_SOURCE_DIR/include" "${@:2}" -x c - 2>&1 <<SHADER
#include <tbdr/shader.h>
typedef struct { float color[3]; double wide; } block;
TBDR_UNIFORMS(scene, block, 0);
TBDR_FRAGMENT_SHADER(shader) {
    vfloat x = vvarying(vfloat, 0); vvec2 uv = vvec2(x); vvec3 n = vvec3(uv, 1); vint i = vint(x);
#line 500
    $1
    vout_color(0, vvec4(n, vfloat(i)));
}
SHADER
}

refused() {
    local errors
    if errors=$(LC_ALL=C compile "$1" "${@:3}"); then
        echo "compiled, but should not: $1"
        exit 1
    fi
    if ! grep -Eq "$2" <<<"$errors" || { [ $# = 2 ] && ! grep -q ':500:' <<<"$errors"; }; then
        printf '%s\nlacks its line, or "%s":\n%s\n' "$1" "$2" "$errors"
        exit 1
    fi
}

compile 'for (int k = 0; k < 2; k++) { if (k) continue; VIF (vlt(x, k)) { vset(n.xy, vadd(uv, vmul(x, 2))); } }' \
    -Wall -Wextra -Wconversion -Wshadow -Wno-psabi -Werror

refused 'x = vadd(x, 1);' 'read-only|const-qualified'
refused 'n = vvec3(0);' 'read-only|const-qualified'
refused 'n.x = x;' 'read-only|const-qualified'
refused 'vset(x, x + x);' 'invalid operands'
refused 'if (vlt(x, 1)) vset(x, 1);' 'scalar'
refused 'VIF (x) vset(x, 1);' 'incompatible type'
refused 'vadd(x, i);' 'convert with'
refused 'vadd(i, 0.5f);' 'convert with'
refused 'vdot(uv, n);' 'of one size'
refused 'vlt(n, n);' 'must be scalars'
refused 'vset(x, n);' 'of one type and size'
refused 'const vfloat fixed = x; vset(fixed, 1);' 'not const'
refused 'VLOOP { continue; }' 'use vcontinue'
refused 'for (;;) VIF (true) {} else { continue; }' 'use vcontinue'
refused 'for (;;) VIF (true) vbreak();' 'belong inside'
refused 'vuniform(scene, colour);' 'no member'
refused 'vuniform(scene, wide);' 'not compatible'
refused '' 'remove -ffast-math' -ffast-math
