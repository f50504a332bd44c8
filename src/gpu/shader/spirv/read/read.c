/* A module from start to end: its entry point, its declarations, and then the code. */
#include "shader/spirv/read/read.h"

#include "shader/spirv/read/reader.h"

bool require_stage(const reader *r, tbdr_stage stage, const char *for_what) {
    if (r->ir->info->stage != stage)
        refuse_module(r->t, TBDR_ERROR_SPIRV, "a %s shader cannot %s in tbdr; only a %s shader can",
                      tbdr_stage_name(r->ir->info->stage), for_what, tbdr_stage_name(stage));
    return !failed(r->t);
}

/* A tiler may shade a vertex several times, so its stores would be repeated. */
bool require_stores(const reader *r) {
    if (r->ir->info->stage == TBDR_STAGE_VERTEX)
        refuse_module(
            r->t, TBDR_ERROR_SPIRV,
            "a vertex shader cannot write to a buffer or an image in tbdr; a fragment or compute shader can");
    return !failed(r->t);
}

/* ---- Source text ---- */

static uint32_t file_named(const reader *r, uint32_t id) {
    return meaning_of(r, id)->kind == MEANS_FILE ? meaning_of(r, id)->index : 0;
}

void read_line(const reader *r, const instruction *in) {
    if (!failed(r->t)) r->t->place = (source_place){file_named(r, word(r, in, 0)), word(r, in, 1)};
}

/* A long text goes on in the instructions that follow. */
static void read_source(reader *r, const instruction *in) {
    if (in->count < 4) return;
    uint32_t end = in->next;
    while (instruction_at(&r->module, end).op == SpvOpSourceContinued)
        end = instruction_at(&r->module, end).next;
    char *const text = KEEP(r->t, char, (end - in->position) * (uint64_t)WORD_SIZE);
    size_t length = 0;
    FOR_EACH_INSTRUCTION (part, &r->module, in->position, end) {
        const char *const piece = text_operand(&r->module, &part, part.op == SpvOpSource ? 3 : 0);
        memcpy(text + length, piece, strlen(piece) + 1);
        length += strlen(piece);
    }
    r->sources.items[file_named(r, word(r, in, 2))].text = text;
}

/* Strings serve other ends too, so only those that a line or a source names are files. Source 0 stands for
 * code that has no line. */
static void find_sources(reader *r) {
    r->sources.items[0].file = r->ir->info->name;
    FOR_EACH_INSTRUCTION (in, &r->module, FIRST_INSTRUCTION, r->module.word_count) {
        const uint32_t id = in.op == SpvOpLine                     ? word(r, &in, 0)
                            : in.op == SpvOpSource && in.count > 2 ? in.operands[2]
                                                                   : 0;
        const instruction string = definition_of(&r->module, id);
        if (string.op == SpvOpString && !file_named(r, id))
            *meaning_of(r, id) = (meaning){
                .kind = MEANS_FILE,
                .index = LIST_ADD(r->t, r->sources,
                                  (tbdr_shader_source){text_operand(&r->module, &string, 0), NULL})};
        if (in.op == SpvOpSource) read_source(r, &in);
    }
    r->ir->info->sources = LIST_KEEP(r->t, r->sources);
    r->ir->info->source_count = r->ir->info->sources ? r->sources.count : 0;
}

/* ---- The entry point ---- */

/* TBDR_STAGE_COUNT for a stage that the device lacks. */
static tbdr_stage stage_of_model(uint32_t model) {
    switch (model) {
    case SpvExecutionModelVertex: return TBDR_STAGE_VERTEX;
    case SpvExecutionModelFragment: return TBDR_STAGE_FRAGMENT;
    case SpvExecutionModelGLCompute: return TBDR_STAGE_COMPUTE;
    default: return TBDR_STAGE_COUNT;
    }
}

static instruction find_entry_point(const reader *r) {
    const char *const wanted = r->desc->entry;
    const uint32_t stages = r->desc->stages;
    bool in_other_stage = false;
    FOR_EACH_INSTRUCTION (in, &r->module, FIRST_INSTRUCTION, r->module.first_function) {
        if (in.op == SpvOpMemoryModel && word(r, &in, 0) != SpvAddressingModelLogical)
            refuse_feature(r->t, "physical", "pointers");
        if (in.op != SpvOpEntryPoint || (wanted && strcmp(text_operand(&r->module, &in, 2), wanted) != 0))
            continue;
        if (stages == 0 || (stages >> stage_of_model(word(r, &in, 0)) & 1)) return in;
        in_other_stage = true;
    }
    if (in_other_stage)
        refuse_module(r->t, TBDR_ERROR_SPIRV,
                      "its entry point is of another stage than was asked for; compile it for that stage");
    if (wanted)
        refuse_module(r->t, TBDR_ERROR_SPIRV, "it has no entry point called \"%.64s\"; name one that it has",
                      wanted);
    refuse_malformed(r->t, "it has no entry point");
    return instruction_at(&r->module, 0);
}

static void read_stage(const reader *r, uint32_t model) {
    if (stage_of_model(model) == TBDR_STAGE_COUNT)
        refuse_by_name(r->t, NAMES_OF_ExecutionModel, model);
    else
        r->ir->info->stage = stage_of_model(model);
}

static void read_execution_mode(const reader *r, const instruction *in) {
    uint32_t *const size = r->ir->info->workgroup_size;
    const uint32_t mode = word(r, in, 1);
    switch (mode) {
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId:
        for (uint32_t axis = 0; axis < 3; axis++)
            size[axis] = mode == SpvExecutionModeLocalSize ? word(r, in, 2 + axis)
                                                           : constant_named(r, word(r, in, 2 + axis));
        break;
    case SpvExecutionModeEarlyFragmentTests: r->ir->info->flags |= TBDR_EARLY_TESTS; break;
    case SpvExecutionModeOriginUpperLeft:
    case SpvExecutionModeDepthReplacing: /* these are found from the code, or are only promises */
    case SpvExecutionModeDepthGreater:
    case SpvExecutionModeDepthLess:
    case SpvExecutionModeDepthUnchanged: break;
    default: refuse_by_name(r->t, NAMES_OF_ExecutionMode, mode);
    }
}

/* A constant that is gl_WorkGroupSize overrides the execution mode. */
static void read_execution_modes(const reader *r, uint32_t function) {
    uint32_t *const size = r->ir->info->workgroup_size;
    const bool computes = r->ir->info->stage == TBDR_STAGE_COMPUTE;
    FOR_EACH_INSTRUCTION (in, &r->module, FIRST_INSTRUCTION, r->module.first_function) {
        if ((in.op == SpvOpExecutionMode || in.op == SpvOpExecutionModeId) && word(r, &in, 0) == function)
            read_execution_mode(r, &in);
        if (computes && meaning_of(r, in.result)->kind == MEANS_VALUE &&
            decorations_of(&r->module, in.result).built_in == SpvBuiltInWorkgroupSize)
            for (uint32_t axis = 0; axis < 3; axis++)
                size[axis] = constant_bits(r->ir, scalar_in(r, value_named(r, in.result), axis));
    }
    require(r->t, !computes || (size[0] && size[1] && size[2]), "its workgroup has no size");
}

/* ---- The code ---- */

void read_instruction(reader *r, const instruction *in) {
    const decorations decorated = decorations_of(&r->module, in->result);
    if (decorated.non_uniform) refuse_feature(r->t, "the qualifier", "nonuniformEXT");
    r->ir->precise = is_decorated(&decorated, SpvDecorationNoContraction);
    r->ir->half = in->type && type_named(r, in->type)->number == TBDR_NUMBER_HALF;
    switch (in->op) {
    case SpvOpLine: read_line(r, in); break;
    case SpvOpNop:
    case SpvOpNoLine:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    case SpvOpMemoryBarrier: /* every write is seen at once */ break;
    case SpvOpVariable: read_local_variable(r, in); break;
    case SpvOpFunctionCall: read_call(r, word(r, in, 0), in); break;
    case SpvOpExtInst: read_extended_instruction(r, in); break;
    default:
        if (!(read_memory_operation(r, in) || read_arithmetic(r, in) || read_composite_operation(r, in) ||
              read_matrix_operation(r, in) || read_image_operation(r, in) || read_atomic(r, in) ||
              read_subgroup_operation(r, in)))
            refuse_by_name(r->t, NAMES_OF_Op, in->op);
    }
}

static void read_code(reader *r, const instruction *entry) {
    shader_ir *const ir = r->ir;
    const uint32_t start = ir_new_labels(ir, 2);
    r->exit_label = start + 1;
    ir_jump(ir, start);
    ir_begin_block(ir, start);
    read_call(r, word(r, entry, 1), NULL);
    ir_jump(ir, r->exit_label);
    ir_begin_block(ir, r->exit_label);
    ir->half = ir->precise = false;
    for (uint32_t n = 2 + words_of_text(text_operand(&r->module, entry, 2));
         n < entry->count && !failed(r->t); n++)
        write_output(r, entry->operands[n]);
}

void read_spirv(shader_ir *ir, const tbdr_shader_desc *desc) {
    translation *const t = ir->t;
    reader r = {.t = t, .ir = ir, .desc = desc};
    if (!parse_module(&r.module, t, desc->spirv, desc->size_bytes)) return;
    r.meanings = TAKE(t, meaning, r.module.id_count);
    if (!r.meanings || !LIST_START(t, r.scalars) || !LIST_START(t, r.pointers) ||
        !LIST_START(t, r.functions) || !LIST_START(t, r.sources))
        return;
    const instruction entry = find_entry_point(&r);
    if (!ir->info->name) ir->info->name = text_operand(&r.module, &entry, 2);
    read_stage(&r, word(&r, &entry, 0));
    find_sources(&r);
    FOR_EACH_INSTRUCTION (in, &r.module, FIRST_INSTRUCTION, r.module.first_function)
        if (!read_type(&r, &in)) read_constant(&r, &in);
    read_execution_modes(&r, word(&r, &entry, 1));
    find_tables(&r);
    if (!failed(t)) read_code(&r, &entry);
}
