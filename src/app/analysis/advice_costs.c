/* Decides when the bill alone can say how many bytes dropping a load or a store would save.
 *
 * On a simple tiler those bytes go straight to DRAM and affect nothing else, so the saving is what the op
 * cost. That is not so behind a cache, which may write a line later or never. Nor is it so under transaction
 * elimination, where one store leaves the tile signatures that let the next store be skipped. */
#include "analysis/adviser.h"
#include "analysis/hardware.h"

uint64_t attachment_bytes(const tbdr_pass_stats *pass, const tbdr_attachment_stats *attachment) {
    return pass_pixel_count(pass) * attachment->samples *
           tbdr_get_format_info(attachment->format)->block_bytes;
}

/* Compression headers are billed to the texture, so they are this op's only if nothing else in the pass moved
 * any: a spill, a shader that samples it, or another of its layers. */
static bool shares_headers(const tbdr_pass_stats *pass, const tbdr_attachment_stats *attachment) {
    uint32_t uses = 0;
    for (uint32_t i = 0; i < pass->attachment_count; i++)
        uses += pass->attachments[i].texture.id == attachment->texture.id;
    return uses > 1 || pass->partial_renders || pass_fetches(pass, attachment->texture.id);
}

/* A discard leaves the headers of the last store in place, and they decide what reading the garbage costs. */
static bool headers_outlive_contents(const adviser *review, const tbdr_attachment_stats *attachment) {
    const use_key garbage = use_of(attachment->texture.id, USE_GARBAGE);
    return count_uses(review->now, garbage) || count_uses(review->next, garbage);
}

static op_cost cost_of(const adviser *review, const tbdr_pass_stats *pass,
                       const tbdr_attachment_stats *attachment, bool write) {
    const tbdr_profile *profile = review->profile;
    /* A cache bills a line to whichever pass evicts it, so the attachment's size is the better guide. */
    if (profile->arch == TBDR_ARCH_IMR || profile->l2_persist)
        return (op_cost){attachment_bytes(pass, attachment), .uncertain = true};
    const bool has_signatures =
        profile->transaction_elimination && holds_color(attachment) && attachment->samples == 1;
    op_cost cost = {traffic_one_way(attachment->dram, write),
                    has_signatures || overflows_tile_memory(pass, profile) ||
                        (profile->compression && (shares_headers(pass, attachment) ||
                                                  (write && headers_outlive_contents(review, attachment))))};
    const tbdr_resource_stats *resource = find_resource(pass, attachment->texture.id);
    if (resource) cost.bytes += traffic_one_way(resource->dram.streams[TBDR_STREAM_METADATA], write);
    return cost;
}

op_cost load_cost(const adviser *review, const tbdr_pass_stats *pass,
                  const tbdr_attachment_stats *attachment) {
    return attachment_loads(attachment) ? cost_of(review, pass, attachment, false) : (op_cost){0};
}

op_cost store_cost(const adviser *review, const tbdr_pass_stats *pass,
                   const tbdr_attachment_stats *attachment) {
    return attachment_stores(attachment) ? cost_of(review, pass, attachment, true) : (op_cost){0};
}

/* An option changes nothing but those ops. Advice without one has the user rearrange passes, which also
 * changes tile lists and what the caches hold. */
void claim_saving(advice *item, op_cost cost) {
    item->stake_bytes = cost.bytes;
    if (item->option.name && cost.uncertain) {
        advice_await_trial(item);
    } else if (item->option.name) {
        advice_state_saving(item, cost.bytes);
    } else if (cost.uncertain) {
        say(item->mend, " This frame's bill cannot tell what that saves.");
    } else if (cost.bytes) {
        item->saving = SAVING_ATTACHMENTS;
        item->saves_bytes = cost.bytes;
        say(item->mend, " The saving counts loads, stores and resolves; other traffic may shift as well.");
    }
}
