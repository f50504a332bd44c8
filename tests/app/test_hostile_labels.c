/* A scene whose every name is markup, put through each command that writes SVG, HTML or JSON. The names must
 * come out as text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <jansson.h>
#include <tbdr/app.h>

#include "app/support/easel.h"

#define HOSTILE "<evil a=\"'\">&%n\xff\x01"
#define ESCAPED "&lt;evil a=&quot;'&quot;&gt;&amp;%n\xef\xbf\xbd"

static void setup(const tbdr_scene_context *context) {
    *(easel *)context->state = (easel){.device = context->device};
}

/* The first pass's store is unused, so that advice quotes the names too. */
static void draw(const tbdr_scene_context *context) {
    easel *board = context->state;
    easel_fill(board, HOSTILE, easel_color(board, HOSTILE), (stroke){.color = {1, 0, 0, 1}});
    easel_fill(board, HOSTILE "2", easel_color(board, HOSTILE), (stroke){.color = {0, 1, 0, 1}});
    tbdr_scene_count(context, HOSTILE, 1);
    tbdr_present(board->device, easel_color(board, HOSTILE));
}

static const tbdr_scene hostile_scene = {
    .name = HOSTILE, .description = "", .state_bytes = sizeof(easel), .setup = setup, .draw = draw};

/* Runs a command whose last option names a file, and returns that file's text. */
static char *output_of(const char *const *words) {
    char path[4096];
    snprintf(path, sizeof path, "%s/tbdr-labels-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    int descriptor = mkstemp(path);
    assert_true(descriptor >= 0);
    close(descriptor);
    const char *arguments[16] = {"tbdr"};
    int count = 1;
    while (*words) arguments[count++] = *words++;
    arguments[count++] = path;
    assert_int_equal(tbdr_main(count, (char **)arguments, (const tbdr_scene *const[]){&hostile_scene}, 1), 0);

    enum { MAX_BYTES = 1 << 20 };
    char *text = test_allocate(MAX_BYTES, 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_in_range(fread(text, 1, MAX_BYTES, file), 1, MAX_BYTES - 1);
    fclose(file);
    remove(path);
    return text;
}

#define OUTPUT_OF(...) output_of((const char *const[]){__VA_ARGS__, NULL})

static void assert_stays_text(char *markup) {
    assert_null(strstr(markup, "<evil"));
    assert_null(strstr(markup, "a=\"'"));
    assert_null(strpbrk(markup, "\xff\x01"));
    assert_non_null(strstr(markup, ESCAPED));
    free(markup);
}

TEST(labels_stay_text_in_svg) {
    assert_stays_text(OUTPUT_OF("render", "--graph-svg"));
    assert_stays_text(OUTPUT_OF("render", "--roofline-svg"));
    assert_stays_text(OUTPUT_OF("trace", "--pixel", "1,1", "--svg"));
    assert_stays_text(OUTPUT_OF("trace", "--pixel", "1,1", "--tile-svg"));
    assert_stays_text(OUTPUT_OF("compare", "--vary", "arch=tbdr,imr", "--svg"));
    assert_stays_text(OUTPUT_OF("explain", "latency", "--title", HOSTILE, "--svg"));
}

TEST(labels_stay_text_in_html) {
    assert_stays_text(OUTPUT_OF("report", "-o"));
    assert_stays_text(OUTPUT_OF("report", "--title", HOSTILE, "-o"));
}

static void assert_json_label(char *text, const char *array, const char *key) {
    json_t *document = json_loads(text, 0, NULL);
    assert_non_null(document);
    const char *label =
        json_string_value(json_object_get(json_array_get(json_object_get(document, array), 0), key));
    assert_non_null(label);
    assert_string_equal(label, "<evil a=\"'\">&%n\xef\xbf\xbd\x01");
    json_decref(document);
    free(text);
}

TEST(labels_stay_text_in_json) {
    assert_json_label(OUTPUT_OF("render", "--json"), "advice", "attachment");
    assert_json_label(OUTPUT_OF("trace", "--pixel", "1,1", "--json"), "passes", "label");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_stay_text_in_svg),
        cmocka_unit_test(labels_stay_text_in_html),
        cmocka_unit_test(labels_stay_text_in_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
