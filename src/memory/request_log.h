/* A work item's L1, and the log of what gets past it.
 *
 * Workers never touch the shared L2: the order of their requests would then depend on the host's threads.
 * Each work item (a geometry chunk, a tile, a workgroup) logs its requests instead, and memory.c replays the
 * logs in one fixed order.
 *
 * The L1 starts each work item empty. Reads gather in *runs*. When a run ends, the lines that the L1 does not
 * hold go to the log in order of address, so the order in which a compiler evaluates two samples cannot
 * matter. If the L1 then holds more than its size, it is emptied. Writes go straight through, and end the
 * run.
 *
 * On the host, lines are kept by *page*: 32 consecutive lines, as the bits of one word. A read is only added
 * to a list, which takes no branch; the L1 works through the list when it fills or the run ends. */
#ifndef TBDR_MEMORY_REQUEST_LOG_H
#define TBDR_MEMORY_REQUEST_LOG_H

#include <tbdr/observer.h>

#include "base/arena.h"
#include "base/lanes.h"

enum { PAGE_LINES = 32, PAGE_SHIFT = 5, STREAM_BITS = 4 };
_Static_assert(TBDR_STREAM_COUNT <= 1 << STREAM_BITS, "an L1 key holds a page and a stream");

/* Which resource a request is for, by its slot in the memory system, and which stream pays. */
typedef struct memory_port {
    uint32_t resource;
    tbdr_stream stream;
} memory_port;

typedef enum request_kind {
    REQUEST_READ,
    REQUEST_WRITE_ONCE, /* a shortcut: see log_write_parameters() */
    REQUEST_WRITE,
    REQUEST_DIRECT_READ, /* these two pass the L2 by */
    REQUEST_DIRECT_WRITE,
    REQUEST_WORK /* tells an observer whose requests follow */
} request_kind;

typedef struct request {
    union {
        struct {
            uint32_t page;
            uint32_t lines;     /* bit n: line n of the page */
            uint64_t byte_mask; /* of each written line, in 64ths of a line */
        } cached;
        struct {
            uint64_t address;
            uint64_t size_bytes;
        } direct;
        struct {
            tbdr_work_kind kind;
            uint32_t index;
            uint32_t draw;
        } work;
    };
    uint32_t resource;
    uint8_t kind;
    uint8_t stream;
    uint8_t saved_bytes; /* how much smaller than a line each written one is when compressed */
} request;

typedef struct request_span {
    const request *requests;
    size_t count;
} request_span;

typedef struct l1_page {
    uint32_t key; /* page and stream; 0 in a free slot */
    uint32_t wanted;
    uint32_t held;
    uint32_t resource;
} l1_page;

/* log_make_room() leaves room for this many pages. */
enum { READ_LIST_ROOM = 64, READ_LIST_PAGES = 384 };

/* Reads that the L1 has not seen yet. */
typedef struct read_list {
    size_t count;
    uint32_t keys[READ_LIST_PAGES];
    uint32_t lines[READ_LIST_PAGES];
    uint32_t resources[READ_LIST_PAGES];
} read_list;

typedef struct request_log {
    const tbdr_allocator *heap;
    l1_page *pages; /* a hash table, at most half full */
    uint32_t hash_shift;
    uint32_t line_shift;
    uint32_t held_lines;
    uint32_t l1_lines;
    ARRAY_OF(uint32_t) used_slots;
    ARRAY_OF(uint64_t) sort_keys;
    ARRAY_OF(request) requests;
    bool has_reads;     /* the L1 has seen some in this run */
    bool direct_via_l2; /* the profile's `l2_persist` */
    bool traced;        /* an observer wants each transfer's address */
    bool out_of_memory; /* requests were lost; the pass must fail */
    read_list reads;
} request_log;

bool request_log_init(request_log *log, const tbdr_allocator *heap, const tbdr_profile *profile);
void request_log_destroy(request_log *log);

/* Grows `log` to the size of `other`, so that whichever thread gets the biggest job next allocates nothing.
 */
void request_log_match(request_log *log, const request_log *other);

/* Ends the last run and empties the L1, then names the next work item. */
void log_begin_work(request_log *log, tbdr_work_kind kind, uint32_t index, uint32_t draw);
void log_end_run(request_log *log);

/* Ends the last run and moves all that was logged into the arena. */
request_span log_take(request_log *log, arena *arena);

/* The capacity stays a power of two. Otherwise two logs that match each other would each double past the
 * other. */
HOT_INLINE bool log_reserve(request_log *log, size_t count) {
    const size_t needed = log->requests.count + count;
    if (LIKELY(needed <= log->requests.capacity)) return true;
    const bool reserved = ARRAY_RESERVE(log->heap, log->requests, (size_t)2 << highest_bit(needed));
    log->out_of_memory |= !reserved;
    return reserved;
}

/* Field by field: a copy of the whole struct would have to wait for every store before it. */
HOT_INLINE void log_append(request_log *log, request entry) {
    if (!log_reserve(log, 1)) return;
    request *const place = &log->requests.items[log->requests.count++];
    place->resource = entry.resource;
    place->kind = entry.kind;
    place->stream = entry.stream;
    place->saved_bytes = entry.saved_bytes;
    if (entry.kind <= REQUEST_WRITE) {
        place->cached.page = entry.cached.page;
        place->cached.lines = entry.cached.lines;
        place->cached.byte_mask = entry.cached.byte_mask;
    } else if (entry.kind == REQUEST_WORK) {
        place->work = entry.work;
    } else {
        place->direct.address = entry.direct.address;
        place->direct.size_bytes = entry.direct.size_bytes;
    }
}

/* In l1.c, as is log_end_run(). The first is false without memory. */
bool l1_resize(request_log *log, uint32_t size_shift);
void l1_take_in_reads(request_log *log);
void l1_empty(request_log *log);

HOT_INLINE void log_make_room(request_log *log) {
    if (UNLIKELY(log->reads.count > READ_LIST_PAGES - READ_LIST_ROOM)) l1_take_in_reads(log);
}

HOT_INLINE void log_read_page(request_log *log, memory_port port, uint32_t page, uint32_t lines) {
    log_make_room(log);
    const size_t place = log->reads.count;
    log->reads.keys[place] = page << STREAM_BITS | port.stream;
    log->reads.lines[place] = lines;
    log->reads.resources[place] = port.resource;
    log->reads.count = place + (lines != 0);
}

HOT_INLINE void log_read_line(request_log *log, memory_port port, uint32_t line) {
    log_read_page(log, port, line >> PAGE_SHIFT, 1u << (line % PAGE_LINES));
}

/* Bit n of `lines` is line first + n. They may run over into the next page. */
HOT_INLINE void log_read_lines(request_log *log, memory_port port, uint32_t first, uint32_t lines) {
    const uint64_t shifted = (uint64_t)lines << (first % PAGE_LINES);
    log_read_page(log, port, first >> PAGE_SHIFT, (uint32_t)shifted);
    if (shifted >> PAGE_LINES)
        log_read_page(log, port, (first >> PAGE_SHIFT) + 1, (uint32_t)(shifted >> PAGE_LINES));
}

void log_read_range(request_log *log, memory_port port, uint64_t address, uint64_t size_bytes);

/* The byte mask of `size_bytes` bytes at `offset_bytes` within a line. */
HOT_INLINE uint64_t log_byte_mask(const request_log *log, uint32_t offset_bytes, uint32_t size_bytes) {
    const uint32_t shift = log->line_shift - 6;
    return low_bits(((offset_bytes + size_bytes - 1) >> shift) + 1) & ~low_bits(offset_bytes >> shift);
}

void log_write_line(request_log *log, memory_port port, uint32_t line, uint64_t byte_mask,
                    uint32_t saved_bytes);
void log_write_range(request_log *log, memory_port port, uint64_t address, uint64_t size_bytes);

/* As log_write_range(), for lines that nothing reads or writes again until the L2 has been emptied. Each is
 * sure to be written back once, so with `shortcuts` the replay bills it at once, and keeps it as a clean
 * line. */
void log_write_parameters(request_log *log, memory_port port, uint64_t address, uint64_t size_bytes,
                          bool shortcuts);

/* A transfer straight to or from DRAM, whatever the profile. */
void log_direct(request_log *log, memory_port port, uint64_t address, uint64_t size_bytes, bool write);

/* A range of a direct stream: straight to or from DRAM, or through an L2 that persists. */
void log_move_range(request_log *log, memory_port port, uint64_t address, uint64_t size_bytes, bool write);

#endif
