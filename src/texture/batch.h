/* A host shortcut: serves the samples of several groups together.
 *
 * Much of a sample's work is done once for each quad: its level, its image, the lines that it touches. A
 * group has only two quads, so four groups are turned on their side, to give vectors with one quad in each
 * lane and one of its pixels in each vector. And since all the taps are found before any is read, the host
 * can fetch them in the meantime. The results and the bill are those of sampler.c. */
#ifndef TBDR_TEXTURE_BATCH_H
#define TBDR_TEXTURE_BATCH_H

#include "texture/sampler.h"

enum { BATCH_GROUPS = 8 };

/* Takes up to BATCH_GROUPS samples that differ only in their lanes and operands. The rest of the
 * BATCH_GROUPS places repeat the last. Returns why they cannot be served, or null. */
const char *serve_batch(texture_unit *unit, const texture_binding *binding,
                        tbdr_texture_request *const *requests, uint32_t count);

#endif
