/* The portable back end: 4-lane primitives in plain C, which halves.h pairs up. Include <tbdr/detail/simd.h>.
 * It is slow where the C library has to emulate a fused multiply-add. */
#ifndef TBDR_SIMD_PORTABLE_H
#define TBDR_SIMD_PORTABLE_H

/* Out of line: inlined, these would make every shader several times larger and no faster. */
#define TBDR_BY_LANE static __attribute__((noinline, unused, const))

TBDR_BY_LANE f32x4 f32x4_fma(f32x4 a, f32x4 b, f32x4 c) {
    for (int32_t lane = 0; lane < 4; lane++) a[lane] = __builtin_fmaf(a[lane], b[lane], c[lane]);
    return a;
}

TBDR_INLINE f32x4 f32x4_opaque(f32x4 a) {
#if defined(__x86_64__)
    __asm__("" : "+x"(a));
#else
    __asm__("" : "+m"(a));
#endif
    return a;
}

TBDR_BY_LANE f32x4 f32x4_sqrt(f32x4 a) {
    for (int32_t lane = 0; lane < 4; lane++) a[lane] = __builtin_sqrtf(a[lane]);
    return a;
}

TBDR_BY_LANE f32x4 f32x4_floor(f32x4 a) {
    for (int32_t lane = 0; lane < 4; lane++) a[lane] = __builtin_floorf(a[lane]);
    return a;
}

/* Adding 2^23 pushes the fraction out of a float. Larger values have none. */
TBDR_INLINE f32x4 f32x4_round(f32x4 a) {
    const f32x4 size = (f32x4)((i32x4)a & INT32_MAX);
    const i32x4 small = size < 0x1p23f;
    const i32x4 rounded = (i32x4)((size + 0x1p23f) - 0x1p23f) | ((i32x4)a & INT32_MIN);
    return (f32x4)((rounded & small) | ((i32x4)a & ~small));
}

TBDR_INLINE i32x4 f32x4_round_to_int(f32x4 a) { return __builtin_convertvector(f32x4_round(a), i32x4); }

TBDR_BY_LANE i32x4 f32x4_to_half(f32x4 a) {
    const i32x4 size = (i32x4)a & INT32_MAX;
    /* Below 2^-14 a half counts steps of 2^-24, which is the last bit of a float near 0.5. */
    const i32x4 subnormal = (i32x4)((f32x4)size + 0.5f) - 0x3f000000;
    const i32x4 normal = (size - (112 << 23) + 0xfff + ((size >> 13) & 1)) >> 13;
    i32x4 half;
    for (int32_t lane = 0; lane < 4; lane++) {
        if (size[lane] > 0x7f800000)
            half[lane] = 0x7e00;
        else if (size[lane] >= 0x47800000)
            half[lane] = 0x7c00;
        else
            half[lane] = size[lane] < 0x38800000 ? subnormal[lane] : normal[lane];
    }
    return half | (((i32x4)a >> 16) & 0x8000);
}

TBDR_INLINE f32x4 f32x4_from_half(i32x4 a) {
    const i32x4 size = (a & 0x7fff) << 13;
    const i32x4 finite = (i32x4)((f32x4)size * 0x1p112f);
    return (f32x4)(finite | ((size >= 0x7c00 << 13) & 0x7f800000) | (((a & 0x8000) != 0) & INT32_MIN));
}

TBDR_INLINE uint32_t i32x4_sign_bits(i32x4 a) {
    const i32x4 bits = (a >> 31) & (i32x4){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
}

TBDR_BY_LANE i32x4 i32x4_shift_left(i32x4 a, i32x4 counts) {
    for (int32_t lane = 0; lane < 4; lane++)
        a[lane] = (uint32_t)counts[lane] < 32 ? (int32_t)((uint32_t)a[lane] << counts[lane]) : 0;
    return a;
}

TBDR_BY_LANE i32x4 i32x4_look_up(i32x4 low, i32x4 high, i32x4 index) {
    const i32x4 table[2] = {low, high};
    for (int32_t lane = 0; lane < 4; lane++) index[lane] = table[index[lane] >> 2 & 1][index[lane] & 3];
    return index;
}

TBDR_INLINE i32x4 i32x4_dot_pairs(i32x4 a, i32x4 b) {
    const i32x4 low_a = ((a & 0xffff) ^ 0x8000) - 0x8000, low_b = ((b & 0xffff) ^ 0x8000) - 0x8000;
    return low_a * low_b + (a >> 16) * (b >> 16);
}

#define TBDR_SIMD_NAME "portable"

#endif
