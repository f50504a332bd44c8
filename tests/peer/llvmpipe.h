/* Mesa's llvmpipe through surfaceless EGL: the oracle of the differential test and the benchmark's peer.
 *
 * Both draw upside down, by negating y in the vertex shader. OpenGL's row 0 is then our top row, so pixels,
 * texture rows, sample positions and the fill rule line up, and only the winding is reversed. */
#ifndef TESTS_PEER_LLVMPIPE_H
#define TESTS_PEER_LLVMPIPE_H

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <tbdr/tbdr.h>

/* Makes an OpenGL 4.5 core context current, with depth from 0 to 1, for the rest of the process. `prefix` is
 * where another Mesa is installed, or null for the system's. Returns null, or why it could not. */
const char *llvmpipe_open(const char *prefix, uint32_t threads);

/* Such as "Mesa 22.3.6". */
const char *llvmpipe_version(void);

/* Compiles each stage from a shared head and its own body. On failure it prints the log and returns 0. */
GLuint llvmpipe_program(const char *head, const char *vertex, const char *fragment);

typedef struct llvmpipe_format {
    GLenum internal;
    GLenum layout; /* with `type`: how tbdr packs a texel, but that OpenGL puts stencil in the low byte */
    GLenum type;
} llvmpipe_format;

llvmpipe_format llvmpipe_format_of(tbdr_format format);
GLenum llvmpipe_compare_of(tbdr_compare compare);

/* A sampler object that filters as the descriptor says. */
GLuint llvmpipe_sampler(const tbdr_sampler_desc *desc);

/* Sets the culling, depth, stencil, blending and coverage state of a pipeline. */
void llvmpipe_set_state(const tbdr_render_pipeline_desc *pipeline, uint8_t stencil_reference);

/* OpenGL takes an offset into a buffer as a pointer. */
static inline const void *llvmpipe_offset(uintptr_t offset_bytes) {
    return (const void *)offset_bytes; /* NOLINT(performance-no-int-to-ptr) */
}

/* A 2D attachment, as a texture. */
GLuint llvmpipe_attachment(tbdr_format format, uint32_t width, uint32_t height, uint32_t samples);

#endif
