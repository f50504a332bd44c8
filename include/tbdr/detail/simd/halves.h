/* The 8-lane primitives as pairs of 4-lane ones, for back ends with 128-bit registers. Include
 * <tbdr/detail/simd.h>, which describes each. */
#ifndef TBDR_SIMD_HALVES_H
#define TBDR_SIMD_HALVES_H

/* GCC warns that passing a 256-bit vector depends on the target's ABI. These are all inlined. */
#pragma GCC diagnostic ignored "-Wpsabi"

typedef int16_t i16x8 __attribute__((vector_size(16)));
typedef union tbdr_halves {
    i32x8 whole;
    i32x4 half[2];
} tbdr_halves;

TBDR_INLINE i32x8 i32x8_join(i32x4 low, i32x4 high) { return (tbdr_halves){.half = {low, high}}.whole; }
TBDR_INLINE i32x4 i32x8_low(i32x8 a) { return (tbdr_halves){.whole = a}.half[0]; }
TBDR_INLINE i32x4 i32x8_high(i32x8 a) { return (tbdr_halves){.whole = a}.half[1]; }
TBDR_INLINE f32x4 f32x8_low(f32x8 a) { return (f32x4)i32x8_low((i32x8)a); }
TBDR_INLINE f32x4 f32x8_high(f32x8 a) { return (f32x4)i32x8_high((i32x8)a); }
TBDR_INLINE f32x8 f32x8_join(f32x4 low, f32x4 high) { return (f32x8)i32x8_join((i32x4)low, (i32x4)high); }

TBDR_INLINE f32x8 f32x8_fma(f32x8 a, f32x8 b, f32x8 c) {
    return f32x8_join(f32x4_fma(f32x8_low(a), f32x8_low(b), f32x8_low(c)),
                      f32x4_fma(f32x8_high(a), f32x8_high(b), f32x8_high(c)));
}
TBDR_INLINE f32x8 f32x8_opaque(f32x8 a) {
    return f32x8_join(f32x4_opaque(f32x8_low(a)), f32x4_opaque(f32x8_high(a)));
}
TBDR_INLINE f32x8 f32x8_sqrt(f32x8 a) {
    return f32x8_join(f32x4_sqrt(f32x8_low(a)), f32x4_sqrt(f32x8_high(a)));
}
TBDR_INLINE f32x8 f32x8_floor(f32x8 a) {
    return f32x8_join(f32x4_floor(f32x8_low(a)), f32x4_floor(f32x8_high(a)));
}
TBDR_INLINE f32x8 f32x8_round(f32x8 a) {
    return f32x8_join(f32x4_round(f32x8_low(a)), f32x4_round(f32x8_high(a)));
}
TBDR_INLINE i32x8 f32x8_round_to_int(f32x8 a) {
    return i32x8_join(f32x4_round_to_int(f32x8_low(a)), f32x4_round_to_int(f32x8_high(a)));
}
TBDR_INLINE i32x8 f32x8_to_half(f32x8 a) {
    return i32x8_join(f32x4_to_half(f32x8_low(a)), f32x4_to_half(f32x8_high(a)));
}
TBDR_INLINE f32x8 f32x8_from_half(i32x8 a) {
    return f32x8_join(f32x4_from_half(i32x8_low(a)), f32x4_from_half(i32x8_high(a)));
}

TBDR_INLINE i32x8 f32x8_less(f32x8 a, f32x8 b) {
    return i32x8_join(f32x8_low(a) < f32x8_low(b), f32x8_high(a) < f32x8_high(b));
}
TBDR_INLINE i32x8 f32x8_less_equal(f32x8 a, f32x8 b) {
    return i32x8_join(f32x8_low(a) <= f32x8_low(b), f32x8_high(a) <= f32x8_high(b));
}
TBDR_INLINE i32x8 f32x8_equal(f32x8 a, f32x8 b) {
    return i32x8_join(f32x8_low(a) == f32x8_low(b), f32x8_high(a) == f32x8_high(b));
}
TBDR_INLINE i32x8 i32x8_less(i32x8 a, i32x8 b) {
    return i32x8_join(i32x8_low(a) < i32x8_low(b), i32x8_high(a) < i32x8_high(b));
}
TBDR_INLINE i32x8 i32x8_equal(i32x8 a, i32x8 b) {
    return i32x8_join(i32x8_low(a) == i32x8_low(b), i32x8_high(a) == i32x8_high(b));
}

/* A back end that has instructions for these gives their 4-lane forms. */
#ifdef TBDR_SIMD_HAS_CHOICES
#define TBDR_PAIRED_(type, name) \
    TBDR_INLINE type##x8 type##x8_##name(type##x8 a, type##x8 b) { \
        return type##x8_join(type##x4_##name(type##x8_low(a), type##x8_low(b)), \
                             type##x4_##name(type##x8_high(a), type##x8_high(b))); \
    }
TBDR_PAIRED_(i32, min)
TBDR_PAIRED_(i32, max)
TBDR_PAIRED_(f32, min)
TBDR_PAIRED_(f32, max)
TBDR_PAIRED_(i32, scale_pairs)
TBDR_INLINE i32x8 i32x8_select(i32x8 mask, i32x8 a, i32x8 b) {
    return i32x8_join(i32x4_select(i32x8_low(mask), i32x8_low(a), i32x8_low(b)),
                      i32x4_select(i32x8_high(mask), i32x8_high(a), i32x8_high(b)));
}
#else
TBDR_INLINE i32x8 i32x8_select(i32x8 mask, i32x8 a, i32x8 b) { return (a & mask) | (b & ~mask); }
TBDR_INLINE i32x8 i32x8_min(i32x8 a, i32x8 b) { return i32x8_select(i32x8_less(a, b), a, b); }
TBDR_INLINE i32x8 i32x8_max(i32x8 a, i32x8 b) { return i32x8_select(i32x8_less(b, a), a, b); }
TBDR_INLINE f32x8 f32x8_min(f32x8 a, f32x8 b) {
    return (f32x8)i32x8_select(f32x8_less(a, b), (i32x8)a, (i32x8)b);
}
TBDR_INLINE f32x8 f32x8_max(f32x8 a, f32x8 b) {
    return (f32x8)i32x8_select(f32x8_less(b, a), (i32x8)a, (i32x8)b);
}
TBDR_INLINE i32x8 i32x8_scale_pairs(i32x8 a, i32x8 f) {
    f &= 0xff;
    return (i32x8)((((u32x8)a & 0xffff) * (u32x8)f >> 8) | (((u32x8)a >> 16) * (u32x8)f >> 8 << 16));
}
#endif

TBDR_INLINE uint32_t i32x8_sign_bits(i32x8 a) {
    return i32x4_sign_bits(i32x8_low(a)) | i32x4_sign_bits(i32x8_high(a)) << 4;
}
TBDR_INLINE i32x8 i32x8_shift_left(i32x8 a, i32x8 counts) {
    return i32x8_join(i32x4_shift_left(i32x8_low(a), i32x8_low(counts)),
                      i32x4_shift_left(i32x8_high(a), i32x8_high(counts)));
}
TBDR_INLINE i32x8 i32x8_permute(i32x8 table, i32x8 index) {
    return i32x8_join(i32x4_look_up(i32x8_low(table), i32x8_high(table), i32x8_low(index)),
                      i32x4_look_up(i32x8_low(table), i32x8_high(table), i32x8_high(index)));
}
TBDR_INLINE i32x8 i32x8_dot_pairs(i32x8 a, i32x8 b) {
    return i32x8_join(i32x4_dot_pairs(i32x8_low(a), i32x8_low(b)),
                      i32x4_dot_pairs(i32x8_high(a), i32x8_high(b)));
}
TBDR_INLINE i32x8 i32x8_swap_quads(i32x8 a) { return i32x8_join(i32x8_high(a), i32x8_low(a)); }
TBDR_INLINE i32x8 i32x8_load_bytes(const void *from) {
    uint8_t bytes __attribute__((vector_size(8)));
    memcpy(&bytes, from, sizeof bytes);
    return __builtin_convertvector(bytes, i32x8);
}

#define TBDR_ZIP16_(a, b, n) \
    ((i32x4)TBDR_SHUFFLE_(i16x8, a, b, (n), (n) + 8, (n) + 1, (n) + 9, (n) + 2, (n) + 10, (n) + 3, (n) + 11))
TBDR_INLINE i32x8 i32x8_zip16_low(i32x8 a, i32x8 b) {
    return i32x8_join(TBDR_ZIP16_(i32x8_low(a), i32x8_low(b), 0),
                      TBDR_ZIP16_(i32x8_high(a), i32x8_high(b), 0));
}
TBDR_INLINE i32x8 i32x8_zip16_high(i32x8 a, i32x8 b) {
    return i32x8_join(TBDR_ZIP16_(i32x8_low(a), i32x8_low(b), 4),
                      TBDR_ZIP16_(i32x8_high(a), i32x8_high(b), 4));
}

#define I32X8_QUAD_SHUFFLE(a, b, i, j, k, l) \
    i32x8_join(TBDR_SHUFFLE_(i32x4, i32x8_low(a), i32x8_low(b), i, j, k, l), \
               TBDR_SHUFFLE_(i32x4, i32x8_high(a), i32x8_high(b), i, j, k, l))

#endif
