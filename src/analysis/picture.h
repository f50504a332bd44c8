/* Turning texels of any format into pictures for people to look at. */
#ifndef TBDR_ANALYSIS_PICTURE_H
#define TBDR_ANALYSIS_PICTURE_H

#include "report/image.h"

typedef struct pixel_rect {
    uint32_t x;
    uint32_t y;
    uint32_t width;
    uint32_t height;
} pixel_rect;

/* Encodes texels, as tbdr_decode_texels() gives them, for display. Colours in a plain unorm format keep their
 * bytes, sRGB and float ones are encoded, and one channel becomes grey. */
void picture_encode_texels(tbdr_format format, const float *rgba, size_t count, uint8_t *pixels);

/* Each of these fills an image as for image_resize(), and returns false without memory. */
bool picture_copy(image *copy, const image *picture);

/* A rectangle inside `picture`, each pixel repeated `zoom` times each way. */
bool picture_close_up(image *close_up, const image *picture, pixel_rect crop, uint32_t zoom);

#endif
