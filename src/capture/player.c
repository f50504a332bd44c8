/* One walk over the commands serves twice. With no device it checks them and lists the objects; with one, it
 * makes the calls. */
#include "capture/player.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "capture/commands.h"

struct capture_player {
    const opened_capture *capture;
    opened_capture *opening; /* the same, while it is checked */
    tbdr_device *device;     /* null then */
    codec reader;
    any_handle *handles; /* as the capture's objects; id 0 where one does not exist */
    bool has_drawn;
    bool in_frame;
    bool ended;
    size_t made;               /* how many creations the walk has passed */
    any_handle *last_named;    /* by a command */
    bool lost_starting_object; /* the frame has destroyed one */
    tbdr_texture picture_view;
    void *room; /* for read-backs */
};

static bool may_call(const capture_player *p) { return p->device && !p->reader.failure; }

/* ---- Objects ---- */

static int compare_to_object(const void *number, const void *object) {
    const uint64_t a = *(const uint64_t *)number, b = ((const listed_object *)object)->number;
    return (a > b) - (a < b);
}

static const listed_object *search(const opened_capture *capture, size_t first, size_t end, uint64_t number) {
    if (first >= end) return NULL;
    return bsearch(&number, &capture->objects.items[first], end - first, sizeof(listed_object),
                   compare_to_object);
}

static const listed_object *find_listed(const opened_capture *capture, uint64_t number) {
    const listed_object *const found = search(capture, 0, capture->starting_objects, number);
    return found ? found : search(capture, capture->starting_objects, capture->objects.count, number);
}

static void read_handle(codec *c, handle_kind kind, any_handle *handle) {
    capture_player *const p = c->user;
    const uint64_t number = code_number(c, 0, UINT64_MAX);
    const listed_object *const object = find_listed(p->capture, number);
    p->last_named = object && object->kind == kind ? &p->handles[object - p->capture->objects.items] : NULL;
    *handle = p->last_named ? *p->last_named : (any_handle){0};
    if (number != 0 && handle->id == 0) codec_fail(c, "names an object that does not exist");
}

static void list_object(capture_player *p, listed_object object) {
    opened_capture *const capture = p->opening;
    const tbdr_allocator heap = heap_or_default((tbdr_allocator){0});
    const size_t count = capture->objects.count, first = p->in_frame ? capture->starting_objects : 0;
    if (count == CAPTURE_MAX_OBJECTS) codec_fail(&p->reader, "has more than the limit of 1,048,576 objects");
    if (object.number == 0 || find_listed(capture, object.number) ||
        (count > first && object.number < capture->objects.items[count - 1].number))
        codec_fail(&p->reader, "numbers its objects out of order");
    if (p->in_frame && object.kind != HANDLE_BUFFER && object.kind != HANDLE_TEXTURE)
        codec_fail(&p->reader, "creates a sampler, shader or pipeline too late");
    if (p->reader.failure) return;
    if (!ARRAY_RESERVE(&heap, capture->objects, count + 1)) {
        codec_fail(&p->reader, codec_no_memory);
        return;
    }
    capture->objects.items[capture->objects.count++] = object;
    capture->starting_objects += !p->in_frame;
    p->handles[count].id = object.number;
}

static uint64_t bytes_in(handle_kind kind, const void *desc) {
    return kind == HANDLE_BUFFER ? ((const placed_buffer *)desc)->desc.size_bytes : 0;
}

/* Where the handle goes, if the object is to be made now. */
static any_handle *place_for(capture_player *p, listed_object object) {
    if (p->opening) list_object(p, object);
    return may_call(p) && p->handles[p->made++].id == 0 ? &p->handles[p->made - 1] : NULL;
}

static void make_buffer(tbdr_device *device, any_handle *handle, placed_buffer *placed) {
    tbdr_buffer made;
    tbdr_prefer_addresses(device, placed->address, 0);
    tbdr_create_buffer(device, &made, &placed->desc);
    handle->id = made.id;
}

static void make_texture(tbdr_device *device, any_handle *handle, placed_texture *placed) {
    tbdr_texture made;
    tbdr_prefer_addresses(device, placed->address, placed->stencil_address);
    tbdr_create_texture(device, &made, &placed->desc);
    tbdr_prefer_addresses(device, 0, 0);
    handle->id = made.id;
}

static uint32_t recorded_slot(void *user, tbdr_stage stage, const tbdr_shader_binding *binding) {
    const shader_recipe *const recipe = user;
    (void)stage;
    for (const chosen_slot *s = recipe->slots; s < recipe->slots + recipe->slot_count; s++)
        if (s->kind == binding->kind && s->set == binding->set && s->binding == binding->binding &&
            s->count == binding->count)
            return s->slot;
    return 0;
}

static void make_shader(tbdr_device *device, any_handle *handle, shader_recipe *recipe) {
    const tbdr_shader_desc desc = {.label = recipe->label,
                                   .spirv = recipe->spirv.data,
                                   .size_bytes = (size_t)recipe->spirv.size_bytes,
                                   .entry = recipe->entry,
                                   .constants = recipe->constants,
                                   .constant_count = recipe->constant_count,
                                   .choose_slot = recorded_slot,
                                   .user = recipe,
                                   .stages = recipe->stages};
    tbdr_create_shader(device, &handle->shader, &desc);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): types and names */
#define DEFINE_MAKER(name, handle_type, desc_type) \
    static void make_##name(tbdr_device *device, any_handle *handle, const desc_type *desc) { \
        handle_type made; \
        tbdr_create_##name(device, &made, desc); \
        handle->id = made.id; \
    }
DEFINE_MAKER(view, tbdr_texture, tbdr_view_desc)
DEFINE_MAKER(sampler, tbdr_sampler, tbdr_sampler_desc)
DEFINE_MAKER(render_pipeline, tbdr_pipeline, tbdr_render_pipeline_desc)
DEFINE_MAKER(compute_pipeline, tbdr_pipeline, tbdr_compute_pipeline_desc)

#define DEFINE_CREATION(code, name, kind, type) \
    static void play_create_##name(capture_player *p) { \
        const uint64_t number = code_number(&p->reader, 0, UINT64_MAX); \
        type desc = {0}; \
        code_##type(&p->reader, &desc); \
        any_handle *const handle = place_for(p, (listed_object){number, kind, bytes_in(kind, &desc)}); \
        if (handle) make_##name(p->device, handle, &desc); \
    }
CREATIONS(DEFINE_CREATION)
/* NOLINTEND(bugprone-macro-parentheses) */

static void destroy(capture_player *p, any_handle *handle, handle_kind kind) {
    if (may_call(p) && (kind == HANDLE_BUFFER ? tbdr_destroy_buffer(p->device, (tbdr_buffer){handle->id})
                                              : tbdr_destroy_texture(p->device, (tbdr_texture){handle->id})))
        return;
    handle->id = 0;
}

static void play_destruction(capture_player *p, handle_kind kind) {
    any_handle handle;
    read_handle(&p->reader, kind, &handle);
    if (!p->last_named) return;
    p->lost_starting_object |= p->last_named < p->handles + p->capture->starting_objects;
    destroy(p, p->last_named, kind);
}

/* ---- The calls of the table ---- */

/* Null without memory. */
static void *room_for(capture_player *p, uint64_t size_bytes) {
    free(p->room);
    p->room = malloc((size_t)size_bytes + 1);
    if (!p->room) codec_fail(&p->reader, codec_no_memory);
    return p->room;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): types and names */
#define DECLARE_NONE()
#define DECLARE_VALUE(type, name) type name = {0};
#define DECLARE_POINTER(type, name) type name = {0};
#define DECLARE_ARRAY(type, name, length) type name[length] = {0};
#define DECLARE_DATA(name, size_type, size) \
    const void *const name = NULL; \
    const uint64_t size = 0;
#define DECLARE_ROOM(name, size) uint64_t size = 0;

#define PASS_NONE()
#define PASS_VALUE(type, name) , name
#define PASS_POINTER(type, name) , &name
#define PASS_ARRAY(type, name, length) , name
#define PASS_DATA(name, size_type, size) , name##_bytes.data, (size_type)name##_bytes.size_bytes
#define PASS_ROOM(name, size) , room_for(p, size), size

#define DEFINE_CALL(code, name, arguments, uses) \
    static void play_##name(capture_player *p) { \
        codec *const c = &p->reader; \
        EACH(DECLARE, arguments) \
        EACH(CODE, arguments) \
        if (!p->in_frame) codec_fail(c, "makes a call before its frame begins"); \
        if (may_call(p)) tbdr_##name(p->device EACH(PASS, arguments)); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

CALLS(DEFINE_CALL)

/* ---- The other commands ---- */

static void play_beginning(capture_player *p) {
    tbdr_l2_state l2 = {0};
    code_tbdr_l2_state(&p->reader, &l2);
    if (p->in_frame) codec_fail(&p->reader, "begins its frame twice");
    p->in_frame = true;
    if (may_call(p)) tbdr_restore_l2(p->device, &l2);
}

static void play_shared_write(capture_player *p) {
    if (p->opening) p->opening->has_shared_writes = true;
}

/* An override may have changed the format to one that has no stencil plane. */
static void play_image_contents(capture_player *p) {
    image_contents image = {0};
    code_image_contents(&p->reader, &image);
    if (p->in_frame) codec_fail(&p->reader, "has starting contents after its frame begins");
    if (!may_call(p)) return;
    if (image.of_stencil_plane) image.texture = tbdr_get_stencil_plane(p->device, image.texture);
    if (image.texture.id)
        tbdr_restore_image(p->device, image.texture, image.level, image.layer, &image.state);
}

static void play_buffer_contents(capture_player *p) {
    buffer_contents contents = {0};
    code_buffer_contents(&p->reader, &contents);
    if (p->reader.failure) return;
    const uint64_t size_bytes =
        p->last_named ? p->capture->objects.items[p->last_named - p->handles].size_bytes : 0;
    if (!p->last_named || contents.offset_bytes + contents.bytes.size_bytes > size_bytes)
        codec_fail(&p->reader, "has contents that do not fit their buffer");
    if (may_call(p))
        memcpy((uint8_t *)tbdr_buffer_bytes(p->device, contents.buffer) + contents.offset_bytes,
               contents.bytes.data, (size_t)contents.bytes.size_bytes);
}

/* A picture is level 0 of every layer of a texture, so any other image needs a view. */
static void show_picture(capture_player *p, const tbdr_region *picture) {
    const tbdr_texture_desc *const desc = tbdr_get_texture_desc(p->device, picture->texture);
    if (!desc || tbdr_get_frame_stats(p->device)->presented.id != 0) return;
    const tbdr_view_desc view = {
        picture->texture, desc->kind == TBDR_TEXTURE_1D ? desc->kind : TBDR_TEXTURE_2D,
        picture->level,   1,
        picture->layer,   .layers = 1};
    if (picture->level != 0 || desc->layers > 1) tbdr_create_view(p->device, &p->picture_view, &view);
    tbdr_show_texture(p->device, p->picture_view.id ? p->picture_view : picture->texture);
}

static void play_end(capture_player *p) {
    tbdr_region picture = {0};
    code_tbdr_region(&p->reader, &picture);
    if (!p->in_frame) codec_fail(&p->reader, "ends before its frame begins");
    if (p->reader.position != p->reader.size_bytes) codec_fail(&p->reader, "goes on after its frame's end");
    p->ended = true;
    if (may_call(p)) show_picture(p, &picture);
    if (max_u32(picture.width, picture.height) > TBDR_MAX_TEXTURE_SIZE)
        codec_fail(&p->reader, "has too large a picture");
    if (p->opening && picture.texture.id != 0)
        p->opening->picture = (tbdr_rect){picture.x, picture.y, picture.width, picture.height};
}

/* ---- The walk ---- */

#define CREATION_CASE(code, name, kind, type) \
    case code: \
        play_create_##name(p); \
        break;
#define CALL_CASE(code, name, arguments, uses) \
    case code: play_##name(p); break;

static void play_command(capture_player *p) {
    switch (code_number(&p->reader, 0, UINT32_MAX)) {
        CREATIONS(CREATION_CASE)
        CALLS(CALL_CASE)
    case COMMAND_BEGIN_FRAME: play_beginning(p); break;
    case COMMAND_SHARED_WRITE: play_shared_write(p); break;
    case COMMAND_END_FRAME: play_end(p); break;
    case COMMAND_IMAGE_CONTENTS: play_image_contents(p); break;
    case COMMAND_BUFFER_CONTENTS: play_buffer_contents(p); break;
    case COMMAND_DESTROY_BUFFER: play_destruction(p, HANDLE_BUFFER); break;
    case COMMAND_DESTROY_TEXTURE: play_destruction(p, HANDLE_TEXTURE); break;
    default: codec_fail(&p->reader, "has an unknown command");
    }
}

/* Leaves the reader after the version. */
static void begin_walk(capture_player *p) {
    p->reader = (codec){.reads = true,
                        .source = p->capture->bytes.data,
                        .size_bytes = (size_t)p->capture->bytes.size_bytes,
                        .code_handle = read_handle,
                        .user = p};
    codec_take(&p->reader, strlen(CAPTURE_MAGIC));
    code_uint32_t(&p->reader, &p->reader.version);
    p->in_frame = p->ended = false;
    p->made = 0;
}

static bool finish_walk(capture_player *p) {
    frame_origin origin = {0};
    code_frame_origin(&p->reader, p->opening ? &p->opening->origin : &origin);
    while (!p->reader.failure && !(p->device && tbdr_first_error(p->device))) {
        if (p->ended) return true;
        play_command(p);
    }
    return false;
}

/* ---- Opening ---- */

static bool check_commands(capture_player *p, capture_refusal *refusal) {
    begin_walk(p);
    if (p->reader.version > CAPTURE_VERSION) {
        snprintf(refusal->message, sizeof refusal->message,
                 "the capture has version %" PRIu32
                 " of the format, and this release reads up to version %d; open it with a newer tbdr",
                 p->reader.version, CAPTURE_VERSION);
        return false;
    }
    if (p->reader.version == 0) codec_fail(&p->reader, "has no version");
    if (!p->handles) codec_fail(&p->reader, codec_no_memory);
    if (finish_walk(p)) return true;
    refusal->no_memory = p->reader.failure == codec_no_memory;
    snprintf(refusal->message, sizeof refusal->message, "the capture %s, at byte %zu%s", p->reader.failure,
             p->reader.position, refusal->no_memory ? "" : "; copy or record it again");
    return false;
}

bool capture_open(opened_capture *capture, tbdr_bytes bytes, capture_refusal *refusal) {
    *capture = (opened_capture){.bytes = bytes};
    *refusal = (capture_refusal){0};
    const size_t magic_bytes = strlen(CAPTURE_MAGIC);
    if (bytes.size_bytes < magic_bytes || memcmp(bytes.data, CAPTURE_MAGIC, magic_bytes) != 0) {
        snprintf(refusal->message, sizeof refusal->message,
                 "it is not a capture; make one with `tbdr run --capture`");
        return false;
    }
    if (bytes.size_bytes > CAPTURE_MAX_BYTES) {
        snprintf(refusal->message, sizeof refusal->message, "the capture %s", codec_too_large);
        return false;
    }
    /* Every creation takes several bytes. */
    const size_t most_objects = (size_t)min_u64(bytes.size_bytes / 4, CAPTURE_MAX_OBJECTS);
    capture_player checker = {capture, capture, .handles = calloc(most_objects, sizeof(any_handle))};
    const bool is_sound = check_commands(&checker, refusal);
    free(checker.handles);
    return is_sound;
}

void capture_close(opened_capture *capture) {
    const tbdr_allocator heap = heap_or_default((tbdr_allocator){0});
    heap_release(&heap, capture->objects.items);
    *capture = (opened_capture){0};
}

/* ---- Drawing ---- */

capture_player *player_create(const opened_capture *capture, tbdr_device *device) {
    capture_player *const p = malloc(sizeof *p);
    any_handle *const handles = calloc(capture->objects.count + 1, sizeof *handles);
    if (p && handles) {
        *p = (capture_player){.capture = capture, .device = device, .handles = handles};
        return p;
    }
    free(p);
    free(handles);
    return NULL;
}

void player_destroy(capture_player *p) {
    if (!p) return;
    free(p->handles);
    free(p->room);
    free(p);
}

/* Removes what the last draw made. If that destroyed a resource that it started with, all must be made again:
 * they keep their order that way, and no view is left without its texture. */
static void clear_away(capture_player *p) {
    tbdr_destroy_texture(p->device, p->picture_view);
    p->picture_view.id = 0;
    const size_t first = p->lost_starting_object ? 0 : p->capture->starting_objects;
    for (size_t i = p->capture->objects.count; i-- > first;) {
        const handle_kind kind = p->capture->objects.items[i].kind;
        if (kind == HANDLE_BUFFER || kind == HANDLE_TEXTURE) destroy(p, &p->handles[i], kind);
    }
    p->lost_starting_object = false;
}

bool player_draw(capture_player *p) {
    begin_walk(p);
    if (p->has_drawn) {
        clear_away(p);
        tbdr_begin_frame(p->device); /* what has just gone is no part of this frame's footprint */
    }
    p->has_drawn = true;
    return finish_walk(p);
}
