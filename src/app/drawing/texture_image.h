/* From a texture to the picture that a display would show. */
#ifndef TBDR_DRAWING_TEXTURE_IMAGE_H
#define TBDR_DRAWING_TEXTURE_IMAGE_H

#include "drawing/image.h"
#include "support/problem.h"

/* Reads level 0 of a texture without billing it, into an image as for image_resize(). Samples are averaged,
 * layers stand side by side, one channel shows as grey, and the result is opaque. */
bool image_from_texture(image *picture, tbdr_device *device, tbdr_texture texture, bool linear_light,
                        problem *error);

/* The same for uncompressed texels, whose rows are packed tightly. False without memory. */
bool image_from_texels(image *picture, tbdr_format format, uint32_t width, uint32_t height,
                       const void *texels);

#endif
