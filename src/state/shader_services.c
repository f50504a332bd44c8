/* The services that shaders of every stage call: textures, storage reads and tracing. */
#include "state/shader_core.h"

#include "base/sort.h"

enum { WORD_BYTES = 4 };

static shader_core *core_of(tbdr_shader_context *context) { return (shader_core *)(void *)context; }

const texture_binding *core_texture_binding(const shader_core *core, uint32_t slot) {
    static const texture_binding empty;
    return slot < TBDR_MAX_TEXTURE_SLOTS ? &core->bindings.resources->textures[slot] : &empty;
}

const char *core_texture(tbdr_shader_context *context, tbdr_texture_request *request) {
    shader_core *const core = core_of(context);
    return texture_unit_serve(&core->textures, core_texture_binding(core, request->slot), request);
}

const char *core_texture_size(tbdr_shader_context *context, uint32_t slot, int32_t size[4]) {
    const texture_binding *const binding = core_texture_binding(core_of(context), slot);
    memset(size, 0, 4 * sizeof *size);
    if (!binding->texture)
        return "the shader asks the size of a texture slot that is empty; bind a texture with "
               "tbdr_set_texture";
    size[0] = (int32_t)binding->texture->levels[binding->first_level].width;
    size[1] = (int32_t)binding->texture->levels[binding->first_level].height;
    size[2] = (int32_t)binding->texture->desc.layers;
    size[3] = binding->level_count;
    return NULL;
}

/* Counts the words `first` to `end` - 1, which come after all that this instruction has counted so far. */
HOT_INLINE void count_words(shader_core *core, const buffer_view *view, uint64_t first, uint64_t end,
                            uint32_t *next_line, bool reads) {
    if (first >= end) return;
    const uint32_t first_line =
        max_u32((uint32_t)((view->address + first * WORD_BYTES) >> core->log.line_shift), *next_line);
    *next_line = (uint32_t)((view->address + end * WORD_BYTES - 1) >> core->log.line_shift) + 1;
    core->counts.counters[TBDR_COUNTER_STORAGE_BYTES_USED] += (end - first) * WORD_BYTES;
    core->counts.counters[TBDR_COUNTER_STORAGE_LINE_REQUESTS] += *next_line - first_line;
    if (reads && *next_line != first_line)
        log_read_lines(&core->log, (memory_port){view->resource, TBDR_STREAM_STORAGE}, first_line,
                       (uint32_t)low_bits(*next_line - first_line));
}

/* Whether lane n's index is lane 0's plus n steps. */
HOT_INLINE bool is_sequence(const int32_t index[TBDR_LANES], uint32_t step) {
    return index[0] >= 0 &&
           all_lanes(i32x8_equal(i32x8_load(index),
                                 i32x8_add(i32x8_splat(index[0]), i32x8_lane_numbers() * (int32_t)step)));
}

/* The lanes of `lanes` whose value no lower one of them has. Values must not be negative. */
HOT_INLINE uint32_t first_with_each_value(i32x8 values, uint32_t lanes) {
    const i32x8 numbers = i32x8_lane_numbers(), keys = i32x8_select(i32x8_mask_of(lanes), values, ~numbers);
    i32x8 repeated = i32x8_splat(0);
    UNROLLED for (int32_t back = 1; back < TBDR_LANES; back++) repeated |=
        i32x8_equal(keys, i32x8_permute(keys, numbers - back)) & ~((numbers - back) >> 31);
    return lanes & ~i32x8_sign_bits(repeated);
}

/* A shortcut for single words, which never straddle a line and so need no sorting. */
HOT_INLINE void count_single_words(shader_core *core, const buffer_view *view, uint32_t active, i32x8 index,
                                   bool reads) {
    const uint32_t shift = core->log.line_shift, first_line = (uint32_t)(view->address >> shift);
    const uint32_t inside =
        active &
        i32x8_sign_bits(i32x8_less(index, i32x8_splat((int32_t)(view->size_bytes / WORD_BYTES))) & ~index);
    const i32x8 lines =
        (i32x8)(((u32x8)index + (uint32_t)(view->address & low_bits(shift)) / WORD_BYTES) >> (shift - 2));
    const uint32_t askers = first_with_each_value(lines, inside);
    core->counts.counters[TBDR_COUNTER_STORAGE_BYTES_USED] +=
        (uint64_t)count_bits(first_with_each_value(index, inside)) * WORD_BYTES;
    core->counts.counters[TBDR_COUNTER_STORAGE_LINE_REQUESTS] += count_bits(askers);
    FOR_EACH_BIT (lane, reads ? askers : 0)
        log_read_line(&core->log, (memory_port){view->resource, TBDR_STREAM_STORAGE},
                      first_line + (uint32_t)lines[lane]);
}

void core_count_storage(shader_core *core, const buffer_view *view, uint32_t active,
                        const int32_t index[TBDR_LANES], uint32_t count, bool reads) {
    core->counts.counters[TBDR_COUNTER_MEMORY_INSTRUCTIONS]++;
    core->counts.counters[TBDR_COUNTER_STORAGE_INSTRUCTIONS]++;
    const uint64_t words = view->size_bytes / WORD_BYTES;
    uint32_t next_line = 0;
    /* A shortcut for lanes that all name one element, or neighbouring ones. */
    const uint32_t step = index[1] == index[0] ? 0 : count;
    if (active == ALL_LANES && core->shortcuts && is_sequence(index, step)) {
        count_words(core, view, (uint64_t)index[0],
                    min_u64((uint64_t)index[0] + (TBDR_LANES - 1) * (uint64_t)step + count, words),
                    &next_line, reads);
        return;
    }
    if (count == 1 && core->shortcuts) {
        count_single_words(core, view, active, i32x8_load(index), reads);
        return;
    }
    uint64_t starts[TBDR_LANES], next_word = 0;
    size_t lanes = 0;
    FOR_EACH_BIT (lane, active) starts[lanes++] = (uint32_t)index[lane];
    sort_keys(starts, lanes);
    for (size_t i = 0; i < lanes; i++) {
        const uint64_t end = min_u64(starts[i] + count, words);
        count_words(core, view, max_u64(starts[i], next_word), end, &next_line, reads);
        next_word = end;
    }
}

const char *core_load_storage(tbdr_shader_context *context, uint32_t slot, uint32_t active,
                              const int32_t index[TBDR_LANES], uint32_t count, float result[][TBDR_LANES]) {
    shader_core *const core = core_of(context);
    const buffer_view *const view =
        slot < TBDR_MAX_STORAGE_SLOTS ? &core->bindings.resources->storage[slot] : NULL;
    if (!view || !view->bytes) {
        memset(result, 0, count * sizeof *result);
        return "the shader reads a storage slot that is empty; bind a buffer with tbdr_set_storage_buffer";
    }
    core_count_storage(core, view, active, index, count, true);
    const i32x8 first = i32x8_load(index) & i32x8_mask_of(active);
    const int32_t words = (int32_t)(view->size_bytes / WORD_BYTES);
    for (int32_t word = 0; word < (int32_t)count; word++) {
        const i32x8 inside =
            ~(first >> 31) & i32x8_less(first, i32x8_splat(words - word)) & i32x8_mask_of(active);
        i32x8_store(result[word],
                    gather_words(view->bytes + (size_t)word * WORD_BYTES, WORD_BYTES, first & inside) &
                        inside);
    }
    return NULL;
}

void core_trace_instruction(tbdr_shader_context *context, const tbdr_instruction_event *instruction) {
    const shader_core *const core = core_of(context);
    if (OBSERVES(core, instruction)) core->observer->instruction(core->observer->user, instruction);
}
