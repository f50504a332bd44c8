/* The objects that a recorder knows, and their recipes. */
#include <stdlib.h>
#include <string.h>

#include "capture/contents.h"

static bool comes_before(object_key a, object_key b) {
    return a.kind != b.kind ? a.kind < b.kind : a.id < b.id;
}

/* Where it is, or would be. */
static size_t place_of(const capture_recorder *r, object_key key) {
    size_t low = 0, high = r->objects.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (comes_before(r->objects.items[middle]->key, key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

recorded_object *find_recorded(const capture_recorder *r, object_key key) {
    const size_t place = place_of(r, key);
    if (place == r->objects.count || comes_before(key, r->objects.items[place]->key)) return NULL;
    return r->objects.items[place];
}

/* ---- Handles ---- */

static const char unknown_object[] = "would need an object that was not recorded, such as a shader in C";

void write_handle(codec *c, handle_kind kind, any_handle *handle) {
    const recorded_object *const object = find_recorded(c->user, (object_key){kind, handle->id});
    if (!object && handle->id != 0) codec_fail(c, unknown_object);
    code_number(c, object ? object->number : 0, UINT64_MAX);
}

void write_used_handle(codec *c, handle_kind kind, any_handle *handle) {
    if (handle->id != 0) declare(c->user, (object_key){kind, handle->id});
    if (kind == HANDLE_TEXTURE) reads_texture(c->user, (tbdr_texture){handle->id});
    write_handle(c, kind, handle);
}

static void write_needed_handle(codec *c, handle_kind kind, any_handle *handle) {
    recorded_object *const made = ((capture_recorder *)c->user)->being_made;
    if (made && handle->id != 0) made->needs[made->need_count++] = (object_key){kind, handle->id};
    write_handle(c, kind, handle);
}

/* ---- Creating and destroying ---- */

/* Without memory the object stays unknown, which fails only the frames that use it. */
static recorded_object *add_recorded(capture_recorder *r, object_key key) {
    recorded_object *const object =
        ARRAY_RESERVE(&r->heap, r->objects, r->objects.count + 1) ? calloc(1, sizeof *object) : NULL;
    if (!object) return NULL;
    *object = (recorded_object){.key = key, .number = ++r->objects_made};
    const size_t place = place_of(r, key);
    memmove(&r->objects.items[place + 1], &r->objects.items[place],
            (r->objects.count++ - place) * sizeof(recorded_pointer));
    return r->objects.items[place] = object;
}

codec *begin_recipe(capture_recorder *r, creation_code code, object_key key) {
    r->being_made = add_recorded(r, key);
    codec *const c = begin_command(r, code);
    c->code_handle = write_needed_handle;
    code_number(c, r->objects_made, UINT64_MAX);
    return c;
}

static void declare_needs(capture_recorder *r, recorded_object *object) {
    fail_frame(r, object->recipe.failure);
    for (uint32_t i = 0; i < object->need_count; i++) declare(r, object->needs[i]);
    object->declared_frame = r->frame;
}

void end_recipe(capture_recorder *r) {
    recorded_object *const object = r->being_made;
    if (!object) return;
    codec_fail(&object->recipe, r->call.failure);
    codec_put(&object->recipe, r->call.written, r->call.size_bytes);
    if (!is_recording(r) || !is_resource(object->key)) return;
    declare_needs(r, object);
    object->saved_frame = r->frame;
    end_command(r);
}

recorded_object *declare(capture_recorder *r, object_key key) {
    recorded_object *const object = is_recording(r) ? find_recorded(r, key) : NULL;
    if (!object) fail_frame(r, unknown_object);
    if (!object || object->declared_frame == r->frame) return object;
    declare_needs(r, object);
    if (r->failure) return NULL;
    if (!can_list(r, &object->creation)) object->creation = send_piece(r, &object->recipe);
    list_in_prologue(r, &object->creation, object->number, PROLOGUE_CREATIONS);
    return object;
}

void forget_recorded(capture_recorder *r, object_key key) {
    recorded_object *const object = find_recorded(r, key);
    if (!object) return;
    if (is_recording(r) && is_resource(key) && object->declared_frame == r->frame) {
        const marker_code code = key.kind == HANDLE_BUFFER ? COMMAND_DESTROY_BUFFER : COMMAND_DESTROY_TEXTURE;
        code_number(begin_command(r, code), object->number, UINT64_MAX);
        end_command(r);
    }
    const size_t place = place_of(r, key);
    memmove(&r->objects.items[place], &r->objects.items[place + 1],
            (--r->objects.count - place) * sizeof(recorded_pointer));
    free(object->recipe.written);
    free(object->shadow);
    free(object->pages);
    free(object);
}
