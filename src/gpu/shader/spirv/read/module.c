#include "shader/spirv/read/module.h"

/* The header's function is inline, and so needs a home in one file. */
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

/* The specification's own limit. */
enum { MAX_IDS = 1 << 22 };

instruction instruction_at(const module *m, uint32_t position) {
    if (position < FIRST_INSTRUCTION || position >= m->word_count)
        return (instruction){.operands = m->words, .position = m->word_count, .next = m->word_count};
    const uint32_t *words = &m->words[position];
    const uint32_t length = *words >> SpvWordCountShift;
    instruction in = {
        .op = (SpvOp)(*words++ & SpvOpCodeMask), .position = position, .next = position + length};
    bool has_result, has_type;
    SpvHasResultAndType(in.op, &has_result, &has_type);
    const uint32_t leading = 1u + has_result + has_type;
    if (!require(m->t, length >= leading && length <= m->word_count - position,
                 "an instruction is cut short"))
        return instruction_at(m, 0);
    if (has_type) in.type = *words++;
    if (has_result) in.result = *words++;
    in.operands = words;
    in.count = length - leading;
    return in;
}

instruction definition_of(const module *m, uint32_t id) {
    return instruction_at(m, id < m->id_count ? m->ids[id].position : 0);
}

uint32_t word_operand(const module *m, const instruction *in, uint32_t n) {
    return require(m->t, n < in->count, "an instruction lacks an operand") ? in->operands[n] : 0;
}

const char *text_operand(const module *m, const instruction *in, uint32_t n) {
    if (!spend(m->t, in->count)) return "";
    const bool ends = n < in->count && memchr(&in->operands[n], 0, (in->count - n) * sizeof(uint32_t));
    return require(m->t, ends, "a string has no end") ? (const char *)&in->operands[n] : "";
}

/* ---- Parsing ---- */

static bool copy_words(module *m, const void *bytes, size_t size_bytes) {
    uint32_t magic = 0;
    if (size_bytes >= FIRST_INSTRUCTION * sizeof magic) memcpy(&magic, bytes, sizeof magic);
    const bool swapped = __builtin_bswap32(magic) == SpvMagicNumber;
    if (magic != SpvMagicNumber && !swapped)
        refuse_module(m->t, TBDR_ERROR_SPIRV,
                      "it is not SPIR-V; compile its source with glslangValidator -V");
    else if (size_bytes > TBDR_MAX_SPIRV_BYTES)
        refuse_module(m->t, TBDR_ERROR_LIMIT, "it has more than %d bytes; keep large data in a buffer",
                      TBDR_MAX_SPIRV_BYTES);
    require(m->t, size_bytes % sizeof magic == 0, "it does not end at a whole word");
    uint32_t *const words = failed(m->t) ? NULL : keep_copy(m->t, bytes, size_bytes);
    if (!words) return false;
    m->words = words;
    m->word_count = m->first_function = (uint32_t)(size_bytes / sizeof magic);
    for (uint32_t n = 0; swapped && n < m->word_count; n++) words[n] = __builtin_bswap32(words[n]);
    return true;
}

/* Operand n names the id, and the next may name its member. */
static void annotate(module *m, const instruction *in, uint32_t n, bool of_member) {
    const uint32_t target = word_operand(m, in, n);
    const uint32_t member = of_member ? min_u32(word_operand(m, in, n + 1), NOT_GIVEN - 1) : NOT_GIVEN;
    if (target < m->id_count)
        m->ids[target].annotations =
            LIST_ADD(m->t, m->annotations, (annotation){in->position, member, m->ids[target].annotations});
}

static void index_instruction(module *m, const instruction *in) {
    if (in->op == SpvOpFunction) m->first_function = min_u32(m->first_function, in->position);
    if (in->result && require(m->t, !m->ids[in->result].position, "an id is defined twice"))
        m->ids[in->result].position = in->position;
    switch (in->op) {
    case SpvOpName:
    case SpvOpDecorate: annotate(m, in, 0, false); break;
    case SpvOpMemberName:
    case SpvOpMemberDecorate: annotate(m, in, 0, true); break;
    case SpvOpGroupDecorate:
        for (uint32_t n = 1; n < in->count && spend(m->t, 1); n++) annotate(m, in, n, false);
        break;
    case SpvOpGroupMemberDecorate:
        for (uint32_t n = 1; n < in->count && spend(m->t, 1); n += 2) annotate(m, in, n, true);
        break;
    default: break;
    }
}

bool parse_module(module *m, translation *t, const void *bytes, size_t size_bytes) {
    *m = (module){.t = t, .id_count = 1};
    if (!copy_words(m, bytes, size_bytes) || !LIST_START(t, m->annotations)) return false;
    const uint32_t bound = min_u32(m->words[3], MAX_IDS);
    FOR_EACH_INSTRUCTION (in, m, FIRST_INSTRUCTION, m->word_count)
        if (require(t, in.result < bound, "an id is past the module's bound"))
            m->id_count = max_u32(m->id_count, in.result + 1);
    m->ids = failed(t) ? NULL : TAKE(t, module_id, m->id_count);
    if (!m->ids) return false;
    FOR_EACH_INSTRUCTION (in, m, FIRST_INSTRUCTION, m->word_count) index_instruction(m, &in);
    return !failed(t);
}

/* ---- Decorations ---- */

static const decorations undecorated = {
    .name = "", .location = NOT_GIVEN, .built_in = NOT_GIVEN, .spec_id = NOT_GIVEN};

static uint32_t *field_for(decorations *d, uint32_t decoration) {
    switch (decoration) {
    case SpvDecorationLocation: return &d->location;
    case SpvDecorationBuiltIn: return &d->built_in;
    case SpvDecorationSpecId: return &d->spec_id;
    case SpvDecorationComponent: return &d->component;
    case SpvDecorationIndex: return &d->index;
    case SpvDecorationDescriptorSet: return &d->set;
    case SpvDecorationBinding: return &d->binding;
    case SpvDecorationInputAttachmentIndex: return &d->attachment_index;
    case SpvDecorationOffset: return &d->offset_bytes;
    case SpvDecorationArrayStride: return &d->array_stride_bytes;
    case SpvDecorationMatrixStride: return &d->matrix_stride_bytes;
    default: return NULL;
    }
}

/* What the annotation says begins at operand `first`. */
static void apply(const module *m, const instruction *in, uint32_t first, decorations *d) {
    if (in->op == SpvOpName || in->op == SpvOpMemberName) {
        d->name = text_operand(m, in, first);
        return;
    }
    const uint32_t decoration = word_operand(m, in, first);
    uint32_t *const field = field_for(d, decoration);
    if (decoration < 64) d->flags |= (uint64_t)1 << decoration;
    d->non_uniform |= decoration == SpvDecorationNonUniform;
    if (field) *field = word_operand(m, in, first + 1);
}

static uint32_t first_annotation(const module *m, uint32_t id) {
    return id < m->id_count ? m->ids[id].annotations : 0;
}

/* A group lends its decorations, but not its name. */
static void apply_group(const module *m, uint32_t group, decorations *d) {
    for (uint32_t n = first_annotation(m, group); n && spend(m->t, 4); n = m->annotations.items[n].next) {
        const instruction in = instruction_at(m, m->annotations.items[n].position);
        if (in.op == SpvOpDecorate) apply(m, &in, 1, d);
    }
}

/* With a `count` it describes that many members, and otherwise the id itself. */
static void gather(const module *m, uint32_t id, decorations *found, uint32_t count) {
    for (uint32_t n = first_annotation(m, id); n && spend(m->t, 4); n = m->annotations.items[n].next) {
        const annotation said = m->annotations.items[n];
        if (count == 0 ? said.member != NOT_GIVEN : said.member >= count) continue;
        const instruction in = instruction_at(m, said.position);
        decorations *const d = count == 0 ? found : &found[said.member];
        if (in.op == SpvOpGroupDecorate || in.op == SpvOpGroupMemberDecorate)
            apply_group(m, word_operand(m, &in, 0), d);
        else
            apply(m, &in, count == 0 ? 1 : 2, d);
    }
}

decorations decorations_of(const module *m, uint32_t id) {
    decorations found = undecorated;
    gather(m, id, &found, 0);
    return found;
}

void decorate_members(const module *m, uint32_t id, decorations *members, uint32_t count) {
    for (uint32_t n = 0; n < count; n++) members[n] = undecorated;
    if (count > 0) gather(m, id, members, count);
}
