#include "shader/spirv/shader.h"

#include <stdio.h>

#include "shader/spirv/library.h"
#include "shader/spirv/read/read.h"
#include "shader/spirv/run/run.h"

/* In the place of a C shader's version. */
enum { SPIRV_TAG = 0x07230203 };

const tbdr_shader_info *spirv_info(const tbdr_shader *shader) {
    return shader && shader->abi_version == SPIRV_TAG ? &spirv_of(shader)->code.info : NULL;
}

const tbdr_shader *spirv_position_part(const tbdr_shader *shader) {
    return spirv_info(shader) && spirv_of(shader)->position ? &spirv_of(shader)->position->handle : NULL;
}

uint32_t spirv_distance_varyings(const tbdr_shader *shader) {
    return spirv_info(shader) ? spirv_of(shader)->distance_varyings : 0;
}

/* ---- Making one ---- */

static bool has_varyings(const tbdr_shader_info *info) {
    for (uint32_t location = 0; info->stage == TBDR_STAGE_VERTEX && location < TBDR_MAX_VARYINGS; location++)
        if (info->outputs[location].varying.components != 0) return true;
    return false;
}

static void name_position_part(translation *t, tbdr_shader_info *info) {
    char name[TBDR_MAX_LABEL_BYTES + sizeof " (position)"];
    snprintf(name, sizeof name, "%.*s (position)", TBDR_MAX_LABEL_BYTES, info->name);
    info->name = keep_copy(t, name, strlen(name) + 1);
}

static void translate(translation *t, spirv_shader *shader, const tbdr_shader_desc *desc, bool splits) {
    shader_ir ir;
    if (!ir_start(&ir, t, &shader->code.info, desc->size_bytes)) return;
#if WITH_SPIRV
    read_spirv(&ir, desc);
#else
    refuse_module(t, TBDR_ERROR_SPIRV,
                  "this build of tbdr cannot read SPIR-V; install spirv-headers, and build it again");
#endif
    shader->distance_varyings = ir.distance_varyings;
    if (splits && has_varyings(ir.info)) shader->position = KEEP(t, spirv_shader, 1);
    if (!failed(t)) lower_shader(&ir, desc, &shader->code, shader->position ? &shader->position->code : NULL);
    if (!failed(t) && shader->position) name_position_part(t, &shader->position->code.info);
}

static void make_runnable(translation *t, spirv_shader *shader, core_array *cores,
                          const tbdr_allocator *heap) {
    const tbdr_shader_info *const info = &shader->code.info;
    shader->handle = (tbdr_shader){SPIRV_TAG, info->stage, info->name, info->flags, NULL, NULL};
    shader->tallies = KEEP(t, shader_tally, cores->count);
    for (uint32_t i = 0; i < cores->count; i++)
        if (!interpreter_reserve(&cores->cores[i], heap, &shader->code.plain) ||
            !interpreter_reserve(&cores->cores[i], heap, &shader->code.traced))
            refuse_module(t, TBDR_ERROR_OUT_OF_MEMORY, "the host has no memory left for it");
}

static void describe_failure(const translation *t, const tbdr_shader_info *info, spirv_failure *failure) {
    failure->error = t->error;
    if (t->place.line && t->place.file < info->source_count)
        snprintf(failure->message, sizeof failure->message, "at %.100s:%u: %s",
                 info->sources[t->place.file].file, t->place.line, t->reason);
    else
        snprintf(failure->message, sizeof failure->message, "%s", t->reason);
}

static void release(spirv_shader *shader, const tbdr_allocator *heap) {
    heap_release(heap, shader->pipelines.items);
    arena_destroy(&shader->memory);
    heap_release(heap, shader);
}

const tbdr_shader *spirv_create(core_array *cores, const tbdr_allocator *heap, const char *label,
                                const tbdr_shader_desc *desc, bool splits, spirv_failure *failure) {
    spirv_shader *const shader = library_reserve(cores, heap) ? heap_allocate(heap, sizeof *shader) : NULL;
    failure->error = TBDR_ERROR_OUT_OF_MEMORY;
    if (!shader) return NULL;
    arena scratch;
    arena_init(&scratch, heap);
    arena_init(&shader->memory, heap);
    translation t = {.scratch = &scratch, .kept = &shader->memory, .shortcuts = cores->cores[0].shortcuts};
    if (*label) shader->code.info.name = keep_copy(&t, label, strlen(label) + 1);
    translate(&t, shader, desc, splits);
    arena_destroy(&scratch);
    for (spirv_shader *part = shader; part && !failed(&t); part = part->position)
        make_runnable(&t, part, cores, heap);
    if (failed(&t)) {
        describe_failure(&t, &shader->code.info, failure);
        release(shader, heap);
        return NULL;
    }
    library_add(cores->spirv_shaders, shader);
    return &shader->handle;
}

/* ---- Its end ---- */

pipeline_ids *spirv_pipelines(const tbdr_shader *shader) { return &spirv_of(shader)->pipelines; }

void spirv_destroy(core_array *cores, const tbdr_allocator *heap, const tbdr_shader *shader) {
    spirv_forget_tallies(cores);
    library_remove(cores->spirv_shaders, shader);
    release(spirv_of(shader), heap);
}

void spirv_destroy_all(core_array *cores, const tbdr_allocator *heap) {
    shader_library *const library = cores->spirv_shaders;
    if (!library) return;
    for (size_t i = 0; i < library->all.count; i++) release(library->all.items[i], heap);
    heap_release(heap, library->all.items);
    heap_release(heap, library->used.items);
    heap_release(heap, library->sort_keys.items);
    heap_release(heap, library);
    for (uint32_t i = 0; i < cores->count; i++) interpreter_destroy(cores->cores[i].interpreter, heap);
}

/* ---- Running it ---- */

static void run_spirv(const shader_program *program, shader_core *core, uint32_t first, uint32_t end) {
    spirv_shader *const shader = spirv_of(program->code);
    if (core->counts.tally_owner != &shader->tallies[core->number]) library_turn_to(core, shader);
    interpret(core, program->stage, &shader->code.plain, &shader->code.traced, first, end);
}

shader_program spirv_program(const tbdr_shader *shader) {
    return (shader_program){run_spirv, shader, shader->name, shader->stage, shader->flags};
}
