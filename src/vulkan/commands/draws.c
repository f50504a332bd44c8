/* Draws and dispatches. */
#include <math.h>

#include "vulkan/commands/executor.h"

/* ---- A draw's state ---- */

static bool has_fixed_point_depth(const executor *e) {
    const tbdr_format format =
        e->instance->views[current_subpass(e)->targets.drawn[DEPTH_TARGET]]->desc.format;
    return format != TBDR_FORMAT_DEPTH32FLOAT && format != TBDR_FORMAT_DEPTH32FLOAT_STENCIL8;
}

/* Vulkan ignores a test whose attachment the subpass lacks, where the core would refuse it. */
static variant_key fit_key_to_subpass(const executor *e, const work_state *state) {
    variant_key key = state->graphics->key;
    const VkImageAspectFlags aspects = aspects_to_test(e);
    if (!(aspects & VK_IMAGE_ASPECT_DEPTH_BIT)) key.depth_test = VK_FALSE;
    if (!(aspects & VK_IMAGE_ASPECT_STENCIL_BIT)) key.stencil_test = VK_FALSE;
    if (current_subpass(e)->targets.depth_is_read_only)
        key.depth_write = key.write_masks[FRONT] = key.write_masks[BACK] = 0;
    /* The unit of a bias must always part two depths. One step of a fixed-point format can be lost in
     * rounding, so Vulkan allows two. */
    if (key.depth_test && has_fixed_point_depth(e)) key.depth_bias.constant *= 2;
    return key;
}

/* The core draws inside the render area alone. A draw that Vulkan would not rasterise gets no pixels at
 * all. */
static void send_scissor(executor *e, const work_state *state) {
    const variant_key *const key = &state->graphics->key;
    const VkRect2D a = state->graphics->scissor, b = e->instance->area;
    const int32_t x = max_i32(a.offset.x, b.offset.x), y = max_i32(a.offset.y, b.offset.y);
    const uint64_t right =
        min_u64((uint64_t)a.offset.x + a.extent.width, (uint64_t)b.offset.x + b.extent.width);
    const uint64_t bottom =
        min_u64((uint64_t)a.offset.y + a.extent.height, (uint64_t)b.offset.y + b.extent.height);
    const bool culls_all =
        key->cull == VK_CULL_MODE_FRONT_AND_BACK && key->topology >= VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    if (culls_all || state->pipeline->discards_primitives || right <= (uint64_t)x || bottom <= (uint64_t)y)
        tbdr_set_scissor(e->core, (uint32_t)b.offset.x, (uint32_t)b.offset.y, 0, 0);
    else
        tbdr_set_scissor(e->core, (uint32_t)x, (uint32_t)y, (uint32_t)right - (uint32_t)x,
                         (uint32_t)bottom - (uint32_t)y);
}

static void send_graphics_state(executor *e, const work_state *state) {
    const graphics_state *const graphics = state->graphics;
    const variant_key key = fit_key_to_subpass(e, state);
    tbdr_set_pipeline(e->core, core_pipeline(e->device, state->pipeline, &key));
    /* In Vulkan's clip space y points down, and in the core's it points up. */
    const VkViewport *const v = &graphics->viewport;
    tbdr_set_viewport(e->core, v->x, v->y + v->height, v->width, -v->height, v->minDepth, v->maxDepth);
    send_scissor(e, state);
    /* A pipeline that does not blend with them may leave them as any bits, and the core wants numbers. */
    float constants[4];
    for (uint32_t c = 0; c < 4; c++)
        constants[c] = isfinite(graphics->blend_constants[c]) ? graphics->blend_constants[c] : 0;
    tbdr_set_blend_constant(e->core, constants);
    tbdr_set_stencil_references(e->core, (uint8_t)graphics->references[FRONT],
                                (uint8_t)graphics->references[BACK]);
}

static void send_vertex_buffers(executor *e, const work_state *state) {
    uint32_t slots = 0;
    for (uint32_t location = 0; location < TBDR_MAX_ATTRIBUTES; location++) {
        const tbdr_attribute *const attribute = &state->pipeline->desc.attributes[location];
        if (attribute->format != TBDR_VERTEX_NONE) slots |= 1u << attribute->buffer;
    }
    FOR_EACH_BIT (slot, slots)
        if (state->inputs->buffers[slot])
            tbdr_set_vertex_buffer(e->core, (uint32_t)slot,
                                   core_buffer(e->device, state->inputs->buffers[slot]),
                                   state->inputs->offsets[slot]);
}

static void send_draw_state(executor *e, const work_state *state, bool indexed) {
    const vertex_inputs *const inputs = state->inputs;
    if (e->sent.graphics != state->graphics) send_graphics_state(e, state);
    if (e->sent.inputs != inputs || e->sent.pipeline != state->pipeline) send_vertex_buffers(e, state);
    if (indexed && inputs->indices)
        tbdr_set_index_buffer(e->core, core_buffer(e->device, inputs->indices),
                              inputs->index_type == VK_INDEX_TYPE_UINT16 ? TBDR_INDEX_UINT16
                                                                         : TBDR_INDEX_UINT32,
                              inputs->index_offset);
    send_bindings(e, state);
    e->sent = *state;
}

/* ---- Draws ---- */

typedef struct draw_command {
    work_state state;
    bool indexed;
    VkDrawIndexedIndirectCommand counts; /* without indices, its first index is the first vertex */
    VkBuffer records;                    /* if not null, it holds the counts */
    tbdr_indirect_desc indirect;
} draw_command;

/* robustBufferAccess lets a draw run past its index buffer. */
static uint32_t count_indices_in_buffer(const draw_command *draw) {
    const vertex_inputs *const inputs = draw->state.inputs;
    if (!inputs->indices) return draw->counts.indexCount;
    const uint64_t all = (inputs->indices->size_bytes - inputs->index_offset) /
                         (inputs->index_type == VK_INDEX_TYPE_UINT16 ? 2 : 4);
    return (uint32_t)min_u64(draw->counts.indexCount, all - min_u64(all, draw->counts.firstIndex));
}

void run_draw(executor *e, const void *arguments) {
    const draw_command *const draw = arguments;
    const VkDrawIndexedIndirectCommand *const n = &draw->counts;
    if (!e->instance) return; /* its render area is empty */
    fit_stand_in(e, draw->state.pipeline->samples);
    if (e->may_pause) copy_sampled_attachments(e, &draw->state);
    send_draw_state(e, &draw->state, draw->indexed);
    if (draw->records) {
        tbdr_indirect_desc desc = draw->indirect;
        desc.buffer = core_buffer(e->device, draw->records);
        tbdr_draw_indirect(e->core, &desc);
    } else if (draw->indexed) {
        const uint32_t count = count_indices_in_buffer(draw);
        tbdr_draw_indexed(e->core, count, n->instanceCount, count ? n->firstIndex : 0, n->vertexOffset,
                          n->firstInstance);
    } else {
        tbdr_draw(e->core, n->indexCount, n->instanceCount, n->firstIndex, n->firstInstance);
    }
}

static bool may_write_depth_or_stencil(const variant_key *key) {
    bool writes = key->depth_test && key->depth_write;
    for (uint32_t face = FRONT; key->stencil_test && face < FACE_COUNT; face++) {
        const stencil_ops ops = key->stencil[face];
        writes |= key->write_masks[face] && (ops.fail | ops.pass | ops.depth_fail) != VK_STENCIL_OP_KEEP;
    }
    return writes;
}

static void record_draw(VkCommandBuffer commands, draw_command draw) {
    if (may_write_depth_or_stencil(&commands->now.graphics.key)) commands->now.unwritten = NULL;
    draw.state = snapshot_state(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    if (draw.state.pipeline) record(commands, run_draw, &draw, sizeof draw);
}

void vkCmdDraw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
               uint32_t first_instance) {
    record_draw(commands, (draw_command){.counts = {vertices, instances, first_vertex, 0, first_instance}});
}

void vkCmdDrawIndexed(VkCommandBuffer commands, uint32_t indices, uint32_t instances, uint32_t first_index,
                      int32_t vertex_offset, uint32_t first_instance) {
    record_draw(commands,
                (draw_command){.indexed = true,
                               .counts = {indices, instances, first_index, vertex_offset, first_instance}});
}

/* The stride of a single record may be anything. */
static void record_indirect_draw(VkCommandBuffer commands, bool indexed, VkBuffer buffer, VkDeviceSize offset,
                                 uint32_t count, uint32_t stride) {
    const tbdr_indirect_desc desc = {
        .offset_bytes = offset, .count = count, .stride_bytes = count > 1 ? stride : 0, .indexed = indexed};
    if (count != 0)
        record_draw(commands, (draw_command){.indexed = indexed, .records = buffer, .indirect = desc});
}

void vkCmdDrawIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                       uint32_t stride) {
    record_indirect_draw(commands, false, buffer, offset, count, stride);
}

void vkCmdDrawIndexedIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                              uint32_t stride) {
    record_indirect_draw(commands, true, buffer, offset, count, stride);
}

/* ---- Dispatches ---- */

typedef struct dispatch_command {
    work_state state;
    uint32_t first[3];
    uint32_t count[3];
    VkBuffer record; /* if not null, it holds the count */
    VkDeviceSize offset;
} dispatch_command;

static void run_dispatch(executor *e, const void *arguments) {
    const dispatch_command *const dispatch = arguments;
    VkPipeline pipeline = dispatch->state.pipeline;
    debug_name name = name_of_work(e, &pipeline->name);
    tbdr_begin_compute_pass(e->core, &(tbdr_compute_pass_desc){label_of(e->device, &name, ROLE_DISPATCH)});
    tbdr_set_pipeline(e->core, core_pipeline(e->device, pipeline, &pipeline->state.key));
    e->sent = (work_state){0};
    send_bindings(e, &dispatch->state);
    if (dispatch->record)
        tbdr_dispatch_indirect(e->core, core_buffer(e->device, dispatch->record), dispatch->offset);
    else
        tbdr_dispatch_from(e->core, dispatch->first, dispatch->count);
    tbdr_end_compute_pass(e->core);
}

static void record_dispatch(VkCommandBuffer commands, dispatch_command dispatch) {
    dispatch.state = snapshot_state(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    if (dispatch.state.pipeline) record(commands, run_dispatch, &dispatch, sizeof dispatch);
}

void vkCmdDispatchBase(VkCommandBuffer commands, uint32_t first_x, uint32_t first_y, uint32_t first_z,
                       uint32_t x, uint32_t y, uint32_t z) {
    record_dispatch(commands, (dispatch_command){.first = {first_x, first_y, first_z}, .count = {x, y, z}});
}

void vkCmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    vkCmdDispatchBase(commands, 0, 0, 0, x, y, z);
}

void vkCmdDispatchIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
    record_dispatch(commands, (dispatch_command){.record = buffer, .offset = offset});
}
