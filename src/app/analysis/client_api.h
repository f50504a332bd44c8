/* The API that a frame's author wrote for. The bill and the advice use its words, since those are what the
 * author can search for and type. */
#ifndef TBDR_ANALYSIS_CLIENT_API_H
#define TBDR_ANALYSIS_CLIENT_API_H

#include "analysis/advice.h"

/* All but the first come through the Vulkan driver. */
typedef enum client_api { API_TBDR, API_VULKAN, API_OPENGL, API_WEBGPU, API_COUNT } client_api;

const char *client_api_name(client_api api);

/* What turns its calls into Vulkan's, or null. */
const char *client_api_layer(client_api api);

/* What the reader of a bill should know of how it was got; null past the last. */
const char *client_api_note(client_api api, size_t index);

/* From the name of the engine that a Vulkan instance was made for, or of a layer. */
client_api api_of_engine(const char *engine);

/* Ends each mend with how that API does it, and drops the advice that it cannot follow. Call it last, after
 * any trials. A program that is `running` has no --ops, so its options are marked as being for a capture. */
void advice_translate(advice_list *list, client_api api, bool running);

#endif
