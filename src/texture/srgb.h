/* sRGB bytes to linear light and back, as polynomials, because libm's pow differs between machines.
 * Each is within 0.005 of a byte's step of the standard's curve, so every byte survives the round trip. */
#ifndef TBDR_TEXTURE_SRGB_H
#define TBDR_TEXTURE_SRGB_H

#include "base/lanes.h"

HOT_INLINE f32x8 horner_step(f32x8 sum, f32x8 x, float coefficient) {
    return f32x8_fma(sum, x, f32x8_splat(coefficient));
}

HOT_INLINE f32x8 srgb_decode(i32x8 byte) {
    const f32x8 c = f32x8_from_int(byte);
    /* ((c / 255 + 0.055) / 1.055)^2.4 from 11 to 255, with a relative error under 3.3e-5. */
    f32x8 curve = horner_step(f32x8_splat(2.08491837e-18f), c, -2.00985292e-15f);
    curve = horner_step(curve, c, 8.31464205e-13f);
    curve = horner_step(curve, c, -2.09807429e-10f);
    curve = horner_step(curve, c, 5.29970343e-08f);
    curve = horner_step(curve, c, 7.41078038e-06f);
    curve = horner_step(curve, c, 0.000139548938f);
    curve = horner_step(curve, c, 0.000847304529f);
    return f32x8_select(i32x8_less(byte, i32x8_splat(11)), c * (1 / (255 * 12.92f)),
                        f32x8_min(curve, f32x8_splat(1)));
}

HOT_INLINE i32x8 srgb_encode(f32x8 linear) {
    const f32x8 x = f32x8_clamp(linear, 0, 0x1.fffffep-1f);
    /* x = m 2^e with e from -8 to -1, so x^(1/2.4) is a polynomial in m times one of eight constants. The
     * curve begins at 0.8 x 2^-8, so m runs from 0.8 to 2. The table is indexed by (e + 127) % 8. */
    const f32x8 scales = {35.6277574f, 47.5573505f, 63.4814467f, 84.7375651f,
                          113.111079f, 150.985176f, 201.541031f, 26.6906605f};
    const i32x8 exponent = i32x8_max((i32x8)x >> 23, i32x8_splat(127 - 8));
    const f32x8 m = (f32x8)((i32x8)x + ((127 - exponent) << 23));
    f32x8 root = horner_step(f32x8_splat(0.00835770045f), m, -0.0730751815f);
    root = horner_step(root, m, 0.271784485f);
    root = horner_step(root, m, -0.58249717f);
    root = horner_step(root, m, 1.0168828f);
    root = horner_step(root, m, 0.358551824f);
    const f32x8 curve = horner_step(root, (f32x8)i32x8_permute((i32x8)scales, exponent), -0.055f * 255);
    return f32x8_round_to_int(
        f32x8_select(f32x8_less(x, f32x8_splat(0.0031308f)), x * (12.92f * 255), curve));
}

#endif
