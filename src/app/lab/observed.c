/* An observed dispatch runs its workgroups one after another, so each is summed up as the next begins. */
#include "lab/observed.h"

#include <stdlib.h>
#include <string.h>

#include <tbdr/compute.h>

#include "base/bits.h"
#include "report/json.h"
#include "support/growth.h"

enum { WORD_BYTES = 4, WIDEST_ACCESS_BYTES = 16, MAX_GROUPS = TBDR_MAX_WORKGROUP_INVOCATIONS / TBDR_LANES };

typedef struct group_state {
    uint64_t instructions;
    bool on_first_trips; /* of the loop that it entered last */
    bool went_round;
    bool polled;         /* in that loop it read what another workgroup wrote */
    bool just_read;      /* its latest access did */
    uint32_t early_read; /* the `order` of the newest such write that no wait has covered; 0 for none */
    uint32_t early_read_before_loop;
} group_state;

typedef struct workgroup_state {
    uint32_t place[3];
    group_state groups[MAX_GROUPS];
    bool depends; /* it read what another workgroup of its dispatch wrote */
    bool waited;
    uint32_t horizon;         /* the `order` of the newest write that it waited for, or met in an atomic */
    uint64_t dependent_bytes; /* that it has written since */
    uint64_t delay; /* the instructions for which it would have waited, had all workgroups begun at once */
} workgroup_state;

typedef struct last_write {
    uint32_t serial; /* of the workgroup; 0 for none */
    uint32_t time;   /* in instructions since the dispatch began */
    uint32_t order;  /* of its access among the frame's, from 1 */
} last_write;

typedef struct dispatch_state {
    uint32_t size[3];
    uint32_t first_serial;
    uint64_t longest_workgroup; /* in instructions, with its delay */
    uint64_t used_slots;
    uint64_t held_slots; /* as if every thread stayed until the busiest group of its workgroup was done */
} dispatch_state;

struct lab_probe {
    dispatch_state dispatch;
    workgroup_state workgroup;
    group_state *group; /* the one that is running; null between workgroups */
    uint32_t serial;    /* of the latest workgroup in the frame, from 1 */
    uint32_t accesses;
    last_write *writes; /* one for each word of memory */
    uint32_t write_capacity;
    bool out_of_memory;

    uint64_t narrow_bytes;
    uint64_t shared_words;
    uint64_t unwaited_bytes;
    uint64_t early_readers;
    uint64_t longest_workgroups;
    double working_share;
};

/* ---- Who does the work ---- */

static void end_workgroup(lab_probe *probe) {
    const workgroup_state *ended = &probe->workgroup;
    const uint32_t *size = probe->dispatch.size;
    uint64_t total = ended->delay, busiest = 0;
    for (const group_state *group = ended->groups; group < ended->groups + MAX_GROUPS; group++) {
        total += group->instructions;
        probe->early_readers += group->early_read != 0;
        if (group->instructions > busiest) busiest = group->instructions;
    }
    if (total > probe->dispatch.longest_workgroup) probe->dispatch.longest_workgroup = total;
    probe->dispatch.held_slots += busiest * size[0] * size[1] * size[2];
    if (!ended->waited) probe->unwaited_bytes += ended->dependent_bytes;
    probe->workgroup = (workgroup_state){0};
    probe->group = NULL;
}

static void on_pass_begin(void *user, const tbdr_pass_stats *pass) {
    lab_probe *probe = user;
    probe->dispatch = (dispatch_state){.first_serial = probe->serial + 1};
    memcpy(probe->dispatch.size, pass->dispatch.workgroup_size, sizeof probe->dispatch.size);
}

static void on_pass_end(void *user, const tbdr_pass_stats *pass) {
    (void)pass;
    lab_probe *probe = user;
    end_workgroup(probe);
    probe->longest_workgroups += probe->dispatch.longest_workgroup;
    if (probe->dispatch.held_slots == 0) return;
    const double share = (double)probe->dispatch.used_slots / (double)probe->dispatch.held_slots;
    if (share < probe->working_share) probe->working_share = share;
}

static bool follows(void *user, const tbdr_group_event *group) {
    (void)user;
    return group->stage == TBDR_STAGE_COMPUTE;
}

static void on_group(void *user, const tbdr_group_event *group) {
    lab_probe *probe = user;
    if (group->stage != TBDR_STAGE_COMPUTE) return;
    const uint32_t *size = probe->dispatch.size, x = group->x[0], y = group->y[0], z = group->z[0];
    const uint32_t place[3] = {x / size[0], y / size[1], z / size[2]};
    if (!probe->group || memcmp(place, probe->workgroup.place, sizeof place) != 0) {
        end_workgroup(probe);
        memcpy(probe->workgroup.place, place, sizeof place);
        probe->serial++;
    }
    const uint32_t first_thread = (z % size[2] * size[1] + y % size[1]) * size[0] + x % size[0];
    probe->group = &probe->workgroup.groups[first_thread / TBDR_LANES];
}

static void on_instruction(void *user, const tbdr_instruction_event *instruction) {
    lab_probe *probe = user;
    if (!probe->group) return;
    probe->group->instructions++;
    probe->dispatch.used_slots += count_bits(instruction->active);
}

/* ---- Lines that lanes do not share ---- */

/* The bytes that an access uses of lines from which it takes no more than one lane could alone. */
static uint32_t count_narrow_bytes(const tbdr_access_event *access) {
    uint64_t lines[TBDR_LANES];
    uint32_t used_bytes[TBDR_LANES] = {0}, line_count = 0, narrow_bytes = 0;
    FOR_EACH_BIT (lane, access->lanes) {
        const uint64_t address = access->addresses[lane];
        bool repeats = false;
        FOR_EACH_BIT (lower, access->lanes & ((1u << lane) - 1))
            repeats |= access->addresses[lower] == address;
        if (repeats) continue;
        uint32_t line = 0;
        while (line < line_count && lines[line] != address / access->line_bytes) line++;
        if (line == line_count) lines[line_count++] = address / access->line_bytes;
        used_bytes[line] += access->size_bytes;
    }
    for (uint32_t line = 0; line < line_count; line++)
        if (used_bytes[line] <= WIDEST_ACCESS_BYTES) narrow_bytes += used_bytes[line];
    return narrow_bytes;
}

/* ---- Workgroups that count on their order ----
 *
 * tbdr runs workgroups in order, and a real GPU does not. So a workgroup that needs another's result must
 * wait for it in a loop. Here the result is always ready, so such a loop ends after its first trip, if not
 * before. One that goes round again is doing something else.
 *
 * A wait covers only what had been written by the time of the flag, and only reads that follow it. An atomic
 * covers as much, as when the last workgroup to finish is picked by a counter. */

/* The flag is read in the loop, or else just before a loop that would read it again. */
static void leave_short_loop(workgroup_state *workgroup, group_state *group) {
    if (!group->polled && (group->went_round || !group->just_read)) return;
    workgroup->waited = true;
    workgroup->horizon = max_u32(workgroup->horizon, group->early_read);
    group->early_read = group->polled ? group->early_read_before_loop : 0;
}

static void on_loop(void *user, const tbdr_loop_event *loop) {
    lab_probe *probe = user;
    group_state *group = probe->group;
    if (!group) return;
    if (loop->moment == TBDR_LOOP_ENTERED) {
        group->on_first_trips = true;
        group->went_round = group->polled = false;
        group->early_read_before_loop = group->early_read;
    } else if (loop->moment == TBDR_LOOP_TRIP_DONE) {
        group->on_first_trips &= !group->went_round;
        group->went_round = true;
    } else {
        if (group->on_first_trips) leave_short_loop(&probe->workgroup, group);
        group->on_first_trips = false;
    }
}

static bool cover_words(lab_probe *probe, uint64_t count) {
    const uint32_t covered = probe->write_capacity;
    if (count <= covered) return true;
    probe->out_of_memory |= !GROW(probe->writes, probe->write_capacity, count);
    if (probe->out_of_memory) return false;
    memset(probe->writes + covered, 0, (probe->write_capacity - covered) * sizeof *probe->writes);
    return true;
}

static void follow_word(lab_probe *probe, uint64_t word, tbdr_access_kind kind) {
    workgroup_state *workgroup = &probe->workgroup;
    last_write *last = &probe->writes[word];
    group_state *group = probe->group;
    const uint64_t issued = group->instructions;
    if (kind != TBDR_ACCESS_WRITE && last->serial >= probe->dispatch.first_serial &&
        last->serial != probe->serial) {
        workgroup->depends = group->polled = group->just_read = true;
        if (kind != TBDR_ACCESS_READ) workgroup->horizon = max_u32(workgroup->horizon, last->order);
        if (last->order > workgroup->horizon) group->early_read = max_u32(group->early_read, last->order);
        if (last->time > workgroup->delay + issued) workgroup->delay = last->time - issued;
    }
    if (kind == TBDR_ACCESS_WRITE && workgroup->depends) workgroup->dependent_bytes += WORD_BYTES;
    if (kind == TBDR_ACCESS_WRITE || kind == TBDR_ACCESS_ATOMIC)
        *last = (last_write){probe->serial, (uint32_t)(workgroup->delay + issued), probe->accesses};
}

static void on_access(void *user, const tbdr_access_event *access) {
    lab_probe *probe = user;
    if (access->memory == TBDR_MEMORY_WORKGROUP) probe->shared_words += access->size_bytes / WORD_BYTES;
    if (!probe->group || (access->memory != TBDR_MEMORY_STORAGE && access->memory != TBDR_MEMORY_IMAGE))
        return;
    probe->narrow_bytes += count_narrow_bytes(access);
    probe->accesses++;
    probe->group->just_read = false;
    FOR_EACH_BIT (lane, access->lanes) {
        const uint64_t first = access->addresses[lane] / WORD_BYTES;
        const uint64_t end = first + (access->size_bytes + WORD_BYTES - 1) / WORD_BYTES;
        if (!cover_words(probe, end)) return;
        for (uint64_t word = first; word < end; word++) follow_word(probe, word, access->kind);
    }
}

/* ---- Samples that were stored ---- */

static bool is_resolved_in(const tbdr_pass_stats *pass, tbdr_texture texture) {
    if (pass->kind != TBDR_PASS_RENDER) return false;
    const tbdr_attachment_stats *end = pass->attachments + pass->attachment_count;
    for (const tbdr_attachment_stats *source = pass->attachments; source < end; source++) {
        if (source->role != TBDR_ROLE_COLOR || source->texture.id != texture.id) continue;
        for (const tbdr_attachment_stats *target = pass->attachments; target < end; target++)
            if (target->role == TBDR_ROLE_RESOLVE && target->slot == source->slot) return true;
    }
    return false;
}

/* A shader may copy the samples, for another pass to resolve under another name. They are then the first
 * colour of the last pass that draws more than full-screen triangles. Null unless as much is resolved. */
static const tbdr_attachment_stats *find_drawn_samples(const tbdr_frame_stats *frame) {
    const tbdr_pass_stats *drawer = NULL;
    uint64_t resolved_bytes = 0;
    for (const tbdr_pass_stats *pass = frame->passes; pass < frame->passes + frame->pass_count; pass++) {
        if (pass->counters[TBDR_COUNTER_TRIANGLES_SUBMITTED] > pass->counters[TBDR_COUNTER_DRAWS])
            drawer = pass;
        for (uint32_t i = 0; i < pass->attachment_count; i++)
            if (pass->attachments[i].role == TBDR_ROLE_RESOLVE)
                resolved_bytes += pass->attachments[i].dram.write_bytes;
    }
    if (!drawer || drawer->attachment_count == 0) return NULL;
    const tbdr_attachment_stats *first = drawer->attachments;
    const bool fits = first->samples > 1 && first->dram.write_bytes <= first->samples * resolved_bytes;
    return first->role == TBDR_ROLE_COLOR && fits ? first : NULL;
}

static uint64_t count_stored_samples(const tbdr_frame_stats *frame) {
    const tbdr_pass_stats *end = frame->passes + frame->pass_count;
    const tbdr_attachment_stats *drawn = find_drawn_samples(frame);
    uint64_t size_bytes = 0;
    for (const tbdr_pass_stats *pass = frame->passes; pass < end; pass++)
        for (uint32_t i = 0; i < pass->attachment_count; i++) {
            const tbdr_pass_stats *resolver = frame->passes;
            while (resolver < end && !is_resolved_in(resolver, pass->attachments[i].texture)) resolver++;
            if (resolver < end || (drawn && &pass->attachments[i] == drawn))
                size_bytes += pass->attachments[i].dram.write_bytes;
        }
    return size_bytes;
}

static uint64_t count_color_samples(const tbdr_frame_stats *frame) {
    uint64_t size_bytes = 0;
    for (const tbdr_pass_stats *pass = frame->passes; pass < frame->passes + frame->pass_count; pass++)
        for (uint32_t i = 0; i < pass->attachment_count; i++)
            if (pass->attachments[i].role == TBDR_ROLE_COLOR && pass->attachments[i].samples > 1)
                size_bytes += pass->attachments[i].dram.write_bytes;
    return size_bytes;
}

/* ---- The probe ---- */

lab_probe *lab_probe_create(void) {
    lab_probe *probe = calloc(1, sizeof *probe);
    if (probe) probe->working_share = 1;
    return probe;
}

void lab_probe_destroy(lab_probe *probe) {
    if (probe) free(probe->writes);
    free(probe);
}

tbdr_observer lab_probe_observer(lab_probe *probe) {
    return (tbdr_observer){.user = probe,
                           .pass_begin = on_pass_begin,
                           .pass_end = on_pass_end,
                           .follows = follows,
                           .group = on_group,
                           .instruction = on_instruction,
                           .loop = on_loop,
                           .access = on_access};
}

json_t *lab_probe_figures(const lab_probe *probe, const tbdr_frame_stats *frame) {
    json_t *figures = probe->out_of_memory ? NULL : json_object();
    json_put(&figures, "narrow_bytes", json_of_count(probe->narrow_bytes));
    json_put(&figures, "unwaited_bytes", json_of_count(probe->unwaited_bytes));
    json_put(&figures, "early_readers", json_of_count(probe->early_readers));
    json_put(&figures, "longest_workgroups", json_of_count(probe->longest_workgroups));
    json_put(&figures, "working_share", json_of_number(probe->working_share));
    json_put(&figures, "stored_sample_bytes", json_of_count(count_stored_samples(frame)));
    json_put(&figures, "multisampled_color_bytes", json_of_count(count_color_samples(frame)));
    json_put(&figures, "shared_words", json_of_count(probe->shared_words));
    return figures;
}
