/* Recognises an earlier output by how the file begins and ends, and a table by its rows. Nothing is
 * allocated, so the answer does not depend on the free memory. */
#include "lab/earlier_output.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { START_BYTES = 8192, END_BYTES = 2 };

/* As --json and --gradescope begin. Text that someone has added after the document spoils its end. */
static bool is_grades_json(const char *start, const char *end) {
    int of_class = 0, of_one = 0;
    sscanf(start, "{ \"schema\": %*[0-9], \"submissions\": [ { \"student\":%n", &of_class);
    sscanf(start, "{ \"student\": %*[^\n] \"directory\": %*[^\n] \"lab\": %*[^\n] \"%*[a-z]\":%n", &of_one);
    return (of_class || of_one) && strcmp(end, "}\n") == 0;
}

static bool skip(const char **text, const char *start) {
    const bool found = strncmp(*text, start, strlen(start)) == 0;
    if (found) *text += strlen(start);
    return found;
}

/* A column that a lecturer has added makes the file theirs. */
static bool is_grades_header(const char *text) {
    if (!skip(&text, GRADES_CSV_HEADER)) return false;
    skip(&text, GRADES_CSV_TRUST);
    while (skip(&text, ",")) {
        bool quoted = skip(&text, "\"");
        if (!skip(&text, GRADES_CSV_BUDGET_PREFIX)) return false;
        for (; *text && (quoted || !strchr(",\n", *text)); text++) quoted ^= *text == '"';
    }
    return *text == '\n';
}

/* As --csv writes it: each row has as many fields as the header. */
static bool is_grades_csv(int file, const char *start) {
    if (!is_grades_header(start)) return false;
    size_t header_commas = 0, commas = 0;
    bool quoted = false;
    char block[START_BYTES], last = 0;
    for (ssize_t size_bytes; (size_bytes = read(file, block, sizeof block)) > 0;)
        for (ssize_t i = 0; i < size_bytes; i++) {
            last = block[i];
            if (last == '"') quoted = !quoted;
            if (last == ',' && !quoted) commas++;
            if (last != '\n' || quoted) continue;
            if (!header_commas) header_commas = commas;
            if (commas != header_commas) return false;
            commas = 0;
        }
    return last == '\n' && !quoted;
}

/* A bundle's first member lies in lab/, and has the fixed date of zip.c: noon on 1 January 1980. */
static bool is_bundle(const char *start) {
    enum { DATE_OFFSET = 10, NAME_OFFSET = 30 };
    return memcmp(start, "PK\3\4", 4) == 0 && memcmp(start + DATE_OFFSET, "\x00\x60\x21\x00", 4) == 0 &&
           memcmp(start + NAME_OFFSET, "lab/", 4) == 0;
}

bool is_earlier_output(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size < END_BYTES) return false;
    const int file = open(path, O_RDONLY);
    if (file < 0) return false;
    char start[START_BYTES + 1] = "", end[END_BYTES + 1] = "";
    const bool has_ends = pread(file, start, START_BYTES, 0) > 0 &&
                          pread(file, end, END_BYTES, status.st_size - END_BYTES) == END_BYTES;
    const bool is_output =
        has_ends && (is_grades_csv(file, start) || is_grades_json(start, end) || is_bundle(start));
    close(file);
    return is_output;
}
