/* Loads and stores whose lanes name one word, or words a step apart, as most shaders' do. Each service falls
 * back on the plain one. */
#include "compute/fast/journal.h"
#include "compute/shortcuts.h"
#include "shader/fast/coalescer.h"

/* Words no further apart than this leave out no line between them. */
HOT_INLINE uint32_t longest_step(const compute_unit *unit) {
    return unit->core->log.line_shift == SECTOR_SHIFT ? 8 : 16;
}

/* ---- Workgroup memory ---- */

bool fast_banks_differ(uint32_t banks, uint32_t lanes, const int32_t index[TBDR_LANES]) {
    if (banks > 32 || !is_power_of_two(banks)) return false;
    const i32x8 bank_bits =
        i32x8_shift_left(i32x8_mask_of(lanes) & 1, i32x8_load(index) & ((int32_t)banks - 1));
    return count_bits(or_across_lanes(bank_bits)) == count_bits(lanes);
}

/* Eight neighbouring words lie in eight banks. Counts the instruction and gives the first, or else null. */
HOT_INLINE uint32_t *take_shared_row(compute_unit *unit, uint32_t active, const int32_t index[TBDR_LANES],
                                     uint32_t words) {
    if (words != 1 || active != ALL_LANES || unit->banks < TBDR_LANES ||
        (uint64_t)(uint32_t)index[0] + TBDR_LANES > unit->shared.count || !lanes_step_by(index, 1))
        return NULL;
    core_count(unit->core, TBDR_COUNTER_SHARED_INSTRUCTIONS, 1);
    return &unit->shared.items[index[0]];
}

/* ---- Storage buffers ---- */

/* Whether all lanes are active, `step` words apart, and wholly inside the buffer. */
HOT_INLINE bool is_tidy(const buffer_view *view, uint32_t active, const int32_t index[TBDR_LANES],
                        uint32_t count, uint32_t step) {
    const uint64_t end = (uint64_t)(uint32_t)index[0] + (uint64_t)step * (TBDR_LANES - 1) + count;
    return active == ALL_LANES && end <= view->size_bytes / WORD_BYTES && lanes_step_by(index, (int32_t)step);
}

/* Bills a load that uses some of every line from its first word to its last, and returns that first word. */
HOT_INLINE const uint8_t *read_words(compute_unit *unit, uint32_t slot, uint32_t first, uint32_t reached,
                                     uint32_t used) {
    const buffer_view *const view = &unit->views[slot];
    const uint8_t *const bytes = view->bytes + (size_t)first * WORD_BYTES;
    journal_read(unit->journal, slot, range_of(bytes, (size_t)reached * WORD_BYTES));
    coalesce_dense_read(unit->core, view, first, reached, used);
    return bytes;
}

static OUT_OF_LINE const char *load_stepping(compute_unit *unit, uint32_t slot, uint32_t first, uint32_t step,
                                             uint32_t count, float result[][TBDR_LANES]) {
    const uint32_t reached = step * (TBDR_LANES - 1) + count;
    const uint8_t *const from = read_words(unit, slot, first, reached, min_u32(reached, TBDR_LANES * count));
    const size_t step_bytes = (size_t)step * WORD_BYTES;
    if (step == 1 && count == 1) {
        i32x8_store(result[0], i32x8_load(from));
        return stop_if_spoiled(unit->journal);
    }
    const i32x8x4 words = transpose_quads(i32x8_load_quads(from, from + 4 * step_bytes),
                                          i32x8_load_quads(from + step_bytes, from + 5 * step_bytes),
                                          i32x8_load_quads(from + 2 * step_bytes, from + 6 * step_bytes),
                                          i32x8_load_quads(from + 3 * step_bytes, from + 7 * step_bytes));
    UNROLLED for (uint32_t word = 0; word < 4; word++) if (word < count)
        i32x8_store(result[word], words.v[word]);
    return stop_if_spoiled(unit->journal);
}

static const char *load(tbdr_run *run, uint32_t slot, uint32_t active, const int32_t index[TBDR_LANES],
                        uint32_t count, float result[][TBDR_LANES]) {
    compute_unit *const unit = unit_of(run);
    const uint32_t *const row = slot == VSHARED ? take_shared_row(unit, active, index, count) : NULL;
    if (row) {
        i32x8_store(result[0], i32x8_load(row));
        return NULL;
    }
    if (slot >= TBDR_MAX_STORAGE_SLOTS || active == 0)
        return unit_load(run, slot, active, index, count, result);
    const buffer_view *const view = &unit->views[slot];
    const uint32_t first = (uint32_t)index[lowest_bit(active)];
    const uint32_t alike = i32x8_sign_bits(i32x8_equal(i32x8_load(index), i32x8_splat((int32_t)first)));
    if ((active & ~alike) == 0 && (uint64_t)first + count <= view->size_bytes / WORD_BYTES) {
        const uint8_t *const from = read_words(unit, slot, first, count, count);
        UNROLLED for (size_t word = 0; word < 4; word++) if (word < count)
            i32x8_store(result[word], i32x8_splat(word_at(from + word * WORD_BYTES)));
        return stop_if_spoiled(unit->journal);
    }
    const uint32_t step = (uint32_t)index[1] - first;
    if (step <= longest_step(unit) && is_tidy(view, active, index, count, step))
        return load_stepping(unit, slot, first, step, count, result);
    return unit_load(run, slot, active, index, count, result);
}

static const char *store(tbdr_run *run, uint32_t slot, uint32_t active, const int32_t index[TBDR_LANES],
                         uint32_t count, const float *words) {
    compute_unit *const unit = unit_of(run);
    uint32_t *const row = slot == VSHARED ? take_shared_row(unit, active, index, count) : NULL;
    if (row) {
        i32x8_store(row, i32x8_load(words));
        return NULL;
    }
    const uint32_t step = (uint32_t)index[1] - (uint32_t)index[0];
    const bool even =
        count == 1 ? step == 1
                   : count == 4 && step >= count && step <= longest_step(unit) && is_power_of_two(step);
    if (slot >= TBDR_MAX_STORAGE_SLOTS || !even || !is_tidy(&unit->views[slot], active, index, count, step))
        return unit_store(run, slot, active, index, count, words);
    const buffer_view *const view = &unit->views[slot];
    const size_t offset = (size_t)index[0] * WORD_BYTES;
    uint32_t step_bytes = step * WORD_BYTES;
    coalesce_even_writes(unit->core, view->resource, view->address + offset, count * WORD_BYTES, step_bytes,
                         TBDR_LANES);
    if (count == 1) {
        i32x8_store(journal_write(unit, slot, view->bytes + offset, sizeof(i32x8)), i32x8_load(words));
    } else {
        uint8_t *const to = journal_write_vec4s(unit, slot, view->bytes + offset, &step_bytes);
        store_records(to, lanes_in_order, step_bytes, i32x8_load(words), i32x8_load(words + 8),
                      i32x8_load(words + 16), i32x8_load(words + 24));
    }
    return stop_if_spoiled(unit->journal);
}

/* ---- Storage textures ---- */

/* A line of a texture is a block of texels, so a row of eight that starts at a block's edge is a few equal
 * pieces, a line apart. */
static const char *store_image(tbdr_run *run, const tbdr_image_request *request) {
    compute_unit *const unit = unit_of(run);
    if (request->slot >= TBDR_MAX_STORAGE_TEXTURE_SLOTS ||
        !unit->work->bindings.resources->images[request->slot].texture)
        return unit_store_image(run, request);
    surface image = unit->work->bindings.resources->images[request->slot];
    const texture *const t = image.texture;
    const uint32_t x = (uint32_t)request->x[0], y = (uint32_t)request->y[0];
    const uint32_t in_line = min_u32(1u << t->line_shift_x, TBDR_LANES),
                   texel_bytes = t->format->info.block_bytes;
    image.layer = (uint32_t)request->layer[0];
    if (request->active != ALL_LANES || (x & (in_line - 1)) != 0 ||
        (uint64_t)x + TBDR_LANES > surface_level(image)->width || y >= surface_level(image)->height ||
        image.layer >= texture_layers(t, image.level) || !lanes_step_by(request->x, 1) ||
        !lanes_step_by(request->y, 0) || !lanes_step_by(request->layer, 0))
        return unit_store_image(run, request);
    coalesce_even_writes(unit->core, t->account, surface_address(image, x, y), in_line * texel_bytes,
                         1u << t->line_shift, TBDR_LANES >> lowest_bit(in_line));
    f32x8x4 color;
    i32x8x4 words;
    UNROLLED for (uint32_t c = 0; c < 4; c++) color.v[c] = f32x8_load(request->texels[c]);
    texels_encode(t->desc.format, &color, &words);
    texels_store(journal_write(unit, FIRST_IMAGE_TARGET + request->slot, surface_texel(image, 0, x, y),
                               (size_t)TBDR_LANES * texel_bytes),
                 texel_bytes, TBDR_LANES, &words);
    return NULL;
}

void fast_choose_services(tbdr_services *services) {
    services->load_storage = load;
    services->store_storage = store;
    services->store_image = store_image;
}
