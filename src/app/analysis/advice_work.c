/* Advice on the work inside a pass. Each rule compares two counters, and speaks only when the waste is large
 * enough to matter; docs/analysis.md lists the thresholds. */
#include "analysis/adviser.h"
#include "analysis/hardware.h"

#include "base/bits.h"
#include "support/numbers.h"

#define FEW 256 /* a smaller count of triangles, samples or instructions is not worth a remark */

static double counter(const adviser *review, tbdr_counter id) { return (double)review->pass->counters[id]; }

/* Whether the pass has a G-buffer in tile memory, or samples one that an earlier pass stored. */
static bool has_g_buffer(const adviser *review) {
    const tbdr_pass_stats *pass = review->pass;
    if (pass->attachment_count > 1 && pass->attachments[1].role == TBDR_ROLE_COLOR) return true;
    for (uint32_t r = 0; r < pass->resource_count; r++) {
        const uint32_t writer =
            last_use_before(review->now, use_of(pass->resources[r].id, USE_CHANGE), review->pass_index);
        if (writer == NO_PASS) continue;
        const tbdr_pass_stats *earlier = &review->frame->passes[writer];
        uint32_t sampled = 0;
        for (uint32_t i = 0; i < earlier->attachment_count; i++)
            sampled += pass_fetches(pass, earlier->attachments[i].texture.id);
        if (sampled > 1) return true;
    }
    return false;
}

/* With hidden-surface removal a pixel is shaded about once. Blending is often the point of a draw, so it must
 * be far heavier than the other causes to be mentioned, and lights added over a G-buffer never are. */
static void defeated_hsr(adviser *review) {
    const tbdr_pass_stats *pass = review->pass;
    if (review->profile->arch != TBDR_ARCH_TBDR || pass->kind != TBDR_PASS_RENDER) return;
    double screen = (double)pass_pixel_count(pass);
    double shaded = counter(review, TBDR_COUNTER_FRAGMENTS_SHADED);
    double late = counter(review, TBDR_COUNTER_FRAGMENTS_SHADED_LATE);
    double blended = counter(review, TBDR_COUNTER_FRAGMENTS_SHADED_BLENDED);
    double forced = counter(review, TBDR_COUNTER_FRAGMENTS_SHADED_FORCED);

    /* At 4x, a pixel on an edge is rightly shaded once for each triangle. */
    double pixels = pass->attachments[0].samples > 1 ? 1.4 * screen : screen;

    bool discards = late >= 0.25 * pixels && shaded - blended >= 1.25 * pixels;
    bool misordered = forced >= 0.1 * pixels && shaded - late - blended >= 1.1 * pixels;
    bool blends = blended >= 2 * pixels && !has_g_buffer(review);
    if (!discards && !misordered && !blends) return;

    advice *item = give_advice(review, ADVICE_DEFEATED_HSR, NULL);
    say(item->cause, "Each pixel is shaded %s times, because hidden-surface removal cannot defer",
        format_fixed(shaded / screen, 1).text);
    if (misordered) {
        say(item->cause, " opaque fragments that a later draw blends over (%s of the shading).",
            format_percent(forced, shaded).text);
        say(item->mend, "Draw everything opaque first, then what discards, then what blends.");
    } else if (discards) {
        say(item->cause, " draws that discard or write depth (%s of the shading).",
            format_percent(late, shaded).text);
        say(item->mend, "Draw them after everything opaque and from near to far, and trim their geometry to "
                        "what is visible.");
    } else {
        say(item->cause, " draws that blend or read the tile (%s of the shading).",
            format_percent(blended, shaded).text);
        say(item->mend, "Turn blending off where a surface is opaque, and trim the rest to what is visible.");
    }
}

static void missing_mips(adviser *review) {
    double samples = counter(review, TBDR_COUNTER_TEXTURE_SAMPLES);
    double minified = counter(review, TBDR_COUNTER_TEXTURE_MINIFIED);
    if (minified < FEW || minified < 0.1 * samples) return;
    advice *item = give_advice(review, ADVICE_MISSING_MIPS, NULL);
    say(item->cause,
        "%s of the texture samples shrink a texture that has no mips, so most of each line fetched is "
        "wasted; "
        "textures cost %s here.",
        format_percent(minified, samples).text,
        format_bytes(review->pass->dram.streams[TBDR_STREAM_TEXTURE].read_bytes).text);
    say(item->mend, "Give the texture mip levels, and sample them. If the frame draws that texture itself, "
                    "try drawing it smaller.");
}

/* A triangle alone takes 3 vertices, a lone quad 2 a triangle, and a well-ordered mesh little over 0.5.
 * What a bin or a tile shades again is no fault of the mesh. */
static void poor_vertex_reuse(adviser *review) {
    double triangles = counter(review, TBDR_COUNTER_TRIANGLES_SUBMITTED);
    double positions = counter(review, TBDR_COUNTER_VERTICES_POSITION_SHADED) -
                       counter(review, TBDR_COUNTER_VERTICES_POSITION_SHADED_AGAIN);
    double shaded =
        counter(review, TBDR_COUNTER_VERTICES_SHADED) - counter(review, TBDR_COUNTER_VERTICES_SHADED_AGAIN);
    double others =
        2 * counter(review, TBDR_COUNTER_LINES_SUBMITTED) + counter(review, TBDR_COUNTER_POINTS_SUBMITTED);
    double vertices = (positions > shaded ? positions : shaded) - others;
    if (triangles < FEW || vertices < 2.5 * triangles) return;
    advice *item = give_advice(review, ADVICE_POOR_VERTEX_REUSE, NULL);
    say(item->cause,
        "%s vertices are shaded for each triangle, where a well-ordered mesh needs fewer than 1.",
        format_fixed(vertices / triangles, 1).text);
    say(item->mend,
        "Share vertices through an index buffer, and keep neighbouring triangles together in it.");
}

/* Twice the room that the frame's worst pass filled, as a power of two that a profile accepts. */
static uint64_t ample_parameter_bytes(const adviser *review) {
    const uint64_t wanted =
        2 * ((uint64_t)review->most_partial_renders + 1) * review->profile->parameter_buffer_bytes;
    uint64_t size_bytes = 4096;
    while (size_bytes < wanted && size_bytes < (uint64_t)1 << 31) size_bytes *= 2;
    return size_bytes;
}

static void partial_render(adviser *review) {
    const tbdr_pass_stats *pass = review->pass;
    if (!pass->partial_renders) return;
    const uint64_t spill_bytes = traffic_bytes(pass->dram.streams[TBDR_STREAM_SPILL]);
    advice *item = give_advice(review, ADVICE_PARTIAL_RENDER, NULL);
    say(item->cause,
        "The parameter buffer (%s) filled %s time%s, and each time every attachment was spilled "
        "to DRAM and loaded again: %s in all.",
        format_binary_bytes(review->profile->parameter_buffer_bytes).text,
        format_count(pass->partial_renders).text, pass->partial_renders == 1 ? "" : "s",
        format_bytes(spill_bytes).text);
    say(item->mend, "Draw fewer triangles, with fewer or half-precision varyings");
    if (ample_parameter_bytes(review) <= review->profile->parameter_buffer_bytes) {
        say(item->mend, ".");
        return;
    }
    say(item->mend, ", or use a larger buffer");
    suggest_parameter_buffer(item, ample_parameter_bytes(review));
    /* The spills go, but the tile lists change too. */
    claim_saving(item, (op_cost){spill_bytes, .uncertain = true});
}

static void shrunken_tiles(adviser *review) {
    const tbdr_pass_stats *pass = review->pass;
    uint32_t size = review->profile->tile_size;
    if (pass->kind != TBDR_PASS_RENDER || review->profile->arch == TBDR_ARCH_IMR) return;
    const bool shrunk = pass->tile_width * pass->tile_height < size * size,
               overflows = overflows_tile_memory(pass, review->profile);
    if (!shrunk && !overflows) return;
    advice *item = give_advice(review, ADVICE_SHRUNKEN_TILES, NULL);
    say(item->cause, "Colour needs %u bytes a pixel and tile memory has %u", pass->tile_bytes_per_pixel,
        review->profile->tile_bytes_per_pixel);
    if (shrunk)
        say(item->cause, ", so tiles shrink from %ux%u to %ux%u and triangles are listed in more of them",
            size, size, pass->tile_width, pass->tile_height);
    say(item->cause, "%s",
        overflows ? ". Tiles can be no smaller, so what does not fit goes to DRAM even if it is discarded."
                  : ".");
    say(item->mend, "Use narrower formats, fewer attachments or fewer samples.");
}

static double invocations_of(const adviser *review, tbdr_stage stage) {
    if (stage == TBDR_STAGE_FRAGMENT) return counter(review, TBDR_COUNTER_FRAGMENTS_SHADED);
    if (stage == TBDR_STAGE_COMPUTE) return counter(review, TBDR_COUNTER_INVOCATIONS);
    return counter(review, TBDR_COUNTER_VERTICES_SHADED) +
           counter(review, TBDR_COUNTER_VERTICES_POSITION_SHADED);
}

/* Lanes are also idle in a group that was never full. That is no fault of the shader, so use is measured
 * against the lanes that began live. */
static void heavy_divergence(adviser *review) {
    for (int stage = 0; stage < TBDR_STAGE_COUNT; stage++) {
        const tbdr_lane_stats *lanes = &review->pass->lanes[stage];
        if (lanes->issued < FEW || !lanes->groups) continue;
        double slots = (double)lanes->total_slots;
        double idle = (double)(lanes->total_slots - lanes->used_slots - lanes->helper_slots);
        double live =
            invocations_of(review, (tbdr_stage)stage) / ((double)lanes->groups * (double)TBDR_LANES);
        if (idle < 0.2 * slots || (double)lanes->used_slots > 0.8 * live * slots) continue;
        advice *item = give_advice(review, ADVICE_HEAVY_DIVERGENCE, NULL);
        say(item->cause,
            "%s of the %s lane slots are idle, because lanes of one group take different branches "
            "or leave loops at different times.",
            format_percent(idle, slots).text, tbdr_stage_name((tbdr_stage)stage));
        say(item->mend,
            "Make neighbouring lanes agree; `tbdr trace --lines` shows the lines that idle most.");
    }
}

/* Only a kernel chooses which lane touches which word. In a render pass the rasteriser places the lanes, so
 * one that shows a large buffer in a small picture has to skip words, and could not follow this advice. */
static void scattered_access(adviser *review) {
    if (review->pass->kind != TBDR_PASS_COMPUTE) return;
    double instructions = counter(review, TBDR_COUNTER_STORAGE_INSTRUCTIONS);
    double lines = counter(review, TBDR_COUNTER_STORAGE_LINE_REQUESTS);
    double used = counter(review, TBDR_COUNTER_STORAGE_BYTES_USED);
    double requested = lines * counted_line_bytes(review->profile);
    if (instructions < FEW || lines < 3 * instructions || used > 0.25 * requested) return;
    advice *item = give_advice(review, ADVICE_SCATTERED_ACCESS, NULL);
    say(item->cause, "A storage instruction asks for %s %s on average, and uses %s of their bytes.",
        format_fixed(lines / instructions, 1).text, review->profile->sectors ? "sectors" : "lines",
        format_percent(used, requested).text);
    say(item->mend, "Let neighbouring lanes touch neighbouring words, or reorder through workgroup memory.");
}

static void bank_conflicts(adviser *review) {
    double instructions = counter(review, TBDR_COUNTER_SHARED_INSTRUCTIONS);
    double conflicts = counter(review, TBDR_COUNTER_BANK_CONFLICTS);
    if (instructions < FEW || conflicts < 0.5 * instructions) return;
    advice *item = give_advice(review, ADVICE_BANK_CONFLICTS, NULL);
    say(item->cause,
        "An instruction on workgroup memory takes %s cycles on average, because lanes meet in one "
        "of its %u banks.",
        format_fixed(1 + conflicts / instructions, 1).text, review->profile->banks);
    say(item->mend, "Pad each row by one word, so that a column spreads over the banks.");
}

void review_work(adviser *review) {
    static void (*const rules[])(adviser *) = {defeated_hsr,     missing_mips,   poor_vertex_reuse,
                                               partial_render,   shrunken_tiles, heavy_divergence,
                                               scattered_access, bank_conflicts};
    for (size_t r = 0; r < COUNT_OF(rules); r++) rules[r](review);
}
