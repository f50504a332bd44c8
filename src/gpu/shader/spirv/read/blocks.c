/* Scalars and vectors in uniform blocks, storage buffers and workgroup memory, and atomics on those. */
#include "shader/spirv/read/reader.h"

static ir_details details_of(const pointer *p, uint32_t mode) {
    return (ir_details){p->subject, p->address.offset_bytes, p->address.scale_bytes, mode};
}

/* Workgroup memory gives a 16-bit float a whole word. */
static bool holds_halves(const pointer *p) {
    return p->type->number == TBDR_NUMBER_HALF && p->space != SPACE_SHARED;
}

/* Whether one instruction can reach all its components. A column of a row-major matrix is scattered. */
static bool is_contiguous(const pointer *p) {
    if (p->type->kind == TYPE_NUMBER) return true;
    return holds_halves(p) ? stride_of(p) == HALF_SIZE && p->address.scale_bytes % WORD_SIZE == 0
                           : stride_of(p) == WORD_SIZE;
}

/* ---- Loads ---- */

static vector load_words(shader_ir *ir, pointer p, uint32_t count) {
    vector words = {count, {0}};
    p.address.offset_bytes -= p.address.offset_bytes % WORD_SIZE;
    if (p.space != SPACE_UNIFORM)
        ir_add_results(ir, IR_ADD(ir, OP_LOAD, details_of(&p, count), p.element, p.address.index), count,
                       words.at);
    for (uint32_t n = 0; p.space == SPACE_UNIFORM && n < count; n++, p.address.offset_bytes += WORD_SIZE)
        words.at[n] = IR_ADD(ir, OP_UNIFORM, details_of(&p, 0), p.element, p.address.index);
    return words;
}

static ir_value index_in_halves(shader_ir *ir, const pointer *p) {
    return ir_binary(ir, OP_IMUL, p->address.index, ir_constant(ir, p->address.scale_bytes / HALF_SIZE));
}

/* Which half of its word it is depends on the index. */
static ir_value load_any_half(shader_ir *ir, pointer p) {
    const ir_value halves =
        ir_binary(ir, OP_IADD, index_in_halves(ir, &p), ir_constant(ir, p.address.offset_bytes / HALF_SIZE));
    p.address = (ir_address){ir_binary(ir, OP_USHIFT_RIGHT, halves, ir_constant(ir, 1)), WORD_SIZE, 0};
    const ir_value holder = load_words(ir, p, 1).at[0];
    return ir_binary(ir, OP_HALF_OF_BITS, holder, ir_binary(ir, OP_SHIFT_LEFT, halves, ir_constant(ir, 4)));
}

vector load_from_block(const reader *r, const pointer *p) {
    shader_ir *const ir = r->ir;
    vector value = {p->type->words, {0}};
    if (!is_contiguous(p)) {
        for (uint32_t n = 0; n < value.count; n++) {
            const pointer component = part_of_pointer(r, *p, n);
            value.at[n] = load_from_block(r, &component).at[0];
        }
        return value;
    }
    if (!holds_halves(p)) return load_words(ir, *p, value.count);
    if (p->address.scale_bytes % WORD_SIZE) return one_scalar(load_any_half(ir, *p));
    const uint32_t skipped = p->address.offset_bytes / HALF_SIZE % 2;
    const vector words = load_words(ir, *p, divide_up(skipped + value.count, 2));
    for (uint32_t n = 0; n < value.count; n++)
        value.at[n] = ir_binary(ir, OP_HALF_OF_BITS, words.at[(skipped + n) / 2],
                                ir_constant(ir, (skipped + n) % 2 * 16));
    return value;
}

/* ---- Stores ---- */

static bool may_write(const reader *r, const pointer *p) {
    require(r->t, p->space != SPACE_UNIFORM, "it writes to a uniform block");
    return require_stores(r);
}

static void store_words(shader_ir *ir, const pointer *p, vector words) {
    ir_value operands[2 + 4] = {p->element, p->address.index};
    memcpy(&operands[2], words.at, sizeof words.at);
    ir_add(ir, OP_STORE, details_of(p, 0), operands, 2 + words.count);
}

void store_to_block(const reader *r, const pointer *p, vector value) {
    shader_ir *const ir = r->ir;
    const bool fills_words =
        !holds_halves(p) || (value.count % 2 == 0 && p->address.offset_bytes % WORD_SIZE == 0);
    if (!may_write(r, p)) return;
    if (value.count > 1 && !(is_contiguous(p) && fills_words)) {
        for (uint32_t n = 0; n < value.count; n++) {
            const pointer component = part_of_pointer(r, *p, n);
            store_to_block(r, &component, one_scalar(value.at[n]));
        }
    } else if (!holds_halves(p)) {
        store_words(ir, p, is_float_type(p->type) ? each_of_one(r, OP_BITS_OF_FLOAT, value) : value);
    } else {
        vector words = {value.count / 2, {0}};
        for (uint32_t n = 0; n < value.count; n++)
            words.at[n / 2] =
                ir_ternary(ir, OP_BITS_OF_HALF, words.at[n / 2], value.at[n], ir_constant(ir, n % 2 * 16));
        if (fills_words)
            store_words(ir, p, words);
        else
            IR_ADD(ir, OP_STORE_HALF, details_of(p, 0), p->element, index_in_halves(ir, p), words.at[0]);
    }
}

/* ---- Atomics ---- */

typedef struct atomic_row {
    SpvOp instruction;
    uint32_t mode;
    uint32_t value_operand; /* 0 if it has none */
    int32_t step;           /* then its value */
} atomic_row;

static const atomic_row atomics[] = {
    {SpvOpAtomicLoad, VATOMIC_LOAD, 0, 0},
    {SpvOpAtomicStore, VATOMIC_EXCHANGE, 3, 0},
    {SpvOpAtomicExchange, VATOMIC_EXCHANGE, 3, 0},
    {SpvOpAtomicCompareExchange, VATOMIC_COMPARE_EXCHANGE, 4, 0},
    {SpvOpAtomicIIncrement, VATOMIC_ADD, 0, 1},
    {SpvOpAtomicIDecrement, VATOMIC_ADD, 0, -1},
    {SpvOpAtomicIAdd, VATOMIC_ADD, 3, 0},
    {SpvOpAtomicISub, VATOMIC_ADD, 3, 0},
    {SpvOpAtomicSMin, VATOMIC_MIN | ATOMIC_IS_SIGNED, 3, 0},
    {SpvOpAtomicUMin, VATOMIC_MIN, 3, 0},
    {SpvOpAtomicSMax, VATOMIC_MAX | ATOMIC_IS_SIGNED, 3, 0},
    {SpvOpAtomicUMax, VATOMIC_MAX, 3, 0},
    {SpvOpAtomicAnd, VATOMIC_AND, 3, 0},
    {SpvOpAtomicOr, VATOMIC_OR, 3, 0},
    {SpvOpAtomicXor, VATOMIC_XOR, 3, 0},
};

bool read_atomic(reader *r, const instruction *in) {
    shader_ir *const ir = r->ir;
    const atomic_row *row = atomics;
    while (row < atomics + COUNT_OF(atomics) && row->instruction != in->op) row++;
    if (row == atomics + COUNT_OF(atomics)) return false;
    const pointer p = pointer_named(r, word(r, in, 0));
    require(r->t,
            (p.space == SPACE_STORAGE || p.space == SPACE_SHARED || p.space == SPACE_TEXEL) &&
                p.type->kind == TYPE_NUMBER,
            "an atomic names no word of a buffer or an image");
    require_value_type(r, p.type);
    if (!may_write(r, &p)) return true;
    ir_value value =
        row->value_operand ? scalar_operand(r, in, row->value_operand) : ir_constant(ir, (uint32_t)row->step);
    if (in->op == SpvOpAtomicISub) value = ir_unary(ir, OP_INEG, value);
    if (is_float_type(p.type)) value = ir_unary(ir, OP_BITS_OF_FLOAT, value);
    const ir_value expected = in->op == SpvOpAtomicCompareExchange ? scalar_operand(r, in, 5) : 0;
    const ir_details details = details_of(&p, row->mode);
    const ir_value old = p.space == SPACE_TEXEL
                             ? IR_ADD(ir, OP_IMAGE_ATOMIC, details, p.element, p.texel[0], p.texel[1],
                                      p.texel[2], value, expected)
                             : IR_ADD(ir, OP_ATOMIC, details, p.element, p.address.index, value, expected);
    if (in->result) define_vector(r, in, one_scalar(old));
    return true;
}
