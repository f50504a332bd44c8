/* What the steps of translating one module share: memory, a limit on their work, and the first error.
 *
 * A module is not trusted, so any step may refuse it. Nothing unwinds. The error is kept, the function that
 * found it gives a harmless value, and every loop whose length the module decides ends once failed()
 * holds. */
#ifndef TBDR_SHADER_SPIRV_TRANSLATION_H
#define TBDR_SHADER_SPIRV_TRANSLATION_H

#include <string.h>
#include <tbdr/spirv.h>

#include "base/arena.h"
#include "base/bits.h"

typedef struct source_place {
    uint32_t file; /* an index into the shader's sources */
    uint32_t line; /* 0 if the module does not say */
} source_place;

enum { MAX_REASON_BYTES = 512 };

typedef struct translation {
    arena *scratch; /* goes when the translation ends */
    arena *kept;    /* lives as long as the shader */
    bool shortcuts; /* the device takes them */
    uint64_t work;
    source_place place; /* of what is being translated; after a refusal, of its cause */
    tbdr_error error;
    char reason[MAX_REASON_BYTES];
} translation;

static inline bool failed(const translation *t) { return t->error != TBDR_OK; }

/* Each keeps its reason if it is the first. The second is for a module that breaks SPIR-V's own rules. */
void refuse_module(translation *t, tbdr_error error, const char *format, ...)
    __attribute__((format(__printf__, 3, 4)));
void refuse_malformed(translation *t, const char *what);

/* For a feature that tbdr lacks, such as ("the built-in", "Layer"). */
void refuse_feature(translation *t, const char *kind, const char *name);

/* Refuses the module as malformed unless the rule holds, and returns whether it does. */
static inline bool require(translation *t, bool rule, const char *otherwise) {
    if (!rule) refuse_malformed(t, otherwise);
    return rule;
}

/* Counts work, in rough steps, and refuses a module that needs too much. Returns whether to go on. */
bool spend(translation *t, uint64_t work);
void refuse_as_too_large(translation *t);

/* Zeroed memory; or null, with the module refused. */
void *take_memory(translation *t, arena *from, uint64_t size_bytes);
#define TAKE(t, type, count) ((type *)take_memory(t, (t)->scratch, (uint64_t)(count) * sizeof(type)))
#define KEEP(t, type, count) ((type *)take_memory(t, (t)->kept, (uint64_t)(count) * sizeof(type)))

/* A growing array in scratch memory. Item 0 is a blank that stands for "none", so index 0 is always safe. */
#define LIST_OF(type) \
    struct { \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
        uint32_t count; \
        uint32_t capacity; \
    }

#define LIST_GROW(t, list, least) \
    grow_list(t, (void *)&(list).items, &(list).capacity, least, sizeof(__typeof__(*(list).items)))

/* Growing means copying, so a list that may be long starts with room for a guess. */
#define LIST_START_FOR(t, list, guess) ((list).count = 1, LIST_GROW(t, list, guess))
#define LIST_START(t, list) LIST_START_FOR(t, list, 0)

/* Gives the new item's index, or 0 without memory. The items may move. */
#define LIST_ADD(t, list, ...) \
    __extension__({ \
        const __typeof__(*(list).items) added_ = __VA_ARGS__; \
        (list).count < (list).capacity || LIST_GROW(t, list, 0) \
            ? ((list).items[(list).count] = added_, (list).count++) \
            : 0u; \
    })

/* A copy of the items in kept memory, or null. */
#define LIST_KEEP(t, list) keep_copy(t, (list).items, (list).count * sizeof(__typeof__(*(list).items)))

bool grow_list(translation *t, void *items_pointer, uint32_t *capacity, uint32_t least, size_t item_bytes);
void *keep_copy(translation *t, const void *data, size_t size_bytes);

#endif
