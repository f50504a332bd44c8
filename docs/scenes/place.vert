#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 tint;

// Clip space runs from -1 to 1 across the picture, with y up.
void main() {
    gl_Position = vec4(position.xy * vec2(2.0 / 48, -2.0 / 32) + vec2(-1, 1), position.z, 1);
    tint = color;
}
