/* Advice on two passes that could be one. What the first stores and the second loads or samples would then
 * stay in tile memory. Where something prevents that, the advice says what. */
#include <string.h>

#include "analysis/adviser.h"
#include "base/bits.h"

#include "support/numbers.h"

/* The pass under review is always the first of the two. */
typedef struct pass_pair {
    const adviser *review;
    const tbdr_pass_stats *first;
    const tbdr_pass_stats *second;
    uint32_t second_index;
} pass_pair;

static pass_pair pair_with(const adviser *review, uint32_t second_index) {
    return (pass_pair){review, review->pass, &review->frame->passes[second_index], second_index};
}

static uint32_t earlier_of(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* ---- What ties two passes together ---- */

/* The counters do not say which texels a fragment read. But a shader that reads each texture once is likely
 * to read its own pixel, and one that reads it several times, as a blur does, cannot be. */
static bool reads_each_texture_once(const tbdr_pass_stats *pass) {
    uint64_t textures = 0;
    for (uint32_t i = 0; i < pass->resource_count; i++)
        textures += pass->resources[i].streams_read >> TBDR_STREAM_TEXTURE & 1;
    const uint64_t reads =
        pass->counters[TBDR_COUNTER_MEMORY_INSTRUCTIONS] - pass->counters[TBDR_COUNTER_STORAGE_INSTRUCTIONS];
    return reads <= textures * pass->lanes[TBDR_STAGE_FRAGMENT].groups;
}

static bool have_same_pixels(pass_pair pair) {
    return pair.second->kind == TBDR_PASS_RENDER && pair.first->width == pair.second->width &&
           pair.first->height == pair.second->height &&
           pair.first->attachments[0].samples == pair.second->attachments[0].samples;
}

static uint32_t count_sampled(pass_pair pair, tbdr_attachment_role role) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pair.first->attachment_count; i++)
        count += pair.first->attachments[i].role == role &&
                 pass_fetches(pair.second, pair.first->attachments[i].texture.id);
    return count;
}

static bool samples_attachments(pass_pair pair) {
    return count_sampled(pair, TBDR_ROLE_COLOR) || count_sampled(pair, TBDR_ROLE_DEPTH) ||
           count_sampled(pair, TBDR_ROLE_STENCIL);
}

static bool samples_a_g_buffer(pass_pair pair) {
    return have_same_pixels(pair) && count_sampled(pair, TBDR_ROLE_COLOR) > 1 &&
           reads_each_texture_once(pair.second);
}

/* The first later pass that must stay after the one under review, and the resource that ties them. The passes
 * in between could as well run before both. */
typedef struct tie {
    uint32_t pass_index;
    const char *label;
} tie;

static void note_tie(const adviser *review, tie *first, use_key key, const char *label) {
    const uint32_t found = first_use_from(review->now, key, review->pass_index + 1);
    if (found < first->pass_index) *first = (tie){found, label};
}

static tie first_tie(const adviser *review) {
    const tbdr_pass_stats *pass = review->pass;
    tie first = {NO_PASS, ""};
    for (uint32_t i = 0; i < pass->attachment_count; i++)
        note_tie(review, &first, use_of(pass->attachments[i].texture.id, USE_ANY),
                 pass->attachments[i].label);
    for (uint32_t i = 0; i < pass->resource_count; i++) {
        const tbdr_resource_stats *resource = &pass->resources[i];
        if (resource_is_used(resource))
            note_tie(review, &first,
                     use_of(resource->id, resource_is_changed(resource) ? USE_ANY : USE_CHANGE),
                     resource->label);
    }
    return first;
}

/* The first later pass of the frame that draws on what this one stored, or lights its G-buffer. */
static uint32_t first_taker(const adviser *review) {
    uint32_t taker = NO_PASS;
    for (uint32_t i = 0; i < review->pass->attachment_count; i++) {
        const tbdr_attachment_stats *attachment = &review->pass->attachments[i];
        if (attachment->role == TBDR_ROLE_RESOLVE || !attachment_stores(attachment)) continue;
        const uint32_t after = review->pass_index + 1;
        const uint32_t attached = first_use_from(review->now, use_of_image(attachment, 0), after);
        const tbdr_attachment_stats *again =
            attached == NO_PASS ? NULL : find_same_attachment(&review->frame->passes[attached], attachment);
        if (again && again->load_needed && again->touched) taker = earlier_of(taker, attached);
        const uint32_t fetched =
            first_use_from(review->now, use_of(attachment->texture.id, USE_FETCH), after);
        if (fetched < attached && samples_a_g_buffer(pair_with(review, fetched)))
            taker = earlier_of(taker, fetched);
    }
    return taker;
}

/* ---- Obstacles. Each returns whether it found one, and then says it in words that follow "because". ---- */

/* A pass resolves only when it ends, so in a merged pass the first one's resolve would come later. */
static bool resolves_too_early(pass_pair pair, const tbdr_attachment_stats *target, char *why) {
    const bool drawn_on = find_same_attachment(pair.second, resolve_source(pair.first, target)) != NULL;
    const bool needed =
        drawn_on ? is_read(use_after(pair.review, pair.review->pass_index, target))
                 : pass_fetches(pair.second, target->texture.id) || find_same_attachment(pair.second, target);
    if (needed)
        say(why,
            "resolve target \"%s\" is needed as it is between them, and a pass resolves only when it ends",
            target->label);
    return needed;
}

/* A pass has a plane that it does not want only because it wants the other one. */
static bool is_unwanted_plane(const tbdr_pass_stats *pass, const tbdr_attachment_stats *attachment) {
    return other_plane(pass, attachment) && !attachment->touched && attachment_discards(attachment) &&
           !resolve_target(pass, attachment);
}

static const tbdr_attachment_stats *depth_or_stencil(const tbdr_pass_stats *pass) {
    return depth_attachment(pass) ? depth_attachment(pass) : stencil_attachment(pass);
}

static bool attachment_blocks(pass_pair pair, const tbdr_attachment_stats *attachment, char *why) {
    const adviser *review = pair.review;
    const uint64_t id = attachment->texture.id;
    const tbdr_attachment_stats *again = find_same_attachment(pair.second, attachment);
    if (first_use_from(review->now, use_of(id, USE_HOST), review->pass_index + 1) <= pair.second_index)
        say(why, "\"%s\" is presented or read back between them", attachment->label);
    else if (attachment->role == TBDR_ROLE_RESOLVE)
        return resolves_too_early(pair, attachment, why);
    else if (again && is_unwanted_plane(pair.second, again))
        return false;
    else if (again && stencil_ops_differ(again) && again->load != again->stencil_load &&
             (again->load == TBDR_LOAD_CLEAR || again->stencil_load == TBDR_LOAD_CLEAR))
        say(why, "it clears the %s of \"%s\", and a pass clears only when it begins",
            again->load == TBDR_LOAD_CLEAR ? "depth" : "stencil", again->label);
    else if (again && overall_load_op(again) == TBDR_LOAD_CLEAR)
        say(why, "it clears \"%s\", and a pass clears only when it begins", again->label);
    else if ((again || pass_fetches(pair.second, id)) &&
             (attachment_discards(attachment) ||
              (stencil_ops_differ(attachment) && attachment->store != attachment->stencil_store)))
        say(why, "it reads \"%s\", which this pass discards in whole or in part", attachment->label);
    return why[0] != '\0';
}

typedef struct color_count {
    uint32_t attachments;
    uint32_t bytes_per_pixel;
} color_count;

static void count_color(color_count *colors, const tbdr_attachment_stats *color) {
    if (color->role != TBDR_ROLE_COLOR) return;
    colors->attachments++;
    colors->bytes_per_pixel += color->samples * tbdr_get_format_info(color->format)->block_bytes;
}

static color_count merged_colors(pass_pair pair) {
    color_count colors = {0};
    for (uint32_t i = 0; i < pair.second->attachment_count; i++)
        count_color(&colors, &pair.second->attachments[i]);
    for (uint32_t i = 0; i < pair.first->attachment_count; i++)
        if (!find_same_attachment(pair.second, &pair.first->attachments[i]))
            count_color(&colors, &pair.first->attachments[i]);
    const uint32_t unit_bytes =
        pair.review->profile->sample_alignment_bytes * pair.second->attachments[0].samples;
    colors.bytes_per_pixel = divide_up(colors.bytes_per_pixel, unit_bytes) * unit_bytes;
    return colors;
}

static bool find_obstacle(pass_pair pair, char *why) {
    for (uint32_t i = 0; i < pair.first->attachment_count; i++)
        if (attachment_blocks(pair, &pair.first->attachments[i], why)) return true;
    for (uint32_t i = 0; i < pair.second->attachment_count; i++) {
        const tbdr_attachment_stats *attachment = &pair.second->attachments[i];
        if (attachment->read_only || !pass_fetches(pair.first, attachment->texture.id)) continue;
        say(why, "it draws to \"%s\", which this pass samples", attachment->label);
        return true;
    }
    const tbdr_attachment_stats *depth = depth_or_stencil(pair.first);
    const tbdr_attachment_stats *second_depth = depth_or_stencil(pair.second);
    if (pair.first->views != pair.second->views)
        say(why, "one of them draws two views and the other one");
    else if (memcmp(&pair.first->area, &pair.second->area, sizeof pair.first->area) != 0 ||
             pair.first->skipped_views != pair.second->skipped_views)
        say(why, "they draw to different render areas or views");
    else if (depth && second_depth && !find_same_attachment(pair.second, depth))
        say(why, "their depth attachments are \"%s\" and \"%s\", and a pass has only one", depth->label,
            second_depth->label);
    else if (merged_colors(pair).attachments > TBDR_MAX_COLOR_ATTACHMENTS)
        say(why, "together they have %u colour attachments, and a pass may have %d",
            merged_colors(pair).attachments, TBDR_MAX_COLOR_ATTACHMENTS);
    else if (samples_attachments(pair) && !reads_each_texture_once(pair.second))
        say(why, "it samples this pass's attachments, probably at other pixels than its own, and tile memory "
                 "holds only one tile");
    return why[0] != '\0';
}

/* ---- The advice ---- */

/* What the first pass gives the second through DRAM. */
typedef struct hand_over {
    char labels[ADVICE_SENTENCE_BYTES];
    op_cost spared; /* by merging them */
    uint64_t sampled_bytes;
    bool drops_resolve;
} hand_over;

static void add_handed_attachment(pass_pair pair, const tbdr_attachment_stats *attachment,
                                  hand_over *handed) {
    const adviser *review = pair.review;
    const tbdr_attachment_stats *again = find_same_attachment(pair.second, attachment);
    const bool sampled = pass_fetches(pair.second, attachment->texture.id);
    if (again) handed->spared = add_costs(handed->spared, load_cost(review, pair.second, again));
    if (!attachment_stores(attachment) || (!again && !sampled)) return;
    /* A load whose values go unused is spared too, but is no reason to merge: it should be a clear. */
    if (sampled || again->load_needed || (again->read_only && again->touched))
        say(handed->labels, "%s\"%s\"", handed->labels[0] ? ", " : "", attachment->label);
    if ((again && !again->read_only) || !is_read(use_after(review, pair.second_index, attachment)))
        handed->spared = add_costs(handed->spared, store_cost(review, pair.first, attachment));
    if (sampled)
        handed->sampled_bytes +=
            find_resource(pair.second, attachment->texture.id)->dram.streams[TBDR_STREAM_TEXTURE].read_bytes;
    const tbdr_attachment_stats *resolved = again ? resolve_target(pair.first, attachment) : NULL;
    if (!resolved) return;
    handed->drops_resolve = true;
    handed->spared = add_costs(handed->spared, store_cost(review, pair.first, resolved));
}

static void measure_hand_over(pass_pair pair, hand_over *handed) {
    for (uint32_t i = 0; i < pair.first->attachment_count; i++)
        if (pair.first->attachments[i].role != TBDR_ROLE_RESOLVE)
            add_handed_attachment(pair, &pair.first->attachments[i], handed);
    /* One pass with the geometry of both might fill the parameter buffer, and spill. And the compression
     * headers of sampled textures come through the L2, whose contents will differ. */
    const tbdr_profile *profile = pair.review->profile;
    /* Their colours together might also outgrow the tiles, which changes what overflows or compresses. */
    const bool tile_size_matters =
        profile->min_tile_size != 0 || profile->compression == TBDR_COMPRESSION_BLOCKS;
    handed->spared.uncertain |=
        (tile_size_matters &&
         merged_colors(pair).bytes_per_pixel >
             max_u32(profile->tile_bytes_per_pixel,
                     min_u32(pair.first->tile_bytes_per_pixel, pair.second->tile_bytes_per_pixel))) ||
        pair.first->partial_renders || pair.second->partial_renders ||
        pair.first->parameter_peak_bytes + pair.second->parameter_peak_bytes >
            profile->parameter_buffer_bytes / 2 ||
        (profile->compression && (pair.first->counters[TBDR_COUNTER_TEXTURE_SAMPLES] ||
                                  pair.second->counters[TBDR_COUNTER_TEXTURE_SAMPLES]));
}

static void advise_merge(adviser *review, pass_pair pair, const hand_over *handed) {
    advice *item = give_advice(review, ADVICE_MERGEABLE_PASSES, NULL);
    say(item->cause, "Pass \"%s\" has the same size, and gets %s from this one through DRAM.",
        pair.second->label, handed->labels);
    if (pair.second != pair.first + 1)
        say(item->mend, "Move what lies between them, from \"%s\" on, before this pass. ",
            pair.first[1].label);
    if (samples_attachments(pair))
        say(item->mend,
            "If each fragment reads only its own pixel, merge the passes and read tile memory in place of %s "
            "of texture reads.",
            format_bytes(handed->sampled_bytes).text);
    else
        say(item->mend, "Draw both in one pass.");
    if (handed->drops_resolve) say(item->mend, " This pass's own resolve is then not needed.");
    const uint32_t bytes_per_pixel = merged_colors(pair).bytes_per_pixel;
    if (bytes_per_pixel > review->profile->tile_bytes_per_pixel &&
        bytes_per_pixel > pair.first->tile_bytes_per_pixel &&
        bytes_per_pixel > pair.second->tile_bytes_per_pixel)
        say(item->mend, " Their colours together need %u bytes a pixel, which may shrink the tiles.",
            bytes_per_pixel);
    claim_saving(item, handed->spared);
    review->merges_with = pair.second;
    review->merge_ends[review->open_merges++] = pair.second_index;
}

/* Earlier advice may ask for the pass under review to be moved to the front of another merge. To merge it
 * with a pass that stays behind would undo that. */
static bool crosses_a_merge(adviser *review, uint32_t second_index) {
    while (review->open_merges && review->merge_ends[review->open_merges - 1] <= review->pass_index)
        review->open_merges--;
    return review->open_merges && second_index >= review->merge_ends[review->open_merges - 1];
}

static bool try_to_merge(adviser *review, pass_pair pair) {
    if (!have_same_pixels(pair)) return false;
    /* One sampled texture from further back, such as a shadow map, is seldom read pixel for pixel. */
    if (samples_attachments(pair) && pair.second != pair.first + 1 && !samples_a_g_buffer(pair) &&
        first_taker(review) != pair.second_index)
        return false;
    char why[ADVICE_SENTENCE_BYTES] = "";
    if (find_obstacle(pair, why)) return false;
    hand_over handed = {0};
    measure_hand_over(pair, &handed);
    if (!handed.labels[0]) return false;
    if (!crosses_a_merge(review, pair.second_index)) advise_merge(review, pair, &handed);
    return true;
}

static void explain_blocked_merge(adviser *review, pass_pair pair, tie first) {
    char why[ADVICE_SENTENCE_BYTES] = "";
    const bool lies_between = first.pass_index < pair.second_index;
    if (lies_between)
        say(why, "pass \"%s\" lies between them and uses \"%s\"",
            review->frame->passes[first.pass_index].label, first.label);
    else if (!find_obstacle(pair, why))
        return;
    hand_over handed = {0};
    measure_hand_over(pair, &handed);
    advice *item = give_advice(review, ADVICE_BLOCKED_MERGE, NULL);
    item->stake_bytes = handed.spared.bytes;
    say(item->cause,
        "Pass \"%s\" gets %s from this one through DRAM. It cannot be merged with this pass, because %s.",
        pair.second->label, handed.labels, why);
    say(item->mend, "If the picture can do without that, the two could share their tiles. Otherwise this "
                    "traffic is its price.");
}

void review_merge(adviser *review) {
    review->merges_with = NULL;
    if (review->profile->arch == TBDR_ARCH_IMR || !review->pass->attachment_count) return;
    const tie first = first_tie(review);
    if (first.pass_index == NO_PASS) return;
    const pass_pair nearest = pair_with(review, first.pass_index);
    const bool merges = try_to_merge(review, nearest);
    /* A merge with a pass that samples is only a guess, so a later pass that loads still deserves its
     * word. */
    if (merges && !samples_attachments(nearest)) return;
    const uint32_t taker = first_taker(review);
    if (taker != NO_PASS) explain_blocked_merge(review, pair_with(review, taker), first);
}
