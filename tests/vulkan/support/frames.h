/* Small frames, one for each way to use an attachment. test_pictures.c compares their pictures with
 * lavapipe's, and test_attachments.sh their bills with sums worked by hand. Each frame's render pass is
 * called "main". */
#ifndef TESTS_VULKAN_FRAMES_H
#define TESTS_VULKAN_FRAMES_H

#include "gpu.h"

typedef struct test_frame {
    const char *name;
    void (*draw)(gpu *g, const gpu_image *screen);
} test_frame;

/* It ends with a null name. */
extern const test_frame test_frames[];

/* Draws the frame, and reads its picture back. */
const uint32_t *draw_test_frame(gpu *g, const test_frame *frame);

/* ---- The parts that they are made of ---- */

typedef struct attachment_use {
    const gpu_image *image;
    VkAttachmentLoadOp load;
    VkAttachmentStoreOp store;
} attachment_use;

/* Indices into the attachments, plus 1; so 0 is none. */
typedef struct subpass_use {
    uint32_t color;
    uint32_t depth;
    uint32_t resolve;
    uint32_t inputs[2];
} subpass_use;

typedef struct pass_desc {
    attachment_use attachments[3];
    subpass_use subpasses[2];
    bool reads_any_pixel; /* the second subpass's dependency is not by region */
    VkAccessFlags access; /* that it waits with [input attachments and shaders' reads] */
    VkRect2D area;        /* [all] */
    VkSubpassContents contents;
    uint32_t view_masks[2];
} pass_desc;

/* Colours are cleared to CLEAR_TEXEL, depth to 1 and stencil to 0. */
#define CLEAR_TEXEL 0xff996633u
VkRenderPass begin_pass(gpu *g, pass_desc desc);

#define CLEAR VK_ATTACHMENT_LOAD_OP_CLEAR
#define LOAD VK_ATTACHMENT_LOAD_OP_LOAD
#define ANY VK_ATTACHMENT_LOAD_OP_DONT_CARE
#define STORE VK_ATTACHMENT_STORE_OP_STORE
#define DISCARD VK_ATTACHMENT_STORE_OP_DONT_CARE

#endif
