/* The queue. A submission runs inside vkQueueSubmit, on the caller's thread. One that waits for a timeline
 * semaphore is kept, with all that follow it, until the call that signals that semaphore runs them.
 *
 * A binary semaphore is always signalled by earlier work, which has run by then. So it has no state. */
#ifndef TBDR_VULKAN_QUEUE_H
#define TBDR_VULKAN_QUEUE_H

#include "vulkan/device/device.h"

struct VkFence_T {
    bool signalled;
};

struct VkSemaphore_T {
    bool is_timeline;
    uint64_t value;
};

/* With the device's lock held: runs the submissions that need wait no longer, and wakes the threads that
 * wait. */
void advance_queue(VkDevice device);

#endif
