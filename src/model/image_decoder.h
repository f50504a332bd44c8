/* PNG, JPEG, TGA, BMP and GIF, decoded by stb_image. */
#ifndef TBDR_MODEL_IMAGE_DECODER_H
#define TBDR_MODEL_IMAGE_DECODER_H

#include "model/model.h"

/* Reads the width and height from the header. False if the data is none of these formats. */
bool image_decoder_measure(const void *data, size_t size_bytes, model_image *image);

/* Fills in the texels of a measured image, from malloc. Returns null, or what is wrong with the data. */
const char *image_decoder_decode(const void *data, size_t size_bytes, model_image *image);

#endif
