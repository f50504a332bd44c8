/* STL, in text and binary. */
#include "fuzz_model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    fuzz_model("fuzz.stl", data, size_bytes);
    return 0;
}
