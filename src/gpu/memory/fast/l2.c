#include "memory/fast/l2.h"

#include "memory/shortcuts.h"

#define WAYS_IN_ORDER 0xfedcba9876543210u

bool fast_l2_create(memory_system *memory) {
    const l2_shape shape = memory->l2.shape;
    fast_l2 *const l2 = memory->fast = heap_allocate(memory->heap, sizeof *l2);
    if (!l2) return false;
    *l2 = (fast_l2){.set_count = shape.set_count,
                    .slices = shape.slices,
                    .ways = shape.ways,
                    .tag_stride = (uint32_t)round_up(shape.ways, TBDR_LANES),
                    .line_shift = shape.line_shift};
    l2->tags = heap_allocate(memory->heap, (uint64_t)shape.set_count * l2->tag_stride * sizeof *l2->tags);
    l2->sets = heap_allocate(memory->heap, (uint64_t)shape.set_count * sizeof *l2->sets);
    l2->written = heap_allocate(memory->heap, (uint64_t)shape.set_count * l2->ways * sizeof *l2->written);
    if (!l2->tags || !l2->sets || !l2->written) return false;
    for (uint32_t set = 0; set < shape.set_count; set++) l2->sets[set].ways = WAYS_IN_ORDER;
    return true;
}

void fast_l2_destroy(memory_system *memory) {
    heap_release(memory->heap, memory->fast->tags);
    heap_release(memory->heap, memory->fast->sets);
    heap_release(memory->heap, memory->fast->written);
    heap_release(memory->heap, memory->fast);
}

/* ---- Finding a line ---- */

typedef struct page_sets {
    uint32_t first_set;
    uint32_t rotation;
} page_sets;

HOT_INLINE page_sets sets_of_page(const fast_l2 *l2, uint32_t page) {
    const uint32_t lap = l2_lap(l2, page);
    return (page_sets){l2_slice(l2, page) * PAGE_LINES, lap + l2_lap(l2, lap)};
}

HOT_INLINE uint32_t set_of_line(const fast_l2 *l2, page_sets sets, uint32_t line) {
    if (UNLIKELY(l2->set_count < PAGE_LINES)) return line % l2->set_count;
    return sets.first_set + (line + sets.rotation) % PAGE_LINES;
}

HOT_INLINE uint32_t *tags_of(const fast_l2 *l2, uint32_t set) {
    return &l2->tags[(size_t)set * l2->tag_stride];
}
HOT_INLINE l2_written *written_of(const fast_l2 *l2, uint32_t set, uint32_t way) {
    return &l2->written[(size_t)set * l2->ways + way];
}

/* The bit of the line's rank, or 0. */
HOT_INLINE uint32_t find_line(const fast_l2 *l2, uint32_t set, uint32_t line) {
    const uint32_t *const tags = tags_of(l2, set);
    const i32x8 wanted = i32x8_splat((int32_t)line);
    uint32_t found = i32x8_sign_bits(i32x8_equal(i32x8_load(tags), wanted));
    if (l2->ways > TBDR_LANES)
        found |= i32x8_sign_bits(i32x8_equal(i32x8_load(tags + TBDR_LANES), wanted)) << TBDR_LANES;
    return found;
}

/* ---- The order of use ---- */

HOT_INLINE uint32_t way_of_rank(const l2_set *set, uint32_t rank) {
    return (uint32_t)(set->ways >> 4 * rank) & 15;
}

/* The line takes rank 0, and those before `rank` move back one. */
HOT_INLINE void move_tag_to_front(const fast_l2 *l2, uint32_t *tags, uint32_t rank, uint32_t line) {
    static const int32_t sources[TBDR_LANES][TBDR_LANES] = {
        {0, 1, 2, 3, 4, 5, 6, 7}, {0, 0, 2, 3, 4, 5, 6, 7}, {0, 0, 1, 3, 4, 5, 6, 7},
        {0, 0, 1, 2, 4, 5, 6, 7}, {0, 0, 1, 2, 3, 5, 6, 7}, {0, 0, 1, 2, 3, 4, 6, 7},
        {0, 0, 1, 2, 3, 4, 5, 7}, {0, 0, 1, 2, 3, 4, 5, 6}};
    const i32x8 first_rank = {-1};
    if (l2->ways > TBDR_LANES && rank >= TBDR_LANES) {
        i32x8_store(tags + TBDR_LANES, i32x8_select(first_rank, i32x8_splat((int32_t)tags[TBDR_LANES - 1]),
                                                    i32x8_permute(i32x8_load(tags + TBDR_LANES),
                                                                  i32x8_load(sources[rank - TBDR_LANES]))));
        rank = TBDR_LANES - 1;
    }
    i32x8_store(tags, i32x8_select(first_rank, i32x8_splat((int32_t)line),
                                   i32x8_permute(i32x8_load(tags), i32x8_load(sources[rank]))));
}

HOT_INLINE void move_way_to_front(l2_set *set, uint32_t rank) {
    const uint64_t through_rank = ((uint64_t)16 << 4 * rank) - 1;
    set->ways = (set->ways & ~through_rank) | (set->ways << 4 & through_rank) | way_of_rank(set, rank);
}

/* Those after it move up one, and its empty way becomes the oldest. */
static void remove_rank(const fast_l2 *l2, uint32_t set_index, uint32_t rank) {
    l2_set *const set = &l2->sets[set_index];
    uint32_t *const tags = tags_of(l2, set_index);
    const uint32_t last = l2->ways - 1;
    memmove(&tags[rank], &tags[rank + 1], (last - rank) * sizeof *tags);
    tags[last] = 0;
    const uint64_t moving = low_bits(4 * last) & ~low_bits(4 * rank),
                   staying = low_bits(4 * rank) | ~low_bits(4 * l2->ways);
    set->ways =
        (set->ways & staying) | (set->ways >> 4 & moving) | (uint64_t)way_of_rank(set, rank) << 4 * last;
}

/* ---- Transfers ---- */

OUT_OF_LINE static void write_back(const fast_l2 *l2, thread_counters *counters, uint32_t set,
                                   uint32_t rank) {
    const uint32_t way = way_of_rank(&l2->sets[set], rank), line = tags_of(l2, set)[rank];
    const l2_written *const written = written_of(l2, set, way);
    ledger_bill_write_back(counters, (memory_port){written->resource, (tbdr_stream)written->stream}, line,
                           l2->line_shift, written->saved_bytes);
    l2->sets[set].dirty &= ~(1u << way);
}

/* Gives the line the newest rank, in place of the oldest line if it is not `found`. Returns its way. */
HOT_INLINE uint32_t use_line(const fast_l2 *shape, const fast_l2 *l2, thread_counters *counters,
                             uint32_t set_index, uint32_t line, uint32_t found) {
    l2_set *const set = &shape->sets[set_index];
    const uint32_t rank = lowest_bit(found | 1u << (shape->ways - 1)), way = way_of_rank(set, rank);
    if (set->dirty >> way & (found == 0)) write_back(l2, counters, set_index, rank);
    move_way_to_front(set, rank);
    move_tag_to_front(shape, tags_of(shape, set_index), rank, line);
    return way;
}

/* `shape` is a copy of *l2 that the compiler can keep in registers. Returns the misses. */
HOT_INLINE uint32_t read_page(const fast_l2 *shape, const fast_l2 *l2, thread_counters *counters,
                              const request *request, bool bills_each) {
    const page_sets sets = sets_of_page(shape, request->cached.page);
    uint32_t misses = 0;
    FOR_EACH_BIT (bit, request->cached.lines) {
        const uint32_t line = (request->cached.page << PAGE_SHIFT) + (uint32_t)bit,
                       set_index = set_of_line(shape, sets, line);
        l2_set *const set = &shape->sets[set_index];
        const uint32_t found = find_line(shape, set_index, line);
        bool miss = found == 0;
        if ((set->dirty | set->partial) == 0) {
            move_tag_to_front(shape, tags_of(shape, set_index), lowest_bit(found | 1u << (shape->ways - 1)),
                              line);
        } else {
            const uint32_t way = use_line(shape, l2, counters, set_index, line, found);
            miss |= set->partial >> way & 1;
            set->partial &= ~(1u << way);
        }
        misses += miss;
        if (bills_each && miss) ledger_bill_line(counters, port_of(request), line, shape->line_shift, false);
    }
    return misses;
}

HOT_INLINE void write_page(const fast_l2 *shape, const fast_l2 *l2, thread_counters *counters,
                           const request *request) {
    const page_sets sets = sets_of_page(shape, request->cached.page);
    FOR_EACH_BIT (bit, request->cached.lines) {
        const uint32_t line = (request->cached.page << PAGE_SHIFT) + (uint32_t)bit,
                       set_index = set_of_line(shape, sets, line);
        l2_set *const set = &shape->sets[set_index];
        const uint32_t found = find_line(shape, set_index, line),
                       way = use_line(shape, l2, counters, set_index, line, found);
        l2_written *const written = written_of(shape, set_index, way);
        uint64_t byte_mask = request->cached.byte_mask;
        if (found) byte_mask |= set->partial >> way & 1 ? written->byte_mask : UINT64_MAX;
        *written = (l2_written){byte_mask, request->resource, request->stream, request->saved_bytes};
        set->partial = (set->partial & ~(1u << way)) | (uint32_t)(byte_mask != UINT64_MAX) << way;
        set->dirty |= 1u << way;
    }
}

HOT_INLINE bool same_account(const request *a, const request *b) {
    return a->resource == b->resource && a->kind == b->kind && a->stream == b->stream;
}

HOT_INLINE void serve(const fast_l2 shape, const fast_l2 *l2, thread_counters *counters,
                      const request *const *requests, size_t count) {
    for (size_t i = 0; i < count;) {
        const request *const first = requests[i];
        const memory_port port = port_of(first);
        uint64_t lines = 0, misses = 0;
        if (first->kind == REQUEST_WRITE) {
            for (; i < count && same_account(requests[i], first); i++) {
                write_page(&shape, l2, counters, requests[i]);
                lines += count_bits(requests[i]->cached.lines);
            }
            ledger_count_l2_writes(counters, port, lines);
            counters->has_written = true;
            continue;
        }
        const bool bills_each = needs_each_line(counters, port);
        for (; i < count && same_account(requests[i], first); i++) {
            misses += read_page(&shape, l2, counters, requests[i], bills_each);
            lines += count_bits(requests[i]->cached.lines);
        }
        if (first->kind == REQUEST_WRITE_ONCE) {
            bill_lines_written_once(counters, port, lines, shape.line_shift);
            continue;
        }
        if (!bills_each) ledger_bill_plain_reads(counters, port, misses << shape.line_shift);
        ledger_count_l2_reads(counters, port, lines, misses);
    }
}

void fast_l2_serve(fast_l2 *l2, thread_counters *counters, const request *const *requests, size_t count) {
    const size_t served = l2_serve_while_clean(l2, counters, requests, count);
    requests += served;
    count -= served;
    /* The `lesson` cache gets a copy of the loop with its shape as constants. */
    const fast_l2 lesson = {l2->tags,     l2->sets,  l2->written,     .set_count = 1024,
                            .slices = 32, .ways = 8, .tag_stride = 8, .line_shift = l2->line_shift};
    if (l2->set_count == lesson.set_count && l2->ways == lesson.ways)
        serve(lesson, l2, counters, requests, count);
    else
        serve(*l2, l2, counters, requests, count);
}

/* ---- Sweeps ---- */

static uint32_t ranks_within(const fast_l2 *l2, uint32_t set, line_range lines) {
    const i32x8 before = i32x8_splat((int32_t)lines.first - 1),
                end = i32x8_splat((int32_t)(lines.first + lines.count));
    uint32_t ranks = 0;
    for (uint32_t rank = 0; rank < l2->ways; rank += TBDR_LANES) {
        const i32x8 tags = i32x8_load(tags_of(l2, set) + rank);
        ranks |= i32x8_sign_bits(i32x8_less(before, tags) & i32x8_less(tags, end)) << rank;
    }
    return ranks;
}

static bool is_dirty(const l2_set *set, uint32_t rank) { return set->dirty >> way_of_rank(set, rank) & 1; }

static void sweep_ranks(fast_l2 *l2, thread_counters *counters, l2_sweep_kind kind, uint32_t set_index,
                        uint32_t ranks) {
    l2_set *const set = &l2->sets[set_index];
    FOR_EACH_BIT (rank, set->dirty ? ranks : 0) {
        if (!is_dirty(set, (uint32_t)rank)) continue;
        if (kind == L2_WRITE_BACK || kind == L2_EMPTY) write_back(l2, counters, set_index, (uint32_t)rank);
        if (kind == L2_DROP_CLEAN) ranks &= ~(1u << rank);
    }
    if (kind == L2_WRITE_BACK || ranks == 0) return;
    if (find_line(l2, set_index, 0) == (low_bits(l2->tag_stride) & ~ranks)) {
        set->dirty = set->partial = 0;
        for (uint32_t rank = 0; rank < l2->tag_stride; rank += TBDR_LANES)
            i32x8_store(tags_of(l2, set_index) + rank, i32x8_splat(0));
        return;
    }
    for (; ranks != 0; ranks &= ~(1u << highest_bit(ranks))) {
        const uint32_t way_bit = 1u << way_of_rank(set, highest_bit(ranks));
        set->dirty &= ~way_bit;
        set->partial &= ~way_bit;
        remove_rank(l2, set_index, highest_bit(ranks));
    }
}

/* Where nothing is written, the order of the sets cannot be seen, so a short range is taken line by line. */
bool fast_l2_sweep(memory_system *memory, l2_sweep_kind kind, address_range range) {
    fast_l2 *const l2 = memory->fast;
    thread_counters *const counters = &memory->counters[0];
    const line_range lines = lines_of_range(range, l2->line_shift);
    if (kind == L2_EMPTY && range.size_bytes == EVERY_ADDRESS.size_bytes) l2->may_be_dirty = false;
    if (lines.count > l2->set_count || kind == L2_WRITE_BACK || kind == L2_EMPTY) {
        for (uint32_t set = 0; set < l2->set_count; set++)
            sweep_ranks(l2, counters, kind, set, ranks_within(l2, set, lines));
        return true;
    }
    for (uint32_t line = lines.first; line < lines.first + lines.count; line++) {
        const uint32_t set = set_of_line(l2, sets_of_page(l2, line >> PAGE_SHIFT), line);
        sweep_ranks(l2, counters, kind, set, find_line(l2, set, line));
    }
    return true;
}

bool fast_l2_has_dirty_lines(const memory_system *memory, address_range range, bool *answer) {
    const fast_l2 *const l2 = memory->fast;
    const line_range lines = lines_of_range(range, l2->line_shift);
    for (uint32_t set = 0; set < l2->set_count; set++)
        FOR_EACH_BIT (rank, l2->sets[set].dirty ? ranks_within(l2, set, lines) : 0)
            *answer |= is_dirty(&l2->sets[set], (uint32_t)rank);
    return true;
}

/* ---- Snapshots ---- */

bool fast_l2_get_line(const memory_system *memory, uint32_t set, uint32_t rank, held_line *line) {
    const fast_l2 *const l2 = memory->fast;
    const uint32_t way = way_of_rank(&l2->sets[set], rank);
    const l2_written *const written = written_of(l2, set, way);
    *line = (held_line){{l2->sets[set].partial >> way & 1 ? written->byte_mask : UINT64_MAX},
                        {written->saved_bytes},
                        tags_of(l2, set)[rank],
                        is_dirty(&l2->sets[set], rank),
                        written->stream};
    return true;
}

bool fast_l2_put_line(memory_system *memory, uint32_t set, uint32_t rank, const held_line *line,
                      uint32_t owner) {
    fast_l2 *const l2 = memory->fast;
    const uint32_t way = way_of_rank(&l2->sets[set], rank);
    tags_of(l2, set)[rank] = line->number;
    *written_of(l2, set, way) =
        (l2_written){line->byte_masks[0], owner, (uint8_t)line->stream, line->saved_bytes[0]};
    l2->sets[set].dirty |= (uint32_t)(line->dirty != 0) << way;
    l2->sets[set].partial |= (uint32_t)(line->byte_masks[0] != UINT64_MAX) << way;
    l2->may_be_dirty = true;
    return true;
}
