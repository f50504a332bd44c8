/* Decides whether a shader's groups step aside in its slow loops.
 *
 * That makes a loop up to twice as fast if each trip must wait for the last one's result, and several times
 * slower if not. Nothing in the shader says which, so the host times both ways and keeps to the faster. Only
 * its speed depends on this. */
#ifndef TBDR_TILE_LOOP_TIMING_H
#define TBDR_TILE_LOOP_TIMING_H

#include <tbdr/shader_abi.h>

enum { TIMED_SHADERS = 8 };

typedef struct loop_timing {
    const tbdr_shader *shader;
    uint32_t runs;
    int32_t votes;     /* for stepping aside, less those against */
    double usual_cost; /* in seconds an instruction, of the run before a trial */
    double start_seconds;
} loop_timing;

/* Of the shaders that were last seen to have slow loops. */
typedef struct loop_timings {
    loop_timing shaders[TIMED_SHADERS];
    uint32_t added;
} loop_timings;

/* Null for a shader that is not being timed. */
static inline loop_timing *find_loop_timing(loop_timings *timings, const tbdr_shader *shader) {
    for (uint32_t i = 0; i < timings->added && i < TIMED_SHADERS; i++)
        if (timings->shaders[i].shader == shader) return &timings->shaders[i];
    return NULL;
}

void add_loop_timing(loop_timings *timings, const tbdr_shader *shader);

/* Around each run. The first returns whether its groups should step aside. */
bool begin_timed_run(loop_timing *timing);
void end_timed_run(loop_timing *timing, uint64_t issued);

#endif
