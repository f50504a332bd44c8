/* llvmpipe's side, written as a careful OpenGL program would be: static buffers, immutable textures, a shader
 * with nothing that the workload does not use, attachments invalidated when done, and no read-back. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "peer/llvmpipe.h"

enum { POSITIONS, ATTRIBUTES, INDICES, BUFFER_COUNT };
enum { COLOR, DEPTH, RESOLVED, ATTACHMENT_COUNT };

typedef struct peer_side {
    side base;
    const workload *work;
    tbdr_render_pipeline_desc state;
    GLuint program, vertex_array, sampler, framebuffer, resolve_framebuffer;
    GLuint buffers[BUFFER_COUNT];
    GLuint attachments[ATTACHMENT_COUNT];
    GLuint textures[];
} peer_side;

/* The flip of y is folded into the matrix. */
static void set_uniforms(const workload *work, const workload_draw *draw) {
    tbdr_matrix flipped = draw->object.clip_from_object;
    for (int column = 0; column < 4; column++) flipped.columns[column][1] *= -1;
    glUniformMatrix4fv(0, 1, GL_FALSE, flipped.columns[0]);
    if (work->stock.shading != TBDR_SHADING_UNLIT)
        glUniformMatrix4fv(1, 1, GL_FALSE, draw->object.normal_from_object.columns[0]);
    if (!work->screen.twin) glUniform4fv(2, 1, draw->base_color);
}

static void draw_frame(side *self) {
    const peer_side *peer = (const peer_side *)self;
    const workload *work = peer->work;
    GLint width = (GLint)work->width, height = (GLint)work->height;
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDepthMask(peer->state.depth.write);
    for (const workload_draw *draw = work->draws; draw < work->draws + work->draw_count; draw++) {
        set_uniforms(work, draw);
        if (work->image_count) glBindTextureUnit(0, peer->textures[draw->image]);
        glDrawElements(GL_TRIANGLES, (GLsizei)draw->index_count, GL_UNSIGNED_INT,
                       llvmpipe_offset(draw->first_index * sizeof(uint32_t)));
    }
    if (work->samples > 1)
        glBlitNamedFramebuffer(peer->framebuffer, peer->resolve_framebuffer, 0, 0, width, height, 0, 0, width,
                               height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    const GLenum unwanted[] = {GL_DEPTH_ATTACHMENT, GL_COLOR_ATTACHMENT0};
    glInvalidateFramebuffer(GL_FRAMEBUFFER, work->samples > 1 ? 2 : 1, unwanted);
    glFinish();
}

static void read_picture(side *self, uint8_t *rgba) {
    const peer_side *peer = (const peer_side *)self;
    const workload *work = peer->work;
    glGetTextureImage(peer->attachments[work->samples > 1 ? RESOLVED : COLOR], 0, GL_RGBA, GL_UNSIGNED_BYTE,
                      (GLsizei)(work->width * work->height * 4), rgba);
    GLenum error = glGetError();
    if (error) bench_fail("OpenGL error 0x%x", error);
}

static void destroy(side *self) {
    peer_side *peer = (peer_side *)self;
    glDeleteProgram(peer->program);
    glDeleteVertexArrays(1, &peer->vertex_array);
    glDeleteSamplers(1, &peer->sampler);
    glDeleteFramebuffers(1, &peer->framebuffer);
    glDeleteFramebuffers(1, &peer->resolve_framebuffer);
    glDeleteBuffers(BUFFER_COUNT, peer->buffers);
    glDeleteTextures(ATTACHMENT_COUNT, peer->attachments);
    glDeleteTextures((GLsizei)peer->work->image_count, peer->textures);
    free(peer);
}

static void bind_attachments(peer_side *peer) {
    const workload *work = peer->work;
    GLuint *textures = peer->attachments;
    textures[COLOR] =
        llvmpipe_attachment(TBDR_FORMAT_RGBA8UNORM_SRGB, work->width, work->height, work->samples);
    textures[DEPTH] = llvmpipe_attachment(TBDR_FORMAT_DEPTH32FLOAT, work->width, work->height, work->samples);
    glCreateFramebuffers(1, &peer->framebuffer);
    glNamedFramebufferTexture(peer->framebuffer, GL_COLOR_ATTACHMENT0, textures[COLOR], 0);
    glNamedFramebufferTexture(peer->framebuffer, GL_DEPTH_ATTACHMENT, textures[DEPTH], 0);
    if (work->samples > 1) {
        textures[RESOLVED] = llvmpipe_attachment(TBDR_FORMAT_RGBA8UNORM_SRGB, work->width, work->height, 1);
        glCreateFramebuffers(1, &peer->resolve_framebuffer);
        glNamedFramebufferTexture(peer->resolve_framebuffer, GL_COLOR_ATTACHMENT0, textures[RESOLVED], 0);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, peer->framebuffer);
    glViewport(0, 0, (GLsizei)work->width, (GLsizei)work->height);
    const float *clear = workload_background;
    glClearColor(clear[0], clear[1], clear[2], clear[3]);
}

static void upload_textures(peer_side *peer) {
    peer->sampler = llvmpipe_sampler(&workload_sampler);
    glBindSampler(0, peer->sampler);
    glCreateTextures(GL_TEXTURE_2D, (GLsizei)peer->work->image_count, peer->textures);
    for (uint32_t i = 0; i < peer->work->image_count; i++) {
        const workload_image *image = &peer->work->images[i];
        GLsizei width = (GLsizei)image->width, height = (GLsizei)image->height, levels = 1;
        while ((width | height) >> levels) levels++;
        glTextureStorage2D(peer->textures[i], levels, GL_SRGB8_ALPHA8, width, height);
        glTextureSubImage2D(peer->textures[i], 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE,
                            image->rgba);
        glGenerateTextureMipmap(peer->textures[i]);
    }
}

static void upload(GLenum target, GLuint buffer, const void *data, size_t count, size_t size_bytes) {
    glBindBuffer(target, buffer);
    glBufferStorage(target, (GLsizeiptr)(count * size_bytes), data, 0);
}

static void add_attribute(GLuint location, GLint components, GLenum type, uint32_t stride, uint32_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, components, type, type != GL_FLOAT, (GLsizei)stride,
                          llvmpipe_offset(offset));
}

static void bind_geometry_and_shaders(peer_side *peer) {
    const workload *work = peer->work;
    bool lit = work->stock.shading != TBDR_SHADING_UNLIT;
    bool colored = work->stock.features & TBDR_STOCK_VERTEX_COLOR;
    bool textured = work->stock.features & TBDR_STOCK_BASE_MAP;
    const tbdr_mesh *mesh = &work->mesh;
    glCreateVertexArrays(1, &peer->vertex_array);
    glBindVertexArray(peer->vertex_array);
    glCreateBuffers(BUFFER_COUNT, peer->buffers);
    upload(GL_ELEMENT_ARRAY_BUFFER, peer->buffers[INDICES], mesh->indices, mesh->index_count,
           sizeof(uint32_t));
    upload(GL_ARRAY_BUFFER, peer->buffers[POSITIONS], work->positions, mesh->vertex_count,
           sizeof(tbdr_float3));
    add_attribute(0, 3, GL_FLOAT, sizeof(tbdr_float3), 0);
    upload(GL_ARRAY_BUFFER, peer->buffers[ATTRIBUTES], work->attributes, mesh->vertex_count,
           work->stride_bytes);
    if (lit) add_attribute(1, 3, GL_FLOAT, work->stride_bytes, 0);
    if (colored) add_attribute(2, 4, GL_UNSIGNED_SHORT, work->stride_bytes, work->color_offset_bytes);
    if (textured) add_attribute(4, 2, GL_FLOAT, work->stride_bytes, work->uv_offset_bytes);

    char *const vertex = workload_glsl(work, TBDR_STAGE_VERTEX);
    char *const fragment = workload_glsl(work, TBDR_STAGE_FRAGMENT);
    peer->program = llvmpipe_program("", vertex, fragment);
    free(vertex);
    free(fragment);
    if (!peer->program) bench_fail("llvmpipe refused the shaders");
    glUseProgram(peer->program);
}

side *llvmpipe_side(const workload *work) {
    peer_side *peer = bench_allocate(1, sizeof *peer + work->image_count * sizeof *peer->textures);
    peer->base = (side){draw_frame, read_picture, destroy};
    peer->work = work;
    peer->state = workload_pipeline(work);
    upload_textures(peer);
    bind_attachments(peer);
    bind_geometry_and_shaders(peer);
    llvmpipe_set_state(&peer->state, 0);
    return &peer->base;
}
