#include "vulkan/device/frames.h"

/* The counters keep every pass of a frame, so a program that never ends one would grow without bound. */
enum { MAX_FRAME_PASSES = 16384 };

static link_picture describe_picture(VkDevice device, tbdr_region picture) {
    const tbdr_texture_desc *const desc = tbdr_get_texture_desc(device->core, picture.texture);
    if (!desc) return (link_picture){0};
    return (link_picture){picture.width ? picture.width : max_u32(desc->width >> picture.level, 1),
                          picture.height ? picture.height : max_u32(desc->height >> picture.level, 1),
                          desc->format};
}

/* Empty if the picture cannot be had. That is no fault of the program's, so it does not lose the device. */
static link_bytes read_picture(VkDevice device, tbdr_region picture, link_picture shown) {
    if (shown.width == 0 || tbdr_first_error(device->core)) return (link_bytes){0};
    const tbdr_format_info *const format = tbdr_get_format_info(shown.format);
    const size_t size_bytes = (size_t)shown.width * shown.height * format->block_bytes;
    void *const texels = format->block_size == 1 ? malloc(size_bytes) : NULL;
    if (texels && tbdr_inspect_texture(device->core, &picture, texels, size_bytes) == TBDR_OK)
        return (link_bytes){texels, size_bytes};
    tbdr_clear_error(device->core);
    free(texels);
    return (link_bytes){0};
}

static link_bytes update_capture(VkDevice device, tbdr_region picture) {
    const tbdr_bytes update = capture_update(device->core, picture);
    return (link_bytes){(void *)update.data, (size_t)update.size_bytes};
}

static void send_frame(VkDevice device, tbdr_region picture) {
    link_picture shown = describe_picture(device, picture);
    link_message message = {LINK_FRAME, {{&shown, sizeof shown}}};
    message.parts[LINK_COUNTERS] = link_pack_counters(tbdr_get_frame_stats(device->core));
    if (device->line.orders.picture) message.parts[LINK_TEXELS] = read_picture(device, picture, shown);
    message.parts[LINK_CAPTURE] = update_capture(device, picture);
    line_send(&device->line, &message);
    free(message.parts[LINK_COUNTERS].data);
    free(message.parts[LINK_TEXELS].data);
}

/* The program may never end a frame, nor destroy its device, so its first frame is sent as it grows. */
static void send_work(VkDevice device) {
    tbdr_frame_stats news = *tbdr_get_frame_stats(device->core);
    if (news.pass_count == device->passes_sent) return;
    news.passes += device->passes_sent;
    news.pass_count -= device->passes_sent;
    device->passes_sent += news.pass_count;
    link_message message = {LINK_WORK, {[LINK_COUNTERS] = link_pack_counters(&news)}};
    message.parts[LINK_CAPTURE] = update_capture(device, (tbdr_region){.texture = {0}});
    line_send(&device->line, &message);
    free(message.parts[LINK_COUNTERS].data);
}

/* The picture's texture id is 0 if the frame has none. */
static void end_frame(VkDevice device, tbdr_region picture) {
    if (device->line.open) send_frame(device, picture);
    tbdr_begin_frame(device->core);
    capture_begin_frame(device->core, device->line.orders.capture);
    device->frames_ended++;
    device->named[ROLE_RENDER_PASS] = device->named[ROLE_DISPATCH] = 0;
}

void frame_presented(VkDevice device, tbdr_texture picture, uint64_t *ended_at_last_present) {
    const bool follows_other_window =
        *ended_at_last_present != device->frames_ended && tbdr_get_frame_stats(device->core)->pass_count == 0;
    device->has_presented = true;
    tbdr_present(device->core, picture);
    if (!follows_other_window) end_frame(device, (tbdr_region){.texture = picture});
    *ended_at_last_present = device->frames_ended;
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
    } else if (device->line.open && device->frames_ended == 0) {
        send_work(device);
    }
}
