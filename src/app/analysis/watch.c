/* The helpers that probes are written with. Tiles are numbered row by row, then by view, as in the observer's
 * events. */
#include "analysis/watch.h"

#include <stdio.h>
#include <string.h>

#include "analysis/dataflow.h"
#include "base/bits.h"

tile_source tile_source_of(const tbdr_pass_stats *pass, uint32_t attachment) {
    return (tile_source){attachment, pass->attachments[attachment].format,
                         pass->attachments[attachment].samples};
}

uint32_t shown_attachment(const tbdr_pass_stats *pass) {
    for (uint32_t i = 0; i < pass->attachment_count; i++)
        if (holds_color(&pass->attachments[i]) && attachment_stores(&pass->attachments[i])) return i;
    return 0;
}

pass_shape pass_shape_of(const tbdr_pass_stats *pass, uint32_t pass_index) {
    pass_shape shape = {.index = pass_index,
                        .width = pass->width,
                        .height = pass->height,
                        .views = pass->views,
                        .area = pass->area,
                        .tile_width = pass->tile_width,
                        .tile_height = pass->tile_height,
                        .tile_columns = (pass->width + pass->tile_width - 1) / pass->tile_width,
                        .tile_rows = (pass->height + pass->tile_height - 1) / pass->tile_height,
                        .bin_width = pass->bin_width,
                        .bin_height = pass->bin_height,
                        .shown = tile_source_of(pass, shown_attachment(pass))};
    snprintf(shape.label, sizeof shape.label, "%s", pass->label);
    return shape;
}

pixel_rect shape_tile_rect(const pass_shape *shape, uint32_t tile_index) {
    uint32_t row = tile_index / shape->tile_columns;
    uint32_t x = tile_index % shape->tile_columns * shape->tile_width;
    uint32_t y = row % shape->tile_rows * shape->tile_height;
    const tbdr_rect area = shape->area;
    const uint32_t left = max_u32(x, area.x), top = max_u32(y, area.y);
    return (pixel_rect){row / shape->tile_rows * shape->width + left, top,
                        min_u32(x + shape->tile_width, area.x + area.width) - left,
                        min_u32(y + shape->tile_height, area.y + area.height) - top};
}

pixel_rect shape_event_rect(const pass_shape *shape, const tbdr_tile_event *tile) {
    return (pixel_rect){tile->view * shape->width + tile->x, tile->y, tile->width, tile->height};
}

uint32_t shape_tile_at(const pass_shape *shape, uint32_t x, uint32_t y) {
    uint32_t row = x / shape->width * shape->tile_rows + y / shape->tile_height;
    return row * shape->tile_columns + x % shape->width / shape->tile_width;
}

pass_shape shape_in_bins(const pass_shape *shape) {
    pass_shape bins = *shape;
    if (!shape->bin_width) return bins;
    bins.tile_width = shape->bin_width;
    bins.tile_height = shape->bin_height;
    bins.tile_columns = (shape->width + shape->bin_width - 1) / shape->bin_width;
    bins.tile_rows = (shape->height + shape->bin_height - 1) / shape->bin_height;
    return bins;
}

uint32_t shape_bin_of_tile(const pass_shape *shape, uint32_t tile_index) {
    if (!shape->bin_width) return tile_index;
    const pixel_rect tile = shape_tile_rect(shape, tile_index);
    const pass_shape bins = shape_in_bins(shape);
    return shape_tile_at(&bins, tile.x, tile.y);
}

bool pass_watch_begin(pass_watch *watch, const tbdr_pass_stats *pass) {
    uint32_t index = watch->passes_begun++;
    bool shown = pass->kind == TBDR_PASS_RENDER || (pass->kind == TBDR_PASS_COMPUTE && watch->dispatches);
    watch->watching = !watch->failed && shown && pass_choice_matches(watch->choice, index, pass);
    return watch->watching;
}

bool pass_watch_end(pass_watch *watch, const tbdr_pass_stats *pass) {
    bool keep = watch->watching && pass_weight(pass) >= watch->best_weight;
    watch->watching = false;
    if (!keep) return false;
    watch->found = true;
    watch->best_weight = pass_weight(pass);
    return true;
}

void pass_watch_fail(pass_watch *watch) {
    watch->failed = true;
    watch->watching = false;
    watch->found = false;
}

void read_tile_texels(const tbdr_tile_event *tile, tile_source source, uint32_t sample, float *rgba) {
    tbdr_read_tile(tile, source.index, sample == ALL_SAMPLES ? 0 : sample, rgba);
    if (sample != ALL_SAMPLES || source.samples == 1 || format_is_stretched(source.format)) return;
    size_t count = (size_t)4 * tile->width * tile->height;
    float next[4 * MAX_TILE_PIXELS];
    for (uint32_t other = 1; other < source.samples; other++) {
        tbdr_read_tile(tile, source.index, other, next);
        for (size_t i = 0; i < count; i++) rgba[i] += next[i];
    }
    for (size_t i = 0; i < count; i++) rgba[i] /= (float)source.samples;
}

void read_tile_pixels(const tbdr_tile_event *tile, tile_source source, uint32_t sample, uint8_t *pixels) {
    float rgba[4 * MAX_TILE_PIXELS];
    read_tile_texels(tile, source, sample, rgba);
    picture_encode_texels(source.format, rgba, (size_t)tile->width * tile->height, pixels);
}

void copy_tile_to_picture(image *picture, const pass_shape *shape, const tbdr_tile_event *tile,
                          tile_source source, uint32_t sample) {
    uint8_t pixels[4 * MAX_TILE_PIXELS];
    read_tile_pixels(tile, source, sample, pixels);
    picture_paste(picture, shape_event_rect(shape, tile), pixels);
}
