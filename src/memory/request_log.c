#include "memory/request_log.h"

enum { FIRST_TABLE_SHIFT = 10 };

bool request_log_init(request_log *log, const tbdr_allocator *heap, const tbdr_profile *profile) {
    *log = (request_log){.heap = heap,
                         .line_shift = highest_bit(profile->line_bytes),
                         .l1_lines = profile->l1_bytes / profile->line_bytes,
                         .direct_via_l2 = profile->l2_persist};
    return l1_resize(log, FIRST_TABLE_SHIFT);
}

void request_log_destroy(request_log *log) {
    heap_release(log->heap, log->pages);
    heap_release(log->heap, log->used_slots.items);
    heap_release(log->heap, log->sort_keys.items);
    heap_release(log->heap, log->requests.items);
}

/* A failure here loses nothing: the log grows when it has to. */
void request_log_match(request_log *log, const request_log *other) {
    if (other->hash_shift < log->hash_shift) l1_resize(log, 32 - other->hash_shift);
    (void)ARRAY_RESERVE(log->heap, log->requests, other->requests.capacity);
}

void log_begin_work(request_log *log, tbdr_work_kind kind, uint32_t index, uint32_t draw) {
    log_end_run(log);
    l1_empty(log);
    if (log->traced) log_append(log, (request){.kind = REQUEST_WORK, .work = {kind, index, draw}});
}

request_span log_take(request_log *log, arena *arena) {
    log_end_run(log);
    l1_empty(log);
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
