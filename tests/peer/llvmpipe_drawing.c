#include "llvmpipe_drawing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/texel_reference.h"

/* ---- Shaders: support/drawing_shaders.c in GLSL ---- */

static const char VERTEX[] =
    "layout(location = 0) in vec4 position;\n"
    "layout(location = 1) in vec4 vertex_color;\n"
    "layout(location = 2) in vec4 vertex_uv;\n"
    "layout(location = 3) in vec2 shift;\n"
    "layout(location = 0) uniform bool halve;\n"
    "INTERPOLATION out vec4 color;\n"
    "out vec4 uv;\n"
    "vec2 rounded(vec2 pair) { return halve ? unpackHalf2x16(packHalf2x16(pair)) : pair; }\n"
    "void main() {\n"
    "    gl_Position = vec4(position.xy + shift * position.w, position.zw) * vec4(1, -1, 1, 1);\n"
    "    color = vec4(rounded(vertex_color.rg), rounded(vertex_color.ba));\n"
    "    uv = vertex_uv;\n"
    "}\n";

static const char *const FRAGMENT_BODIES[SHADING_COUNT] = {
    [SHADING_COLOR] = "c = color;",
    [SHADING_NONE] = "c = vec4(0);",
    [SHADING_DISCARD] = "c = color; if (uv.x < uv.y) discard;",
    [SHADING_DEPTH] = "c = color; gl_FragDepth = uv.z;",
    [SHADING_BUILT_INS] = "c = gl_FragCoord * vec4(1 / 128.0, 1 / 128.0, 1, gl_FrontFacing ? 1 : 0.5);",
    [SHADING_DERIVATIVES] = "c = 0.5 + 4 * vec4(dFdxCoarse(uv.xy), dFdyCoarse(uv.xy));",
    [SHADING_INTEGER] = "c = 16 * color;",
    [SHADING_SAMPLE] = "c = texture(map, COORDINATES(uv));",
    [SHADING_LEVEL] = "c = textureLod(map, COORDINATES(uv), level);",
    [SHADING_LOAD] = "c = texelFetch(map, COORDINATES(ivec3(floor(uv.xyz))), int(level));",
    [SHADING_COMPARE] = "c = vec4(texture(shadow_map, uv.xyz));",
};

/* Linking is slow, so programs are kept for the life of the context. */
static GLuint program_for(const drawing *plan, const drawing_draw *draw) {
    static const char *const samplers[] = {"sampler2D", "sampler2DArray", "samplerCube"};
    static GLuint programs[SHADING_COUNT][3][2];
    tbdr_texture_kind kind = draw->shading >= SHADING_SAMPLE ? plan->texture.kind : TBDR_TEXTURE_2D;
    bool flat = draw->state.varyings[0].flat;
    GLuint *program = &programs[draw->shading][kind][flat];
    if (*program) return *program;
    char head[128], fragment[1024];
    snprintf(head, sizeof head, "#define INTERPOLATION %s\n#define COORDINATES(a) a.%s\n",
             flat ? "flat" : "smooth", kind == TBDR_TEXTURE_2D ? "xy" : "xyz");
    snprintf(fragment, sizeof fragment,
             "#define RESULT %s\n"
             "INTERPOLATION in vec4 color; in vec4 uv; out RESULT results[8];\n"
             "uniform float level; uniform %s map; uniform sampler2DShadow shadow_map;\n"
             "void main() {\n"
             "    vec4 c; %s\n"
             "    for (int n = 0; n < 8; n++, c = c.yzwx) results[n] = RESULT(c);\n"
             "}\n",
             draw->shading == SHADING_INTEGER ? "uvec4" : "vec4", samplers[kind],
             FRAGMENT_BODIES[draw->shading]);
    *program = llvmpipe_program(head, VERTEX, fragment);
    assert_int_not_equal(*program, 0);
    return *program;
}

/* ---- Textures and attachments ---- */

/* OpenGL packs depth above stencil, and we pack stencil above depth. */
static void rotate_words(void *words, size_t count, unsigned left_bits) {
    for (uint32_t *word = words; count > 0; count--, word++)
        *word = *word << left_bits | *word >> (32 - left_bits);
}

static void upload_level(GLuint texture, const tbdr_texture_desc *desc, GLint level, const uint8_t *texels) {
    llvmpipe_format format = llvmpipe_format_of(desc->format);
    GLsizei width = (GLsizei)test_level_size(desc->width, (uint32_t)level), layers = (GLsizei)desc->layers;
    GLsizei height = (GLsizei)test_level_size(desc->height, (uint32_t)level);
    size_t size_bytes = desc->layers * drawing_layer_bytes(desc, (uint32_t)level);
    void *data = memcpy(test_allocate(size_bytes, 1), texels, size_bytes);
    if (desc->format == TBDR_FORMAT_DEPTH24PLUS_STENCIL8) rotate_words(data, size_bytes / 4, 8);
    bool plain = desc->kind == TBDR_TEXTURE_2D;
    if (format.type && plain)
        glTextureSubImage2D(texture, level, 0, 0, width, height, format.layout, format.type, data);
    else if (format.type)
        glTextureSubImage3D(texture, level, 0, 0, 0, width, height, layers, format.layout, format.type, data);
    else if (plain)
        glCompressedTextureSubImage2D(texture, level, 0, 0, width, height, format.internal,
                                      (GLsizei)size_bytes, data);
    else
        glCompressedTextureSubImage3D(texture, level, 0, 0, 0, width, height, layers, format.internal,
                                      (GLsizei)size_bytes, data);
    free(data);
}

static GLuint upload_texture(const drawing *plan) {
    static const GLenum targets[] = {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP};
    const tbdr_texture_desc *desc = &plan->texture;
    GLenum internal = llvmpipe_format_of(desc->format).internal;
    GLsizei levels = (GLsizei)desc->levels, width = (GLsizei)desc->width, height = (GLsizei)desc->height;
    GLuint texture;
    glCreateTextures(targets[desc->kind], 1, &texture);
    if (desc->kind == TBDR_TEXTURE_ARRAY)
        glTextureStorage3D(texture, levels, internal, width, height, (GLsizei)desc->layers);
    else
        glTextureStorage2D(texture, levels, internal, width, height);
    const uint8_t *texels = plan->texels;
    for (GLint level = 0; level < levels; level++) {
        upload_level(texture, desc, level, texels);
        texels += desc->layers * drawing_layer_bytes(desc, (uint32_t)level);
    }
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    return texture;
}

static void create_attachments(const drawing *plan, GLuint textures[DRAWING_IMAGES]) {
    GLenum slots[TBDR_MAX_COLOR_ATTACHMENTS];
    for (uint32_t i = 0; i < plan->color_count; i++) {
        slots[i] = GL_COLOR_ATTACHMENT0 + i;
        textures[i] = llvmpipe_attachment(plan->color_formats[i], plan->width, plan->height, plan->samples);
        glFramebufferTexture(GL_FRAMEBUFFER, slots[i], textures[i], 0);
    }
    glDrawBuffers((GLsizei)plan->color_count, slots);
    if (plan->has_depth) {
        bool stencil = tbdr_get_format_info(plan->depth_format)->stencil;
        textures[DRAWING_DEPTH] =
            llvmpipe_attachment(plan->depth_format, plan->width, plan->height, plan->samples);
        glFramebufferTexture(GL_FRAMEBUFFER, stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT,
                             textures[DRAWING_DEPTH], 0);
    }
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    llvmpipe_set_state(&(tbdr_render_pipeline_desc){.depth.write = true}, 0);
    glDisable(GL_SCISSOR_TEST);
    glClearColor(plan->clear[0], plan->clear[1], plan->clear[2], plan->clear[3]);
    glClearDepthf(plan->depth_clear);
    glClearStencil(plan->stencil_clear);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

/* ---- Draws ---- */

static void set_attributes(const drawing_draw *draw, const GLuint buffers[2]) {
    static const GLenum packed_types[] = {GL_HALF_FLOAT, GL_UNSIGNED_BYTE, GL_BYTE, GL_UNSIGNED_SHORT,
                                          GL_SHORT};
    const GLsizei stride = sizeof(drawing_vertex);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)draw->vertex_count * stride, draw->vertices, GL_STATIC_DRAW);
    for (GLuint i = 0; i < 3; i++)
        glVertexAttribPointer(i, 4, GL_FLOAT, GL_FALSE, stride, llvmpipe_offset(i * sizeof(float[4])));
    if (draw->packed_format) {
        uint32_t row = draw->packed_format - TBDR_VERTEX_FLOAT16X2; /* each type has 2 components, then 4 */
        glVertexAttribPointer(1, row % 2 ? 4 : 2, packed_types[row / 2], GL_TRUE, stride,
                              llvmpipe_offset(offsetof(drawing_vertex, packed)));
    }
    glBindBuffer(GL_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ARRAY_BUFFER, sizeof draw->instance_shift, draw->instance_shift, GL_STATIC_DRAW);
    glVertexAttribPointer(3, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glVertexAttribDivisor(3, 1);
    for (GLuint i = 0; i < 4; i++) glEnableVertexAttribArray(i);
}

static void set_state(const drawing *plan, const drawing_draw *draw) {
    tbdr_render_pipeline_desc state = draw->state;
    for (int i = 0; i < TBDR_MAX_COLOR_ATTACHMENTS && draw->shading == SHADING_NONE; i++)
        state.colors[i].write_mask = TBDR_WRITE_NONE;
    llvmpipe_set_state(&state, draw->stencil_reference);
    float view[6];
    uint32_t scissor[4];
    drawing_rectangles(plan, draw, view, scissor);
    glViewportIndexedfv(0, view);
    glDepthRangef(view[4], view[5]);
    glEnable(GL_SCISSOR_TEST);
    glScissor((GLint)scissor[0], (GLint)scissor[1], (GLsizei)scissor[2], (GLsizei)scissor[3]);
    const float *constant = draw->blend_constant;
    glBlendColor(constant[0], constant[1], constant[2], constant[3]);
    GLuint program = program_for(plan, draw);
    glUseProgram(program);
    glUniform1i(0, draw->state.varyings[0].half);
    glUniform1f(glGetUniformLocation(program, "level"), draw->level);
}

static void submit(const drawing_draw *draw, GLuint index_buffer) {
    static const GLenum modes[] = {GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_LINES, GL_LINE_STRIP, GL_POINTS};
    GLenum mode = modes[draw->state.topology];
    GLsizei instances = 1 + (GLsizei)draw->extra_instances;
    if (!draw->indices) {
        glDrawArraysInstanced(mode, (GLint)draw->first, (GLsizei)(draw->vertex_count - draw->first),
                              instances);
        return;
    }
    size_t size_bytes;
    void *indices = drawing_pack_indices(draw, &size_bytes);
    bool narrow = draw->index_format == TBDR_INDEX_UINT16;
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)size_bytes, indices, GL_STATIC_DRAW);
    free(indices);
    glDrawElementsInstancedBaseVertex(
        mode, (GLsizei)(draw->index_count - draw->first), narrow ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
        llvmpipe_offset((size_t)draw->first * (narrow ? 2 : 4)), instances, draw->base_vertex);
}

static void run_draw(const drawing *plan, const drawing_draw *draw) {
    GLuint vertex_array, buffers[3], sampler = llvmpipe_sampler(&draw->sampler);
    glCreateVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glCreateBuffers(3, buffers);
    glBindSampler(0, sampler);
    set_attributes(draw, buffers);
    set_state(plan, draw);
    submit(draw, buffers[2]);
    glDeleteBuffers(3, buffers);
    glDeleteVertexArrays(1, &vertex_array);
    glDeleteSamplers(1, &sampler);
}

/* ---- Results ---- */

static test_image read_single_sampled(const drawing *plan, GLuint texture, tbdr_format format) {
    test_image image = test_new_image(plan->width, plan->height, 1);
    size_t pixels = (size_t)plan->width * plan->height,
           texel_bytes = tbdr_get_format_info(format)->block_bytes;
    void *texels = test_allocate(pixels, texel_bytes);
    llvmpipe_format packing = llvmpipe_format_of(format);
    glGetTextureImage(texture, 0, packing.layout, packing.type, (GLsizei)(pixels * texel_bytes), texels);
    if (format == TBDR_FORMAT_DEPTH24PLUS_STENCIL8) rotate_words(texels, pixels, 24);
    assert_int_equal(tbdr_decode_texels(format, texels, pixels, image.rgba), TBDR_OK);
    free(texels);
    return image;
}

/* OpenGL cannot read samples back, so a shader lays them out one image under another, as floats. */
static test_image read_samples(const drawing *plan, GLuint texture, tbdr_format format) {
    static GLuint program;
    if (!program)
        program = llvmpipe_program(
            "", "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }",
            "layout(binding = 0) uniform sampler2DMS map; layout(binding = 1) uniform usampler2DMS "
            "stencil_map;\n"
            "layout(location = 0) uniform ivec2 aspects; out vec4 result;\n"
            "void main() {\n"
            "    int height = textureSize(map).y, index = int(gl_FragCoord.y) / height;\n"
            "    ivec2 at = ivec2(gl_FragCoord.xy) - ivec2(0, index * height);\n"
            "    result = texelFetch(map, at, index);\n"
            "    if (aspects.x > 0) result = vec4(result.r, 0, 0, 1);\n"
            "    if (aspects.y > 0) result.g = texelFetch(stencil_map, at, index).r;\n"
            "}\n");
    const tbdr_format_info *info = tbdr_get_format_info(format);
    GLuint vertex_array, framebuffer, view = 0;
    GLuint target =
        llvmpipe_attachment(TBDR_FORMAT_RGBA32FLOAT, plan->width, plan->height * plan->samples, 1);
    /* A second view gives the stencil; or the codes of sRGB, which llvmpipe would decode only roughly. */
    if (info->stencil || info->srgb) {
        glGenTextures(1, &view);
        glTextureView(view, GL_TEXTURE_2D_MULTISAMPLE, texture, info->srgb ? GL_RGBA8 : GL_DEPTH24_STENCIL8,
                      0, 1, 0, 1);
        glTextureParameteri(view, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    }
    glCreateFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, 0);
    glCreateVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glBindTextureUnit(0, info->srgb ? view : texture);
    glBindTextureUnit(1, info->stencil ? view : 0);
    glBindSamplers(0, 2, NULL);
    glViewport(0, 0, (GLsizei)plan->width, (GLsizei)(plan->height * plan->samples));
    glUseProgram(program);
    glUniform2i(0, info->depth, info->stencil);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    test_image image = test_new_image(plan->width, plan->height, plan->samples);
    glGetTextureImage(target, 0, GL_RGBA, GL_FLOAT,
                      (GLsizei)(16 * plan->width * plan->height * plan->samples), image.rgba);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteVertexArrays(1, &vertex_array);
    glDeleteTextures(2, (const GLuint[]){target, view});
    for (size_t i = 0; info->srgb && i < 4 * (size_t)plan->width * plan->height * plan->samples; i++)
        if (i % 4 < 3) image.rgba[i] = (float)reference_srgb_to_linear(image.rgba[i]);
    return image;
}

static GLuint resolve(const drawing *plan, GLuint from) {
    GLuint to, texture = llvmpipe_attachment(plan->color_formats[0], plan->width, plan->height, 1);
    GLint width = (GLint)plan->width, height = (GLint)plan->height;
    glCreateFramebuffers(1, &to);
    glNamedFramebufferTexture(to, GL_COLOR_ATTACHMENT0, texture, 0);
    glBlitNamedFramebuffer(from, to, 0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                           GL_NEAREST);
    glDeleteFramebuffers(1, &to);
    return texture;
}

drawing_result llvmpipe_render(const drawing *plan) {
    GLuint framebuffer, attachments[DRAWING_IMAGES] = {0};
    GLuint texture = plan->texture.width ? upload_texture(plan) : 0;
    glCreateFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    create_attachments(plan, attachments);
    glBindTextureUnit(0, texture);
    for (uint32_t i = 0; i < plan->draw_count; i++) run_draw(plan, &plan->draws[i]);

    llvmpipe_set_state(&(tbdr_render_pipeline_desc){0}, 0);
    glDisable(GL_SCISSOR_TEST);
    if (plan->samples > 1) attachments[DRAWING_RESOLVED] = resolve(plan, framebuffer);
    drawing_result result = {0};
    for (int i = 0; i < DRAWING_IMAGES; i++) {
        if (!attachments[i]) continue;
        bool single = plan->samples == 1 || i == DRAWING_RESOLVED;
        result.images[0][i] = (single ? read_single_sampled : read_samples)(plan, attachments[i],
                                                                            drawing_image_format(plan, i));
    }
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(DRAWING_IMAGES, attachments);
    glDeleteTextures(1, &texture);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return result;
}
