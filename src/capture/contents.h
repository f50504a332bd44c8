/* What a frame needs of its buffers and textures. Each of these is called before the call that it describes,
 * and does nothing for a bad handle. */
#ifndef TBDR_CAPTURE_CONTENTS_H
#define TBDR_CAPTURE_CONTENTS_H

#include "capture/recording.h"

/* ---- buffer_contents.c. A range may reach past the buffer's end. ---- */

void reads_bytes(capture_recorder *r, tbdr_buffer buffer, uint64_t offset_bytes, uint64_t size_bytes);

/* The first may read them and write some, and the second writes them all. */
void changes_bytes(capture_recorder *r, tbdr_buffer buffer, uint64_t offset_bytes, uint64_t size_bytes);
void replaces_bytes(capture_recorder *r, tbdr_buffer buffer, uint64_t offset_bytes, uint64_t size_bytes);

void reads_records(capture_recorder *r, const tbdr_indirect_desc *desc);

/* The buffer's end of a copy to or from a texture. */
void copies_rows(capture_recorder *r, const tbdr_buffer_texels *rows, const tbdr_region *region, bool writes);

void begins_pass(capture_recorder *r);
static inline void ends_pass(capture_recorder *r) { r->in_pass = false; }

/* Call this after every call: it takes note of what the GPU has written. */
void settle_writes(capture_recorder *r);

/* ---- texture_contents.c ---- */

void reads_texture(capture_recorder *r, tbdr_texture texture);
void changes_texture(capture_recorder *r, tbdr_texture texture);

/* A read by the host or the display, before which the GPU may have to finish a fast clear. */
static inline void shows_texture(capture_recorder *r, tbdr_texture texture) { changes_texture(r, texture); }

/* For an L2 that persists. It may write a texture's lines back at any time, which costs and changes the
 * texture's headers, even in a frame that never names it. */
void save_headers(capture_recorder *r, recorded_object *owner);

void begins_render_pass(capture_recorder *r, const tbdr_render_pass_desc *desc);

#endif
