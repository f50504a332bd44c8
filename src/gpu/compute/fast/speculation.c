/* Runs a dispatch's workgroups on all threads for as long as that is the same as running them in order.
 *
 * It takes them in *waves* of *jobs*, a job being a few consecutive workgroups, and tries a wave with
 * journals (see journal.h). If workgroups turn out to depend on each other, or one faults, it forgets that
 * attempt and leaves the rest of the dispatch to the plain code. So the sizes of waves and jobs change no
 * result. */
#include "compute/fast/journal.h"
#include "compute/shortcuts.h"

/* Small enough that a wave's journals stay in the host's cache. */
enum { GROUPS_A_JOB = 128, JOBS_A_THREAD = 8 };

typedef struct job {
    entry_list entries;
    footprint footprint;
} job;

typedef struct speculating_thread {
    _Alignas(HEAP_ALIGNMENT) journal journal;
    work_counts counts_before_wave;
} speculating_thread;

/* Host memory that dispatches keep from one to the next. */
typedef struct speculation {
    ARRAY_OF(speculating_thread) threads;
    ARRAY_OF(job) jobs;
    ARRAY_OF(request_list) requests; /* by job */
    arena logs;                      /* reset after every wave */
} speculation;

typedef struct wave {
    const compute_machine *machine;
    speculation *self;
    uint64_t first; /* workgroups */
    uint64_t end;
    uint32_t job_size;
    uint32_t job_count;
    atomic_bool spoiled;
} wave;

void fast_speculation_destroy(speculation *self, const tbdr_allocator *heap) {
    arena_destroy(&self->logs);
    for (size_t i = 0; i < self->jobs.capacity; i++) heap_release(heap, self->jobs.items[i].entries.items);
    heap_release(heap, self->threads.items);
    heap_release(heap, self->jobs.items);
    heap_release(heap, self->requests.items);
    heap_release(heap, self);
}

/* ---- Setting up ---- */

/* The target's account in the ledger, or a number of its own if it is empty. */
static uint32_t resource_of(const dispatch *work, uint32_t target) {
    if (target < FIRST_IMAGE_TARGET) {
        const buffer_view *const view = &work->bindings.resources->storage[target];
        return view->bytes ? view->resource : UINT32_MAX - target;
    }
    const texture *const t = work->bindings.resources->images[target - FIRST_IMAGE_TARGET].texture;
    return t ? t->account : UINT32_MAX - target;
}

static uint8_t lowest_target_with(const dispatch *work, uint32_t resource) {
    uint8_t target = 0;
    while (target < TARGETS && resource_of(work, target) != resource) target++;
    return target;
}

/* The host's bytes of a texture that lies in a buffer, and otherwise none. */
static host_range bytes_in_buffer(const texture *t) {
    if (!t || t->desc.kind != TBDR_TEXTURE_BUFFER) return EMPTY_RANGE;
    return range_of(t->texels, (size_t)t->desc.width * t->format->info.block_bytes);
}

static host_range bytes_of_target(const dispatch *work, uint32_t target) {
    if (target >= FIRST_IMAGE_TARGET)
        return bytes_in_buffer(work->bindings.resources->images[target - FIRST_IMAGE_TARGET].texture);
    const buffer_view *const view = &work->bindings.resources->storage[target];
    return range_of(view->bytes, view->size_bytes);
}

/* Whether these bytes lie in a target, other than those of the `seen` account. */
static bool may_write(const dispatch *work, host_range bytes, uint32_t seen) {
    for (uint32_t target = 0; bytes.first < bytes.end && target < TARGETS; target++)
        if (ranges_overlap(bytes_of_target(work, target), bytes) && resource_of(work, target) != seen)
            return true;
    return false;
}

/* Shaders read uniforms and texel buffers straight from memory, unseen by the journal. Nor does that know of
 * two buffers that borrow the same bytes. */
static bool may_write_unseen_reads(const dispatch *work) {
    const resource_bindings *const bound = work->bindings.resources;
    const uint32_t no_account = PARAMETER_SLOT;
    for (uint32_t slot = 0; slot < TBDR_MAX_TEXTURE_SLOTS; slot++)
        if (may_write(work, bytes_in_buffer(bound->textures[slot].texture), no_account)) return true;
    for (uint32_t slot = 0; slot < TBDR_MAX_UNIFORM_SLOTS; slot++) {
        const buffer_view *const view = &work->bindings.uniforms->slots[slot];
        if (may_write(work, range_of(view->bytes, view->size_bytes), no_account)) return true;
    }
    for (uint32_t target = 0; target < TARGETS; target++)
        if (may_write(work, bytes_of_target(work, target), resource_of(work, target))) return true;
    return false;
}

static bool prepare_threads(const compute_machine *machine, const dispatch *work) {
    compute_state *const state = machine->state;
    const tbdr_allocator *const heap = &machine->desc->allocator;
    const size_t threads = machine->cores->count;
    if (!state->speculation) {
        state->speculation = heap_allocate(heap, sizeof *state->speculation);
        if (!state->speculation) return false;
        arena_init(&state->speculation->logs, heap);
    }
    speculation *const self = state->speculation;
    if (!ARRAY_RESERVE(heap, self->threads, threads) ||
        !ARRAY_RESERVE(heap, self->jobs, threads * JOBS_A_THREAD) ||
        !ARRAY_RESERVE(heap, self->requests, threads * JOBS_A_THREAD))
        return false;
    for (size_t i = 0; i < threads; i++) {
        if (i != 0 && !unit_begin_dispatch(&state->units.items[i], &machine->cores->cores[i], machine, work))
            return false;
        journal *const j = &self->threads.items[i].journal;
        j->heap = heap;
        j->spoiled = false;
        for (uint32_t target = 0; target < TARGETS; target++)
            j->owners[target] = lowest_target_with(work, resource_of(work, target));
    }
    return true;
}

/* ---- Jobs ---- */

static bool has_failed(const compute_unit *unit) {
    return unit->journal->spoiled || unit->core->run.fault.message || unit->core->log.out_of_memory;
}

static void run_job(void *user, uint32_t number, uint32_t thread) {
    wave *const w = user;
    if (atomic_load_explicit(&w->spoiled, memory_order_relaxed)) return;
    compute_unit *const unit = &w->machine->state->units.items[thread];
    journal *const j = unit->journal = &w->self->threads.items[thread].journal;
    const uint64_t first = w->first + (uint64_t)number * w->job_size,
                   end = min_u64(first + w->job_size, w->end);
    job *const own = &w->self->jobs.items[number];
    core_begin_work(unit->core, number);
    j->entries = own->entries;
    j->entries.count = 0;
    for (uint32_t target = 0; target < TARGETS; target++)
        j->footprint.read[target] = j->footprint.written[target] = EMPTY_RANGE;
    for (uint64_t index = first; index < end && !has_failed(unit); index++) unit_run_workgroup(unit, index);
    w->self->requests.items[number] = log_take(&unit->core->log, &w->self->logs);
    *own = (job){j->entries, j->footprint};
    if (has_failed(unit)) atomic_store(&w->spoiled, true);
    unit->journal = NULL;
}

static void apply_job(void *user, uint32_t number, uint32_t thread) {
    const job *const done = &((const wave *)user)->self->jobs.items[number];
    (void)thread;
    journal_apply(&done->entries);
}

typedef enum dependence { INDEPENDENT, WRITES_OVERLAP, READS_EARLIER_WRITES } dependence;

static dependence dependence_of(const wave *w) {
    dependence found = INDEPENDENT;
    for (uint32_t target = 0; target < TARGETS; target++) {
        host_range earlier_writes = EMPTY_RANGE;
        for (uint32_t number = 0; number < w->job_count; number++) {
            const footprint *const own = &w->self->jobs.items[number].footprint;
            if (ranges_overlap(own->read[target], earlier_writes)) return READS_EARLIER_WRITES;
            if (ranges_overlap(own->written[target], earlier_writes)) found = WRITES_OVERLAP;
            range_include(&earlier_writes, own->written[target]);
        }
    }
    return found;
}

/* ---- Waves ---- */

/* Returns false, having changed nothing, if the wave must run in order. */
static bool try_wave(wave *w, uint32_t *written_targets) {
    core_array *const cores = w->machine->cores;
    compute_unit *const units = w->machine->state->units.items;
    speculating_thread *const threads = w->self->threads.items;
    for (uint32_t i = 0; i < cores->count; i++) threads[i].counts_before_wave = cores->cores[i].counts;
    thread_pool_run(cores->pool, w->job_count, run_job, w);

    const dependence found = atomic_load(&w->spoiled) ? READS_EARLIER_WRITES : dependence_of(w);
    if (found == READS_EARLIER_WRITES) {
        cores_begin_pass(cores, NULL);
        for (uint32_t i = 0; i < cores->count; i++) cores->cores[i].counts = threads[i].counts_before_wave;
        units[0].written_targets = 0;
    } else {
        thread_pool_run(found == INDEPENDENT ? cores->pool : NULL, w->job_count, apply_job, w);
        for (uint32_t i = 0; i < cores->count; i++) *written_targets |= units[i].written_targets;
        memory_replay(w->machine->memory, cores->pool, w->self->requests.items, w->job_count);
    }
    arena_reset(&w->self->logs);
    return found != READS_EARLIER_WRITES;
}

bool fast_run_workgroups(const compute_machine *machine, const dispatch *work, uint64_t total, uint64_t *done,
                         dispatch_outcome *outcome) {
    const core_array *const cores = machine->cores;
    if (!cores->pool || cores->count < 2 || total == 1 || may_write_unseen_reads(work)) return false;
    if (!prepare_threads(machine, work)) {
        outcome->error = TBDR_ERROR_OUT_OF_MEMORY;
        return true;
    }
    const uint64_t jobs = (uint64_t)cores->count * JOBS_A_THREAD;
    wave w = {.machine = machine, .self = machine->state->speculation};
    w.job_size =
        (uint32_t)min_u64(GROUPS_A_JOB / machine->state->units.items[0].groups, (total + jobs - 1) / jobs);
    for (; w.first < total; w.first = w.end) {
        w.end = min_u64(w.first + jobs * w.job_size, total);
        w.job_count = divide_up((uint32_t)(w.end - w.first), w.job_size);
        if (!try_wave(&w, &outcome->written_targets)) break;
    }
    *done = w.first;
    return w.first == total;
}
