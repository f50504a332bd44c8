/* Render passes. A pass draws into one set of images, its attachments. Commands are recorded between begin
 * and end; the end runs them.
 *
 * As in WebGPU, one bad command makes its whole pass fail: the end returns that command's error, and no pixel
 * or counter changes. Bindings and other state last only until the pass ends.
 *
 * In clip space y is up and depth runs from 0 to 1. In pixels the origin is the top left corner and centres
 * lie at 0.5. */
#ifndef TBDR_PASS_H
#define TBDR_PASS_H

#include "pipeline.h"

/* How an attachment begins a pass. On a tiler, loading reads each tile from DRAM; clearing does not. With
 * DONT_CARE no architecture moves a byte, and a real GPU leaves garbage. Here that is the clear value, or on
 * a device that poisons, what a discard leaves. */
typedef enum tbdr_load_op { TBDR_LOAD_CLEAR, TBDR_LOAD_LOAD, TBDR_LOAD_DONT_CARE } tbdr_load_op;

/* How an attachment ends a pass. On a tiler, storing writes each tile to DRAM, and discarding writes nothing.
 * A discarded attachment reads as zero afterwards. */
typedef enum tbdr_store_op { TBDR_STORE_STORE, TBDR_STORE_DISCARD } tbdr_store_op;

/* A texture with one sample a pixel, which receives one value made of an attachment's two or four
 * samples, whatever the attachment's store op. For colour that is their average. */
typedef struct tbdr_resolve_target {
    tbdr_texture texture;
    uint32_t level;
    uint32_t layer;
    const char *label; /* [the texture's] */
} tbdr_resolve_target;

typedef struct tbdr_color_attachment {
    tbdr_texture texture;
    tbdr_load_op load;
    tbdr_store_op store;
    float clear[4]; /* linear RGBA */
    uint32_t level;
    uint32_t layer;
    tbdr_resolve_target resolve;
    const char *label; /* [the texture's] */
    /* Unless all are zero, these replace `clear`: integers, or for other formats the bits of floats. */
    uint32_t clear_integers[4];
} tbdr_color_attachment;

/* Which of a pixel's depths a resolve keeps. Of stencil it always keeps sample 0. */
typedef enum tbdr_depth_resolve {
    TBDR_DEPTH_RESOLVE_SAMPLE_ZERO,
    TBDR_DEPTH_RESOLVE_MIN,
    TBDR_DEPTH_RESOLVE_MAX
} tbdr_depth_resolve;

/* Depth, stencil or both, as the texture's format has them. `load` and `store` are the ops of depth alone.
 * Stencil that is a plane of its own (see tbdr_get_stencil_plane()) is moved and counted as another
 * attachment, whose label is this one's with TBDR_STENCIL_SUFFIX. */
typedef struct tbdr_depth_attachment {
    tbdr_texture texture;
    tbdr_load_op load;
    tbdr_store_op store;
    float clear;        /* zero means 1, the far plane; to clear to 0, set `clear_to_zero` */
    bool clear_to_zero; /* for reversed depth */
    bool read_only;     /* depth and stencil are loaded, kept and never stored, whatever the ops say */
    tbdr_load_op stencil_load;
    tbdr_store_op stencil_store;
    uint8_t stencil_clear;
    uint32_t level;
    uint32_t layer;
    const char *label; /* [the texture's] */
    tbdr_resolve_target resolve;
    tbdr_depth_resolve resolve_mode;
    bool skips_stencil_resolve; /* leaves the target's stencil alone, if that is a plane of its own */
    bool skips_stencil;         /* the pass has no stencil, and leaves it alone, if it is such a plane */
} tbdr_depth_attachment;

typedef struct tbdr_rect {
    uint32_t x;
    uint32_t y;
    uint32_t width;
    uint32_t height;
} tbdr_rect;

typedef struct tbdr_render_pass_desc {
    const char *label;
    tbdr_color_attachment colors[TBDR_MAX_COLOR_ATTACHMENTS];
    tbdr_depth_attachment depth;
    /* Draws everything into this many layers, from each attachment's `layer` on: one for each eye, say. The
     * indices and vertices are fetched only once [1]. */
    uint32_t views;
    uint32_t skipped_views; /* bit n: view n, which is not the last, is left as it is */
    /* The *render area*: the only pixels that are loaded, cleared, drawn, stored or resolved. With one, the
     * attachments may differ in size as long as each holds it [their whole area]. */
    tbdr_rect area;
} tbdr_render_pass_desc;

typedef enum tbdr_index_format { TBDR_INDEX_UINT32, TBDR_INDEX_UINT16 } tbdr_index_format;

/* Where a sample lies in its pixel, from 0 to 1, right and down: Vulkan's standard places for 1, 2 and 4. */
TBDR_API tbdr_error tbdr_get_sample_position(uint32_t samples, uint32_t sample, float position[2]);

/* Opens a pass. If this fails no pass is open. */
TBDR_API tbdr_error tbdr_begin_render_pass(tbdr_device *device, const tbdr_render_pass_desc *desc);

/* Runs the pass and closes it, whatever the result. If a shader faults, by looping endlessly for example, the
 * pass's attachments read as zero afterwards. */
TBDR_API tbdr_error tbdr_end_render_pass(tbdr_device *device);

/* ---- Bindings, for render and compute passes. Every stage sees the same slots. ---- */

/* Chooses the pipeline of the draws or dispatches that follow. */
TBDR_API tbdr_error tbdr_set_pipeline(tbdr_device *device, tbdr_pipeline pipeline);

/* Copies up to TBDR_MAX_UNIFORM_BYTES to the device, which counts as an upload, and binds them. */
TBDR_API tbdr_error tbdr_set_uniforms(tbdr_device *device, uint32_t slot, const void *data,
                                      size_t size_bytes);

/* Binds up to TBDR_MAX_UNIFORM_BYTES of a buffer as uniforms, from an offset that is a multiple of 64. */
TBDR_API tbdr_error tbdr_set_uniform_buffer(tbdr_device *device, uint32_t slot, tbdr_buffer buffer,
                                            uint64_t offset_bytes);

/* Binds a buffer as an array of 32-bit words, from an offset that is a multiple of 4. Any stage may read it;
 * compute shaders may write to it, and so may fragment shaders from SPIR-V. */
TBDR_API tbdr_error tbdr_set_storage_buffer(tbdr_device *device, uint32_t slot, tbdr_buffer buffer,
                                            uint64_t offset_bytes);

/* The same, for an array that ends before the buffer does. */
TBDR_API tbdr_error tbdr_set_storage_range(tbdr_device *device, uint32_t slot, tbdr_buffer buffer,
                                           uint64_t offset_bytes, uint64_t size_bytes);

/* Binds a whole texture. Sampler id 0 is nearest and clamped. Texture id 0 empties the slot. */
TBDR_API tbdr_error tbdr_set_texture(tbdr_device *device, uint32_t slot, tbdr_texture texture,
                                     tbdr_sampler sampler);

/* Binds one mip level as if it were the whole texture, so that the pass may write to another level. */
TBDR_API tbdr_error tbdr_set_texture_level(tbdr_device *device, uint32_t slot, tbdr_texture texture,
                                           tbdr_sampler sampler, uint32_t level);

/* Binds a sampler by itself, for a shader that chooses it apart from the texture: GLSL's sampler2D(t, s), or
 * vwith_sampler() in C. Sampler id 0 empties the slot. */
TBDR_API tbdr_error tbdr_set_sampler(tbdr_device *device, uint32_t slot, tbdr_sampler sampler);

/* ---- State and draws of a render pass ---- */

/* Binds a vertex buffer. Attributes beyond its end read as zero. */
TBDR_API tbdr_error tbdr_set_vertex_buffer(tbdr_device *device, uint32_t slot, tbdr_buffer buffer,
                                           uint64_t offset_bytes);

/* Binds the index buffer, from an offset that is a multiple of an index's size. */
TBDR_API tbdr_error tbdr_set_index_buffer(tbdr_device *device, tbdr_buffer buffer, tbdr_index_format format,
                                          uint64_t offset_bytes);

/* Maps clip space to a rectangle in pixels, which may reach outside the attachments. A pass starts with their
 * whole area, and depths from 0 to 1. A negative height turns the picture upside down, and the depths may be
 * in either order. */
TBDR_API tbdr_error tbdr_set_viewport(tbdr_device *device, float x, float y, float width, float height,
                                      float min_depth, float max_depth);

/* Limits drawing to a rectangle inside the attachments. A pass starts with their whole area. */
TBDR_API tbdr_error tbdr_set_scissor(tbdr_device *device, uint32_t x, uint32_t y, uint32_t width,
                                     uint32_t height);

/* The colour of TBDR_FACTOR_CONSTANT [zero]. */
TBDR_API tbdr_error tbdr_set_blend_constant(tbdr_device *device, const float rgba[4]);

/* The value that stencil tests compare and TBDR_STENCIL_REPLACE writes [0]. */
TBDR_API tbdr_error tbdr_set_stencil_reference(tbdr_device *device, uint8_t reference);

/* The same, with one value for each face. */
TBDR_API tbdr_error tbdr_set_stencil_references(tbdr_device *device, uint8_t front, uint8_t back);

/* An *occlusion query* counts the samples of the draws that follow which pass every test. When the pass ends,
 * that count is added to the 64-bit number at this offset, a multiple of 8. Buffer id 0 stops counting. */
TBDR_API tbdr_error tbdr_set_occlusion_query(tbdr_device *device, tbdr_buffer buffer, uint64_t offset_bytes);

/* What each aspect of a texel becomes. */
typedef struct tbdr_clear_value {
    float color[4];
    uint32_t integers[4]; /* as an attachment's `clear_integers` */
    float depth;
    uint8_t stencil;
} tbdr_clear_value;

typedef struct tbdr_clear_desc {
    tbdr_rect rect;   /* inside the render area */
    uint32_t aspects; /* tbdr_aspect bits; at least one */
    uint32_t color_slot;
    tbdr_clear_value value;
} tbdr_clear_desc;

/* Clears a rectangle in the middle of a pass, in every view, whatever the pipeline, viewport and scissor. As
 * on a real tiler it is drawn, as two triangles, and so cannot save a load as TBDR_LOAD_CLEAR does. */
TBDR_API tbdr_error tbdr_clear_rect(tbdr_device *device, const tbdr_clear_desc *desc);

/* Draws consecutive vertices, once for each instance. */
TBDR_API tbdr_error tbdr_draw(tbdr_device *device, uint32_t vertex_count, uint32_t instance_count,
                              uint32_t first_vertex, uint32_t first_instance);

/* Draws the vertices that the index buffer lists, each plus `base_vertex`, once for each instance. */
TBDR_API tbdr_error tbdr_draw_indexed(tbdr_device *device, uint32_t index_count, uint32_t instance_count,
                                      uint32_t first_index, int32_t base_vertex, uint32_t first_instance);

/* Records in a buffer, each of which holds the arguments of tbdr_draw() or tbdr_draw_indexed() as 32-bit
 * words, in order. */
typedef struct tbdr_indirect_desc {
    tbdr_buffer buffer;
    uint64_t offset_bytes; /* a multiple of 4, as the stride is */
    uint32_t count;
    uint32_t stride_bytes; /* [no gap] */
    bool indexed;
} tbdr_indirect_desc;

enum { TBDR_MAX_INDIRECT_DRAWS = 1 << 20 }; /* in one call */

/* Makes one draw for each record, which the GPU reads. A draw stops at the end of the index buffer. */
TBDR_API tbdr_error tbdr_draw_indirect(tbdr_device *device, const tbdr_indirect_desc *desc);

#endif
