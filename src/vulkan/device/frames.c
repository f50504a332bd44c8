#include "vulkan/device/frames.h"

/* The counters keep every pass of a frame, so a program that never ends one would grow without bound. */
enum { MAX_FRAME_PASSES = 16384 };

/* The picture's texture id is 0 if the frame has none. */
static void end_frame(VkDevice device, tbdr_region picture) {
    tbdr_begin_frame(device->core);
    device->named[ROLE_RENDER_PASS] = device->named[ROLE_DISPATCH] = 0;
}

void frame_presented(VkDevice device, tbdr_texture picture) {
    device->has_presented = true;
    tbdr_present(device->core, picture);
    end_frame(device, (tbdr_region){.texture = picture});
}

void frame_note_read_back(VkDevice device, tbdr_region source) {
    const tbdr_texture_desc *const desc = tbdr_get_texture_desc(device->core, source.texture);
    const tbdr_format_info *const format = desc ? tbdr_get_format_info(desc->format) : NULL;
    const bool is_color = format && !format->depth && !format->stencil;
    if (is_color || !device->read_back.texture.id) device->read_back = source;
}

void frame_submission_ended(VkDevice device) {
    const tbdr_region picture = device->read_back;
    device->read_back = (tbdr_region){0};
    if (picture.texture.id && !device->has_presented) {
        end_frame(device, picture);
    } else if (tbdr_get_frame_stats(device->core)->pass_count >= MAX_FRAME_PASSES) {
        remark(device,
               "a frame was ended after %d passes, since the program had neither presented nor read an image "
               "back",
               MAX_FRAME_PASSES);
        end_frame(device, (tbdr_region){0});
    }
}
