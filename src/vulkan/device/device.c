#include "vulkan/device/device.h"

#include <stdarg.h>
#include <stdio.h>

#include "vulkan/device/extensions.h"
#include "vulkan/device/frames.h"
#include "vulkan/device/instance.h"

VkResult vkCreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkDevice *created) {
    const VkResult refusal = check_device_request(info);
    if (refusal) return refusal;
    VkDevice device = calloc(1, sizeof *device);
    if (!device) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const tbdr_error error = tbdr_create_device(&device->core, NULL);
    if (error) {
        report_error(device, "the device could not be created: %s", tbdr_error_rule(error));
        free(device);
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    set_loader_magic_value(device);
    set_loader_magic_value(&device->queue);
    device->instance = gpu->instance;
    device->heap = heap_or_default((tbdr_allocator){0});
    device->queue.device = device;
    pthread_mutex_init(&device->lock, NULL);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&device->progress, &steady);
    pthread_condattr_destroy(&steady);
    *created = device;
    return VK_SUCCESS;
}

void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator) {
    if (!device) return;
    tbdr_destroy_device(device->core);
    heap_release(&device->heap, device->linear_images.items);
    heap_release(&device->heap, device->retired_pipelines.items);
    pthread_cond_destroy(&device->progress);
    pthread_mutex_destroy(&device->lock);
    free(device);
}

void vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue) {
    *queue = &device->queue;
}

void vkGetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2 *info, VkQueue *queue) {
    *queue = info->flags ? NULL : &device->queue;
}

/* ---- Labels ---- */

const char *label_of(VkDevice device, debug_name *name, role what) {
    static const char *const words[] = {
#define ROLE_ROW(id, word) word,
        ROLES(ROLE_ROW)
#undef ROLE_ROW
    };
    if (*name->text) return name->text;
    const uint32_t number = ++device->named[what];
    snprintf(name->text, sizeof name->text, "%s%.0u", words[what], number == 1 ? 0 : number);
    return name->text;
}

/* ---- Messages ---- */

void report_error(VkDevice device, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "tbdr: error: %s\n", text);
}

void remark(VkDevice device, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "tbdr: warning: %s\n", text);
}

bool take_core_error(VkDevice device) {
    if (!tbdr_first_error(device->core)) return false;
    report_error(device, "%s", tbdr_error_message(device->core));
    tbdr_clear_error(device->core);
    return true;
}

bool lose_device_on_error(VkDevice device) {
    if (!device->lost) device->lost = take_core_error(device);
    return device->lost;
}
