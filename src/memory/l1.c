/* A work item's L1: a hash table of pages. request_log.h gives its rules. */
#include "base/sort.h"
#include "memory/request_log.h"

static size_t table_size(const request_log *log) { return (size_t)1 << (32 - log->hash_shift); }

#define HASH_FACTOR 0x9e3779b1u

OUT_OF_LINE static uint32_t slot_of(const request_log *log, uint32_t key) {
    uint32_t slot = key * HASH_FACTOR >> log->hash_shift;
    while (log->pages[slot].key != key && log->pages[slot].key != 0)
        slot = (slot + 1) & (UINT32_MAX >> log->hash_shift);
    return slot;
}

bool l1_resize(request_log *log, uint32_t size_shift) {
    const size_t size = (size_t)1 << size_shift;
    if (!ARRAY_RESERVE(log->heap, log->used_slots, size / 2) ||
        !ARRAY_RESERVE(log->heap, log->sort_keys, size / 2))
        return false;
    l1_page *const pages = heap_allocate(log->heap, size * sizeof *pages);
    if (!pages) return false;
    l1_page *const old_pages = log->pages;
    log->pages = pages;
    log->hash_shift = 32 - size_shift;
    for (size_t i = 0; old_pages && i < log->used_slots.count; i++) {
        const l1_page page = old_pages[log->used_slots.items[i]];
        log->used_slots.items[i] = slot_of(log, page.key);
        pages[log->used_slots.items[i]] = page;
    }
    heap_release(log->heap, old_pages);
    return true;
}

/* Whether a page is new cannot be predicted, so only a collision takes a branch. */
void l1_take_in_reads(request_log *log) {
    const size_t count = log->reads.count;
    log->reads.count = 0;
    if (log->used_slots.count + count + TBDR_LANES > table_size(log) / 2 &&
        !l1_resize(log, 33 - log->hash_shift)) {
        log->out_of_memory = true;
        return;
    }
    l1_page *const pages = log->pages;
    const uint32_t hash_shift = log->hash_shift;
    uint32_t slots[READ_LIST_PAGES + TBDR_LANES], occupants[READ_LIST_PAGES + TBDR_LANES];
    for (size_t i = 0; i < count; i += TBDR_LANES)
        i32x8_store(&slots[i], (i32x8)((u32x8)i32x8_load(&log->reads.keys[i]) * HASH_FACTOR >> hash_shift));
    const read_list *const reads = &log->reads;
    for (size_t i = 0; i < count; i++) {
        const uint32_t key = reads->keys[i];
        l1_page *page = &pages[slots[i]];
        uint32_t occupant = page->key;
        if (UNLIKELY(min_u32(occupant, occupant ^ key) != 0)) {
            slots[i] = slot_of(log, key);
            page = &pages[slots[i]];
            occupant = page->key;
        }
        occupants[i] = occupant;
        page->key = key;
        page->wanted |= reads->lines[i];
        page->resource = reads->resources[i];
    }
    log->used_slots.count +=
        keep_unflagged(&log->used_slots.items[log->used_slots.count], slots, occupants, count);
    log->has_reads = true;
}

HOT_INLINE uint32_t missing_lines(const l1_page *page) { return page->wanted & ~page->held; }

void l1_empty(request_log *log) {
    for (size_t i = 0; i < log->used_slots.count; i++) log->pages[log->used_slots.items[i]] = (l1_page){0};
    log->used_slots.count = 0;
    log->held_lines = 0;
}

/* Puts the slots in the order of their keys, by counting for each how many keys are smaller. That is
 * quadratic, but eight at a time and without a branch to mispredict, so it beats a real sort on all but long
 * lists. */
enum { MOST_RANKED_KEYS = 192 };

static void sort_by_rank(const int32_t *keys, const uint32_t *slots, size_t count, uint64_t *sorted) {
    for (size_t first = 0; first < count; first += (size_t)2 * TBDR_LANES) {
        const i32x8 own[2] = {i32x8_load(&keys[first]), i32x8_load(&keys[first + TBDR_LANES])};
        i32x8 low = {0}, high = {0};
        UNROLLED for (size_t i = 0; i < count; i++) {
            low -= i32x8_less(i32x8_splat(keys[i]), own[0]);
            high -= i32x8_less(i32x8_splat(keys[i]), own[1]);
        }
        uint32_t ranks[2 * TBDR_LANES];
        i32x8_store(ranks, low);
        i32x8_store(ranks + TBDR_LANES, high);
        for (size_t n = 0; n < min_u64(count - first, COUNT_OF(ranks)); n++)
            sorted[ranks[n]] = slots[first + n];
    }
}

/* Lists, in order, the pages with lines to request. Each slot is in the low half of its item. */
static size_t list_missing_pages(request_log *log, uint64_t *missing) {
    const l1_page *const pages = log->pages;
    const uint32_t *const used = log->used_slots.items;
    const size_t used_count = log->used_slots.count;
    size_t count = 0;
    if (used_count > 4 && used_count <= MOST_RANKED_KEYS) {
        int32_t keys[MOST_RANKED_KEYS + 2 * TBDR_LANES];
        uint32_t slots[MOST_RANKED_KEYS];
        for (size_t i = 0; i < used_count; i++) {
            const l1_page *const page = &pages[used[i]];
            keys[count] = (int32_t)page->key;
            slots[count] = used[i];
            count += missing_lines(page) != 0;
        }
        sort_by_rank(keys, slots, count, missing);
        return count;
    }
    for (size_t i = 0; i < used_count; i++) {
        missing[count] = (uint64_t)pages[used[i]].key << 32 | used[i];
        count += missing_lines(&pages[used[i]]) != 0;
    }
    sort_keys(missing, count);
    return count;
}

void log_end_run(request_log *log) {
    if (log->reads.count != 0) l1_take_in_reads(log);
    if (!log->has_reads) return;
    log->has_reads = false;
    uint64_t *const missing = log->sort_keys.items;
    const size_t count = list_missing_pages(log, missing);
    if (!log_reserve(log, count)) return;
    l1_page *const pages = log->pages;
    request *const requests = &log->requests.items[log->requests.count];
    uint32_t new_lines = 0;
    for (size_t i = 0; i < count; i++) {
        l1_page *const page = &pages[(uint32_t)missing[i]];
        const l1_page was = *page;
        page->held = was.wanted;
        new_lines += count_bits(missing_lines(&was));
        requests[i].cached.page = was.key >> STREAM_BITS;
        requests[i].cached.lines = missing_lines(&was);
        requests[i].resource = was.resource;
        requests[i].kind = REQUEST_READ;
        requests[i].stream = (uint8_t)(was.key & low_bits(STREAM_BITS));
    }
    log->requests.count += count;
    log->held_lines += new_lines;
    if (log->held_lines > log->l1_lines) l1_empty(log);
}
