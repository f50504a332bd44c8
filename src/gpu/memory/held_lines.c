#include "memory/held_lines.h"

#include "memory/shortcuts.h"

static l2_line *plain_line(const memory_system *memory, uint32_t set, uint32_t rank) {
    return &memory->l2.lines[(size_t)set * memory->l2.shape.ways + rank];
}

held_line memory_get_line(const memory_system *memory, uint32_t set, uint32_t rank) {
    held_line held = {0};
    if (SHORTCUT(memory->fast, fast_l2_get_line(memory, set, rank, &held))) return held;
    if (memory->sectored) return sectored_l2_get_line(memory->sectored, set, rank);
    const l2_line *const line = plain_line(memory, set, rank);
    return (held_line){
        {line->byte_mask}, {line->saved_bytes}, line->number, line->dirty, line->writer.stream};
}

void memory_put_line(memory_system *memory, uint32_t set, uint32_t rank, const held_line *line,
                     uint32_t owner) {
    if (SHORTCUT(memory->fast, fast_l2_put_line(memory, set, rank, line, owner))) return;
    if (memory->sectored)
        sectored_l2_put_line(memory->sectored, set, rank, line, owner);
    else
        *plain_line(memory, set, rank) = (l2_line){line->number,
                                                   {owner, (tbdr_stream)line->stream},
                                                   line->byte_masks[0],
                                                   line->saved_bytes[0],
                                                   line->dirty != 0};
}
