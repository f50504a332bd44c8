#include "analysis/client_api.h"

#include <string.h>

#include "analysis/adviser.h"
#include "base/bits.h"

#define MAPPED_NOTE "the host's reads and writes of mapped memory cannot be seen, and are not counted"

static const struct {
    const char *name;
    const char *layer;
    const char *notes[2];
} apis[API_COUNT] = {
    [API_TBDR] = {"tbdr", NULL, {NULL}},
    [API_VULKAN] = {"Vulkan", NULL, {MAPPED_NOTE}},
    [API_OPENGL] = {"OpenGL",
                    "Zink",
                    {"the bill includes Zink's own choices of passes, ops and copies", MAPPED_NOTE}},
    [API_WEBGPU] = {"WebGPU",
                    "wgpu",
                    {"the bill includes wgpu's own clears, copies and checks", MAPPED_NOTE}},
};

const char *client_api_name(client_api api) { return apis[api].name; }

const char *client_api_layer(client_api api) { return apis[api].layer; }

const char *client_api_note(client_api api, size_t index) {
    return index < COUNT_OF(apis[api].notes) ? apis[api].notes[index] : NULL;
}

client_api api_of_engine(const char *engine) {
    return strstr(engine, "zink") || strstr(engine, "Zink") ? API_OPENGL
           : strstr(engine, "wgpu")                         ? API_WEBGPU
                                                            : API_VULKAN;
}

/* Every mend is given in Vulkan's words, which also say what a layer has to be led to do. */
typedef struct api_mend {
    advice_kind kind;
    const char *option; /* the row is only for advice that suggests this one; null for any */
    const char *words[API_COUNT];
} api_mend;

#define IN_VULKAN(words) [API_VULKAN] = (words)
#define IN_OPENGL(words) [API_OPENGL] = (words)
#define IN_WEBGPU(words) [API_WEBGPU] = (words)

static const api_mend mends[] = {
    {ADVICE_UNUSED_STORE,
     "omit",
     {IN_VULKAN("take it out of pResolveAttachments, or set resolveMode to VK_RESOLVE_MODE_NONE"),
      IN_WEBGPU("give no resolveTarget")}},
    {ADVICE_UNUSED_STORE,
     NULL,
     {IN_VULKAN("set its storeOp, and any stencilStoreOp, to VK_ATTACHMENT_STORE_OP_DONT_CARE"),
      IN_OPENGL("call glInvalidateFramebuffer on it after the last draw"),
      IN_WEBGPU("set its storeOp to \"discard\"")}},
    {ADVICE_OVERDRAWN_LOAD,
     NULL,
     {IN_VULKAN("set its loadOp to VK_ATTACHMENT_LOAD_OP_CLEAR, or to VK_ATTACHMENT_LOAD_OP_DONT_CARE"),
      IN_OPENGL("call glClear before the first draw, with no scissor or write mask"),
      IN_WEBGPU("set its loadOp to \"clear\"")}},
    {ADVICE_LOAD_AFTER_DISCARD,
     NULL,
     {IN_VULKAN(
          "those are a storeOp of VK_ATTACHMENT_STORE_OP_STORE and a loadOp of VK_ATTACHMENT_LOAD_OP_CLEAR"),
      IN_OPENGL("call glClear after glInvalidateFramebuffer, before drawing again")}},
    {ADVICE_DISCARDED_READ,
     NULL,
     {IN_VULKAN("set its storeOp to VK_ATTACHMENT_STORE_OP_STORE"),
      IN_OPENGL("leave it out of glInvalidateFramebuffer"), IN_WEBGPU("set its storeOp to \"store\"")}},
    {ADVICE_COULD_BE_TRANSIENT,
     NULL,
     {IN_VULKAN("create it with VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT, in lazily allocated memory "
                "(VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT)")}},
    {ADVICE_UNTOUCHED_ATTACHMENT,
     "omit",
     {IN_VULKAN("refer to VK_ATTACHMENT_UNUSED in the subpass, or give vkCmdBeginRendering no imageView"),
      IN_OPENGL("detach it from the framebuffer, or ask for a window without it")}},
    {ADVICE_STORED_MULTISAMPLES,
     NULL,
     {IN_VULKAN("a pass resolves through pResolveAttachments or resolveImageView, in place of "
                "vkCmdResolveImage; the samples' storeOp is then VK_ATTACHMENT_STORE_OP_DONT_CARE"),
      IN_WEBGPU("give the attachment a resolveTarget, and set its storeOp to \"discard\"")}},
    {ADVICE_MERGEABLE_PASSES,
     NULL,
     {IN_VULKAN("make them subpasses of one render pass. Read what the first drew as input attachments, with "
                "subpassLoad and a VK_DEPENDENCY_BY_REGION_BIT dependency"),
      IN_OPENGL("a pass ends when the framebuffer changes, and may end at a flush, copy or upload")}},
    {ADVICE_MISSING_MIPS,
     NULL,
     {IN_VULKAN("raise the image's mipLevels, the view's levelCount and the sampler's maxLod"),
      IN_OPENGL("call glGenerateMipmap, and filter with GL_LINEAR_MIPMAP_LINEAR")}},
    {ADVICE_UNCOMPRESSED_TEXTURES,
     NULL,
     {IN_VULKAN("use VK_FORMAT_ASTC_6x6_SRGB_BLOCK or its UNORM twin, on a GPU that has "
                "textureCompressionASTC_LDR")}},
    {ADVICE_POOR_VERTEX_REUSE,
     NULL,
     {IN_VULKAN("draw with vkCmdDrawIndexed"), IN_OPENGL("draw with glDrawElements"),
      IN_WEBGPU("draw with drawIndexed")}},
};

static bool suggests(const advice *item, const char *option) {
    return item->option.name && strcmp(item->option.name, option) == 0;
}

static void add_api_words(advice *item, client_api api) {
    const api_mend *mend = mends;
    while (mend < mends + COUNT_OF(mends) &&
           (mend->kind != item->kind || (mend->option && !suggests(item, mend->option))))
        mend++;
    if (mend == mends + COUNT_OF(mends)) return;
    if (mend->words[api]) say(item->mend, " In %s, %s.", client_api_name(api), mend->words[api]);
    if (api != API_VULKAN) say(item->mend, " In Vulkan, %s.", mend->words[API_VULKAN]);
}

/* Of the commands and options that advice names, `tbdr run` has only --hw. */
static void point_to_capture(advice *item) {
    if (item->kind == ADVICE_HEAVY_DIVERGENCE) say(item->mend, " Give it a file from --capture.");
    if (!item->option.name || suggests(item, "hw")) return;
    static const char words[] = " on a capture).";
    const size_t start = item->option.end - strlen(")."), end = start + strlen(words);
    const size_t rest_bytes = strlen(item->mend + item->option.end) + 1;
    if (end + rest_bytes > sizeof item->mend) return;
    memmove(item->mend + end, item->mend + item->option.end, rest_bytes);
    memcpy(item->mend + start, words, end - start);
    item->option.end = (uint32_t)end;
}

void advice_translate(advice_list *list, client_api api, bool running) {
    if (api == API_TBDR) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        advice *const item = &list->items[i];
        if (item->kind == ADVICE_COULD_BE_TRANSIENT) {
            if (api != API_VULKAN) continue; /* a layer chooses the memory */
            *item->mend = '\0';
            say(item->mend,
                "Unless it is ever sampled or copied, make it transient, which frees that memory.");
        }
        if (running) point_to_capture(item);
        add_api_words(item, api);
        list->items[kept++] = *item;
    }
    list->count = kept;
}
