/* What a branch does for its groups. The host guesses wrong where a loop of changing length ends, so these
 * have as few such loops as they can. */
#include "shader/spirv/run/fast/chain.h"
#include "shader/spirv/run/interpreter.h"
#include "shader/spirv/run/shortcuts.h"

/* For each four bits, the numbers of those that are set. */
static const int32_t set_bits[16][4] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                        {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                        {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};

bool fast_list_groups(group_list *list, uint32_t groups) {
    if (groups == 0) return false;
    UNROLLED for (uint32_t first = 0; first < TBDR_RUN_GROUPS; first += 4)
        i32x4_store(&list->offsets[count_bits(groups & low_bits(first))],
                    (i32x4_load(set_bits[groups >> first & 15]) + (int32_t)first) * GROUP_BYTES);
    list->count = count_bits(groups);
    const int32_t last = (31 - __builtin_clz(groups)) * GROUP_BYTES;
    i32x4_store(&list->offsets[list->count], (i32x4){last, last, last, last});
    return true;
}

bool fast_find_true_lanes(const interpreter *m, const uint8_t *row, run_mask *lanes) {
    FOR_EACH_MASK_WORD (strip) {
        uint64_t bits = 0;
        if (m->active.words[strip]) {
            UNROLLED for (size_t group = 0; group < STRIP_GROUPS; group++) bits |=
                (uint64_t)i32x8_sign_bits(i32x8_load(row + (size_t)strip * STRIP_BYTES + group * GROUP_BYTES))
                << TBDR_LANES * group;
        }
        lanes->words[strip] = bits & m->active.words[strip];
    }
    return true;
}

/* ---- Phis ---- */

typedef struct row_copy {
    uint8_t *to;
    lanes_ref from;
} row_copy;

enum { COPIES_AT_ONCE = 4 };

/* `spared` may be null. */
HOT_INLINE void copy_rows(const row_copy *copies, uint32_t count, const group_list *groups,
                          const run_mask *spared) {
    row_copy own[COPIES_AT_ONCE];
    UNROLLED for (uint32_t n = 0; n < count; n++) own[n] = copies[n];
    for (const uint32_t *next = groups->offsets, *const end = next + groups->count; next < end; next++) {
        const uint32_t at = *next;
        const i32x8 kept = i32x8_mask_of(spared ? spared->groups[at / GROUP_BYTES] : 0);
        UNROLLED for (uint32_t n = 0; n < count; n++) {
            const i32x8 value = lanes_at(own[n].from, at);
            i32x8_store(own[n].to + at,
                        spared ? i32x8_select(kept, i32x8_load(own[n].to + at), value) : value);
        }
    }
}

HOT_INLINE void copy_some_rows(const row_copy *copies, uint32_t count, const group_list *groups,
                               const run_mask *spared) {
    switch (count) {
    case 0: break;
    case 1: copy_rows(copies, 1, groups, spared); break;
    case 2: copy_rows(copies, 2, groups, spared); break;
    case 3: copy_rows(copies, 3, groups, spared); break;
    default: copy_rows(copies, COPIES_AT_ONCE, groups, spared);
    }
}

static void flush_copies(const row_copy *copies, uint32_t count, const group_list *groups,
                         const run_mask *spared) {
    if (spared)
        copy_some_rows(copies, count, groups, spared);
    else
        copy_some_rows(copies, count, groups, NULL);
}

/* Neighbouring copies that spare the same lanes share one loop. Scalars go last, since a row may read one. */
bool fast_set_phis(const interpreter *m, const edge *e, const run_mask *lanes, const group_list *groups,
                   const run_mask *settled) {
    const edge_copy *const first = &m->code->copies[e->first_copy], *const end = first + e->copy_count;
    const run_mask others = mask_without(m->present, *lanes);
    const run_mask *const spared_if_masked = mask_is_empty(others) ? NULL : &others;
    const run_mask *spared = NULL; /* by the copies that wait */
    row_copy waiting[COPIES_AT_ONCE];
    uint32_t count = 0;
    for (const edge_copy *copy = first; copy < end; copy++) {
        if (!is_row(copy->to)) continue;
        const run_mask *const to_spare = copy->masked ? spared_if_masked : settled;
        if (count == COPIES_AT_ONCE || (count != 0 && to_spare != spared)) {
            flush_copies(waiting, count, groups, spared);
            count = 0;
        }
        spared = to_spare;
        waiting[count++] = (row_copy){refer_to(m, copy->to).bytes, refer_to(m, copy->from)};
    }
    if (count != 0) flush_copies(waiting, count, groups, spared);
    for (const edge_copy *copy = first; copy < end; copy++)
        if (!is_row(copy->to)) write_lanes(m, copy->to, 0, read_lanes(m, copy->from, 0));
    return true;
}
