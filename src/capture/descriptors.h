/* How the API's handles and descriptors lie in a capture: field after field, as codec.h writes each.
 * tests/core/test_capture_coverage.sh fails if a descriptor has a field that is not coded here. */
#ifndef TBDR_CAPTURE_DESCRIPTORS_H
#define TBDR_CAPTURE_DESCRIPTORS_H

#include "capture/codec.h"

/* A buffer or texture, without its contents, and where it lay in the modelled DRAM. */
typedef struct placed_buffer {
    tbdr_buffer_desc desc;
    uint64_t address;
} placed_buffer;

typedef struct placed_texture {
    tbdr_texture_desc desc;
    uint64_t address;
    uint64_t stencil_address;
} placed_texture;

enum { CAPTURE_MAX_CONSTANTS = 1024, CAPTURE_MAX_BINDINGS = 256, CAPTURE_MAX_TEXTS = 128 };

/* What a tbdr_shader_desc's `choose_slot` answered for one binding. */
typedef struct chosen_slot {
    tbdr_binding_kind kind;
    uint32_t set;
    uint32_t binding;
    uint32_t count;
    uint32_t slot;
} chosen_slot;

typedef struct shader_recipe {
    const char *label;
    const char *entry;
    uint32_t stages;
    tbdr_bytes spirv;
    uint32_t constant_count;
    uint32_t slot_count;
    tbdr_specialization constants[CAPTURE_MAX_CONSTANTS];
    chosen_slot slots[CAPTURE_MAX_BINDINGS];
} shader_recipe;

/* Some of a buffer, as the host left it. */
typedef struct buffer_contents {
    tbdr_buffer buffer;
    uint64_t offset_bytes;
    tbdr_bytes bytes;
} buffer_contents;

/* One image of a texture, as it was when the frame began. */
typedef struct image_contents {
    tbdr_texture texture;
    bool of_stencil_plane;
    uint32_t level;
    uint32_t layer;
    tbdr_image_state state;
} image_contents;

typedef struct text_list {
    uint32_t count;
    nullable_text texts[CAPTURE_MAX_TEXTS];
} text_list;

/* What a capture says of where it came from. Any text may be null. */
typedef struct frame_origin {
    const char *program; /* its name, without a folder */
    const char *layer;   /* what made Vulkan's calls for it, such as "Zink" or "wgpu" */
    const char *device;  /* as the options that chose it */
    uint64_t frame;
    uint32_t model_version;
    text_list warnings;  /* the driver's */
    bool incomplete;     /* the driver refused some of the program's work */
    text_list read_next; /* the labels of the attachments whose stores the program's next frame reads */
} frame_origin;

/* clang-format off */
#define CODED_TYPES(X) \
    X(tbdr_buffer) X(tbdr_texture) X(tbdr_sampler) X(tbdr_pipeline) X(tbdr_index_format) X(tbdr_region) \
    X(tbdr_view_desc) X(tbdr_sampler_desc) X(tbdr_render_pipeline_desc) X(tbdr_compute_pipeline_desc) \
    X(tbdr_render_pass_desc) X(tbdr_compute_pass_desc) X(tbdr_clear_value) X(tbdr_clear_desc) \
    X(tbdr_indirect_desc) X(tbdr_buffer_texels) X(tbdr_blit_desc) X(placed_buffer) X(placed_texture) \
    X(shader_recipe) X(buffer_contents) X(image_contents) X(frame_origin) \
    X(tbdr_l2_state)
/* clang-format on */

#define DECLARE_CODE(type) void code_##type(codec *c, type *v); /* NOLINT(bugprone-macro-parentheses) */
CODED_TYPES(DECLARE_CODE)
#undef DECLARE_CODE

#endif
