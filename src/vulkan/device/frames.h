/* Vulkan has no frames, so the driver decides where one ends: at a present. In a program that has never
 * presented, one ends with each submission that copies an image to where the host can read it.
 *
 * Call these with the device's lock held, outside a pass. */
#ifndef TBDR_VULKAN_FRAMES_H
#define TBDR_VULKAN_FRAMES_H

#include "vulkan/device/device.h"

/* A program may draw several windows and then present each. Only the first of those presents ends the frame.
 * To tell them apart, each swapchain keeps a `ended_at_last_present`, which starts at 0. */
void frame_presented(VkDevice device, tbdr_texture picture, uint64_t *ended_at_last_present);

/* A command has copied from this image to a buffer or a linear image. */
void frame_note_read_back(VkDevice device, tbdr_region source);

void frame_submission_ended(VkDevice device);

#endif
