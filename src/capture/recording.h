/* The inside of a recorder.
 *
 * It keeps the *recipe* of every live object, which is the command that creates it. When a frame first uses
 * an object from before its time, the recipe joins the frame's *prologue*, and so does what a texture then
 * holds. All else goes into the frame's *body*, in the order in which it happens. */
#ifndef TBDR_CAPTURE_RECORDING_H
#define TBDR_CAPTURE_RECORDING_H

#include "base/heap.h"
#include "capture/commands.h"
#include "capture/recorder.h"

/* A piece that has been sent: see recorder.h. */
typedef struct sent_piece {
    uint64_t id;    /* 0 once it is out of date */
    uint64_t frame; /* the last that listed it */
    uint64_t size_bytes;
} sent_piece;

typedef struct object_key {
    handle_kind kind;
    uint64_t id;
} object_key;

typedef struct byte_range {
    uint64_t start;
    uint64_t end;
} byte_range;

enum { MAX_NEEDS = 3 }; /* a pipeline's shaders */

typedef struct recorded_object {
    object_key key;
    uint64_t number;
    codec recipe;
    object_key needs[MAX_NEEDS]; /* the objects that the recipe names */
    uint32_t need_count;
    sent_piece creation;
    uint64_t declared_frame; /* the last that has its creation */

    /* A texture with texels of its own */
    sent_piece contents;
    uint64_t saved_frame; /* the last that has its contents, or needs none */
    bool drawn;

    /* A buffer: see buffer_contents.c */
    uint8_t *shadow;
    struct buffer_page *pages;
    byte_range checked; /* in that epoch */
    uint64_t checked_epoch;
    uint64_t used_frame;
    uint64_t used_pass;
} recorded_object;

typedef recorded_object *recorded_pointer;

typedef enum prologue_part { PROLOGUE_CREATIONS, PROLOGUE_HEADERS, PROLOGUE_CONTENTS } prologue_part;

typedef struct prologue_entry {
    prologue_part part;
    uint64_t number;
    uint64_t piece;
} prologue_entry;

typedef struct buffer_write {
    tbdr_buffer buffer;
    byte_range range;
    bool by_pass;
} buffer_write;

typedef struct capture_recorder {
    tbdr_device *device;
    tbdr_allocator heap;
    ARRAY_OF(recorded_pointer) objects; /* by key */
    uint64_t objects_made;
    recorded_object *being_made;
    uint64_t pieces_sent;
    uint64_t kept_frame; /* the one that the keeper has, or 0 */
    codec update;
    bool update_is_open; /* it has not been handed out */

    /* The frame */
    bool begun;
    const char *failure; /* as a codec's */
    uint64_t frame;
    uint64_t frame_bytes;
    ARRAY_OF(prologue_entry) prologue;
    ARRAY_OF(uint64_t) body;
    codec call;     /* the command being written */
    codec commands; /* those of the body that are not yet a piece */
    codec contents; /* a piece being written */

    /* Buffers */
    uint64_t epoch; /* rises whenever the host may have written to them */
    ARRAY_OF(tbdr_buffer) used_buffers;
    ARRAY_OF(buffer_write) writes; /* of the call, or of the open pass */
    bool in_pass;                  /* a render or compute pass, whose writes come at its end */
    uint64_t passes_begun;
} capture_recorder;

static inline capture_recorder *recorder_of(const tbdr_device *device) { return tbdr_get_user_data(device); }
static inline bool is_recording(const capture_recorder *r) { return r->begun && !r->failure; }

/* Gives up the frame, unless `failure` is null. */
static inline void fail_frame(capture_recorder *r, const char *failure) {
    if (!r->failure) r->failure = failure;
}

#define APPEND(r, array, ...) \
    (ARRAY_RESERVE(&(r)->heap, array, (array).count + 1) \
         ? (void)((array).items[(array).count++] = __VA_ARGS__) \
         : fail_frame(r, codec_no_memory))

/* ---- objects.c ---- */

/* Only these have addresses, so only their lives within a frame bear on its bill. */
static inline bool is_resource(object_key key) {
    return key.kind == HANDLE_BUFFER || key.kind == HANDLE_TEXTURE;
}

/* Null if the recorder does not know it. */
recorded_object *find_recorded(const capture_recorder *r, object_key key);

/* Follow with the descriptor, written with the returned codec, and then with end_recipe(). */
codec *begin_recipe(capture_recorder *r, creation_code code, object_key key);
void end_recipe(capture_recorder *r);

void forget_recorded(capture_recorder *r, object_key key);

/* Makes sure that the frame creates the object. Null if it cannot. */
recorded_object *declare(capture_recorder *r, object_key key);

/* A codec's `code_handle`. The first only writes the number; the second also counts as a use. */
void write_handle(codec *c, handle_kind kind, any_handle *handle);
void write_used_handle(codec *c, handle_kind kind, any_handle *handle);

/* ---- recorder.c ---- */

/* Whether the keeper has the piece, and it is not out of date. */
bool can_list(const capture_recorder *r, const sent_piece *piece);
sent_piece send_piece(capture_recorder *r, const codec *piece);
void list_in_prologue(capture_recorder *r, sent_piece *piece, uint64_t number, prologue_part part);
void list_in_body(capture_recorder *r, sent_piece *piece);

/* Follow the first with the arguments, and then with the second, which adds the command to the body. */
codec *begin_command(capture_recorder *r, uint32_t code);
void end_command(capture_recorder *r);

#endif
