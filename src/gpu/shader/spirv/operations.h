/* Every operation of the scalar code that a SPIR-V shader becomes. A value is 32 bits in each lane, and true
 * is all ones. The costs, in instructions, are the lane language's, and so is the arithmetic. */
#ifndef TBDR_SHADER_SPIRV_OPERATIONS_H
#define TBDR_SHADER_SPIRV_OPERATIONS_H

#include <tbdr/detail/simd.h>

/* clang-format off */
/* X(id, name in traces, operands, cost, traits, result). The result is written in the operands: a, b and c as
 * floats, i, j and k as signed integers, and u, v and w as unsigned ones. formulas.h has the functions. */
#define ARITHMETIC_OPERATIONS(X) \
    X(MOVE, "move", 1, 0, 0, i) \
    X(SELECT, "select", 3, 1, 0, i32x8_select(i, j, k)) \
    X(FADD, "add", 2, 1, GIVES_FLOAT, a + b) \
    X(FSUB, "sub", 2, 1, GIVES_FLOAT, a - b) \
    X(FMUL, "mul", 2, 1, GIVES_FLOAT, tbdr_product(a, b)) \
    X(FDIV, "div", 2, 1, GIVES_FLOAT, a / b) \
    X(FNEG, "neg", 1, 1, GIVES_FLOAT, -a) \
    X(FMA, "fma", 3, 1, GIVES_FLOAT, f32x8_fma(a, b, c)) \
    X(FMA_MINUS, "fma", 3, 1, GIVES_FLOAT, f32x8_fma(a, b, -c)) \
    X(MINUS_FMA, "fma", 3, 1, GIVES_FLOAT, f32x8_fma(-a, b, c)) \
    X(MINUS_FMUL, "mul", 2, 1, GIVES_FLOAT, tbdr_product(-a, b)) \
    X(FMOD, "mod", 2, 3, GIVES_FLOAT, FLOATS(mod)(a, b)) \
    X(FREM, "rem", 2, 3, GIVES_FLOAT | SLOW, f32x8_fma(-b, FLOATS(trunc)(a / b), a)) \
    X(FMIN, "min", 2, 1, GIVES_FLOAT, f32x8_min(a, b)) \
    X(FMAX, "max", 2, 1, GIVES_FLOAT, f32x8_max(a, b)) \
    X(NMIN, "min", 2, 1, GIVES_FLOAT | SLOW, f32x8_select(f32x8_equal(b, b), f32x8_min(a, b), a)) \
    X(NMAX, "max", 2, 1, GIVES_FLOAT | SLOW, f32x8_select(f32x8_equal(b, b), f32x8_max(a, b), a)) \
    X(FCLAMP, "clamp", 3, 2, GIVES_FLOAT, FLOATS(clamp)(a, b, c)) \
    X(SATURATE, "saturate", 1, 1, GIVES_FLOAT, FLOATS(saturate)(a)) \
    X(FABS, "abs", 1, 1, GIVES_FLOAT, f32x8_abs(a)) \
    X(FSIGN, "sign", 1, 1, GIVES_FLOAT, FLOATS(sign)(a)) \
    X(FLOOR, "floor", 1, 1, GIVES_FLOAT, f32x8_floor(a)) \
    X(CEIL, "ceil", 1, 1, GIVES_FLOAT, FLOATS(ceil)(a)) \
    X(TRUNC, "trunc", 1, 1, GIVES_FLOAT, FLOATS(trunc)(a)) \
    X(ROUND, "round", 1, 1, GIVES_FLOAT, f32x8_round(a)) \
    X(FRACT, "fract", 1, 1, GIVES_FLOAT, FLOATS(fract)(a)) \
    X(MIX, "mix", 3, 2, GIVES_FLOAT, FLOATS(mix)(a, b, c)) \
    X(STEP, "step", 2, 1, GIVES_FLOAT, FLOATS(step)(a, b)) \
    X(SMOOTHSTEP, "smoothstep", 3, 7, GIVES_FLOAT, FLOATS(smoothstep)(a, b, c)) \
    X(SQRT, "sqrt", 1, 1, GIVES_FLOAT, f32x8_sqrt(a)) \
    X(INVERSE_SQRT, "inversesqrt", 1, 1, GIVES_FLOAT, FLOATS(inversesqrt)(a)) \
    X(EXP2, "exp2", 1, 1, GIVES_FLOAT | SLOW, f32x8_exp2(a)) \
    X(EXP, "exp", 1, 1, GIVES_FLOAT | SLOW, FLOATS(exp)(a)) \
    X(LOG2, "log2", 1, 1, GIVES_FLOAT | SLOW, f32x8_log2(a)) \
    X(LOG, "log", 1, 1, GIVES_FLOAT | SLOW, FLOATS(log)(a)) \
    X(POW, "pow", 2, 1, GIVES_FLOAT | SLOW, f32x8_pow(a, b)) \
    X(SIN, "sin", 1, 1, GIVES_FLOAT | SLOW, f32x8_sin(a)) \
    X(COS, "cos", 1, 1, GIVES_FLOAT | SLOW, f32x8_cos(a)) \
    X(TAN, "tan", 1, 1, GIVES_FLOAT | SLOW, FLOATS(tan)(a)) \
    X(ASIN, "asin", 1, 1, GIVES_FLOAT | SLOW, FLOATS(asin)(a)) \
    X(ACOS, "acos", 1, 1, GIVES_FLOAT | SLOW, FLOATS(acos)(a)) \
    X(ATAN, "atan", 1, 1, GIVES_FLOAT | SLOW, FLOATS(atan)(a)) \
    X(ATAN2, "atan2", 2, 1, GIVES_FLOAT | SLOW, f32x8_atan2(a, b)) \
    X(SINH, "sinh", 1, 1, GIVES_FLOAT | SLOW, hyperbolic_sine(a)) \
    X(COSH, "cosh", 1, 1, GIVES_FLOAT | SLOW, hyperbolic_cosine(a)) \
    X(TANH, "tanh", 1, 1, GIVES_FLOAT | SLOW, hyperbolic_tangent(a)) \
    X(ASINH, "asinh", 1, 1, GIVES_FLOAT | SLOW, with_sign_of(a, log_of_sum_with_root(f32x8_abs(a), 1))) \
    X(ACOSH, "acosh", 1, 1, GIVES_FLOAT | SLOW, log_of_sum_with_root(a, -1)) \
    X(ATANH, "atanh", 1, 1, GIVES_FLOAT | SLOW, FLOATS(log)((1.0f + a) / (1.0f - a)) * 0.5f) \
    X(LDEXP, "ldexp", 2, 1, GIVES_FLOAT | SLOW, scale_by_power_of_two(a, j)) \
    X(SIGNIFICAND, "frexp", 1, 1, GIVES_FLOAT | SLOW, significand_of(a)) \
    X(EXPONENT, "frexp", 1, 1, SLOW, exponent_of(a)) \
    X(DFDX, "dfdx", 1, 1, GIVES_FLOAT, tbdr_across(i)) \
    X(DFDY, "dfdy", 1, 1, GIVES_FLOAT, tbdr_down(i)) \
    X(FWIDTH, "fwidth", 1, 3, GIVES_FLOAT, FLOATS(fwidth)(a)) \
    X(FLESS, "lt", 2, 1, 0, f32x8_less(a, b)) \
    X(FLESS_EQUAL, "le", 2, 1, 0, f32x8_less_equal(a, b)) \
    X(FGREATER, "gt", 2, 1, 0, f32x8_less(b, a)) \
    X(FGREATER_EQUAL, "ge", 2, 1, 0, f32x8_less_equal(b, a)) \
    X(FEQUAL, "eq", 2, 1, 0, f32x8_equal(a, b)) \
    X(FNOT_EQUAL, "ne", 2, 1, 0, ~f32x8_equal(a, b)) \
    X(FLESS_OR_GREATER, "ne", 2, 1, 0, f32x8_less(a, b) | f32x8_less(b, a)) \
    X(IS_NAN, "isnan", 1, 1, 0, ~f32x8_equal(a, a)) \
    X(IS_INFINITE, "isinf", 1, 1, 0, f32x8_equal(f32x8_abs(a), f32x8_splat(__builtin_inff()))) \
    X(IADD, "add", 2, 1, 0, u + v) \
    X(ISUB, "sub", 2, 1, 0, u - v) \
    X(IMUL, "mul", 2, 1, 0, i32x8_mul(i, j)) \
    X(IMAD, "fma", 3, 1, 0, i32x8_add(i32x8_mul(i, j), k)) \
    X(INEG, "neg", 1, 1, 0, -u) \
    X(SDIV, "div", 2, 1, SLOW, SIGNED(div)(i, j)) \
    X(UDIV, "div", 2, 1, SLOW, UNSIGNED(div)(u, v)) \
    X(SREM, "mod", 2, 1, SLOW, SIGNED(mod)(i, j)) \
    X(SMOD, "mod", 2, 1, SLOW, modulo_with_sign_of_divisor(i, j)) \
    X(UMOD, "mod", 2, 1, SLOW, UNSIGNED(mod)(u, v)) \
    X(SMUL_HIGH, "mul_high", 2, 1, SLOW, high_word_of_signed_product(i, j)) \
    X(UMUL_HIGH, "mul_high", 2, 1, SLOW, high_word_of_product(u, v)) \
    X(SMIN, "min", 2, 1, 0, i32x8_min(i, j)) \
    X(SMAX, "max", 2, 1, 0, i32x8_max(i, j)) \
    X(UMIN, "min", 2, 1, 0, tbdr_unsigned_min(u, v)) \
    X(UMAX, "max", 2, 1, 0, tbdr_unsigned_max(u, v)) \
    X(SCLAMP, "clamp", 3, 2, 0, SIGNED(clamp)(i, j, k)) \
    X(UCLAMP, "clamp", 3, 2, SLOW, UNSIGNED(clamp)(u, v, w)) \
    X(SABS, "abs", 1, 1, 0, SIGNED(abs)(i)) \
    X(SSIGN, "sign", 1, 1, 0, i32x8_clamp(i, i32x8_splat(-1), i32x8_splat(1))) \
    X(AND, "and", 2, 1, 0, UNSIGNED(and)(u, v)) \
    X(OR, "or", 2, 1, 0, u | v) \
    X(XOR, "xor", 2, 1, 0, u ^ v) \
    X(NOT, "not", 1, 1, 0, ~u) \
    X(SHIFT_LEFT, "shl", 2, 1, 0, UNSIGNED(shl)(u, v)) \
    X(SSHIFT_RIGHT, "shr", 2, 1, 0, SIGNED(shr)(i, j)) \
    X(USHIFT_RIGHT, "shr", 2, 1, 0, UNSIGNED(shr)(u, v)) \
    X(BIT_COUNT, "bit_count", 1, 1, SLOW, tbdr_count_bits(u)) \
    X(BIT_REVERSE, "bit_reverse", 1, 1, SLOW, reverse_bits(u)) \
    X(FIND_LSB, "find_lsb", 1, 1, SLOW, tbdr_lowest_bit(u)) \
    X(FIND_UMSB, "find_msb", 1, 1, SLOW, highest_set_bit(u)) \
    X(FIND_SMSB, "find_msb", 1, 1, SLOW, highest_set_bit((u32x8)(i ^ i >> 31))) \
    X(FIELD_MASK, "bit_mask", 2, 1, SLOW, i32x8_shift_left(low_bits_of(j), i)) \
    X(BIT_SELECT, "bit_select", 3, 1, 0, (u & v) | (~u & w)) \
    X(UFIELD, "bit_extract", 3, 1, SLOW, (i32x8)UNSIGNED(shr)(u, v) & low_bits_of(k)) \
    X(SFIELD, "bit_extract", 3, 1, SLOW, signed_field(u, v, k)) \
    X(IEQUAL, "eq", 2, 1, 0, i32x8_equal(i, j)) \
    X(INOT_EQUAL, "ne", 2, 1, 0, ~i32x8_equal(i, j)) \
    X(SLESS, "lt", 2, 1, 0, i32x8_less(i, j)) \
    X(SLESS_EQUAL, "le", 2, 1, 0, ~i32x8_less(j, i)) \
    X(SGREATER, "gt", 2, 1, 0, i32x8_less(j, i)) \
    X(SGREATER_EQUAL, "ge", 2, 1, 0, ~i32x8_less(i, j)) \
    X(ULESS, "lt", 2, 1, 0, tbdr_unsigned_less(u, v)) \
    X(ULESS_EQUAL, "le", 2, 1, 0, ~tbdr_unsigned_less(v, u)) \
    X(UGREATER, "gt", 2, 1, 0, tbdr_unsigned_less(v, u)) \
    X(UGREATER_EQUAL, "ge", 2, 1, 0, ~tbdr_unsigned_less(u, v)) \
    X(FLOAT_OF_INT, "to_float", 1, 1, GIVES_FLOAT, f32x8_from_int(i)) \
    X(FLOAT_OF_UINT, "to_float", 1, 1, GIVES_FLOAT, tbdr_round_from_uint(u)) \
    X(INT_OF_FLOAT, "to_int", 1, 1, 0, tbdr_truncate_to_int(a)) \
    X(UINT_OF_FLOAT, "to_uint", 1, 1, SLOW, tbdr_truncate_to_uint(a)) \
    /* A 16-bit float is held as the 32-bit one of the same value, so to convert is only to round. */ \
    X(RESIZE_FLOAT, "convert", 1, 1, GIVES_FLOAT, a) \
    X(ROUND_TO_HALF, "round", 1, 0, GIVES_FLOAT, f32x8_from_half(f32x8_to_half(a))) \
    X(QUANTIZE, "quantize", 1, 1, GIVES_FLOAT | SLOW, quantize_to_half(a)) \
    X(BITS_OF_FLOAT, "bits", 1, 0, 0, f32x8_canonical(a)) \
    X(BITS_OF_HALF, "bits", 3, 0, SLOW, pack_half(u, b, w)) \
    X(HALF_OF_BITS, "bits", 2, 0, GIVES_FLOAT | SLOW, unpack_half(u, v)) \
    /* (word so far, value, field) and (word, field), where a field is as packed_field() gives it. */ \
    X(PACK_HALF, "pack", 3, 1, SLOW, pack_half(u, b, w)) \
    X(PACK_UNORM, "pack", 3, 1, SLOW, pack_normalized(u, b, w, 0)) \
    X(PACK_SNORM, "pack", 3, 1, SLOW, pack_normalized(u, b, w, -1)) \
    X(UNPACK_HALF, "unpack", 2, 1, GIVES_FLOAT | SLOW, unpack_half(u, v)) \
    X(UNPACK_UNORM, "unpack", 2, 1, GIVES_FLOAT | SLOW, unpack_unorm(u, v)) \
    X(UNPACK_SNORM, "unpack", 2, 1, GIVES_FLOAT | SLOW, unpack_snorm(u, v))

/* X(id, name in traces, cost, traits). Each comment gives the operands in brackets, and then what it reads of
 * ir_details. An address is `index` x scale + offset, in bytes. */
#define OTHER_OPERATIONS(X) \
    /* ---- Bookkeeping ---- */ \
    X(NOTHING, "", 0, NO_VALUE) \
    X(CONSTANT, "", 0, 0)            /* subject: its bits */ \
    X(ALIAS, "", 0, 0)               /* subject: the value that has replaced it */ \
    X(PHI, "", 0, 0)                 /* (one for each predecessor) */ \
    X(RESULT, "", 0, 0)              /* (an operation with RESULTS); subject: which of them */ \
    X(KEEP, "", 0, EFFECT)           /* (phi, value): sets the phi in the active lanes */ \
    X(NOTE, "", 0, NO_VALUE)         /* (value): for a debugger; subject: an ir_word_name */ \
    /* ---- Variables. The subject is the variable. ---- */ \
    X(GET, "index", 0, VARIES)       /* (index) */ \
    X(SET, "index", 0, EFFECT)       /* (index, value) */ \
    X(CLEAR, "", 0, EFFECT) \
    X(TABLE, "index", 0, 0)          /* (index); subject: its first word; mode: its length */ \
    /* ---- Inputs and outputs ---- */ \
    X(INPUT, "in", 1, VARIES)        /* subject: the row */ \
    X(OUTPUT, "out", 1, EFFECT)      /* (value); subject: the row */ \
    X(RUN_CONSTANT, "", 0, 0)        /* subject: a run_constant */ \
    X(GLOBAL_ID, "in", 1, VARIES)    /* subject: the axis */ \
    X(LANE_NUMBER, "in", 1, VARIES)  /* subject: 1 to count from the workgroup's first lane */ \
    X(GROUP_NUMBER, "", 0, VARIES) \
    X(IS_HELPER, "in", 1, VARIES) \
    X(INTERPOLATE, "in", 0, SERVED | VARIES | RESULTS) /* (x or sample, y); subject: location; mode: place */ \
    X(DISCARD, "discard", 1, EFFECT) /* (condition); mode: 1 if the lanes need not go on as helpers */ \
    X(BARRIER, "barrier", 1, EFFECT) \
    X(GROUP_BARRIER, "", 0, EFFECT) \
    /* ---- Resources. The subject is a binding, and a first operand, not shown, picks from an array. ---- */ \
    X(UNIFORM, "uniform", 0, BOUND)      /* (index) */ \
    X(BUFFER_SIZE, "", 0, BOUND) \
    X(LOAD, "load", 1, READS)            /* (index); mode: how many words */ \
    X(STORE, "store", 1, STORES)         /* (index, words...) */ \
    X(STORE_HALF, "store", 1, STORES)    /* (index, bits) */ \
    X(ATOMIC, "atomic", 1, SWAPS)        /* (index, value, expected) */ \
    X(TEXTURE, "sample", 1, READS)       /* (as texture_operand lists them); mode: an ir_texture */ \
    X(TEXTURE_SIZE, "", 0, BOUND | RESULTS) \
    X(TILE_READ, "tile", 0, READS)       /* (sample); mode: tile_read bits */ \
    X(IMAGE_LOAD, "load", 1, READS)      /* (x, y, layer) */ \
    X(IMAGE_STORE, "store", 1, STORES)   /* (x, y, layer, texel...) */ \
    X(IMAGE_ATOMIC, "atomic", 1, SWAPS)  /* (x, y, layer, value, expected) */ \
    X(IMAGE_SIZE, "", 0, BOUND | RESULTS) \
    /* ---- Across a group's active lanes ---- */ \
    X(BALLOT, "ballot", 1, VARIES)   /* (condition) */ \
    X(ANY, "ballot", 1, VARIES)      /* (condition) */ \
    X(ALL, "ballot", 1, VARIES)      /* (condition) */ \
    X(ELECT, "first", 1, VARIES) \
    X(FIRST, "first", 1, VARIES)     /* (value) */ \
    X(SHUFFLE, "shuffle", 1, VARIES) /* (value, lane) */ \
    X(REDUCE, "reduce", 3, VARIES)   /* (value, identity); subject: the arithmetic; mode: a cluster's lanes */ \
    X(SCAN, "scan", 3, VARIES)       /* (value, identity); subject: the arithmetic; mode: 1 if exclusive */
/* clang-format on */

typedef enum operation_trait {
    GIVES_FLOAT = 1 << 0,
    SLOW = 1 << 1,   /* on the host */
    VARIES = 1 << 2, /* from lane to lane, whatever its operands */
    NO_VALUE = 1 << 3,
    WRITES = 1 << 4,  /* so it runs even if no one wants its value */
    RESULTS = 1 << 5, /* its values are the RESULT nodes that follow it */
    BOUND = 1 << 6,   /* its subject is a binding */
    SERVED = 1 << 7,  /* by one of the run's services */
    EFFECT = NO_VALUE | WRITES,
    READS = BOUND | SERVED | VARIES | RESULTS,
    STORES = BOUND | SERVED | EFFECT,
    SWAPS = BOUND | SERVED | VARIES | WRITES
} operation_trait;

typedef enum operation {
#define OPERATION_ID(id, ...) OP_##id,
    /* clang-format off */
    ARITHMETIC_OPERATIONS(OPERATION_ID)
    OTHER_OPERATIONS(OPERATION_ID)
    OPERATION_COUNT
/* clang-format on */
#undef OPERATION_ID
} operation;

typedef struct operation_info {
    const char *name;
    uint8_t operands; /* of arithmetic */
    uint8_t cost;
    uint8_t traits;
} operation_info;

extern const operation_info operation_table[OPERATION_COUNT];

static inline bool is_arithmetic(operation op) { return op < OP_NOTHING; }
static inline bool has_trait(operation op, operation_trait trait) {
    return operation_table[op].traits & trait;
}

/* Carries out an arithmetic operation on one group's lanes. */
i32x8 evaluate(operation op, i32x8 i, i32x8 j, i32x8 k);

/* What is the same for a whole run, and known only then. The last two take an axis, which is added. */
typedef enum run_constant {
    RUN_VIEW,
    RUN_BASE_VERTEX,
    RUN_BASE_INSTANCE,
    RUN_DRAW_INDEX,
    RUN_WORKGROUP_ID,
    RUN_WORKGROUP_COUNT = RUN_WORKGROUP_ID + 3
} run_constant;

/* Where each operand of OP_TEXTURE stands. */
typedef enum texture_operand {
    TEXTURE_ELEMENT,
    TEXTURE_SAMPLER_ELEMENT,
    TEXTURE_COORDINATES,
    TEXTURE_LEVEL = TEXTURE_COORDINATES + 4,
    TEXTURE_REFERENCE,
    TEXTURE_GRADIENTS,
    TEXTURE_OFFSETS = TEXTURE_GRADIENTS + 6,
    TEXTURE_OPERANDS = TEXTURE_OFFSETS + 3
} texture_operand;

/* The results of OP_TEXTURE_SIZE. OP_IMAGE_SIZE gives the first three. */
typedef enum size_result {
    SIZE_WIDTH,
    SIZE_HEIGHT,
    SIZE_LAYERS,
    SIZE_LEVELS,
    SIZE_SAMPLES,
    MAX_RESULTS
} size_result;

typedef enum tile_read { TILE_READ_NAMES_SAMPLE = 1, TILE_READ_OF_INTEGERS = 2 } tile_read;

/* An atomic's mode is its tbdr_atomic_op, plus this if it compares signed numbers. */
enum { ATOMIC_IS_SIGNED = 0x100 };

/* A part of a packed word: where it begins, and the integer that stands for 1. */
static inline uint32_t packed_field(uint32_t first_bit, uint32_t one) { return one << 8 | first_bit; }

#endif
