/* What the finished code asks of a pipeline: its flags, the inputs that it reads, and slots for its
 * bindings. */
#include "base/sort.h"
#include "shader/spirv/lower/passes.h"

typedef struct slot_family {
    const char *name;
    uint32_t slots;
    tbdr_binding_kind shared_with;
} slot_family;

static const slot_family families[] = {
    [TBDR_BINDING_UNIFORMS] = {"uniform", TBDR_MAX_UNIFORM_SLOTS, TBDR_BINDING_UNIFORMS},
    [TBDR_BINDING_PUSH_CONSTANTS] = {"uniform", TBDR_MAX_UNIFORM_SLOTS, TBDR_BINDING_UNIFORMS},
    [TBDR_BINDING_STORAGE] = {"storage", TBDR_MAX_STORAGE_SLOTS, TBDR_BINDING_STORAGE},
    [TBDR_BINDING_TEXTURE] = {"texture", TBDR_MAX_TEXTURE_SLOTS, TBDR_BINDING_TEXTURE},
    [TBDR_BINDING_SAMPLER] = {"sampler", TBDR_MAX_SAMPLER_SLOTS, TBDR_BINDING_SAMPLER},
    [TBDR_BINDING_STORAGE_TEXTURE] = {"storage texture", TBDR_MAX_STORAGE_TEXTURE_SLOTS,
                                      TBDR_BINDING_STORAGE_TEXTURE},
    [TBDR_BINDING_INPUT_ATTACHMENT] = {"attachment", TBDR_DEPTH_INPUT_SLOT + 1,
                                       TBDR_BINDING_INPUT_ATTACHMENT},
};

static void note_binding(const shader_ir *ir, const ir_node *node) {
    ir_binding *const binding = &ir->bindings.items[node->details.subject];
    binding->used = true;
    binding->described.written |= has_trait(node->op, WRITES);
    if (node->op != OP_TEXTURE) return;
    const ir_texture *const texture = &ir->textures.items[node->details.mode];
    ir_binding *const sampler = &ir->bindings.items[texture->sampler];
    sampler->used = true;
    binding->described.compares |= texture->instruction.compare;
    sampler->described.compares |= texture->instruction.compare;
}

/* The built-in rows that a pipeline deals with only for a shader that has the flag. */
typedef struct flagged_rows {
    tbdr_stage stage;
    operation op;
    uint32_t first;
    uint32_t count;
    tbdr_shader_flags flag;
} flagged_rows;

static const flagged_rows flagged[] = {
    {TBDR_STAGE_VERTEX, OP_OUTPUT, TBDR_ROW_POINT_SIZE, 1, TBDR_WRITES_POINT_SIZE},
    {TBDR_STAGE_VERTEX, OP_OUTPUT, TBDR_ROW_CLIP_DISTANCES, TBDR_MAX_DISTANCES, TBDR_WRITES_CLIP_DISTANCES},
    {TBDR_STAGE_VERTEX, OP_OUTPUT, TBDR_ROW_CULL_DISTANCES, TBDR_MAX_DISTANCES, TBDR_WRITES_CULL_DISTANCES},
    {TBDR_STAGE_FRAGMENT, OP_OUTPUT, TBDR_ROW_FRAG_DEPTH, 1, TBDR_WRITES_DEPTH},
    {TBDR_STAGE_FRAGMENT, OP_OUTPUT, TBDR_ROW_SAMPLE_MASK, 1, TBDR_WRITES_SAMPLE_MASK},
    {TBDR_STAGE_FRAGMENT, OP_INPUT, TBDR_ROW_SAMPLE_MASK_IN, 1, TBDR_READS_SAMPLE_MASK},
    {TBDR_STAGE_FRAGMENT, OP_INPUT, TBDR_ROW_POINT_COORD, 2, TBDR_READS_POINT_COORD},
    {TBDR_STAGE_FRAGMENT, OP_INPUT, TBDR_ROW_PRIMITIVE_INDEX, 1, TBDR_READS_PRIMITIVE_INDEX},
};

static void note_input(tbdr_shader_info *info, uint32_t row) {
    static const uint32_t locations[TBDR_STAGE_COUNT] = {TBDR_MAX_ATTRIBUTES, TBDR_MAX_VARYINGS, 0};
    if (row / 4 >= locations[info->stage]) return;
    uint32_t *const components = &info->inputs[row / 4].varying.components;
    *components = max_u32(*components, row % 4 + 1);
}

static void survey_node(const shader_ir *ir, ir_value value) {
    tbdr_shader_info *const info = ir->info;
    const ir_node *const node = node_of(ir, value);
    const uint32_t subject = node->details.subject;
    if (node->op == OP_DISCARD) info->flags |= TBDR_DISCARDS;
    if (node->op == OP_TILE_READ && !loads_attachment(ir, node)) info->flags |= TBDR_READS_TILE;
    if (node->op == OP_INPUT) note_input(info, subject);
    for (uint32_t n = 0; node->op == OP_INTERPOLATE && n < 4; n++)
        if (ir_result(ir, value, n)) note_input(info, 4 * subject + n);
    for (const flagged_rows *rows = flagged; rows < flagged + COUNT_OF(flagged); rows++)
        if (rows->op == node->op && rows->stage == info->stage && subject - rows->first < rows->count)
            info->flags |= rows->flag;
}

static uint32_t default_slot(const tbdr_shader_binding *binding) {
    return binding->kind == TBDR_BINDING_PUSH_CONSTANTS     ? TBDR_MAX_UNIFORM_SLOTS - 1
           : binding->kind == TBDR_BINDING_INPUT_ATTACHMENT ? binding->attachment_index
                                                            : binding->binding;
}

static const char *name_of(const tbdr_shader_binding *binding) {
    return *binding->name ? binding->name : binding->block_name;
}

/* Only `choose_slot` can put an input attachment in a texture's slot. */
static void check_slots_exist(translation *t, const tbdr_shader_binding *binding, bool chosen) {
    const bool in_texture =
        chosen && binding->kind == TBDR_BINDING_INPUT_ATTACHMENT && binding->slot >= TBDR_TEXTURE_INPUT_SLOT;
    const slot_family *const family = &families[in_texture ? TBDR_BINDING_TEXTURE : binding->kind];
    const uint64_t end =
        (uint64_t)binding->slot + binding->count - (in_texture ? TBDR_TEXTURE_INPUT_SLOT : 0);
    if (end > family->slots)
        refuse_module(
            t, TBDR_ERROR_LIMIT,
            "\"%.64s\" would need %s slot %llu, but those go up to %u; give it a lower binding, or use "
            "fewer",
            name_of(binding), family->name, (unsigned long long)end - 1, family->slots - 1);
}

/* Two declarations of one binding are two views of the same thing. */
static void check_slots_differ(translation *t, const tbdr_shader_binding *a, const tbdr_shader_binding *b) {
    if (families[a->kind].shared_with == families[b->kind].shared_with && a->slot < b->slot + b->count &&
        b->slot < a->slot + a->count && (a->kind != b->kind || a->set != b->set || a->binding != b->binding))
        refuse_module(
            t, TBDR_ERROR_SPIRV,
            "\"%.64s\" and \"%.64s\" would share a %s slot; number their bindings apart, or give the "
            "shader a `choose_slot`",
            name_of(a), name_of(b), families[a->kind].name);
}

void describe_interface(shader_ir *ir) {
    FOR_EACH_REACHED_BLOCK (index, ir)
        FOR_EACH_NODE (value, ir, block_of(ir, index)->first) survey_node(ir, value);
}

void choose_slots(shader_ir *ir, const tbdr_shader_desc *desc) {
    FOR_EACH_REACHED_BLOCK (index, ir)
        FOR_EACH_NODE (value, ir, block_of(ir, index)->first)
            if (has_trait(node_of(ir, value)->op, BOUND)) note_binding(ir, node_of(ir, value));
    uint64_t *const keys = TAKE(ir->t, uint64_t, ir->bindings.count);
    tbdr_shader_binding *const listed = KEEP(ir->t, tbdr_shader_binding, ir->bindings.count);
    if (!keys || !listed) return;
    uint32_t count = 0;
    for (uint32_t n = 1; n < ir->bindings.count; n++) {
        const ir_binding *const binding = &ir->bindings.items[n];
        if (binding->used && binding->described.slot != VSHARED)
            keys[count++] = (uint64_t)binding->order << 32 | n;
    }
    sort_keys(keys, count);
    for (uint32_t n = 0; n < count && spend(ir->t, n); n++) {
        tbdr_shader_binding *const binding = &ir->bindings.items[(uint32_t)keys[n]].described;
        binding->slot = desc->choose_slot ? desc->choose_slot(desc->user, ir->info->stage, binding)
                                          : default_slot(binding);
        check_slots_exist(ir->t, binding, desc->choose_slot != NULL);
        for (uint32_t earlier = 0; earlier < n && !desc->choose_slot; earlier++)
            check_slots_differ(ir->t, &listed[earlier], binding);
        listed[n] = *binding;
    }
    ir->info->bindings = listed;
    ir->info->binding_count = count;
}
