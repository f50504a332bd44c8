#include "texture/rules.h"

#define KIND(name) (1u << TBDR_TEXTURE_##name)

/* By tbdr_declared_shape: the kinds of texture that may be bound. */
static const struct {
    uint32_t kinds;
    const char *refusal;
} shapes[] = {
    [TBDR_SHAPE_ANY] = {UINT32_MAX, NULL},
    [TBDR_SHAPE_1D] = {KIND(1D) | KIND(2D) | KIND(ARRAY),
                       "the shader declares a 1D texture, but the bound one is not a single row; bind a "
                       "TBDR_TEXTURE_1D, or a 2D texture of height 1"},
    [TBDR_SHAPE_2D] = {KIND(2D) | KIND(ARRAY), "the shader declares a 2D texture, but another kind is bound; "
                                               "bind a TBDR_TEXTURE_2D or a TBDR_TEXTURE_ARRAY"},
    [TBDR_SHAPE_3D] = {KIND(3D),
                       "the shader declares a 3D texture, but another kind is bound; bind a TBDR_TEXTURE_3D"},
    [TBDR_SHAPE_CUBE] = {KIND(CUBE) | KIND(CUBE_ARRAY),
                         "the shader declares a cube, but another kind is bound; "
                         "bind a TBDR_TEXTURE_CUBE or a TBDR_TEXTURE_CUBE_ARRAY"},
    [TBDR_SHAPE_BUFFER] = {KIND(BUFFER), "the shader declares a texel buffer, but another kind of texture is "
                                         "bound; bind a TBDR_TEXTURE_BUFFER"}};

static bool has_shape(const texture *t, tbdr_declared_shape shape) {
    return (shapes[shape].kinds >> t->desc.kind & 1) && (shape != TBDR_SHAPE_1D || t->desc.height == 1);
}

static const char *check_coordinates(const texture *t, const tbdr_texture_instruction *instruction) {
    if (texture_is_cube(t)) {
        if (instruction->dimensions < 3)
            return "a cube texture is sampled with a direction of three components";
        return instruction->has_offsets ? "a cube texture takes no texel offset; turn the direction instead"
                                        : NULL;
    }
    if (instruction->dimensions > 3)
        return "only an array of cubes is sampled with four coordinates; give three";
    if (!texture_is_3d(t)) return NULL;
    if (instruction->dimensions < 3) return "a 3D texture is sampled with three coordinates; give u, v and w";
    return instruction->op == TBDR_TEXTURE_GATHER ? "a 3D texture cannot be gathered from; load its texels"
                                                  : NULL;
}

static const char *check_sampler(const texture_binding *binding,
                                 const tbdr_texture_instruction *instruction) {
    const tbdr_format_info *const format = &binding->texture->format->info;
    const sampler_state *const sampler = &binding->sampler;
    if (instruction->compare != (sampler->compare != TBDR_COMPARE_NONE))
        return instruction->compare
                   ? "a comparison needs a sampler with a `compare` function"
                   : "a comparison sampler gives no colours; bind a sampler without `compare`";
    if (instruction->compare && !format->depth)
        return "a comparison needs a depth texture, but a colour one is bound; bind one with a depth format";
    const bool stencil = binding->texture->channel_map.stencil_integer;
    if ((format->integer || stencil) && instruction->op != TBDR_TEXTURE_GATHER &&
        (sampler->linear_magnify || sampler->linear_minify || sampler->linear_mips))
        return "an integer texture cannot be filtered; bind a sampler whose three filters are all nearest";
    return NULL;
}

const char *broken_texture_rule(const texture_binding *binding, const tbdr_texture_instruction *instruction) {
    const texture *const t = binding->texture;
    assert(instruction->shape <= TBDR_SHAPE_BUFFER && instruction->op <= TBDR_TEXTURE_QUERY_LEVEL);
    if (!t) return "the shader reads a texture slot that is empty; bind a texture with tbdr_set_texture";
    if (!has_shape(t, instruction->shape)) return shapes[instruction->shape].refusal;
    if (instruction->op == TBDR_TEXTURE_LOAD) return NULL;
    if (t->desc.samples > 1)
        return "a multisampled texture cannot be sampled; resolve it, or load its texels";
    if (t->desc.kind == TBDR_TEXTURE_BUFFER) return "a texel buffer cannot be sampled; load its texels";
    const char *const refusal = check_coordinates(t, instruction);
    return refusal || instruction->op == TBDR_TEXTURE_QUERY_LEVEL ? refusal
                                                                  : check_sampler(binding, instruction);
}
