/* A clear in the middle of a pass. It is an ordinary draw of two triangles that fill its viewport, with a
 * pipeline that is made here, and so it costs what a draw costs. */
#include "api/commands.h"
#include "tile/tile_memory.h"

enum { CORNERS = 4, COLOR_BYTES = 4 * sizeof(float) };

/* ---- Its shaders, which only copy constants, and so issue no instructions ---- */

static void place_corners(const shader_program *program, shader_core *core, uint32_t first, uint32_t end) {
    (void)program;
    tbdr_run *const run = &core->run;
    for (uint32_t lane = first * TBDR_LANES; lane < end * TBDR_LANES; lane++) {
        const int32_t corner = bits_of_float(run->inputs[TBDR_ROW_VERTEX_INDEX][lane]);
        const float position[4] = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, 0, 1};
        for (uint32_t c = 0; c < 4; c++) run->outputs[TBDR_ROW_POSITION + c][lane] = position[c];
    }
}

/* The colour is all of uniform slot 0. */
static void give_color(const shader_program *program, shader_core *core, uint32_t first, uint32_t end) {
    (void)program;
    tbdr_run *const run = &core->run;
    int32_t color[4];
    memcpy(color, run->uniforms[0].bytes, sizeof color);
    run->uniform_reads.slots |= 1;
    run->uniform_reads.units[0][0] |= 1;
    FOR_EACH_BIT (row, run->outputs_wanted.low)
        for (size_t group = first; group < end; group++)
            i32x8_store(&run->outputs[row][group * TBDR_LANES], i32x8_splat(color[row % 4]));
}

static void make_pipeline(render_pipeline *pipeline, const tbdr_clear_desc *clear) {
    tbdr_render_pipeline_desc desc = {.label = "clear", .topology = TBDR_TRIANGLE_STRIP};
    for (uint32_t slot = 0; slot < TBDR_MAX_COLOR_ATTACHMENTS; slot++)
        desc.colors[slot].write_mask = slot == clear->color_slot ? TBDR_WRITE_ALL : TBDR_WRITE_NONE;
    if (clear->aspects & TBDR_ASPECT_DEPTH)
        desc.depth = (tbdr_depth_state){.compare = TBDR_COMPARE_ALWAYS, .write = true};
    if (clear->aspects & TBDR_ASPECT_STENCIL)
        desc.stencil.front.pass = desc.stencil.back.pass = TBDR_STENCIL_REPLACE;
    render_pipeline_init(pipeline, &desc);
    pipeline->vertex = (shader_program){.run = place_corners, .name = "clear", .stage = TBDR_STAGE_VERTEX};
    if (clear->aspects & TBDR_ASPECT_COLOR)
        pipeline->fragment =
            (shader_program){.run = give_color, .name = "clear", .stage = TBDR_STAGE_FRAGMENT};
}

/* ---- Checking it ---- */

/* The attachment that has one aspect, and the bits of its texels that hold that. */
typedef struct aspect_place {
    uint32_t slot;
    uint32_t bits;
} aspect_place;

static aspect_place place_of_aspect(const render_pass *pass, const tbdr_clear_desc *clear, uint32_t aspect) {
    const texture *const depth = pass->attachments[DEPTH_SLOT].surface.texture;
    const bool packed = depth && depth->format->info.stencil;
    if (aspect == TBDR_ASPECT_COLOR) return (aspect_place){clear->color_slot, UINT32_MAX};
    if (aspect == TBDR_ASPECT_DEPTH) return (aspect_place){DEPTH_SLOT, packed ? DEPTH24_BITS : UINT32_MAX};
    return packed ? (aspect_place){DEPTH_SLOT, ~(uint32_t)DEPTH24_BITS}
                  : (aspect_place){STENCIL_SLOT, UINT32_MAX};
}

static tbdr_error check_aspects(tbdr_device *device, const tbdr_clear_desc *clear) {
    static const char *const names[] = {"colour", "depth", "stencil"};
    const render_pass *const pass = &device->recorder.pass;
    const subject who = pass_subject(device);
    if (clear->aspects == 0 || clear->aspects >> COUNT_OF(names) != 0)
        return refuse(device, who, TBDR_ERROR_BAD_ENUM,
                      "a clear has aspects 0x%x; give it at least one, by the TBDR_ASPECT_ names",
                      clear->aspects);
    if ((clear->aspects & TBDR_ASPECT_COLOR) && clear->color_slot >= TBDR_MAX_COLOR_ATTACHMENTS)
        return refuse(device, who, TBDR_ERROR_LIMIT, "a clear names colour slot %u; use one below %d",
                      clear->color_slot, TBDR_MAX_COLOR_ATTACHMENTS);
    FOR_EACH_BIT (bit, clear->aspects) {
        const pass_attachment *const attachment =
            &pass->attachments[place_of_aspect(pass, clear, 1u << bit).slot];
        if (!attachment->surface.texture)
            return refuse(device, who, TBDR_ERROR_NO_ATTACHMENT,
                          "a clear names a %s attachment that the pass lacks; add it, or drop that aspect",
                          names[bit]);
        if (attachment->read_only)
            return refuse(device, who, TBDR_ERROR_READ_ONLY,
                          "a clear writes %s, but attachment \"%s\" is read-only; drop one of the two",
                          names[bit], attachment->surface.texture->desc.label);
    }
    return TBDR_OK;
}

static tbdr_error check_clear(tbdr_device *device, const tbdr_clear_desc *clear, pixel_rect rect) {
    const pixel_rect area = device->recorder.pass.area;
    const subject who = pass_subject(device);
    RETURN_IF_ERROR(check_aspects(device, clear));
    if (rect.x < area.x || (uint64_t)rect.x + rect.width > area.x + area.width || rect.y < area.y ||
        (uint64_t)rect.y + rect.height > area.y + area.height)
        return refuse(device, who, TBDR_ERROR_OUT_OF_RANGE,
                      "a clear is %ux%u at %u,%u, which reaches outside the render area of %ux%u at %u,%u; "
                      "make it smaller",
                      rect.width, rect.height, rect.x, rect.y, area.width, area.height, area.x, area.y);
    if ((clear->aspects & TBDR_ASPECT_COLOR) && !is_finite_color(clear->value.color))
        return refuse(device, who, TBDR_ERROR_BAD_VALUE,
                      "a clear's colour is not finite; give it four numbers");
    if ((clear->aspects & TBDR_ASPECT_DEPTH) && !(clear->value.depth >= 0 && clear->value.depth <= 1))
        return refuse(device, who, TBDR_ERROR_BAD_VALUE, "a clear's depth is %g; use one from 0 to 1",
                      (double)clear->value.depth);
    return TBDR_OK;
}

/* ---- Drawing it ---- */

/* A shader gives an integer format integers, so the colour is read back from the texel that it should
 * make. */
static tbdr_error bind_color(tbdr_device *device, const tbdr_clear_desc *clear) {
    const texture *const t = device->recorder.pass.attachments[clear->color_slot].surface.texture;
    const tbdr_clear_value *const value = &clear->value;
    if (!t->format->info.integer)
        return tbdr_set_uniforms(
            device, 0, clears_by_bits(value->integers) ? (const void *)value->integers : value->color,
            COLOR_BYTES);
    uint32_t texel[4], integers[4];
    i32x8x4 words;
    f32x8x4 color;
    texel_of_clear(t->desc.format, value->color, value->integers, texel);
    for (uint32_t word = 0; word < 4; word++) words.v[word] = i32x8_splat((int32_t)texel[word]);
    texels_decode(t->desc.format, &words, &color);
    for (uint32_t c = 0; c < 4; c++) integers[c] = (uint32_t)((i32x8)color.v[c])[0];
    return tbdr_set_uniforms(device, 0, integers, COLOR_BYTES);
}

/* It changes the recorder's state as any program would. With a depth range of no length, every sample gets
 * exactly that depth. */
static tbdr_error draw_clear(tbdr_device *device, const tbdr_clear_desc *clear, pixel_rect rect) {
    recorder *const r = &device->recorder;
    pipeline_object *const pipeline = recorder_keep(device, NULL, sizeof *pipeline);
    if (!pipeline) return refuse_memory(device, pass_subject(device));
    make_pipeline(&pipeline->render, clear);
    r->pipeline = pipeline;
    *change_state(device) =
        (dynamic_state){.viewport_origin = {(float)rect.x, (float)rect.y},
                        .viewport_size = {(float)rect.width, (float)rect.height},
                        .scissor = rect,
                        .stencil_references = {clear->value.stencil, clear->value.stencil}};
    if (clear->aspects & TBDR_ASPECT_DEPTH)
        set_depth_range(&r->dynamic, clear->value.depth, clear->value.depth);
    if (clear->aspects & TBDR_ASPECT_COLOR) RETURN_IF_ERROR(bind_color(device, clear));
    return record_draw(device, "tbdr_clear_rect", (draw){.instance_count = 1}, CORNERS);
}

/* What is wholly cleared before anything else is drawn need not have been loaded. */
static void note_clear(recorder *r, const tbdr_clear_desc *clear, pixel_rect rect) {
    if (++r->pass.clear_count != r->draws.count || !rects_are_equal(rect, r->pass.area)) return;
    FOR_EACH_BIT (bit, clear->aspects) {
        const aspect_place place = place_of_aspect(&r->pass, clear, 1u << bit);
        r->pass.attachments[place.slot].wiped_bits |= place.bits;
    }
}

static tbdr_error clear_rect(tbdr_device *device, const tbdr_clear_desc *clear) {
    RETURN_IF_ERROR(require_open_pass(device, IN_RENDER_PASS, "tbdr_clear_rect"));
    if (!clear) return refuse_null(device, "tbdr_clear_rect");
    const pixel_rect rect = {clear->rect.x, clear->rect.y, clear->rect.width, clear->rect.height};
    RETURN_IF_ERROR(check_clear(device, clear, rect));
    if (rect.width == 0 || rect.height == 0) return TBDR_OK;

    recorder *const r = &device->recorder;
    const pipeline_object *const pipeline = r->pipeline;
    const dynamic_state dynamic = r->dynamic;
    const buffer_view uniforms = r->uniforms.slots[0];
    const uniform_bindings *const uniforms_snapshot = r->bindings_snapshot.uniforms;
    const float_environment environment = float_environment_enter();
    const tbdr_error error = draw_clear(device, clear, rect);
    float_environment_leave(&environment);
    r->pipeline = pipeline;
    *change_state(device) = dynamic;
    r->uniforms.slots[0] = uniforms;
    r->bindings_snapshot.uniforms = uniforms_snapshot;
    if (!error) note_clear(r, clear, rect);
    return error;
}

tbdr_error tbdr_clear_rect(tbdr_device *device, const tbdr_clear_desc *desc) {
    return command_result(device, clear_rect(device, desc));
}
