#include "vulkan/window/x11.h"

#include <X11/Xlib-xcb.h>
#include <dlfcn.h>
#include <pthread.h>

#define XCB_FUNCTIONS(X) \
    X(xcb_get_geometry) \
    X(xcb_get_geometry_reply) \
    X(xcb_generate_id) \
    X(xcb_create_gc) \
    X(xcb_free_gc) \
    X(xcb_put_image) \
    X(xcb_get_maximum_request_length) \
    X(xcb_flush)

static struct {
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    XCB_FUNCTIONS(DECLARE)
    DECLARE(XGetXCBConnection)
} x11;

static void load_libraries(void) {
    void *library = dlopen("libxcb.so.1", RTLD_NOW);
#define LOAD(name) x11.name = library ? (__typeof__(x11.name))dlsym(library, #name) : NULL;
    XCB_FUNCTIONS(LOAD)
    library = dlopen("libX11-xcb.so.1", RTLD_NOW);
    LOAD(XGetXCBConnection)
}

/* The loader makes surfaces, as the structs of <vulkan/vk_icd.h>. */
bool has_window(VkSurfaceKHR surface) {
    const VkIcdWsiPlatform platform = ((const VkIcdSurfaceBase *)surface)->platform;
    return platform == VK_ICD_WSI_PLATFORM_XCB || platform == VK_ICD_WSI_PLATFORM_XLIB;
}

typedef struct window {
    xcb_connection_t *connection;
    xcb_window_t id;
    VkExtent2D size;
    uint8_t depth; /* 0 if it cannot be drawn in */
} window;

/* The question goes to the server and back, which also keeps a fast program from running far ahead of it. */
static window ask_about_window(VkSurfaceKHR surface) {
    static pthread_once_t loaded = PTHREAD_ONCE_INIT;
    pthread_once(&loaded, load_libraries);
    const VkIcdSurfaceXcb *const xcb = (const VkIcdSurfaceXcb *)surface;
    const VkIcdSurfaceXlib *const xlib = (const VkIcdSurfaceXlib *)surface;
    window w = {0};
    if (xcb->base.platform == VK_ICD_WSI_PLATFORM_XCB)
        w = (window){.connection = xcb->connection, .id = xcb->window};
    else if (x11.XGetXCBConnection)
        w = (window){.connection = x11.XGetXCBConnection(xlib->dpy), .id = (xcb_window_t)xlib->window};
    if (!w.connection || !x11.xcb_get_geometry) return w;

    xcb_generic_error_t *error = NULL;
    xcb_get_geometry_reply_t *const reply =
        x11.xcb_get_geometry_reply(w.connection, x11.xcb_get_geometry(w.connection, w.id), &error);
    if (reply && (reply->depth == 24 || reply->depth == 32)) {
        w.size = (VkExtent2D){reply->width, reply->height};
        w.depth = reply->depth;
    }
    free(reply);
    free(error);
    return w;
}

bool measure_window(VkSurfaceKHR surface, VkExtent2D *size) {
    const window w = ask_about_window(surface);
    *size = w.size;
    return w.depth != 0;
}

VkResult show_in_window(VkSurfaceKHR surface, const uint8_t *pixels, VkExtent2D size) {
    const window w = ask_about_window(surface);
    if (w.depth == 0) return VK_ERROR_SURFACE_LOST_KHR;
    const xcb_gcontext_t context = x11.xcb_generate_id(w.connection);
    x11.xcb_create_gc(w.connection, context, w.id, 0, NULL);

    /* A request's length is limited, and is given in words: one for each pixel, and a few for its header. */
    enum { HEADER_WORDS = 8 };
    const uint32_t room = x11.xcb_get_maximum_request_length(w.connection) - HEADER_WORDS;
    const uint32_t band = max_u32(room / size.width, 1), row_bytes = 4 * size.width;
    for (uint32_t y = 0; y < size.height; y += band) {
        const uint32_t rows = min_u32(band, size.height - y);
        x11.xcb_put_image(w.connection, XCB_IMAGE_FORMAT_Z_PIXMAP, w.id, context, (uint16_t)size.width,
                          (uint16_t)rows, 0, (int16_t)y, 0, w.depth, rows * row_bytes,
                          pixels + (size_t)y * row_bytes);
    }
    x11.xcb_free_gc(w.connection, context);
    x11.xcb_flush(w.connection);
    return w.size.width == size.width && w.size.height == size.height ? VK_SUCCESS : VK_SUBOPTIMAL_KHR;
}
