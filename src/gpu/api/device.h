/* The inside of a device, and what the files of the API share. */
#ifndef TBDR_API_DEVICE_H
#define TBDR_API_DEVICE_H

#include <math.h>

#include <tbdr/tbdr.h>

#include "base/platform.h"
#include "compute/dispatch.h"
#include "pass/renderer.h"
#include "texture/surface_traffic.h"

/* ---- Objects ---- */

typedef enum object_kind { OBJECT_BUFFER, OBJECT_TEXTURE, OBJECT_SAMPLER, OBJECT_PIPELINE } object_kind;

typedef struct pipeline_object {
    tbdr_pass_kind kind;
    render_pipeline render;
    compute_pipeline compute;
} pipeline_object;

/* A handle is a serial number over a slot, so an old handle never names the slot's next object. */
typedef struct object {
    uint64_t id;
    object_kind kind;
    char label[TBDR_MAX_LABEL_BYTES];
    union {
        buffer buffer;
        texture texture;
        sampler_state sampler;
        pipeline_object pipeline;
    };
    tbdr_texture_desc both_planes; /* what a texture with a stencil plane says of itself */
    bool is_stencil_plane;         /* so it goes when that texture does */
    uint64_t shown_id;             /* of a view's texture, which may have been destroyed since */
} object;

typedef object *object_pointer;

typedef struct object_table {
    ARRAY_OF(object_pointer) slots;
    ARRAY_OF(uint32_t) free_slots;
    uint32_t serial;
} object_table;

/* ---- The pass being recorded ---- */

typedef struct recorder {
    bool open;
    tbdr_pass_kind kind;
    tbdr_error error; /* of its first bad command */
    char label[TBDR_MAX_LABEL_BYTES];
    arena arena;            /* for snapshots and inline uniforms */
    uint64_t uniform_bytes; /* of address space */
    uint64_t upload_bytes;
    const pipeline_object *pipeline;
    ARRAY_OF(texture_binding) sampled; /* every texture that it has bound */

    /* Each piece of state has a snapshot that draws share. It is null once the state has changed. */
    uniform_bindings uniforms;
    resource_bindings resources;
    binding_table bindings_snapshot;
    vertex_bindings inputs;
    const vertex_bindings *inputs_snapshot;
    dynamic_state dynamic;
    const draw_state *state_snapshot;

    /* A render pass */
    render_pass pass;
    ARRAY_OF(draw) draws;
    uint32_t draw_calls; /* with those that draw nothing */
    tbdr_attachment_stats attachments[MAX_PASS_ATTACHMENTS];
    char attachment_labels[MAX_PASS_ATTACHMENTS][TBDR_MAX_LABEL_BYTES];
    uint32_t attachment_count;

    /* A compute pass */
    ARRAY_OF(dispatch) dispatches;

    /* A copy pass */
    tbdr_pass_stats *copies;
} recorder;

/* ---- The frame's counters ---- */

typedef struct frame_ledger {
    tbdr_frame_stats stats;
    ARRAY_OF(tbdr_pass_stats) passes;
    ARRAY_OF(tbdr_resource_stats) resources;
    ARRAY_OF(uint64_t) host_reads;
    ARRAY_OF(tbdr_texture_read) texture_reads; /* those past the stats' count wait for their pass to end */
    ARRAY_OF(uint64_t) sort_keys;
    arena arena; /* for labels, and the lists of each pass */
} frame_ledger;

enum { MAX_MESSAGE_BYTES = 768 };

struct tbdr_device {
    memory_system memory;
    core_array cores;
    tbdr_device_desc desc;
    const tbdr_allocator *heap;
    object_table objects;
    recorder recorder;
    renderer renderer;
    compute_state compute;
    frame_ledger frame;
    tbdr_observer observer;
    bool observed;
    tbdr_hooks hooks;
    void *user_data; /* this and the next two serve <tbdr/snapshot.h> */
    uint64_t preferred_addresses[2];
    ARRAY_OF(uint8_t) saved_texels;
    tbdr_error first_error;
    char message[MAX_MESSAGE_BYTES];
};

/* ---- device.c: errors ---- */

#define PRINTF_LIKE(format_place) __attribute__((format(__printf__, format_place, (format_place) + 1)))

/* Who an error is about, such as: pass "main". */
typedef struct subject {
    const char *kind;
    const char *label; /* null for a plain name, such as a function's */
} subject;

static inline subject function_subject(const char *function) { return (subject){function, NULL}; }

/* Keeps the message if it is the first. */
void note_refusal(tbdr_device *device, subject who, tbdr_error error, const char *format, ...) PRINTF_LIKE(4);

/* The same, as an expression whose value is the error, so that a compiler can follow `return refuse(...)`. */
#define refuse(device, who, error, ...) (note_refusal(device, who, error, __VA_ARGS__), (error))

static inline tbdr_error refuse_null(tbdr_device *device, const char *function) {
    if (device)
        note_refusal(device, function_subject(function), TBDR_ERROR_NULL_ARGUMENT,
                     "a pointer that it needs is null; pass all its arguments");
    return TBDR_ERROR_NULL_ARGUMENT;
}

static inline tbdr_error refuse_memory(tbdr_device *device, subject who) {
    return refuse(device, who, TBDR_ERROR_OUT_OF_MEMORY,
                  "the host has no memory left for it; destroy what is not needed, or ask for less");
}

tbdr_error refuse_fault(tbdr_device *device, subject who, const work_fault *fault);

/* For the calls that must be made outside a pass. Also refuses a null device. */
tbdr_error require_no_pass(tbdr_device *device, const char *function);

/* Copies as much as fits, without cutting a UTF-8 character. A null or empty label becomes `otherwise`. */
void copy_label(char copy[TBDR_MAX_LABEL_BYTES], const char *label, const char *otherwise);

/* The label of the stencil plane of a texture or attachment. */
void name_stencil_plane(char name[TBDR_MAX_LABEL_BYTES], const char *label);

static inline bool is_finite_color(const float rgba[4]) {
    return isfinite(rgba[0]) && isfinite(rgba[1]) && isfinite(rgba[2]) && isfinite(rgba[3]);
}

#define RETURN_IF_ERROR(call) \
    do { \
        const tbdr_error error_ = (call); \
        if (error_) return error_; \
    } while (0)

/* ---- objects.c ---- */

subject subject_of(object_kind kind, const char *label);

/* An object that is not yet in the table: follow with object_publish(), which cannot fail,
 * or object_free(). */
tbdr_error object_create(tbdr_device *device, object_kind kind, const char *label, object **created);
void object_publish(tbdr_device *device, object *object);
void object_free(tbdr_device *device, object *object);

/* Takes a published object out of the table, and frees it. */
void object_destroy(tbdr_device *device, object *object);

/* Null for a bad handle. */
object *object_find(const tbdr_device *device, object_kind kind, uint64_t id);

/* The same, but a bad handle is refused in the name of `who`. */
tbdr_error object_require(tbdr_device *device, subject who, object_kind kind, uint64_t id, object **found);

/* True of a view whose texture has been destroyed. */
bool shows_nothing(const tbdr_device *device, const object *object);

/* Finds a buffer or texture that has `usage`, which may be 0. */
tbdr_error require_buffer(tbdr_device *device, subject who, tbdr_buffer handle, uint32_t usage,
                          buffer **found);
tbdr_error require_texture(tbdr_device *device, subject who, tbdr_texture handle, uint32_t usage,
                           texture **found);

/* ---- resources.c ---- */

/* The rule of its kind that a texture breaks, with the mend; or null. */
const char *broken_kind_rule(const tbdr_texture_desc *desc);

/* Makes one texture of a depth plane and a stencil plane. */
void join_planes(object *depth, object *stencil);

/* ---- shaders.c ---- */

tbdr_error check_shader(tbdr_device *device, subject who, const char *field, const tbdr_shader *shader,
                        tbdr_stage stage);

/* Each completes a descriptor from what its SPIR-V shaders declare, and refuses one that does not fit
 * them. */
tbdr_error link_render_shaders(tbdr_device *device, subject who, tbdr_render_pipeline_desc *desc);
tbdr_error link_compute_shader(tbdr_device *device, subject who, tbdr_compute_pipeline_desc *desc);

/* ---- recorder.c: what render and compute passes share ---- */

subject pass_subject(const tbdr_device *device);

/* Resets the recorder for a new pass, but leaves `open` false. */
void recorder_reset(tbdr_device *device, tbdr_pass_kind kind, const char *label);

/* Refuses a command outside a pass of one of the kinds: bit n is tbdr_pass_kind n. */
tbdr_error require_open_pass(tbdr_device *device, uint32_t kinds, const char *function);
enum {
    IN_RENDER_PASS = 1 << TBDR_PASS_RENDER,
    IN_COMPUTE_PASS = 1 << TBDR_PASS_COMPUTE,
    IN_COPY_PASS = 1 << TBDR_PASS_COPY
};

/* Every command returns through this, so that a bad one refuses its pass. */
tbdr_error command_result(tbdr_device *device, tbdr_error error);

/* Copies into the recorder's arena. Null without memory. */
void *recorder_keep(tbdr_device *device, const void *data, size_t size_bytes);

/* Leaves *view alone if it refuses. */
tbdr_error require_view(tbdr_device *device, tbdr_buffer handle, uint32_t usage, uint64_t offset_bytes,
                        uint32_t alignment, buffer_view *view);

/* Brings `bindings_snapshot` up to date. */
tbdr_error snapshot_bindings(tbdr_device *device);

/* Before the pass runs: makes the bound textures ready to sample. */
tbdr_error prepare_bindings(tbdr_device *device);

/* Before a dispatch, once its textures are ready: where it samples an image that it also has for storage,
 * binds a copy in its place. So samples see the texels as they were when the dispatch began. */
tbdr_error freeze_sampled_images(tbdr_device *device, dispatch *work);

/* After the pass has run. */
void count_uniform_upload(tbdr_device *device);

/* ---- frame.c: a pass in the counters ---- */

/* Fill in what describes the pass, then start it, then either close or abandon it. */
tbdr_error frame_open_pass(tbdr_device *device, const char *label, tbdr_pass_kind kind,
                           tbdr_pass_stats **pass);
void frame_start_pass(tbdr_device *device, tbdr_pass_stats *pass);
tbdr_error frame_close_pass(tbdr_device *device, tbdr_pass_stats *pass);
void frame_abandon_pass(tbdr_device *device);

/* Copies into memory that lasts as long as the frame. Null without memory. */
void *frame_keep(tbdr_device *device, const void *data, size_t size_bytes);

void frame_note_footprint(tbdr_device *device);

/* Before the host or the display reads a range: an L2 that persists writes its dirty lines back. */
tbdr_error frame_host_reads(tbdr_device *device, const memory_resource *resource, address_range range);

/* After the host has written a range. */
void frame_host_wrote(tbdr_device *device, address_range range, uint64_t size_bytes);

/* ---- texture_reads.c ---- */

/* Some levels of some layers of one texture. */
typedef struct image_range {
    surface first;
    uint32_t levels;
    uint32_t layers;
} image_range;

image_range bound_images(const texture_binding *binding);

/* Whether they have an image in common, even through views. */
bool image_ranges_meet(image_range a, image_range b);

/* In recorder.c: the open pass's attachment that may write to one of the images, or null. */
const tbdr_attachment_stats *attachment_drawn_in(const tbdr_device *device, image_range images);

/* Call either before the read, while the images still say whether they are discarded. */
tbdr_error note_texture_read(tbdr_device *device, image_range range, tbdr_reader reader);
tbdr_error note_sampling(tbdr_device *device, const texture_binding *binding);

/* A pass may bind a texture and never read it. This keeps the notes that came true; with a null
 * pass, none. */
void settle_texture_reads(tbdr_device *device, const tbdr_pass_stats *pass);

/* ---- transfers.c ---- */

typedef struct texture_region {
    surface surface;
    pixel_rect rect;
    size_t row_bytes; /* of one sample */
    uint32_t rows;    /* of texels, or of compressed blocks */
} texture_region;

tbdr_error require_region(tbdr_device *device, subject who, const tbdr_region *region, uint32_t usage,
                          texture_region *found);
tbdr_error require_range(tbdr_device *device, subject who, const buffer *buffer, uint64_t offset_bytes,
                         uint64_t size_bytes);

texture_region region_of(surface s, pixel_rect rect);

/* The region of a whole surface. */
texture_region whole_region(surface s);
uint8_t *region_row(const texture_region *region, uint32_t sample, uint32_t row);
bool region_is_whole(const texture_region *region);
uint64_t region_bytes(const texture_region *region); /* of all its samples */

/* The region in each plane of its texture, of which it returns the number. */
uint32_t list_planes(const texture_region *region, texture_region planes[2]);

/* Notes, for advice, that the texture was filled from outside. */
void note_upload(texture *t);

/* Returns the bytes that it took from `data`. The texels must be allocated. */
size_t upload_region(tbdr_device *device, const texture_region *region, const uint8_t *data);

/* ---- storage_textures.c ---- */

/* Before a dispatch or a render pass: makes a bound image, and the layers after it, ready for shaders to load
 * and store. It must have given up its blocks. */
tbdr_error prepare_storage_texture(tbdr_device *device, surface image);

/* The same for all that the recorded draws' fragment shaders use. It refuses one that the pass also has in
 * another role. */
tbdr_error prepare_images_of_draws(tbdr_device *device);

/* ---- block_layout.c ---- */

/* Before a render pass: gives its targets the layout of compression by blocks, where that suits them. */
tbdr_error lay_out_targets_in_blocks(tbdr_device *device, const render_pass *pass);

/* Before a pass that binds the texture for storage: makes sure that it is plain, now and from now on. */
tbdr_error give_up_blocks(tbdr_device *device, texture *t);

/* ---- copy_pass.c ---- */

/* Refuses a copy inside a render or compute pass. Otherwise says whom its errors are about. */
tbdr_error require_copy_allowed(tbdr_device *device, const char *function, const char *label,
                                const char *otherwise, subject *who);

/* The transfers between these two calls are a pass of kind `copy`, or a part of the open one. */
tbdr_error begin_copy(tbdr_device *device, subject who, tbdr_pass_stats **pass);
void bill_region(tbdr_device *device, const texture_region *region, surface_move move);
void bill_bytes(tbdr_device *device, const buffer *b, uint64_t offset_bytes, uint64_t size_bytes, bool write);
tbdr_error end_copy(tbdr_device *device, subject who, tbdr_pass_stats *pass);

/* Before the host or the display reads these layers: writes the lines that a fast clear only marked. */
tbdr_error fill_cleared_lines(tbdr_device *device, surface first, uint32_t layers);

#endif
