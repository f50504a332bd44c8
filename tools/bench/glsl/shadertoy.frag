// Stands before a shader in Shadertoy's form. Its own uniforms keep their first values.
layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 result;
#define iResolution vec3(base_color.xy, 1)
#define iTime base_color.z
#define iFrame int(60 * base_color.z)
#define iMouse vec4(base_color.w)
#define uniform const

void mainImage(out vec4 fragColor, in vec2 fragCoord);
void main() { mainImage(result, (screen * 0.5 + 0.5) * iResolution.xy); }
