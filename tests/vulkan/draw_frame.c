/* The program that test_attachments.sh runs: it draws the frame that its argument names. */
#include <string.h>

#include "support/frames.h"

int main(int argc, char **argv) {
    const test_frame *frame = test_frames;
    while (argc == 2 && frame->name && strcmp(frame->name, argv[1]) != 0) frame++;
    if (argc != 2 || !frame->name) return 2;
    gpu *const g = gpu_open("tbdr", false);
    draw_test_frame(g, frame);
    gpu_close(g);
    return 0;
}
