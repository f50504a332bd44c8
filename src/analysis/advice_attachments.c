/* Advice on load and store ops. These bytes go straight to DRAM, so each saving is read off the ledger: it is
 * what the op cost in this very frame. Savings of different advice may overlap. */
#include "analysis/adviser.h"

#include "analysis/numbers.h"

/* ---- What an op cost, with the compression headers and tile signatures that went with it ---- */

static tbdr_traffic metadata_of(const tbdr_pass_stats *pass, const tbdr_attachment_stats *attachment) {
    const tbdr_resource_stats *resource = find_resource(pass, attachment->texture.id);
    return resource ? resource->dram.streams[TBDR_STREAM_METADATA] : (tbdr_traffic){0};
}

/* A load reads headers and a store reads signatures. Where both may have happened the ledger cannot tell them
 * apart, and neither op is charged: the saving is then a little more than is named. */
static uint64_t load_cost(const adviser *review, const tbdr_pass_stats *pass,
                          const tbdr_attachment_stats *attachment) {
    bool store_reads = review->profile->transaction_elimination && attachment_stores(attachment);
    return attachment->dram.read_bytes + (store_reads ? 0 : metadata_of(pass, attachment).read_bytes);
}

static uint64_t store_cost(const adviser *review, const tbdr_attachment_stats *attachment) {
    tbdr_traffic metadata = metadata_of(review->pass, attachment);
    bool load_reads = review->profile->compression && attachment_loads(attachment);
    return attachment->dram.write_bytes + metadata.write_bytes + (load_reads ? 0 : metadata.read_bytes);
}

static bool is_resolved(const tbdr_pass_stats *pass, const tbdr_attachment_stats *attachment) {
    for (uint32_t i = 0; i < pass->attachment_count; i++)
        if (pass->attachments[i].role == TBDR_ROLE_RESOLVE && attachment->role == TBDR_ROLE_COLOR &&
            pass->attachments[i].slot == attachment->slot)
            return true;
    return false;
}

static void suggest_ops(advice *item, const char *load, const char *store) {
    say(item->mend, " (try --ops %s.%s=%s,%s)", item->pass, item->attachment, load, store);
}

/* ---- Rules for one attachment ---- */

static void unused_store(adviser *review, const tbdr_attachment_stats *attachment) {
    if (!attachment_stores(attachment)) return;
    next_use use = use_after(review, review->pass_index, attachment);
    if (is_read(use)) return;
    advice *item = give_advice(review, ADVICE_UNUSED_STORE, attachment, store_cost(review, attachment));
    bool resolve = attachment->role == TBDR_ROLE_RESOLVE;
    say(item->cause, "Attachment \"%s\" is %s%s, but nothing reads it ", attachment->label,
        resolve ? "resolved into" : "stored", attachment->samples > 1 ? " with all its samples" : "");
    if (find_next_use(review->frame, review->pass_index + 1, attachment, review->pass->views).fate ==
        STORED_REPLACED)
        say(item->cause, "before pass \"%s\" replaces it.", use.pass->label);
    else
        say(item->cause, "in this frame or the next.");
    say(item->mend, "%s", resolve ? "Remove the resolve target" : "Discard it");
    if (!resolve) suggest_ops(item, attachment_loads(attachment) ? "load" : "clear", "discard");
    say(item->mend, ".");
}

static void needless_load(adviser *review, const tbdr_attachment_stats *attachment) {
    if (!attachment_loads(attachment)) return;
    const char *store = attachment_stores(attachment) ? "store" : "discard";
    uint64_t cost = load_cost(review, review->pass, attachment);
    if (attachment->load_after_discard) {
        advice *item = give_advice(review, ADVICE_LOAD_AFTER_DISCARD, attachment, cost);
        say(item->cause,
            "Attachment \"%s\" is loaded after it was discarded: zeros here, garbage on a phone.",
            attachment->label);
        say(item->mend, "If its contents matter, store it where it is discarded. Otherwise clear it");
        if (attachment->load_needed)
            say(item->mend, "; clearing to zero keeps this picture");
        else
            suggest_ops(item, "clear", store);
        say(item->mend, ".");
    } else if (!attachment->load_needed && attachment->touched && !attachment->read_only) {
        advice *item = give_advice(review, ADVICE_OVERDRAWN_LOAD, attachment, cost);
        say(item->cause,
            "Attachment \"%s\" is loaded, but every loaded value is drawn over or dropped unused.",
            attachment->label);
        say(item->mend, "Clear it");
        suggest_ops(item, "clear", store);
        say(item->mend, ".");
    }
}

static void untouched_attachment(adviser *review, const tbdr_attachment_stats *attachment) {
    if (attachment->touched || attachment->role == TBDR_ROLE_RESOLVE || is_resolved(review->pass, attachment))
        return;
    bool clears_for_later = !attachment_loads(attachment) && attachment_stores(attachment) &&
                            is_read(use_after(review, review->pass_index, attachment));
    if (clears_for_later) return;
    uint64_t cost = traffic_bytes(attachment->dram) + traffic_bytes(attachment->spill) +
                    traffic_bytes(metadata_of(review->pass, attachment));
    advice *item = give_advice(review, ADVICE_UNTOUCHED_ATTACHMENT, attachment, cost);
    say(item->cause, "No fragment tests, reads or writes attachment \"%s\".", attachment->label);
    say(item->mend, "Leave it out of the pass.");
}

/* Whether nothing in a frame gives the texture a reason to be in DRAM. */
static bool stays_on_chip(const tbdr_frame_stats *frame, uint64_t id) {
    for (uint32_t p = 0; p < frame->pass_count; p++) {
        const tbdr_pass_stats *pass = &frame->passes[p];
        const tbdr_resource_stats *resource = find_resource(pass, id);
        if (pass_fetches(pass, id) || (resource && traffic_bytes(resource->dram.total))) return false;
        for (uint32_t a = 0; a < pass->attachment_count; a++) {
            const tbdr_attachment_stats *use = &pass->attachments[a];
            if (use->texture.id == id && (attachment_loads(use) || attachment_stores(use))) return false;
        }
    }
    return !host_reads(frame, id);
}

static void could_be_transient(adviser *review, const tbdr_attachment_stats *attachment) {
    uint64_t id = attachment->texture.id;
    if (attachment->transient || review->profile->arch == TBDR_ARCH_IMR) return;
    if (!stays_on_chip(review->frame, id) || !stays_on_chip(next_frame(review), id)) return;
    for (uint32_t p = 0; p < review->pass_index; p++)
        if (find_same_attachment(&review->frame->passes[p], attachment)) return; /* said already */
    const tbdr_pass_stats *pass = review->pass;
    uint64_t size_bytes = (uint64_t)pass->width * pass->height * pass->views * attachment->samples *
                          tbdr_get_format_info(attachment->format)->block_bytes;
    advice *item = give_advice(review, ADVICE_COULD_BE_TRANSIENT, attachment, 0);
    say(item->cause, "Attachment \"%s\" never leaves tile memory, yet holds %s of DRAM.", attachment->label,
        format_bytes(size_bytes).text);
    say(item->mend, "Create it with TBDR_USAGE_TRANSIENT, which frees that memory.");
}

/* Samples that nothing reads are an unused store. These are read, usually only to be averaged. */
static void stored_multisamples(adviser *review, const tbdr_attachment_stats *attachment) {
    if (attachment->samples == 1 || !attachment_stores(attachment)) return;
    next_use use = use_after(review, review->pass_index, attachment);
    if (!is_read(use)) return;
    bool color = attachment->role == TBDR_ROLE_COLOR;
    uint64_t saving = 0;
    if (color && use.fate == STORED_FETCHED) saving = store_cost(review, attachment);
    if (color && use.fate == STORED_LOADED) {
        const tbdr_attachment_stats *loaded = find_same_attachment(use.pass, attachment);
        if (loaded && !loaded->touched && !attachment_stores(loaded))
            saving = store_cost(review, attachment) + load_cost(review, use.pass, loaded);
    }
    advice *item = give_advice(review, ADVICE_STORED_MULTISAMPLES, attachment, saving);
    say(item->cause, "Attachment \"%s\" is stored with all %u samples of every pixel", attachment->label,
        attachment->samples);
    if (use.pass) say(item->cause, ", for pass \"%s\" to read back", use.pass->label);
    say(item->cause, ".");
    say(item->mend, "%s",
        color ? "If only their average is needed, give this pass a resolve target and discard the samples."
              : "Do the work that needs them in this pass, and discard them.");
}

/* ---- Passes that could merge ---- */

/* The counters do not say which texels a fragment read. But a shader that reads each texture once is likely
 * to read its own pixel, and one that reads it several times, as a blur does, cannot be. */
static bool reads_each_texture_once(const tbdr_pass_stats *pass) {
    uint64_t textures = 0;
    for (uint32_t i = 0; i < pass->resource_count; i++)
        textures += pass->resources[i].streams_read >> TBDR_STREAM_TEXTURE & 1;
    uint64_t reads =
        pass->counters[TBDR_COUNTER_MEMORY_INSTRUCTIONS] - pass->counters[TBDR_COUNTER_STORAGE_INSTRUCTIONS];
    return reads <= textures * pass->lanes[TBDR_STAGE_FRAGMENT].groups;
}

static bool can_share_tiles(const tbdr_pass_stats *first, const tbdr_pass_stats *second) {
    if (second->kind != TBDR_PASS_RENDER || first->width != second->width ||
        first->height != second->height || first->views != second->views ||
        first->attachments[0].samples != second->attachments[0].samples)
        return false;
    if (depth_attachment(first) && depth_attachment(second) &&
        !find_same_attachment(second, depth_attachment(first)))
        return false;
    uint32_t colors = 0;
    for (uint32_t i = 0; i < first->attachment_count; i++) {
        const tbdr_attachment_stats *again = find_same_attachment(second, &first->attachments[i]);
        if (first->attachments[i].role == TBDR_ROLE_RESOLVE) return false; /* it would come too late */
        if (again && !attachment_loads(again)) return false;               /* cleared in between */
        colors += first->attachments[i].role == TBDR_ROLE_COLOR && !again;
    }
    for (uint32_t i = 0; i < second->attachment_count; i++) {
        if (pass_fetches(first, second->attachments[i].texture.id)) return false;
        colors += second->attachments[i].role == TBDR_ROLE_COLOR;
    }
    return colors <= TBDR_MAX_COLOR_ATTACHMENTS;
}

typedef struct hand_over {
    char labels[ADVICE_SENTENCE_BYTES];
    uint64_t direct_bytes;
    uint64_t sampled_bytes;
} hand_over;

/* What the pass under review gives a later one through DRAM, and would give it on chip. */
static void measure_hand_over(const adviser *review, const tbdr_pass_stats *second, hand_over *handed) {
    for (uint32_t i = 0; i < review->pass->attachment_count; i++) {
        const tbdr_attachment_stats *attachment = &review->pass->attachments[i];
        const tbdr_attachment_stats *again = find_same_attachment(second, attachment);
        bool sampled = pass_fetches(second, attachment->texture.id);
        if (!attachment_stores(attachment) || (!again && !sampled)) continue;
        say(handed->labels, "%s\"%s\"", handed->labels[0] ? ", " : "", attachment->label);
        if (again) handed->direct_bytes += load_cost(review, second, again);
        if ((again && !again->read_only) ||
            !is_read(use_after(review, (uint32_t)(second - review->frame->passes), attachment)))
            handed->direct_bytes += store_cost(review, attachment);
        if (sampled)
            handed->sampled_bytes +=
                find_resource(second, attachment->texture.id)->dram.streams[TBDR_STREAM_TEXTURE].read_bytes;
    }
}

static bool pass_uses(const tbdr_pass_stats *pass, uint64_t id) {
    for (uint32_t i = 0; i < pass->attachment_count; i++)
        if (pass->attachments[i].texture.id == id) return true;
    return find_resource(pass, id) != NULL;
}

/* Every attachment counts as an output, since even a discard changes it. */
static bool uses_output_of(const tbdr_pass_stats *user, const tbdr_pass_stats *writer) {
    for (uint32_t i = 0; i < writer->attachment_count; i++)
        if (pass_uses(user, writer->attachments[i].texture.id)) return true;
    for (uint32_t i = 0; i < writer->resource_count; i++) {
        const tbdr_resource_stats *output = &writer->resources[i];
        if (output->streams_written && output->id != TBDR_RESOURCE_PARAMETERS && pass_uses(user, output->id))
            return true;
    }
    return false;
}

/* The first later pass that is tied to the one under review. Those in between could as well run before it. */
static const tbdr_pass_stats *first_dependent(const adviser *review) {
    const tbdr_pass_stats *end = review->frame->passes + review->frame->pass_count;
    for (const tbdr_pass_stats *later = review->pass + 1; later < end; later++)
        if (uses_output_of(later, review->pass) || uses_output_of(review->pass, later)) return later;
    return NULL;
}

static bool samples_attachments_of(const tbdr_pass_stats *second, const tbdr_pass_stats *first) {
    for (uint32_t i = 0; i < first->attachment_count; i++)
        if (pass_fetches(second, first->attachments[i].texture.id)) return true;
    return false;
}

static void mergeable_passes(adviser *review) {
    const tbdr_pass_stats *second = review->profile->arch == TBDR_ARCH_IMR ? NULL : first_dependent(review);
    if (!second || !can_share_tiles(review->pass, second)) return;
    bool sampled = samples_attachments_of(second, review->pass);
    bool adjacent = second == review->pass + 1;
    /* A sampled texture from further back, such as a shadow map, is seldom read pixel for pixel. */
    if (sampled && (!adjacent || !reads_each_texture_once(second))) return;
    hand_over handed = {0};
    measure_hand_over(review, second, &handed);
    if (!handed.labels[0]) return;
    advice *item = give_advice(review, ADVICE_MERGEABLE_PASSES, NULL, handed.direct_bytes);
    say(item->cause, "Pass \"%s\" has the same size, and gets %s from this one through DRAM.", second->label,
        handed.labels);
    if (!adjacent)
        say(item->mend, "Move what lies between them, from \"%s\" on, before this pass. ",
            review->pass[1].label);
    if (sampled)
        say(item->mend,
            "If each fragment reads only its own pixel, merge the passes and read tile memory, which also "
            "spares %s of texture reads.",
            format_bytes(handed.sampled_bytes).text);
    else
        say(item->mend, "Draw both in one pass.");
}

void review_attachments(adviser *review) {
    static void (*const rules[])(adviser *, const tbdr_attachment_stats *) = {
        unused_store, needless_load, untouched_attachment, could_be_transient, stored_multisamples};
    if (review->pass->kind != TBDR_PASS_RENDER || !review->pass->attachment_count) return;
    for (uint32_t a = 0; a < review->pass->attachment_count; a++)
        for (size_t r = 0; r < sizeof rules / sizeof *rules; r++)
            rules[r](review, &review->pass->attachments[a]);
    mergeable_passes(review);
}
