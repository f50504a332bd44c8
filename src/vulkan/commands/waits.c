/* Fences and semaphores, as the host makes, signals and waits for them. */
#include <errno.h>
#include <time.h>

#include "vulkan/commands/queue.h"

/* The host waits for all or any of some fences, or of some timeline semaphores. */
typedef struct wait_list {
    uint32_t count;
    bool needs_all;
    const VkFence *fences;
    const VkSemaphore *semaphores;
    const uint64_t *values;
} wait_list;

static bool is_over(const wait_list *wait) {
    uint32_t reached = 0;
    for (uint32_t i = 0; i < wait->count; i++)
        reached += wait->fences ? wait->fences[i]->signalled : wait->semaphores[i]->value >= wait->values[i];
    return reached >= (wait->needs_all ? wait->count : 1);
}

static struct timespec time_after(uint64_t nanoseconds) {
    enum { BILLION = 1000000000 };
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const uint64_t fraction = (uint64_t)time.tv_nsec + nanoseconds % BILLION;
    time.tv_sec += (time_t)(nanoseconds / BILLION + fraction / BILLION);
    time.tv_nsec = (long)(fraction % BILLION);
    return time;
}

static VkResult wait_for(VkDevice device, const wait_list *wait, uint64_t nanoseconds) {
    const struct timespec deadline = time_after(nanoseconds);
    bool expired = nanoseconds == 0;
    lock_device(device);
    while (!device->lost && !is_over(wait) && !expired)
        expired = pthread_cond_timedwait(&device->progress, &device->lock, &deadline) == ETIMEDOUT;
    const VkResult result = device->lost ? VK_ERROR_DEVICE_LOST : is_over(wait) ? VK_SUCCESS : VK_TIMEOUT;
    unlock_device(device);
    return result;
}

/* ---- Fences ---- */

VkResult vkCreateFence(VkDevice device, const VkFenceCreateInfo *info, const VkAllocationCallbacks *allocator,
                       VkFence *created) {
    VkFence fence = *created = malloc(sizeof *fence);
    if (fence) fence->signalled = info->flags & VK_FENCE_CREATE_SIGNALED_BIT;
    return result_of_allocation(fence);
}

void vkDestroyFence(VkDevice device, VkFence fence, const VkAllocationCallbacks *allocator) { free(fence); }

VkResult vkResetFences(VkDevice device, uint32_t count, const VkFence *fences) {
    lock_device(device);
    for (uint32_t i = 0; i < count; i++) fences[i]->signalled = false;
    unlock_device(device);
    return VK_SUCCESS;
}

VkResult vkWaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                         uint64_t timeout) {
    return wait_for(device, &(wait_list){count, all, .fences = fences}, timeout);
}

VkResult vkGetFenceStatus(VkDevice device, VkFence fence) {
    const VkResult result = vkWaitForFences(device, 1, &fence, VK_TRUE, 0);
    return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

/* ---- Semaphores ---- */

VkResult vkCreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                           const VkAllocationCallbacks *allocator, VkSemaphore *created) {
    const VkSemaphoreTypeCreateInfo *const type =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    VkSemaphore semaphore = *created = calloc(1, sizeof *semaphore);
    if (semaphore && type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE)
        *semaphore = (struct VkSemaphore_T){true, type->initialValue};
    return result_of_allocation(semaphore);
}

void vkDestroySemaphore(VkDevice device, VkSemaphore semaphore, const VkAllocationCallbacks *allocator) {
    free(semaphore);
}

VkResult vkGetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *value) {
    lock_device(device);
    *value = semaphore->value;
    const VkResult status = device_status(device);
    unlock_device(device);
    return status;
}

VkResult vkSignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo *info) {
    lock_device(device);
    info->semaphore->value = info->value;
    advance_queue(device);
    unlock_device(device);
    return VK_SUCCESS;
}

VkResult vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    const wait_list wait = {info->semaphoreCount, !(info->flags & VK_SEMAPHORE_WAIT_ANY_BIT),
                            .semaphores = info->pSemaphores, .values = info->pValues};
    return wait_for(device, &wait, timeout);
}
