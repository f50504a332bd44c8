/* Sorting for the hot paths, where qsort would allocate and most lists are short. */
#ifndef TBDR_BASE_SORT_H
#define TBDR_BASE_SORT_H

#include "base/bits.h"

/* Shell's sort, ascending: a plain insertion sort for up to 16 keys. */
static inline void sort_keys(uint64_t *keys, size_t count) {
    size_t gap = 1;
    while (gap * 16 < count) gap = gap * 3 + 1;
    for (; gap != 0; gap /= 3) {
        for (size_t i = gap; i < count; i++) {
            const uint64_t key = keys[i];
            size_t at = i;
            for (; at >= gap && keys[at - gap] > key; at -= gap) keys[at] = keys[at - gap];
            keys[at] = key;
        }
    }
}

#endif
