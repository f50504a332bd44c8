/* cglm on its scalar path. Include this in place of <cglm/cglm.h>.
 *
 * cglm's SSE2, AVX and NEON paths round differently from each other, and it has no switch to turn them off,
 * so the macros that it tests are hidden while it is read. Its functions that call sinf, cosf or tanf
 * (rotations, perspective) still depend on the C library. */
#ifndef TBDR_BASE_CGLM_SCALAR_H
#define TBDR_BASE_CGLM_SCALAR_H

#ifdef cglm_common_h
#error "include base/cglm_scalar.h in place of cglm's own headers"
#endif

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CGLM_ALL_UNALIGNED
#define cglm_intrin_h /* the include guard of cglm's SIMD detection */

#pragma push_macro("__SSE__")
#pragma push_macro("__SSE2__")
#pragma push_macro("__AVX__")
#pragma push_macro("__ARM_NEON")
#undef __SSE__
#undef __SSE2__
#undef __AVX__
#undef __ARM_NEON

#include <cglm/cglm.h>

#include <cglm/clipspace/ortho_rh_zo.h>
#include <cglm/clipspace/persp_rh_zo.h>
#include <cglm/clipspace/view_rh_zo.h>

#pragma pop_macro("__ARM_NEON")
#pragma pop_macro("__AVX__")
#pragma pop_macro("__SSE2__")
#pragma pop_macro("__SSE__")

#endif
