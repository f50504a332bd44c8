/* The API lets no one change a resource in mid-frame, or write to samples, so this reaches into the device.
 * It takes only the host's bytes from there: addresses come from the public functions. */
#include "audit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/device.h"
#include "texture/superblocks.h"

enum { MAX_PASSES = 256, STRIDE_BYTES = 64 };

/* The simulated DRAM, by address. */
typedef struct snapshot {
    uint8_t *bytes;
    uint8_t *live; /* 1 where a byte belongs to a resource, and no flag stands in for it */
    size_t size_bytes;
} snapshot;

struct audited_pass {
    snapshot before, after, scrambled;
};

/* ---- Between a device and a snapshot ---- */

static void exchange(snapshot *dram, uint64_t address, uint8_t *host, size_t size_bytes, bool live,
                     bool to_host) {
    if (to_host) {
        memcpy(host, dram->bytes + address, size_bytes);
        return;
    }
    memcpy(dram->bytes + address, host, size_bytes);
    memset(dram->live + address, live, size_bytes);
}

static bool is_fast_cleared(const texture *t, uint64_t address) {
    uint64_t line = (address - t->memory.range.address) >> t->line_shift;
    return t->memory.saved_bytes && t->memory.saved_bytes[line] == 1u << t->line_shift;
}

static void exchange_image(const tbdr_device *device, snapshot *dram, surface image, bool to_host) {
    const texture *t = image.texture;
    const tbdr_format_info *format = &t->format->info;
    const pixel_rect rect = surface_rect(image);
    /* At one sample, the texels of a row of a line lie together on both sides. */
    const uint32_t run = t->desc.samples > 1 ? 1 : 1u << t->line_shift_x;
    tbdr_region at = {.texture = {t->memory.id}, .level = image.level, .layer = image.layer};
    for (at.y = 0; at.y < rect.height; at.y += format->block_size) {
        for (at.x = 0; at.x < rect.width; at.x += run) {
            uint64_t address = tbdr_texel_address(device, &at);
            size_t size_bytes =
                (size_t)divide_up(min_u32(run, rect.width - at.x), format->block_size) * format->block_bytes;
            for (uint32_t sample = 0; sample < t->desc.samples; sample++)
                exchange(dram, address + sample * size_bytes, surface_texel(image, sample, at.x, at.y),
                         size_bytes, !is_fast_cleared(t, address), to_host);
        }
    }
}

static void exchange_texture(const tbdr_device *device, snapshot *dram, texture *t, bool to_host) {
    for (surface image = {t, 0, 0}; t->texels && image.level < t->desc.levels; image.level++) {
        for (image.layer = 0; image.layer < texture_layers(t, image.level); image.layer++) {
            if (surface_image(image)->discarded) continue;
            exchange_image(device, dram, image, to_host);
            if (to_host) surface_image(image)->decoded = false;
        }
    }
    if (to_host && (t->decoded || t->decompressed))
        texture_prepare_to_sample(&(texture_binding){.texture = t, .level_count = (uint8_t)t->desc.levels},
                                  NULL);
}

static void exchange_all(const tbdr_device *device, snapshot *dram, bool to_host) {
    for (size_t slot = FIRST_OBJECT_SLOT; slot < device->objects.slots.count; slot++) {
        object *held = device->objects.slots.items[slot];
        if (held && held->kind == OBJECT_TEXTURE && held->texture.desc.kind != TBDR_TEXTURE_BUFFER &&
            !held->texture.is_view)
            exchange_texture(device, dram, &held->texture, to_host);
        if (held && held->kind == OBJECT_BUFFER)
            exchange(dram, tbdr_buffer_address(device, (tbdr_buffer){held->id}), held->buffer.bytes,
                     held->buffer.desc.size_bytes, true, to_host);
    }
}

static snapshot take_snapshot(const tbdr_device *device) {
    size_t size_bytes = round_up(FIRST_RESOURCE_ADDRESS + device->memory.addresses.used_bytes, STRIDE_BYTES);
    snapshot dram = {test_allocate(size_bytes, 1), test_allocate(size_bytes, 1), size_bytes};
    exchange_all(device, &dram, false);
    return dram;
}

static void free_snapshot(snapshot *dram) {
    free(dram->bytes);
    free(dram->live);
    *dram = (snapshot){0};
}

/* ---- Compressed textures ---- */

static bool is_covered(const uint8_t *covered, uint64_t address, size_t size_bytes) {
    return !memchr(covered + address, 0, size_bytes);
}

static bool is_stored_form_covered(const uint8_t *covered, surface image, uint32_t x, uint32_t y) {
    const texture *t = image.texture;
    if (t->subblocks) {
        const superblock block = superblock_at(image, x, y);
        const subblock_place place =
            block.places[lowest_bit(subblocks_in_rect(&block, (pixel_rect){x, y, 1, 1}))];
        return is_covered(covered, block.header_address, SUPERBLOCK_HEADER_BYTES) &&
               is_covered(covered, block.slot_address + place.start, (size_t)(place.end - place.start));
    }
    const uint32_t line = surface_line(image, x, y),
                   saved = t->memory.saved_bytes[line - t->levels[0].first_line];
    if (saved == 0) return is_covered(covered, surface_address(image, x, y), texture_pixel_bytes(t));
    return is_covered(covered, surface_header_address(t, line), 1) &&
           is_covered(covered, (uint64_t)line << t->line_shift, (1u << t->line_shift) - saved);
}

/* A snapshot holds raw texels, and the trace moves coded bytes. A texel counts as moved if its header and all
 * that it is decoded from were. */
static void cover_texels(uint8_t *covered, texture *t) {
    const address_range range = t->memory.range;
    uint8_t *texels = test_allocate(range.size_bytes, 1);
    for (surface image = {t, 0, 0}; image.level < t->desc.levels; image.level++)
        for (image.layer = 0; image.layer < texture_layers(t, image.level); image.layer++)
            for (uint32_t y = 0; y < surface_level(image)->height; y++)
                for (uint32_t x = 0; x < surface_level(image)->width; x++)
                    memset(texels + (surface_address(image, x, y) - range.address),
                           is_stored_form_covered(covered, image, x, y), texture_pixel_bytes(t));
    memcpy(covered + range.address, texels, range.size_bytes);
    free(texels);
}

static void cover_compressed_textures(const tbdr_device *device, uint8_t *covered) {
    for (size_t slot = FIRST_OBJECT_SLOT; slot < device->objects.slots.count; slot++) {
        object *held = device->objects.slots.items[slot];
        if (!held || held->kind != OBJECT_TEXTURE) continue;
        if (held->texture.subblocks || (held->texture.compressible && held->texture.memory.saved_bytes))
            cover_texels(covered, &held->texture);
    }
}

/* ---- The checks ---- */

/* 1 for each byte, from `start` on, that the pass's reads or writes cover. Release it with free(). */
static uint8_t *traced_bytes(const audit *books, uint32_t pass, bool write, uint64_t start,
                             size_t size_bytes) {
    uint8_t *covered = test_allocate(size_bytes, 1);
    for (size_t i = 0; i < books->trace.count; i++) {
        const traced_transfer *transfer = &books->trace.transfers[i];
        uint64_t offset = transfer->address - start;
        if (transfer->pass == pass && transfer->write == write && offset < size_bytes)
            memset(covered + offset, 1, min_u64(transfer->size_bytes, size_bytes - offset));
    }
    if (start == 0) cover_compressed_textures(books->device, covered);
    return covered;
}

static void find(audit *books, const tbdr_pass_stats *pass, size_t address, const char *fault) {
    for (size_t slot = FIRST_OBJECT_SLOT; slot < books->device->objects.slots.count && !*books->finding;
         slot++) {
        const object *held = books->device->objects.slots.items[slot];
        if (!held || held->kind > OBJECT_TEXTURE) continue;
        address_range range =
            held->kind == OBJECT_BUFFER ? held->buffer.memory.range : held->texture.memory.range;
        if (address - range.address < range.size_bytes)
            snprintf(books->finding, sizeof books->finding, "pass \"%s\": byte %" PRIu64 " of \"%s\" %s",
                     pass->label, address - range.address, held->label, fault);
    }
}

/* The first address from `start` on where two snapshots differ, or their size. */
static size_t next_difference(const snapshot *a, const snapshot *b, size_t start) {
    size_t i = start;
    while (i < a->size_bytes && a->bytes[i] == b->bytes[i])
        i +=
            i % STRIDE_BYTES == 0 && memcmp(a->bytes + i, b->bytes + i, STRIDE_BYTES) == 0 ? STRIDE_BYTES : 1;
    return i;
}

static void check_writes(audit *books, uint32_t index, const tbdr_pass_stats *pass, const snapshot *before,
                         const snapshot *after) {
    uint8_t *written = traced_bytes(books, index, true, 0, after->size_bytes);
    for (size_t i = 0; (i = next_difference(before, after, i)) < after->size_bytes; i++)
        if (after->live[i] && !written[i]) find(books, pass, i, "changed, but lies in no traced write");
    free(written);
}

static void record_before(void *user, const tbdr_pass_stats *pass) {
    (void)pass;
    audit *books = user;
    assert_true(books->trace.passes_ended < MAX_PASSES);
    books->passes[books->trace.passes_ended].before = take_snapshot(books->device);
}

static void record_after(void *user, const tbdr_pass_stats *pass) {
    audit *books = user;
    uint32_t index = books->trace.passes_ended++;
    audited_pass *record = &books->passes[index];
    record->after = take_snapshot(books->device);
    check_writes(books, index, pass, &record->before, &record->after);
}

static void scramble_uniforms(audit *books) {
    const recorder *recorded = &books->device->recorder;
    uint8_t *read =
        traced_bytes(books, books->passes_checked, false, UNIFORM_ADDRESS, recorded->uniform_bytes);
    for (size_t i = 0; i < recorded->draws.count * TBDR_MAX_UNIFORM_SLOTS; i++) {
        const buffer_view *view = &recorded->draws.items[i / TBDR_MAX_UNIFORM_SLOTS]
                                       .bindings.uniforms->slots[i % TBDR_MAX_UNIFORM_SLOTS];
        for (uint32_t at = 0; view->resource == UNIFORM_SLOT && at < view->size_bytes; at++)
            if (!read[view->address - UNIFORM_ADDRESS + at]) view->bytes[at] = 0x3e;
    }
    free(read);
}

static void scramble(void *user, const tbdr_pass_stats *pass) {
    audit *books = user;
    assert_true(books->passes_checked < books->trace.passes_ended);
    snapshot dram = take_snapshot(books->device);
    uint8_t *read = traced_bytes(books, books->passes_checked, false, 0, dram.size_bytes);
    for (size_t i = 0; i < dram.size_bytes; i += sizeof(uint64_t)) {
        uint64_t bytes, live, was_read;
        memcpy(&bytes, dram.bytes + i, sizeof bytes);
        memcpy(&live, dram.live + i, sizeof live);
        memcpy(&was_read, read + i, sizeof was_read);
        uint64_t unread = live & ~was_read; /* 1 in each byte to scramble */
        bytes ^= (i * 0x9e3779b97f4a7c15u & unread * 0xff) | unread;
        memcpy(dram.bytes + i, &bytes, sizeof bytes);
        books->scrambled_bytes += (uint64_t)__builtin_popcountll(unread);
    }
    free(read);
    exchange_all(books->device, &dram, true);
    if (pass->kind == TBDR_PASS_RENDER) scramble_uniforms(books);
    books->passes[books->passes_checked].scrambled = dram;
}

/* Wherever either run changed a byte, the two must have ended alike. */
static void check_and_unscramble(void *user, const tbdr_pass_stats *pass) {
    audit *books = user;
    audited_pass *record = &books->passes[books->passes_checked];
    const char *const needs_more = "depends on a byte that no traced read covers";
    snapshot dram = take_snapshot(books->device);
    assert_int_equal(dram.size_bytes, record->after.size_bytes);
    for (size_t i = 0; (i = next_difference(&record->before, &record->after, i)) < dram.size_bytes; i++)
        if (dram.live[i] && dram.bytes[i] != record->after.bytes[i]) find(books, pass, i, needs_more);
    for (size_t i = 0; (i = next_difference(&record->scrambled, &dram, i)) < dram.size_bytes; i++)
        if (dram.live[i] && dram.bytes[i] != record->after.bytes[i]) find(books, pass, i, needs_more);
    check_writes(books, books->passes_checked++, pass, &record->scrambled, &dram);
    exchange_all(books->device, &record->after, true);
    free_snapshot(&dram);
    free_snapshot(&record->scrambled);
}

tbdr_observer audit_recorder(audit *books, tbdr_device *device) {
    books->device = device;
    books->passes = test_allocate(MAX_PASSES, sizeof *books->passes);
    tbdr_observer observer = trace_observer(&books->trace);
    observer.pass_begin = record_before;
    observer.pass_end = record_after;
    return observer;
}

tbdr_observer audit_scrambler(audit *books, tbdr_device *device) {
    books->device = device;
    books->passes_checked = 0;
    return (tbdr_observer){.user = books, .pass_begin = scramble, .pass_end = check_and_unscramble};
}

void assert_audit_is_clean(const audit *books, const char *what) {
    if (*books->finding) test_fail("%s: %s", what, books->finding);
    assert_int_equal(books->passes_checked, books->trace.passes_ended);
    assert_true(books->passes_checked > 0);
}

void audit_free(audit *books) {
    for (uint32_t i = 0; i < books->trace.passes_ended; i++) {
        free_snapshot(&books->passes[i].before);
        free_snapshot(&books->passes[i].after);
    }
    free(books->passes);
    trace_free(&books->trace);
}
