/* Draws a drawing with llvmpipe, in the context that llvmpipe_open() made. */
#ifndef TESTS_PEER_LLVMPIPE_DRAWING_H
#define TESTS_PEER_LLVMPIPE_DRAWING_H

#include "peer/llvmpipe.h"
#include "support/drawing.h"

/* The result has no counters. The drawing has one view, no transient and no tile read. */
drawing_result llvmpipe_render(const drawing *plan);

#endif
