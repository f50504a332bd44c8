/* The actions that change what is drawn. Each goes through the command line's own options, so whatever the
 * user reaches by clicking has a command that reproduces it. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/dataflow.h"
#include "runner/profile.h"
#include "support/spelling.h"
#include "viewer/actions.h"

/* ---- Scenes and devices ---- */

const char *scene_name_at(const viewer *self, size_t index) {
    const host_table *host = &self->settings.host;
    if (index < host->scene_count) return host->scenes[index]->name ? host->scenes[index]->name : "";
    return index == host->scene_count && self->last_file[0] ? self->last_file : NULL;
}

int32_t scene_index(const viewer *self) {
    const host_table *host = &self->settings.host;
    const char *name = session_options(self->session)->scene;
    size_t index = 0;
    while (*name && index < host->scene_count && !same_name(scene_name_at(self, index), name)) index++;
    return (int32_t)index;
}

void choose_scene(viewer *self, int32_t index) {
    const char *name = scene_name_at(self, (size_t)index);
    if (name) snprintf(self->opening, sizeof self->opening, "%s", name);
}

void step_scene(viewer *self, int32_t step) {
    int32_t count = (int32_t)self->settings.host.scene_count + (self->last_file[0] != 0);
    choose_scene(self, wrap_step(scene_index(self), step, count));
}

const char *device_name_at(const viewer *self, size_t index) {
    if (profile_name_at(index)) return profile_name_at(index);
    return index > 0 && profile_name_at(index - 1) && self->device_file[0] ? self->device_file : NULL;
}

int32_t device_index(const viewer *self) {
    size_t index = 0;
    while (profile_name_at(index) &&
           !same_name(profile_name_at(index), session_options(self->session)->device))
        index++;
    return (int32_t)index;
}

/* A device comes with its own architecture and tile size, so earlier changes to the hardware are dropped. */
void choose_device(viewer *self, int32_t index) {
    scene_options options = *session_options(self->session);
    const char *name = device_name_at(self, (size_t)index);
    if (!name) return;
    snprintf(options.device, sizeof options.device, "%s", name);
    options.hardware.count = 0;
    apply_options(self, &options);
}

void step_device(viewer *self, int32_t step) {
    size_t count = 0;
    while (device_name_at(self, count)) count++;
    choose_device(self, wrap_step(device_index(self), step, (int32_t)count));
}

void choose_arch(viewer *self, int32_t arch) {
    if (arch < 0)
        arch = wrap_step((int32_t)session_hardware(self->session)->profile.arch, 1, TBDR_ARCH_COUNT);
    apply_option(self, "arch", "%s", tbdr_arch_name((tbdr_arch)arch));
}

/* ---- Load and store ops ---- */

static const tbdr_attachment_stats *find_attachment(const viewer *self, int32_t number,
                                                    const tbdr_pass_stats **pass) {
    for (uint32_t i = 0; i < self->stats->pass_count; i++) {
        *pass = &self->stats->passes[i];
        for (uint32_t j = 0; j < (*pass)->attachment_count; j++)
            if (has_ops(&(*pass)->attachments[j]) && number-- == 0) return &(*pass)->attachments[j];
    }
    return NULL;
}

static void flip_ops(viewer *self, int32_t number, bool flips_load) {
    if (number < 0 && self->selected_attachment < 0) select_attachment(self, 1);
    const tbdr_pass_stats *pass = NULL;
    const tbdr_attachment_stats *attachment =
        find_attachment(self, number < 0 ? self->selected_attachment : number, &pass);
    if (!attachment) return;
    const tbdr_load_op flipped = attachment_loads(attachment) ? TBDR_LOAD_CLEAR : TBDR_LOAD_LOAD;
    const char *load = load_op_name(flips_load ? flipped : overall_load_op(attachment));
    const char *store =
        store_op_name(attachment_stores(attachment) == flips_load ? TBDR_STORE_STORE : TBDR_STORE_DISCARD);
    /* Stencil shares depth's word, so they flip together. Their other ops may differ, and must stay as they
     * are. */
    bool stencil = tbdr_get_format_info(attachment->format)->stencil;
    apply_option(self, "ops", "%s.%s=%s,%s", pass->label, attachment->label,
                 stencil && !flips_load ? "" : load, stencil && flips_load ? "" : store);
}

void flip_load(viewer *self, int32_t number) { flip_ops(self, number, true); }
void flip_store(viewer *self, int32_t number) { flip_ops(self, number, false); }

void select_attachment(viewer *self, int32_t step) {
    const tbdr_pass_stats *pass = NULL;
    int32_t count = 0;
    while (find_attachment(self, count, &pass)) count++;
    self->selected_attachment =
        self->selected_attachment < 0 ? 0 : wrap_step(self->selected_attachment, step, count);
    self->reveal_attachment = true;
    self->tab = TAB_FRAME;
}

/* ---- Parameters ---- */

/* A short range goes one at a time; a long one doubles and halves. */
static int64_t step_number(const tbdr_parameter *parameter, int64_t value, bool more) {
    if (value == (more ? parameter->max : parameter->min)) return value;
    bool short_range = (uint64_t)parameter->max - (uint64_t)parameter->min <= 32;
    if (short_range || value < 2) return more ? value + 1 : value - 1;
    if (more) return value > parameter->max / 2 ? parameter->max : value * 2;
    return value / 2 < parameter->min ? parameter->min : value / 2;
}

void set_parameter(viewer *self, int32_t pair) {
    const tbdr_parameter *parameter = session_scene(self->session)->parameters;
    for (uint32_t i = 0; parameter && parameter->name && i < pair_first(pair); i++) parameter++;
    if (!parameter || !parameter->name) return;
    char choice[sizeof(setting)];
    if (!parameter->choices)
        apply_option(
            self, "set", "%s=%" PRId64, parameter->name,
            step_number(parameter, session_parameter(self->session, pair_first(pair)), pair_second(pair)));
    else if (choice_at(parameter->choices, pair_second(pair), choice, sizeof choice))
        apply_option(self, "set", "%s=%s", parameter->name, choice);
}

/* A power of ten that suits the default: 0.1 for 1, and 1 for 8. */
static double step_of(const tbdr_text_parameter *parameter) {
    double initial[4] = {0}, largest = 0;
    parse_vector(parameter->initial ? parameter->initial : "", parameter->numbers, initial, &(problem){0});
    for (size_t i = 0; i < 4; i++) largest = fmax(largest, fabs(initial[i]));
    return largest > 0 ? pow(10, floor(log10(largest / 4))) : 0.1;
}

void step_text_parameter(viewer *self, int32_t pair) {
    const tbdr_text_parameter *parameter = session_scene(self->session)->text_parameters;
    for (uint32_t i = 0; parameter && parameter->name && i < pair_first(pair); i++) parameter++;
    double numbers[4];
    const uint32_t index = pair_second(pair) / 2;
    if (!parameter || !parameter->name || index >= parameter->numbers ||
        !parse_vector(options_text_parameter(session_options(self->session), parameter), parameter->numbers,
                      numbers, &(problem){0}))
        return;
    const double step = step_of(parameter);
    numbers[index] += pair_second(pair) % 2 ? step : -step;
    char text[4 * sizeof(number_text)] = "";
    for (size_t i = 0, length = 0; i < parameter->numbers; i++, length = strlen(text))
        snprintf(text + length, sizeof text - length, "%s%s", i ? "," : "", format_float(numbers[i]).text);
    apply_option(self, "set", "%s=%s", parameter->name, text);
}

void reset_camera(viewer *self, int32_t unused) {
    (void)unused;
    self->orbit = (tbdr_orbit){0};
    memset(self->mouse, 0, sizeof self->mouse);
}

void reset_options(viewer *self, int32_t unused) {
    (void)unused;
    scene_options options = *session_options(self->session);
    options.override_count = options.parameters.count = options.hardware.count = options.samples = 0;
    options.poison = false;
    apply_options(self, &options);
}
