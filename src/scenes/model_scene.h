/* A model file as a scene: one pass "main", with the attachments "color" and "depth". */
#ifndef TBDR_SCENES_MODEL_SCENE_H
#define TBDR_SCENES_MODEL_SCENE_H

#include "scenes/model_renderer.h"

/* Its name is "model"; the runner reports the file's base name instead. */
extern const tbdr_scene model_scene;

/* Hands a fresh, zeroed scene state its model, before each set-up. The model must outlive the state; the
 * options are copied. The set-up passes the model's warnings on. */
void model_scene_attach(void *state, const model *loaded, const model_options *options);

#endif
