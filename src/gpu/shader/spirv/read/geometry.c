/* Vectors and matrices. Each formula goes in the order of <tbdr/shader/geometric.h>, so that it gives the
 * same bits for the same instructions. They always fuse the same products, so they need take no notice of
 * `precise`. */
#include "shader/spirv/read/reader.h"

typedef struct matrix {
    uint32_t count;
    vector columns[4];
} matrix;

static vector number(const reader *r, float value) { return one_scalar(ir_float(r->ir, value)); }

/* ---- Vectors ---- */

static vector dot(const reader *r, vector a, vector b) {
    require(r->t, a.count == b.count, "an instruction's operands differ in size");
    vector sum = each_of_two(r, OP_FMUL, one_scalar(a.at[0]), one_scalar(b.at[0]));
    for (uint32_t n = 1; n < a.count; n++)
        sum = each_of_three(r, OP_FMA, one_scalar(a.at[n]), one_scalar(b.at[n]), sum);
    return sum;
}

static vector length(const reader *r, vector v) {
    return v.count == 1 ? each_of_one(r, OP_FABS, v) : each_of_one(r, OP_SQRT, dot(r, v, v));
}

static vector rotated(vector v, uint32_t by) {
    return (vector){3, {v.at[by], v.at[(by + 1) % 3], v.at[(by + 2) % 3]}};
}

static vector cross(const reader *r, vector a, vector b) {
    const vector backward = each_of_two(r, OP_MINUS_FMUL, rotated(a, 2), rotated(b, 1));
    return each_of_three(r, OP_FMA, rotated(a, 1), rotated(b, 2), backward);
}

static vector reflect(const reader *r, vector incident, vector normal) {
    const vector along = dot(r, incident, normal);
    return each_of_three(r, OP_FMA, normal, each_of_two(r, OP_FMUL, along, number(r, -2)), incident);
}

static vector refract(const reader *r, vector incident, vector normal, vector ratio) {
    const vector one = number(r, 1), zero = one_scalar(0), cos_in = dot(r, incident, normal);
    const vector sin2_in = each_of_three(r, OP_MINUS_FMA, cos_in, cos_in, one);
    const vector cos2_out =
        each_of_three(r, OP_MINUS_FMA, each_of_two(r, OP_FMUL, ratio, ratio), sin2_in, one);
    const vector bend = each_of_three(r, OP_FMA, ratio, cos_in, each_of_one(r, OP_SQRT, cos2_out));
    const vector bent =
        each_of_three(r, OP_MINUS_FMA, normal, bend, each_of_two(r, OP_FMUL, incident, ratio));
    return each_of_three(r, OP_SELECT, each_of_two(r, OP_FLESS, cos2_out, zero), zero, bent);
}

static vector face_forward(const reader *r, vector normal, vector incident, vector reference) {
    const vector faces = each_of_two(r, OP_FLESS, dot(r, reference, incident), one_scalar(0));
    return each_of_three(r, OP_SELECT, faces, normal, each_of_one(r, OP_FNEG, normal));
}

/* ---- Matrices ---- */

static matrix matrix_operand(const reader *r, const instruction *in, uint32_t n) {
    const composite value = value_named(r, word(r, in, n));
    matrix m = {1, {one_scalar(0)}};
    if (!require(r->t, value.type->kind == TYPE_MATRIX, "an operand that should be a matrix is not one"))
        return m;
    const uint32_t rows = value.type->element->length;
    for (m.count = 0; m.count < value.type->length; m.count++) {
        m.columns[m.count].count = rows;
        for (uint32_t row = 0; row < rows; row++)
            m.columns[m.count].at[row] = scalar_in(r, value, m.count * rows + row);
    }
    return m;
}

static void define_matrix(reader *r, const instruction *in, matrix m) {
    const uint32_t first = r->scalars.count;
    for (uint32_t n = 0; n < m.count; n++) push_vector(r, m.columns[n]);
    define_pushed(r, in, first);
}

static matrix transposed(matrix m) {
    matrix result = {m.columns[0].count, {{0}}};
    for (uint32_t column = 0; column < result.count; column++) {
        result.columns[column].count = m.count;
        for (uint32_t row = 0; row < m.count; row++)
            result.columns[column].at[row] = m.columns[row].at[column];
    }
    return result;
}

/* Of four columns the last goes first, so that a point's w of 1 costs nothing. */
static vector transform(const reader *r, const matrix *m, vector v) {
    require(r->t, m->count == v.count, "a matrix and a vector differ in size");
    const uint32_t first = m->count == 4 ? 3 : 0;
    vector sum = each_of_two(r, OP_FMUL, m->columns[first], one_scalar(v.at[first]));
    for (uint32_t n = 0; n < m->count; n++)
        if (n != first) sum = each_of_three(r, OP_FMA, m->columns[n], one_scalar(v.at[n]), sum);
    return sum;
}

/* The determinant of the rows and columns that have their bits set, by expanding along the first column. */
static ir_value minor_of(const reader *r, const matrix *m, uint32_t columns, uint32_t rows) {
    const uint32_t column = lowest_bit(columns), later_columns = columns & (columns - 1);
    ir_value sum = 0;
    uint32_t terms = 0;
    FOR_EACH_BIT (row, rows) {
        const ir_value entry = m->columns[column].at[row];
        if (!later_columns) return entry;
        const ir_value rest = minor_of(r, m, later_columns, rows & ~(1u << row));
        sum = ir_ternary(r->ir, terms == 0 ? OP_FMUL : terms % 2 ? OP_MINUS_FMA : OP_FMA, entry, rest, sum);
        terms++;
    }
    return sum;
}

static matrix square_operand(const reader *r, const instruction *in) {
    const matrix m = matrix_operand(r, in, 2);
    const bool square = require(r->t, m.count > 1 && m.count == m.columns[0].count, "a matrix is not square");
    return square ? m : (matrix){2, {{2, {0}}, {2, {0}}}};
}

/* The cofactors, transposed, over the determinant. */
static matrix inverse(const reader *r, const matrix *m) {
    const uint32_t all = (uint32_t)low_bits(m->count);
    matrix result = *m;
    ir_value determinant = 0;
    for (uint32_t column = 0; column < m->count; column++)
        for (uint32_t row = 0; row < m->count; row++)
            result.columns[column].at[row] = minor_of(r, m, all & ~(1u << row), all & ~(1u << column));
    for (uint32_t n = 0; n < m->count; n++)
        determinant = ir_ternary(r->ir,
                                 n == 0  ? OP_FMUL
                                 : n % 2 ? OP_MINUS_FMA
                                         : OP_FMA,
                                 m->columns[0].at[n], result.columns[n].at[0], determinant);
    const ir_value scale = ir_binary(r->ir, OP_FDIV, ir_float(r->ir, 1), determinant);
    for (uint32_t column = 0; column < m->count; column++)
        for (uint32_t row = 0; row < m->count; row++) {
            ir_value *const entry = &result.columns[column].at[row];
            *entry = ir_binary(r->ir, (column + row) % 2 ? OP_MINUS_FMUL : OP_FMUL, *entry, scale);
        }
    return result;
}

/* ---- The instructions ---- */

static matrix multiply(const reader *r, const instruction *in) {
    matrix product = {0};
    if (in->op == SpvOpOuterProduct) {
        const vector column = vector_operand(r, in, 0), row = vector_operand(r, in, 1);
        for (; product.count < row.count; product.count++)
            product.columns[product.count] =
                each_of_two(r, OP_FMUL, column, one_scalar(row.at[product.count]));
        return product;
    }
    const matrix left = matrix_operand(r, in, 0);
    product = in->op == SpvOpMatrixTimesMatrix ? matrix_operand(r, in, 1) : left;
    for (uint32_t n = 0; n < product.count; n++)
        product.columns[n] = in->op == SpvOpMatrixTimesMatrix
                                 ? transform(r, &left, product.columns[n])
                                 : each_of_two(r, OP_FMUL, left.columns[n], vector_operand(r, in, 1));
    return product;
}

bool read_matrix_operation(reader *r, const instruction *in) {
    switch (in->op) {
    case SpvOpDot:
        define_vector(r, in, dot(r, vector_operand(r, in, 0), vector_operand(r, in, 1)));
        return true;
    case SpvOpTranspose: define_matrix(r, in, transposed(matrix_operand(r, in, 0))); return true;
    case SpvOpMatrixTimesVector:
    case SpvOpVectorTimesMatrix: {
        const bool on_left = in->op == SpvOpMatrixTimesVector;
        const matrix m = on_left ? matrix_operand(r, in, 0) : transposed(matrix_operand(r, in, 1));
        define_vector(r, in, transform(r, &m, vector_operand(r, in, on_left)));
        return true;
    }
    case SpvOpOuterProduct:
    case SpvOpMatrixTimesScalar:
    case SpvOpMatrixTimesMatrix: define_matrix(r, in, multiply(r, in)); return true;
    default: return false;
    }
}

bool read_geometric_function(reader *r, const instruction *in, uint32_t function) {
    if (function == GLSLstd450Determinant || function == GLSLstd450MatrixInverse) {
        const matrix m = square_operand(r, in);
        const uint32_t all = (uint32_t)low_bits(m.count);
        if (function == GLSLstd450Determinant)
            define_vector(r, in, one_scalar(minor_of(r, &m, all, all)));
        else
            define_matrix(r, in, inverse(r, &m));
        return true;
    }
    if (function < GLSLstd450Length || function > GLSLstd450Refract) return false;
    const bool binary = function != GLSLstd450Length && function != GLSLstd450Normalize;
    const vector a = vector_operand(r, in, 2), b = binary ? vector_operand(r, in, 3) : a;
    vector result;
    switch (function) {
    case GLSLstd450Length: result = length(r, a); break;
    case GLSLstd450Distance: result = length(r, each_of_two(r, OP_FSUB, a, b)); break;
    case GLSLstd450Cross: result = cross(r, a, b); break;
    case GLSLstd450Normalize:
        result = each_of_two(r, OP_FMUL, a, each_of_one(r, OP_INVERSE_SQRT, dot(r, a, a)));
        break;
    case GLSLstd450FaceForward: result = face_forward(r, a, b, vector_operand(r, in, 4)); break;
    case GLSLstd450Reflect: result = reflect(r, a, b); break;
    default: result = refract(r, a, b, vector_operand(r, in, 4));
    }
    define_vector(r, in, result);
    return true;
}
