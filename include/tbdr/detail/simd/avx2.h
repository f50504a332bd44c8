/* The AVX2 and FMA back end. Include <tbdr/detail/simd.h>, which describes each primitive. */
#ifndef TBDR_SIMD_AVX2_H
#define TBDR_SIMD_AVX2_H

#include <immintrin.h>

TBDR_INLINE f32x8 f32x8_fma(f32x8 a, f32x8 b, f32x8 c) { return _mm256_fmadd_ps(a, b, c); }
TBDR_INLINE f32x8 f32x8_opaque(f32x8 a) {
    __asm__("" : "+x"(a));
    return a;
}
TBDR_INLINE f32x8 f32x8_sqrt(f32x8 a) { return _mm256_sqrt_ps(a); }
TBDR_INLINE f32x8 f32x8_floor(f32x8 a) { return _mm256_floor_ps(a); }
TBDR_INLINE f32x8 f32x8_round(f32x8 a) {
    return _mm256_round_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}
TBDR_INLINE f32x8 f32x8_min(f32x8 a, f32x8 b) { return _mm256_min_ps(a, b); }
TBDR_INLINE f32x8 f32x8_max(f32x8 a, f32x8 b) { return _mm256_max_ps(a, b); }
TBDR_INLINE i32x8 f32x8_less(f32x8 a, f32x8 b) { return a < b; }
TBDR_INLINE i32x8 f32x8_less_equal(f32x8 a, f32x8 b) { return a <= b; }
TBDR_INLINE i32x8 f32x8_equal(f32x8 a, f32x8 b) { return a == b; }
TBDR_INLINE i32x8 f32x8_round_to_int(f32x8 a) { return (i32x8)_mm256_cvtps_epi32(a); }
TBDR_INLINE i32x8 f32x8_to_half(f32x8 a) {
    return (i32x8)_mm256_cvtepu16_epi32(_mm256_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT));
}
TBDR_INLINE f32x8 f32x8_from_half(i32x8 a) {
    const __m256i halves = (__m256i)(a & 0xffff);
    return _mm256_cvtph_ps(
        _mm_packus_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)));
}

TBDR_INLINE i32x8 i32x8_less(i32x8 a, i32x8 b) { return a < b; }
TBDR_INLINE i32x8 i32x8_equal(i32x8 a, i32x8 b) { return a == b; }
TBDR_INLINE i32x8 i32x8_min(i32x8 a, i32x8 b) { return (i32x8)_mm256_min_epi32((__m256i)a, (__m256i)b); }
TBDR_INLINE i32x8 i32x8_max(i32x8 a, i32x8 b) { return (i32x8)_mm256_max_epi32((__m256i)a, (__m256i)b); }
TBDR_INLINE i32x8 i32x8_select(i32x8 mask, i32x8 a, i32x8 b) {
#ifndef __clang__
    /* Given the intrinsic, GCC often compares the mask with zero once more. */
    if (!__builtin_constant_p(mask[0]) && !__builtin_constant_p(a[0]) && !__builtin_constant_p(b[0])) {
        __asm__("vblendvps %3, %2, %1, %0" : "=x"(a) : "x"(b), "xm"(a), "x"(mask));
        return a;
    }
#endif
    return (i32x8)_mm256_blendv_ps((__m256)b, (__m256)a, (__m256)mask);
}
TBDR_INLINE uint32_t i32x8_sign_bits(i32x8 a) { return (uint32_t)_mm256_movemask_ps((__m256)a); }
TBDR_INLINE i32x8 i32x8_shift_left(i32x8 a, i32x8 counts) {
    return (i32x8)_mm256_sllv_epi32((__m256i)a, (__m256i)counts);
}
TBDR_INLINE i32x8 i32x8_permute(i32x8 table, i32x8 index) {
    return (i32x8)_mm256_permutevar8x32_epi32((__m256i)table, (__m256i)index);
}
TBDR_INLINE i32x8 i32x8_dot_pairs(i32x8 a, i32x8 b) {
    return (i32x8)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}
TBDR_INLINE i32x8 i32x8_scale_pairs(i32x8 a, i32x8 f) {
    const u32x8 to_high_bytes = (u32x8){0, 4, 8, 12, 0, 4, 8, 12} * 0x01000100u | 0x00800080u;
    return (i32x8)_mm256_mulhi_epu16((__m256i)a, _mm256_shuffle_epi8((__m256i)f, (__m256i)to_high_bytes));
}
TBDR_INLINE i32x8 i32x8_zip16_low(i32x8 a, i32x8 b) {
    return (i32x8)_mm256_unpacklo_epi16((__m256i)a, (__m256i)b);
}
TBDR_INLINE i32x8 i32x8_zip16_high(i32x8 a, i32x8 b) {
    return (i32x8)_mm256_unpackhi_epi16((__m256i)a, (__m256i)b);
}
TBDR_INLINE i32x8 i32x8_load_bytes(const void *from) {
    return (i32x8)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from));
}
TBDR_INLINE i32x8 i32x8_join(i32x4 low, i32x4 high) {
    return (i32x8)_mm256_inserti128_si256(_mm256_castsi128_si256((__m128i)low), (__m128i)high, 1);
}
TBDR_INLINE i32x4 i32x8_low(i32x8 a) { return (i32x4)_mm256_castsi256_si128((__m256i)a); }
TBDR_INLINE i32x4 i32x8_high(i32x8 a) { return (i32x4)_mm256_extracti128_si256((__m256i)a, 1); }
TBDR_INLINE i32x8 i32x8_swap_quads(i32x8 a) { return TBDR_SHUFFLE_(i32x8, a, a, 4, 5, 6, 7, 0, 1, 2, 3); }

#define TBDR_QUAD_LANE_(n) ((n) + ((n)&4))
#define I32X8_QUAD_SHUFFLE(a, b, i, j, k, l) \
    TBDR_SHUFFLE_(i32x8, a, b, TBDR_QUAD_LANE_(i), TBDR_QUAD_LANE_(j), TBDR_QUAD_LANE_(k), \
                  TBDR_QUAD_LANE_(l), TBDR_QUAD_LANE_(i) + 4, TBDR_QUAD_LANE_(j) + 4, \
                  TBDR_QUAD_LANE_(k) + 4, TBDR_QUAD_LANE_(l) + 4)

#define TBDR_SIMD_NAME "avx2"

#endif
