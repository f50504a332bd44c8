#include "runner/program_tally.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/dataflow.h"
#include "drawing/texture_image.h"
#include "report/frame_rows.h"
#include "support/growth.h"

/* A device that never ends a frame, as in a program that only computes, has all its work taken as one. That
 * work comes in pieces: each has the totals so far, and the passes since the last. */
typedef struct unended_work {
    program_frame latest;
    tbdr_frame_stats **pieces; /* their passes alone */
    uint32_t piece_count;
    uint32_t piece_capacity;
    uint32_t pass_count;
} unended_work;

typedef struct tallied_device {
    uint64_t number;
    client_api api;
    bool waits;         /* after each frame */
    bool awaits_orders; /* now */
    unended_work work;
    capture_keeper keeper;
} tallied_device;

static void free_frame(program_frame *frame) {
    free(frame->stats);
    free(frame->texels.data);
    *frame = (program_frame){0};
}

static void free_work(unended_work *work) {
    free_frame(&work->latest);
    for (uint32_t i = 0; i < work->piece_count; i++) free(work->pieces[i]);
    free((void *)work->pieces);
    *work = (unended_work){0};
}

/* ---- Orders ---- */

/* Whether a frame that begins now may get that number. Other devices may end frames meanwhile. */
static bool may_be(const program_tally *tally, uint32_t number) {
    return number == LAST_FRAME || number == tally->frame_count ||
           (number > tally->frame_count && tally->device_count > 1);
}

static link_orders next_orders(const program_tally *tally) {
    const tally_request *const request = &tally->request;
    const bool has_to_choose = (request->picture || request->capture) && request->frame != LAST_FRAME &&
                               tally->frame_count <= request->frame;
    return (link_orders){
        .stop = tally->stopping,
        .wait = request->live || request->stop_after != 0 || has_to_choose,
        .picture = request->live || (request->picture && may_be(tally, request->frame)),
        .capture = request->live || (request->capture && may_be(tally, request->frame)),
        .may_capture = request->live || request->capture,
    };
}

static void give_orders(program_tally *tally) {
    const link_orders orders = next_orders(tally);
    for (tallied_device *device = tally->devices; device < tally->devices + tally->device_count; device++) {
        if (!device->awaits_orders) continue;
        tally->services->order(tally->program, device->number, orders);
        device->awaits_orders = false;
        device->waits = orders.wait;
    }
}

void tally_stop(program_tally *tally) {
    tally->stopping = true;
    tally->services->stop(tally->program);
}

/* ---- Frames ---- */

static void retire_latest(program_tally *tally) {
    const uint32_t wanted = tally->request.frame;
    program_frame *const latest = &tally->latest;
    program_frame *place = &tally->previous;
    if (latest->stats && latest->number == wanted)
        place = &tally->kept;
    else if (tally->kept.stats && !tally->after_kept.stats && latest->device == tally->kept.device)
        place = &tally->after_kept;
    free_frame(place);
    *place = *latest;
}

static void take_keeper(program_tally *tally, tallied_device *device) {
    keeper_free(&tally->keeper);
    tally->keeper = device->keeper;
    device->keeper = (capture_keeper){0};
}

static bool has_chosen_capture(const program_tally *tally) {
    return tally->request.capture && tally->frame_count > tally->request.frame;
}

/* Takes the frame over. */
static void count_frame(program_tally *tally, tallied_device *device, program_frame frame) {
    if (tally->stopping) {
        free_frame(&frame);
        return;
    }
    frame.number = tally->frame_count++;
    const uint64_t total_bytes = traffic_bytes(frame.stats->dram.total);
    if (frame.number <= 1 || total_bytes > tally->worst_bytes) {
        tally->worst_bytes = total_bytes;
        tally->worst_frame = frame.number;
    }
    if (tally->request.csv) print_frame_row(tally->request.csv, frame.number, frame.stats);
    retire_latest(tally);
    tally->latest = frame;
    if (tally->request.capture && frame.number == tally->request.frame) take_keeper(tally, device);
    if (tally->frame_count == tally->request.stop_after) tally_stop(tally);
}

static link_bytes take_part(link_message *message, link_part part) {
    const link_bytes taken = message->parts[part];
    message->parts[part] = (link_bytes){0};
    return taken;
}

/* A frame that comes after a stop is not counted, so the keeper must stay with the one before. */
static bool read_frame(const program_tally *tally, program_frame *frame, tallied_device *device,
                       link_message *message, problem *error) {
    *frame = (program_frame){.device = device->number, .api = device->api};
    frame->stats = link_unpack_counters(message->parts[LINK_COUNTERS]);
    if (!frame->stats) return problem_set(error, "a frame's counters did not arrive whole");
    take_part(message, LINK_COUNTERS);
    const link_bytes body = message->parts[LINK_BODY];
    if (body.data && body.size_bytes == sizeof frame->shown)
        memcpy(&frame->shown, body.data, sizeof frame->shown);
    frame->texels = take_part(message, LINK_TEXELS);
    const link_bytes update = message->parts[LINK_CAPTURE];
    if (!tally->stopping) keeper_take(&device->keeper, (tbdr_bytes){update.data, update.size_bytes});
    return true;
}

static bool add_work(unended_work *work, const program_frame *piece, problem *error) {
    free_frame(&work->latest);
    work->latest = *piece;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    if (!GROW(work->pieces, work->piece_capacity, work->piece_count + 1)) return problem_out_of_memory(error);
    tbdr_frame_stats *const passes = tbdr_copy_frame_stats(
        &(tbdr_frame_stats){.passes = piece->stats->passes, .pass_count = piece->stats->pass_count});
    if (!passes) return problem_out_of_memory(error);
    work->pieces[work->piece_count++] = passes;
    work->pass_count += passes->pass_count;
    return true;
}

/* Beside a device that draws frames, one that only did some setting up is not what the user came to see. */
static bool count_work(program_tally *tally, tallied_device *device, problem *error) {
    unended_work *const work = &device->work;
    if (work->pass_count == 0) return true;
    if (tally->has_whole_frames) {
        warnings_add(&tally->warnings,
                     "the work of another device, which neither presented nor read an image "
                     "back, is in no frame");
        return true;
    }
    tbdr_pass_stats *const passes = calloc(work->pass_count, sizeof *passes);
    if (!passes) return problem_out_of_memory(error);
    tbdr_frame_stats whole = *work->latest.stats;
    whole.passes = passes;
    whole.pass_count = 0;
    for (uint32_t i = 0; i < work->piece_count; i++)
        for (uint32_t n = 0; n < work->pieces[i]->pass_count; n++)
            passes[whole.pass_count++] = work->pieces[i]->passes[n];
    program_frame frame = work->latest;
    frame.stats = tbdr_copy_frame_stats(&whole);
    free(passes);
    if (!frame.stats) return problem_out_of_memory(error);
    work->latest.texels = (link_bytes){0};
    count_frame(tally, device, frame);
    return true;
}

/* ---- Events ---- */

static bool add_device(program_tally *tally, const program_event *event, problem *error) {
    if (!GROW(tally->devices, tally->device_capacity, tally->device_count + 1))
        return problem_out_of_memory(error);
    const link_hello *const hello = event->message.parts[LINK_BODY].data;
    tally->devices[tally->device_count++] =
        (tallied_device){event->device, api_of_engine(hello->engine), .awaits_orders = true};
    return true;
}

static bool take_message(program_tally *tally, tallied_device *device, link_message *message,
                         problem *error) {
    const char *const text = message->parts[LINK_BODY].data ? message->parts[LINK_BODY].data : "";
    program_frame frame;
    switch (message->kind) {
    case LINK_FRAME:
        if (!read_frame(tally, &frame, device, message, error)) return false;
        free_work(&device->work);
        device->awaits_orders = device->waits;
        tally->has_whole_frames = true;
        count_frame(tally, device, frame);
        return true;
    case LINK_WORK:
        return read_frame(tally, &frame, device, message, error) && add_work(&device->work, &frame, error);
    case LINK_LOST:
        free_work(&device->work);
        if (!*tally->loss.message) problem_set(&tally->loss, "the device was lost: %s", text);
        tally_stop(tally);
        return true;
    default:
        tally->warnings.scene_incomplete |= message->kind == LINK_REFUSAL;
        warnings_add(&tally->warnings, "%s", text);
        return true;
    }
}

static bool remove_device(program_tally *tally, tallied_device *device, problem *error) {
    const bool counted = count_work(tally, device, error);
    if (tally->latest.device == device->number && !has_chosen_capture(tally)) take_keeper(tally, device);
    keeper_free(&device->keeper);
    free_work(&device->work);
    *device = tally->devices[--tally->device_count];
    return counted;
}

static bool take_event(program_tally *tally, program_event *event, problem *error) {
    tally->ended = event->kind == PROGRAM_ENDED;
    if (event->kind == PROGRAM_MESSAGE && event->message.kind == LINK_HELLO)
        return add_device(tally, event, error);
    for (uint32_t i = 0; i < tally->device_count; i++) {
        tallied_device *const device = &tally->devices[i];
        if (device->number != event->device) continue;
        return event->kind == PROGRAM_MESSAGE ? take_message(tally, device, &event->message, error)
                                              : remove_device(tally, device, error);
    }
    return true;
}

bool tally_advance(program_tally *tally, uint32_t milliseconds, problem *error) {
    if (tally->device_count) give_orders(tally);
    program_event event;
    const bool ok = tally->services->next(tally->program, milliseconds, &event, error) &&
                    take_event(tally, &event, error);
    link_free(&event.message);
    return ok && (!tally->warnings.out_of_memory || problem_out_of_memory(error));
}

/* ---- Results ---- */

const program_frame *tally_frame(const program_tally *tally) {
    if (tally->kept.stats) return &tally->kept;
    const bool is_latest = tally->request.frame == LAST_FRAME || tally->request.frame == tally->latest.number;
    return is_latest && tally->latest.stats ? &tally->latest : NULL;
}

/* After the last frame would come one like the frame before it, if two textures take turns. */
const tbdr_frame_stats *tally_next_frame(const program_tally *tally) {
    const program_frame *const other = !tally->kept.stats        ? &tally->previous
                                       : tally->after_kept.stats ? &tally->after_kept
                                                                 : &tally->latest;
    return other->device == tally_frame(tally)->device ? other->stats : NULL;
}

const capture_keeper *tally_keeper(const program_tally *tally) {
    for (uint32_t i = 0; i < tally->device_count && !has_chosen_capture(tally); i++)
        if (tally->devices[i].number == tally->latest.device) return &tally->devices[i].keeper;
    return &tally->keeper;
}

bool program_frame_picture(const program_frame *frame, image *picture, problem *error) {
    const link_picture shown = frame->shown;
    const tbdr_format_info *const format = tbdr_get_format_info(shown.format);
    if (!format || frame->texels.size_bytes == 0 ||
        frame->texels.size_bytes != (uint64_t)shown.width * shown.height * format->block_bytes)
        return problem_set(error,
                           "frame %u has no picture: it neither presents nor reads back an uncompressed "
                           "image",
                           frame->number);
    return image_from_texels(picture, shown.format, shown.width, shown.height, frame->texels.data) ||
           problem_out_of_memory(error);
}

void tally_free(program_tally *tally) {
    for (uint32_t i = 0; i < tally->device_count; i++) {
        free_work(&tally->devices[i].work);
        keeper_free(&tally->devices[i].keeper);
    }
    keeper_free(&tally->keeper);
    free(tally->devices);
    free_frame(&tally->latest);
    free_frame(&tally->previous);
    free_frame(&tally->kept);
    free_frame(&tally->after_kept);
    warnings_free(&tally->warnings);
}
