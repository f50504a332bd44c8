/* Logs the traffic of the direct streams on a texture: tile loads and stores, resolves, spills and copies. */
#ifndef TBDR_TEXTURE_SURFACE_TRAFFIC_H
#define TBDR_TEXTURE_SURFACE_TRAFFIC_H

#include "texture/texture.h"

typedef enum surface_move {
    SURFACE_READ,
    SURFACE_WRITE,
    SURFACE_WRITE_COMPRESSED /* where the texture is compressible; call it once the host has the texels */
} surface_move;

/* `moved_bytes` is what the caller copied. It is the bill, unless lines are compressed or cached. */
void log_surface_move(request_log *log, surface s, pixel_rect rect, tbdr_stream stream, surface_move move,
                      uint64_t moved_bytes);

/* By how many bytes a whole line of the texture shrinks: 0 unless the texture is compressible. */
uint32_t line_saving(const texture *texture, const uint8_t *line);

#endif
