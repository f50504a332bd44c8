/* Advice on the load and store ops of one attachment. Savings of different advice may overlap. */
#include "analysis/adviser.h"

#include "base/bits.h"
#include "support/numbers.h"

static attachment_place place_of(const adviser *review, const tbdr_attachment_stats *attachment) {
    return (attachment_place){review->now, review->pass_index, attachment};
}

static bool is_read_later(const adviser *review, const tbdr_attachment_stats *attachment) {
    return is_read(use_after(review, review->pass_index, attachment));
}

/* The counters do not say what a pass would have sampled, had its fragments survived. */
static bool may_have_a_hidden_reader(const adviser *review) {
    return review->passes_testing_garbage > (tests_garbage(review->pass) ? 1u : 0u);
}

/* ---- Samples ---- */

/* The later pass that reads an attachment's stored samples only to average them, as far as the counters tell:
 * in a shader, or by loading them and resolving. Null if there is none. A pass that loads them to draw on
 * needs every sample, and advice_merges.c speaks of that. */
static const tbdr_pass_stats *averaging_pass(const adviser *review, const tbdr_attachment_stats *attachment) {
    if (attachment->samples == 1 || !attachment_stores(attachment)) return NULL;
    const next_use use = use_after(review, review->pass_index, attachment);
    if (use.fate == STORED_FETCHED) return use.pass == review->merges_with ? NULL : use.pass;
    const tbdr_attachment_stats *loaded =
        use.fate == STORED_LOADED ? find_same_attachment(use.pass, attachment) : NULL;
    const bool only_resolves =
        loaded && !loaded->touched && !attachment_stores(loaded) && resolve_target(use.pass, loaded);
    return only_resolves ? use.pass : NULL;
}

static void stored_multisamples(adviser *review, const tbdr_attachment_stats *attachment) {
    const tbdr_pass_stats *reader = averaging_pass(review, attachment);
    if (!reader) return;
    advice *item = give_advice(review, ADVICE_STORED_MULTISAMPLES, attachment);
    const op_cost stored = store_cost(review, review->pass, attachment);
    item->stake_bytes = stored.bytes;
    say(item->cause,
        "Attachment \"%s\" is stored with all %u samples of every pixel, for pass \"%s\" to read back.",
        attachment->label, attachment->samples, reader->label);
    const tbdr_attachment_stats *resolved = resolve_target(review->pass, attachment);
    const char *if_enough =
        holds_color(attachment) ? "If only their average is needed" : "If one a pixel will do";
    if (tbdr_get_format_info(attachment->format)->integer) {
        say(item->mend, "Such values cannot be averaged. If you can, do the work that needs them in this "
                        "pass, and discard them.");
    } else if (resolved) {
        say(item->mend, "%s, use resolve target \"%s\" there, and discard the samples.", if_enough,
            resolved->label);
    } else if (reader == review->merges_with) {
        /* The resolve only moves here, so it costs the same. Next to a shader's average it would be a new
         * store, and what then becomes of that shader's pass is for the user to say. */
        say(item->mend, "Resolve them in this pass instead, and discard them.");
        claim_saving(item,
                     add_costs(stored, load_cost(review, reader, find_same_attachment(reader, attachment))));
    } else {
        say(item->mend, "%s, give this pass a resolve target and discard the samples.", if_enough);
    }
}

/* ---- Stores and loads ---- */

/* Under transaction elimination a store that wrote no tile costs next to nothing, and its signatures may be
 * what keeps a later store cheap. */
static bool is_all_eliminated(const adviser *review, const tbdr_attachment_stats *attachment) {
    return review->pass->counters[TBDR_COUNTER_TILES_ELIMINATED] && !review->profile->l2_persist &&
           !attachment->dram.write_bytes;
}

static void unused_store(adviser *review, const tbdr_attachment_stats *attachment) {
    if (!attachment_stores(attachment) || is_all_eliminated(review, attachment) ||
        is_read_later(review, attachment) || may_have_a_hidden_reader(review))
        return;
    const bool resolve = attachment->role == TBDR_ROLE_RESOLVE;
    /* stored_multisamples() asks for this resolve to be put to use. */
    if (resolve && averaging_pass(review, resolve_source(review->pass, attachment))) return;
    /* A stencil plane is resolved only along with its depth, so one piece of advice does for both. */
    const tbdr_attachment_stats *other = resolve ? other_plane(review->pass, attachment) : NULL;
    if (other && is_read_later(review, other) == (attachment->slot == TBDR_SLOT_DEPTH)) return;

    advice *item = give_advice(review, ADVICE_UNUSED_STORE, attachment);
    say(item->cause, "Attachment \"%s\" is %s%s, but nothing reads it ", attachment->label,
        resolve ? "resolved into" : "stored", attachment->samples > 1 ? " with all its samples" : "");
    const next_use use = find_next_use(review->now, review->pass_index + 1, attachment, review->pass->views);
    if (use.fate == STORED_REPLACED)
        say(item->cause, "before pass \"%s\" replaces it.", use.pass->label);
    else
        say(item->cause, "in this frame or the next.");
    const bool load_op_is_wrong =
        attachment_loads(attachment) && (!attachment->load_needed || attachment->load_after_discard);
    say(item->mend, "%s", resolve ? "Remove the resolve target from this pass" : "Discard it");
    if (resolve)
        suggest_omission(item, place_of(review, attachment));
    else
        suggest_store(item, place_of(review, attachment), TBDR_STORE_DISCARD, load_op_is_wrong);
    op_cost cost = store_cost(review, review->pass, attachment);
    if (other && other->slot == TBDR_SLOT_STENCIL)
        cost = add_costs(cost, store_cost(review, review->pass, other));
    claim_saving(item, cost);
}

static void suggest_clearing(const adviser *review, advice *item, const tbdr_attachment_stats *attachment) {
    const bool store_op_is_wrong = attachment_stores(attachment) != is_read_later(review, attachment);
    suggest_load(item, place_of(review, attachment), TBDR_LOAD_CLEAR, store_op_is_wrong);
    claim_saving(item, load_cost(review, review->pass, attachment));
}

static void load_after_discard(adviser *review, const tbdr_attachment_stats *attachment) {
    if (!attachment->load_after_discard) return;
    advice *item = give_advice(review, ADVICE_LOAD_AFTER_DISCARD, attachment);
    say(item->cause, "Attachment \"%s\" is loaded after it was discarded: zeros here, garbage on a phone.",
        attachment->label);
    if (attachment->load_needed || attachment->read_only || tests_garbage(review->pass)) {
        /* One mend costs bytes and the other saves them, so no saving is stated. */
        say(item->mend, "If its contents matter, store it where it is discarded. Otherwise clear it; "
                        "clearing to zero keeps this picture.");
    } else {
        say(item->mend, "No loaded value is used, so clear it");
        suggest_clearing(review, item, attachment);
    }
}

/* The earlier pass of this frame whose store nothing reads but this load, or null. */
static const tbdr_pass_stats *sole_supplier(const adviser *review, const tbdr_attachment_stats *attachment) {
    const uint32_t index = last_use_before(review->now, use_of_image(attachment, 0), review->pass_index);
    if (index == NO_PASS || attachment->partial || may_have_a_hidden_reader(review)) return NULL;
    const tbdr_pass_stats *pass = &review->frame->passes[index];
    const tbdr_attachment_stats *stored = find_same_attachment(pass, attachment);
    if (!stored || !attachment_stores(stored) || pass->views != review->pass->views) return NULL;
    return find_next_use(review->now, index + 1, stored, pass->views).fate == STORED_LOADED ? pass : NULL;
}

static bool can_be_left_out(const adviser *review, const tbdr_attachment_stats *attachment);

static void overdrawn_load(adviser *review, const tbdr_attachment_stats *attachment) {
    /* One that is untouched should be left out, unless it is there for the sake of its other plane. */
    const bool must_stay = attachment->touched ||
                           (other_plane(review->pass, attachment) && !can_be_left_out(review, attachment) &&
                            !resolve_target(review->pass, attachment));
    if (!attachment_loads(attachment) || attachment->load_after_discard || attachment->load_needed ||
        !must_stay || attachment->read_only || tests_garbage(review->pass))
        return;
    /* An immediate-mode GPU has no load: it reads only the lines that it needs. */
    if (review->profile->arch == TBDR_ARCH_IMR && !attachment->dram.read_bytes) return;
    advice *item = give_advice(review, ADVICE_OVERDRAWN_LOAD, attachment);
    say(item->cause, "Attachment \"%s\" is loaded, but every loaded value is drawn over or dropped unused.",
        attachment->label);
    const tbdr_pass_stats *supplier = sole_supplier(review, attachment);
    if (supplier) say(item->cause, " So pass \"%s\" stores it for nothing.", supplier->label);
    say(item->mend, "Clear it");
    suggest_clearing(review, item, attachment);
}

/* ---- Attachments that need less ---- */

static bool is_idle(const adviser *review, const tbdr_attachment_stats *attachment) {
    if (attachment->touched || attachment->role == TBDR_ROLE_RESOLVE ||
        resolve_target(review->pass, attachment) || tests_garbage(review->pass))
        return false;
    /* Even a clear or a discard changes what a later reader finds. */
    const bool hands_contents_on =
        attachment->read_only || (attachment_loads(attachment) && attachment_stores(attachment) &&
                                  !stencil_ops_differ(attachment) && !attachment->load_after_discard);
    return hands_contents_on || (!is_read_later(review, attachment) && !may_have_a_hidden_reader(review));
}

static bool can_be_left_out(const adviser *review, const tbdr_attachment_stats *attachment) {
    const tbdr_attachment_stats *other = other_plane(review->pass, attachment);
    return is_idle(review, attachment) && (!other || is_idle(review, other));
}

/* What holds for both planes of a texture is said once, of its depth. */
static bool follows_its_depth(const tbdr_pass_stats *pass, const tbdr_attachment_stats *attachment) {
    return attachment->slot == TBDR_SLOT_STENCIL && other_plane(pass, attachment);
}

static op_cost cost_of_presence(const adviser *review, const tbdr_attachment_stats *attachment) {
    const tbdr_pass_stats *pass = review->pass;
    op_cost cost = add_costs(load_cost(review, pass, attachment), store_cost(review, pass, attachment));
    cost.bytes += traffic_bytes(attachment->spill);
    /* Its absence may also leave other lines in a cache, give larger tiles, or hand a later reader contents
     * that were compressed differently. */
    const tbdr_profile *profile = review->profile;
    cost.uncertain |=
        profile->arch == TBDR_ARCH_IMR || profile->l2_persist ||
        (attachment->role == TBDR_ROLE_COLOR && pass->tile_bytes_per_pixel > profile->tile_bytes_per_pixel) ||
        (profile->compression &&
         (pass->partial_renders || (attachment_stores(attachment) && is_read_later(review, attachment))));
    return cost;
}

static bool has_culled_primitives(const tbdr_pass_stats *pass) {
    const uint64_t *counters = pass->counters;
    return counters[TBDR_COUNTER_TRIANGLES_BINNED] < counters[TBDR_COUNTER_TRIANGLES_SUBMITTED] ||
           counters[TBDR_COUNTER_LINES_BINNED] < counters[TBDR_COUNTER_LINES_SUBMITTED] ||
           counters[TBDR_COUNTER_POINTS_BINNED] < counters[TBDR_COUNTER_POINTS_SUBMITTED];
}

/* By a fragment shader's stores, or an occlusion query's count. */
static bool writes_storage(const tbdr_pass_stats *pass) {
    for (uint32_t i = 0; i < pass->resource_count; i++)
        if (pass->resources[i].streams_written & 1u << TBDR_STREAM_STORAGE) return true;
    return false;
}

static void untouched_attachment(adviser *review, const tbdr_attachment_stats *attachment) {
    const tbdr_pass_stats *pass = review->pass;
    if (!can_be_left_out(review, attachment) || follows_its_depth(pass, attachment)) return;
    const tbdr_attachment_stats *stencil = other_plane(pass, attachment);
    const uint32_t planes = stencil ? 2 : 1;
    const bool is_last = review->omitted + planes == pass->attachment_count;
    if (is_last && writes_storage(pass)) return; /* the pass is needed, and so needs an attachment */
    advice *item = give_advice(review, ADVICE_UNTOUCHED_ATTACHMENT, attachment);
    say(item->cause, "No fragment tests, reads or writes attachment \"%s\".", attachment->label);
    review->omitted += planes;
    if (is_last) {
        say(item->mend, "The pass changes nothing that is used, so leave all of it out.");
        item->stake_bytes = traffic_bytes(pass->dram.total);
        return;
    }
    if (!holds_color(attachment) && has_culled_primitives(pass)) {
        /* A pipeline that tests depth needs the attachment, even if all that it drew was culled. */
        say(item->mend,
            "Leave it out of the pass, unless a draw that is out of sight in this frame needs it.");
    } else {
        say(item->mend, "Leave it out of the pass");
        suggest_omission(item, place_of(review, attachment));
    }
    const op_cost cost = cost_of_presence(review, attachment);
    claim_saving(item, stencil ? add_costs(cost, cost_of_presence(review, stencil)) : cost);
}

static bool needs_dram(const adviser *review, const tbdr_attachment_stats *attachment) {
    const use_key in_dram = use_of(attachment->texture.id, USE_DRAM);
    return count_uses(review->now, in_dram) || count_uses(next_frame(review), in_dram);
}

static void could_be_transient(adviser *review, const tbdr_attachment_stats *attachment) {
    const tbdr_pass_stats *pass = review->pass;
    if (attachment->transient || review->profile->arch == TBDR_ARCH_IMR) return;
    if (may_have_a_hidden_reader(review) || follows_its_depth(pass, attachment)) return;
    const tbdr_attachment_stats *stencil = other_plane(pass, attachment);
    if (needs_dram(review, attachment) || (stencil && needs_dram(review, stencil))) return;
    if (last_use_before(review->now, use_of_image(attachment, 0), review->pass_index) != NO_PASS)
        return; /* said already */
    if (count_uses(review->now, use_of_image(attachment, 0)) == 1 && can_be_left_out(review, attachment))
        return;
    advice *item = give_advice(review, ADVICE_COULD_BE_TRANSIENT, attachment);
    say(item->cause, "Attachment \"%s\" never leaves tile memory, yet holds %s of DRAM.", attachment->label,
        format_bytes(attachment_bytes(pass, attachment) + (stencil ? attachment_bytes(pass, stencil) : 0))
            .text);
    /* A texture that is bound and never sampled leaves no trace in the counters, yet cannot be transient. */
    say(item->mend, "Unless a pass binds it as an input, make it transient, which frees that memory: "
                    "TBDR_USAGE_TRANSIENT in C, or the word `transient` in a frame file.");
}

void review_attachments(adviser *review) {
    static void (*const rules[])(adviser *, const tbdr_attachment_stats *) = {
        unused_store,         load_after_discard, overdrawn_load,
        untouched_attachment, could_be_transient, stored_multisamples};
    review->omitted = 0;
    for (uint32_t a = 0; a < review->pass->attachment_count; a++)
        for (size_t r = 0; r < COUNT_OF(rules); r++) rules[r](review, &review->pass->attachments[a]);
}
