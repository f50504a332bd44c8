/* Counting instructions and lane slots, at the real width of 8 lanes and as if groups were wider.
 *
 * A group of 16, 32 or 64 lanes would be 2, 4 or 8 neighbouring groups of a run, and would issue a stretch
 * whenever any of them does. */
#include "shader/spirv/run/interpreter.h"
#include "shader/spirv/run/run.h"

static void count_by_width(shader_tally *tally, uint32_t groups, uint64_t instructions) {
    static const uint32_t leaders[TBDR_WIDTH_COUNT] = {0xffffffff, 0x55555555, 0x11111111, 0x01010101};
    UNROLLED for (uint32_t width = 0; width < TBDR_WIDTH_COUNT; width++) {
        tally->issued[width] += instructions * count_bits(groups & leaders[width]);
        groups |= groups >> (1u << width);
    }
}

void settle_counts(interpreter *m) {
    tbdr_run *const run = m->run;
    shader_tally *const tally = &m->core->counts.tally;
    const uint64_t used = m->unsettled * count_lanes(mask_and(m->active, mask_from(run->live)));
    run->issued += m->unsettled * m->groups.count;
    run->used_slots += used;
    run->helper_slots += m->unsettled * count_lanes(m->active) - used;
    tally->used_slots += used;
    tally->scalar_instructions += m->unsettled_scalar * m->groups.count;
    core_count(m->core, TBDR_COUNTER_SCALAR_INSTRUCTIONS, m->unsettled_scalar * m->groups.count);
    if (!m->logs_stretches) count_by_width(tally, m->active_groups, m->unsettled);
    m->unsettled = m->unsettled_scalar = 0;
}

/* ---- When the groups run one by one, for an observer or because they store ---- */

void log_stretch(interpreter *m, const step *last) {
    if (ARRAY_RESERVE(m->heap, m->stretch_log, m->stretch_log.count + 1))
        m->stretch_log.items[m->stretch_log.count++] = (uint32_t)(last - m->code->steps);
    else
        m->core->log.out_of_memory = true;
}

/* Run together, the groups would always have taken the earliest stretch that any of them had next. */
void interpreter_end_run(interpreter *m) {
    if (!m || m->logged_groups == 0) return;
    size_t ends[TBDR_RUN_GROUPS];
    for (uint32_t group = 0; group < m->logged_groups; group++)
        ends[group] = group + 1 < m->logged_groups ? m->log_starts[group + 1] : m->stretch_log.count;
    for (;;) {
        uint32_t earliest = UINT32_MAX, groups = 0;
        for (uint32_t group = 0; group < m->logged_groups; group++) {
            if (m->log_starts[group] == ends[group]) continue;
            const uint32_t next = m->stretch_log.items[m->log_starts[group]];
            if (next < earliest) groups = 0;
            if (next <= earliest) groups |= 1u << group;
            earliest = min_u32(earliest, next);
        }
        if (!groups) break;
        count_by_width(&m->core->counts.tally, groups, m->code->ends[m->code->steps[earliest].end].issued);
        FOR_EACH_BIT (group, groups) m->log_starts[group]++;
    }
    m->logged_groups = 0;
}
