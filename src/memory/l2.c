#include "memory/l2.h"

#define WAYS_IN_ORDER 0xfedcba9876543210u
#define EACH_NIBBLE 0x1111111111111111u

bool l2_init(l2_cache *l2, const tbdr_allocator *heap, const tbdr_profile *profile) {
    const uint32_t set_count = (uint32_t)(profile->l2_bytes / profile->line_bytes / profile->l2_ways);
    *l2 = (l2_cache){.set_count = set_count,
                     .slices = divide_up(set_count, PAGE_LINES),
                     .ways = profile->l2_ways,
                     .tag_stride = (uint32_t)round_up(profile->l2_ways, TBDR_LANES),
                     .line_shift = highest_bit(profile->line_bytes)};
    l2->tags = heap_allocate(heap, (size_t)set_count * l2->tag_stride * sizeof *l2->tags);
    l2->sets = heap_allocate(heap, set_count * sizeof *l2->sets);
    l2->written = heap_allocate(heap, (size_t)set_count * l2->ways * sizeof *l2->written);
    if (!l2->tags || !l2->sets || !l2->written) return false;
    for (uint32_t set = 0; set < set_count; set++) l2->sets[set].order = WAYS_IN_ORDER;
    return true;
}

void l2_destroy(l2_cache *l2, const tbdr_allocator *heap) {
    heap_release(heap, l2->tags);
    heap_release(heap, l2->sets);
    heap_release(heap, l2->written);
}

/* ---- Finding a line ---- */

typedef struct page_sets {
    uint32_t first_set;
    uint32_t rotation;
} page_sets;

HOT_INLINE page_sets sets_of_page(const l2_cache *l2, uint32_t page) {
    const uint32_t lap = l2_lap(l2, page);
    return (page_sets){l2_slice(l2, page) * PAGE_LINES, lap + l2_lap(l2, lap)};
}

HOT_INLINE uint32_t set_of_line(const l2_cache *l2, page_sets sets, uint32_t line) {
    if (UNLIKELY(l2->set_count < PAGE_LINES)) return line % l2->set_count;
    return sets.first_set + (line + sets.rotation) % PAGE_LINES;
}

HOT_INLINE uint32_t *tags_of(const l2_cache *l2, uint32_t set) {
    return &l2->tags[(size_t)set * l2->tag_stride];
}
HOT_INLINE l2_written *written_of(const l2_cache *l2, uint32_t set, uint32_t way) {
    return &l2->written[(size_t)set * l2->ways + way];
}

/* The bit of the way that holds the line, or 0. */
HOT_INLINE uint32_t find_line(const l2_cache *l2, uint32_t set, uint32_t line) {
    const uint32_t *const tags = tags_of(l2, set);
    const i32x8 wanted = i32x8_splat((int32_t)line);
    uint32_t found = i32x8_sign_bits(i32x8_equal(i32x8_load(tags), wanted));
    if (l2->ways > TBDR_LANES)
        found |= i32x8_sign_bits(i32x8_equal(i32x8_load(tags + TBDR_LANES), wanted)) << TBDR_LANES;
    return found;
}

/* ---- The order of use ---- */

/* Where `way` stands in `order`, in bits: the lowest nibble that the XOR makes zero. */
HOT_INLINE uint32_t place_of_way(uint64_t order, uint32_t way) {
    const uint64_t others = order ^ (way * EACH_NIBBLE);
    return lowest_bit((others - EACH_NIBBLE) & ~others & (8 * EACH_NIBBLE)) - 3;
}

/* Makes the way that holds the line, or else the oldest, the newest; and returns it. */
HOT_INLINE uint32_t use_way(const l2_cache *l2, l2_set *set, uint32_t found) {
    const uint64_t order = set->order;
    const uint32_t oldest = (uint32_t)(order >> (4 * l2->ways - 4)) & 15;
    const uint32_t way = lowest_bit(found | (uint32_t)(found == 0) << oldest);
    const uint64_t through_way = ((uint64_t)16 << place_of_way(order, way)) - 1;
    set->order = (order & ~through_way) | (order << 4 & through_way) | way;
    return way;
}

static void make_oldest(const l2_cache *l2, l2_set *set, uint32_t way) {
    const uint64_t newer = low_bits(place_of_way(set->order, way)),
                   older = low_bits(4 * l2->ways - 4) & ~newer;
    const uint64_t unused = set->order & ~low_bits(4 * l2->ways);
    set->order =
        unused | (uint64_t)way << (4 * l2->ways - 4) | (set->order >> 4 & older) | (set->order & newer);
}

/* ---- Transfers ---- */

static uint64_t line_within(const l2_cache *l2, const memory_resource *resource, uint32_t line) {
    return line - (resource->range.address >> l2->line_shift);
}

/* Moves what DRAM holds of a line, and the header byte that says how much that is. */
static void transfer_line(const l2_cache *l2, teller *teller, memory_port port, uint32_t line, bool write) {
    const memory_resource *const resource = teller->ledger->resources.items[port.resource];
    const uint64_t index = line_within(l2, resource, line);
    const uint32_t saved_bytes = resource->saved_bytes ? resource->saved_bytes[index] : 0;
    const uint32_t size_bytes = (1u << l2->line_shift) - saved_bytes;
    if (resource->header_address && size_bytes != 0)
        teller_bill(teller, (memory_port){port.resource, TBDR_STREAM_METADATA},
                    resource->header_address + index, 1, write);
    teller_bill(teller, port, (uint64_t)line << l2->line_shift, size_bytes, write);
}

static void write_back(l2_cache *l2, teller *teller, uint32_t set, uint32_t way) {
    const l2_written *const written = written_of(l2, set, way);
    const uint32_t line = tags_of(l2, set)[way];
    const memory_resource *const resource = teller->ledger->resources.items[written->resource];
    if (resource->saved_bytes) resource->saved_bytes[line_within(l2, resource, line)] = written->saved_bytes;
    transfer_line(l2, teller, (memory_port){written->resource, (tbdr_stream)written->stream}, line, true);
    teller->l2_write_backs++;
    l2->sets[set].dirty &= ~(1u << way);
}

void l2_read(l2_cache *l2, teller *teller, const request *request) {
    const memory_port port = {request->resource, (tbdr_stream)request->stream};
    const uint32_t first_line = request->cached.page << PAGE_SHIFT;
    const page_sets sets = sets_of_page(l2, request->cached.page);
    /* Whole lines that nobody is watching are billed together. */
    const bool one_by_one = teller->ledger->observer ||
                            teller->ledger->resources.items[port.resource]->saved_bytes ||
                            port.stream == TBDR_STREAM_ATTACHMENT || port.stream == TBDR_STREAM_SPILL;
    uint32_t misses = 0;
    FOR_EACH_BIT (bit, request->cached.lines) {
        const uint32_t line = first_line + (uint32_t)bit, set_index = set_of_line(l2, sets, line);
        l2_set *const set = &l2->sets[set_index];
        const uint32_t found = find_line(l2, set_index, line), way = use_way(l2, set, found);
        if (UNLIKELY(set->dirty >> way & (found == 0))) write_back(l2, teller, set_index, way);
        const bool miss = (found & ~set->partial) == 0;
        set->partial &= ~(1u << way);
        tags_of(l2, set_index)[way] = line;
        misses += miss;
        if (one_by_one && miss) transfer_line(l2, teller, port, line, false);
    }
    if (!one_by_one)
        teller_bill(teller, port, (uint64_t)first_line << l2->line_shift, (uint64_t)misses << l2->line_shift,
                    false);
    tbdr_resource_stats *const account = teller_account(teller, port.resource);
    account->streams_read |= 1u << port.stream;
    account->l2_reads += count_bits(request->cached.lines);
    account->l2_read_hits += count_bits(request->cached.lines) - misses;
}

void l2_write(l2_cache *l2, teller *teller, const request *request) {
    const page_sets sets = sets_of_page(l2, request->cached.page);
    FOR_EACH_BIT (bit, request->cached.lines) {
        const uint32_t line = (request->cached.page << PAGE_SHIFT) + (uint32_t)bit,
                       set_index = set_of_line(l2, sets, line);
        l2_set *const set = &l2->sets[set_index];
        const uint32_t found = find_line(l2, set_index, line), way = use_way(l2, set, found);
        if (set->dirty >> way & (found == 0)) write_back(l2, teller, set_index, way);
        l2_written *const written = written_of(l2, set_index, way);
        uint64_t byte_mask = request->cached.byte_mask;
        if (found) byte_mask |= set->partial & found ? written->byte_mask : UINT64_MAX;
        *written = (l2_written){byte_mask, request->resource, request->stream, request->saved_bytes};
        set->partial = (set->partial & ~(1u << way)) | (uint32_t)(byte_mask != UINT64_MAX) << way;
        set->dirty |= 1u << way;
        tags_of(l2, set_index)[way] = line;
    }
    teller_account(teller, request->resource)->streams_written |= 1u << request->stream;
    teller->l2_writes += count_bits(request->cached.lines);
}

/* ---- Sweeps ---- */

typedef struct line_range {
    uint32_t first;
    uint32_t count;
} line_range;

static line_range lines_of(const l2_cache *l2, address_range range) {
    const uint64_t first = range.address >> l2->line_shift;
    const uint64_t end = (range.address + range.size_bytes + low_bits(l2->line_shift)) >> l2->line_shift;
    return (line_range){(uint32_t)first, (uint32_t)(end - first)};
}

static uint32_t ways_within(const l2_cache *l2, uint32_t set, line_range lines) {
    const i32x8 before = i32x8_splat((int32_t)lines.first - 1),
                end = i32x8_splat((int32_t)(lines.first + lines.count));
    uint32_t ways = 0;
    for (uint32_t way = 0; way < l2->ways; way += TBDR_LANES) {
        const i32x8 tags = i32x8_load(tags_of(l2, set) + way);
        ways |= i32x8_sign_bits(i32x8_less(before, tags) & i32x8_less(tags, end)) << way;
    }
    return ways;
}

static void sweep_ways(l2_cache *l2, teller *teller, l2_sweep_kind kind, uint32_t set_index, uint32_t ways) {
    l2_set *const set = &l2->sets[set_index];
    if (kind == L2_WRITE_BACK || kind == L2_EMPTY)
        FOR_EACH_BIT (way, ways & set->dirty) write_back(l2, teller, set_index, (uint32_t)way);
    if (kind == L2_WRITE_BACK) return;
    if (kind == L2_DROP_CLEAN) ways &= ~set->dirty;
    set->dirty &= ~ways;
    set->partial &= ~ways;
    if (ways == low_bits(l2->ways)) {
        memset(tags_of(l2, set_index), 0, l2->ways * sizeof *l2->tags);
        return;
    }
    FOR_EACH_BIT (way, ways) {
        tags_of(l2, set_index)[way] = 0;
        make_oldest(l2, set, (uint32_t)way);
    }
}

void l2_sweep(l2_cache *l2, teller *teller, l2_sweep_kind kind, address_range range) {
    const line_range lines = lines_of(l2, range);
    if (lines.count > l2->set_count) {
        for (uint32_t set = 0; set < l2->set_count; set++)
            sweep_ways(l2, teller, kind, set, ways_within(l2, set, lines));
        return;
    }
    for (uint32_t line = lines.first; line < lines.first + lines.count; line++) {
        const uint32_t set = set_of_line(l2, sets_of_page(l2, line >> PAGE_SHIFT), line);
        sweep_ways(l2, teller, kind, set, find_line(l2, set, line));
    }
}

bool l2_has_dirty_lines(const l2_cache *l2, address_range range) {
    const line_range lines = lines_of(l2, range);
    for (uint32_t set = 0; set < l2->set_count; set++)
        if (l2->sets[set].dirty && (l2->sets[set].dirty & ways_within(l2, set, lines))) return true;
    return false;
}
