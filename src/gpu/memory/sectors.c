#include "memory/sectors.h"

#include <string.h>

#include "memory/held_lines.h"

#define WHOLE_SECTOR UINT64_MAX

typedef struct sectored_line {
    uint64_t byte_masks[MOST_SECTORS]; /* the bytes that each sector has: all, once it has been fetched */
    memory_port writer;
    uint8_t saved_bytes[MOST_SECTORS];
    uint32_t dirty; /* bit n: sector n */
} sectored_line;

/* The three arrays go set by set, and a *place* is an index into them. */
struct sectored_l2 {
    l2_shape shape;
    uint32_t sectors;    /* in a line */
    uint32_t *numbers;   /* 0 in an empty way */
    uint64_t *last_used; /* the clock's time; 0 in an empty way */
    sectored_line *lines;
    uint64_t clock;
};

static size_t place_count(const sectored_l2 *l2) { return (size_t)l2->shape.set_count * l2->shape.ways; }

sectored_l2 *sectored_l2_create(const tbdr_allocator *heap, l2_shape shape) {
    sectored_l2 *const l2 = heap_allocate(heap, sizeof *l2);
    if (!l2) return NULL;
    *l2 = (sectored_l2){shape, .sectors = 1u << (shape.line_shift - SECTOR_SHIFT)};
    const uint64_t places = place_count(l2);
    l2->numbers = heap_allocate(heap, places * sizeof *l2->numbers);
    l2->last_used = heap_allocate(heap, places * sizeof *l2->last_used);
    l2->lines = heap_allocate(heap, places * sizeof *l2->lines);
    if (l2->numbers && l2->last_used && l2->lines) return l2;
    sectored_l2_destroy(l2, heap);
    return NULL;
}

void sectored_l2_destroy(sectored_l2 *l2, const tbdr_allocator *heap) {
    if (!l2) return;
    heap_release(heap, l2->numbers);
    heap_release(heap, l2->last_used);
    heap_release(heap, l2->lines);
    heap_release(heap, l2);
}

/* ---- Transfers ---- */

/* The sectors of a line share its header byte, two bits each. */
static void bill_sectors(const sectored_l2 *l2, thread_counters *counters, memory_port port, size_t place,
                         uint32_t sectors, bool write) {
    if (sectors == 0) return;
    const memory_resource *const resource = counters->ledger->resources.items[port.resource];
    const uint64_t address = (uint64_t)l2->numbers[place] << l2->shape.line_shift,
                   offset = address - resource->range.address;
    uint8_t *const saved_bytes =
        resource->saved_bytes ? &resource->saved_bytes[offset >> SECTOR_SHIFT] : NULL;
    if (saved_bytes)
        ledger_bill(counters, (memory_port){port.resource, TBDR_STREAM_METADATA},
                    resource->header_address + (offset >> l2->shape.line_shift), 1, write);
    FOR_EACH_BIT (n, sectors) {
        if (saved_bytes && write) saved_bytes[n] = l2->lines[place].saved_bytes[n];
        ledger_bill(counters, port, address + n * SECTOR_BYTES,
                    (uint64_t)SECTOR_BYTES - (saved_bytes ? saved_bytes[n] : 0), write);
    }
}

static void write_back(sectored_l2 *l2, thread_counters *counters, size_t place, uint32_t sectors) {
    sectored_line *const line = &l2->lines[place];
    bill_sectors(l2, counters, line->writer, place, line->dirty & sectors, true);
    counters->l2_write_backs += count_bits(line->dirty & sectors);
    line->dirty &= ~sectors;
}

/* ---- Finding a line ---- */

/* Its place, or else that of the least recently used in its set. */
static size_t find_place(const sectored_l2 *l2, uint32_t number) {
    const size_t first = (size_t)l2_set_of_line(&l2->shape, number) * l2->shape.ways;
    for (size_t place = first; place < first + l2->shape.ways; place++)
        if (l2->numbers[place] == number) return place;
    size_t oldest = first;
    for (size_t place = first; place < first + l2->shape.ways; place++)
        if (l2->last_used[place] < l2->last_used[oldest]) oldest = place;
    return oldest;
}

static size_t use_line(sectored_l2 *l2, thread_counters *counters, uint32_t number) {
    const size_t place = find_place(l2, number);
    if (l2->numbers[place] != number) {
        write_back(l2, counters, place, UINT32_MAX);
        l2->numbers[place] = number;
        l2->lines[place] = (sectored_line){0};
    }
    l2->last_used[place] = ++l2->clock;
    return place;
}

/* ---- Reading and writing ---- */

static void read_sectors(sectored_l2 *l2, thread_counters *counters, memory_port port, size_t place,
                         uint32_t sectors) {
    uint32_t missing = 0;
    FOR_EACH_BIT (n, sectors) {
        missing |= (uint32_t)(l2->lines[place].byte_masks[n] != WHOLE_SECTOR) << n;
        l2->lines[place].byte_masks[n] = WHOLE_SECTOR;
    }
    bill_sectors(l2, counters, port, place, missing, false);
    ledger_count_l2_reads(counters, port, count_bits(sectors), count_bits(missing));
}

static void write_sectors(sectored_line *line, thread_counters *counters, const request *asked,
                          uint32_t sectors) {
    FOR_EACH_BIT (n, sectors) {
        line->byte_masks[n] |= asked->cached.byte_mask;
        line->saved_bytes[n] = asked->saved_bytes;
    }
    line->dirty |= sectors;
    line->writer = port_of(asked);
    ledger_count_l2_writes(counters, line->writer, count_bits(sectors));
}

void sectored_l2_serve(sectored_l2 *l2, thread_counters *counters, const request *asked) {
    uint32_t number = asked->cached.page * (PAGE_LINES / l2->sectors);
    for (uint32_t rest = asked->cached.lines; rest != 0; rest >>= l2->sectors, number++) {
        const uint32_t sectors = rest & (uint32_t)low_bits(l2->sectors);
        if (sectors == 0) continue;
        const size_t place = use_line(l2, counters, number);
        if (asked->kind == REQUEST_READ)
            read_sectors(l2, counters, port_of(asked), place, sectors);
        else
            write_sectors(&l2->lines[place], counters, asked, sectors);
    }
}

/* ---- Ranges ---- */

/* Visits the lines that the L2 holds of a range. A short range is looked up line by line. */
typedef struct range_walk {
    line_range lines;
    line_range sectors;
    size_t steps;
    size_t place;
    uint32_t sectors_within; /* of the line at `place`, a bit each */
} range_walk;

static range_walk walk_of(const sectored_l2 *l2, address_range range) {
    return (range_walk){lines_of_range(range, l2->shape.line_shift),
                        .sectors = lines_of_range(range, SECTOR_SHIFT)};
}

static bool walk_on(const sectored_l2 *l2, range_walk *walk) {
    const bool short_range = walk->lines.count < l2->shape.set_count;
    for (size_t step = walk->steps; step < (short_range ? walk->lines.count : place_count(l2)); step++) {
        const size_t place = short_range ? find_place(l2, walk->lines.first + (uint32_t)step) : step;
        const uint32_t number = l2->numbers[place];
        if (short_range ? number != walk->lines.first + step
                        : number - walk->lines.first >= walk->lines.count)
            continue;
        *walk = (range_walk){walk->lines, walk->sectors, step + 1, place, 0};
        for (uint32_t n = 0; n < l2->sectors; n++)
            walk->sectors_within |=
                (uint32_t)(number * l2->sectors + n - walk->sectors.first < walk->sectors.count) << n;
        return true;
    }
    return false;
}

static void drop_sectors(sectored_l2 *l2, size_t place, uint32_t sectors) {
    sectored_line *const line = &l2->lines[place];
    uint64_t bytes_left = 0;
    line->dirty &= ~sectors;
    FOR_EACH_BIT (n, sectors) line->byte_masks[n] = 0;
    for (uint32_t n = 0; n < MOST_SECTORS; n++) bytes_left |= line->byte_masks[n];
    if (bytes_left == 0) l2->last_used[place] = l2->numbers[place] = 0;
}

void sectored_l2_sweep(sectored_l2 *l2, thread_counters *counters, l2_sweep_kind kind, address_range range) {
    for (range_walk walk = walk_of(l2, range); walk_on(l2, &walk);) {
        if (kind == L2_WRITE_BACK || kind == L2_EMPTY)
            write_back(l2, counters, walk.place, walk.sectors_within);
        if (kind == L2_DROP_CLEAN) walk.sectors_within &= ~l2->lines[walk.place].dirty;
        if (kind != L2_WRITE_BACK) drop_sectors(l2, walk.place, walk.sectors_within);
    }
}

bool sectored_l2_is_dirty(const sectored_l2 *l2, address_range range) {
    for (range_walk walk = walk_of(l2, range); walk_on(l2, &walk);)
        if (l2->lines[walk.place].dirty & walk.sectors_within) return true;
    return false;
}

/* ---- Snapshots ---- */

held_line sectored_l2_get_line(const sectored_l2 *l2, uint32_t set, uint32_t rank) {
    const size_t first = (size_t)set * l2->shape.ways, end = first + l2->shape.ways;
    for (size_t place = first; place < end; place++) {
        if (l2->numbers[place] == 0) continue;
        uint32_t newer = 0;
        for (size_t other = first; other < end; other++) newer += l2->last_used[other] > l2->last_used[place];
        if (newer != rank) continue;
        const sectored_line *const line = &l2->lines[place];
        held_line held = {.number = l2->numbers[place], .dirty = line->dirty, .stream = line->writer.stream};
        memcpy(held.byte_masks, line->byte_masks, sizeof held.byte_masks);
        memcpy(held.saved_bytes, line->saved_bytes, sizeof held.saved_bytes);
        return held;
    }
    return (held_line){0};
}

void sectored_l2_put_line(sectored_l2 *l2, uint32_t set, uint32_t rank, const held_line *line,
                          uint32_t owner) {
    const size_t place = (size_t)set * l2->shape.ways + rank;
    if (rank == 0) l2->clock += l2->shape.ways;
    l2->numbers[place] = line->number;
    l2->last_used[place] = l2->clock - rank;
    l2->lines[place] = (sectored_line){.writer = {owner, (tbdr_stream)line->stream}, .dirty = line->dirty};
    memcpy(l2->lines[place].byte_masks, line->byte_masks, l2->sectors * sizeof *line->byte_masks);
    memcpy(l2->lines[place].saved_bytes, line->saved_bytes, sizeof line->saved_bytes);
}
