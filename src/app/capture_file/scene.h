/* A capture's file as a scene, every frame of which is the captured one. */
#ifndef TBDR_CAPTURE_FILE_SCENE_H
#define TBDR_CAPTURE_FILE_SCENE_H

#include <tbdr/app.h>

#include "analysis/client_api.h"
#include "capture/descriptors.h"
#include "drawing/image.h"
#include "support/warnings.h"

/* Reads and checks the file, and gives the warnings in it. */
bool capture_scene_open(const char *path, tbdr_scene *scene, warning_list *warnings, problem *error);
void capture_scene_close(const tbdr_scene *scene);

const frame_origin *capture_scene_origin(const tbdr_scene *scene);
client_api capture_scene_api(const tbdr_scene *scene);

/* Leaves of the shown texture only the part that the program read back. */
void capture_scene_crop(const tbdr_scene *scene, image *picture);

/* Drops the advice to discard what the program's next frame reads, which the capture's own does not. */
void capture_scene_weed_advice(const tbdr_scene *scene, advice_list *list);

#endif
