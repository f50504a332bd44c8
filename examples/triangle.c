/* A first program: draws a triangle, saves it as triangle.png, and prints the bytes that it cost. */
#include <inttypes.h>
#include <stdio.h>

#include <tbdr/app.h>
#include <tbdr/shader.h>

TBDR_STATIC_VERTEX_SHADER(corner) {
    vout_position(vvec4(vattribute(vvec2, 0), 0.0f, 1.0f));
    vout_varying(0, vattribute(vvec3, 1));
}

TBDR_STATIC_FRAGMENT_SHADER(paint) { vout_color(0, vvec4(vvarying(vvec3, 0), 1.0f)); }

int main(void) {
    static const float corners[3][5] = {{0, 0.8f, 1, 0, 0}, {-0.8f, -0.8f, 0, 1, 0}, {0.8f, -0.8f, 0, 0, 1}};
    tbdr_device *device;
    if (tbdr_create_device(&device, NULL) != TBDR_OK) return 1;

    tbdr_buffer vertices;
    tbdr_texture color;
    tbdr_pipeline pipeline;
    tbdr_create_buffer(device, &vertices, &(tbdr_buffer_desc){.data = corners, .size_bytes = sizeof corners});
    tbdr_create_texture(device, &color,
                        &(tbdr_texture_desc){"color", 640, 480, .format = TBDR_FORMAT_RGBA8UNORM_SRGB});
    tbdr_render_pipeline_desc pipeline_desc = {
        .vertex = &corner,
        .fragment = &paint,
        .attributes = {{.format = TBDR_VERTEX_FLOAT32X2},
                       {.format = TBDR_VERTEX_FLOAT32X3, .offset_bytes = 8}},
        .varyings = {{.components = 3}},
    };
    tbdr_create_render_pipeline(device, &pipeline, &pipeline_desc);

    tbdr_color_attachment target = {.texture = color, .load = TBDR_LOAD_CLEAR, .store = TBDR_STORE_STORE};
    tbdr_begin_render_pass(device, &(tbdr_render_pass_desc){.label = "main", .colors[0] = target});
    tbdr_set_pipeline(device, pipeline);
    tbdr_set_vertex_buffer(device, 0, vertices, 0);
    tbdr_draw(device, 3, 1, 0, 0);
    tbdr_end_render_pass(device);

    /* The device keeps the first error, so one check covers every call. */
    bool drawn = tbdr_first_error(device) == TBDR_OK;
    if (!drawn) fprintf(stderr, "%s\n", tbdr_error_message(device));
    bool saved = drawn && tbdr_save_png(device, color, "triangle.png");
    tbdr_traffic bill = tbdr_get_frame_stats(device)->dram.streams[TBDR_STREAM_ATTACHMENT];
    printf("attachments: %" PRIu64 " bytes read, %" PRIu64 " written\n", bill.read_bytes, bill.write_bytes);
    tbdr_destroy_device(device);
    return saved ? 0 : 1;
}
