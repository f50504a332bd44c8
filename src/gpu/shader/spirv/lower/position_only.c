/* Phones' compilers make a second program from a vertex shader, which gives only what binning needs: the
 * position, the point's size and the distances.
 *
 * It is cut from the finished arithmetic. Had it been lowered apart, a product that a varying shares might be
 * fused in one program and not in the other, and the same vertex would lie in two places. */
#include "shader/spirv/lower/passes.h"

static void *copy_of(translation *t, const void *items, size_t size_bytes) {
    void *const copy = take_memory(t, t->scratch, size_bytes);
    return copy ? memcpy(copy, items, size_bytes) : NULL;
}

void drop_varyings(const shader_ir *whole, shader_ir *part) {
    translation *const t = whole->t;
    /* The later passes change these three lists, and only read the others. */
    *part = *whole;
    part->nodes.items = copy_of(t, whole->nodes.items, whole->nodes.count * sizeof(ir_node));
    part->operands.items = copy_of(t, whole->operands.items, whole->operands.count * sizeof(ir_value));
    part->blocks.items = copy_of(t, whole->blocks.items, whole->blocks.count * sizeof(ir_block));
    part->nodes.capacity = part->nodes.count;
    part->operands.capacity = part->operands.count;
    part->blocks.capacity = part->blocks.count;
    if (failed(t)) return;
    for (ir_value value = 1; value < part->nodes.count; value++) {
        ir_node *const node = node_of(part, value);
        node->needed = false;
        if (node->op == OP_OUTPUT && node->details.subject < TBDR_ROW_POSITION) node->op = OP_NOTHING;
    }
    remove_dead_code(part);
}
