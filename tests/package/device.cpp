// The device API from C++, on the core library alone: clears a texture and checks its texels and its bill.
#include <tbdr/app.h>
#include <tbdr/kit.h>
#include <tbdr/stock.h>
#include <tbdr/tbdr.h>

#include <vector>

int main() {
    tbdr_device *device = nullptr;
    if (tbdr_create_device(&device, nullptr) != TBDR_OK) return 1;
    tbdr_texture_desc desc{};
    desc.width = 20;
    desc.height = 10;
    tbdr_render_pass_desc pass{};
    tbdr_create_texture(device, &pass.colors[0].texture, &desc);
    pass.colors[0].clear[1] = 1;
    tbdr_begin_render_pass(device, &pass);
    tbdr_end_render_pass(device);

    std::vector<uint8_t> texels(800);
    tbdr_region all{};
    all.texture = pass.colors[0].texture;
    tbdr_read_texture(device, &all, texels.data(), texels.size());
    bool right = tbdr_first_error(device) == TBDR_OK && texels[796] == 0 && texels[797] == 255 &&
                 tbdr_get_frame_stats(device)->dram.total.write_bytes == texels.size();
    tbdr_destroy_device(device);
    return right ? 0 : 1;
}
