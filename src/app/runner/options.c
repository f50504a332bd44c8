/* One row of the table is one option: its help, how it is read, and how it is written back. */
#include "runner/options.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "report/frame_report.h"
#include "support/shell_word.h"
#include "support/spelling.h"

#define RADIANS_PER_DEGREE 0.017453292519943295

static const char shading_names[] = "pbr|lambert|unlit"; /* in the order of tbdr_shading */

typedef struct option_row option_row;

struct option_row {
    option_info info;
    option_group group;
    bool (*read)(const option_row *row, scene_options *options, const char *text, problem *error);
    void (*write)(const option_row *row, const scene_options *options, FILE *line); /* if not the default */
    size_t offset;       /* of the field, for the functions that several rows share */
    size_t given_offset; /* of the flag that says the field is set */
    uint32_t min;
    uint32_t max;
};

#define FIELD(name) offsetof(scene_options, name)
#define AT(type, options, offset) ((type *)(void *)((char *)(options) + (offset)))
#define CONST_AT(type, options, offset) ((const type *)(const void *)((const char *)(options) + (offset)))

static const scene_options defaults = {.device = "lesson", .fps = 60, .warmup = 1};

void options_init(scene_options *options) { *options = defaults; }

/* ---- Reading ---- */

/* Copies `length` bytes without the spaces around them. */
static bool copy_part(char *to, size_t size_bytes, const char *text, size_t length, problem *error) {
    for (; length > 0 && *text == ' '; text++) length--;
    while (length > 0 && text[length - 1] == ' ') length--;
    if (length >= size_bytes) return problem_usage(error, "\"%.40s...\" is too long", text);
    snprintf(to, size_bytes, "%.*s", (int)length, text);
    return true;
}

static bool copy_path(char to[MAX_PATH_BYTES], const char *path, problem *error) {
    if (strlen(path) >= MAX_PATH_BYTES) return problem_usage(error, "\"%.40s...\" is too long", path);
    memmove(to, path, strlen(path) + 1);
    return true;
}

static bool put_setting(setting_list *list, const char *key, size_t key_length, const char *value,
                        problem *error) {
    setting item = {"", ""};
    if (!copy_part(item.key, sizeof item.key, key, key_length, error) ||
        !copy_part(item.value, sizeof item.value, value, strlen(value), error))
        return false;
    uint32_t index = 0;
    while (index < list->count && !same_name(list->items[index].key, item.key)) index++;
    if (index == MAX_SETTINGS) return problem_usage(error, "at most %d keys can be set", MAX_SETTINGS);
    if (index == list->count) list->count++;
    list->items[index] = item;
    return true;
}

static bool read_setting(const option_row *row, scene_options *options, const char *text, problem *error) {
    const char *equals = strchr(text, '=');
    if (!equals || equals == text) return problem_usage(error, "\"%s\" is not KEY=VALUE", text);
    return put_setting(AT(setting_list, options, row->offset), text, (size_t)(equals - text), equals + 1,
                       error);
}

/* --arch and --tile are short for two keys of --hw. */
static bool read_profile_choice(const option_row *row, scene_options *options, const char *text,
                                problem *error) {
    const bool is_arch = strcmp(row->info.name, "arch") == 0;
    const char *key = is_arch ? "arch" : "tile_size";
    uint32_t index = 0;
    return parse_choice(text, row->info.value, is_arch ? "architecture" : "tile size", &index, error) &&
           put_setting(&options->hardware, key, strlen(key), text, error);
}

/* Whether the target names passes or attachments other than by their labels. */
static bool is_pattern(const char *target) { return *target == '*' || strchr(target, '#'); }

/* Finds or adds the override of the PASS.ATTACHMENT that fills the first `length` bytes of the text. */
static attachment_override *override_named(const option_row *row, scene_options *options, const char *text,
                                           size_t length, problem *error) {
    attachment_override fresh = {.target = ""};
    if (!memchr(text, '.', length)) {
        problem_usage(error, "\"%s\" is not %s", text, row->info.value);
        return NULL;
    }
    if (!copy_part(fresh.target, sizeof fresh.target, text, length, error)) return NULL;
    /* The last option wins, so it joins an earlier one only if none in between may name the same
     * attachment. */
    for (uint32_t i = options->override_count; i-- > 0;) {
        if (same_name(options->overrides[i].target, fresh.target)) return &options->overrides[i];
        if (is_pattern(options->overrides[i].target) || is_pattern(fresh.target)) break;
    }
    if (options->override_count == MAX_OVERRIDES) {
        problem_usage(error, "at most %d attachments can be overridden", MAX_OVERRIDES);
        return NULL;
    }
    options->overrides[options->override_count] = fresh;
    return &options->overrides[options->override_count++];
}

/* The same for "PASS.ATTACHMENT=VALUE". */
static attachment_override *find_override(const option_row *row, scene_options *options, const char *text,
                                          const char **value, problem *error) {
    const char *equals = strrchr(text, '=');
    *value = equals ? equals + 1 : "";
    return override_named(row, options, text, equals ? (size_t)(equals - text) : 0, error);
}

static bool read_omission(const option_row *row, scene_options *options, const char *text, problem *error) {
    attachment_override *override = override_named(row, options, text, strlen(text), error);
    if (override) override->omitted = true;
    return override != NULL;
}

static bool read_ops(const option_row *row, scene_options *options, const char *text, problem *error) {
    const char *ops = NULL;
    attachment_override *override = find_override(row, options, text, &ops, error);
    if (!override) return false;
    const char *comma = strchr(ops, ',');
    char load[64] = "";
    char store[64] = "";
    if (comma && (!copy_part(load, sizeof load, ops, (size_t)(comma - ops), error) ||
                  !copy_part(store, sizeof store, comma + 1, strlen(comma + 1), error)))
        return false;
    if (!*load && !*store)
        return problem_usage(error, "\"%s\" needs a load op and a store op, such as clear,store", text);
    override->has_load |= *load != '\0';
    override->has_store |= *store != '\0';
    return (!*load || parse_load_op(load, &override->load, error)) &&
           (!*store || parse_store_op(store, &override->store, error));
}

static bool read_format(const option_row *row, scene_options *options, const char *text, problem *error) {
    const char *format = NULL;
    attachment_override *override = find_override(row, options, text, &format, error);
    if (!override) return false;
    override->has_format = true;
    return parse_format(format, &override->format, error);
}

static bool read_size(const option_row *row, scene_options *options, const char *text, problem *error) {
    (void)row;
    return parse_size(text, &options->width, &options->height, error);
}

static bool read_count(const option_row *row, scene_options *options, const char *text, problem *error) {
    return parse_uint32(text, row->min, row->max, AT(uint32_t, options, row->offset), error);
}

static bool read_samples(const option_row *row, scene_options *options, const char *text, problem *error) {
    uint32_t index = 0;
    if (!parse_choice(text, row->info.value, "sample count", &index, error)) return false;
    options->samples = 1u << index;
    return true;
}

static bool read_switch(const option_row *row, scene_options *options, const char *text, problem *error) {
    return parse_switch(*text ? text : "on", AT(bool, options, row->offset), error);
}

static bool read_path(const option_row *row, scene_options *options, const char *text, problem *error) {
    return copy_path(AT(char, options, row->offset), text, error);
}

static bool read_seed(const option_row *row, scene_options *options, const char *text, problem *error) {
    (void)row;
    int64_t seed = 0;
    if (!parse_integer(text, 0, INT64_MAX, &seed, error)) return false;
    options->seed = (uint64_t)seed;
    return true;
}

static bool read_orbit(const option_row *row, scene_options *options, const char *text, problem *error) {
    (void)row;
    double values[3];
    if (!parse_reals(text, 3, values, error)) return false;
    options->orbit = (tbdr_orbit){(float)(values[0] * RADIANS_PER_DEGREE),
                                  (float)(values[1] * RADIANS_PER_DEGREE), (float)values[2]};
    return true;
}

/* Two numbers hold the button down at that place. */
static bool read_mouse(const option_row *row, scene_options *options, const char *text, problem *error) {
    double values[4];
    if (parse_reals(text, 2, values, error)) {
        values[2] = values[0];
        values[3] = -values[1];
    } else if (!parse_reals(text, 4, values, error)) {
        return problem_usage(error, "\"%s\" is not %s", text, row->info.value);
    }
    for (size_t i = 0; i < 4; i++) options->mouse[i] = (float)values[i];
    return true;
}

static bool read_point(const option_row *row, scene_options *options, const char *text, problem *error) {
    *AT(bool, options, row->given_offset) = true;
    return parse_reals(text, 3, AT(double, options, row->offset), error);
}

static bool read_positive(const option_row *row, scene_options *options, const char *text, problem *error) {
    double value = 0;
    if (!parse_reals(text, 1, &value, error)) return false;
    if (!((float)value > 0)) return problem_usage(error, "%s must be above 0", text);
    if (row->max && (float)value >= (float)row->max)
        return problem_usage(error, "%s must be below %u", text, row->max);
    *AT(float, options, row->offset) = (float)value;
    return true;
}

static bool read_background(const option_row *row, scene_options *options, const char *text, problem *error) {
    (void)row;
    options->model.has_background = true;
    return parse_rgb(text, &options->model.background, error);
}

static bool read_shading(const option_row *row, scene_options *options, const char *text, problem *error) {
    uint32_t index = 0;
    if (!parse_choice(text, row->info.value, "shading", &index, error)) return false;
    options->model.shading = (tbdr_shading)index;
    return true;
}

/* ---- Writing ---- */

/* No word is longer than a path with "./" before it. */
static void write_word(FILE *line, const char *word) {
    char quoted[SHELL_WORD_BYTES(MAX_PATH_BYTES + 2)];
    fprintf(line, " %s", shell_word(quoted, word));
}

/* A name that begins with a hyphen would be read as an option. */
static void write_scene(FILE *line, const char *scene) {
    char word[MAX_PATH_BYTES + 2];
    snprintf(word, sizeof word, "%s%s", *scene == '-' ? "./" : "", scene);
    write_word(line, word);
}

static void write_pair(FILE *line, const char *name, const char *key, const char *value) {
    char pair[sizeof(setting)];
    snprintf(pair, sizeof pair, "%s=%s", key, value);
    fprintf(line, " --%s", name);
    write_word(line, pair);
}

/* The fewest digits that read back as the same number once multiplied by `scale`. */
static void write_real(FILE *line, char before, double value, double scale, bool is_float) {
    char text[40];
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value / scale);
        const double back = strtod(text, NULL) * scale;
        if (is_float ? (float)back == (float)value : back == value) break;
    }
    char *decimal_comma = strchr(text, ',');
    if (decimal_comma) *decimal_comma = '.';
    fprintf(line, "%c%s", before, text);
}

static void write_settings(const option_row *row, const scene_options *options, FILE *line) {
    const setting_list *list = CONST_AT(setting_list, options, row->offset);
    for (const setting *item = list->items; item < list->items + list->count; item++) {
        const bool is_arch = same_name(item->key, "arch");
        if (list == &options->hardware && (is_arch || same_name(item->key, "tile_size"))) {
            fputs(is_arch ? " --arch" : " --tile", line);
            write_word(line, item->value);
        } else {
            write_pair(line, row->info.name, item->key, item->value);
        }
    }
}

static void write_ops(const option_row *row, const scene_options *options, FILE *line) {
    for (uint32_t i = 0; i < options->override_count; i++) {
        const attachment_override *override = &options->overrides[i];
        char ops[32];
        snprintf(ops, sizeof ops, "%s,%s", override->has_load ? load_op_name(override->load) : "",
                 override->has_store ? store_op_name(override->store) : "");
        if (override->has_load || override->has_store)
            write_pair(line, row->info.name, override->target, ops);
    }
}

static void write_formats(const option_row *row, const scene_options *options, FILE *line) {
    for (uint32_t i = 0; i < options->override_count; i++) {
        const attachment_override *override = &options->overrides[i];
        if (override->has_format)
            write_pair(line, row->info.name, override->target, tbdr_get_format_info(override->format)->name);
    }
}

static void write_omissions(const option_row *row, const scene_options *options, FILE *line) {
    for (uint32_t i = 0; i < options->override_count; i++) {
        if (!options->overrides[i].omitted) continue;
        fprintf(line, " --%s", row->info.name);
        write_word(line, options->overrides[i].target);
    }
}

static void write_size(const option_row *row, const scene_options *options, FILE *line) {
    if (options->width) fprintf(line, " --%s %ux%u", row->info.name, options->width, options->height);
}

static void write_count(const option_row *row, const scene_options *options, FILE *line) {
    const uint32_t value = *CONST_AT(uint32_t, options, row->offset);
    if (value != *CONST_AT(uint32_t, &defaults, row->offset))
        fprintf(line, " --%s %u", row->info.name, value);
}

static void write_switch(const option_row *row, const scene_options *options, FILE *line) {
    if (*CONST_AT(bool, options, row->offset)) fprintf(line, " --%s", row->info.name);
}

static void write_path(const option_row *row, const scene_options *options, FILE *line) {
    const char *path = CONST_AT(char, options, row->offset);
    if (strcmp(path, CONST_AT(char, &defaults, row->offset)) == 0) return;
    fprintf(line, " --%s", row->info.name);
    write_word(line, path);
}

static void write_seed(const option_row *row, const scene_options *options, FILE *line) {
    if (options->seed) fprintf(line, " --%s %" PRIu64, row->info.name, options->seed);
}

static void write_orbit(const option_row *row, const scene_options *options, FILE *line) {
    const tbdr_orbit orbit = options->orbit;
    if (orbit.yaw_radians == 0 && orbit.pitch_radians == 0 && orbit.zoom == 0) return;
    fprintf(line, " --%s", row->info.name);
    write_real(line, ' ', orbit.yaw_radians, RADIANS_PER_DEGREE, true);
    write_real(line, ',', orbit.pitch_radians, RADIANS_PER_DEGREE, true);
    write_real(line, ',', orbit.zoom, 1, true);
}

static void write_mouse(const option_row *row, const scene_options *options, FILE *line) {
    const float *mouse = options->mouse;
    if (mouse[0] == 0 && mouse[1] == 0 && mouse[2] == 0 && mouse[3] == 0) return;
    fprintf(line, " --%s", row->info.name);
    for (size_t i = 0; i < 4; i++) write_real(line, i ? ',' : ' ', mouse[i], 1, true);
}

static void write_point(const option_row *row, const scene_options *options, FILE *line) {
    if (!*CONST_AT(bool, options, row->given_offset)) return;
    fprintf(line, " --%s", row->info.name);
    for (size_t i = 0; i < 3; i++)
        write_real(line, i ? ',' : ' ', CONST_AT(double, options, row->offset)[i], 1, false);
}

static void write_positive(const option_row *row, const scene_options *options, FILE *line) {
    const float value = *CONST_AT(float, options, row->offset);
    if (value == 0) return;
    fprintf(line, " --%s", row->info.name);
    write_real(line, ' ', value, 1, true);
}

static void write_background(const option_row *row, const scene_options *options, FILE *line) {
    if (options->model.has_background) fprintf(line, " --%s %06x", row->info.name, options->model.background);
}

static void write_shading(const option_row *row, const scene_options *options, FILE *line) {
    char name[16];
    if (options->model.shading != defaults.model.shading &&
        choice_at(shading_names, options->model.shading, name, sizeof name))
        fprintf(line, " --%s %s", row->info.name, name);
}

/* ---- The table ---- */

/* clang-format off */
static const option_row rows[] = {
    {{"size", "WxH", "the picture's size, up to 16384 a side [1920x1080]"},
     OPTIONS_FRAME, read_size, .write = write_size},
    {{"set", "KEY=VALUE", "one of the scene's own parameters, which `tbdr list` shows; repeatable"},
     OPTIONS_FRAME, read_setting, write_settings, .offset = FIELD(parameters)},
    {{"ops", "PASS.ATTACHMENT=LOAD,STORE", "clear or load, and store or discard; repeatable. Vulkan's and "
      "Metal's spellings work too. An empty op keeps the scene's. PASS may be *, or #N for the Nth render "
      "pass"},
     OPTIONS_FRAME, read_ops, .write = write_ops},
    {{"format", "PASS.ATTACHMENT=FORMAT", "what another format would cost; repeatable"},
     OPTIONS_FRAME, read_format, .write = write_formats},
    {{"omit", "PASS.ATTACHMENT", "leave an attachment or a resolve target out of its pass; repeatable"},
     OPTIONS_FRAME, read_omission, .write = write_omissions},
    {{"samples", "1|2|4", "above 1, samples stay on the tile and are resolved into \"resolved\" [the scene's]"},
     OPTIONS_FRAME, read_samples, write_count, .offset = FIELD(samples)},
    {{"poison", NULL, "discarded colour reads as magenta, not zero"},
     OPTIONS_FRAME, read_switch, write_switch, .offset = FIELD(poison)},
    {{"frame", "N", "the frame to draw; the scene's time is N / fps [0]"},
     OPTIONS_FRAME, read_count, write_count, FIELD(frame), .max = MAX_FRAME},
    {{"fps", "N", "frames a second, for time and rates [60]"},
     OPTIONS_FRAME, read_count, write_count, FIELD(fps), .min = 1, .max = 100000},
    {{"warmup", "N", "frames drawn unbilled first, so that loads have a past [1]"},
     OPTIONS_FRAME, read_count, write_count, FIELD(warmup), .max = 100000},
    {{"still", NULL, "let transaction elimination drop the tiles that repeat the warm-up, as on a screen that "
      "stands still"},
     OPTIONS_FRAME, read_switch, write_switch, .offset = FIELD(still)},
    {{"orbit", "YAW,PITCH,ZOOM", "turn the camera around its target by degrees; each step of zoom halves the "
      "distance"},
     OPTIONS_FRAME, read_orbit, .write = write_orbit},
    {{"mouse", "X,Y[,Z,W]", "a shader's iMouse, in pixels from the bottom left"},
     OPTIONS_FRAME, read_mouse, .write = write_mouse},
    {{"seed", "N", "varies scenes that use one [0]"},
     OPTIONS_FRAME, read_seed, .write = write_seed},
    {{"asset-root", "DIR", "the files that a model, shader or frame file names may lie anywhere under DIR [its own "
      "folder, and images in ../textures]"},
     OPTIONS_FRAME, read_path, write_path, .offset = FIELD(asset_root)},
    {{"threads", "N", "host threads; they change no pixel and no counter [all cores]"},
     OPTIONS_FRAME, read_count, write_count, FIELD(threads), .min = 1, .max = TBDR_MAX_THREADS},

    {{"device", "NAME|FILE.ini", "a profile that `tbdr list` shows, or your own [lesson]"},
     OPTIONS_DEVICE, read_path, write_path, .offset = FIELD(device)},
    {{"arch", "tbdr|tbr|imr", "tiles with hidden-surface removal, tiles without, or immediate mode "
      "[the device's]"},
     OPTIONS_DEVICE, .read = read_profile_choice},
    {{"tile", "8|16|32", "pixels along a tile's side [the device's]"},
     OPTIONS_DEVICE, .read = read_profile_choice},
    {{"hw", "KEY=VALUE", "overrides one key of the profile, such as l2_bytes=1MiB; repeatable"},
     OPTIONS_DEVICE, read_setting, write_settings, .offset = FIELD(hardware)},

    {{"eye", "X,Y,Z", "where the camera is; y is up [the file's camera, or one that frames the model]"},
     OPTIONS_MODEL, read_point, write_point, FIELD(model.eye), .given_offset = FIELD(model.has_eye)},
    {{"target", "X,Y,Z", "what it looks at"},
     OPTIONS_MODEL, read_point, write_point, FIELD(model.target), .given_offset = FIELD(model.has_target)},
    {{"fov", "DEGREES", "its vertical field of view"},
     OPTIONS_MODEL, read_positive, write_positive, FIELD(model.fov_degrees), .max = 180},
    {{"near", "N", "the distance to the near plane"},
     OPTIONS_MODEL, read_positive, write_positive, .offset = FIELD(model.near_distance)},
    {{"far", "N", "the distance to the far plane"},
     OPTIONS_MODEL, read_positive, write_positive, .offset = FIELD(model.far_distance)},
    {{"background", "RRGGBB", "the clear colour"},
     OPTIONS_MODEL, read_background, .write = write_background},
    {{"shading", shading_names, "how materials are lit [pbr]"},
     OPTIONS_MODEL, read_shading, .write = write_shading},
};
/* clang-format on */

enum { ROW_COUNT = COUNT_OF(rows) };

const option_info *option_at(size_t index, option_group *group) {
    if (index >= ROW_COUNT) return NULL;
    if (group) *group = rows[index].group;
    return &rows[index].info;
}

bool options_set(scene_options *options, const char *name, const char *value, problem *error) {
    for (const option_row *row = rows; row < rows + ROW_COUNT; row++) {
        if (!same_name(name, row->info.name)) continue;
        scene_options changed = *options;
        if (!row->read(row, &changed, value, error)) return problem_prefix(error, "--%s: ", row->info.name);
        *options = changed;
        return true;
    }
    problem_usage(error, "unknown option --%s", name);
    for (size_t i = 0; i < ROW_COUNT; i++) problem_choice(error, i, rows[i].info.name);
    return false;
}

bool options_change_scene(scene_options *options, const char *scene, problem *error) {
    if (!copy_path(options->scene, scene, error)) return false;
    options->override_count = 0;
    options->parameters.count = 0;
    options->samples = 0;
    options->orbit = defaults.orbit;
    memset(options->mouse, 0, sizeof options->mouse);
    options->model = defaults.model;
    return true;
}

const char *options_text_parameter(const scene_options *options, const tbdr_text_parameter *parameter) {
    const setting_list *given = &options->parameters;
    for (const setting *item = given->items; item < given->items + given->count; item++)
        if (same_name(item->key, parameter->name)) return item->value;
    return parameter->initial ? parameter->initial : "";
}

char *options_command_line(const scene_options *options, const char *command) {
    char *text = NULL;
    size_t size_bytes = 0;
    FILE *line = open_memstream(&text, &size_bytes);
    if (!line) return NULL;
    fprintf(line, "tbdr %s", command);
    if (*options->scene) write_scene(line, options->scene);
    for (const option_row *row = rows; row < rows + ROW_COUNT; row++)
        if (row->write) row->write(row, options, line);
    const bool failed = ferror(line) != 0;
    if (fclose(line) == 0 && !failed) return text;
    free(text);
    return NULL;
}
