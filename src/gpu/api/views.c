/* Creating texture views. */
#include <tbdr/snapshot.h>

#include "api/copy_parts.h"
#include "texture/view.h"

static bool is_flat(tbdr_texture_kind kind) {
    return kind == TBDR_TEXTURE_2D || kind == TBDR_TEXTURE_ARRAY || kind == TBDR_TEXTURE_CUBE ||
           kind == TBDR_TEXTURE_CUBE_ARRAY;
}

static tbdr_error check_enums(tbdr_device *device, subject who, const tbdr_view_desc *desc) {
    bool valid = (uint32_t)desc->kind <= TBDR_TEXTURE_BUFFER &&
                 (!desc->reinterprets || (uint32_t)desc->format < TBDR_FORMAT_COUNT);
    for (uint32_t c = 0; c < 4; c++) valid &= (uint32_t)desc->swizzle[c] <= TBDR_SWIZZLE_ALPHA;
    return valid ? TBDR_OK
                 : refuse(device, who, TBDR_ERROR_BAD_ENUM,
                          "its kind, format or a swizzle is none of the listed values; use the TBDR_ names");
}

/* The rule that a view of this shape breaks, with the mend; or null. */
static const char *broken_view_rule(const texture *shown, const tbdr_view_desc *view,
                                    const tbdr_texture_desc *seen) {
    const bool sliced = texture_is_3d(shown),
               as_layers = seen->kind == TBDR_TEXTURE_2D || seen->kind == TBDR_TEXTURE_ARRAY;
    if (sliced && as_layers)
        return seen->levels == 1 ? broken_kind_rule(seen)
                                 : "slices can be seen as layers in one level alone; set `levels` to 1";
    if (seen->kind != shown->desc.kind && !(is_flat(seen->kind) && is_flat(shown->desc.kind)))
        return "only layers can be seen as another kind of texture; give it the texture's own kind";
    if (sliced && seen->layers != texture_layers(shown, view->first_level))
        return "a 3D view shows every slice; leave `first_layer` and `layers` at zero";
    if (seen->samples > 1 && !as_layers)
        return "a multisampled texture is 2D or an array; choose one of those";
    return broken_kind_rule(seen);
}

/* Narrows `seen`, which begins as the texture's own descriptor, to the view's levels and layers. */
static tbdr_error choose_images(tbdr_device *device, subject who, const texture *shown,
                                const tbdr_view_desc *view, tbdr_texture_desc *seen) {
    const uint32_t levels = shown->desc.levels,
                   layers = texture_layers(shown, min_u32(view->first_level, levels - 1));
    const uint32_t usual_layers = view->kind == TBDR_TEXTURE_2D     ? 1
                                  : view->kind == TBDR_TEXTURE_CUBE ? CUBE_FACES
                                                                    : layers - view->first_layer;
    seen->kind = view->kind;
    seen->levels =
        view->levels && view->levels != TBDR_ALL_LEVELS ? view->levels : levels - view->first_level;
    seen->layers = view->layers ? view->layers : usual_layers;
    if (view->first_level >= levels || seen->levels > levels - view->first_level ||
        view->first_layer >= layers || seen->layers > layers - view->first_layer)
        return refuse(device, who, TBDR_ERROR_OUT_OF_RANGE,
                      "it reaches past the texture's %u levels and %u layers, counted from 0; show fewer",
                      levels, layers);
    seen->width = shown->levels[view->first_level].width;
    seen->height = shown->levels[view->first_level].height;
    const char *const mend = broken_view_rule(shown, view, seen);
    return mend ? refuse(device, who, TBDR_ERROR_TEXTURE_SHAPE, "%s", mend) : TBDR_OK;
}

static tbdr_error choose_format(tbdr_device *device, subject who, const texture *shown,
                                const tbdr_view_desc *view, tbdr_texture_desc *seen) {
    if (!view->reinterprets || view->format == format_of_planes(shown)) return TBDR_OK;
    const tbdr_format_info *const own = &format_layouts[format_of_planes(shown)].info,
                                  *const other = &format_layouts[view->format].info;
    if (own->depth || own->stencil || other->depth || other->stencil ||
        own->block_size != other->block_size || own->block_bytes != other->block_bytes)
        return refuse(
            device, who, TBDR_ERROR_FORMAT,
            "%s cannot be seen as %s; both must be colour formats, with texels or compressed blocks "
            "of the same bytes",
            own->name, other->name);
    seen->format = view->format;
    return TBDR_OK;
}

static tbdr_error create_plane_view(tbdr_device *device, texture *shown, const tbdr_view_desc *view,
                                    const tbdr_texture_desc *seen, object **created) {
    RETURN_IF_ERROR(object_create(device, OBJECT_TEXTURE, shown->desc.label, created));
    object *const object = *created;
    object->shown_id = shown->memory.id;
    object->texture = view_from((surface){shown, view->first_level, view->first_layer}, seen);
    object->texture.desc.label = object->label;
    const bool one_aspect = view->aspect == TBDR_ASPECT_DEPTH || view->aspect == TBDR_ASPECT_STENCIL;
    view_map_channels(&object->texture, one_aspect ? view->aspect : 0, view->swizzle);
    object_publish(device, object);
    return TBDR_OK;
}

tbdr_error tbdr_create_view(tbdr_device *device, tbdr_texture *handle, const tbdr_view_desc *desc) {
    if (handle) handle->id = 0;
    if (!device || !handle || !desc) return refuse_null(device, __func__);
    texture *shown;
    RETURN_IF_ERROR(require_texture(device, function_subject(__func__), desc->texture, 0, &shown));
    const subject who = {"view of texture", shown->desc.label};
    if (shown->is_view)
        return refuse(device, who, TBDR_ERROR_BAD_HANDLE,
                      "its `texture` is a view too; give it the texture itself");
    tbdr_texture_desc seen = shown->desc;
    RETURN_IF_ERROR(check_enums(device, who, desc));
    RETURN_IF_ERROR(check_aspects(device, who, shown, desc->aspect));
    RETURN_IF_ERROR(choose_images(device, who, shown, desc, &seen));
    RETURN_IF_ERROR(choose_format(device, who, shown, desc, &seen));

    object *view, *stencil;
    RETURN_IF_ERROR(create_plane_view(device, shown, desc, &seen, &view));
    if (shown->stencil) {
        seen.format = TBDR_FORMAT_STENCIL8;
        const tbdr_error error = create_plane_view(device, shown->stencil, desc, &seen, &stencil);
        if (error) {
            object_destroy(device, view);
            return error;
        }
        join_planes(view, stencil);
    }
    handle->id = view->id;
    return TBDR_OK;
}

tbdr_texture tbdr_get_viewed_texture(const tbdr_device *device, tbdr_texture view) {
    const object *const object = object_find(device, OBJECT_TEXTURE, view.id);
    return object && object->shown_id ? (tbdr_texture){object->shown_id} : view;
}
