/* The functions on files that wasi-libc lacks, for a file system in memory that has no links. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): nftw() */
#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/files.h"

char *realpath(const char *restrict path, char *restrict resolved) {
    struct stat status;
    char whole[PATH_MAX] = "";
    if (stat(path, &status) != 0 || (*path != '/' && !getcwd(whole, sizeof whole))) return NULL;
    size_t end = strcmp(whole, "/") == 0 ? 0 : strlen(whole);
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            while (end > 0 && whole[end - 1] != '/') end--;
            if (end > 0) end--;
        } else if (length > 1 || (length == 1 && *path != '.')) {
            if (end + length + 2 > sizeof whole) return errno = ENAMETOOLONG, NULL;
            whole[end++] = '/';
            memcpy(whole + end, path, length);
            end += length;
        }
    }
    if (end == 0) whole[end++] = '/';
    whole[end] = '\0';
    return resolved ? memcpy(resolved, whole, end + 1) : strdup(whole);
}

char *mkdtemp(char *pattern) {
    static unsigned serial;
    snprintf(pattern + strlen(pattern) - strlen("XXXXXX"), sizeof "XXXXXX", "%06x", serial++ & 0xffffff);
    return mkdir(pattern, 0700) == 0 ? pattern : NULL;
}

typedef int file_visitor(const char *path, const struct stat *status, int kind, struct FTW *place);

/* A folder's names are all read first, since the visitor may remove files. */
static int walk(const char *path, file_visitor *visit, int flags, int level) {
    struct stat status;
    const char *const slash = strrchr(path, '/');
    struct FTW place = {.base = slash ? (int)(slash + 1 - path) : 0, .level = level};
    if (stat(path, &status) != 0) return -1;
    if (!S_ISDIR(status.st_mode)) return visit(path, &status, FTW_F, &place);
    int result = flags & FTW_DEPTH ? 0 : visit(path, &status, FTW_D, &place);
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0) return -1;
    for (int i = 0; i < count; i++) {
        const char *const name = entries[i]->d_name;
        if (result == 0 && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            result = walk(path_join(path, name).text, visit, flags, level + 1);
        free(entries[i]);
    }
    free((void *)entries);
    return result == 0 && (flags & FTW_DEPTH) ? visit(path, &status, FTW_DP, &place) : result;
}

int nftw(const char *path, file_visitor *visit, int open_folders, int flags) {
    (void)open_folders;
    return walk(path, visit, flags, 0);
}
