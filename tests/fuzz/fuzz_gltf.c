/* glTF and GLB, with their embedded images. */
#include "fuzz_model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    fuzz_model("fuzz.gltf", data, size_bytes);
    return 0;
}
