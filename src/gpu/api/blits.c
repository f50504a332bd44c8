/* The copies that filter: blits, and the making of mips. */
#include <stdlib.h>

#include "api/copy_parts.h"
#include "texture/blit.h"
#include "texture/mips.h"

/* ---- Blits ---- */

/* Finds layer 0 of the box's level, and that level's size. */
static tbdr_error require_box(tbdr_device *device, subject who, const tbdr_blit_box *box, surface *found,
                              int32_t size[3]) {
    texture_region level;
    RETURN_IF_ERROR(require_region(device, who, &(tbdr_region){.texture = box->texture, .level = box->level},
                                   TBDR_USAGE_COPY, &level));
    *found = level.surface;
    texture_extent(found->texture, box->level, size);
    for (uint32_t axis = 0; axis < 3; axis++)
        if (max_u32(box->start[axis], box->end[axis]) > (uint32_t)size[axis])
            return refuse(device, who, TBDR_ERROR_OUT_OF_RANGE,
                          "a box reaches outside the %dx%dx%d of level %u of texture \"%s\"; make it smaller",
                          size[0], size[1], size[2], box->level, found->texture->desc.label);
    return require_one_sample(device, who, found->texture);
}

static tbdr_error check_formats(tbdr_device *device, subject who, const blit *work, tbdr_filter filter) {
    const tbdr_format_info *const from = &format_layouts[format_of_planes(work->from.texture)].info,
                                  *const to = &format_layouts[format_of_planes(work->to.texture)].info;
    const bool colors = !from->depth && !from->stencil && !to->depth && !to->stencil;
    const char *mend = NULL;
    if ((uint32_t)filter > TBDR_FILTER_LINEAR)
        return refuse(device, who, TBDR_ERROR_BAD_ENUM,
                      "its filter is none of the listed values; use the TBDR_ names");
    if (to->block_size > 1)
        mend = "the GPU cannot compress, so choose a target that is not compressed";
    else if (!colors && from != to)
        mend = "depth and stencil go only to their own format";
    else if (from->integer != to->integer || (from->integer && from->has_sign != to->has_sign))
        mend = "integers go only to integers of the same sign";
    else if (filter == TBDR_FILTER_LINEAR && (!colors || from->integer))
        mend = "integers, depth and stencil cannot be mixed, so use TBDR_FILTER_NEAREST";
    if (!mend) return TBDR_OK;
    return refuse(device, who, TBDR_ERROR_FORMAT, "it blits texture \"%s\", of %s, to \"%s\", of %s; %s",
                  work->from.texture->desc.label, from->name, work->to.texture->desc.label, to->name, mend);
}

/* Along an axis that keeps its size, every position is a texel's centre, so nothing is mixed. */
static blit_axis axis_of(const tbdr_blit_desc *desc, uint32_t axis, int32_t from_limit, bool may_mix) {
    const int32_t from[2] = {(int32_t)desc->from.start[axis], (int32_t)desc->from.end[axis]},
                  to[2] = {(int32_t)desc->to.start[axis], (int32_t)desc->to.end[axis]};
    const uint32_t low = to[1] < to[0], high = 1 - low;
    blit_axis result = {to[low], to[high] - to[low], from[low], from[high] - from[low], from_limit, false};
    result.linear = may_mix && desc->filter == TBDR_FILTER_LINEAR && abs(result.from_size) != result.to_size;
    return result;
}

static tbdr_error plan_blit(tbdr_device *device, subject who, const tbdr_blit_desc *desc, blit *work) {
    int32_t from_size[3], to_size[3];
    *work = (blit){.shortcuts = device->cores.cores[0].shortcuts};
    RETURN_IF_ERROR(require_box(device, who, &desc->from, &work->from, from_size));
    RETURN_IF_ERROR(require_box(device, who, &desc->to, &work->to, to_size));
    for (uint32_t axis = 0; axis < 3; axis++)
        work->axes[axis] =
            axis_of(desc, axis, from_size[axis], axis < 2 || texture_is_3d(work->from.texture));
    RETURN_IF_ERROR(check_formats(device, who, work, desc->filter));
    return check_aspects(device, who, work->from.texture, desc->aspects);
}

static bool is_empty(const blit *work) {
    for (uint32_t axis = 0; axis < 3; axis++)
        if (work->axes[axis].to_size == 0 || work->axes[axis].from_size == 0) return true;
    return false;
}

/* A rectangle in some layers. */
typedef struct texel_box {
    texture_region first;
    uint32_t layers;
} texel_box;

static texel_box box_of(surface level, const uint32_t first[3], const uint32_t end[3]) {
    level.layer = first[2];
    return (texel_box){
        region_of(level, (pixel_rect){first[0], first[1], end[0] - first[0], end[1] - first[1]}),
        end[2] - first[2]};
}

/* The box around all the taps, in whole compressed blocks. It is billed as one read. */
static texel_box source_box(const blit *work) {
    uint32_t first[3], end[3];
    for (uint32_t n = 0; n < 3; n++) {
        const blit_axis axis = work->axes[n];
        const uint32_t side = n < 2 ? work->from.texture->format->info.block_size : 1;
        const blit_taps a = blit_taps_at(axis, (uint32_t)axis.to_first),
                        b = blit_taps_at(axis, (uint32_t)(axis.to_first + axis.to_size - 1));
        first[n] = (uint32_t)min_i32(a.at[0], b.at[0]) / side * side;
        end[n] = min_u32(((uint32_t)max_i32(a.at[1], b.at[1]) / side + 1) * side, (uint32_t)axis.from_limit);
    }
    return box_of(work->from, first, end);
}

static texel_box target_box(const blit *work) {
    uint32_t first[3], end[3];
    for (uint32_t n = 0; n < 3; n++) {
        first[n] = (uint32_t)work->axes[n].to_first;
        end[n] = first[n] + (uint32_t)work->axes[n].to_size;
    }
    return box_of(work->to, first, end);
}

typedef struct blit_ends {
    part_list from;
    part_list to;
    uint32_t from_layers;
    uint32_t to_layers;
} blit_ends;

static tbdr_error require_blit_ends(tbdr_device *device, subject who, const blit *work, uint32_t aspects,
                                    blit_ends *ends) {
    const texel_box from = source_box(work), to = target_box(work);
    ends->from_layers = from.layers;
    ends->to_layers = to.layers;
    RETURN_IF_ERROR(require_apart(device, who, &from.first, from.layers, &to.first, to.layers));
    RETURN_IF_ERROR(require_parts(device, who, &from.first, aspects, &ends->from));
    RETURN_IF_ERROR(require_parts(device, who, &to.first, aspects, &ends->to));
    return note_parts_read(device, &ends->from, from.layers);
}

static void blit_part(tbdr_device *device, blit work, const blit_ends *ends, uint32_t part) {
    texel_part from = ends->from.parts[part], to = ends->to.parts[part];
    work.from.texture = from.region.surface.texture;
    work.to.texture = to.region.surface.texture;
    if (to.keeps_other_aspect) work.kept_bits = ~((uint32_t)low_bits(8 * to.size_bytes) << 8 * to.first_byte);
    for (uint32_t n = 0; n < ends->from_layers; n++, from.region.surface.layer++) read_part(device, &from);
    for (uint32_t n = 0; n < ends->to_layers; n++, to.region.surface.layer++) {
        begin_writing_part(device, &to);
        blit_layer(&work, to.region.surface.layer, device->cores.threads);
        end_writing_part(device, &to);
    }
}

tbdr_error tbdr_blit_texture(tbdr_device *device, const tbdr_blit_desc *desc) {
    subject who;
    blit work;
    blit_ends ends = {0};
    RETURN_IF_ERROR(require_copy_allowed(device, __func__, desc ? desc->label : NULL, "blit", &who));
    if (!desc) return refuse_null(device, __func__);
    RETURN_IF_ERROR(plan_blit(device, who, desc, &work));
    if (!is_empty(&work)) RETURN_IF_ERROR(require_blit_ends(device, who, &work, desc->aspects, &ends));
    tbdr_pass_stats *pass;
    RETURN_IF_ERROR(begin_copy(device, who, &pass));
    const float_environment environment = float_environment_enter();
    for (uint32_t i = 0; !device->desc.dry_run && i < ends.to.count; i++) blit_part(device, work, &ends, i);
    float_environment_leave(&environment);
    return end_copy(device, who, pass);
}

/* ---- Mips ---- */

/* Two neighbouring slices of a 3D texture may share one above them, which is then read once. */
static void generate_image(tbdr_device *device, surface s) {
    const slice_range slices = slices_above(s);
    for (uint32_t n = slices.count == 3 && s.layer != 0; n < slices.count; n++) {
        const texture_region above = whole_region((surface){s.texture, s.level - 1, slices.first + n});
        surface_prepare_to_read(above.surface);
        bill_region(device, &above, SURFACE_READ);
    }
    const texture_region here = whole_region(s);
    surface_prepare_to_write(s, true);
    downsample_surface(s, device->cores.threads);
    bill_region(device, &here, SURFACE_WRITE);
}

/* Each layer's mips are made in turn. Slices depend on each other, so they go level by level. */
static void generate_levels(tbdr_device *device, texture *t) {
    const bool sliced = texture_is_3d(t);
    for (uint32_t layer = 0; layer < (sliced ? 1 : t->desc.layers); layer++)
        for (uint32_t level = 1; level < t->desc.levels; level++)
            for (uint32_t slice = 0; slice < (sliced ? texture_layers(t, level) : 1); slice++)
                generate_image(device, (surface){t, level, layer + slice});
}

tbdr_error tbdr_generate_mips(tbdr_device *device, const char *label, tbdr_texture handle) {
    subject who;
    texture *t;
    RETURN_IF_ERROR(require_copy_allowed(device, __func__, label, "mips", &who));
    RETURN_IF_ERROR(require_texture(device, who, handle, TBDR_USAGE_COPY, &t));
    if (format_is_compressed(t->format) || t->format->info.integer || t->format->info.depth ||
        t->format->info.stencil)
        return refuse(device, who, TBDR_ERROR_FORMAT,
                      "texture \"%s\" is %s, which cannot be averaged; upload or draw each level",
                      t->desc.label, t->format->info.name);
    if (!texture_allocate_texels(t, device->heap)) return refuse_memory(device, who);

    RETURN_IF_ERROR(note_texture_read(device, (image_range){{t, 0, 0}, 1, t->desc.layers}, TBDR_READER_COPY));
    tbdr_pass_stats *pass;
    RETURN_IF_ERROR(begin_copy(device, who, &pass));
    const float_environment environment = float_environment_enter();
    if (!device->desc.dry_run) generate_levels(device, t);
    float_environment_leave(&environment);
    return end_copy(device, who, pass);
}
