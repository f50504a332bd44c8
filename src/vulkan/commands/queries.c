/* Occlusion queries, the only kind that the device offers. A pool's counts lie in a buffer of the core. */
#include "vulkan/commands/executor.h"

struct VkQueryPool_T {
    struct VkBuffer_T counts;
    bool available[];
};

static uint64_t *count_of(VkQueryPool pool, uint32_t query) { return (uint64_t *)pool->counts.bytes + query; }

VkResult vkCreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo *info,
                           const VkAllocationCallbacks *allocator, VkQueryPool *created) {
    VkQueryPool pool = *created = calloc(1, sizeof *pool + info->queryCount * sizeof(bool));
    if (!pool) return VK_ERROR_OUT_OF_HOST_MEMORY;
    pool->counts =
        (struct VkBuffer_T){.size_bytes = info->queryCount * sizeof(uint64_t), .role = ROLE_QUERIES};
    pool->counts.bytes = heap_allocate(&device->heap, pool->counts.size_bytes);
    if (pool->counts.bytes) return VK_SUCCESS;
    free(pool);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

void vkDestroyQueryPool(VkDevice device, VkQueryPool pool, const VkAllocationCallbacks *allocator) {
    if (!pool) return;
    lock_device(device);
    tbdr_destroy_buffer(device->core, pool->counts.core);
    unlock_device(device);
    heap_release(&device->heap, pool->counts.bytes);
    free(pool);
}

/* ---- From the host ---- */

void vkResetQueryPool(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count) {
    lock_device(device);
    memset(count_of(pool, first), 0, count * sizeof(uint64_t));
    memset(pool->available + first, false, count * sizeof(bool));
    unlock_device(device);
}

static uint32_t bytes_of_result(VkQueryResultFlags flags) {
    return flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : sizeof(uint32_t);
}

/* The hosts are little-endian, so a 32-bit result is the first half of a 64-bit one. */
VkResult vkGetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                               size_t size_bytes, void *data, VkDeviceSize stride, VkQueryResultFlags flags) {
    const uint32_t result_bytes = bytes_of_result(flags);
    VkResult result = VK_SUCCESS;
    lock_device(device);
    for (uint32_t i = 0; i < count; i++) {
        while ((flags & VK_QUERY_RESULT_WAIT_BIT) && !pool->available[first + i] && !device->lost)
            pthread_cond_wait(&device->progress, &device->lock);
        const uint64_t available = pool->available[first + i];
        uint8_t *const to = (uint8_t *)data + i * stride;
        if (available || (flags & VK_QUERY_RESULT_PARTIAL_BIT))
            memcpy(to, count_of(pool, first + i), result_bytes);
        if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)
            memcpy(to + result_bytes, &available, result_bytes);
        if (!available) result = VK_NOT_READY;
    }
    if (device->lost) result = VK_ERROR_DEVICE_LOST;
    unlock_device(device);
    return result;
}

/* ---- Commands ---- */

typedef struct query_command {
    VkQueryPool pool;
    uint32_t first;
    uint32_t count;
    VkBuffer to; /* the rest is for copying results */
    VkDeviceSize offset;
    VkDeviceSize stride;
    VkQueryResultFlags flags;
} query_command;

static void run_reset(executor *e, const void *arguments) {
    const query_command *const q = arguments;
    static const uint64_t zero = 0;
    tbdr_fill_buffer(e->core, "vkCmdResetQueryPool", core_buffer(e->device, &q->pool->counts),
                     q->first * sizeof zero, q->count * sizeof zero, &zero, sizeof zero);
    memset(q->pool->available + q->first, false, q->count * sizeof(bool));
}

static void count_into(executor *e, tbdr_buffer buffer, uint64_t offset_bytes) {
    e->query_buffer = buffer;
    e->query_offset_bytes = offset_bytes;
    if (e->instance) tbdr_set_occlusion_query(e->core, buffer, offset_bytes);
}

static void run_begin(executor *e, const void *arguments) {
    const query_command *const q = arguments;
    count_into(e, core_buffer(e->device, &q->pool->counts), q->first * sizeof(uint64_t));
}

/* With several views Vulkan takes a query for each, and lets the first hold the total. */
static void make_available(executor *e, const void *arguments) {
    const query_command *const q = arguments;
    const uint32_t views = e->instance ? count_bits(current_subpass(e)->targets.view_mask) : 0;
    memset(q->pool->available + q->first, true, max_u32(views, 1) * sizeof(bool));
}

/* The count arrives when the pass ends, but no one can look before then. */
static void run_end(executor *e, const void *arguments) {
    count_into(e, (tbdr_buffer){0}, 0);
    make_available(e, arguments);
}

static void run_copy_results(executor *e, const void *arguments) {
    const query_command *const q = arguments;
    const uint32_t result_bytes = bytes_of_result(q->flags);
    const tbdr_buffer from = core_buffer(e->device, &q->pool->counts), to = core_buffer(e->device, q->to);
    tbdr_begin_copy_pass(e->core, "vkCmdCopyQueryPoolResults");
    for (uint32_t i = 0; i < q->count; i++) {
        const uint64_t available = q->pool->available[q->first + i], offset = q->offset + i * q->stride;
        if (available || (q->flags & VK_QUERY_RESULT_PARTIAL_BIT))
            tbdr_copy_buffer(e->core, NULL, from, (q->first + i) * sizeof(uint64_t), to, offset,
                             result_bytes);
        if (q->flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)
            tbdr_fill_buffer(e->core, NULL, to, offset + result_bytes, result_bytes, &available,
                             result_bytes);
    }
    tbdr_end_copy_pass(e->core);
}

void vkCmdResetQueryPool(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count) {
    RECORD(commands, run_reset, query_command, .pool = pool, .first = first, .count = count);
}

void vkCmdBeginQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t query, VkQueryControlFlags flags) {
    RECORD(commands, run_begin, query_command, .pool = pool, .first = query);
}

void vkCmdEndQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t query) {
    RECORD(commands, run_end, query_command, .pool = pool, .first = query);
}

/* The queue says that a timestamp has no valid bits. A program that takes one anyway gets 0, and does not
 * wait for it for ever. */
void vkCmdWriteTimestamp2(VkCommandBuffer commands, VkPipelineStageFlags2 stage, VkQueryPool pool,
                          uint32_t query) {
    RECORD(commands, make_available, query_command, .pool = pool, .first = query);
}

void vkCmdWriteTimestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage, VkQueryPool pool,
                         uint32_t query) {
    vkCmdWriteTimestamp2(commands, stage, pool, query);
}

void vkCmdCopyQueryPoolResults(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count,
                               VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride,
                               VkQueryResultFlags flags) {
    RECORD(commands, run_copy_results, query_command, pool, first, count, buffer, offset, stride, flags);
}
