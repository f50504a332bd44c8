/* The only archive that tbdr writes is an autograder's bundle, which holds sources that a module lacks. */
#include "lab/file_set.h"

bool file_set_write_zip(const file_set *set, const char *path, problem *error) {
    (void)set;
    return problem_set(error, "cannot write %s: a browser cannot export a lab; install tbdr to do that",
                       path);
}
