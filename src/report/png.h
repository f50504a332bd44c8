/* PNG files. The bytes depend on the picture alone. An opaque picture is written without its alpha. */
#ifndef REPORT_PNG_H
#define REPORT_PNG_H

#include "report/image.h"

/* The file's bytes, to release with free(); null without memory. Safe to call on several threads at once. */
uint8_t *png_encode(const image *picture, size_t *size_bytes);

/* Encodes and writes through report/output.h. */
bool png_save(const image *picture, const char *path, problem *error);

#endif
