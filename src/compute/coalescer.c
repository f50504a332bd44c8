/* The coalescer: it turns the addresses of one instruction's lanes into requests for whole lines.
 *
 * Lanes that fall in one line share a request. Reads go to the workgroup's L1. Writes go through it, with a
 * mask of their bytes. Atomics are carried out at the L2, where every workgroup sees them, so they pass the
 * L1 by. */
#include "compute/unit.h"

#include "base/sort.h"

void end_reads(compute_unit *unit) {
    shader_core *const core = unit->core;
    if (unit->instructions_flushed == unit->counters[TBDR_COUNTER_MEMORY_INSTRUCTIONS] && core->shortcuts)
        return;
    unit->instructions_flushed = unit->counters[TBDR_COUNTER_MEMORY_INSTRUCTIONS];
    log_end_run(&core->log);
}

HOT_INLINE void count_instruction(compute_unit *unit, access_kind kind) {
    if (kind != ACCESS_READ) {
        end_reads(unit);
        unit->instructions_flushed++;
    }
    unit->counters[TBDR_COUNTER_MEMORY_INSTRUCTIONS]++;
    unit->counters[TBDR_COUNTER_STORAGE_INSTRUCTIONS]++;
}

/* Lines of one page with the same byte mask, which the log takes as one entry. */
typedef struct line_batch {
    uint32_t page;
    uint32_t lines;
    uint64_t byte_mask;
} line_batch;

HOT_INLINE void log_batch(compute_unit *unit, uint32_t resource, access_kind kind, line_batch batch) {
    request_log *const log = &unit->core->log;
    request entry = {.resource = resource,
                     .stream = TBDR_STREAM_STORAGE,
                     .cached = {batch.page, batch.lines, batch.byte_mask}};
    if (batch.lines == 0) return;
    unit->counters[TBDR_COUNTER_STORAGE_LINE_REQUESTS] += count_bits(batch.lines);
    if (kind == ACCESS_READ)
        log_read_page(log, (memory_port){resource, TBDR_STREAM_STORAGE}, batch.page, batch.lines);
    if (kind == ACCESS_ATOMIC_READ || kind == ACCESS_ATOMIC) {
        entry.kind = REQUEST_READ;
        log_append(log, entry);
    }
    if (kind == ACCESS_WRITE || kind == ACCESS_ATOMIC) {
        entry.kind = REQUEST_WRITE;
        log_append(log, entry);
    }
}

/* Takes bytes in order of address. */
typedef struct merger {
    compute_unit *unit;
    uint32_t resource;
    access_kind kind;
    line_batch batch;
    uint32_t line;
    uint64_t byte_mask; /* of that line so far; 0 before the first */
} merger;

HOT_INLINE void finish_line(merger *m) {
    if (m->byte_mask == 0) return;
    if (m->batch.page != m->line >> PAGE_SHIFT || m->batch.byte_mask != m->byte_mask) {
        log_batch(m->unit, m->resource, m->kind, m->batch);
        m->batch = (line_batch){m->line >> PAGE_SHIFT, 0, m->byte_mask};
    }
    m->batch.lines |= 1u << m->line % PAGE_LINES;
}

HOT_INLINE void merge_bytes(merger *m, uint64_t address, uint64_t end) {
    const request_log *const log = &m->unit->core->log;
    const uint32_t line_bytes = 1u << log->line_shift;
    while (address < end) {
        const uint32_t line = (uint32_t)(address >> log->line_shift),
                       offset = (uint32_t)address & (line_bytes - 1);
        const uint32_t size_bytes = (uint32_t)min_u64(end - address, line_bytes - offset);
        if (line != m->line) {
            finish_line(m);
            m->line = line;
            m->byte_mask = 0;
        }
        m->byte_mask |= log_byte_mask(log, offset, size_bytes);
        address += size_bytes;
    }
}

HOT_INLINE void finish_instruction(merger *m, uint64_t bytes_used) {
    finish_line(m);
    log_batch(m->unit, m->resource, m->kind, m->batch);
    m->unit->counters[TBDR_COUNTER_STORAGE_BYTES_USED] += bytes_used;
}

void coalesce(compute_unit *unit, access *pieces) {
    merger m = {.unit = unit, .resource = pieces->resource, .kind = pieces->kind};
    uint64_t bytes_used = 0, done = 0;
    count_instruction(unit, pieces->kind);
    sort_keys(pieces->addresses, pieces->count);
    for (uint32_t n = 0; n < pieces->count; n++) {
        const uint64_t first = max_u64(pieces->addresses[n], done);
        done = max_u64(first, min_u64(pieces->addresses[n] + pieces->piece_bytes, pieces->limit));
        merge_bytes(&m, first, done);
        bytes_used += done - first;
    }
    finish_instruction(&m, bytes_used);
}

static OUT_OF_LINE void coalesce_uneven_writes(compute_unit *unit, access pieces, uint64_t address,
                                               uint32_t step_bytes) {
    for (uint32_t n = 0; n < pieces.count; n++) pieces.addresses[n] = address + (uint64_t)n * step_bytes;
    coalesce(unit, &pieces);
}

/* Applies where every line gets the same mask, and all lie in one page. */
void coalesce_even_writes(compute_unit *unit, uint32_t resource, uint64_t address, uint32_t piece_bytes,
                          uint32_t step_bytes, uint32_t count) {
    const request_log *const log = &unit->core->log;
    const uint32_t line_bytes = 1u << log->line_shift, offset = (uint32_t)address & (line_bytes - 1);
    const uint32_t line = (uint32_t)(address >> log->line_shift), whole_bytes = step_bytes * count;
    const uint32_t lines = max_u32(whole_bytes >> log->line_shift, 1),
                   bytes_a_line = min_u32(whole_bytes, line_bytes);
    if (step_bytes > line_bytes || offset + bytes_a_line - step_bytes + piece_bytes > line_bytes ||
        line % PAGE_LINES + lines > PAGE_LINES) {
        const access pieces = {.count = count,
                               .piece_bytes = piece_bytes,
                               .limit = UINT64_MAX,
                               .resource = resource,
                               .kind = ACCESS_WRITE};
        coalesce_uneven_writes(unit, pieces, address, step_bytes);
        return;
    }
    uint64_t byte_mask = log_byte_mask(log, offset, piece_bytes == step_bytes ? bytes_a_line : piece_bytes);
    for (uint32_t at = step_bytes; piece_bytes != step_bytes && at < bytes_a_line; at += step_bytes)
        byte_mask |= log_byte_mask(log, offset + at, piece_bytes);
    count_instruction(unit, ACCESS_WRITE);
    log_batch(unit, resource, ACCESS_WRITE,
              (line_batch){line >> PAGE_SHIFT, (uint32_t)low_bits(lines) << line % PAGE_LINES, byte_mask});
    unit->counters[TBDR_COUNTER_STORAGE_BYTES_USED] += (uint64_t)piece_bytes * count;
}
