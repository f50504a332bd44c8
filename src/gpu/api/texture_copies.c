/* Copies between textures that keep their size, resolves, and fills. */
#include "api/commands.h"
#include "api/copy_parts.h"

typedef struct copy_ends {
    part_list from;
    part_list to;
} copy_ends;

/* Each texel or compressed block of the source becomes one of the target, whose last blocks may hang over
 * its edge. */
static tbdr_error require_target(tbdr_device *device, subject who, const texture_region *from,
                                 tbdr_region corner, texture_region *found) {
    corner.width = corner.height = 0;
    RETURN_IF_ERROR(require_region(device, who, &corner, TBDR_USAGE_COPY, found));
    const uint32_t side = found->surface.texture->format->info.block_size;
    corner.width = divide_up(from->rect.width, from->surface.texture->format->info.block_size) * side;
    corner.height = from->rows * side;
    if (corner.width == round_up(found->rect.width, side)) corner.width = found->rect.width;
    if (corner.height == round_up(found->rect.height, side)) corner.height = found->rect.height;
    return require_region(device, who, &corner, TBDR_USAGE_COPY, found);
}

static tbdr_error check_bits_fit(tbdr_device *device, subject who, const texture *from, const texture *to) {
    const tbdr_format_info *const a = &format_layouts[format_of_planes(from)].info,
                                  *const b = &format_layouts[format_of_planes(to)].info;
    const bool colors = !a->depth && !a->stencil && !b->depth && !b->stencil;
    if (a != b && !(colors && a->block_bytes == b->block_bytes))
        return refuse(
            device, who, TBDR_ERROR_FORMAT,
            "texture \"%s\" is %s but \"%s\" is %s; a copy converts nothing, so blit or draw instead",
            from->desc.label, a->name, to->desc.label, b->name);
    if (from->desc.samples != to->desc.samples)
        return refuse(device, who, TBDR_ERROR_TEXTURE_SHAPE,
                      "textures \"%s\" and \"%s\" differ in samples; resolve instead", from->desc.label,
                      to->desc.label);
    return TBDR_OK;
}

static void copy_texels(const texel_part *from, const texel_part *to) {
    for (uint32_t sample = 0; sample < to->region.surface.texture->desc.samples; sample++)
        for (uint32_t row = 0; row < to->region.rows; row++)
            copy_part_row(to, part_row(to, sample, row), part_row(from, sample, row));
}

static tbdr_error check_resolvable(tbdr_device *device, subject who, const texture *from, const texture *to) {
    const tbdr_format_info *const info = &from->format->info;
    if (from->desc.samples == 1 || to->desc.samples != 1)
        return refuse(
            device, who, TBDR_ERROR_RESOLVE,
            "texture \"%s\" must have 2 or 4 samples, and \"%s\" 1; change the samples, or copy instead",
            from->desc.label, to->desc.label);
    if (from->desc.format != to->desc.format || info->depth || info->stencil)
        return refuse(device, who, TBDR_ERROR_RESOLVE,
                      "texture \"%s\" is %s and \"%s\" is %s; give both one colour format, or resolve in a "
                      "render pass",
                      from->desc.label, info->name, to->desc.label, to->format->info.name);
    return TBDR_OK;
}

/* Integers cannot be averaged, so they keep sample 0. */
static void resolve_texels(const texel_part *from, const texel_part *to) {
    const texture *const t = from->region.surface.texture;
    const uint32_t samples = t->format->info.integer ? 1 : t->desc.samples, width = to->region.rect.width;
    for (uint32_t row = 0; row < to->region.rows; row++) {
        for (uint32_t x = 0; x < width; x += TBDR_LANES) {
            const uint32_t count = min_u32(width - x, TBDR_LANES);
            const size_t at = (size_t)x * to->size_bytes;
            i32x8x4 words[MAX_SAMPLES];
            for (uint32_t sample = 0; sample < samples; sample++)
                texels_load(part_row(from, sample, row).first + at, to->size_bytes, count, &words[sample]);
            const i32x8x4 average = texels_average(t->desc.format, words, samples);
            texels_store(part_row(to, 0, row).first + at, to->size_bytes, count, &average);
        }
    }
}

/* What tells a copy from a resolve. */
typedef struct copy_kind {
    const char *name;
    tbdr_error (*check)(tbdr_device *device, subject who, const texture *from, const texture *to);
    void (*move)(const texel_part *from, const texel_part *to);
} copy_kind;

static const copy_kind copying = {"copy", check_bits_fit, copy_texels},
                       resolving = {"resolve", check_resolvable, resolve_texels};

static tbdr_error require_ends(tbdr_device *device, subject who, const copy_kind *kind,
                               const tbdr_region *const regions[2], uint32_t aspects, copy_ends *ends) {
    texture_region from, to;
    RETURN_IF_ERROR(require_region(device, who, regions[0], TBDR_USAGE_COPY, &from));
    RETURN_IF_ERROR(require_target(device, who, &from, *regions[1], &to));
    RETURN_IF_ERROR(kind->check(device, who, from.surface.texture, to.surface.texture));
    RETURN_IF_ERROR(require_apart(device, who, &from, 1, &to, 1));
    RETURN_IF_ERROR(require_parts(device, who, &from, aspects, &ends->from));
    return require_parts(device, who, &to, aspects, &ends->to);
}

static tbdr_error move_region(tbdr_device *device, const char *function, const char *label,
                              const copy_kind *kind, const tbdr_region *const regions[2], uint32_t aspects) {
    subject who;
    copy_ends ends;
    RETURN_IF_ERROR(require_copy_allowed(device, function, label, kind->name, &who));
    if (!regions[0] || !regions[1]) return refuse_null(device, function);
    RETURN_IF_ERROR(require_ends(device, who, kind, regions, aspects, &ends));
    RETURN_IF_ERROR(note_parts_read(device, &ends.from, 1));
    tbdr_pass_stats *pass;
    RETURN_IF_ERROR(begin_copy(device, who, &pass));
    const float_environment environment = float_environment_enter();
    for (uint32_t i = 0; !device->desc.dry_run && i < min_u32(ends.from.count, ends.to.count); i++) {
        read_part(device, &ends.from.parts[i]);
        begin_writing_part(device, &ends.to.parts[i]);
        kind->move(&ends.from.parts[i], &ends.to.parts[i]);
        end_writing_part(device, &ends.to.parts[i]);
    }
    float_environment_leave(&environment);
    return end_copy(device, who, pass);
}

tbdr_error tbdr_copy_texture(tbdr_device *device, const char *label, const tbdr_region *from,
                             const tbdr_region *to) {
    return move_region(device, __func__, label, &copying, (const tbdr_region *[]){from, to}, 0);
}
tbdr_error tbdr_copy_texture_aspects(tbdr_device *device, const char *label, const tbdr_region *from,
                                     const tbdr_region *to, uint32_t aspects) {
    return move_region(device, __func__, label, &copying, (const tbdr_region *[]){from, to}, aspects);
}
tbdr_error tbdr_resolve_texture(tbdr_device *device, const char *label, const tbdr_region *from,
                                const tbdr_region *to) {
    return move_region(device, __func__, label, &resolving, (const tbdr_region *[]){from, to}, 0);
}

/* ---- Fills ---- */

static void texel_of_value(const texture *t, const tbdr_clear_value *value, uint32_t words[4]) {
    if (t->format->info.depth || t->format->info.stencil)
        texel_of_color(t->desc.format, (float[4]){fabsf(value->depth), value->stencil}, words);
    else
        texel_of_clear(t->desc.format, value->color, value->integers, words);
}

static void fill_part(const texel_part *part, const tbdr_clear_value *value) {
    const texture *const t = part->region.surface.texture;
    uint32_t words[4];
    texel_of_value(t, value, words);
    const strided_bytes texel = {(uint8_t *)words + part->first_byte, 0}, first_row = part_row(part, 0, 0);
    copy_part_row(part, first_row, texel);
    for (uint32_t row = 1; row < part->region.rows * t->desc.samples; row++)
        copy_part_row(part, part_row(part, row / part->region.rows, row % part->region.rows), first_row);
}

static tbdr_error check_fill(tbdr_device *device, subject who, const texture *t, uint32_t aspects,
                             float depth) {
    if (format_is_compressed(t->format))
        return refuse(
            device, who, TBDR_ERROR_FORMAT,
            "texture \"%s\" is %s, and the GPU cannot compress a colour; copy blocks into it instead",
            t->desc.label, t->format->info.name);
    if (t->format->info.depth && aspects != TBDR_ASPECT_STENCIL && !(depth >= 0 && depth <= 1))
        return refuse(device, who, TBDR_ERROR_BAD_VALUE,
                      "texture \"%s\" is filled with %g; use a depth from 0 to 1", t->desc.label,
                      (double)depth);
    return TBDR_OK;
}

tbdr_error tbdr_fill_texture(tbdr_device *device, const char *label, const tbdr_region *named,
                             uint32_t aspects, const tbdr_clear_value *value) {
    subject who;
    texture_region region;
    part_list list;
    RETURN_IF_ERROR(require_copy_allowed(device, __func__, label, "fill", &who));
    if (!named || !value) return refuse_null(device, __func__);
    RETURN_IF_ERROR(require_region(device, who, named, TBDR_USAGE_COPY, &region));
    RETURN_IF_ERROR(check_fill(device, who, region.surface.texture, aspects, value->depth));
    RETURN_IF_ERROR(require_parts(device, who, &region, aspects, &list));
    tbdr_pass_stats *pass;
    RETURN_IF_ERROR(begin_copy(device, who, &pass));
    const float_environment environment = float_environment_enter();
    for (uint32_t i = 0; !device->desc.dry_run && i < list.count; i++) {
        begin_writing_part(device, &list.parts[i]);
        fill_part(&list.parts[i], value);
        end_writing_part(device, &list.parts[i]);
    }
    float_environment_leave(&environment);
    return end_copy(device, who, pass);
}
