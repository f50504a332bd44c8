/* A shader as the pipeline knows it, whatever it was written in.
 *
 * A stage fills in its core's run (see <tbdr/detail/run.h>), binds a table, and calls core_run() with a
 * program. There are two kinds: native/ calls a shader compiled from C, and spirv/ interprets one.
 *
 * The groups of a vertex or fragment shader only read memory, so a program may take them in any order, or all
 * together; a fragment shader that does write is given one group at a time. Those of a compute shader also
 * write, so each kind keeps to one order, whatever the host: a C shader's groups run one by one from barrier
 * to barrier, and a SPIR-V shader's keep in step. The program calls `pass_barrier` when all have arrived, and
 * for an observer `announce_group` as each goes on. */
#ifndef TBDR_SHADER_PROGRAM_H
#define TBDR_SHADER_PROGRAM_H

#include <tbdr/counters.h>
#include <tbdr/pipeline.h>

typedef struct shader_core shader_core;
typedef struct shader_program shader_program;

struct shader_program {
    /* Runs groups `first` to `end` - 1 of the core's run. It writes their outputs, adds to the run's counts
     * and uniform reads, and reaches memory through the run's services alone. Null where there is
     * no shader. */
    void (*run)(const shader_program *program, shader_core *core, uint32_t first, uint32_t end);
    const void *code; /* for `run` */
    const char *name;
    tbdr_stage stage;
    uint32_t flags; /* tbdr_shader_flags bits */
};

/* Clip and cull distances that a fragment shader reads travel as varyings, from these locations on. */
enum {
    CLIP_DISTANCE_VARYING = TBDR_MAX_VARYINGS - TBDR_MAX_DISTANCES / 4,
    CULL_DISTANCE_VARYING = CLIP_DISTANCE_VARYING - TBDR_MAX_DISTANCES / 4
};

/* False for one that was made for another version of the library. */
bool can_run_shader(const tbdr_shader *shader);

/* A null shader gives a program whose `run` is null. */
shader_program program_of(const tbdr_shader *shader);

/* Of a SPIR-V shader: whether it has a storage texture, and whether it writes to one or to a buffer. */
bool program_has_images(const shader_program *program);
bool program_writes_memory(const shader_program *program);

/* Null for a shader written in C. */
const struct tbdr_shader_info *program_info(const shader_program *program);

#endif
