/* The options that advice suggests. Pasted after the command that gave the advice, each must reach the one
 * attachment that it is about, whatever the labels are. */
#include "analysis/adviser.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "support/shell_word.h"

/* Two labels this long still fit in an option's value, and the device cannot have cut them short. */
enum { MAX_SPELLED_BYTES = 63, TARGET_BYTES = 2 * MAX_SPELLED_BYTES + 2 };

/* Whether a label means itself on the command line, and survives being copied from a terminal or a page. */
static bool can_be_spelled(const char *label) {
    const size_t length = strlen(label);
    if (length == 0 || length > MAX_SPELLED_BYTES || strchr("#* ", label[0])) return false;
    for (const char *c = label; *c; c++)
        if (*c < ' ' || *c > '~' || (*c == ' ' && (c[1] == ' ' || !c[1]))) return false;
    return true;
}

static bool shares_its_label(const tbdr_pass_stats *pass, const tbdr_attachment_stats *attachment) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pass->attachment_count; i++)
        count += name_key("", pass->attachments[i].label) == name_key("", attachment->label);
    return count > 1;
}

typedef struct target_text {
    char text[TARGET_BYTES];
} target_text;

/* By labels where those are enough, and otherwise by places. */
static target_text name_target(attachment_place place) {
    const tbdr_pass_stats *pass = &place.line->frame->passes[place.pass_index];
    const tbdr_attachment_stats *attachment = place.attachment;
    const bool by_label = can_be_spelled(attachment->label) && !shares_its_label(pass, attachment);
    const slot_name slot = name_of_slot(attachment->role, attachment->slot);
    target_text target;
    if (by_label && can_be_spelled(pass->label) &&
        count_uses(place.line, use_of(name_key(pass->label, attachment->label), USE_NAME)) == 1)
        snprintf(target.text, sizeof target.text, "%s.%s", pass->label, attachment->label);
    else
        snprintf(target.text, sizeof target.text, "#%u.%s", place.line->render_places[place.pass_index],
                 by_label ? attachment->label : slot.text);
    return target;
}

/* The option's value is in place already. */
static void show_option(advice *item, const char *name) {
    char quoted[SHELL_WORD_BYTES(ADVICE_VALUE_BYTES)];
    item->option.name = name;
    item->option.start = (uint32_t)strlen(item->mend);
    say(item->mend, " (try --%s %s).", name, shell_word(quoted, item->option.value));
    item->option.end = (uint32_t)strlen(item->mend);
}

static void suggest_ops(advice *item, attachment_place place, const char *load, const char *store) {
    snprintf(item->option.value, sizeof item->option.value, "%s=%s,%s", name_target(place).text, load, store);
    show_option(item, "ops");
}

/* Where depth and stencil share a word, --ops sets both, so it cannot repeat an op in which they differ. */
void suggest_load(advice *item, attachment_place place, tbdr_load_op load, bool alone) {
    const char *store = attachment_stores(place.attachment) ? "store" : "discard";
    suggest_ops(item, place, load_op_name(load), alone || stencil_ops_differ(place.attachment) ? "" : store);
}

/* Nor can it repeat a load op that does not care, which it would turn into a clear. */
void suggest_store(advice *item, attachment_place place, tbdr_store_op store, bool alone) {
    const tbdr_load_op load = overall_load_op(place.attachment);
    const bool keeps_load = alone || stencil_ops_differ(place.attachment) || load == TBDR_LOAD_DONT_CARE;
    suggest_ops(item, place, keeps_load ? "" : load_op_name(load),
                store == TBDR_STORE_STORE ? "store" : "discard");
}

void suggest_omission(advice *item, attachment_place place) {
    snprintf(item->option.value, sizeof item->option.value, "%s", name_target(place).text);
    show_option(item, "omit");
}

void suggest_parameter_buffer(advice *item, uint64_t size_bytes) {
    const bool large = size_bytes >= 1u << 20;
    snprintf(item->option.value, sizeof item->option.value, "parameter_buffer_bytes=%" PRIu64 "%s",
             size_bytes >> (large ? 20 : 10), large ? "MiB" : "KiB");
    show_option(item, "hw");
}

void suggest_block_format(advice *item, const char *name) {
    snprintf(item->option.value, sizeof item->option.value, "textures=%s", name);
    show_option(item, "set");
}

void advice_await_trial(advice *item) {
    item->saving = SAVING_UNTRIED;
    item->saves_bytes = 0;
    item->mend[item->option.end] = '\0';
    say(item->mend, " Only trying it shows what that saves here, if anything.");
}

void advice_state_saving(advice *item, uint64_t saves_bytes) {
    item->saving = SAVING_TOTAL;
    item->saves_bytes = saves_bytes;
    item->mend[item->option.end] = '\0';
    if (!saves_bytes) say(item->mend, " On this device that saves no bytes.");
}
