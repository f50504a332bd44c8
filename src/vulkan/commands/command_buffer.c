#include "vulkan/commands/command_buffer.h"

#include "vulkan/commands/executor.h"

/* ---- Pools ---- */

struct VkCommandPool_T {
    VkCommandBuffer first;
};

VkResult vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkCommandPool *created) {
    *created = calloc(1, sizeof **created);
    return result_of_allocation(*created);
}

static void free_command_buffer(VkCommandBuffer commands) {
    if (!commands) return;
    *commands->link = commands->next;
    if (commands->next) commands->next->link = commands->link;
    arena_destroy(&commands->arena);
    free(commands);
}

void vkDestroyCommandPool(VkDevice device, VkCommandPool pool, const VkAllocationCallbacks *allocator) {
    for (VkCommandBuffer commands = pool ? pool->first : NULL, next; commands; commands = next) {
        next = commands->next;
        free_command_buffer(commands);
    }
    free(pool);
}

VkResult vkResetCommandPool(VkDevice device, VkCommandPool pool, VkCommandPoolResetFlags flags) {
    for (VkCommandBuffer commands = pool->first; commands; commands = commands->next)
        vkResetCommandBuffer(commands, 0);
    return VK_SUCCESS;
}

/* A pool keeps no memory of its own. */
void vkTrimCommandPool(VkDevice device, VkCommandPool pool, VkCommandPoolTrimFlags flags) {}

VkResult vkAllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                  VkCommandBuffer *created) {
    VkCommandPool pool = info->commandPool;
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        VkCommandBuffer commands = created[i] = calloc(1, sizeof *commands);
        if (!commands) {
            vkFreeCommandBuffers(device, pool, i, created);
            memset(created, 0, info->commandBufferCount * sizeof(VkCommandBuffer));
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        }
        set_loader_magic_value(commands);
        arena_init(&commands->arena, &device->heap);
        commands->next = pool->first;
        commands->link = &pool->first;
        if (commands->next) commands->next->link = &commands->next;
        pool->first = commands;
    }
    return VK_SUCCESS;
}

void vkFreeCommandBuffers(VkDevice device, VkCommandPool pool, uint32_t count,
                          const VkCommandBuffer *buffers) {
    for (uint32_t i = 0; i < count; i++) free_command_buffer(buffers[i]);
}

/* ---- Recording ---- */

VkResult vkResetCommandBuffer(VkCommandBuffer commands, VkCommandBufferResetFlags flags) {
    arena_reset(&commands->arena);
    commands->now = (recording){0};
    return VK_SUCCESS;
}

VkResult vkBeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info) {
    return vkResetCommandBuffer(commands, 0);
}

VkResult vkEndCommandBuffer(VkCommandBuffer commands) { return commands->now.result; }

void *keep(VkCommandBuffer commands, const void *data, size_t size_bytes) {
    void *const copy = arena_take(&commands->arena, size_bytes);
    if (!copy) {
        commands->now.result = VK_ERROR_OUT_OF_HOST_MEMORY;
        return NULL;
    }
    return data ? memcpy(copy, data, size_bytes) : memset(copy, 0, size_bytes);
}

void record(VkCommandBuffer commands, command_function *run, const void *arguments, size_t size_bytes) {
    command *const added = keep(commands, NULL, sizeof *added + size_bytes);
    if (!added) return;
    added->run = run;
    if (size_bytes != 0) memcpy(added->arguments, arguments, size_bytes);
    *(commands->now.last ? &commands->now.last->next : &commands->now.first) = added;
    commands->now.last = added;
}

/* ---- Running ---- */

void run_commands(executor *e, VkCommandBuffer commands) {
    for (const command *next = commands->now.first; next && !lose_device_on_error(e->device);
         next = next->next) {
        e->running = next;
        next->run(e, next->arguments);
    }
}

void lose_for_want_of_memory(executor *e) {
    report_error(e->device, "the host has no memory left");
    e->device->lost = true;
}

void run_secondary(executor *e, const void *arguments) {
    run_commands(e, *(const VkCommandBuffer *)arguments);
}

void vkCmdExecuteCommands(VkCommandBuffer commands, uint32_t count, const VkCommandBuffer *secondaries) {
    for (uint32_t i = 0; i < count; i++)
        record(commands, run_secondary, &secondaries[i], sizeof(VkCommandBuffer));
}
