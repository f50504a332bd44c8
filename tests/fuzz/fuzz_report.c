/* JSON reports, as `tbdr diff` reads them. A report must equal itself, and any difference must print. */
#include <stdlib.h>
#include <string.h>

#include "runner/report_diff.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

static size_t write_changes(const json_t *before, const json_t *after) {
    static FILE *sink;
    if (!sink) sink = fopen("/dev/null", "w");
    json_t *changes = report_changes(before, after);
    if (!sink || !changes || !print_changes(sink, changes, false) || !print_changes(sink, changes, true))
        abort();
    write_changes_csv(sink, changes);
    const size_t count = json_array_size(changes);
    json_decref(changes);
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    static const char plain[] =
        "{\"schema\": 1, \"model_version\": 1, \"scene\": \"a\", \"dram\": {\"read_bytes\": 1, "
        "\"write_bytes\": 2},"
        "\"passes\": [{\"label\": \"main\", \"dram\": {\"read_bytes\": 1, \"write_bytes\": 2}}]}";
    problem error;
    json_t *report = report_parse("fuzz.json", data, size_bytes, &error);
    if (!report) {
        if (strncmp(error.message, "fuzz.json:", 10) != 0) abort();
        return 0;
    }
    json_t *other = report_parse("plain.json", plain, sizeof plain - 1, &error);
    if (!other || write_changes(report, report) != 0) abort();
    write_changes(report, other);
    write_changes(other, report);
    json_decref(other);
    json_decref(report);
    return 0;
}
