/* A failure needs no recording, since a group that has faulted is not run again. */
#include "shader/native/stackless/tape.h"

#include <string.h>

void tape_insert(tape_deck *deck, uint32_t group, tape_mode mode) {
    deck->mode = mode;
    deck->current = &deck->tapes[group];
    deck->played_bytes = 0;
    if (mode == TAPE_RECORDING) deck->current->size_bytes = 0;
}

void tape_deck_destroy(tape_deck *deck) {
    for (uint32_t group = 0; group < TBDR_RUN_GROUPS; group++)
        heap_release(&deck->heap, deck->tapes[group].bytes);
}

/* Records the answer that a real service has just given, or else supplies one. Returns how the call fails. */
static const char *pass_answer(tbdr_run *run, const char *failure, void *answer, size_t size_bytes) {
    tape_deck *const deck = deck_of(run);
    tape *const current = deck->current;
    if (deck->mode == TAPE_STOPPED) {
        memset(answer, 0, size_bytes);
    } else if (deck->mode == TAPE_PLAYING) {
        assert(deck->played_bytes + size_bytes <= current->size_bytes);
        memcpy(answer, current->bytes + deck->played_bytes, size_bytes);
        deck->played_bytes += size_bytes;
    } else {
        const size_t needed = current->size_bytes + size_bytes;
        if (needed > current->capacity_bytes &&
            !heap_grow(&deck->heap, (void *)&current->bytes, &current->capacity_bytes, needed, 1)) {
            core_of(run)->log.out_of_memory = true;
            return "there is no memory for what waiting groups have read";
        }
        memcpy(current->bytes + current->size_bytes, answer, size_bytes);
        current->size_bytes = needed;
    }
    return failure;
}

static bool is_recording(tbdr_run *run) { return deck_of(run)->mode == TAPE_RECORDING; }

/* Calls the real service, unless the group is catching up or has been given up. */
#define IF_RECORDING(service, ...) \
    (is_recording(run) ? deck_of(run)->services->service(run, __VA_ARGS__) : NULL)

static const char *sample(tbdr_run *run, tbdr_texture_request *const *requests, uint32_t count) {
    assert(count == 1);
    return pass_answer(run, IF_RECORDING(texture, requests, count), requests[0]->result,
                       sizeof requests[0]->result);
}

static const char *load_storage(tbdr_run *run, uint32_t slot, uint32_t active,
                                const int32_t index[TBDR_LANES], uint32_t count, float result[][TBDR_LANES]) {
    return pass_answer(run, IF_RECORDING(load_storage, slot, active, index, count, result), result,
                       count * sizeof *result);
}

static const char *atomic(tbdr_run *run, tbdr_atomic_request *request) {
    return pass_answer(run, IF_RECORDING(atomic, request), request->old, sizeof request->old);
}

static const char *load_image(tbdr_run *run, tbdr_image_request *request) {
    return pass_answer(run, IF_RECORDING(load_image, request), request->texels, sizeof request->texels);
}

static const char *image_atomic(tbdr_run *run, const tbdr_image_request *place,
                                tbdr_atomic_request *request) {
    return pass_answer(run, IF_RECORDING(image_atomic, place, request), request->old, sizeof request->old);
}

static const char *store_storage(tbdr_run *run, uint32_t slot, uint32_t active,
                                 const int32_t index[TBDR_LANES], uint32_t count, const float *words) {
    return IF_RECORDING(store_storage, slot, active, index, count, words);
}

static const char *store_halves(tbdr_run *run, uint32_t slot, uint32_t active,
                                const int32_t index[TBDR_LANES], const uint32_t values[TBDR_LANES]) {
    return IF_RECORDING(store_halves, slot, active, index, values);
}

static const char *store_image(tbdr_run *run, const tbdr_image_request *request) {
    return IF_RECORDING(store_image, request);
}

/* Sizes do not change during a dispatch, and cost no traffic. */
static const char *texture_size(tbdr_run *run, uint32_t slot, int32_t size[4]) {
    return deck_of(run)->services->texture_size(run, slot, size);
}

static const char *image_size(tbdr_run *run, uint32_t slot, int32_t size[3]) {
    return deck_of(run)->services->image_size(run, slot, size);
}

static void pass_group_barrier(tbdr_run *run, uint32_t group) {
    if (is_recording(run)) deck_of(run)->services->pass_group_barrier(run, group);
}

static void trace_instruction(tbdr_run *run, const tbdr_instruction_event *instruction) {
    if (is_recording(run)) deck_of(run)->services->trace_instruction(run, instruction);
}

static void trace_loop(tbdr_run *run, const tbdr_loop_event *loop) {
    if (is_recording(run)) deck_of(run)->services->trace_loop(run, loop);
}

const tbdr_services taped_services = {
    .texture = sample,
    .texture_size = texture_size,
    .load_storage = load_storage,
    .trace_instruction = trace_instruction,
    .trace_loop = trace_loop,
    .store_storage = store_storage,
    .store_halves = store_halves,
    .atomic = atomic,
    .load_image = load_image,
    .store_image = store_image,
    .image_atomic = image_atomic,
    .image_size = image_size,
    .pass_group_barrier = pass_group_barrier,
};
