/* Makes the picture that `tbdr render` saves, in three steps: its source (the frame, an overlay, an
 * attachment or a half-drawn pass), a close-up of that, and then the legend and bill around it. */
#include "cli/inspection.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/dataflow.h"
#include "analysis/recording.h"
#include "analysis/watch.h"
#include "base/bits.h"
#include "report/json.h"
#include "report/plate.h"
#include "support/output.h"
#include "support/spelling.h"
#include "support/table.h"

/* How far a half-drawn pass has come. */
typedef struct stopping_point {
    const char *pass_label;
    const char *unit;
    uint64_t done;
    uint64_t count;
    tbdr_dram dram;
} stopping_point;

struct inspection {
    const invocation *call;
    figure page;
    bool has_overlay;
    overlay_kind overlay;
    const char *attachment;
    bool stops;
    uint32_t stop_count;
    bool crops;
    close_up view;
    bool knows_passes; /* a frame has been drawn */

    /* For one frame */
    pass_choice choice;
    overlay_probe *overlays;
    capture_probe *captures;
    pass_choice captured_pass;
    char captured_label[TBDR_MAX_LABEL_BYTES]; /* empty for the colour that the pass hands on */
    recording *record;
    stopping_point stop;
    observer_set probes;
    tbdr_observer observer;
};

/* ---- Options ---- */

static bool read_source(inspection *look, problem *error) {
    const invocation *call = look->call;
    const char *overlay_text = option_value(call, "overlay");
    look->has_overlay = overlay_text != NULL;
    look->attachment = option_value(call, "attachment");
    look->stops = option_value(call, "stop-at-tile") != NULL;
    int sources = look->has_overlay + (look->attachment != NULL) + look->stops;
    if (sources > 1)
        return problem_usage(error, "give only one of --overlay, --attachment and --stop-at-tile");
    if (!sources && option_value(call, "pass"))
        return problem_usage(
            error, "--pass chooses the pass for --overlay, --attachment or --stop-at-tile; give one of them");
#define OVERLAY_CHOICE(id, name, title) "|" name
    static const char choices[] = OVERLAYS(OVERLAY_CHOICE);
    uint32_t kind = 0;
    if (overlay_text && !parse_choice(overlay_text, choices + 1, "overlay", &kind, error)) return false;
    look->overlay = (overlay_kind)kind;
    return option_uint32(call, "stop-at-tile", 0, UINT32_MAX, &look->stop_count, error);
}

static bool read_options(inspection *look, problem *error) {
    static const char *const picture_options[] = {"overlay", "attachment", "stop-at-tile",
                                                  "crop",    "zoom",       "annotate"};
    const invocation *call = look->call;
    uint32_t crop[4] = {0};
    look->view.zoom = 1;
    look->crops = option_value(call, "crop") != NULL;
    if (!read_source(look, error) || !figure_of_options(call, &look->page, error) ||
        !option_numbers(call, "crop", "X,Y,W,H", 4, crop, error) ||
        !option_uint32(call, "zoom", 1, 256, &look->view.zoom, error))
        return false;
    look->view.crop = (pixel_rect){crop[0], crop[1], crop[2], crop[3]};
    for (size_t i = 0; i < COUNT_OF(picture_options); i++)
        if (option_value(call, picture_options[i]) && !option_value(call, "output"))
            return problem_usage(error, "--%s changes the picture, so it needs -o FILE.png",
                                 picture_options[i]);
    return output_check(option_value(call, "legend-json"), error) &&
           output_check(option_value(call, "graph-svg"), error) &&
           output_check(option_value(call, "roofline-svg"), error);
}

inspection *inspection_create(const invocation *call, problem *error) {
    inspection *look = calloc(1, sizeof *look);
    if (!look) {
        problem_out_of_memory(error);
        return NULL;
    }
    look->call = call;
    if (read_options(look, error)) return look;
    free(look);
    return NULL;
}

static void destroy_probes(inspection *look) {
    overlay_probe_destroy(look->overlays);
    capture_probe_destroy(look->captures);
    recording_destroy(look->record);
    look->overlays = NULL;
    look->captures = NULL;
    look->record = NULL;
    look->probes.count = 0;
}

void inspection_destroy(inspection *look) {
    if (look) destroy_probes(look);
    free(look);
}

/* ---- Probes ---- */

static bool capture_attachment(inspection *look, pass_choice pass, const char *label) {
    look->captured_pass = pass;
    snprintf(look->captured_label, sizeof look->captured_label, "%s", label ? label : "");
    look->captures = capture_probe_create(pass, label);
    return look->captures != NULL;
}

/* A capture has no result if this frame lacks its attachment, or if memory ran out. Whether it was the
 * second. */
static bool capture_was_lost(const inspection *look, const tbdr_frame_stats *frame) {
    if (!look->captures || capture_probe_result(look->captures)) return false;
    for (uint32_t p = 0; p < frame->pass_count; p++) {
        const tbdr_pass_stats *pass = &frame->passes[p];
        if (!pass_choice_matches(look->captured_pass, p, pass)) continue;
        for (uint32_t a = 0; a < pass->attachment_count; a++)
            if (!*look->captured_label || names_match(pass->attachments[a].label, look->captured_label))
                return true;
    }
    return false;
}

/* Labels may hold dots, so PASS.NAME is matched whole. NAME alone does too. Of several passes, the last
 * wins. */
static bool watch_attachment(inspection *look, const tbdr_frame_stats *frame, problem *error) {
    problem unknown;
    problem_usage(&unknown, "--attachment: the frame has no attachment \"%s\"", look->attachment);
    const char *label = NULL;
    pass_choice choice = {0};
    size_t listed = 0;
    for (uint32_t p = 0; p < frame->pass_count; p++) {
        const tbdr_pass_stats *pass = &frame->passes[p];
        for (uint32_t a = 0; a < pass->attachment_count && pass_choice_matches(look->choice, p, pass); a++) {
            char name[2 * TBDR_MAX_LABEL_BYTES];
            snprintf(name, sizeof name, "%s.%s", pass->label, pass->attachments[a].label);
            problem_choice(&unknown, listed++, name);
            if (!same_name(look->attachment, name) &&
                !same_name(look->attachment, pass->attachments[a].label))
                continue;
            label = pass->attachments[a].label;
            choice.number = p + 1;
        }
    }
    if (!label) *error = unknown;
    return label && (capture_attachment(look, choice, label) || problem_out_of_memory(error));
}

/* The last multisampled pass, if there is one, has the samples behind the picture. */
static bool watch_samples(inspection *look, const tbdr_frame_stats *frame) {
    for (uint32_t p = frame->pass_count; p-- > 0;) {
        const tbdr_pass_stats *pass = &frame->passes[p];
        if (!pass->attachment_count || pass->attachments[0].samples == 1 ||
            pass->attachments[0].role != TBDR_ROLE_COLOR)
            continue;
        const tbdr_attachment_stats *samples =
            resolve_source(pass, &pass->attachments[shown_attachment(pass)]);
        return capture_attachment(look, (pass_choice){.number = p + 1}, samples->label);
    }
    return true;
}

/* Enlarged, a one-pixel grid would hide the pixels under it, so it is drawn afterwards over the bare pass. */
static bool draws_own_grid(const inspection *look) {
    return look->has_overlay && look->overlay == OVERLAY_TILES && look->view.zoom > 1;
}

static bool create_probes(inspection *look, scene_session *session, problem *error) {
    const tbdr_frame_stats *frame = session_stats(session);
    look->choice = pass_of_options(look->call, frame);
    if (look->has_overlay && !choose_overlay_pass(frame, look->overlay, &look->choice, error)) return false;
    if ((look->attachment || look->stops) && !require_pass(frame, look->choice, true, error)) return false;
    if (look->attachment) return watch_attachment(look, frame, error);
    bool created = true;
    if (look->stops) {
        look->record = recording_create(look->choice, session_hardware(session)->profile.arch);
        created = look->record != NULL;
        if (created) recording_keep_only(look->record, look->stop_count);
    } else if (look->has_overlay) {
        look->overlays = overlay_probe_create(look->overlay, look->choice);
        created = look->overlays && (!draws_own_grid(look) || capture_attachment(look, look->choice, NULL));
    } else if (look->view.zoom >= PLATE_SAMPLES_FROM_ZOOM) {
        created = watch_samples(look, frame);
    }
    return created || problem_out_of_memory(error);
}

bool inspection_begin_frame(inspection *look, scene_session *session, uint32_t frame,
                            const tbdr_observer **observer, problem *error) {
    if (!look->has_overlay && !look->attachment && !look->stops && look->view.zoom < PLATE_SAMPLES_FROM_ZOOM)
        return true;
    if (!look->knows_passes && !session_render(session, frame, NULL, error)) return false;
    look->knows_passes = true;
    destroy_probes(look);
    if (*observer) observer_set_add(&look->probes, **observer);
    if (!create_probes(look, session, error)) return false;
    if (look->overlays) observer_set_add(&look->probes, overlay_probe_observer(look->overlays));
    if (look->captures) observer_set_add(&look->probes, capture_probe_observer(look->captures));
    if (look->record) observer_set_add(&look->probes, recording_observer(look->record));
    look->observer = observer_set_observer(&look->probes);
    *observer = look->probes.count ? &look->observer : NULL;
    return true;
}

/* ---- The picture ---- */

static const image *half_drawn_picture(inspection *look) {
    const recording_info *info = recording_result(look->record);
    if (!info) return NULL;
    recording_moment moment =
        recording_seek(look->record, recording_step_after(look->record, look->stop_count));
    look->stop = (stopping_point){.pass_label = info->pass_label,
                                  .unit = info->immediate       ? "triangles"
                                          : info->bin_views > 1 ? "views of bins"
                                          : info->bin_views     ? "bins"
                                                                : "tiles",
                                  .done = info->immediate ? moment.triangles_done : moment.tiles_done,
                                  .count = info->immediate ? info->triangle_count : info->tile_count,
                                  .dram = moment.dram};
    if (info->abridged && moment.phase == PHASE_DONE && look->stop_count < look->stop.count)
        print_warning("pass \"%s\" has too many partial renders to stop that late, so it is shown whole",
                      info->pass_label);
    print_styled(look->call->text, STYLE_PLAIN,
                 "The picture shows pass \"%s\" after %s of its %s %s, when it had moved %s of its %s.\n\n",
                 info->pass_label, format_count(look->stop.done).text, format_count(look->stop.count).text,
                 look->stop.unit, format_bytes(traffic_bytes(moment.dram.total)).text,
                 format_bytes(traffic_bytes(info->dram.total)).text);
    return moment.picture;
}

static const image *attachment_picture(const inspection *look) {
    const capture *shot = capture_probe_result(look->captures);
    if (!shot) return NULL;
    FILE *text = look->call->text;
    print_styled(text, STYLE_PLAIN, "The picture shows %s.%s as it was on chip%s", shot->pass_label,
                 shot->label, shot->stored ? "" : "; it is not stored");
    if (format_is_stretched(shot->format))
        fprintf(text, ". Black is %s and white is %s", format_fixed(shot->range[0], 5).text,
                format_fixed(shot->range[1], 5).text);
    fputs(".\n\n", text);
    return &shot->picture;
}

static const image *overlay_picture(const inspection *look) {
    const overlay *painted = overlay_probe_result(look->overlays);
    const capture *bare = look->captures ? capture_probe_result(look->captures) : NULL;
    if (!painted) return NULL;
    print_styled(look->call->text, STYLE_PLAIN, "%s, in pass \"%s\": %s.\n\n", painted->legend.title,
                 painted->pass_label, painted->legend.summary);
    return bare ? &bare->picture : &painted->picture;
}

static bool source_picture(inspection *look, scene_session *session, image *picture, problem *error) {
    if (!look->stops && !look->attachment && !look->has_overlay)
        return session_picture(session, picture, error);
    const image *source = look->stops        ? half_drawn_picture(look)
                          : look->attachment ? attachment_picture(look)
                                             : overlay_picture(look);
    if (!source && !require_pass(session_stats(session), look->choice, true, error)) return false;
    return (source && picture_copy(picture, source)) || problem_out_of_memory(error);
}

static bool move_closer(const inspection *look, image *picture, problem *error) {
    close_up view = look->view;
    if (!look->crops && view.zoom == 1) return true;
    if (!look->crops) view.crop = (pixel_rect){0, 0, picture->width, picture->height};
    pixel_rect crop = view.crop;
    if (!crop.width || !crop.height || crop.x + crop.width > picture->width ||
        crop.y + crop.height > picture->height)
        return problem_usage(error,
                             "--crop %u,%u,%u,%u must be a rectangle inside the picture, which is %ux%u",
                             crop.x, crop.y, crop.width, crop.height, picture->width, picture->height);
    if (crop.width * view.zoom > TBDR_MAX_TEXTURE_SIZE || crop.height * view.zoom > TBDR_MAX_TEXTURE_SIZE)
        return problem_usage(error, "--zoom %u would make the picture %ux%u, over %d a side; --crop it first",
                             view.zoom, crop.width * view.zoom, crop.height * view.zoom,
                             TBDR_MAX_TEXTURE_SIZE);
    const capture *shot = look->captures ? capture_probe_result(look->captures) : NULL;
    if (shot && shot->samples > 1 && shot->picture.width == picture->width &&
        shot->picture.height == picture->height)
        view.samples = shot;
    if (draws_own_grid(look)) view.tiles = overlay_probe_result(look->overlays);
    return plate_close_up(picture, &view) || problem_out_of_memory(error);
}

static bool add_pages(const inspection *look, const frame_report *report, image *picture) {
    const overlay *painted = look->overlays && !option_value(look->call, "no-legend")
                                 ? overlay_probe_result(look->overlays)
                                 : NULL;
    bool annotates = option_value(look->call, "annotate");
    frame_caption caption = caption_of(report);
    char overlay_title[2 * TBDR_MAX_LABEL_BYTES];
    figure legend = look->page;
    figure bill = look->page;
    if (painted) {
        snprintf(overlay_title, sizeof overlay_title, "%s: pass \"%s\"", painted->legend.title,
                 painted->pass_label);
        legend.legend = &painted->legend;
        if (annotates || !legend.title) legend.title = overlay_title;
    }
    bill.bill = report;
    bill.caption = caption.text;
    return plate_add_pages(picture, painted ? &legend : NULL, annotates ? &bill : NULL);
}

bool inspection_picture(inspection *look, scene_session *session, image *picture, problem *error) {
    if (capture_was_lost(look, session_stats(session))) return problem_out_of_memory(error);
    return source_picture(look, session, picture, error) && move_closer(look, picture, error) &&
           (add_pages(look, session_report(session), picture) || problem_out_of_memory(error));
}

/* ---- Files beside the picture ---- */

static json_t *json_of_overlay_legend(const overlay *painted) {
    const overlay_legend *legend = &painted->legend;
    json_t *entries = json_array();
    for (uint32_t i = 0; i < legend->entry_count; i++) {
        char color[16];
        snprintf(color, sizeof color, "#%06x", (unsigned)legend->entries[i].rgb);
        json_t *entry = json_object();
        json_put(&entry, "label", json_of_text(legend->entries[i].label));
        json_put(&entry, "color", json_of_text(color));
        json_push(&entries, entry);
    }
    json_t *object = json_object();
    json_put(&object, "pass", json_of_text(painted->pass_label));
    json_put(&object, "title", json_of_text(legend->title));
    json_put(&object, "summary", json_of_text(legend->summary));
    json_put(&object, "unit", json_of_text(legend->unit ? legend->unit : ""));
    json_put(&object, "entries", entries);
    return object;
}

static json_t *json_of_stopping_point(const stopping_point *stop) {
    json_t *object = json_object();
    json_put(&object, "pass", json_of_text(stop->pass_label));
    json_put(&object, "unit", json_of_text(stop->unit));
    json_put(&object, "done", json_of_count(stop->done));
    json_put(&object, "count", json_of_count(stop->count));
    json_put(&object, "dram", json_of_dram(&stop->dram));
    return object;
}

static bool save_legend(const inspection *look, problem *error) {
    const char *path = option_value(look->call, "legend-json");
    if (!path) return true;
    const overlay *painted = look->overlays ? overlay_probe_result(look->overlays) : NULL;
    json_t *document = json_object();
    json_put(&document, "overlay", painted ? json_of_overlay_legend(painted) : json_null());
    json_put(&document, "stop", look->stops ? json_of_stopping_point(&look->stop) : json_null());
    return json_save(document, path, error);
}

bool inspection_save_figures(const inspection *look, const frame_report *report, problem *error) {
    if (!save_legend(look, error)) return false;
    frame_caption caption = caption_of(report);
    roofline_chart chart = roofline_chart_of(report->stats, report->device);
    figure roofline = look->page;
    roofline.caption = caption.text;
    roofline.roofline = &chart;
    if (!save_figure_option(look->call, "roofline-svg", roofline,
                            "Roofline: a bound on each pass's time, by a model", error))
        return false;
    if (!option_value(look->call, "graph-svg")) return true;

    pass_graph graph;
    if (!pass_graph_build(&graph, report->stats)) return problem_out_of_memory(error);
    figure page = look->page;
    page.caption = caption.text;
    page.graph = &graph;
    bool saved = save_figure_option(look->call, "graph-svg", page, "Passes and their DRAM traffic", error);
    pass_graph_free(&graph);
    return saved;
}
