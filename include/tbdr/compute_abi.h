/* What a compute shader needs from the library beyond <tbdr/shader_abi.h>, under the same rules and version.
 *
 * A run is a workgroup, or some of its groups. Input rows 0 to 2 hold each lane's place in the workgroup, and
 * the context's `stage_context` points to a tbdr_workgroup. */
#ifndef TBDR_COMPUTE_ABI_H
#define TBDR_COMPUTE_ABI_H

#include "compute.h"
#include "shader_abi.h"

/* The fault of a lane loop in any stage. The library knows it, because in a compute shader it may be a wait.
 */
#define TBDR_ENDLESS_LOOP \
    "this loop passed the device's loop limit, so it may never end; check that every lane meets its exit " \
    "condition"

/* As a storage slot: the memory that the invocations of one workgroup share. */
enum { VSHARED = 0x100 };

typedef enum tbdr_atomic_op {
    VATOMIC_ADD,
    VATOMIC_MIN,
    VATOMIC_MAX,
    VATOMIC_AND,
    VATOMIC_OR,
    VATOMIC_XOR,
    VATOMIC_EXCHANGE,
    VATOMIC_COMPARE_EXCHANGE, /* this and the next have macros of their own */
    VATOMIC_LOAD
} tbdr_atomic_op;

typedef struct tbdr_atomic_request {
    int32_t index[TBDR_LANES];
    uint32_t value[TBDR_LANES];
    uint32_t expected[TBDR_LANES];
    uint32_t old[TBDR_LANES];
    tbdr_atomic_op op;
    uint32_t slot;
    uint32_t active;
    bool is_signed;
} tbdr_atomic_request;

typedef struct tbdr_image_request {
    int32_t x[TBDR_LANES];
    int32_t y[TBDR_LANES];
    int32_t layer[TBDR_LANES];
    float texels[4][TBDR_LANES];
    uint32_t slot;
    uint32_t active;
} tbdr_image_request;

/* These fail as the other services do. Words are `count` rows of TBDR_LANES. */
typedef struct tbdr_compute_services {
    const char *(*store_storage)(tbdr_shader_context *context, uint32_t slot, uint32_t active,
                                 const int32_t index[TBDR_LANES], uint32_t count, const float *words);
    const char *(*atomic)(tbdr_shader_context *context, tbdr_atomic_request *request);
    const char *(*load_image)(tbdr_shader_context *context, tbdr_image_request *request);
    const char *(*store_image)(tbdr_shader_context *context, const tbdr_image_request *request);
    /* Returns when every group of the workgroup has reached the barrier at that place in the source. */
    const char *(*barrier)(tbdr_shader_context *context, const char *file, uint32_t line);
} tbdr_compute_services;

typedef struct tbdr_workgroup {
    const tbdr_compute_services *services;
    uint32_t id[3];
    uint32_t count[3]; /* workgroups in the dispatch */
    uint32_t size[3];  /* invocations in a workgroup */
} tbdr_workgroup;

#endif
