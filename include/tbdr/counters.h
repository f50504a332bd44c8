/* The ledger: what each pass of a frame did, and every byte that it moved to or from DRAM. */
#ifndef TBDR_COUNTERS_H
#define TBDR_COUNTERS_H

#include "pass.h"

/* X(id, name, description). New rows go at the end. */
#define TBDR_STREAMS(X) \
    X(ATTACHMENT, "attachment", "load and store ops; under imr, colour and depth traffic") \
    X(RESOLVE, "resolve", "resolve targets") \
    X(INDEX, "index", "index buffers") \
    X(VERTEX, "vertex", "vertex attributes") \
    X(UNIFORM, "uniform", "uniforms") \
    X(TEXTURE, "texture", "texels sampled or loaded") \
    X(STORAGE, "storage", "storage buffers and textures") \
    X(PARAMETER, "parameter", "positions, varyings and tile lists") \
    X(SPILL, "spill", "attachments stored and reloaded by a partial render") \
    X(COPY, "copy", "copies and mip generation") \
    X(METADATA, "metadata", "headers of compressed or fast-cleared lines, and tile signatures")

typedef enum tbdr_stream {
#define TBDR_STREAM_ROW(id, name, description) TBDR_STREAM_##id,
    TBDR_STREAMS(TBDR_STREAM_ROW)
#undef TBDR_STREAM_ROW
        TBDR_STREAM_COUNT
} tbdr_stream;

/* X(id, group, name, description). A report lists a counter as group.name. New rows go at the end. */
#define TBDR_COUNTERS(X) \
    X(DRAWS, "draws", "submitted", "draw calls") \
    X(VERTICES_REFERENCED, "vertices", "referenced", "corners of submitted primitives") \
    X(VERTICES_SHADED, "vertices", "shaded", "vertices that the vertex shader ran on") \
    X(VERTICES_POSITION_SHADED, "vertices", "position_shaded", \
      "vertices that a separate position shader ran on") \
    X(VERTICES_STORED, "vertices", "stored", "vertices that surviving primitives use") \
    X(TRIANGLES_SUBMITTED, "triangles", "submitted", "triangles drawn, in each view") \
    X(TRIANGLES_CULLED_OUTSIDE, "triangles", "culled_outside", "outside the view, or not finite") \
    X(TRIANGLES_CULLED_FACING, "triangles", "culled_facing", "facing the culled way") \
    X(TRIANGLES_CULLED_EMPTY, "triangles", "culled_empty", "no area, or between the samples") \
    X(TRIANGLES_CLIPPED, "triangles", "clipped", "cut by near, far or the guard band") \
    X(TRIANGLES_BINNED, "triangles", "binned", "survivors, each counted once") \
    X(LINES_SUBMITTED, "lines", "submitted", "lines drawn, in each view") \
    X(LINES_BINNED, "lines", "binned", "lines that survive") \
    X(POINTS_SUBMITTED, "points", "submitted", "points drawn, in each view") \
    X(POINTS_BINNED, "points", "binned", "points that survive") \
    X(TILES_RENDERED, "tiles", "rendered", "tiles begun, in every partial render") \
    X(TILE_LIST_ENTRIES, "tiles", "list_entries", "triangle and tile pairs") \
    X(TILES_ELIMINATED, "tiles", "stores_eliminated", "stores skipped for an unchanged signature") \
    X(FRAGMENTS_RASTERIZED, "fragments", "rasterized", "covered pixels, before depth and stencil") \
    X(FRAGMENTS_PASSED, "fragments", "passed", "pixels that pass depth and stencil, in order") \
    X(FRAGMENTS_SHADED, "fragments", "shaded", "pixels the shader ran on, without helpers") \
    X(FRAGMENTS_SHADED_LATE, "fragments", "shaded_late", "shaded before their depth was settled") \
    X(FRAGMENTS_SHADED_BLENDED, "fragments", "shaded_blended", "shaded at once to blend or read the tile") \
    X(FRAGMENTS_SHADED_FORCED, "fragments", "shaded_forced", "opaque, but shaded early for a later draw") \
    X(FRAGMENTS_DISCARDED, "fragments", "discarded", "discarded by the shader") \
    X(TEXTURE_SAMPLES, "textures", "samples", "lanes that sampled or loaded a texel") \
    X(TEXTURE_MINIFIED, "textures", "minified_without_mips", "samples over 2 texels apart, with no mips") \
    X(MEMORY_INSTRUCTIONS, "shader_memory", "instructions", "texture and storage instructions") \
    X(STORAGE_INSTRUCTIONS, "storage", "instructions", "loads, stores and atomics on storage") \
    X(STORAGE_LINE_REQUESTS, "storage", "line_requests", "distinct lines of each such instruction") \
    X(STORAGE_BYTES_USED, "storage", "bytes_used", "distinct bytes that each one touched") \
    X(WORKGROUPS, "compute", "workgroups", "workgroups run") \
    X(INVOCATIONS, "compute", "invocations", "invocations run") \
    X(BARRIERS, "compute", "barriers", "barriers that a whole workgroup passed") \
    X(ATOMICS, "compute", "atomics", "atomic operations, by lane") \
    X(SHARED_INSTRUCTIONS, "compute", "shared_instructions", "instructions on workgroup memory") \
    X(BANK_CONFLICTS, "compute", "bank_conflicts", "extra cycles those took for busy banks") \
    X(L2_READS, "l2", "reads", "lines that work items asked the L2 for") \
    X(L2_READ_HITS, "l2", "read_hits", "those that it held") \
    X(L2_WRITES, "l2", "writes", "lines written to the L2") \
    X(L2_WRITE_BACKS, "l2", "write_backs", "dirty lines written to DRAM") \
    X(TILE_BYTES_ELIMINATED, "tiles", "bytes_eliminated", "what eliminated stores would have written") \
    X(SCALAR_INSTRUCTIONS, "scalar", "instructions", "work of SPIR-V shaders that a group's lanes share") \
    X(VERTICES_SHADED_AGAIN, "vertices", "shaded_again", "of those shaded, the ones in a bin or a tile") \
    X(VERTICES_POSITION_SHADED_AGAIN, "vertices", "position_shaded_again", "the same for a position shader") \
    X(TRIANGLES_DEFERRED, "triangles", "deferred", "survivors whose tiles shade their vertices") \
    X(HIERARCHY_ENTRIES_WRITTEN, "hierarchy", "entries_written", "entries of hierarchical lists") \
    X(HIERARCHY_ENTRIES_READ, "hierarchy", "entries_read", "those that tiles read, needed or not") \
    X(BINS_RENDERED, "bins", "rendered", "bins begun, in every partial render") \
    X(BIN_PRIMITIVES, "bins", "primitives", "primitive and bin pairs") \
    X(BIN_STREAM_BITS, "bins", "stream_bits", "the length of their visibility streams") \
    X(LRZ_BLOCKS_BOUNDED, "lrz", "blocks_bounded", "blocks that got a low-resolution depth") \
    X(LRZ_ENTRIES_DROPPED, "lrz", "entries_dropped", "triangle and tile pairs that it hid while binning")

typedef enum tbdr_counter {
#define TBDR_COUNTER_ROW(id, group, name, description) TBDR_COUNTER_##id,
    TBDR_COUNTERS(TBDR_COUNTER_ROW)
#undef TBDR_COUNTER_ROW
        TBDR_COUNTER_COUNT
} tbdr_counter;

typedef enum tbdr_stage {
    TBDR_STAGE_VERTEX,
    TBDR_STAGE_FRAGMENT,
    TBDR_STAGE_COMPUTE,
    TBDR_STAGE_COUNT
} tbdr_stage;
typedef enum tbdr_pass_kind { TBDR_PASS_RENDER, TBDR_PASS_COMPUTE, TBDR_PASS_COPY } tbdr_pass_kind;

typedef struct tbdr_traffic {
    uint64_t read_bytes;
    uint64_t write_bytes;
} tbdr_traffic;

typedef struct tbdr_dram {
    tbdr_traffic total;
    tbdr_traffic streams[TBDR_STREAM_COUNT];
} tbdr_dram;

/* An instruction offers TBDR_LANES slots. Each is used, a helper (there for derivatives), or idle. */
typedef struct tbdr_lane_stats {
    uint64_t groups;
    uint64_t issued;
    uint64_t total_slots;
    uint64_t used_slots;
    uint64_t helper_slots;
} tbdr_lane_stats;

/* What a shader would issue if 8, 16, 32 or 64 lanes went in step: entry n is for TBDR_LANES << n. */
enum { TBDR_WIDTH_COUNT = 4 };

typedef struct tbdr_width_stats {
    uint64_t issued;
    uint64_t used_slots;
    uint64_t total_slots;
} tbdr_width_stats;

/* One SPIR-V shader that ran in a pass. */
typedef struct tbdr_shader_stats {
    const char *name;
    tbdr_stage stage;
    uint32_t registers; /* measured: the most values that a lane holds at once */
    uint64_t groups;
    uint64_t scalar_instructions;
    tbdr_width_stats by_width[TBDR_WIDTH_COUNT];
} tbdr_shader_stats;

typedef enum tbdr_attachment_role {
    TBDR_ROLE_COLOR,
    TBDR_ROLE_DEPTH, /* with any stencil that shares its word */
    TBDR_ROLE_RESOLVE,
    TBDR_ROLE_STENCIL /* stencil8, or the stencil plane of depth32float-stencil8 */
} tbdr_attachment_role;

/* These slots follow those of the colours. Each slot can have an attachment and a resolve target. */
enum { TBDR_SLOT_DEPTH = TBDR_MAX_COLOR_ATTACHMENTS, TBDR_SLOT_STENCIL };
enum { TBDR_MAX_PASS_ATTACHMENTS = 2 * (TBDR_SLOT_STENCIL + 1) };

typedef struct tbdr_attachment_stats {
    const char *label;
    tbdr_attachment_role role;
    uint32_t slot; /* of the attachment that it is, or that it resolves */
    tbdr_texture texture;
    uint32_t level;
    uint32_t layer;
    tbdr_format format; /* of this plane, where the texture has two */
    uint32_t samples;
    tbdr_load_op load;
    tbdr_store_op store;
    tbdr_load_op stencil_load;
    tbdr_store_op stencil_store;
    bool transient;
    bool read_only;
    bool touched;            /* a fragment tested, read or wrote it */
    bool load_needed;        /* a loaded value was used, or outlived the pass */
    bool load_after_discard; /* it was loaded while its contents were discarded */
    tbdr_traffic dram;       /* the attachment or resolve stream */
    tbdr_traffic spill;
    bool partial; /* some of it lies outside the render area, or in a skipped view, and so is kept */
} tbdr_attachment_stats;

/* The device's own two resources have these ids; any other is the id of a buffer or texture handle. */
enum { TBDR_RESOURCE_PARAMETERS = 1, TBDR_RESOURCE_UNIFORMS = 2 };

/* One resource that a pass or frame used, even if the L2 kept it from costing anything. */
typedef struct tbdr_resource_stats {
    uint64_t id;
    const char *label;
    tbdr_dram dram;
    uint64_t l2_reads;
    uint64_t l2_read_hits;
    uint32_t streams_read;    /* bit n: tbdr_stream n asked to read it */
    uint32_t streams_written; /* bit n: stream n wrote it */
    bool uncompressed_upload; /* an image of four 8-bit channels that the host filled, with no `billed_as` */
} tbdr_resource_stats;

/* What a dispatch says of itself, from which occupancy follows. */
typedef struct tbdr_dispatch_stats {
    uint32_t workgroups[3];
    uint32_t workgroup_size[3];
    uint32_t workgroup_memory_bytes;
    uint32_t stated_registers; /* a thread: a C shader's claim, or a SPIR-V shader's measured count */
} tbdr_dispatch_stats;

typedef enum tbdr_access_kind {
    TBDR_ACCESS_READ,
    TBDR_ACCESS_WRITE,
    TBDR_ACCESS_ATOMIC,
    TBDR_ACCESS_ATOMIC_READ
} tbdr_access_kind;

typedef struct tbdr_racer {
    const char *file;
    uint32_t line;
    uint32_t invocation; /* within the workgroup, counting x first */
    tbdr_access_kind kind;
} tbdr_racer;

/* Two invocations used one word of workgroup memory with no barrier between, and the result depends on which
 * came first. A dispatch is checked in a few workgroups, evenly spread from its first to its last. */
enum { TBDR_RACE_CHECKED_WORKGROUPS = 4, TBDR_MAX_RACES = 4 };

typedef struct tbdr_race {
    tbdr_racer racers[2]; /* in the order in which they came here */
    uint32_t workgroup[3];
    uint32_t word;
} tbdr_race;

typedef struct tbdr_pass_stats {
    const char *label;
    tbdr_pass_kind kind;
    tbdr_dram dram;
    uint64_t counters[TBDR_COUNTER_COUNT];
    tbdr_lane_stats lanes[TBDR_STAGE_COUNT];
    const tbdr_resource_stats *resources; /* in order of creation */
    uint32_t resource_count;

    /* Render passes */
    const tbdr_attachment_stats *attachments; /* colours, depth, stencil, then resolve targets */
    uint32_t attachment_count;
    uint32_t width; /* that every attachment has */
    uint32_t height;
    uint32_t views;
    uint32_t tile_width; /* smaller than the profile's if the attachments are over its budget */
    uint32_t tile_height;
    uint32_t tile_bytes_per_pixel; /* of colour, all samples */
    uint32_t partial_renders;      /* times that the parameter buffer filled */
    uint64_t parameter_peak_bytes;

    tbdr_dispatch_stats dispatch; /* compute passes */

    const tbdr_shader_stats *shaders; /* in order of creation */
    uint32_t shader_count;

    /* Render passes that are drawn in bins; otherwise 0. A bin is a whole number of tiles, in every view. */
    uint32_t bin_width;
    uint32_t bin_height;
    uint32_t bin_bytes_per_pixel; /* of colour and depth, all samples and views */

    const tbdr_race *races; /* of a dispatch: the first of each pair of source lines */
    uint32_t race_count;

    tbdr_rect area; /* a render pass's; all of `width` by `height` unless it asked for less */
    uint32_t skipped_views;
} tbdr_pass_stats;

typedef struct tbdr_host_traffic {
    uint64_t upload_bytes;
    uint64_t readback_bytes;
    uint64_t scanout_bytes;
} tbdr_host_traffic;

typedef enum tbdr_reader {
    TBDR_READER_SAMPLER, /* a shader, through a texture slot */
    TBDR_READER_STORAGE, /* a dispatch, through a storage texture */
    TBDR_READER_COPY,    /* a copy, or mip generation */
    TBDR_READER_HOST,    /* a read-back */
    TBDR_READER_DISPLAY  /* presenting */
} tbdr_reader;

/* A frame lists every read of a texture by the host or the display. It lists a read by a pass only if the
 * pass found discarded contents. An image is one layer of one level. */
typedef struct tbdr_texture_read {
    tbdr_texture texture;
    const char *label;
    tbdr_reader reader;
    uint32_t passes_before;    /* that had ended; so if a pass is the reader, this is its index */
    uint32_t images;           /* that were within the reader's reach */
    uint32_t discarded_images; /* those of them that nothing had written since a discard */
} tbdr_texture_read;

typedef struct tbdr_frame_stats {
    tbdr_dram dram; /* the sum of the passes */
    tbdr_host_traffic host;
    const tbdr_pass_stats *passes;
    uint32_t pass_count;
    const tbdr_resource_stats *resources; /* the sum of the passes */
    uint32_t resource_count;
    const uint64_t *host_reads; /* ids of the resources that were presented or read back */
    uint32_t host_read_count;
    tbdr_texture presented;
    uint64_t footprint_bytes;      /* DRAM that resources hold now */
    uint64_t peak_footprint_bytes; /* the most in this frame, with parameters, uniforms and spills */

    const tbdr_texture_read *texture_reads; /* in the order in which they happened */
    uint32_t texture_read_count;
    bool out_of_host_memory; /* a call was refused for that reason, even if its error was cleared later */
} tbdr_frame_stats;

/* Zeroes the counters, outside a pass. A new device has begun its first frame. */
TBDR_API tbdr_error tbdr_begin_frame(tbdr_device *device);

/* The counters since the frame began. They and their labels are valid until the next call that changes the
 * device. */
TBDR_API const tbdr_frame_stats *tbdr_get_frame_stats(const tbdr_device *device);

/* A copy that outlives the frame and the device, in one block: release it with free(). Null
 * without memory. */
TBDR_API tbdr_frame_stats *tbdr_copy_frame_stats(const tbdr_frame_stats *stats);

typedef struct tbdr_counter_info {
    const char *group;
    const char *name;
    const char *description;
} tbdr_counter_info;

/* Each gives a row of the tables above, or null. A stream's group is "streams". */
TBDR_API const tbdr_counter_info *tbdr_get_counter_info(tbdr_counter counter);
TBDR_API const tbdr_counter_info *tbdr_get_stream_info(tbdr_stream stream);

/* Each gives the lower-case name that reports use. */
TBDR_API const char *tbdr_stage_name(tbdr_stage stage);
TBDR_API const char *tbdr_pass_kind_name(tbdr_pass_kind kind);

#endif
