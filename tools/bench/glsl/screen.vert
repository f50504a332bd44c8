// For the fragment shaders that fill the screen.
layout(location = 0) in vec3 position;
layout(location = 0) out vec2 screen;

void main() {
    gl_Position = clip_from_object * vec4(position, 1);
    screen = position.xy;
}
