/* drawing/png_batch.h for one thread, so no picture waits. The page takes its own as pixels. */
#include "drawing/png_batch.h"

#include <string.h>

#include "drawing/png.h"
#include "web/host/page.h"

struct png_batch {
    bool unused;
};

png_batch *png_batch_create(uint32_t threads) {
    static png_batch only;
    (void)threads;
    return &only;
}

bool png_batch_add(png_batch *batch, image *picture, const char *path, problem *error) {
    (void)batch;
    if (strcmp(path, PAGE_PICTURE_PATH) != 0) return png_save(picture, path, error);
    page_show(picture->rgba, picture->width, picture->height);
    return true;
}

bool png_batch_flush(png_batch *batch, problem *error) {
    (void)batch, (void)error;
    return true;
}

void png_batch_destroy(png_batch *batch) { (void)batch; }
