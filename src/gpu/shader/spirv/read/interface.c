/* Inputs and outputs. Each is an ordinary variable: an input is filled before the shader starts, and an
 * output is written out after it ends, so each component costs one instruction however often the code names
 * it. */
#include "shader/program.h"
#include "shader/spirv/read/reader.h"

/* A scalar or vector with a location, or a whole built-in. */
typedef struct interface_part {
    const pointer *variable;
    const char *name;
    const spirv_type *type;
    uint32_t first_word;
    decorations decorated;
} interface_part;

typedef void part_visitor(const reader *r, const interface_part *part);

/* Each scalar or vector takes the next location, unless it has its own. Returns the location after the
 * last. */
static uint32_t visit_parts(const reader *r, interface_part whole, part_visitor *visit) {
    const spirv_type *const type = whole.type;
    uint32_t location = whole.decorated.location;
    if (whole.decorated.built_in != NOT_GIVEN || type->kind == TYPE_NUMBER || type->kind == TYPE_VECTOR) {
        visit(r, &whole);
        return location == NOT_GIVEN ? location : location + 1;
    }
    for (uint32_t n = 0; n < type->length && spend(r->t, 16); n++) {
        interface_part part = whole;
        part.type = part_of_type(r, type, n, &part.first_word);
        part.first_word += whole.first_word;
        if (type->kind == TYPE_STRUCT) {
            part.decorated = *type->members[n].decorated;
            part.decorated.flags |= whole.decorated.flags;
            if (!*part.name) part.name = part.decorated.name;
        }
        if (type->kind != TYPE_STRUCT || part.decorated.location == NOT_GIVEN)
            part.decorated.location = location;
        location = visit_parts(r, part, visit);
    }
    return location;
}

static void visit_variable(const reader *r, uint32_t id, const pointer *variable, part_visitor *visit) {
    const decorations decorated = decorations_of(&r->module, id);
    visit_parts(r, (interface_part){variable, decorated.name, variable->type, 0, decorated}, visit);
}

/* Notes the part in the shader's list of inputs or outputs, and returns its first row; or NOT_GIVEN. */
static uint32_t place_part(const reader *r, const interface_part *part, tbdr_shader_location *list,
                           uint32_t locations) {
    const decorations *const d = &part->decorated;
    require(r->t, d->location != NOT_GIVEN && d->component <= 4 - part->type->words,
            "an input or output has no proper location");
    if (d->location >= locations)
        refuse_module(r->t, TBDR_ERROR_LIMIT,
                      "\"%.64s\" needs location %u, but there are only %u; use fewer, from 0", part->name,
                      d->location, locations);
    if (failed(r->t)) return NOT_GIVEN;
    tbdr_shader_location *const entry = &list[d->location];
    const bool half = part->type->number == TBDR_NUMBER_HALF ||
                      (is_float_type(part->type) && is_decorated(d, SpvDecorationRelaxedPrecision));
    entry->varying.half = half && (!entry->name || entry->varying.half);
    entry->varying.flat = is_decorated(d, SpvDecorationFlat) || !is_float_type(part->type);
    entry->varying.noperspective = is_decorated(d, SpvDecorationNoPerspective);
    entry->varying.centroid = is_decorated(d, SpvDecorationCentroid);
    entry->varying.sample = is_decorated(d, SpvDecorationSample);
    entry->name = part->name;
    entry->type = part->type->number;
    return 4 * d->location + d->component;
}

static ir_scalar *scalar_of_word(const shader_ir *ir, uint32_t variable, uint32_t word) {
    return &ir->scalars.items[ir->variables.items[variable].first_scalar + word];
}

/* ---- Inputs ---- */

static ir_value plain(shader_ir *ir, operation op, uint32_t subject) {
    return ir_add(ir, op, (ir_details){.subject = subject}, NULL, 0);
}

/* Each gives NO_VALUE_YET for a built-in that is not its stage's. */
static ir_value vertex_built_in(shader_ir *ir, uint32_t built_in) {
    switch (built_in) {
    case SpvBuiltInVertexIndex: return plain(ir, OP_INPUT, TBDR_ROW_VERTEX_INDEX);
    case SpvBuiltInInstanceIndex: return plain(ir, OP_INPUT, TBDR_ROW_INSTANCE_INDEX);
    case SpvBuiltInBaseVertex: return plain(ir, OP_RUN_CONSTANT, RUN_BASE_VERTEX);
    case SpvBuiltInBaseInstance: return plain(ir, OP_RUN_CONSTANT, RUN_BASE_INSTANCE);
    case SpvBuiltInDrawIndex: return plain(ir, OP_RUN_CONSTANT, RUN_DRAW_INDEX);
    default: return NO_VALUE_YET;
    }
}

static ir_value fragment_built_in(shader_ir *ir, uint32_t built_in, uint32_t component) {
    /* To name either of these is to ask for a run for each sample, even if the value goes unused. */
    if (built_in == SpvBuiltInSampleId || built_in == SpvBuiltInSamplePosition)
        ir->info->flags |= TBDR_PER_SAMPLE;
    switch (built_in) {
    case SpvBuiltInSampleId: return plain(ir, OP_INPUT, TBDR_ROW_SAMPLE_INDEX);
    case SpvBuiltInSamplePosition: return plain(ir, OP_INPUT, TBDR_ROW_SAMPLE_POSITION + component % 2);
    case SpvBuiltInSampleMask: return component == 0 ? plain(ir, OP_INPUT, TBDR_ROW_SAMPLE_MASK_IN) : 0;
    case SpvBuiltInPointCoord: return plain(ir, OP_INPUT, TBDR_ROW_POINT_COORD + component % 2);
    case SpvBuiltInPrimitiveId: return plain(ir, OP_INPUT, TBDR_ROW_PRIMITIVE_INDEX);
    case SpvBuiltInFragCoord: return plain(ir, OP_INPUT, TBDR_ROW_FRAG_COORD + component % 4);
    case SpvBuiltInFrontFacing: return plain(ir, OP_INPUT, TBDR_ROW_FRONT_FACING);
    case SpvBuiltInHelperInvocation: return plain(ir, OP_IS_HELPER, 0);
    case SpvBuiltInLayer: /* no earlier stage can set these */
    case SpvBuiltInViewportIndex: return 0;
    default: return NO_VALUE_YET;
    }
}

static ir_value compute_built_in(shader_ir *ir, uint32_t built_in, uint32_t axis) {
    const uint32_t *const size = ir->info->workgroup_size;
    switch (built_in) {
    case SpvBuiltInLocalInvocationId: return plain(ir, OP_INPUT, axis);
    case SpvBuiltInGlobalInvocationId: return plain(ir, OP_GLOBAL_ID, axis);
    case SpvBuiltInLocalInvocationIndex: return plain(ir, OP_LANE_NUMBER, 1);
    case SpvBuiltInWorkgroupId: return plain(ir, OP_RUN_CONSTANT, RUN_WORKGROUP_ID + axis);
    case SpvBuiltInNumWorkgroups: return plain(ir, OP_RUN_CONSTANT, RUN_WORKGROUP_COUNT + axis);
    case SpvBuiltInWorkgroupSize: return ir_constant(ir, size[axis]);
    case SpvBuiltInSubgroupId: return plain(ir, OP_GROUP_NUMBER, 0);
    case SpvBuiltInNumSubgroups: return ir_constant(ir, divide_up(size[0] * size[1] * size[2], TBDR_LANES));
    default: return NO_VALUE_YET;
    }
}

static ir_value built_in_value(shader_ir *ir, uint32_t built_in, uint32_t component) {
    if (built_in == SpvBuiltInViewIndex) return plain(ir, OP_RUN_CONSTANT, RUN_VIEW);
    if (built_in == SpvBuiltInSubgroupSize) return ir_constant(ir, TBDR_LANES);
    if (built_in == SpvBuiltInSubgroupLocalInvocationId) return plain(ir, OP_LANE_NUMBER, 0);
    if (built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask)
        return component == 0 ? subgroup_mask(ir, (SpvBuiltIn)built_in) : 0;
    const ir_value value = ir->info->stage == TBDR_STAGE_VERTEX ? vertex_built_in(ir, built_in)
                           : ir->info->stage == TBDR_STAGE_FRAGMENT
                               ? fragment_built_in(ir, built_in, component)
                               : compute_built_in(ir, built_in, component % 3);
    if (value == NO_VALUE_YET) refuse_by_name(ir->t, NAMES_OF_BuiltIn, built_in);
    return failed(ir->t) ? 0 : value;
}

static bool is_distance(const reader *r, uint32_t built_in) {
    return r->ir->info->stage == TBDR_STAGE_FRAGMENT &&
           (built_in == SpvBuiltInClipDistance || built_in == SpvBuiltInCullDistance);
}

/* A location cannot serve both the shader's own varying and some distances. */
static void check_location_is_free(const reader *r, uint32_t location, bool for_distances) {
    if (r->ir->info->inputs[location].name && (r->ir->distance_varyings >> location & 1) != for_distances)
        refuse_module(
            r->t, TBDR_ERROR_LIMIT,
            "location %u is needed for the clip or cull distances that it reads; keep its varyings below %d",
            location, CULL_DISTANCE_VARYING);
}

/* Distances reach a fragment shader as varyings, in the last locations. Returns their first row. */
static uint32_t place_distances(const reader *r, const interface_part *part) {
    const uint32_t first =
        part->decorated.built_in == SpvBuiltInClipDistance ? CLIP_DISTANCE_VARYING : CULL_DISTANCE_VARYING;
    require(r->t, part->type->words <= TBDR_MAX_DISTANCES, "it reads more distances than a vertex has");
    for (uint32_t location = first; 4 * (location - first) < part->type->words && !failed(r->t); location++) {
        check_location_is_free(r, location, true);
        r->ir->info->inputs[location] = (tbdr_shader_location){.name = part->name, .type = TBDR_NUMBER_FLOAT};
        r->ir->distance_varyings |= 1u << location;
    }
    return 4 * first;
}

static void fill_part(const reader *r, const interface_part *part) {
    static const uint32_t locations[TBDR_STAGE_COUNT] = {TBDR_MAX_ATTRIBUTES, TBDR_MAX_VARYINGS, 0};
    shader_ir *const ir = r->ir;
    const uint32_t built_in = part->decorated.built_in;
    uint32_t row = NOT_GIVEN;
    if (is_distance(r, built_in)) {
        row = place_distances(r, part);
    } else if (built_in == NOT_GIVEN) {
        row = place_part(r, part, ir->info->inputs, locations[ir->info->stage]);
        if (row != NOT_GIVEN) check_location_is_free(r, row / 4, false);
    }
    ir->half = part->type->number == TBDR_NUMBER_HALF;
    for (uint32_t n = 0; n < part->type->words && !failed(r->t); n++) {
        const ir_value value =
            row != NOT_GIVEN ? plain(ir, OP_INPUT, row + n) : built_in_value(ir, built_in, n);
        set_variable_word(r, part->variable, part->first_word + n,
                          ir->half ? ir_unary(ir, OP_ROUND_TO_HALF, value) : value);
        if (row != NOT_GIVEN && !failed(r->t))
            scalar_of_word(ir, part->variable->subject, part->first_word + n)->row_plus_one =
                (uint8_t)(row + n + 1);
    }
}

void fill_input(reader *r, uint32_t id, const pointer *variable) {
    visit_variable(r, id, variable, fill_part);
}

/* The row of the varying whose first word lies at that offset of the variable; or NOT_GIVEN. */
static uint32_t row_of_varying(const reader *r, const pointer *p, uint64_t offset_bytes) {
    const uint64_t word = offset_bytes / WORD_SIZE;
    if (p->space != SPACE_VARIABLE || word >= home_of(r->ir, p->subject)->words) return NOT_GIVEN;
    const uint32_t row = scalar_of_word(r->ir, p->subject, (uint32_t)word)->row_plus_one - 1u;
    return row % 4 + p->type->words <= 4 ? row : NOT_GIVEN;
}

static vector interpolate_row(shader_ir *ir, uint32_t row, uint32_t count, tbdr_varying_place place,
                              vector where) {
    ir_value components[4];
    const ir_details details = {.subject = row / 4, .mode = place};
    ir_add_results(ir, IR_ADD(ir, OP_INTERPOLATE, details, where.at[0], where.at[1]), 4, components);
    vector value = {count, {0}};
    memcpy(value.at, &components[row % 4], count * sizeof *components);
    return value;
}

/* Where a variable chooses the element, each element that it might choose is interpolated. */
void read_interpolation(reader *r, const instruction *in, tbdr_varying_place place) {
    shader_ir *const ir = r->ir;
    const pointer p = pointer_named(r, word(r, in, 2));
    const vector where = place == TBDR_AT_CENTROID ? one_scalar(0) : vector_operand(r, in, 3);
    const uint32_t first_row = row_of_varying(r, &p, p.address.offset_bytes);
    require(r->t, first_row != NOT_GIVEN, "something that is no varying is interpolated");
    if (!require_stage(r, TBDR_STAGE_FRAGMENT, "interpolate")) return;
    vector value = interpolate_row(ir, first_row, p.type->words, place, where);
    for (uint32_t n = 1; p.address.index && n < 4 * TBDR_MAX_VARYINGS; n++) {
        const uint32_t row =
            row_of_varying(r, &p, p.address.offset_bytes + (uint64_t)n * p.address.scale_bytes);
        if (row == NOT_GIVEN) continue;
        const vector element = interpolate_row(ir, row, value.count, place, where);
        const ir_value chosen = ir_binary(ir, OP_IEQUAL, p.address.index, ir_constant(ir, n));
        value = each_of_three(r, OP_SELECT, one_scalar(chosen), element, value);
    }
    define_vector(r, in, ir->half ? each_of_one(r, OP_ROUND_TO_HALF, value) : value);
}

/* ---- Outputs ---- */

typedef struct built_in_output {
    SpvBuiltIn built_in;
    tbdr_stage stage;
    uint32_t row;
    uint32_t most_words;
} built_in_output;

static const built_in_output built_in_outputs[] = {
    {SpvBuiltInPosition, TBDR_STAGE_VERTEX, TBDR_ROW_POSITION, 4},
    {SpvBuiltInPointSize, TBDR_STAGE_VERTEX, TBDR_ROW_POINT_SIZE, 1},
    {SpvBuiltInClipDistance, TBDR_STAGE_VERTEX, TBDR_ROW_CLIP_DISTANCES, TBDR_MAX_DISTANCES},
    {SpvBuiltInCullDistance, TBDR_STAGE_VERTEX, TBDR_ROW_CULL_DISTANCES, TBDR_MAX_DISTANCES},
    {SpvBuiltInFragDepth, TBDR_STAGE_FRAGMENT, TBDR_ROW_FRAG_DEPTH, 1},
    {SpvBuiltInSampleMask, TBDR_STAGE_FRAGMENT, TBDR_ROW_SAMPLE_MASK, 1},
};

static uint32_t row_of_built_in_output(const reader *r, const interface_part *part) {
    for (const built_in_output *out = built_in_outputs; out < built_in_outputs + COUNT_OF(built_in_outputs);
         out++) {
        if (out->built_in != part->decorated.built_in || out->stage != r->ir->info->stage) continue;
        if (part->type->words > out->most_words)
            refuse_module(r->t, TBDR_ERROR_LIMIT, "\"%.64s\" holds more than %u numbers; make it smaller",
                          part->name, out->most_words);
        return out->row;
    }
    refuse_by_name(r->t, NAMES_OF_BuiltIn, part->decorated.built_in);
    return NOT_GIVEN;
}

/* A write at a variable index may reach any word. Of a block of built-ins, it reaches only its own array. */
static bool may_be_written_by_index(const shader_ir *ir, const interface_part *part) {
    const uint32_t variable = part->variable->subject;
    return home_of(ir, variable)->indexed &&
           (part->decorated.built_in == NOT_GIVEN || scalar_of_word(ir, variable, part->first_word)->written);
}

/* Only the words that the code ever sets are written. The interpreter zeroes the other rows. */
static void write_part(const reader *r, const interface_part *part) {
    static const uint32_t locations[TBDR_STAGE_COUNT] = {TBDR_MAX_VARYINGS, TBDR_MAX_COLOR_ATTACHMENTS, 0};
    shader_ir *const ir = r->ir;
    const uint32_t variable = part->variable->subject;
    uint32_t row = NOT_GIVEN;
    ir->invariant |= is_decorated(&part->decorated, SpvDecorationInvariant);
    if (part->decorated.built_in == NOT_GIVEN) {
        row = place_part(r, part, ir->info->outputs, locations[ir->info->stage]);
        if (failed(r->t)) return;
        uint32_t *const components = &ir->info->outputs[row / 4].varying.components;
        *components = max_u32(*components, row % 4 + part->type->words);
        if (part->decorated.index != 0 && require(r->t, ir->info->stage == TBDR_STAGE_FRAGMENT && row < 4,
                                                  "only colour 0 may have an index"))
            row += TBDR_ROW_SECOND_COLOR;
    }
    for (uint32_t n = 0; n < part->type->words && !failed(r->t); n++) {
        const uint32_t word = part->first_word + n;
        const ir_scalar scalar = *scalar_of_word(ir, variable, word);
        if (!scalar.written && !may_be_written_by_index(ir, part)) continue;
        if (scalar.written) r->t->place = scalar.place;
        if (row == NOT_GIVEN) row = row_of_built_in_output(r, part);
        const ir_value value = ir_get(ir, variable, (ir_address){.offset_bytes = word * WORD_SIZE});
        IR_ADD(ir, OP_OUTPUT, (ir_details){.subject = row + n}, value);
    }
}

void write_output(reader *r, uint32_t id) {
    const instruction in = definition_of(&r->module, id);
    if (in.op != SpvOpVariable || word(r, &in, 0) != SpvStorageClassOutput) return;
    const pointer variable = pointer_named(r, id);
    if (variable.space == SPACE_VARIABLE) visit_variable(r, id, &variable, write_part);
}
