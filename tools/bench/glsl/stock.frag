layout(location = 0) in vec3 normal;
layout(location = 1) in vec4 color;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
    vec4 base = base_color;
#if COLORED
    base *= color;
#endif
#if TEXTURED
    base *= texture(base_map, uv);
#endif
#if LIT
    base.rgb *= 0.2 + 0.8 * max(0, dot(normalize(normal), normalize(vec3(1, 3, 2))));
#endif
    result = vec4(base.rgb, BLENDED > 0 ? base.a : 1);
}
