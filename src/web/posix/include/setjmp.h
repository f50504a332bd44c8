/* WebAssembly cannot jump out of a function. Only drawing/font.c would, for an outline too large for its
 * workspace, and the embedded fonts have none. */
#ifndef TBDR_WEB_SETJMP_H
#define TBDR_WEB_SETJMP_H

typedef int jmp_buf;

#define setjmp(place) ((void)(place), 0)
#define longjmp(place, value) __builtin_trap()

#endif
