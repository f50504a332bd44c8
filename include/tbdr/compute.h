/* Compute passes: a shader run over a grid of workgroups. Commands are recorded between begin and end; the
 * end runs them. Pipelines, uniforms, buffers and textures are bound with the functions of <tbdr/pass.h>.
 *
 * On any number of host threads, a dispatch behaves as if its workgroups ran one after another, x first, then
 * y, then z. So a workgroup may wait for an earlier one. If one instruction of several invocations writes to
 * one place, the value of the highest-numbered one stays.
 *
 * Each dispatch is a pass of its own in the counters. It has the pass's label or, if the pass has several
 * dispatches, "pass/pipeline". */
#ifndef TBDR_COMPUTE_H
#define TBDR_COMPUTE_H

#include "pass.h"

enum {
    TBDR_MAX_WORKGROUP_INVOCATIONS = 256,
    TBDR_MAX_WORKGROUPS = 65535, /* along each axis */
    TBDR_MAX_STORAGE_TEXTURE_SLOTS = 4,
    TBDR_MAX_REGISTERS = 256
};

typedef struct tbdr_compute_pipeline_desc {
    const char *label;
    const tbdr_shader *compute;
    uint32_t workgroup_size[3];      /* invocations along x, y and z [1 each] */
    uint32_t workgroup_memory_bytes; /* a multiple of 4; every workgroup starts with zeros */
    /* How many registers each invocation would need. It is used only to work out occupancy [32]. A
     * shader made from SPIR-V brings its own workgroup size, memory and measured registers. */
    uint32_t registers;
} tbdr_compute_pipeline_desc;

typedef struct tbdr_compute_pass_desc {
    const char *label;
} tbdr_compute_pass_desc;

/* Writes the new handle to *pipeline, or id 0 on failure. */
TBDR_API tbdr_error tbdr_create_compute_pipeline(tbdr_device *device, tbdr_pipeline *pipeline,
                                                 const tbdr_compute_pipeline_desc *desc);

/* Opens a pass. `desc` may be null. If this fails no pass is open. */
TBDR_API tbdr_error tbdr_begin_compute_pass(tbdr_device *device, const tbdr_compute_pass_desc *desc);

/* Runs the pass and closes it, whatever the result. A shader fault stops it: the buffers and textures that
 * the faulting dispatch had written to then read as zero. */
TBDR_API tbdr_error tbdr_end_compute_pass(tbdr_device *device);

/* Binds one level of a single-sampled, uncompressed colour texture of any kind, for vimage_store() and its
 * kin. A dispatch that samples that level too sees it as it was when the dispatch began. Texture id 0 empties
 * the slot. In a render pass it serves fragment shaders from SPIR-V. */
TBDR_API tbdr_error tbdr_set_storage_texture(tbdr_device *device, uint32_t slot, tbdr_texture texture,
                                             uint32_t level);

/* Runs the pipeline over x by y by z workgroups. A zero runs none. */
TBDR_API tbdr_error tbdr_dispatch(tbdr_device *device, uint32_t x, uint32_t y, uint32_t z);

/* The same, with workgroups numbered from `first` and not from zero. */
TBDR_API tbdr_error tbdr_dispatch_from(tbdr_device *device, const uint32_t first[3], const uint32_t count[3]);

/* Takes x, y and z from three 32-bit words of a buffer, which an earlier dispatch may have written. */
TBDR_API tbdr_error tbdr_dispatch_indirect(tbdr_device *device, tbdr_buffer buffer, uint64_t offset_bytes);

#endif
