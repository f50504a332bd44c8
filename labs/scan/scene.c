/* Coalescing and scan. This is a CPU's algorithm on a GPU: each lane walks its own run of values, and the
 * sums are written twice. Loads past a buffer's end give 0, and stores there are dropped. */
#include "lab.h"

enum { RUN = 256 }; /* values for each lane */

/* Sums within each run, and each run's total. */
TBDR_STATIC_COMPUTE_SHADER(scan_runs) {
    const vuint run = vglobal_id(0);
    vuint sum = vuint(0);
    for (uint32_t i = 0; i < RUN; i++) {
        const vuint index = vfma(run, RUN, i);
        vadd_to(sum, load_value(lanes, index));
        vstore(SUMS, index, sum);
    }
    vstore(TOTALS, run, sum);
}

/* Replaces each total with the sum of those before it. One lane does it all. */
TBDR_STATIC_COMPUTE_SHADER(scan_totals) {
    VIF (veq(vlane_index(), 0)) {
        vuint before = vuint(0);
        for (uint32_t run = 0; run * RUN < vuniform(job, count); run++) {
            const vuint total = vload(vuint, TOTALS, run);
            vstore(TOTALS, run, before);
            vadd_to(before, total);
        }
    }
}

TBDR_STATIC_COMPUTE_SHADER(add_totals) {
    const vuint run = vglobal_id(0);
    const vuint before = vload(vuint, TOTALS, run);
    for (uint32_t i = 0; i < RUN; i++) {
        const vuint index = vfma(run, RUN, i);
        vstore(SUMS, index, vadd(vload(vuint, SUMS, index), before));
    }
}

typedef struct work {
    inputs in;
    uint32_t runs;
    tbdr_buffer totals;
    kernel scan, spine, add;
} work;

static void setup(const tbdr_scene_context *context) {
    work *my = context->state;
    my->in = create_inputs(context);
    my->runs = (my->in.count + RUN - 1) / RUN;
    my->totals = create_words(context->device, "totals", my->runs, NULL);
    my->scan = create_kernel(context->device, "scan", &scan_runs);
    my->spine = create_kernel(context->device, "spine", &scan_totals);
    my->add = create_kernel(context->device, "add", &add_totals);
}

static void draw(const tbdr_scene_context *context) {
    const work *my = context->state;
    uint32_t workgroups = (my->runs + TBDR_LANES - 1) / TBDR_LANES;
    run_kernel(context, &my->in, my->totals, my->scan, workgroups);
    run_kernel(context, &my->in, my->totals, my->spine, 1);
    run_kernel(context, &my->in, my->totals, my->add, workgroups);
    show_sums(context, &my->in);
}

const tbdr_scene scene = {.state_bytes = sizeof(work), .setup = setup, .draw = draw};
