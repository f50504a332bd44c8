/* One frame's results, as the text bill and the JSON report show them. */
#ifndef TBDR_REPORT_FRAME_REPORT_H
#define TBDR_REPORT_FRAME_REPORT_H

#include "analysis/client_api.h"
#include "analysis/dataflow.h"
#include "analysis/hardware.h"
#include "support/warnings.h"

/* A figure that a scene gave through tbdr_scene_count(). */
typedef struct scene_figure {
    char name[TBDR_MAX_LABEL_BYTES];
    uint64_t value;
} scene_figure;

typedef struct frame_report {
    const char *scene; /* a demo's name, or a file's base name */
    uint32_t width;
    uint32_t height;
    uint32_t fps;
    uint32_t frame;
    const hardware *device;
    const tbdr_frame_stats *stats;
    const scene_figure *figures;
    uint32_t figure_count;
    const warning_list *warnings; /* may be null */
    const bool
        *stand_in; /* for each pass, whether it draws stock geometry in place of the user's; may be null */
    const char *textures_billed_as; /* a block format, or null */
    client_api api;
} frame_report;

static inline const char *store_op_name(tbdr_store_op op) {
    return op == TBDR_STORE_STORE ? "store" : "discard";
}

/* What goes before the name of a multisampled attachment's format. */
static inline const char *samples_prefix(uint32_t samples) {
    return samples == 4 ? "4x " : samples == 2 ? "2x " : "";
}

static inline const char *describe_ops(const tbdr_attachment_stats *attachment) {
    static const char *const pairs[3][2] = {{"clear, store", "clear, discard"},
                                            {"load, store", "load, discard"},
                                            {"dont-care, store", "dont-care, discard"}};
    if (attachment->role == TBDR_ROLE_RESOLVE) return "resolve";
    return attachment->read_only ? "read-only" : pairs[attachment->load][attachment->store];
}

/* Whether the pass's attachments were over the tile-memory budget. */
static inline bool tiles_shrunk(const tbdr_pass_stats *pass, const tbdr_profile *profile) {
    return pass->kind == TBDR_PASS_RENDER && profile->arch != TBDR_ARCH_IMR &&
           pass->tile_width * pass->tile_height < profile->tile_size * profile->tile_size;
}

#endif
