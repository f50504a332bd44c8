/* Whether this CPU can run this build. The file is compiled for the oldest CPU of its family, so that it can
 * say no without crashing. */
#include <tbdr/device.h>

bool tbdr_cpu_supported(void) {
#if defined(TBDR_BUILT_FOR_AVX2)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
#else
    return true;
#endif
}

const char *tbdr_simd_name(void) {
#if defined(TBDR_BUILT_FOR_AVX2)
    return "avx2";
#elif defined(__aarch64__) && !defined(TBDR_SIMD_PORTABLE)
    return "neon";
#elif defined(__wasm_relaxed_simd__)
    return "simd128, relaxed";
#elif defined(__wasm_simd128__)
    return "simd128, exact";
#else
    return "portable";
#endif
}
