/* How a lab differs from one student to the next. */
#ifndef TBDR_LAB_VARIATION_H
#define TBDR_LAB_VARIATION_H

#include "lab/lab.h"

/* The most that a side of the picture becomes for any student. */
uint32_t largest_side(uint32_t side);

/* Changes the size and the scene's seed for a student's drawing. Returns the first frame to draw. `text` is a
 * submission in text, or null. Any change to it gives another scene, so what one attempt's messages tell of
 * its scene is no help in the next. */
uint32_t vary_drawing(scene_options *options, uint64_t seed, const char *student, const file_set *text);

/* What a student multiplies the answer to a question by, so that not even a percentage can be copied. It
 * follows from the name alone, in any letter case, since a student has to know it beforehand and the
 * lecturer's seed is secret. An empty name gives 1. */
uint32_t question_factor(const char *student, const char *question);

#endif
