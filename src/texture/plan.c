#include "texture/plan.h"

void place_on_cube(sample_point *point, sample_mode mode, const texture_binding *binding,
                   const tbdr_texture_request *request) {
    f32x8 direction[3];
    memcpy(direction, request->coordinates, sizeof direction);
    cube_point on_face;
    cube_project(direction, true, &on_face);
    choose_level(point, mode, binding, request, on_face.u, on_face.v);
    cube_project(direction, false, &on_face);
    point->position[0] = f32x8_clamp(on_face.u, 0, 1);
    point->position[1] = f32x8_clamp(on_face.v, 0, 1);
    point->layer = on_face.face;
}

static void set_cube_taps(level_taps *taps, const texture *t, const lane_images *first_face,
                          const i32x8 *faces, const tap_pair *x, const tap_pair *y) {
    taps->fraction[0] = x->fraction;
    taps->fraction[1] = y->fraction;
    taps->lines.mapped = false;
    for (uint32_t tap = 0; tap < 4; tap++) {
        i32x8 column = x->at[tap % 2], row = y->at[tap / 2], face = *faces;
        cube_wrap_taps(&first_face->size[0], &column, &row, &face);
        lane_images images = *first_face;
        images_move_to_layer(&images, face);
        i32x8_store(taps->index[tap], texel_index(&images, column, row));
        taps->lines.by_tap[tap] = texel_line(t, &images, column, row);
    }
}

void find_taps_by_lane(level_taps *taps, sample_mode mode, const texture_binding *binding,
                       const sample_point *point, uint32_t round_up, bool by_quad) {
    const texture *const t = binding->texture;
    const texture_level *const levels = &t->levels[binding->first_level];
    const i32x8 level = (point->level + (int32_t)round_up) >> FRACTION_BITS;
    lane_images images = by_quad ? images_by_quad(&levels[level[0]], &levels[level[QUAD_LANES]])
                                 : images_by_lane(levels, level);
    tap_pair x = find_taps(point, mode, &images, 0), y = find_taps(point, mode, &images, 1);
    taps->adjacent = false;
    if (t->desc.kind == TBDR_TEXTURE_CUBE) {
        set_cube_taps(taps, t, &images, &point->layer, &x, &y);
        return;
    }
    if (mode.layered) images_move_to_layer(&images, point->layer);
    wrap_taps(&x, images.size[0], mode.address[0]);
    wrap_taps(&y, images.size[1], mode.address[1]);
    set_flat_taps(taps, t, &images, &x, &y, by_quad);
}
