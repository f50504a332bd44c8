/* Describing the blocks, textures and samplers that a shader names. Their slots are chosen once it is known
 * which of them it uses. */
#include "shader/spirv/read/reader.h"

/* ---- Blocks ---- */

/* From its first byte to the end of its last scalar. An array whose length the buffer decides counts as
 * empty. */
static uint64_t size_of(const reader *r, pointer p) {
    const spirv_type *const type = p.type;
    uint64_t end = 0;
    if (type->kind == TYPE_NUMBER)
        return (uint64_t)p.address.offset_bytes + (type->number == TBDR_NUMBER_HALF ? HALF_SIZE : WORD_SIZE);
    if (type->length == 0) return p.address.offset_bytes;
    for (uint32_t n = type->kind == TYPE_STRUCT ? 0 : type->length - 1; n < type->length && spend(r->t, 4);
         n++)
        end = max_u64(end, size_of(r, part_of_pointer(r, p, n)));
    return end;
}

static tbdr_block_member describe_member(const struct_member *member) {
    const bool is_array = member->type->kind == TYPE_ARRAY;
    const spirv_type *const type = is_array ? member->type->element : member->type;
    const uint32_t columns = type->kind == TYPE_MATRIX ? type->length : 1;
    return (tbdr_block_member){.name = member->decorated->name,
                               .type = type->number,
                               .rows =
                                   type->kind >= TYPE_NUMBER && type->kind <= TYPE_MATRIX && !type->lacking
                                       ? type->words / columns
                                       : 0,
                               .columns = columns,
                               .elements = is_array ? member->type->length : 1,
                               .offset_bytes = member->decorated->offset_bytes,
                               .element_stride_bytes = member->type->decorated.array_stride_bytes,
                               .matrix_stride_bytes = member->decorated->matrix_stride_bytes,
                               .row_major = is_decorated(member->decorated, SpvDecorationRowMajor)};
}

/* naga makes a block of WGSL's struct by putting it, with no name, in another. */
static bool is_wrapper(const spirv_type *block) {
    const struct_member *const only = block->length == 1 ? block->members : NULL;
    return only && only->type->kind == TYPE_STRUCT && !*only->decorated->name &&
           only->decorated->offset_bytes == 0;
}

static void describe_block(const reader *r, pointer block, tbdr_shader_binding *binding) {
    const spirv_type *const type = block.type;
    const spirv_type *const listed = is_wrapper(type) ? type->members[0].type : type;
    tbdr_block_member *const members = KEEP(r->t, tbdr_block_member, listed->length);
    if (!members || !spend(r->t, 16 * (uint64_t)listed->length)) return;
    for (uint32_t n = 0; n < listed->length; n++) members[n] = describe_member(&listed->members[n]);
    binding->members = members;
    binding->member_count = listed->length;
    binding->block_name = type->decorated.name;
    binding->size_bytes = (uint32_t)size_of(r, block);
    if (block.space == SPACE_UNIFORM && binding->size_bytes > TBDR_MAX_UNIFORM_BYTES)
        refuse_module(
            r->t, TBDR_ERROR_LIMIT,
            "the uniform block \"%.64s\" has %u bytes, where the limit is %d; make it a `buffer` block",
            binding->block_name, binding->size_bytes, TBDR_MAX_UNIFORM_BYTES);
}

/* ---- Textures ---- */

static void describe_image(const reader *r, const spirv_type *image, tbdr_shader_binding *binding) {
    static const uint8_t dimensions[] = {[SpvDim1D] = 1,   [SpvDim2D] = 2,     [SpvDim3D] = 3,
                                         [SpvDimCube] = 2, [SpvDimBuffer] = 0, [SpvDimSubpassData] = 2};
    if (!require(r->t, image->kind == TYPE_IMAGE, "a uniform is neither a block, a texture nor a sampler"))
        return;
    if (image->dimension == SpvDimRect || image->dimension > SpvDimSubpassData) {
        refuse_by_name(r->t, NAMES_OF_Dim, image->dimension);
        return;
    }
    const bool stores =
        image->storage && image->dimension != SpvDimSubpassData && r->ir->info->stage != TBDR_STAGE_VERTEX;
    if (stores && image->multisampled) refuse_feature(r->t, "the type", "image2DMS");
    binding->kind = image->dimension == SpvDimSubpassData ? TBDR_BINDING_INPUT_ATTACHMENT
                    : stores                              ? TBDR_BINDING_STORAGE_TEXTURE
                                                          : TBDR_BINDING_TEXTURE;
    binding->texel_type = image->number;
    binding->dimensions = dimensions[image->dimension];
    binding->cube = image->dimension == SpvDimCube;
    binding->arrayed = image->arrayed;
    binding->multisampled = image->multisampled;
}

void bind_variable(reader *r, const instruction *variable, pointer *p) {
    const decorations decorated = decorations_of(&r->module, variable->result);
    const uint32_t storage = word(r, variable, 0);
    tbdr_shader_binding binding = {.name = decorated.name,
                                   .block_name = "",
                                   .set = decorated.set,
                                   .binding = decorated.binding,
                                   .attachment_index = decorated.attachment_index,
                                   .count = 1};
    const spirv_type *one = p->type;
    for (; one->kind == TYPE_ARRAY; one = one->element, p->arrays_of_bindings++) {
        if (one->length == 0) refuse_feature(r->t, "an array of bindings with no size,", decorated.name);
        binding.count = (uint32_t)min_u64((uint64_t)binding.count * one->length, UINT16_MAX);
    }
    if (storage == SpvStorageClassUniformConstant) {
        p->space = SPACE_HANDLE;
        binding.kind = TBDR_BINDING_SAMPLER;
        if (one->kind != TYPE_SAMPLER)
            describe_image(r, one->kind == TYPE_SAMPLED_IMAGE ? one->element : one, &binding);
    } else if (require(r->t, one->kind == TYPE_STRUCT, "a uniform or buffer is no block")) {
        const bool stores = storage == SpvStorageClassStorageBuffer ||
                            is_decorated(&one->decorated, SpvDecorationBufferBlock);
        p->space = stores ? SPACE_STORAGE : SPACE_UNIFORM;
        binding.kind = stores                                   ? TBDR_BINDING_STORAGE
                       : storage == SpvStorageClassPushConstant ? TBDR_BINDING_PUSH_CONSTANTS
                                                                : TBDR_BINDING_UNIFORMS;
        describe_block(r, (pointer){.space = p->space, .type = one}, &binding);
    }
    p->subject =
        LIST_ADD(r->t, r->ir->bindings, (ir_binding){.described = binding, .order = variable->position});
}
