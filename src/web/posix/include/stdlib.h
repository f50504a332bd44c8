/* Declares what posix/files.c adds to wasi-libc. */
#include_next <stdlib.h>

#ifndef __cplusplus
char *realpath(const char *restrict path, char *restrict resolved);
char *mkdtemp(char *pattern);
#endif
