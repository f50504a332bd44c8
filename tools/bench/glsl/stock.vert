// The stock unlit and Lambert shaders, less what a workload does not use.
layout(location = 0) in vec3 position;
#if LIT
layout(location = 1) in vec3 vertex_normal;
layout(location = 0) out vec3 normal;
#endif
#if COLORED
layout(location = 2) in vec4 vertex_color;
layout(location = 1) out vec4 color;
#endif
#if TEXTURED
layout(location = 4) in vec2 vertex_uv;
layout(location = 2) out vec2 uv;
#endif

void main() {
    gl_Position = clip_from_object * vec4(position, 1);
#if LIT
    normal = mat3(normal_from_object) * vertex_normal;
#endif
#if COLORED
    color = vertex_color;
#endif
#if TEXTURED
    uv = vertex_uv;
#endif
}
