#version 450
// A fragment shader in Vulkan's form. Lanes idle where the pixels of one group take both sides of the branch.
// Make the stripes narrower, and watch the lane use beside the lines.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

uniform float time;
uniform float width = 32.0; // of a stripe, in pixels

void main() {
    float across = gl_FragCoord.x + 24.0 * sin(6.0 * uv.y + time);
    vec3 color;
    if (fract(0.5 * across / width) < 0.5)
        color = mix(vec3(0.95, 0.55, 0.15), vec3(0.75, 0.15, 0.3), uv.y);
    else
        color = vec3(0.08, 0.2, 0.35) * (1.5 - length(uv - 0.5));
    result = vec4(color, 1);
}
