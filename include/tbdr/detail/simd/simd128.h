/* The WebAssembly back end: 4-lane primitives, which halves.h pairs up. Include <tbdr/detail/simd.h>.
 *
 * Plain simd128 has no fused multiply-add, so there are two builds. The *relaxed* one asks the engine to
 * fuse, and may be run only where a probe has shown that it does. The *exact* one works in doubles. */
#ifndef TBDR_SIMD_SIMD128_H
#define TBDR_SIMD_SIMD128_H

#include <wasm_simd128.h>

#ifdef __wasm_relaxed_simd__
TBDR_INLINE f32x4 f32x4_fma(f32x4 a, f32x4 b, f32x4 c) {
    return (f32x4)wasm_f32x4_relaxed_madd((v128_t)a, (v128_t)b, (v128_t)c);
}
TBDR_INLINE i32x4 f32x4_round_to_int(f32x4 a) {
    return wasm_i32x4_relaxed_trunc_f32x4(wasm_f32x4_nearest((v128_t)a));
}
#else
/* Rounds the sum to the neighbouring double that is odd, unless it is exact. That keeps a trace of what was
 * lost, so rounding it again to a float gives what one rounding would. */
static __attribute__((noinline, unused, cold)) f32x4 f32x4_fma_by_odd(f32x4 a, f32x4 b, f32x4 c) {
    for (int32_t lane = 0; lane < 4; lane++) {
        const double product = (double)a[lane] * b[lane], addend = c[lane];
        double sum = product + addend;
        const double added = sum - product, lost = (product - (sum - added)) + (addend - added);
        int64_t bits;
        memcpy(&bits, &sum, sizeof bits);
        if ((lost < 0 || lost > 0) && bits % 2 == 0) bits += (lost > 0) == (sum > 0) ? 1 : -1;
        memcpy(&sum, &bits, sizeof sum);
        a[lane] = (float)sum;
    }
    return a;
}

TBDR_INLINE f32x4 f32x4_upper_pair(f32x4 a) { return __builtin_shufflevector(a, a, 2, 3, 2, 3); }

TBDR_INLINE v128_t f32x2_fma_in_doubles(f32x4 a, f32x4 b, f32x4 c) {
    return wasm_f64x2_add(
        wasm_f64x2_mul(wasm_f64x2_promote_low_f32x4((v128_t)a), wasm_f64x2_promote_low_f32x4((v128_t)b)),
        wasm_f64x2_promote_low_f32x4((v128_t)c));
}

/* A product of floats is exact in a double. Rounding the sum twice then errs only where the double lies
 * halfway between two floats, or where the float is subnormal. It is out of line to keep shaders small. */
static __attribute__((noinline, unused, const)) f32x4 f32x4_fma(f32x4 a, f32x4 b, f32x4 c) {
    const v128_t low = f32x2_fma_in_doubles(a, b, c);
    const v128_t high = f32x2_fma_in_doubles(f32x4_upper_pair(a), f32x4_upper_pair(b), f32x4_upper_pair(c));
    const i32x4 tails = wasm_i32x4_shuffle(low, high, 0, 2, 4, 6);
    const i32x4 sizes = wasm_i32x4_shuffle(low, high, 1, 3, 5, 7) & INT32_MAX;
    const int32_t least_normal = (1023 - 126) << 20;
    if (wasm_v128_any_true(((tails & 0x1fffffff) == 0x10000000) | ((sizes != 0) & (sizes < least_normal))))
        return f32x4_fma_by_odd(a, b, c);
    return (f32x4)wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero(low), wasm_f32x4_demote_f64x2_zero(high), 0,
                                     2);
}
TBDR_INLINE i32x4 f32x4_round_to_int(f32x4 a) {
    return wasm_i32x4_trunc_sat_f32x4(wasm_f32x4_nearest((v128_t)a));
}
#endif

/* No compiler or engine fuses WebAssembly's multiply with its add. */
TBDR_INLINE f32x4 f32x4_opaque(f32x4 a) { return a; }
TBDR_INLINE f32x4 f32x4_sqrt(f32x4 a) { return (f32x4)wasm_f32x4_sqrt((v128_t)a); }
TBDR_INLINE f32x4 f32x4_floor(f32x4 a) { return (f32x4)wasm_f32x4_floor((v128_t)a); }
TBDR_INLINE f32x4 f32x4_round(f32x4 a) { return (f32x4)wasm_f32x4_nearest((v128_t)a); }

#define TBDR_SIMD_HAS_CHOICES
TBDR_INLINE i32x4 i32x4_select(i32x4 mask, i32x4 a, i32x4 b) { return (a & mask) | (b & ~mask); }
TBDR_INLINE i32x4 i32x4_min(i32x4 a, i32x4 b) { return __builtin_elementwise_min(a, b); }
TBDR_INLINE i32x4 i32x4_max(i32x4 a, i32x4 b) { return __builtin_elementwise_max(a, b); }
TBDR_INLINE f32x4 f32x4_min(f32x4 a, f32x4 b) { return (f32x4)wasm_f32x4_pmin((v128_t)b, (v128_t)a); }
TBDR_INLINE f32x4 f32x4_max(f32x4 a, f32x4 b) { return (f32x4)wasm_f32x4_pmax((v128_t)b, (v128_t)a); }

/* Each 16-bit number is scaled a byte at a time, so that no product overflows. */
TBDR_INLINE i32x4 i32x4_scale_pairs(i32x4 a, i32x4 f) {
    const v128_t factors = (f & 0xff) | (f & 0xff) << 16;
    return wasm_i16x8_add(wasm_i16x8_mul(wasm_u16x8_shr(a, 8), factors),
                          wasm_u16x8_shr(wasm_i16x8_mul(a & 0x00ff00ff, factors), 8));
}

TBDR_INLINE i32x4 f32x4_to_half(f32x4 a) {
    const i32x4 size = (i32x4)a & INT32_MAX, held = i32x4_min(size, wasm_i32x4_splat(0x47800000));
    /* Below 2^-14 a half counts steps of 2^-24, which is the last bit of a float near 0.5. */
    const i32x4 subnormal = (i32x4)((f32x4)held + 0.5f) - 0x3f000000;
    const i32x4 normal = (held - (112 << 23) + 0xfff + ((held >> 13) & 1)) >> 13;
    return i32x4_select(size < 0x38800000, subnormal, normal) | ((size > 0x7f800000) & 0x200) |
           (((i32x4)a >> 16) & 0x8000);
}

TBDR_INLINE f32x4 f32x4_from_half(i32x4 a) {
    const i32x4 size = (a & 0x7fff) << 13, sign = wasm_i32x4_shl(a & 0x8000, 16);
    return (f32x4)((i32x4)((f32x4)size * 0x1p112f) | ((size >= 0x7c00 << 13) & 0x7f800000) | sign);
}

TBDR_INLINE uint32_t i32x4_sign_bits(i32x4 a) { return wasm_i32x4_bitmask(a); }

/* simd128 shifts all lanes by one count. So each lane is multiplied by a power of two, whose bytes come from
 * a table that gives 0 for an index outside it. */
TBDR_INLINE i32x4 i32x4_shift_left(i32x4 a, i32x4 counts) {
    const v128_t held = wasm_u32x4_min(counts, wasm_i32x4_splat(32));
    const v128_t in_each_byte =
        wasm_i8x16_shuffle(held, held, 0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12);
    const v128_t powers = wasm_u64x2_const(0x8040201008040201, 0);
    return wasm_i32x4_mul(
        a, wasm_i8x16_swizzle(powers, wasm_i8x16_sub(in_each_byte, wasm_i32x4_splat(0x18100800))));
}

TBDR_INLINE i32x4 i32x4_look_up(i32x4 low, i32x4 high, i32x4 index) {
    const i32x4 bytes = (index & 7) * 0x04040404 + 0x03020100;
    return wasm_i8x16_swizzle(low, bytes) | wasm_i8x16_swizzle(high, bytes ^ 0x10101010);
}

TBDR_INLINE i32x4 i32x4_dot_pairs(i32x4 a, i32x4 b) { return wasm_i32x4_dot_i16x8(a, b); }

#define TBDR_SIMD_NAME "simd128"

#endif
