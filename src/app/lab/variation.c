/* Mixes a student's name into a random generator, and draws a size, a scene or a factor from it. */
#include "lab/variation.h"

#include <ctype.h>

#include <tbdr/kit.h>

#include "base/bits.h"

enum { SCENE_SEEDS = 1000000, FIRST_FRAMES = 600 };

static void mix_letter(tbdr_random *random, int letter) {
    tbdr_random_bits(random);
    random->state = (random->state ^ (uint8_t)letter) * 0x100000001b3u;
}

/* Each byte meets the generator's output, so two texts that collide under one seed do not under the next. */
static void mix_files(tbdr_random *random, const file_set *files) {
    for (size_t i = 0; i < files->count; i++) {
        const uint8_t *bytes = (const uint8_t *)files->files[i].bytes;
        for (size_t at = 0; at < files->files[i].size_bytes; at++) {
            const uint64_t bits = tbdr_random_bits(random);
            random->state = (random->state ^ bits << 8 ^ bytes[at]) * 0x100000001b3u;
        }
    }
}

uint32_t largest_side(uint32_t side) { return min_u32(side - side / 8 + side / 4, TBDR_MAX_TEXTURE_SIZE); }

/* Within an eighth either way, so that the wasteful and the thrifty stay on their sides of each budget. */
static uint32_t vary_side(tbdr_random *random, uint32_t side) {
    return min_u32(side - side / 8 + tbdr_random_below(random, side / 4 + 1), TBDR_MAX_TEXTURE_SIZE);
}

uint32_t vary_drawing(scene_options *options, uint64_t seed, const char *student, const file_set *text) {
    tbdr_random random = {seed};
    for (const char *letter = student; *letter; letter++) mix_letter(&random, *letter);
    if (text) mix_files(&random, text);
    options->width = vary_side(&random, options->width);
    options->height = vary_side(&random, options->height);
    options->seed = 1 + tbdr_random_below(&random, SCENE_SEEDS);
    if (text) options->seed = tbdr_random_bits(&random); /* too many for a shader to search */
    return tbdr_random_below(&random, FIRST_FRAMES);
}

/* Factors are spread evenly on a logarithmic scale, since a tolerance is a share of the answer. So a
 * classmate's answer is seldom near enough. Repeated multiplication gives the same bits on every machine. */
uint32_t question_factor(const char *student, const char *question) {
    enum { LEAST_FACTOR = 11, PERCENT_STEPS = 680 }; /* up to about 9,500 */
    if (!*student) return 1;
    tbdr_random random = {0};
    for (const char *letter = student; *letter; letter++) mix_letter(&random, tolower((uint8_t)*letter));
    for (const char *letter = question; *letter; letter++) mix_letter(&random, *letter);
    double factor = LEAST_FACTOR;
    for (uint32_t steps = tbdr_random_below(&random, PERCENT_STEPS); steps > 0; steps--) factor *= 1.01;
    return (uint32_t)factor;
}
