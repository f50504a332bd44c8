/* The C library's fmaf() takes the bits apart, and is many times slower than the back end's. */
#include <math.h>
#include <tbdr/detail/simd.h>

float fmaf(float x, float y, float z) {
    return f32x4_fma((f32x4){x, x, x, x}, (f32x4){y, y, y, y}, (f32x4){z, z, z, z})[0];
}
