/* The names and labels of VK_EXT_debug_utils, which become the labels in the bill. The loader provides the
 * rest of that extension. */
#include "vulkan/commands/executor.h"

/* The core cuts a long label between two characters; so must this. */
static debug_name name_from(const char *text) {
    debug_name name = {.given = text && *text};
    size_t length = name.given ? strnlen(text, sizeof name.text - 1) : 0;
    while (length != 0 && (text[length] & 0xc0) == 0x80) length--;
    if (name.given) memcpy(name.text, text, length);
    return name;
}

VkResult vkSetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info) {
    const debug_name name = name_from(info->pObjectName);
    void *const object = (void *)(uintptr_t)info->objectHandle; /* NOLINT(performance-no-int-to-ptr) */
    if (!name.given || !object) return VK_SUCCESS;
    switch (info->objectType) {
    case VK_OBJECT_TYPE_BUFFER:
    case VK_OBJECT_TYPE_IMAGE:
    case VK_OBJECT_TYPE_QUERY_POOL:
    case VK_OBJECT_TYPE_SHADER_MODULE:
    case VK_OBJECT_TYPE_PIPELINE:
    case VK_OBJECT_TYPE_RENDER_PASS:
    case VK_OBJECT_TYPE_FRAMEBUFFER:
        lock_device(device);
        *(debug_name *)object = name;
        if (info->objectType == VK_OBJECT_TYPE_PIPELINE) rename_shaders(device, object);
        unlock_device(device);
        break;
    default: break;
    }
    return VK_SUCCESS;
}

/* ---- Labels. A command buffer's may end in a later one, so they are all kept by the queue. ---- */

static void push_label(label_stack *stack, const debug_name *label) {
    if (stack->depth < MAX_LABEL_DEPTH) stack->labels[stack->depth] = *label;
    stack->depth++;
}

static void pop_label(label_stack *stack) {
    if (stack->depth != 0) stack->depth--;
}

debug_name name_of_work(const executor *e, const debug_name *object) {
    const label_stack *const stack = &e->device->queue.labels;
    if (object->given) return *object;
    return stack->depth ? stack->labels[min_u32(stack->depth, MAX_LABEL_DEPTH) - 1] : (debug_name){0};
}

static void run_begin_label(executor *e, const void *arguments) {
    push_label(&e->device->queue.labels, arguments);
}
static void run_end_label(executor *e, const void *arguments) { pop_label(&e->device->queue.labels); }

void vkCmdBeginDebugUtilsLabelEXT(VkCommandBuffer commands, const VkDebugUtilsLabelEXT *info) {
    const debug_name label = name_from(info->pLabelName);
    record(commands, run_begin_label, &label, sizeof label);
}

void vkCmdEndDebugUtilsLabelEXT(VkCommandBuffer commands) { record(commands, run_end_label, NULL, 0); }

void vkQueueBeginDebugUtilsLabelEXT(VkQueue queue, const VkDebugUtilsLabelEXT *info) {
    const debug_name label = name_from(info->pLabelName);
    lock_device(queue->device);
    push_label(&queue->labels, &label);
    unlock_device(queue->device);
}

void vkQueueEndDebugUtilsLabelEXT(VkQueue queue) {
    lock_device(queue->device);
    pop_label(&queue->labels);
    unlock_device(queue->device);
}
