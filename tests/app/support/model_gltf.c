#include "app/support/model_gltf.h"

#include <stdio.h>
#include <string.h>

#include "app/support/model_rig.h"

static const struct {
    float positions[4][3], normals[4][3], uvs[4][2], tangents[4][4];
    uint8_t firsts[4][4], counting[8];
} square = {{{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}},
            {{0.6f, 0, 0.8f}, {0.6f, 0, 0.8f}, {0.6f, 0, 0.8f}, {0.6f, 0, 0.8f}},
            {{0, 1}, {1, 1}, {0, 0}, {1, 0}},
            {{0.8f, 0, -0.6f, 1}, {0.8f, 0, -0.6f, 1}, {0.8f, 0, -0.6f, 1}, {0.8f, 0, -0.6f, 1}},
            {{1}, {1}, {1}, {1}},
            {0, 1, 2, 3, 4, 5, 6, 7}};

const char *square_gltf(const char *more_accessors, const char *format, ...) {
    static uint32_t serial;
    char members[4096], text[8192], name[32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(members, sizeof members, format, arguments);
    va_end(arguments);
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'buffers':[{'uri':'square.bin','byteLength':216}],"
             "'bufferViews':[{'buffer':0,'byteLength':216}],'accessors':["
             "{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':4,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':96,'componentType':5126,'count':4,'type':'VEC2'},"
             "{'bufferView':0,'byteOffset':128,'componentType':5126,'count':4,'type':'VEC4'},"
             "{'bufferView':0,'byteOffset':192,'componentType':5121,'count':4,'type':'VEC4'}%s],%s}",
             more_accessors, members);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    if (serial == 0) scratch_bytes("square.bin", &square, sizeof square);
    snprintf(name, sizeof name, "square%u.gltf", serial++);
    return scratch_text(name, "%s", text);
}
