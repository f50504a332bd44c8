/* One tile's life, in four steps across the chip. DRAM lies beneath, and only the arrows cost anything. Each
 * of the tile's bytes is on one arrow. */
#include "report/figure_parts.h"

#include <math.h>
#include <stdio.h>

enum { STEP_LOAD, STEP_LIST, STEP_SHADE, STEP_STORE, STEP_COUNT };
enum { MAX_OUTLINES = 256 };

#define STEP_GAP 22.0f
#define THUMBNAIL 44.0f

/* A tile's bytes are few enough to check by hand. */
static number_text exact_bytes(uint64_t bytes) {
    return figure_bytes(&(figure_style){.unit = UNIT_BYTES}, bytes);
}

static void draw_tile_picture(canvas *target, const theme *colors, const image *picture, canvas_rect rect) {
    /* Enlarged here, because some SVG readers blur a small picture whatever it asks for. */
    image large = {0};
    uint32_t zoom = 1 + (uint32_t)rect.width / picture->width;
    if (target &&
        picture_close_up(&large, picture, (pixel_rect){0, 0, picture->width, picture->height}, zoom))
        picture = &large;
    canvas_image(target, rect, picture->rgba, picture->width, picture->height);
    image_free(&large);
    canvas_stroke_rect(target, rect, 1, colors->grid);
}

/* The largest rectangle of the tile's shape that fits in a square. */
static canvas_rect fit_tile(const tile_bill *bill, float x, float y, float side) {
    float scale = side / fmaxf((float)bill->rect.width, (float)bill->rect.height);
    return (canvas_rect){x, y, scale * (float)bill->rect.width, scale * (float)bill->rect.height};
}

static float draw_attachments(canvas *target, const theme *colors, const tile_bill *bill, bool store,
                              canvas_rect area) {
    float y = area.y;
    for (uint32_t i = 0; i < bill->attachment_count; i++) {
        const tile_attachment *attachment = &bill->attachments[i];
        bool resolve = attachment->role == TBDR_ROLE_RESOLVE;
        if (resolve && !store) continue;
        bool moved = store ? attachment->store == TBDR_STORE_STORE : attachment->load == TBDR_LOAD_LOAD;
        uint64_t bytes = traffic_one_way(attachment->dram, store);
        static const char *const verbs[2][3] = {{"cleared", "reloaded", "loaded"},
                                                {"discarded", "spilled", "stored"}};
        const char *verb = resolve ? "resolved" : verbs[store][moved ? 2 : bytes != 0];
        if (!store && !bytes && attachment->load == TBDR_LOAD_DONT_CARE) verb = "undefined";
        draw_tile_picture(target, colors, store ? &attachment->after : &attachment->before,
                          fit_tile(bill, area.x, y, THUMBNAIL));
        float x = area.x + THUMBNAIL + 9;
        canvas_text(target, x, y + 7, at_most(body_text(colors->text), area.x + area.width - x),
                    attachment->label);
        canvas_text_style note = small_text(bytes ? colors->warning : colors->good);
        canvas_text(target, x, y + 23, note, verb);
        canvas_text(target, x, y + 38, note, exact_bytes(bytes).text);
        y += THUMBNAIL + 10;
    }
    return y - area.y;
}

/* Triangles that were shaded here are drawn bright, and those that came to nothing faint. */
static float draw_list(canvas *target, const theme *colors, const tile_bill *bill, canvas_rect area) {
    canvas_rect square = fit_tile(bill, area.x, area.y, area.width);
    float scale = square.width / (float)bill->rect.width;
    canvas_fill_rect(target, square, colors->background);
    canvas_push_clip(target, square);
    for (uint32_t i = 0; i < bill->entry_count && i < MAX_OUTLINES; i++) {
        const tile_entry *entry = &bill->entries[i];
        canvas_point corners[4];
        for (int corner = 0; corner < 4; corner++)
            corners[corner] =
                (canvas_point){square.x + scale * (entry->triangle.x[corner % 3] + (float)bill->view_x -
                                                   (float)bill->rect.x),
                               square.y + scale * (entry->triangle.y[corner % 3] - (float)bill->rect.y)};
        bool shaded = entry->fragments.shaded;
        if (shaded)
            canvas_fill_polygon(target, corners, 3,
                                canvas_fade(colors->series[i % THEME_SERIES_COUNT], 0.16f));
        canvas_polyline(target, corners, 4, 1, shaded ? colors->accent : canvas_fade(colors->muted, 0.5f));
    }
    canvas_pop(target);
    canvas_stroke_rect(target, square, 1, colors->grid);
    float y = square.y + square.height + 14;
    canvas_textf(target, area.x, y, small_text(colors->text), "%s triangle%s",
                 format_count(bill->triangle_count).text, bill->triangle_count == 1 ? "" : "s");
    canvas_textf(target, area.x, y + 16, small_text(colors->text), "%s fragments",
                 format_count(bill->fragments.rasterized).text);
    canvas_textf(target, area.x, y + 32, small_text(colors->text), "%s pass the tests",
                 format_count(bill->fragments.passed).text);
    return y + 46 - area.y;
}

static float draw_shading(canvas *target, const theme *colors, const tile_bill *bill, canvas_rect area) {
    canvas_rect square = fit_tile(bill, area.x, area.y, area.width);
    draw_tile_picture(target, colors, &bill->attachments[bill->shown].after, square);
    float y = square.y + square.height + 14;
    canvas_text_style note = at_most(small_text(colors->text), area.width);
    canvas_textf(target, area.x, y, note, "%s shaded", format_count(bill->fragments.shaded).text);
    canvas_textf(target, area.x, y + 16, note, "%s instructions", format_count(bill->lanes.issued).text);
    if (bill->lanes.issued)
        canvas_textf(target, area.x, y + 32, note, "%s lane use",
                     format_percent(lane_use(&bill->lanes), 1).text);
    return y + 46 - area.y;
}

static float draw_step_contents(canvas *target, const theme *colors, const tile_bill *bill, int step,
                                canvas_rect area) {
    if (step == STEP_LIST) return draw_list(target, colors, bill, area);
    if (step == STEP_SHADE) return draw_shading(target, colors, bill, area);
    return draw_attachments(target, colors, bill, step == STEP_STORE, area);
}

static int step_of(tbdr_stream stream, bool write) {
    if (write) return STEP_STORE;
    if (stream_fills_tiles(stream)) return STEP_LOAD;
    return stream == TBDR_STREAM_PARAMETER ? STEP_LIST : STEP_SHADE;
}

/* One line for each stream of a step, beside its arrow. Returns how many. */
static uint32_t draw_step_traffic(canvas *target, const theme *colors, const tile_bill *bill, int step,
                                  canvas_rect area) {
    bool write = step == STEP_STORE;
    uint32_t lines = 0;
    uint64_t most = 0;
    canvas_color color = colors->muted;
    for (int stream = 0; stream < TBDR_STREAM_COUNT; stream++) {
        uint64_t bytes = traffic_one_way(bill->dram.streams[stream], write);
        if (!bytes || step_of((tbdr_stream)stream, write) != step) continue;
        canvas_textf(target, area.x + 28, area.y + 24 + 16 * (float)lines++,
                     at_most(small_text(colors->text), area.width - 10), "%s %s", exact_bytes(bytes).text,
                     tbdr_get_stream_info((tbdr_stream)stream)->name);
        if (bytes > most) color = colors->streams[stream];
        if (bytes > most) most = bytes;
    }
    canvas_point chip = {area.x + 14, area.y + 2};
    canvas_point dram = {area.x + 14, area.y + area.height - 2};
    if (lines)
        canvas_arrow(target, write ? chip : dram, write ? dram : chip, 3.5f, color);
    else
        canvas_text(target, area.x + 12, area.y + 24, small_text(colors->good), "no DRAM traffic");
    return lines;
}

float figure_tile_life(canvas *target, const figure_style *style, const tile_bill *bill, float width) {
    static const char *const names[STEP_COUNT] = {"1. Load or clear", "2. Rasterise the list", "3. Shade",
                                                  "4. Store or discard"};
    const theme *colors = style->colors;
    float step_width = floorf((width - (STEP_COUNT - 1) * STEP_GAP) / (float)STEP_COUNT);
    canvas_rect contents = {12, 38, step_width - 24, 0};
    float height = 0;
    float gap_height = 48;
    for (int step = 0; step < STEP_COUNT; step++) {
        height = fmaxf(height, contents.y + draw_step_contents(NULL, colors, bill, step, contents));
        gap_height =
            fmaxf(gap_height, 32 + 16 * (float)draw_step_traffic(NULL, colors, bill, step, contents));
    }
    for (int step = 0; step < STEP_COUNT; step++) {
        canvas_rect box = {(float)step * (step_width + STEP_GAP), 0, step_width, height};
        canvas_fill_rounded_rect(target, box, 6, colors->panel);
        canvas_text(target, box.x + 12, 19,
                    at_most(in_font(body_text(colors->text), CANVAS_BOLD), step_width - 14), names[step]);
        contents.x = box.x + 12;
        draw_step_contents(target, colors, bill, step, contents);
        draw_step_traffic(target, colors, bill, step, (canvas_rect){box.x, height, step_width, gap_height});
        if (step)
            canvas_arrow(target, (canvas_point){box.x - STEP_GAP + 3, height / 2},
                         (canvas_point){box.x - 3, height / 2}, 1.5f, colors->muted);
    }
    canvas_rect dram = {0, height + gap_height, width, 32};
    canvas_fill_rounded_rect(target, dram, 6, colors->raised);
    canvas_text(target, 12, dram.y + 16, in_font(body_text(colors->text), CANVAS_BOLD), "DRAM");
    canvas_textf(target, width - 12, dram.y + 16, aligned(body_text(colors->text), CANVAS_RIGHT),
                 "%s read, %s written", exact_bytes(bill->dram.total.read_bytes).text,
                 exact_bytes(bill->dram.total.write_bytes).text);
    return dram.y + dram.height;
}
