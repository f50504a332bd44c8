/* Finds the files that a model names: buffers, material libraries and images.
 *
 * The name was written on another machine. It may use backslashes, another letter case, another spelling of
 * its accents, or folders that exist only there. So the name is tried as written, then with ever fewer of its
 * leading folders, and last in the folders where downloads keep their textures. */
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "model/reader.h"

const char *reader_base_name(const char *path) {
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\') name = path + 1;
    return name;
}

/* Folds letter case and Latin accents. macOS stores an accent as a separate, combining character. */
static uint32_t next_folded(const char **text) {
    static const char latin[] = "aaaaaa?ceeeeiiii?nooooo?ouuuuy??aaaaaa?ceeeeiiii?nooooo?ouuuuy?y";
    uint32_t code;
    do code = input_next_character(text);
    while (code >= 0x300 && code < 0x370);
    if (code >= 0xc0 && code <= 0xff && latin[code - 0xc0] != '?') return (uint8_t)latin[code - 0xc0];
    if (code == 0xa0) return ' ';
    return code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code;
}

static bool names_are_alike(const char *a, const char *b) {
    for (;;) {
        const uint32_t code = next_folded(&a);
        if (code != next_folded(&b)) return false;
        if (code == 0) return true;
    }
}

/* Appends `length` bytes of `name` to the folder in `path`, spelled as the folder has it. Of several alike,
 * the first in byte order wins, since the order of a listing differs between machines. */
static bool enter(char path[READER_PATH_BYTES], const char *name, size_t length) {
    const size_t folder_length = strlen(path);
    if (folder_length + length + 2 > READER_PATH_BYTES) return false;
    char *entered = path + folder_length;
    memcpy(entered, name, length);
    entered[length] = 0;
    struct stat status;
    if (stat(path, &status) == 0) return true;

    char wanted[READER_PATH_BYTES];
    memcpy(wanted, entered, length + 1);
    *entered = 0;
    DIR *folder = opendir(folder_length ? path : ".");
    if (!folder) return false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const size_t entry_length = strlen(entry->d_name);
        if (folder_length + entry_length + 2 > READER_PATH_BYTES) continue;
        if (names_are_alike(entry->d_name, wanted) && (!*entered || strcmp(entry->d_name, entered) < 0))
            memcpy(entered, entry->d_name, entry_length + 1);
    }
    closedir(folder);
    return *entered != 0;
}

/* Only a regular file counts: a model must not make us wait on a pipe or a device. */
static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Follows a relative name from the folder that holds `beside`. */
static bool follow(const char *beside, const char *name, char path[READER_PATH_BYTES]) {
    snprintf(path, READER_PATH_BYTES, "%.*s", (int)(reader_base_name(beside) - beside), beside);
    for (;;) {
        name += strspn(name, "/\\");
        const size_t length = strcspn(name, "/\\");
        if (length == 0 || !enter(path, name, length)) return false;
        name += length;
        if (!*name) return is_file(path);
        memcpy(path + strlen(path), "/", 2);
    }
}

static bool follow_from_either_file(const model_reader *reader, const char *name,
                                    char path[READER_PATH_BYTES]) {
    return follow(reader->path, name, path) ||
           (reader->path != reader->model_path && follow(reader->model_path, name, path));
}

bool reader_find_file(const model_reader *reader, const char *name, char found[READER_PATH_BYTES]) {
    static const char *const usual_folders[] = {"textures", "texture", "maps", "images", "../textures"};
    if (!reader->may_open_files || strlen(name) >= READER_PATH_BYTES / 2) return false;
    if (input_starts_with(name, "file://")) name += strlen("file://");
    if (name[0] == '/' && name[1] != '/' && is_file(name))
        return snprintf(found, READER_PATH_BYTES, "%s", name) > 0;

    for (const char *rest = name; *rest; rest += strspn(rest, "/\\")) {
        if (follow_from_either_file(reader, rest, found)) return true;
        rest += strcspn(rest, "/\\");
    }
    for (size_t i = 0; i < sizeof usual_folders / sizeof *usual_folders; i++) {
        char moved[READER_PATH_BYTES];
        snprintf(moved, sizeof moved, "%s/%s", usual_folders[i], reader_base_name(name));
        if (follow_from_either_file(reader, moved, found)) return true;
    }
    return false;
}
