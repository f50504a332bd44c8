/* Creating buffers, textures and samplers. */
#include <inttypes.h>

#include <tbdr/snapshot.h>

#include "api/device.h"
#include "texture/levels.h"

enum {
    BUFFER_USAGES =
        TBDR_USAGE_VERTEX | TBDR_USAGE_INDEX | TBDR_USAGE_UNIFORM | TBDR_USAGE_STORAGE | TBDR_USAGE_COPY,
    EVERY_USAGE = 2 * TBDR_USAGE_TRANSIENT - 1
};

static tbdr_error check_memory_limit(tbdr_device *device, subject who, uint64_t size_bytes) {
    const uint64_t limit = device->desc.profile.memory_bytes, used = device->memory.footprint_bytes;
    if (size_bytes <= limit - used) return TBDR_OK;
    return refuse(device, who, TBDR_ERROR_MEMORY_LIMIT,
                  "it needs %" PRIu64 " bytes, but only %" PRIu64 " of the device's %" PRIu64
                  " are free; destroy other resources, or raise the profile's memory_bytes",
                  size_bytes, limit - used, limit);
}

static tbdr_error take_addresses(tbdr_device *device, subject who, uint64_t size_bytes, uint64_t *address) {
    uint64_t taken = device->preferred_addresses[0];
    tbdr_prefer_addresses(device, device->preferred_addresses[1], 0);
    const tbdr_error error = address_space_take(&device->memory.addresses, device->heap, size_bytes, &taken);
    if (error == TBDR_ERROR_MEMORY_LIMIT)
        return refuse(device, who, error, "the device has no addresses left for it; destroy other resources");
    if (error) return refuse_memory(device, who);
    *address = taken;
    return TBDR_OK;
}

/* Publishes an object that is complete, and frees one that is not. */
static tbdr_error finish_object(tbdr_device *device, object *object, tbdr_error error, uint64_t *id) {
    if (error) {
        object_free(device, object);
        return error;
    }
    object_publish(device, object);
    *id = object->id;
    return TBDR_OK;
}

/* ---- Buffers ---- */

static tbdr_error place_buffer(tbdr_device *device, subject who, buffer *new_buffer) {
    const uint64_t size_bytes = new_buffer->desc.size_bytes;
    new_buffer->memory.range.size_bytes = new_buffer->memory.footprint_bytes = size_bytes;
    RETURN_IF_ERROR(take_addresses(device, who, size_bytes, &new_buffer->memory.range.address));
    new_buffer->bytes =
        new_buffer->desc.borrowed ? new_buffer->desc.borrowed : heap_allocate(device->heap, size_bytes);
    return new_buffer->bytes ? TBDR_OK : refuse_memory(device, who);
}

tbdr_error tbdr_create_buffer(tbdr_device *device, tbdr_buffer *handle, const tbdr_buffer_desc *desc) {
    if (handle) handle->id = 0;
    if (!device || !handle || !desc) return refuse_null(device, __func__);
    const subject who = subject_of(OBJECT_BUFFER, desc->label);
    if (desc->usage & ~(uint32_t)EVERY_USAGE)
        return refuse(device, who, TBDR_ERROR_BAD_ENUM,
                      "its usage has bits that are no tbdr_usage; use the TBDR_USAGE_ values");
    if (desc->usage & ~(uint32_t)BUFFER_USAGES)
        return refuse(device, who, TBDR_ERROR_USAGE,
                      "only a texture can be sampled, an attachment or transient; remove that usage");
    if (desc->size_bytes > TBDR_MAX_RESOURCE_SIZE)
        return refuse(device, who, TBDR_ERROR_LIMIT,
                      "%" PRIu64 " bytes are more than a buffer can hold, %u; split it", desc->size_bytes,
                      TBDR_MAX_RESOURCE_SIZE);
    _Static_assert((int)TBDR_BORROWED_PADDING >= (int)HEAP_SLACK_BYTES,
                   "vector loads read past a buffer's end");
    if ((uintptr_t)desc->borrowed % HEAP_ALIGNMENT != 0)
        return refuse(device, who, TBDR_ERROR_ALIGNMENT,
                      "the bytes that it borrows do not begin at a multiple of %d; align them",
                      HEAP_ALIGNMENT);
    RETURN_IF_ERROR(check_memory_limit(device, who, desc->size_bytes));

    object *object;
    RETURN_IF_ERROR(object_create(device, OBJECT_BUFFER, desc->label, &object));
    buffer *const new_buffer = &object->buffer;
    new_buffer->account = (uint32_t)object->id;
    new_buffer->desc = (tbdr_buffer_desc){.label = object->label,
                                          .size_bytes = desc->size_bytes,
                                          .usage = desc->usage ? desc->usage : BUFFER_USAGES,
                                          .borrowed = desc->borrowed};
    RETURN_IF_ERROR(finish_object(device, object, place_buffer(device, who, new_buffer), &handle->id));
    if (desc->data) {
        memmove(new_buffer->bytes, desc->data, (size_t)desc->size_bytes);
        frame_host_wrote(device, new_buffer->memory.range, desc->size_bytes);
    }
    return TBDR_OK;
}

const tbdr_buffer_desc *tbdr_get_buffer_desc(const tbdr_device *device, tbdr_buffer handle) {
    const object *const object = object_find(device, OBJECT_BUFFER, handle.id);
    return object ? &object->buffer.desc : NULL;
}

uint64_t tbdr_buffer_address(const tbdr_device *device, tbdr_buffer handle) {
    const object *const object = object_find(device, OBJECT_BUFFER, handle.id);
    return object ? object->buffer.memory.range.address : 0;
}

/* ---- Textures ---- */

static bool is_one_row(tbdr_texture_kind kind) {
    return kind == TBDR_TEXTURE_1D || kind == TBDR_TEXTURE_BUFFER;
}
static bool has_faces(tbdr_texture_kind kind) {
    return kind == TBDR_TEXTURE_CUBE || kind == TBDR_TEXTURE_CUBE_ARRAY;
}

const char *broken_kind_rule(const tbdr_texture_desc *desc) {
    const bool square = desc->width == desc->height;
    if (desc->buffer.id != 0 && desc->kind != TBDR_TEXTURE_BUFFER)
        return "only a texel buffer has a `buffer`; make it a TBDR_TEXTURE_BUFFER, or remove that";
    switch (desc->kind) {
    case TBDR_TEXTURE_2D:
        return desc->layers == 1 ? NULL : "a 2D texture has one layer; make it a TBDR_TEXTURE_ARRAY";
    case TBDR_TEXTURE_CUBE:
        return square && desc->layers == CUBE_FACES
                   ? NULL
                   : "a cube has 6 square layers; change its size or its kind";
    case TBDR_TEXTURE_CUBE_ARRAY:
        return square && desc->layers % CUBE_FACES == 0
                   ? NULL
                   : "an array of cubes has 6 square layers for each; change its size or its kind";
    case TBDR_TEXTURE_1D:
        return desc->height == 1 ? NULL : "a 1D texture has one row; change its height or its kind";
    case TBDR_TEXTURE_BUFFER:
        return desc->height == 1 && desc->layers == 1 && desc->levels == 1 && !desc->data
                   ? NULL
                   : "a texel buffer is one row of its buffer's bytes; give it no height, layers, levels or "
                     "data";
    default: return NULL;
    }
}

static tbdr_error complete_texture_shape(tbdr_device *device, subject who, tbdr_texture_desc *desc) {
    const uint32_t widest =
        desc->kind == TBDR_TEXTURE_BUFFER ? TBDR_MAX_BUFFER_TEXELS : TBDR_MAX_TEXTURE_SIZE;
    if (desc->height == 0 && is_one_row(desc->kind)) desc->height = 1;
    if (desc->width == 0 || desc->height == 0)
        return refuse(device, who, TBDR_ERROR_BAD_VALUE,
                      "it is %ux%u; give it a width and height of at least 1", desc->width, desc->height);
    if (desc->width > widest || desc->height > TBDR_MAX_TEXTURE_SIZE ||
        desc->layers > TBDR_MAX_TEXTURE_LAYERS)
        return refuse(
            device, who, TBDR_ERROR_LIMIT,
            "it is %ux%u with %u layers, but the limits are %u a side and %d layers; make it smaller",
            desc->width, desc->height, max_u32(desc->layers, 1), widest, TBDR_MAX_TEXTURE_LAYERS);
    if (desc->layers == 0) desc->layers = has_faces(desc->kind) ? CUBE_FACES : 1;
    const uint32_t depth = desc->kind == TBDR_TEXTURE_3D ? desc->layers : 1;
    const uint32_t all_levels = bit_width(max_u32(max_u32(desc->width, desc->height), depth));
    if (desc->samples == 0) desc->samples = 1;
    desc->levels = desc->levels == TBDR_ALL_LEVELS ? all_levels : max_u32(desc->levels, 1);

    const char *mend = NULL;
    if (!is_sample_count(desc->samples))
        mend = "a texture has 1, 2 or 4 samples; choose one of those";
    else if (desc->levels > all_levels)
        mend = "it has more levels than its size allows; use TBDR_ALL_LEVELS, or fewer";
    else if (desc->samples > 1 && (desc->levels > 1 || desc->kind > TBDR_TEXTURE_ARRAY || desc->data))
        mend =
            "a multisampled texture is 2D or an array, with one level and no initial data; resolve it into "
            "another that is not multisampled";
    else
        mend = broken_kind_rule(desc);
    return mend ? refuse(device, who, TBDR_ERROR_TEXTURE_SHAPE, "%s", mend) : TBDR_OK;
}

static uint32_t usages_of_format(const format_layout *format, uint32_t samples) {
    uint32_t allowed = TBDR_USAGE_SAMPLED | TBDR_USAGE_COPY;
    if (!format_is_compressed(format)) allowed |= TBDR_USAGE_ATTACHMENT;
    if (!format_is_compressed(format) && !format->info.depth && !format->info.stencil && samples == 1)
        allowed |= TBDR_USAGE_STORAGE;
    return allowed;
}

static tbdr_error complete_texture_usage(tbdr_device *device, subject who, tbdr_texture_desc *desc) {
    const format_layout *const format = &format_layouts[desc->format];
    const uint32_t allowed = usages_of_format(format, desc->samples);
    if (desc->usage & (TBDR_USAGE_VERTEX | TBDR_USAGE_INDEX | TBDR_USAGE_UNIFORM))
        return refuse(device, who, TBDR_ERROR_USAGE,
                      "only a buffer can hold vertices, indices or uniforms; remove that usage");
    if (desc->usage & TBDR_USAGE_TRANSIENT) {
        desc->usage |= TBDR_USAGE_ATTACHMENT;
        if (desc->usage != (TBDR_USAGE_TRANSIENT | TBDR_USAGE_ATTACHMENT) || desc->data)
            return refuse(device, who, TBDR_ERROR_TRANSIENT,
                          "a transient texture lives in tile memory alone, so it has no data and no other "
                          "usage; remove those, or TBDR_USAGE_TRANSIENT");
    }
    if (format_is_compressed(format) && desc->samples > 1)
        return refuse(device, who, TBDR_ERROR_FORMAT,
                      "%s cannot be multisampled; choose a format that can be drawn to", format->info.name);
    if (desc->usage & ~(allowed | TBDR_USAGE_TRANSIENT))
        return refuse(device, who, TBDR_ERROR_FORMAT,
                      "%s with %u samples cannot be %s; choose another format, or remove that usage",
                      format->info.name, desc->samples,
                      desc->usage & ~allowed & TBDR_USAGE_ATTACHMENT ? "an attachment" : "a storage texture");
    if (desc->usage == 0) desc->usage = allowed;
    return TBDR_OK;
}

/* What the kinds with one row or with slices lack. */
static tbdr_error fit_usage_to_kind(tbdr_device *device, subject who, tbdr_texture_desc *desc,
                                    uint32_t asked) {
    const format_layout *const format = &format_layouts[desc->format];
    const bool one_row = is_one_row(desc->kind);
    if ((one_row || desc->kind == TBDR_TEXTURE_3D) &&
        (format->info.depth || format->info.stencil || (one_row && format_is_compressed(format))))
        return refuse(device, who, TBDR_ERROR_FORMAT,
                      "%s is for flat images; choose another format, or make it a TBDR_TEXTURE_ARRAY",
                      format->info.name);
    if (one_row) desc->usage &= ~(uint32_t)(TBDR_USAGE_ATTACHMENT | TBDR_USAGE_TRANSIENT);
    if (desc->kind == TBDR_TEXTURE_BUFFER) desc->usage &= ~(uint32_t)TBDR_USAGE_COPY;
    if ((asked & ~desc->usage) == 0) return TBDR_OK;
    return refuse(device, who, TBDR_ERROR_USAGE, "%s; remove that usage, or make it a TBDR_TEXTURE_2D",
                  desc->kind == TBDR_TEXTURE_1D ? "a 1D texture cannot be an attachment"
                                                : "a texel buffer can only be sampled or a storage texture");
}

/* Finds a texel buffer's bytes. Shaders may write them only if they may write the buffer. */
static tbdr_error find_viewed_bytes(tbdr_device *device, subject who, tbdr_texture_desc *desc, uint32_t asked,
                                    buffer_view *view) {
    const uint64_t offset_bytes = desc->buffer_offset_bytes,
                   size_bytes = (uint64_t)desc->width * format_layouts[desc->format].info.block_bytes;
    buffer *b;
    RETURN_IF_ERROR(require_buffer(device, who, desc->buffer, asked & TBDR_USAGE_STORAGE, &b));
    RETURN_IF_ERROR(require_range(device, who, b, offset_bytes, size_bytes));
    if (offset_bytes % TBDR_TEXEL_BUFFER_ALIGNMENT != 0)
        return refuse(device, who, TBDR_ERROR_ALIGNMENT,
                      "it begins at offset %" PRIu64 " of buffer \"%s\"; use a multiple of %d", offset_bytes,
                      b->desc.label, TBDR_TEXEL_BUFFER_ALIGNMENT);
    desc->usage &= b->desc.usage | TBDR_USAGE_SAMPLED;
    *view = (buffer_view){b->bytes + offset_bytes, b->memory.range.address + offset_bytes,
                          (uint32_t)size_bytes, b->account};
    return TBDR_OK;
}

static tbdr_error complete_billed_blocks(tbdr_device *device, subject who, tbdr_texture_desc *desc) {
    const tbdr_block_shape block = desc->billed_as;
    const tbdr_format_info *const info = &format_layouts[desc->format].info;
    const uint32_t allowed = TBDR_USAGE_SAMPLED | TBDR_USAGE_COPY;
    if (!block.width && !block.height && !block.bytes) return TBDR_OK;
    if (min_u32(block.width, block.height) < 4 || max_u32(block.width, block.height) > 12 ||
        (block.bytes != 8 && block.bytes != 16))
        return refuse(device, who, TBDR_ERROR_FORMAT,
                      "it is billed as blocks of %ux%u in %u bytes; give sides of 4 to 12, and 8 or 16 bytes",
                      block.width, block.height, block.bytes);
    if (info->block_size > 1 || info->depth || info->stencil || desc->samples > 1 || is_one_row(desc->kind) ||
        (desc->usage & ~allowed))
        return refuse(
            device, who, TBDR_ERROR_FORMAT,
            "only an uncompressed colour image of one sample, for sampling and copying alone, can be "
            "billed as blocks; leave `billed_as` at zero");
    if (desc->usage == 0) desc->usage = allowed;
    return TBDR_OK;
}

/* Validates the descriptor, and works out the texture's sizes. Sets *viewed for a texel buffer. */
static tbdr_error plan_texture(tbdr_device *device, subject who, texture *plan, buffer_view *viewed) {
    tbdr_texture_desc *const desc = &plan->desc;
    const uint32_t asked_usage = desc->usage;
    if ((uint32_t)desc->format >= TBDR_FORMAT_COUNT || (uint32_t)desc->kind > TBDR_TEXTURE_BUFFER ||
        (desc->usage & ~(uint32_t)EVERY_USAGE))
        return refuse(device, who, TBDR_ERROR_BAD_ENUM,
                      "its format, kind or usage is none of the listed values; use the TBDR_ names");
    RETURN_IF_ERROR(complete_texture_shape(device, who, desc));
    plan->usage_is_stated = desc->usage != 0;
    RETURN_IF_ERROR(complete_billed_blocks(device, who, desc));
    RETURN_IF_ERROR(complete_texture_usage(device, who, desc));
    RETURN_IF_ERROR(fit_usage_to_kind(device, who, desc, asked_usage));
    texture_lay_out(plan, &device->desc.profile);
    if (desc->kind == TBDR_TEXTURE_BUFFER) return find_viewed_bytes(device, who, desc, asked_usage, viewed);
    plan->poisoned = device->desc.poison;
    if (plan->texel_count > TBDR_MAX_RESOURCE_SIZE)
        return refuse(
            device, who, TBDR_ERROR_LIMIT,
            "its %" PRIu64
            " texels, with padding, are more than a texture can hold, %u; use fewer layers or a smaller size",
            plan->texel_count, TBDR_MAX_RESOURCE_SIZE);
    const bool on_chip = (desc->usage & TBDR_USAGE_TRANSIENT) && device->desc.profile.arch != TBDR_ARCH_IMR;
    plan->memory.footprint_bytes = on_chip ? 0 : plan->footprint_bytes;
    return check_memory_limit(device, who, plan->memory.footprint_bytes);
}

static tbdr_error place_texture(tbdr_device *device, subject who, texture *t, bool has_data,
                                const buffer_view *viewed) {
    if (t->desc.kind == TBDR_TEXTURE_BUFFER)
        return texture_place_in_buffer(t, device->heap, viewed) ? TBDR_OK : refuse_memory(device, who);
    RETURN_IF_ERROR(take_addresses(device, who, t->memory.range.size_bytes, &t->memory.range.address));
    const bool placed = texture_place(t, device->heap, &device->desc.profile, t->memory.range.address) &&
                        (!has_data || texture_allocate_texels(t, device->heap));
    return placed ? TBDR_OK : refuse_memory(device, who);
}

/* Makes room for the descriptor's data, but does not upload it. */
static tbdr_error create_plane(tbdr_device *device, const tbdr_texture_desc *desc, object **created) {
    texture plan = {.desc = *desc};
    const subject who = subject_of(OBJECT_TEXTURE, desc->label);
    buffer_view viewed = {0};
    RETURN_IF_ERROR(plan_texture(device, who, &plan, &viewed));
    RETURN_IF_ERROR(object_create(device, OBJECT_TEXTURE, desc->label, created));
    object *const object = *created;
    plan.account = (uint32_t)object->id;
    plan.desc.label = object->label;
    plan.desc.data = NULL;
    object->texture = plan;
    uint64_t id;
    return finish_object(device, object,
                         place_texture(device, who, &object->texture, desc->data != NULL, &viewed), &id);
}

void join_planes(object *depth, object *stencil) {
    depth->both_planes = depth->texture.desc;
    depth->both_planes.format = TBDR_FORMAT_DEPTH32FLOAT_STENCIL8;
    depth->texture.stencil = &stencil->texture;
    stencil->is_stencil_plane = true;
}

/* Depth and stencil are a texture each, so that they have their own addresses, headers and accounts. */
static tbdr_error create_two_planes(tbdr_device *device, tbdr_texture_desc desc, object **created) {
    desc.format = TBDR_FORMAT_DEPTH32FLOAT;
    RETURN_IF_ERROR(create_plane(device, &desc, created));
    object *const depth = *created, *stencil;
    char label[TBDR_MAX_LABEL_BYTES];
    name_stencil_plane(label, depth->label);
    desc.label = label;
    desc.format = TBDR_FORMAT_STENCIL8;
    const tbdr_error error = create_plane(device, &desc, &stencil);
    if (error) {
        object_destroy(device, depth);
        return error;
    }
    join_planes(depth, stencil);
    return TBDR_OK;
}

tbdr_error tbdr_create_texture(tbdr_device *device, tbdr_texture *handle, const tbdr_texture_desc *given) {
    if (handle) handle->id = 0;
    if (!device || !handle || !given) return refuse_null(device, __func__);
    tbdr_texture_desc desc = *given;
    if (device->hooks.edit_texture) device->hooks.edit_texture(device->hooks.user, &desc);
    object *object;
    RETURN_IF_ERROR(desc.format == TBDR_FORMAT_DEPTH32FLOAT_STENCIL8
                        ? create_two_planes(device, desc, &object)
                        : create_plane(device, &desc, &object));
    handle->id = object->id;
    const uint8_t *data = desc.data;
    for (uint32_t layer = 0; data && layer < object->texture.desc.layers; layer++) {
        const texture_region region = whole_region((surface){&object->texture, 0, layer});
        data += upload_region(device, &region, data);
    }
    return TBDR_OK;
}

const tbdr_texture_desc *tbdr_get_texture_desc(const tbdr_device *device, tbdr_texture handle) {
    const object *const object = object_find(device, OBJECT_TEXTURE, handle.id);
    return !object ? NULL : object->texture.stencil ? &object->both_planes : &object->texture.desc;
}

tbdr_texture tbdr_get_stencil_plane(const tbdr_device *device, tbdr_texture handle) {
    const object *const object = object_find(device, OBJECT_TEXTURE, handle.id);
    return (tbdr_texture){object && object->texture.stencil ? object->texture.stencil->memory.id : 0};
}

uint64_t tbdr_texel_address(const tbdr_device *device, const tbdr_region *region) {
    object *const object = region ? object_find(device, OBJECT_TEXTURE, region->texture.id) : NULL;
    if (!object || shows_nothing(device, object) || region->level >= object->texture.desc.levels ||
        region->layer >= texture_layers(&object->texture, region->level))
        return 0;
    const surface s = {&object->texture, region->level, region->layer};
    return region->x < surface_level(s)->width && region->y < surface_level(s)->height
               ? surface_address(s, region->x, region->y)
               : 0;
}

/* ---- Samplers ---- */

static bool clamps(tbdr_address_mode mode) {
    return mode == TBDR_ADDRESS_CLAMP_TO_EDGE || mode == TBDR_ADDRESS_CLAMP_TO_BORDER;
}

static tbdr_error check_sampler(tbdr_device *device, subject who, const tbdr_sampler_desc *desc,
                                float max_lod) {
    if ((uint32_t)(desc->mag_filter | desc->min_filter | desc->mip_filter) > TBDR_FILTER_LINEAR ||
        max_u32(max_u32(desc->address_u, desc->address_v), desc->address_w) >
            TBDR_ADDRESS_MIRROR_CLAMP_TO_EDGE ||
        (uint32_t)desc->compare > TBDR_COMPARE_ALWAYS || (uint32_t)desc->border > TBDR_BORDER_OPAQUE_WHITE)
        return refuse(
            device, who, TBDR_ERROR_BAD_ENUM,
            "a filter, address mode, border or comparison is none of the listed values; use the TBDR_ names");
    if (!(fabsf(desc->lod_bias) <= (float)TBDR_MAX_LOD_BIAS))
        return refuse(device, who, TBDR_ERROR_BAD_VALUE,
                      "its lod_bias is %g; give it a number from -%d to %d", (double)desc->lod_bias,
                      TBDR_MAX_LOD_BIAS, TBDR_MAX_LOD_BIAS);
    if (!(desc->min_lod <= max_lod))
        return refuse(device, who, TBDR_ERROR_BAD_VALUE,
                      "its min_lod is %g and its max_lod %g; give two numbers, the smaller first",
                      (double)desc->min_lod, (double)max_lod);
    if (desc->max_anisotropy > TBDR_MAX_ANISOTROPY)
        return refuse(device, who, TBDR_ERROR_LIMIT, "its max_anisotropy is %u; use at most %d",
                      desc->max_anisotropy, TBDR_MAX_ANISOTROPY);
    if (desc->unnormalized &&
        !(clamps(desc->address_u) && clamps(desc->address_v) && clamps(desc->address_w)))
        return refuse(
            device, who, TBDR_ERROR_BAD_VALUE,
            "it is unnormalized, so it cannot repeat or mirror; clamp each axis to the edge or the border");
    return TBDR_OK;
}

/* A limit below level 0 acts as one at 0 does. */
static int16_t level_limit(float lod) { return (int16_t)max_i32(level_of_float(lod), 0); }

tbdr_error tbdr_create_sampler(tbdr_device *device, tbdr_sampler *handle, const tbdr_sampler_desc *desc) {
    if (handle) handle->id = 0;
    if (!device || !handle || !desc) return refuse_null(device, __func__);
    const float max_lod = desc->max_lod_is_zero ? 0 : desc->max_lod == 0 ? INFINITY : desc->max_lod;
    RETURN_IF_ERROR(check_sampler(device, subject_of(OBJECT_SAMPLER, desc->label), desc, max_lod));
    object *object;
    RETURN_IF_ERROR(object_create(device, OBJECT_SAMPLER, desc->label, &object));
    const float_environment environment = float_environment_enter();
    object->sampler = (sampler_state){
        .linear_magnify = desc->mag_filter == TBDR_FILTER_LINEAR,
        .linear_minify = desc->min_filter == TBDR_FILTER_LINEAR,
        .linear_mips = desc->mip_filter == TBDR_FILTER_LINEAR,
        .base_level_only = desc->base_level_only || desc->unnormalized,
        .unnormalized = desc->unnormalized,
        .address = {(uint8_t)desc->address_u, (uint8_t)desc->address_v, (uint8_t)desc->address_w},
        .compare = (uint8_t)desc->compare,
        .border = (uint8_t)desc->border,
        .max_probes =
            (uint8_t)(desc->min_filter == TBDR_FILTER_LINEAR ? max_u32(desc->max_anisotropy, 1) : 1),
        .level_bias = (int16_t)level_of_float(desc->lod_bias),
        .min_level = level_limit(desc->min_lod),
        .max_level = level_limit(max_lod),
    };
    float_environment_leave(&environment);
    return finish_object(device, object, TBDR_OK, &handle->id);
}
