/* Where the module meets the page. engine/program.ts is the other side. */
#ifndef TBDR_WEB_PAGE_H
#define TBDR_WEB_PAGE_H

#include "drawing/image.h"
#include "runner/host.h"

#define FOR_PAGE(name) __attribute__((export_name(#name)))
#define FROM_PAGE(name) __attribute__((import_module("page"), import_name(#name)))

/* A picture that is to be saved under this name goes to the page as pixels instead. */
#define PAGE_PICTURE_PATH "/tmp/picture.png"

FROM_PAGE(show) void page_show(const uint8_t *rgba, uint32_t width, uint32_t height);

/* Does not return: the page runs the command again, on the full module. */
FROM_PAGE(need_full_module) _Noreturn void page_need_full_module(void);

/* Compiles the text, and leaves blocks from malloc() in `result`. False if the compiler itself failed. */
FROM_PAGE(compile_glsl)
bool page_compile_glsl(const char *text, tbdr_stage stage, bool assigns_locations, glsl_result *result);

#endif
