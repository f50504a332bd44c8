/* Clipping, and the rectangles that stand for lines and points. All of these make new vertices. */
#ifndef TBDR_GEOMETRY_CLIP_H
#define TBDR_GEOMETRY_CLIP_H

#include "geometry/cull.h"

/* What the clip and cull distances that a shader gave its vertices do to a primitive. */
typedef enum distance_verdict { DISTANCES_KEEP, DISTANCES_CUT, DISTANCES_DROP } distance_verdict;
distance_verdict judge_distances(const culling *work, uint32_t primitive);

/* Cuts a triangle at the near and far planes, the guard band and its clip distances, and keeps what is left.
 * Returns the counter of its fate. */
tbdr_counter clip_triangle(const culling *work, uint32_t primitive);

/* Keeps it as two triangles. Returns whether either meets a tile. */
bool expand_line_or_point(const culling *work, uint32_t primitive, bool is_point);

/* Keeps a triangle's edges as lines, or its corners as points, unless it faces away. Returns its fate. */
tbdr_counter outline_triangle(const culling *work, uint32_t primitive);

#endif
