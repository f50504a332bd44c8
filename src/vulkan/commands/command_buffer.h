/* Command buffers. A command that only sets state changes the buffer's own copy of it. One that does work is
 * recorded with the function that will run it, and with snapshots of the state that it needs. */
#ifndef TBDR_VULKAN_COMMAND_BUFFER_H
#define TBDR_VULKAN_COMMAND_BUFFER_H

#include "base/arena.h"
#include "vulkan/objects/pipeline.h"

struct executor;
typedef void command_function(struct executor *e, const void *arguments);

typedef struct command {
    command_function *run;
    struct command *next;
    uint64_t arguments[];
} command;

typedef struct bound_sets {
    VkDescriptorSet sets[MAX_SETS];
    const uint32_t *dynamic_offsets[MAX_SETS];
} bound_sets;

typedef struct vertex_inputs {
    VkBuffer buffers[TBDR_MAX_VERTEX_BUFFERS];
    VkDeviceSize offsets[TBDR_MAX_VERTEX_BUFFERS];
    VkBuffer indices;
    VkDeviceSize index_offset;
    VkIndexType index_type;
} vertex_inputs;

/* All that a draw or a dispatch uses. Those with the same state share its snapshots. */
typedef struct work_state {
    VkPipeline pipeline;
    const bound_sets *sets;
    const uint8_t *push_constants;
    const vertex_inputs *inputs;
    const graphics_state *graphics;
} work_state;

/* Draws and dispatches each have their own. */
typedef struct bind_point {
    bound_sets sets;
    VkDescriptorSet pushed; /* the latest that was made of pushed descriptors */
    uint8_t push_constants[MAX_PUSH_CONSTANT_BYTES];
    work_state snapshots; /* each is null once its state has changed */
} bind_point;

typedef struct recording {
    command *first;
    command *last;
    VkResult result;
    struct instant_pass *unwritten; /* the open vkCmdBeginRendering, while its depth may prove read-only */
    bool suspends;                  /* the open vkCmdBeginRendering will be resumed */
    bind_point points[VK_PIPELINE_BIND_POINT_COMPUTE + 1];
    vertex_inputs inputs;
    graphics_state graphics;
} recording;

struct VkCommandBuffer_T {
    VK_LOADER_DATA loader;
    VkCommandBuffer next;  /* in its pool */
    VkCommandBuffer *link; /* what points to it there */
    arena arena;
    recording now;
};

/* A copy that lasts until the buffer is reset; of null data, zeros. Without memory it is null, and the buffer
 * can no longer be ended. */
void *keep(VkCommandBuffer commands, const void *data, size_t size_bytes);

/* Adds a command, with a copy of its arguments. */
void record(VkCommandBuffer commands, command_function *run, const void *arguments, size_t size_bytes);
#define RECORD(commands, run, type, ...) record(commands, run, &(type){__VA_ARGS__}, sizeof(type))

/* In state.c: the state as it is now. */
work_state snapshot_state(VkCommandBuffer commands, VkPipelineBindPoint point);

#endif
