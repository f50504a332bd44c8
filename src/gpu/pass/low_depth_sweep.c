#include "pass/low_depth_sweep.h"

#include "pass/parameter_buffer.h"
#include "tile/low_depth.h"

static void move_entries(parameter_buffer *parameters, uint32_t to, uint32_t from, uint32_t count) {
    memmove(&parameters->entries.items[to], &parameters->entries.items[from], count * sizeof(list_entry));
    if (parameters->keeps_triangles && count != 0)
        memmove(&parameters->entry_triangles.items[to], &parameters->entry_triangles.items[from],
                count * sizeof(uint32_t));
}

/* Leaves the tile's remaining entries at the start of its list, and their end in `list_ends`. */
static void sweep_tile(const running_pass *running, uint32_t thread, uint32_t index) {
    renderer *const r = running->renderer;
    const low_depths *const low = running->low_depths;
    if (pass_skips_tile(running->pass, index)) {
        r->list_ends.items[index] = r->parameters.list_starts.items[index];
        return;
    }
    tile_memory tile = r->threads.items[thread].tiles->memory;
    tile_list list = r->threads.items[thread].tiles->list;
    tile.fast = NULL;
    list.log = NULL;
    tile_memory_move_to(&tile, index);
    read_list_of(&list, index);
    clear_low_depths(low, &tile);
    uint32_t kept = 0;
    for (uint32_t triangle = 1; triangle <= list.count; triangle++) {
        if (!bin_against_low_depths(low, &list, &tile, triangle)) continue;
        if (++kept != triangle)
            move_entries(&r->parameters, list.first_entry + kept - 1, list.first_entry + triangle - 1, 1);
    }
    r->list_ends.items[index] = list.first_entry + kept;
    core_count(&r->cores->cores[thread], TBDR_COUNTER_LRZ_ENTRIES_DROPPED, list.count - kept);
    core_count(&r->cores->cores[thread], TBDR_COUNTER_LRZ_BLOCKS_BOUNDED, count_bounded_blocks(low, &tile));
}

static void sweep_row_job(void *user, uint32_t row, uint32_t thread) {
    const running_pass *const running = user;
    const uint32_t columns = running->pass->grid.columns;
    for (uint32_t column = 0; column < columns; column++) sweep_tile(running, thread, row * columns + column);
}

static void close_gaps(renderer *r, const render_pass *pass) {
    parameter_buffer *const parameters = &r->parameters;
    uint32_t *const starts = parameters->list_starts.items, end = 0;
    for (uint32_t tile = 0; tile < pass_tile_count(pass); tile++) {
        const uint32_t count = r->list_ends.items[tile] - starts[tile];
        move_entries(parameters, end, starts[tile], count);
        starts[tile] = end;
        end += count;
    }
    starts[pass_tile_count(pass)] = end;
    parameters->entry_count = end;
    /* An entry of a hierarchical list serves many tiles, so it stays. */
    if (!pass->tiling.hierarchical && pass->tiling.bins.width == 0) parameters->listed_count = end;
}

bool make_low_depths(running_pass *running) {
    renderer *const r = running->renderer;
    const render_pass *const pass = running->pass;
    low_depths *const low = arena_take(&r->render_lists, sizeof *low);
    if (!low) return false;
    if (!plan_low_depths(low, pass, &r->parameters)) return true;
    const size_t size_bytes =
        (size_t)low->blocks.columns * low->blocks.rows * count_bits(pass->drawn_views) * sizeof *low->bounds;
    low->bounds = arena_take(&r->render_lists, size_bytes);
    if (!low->bounds) return false;
    running->low_depths = low;
    thread_pool_run(r->cores->pool, pass->grid.rows * pass->views, sweep_row_job, running);
    close_gaps(r, pass);
    low->address = write_after_lists(r, size_bytes);
    return true;
}
