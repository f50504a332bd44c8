#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): memfd_create() */
#include "vulkan/window/x11.h"

#include <X11/Xlib-xcb.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>
#include <xcb/shm.h>

#define XCB_FUNCTIONS(X) \
    X(xcb_get_geometry) \
    X(xcb_get_geometry_reply) \
    X(xcb_generate_id) \
    X(xcb_create_gc) \
    X(xcb_free_gc) \
    X(xcb_put_image) \
    X(xcb_get_maximum_request_length) \
    X(xcb_get_file_descriptor) \
    X(xcb_get_extension_data) \
    X(xcb_request_check) \
    X(xcb_flush)
#define SHM_NAMES(X) X(xcb_shm_id) X(xcb_shm_attach_fd_checked) X(xcb_shm_detach) X(xcb_shm_put_image)

static struct {
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    XCB_FUNCTIONS(DECLARE)
    SHM_NAMES(DECLARE)
    DECLARE(XGetXCBConnection)
} x11;

static void load_libraries(void) {
    void *library = dlopen("libxcb.so.1", RTLD_NOW);
#define LOAD(name) x11.name = library ? (__typeof__(x11.name))dlsym(library, #name) : NULL;
    XCB_FUNCTIONS(LOAD)
    library = dlopen("libxcb-shm.so.0", RTLD_NOW);
    SHM_NAMES(LOAD)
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

/* The question goes to the server and back, so every earlier picture has been shown once it is answered. */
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

/* ---- Pixels ---- */

/* Only a server on this computer can share memory. Returns the segment, or 0. It closes the file. */
static uint32_t share_with_server(xcb_connection_t *connection, int file) {
    struct sockaddr address = {0};
    getsockname(x11.xcb_get_file_descriptor(connection), &address, &(socklen_t){sizeof address});
    const xcb_query_extension_reply_t *const shm =
        x11.xcb_shm_id ? x11.xcb_get_extension_data(connection, x11.xcb_shm_id) : NULL;
    if (address.sa_family != AF_UNIX || !shm || !shm->present) return close(file), 0;
    const uint32_t segment = x11.xcb_generate_id(connection);
    xcb_generic_error_t *const error =
        x11.xcb_request_check(connection, x11.xcb_shm_attach_fd_checked(connection, segment, file, true));
    const bool attached = !error;
    free(error);
    return attached ? segment : 0;
}

VkResult open_window_pixels(window_pixels *pixels, VkSurfaceKHR surface, VkExtent2D size) {
    const window w = ask_about_window(surface);
    if (w.depth == 0) return VK_ERROR_SURFACE_LOST_KHR;
    const size_t picture_bytes = (size_t)4 * size.width * size.height;
    const int file = memfd_create("tbdr-swapchain", MFD_CLOEXEC);
    if (file < 0) return VK_ERROR_OUT_OF_HOST_MEMORY;
    void *const bytes = ftruncate(file, (off_t)(2 * picture_bytes)) == 0
                            ? mmap(NULL, 2 * picture_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                            : MAP_FAILED;
    if (bytes == MAP_FAILED) return close(file), VK_ERROR_OUT_OF_HOST_MEMORY;
    *pixels = (window_pixels){surface, size, picture_bytes, bytes, 0, share_with_server(w.connection, file)};
    return VK_SUCCESS;
}

void close_window_pixels(const window_pixels *pixels) {
    if (pixels->segment) x11.xcb_shm_detach(ask_about_window(pixels->surface).connection, pixels->segment);
    if (pixels->bytes) munmap(pixels->bytes, 2 * pixels->picture_bytes);
}

/* A request's length is limited, and is given in words: one for each pixel, and a few for its header. */
static void send_pixels(const window *w, xcb_gcontext_t context, const uint8_t *picture, VkExtent2D size) {
    enum { HEADER_WORDS = 8 };
    const uint32_t room = x11.xcb_get_maximum_request_length(w->connection) - HEADER_WORDS;
    const uint32_t band = max_u32(room / size.width, 1), row_bytes = 4 * size.width;
    for (uint32_t y = 0; y < size.height; y += band) {
        const uint32_t rows = min_u32(band, size.height - y);
        x11.xcb_put_image(w->connection, XCB_IMAGE_FORMAT_Z_PIXMAP, w->id, context, (uint16_t)size.width,
                          (uint16_t)rows, 0, (int16_t)y, 0, w->depth, rows * row_bytes,
                          picture + (size_t)y * row_bytes);
    }
}

VkResult show_in_window(window_pixels *pixels) {
    const window w = ask_about_window(pixels->surface);
    if (w.depth == 0) return VK_ERROR_SURFACE_LOST_KHR;
    const xcb_gcontext_t context = x11.xcb_generate_id(w.connection);
    const uint16_t width = (uint16_t)pixels->size.width, height = (uint16_t)pixels->size.height;
    x11.xcb_create_gc(w.connection, context, w.id, 0, NULL);
    if (pixels->segment)
        x11.xcb_shm_put_image(w.connection, w.id, context, width, height, 0, 0, width, height, 0, 0, w.depth,
                              XCB_IMAGE_FORMAT_Z_PIXMAP, false, pixels->segment,
                              (uint32_t)pixels->offset_bytes);
    else
        send_pixels(&w, context, pixels->bytes + pixels->offset_bytes, pixels->size);
    x11.xcb_free_gc(w.connection, context);
    x11.xcb_flush(w.connection);
    pixels->offset_bytes = pixels->picture_bytes - pixels->offset_bytes;
    return w.size.width == width && w.size.height == height ? VK_SUCCESS : VK_SUBOPTIMAL_KHR;
}
