/* Chooses the quickest way to serve a texture instruction. */
#include "texture/fast/levels.h"
#include "texture/shortcuts.h"

/* What nearly every sample is: one probe with no offset, in two dimensions, whose taps all lie in the image.
 */
HOT_INLINE bool is_usual(const texture_binding *binding, const tbdr_texture_instruction *instruction) {
    const sampler_state *const sampler = &binding->sampler;
    if (instruction->op > TBDR_TEXTURE_SAMPLE_LEVEL) return false;
    if (texture_is_cube(binding->texture)) return true;
    return !instruction->has_offsets && !texture_is_3d(binding->texture) &&
           max_u32(sampler->address[0], sampler->address[1]) <= TBDR_ADDRESS_MIRROR_REPEAT &&
           (sampler->max_probes == 1 || instruction->op == TBDR_TEXTURE_SAMPLE_LEVEL);
}

OUT_OF_LINE static bool serve_unusual(texture_unit *unit, const texture_binding *binding,
                                      tbdr_texture_request *const *requests, uint32_t count) {
    const texture *const t = binding->texture;
    const tbdr_texture_instruction instruction = requests[0]->instruction;
    const bool needs_blocks =
        format_is_compressed(t->format) && t->decoded && instruction.op == TBDR_TEXTURE_GATHER;
    if (unit->observer || texture_is_cube(t) || needs_blocks || instruction.op == TBDR_TEXTURE_QUERY_LEVEL)
        return false;
    if (level_follows_steps(instruction))
        serve_probes(unit, binding, requests, count);
    else
        for (uint32_t i = 0; i < count; i++) serve_any_taps(unit, binding, requests[i]);
    return true;
}

OUT_OF_LINE static void serve_each(texture_unit *unit, const texture_binding *binding,
                                   tbdr_texture_request *const *requests, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) serve_lanes(unit, binding, requests[i]);
}

bool fast_serve_samples(texture_unit *unit, const texture_binding *binding,
                        tbdr_texture_request *const *requests, uint32_t count) {
    const texture *const t = binding->texture;
    const bool loads = requests[0]->instruction.op == TBDR_TEXTURE_LOAD;
    if (t->lines_a_pixel != 1 || binding->sampler.unnormalized) return false;
    if (!loads && !is_usual(binding, &requests[0]->instruction))
        return serve_unusual(unit, binding, requests, count);
    if (count == 1 && !derives_level(requests[0]))
        serve_lanes(unit, binding, requests[0]);
    else if (loads || texture_is_cube(t) || t->odd_lines || unit->observer)
        serve_each(unit, binding, requests, count);
    else
        serve_batches(unit, binding, requests, count);
    return true;
}
