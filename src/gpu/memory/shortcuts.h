/* The ways into memory/fast/. See base/shortcut.h. */
#ifndef TBDR_MEMORY_SHORTCUTS_H
#define TBDR_MEMORY_SHORTCUTS_H

#include "base/shortcut.h"
#include "memory/held_lines.h"

/* An L1 kept as a hash table stands in for the log's own. The first is false without memory. */
bool fast_l1_create(request_log *log);
void fast_l1_destroy(request_log *log);
void fast_l1_match(request_log *log, const request_log *other);
bool fast_l1_take_reads(request_log *log);
bool fast_l1_end_window(request_log *log);
bool fast_l1_empty(request_log *log);

/* An L2 whose tags are compared eight at a time stands in for the memory system's own, and threads share its
 * replay. The first is false without memory. */
bool fast_l2_create(memory_system *memory);
void fast_l2_destroy(memory_system *memory);
bool fast_replay(memory_system *memory, thread_pool *pool, const request_list *lists, size_t count);
bool fast_l2_sweep(memory_system *memory, l2_sweep_kind kind, address_range range);
bool fast_l2_has_dirty_lines(const memory_system *memory, address_range range, bool *answer);
bool fast_l2_get_line(const memory_system *memory, uint32_t set, uint32_t rank, held_line *line);
bool fast_l2_put_line(memory_system *memory, uint32_t set, uint32_t rank, const held_line *line,
                      uint32_t owner);

/* Logs a write to the parameter buffer so that the L2 need not keep dirty lines for it. */
bool fast_log_parameters(request_log *log, memory_port port, uint64_t address, uint64_t size_bytes);

#endif
