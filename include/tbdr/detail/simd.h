/* The few 8-lane primitives that differ between back ends. The pipeline and the lane language are both
 * written once, on these and on the vector operators + - * / & | ^ ~ << >>.
 *
 * Every primitive gives the same bits on every back end, apart from the sign and payload of a NaN. A mask
 * is an i32x8 whose lanes are all ones or all zeros. Lanes 0 to 3 and 4 to 7 are the two *quads*.
 *
 * Do not compare vectors with C's operators: without AVX, GCC makes about 50 instructions of one. */
#ifndef TBDR_SIMD_H
#define TBDR_SIMD_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __FAST_MATH__
#error "tbdr gives the same pixels everywhere only with IEEE arithmetic: remove -ffast-math or -Ofast"
#endif

#define TBDR_INLINE static inline __attribute__((always_inline, unused))

typedef float f32x8 __attribute__((vector_size(32)));
typedef int32_t i32x8 __attribute__((vector_size(32)));
typedef uint32_t u32x8 __attribute__((vector_size(32)));
typedef float f32x4 __attribute__((vector_size(16)));
typedef int32_t i32x4 __attribute__((vector_size(16)));

/* Picks lanes of two vectors of the integer type `type`: a's are numbered first, then b's. */
#ifdef __clang__
#define TBDR_SHUFFLE_(type, a, b, ...) __builtin_shufflevector((type)(a), (type)(b), __VA_ARGS__)
#else
#define TBDR_SHUFFLE_(type, a, b, ...) __builtin_shuffle((type)(a), (type)(b), (type){__VA_ARGS__})
#endif

/* The back end follows from the compiler's target, and defines TBDR_SIMD_NAME. */
#if defined(__AVX2__) && defined(__FMA__) && defined(__F16C__) && !defined(TBDR_SIMD_PORTABLE)
#include "simd/avx2.h"
#else
#if defined(__aarch64__) && !defined(TBDR_SIMD_PORTABLE)
#include "simd/neon.h"
#elif defined(__wasm_simd128__) && !defined(TBDR_SIMD_PORTABLE)
#include "simd/simd128.h"
#else
#include "simd/portable.h"
#endif
#include "simd/halves.h"
#endif

/* Each back end provides:
 *   f32x8_fma(a, b, c)            a * b + c, rounded once
 *   f32x8_opaque(a)               a, hidden from the compiler so that it fuses nothing across it
 *   f32x8_sqrt, _floor, _round    round goes to the nearest even
 *   f32x8_min(a, b), _max(a, b)   a < b ? a : b and a > b ? a : b, so b if either is NaN
 *   f32x8_less, _less_equal, _equal, i32x8_less, _equal, i32x8_min, _max
 *   f32x8_round_to_int(a)         a must fit in an int32_t
 *   f32x8_to_half, _from_half     IEEE binary16 in the low bits of each lane
 *   i32x8_select(mask, a, b)      a where the mask is set, else b
 *   i32x8_sign_bits(a)            bit n is the sign of lane n
 *   i32x8_shift_left(a, counts)   by lane; a count outside 0 to 31 gives 0
 *   i32x8_permute(table, index)   table[index & 7], by lane
 *   i32x8_dot_pairs(a, b)         each lane is two int16_t: low * low + high * high
 *   i32x8_scale_pairs(a, f)       each lane is two uint16_t: both times (f & 255) / 256, rounded down
 *   i32x8_zip16_low, _high        interleaves the int16_t of the low or high half of each quad of a and b
 *   i32x8_load_bytes(from)        eight uint8_t, widened
 *   i32x8_join(low, high), i32x8_low, i32x8_high, i32x8_swap_quads
 *   I32X8_QUAD_SHUFFLE(a, b, i, j, k, l)  in each quad, picks 4 of a's lanes (0 to 3) and b's (4 to 7) */

TBDR_INLINE f32x8 f32x8_splat(float x) { return (f32x8){x, x, x, x, x, x, x, x}; }
TBDR_INLINE i32x8 i32x8_splat(int32_t x) { return (i32x8){x, x, x, x, x, x, x, x}; }
TBDR_INLINE i32x8 i32x8_lane_numbers(void) { return (i32x8){0, 1, 2, 3, 4, 5, 6, 7}; }

/* Loads and stores need no alignment. */
TBDR_INLINE i32x8 i32x8_load(const void *from) {
    i32x8 value;
    memcpy(&value, from, sizeof value);
    return value;
}
TBDR_INLINE i32x4 i32x4_load(const void *from) {
    i32x4 value;
    memcpy(&value, from, sizeof value);
    return value;
}
TBDR_INLINE f32x8 f32x8_load(const void *from) { return (f32x8)i32x8_load(from); }
TBDR_INLINE void i32x8_store(void *to, i32x8 value) { memcpy(to, &value, sizeof value); }
TBDR_INLINE void i32x4_store(void *to, i32x4 value) { memcpy(to, &value, sizeof value); }
TBDR_INLINE void f32x8_store(void *to, f32x8 value) { memcpy(to, &value, sizeof value); }
TBDR_INLINE i32x8 i32x8_load_quads(const void *low, const void *high) {
    return i32x8_join(i32x4_load(low), i32x4_load(high));
}

TBDR_INLINE f32x8 f32x8_select(i32x8 mask, f32x8 a, f32x8 b) {
    return (f32x8)i32x8_select(mask, (i32x8)a, (i32x8)b);
}
TBDR_INLINE f32x8 f32x8_abs(f32x8 a) { return (f32x8)((i32x8)a & INT32_MAX); }
TBDR_INLINE f32x8 f32x8_from_int(i32x8 a) { return __builtin_convertvector(a, f32x8); }

/* NaN becomes `low`. */
TBDR_INLINE f32x8 f32x8_clamp(f32x8 a, float low, float high) {
    return f32x8_min(f32x8_max(a, f32x8_splat(low)), f32x8_splat(high));
}

/* x86 and ARM make NaNs of different sign, so one NaN stands for all wherever its bits could be seen. */
TBDR_INLINE f32x8 f32x8_canonical(f32x8 a) {
    return f32x8_select(f32x8_equal(a, a), a, (f32x8)i32x8_splat(0x7fc00000));
}

/* Sums and products that wrap around, which C leaves undefined for signed lanes. */
TBDR_INLINE i32x8 i32x8_add(i32x8 a, i32x8 b) { return (i32x8)((u32x8)a + (u32x8)b); }
TBDR_INLINE i32x8 i32x8_sub(i32x8 a, i32x8 b) { return (i32x8)((u32x8)a - (u32x8)b); }
TBDR_INLINE i32x8 i32x8_mul(i32x8 a, i32x8 b) { return (i32x8)((u32x8)a * (u32x8)b); }

/* The mask whose lane n is bit n. */
TBDR_INLINE i32x8 i32x8_mask_of(uint32_t bits) {
    const i32x8 lane_bit = {1, 2, 4, 8, 16, 32, 64, 128};
    return i32x8_equal(i32x8_splat((int32_t)bits) & lane_bit, lane_bit);
}

/* Lane `n` of each quad, in all four of its lanes. */
#define I32X8_QUAD_SPLAT(a, n) I32X8_QUAD_SHUFFLE(a, a, n, n, n, n)
#define F32X8_QUAD_SPLAT(a, n) ((f32x8)I32X8_QUAD_SPLAT((i32x8)(a), n))

#endif
