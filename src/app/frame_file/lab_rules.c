/* The rules for a lab's submission. docs/teaching.md lists them. */
#include "frame_file/lab_rules.h"

#include <stdio.h>

#include "support/ini_file.h"
#include "support/numbers.h"
#include "support/spelling.h"

static bool note_inputs(void *user, const ini_line *line, problem *error) {
    (void)error;
    file_path *name = user;
    if (!line->section && same_name(line->key, FRAME_LAB_INPUTS_KEY))
        snprintf(name->text, sizeof name->text, "%s", line->value);
    return !*name->text;
}

void frame_find_lab_inputs(const input_bytes *text, file_path *name) {
    problem unused;
    *name->text = 0;
    if (text->size_bytes <= FRAME_MAX_TEXT_BYTES)
        ini_file_parse("", text->data, text->size_bytes, note_inputs, name, &unused);
}

static bool is_submitted(uint32_t line) { return frame_text_index(line) > 0; }

static bool refuse_data(const frame_graph *graph, uint32_t line, const char *what, problem *error) {
    problem_set(error, "a lab's submission cannot have %s of its own; use what %s has, or make it in a pass",
                what, base_name(graph->text_paths[0]));
    return frame_blame(graph, line, error);
}

bool frame_admit_submission(frame_graph *graph, problem *error) {
    for (frame_resource *own = graph->resources; own < graph->resources + graph->resource_count; own++) {
        if (!is_submitted(own->origin.line) || own->kind == RESOURCE_LIST) continue;
        if (own->origin.contents > CONTENTS_ZERO)
            return refuse_data(graph, own->origin.line, own->kind == RESOURCE_MESH ? "a mesh" : "data",
                               error);
        own->buffer.kept = true;
        own->origin.reseeded = false;
    }
    FOR_EACH_DRAW (draw, graph, ((frame_slice){0, graph->draw_count})) {
        if (is_submitted(draw->line) && (draw->kind == DRAW_MODEL || draw->kind == DRAW_STOCK))
            return refuse_data(graph, draw->line, "geometry", error);
    }
    for (const frame_named_file *named = graph->files; named < graph->files + graph->file_count; named++)
        if (is_submitted(named->line) && has_extension(named->path, ".spv")) {
            problem_set(error, "a lab's submission is text, so name the GLSL and not its SPIR-V");
            return frame_blame(graph, named->line, error);
        }
    return true;
}

static bool check_writes(const frame_file *file, const frame_draw *draw, problem *error) {
    const frame_stage *stage =
        &frame_program_of(file, draw)->stages[STAGE_FRAGMENT]; /* or a dispatch's own */
    for (uint32_t i = 0; i < stage->binding_count; i++) {
        const frame_binding *bound = &stage->bindings[i];
        if (bound->source != BOUND_RESOURCE || !stage->code->info->bindings[bound->binding].written) continue;
        const frame_resource *written = &file->graph.resources[bound->index];
        if (written->origin.contents <= CONTENTS_ZERO) continue;
        problem_set(error, "\"%s\" is the lab's, and can only be read; write to a %s of your own",
                    written->name.text, frame_kind_name(written->kind));
        return frame_blame(&file->graph, draw->line, error);
    }
    return true;
}

bool frame_check_submission(const frame_file *file, problem *error) {
    const frame_graph *graph = &file->graph;
    FOR_EACH_PASS (pass, graph) {
        FOR_EACH_DRAW (draw, graph, pass->draws) {
            if (is_submitted(draw->line) && !check_writes(file, draw, error)) return false;
        }
    }
    /* The host would chart the buffer or average the samples, and bill nothing for it. */
    const frame_resource *shown = &graph->resources[file->shown];
    if (shown->kind == RESOURCE_BUFFER)
        problem_set(error,
                    "the picture is the buffer \"%s\", and a lab's must be drawn; end with a pass that draws",
                    shown->name.text);
    else if (shown->texture.samples > 1)
        problem_set(error,
                    "the picture \"%s\" has %u samples, and a lab's must have one; give it resolve=NAME",
                    shown->name.text, shown->texture.samples);
    else
        return true;
    return frame_blame(graph, graph->present.line, error);
}

bool frame_check_work(const frame_file *file, tbdr_device *device, problem *error) {
    if (!file->work_limit) return true;
    const tbdr_frame_stats *stats = tbdr_get_frame_stats(device);
    uint64_t instructions = 0;
    for (uint32_t i = 0; i < stats->pass_count; i++) {
        instructions += stats->passes[i].counters[TBDR_COUNTER_SCALAR_INSTRUCTIONS];
        /* Drawing depth alone runs no shader, and must not be left for a clock to judge. */
        instructions += stats->passes[i].counters[TBDR_COUNTER_FRAGMENTS_RASTERIZED] / TBDR_LANES;
        for (int stage = 0; stage < TBDR_STAGE_COUNT; stage++)
            instructions += stats->passes[i].lanes[stage].issued;
    }
    return instructions <= file->work_limit ||
           problem_set(error,
                       "with this pass the work is over the lab's limit of %s instructions; look for a loop "
                       "that runs too long, or for draws that cover too much",
                       format_count(file->work_limit).text);
}
