#include "vulkan/commands/queue.h"

#include "vulkan/commands/executor.h"
#include "vulkan/device/frames.h"

/* A submission is a list of steps, which are taken in order. */
typedef enum step_kind { STEP_WAIT, STEP_RUN, STEP_SIGNAL } step_kind;

typedef struct step {
    step_kind kind;
    VkCommandBuffer commands;
    VkSemaphore semaphore;
    uint64_t value;
} step;

typedef struct submission {
    struct submission *next;
    VkFence fence;
    uint32_t done;
    uint32_t count;
    step steps[];
} submission;

/* ---- Running ---- */

/* Runs the command buffers that come next. A render pass may be suspended in one and resumed in another. */
static void run_batch(VkDevice device, submission *s) {
    executor e = {.device = device, .core = device->core};
    capture_note_host_writes(device->core);
    upload_linear_images(device);
    for (; s->done < s->count && s->steps[s->done].kind == STEP_RUN; s->done++)
        run_commands(&e, s->steps[s->done].commands);
    lose_device_on_error(device);
    if (e.instance) end_merged_pass(&e);
    heap_release(&device->heap, e.layer_clears.items);
    if (!device->lost) download_linear_images(device);
    if (!lose_device_on_error(device)) frame_submission_ended(device);
    tbdr_clear_error(device->core); /* of a lost device, only the first error says anything */
}

/* False if it must wait. A lost device waits for nothing, so that no thread hangs. */
static bool take_steps(VkDevice device, submission *s) {
    while (s->done < s->count && !device->lost) {
        const step *const next = &s->steps[s->done];
        if (next->kind == STEP_RUN) {
            run_batch(device, s);
            continue;
        }
        if (next->kind == STEP_SIGNAL) next->semaphore->value = next->value;
        if (next->semaphore->is_timeline && next->semaphore->value < next->value) return false;
        s->done++;
    }
    if (s->fence) s->fence->signalled = true;
    return true;
}

void advance_queue(VkDevice device) {
    struct VkQueue_T *const queue = &device->queue;
    while (queue->oldest && take_steps(device, queue->oldest)) {
        submission *const finished = queue->oldest;
        queue->oldest = finished->next;
        free(finished);
    }
    pthread_cond_broadcast(&device->progress);
}

/* ---- Submitting ---- */

static submission *new_submission(size_t steps, VkFence fence) {
    submission *const s = calloc(1, sizeof *s + steps * sizeof(step));
    if (s) s->fence = fence;
    return s;
}

static VkResult submit(VkQueue queue, submission *s) {
    lock_device(queue->device);
    *(queue->oldest ? &queue->newest->next : &queue->oldest) = s;
    queue->newest = s;
    advance_queue(queue->device);
    const VkResult status = device_status(queue->device);
    unlock_device(queue->device);
    return status;
}

static void add_semaphores(submission *s, step_kind kind, const VkSemaphore *semaphores, uint32_t count,
                           const uint64_t *values) {
    for (uint32_t i = 0; i < count; i++)
        s->steps[s->count++] = (step){kind, .semaphore = semaphores[i],
                                      .value = semaphores[i]->is_timeline && values ? values[i] : 0};
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence) {
    size_t steps = 0;
    for (uint32_t i = 0; i < count; i++)
        steps += (size_t)batches[i].waitSemaphoreCount + batches[i].commandBufferCount +
                 batches[i].signalSemaphoreCount;
    submission *const s = new_submission(steps, fence);
    if (!s) return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        const VkSubmitInfo *const b = &batches[i];
        const VkTimelineSemaphoreSubmitInfo *const values =
            find_in_chain(b->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
        add_semaphores(s, STEP_WAIT, b->pWaitSemaphores, b->waitSemaphoreCount,
                       values ? values->pWaitSemaphoreValues : NULL);
        for (uint32_t n = 0; n < b->commandBufferCount; n++)
            s->steps[s->count++] = (step){STEP_RUN, .commands = b->pCommandBuffers[n]};
        add_semaphores(s, STEP_SIGNAL, b->pSignalSemaphores, b->signalSemaphoreCount,
                       values ? values->pSignalSemaphoreValues : NULL);
    }
    return submit(queue, s);
}

static void add_semaphores2(submission *s, step_kind kind, const VkSemaphoreSubmitInfo *infos,
                            uint32_t count) {
    for (uint32_t i = 0; i < count; i++) add_semaphores(s, kind, &infos[i].semaphore, 1, &infos[i].value);
}

VkResult vkQueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches, VkFence fence) {
    size_t steps = 0;
    for (uint32_t i = 0; i < count; i++)
        steps += (size_t)batches[i].waitSemaphoreInfoCount + batches[i].commandBufferInfoCount +
                 batches[i].signalSemaphoreInfoCount;
    submission *const s = new_submission(steps, fence);
    if (!s) return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        const VkSubmitInfo2 *const b = &batches[i];
        add_semaphores2(s, STEP_WAIT, b->pWaitSemaphoreInfos, b->waitSemaphoreInfoCount);
        for (uint32_t n = 0; n < b->commandBufferInfoCount; n++)
            s->steps[s->count++] = (step){STEP_RUN, .commands = b->pCommandBufferInfos[n].commandBuffer};
        add_semaphores2(s, STEP_SIGNAL, b->pSignalSemaphoreInfos, b->signalSemaphoreInfoCount);
    }
    return submit(queue, s);
}

VkResult vkDeviceWaitIdle(VkDevice device) {
    lock_device(device);
    while (device->queue.oldest && !device->lost) pthread_cond_wait(&device->progress, &device->lock);
    const VkResult status = device_status(device);
    unlock_device(device);
    return status;
}

VkResult vkQueueWaitIdle(VkQueue queue) { return vkDeviceWaitIdle(queue->device); }
