/* A module's files have no permissions. */
#include_next <sys/stat.h>

#define chmod(path, mode) 0
#define fchmod(descriptor, mode) ((void)0)
