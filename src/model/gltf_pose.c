/* The rest pose: morph targets at their default weights, and the skin on its joints as the nodes place them.
 *
 * A skin cannot simply be left out, since its matrices often hold the model's scale, or the turn that stands
 * it upright. Skinned vertices end up in world space. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/gltf.h"

typedef struct posing {
    gltf_reader *gltf;
    gltf_selection selection;
    uint32_t vertex_count; /* of the accessors */
    model_part *part;
} posing;

static void *read_vertex_data(const posing *pose, gltf_object owner, const char *key, uint32_t components) {
    const gltf_accessor accessor =
        gltf_open_accessor(pose->gltf, owner, key, components, components, pose->vertex_count);
    return gltf_read_floats(pose->gltf, &accessor, pose->selection, components);
}

static void displace(const posing *pose, gltf_object target, const char *key, float weight,
                     tbdr_float3 *values) {
    if (!values) return;
    tbdr_float3 *offsets = read_vertex_data(pose, target, key, 3);
    for (uint32_t i = 0; offsets && i < pose->selection.count; i++)
        values[i] = tbdr_float3_add(values[i], tbdr_float3_scale(offsets[i], weight));
    free(offsets);
}

static void morph(const posing *pose, gltf_object weighted, gltf_object primitive) {
    gltf_reader *gltf = pose->gltf;
    const uint32_t count = gltf_length(gltf, weighted, "weights"),
                   target_count = gltf_length(gltf, primitive, "targets");
    float *weights = reader_allocate(gltf->reader, count, sizeof *weights);
    if (!weights) return;
    gltf_numbers(gltf, weighted, "weights", weights, count);
    for (uint32_t i = 0; i < count && i < target_count && !gltf->reader->failed; i++) {
        if (weights[i] == 0) continue;
        const gltf_object target = gltf_element(gltf, primitive, "targets", i);
        displace(pose, target, "POSITION", weights[i], pose->part->positions);
        displace(pose, target, "NORMAL", weights[i], pose->part->normals);
    }
    free(weights);
}

static tbdr_matrix *read_joint_matrices(gltf_reader *gltf, gltf_object skin, uint32_t count) {
    const gltf_accessor accessor = gltf_open_accessor(gltf, skin, "inverseBindMatrices", 16, 16, count);
    tbdr_matrix *matrices =
        accessor.data ? (tbdr_matrix *)gltf_read_floats(gltf, &accessor, (gltf_selection){NULL, count}, 16)
                      : reader_allocate(gltf->reader, count, sizeof *matrices);
    for (uint32_t i = 0; matrices && i < count; i++) {
        const tbdr_matrix world =
            gltf->world_from_node[gltf_listed_reference(gltf, skin, "joints", i, "nodes").index];
        matrices[i] = accessor.data ? tbdr_matrix_multiply(world, matrices[i]) : world;
    }
    return matrices;
}

typedef struct blended_joint {
    tbdr_matrix sum;
    float weight;
} blended_joint;

/* Adds one set of four joints a vertex. False if the primitive has no such set. */
static bool blend_joints(const posing *pose, gltf_object attributes, uint32_t set,
                         const tbdr_matrix *matrices, uint32_t joint_count, blended_joint *blended) {
    char key[32];
    snprintf(key, sizeof key, "JOINTS_%u", set);
    float *joints = read_vertex_data(pose, attributes, key, 4);
    snprintf(key, sizeof key, "WEIGHTS_%u", set);
    float *weights = read_vertex_data(pose, attributes, key, 4);
    bool ok = joints && weights;
    for (size_t i = 0; ok && i < 4ull * pose->selection.count; i++) {
        if (!(weights[i] > 0)) continue;
        ok = (joints[i] >= 0 && joints[i] < (double)joint_count) ||
             gltf_fail(pose->gltf, attributes, "joint %.0f is out of range: the skin has %u", joints[i],
                       joint_count);
        for (int at = 0; ok && at < 16; at++)
            blended[i / 4].sum.columns[at / 4][at % 4] +=
                weights[i] * matrices[(uint32_t)joints[i]].columns[at / 4][at % 4];
        blended[i / 4].weight += weights[i];
    }
    free(joints);
    free(weights);
    return ok;
}

static void move_vertex(model_part *part, uint32_t vertex, tbdr_matrix matrix, float weight) {
    part->positions[vertex] =
        tbdr_float3_scale(tbdr_transform_point(matrix, part->positions[vertex]), 1 / weight);
    if (part->normals)
        part->normals[vertex] = tbdr_float3_normalize(
            tbdr_transform_direction(tbdr_matrix_for_normals(matrix), part->normals[vertex]));
    if (!part->tangents) return;
    float *tangent = part->tangents[vertex];
    const tbdr_float3 moved =
        tbdr_transform_direction(matrix, (tbdr_float3){tangent[0], tangent[1], tangent[2]});
    memcpy(tangent, &moved, sizeof moved);
}

/* A vertex with no weights stays with its node. */
static void apply_skin(const posing *pose, gltf_object node, gltf_object skin, gltf_object primitive) {
    gltf_reader *gltf = pose->gltf;
    const gltf_object attributes = gltf_child(gltf, primitive, "attributes");
    const uint32_t joint_count = gltf_length(gltf, skin, "joints");
    tbdr_matrix *matrices = read_joint_matrices(gltf, skin, joint_count);
    blended_joint *blended = reader_allocate(gltf->reader, pose->selection.count, sizeof *blended);
    if (matrices && blended) {
        for (uint32_t set = 0; blend_joints(pose, attributes, set, matrices, joint_count, blended);) set++;
        for (uint32_t i = 0; i < pose->selection.count; i++) {
            if (!(blended[i].weight > 0)) blended[i] = (blended_joint){gltf->world_from_node[node.index], 1};
            move_vertex(pose->part, i, blended[i].sum, blended[i].weight);
        }
    }
    free(matrices);
    free(blended);
}

bool gltf_pose(gltf_reader *gltf, gltf_object node, gltf_object mesh, gltf_object primitive,
               gltf_selection selection, uint32_t vertex_count, model_part *part) {
    const posing pose = {gltf, selection, vertex_count, part};
    morph(&pose, gltf_has(node, "weights") ? node : mesh, primitive);
    const gltf_object skin = gltf_reference(gltf, node, "skin", "skins");
    if (skin.json) apply_skin(&pose, node, skin, primitive);
    return !gltf->reader->failed;
}
