/* A pixel's history: each triangle that covered it, why it won or lost, and the groups that shaded it. In a
 * compute pass the "pixel" is the invocation with that x and y; a 1D dispatch is wrapped over the picture,
 * row by row, and repeated if it is shorter. */
#ifndef TBDR_ANALYSIS_PIXEL_HISTORY_H
#define TBDR_ANALYSIS_PIXEL_HISTORY_H

#include "analysis/lane_trace.h"
#include "analysis/probe.h"

/* X(id, name, reason) */
#define FRAGMENT_FATES(X) \
    X(VISIBLE, "visible", "passed its tests, and nothing later replaced it") \
    X(BLENDED, "blended", "passed its tests, and lies under a later fragment that read or blended with it") \
    X(OVERWRITTEN, "overwritten", "was shaded, then drawn over by a later triangle") \
    X(HIDDEN, "hidden", "passed its tests, but was replaced before shading: hidden-surface removal") \
    X(UNSHADED, "depth-only", "passed its tests in a draw that shades nothing") \
    X(FAILED_DEPTH, "failed-depth", "failed the depth test") \
    X(FAILED_STENCIL, "failed-stencil", "failed the stencil test") \
    X(DISCARDED, "discarded", "was discarded by its shader or by alpha to coverage")

typedef enum fragment_fate {
#define FATE_ROW(id, name, reason) FATE_##id,
    FRAGMENT_FATES(FATE_ROW)
#undef FATE_ROW
        FATE_COUNT
} fragment_fate;

const char *fragment_fate_name(fragment_fate fate);
const char *fragment_fate_reason(fragment_fate fate);

enum { HISTORY_MAX_PASSES = 64, HISTORY_MAX_FRAGMENTS = 1024, HISTORY_MAX_TRACES = 64 };

typedef struct pixel_fragment {
    triangle_record triangle;
    fragment_fate fate;
    uint8_t covered; /* bit n: sample n */
    uint8_t passed;
    float depth;
    float stored_depth; /* what it was tested against */
    bool shaded;
    float color[4]; /* in tile memory just after it was shaded */
    int32_t trace;  /* an index into the history's traces, or -1 */
} pixel_fragment;

typedef struct pixel_pass {
    uint32_t index; /* in the frame */
    char label[TBDR_MAX_LABEL_BYTES];
    tbdr_pass_kind kind;
    char attachment[TBDR_MAX_LABEL_BYTES]; /* whose values are given */
    uint32_t channels;                     /* of those values that its format has */
    uint32_t samples;
    bool has_depth;
    tbdr_load_op load;
    float before[4];
    float after[4];
    uint32_t first_fragment; /* its share of the history's fragments and traces */
    uint32_t fragment_count;
    uint32_t first_trace;
    uint32_t trace_count;
    uint64_t fragments_omitted; /* the earliest, once the limits above are reached */
    uint64_t traces_omitted;
} pixel_pass;

/* The words before the pixel's first value. */
static inline const char *describe_beginning(const pixel_pass *pass) {
    return pass->load == TBDR_LOAD_LOAD    ? "loaded as"
           : pass->load == TBDR_LOAD_CLEAR ? "cleared to"
                                           : "undefined, here";
}

typedef struct pixel_history {
    uint32_t x;
    uint32_t y;
    pixel_pass passes[HISTORY_MAX_PASSES];
    uint32_t pass_count;
    uint32_t passes_omitted; /* the latest */
    pixel_fragment fragments[HISTORY_MAX_FRAGMENTS];
    uint32_t fragment_count;
    lane_trace traces[HISTORY_MAX_TRACES];
    uint32_t trace_count;
} pixel_history;

typedef struct pixel_probe pixel_probe;

/* Watches a pixel in every pass that matches. With the picture's size (not 0), render passes of another size,
 * such as a shadow map's, are left out. The second view's pixels lie to the right of the first's. */
pixel_probe *pixel_probe_create(pass_choice pass, uint32_t x, uint32_t y, uint32_t picture_width,
                                uint32_t picture_height);
tbdr_observer pixel_probe_observer(pixel_probe *probe);
const pixel_history *pixel_probe_result(pixel_probe *probe);
void pixel_probe_destroy(pixel_probe *probe);

#endif
