/* The interpreter: it runs a SPIR-V shader's steps over a whole run at once.
 *
 * Each step is done for all the active groups before the next is looked at, so the cost of interpreting is
 * shared by up to 256 lanes. Lanes that a branch parts *wait* at the steps that they have jumped to, and the
 * earliest of those runs next. Since blocks stand in the order of the source, lanes meet again after an `if`
 * or a loop just as they would under a GPU's stack of masks, and each group issues what it would have issued
 * alone.
 *
 * A derivative reads a whole quad, masked lanes too. Which two quads share a group differs from device to
 * device, so what a masked lane holds must follow from its own quad's work alone. */
#ifndef TBDR_SHADER_SPIRV_RUN_INTERPRETER_H
#define TBDR_SHADER_SPIRV_RUN_INTERPRETER_H

#include "base/lanes.h"
#include "shader/core.h"
#include "shader/spirv/run/code.h"

/* A bit for each lane of a run. */
typedef union run_mask {
    uint8_t groups[TBDR_RUN_GROUPS];
    uint64_t words[TBDR_RUN_GROUPS / 8];
} run_mask;

/* Some groups, each as the offset of its lanes in a row. The last is repeated, so that they can be taken four
 * at a time. */
enum { GROUPS_AT_ONCE = 4 };
typedef struct group_list {
    uint32_t count;
    uint32_t offsets[TBDR_RUN_GROUPS + GROUPS_AT_ONCE];
} group_list;

typedef struct waiting_lanes {
    const step *at;
    run_mask lanes;
} waiting_lanes;

typedef struct loop_state {
    uint32_t trips; /* since it was entered */
    const step *latch;
} loop_state;

/* For a shortcut. */
typedef struct known_result {
    operation op;
    uint32_t operand;
    int32_t result;
} known_result;

enum { TEXTURE_BATCH = 8, KNOWN_RESULTS = 256 };

struct interpreter {
    _Alignas(GROUP_BYTES) tbdr_texture_request requests[TEXTURE_BATCH];
    uint8_t *banks[BANK_COUNT];
    run_mask active;
    uint32_t active_groups; /* a bit each */
    group_list groups;      /* the same */
    group_list one_group;   /* what a scalar step runs over */
    shader_core *core;
    tbdr_run *run;
    const shader_code *code;

    run_mask present;
    run_mask killed;                       /* discarded, and not needed as helpers */
    waiting_lanes waiting[TBDR_RUN_LANES]; /* the earliest is last */
    uint32_t waiting_count;
    uint32_t first_group;                 /* of this call */
    loop_state loops[MAX_LOOP_DEPTH + 1]; /* by depth */

    /* For each active group, since the masks last changed. */
    uint64_t unsettled;
    uint64_t unsettled_scalar;
    uint64_t work; /* of the whole run */

    /* While an observer has groups run one by one: the steps that ended their stretches. See tally.c. */
    bool logs_stretches;
    ARRAY_OF(uint32_t) stretch_log;
    size_t log_starts[TBDR_RUN_GROUPS];
    uint32_t logged_groups;
    uint32_t announced_group;

    known_result known_results[KNOWN_RESULTS];
    const tbdr_allocator *heap;
    ARRAY_OF(tbdr_lane_row) rows;
    ARRAY_OF(i32x8) scalars;
};

/* ---- Masks ---- */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `word` is being declared */
#define FOR_EACH_MASK_WORD(word) UNROLLED for (uint32_t word = 0; word < TBDR_RUN_GROUPS / 8; word++)

HOT_INLINE run_mask mask_and(run_mask a, run_mask b) {
    FOR_EACH_MASK_WORD (word) a.words[word] &= b.words[word];
    return a;
}

HOT_INLINE run_mask mask_or(run_mask a, run_mask b) {
    FOR_EACH_MASK_WORD (word) a.words[word] |= b.words[word];
    return a;
}

HOT_INLINE run_mask mask_without(run_mask a, run_mask b) {
    FOR_EACH_MASK_WORD (word) a.words[word] &= ~b.words[word];
    return a;
}

HOT_INLINE bool mask_is_empty(run_mask a) { return !(a.words[0] | a.words[1] | a.words[2] | a.words[3]); }

HOT_INLINE uint32_t count_lanes(run_mask a) {
    return count_bits(a.words[0]) + count_bits(a.words[1]) + count_bits(a.words[2]) + count_bits(a.words[3]);
}

HOT_INLINE run_mask mask_from(const uint8_t groups[TBDR_RUN_GROUPS]) {
    run_mask mask;
    memcpy(mask.groups, groups, sizeof mask);
    return mask;
}

/* A bit for each group that has a lane. Each byte's top bit is set if any is, and a product gathers those. */
HOT_INLINE uint32_t groups_of(run_mask a) {
    const uint64_t low = 0x7f7f7f7f7f7f7f7f;
    uint32_t groups = 0;
    FOR_EACH_MASK_WORD (word) {
        const uint64_t tops = (((a.words[word] & low) + low) | a.words[word]) & ~low;
        groups |= (uint32_t)(tops * 0x0002040810204081 >> 56) << 8 * word;
    }
    return groups;
}

/* All four lanes of each quad that has one. */
HOT_INLINE run_mask whole_quads(run_mask a) {
    FOR_EACH_MASK_WORD (word) {
        const uint64_t pairs = a.words[word] | a.words[word] >> 1;
        a.words[word] = ((pairs | pairs >> 2) & 0x1111111111111111) * 0xf;
    }
    return a;
}

void list_groups(const interpreter *m, group_list *list, uint32_t groups);

/* ---- Registers ---- */

/* A register, ready to be read or written at a group's offset. */
typedef struct lanes_ref {
    uint8_t *bytes;
    uint32_t offset_mask; /* 0 if all groups share the same lanes */
} lanes_ref;

HOT_INLINE lanes_ref refer_to(const interpreter *m, operand o) {
    return (lanes_ref){m->banks[bank_of(o)] + (o - bank_of(o)), is_row(o) ? UINT32_MAX : 0};
}

HOT_INLINE i32x8 lanes_at(lanes_ref r, uint32_t at) { return i32x8_load(r.bytes + (at & r.offset_mask)); }
HOT_INLINE i32x8 read_lanes(const interpreter *m, operand o, uint32_t at) {
    return lanes_at(refer_to(m, o), at);
}
HOT_INLINE void write_lanes(const interpreter *m, operand o, uint32_t at, i32x8 value) {
    const lanes_ref r = refer_to(m, o);
    i32x8_store(r.bytes + (at & r.offset_mask), value);
}

HOT_INLINE uint32_t active_at(const interpreter *m, uint32_t at) {
    return m->active.groups[at / GROUP_BYTES];
}

/* A helper lane, or one that has discarded, must leave memory alone. */
HOT_INLINE uint32_t writers_at(const interpreter *m, uint32_t at) {
    return active_at(m, at) & m->run->live[at / GROUP_BYTES];
}

/* ---- For the functions of steps ---- */

HOT_INLINE const group_list *groups_for(const interpreter *m, const step *s) {
    return is_row(s->result) ? &m->groups : &m->one_group;
}

/* Runs the statement with `at` set to the offset of each group that the step is for. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `at` is being declared */
#define FOR_EACH_GROUP(at, list) \
    for (uint32_t at##_number = 0, at = 0; \
         at##_number < (list)->count && (at = (list)->offsets[at##_number], true); at##_number++)
/* NOLINTEND(bugprone-macro-parentheses) */

HOT_INLINE const step_details *details_of(const interpreter *m, const step *s) {
    return &m->code->details[s->details];
}
HOT_INLINE const operand *list_of(const interpreter *m, const step_details *d) {
    return &m->code->lists[d->first_operand];
}

/* The lanes of a group whose values its others may see. A discarded lane has ended, though it may go on for
 * its quad's derivatives. If only those are left, no one sees what they get. */
HOT_INLINE uint32_t partakers_at(const interpreter *m, uint32_t at) {
    const uint32_t unended = active_at(m, at) & ~(uint32_t)m->killed.groups[at / GROUP_BYTES];
    return unended ? unended : active_at(m, at);
}

/* Which of an array of `extent` bindings a group uses. GLSL asks that its lanes agree, so the first
 * decides. */
HOT_INLINE uint32_t element_at(const interpreter *m, operand element, uint32_t extent, uint32_t at) {
    if (LIKELY(extent == 1)) return 0;
    const uint32_t lane = is_row(element) ? lowest_bit(partakers_at(m, at)) : 0;
    return min_u32((uint32_t)read_lanes(m, element, at)[lane], extent - 1);
}

HOT_INLINE uint32_t slot_at(const interpreter *m, const step *s, const step_details *d, uint32_t at) {
    return d->of.subject + element_at(m, s->operands[0], d->extent, at);
}

/* Writes what a service gave. Masked lanes get zero, since a neighbour's derivative may see them. */
HOT_INLINE void write_results(const interpreter *m, const step_details *d, uint32_t at, const void *rows,
                              uint32_t count) {
    const i32x8 active = i32x8_mask_of(active_at(m, at));
    for (uint32_t n = 0; n < count; n++)
        write_lanes(m, d->results[n], at,
                    i32x8_load((const uint8_t *)rows + (size_t)n * GROUP_BYTES) & active);
}

/* Ends the run with a fault at the step's place in the source. Returns null. */
const step *fault_at(interpreter *m, const step *s, const char *message);

/* ---- control.c ---- */

void set_active(interpreter *m, run_mask lanes);

/* ---- buffers.c ---- */

/* Fills in all of a request but where it goes. */
void fill_atomic_request(const interpreter *m, const step *s, uint32_t at, tbdr_atomic_request *request);

/* ---- tally.c ---- */

/* Counts what has been issued since the masks last changed. Call it before they change. */
void settle_counts(interpreter *m);
void log_stretch(interpreter *m, const step *last);

/* ---- trace.c ---- */

/* Runs the traced form of the code, and tells the observer of each instruction. */
void run_traced(interpreter *m, tbdr_stage stage);

/* ---- The other functions of steps ---- */

/* arithmetic.c */
step_function *arithmetic_function(operation op);

/* variables.c */
step_function keep_value, get_word, set_word, clear_variable, read_table, read_run_constant, read_global_id,
    read_lane_number, read_group_number, read_is_helper, interpolate_varying;

/* control.c */
step_function discard, barrier, group_barrier;

/* buffers.c */
step_function read_uniform, read_buffer_size, load_words, store_words, store_half, atomic;

/* images.c */
step_function sample_texture, read_texture_size, read_input_attachment, load_image, store_image, image_atomic,
    read_image_size;

/* subgroup.c */
step_function vote, elect, read_first_lane, shuffle, reduce, scan;

#endif
