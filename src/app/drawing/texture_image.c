/* From textures to pictures. An 8-bit texture is copied as it is; any other goes through the core's own
 * format conversions, so a picture is the same on every machine. */
#include "drawing/texture_image.h"

#include <stdlib.h>
#include <string.h>

/* One layer's texels, one whole image for each sample, and room to convert a row of them. */
typedef struct layer_reader {
    const tbdr_texture_desc *desc;
    const tbdr_format_info *info;
    tbdr_format shown_as;
    const uint8_t *texels;
    float *sum;
    float *sample;
} layer_reader;

static void convert_row(const layer_reader *reader, uint32_t y, uint8_t *rgba) {
    const tbdr_texture_desc *desc = reader->desc;
    const size_t row_bytes = (size_t)desc->width * reader->info->block_bytes;
    const size_t values = (size_t)desc->width * 4;
    float *sum = reader->sum;
    tbdr_decode_texels(desc->format, reader->texels + y * row_bytes, desc->width, sum);
    for (size_t s = 1; s < desc->samples; s++) {
        tbdr_decode_texels(desc->format, reader->texels + (s * desc->height + y) * row_bytes, desc->width,
                           reader->sample);
        for (size_t i = 0; i < values; i++) sum[i] += reader->sample[i];
    }
    const float scale = 1.0f / (float)desc->samples / (reader->info->integer ? 255.0f : 1.0f);
    for (size_t i = 0; i < values; i++) sum[i] *= scale;
    if (desc->format == TBDR_FORMAT_STENCIL8)
        for (size_t i = 0; i < values; i += 4) sum[i] = sum[i + 1] / 255;
    if (reader->info->channels == 1 || reader->info->depth)
        for (size_t i = 0; i < values; i += 4) sum[i + 1] = sum[i + 2] = sum[i];
    tbdr_encode_texels(reader->shown_as, sum, desc->width, rgba);
}

static bool convert_layers(image *picture, tbdr_device *device, tbdr_texture texture, layer_reader *reader) {
    const tbdr_texture_desc *desc = reader->desc;
    const uint64_t layer_bytes =
        (uint64_t)desc->width * desc->height * desc->samples * reader->info->block_bytes;
    uint8_t *const texels = layer_bytes <= PTRDIFF_MAX ? malloc((size_t)layer_bytes) : NULL;
    reader->texels = texels;
    reader->sum = malloc(sizeof(float[4]) * desc->width);
    reader->sample = malloc(sizeof(float[4]) * desc->width);
    bool ok = reader->texels && reader->sum && reader->sample;
    for (uint32_t layer = 0; ok && layer < desc->layers; layer++) {
        const tbdr_region region = {.texture = texture, .layer = layer};
        ok = tbdr_inspect_texture(device, &region, texels, layer_bytes) == TBDR_OK;
        for (uint32_t y = 0; ok && y < desc->height; y++)
            convert_row(reader, y,
                        picture->rgba + 4 * ((size_t)y * picture->width + (size_t)layer * desc->width));
    }
    free(texels);
    free(reader->sum);
    free(reader->sample);
    return ok;
}

static void make_opaque(image *picture) {
    const uint8_t alpha_bytes[4] = {0, 0, 0, 255};
    uint32_t alpha;
    memcpy(&alpha, alpha_bytes, 4);
    uint32_t *pixels = (void *)picture->rgba;
    const size_t count = (size_t)picture->width * picture->height;
    /* The viewer does this every frame, and -O2 would not vectorise it. */
    typedef uint32_t eight_pixels __attribute__((vector_size(32), aligned(4), may_alias));
    size_t i = 0;
    for (; i + 8 <= count; i += 8) *(eight_pixels *)(pixels + i) |= alpha;
    for (; i < count; i++) pixels[i] |= alpha;
}

bool image_from_texels(image *picture, tbdr_format format, uint32_t width, uint32_t height,
                       const void *texels) {
    const layer_reader reader = {
        .desc = &(tbdr_texture_desc){.format = format, .width = width, .height = height, .samples = 1},
        .info = tbdr_get_format_info(format),
        .shown_as =
            image_format_is_linear_light(format) ? TBDR_FORMAT_RGBA8UNORM_SRGB : TBDR_FORMAT_RGBA8UNORM,
        .texels = texels,
        .sum = malloc(sizeof(float[4]) * width)};
    const bool ok = reader.sum && image_resize(picture, width, height);
    for (uint32_t y = 0; ok && y < height; y++)
        convert_row(&reader, y, picture->rgba + 4 * (size_t)y * width);
    if (ok) make_opaque(picture);
    free(reader.sum);
    return ok;
}

bool image_from_texture(image *picture, tbdr_device *device, tbdr_texture texture, bool linear_light,
                        problem *error) {
    const tbdr_texture_desc *desc = tbdr_get_texture_desc(device, texture);
    if (!desc) return problem_set(error, "the picture's texture does not exist");
    layer_reader reader = {.desc = desc,
                           .info = tbdr_get_format_info(desc->format),
                           .shown_as = linear_light ? TBDR_FORMAT_RGBA8UNORM_SRGB : TBDR_FORMAT_RGBA8UNORM};
    if (reader.info->block_size > 1)
        return problem_set(error,
                           "texture \"%s\" is compressed, so it cannot be shown; draw it into an attachment",
                           desc->label);
    if (!image_resize(picture, desc->width * desc->layers, desc->height)) return problem_out_of_memory(error);

    const bool as_it_is = desc->format == reader.shown_as && desc->layers == 1 && desc->samples == 1;
    const bool ok = as_it_is ? tbdr_inspect_texture(device, &(tbdr_region){.texture = texture}, picture->rgba,
                                                    image_bytes(picture)) == TBDR_OK
                             : convert_layers(picture, device, texture, &reader);
    if (!ok)
        return tbdr_first_error(device) ? problem_set(error, "%s", tbdr_error_message(device))
                                        : problem_out_of_memory(error);
    make_opaque(picture);
    return true;
}
