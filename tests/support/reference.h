/* A small, slow rasteriser that shares no code or method with the device's: no tiles, no clipper, no
 * stepping. It asks of every sample and every primitive whether one is inside the other. */
#ifndef TESTS_SUPPORT_REFERENCE_H
#define TESTS_SUPPORT_REFERENCE_H

#include "drawing.h"

typedef struct reference_tally {
    uint64_t drawn;     /* samples that a primitive reached */
    uint64_t undecided; /* those left unchecked: a clipped edge, or another depth, was too close to call */
} reference_tally;

/* Draws on a device and with the reference, and fails at the first sample that differs. The drawing has one
 * rgba32float attachment and perhaps depth32float, and uses SHADING_COLOR with no blending or additive. */
void assert_matches_reference(const drawing *plan, const char *what, reference_tally *tally);

/* Whether an incoming value passes against a stored one. */
bool reference_compare(tbdr_compare compare, double incoming, double stored);

#endif
