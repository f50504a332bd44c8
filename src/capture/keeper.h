/* The far end of a recorder's stream. It keeps the last whole frame, and makes a capture of it when asked. */
#ifndef TBDR_CAPTURE_KEEPER_H
#define TBDR_CAPTURE_KEEPER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a capture says of where it came from. Any text may be null. */
typedef struct capture_about {
    const char *program;    /* its name, without a folder */
    const char *translator; /* what made Vulkan's calls for it, such as "Zink" or "wgpu" */
    const char *device;     /* the name of the profile that it ran on */
    uint64_t frame;
    const char *const *remarks; /* the driver's, which become the scene's warnings */
    uint32_t remark_count;
} capture_about;

typedef struct capture_keeper capture_keeper;

/* One for each recorder. Null without memory. */
capture_keeper *keeper_create(void);
void keeper_destroy(capture_keeper *keeper);

/* Takes the next bytes of the stream, cut anywhere. After a failure, such as a lack of memory, it ignores the
 * rest, and keeper_make_capture() says why. */
void keeper_take(capture_keeper *keeper, const void *bytes, size_t size_bytes);

/* How many whole frames have come. */
uint64_t keeper_frame_count(const capture_keeper *keeper);

/* Makes a capture of the last whole frame, to be released with free(). On failure it returns null, and sets
 * *why to a sentence. */
uint8_t *keeper_make_capture(const capture_keeper *keeper, const capture_about *about, size_t *size_bytes,
                             const char **why);

#endif
