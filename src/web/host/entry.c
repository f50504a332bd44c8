/* Starts the application in a page, as native/entry.c does in a process. */
#include <locale.h>
#include <unistd.h>

#include "cli/command.h"
#include "demos/demos.h"
#include "native/glslang.h"
#include "web/host/page.h"
#include "web/host/services.h"

_Static_assert(sizeof(glsl_result) == 4 * sizeof(uint32_t), "engine/glsl.ts fills in four words");

bool run_glslang(const glsl_request *request, glsl_result *result, problem *error) {
    *result = (glsl_result){0};
    return page_compile_glsl(request->text, request->stage, request->assigns_locations, result) ||
           problem_set(error, "glslang crashed; look for macros, arrays or nesting of huge size");
}

/* Runs one command line in the folder that holds the page's files, and returns its status. */
FOR_PAGE(run) int run_for_page(int argc, char **argv) {
    const host_table host = {.scenes = demo_scenes,
                             .scene_count = demo_scene_count,
                             .native = &page_services,
                             .compile_glsl = run_glslang};
    setlocale(LC_CTYPE, "C.UTF-8"); /* in any other, wasi-libc's iconv() gives no UTF-8 */
    return chdir("/work") == 0 ? run_program(argc, argv, host) : 1;
}
