/* Barriers and events. The core finishes each pass before it starts the next, and an image has one layout. So
 * a barrier between passes has nothing to do, and a program that lacks one is not caught here. */
#include "vulkan/commands/executor.h"

/* Inside a render pass, later draws may then sample what earlier ones drew. */
static void run_barrier(executor *e, const void *arguments) { e->copies_are_stale = true; }

void vkCmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
                          VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory,
                          uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                          const VkImageMemoryBarrier *images) {
    record(commands, run_barrier, NULL, 0);
}

void vkCmdPipelineBarrier2(VkCommandBuffer commands, const VkDependencyInfo *info) {
    record(commands, run_barrier, NULL, 0);
}

/* The host must set an event before it submits the wait, and an earlier command has already run. */
void vkCmdWaitEvents(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                     VkPipelineStageFlags from, VkPipelineStageFlags to, uint32_t memory_count,
                     const VkMemoryBarrier *memory, uint32_t buffer_count,
                     const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                     const VkImageMemoryBarrier *images) {}

void vkCmdWaitEvents2(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                      const VkDependencyInfo *infos) {}

/* ---- Events ---- */

struct VkEvent_T {
    atomic_bool is_set;
};

VkResult vkCreateEvent(VkDevice device, const VkEventCreateInfo *info, const VkAllocationCallbacks *allocator,
                       VkEvent *created) {
    *created = calloc(1, sizeof **created);
    return result_of_allocation(*created);
}

void vkDestroyEvent(VkDevice device, VkEvent event, const VkAllocationCallbacks *allocator) { free(event); }

/* The lock keeps the host from seeing an event before the rest of its submission has run. */
VkResult vkGetEventStatus(VkDevice device, VkEvent event) {
    lock_device(device);
    const VkResult status = device->lost    ? VK_ERROR_DEVICE_LOST
                            : event->is_set ? VK_EVENT_SET
                                            : VK_EVENT_RESET;
    unlock_device(device);
    return status;
}

VkResult vkSetEvent(VkDevice device, VkEvent event) {
    event->is_set = true;
    return VK_SUCCESS;
}

VkResult vkResetEvent(VkDevice device, VkEvent event) {
    event->is_set = false;
    return VK_SUCCESS;
}

typedef struct event_command {
    VkEvent event;
    bool sets;
} event_command;

static void run_event(executor *e, const void *arguments) {
    const event_command *const change = arguments;
    change->event->is_set = change->sets;
}

void vkCmdSetEvent(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags stages) {
    RECORD(commands, run_event, event_command, event, true);
}

void vkCmdResetEvent(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags stages) {
    RECORD(commands, run_event, event_command, event, false);
}

void vkCmdSetEvent2(VkCommandBuffer commands, VkEvent event, const VkDependencyInfo *info) {
    vkCmdSetEvent(commands, event, 0);
}

void vkCmdResetEvent2(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags2 stages) {
    vkCmdResetEvent(commands, event, 0);
}
