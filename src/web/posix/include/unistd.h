/* A module is the only process. */
#include_next <unistd.h>

#define getpid() 1
