#include "vulkan/device/device.h"

#include <stdarg.h>
#include <stdio.h>

#include "vulkan/device/extensions.h"
#include "vulkan/device/frames.h"
#include "vulkan/device/instance.h"

VkResult vkCreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkDevice *created) {
    VkResult refusal = check_device_extensions(info);
    if (!refusal) refusal = check_device_features(info);
    if (refusal) return refusal;
    VkDevice device = calloc(1, sizeof *device);
    if (!device) return VK_ERROR_OUT_OF_HOST_MEMORY;
    tbdr_device_desc desc = {0};
    line_open(&device->line, gpu->instance->engine, &desc);
    tbdr_error error = tbdr_create_device(&device->core, &desc);
    if (!error && device->line.orders.may_capture && !capture_attach(device->core))
        error = TBDR_ERROR_OUT_OF_MEMORY;
    if (error) {
        report_error(device, "the device could not be created: %s", tbdr_error_rule(error));
        line_close(&device->line);
        tbdr_destroy_device(device->core);
        free(device);
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    capture_begin_frame(device->core, device->line.orders.capture);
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
    line_close(&device->line);
    capture_detach(device->core);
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

/* ---- Messages. `tbdr run` prints each once, and puts it in the report. ---- */

static void tell_last_error(VkDevice device, link_kind kind) {
    if (!line_send_text(&device->line, kind, device->last_error))
        fprintf(stderr, "tbdr: error: %s\n", device->last_error);
}

void report_error(VkDevice device, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(device->last_error, sizeof device->last_error, format, arguments);
    va_end(arguments);
    tell_last_error(device, LINK_REFUSAL);
}

void remark(VkDevice device, const char *format, ...) {
    if (!device->line.open) return;
    char text[MAX_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    line_send_text(&device->line, LINK_REMARK, text);
}

static bool take_core_error_as(VkDevice device, link_kind kind) {
    if (!tbdr_first_error(device->core)) return false;
    snprintf(device->last_error, sizeof device->last_error, "%s", tbdr_error_message(device->core));
    tbdr_clear_error(device->core);
    tell_last_error(device, kind);
    return true;
}

bool take_core_error(VkDevice device) { return take_core_error_as(device, LINK_REFUSAL); }

/* A command may also have lost the device by itself, after reporting why. */
bool lose_device_on_error(VkDevice device) {
    if (!device->lost)
        device->lost = take_core_error_as(device, LINK_LOST);
    else if (!device->loss_is_told)
        line_send_text(&device->line, LINK_LOST, device->last_error);
    device->loss_is_told = device->lost;
    return device->lost;
}
