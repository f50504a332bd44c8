/* Pictures for people to look at: 8-bit sRGB, whatever format the texels came from. */
#ifndef TBDR_ANALYSIS_PICTURE_H
#define TBDR_ANALYSIS_PICTURE_H

#include <tbdr/tbdr.h>

/* Four bytes a pixel (red, green, blue, alpha), rows packed tightly, top row first. */
typedef struct picture {
    uint32_t width;
    uint32_t height;
    uint8_t *rgba;
} picture;

typedef struct pixel_rect {
    uint32_t x;
    uint32_t y;
    uint32_t width;
    uint32_t height;
} pixel_rect;

/* Each function that makes a picture returns false without memory, and leaves it empty. */
bool picture_create(picture *image, uint32_t width, uint32_t height);
bool picture_copy(picture *copy, const picture *image);
void picture_free(picture *image);

/* Encodes texels, as tbdr_decode_texels() gives them, for display. Colours in a plain unorm format keep their
 * bytes, sRGB and float ones are encoded, and one channel becomes grey. */
void picture_encode_texels(tbdr_format format, const float *rgba, size_t count, uint8_t *pixels);

/* The same for a whole image. Depth and integers are stretched over their own range, given in `range`. */
bool picture_from_texels(picture *image, tbdr_format format, const float *rgba, uint32_t width,
                         uint32_t height, float range[2]);

/* A rectangle inside `image`, each pixel repeated `zoom` times each way. */
bool picture_close_up(picture *close_up, const picture *image, pixel_rect crop, uint32_t zoom);

#endif
