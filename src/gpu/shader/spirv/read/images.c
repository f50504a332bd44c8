/* Textures, storage images and input attachments. */
#include "shader/spirv/read/reader.h"

/* What an instruction of the family of samples takes after its texture and coordinates. */
typedef struct sampling_row {
    SpvOp instruction;
    tbdr_texture_op op; /* unless its operands give a level or gradients */
    bool compares;
    bool projects;
} sampling_row;

static const sampling_row samplings[] = {
    {SpvOpImageSampleImplicitLod, TBDR_TEXTURE_SAMPLE, false, false},
    {SpvOpImageSampleExplicitLod, TBDR_TEXTURE_SAMPLE_LEVEL, false, false},
    {SpvOpImageSampleDrefImplicitLod, TBDR_TEXTURE_SAMPLE, true, false},
    {SpvOpImageSampleDrefExplicitLod, TBDR_TEXTURE_SAMPLE_LEVEL, true, false},
    {SpvOpImageSampleProjImplicitLod, TBDR_TEXTURE_SAMPLE, false, true},
    {SpvOpImageSampleProjExplicitLod, TBDR_TEXTURE_SAMPLE_LEVEL, false, true},
    {SpvOpImageSampleProjDrefImplicitLod, TBDR_TEXTURE_SAMPLE, true, true},
    {SpvOpImageSampleProjDrefExplicitLod, TBDR_TEXTURE_SAMPLE_LEVEL, true, true},
    {SpvOpImageFetch, TBDR_TEXTURE_LOAD, false, false},
    {SpvOpImageRead, TBDR_TEXTURE_LOAD, false, false},
    {SpvOpImageGather, TBDR_TEXTURE_GATHER, false, false},
    {SpvOpImageDrefGather, TBDR_TEXTURE_GATHER, true, false},
    {SpvOpImageQueryLod, TBDR_TEXTURE_QUERY_LEVEL, false, false},
};

typedef struct image_handle {
    pointer p;
    tbdr_shader_binding binding;
} image_handle;

typedef struct texture_access {
    ir_texture texture;
    ir_value operands[TEXTURE_OPERANDS];
    uint32_t four_offsets; /* the id of a gather's array of those; or 0 */
} texture_access;

static pointer handle_operand(reader *r, const instruction *in, uint32_t n, bool is_sampler) {
    const pointer p = pointer_named(r, word(r, in, n));
    const bool fits =
        p.space == SPACE_HANDLE && p.arrays_of_bindings == 0 && (p.type->kind == TYPE_SAMPLER) == is_sampler;
    return require(r->t, fits, "an operand that should be a texture or a sampler is not one")
               ? p
               : (pointer){.type = p.type};
}

static image_handle image_operand(reader *r, const instruction *in) {
    const pointer p = handle_operand(r, in, 0, false);
    return (image_handle){p, r->ir->bindings.items[p.subject].described};
}

/* How many coordinates find a texel within a layer. */
static uint32_t axes_of(const tbdr_shader_binding *binding) {
    return binding->cube ? 3 : max_u32(binding->dimensions, 1);
}

static void define_components(reader *r, const instruction *in, vector all) {
    all.count = min_u32(all.count, type_named(r, in->type)->words);
    define_vector(r, in, r->ir->half ? each_of_one(r, OP_ROUND_TO_HALF, all) : all);
}

static vector results_of(shader_ir *ir, ir_value producer, uint32_t count) {
    vector results = {count, {0}};
    ir_add_results(ir, producer, count, results.at);
    return results;
}

/* ---- Sampling ---- */

static tbdr_declared_shape shape_of(const tbdr_shader_binding *binding) {
    static const tbdr_declared_shape shapes[] = {TBDR_SHAPE_BUFFER, TBDR_SHAPE_1D, TBDR_SHAPE_2D,
                                                 TBDR_SHAPE_3D};
    return binding->cube ? TBDR_SHAPE_CUBE : shapes[binding->dimensions];
}

/* A texture with one axis is sampled along the middle of its only row. */
static void set_coordinates(const reader *r, const tbdr_shader_binding *binding, vector given,
                            texture_access *access) {
    tbdr_texture_instruction *const asked = &access->texture.instruction;
    ir_value *const coordinates = &access->operands[TEXTURE_COORDINATES];
    const uint32_t axes = axes_of(binding);
    const bool has_layer = binding->arrayed && asked->op != TBDR_TEXTURE_QUERY_LEVEL;
    memcpy(coordinates, given.at, axes * sizeof *coordinates);
    if (axes == 1 && asked->op != TBDR_TEXTURE_LOAD) coordinates[1] = ir_float(r->ir, 0.5f);
    asked->dimensions = (uint8_t)max_u32(axes, 2);
    asked->shape = (uint8_t)shape_of(binding);
    /* An image's loads count the faces of cubes as layers. */
    if (has_layer && !(binding->cube && asked->op == TBDR_TEXTURE_LOAD))
        coordinates[asked->dimensions++] = given.at[axes];
}

static void copy_up_to_three(ir_value *to, vector from) {
    memcpy(to, from.at, min_u32(from.count, 3) * sizeof *to);
}

/* A mask says which optional operands follow it, in the order of its bits. */
static void read_optional_operands(const reader *r, const instruction *in, uint32_t next,
                                   texture_access *access) {
    tbdr_texture_instruction *const asked = &access->texture.instruction;
    ir_value *const operands = access->operands;
    const uint32_t mask = next < in->count ? in->operands[next++] : 0;
    if (mask & (SpvImageOperandsBiasMask | SpvImageOperandsLodMask))
        operands[TEXTURE_LEVEL] = scalar_operand(r, in, next++);
    asked->biased = mask & SpvImageOperandsBiasMask;
    if (mask & SpvImageOperandsGradMask) {
        require(r->t, asked->op == TBDR_TEXTURE_SAMPLE_LEVEL,
                "an instruction that takes no gradients has some");
        asked->op = TBDR_TEXTURE_SAMPLE_GRADIENT;
        copy_up_to_three(&operands[TEXTURE_GRADIENTS], vector_operand(r, in, next++));
        copy_up_to_three(&operands[TEXTURE_GRADIENTS + 3], vector_operand(r, in, next++));
    }
    asked->has_offsets = mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask |
                                 SpvImageOperandsConstOffsetsMask);
    if (mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask))
        copy_up_to_three(&operands[TEXTURE_OFFSETS], vector_operand(r, in, next++));
    if (mask & SpvImageOperandsConstOffsetsMask) access->four_offsets = word(r, in, next++);
    if (mask & SpvImageOperandsSampleMask) operands[TEXTURE_LEVEL] = scalar_operand(r, in, next);
    if (mask & SpvImageOperandsMinLodMask) refuse_feature(r->t, "the image operand", "MinLod");
}

static vector add_access(shader_ir *ir, uint32_t binding, const texture_access *access) {
    const ir_details details = {.subject = binding, .mode = LIST_ADD(ir->t, ir->textures, access->texture)};
    return results_of(ir, ir_add(ir, OP_TEXTURE, details, access->operands, TEXTURE_OPERANDS),
                      texture_results(access->texture.instruction));
}

/* textureGatherOffsets() is four gathers, of which each gives the texel at its own corner. */
static vector gather_four_times(const reader *r, uint32_t binding, texture_access *access) {
    const composite offsets = value_named(r, access->four_offsets);
    vector texels = {4, {0}};
    for (uint32_t n = 0; n < 4; n++) {
        access->operands[TEXTURE_OFFSETS] = scalar_in(r, offsets, 2 * n);
        access->operands[TEXTURE_OFFSETS + 1] = scalar_in(r, offsets, 2 * n + 1);
        texels.at[n] = add_access(r->ir, binding, access).at[3];
    }
    return texels;
}

static void read_sampling(reader *r, const instruction *in, const sampling_row *row,
                          const image_handle *image) {
    shader_ir *const ir = r->ir;
    texture_access access = {{{.op = (uint8_t)row->op, .compare = row->compares}, image->p.sampler},
                             {image->p.element, image->p.sampler_element},
                             0};
    vector coordinates = vector_operand(r, in, 1);
    uint32_t next = 2;
    require(r->t, image->binding.kind == TBDR_BINDING_TEXTURE, "an image that is no texture is sampled");
    if (row->op == TBDR_TEXTURE_SAMPLE || row->op == TBDR_TEXTURE_QUERY_LEVEL)
        require_stage(r, TBDR_STAGE_FRAGMENT, "choose a mip level from derivatives");
    if (row->compares)
        access.operands[TEXTURE_REFERENCE] = scalar_operand(r, in, next++);
    else if (row->op == TBDR_TEXTURE_GATHER)
        access.texture.instruction.component = (uint8_t)(constant_named(r, word(r, in, next++)) % 4);
    if (row->projects) {
        const ir_value divisor = coordinates.at[axes_of(&image->binding)];
        coordinates = each_of_two(r, OP_FDIV, coordinates, one_scalar(divisor));
        if (row->compares)
            access.operands[TEXTURE_REFERENCE] =
                ir_binary(ir, OP_FDIV, access.operands[TEXTURE_REFERENCE], divisor);
    }
    set_coordinates(r, &image->binding, coordinates, &access);
    read_optional_operands(r, in, next, &access);
    define_components(r, in,
                      access.four_offsets ? gather_four_times(r, image->p.subject, &access)
                                          : add_access(ir, image->p.subject, &access));
}

/* ---- Storage images and the tile ---- */

/* x, y, and the layer or z. */
static vector texel_operand(const reader *r, const instruction *in, const image_handle *image) {
    const vector given = vector_operand(r, in, 1);
    return axes_of(&image->binding) == 1 ? (vector){3, {given.at[0], 0, given.at[1]}} : given;
}

static void read_texel(reader *r, const instruction *in, const image_handle *image) {
    shader_ir *const ir = r->ir;
    ir_details details = {.subject = image->p.subject};
    const vector at = texel_operand(r, in, image);
    if (image->binding.kind == TBDR_BINDING_STORAGE_TEXTURE) {
        define_components(
            r, in,
            results_of(ir, IR_ADD(ir, OP_IMAGE_LOAD, details, image->p.element, at.at[0], at.at[1], at.at[2]),
                       4));
    } else if (require_stage(r, TBDR_STAGE_FRAGMENT, "read an input attachment")) {
        texture_access access = {0};
        read_optional_operands(r, in, 2, &access);
        details.mode = (image->binding.multisampled ? TILE_READ_NAMES_SAMPLE : 0) |
                       (image->binding.texel_type >= TBDR_NUMBER_INT ? TILE_READ_OF_INTEGERS : 0);
        const ir_value sample = access.operands[TEXTURE_LEVEL];
        define_components(r, in,
                          results_of(ir, IR_ADD(ir, OP_TILE_READ, details, image->p.element, sample), 4));
    }
}

static bool require_storage(const reader *r, const image_handle *image) {
    return require_stores(r) && require(r->t, image->binding.kind == TBDR_BINDING_STORAGE_TEXTURE,
                                        "it writes to a texture that is no image");
}

static void write_texel(reader *r, const instruction *in) {
    const image_handle image = image_operand(r, in);
    const vector at = texel_operand(r, in, &image), texel = vector_operand(r, in, 2);
    if (require_storage(r, &image))
        IR_ADD(r->ir, OP_IMAGE_STORE, (ir_details){.subject = image.p.subject}, image.p.element, at.at[0],
               at.at[1], at.at[2], texel.at[0], texel.at[1], texel.at[2], texel.at[3]);
}

static void point_at_texel(reader *r, const instruction *in) {
    image_handle image = image_operand(r, in);
    const vector at = texel_operand(r, in, &image);
    if (!require_storage(r, &image)) return;
    image.p.space = SPACE_TEXEL;
    image.p.type = type_named(r, in->type)->element;
    memcpy(image.p.texel, at.at, sizeof image.p.texel);
    define_pointer(r, in->result, image.p);
}

/* ---- Sizes ---- */

static void read_query(reader *r, const instruction *in) {
    shader_ir *const ir = r->ir;
    const image_handle image = image_operand(r, in);
    const tbdr_shader_binding *const binding = &image.binding;
    const operation op = binding->kind == TBDR_BINDING_STORAGE_TEXTURE ? OP_IMAGE_SIZE : OP_TEXTURE_SIZE;
    ir_value sizes[MAX_RESULTS];
    require(r->t, binding->kind != TBDR_BINDING_INPUT_ATTACHMENT, "the size of an input attachment is asked");
    ir_add_results(ir, IR_ADD(ir, op, (ir_details){.subject = image.p.subject}, image.p.element), MAX_RESULTS,
                   sizes);
    if (in->op == SpvOpImageQueryLevels || in->op == SpvOpImageQuerySamples) {
        define_vector(r, in, one_scalar(sizes[in->op == SpvOpImageQueryLevels ? SIZE_LEVELS : SIZE_SAMPLES]));
        return;
    }
    vector size = {max_u32(binding->dimensions, 1),
                   {sizes[SIZE_WIDTH], sizes[SIZE_HEIGHT], sizes[SIZE_LAYERS]}};
    const ir_value level = in->op == SpvOpImageQuerySizeLod ? scalar_operand(r, in, 1) : 0;
    if (level)
        size = each_of_two(r, OP_UMAX, each_of_two(r, OP_USHIFT_RIGHT, size, one_scalar(level)),
                           one_scalar(ir_constant(ir, 1)));
    if (binding->arrayed)
        size.at[size.count++] = binding->cube ? ir_binary(ir, OP_UDIV, sizes[SIZE_LAYERS], ir_constant(ir, 6))
                                              : sizes[SIZE_LAYERS];
    define_vector(r, in, size);
}

/* ---- The instructions ---- */

/* OpImage takes a sampler away, and OpSampledImage joins one. */
static void read_pairing(reader *r, const instruction *in) {
    pointer texture = handle_operand(r, in, 0, false);
    const pointer sampler = in->op == SpvOpSampledImage ? handle_operand(r, in, 1, true) : (pointer){0};
    texture.sampler = sampler.subject;
    texture.sampler_element = sampler.element;
    define_pointer(r, in->result, texture);
}

bool read_image_operation(reader *r, const instruction *in) {
    switch (in->op) {
    case SpvOpImage:
    case SpvOpSampledImage: read_pairing(r, in); return true;
    case SpvOpImageWrite: write_texel(r, in); return true;
    case SpvOpImageTexelPointer: point_at_texel(r, in); return true;
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples: read_query(r, in); return true;
    default: break;
    }
    for (const sampling_row *row = samplings; row < samplings + COUNT_OF(samplings); row++) {
        if (row->instruction != in->op) continue;
        const image_handle image = image_operand(r, in);
        if (in->op == SpvOpImageRead && image.binding.kind != TBDR_BINDING_TEXTURE)
            read_texel(r, in, &image);
        else
            read_sampling(r, in, row, &image);
        return true;
    }
    return false;
}
