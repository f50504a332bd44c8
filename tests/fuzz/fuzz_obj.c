/* OBJ and MTL. A model in memory opens no library, so each input is also read as one. */
#include "fuzz_model.h"
#include "model/mtl.h"

static void fuzz_library(const uint8_t *data, size_t size_bytes) {
    problem error;
    model_reader reader = {
        .result = calloc(1, sizeof(model)), .limits = &fuzz_limits, .error = &error, .path = "fuzz.mtl"};
    require(reader.result != NULL);
    input_bytes text;
    mtl_table table;
    require(input_copy(data, size_bytes, &text) == NULL && mtl_begin(&table, &reader));
    mtl_use_material(&table, (word){"paint", strlen("paint")});
    if (input_decode_text(&text) == NULL) mtl_read_library(&table, text.data);
    mtl_free(&table);
    input_free(&text);
    model_free(reader.result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    fuzz_model("fuzz.obj", data, size_bytes);
    fuzz_library(data, size_bytes);
    return 0;
}
