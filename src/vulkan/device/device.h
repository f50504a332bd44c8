/* A logical device: one core, and the lock that lets a program's threads take turns with it.
 *
 * A program names an object only after creating it, and the core labels an object as it creates it. So the
 * core's buffers, textures and pipelines are made when a submitted command first uses them. That also gives
 * them their addresses in an order that does not depend on the program's threads. */
#ifndef TBDR_VULKAN_DEVICE_H
#define TBDR_VULKAN_DEVICE_H

#include <pthread.h>

#include "vulkan/device/common.h"
#include "vulkan/device/line.h"

/* What the driver calls a thing that the program has not named: these words, numbered from the second on. */
#define ROLES(X) \
    X(RENDER_PASS, "render") \
    X(DISPATCH, "dispatch") \
    X(COLOR, "color") \
    X(DEPTH, "depth") \
    X(IMAGE, "image") \
    X(VERTICES, "vertices") \
    X(INDICES, "indices") \
    X(UNIFORMS, "uniform-buffer") \
    X(STORAGE, "storage") \
    X(STAGING, "staging") \
    X(BUFFER, "buffer") \
    X(QUERIES, "queries") \
    X(PIPELINE, "pipeline")

typedef enum role {
#define ROLE_ROW(id, word) ROLE_##id,
    ROLES(ROLE_ROW)
#undef ROLE_ROW
        ROLE_COUNT
} role;

/* The regions that a program has opened with vkCmdBeginDebugUtilsLabelEXT or its twin for queues. */
enum { MAX_LABEL_DEPTH = 16 };

typedef struct label_stack {
    debug_name labels[MAX_LABEL_DEPTH];
    uint32_t depth; /* labels past the limit are counted, but not kept */
} label_stack;

enum { MAX_MESSAGE_BYTES = 2048 };

struct VkQueue_T {
    VK_LOADER_DATA loader;
    VkDevice device;
    struct submission *oldest; /* of those that have yet to run */
    struct submission *newest;
    label_stack labels;
};

struct VkDevice_T {
    VK_LOADER_DATA loader;
    VkInstance instance;
    tbdr_allocator heap;

    pthread_mutex_t lock;    /* guards all that follows, the core's objects, and every fence and semaphore */
    pthread_cond_t progress; /* a submission has run, a semaphore has been signalled, or the device is lost */
    tbdr_device *core;
    struct VkQueue_T queue;
    bool lost;
    VkDeviceSize allocated_bytes;
    uint32_t named[ROLE_COUNT]; /* how many of each role have been given a label; of passes, in this frame */
    ARRAY_OF(VkImage) linear_images;
    ARRAY_OF(tbdr_pipeline) retired_pipelines; /* to be destroyed once the open pass has ended */

    /* See frames.h. */
    bool has_presented;
    uint64_t frames_ended;
    uint32_t passes_sent; /* of the first frame, while it has not ended */
    tbdr_region read_back;

    link_line line;
    char last_error[MAX_MESSAGE_BYTES];
    bool loss_is_told;
};

static inline void lock_device(VkDevice device) { pthread_mutex_lock(&device->lock); }
static inline void unlock_device(VkDevice device) { pthread_mutex_unlock(&device->lock); }

/* ---- With the lock held ---- */

/* The program's name for an object, or else one that the driver makes and leaves there. */
const char *label_of(VkDevice device, debug_name *name, role what);

/* If the core has refused a call: tells the user why, forgets it, and returns true. */
bool take_core_error(VkDevice device);

/* The same for submitted work, which has no other way to fail than to lose the device. True if it is lost. */
bool lose_device_on_error(VkDevice device);

/* Tells the user of a failure, formatted as by printf. */
void report_error(VkDevice device, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Tells the user of a choice of the driver's that bears on the bill, if there is a bill. */
void remark(VkDevice device, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline VkResult device_status(VkDevice device) {
    return device->lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

#endif
