/* A scene, open and ready to draw: its file loaded, its device created, and the user's overrides in force.
 * Every command and the viewer draw through a session, so they all show the same frame. */
#ifndef TBDR_RUNNER_SESSION_H
#define TBDR_RUNNER_SESSION_H

#include "drawing/texture_image.h"
#include "frame_file/scene.h"
#include "report/frame_report.h"
#include "runner/host.h"
#include "runner/options.h"

typedef struct scene_session scene_session;

/* Opens options->scene: a name in the table, a model, a frame file or a scene in C. Null on failure. */
scene_session *session_open(const host_table *host, const scene_options *options, problem *error);
void session_close(scene_session *session);

/* The same, on a device that lists a frame's passes and attachments without running them. */
scene_session *session_open_dry(const host_table *host, const scene_options *options, problem *error);

/* Changes any option but the scene, without loading its file again. Ops, fps, frame, warm-up and orbit are
 * cheap, and keep what the attachments hold, unless an attachment stops being transient; other changes make a
 * new device. On failure the session goes on as it was. */
bool session_configure(scene_session *session, const scene_options *options, problem *error);

/* Draws the frame as `tbdr render` does: on a new device if this one has drawn, after the warm-up frames.
 * Unless the options say `still`, transaction elimination finds no tile equal to the warm-up's. The result
 * does not depend on earlier calls. The observer, which may be null, sees the billed frame
 * alone. */
bool session_render(scene_session *session, uint32_t frame, const tbdr_observer *observer, problem *error);

/* Draws one frame over whatever was drawn before: for sequences and the live window. */
bool session_draw(scene_session *session, uint32_t frame, const tbdr_observer *observer, problem *error);

/* Whether the last frame was billed as if every tile had changed since the warm-up before it. */
bool session_forgot_warm_up(const scene_session *session);

/* A second session on the same scene, with warnings of its own. It has no options and no device until it is
 * configured. Close it first. */
scene_session *session_open_twin(const scene_session *session, problem *error);

/* Frames that follow each other, the first of them drawn by session_render(). */
typedef struct frame_range {
    uint32_t first;
    uint32_t last;
} frame_range;

/* Retracing a frame of a sequence means drawing all those before it again, so it is done only this far in. */
enum { MAX_RETRACED_FRAMES = 4 };

/* Whether the session reached this frame in a few steps, one frame each, from its last session_render(). */
bool session_can_retrace(const scene_session *session, uint32_t frame);

/* If it did, all the steps that it has taken. */
frame_range session_frames(const scene_session *session);

/* Draws those frames on a new device. */
bool session_retrace(scene_session *session, frame_range frames, problem *error);

/* Frees the device, and with it the last frame's results. The next frame is drawn on a new one. */
void session_release_device(scene_session *session);

/* The last frame's results, valid until the next call that draws or configures. */
const frame_report *session_report(const scene_session *session);
const tbdr_frame_stats *session_stats(const scene_session *session);

/* Whether the scene is a file that has been saved since this was last asked. Open a new session to see
 * it. */
bool session_source_changed(scene_session *session);

/* The texture that the last frame presented, into an image as for image_resize(). */
bool session_picture(scene_session *session, image *picture, problem *error);
uint32_t session_picture_width(const scene_session *session, const tbdr_texture_desc *shown);

/* Writes what a frame file's buffer holds after the last frame. With a null stream it only checks the
 * name. */
bool session_write_buffer(const scene_session *session, const char *name, buffer_form form, FILE *stream,
                          problem *error);

/* Drops the advice that the scene's source knows to be wrong. */
void session_weed_advice(const scene_session *session, advice_list *list);

/* For a command, whose options are all the user's: warns of those that do not suit a capture. */
void session_warn_of_options(scene_session *session, const scene_options *given);

/* A session remembers the warnings of every set-up that it has had. Until the next frame or set-up, the
 * second function leaves in its report only the file's own, and those given since the first returned
 * `times_given`. */
uint64_t session_warnings_given(const scene_session *session);
void session_report_warnings_since(scene_session *session, uint64_t times_given);

/* The next warning that has not been taken yet, or null. Each is given once, and lives as long as the
 * session. */
const char *session_take_warning(scene_session *session);

const scene_options *session_options(const scene_session *session);
const tbdr_scene *session_scene(const scene_session *session);
const hardware *session_hardware(const scene_session *session);

/* session_render() and session_configure() may replace the device. */
tbdr_device *session_device(const scene_session *session);

/* The number, or the index of the choice, in force for session_scene()->parameters[index]. */
int64_t session_parameter(const scene_session *session, size_t index);

#endif
