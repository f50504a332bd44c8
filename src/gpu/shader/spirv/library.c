#include "shader/spirv/library.h"

#include "base/sort.h"

/* ---- Which shaders there are ---- */

/* Where the shader stands in the list of all, or would stand. */
static size_t place_of(const shader_library *library, const tbdr_shader *shader) {
    size_t first = 0, end = library->all.count;
    while (first < end) {
        const size_t middle = first + (end - first) / 2;
        if ((uintptr_t)library->all.items[middle] < (uintptr_t)shader)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

bool spirv_belongs_to(const core_array *cores, const tbdr_shader *shader) {
    const shader_library *const library = cores->spirv_shaders;
    if (!library) return false;
    const size_t place = place_of(library, shader);
    return place < library->all.count && &library->all.items[place]->handle == shader;
}

bool library_reserve(core_array *cores, const tbdr_allocator *heap) {
    if (!cores->spirv_shaders) cores->spirv_shaders = heap_allocate(heap, sizeof(shader_library));
    shader_library *const library = cores->spirv_shaders;
    /* A pass may use every shader, and the position part of each. */
    return library && ARRAY_RESERVE(heap, library->all, library->all.count + 1) &&
           ARRAY_RESERVE(heap, library->used, 2 * (library->all.count + 1)) &&
           ARRAY_RESERVE(heap, library->sort_keys, library->used.capacity);
}

void library_add(shader_library *library, spirv_shader *shader) {
    const size_t place = place_of(library, &shader->handle);
    shader_pointer *const at = &library->all.items[place];
    memmove((void *)(at + 1), (void *)at, (library->all.count++ - place) * sizeof(shader_pointer));
    *at = shader;
    for (spirv_shader *part = shader; part; part = part->position) {
        part->library = library;
        part->number = library->created++;
    }
}

void library_remove(shader_library *library, const tbdr_shader *shader) {
    const size_t place = place_of(library, shader);
    shader_pointer *const at = &library->all.items[place];
    memmove((void *)at, (void *)(at + 1), (--library->all.count - place) * sizeof(shader_pointer));
}

/* ---- What each did in a pass ---- */

static void add_tally(shader_tally *sum, const shader_tally *part) {
    sum->groups += part->groups;
    sum->scalar_instructions += part->scalar_instructions;
    sum->used_slots += part->used_slots;
    for (uint32_t width = 0; width < TBDR_WIDTH_COUNT; width++) sum->issued[width] += part->issued[width];
}

static void hand_in_tally(work_counts *counts) {
    if (counts->tally_owner) add_tally(counts->tally_owner, &counts->tally);
    counts->tally = (shader_tally){0};
    counts->tally_owner = NULL;
}

void library_turn_to(shader_core *core, spirv_shader *shader) {
    hand_in_tally(&core->counts);
    core->counts.tally_owner = &shader->tallies[core->number];
    if (!atomic_load_explicit(&shader->used, memory_order_relaxed) && !atomic_exchange(&shader->used, true))
        shader->library->used.items[atomic_fetch_add(&shader->library->used_count, 1)] = shader;
}

void spirv_forget_tallies(core_array *cores) {
    shader_library *const library = cores->spirv_shaders;
    for (uint32_t i = library ? atomic_exchange(&library->used_count, 0) : 0; i-- != 0;) {
        spirv_shader *const shader = library->used.items[i];
        memset(shader->tallies, 0, cores->count * sizeof *shader->tallies);
        atomic_store(&shader->used, false);
    }
}

static tbdr_shader_stats describe_tally(const tbdr_shader_info *info, const shader_tally *tally) {
    tbdr_shader_stats stats = {
        info->name, info->stage, info->registers, tally->groups, tally->scalar_instructions, {{0}}};
    for (uint32_t width = 0; width < TBDR_WIDTH_COUNT; width++)
        stats.by_width[width] = (tbdr_width_stats){.issued = tally->issued[width],
                                                   .used_slots = tally->used_slots,
                                                   .total_slots = tally->issued[width] * TBDR_LANES << width};
    return stats;
}

uint32_t spirv_gather_tallies(core_array *cores, tbdr_shader_stats *stats) {
    shader_library *const library = cores->spirv_shaders;
    const uint32_t used = library ? atomic_load(&library->used_count) : 0;
    if (used == 0) return 0;
    for (uint32_t i = 0; i < cores->count; i++) hand_in_tally(&cores->cores[i].counts);
    /* The threads listed them in no particular order. */
    uint64_t *const keys = library->sort_keys.items;
    for (uint32_t n = 0; n < used; n++) keys[n] = (uint64_t)library->used.items[n]->number << 32 | n;
    sort_keys(keys, used);
    uint32_t count = 0;
    for (uint32_t n = 0; n < used; n++) {
        const spirv_shader *const shader = library->used.items[(uint32_t)keys[n]];
        shader_tally sum = {0};
        for (uint32_t i = 0; i < cores->count; i++) add_tally(&sum, &shader->tallies[i]);
        if (sum.groups && stats) stats[count] = describe_tally(&shader->code.info, &sum);
        count += sum.groups != 0;
    }
    return count;
}
