/* Seeded random numbers (SplitMix64). Call one of these in each statement: C leaves the order of two calls in
 * one expression or initialiser to the compiler. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct test_random {
    uint64_t state; /* any value is a good seed */
} test_random;

static inline uint32_t random_bits(test_random *random) {
    uint64_t mixed = random->state += 0x9e3779b97f4a7c15u;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9u;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebu;
    return (uint32_t)((mixed ^ mixed >> 31) >> 32);
}

/* 0 to count - 1. */
static inline uint32_t random_below(test_random *random, size_t count) {
    return (uint32_t)((uint64_t)random_bits(random) * count >> 32);
}

/* `low` to `high`, inclusive. */
static inline uint32_t random_between(test_random *random, uint32_t low, uint32_t high) {
    return low + random_below(random, (size_t)(high - low) + 1);
}

static inline bool random_one_in(test_random *random, uint32_t count) {
    return random_below(random, count) == 0;
}

static inline float random_float(test_random *random, float low, float high) {
    return low + (high - low) * ((float)(random_bits(random) >> 8) * 0x1p-24f);
}

static inline void random_floats(test_random *random, float *values, size_t count, float low, float high) {
    for (size_t i = 0; i < count; i++) values[i] = random_float(random, low, high);
}

static inline void random_bytes(test_random *random, void *bytes, size_t size_bytes) {
    for (size_t i = 0; i < size_bytes; i++) ((uint8_t *)bytes)[i] = (uint8_t)random_bits(random);
}

#define RANDOM_PICK(random, array) ((array)[random_below(random, sizeof(array) / sizeof((array)[0]))])

#endif
