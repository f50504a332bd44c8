/* Runs the system's C compiler on a user's scene. */
#ifndef TBDR_RUNNER_COMPILER_H
#define TBDR_RUNNER_COMPILER_H

#include "runner/files.h"

/* What a compilation leaves in its directory. */
#define COMPILED_LIBRARY "scene.so"
#define COMPILED_DEPENDENCIES "scene.d" /* the files that it read, as a rule for make */

/* Compiles `source` into `directory`. `messages` receives the compiler's first warnings, or the failure. */
bool compile_scene(const char *source, const char *directory, problem *messages);

#endif
