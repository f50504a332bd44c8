/* Gathers one tile's bill from the observer: everything that happens between the tile's begin and end events,
 * and the DRAM transfers that carry the tile's index. */
#include "analysis/tile_bill.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/dataflow.h"
#include "analysis/lane_trace.h"
#include "analysis/watch.h"

struct tile_probe {
    pass_watch watch;
    uint32_t x;
    uint32_t y;
    bool inside; /* between the tile's begin and end */
    tile_source sources[TILE_BILL_MAX_ATTACHMENTS];
    uint64_t textures[TILE_BILL_MAX_ATTACHMENTS];
    tile_bill bills[2];
    tile_bill *draft;
    tile_bill *kept;
};

static void clear_bill(tile_bill *bill) {
    for (uint32_t i = 0; i < bill->attachment_count; i++) {
        image_free(&bill->attachments[i].before);
        image_free(&bill->attachments[i].after);
    }
    *bill = (tile_bill){0};
}

static void on_pass_begin(void *user, const tbdr_pass_stats *pass) {
    tile_probe *probe = user;
    if (!pass_watch_begin(&probe->watch, pass)) return;
    probe->watch.watching = pass_has_pixel(pass, probe->x, probe->y);
    if (!probe->watch.watching) return;
    pass_shape shape = pass_shape_of(pass, probe->watch.passes_begun - 1);
    tile_bill *bill = probe->draft;
    clear_bill(bill);
    bill->pass = shape.index;
    snprintf(bill->pass_label, sizeof bill->pass_label, "%s", pass->label);
    bill->index = shape_tile_at(&shape, probe->x, probe->y);
    bill->rect = shape_tile_rect(&shape, bill->index);
    bill->view_x = probe->x - probe->x % pass->width;
    bill->shown = shape.shown.index;
    bill->attachment_count = pass->attachment_count;
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        const tbdr_attachment_stats *stats = &pass->attachments[i];
        tile_attachment *attachment = &bill->attachments[i];
        snprintf(attachment->label, sizeof attachment->label, "%s", stats->label);
        attachment->role = stats->role;
        attachment->load = overall_load_op(stats);
        attachment->store = attachment_stores(stats) ? TBDR_STORE_STORE : TBDR_STORE_DISCARD;
        probe->sources[i] = tile_source_of(pass, i);
        probe->textures[i] = stats->texture.id;
        if (!image_resize(&attachment->before, bill->rect.width, bill->rect.height) ||
            !image_resize(&attachment->after, bill->rect.width, bill->rect.height))
            pass_watch_fail(&probe->watch);
    }
}

/* Widens a range of drawn depths, so that neither of its ends has the shade of a cleared pixel. */
static void set_apart_from_clear(float range[2]) {
    const float margin = (range[1] - range[0]) / 2;
    range[0] = fmaxf(range[0] - margin, 0);
    range[1] = fminf(range[1] + margin, 1);
}

static void on_pass_end(void *user, const tbdr_pass_stats *pass) {
    tile_probe *probe = user;
    probe->inside = false;
    if (!pass_watch_end(&probe->watch, pass)) return;
    tile_bill *bill = probe->draft;
    probe->draft = probe->kept;
    probe->kept = bill;
    bill->immediate = !pass->counters[TBDR_COUNTER_TILES_RENDERED];
    for (uint32_t i = 0; i < bill->attachment_count; i++) {
        const tbdr_format format = probe->sources[i].format;
        const size_t pixels = (size_t)bill->rect.width * bill->rect.height;
        float range[2];
        picture_find_range(format, &bill->attachments[i].after, range);
        if (tbdr_get_format_info(format)->depth) set_apart_from_clear(range);
        picture_stretch(format, range, bill->attachments[i].after.rgba, pixels);
        picture_stretch(format, range, bill->attachments[i].before.rgba, pixels);
    }
}

static void on_tile_begin(void *user, const tbdr_tile_event *tile) {
    tile_probe *probe = user;
    tile_bill *bill = probe->draft;
    probe->inside = probe->watch.watching && tile->index == bill->index;
    if (!probe->inside || bill->visits++) return;
    for (uint32_t i = 0; i < bill->attachment_count; i++)
        read_tile_pixels(tile, probe->sources[i], ALL_SAMPLES, bill->attachments[i].before.rgba);
}

static void on_tile_end(void *user, const tbdr_tile_event *tile) {
    tile_probe *probe = user;
    if (!probe->inside) return;
    probe->inside = false;
    for (uint32_t i = 0; i < probe->draft->attachment_count; i++)
        read_tile_pixels(tile, probe->sources[i], ALL_SAMPLES, probe->draft->attachments[i].after.rgba);
}

static void on_tile_triangle(void *user, const tbdr_triangle_event *triangle) {
    tile_probe *probe = user;
    if (!probe->inside) return;
    tile_bill *bill = probe->draft;
    bill->triangle_count++;
    if (bill->entry_count < TILE_BILL_MAX_ENTRIES)
        triangle_record_set(&bill->entries[bill->entry_count++].triangle, triangle);
}

/* Adds to the tile's counts, and to the triangle's if it was kept. The list is in order of serial number. */
static void count_fragments(tile_bill *bill, const tbdr_triangle_event *triangle, fragment_counts counts) {
    uint32_t low = 0;
    for (uint32_t high = bill->entry_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (bill->entries[middle].triangle.serial < triangle->serial)
            low = middle + 1;
        else
            high = middle;
    }
    fragment_counts *sums[] = {&bill->fragments,
                               low < bill->entry_count ? &bill->entries[low].fragments : NULL};
    for (int i = 0; i < 2 && sums[i]; i++) {
        sums[i]->rasterized += counts.rasterized;
        sums[i]->passed += counts.passed;
        sums[i]->shaded += counts.shaded;
    }
}

static void on_quad(void *user, const tbdr_quad_event *quad) {
    tile_probe *probe = user;
    if (probe->inside)
        count_fragments(probe->draft, quad->triangle,
                        (fragment_counts){pixels_in_mask(quad->covered), pixels_in_mask(quad->passed), 0});
}

static void on_group(void *user, const tbdr_group_event *group) {
    tile_probe *probe = user;
    if (!probe->inside) return;
    probe->draft->lanes.groups++;
    for (uint32_t quad = 0; quad < 2; quad++)
        if (group->triangles[quad])
            count_fragments(probe->draft, group->triangles[quad],
                            (fragment_counts){.shaded = pixels_in_mask(group->live >> 4 * quad & 15)});
}

static bool follows(void *user, const tbdr_group_event *group) {
    (void)group;
    return ((const tile_probe *)user)->inside;
}

static void on_instruction(void *user, const tbdr_instruction_event *instruction) {
    tile_probe *probe = user;
    if (probe->inside) lane_stats_add(&probe->draft->lanes, instruction);
}

static void on_transfer(void *user, const tbdr_transfer_event *transfer) {
    tile_probe *probe = user;
    tile_bill *bill = probe->draft;
    if (!probe->watch.watching || transfer->work != TBDR_WORK_TILE || transfer->work_index != bill->index)
        return;
    dram_add_bytes(&bill->dram, transfer->stream, transfer->write, transfer->size_bytes);
    for (uint32_t i = 0; i < bill->attachment_count; i++) {
        if (probe->textures[i] != transfer->resource || transfer->stream == TBDR_STREAM_TEXTURE) continue;
        tbdr_traffic *traffic = &bill->attachments[i].dram;
        *(transfer->write ? &traffic->write_bytes : &traffic->read_bytes) += transfer->size_bytes;
        break;
    }
}

tile_probe *tile_probe_create(pass_choice pass, uint32_t x, uint32_t y) {
    tile_probe *probe = calloc(1, sizeof *probe);
    if (!probe) return NULL;
    probe->watch.choice = pass;
    probe->x = x;
    probe->y = y;
    probe->draft = &probe->bills[0];
    probe->kept = &probe->bills[1];
    return probe;
}

tbdr_observer tile_probe_observer(tile_probe *probe) {
    return (tbdr_observer){.user = probe,
                           .pass_begin = on_pass_begin,
                           .pass_end = on_pass_end,
                           .tile_begin = on_tile_begin,
                           .tile_triangle = on_tile_triangle,
                           .quad = on_quad,
                           .tile_end = on_tile_end,
                           .group = on_group,
                           .instruction = on_instruction,
                           .follows = follows,
                           .transfer = on_transfer};
}

const tile_bill *tile_probe_result(tile_probe *probe) { return probe->watch.found ? probe->kept : NULL; }

void tile_probe_destroy(tile_probe *probe) {
    if (!probe) return;
    clear_bill(probe->draft);
    clear_bill(probe->kept);
    free(probe);
}
