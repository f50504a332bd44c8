#include "memory/request_log.h"

#include "base/sort.h"

enum { FIRST_TABLE_SHIFT = 12 };

static size_t table_size(const request_log *log) { return (size_t)1 << (32 - log->hash_shift); }

HOT_INLINE uint32_t first_slot(uint32_t key, uint32_t hash_shift) {
    return (key * 0x9e3779b1u) >> hash_shift;
}

OUT_OF_LINE static uint32_t slot_of(const request_log *log, uint32_t key) {
    uint32_t slot = first_slot(key, log->hash_shift);
    while (log->pages[slot].key != key && log->pages[slot].key != 0)
        slot = (slot + 1) & (UINT32_MAX >> log->hash_shift);
    return slot;
}

static bool resize_table(request_log *log, uint32_t size_shift) {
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

bool request_log_init(request_log *log, const tbdr_allocator *heap, const tbdr_profile *profile) {
    *log = (request_log){.heap = heap,
                         .line_shift = highest_bit(profile->line_bytes),
                         .l1_lines = profile->l1_bytes / profile->line_bytes,
                         .direct_via_l2 = profile->l2_persist};
    return resize_table(log, FIRST_TABLE_SHIFT);
}

void request_log_destroy(request_log *log) {
    heap_release(log->heap, log->pages);
    heap_release(log->heap, log->used_slots.items);
    heap_release(log->heap, log->sort_keys.items);
    heap_release(log->heap, log->requests.items);
}

/* A failure here loses nothing: the log grows when it has to. */
void request_log_match(request_log *log, const request_log *other) {
    if (other->hash_shift < log->hash_shift) resize_table(log, 32 - other->hash_shift);
    (void)ARRAY_RESERVE(log->heap, log->requests, other->requests.capacity);
}

/* Whether a page is new cannot be predicted, so only a collision takes a branch. */
void log_take_in_reads(request_log *log) {
    const size_t count = log->reads.count;
    log->reads.count = 0;
    if (log->used_slots.count + count + TBDR_LANES > table_size(log) / 2 &&
        !resize_table(log, 33 - log->hash_shift)) {
        log->out_of_memory = true;
        return;
    }
    l1_page *const pages = log->pages;
    const uint32_t hash_shift = log->hash_shift;
    uint32_t slots[READ_LIST_PAGES + TBDR_LANES], occupants[READ_LIST_PAGES + TBDR_LANES];
    for (size_t i = 0; i < count; i++) {
        const uint32_t key = log->reads.keys[i];
        uint32_t slot = first_slot(key, hash_shift);
        if (UNLIKELY((uint64_t)pages[slot].key * (pages[slot].key ^ key) != 0)) slot = slot_of(log, key);
        l1_page *const page = &pages[slot];
        const uint32_t occupant = page->key;
        page->key = key;
        page->wanted |= log->reads.lines[i];
        page->resource = log->reads.resources[i];
        slots[i] = slot;
        occupants[i] = occupant;
    }
    log->used_slots.count +=
        keep_unflagged(&log->used_slots.items[log->used_slots.count], slots, occupants, count);
    log->has_reads = true;
}

HOT_INLINE uint32_t missing_lines(const l1_page *page) { return page->wanted & ~page->held; }

static void empty_l1(request_log *log) {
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
    if (log->reads.count != 0) log_take_in_reads(log);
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
    if (log->held_lines > log->l1_lines) empty_l1(log);
}

void log_begin_work(request_log *log, tbdr_work_kind kind, uint32_t index, uint32_t draw) {
    log_end_run(log);
    empty_l1(log);
    if (log->traced) log_append(log, (request){.kind = REQUEST_WORK, .work = {kind, index, draw}});
}

request_span log_take(request_log *log, arena *arena) {
    log_end_run(log);
    empty_l1(log);
    const size_t count = log->requests.count;
    log->requests.count = 0;
    if (count == 0) return (request_span){0};
    request *const copy = arena_take(arena, count * sizeof *copy);
    if (!copy) {
        log->out_of_memory = true;
        return (request_span){0};
    }
    memcpy(copy, log->requests.items, count * sizeof *copy);
    return (request_span){copy, count};
}

/* Those of the lines `first` to `last` that lie in `page`. */
static uint32_t lines_in_page(uint32_t page, uint32_t first, uint32_t last) {
    const uint32_t start = page << PAGE_SHIFT;
    return (uint32_t)(low_bits(min_u32(last - start + 1, PAGE_LINES)) &
                      ~low_bits(max_u32(first, start) - start));
}

void log_read_range(request_log *log, memory_port port, uint64_t address, uint64_t size_bytes) {
    if (size_bytes == 0) return;
    const uint32_t first = (uint32_t)(address >> log->line_shift);
    const uint32_t last = (uint32_t)((address + size_bytes - 1) >> log->line_shift);
    for (uint32_t page = first >> PAGE_SHIFT; page <= last >> PAGE_SHIFT; page++)
        log_read_page(log, port, page, lines_in_page(page, first, last));
}

static void write_page(request_log *log, memory_port port, uint32_t page, uint32_t lines, uint64_t byte_mask,
                       uint32_t saved_bytes) {
    log_append(log, (request){.kind = REQUEST_WRITE,
                              .resource = port.resource,
                              .stream = (uint8_t)port.stream,
                              .saved_bytes = (uint8_t)saved_bytes,
                              .cached = {page, lines, byte_mask}});
}

void log_write_line(request_log *log, memory_port port, uint32_t line, uint64_t byte_mask,
                    uint32_t saved_bytes) {
    log_end_run(log);
    write_page(log, port, line >> PAGE_SHIFT, 1u << (line % PAGE_LINES), byte_mask, saved_bytes);
}

/* Writes as much of the range as lies in its first line, and returns how much that was. */
static uint64_t write_part_of_line(request_log *log, memory_port port, uint64_t address,
                                   uint64_t size_bytes) {
    const uint32_t line_bytes = 1u << log->line_shift, offset = (uint32_t)address & (line_bytes - 1);
    const uint32_t part = (uint32_t)min_u64(size_bytes, line_bytes - offset);
    log_write_line(log, port, (uint32_t)(address >> log->line_shift), log_byte_mask(log, offset, part), 0);
    return part;
}

void log_write_range(request_log *log, memory_port port, uint64_t address, uint64_t size_bytes) {
    const uint64_t end = address + size_bytes, within_line = low_bits(log->line_shift);
    log_end_run(log);
    if (size_bytes != 0 && (address & within_line))
        address += write_part_of_line(log, port, address, size_bytes);
    if (end - address > within_line) {
        const uint32_t first = (uint32_t)(address >> log->line_shift),
                       last = (uint32_t)(end >> log->line_shift) - 1;
        for (uint32_t page = first >> PAGE_SHIFT; page <= last >> PAGE_SHIFT; page++)
            write_page(log, port, page, lines_in_page(page, first, last), UINT64_MAX, 0);
        address = end & ~within_line;
    }
    if (address != end) write_part_of_line(log, port, address, end - address);
}

void log_write_parameters(request_log *log, memory_port port, uint64_t address, uint64_t size_bytes,
                          bool shortcuts) {
    if (!shortcuts || log->traced || log->direct_via_l2 || size_bytes == 0) {
        log_write_range(log, port, address, size_bytes);
        return;
    }
    log_end_run(log);
    const uint32_t first = (uint32_t)(address >> log->line_shift),
                   last = (uint32_t)((address + size_bytes - 1) >> log->line_shift);
    for (uint32_t page = first >> PAGE_SHIFT; page <= last >> PAGE_SHIFT; page++)
        log_append(log, (request){.kind = REQUEST_WRITE_ONCE,
                                  .resource = port.resource,
                                  .stream = (uint8_t)port.stream,
                                  .cached = {page, lines_in_page(page, first, last), UINT64_MAX}});
}

void log_direct(request_log *log, memory_port port, uint64_t address, uint64_t size_bytes, bool write) {
    log_append(log, (request){.kind = write ? REQUEST_DIRECT_WRITE : REQUEST_DIRECT_READ,
                              .resource = port.resource,
                              .stream = (uint8_t)port.stream,
                              .direct = {address, size_bytes}});
}

void log_move_range(request_log *log, memory_port port, uint64_t address, uint64_t size_bytes, bool write) {
    if (!log->direct_via_l2)
        log_direct(log, port, address, size_bytes, write);
    else if (write)
        log_write_range(log, port, address, size_bytes);
    else
        log_read_range(log, port, address, size_bytes);
}
