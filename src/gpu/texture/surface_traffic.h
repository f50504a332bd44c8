/* Logs the traffic of the direct streams on a texture: tile loads and stores, resolves, spills and copies. */
#ifndef TBDR_TEXTURE_SURFACE_TRAFFIC_H
#define TBDR_TEXTURE_SURFACE_TRAFFIC_H

#include "memory/request_log.h"
#include "texture/texture.h"

typedef enum surface_move {
    SURFACE_READ,
    SURFACE_WRITE,           /* raw under the line codec; compression by blocks takes every write */
    SURFACE_WRITE_COMPRESSED /* where the texture is compressible; call it once the host has the texels */
} surface_move;

/* `moved_bytes` is what the caller copied. It is the bill, unless the texture is compressed or cached. */
void log_surface_move(request_log *log, surface s, pixel_rect rect, tbdr_stream stream, surface_move move,
                      uint64_t moved_bytes);

/* What a render pass's store of a rectangle writes to DRAM, with any headers. It begins at a
 * line's corner. */
uint64_t surface_store_bytes(surface s, pixel_rect rect);

/* Logs a transfer of all the image's header bytes. A fast clear is one such write, and nothing else. */
void log_surface_headers(request_log *log, surface s, bool write);

/* Whether some line is still only marked as cleared. The display and the host cannot read such marks. */
bool surface_needs_fill(surface s);

/* Logs the writing of the clear colour to those lines, and takes their marks away. */
void log_surface_fill(request_log *log, surface s);

/* Gives an image the headers that storing all of it would, and logs nothing. It must have headers. */
void surface_compress(surface s);

/* By how many bytes a whole line of the texture shrinks: 0 unless the texture is compressible. */
uint32_t line_saving(const texture *texture, const uint8_t *line);

#endif
