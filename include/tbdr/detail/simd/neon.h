/* The NEON back end: 4-lane primitives, which halves.h pairs up. Include <tbdr/detail/simd.h>. */
#ifndef TBDR_SIMD_NEON_H
#define TBDR_SIMD_NEON_H

#include <arm_neon.h>

TBDR_INLINE f32x4 f32x4_fma(f32x4 a, f32x4 b, f32x4 c) {
    return (f32x4)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
}
TBDR_INLINE f32x4 f32x4_opaque(f32x4 a) {
    __asm__("" : "+w"(a));
    return a;
}
TBDR_INLINE f32x4 f32x4_sqrt(f32x4 a) { return (f32x4)vsqrtq_f32((float32x4_t)a); }
TBDR_INLINE f32x4 f32x4_floor(f32x4 a) { return (f32x4)vrndmq_f32((float32x4_t)a); }
TBDR_INLINE f32x4 f32x4_round(f32x4 a) { return (f32x4)vrndnq_f32((float32x4_t)a); }
TBDR_INLINE i32x4 f32x4_round_to_int(f32x4 a) { return (i32x4)vcvtnq_s32_f32((float32x4_t)a); }
TBDR_INLINE i32x4 f32x4_to_half(f32x4 a) {
    return (i32x4)vmovl_u16(vreinterpret_u16_f16(vcvt_f16_f32((float32x4_t)a)));
}
TBDR_INLINE f32x4 f32x4_from_half(i32x4 a) {
    return (f32x4)vcvt_f32_f16(vreinterpret_f16_u16(vmovn_u32((uint32x4_t)a)));
}

TBDR_INLINE uint32_t i32x4_sign_bits(i32x4 a) {
    return vaddvq_u32((uint32x4_t)((a >> 31) & (i32x4){1, 2, 4, 8}));
}
TBDR_INLINE i32x4 i32x4_shift_left(i32x4 a, i32x4 counts) {
    return (i32x4)vshlq_u32((uint32x4_t)a, (int32x4_t)vminq_u32((uint32x4_t)counts, vdupq_n_u32(32)));
}
TBDR_INLINE i32x4 i32x4_look_up(i32x4 low, i32x4 high, i32x4 index) {
    return (i32x4)vqtbl2q_u8((uint8x16x2_t){{(uint8x16_t)low, (uint8x16_t)high}},
                             (uint8x16_t)((index & 7) * 0x04040404 + 0x03020100));
}
TBDR_INLINE i32x4 i32x4_dot_pairs(i32x4 a, i32x4 b) {
    const int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return (i32x4)vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
}

#define TBDR_SIMD_NAME "neon"

#endif
