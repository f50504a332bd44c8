// The twin of march_fragment in c_shaders.c.
layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 result;

void main() {
    vec3 direction = normalize(vec3(screen * vec2(0.8, 0.45) + vec2(0.21, 0.13), 1)), from_centre = vec3(0);
    float travelled = 0;
    for (int step = 0; step < 64; step++) {
        from_centre = fract(direction * travelled + vec3(0.1, 0.2, 0)) - 0.5;
        float gap = length(from_centre) - 0.22;
        if (gap < 0.002 || travelled > 12) break;
        travelled += gap;
    }
    float fog = max(travelled * (-1 / 12.0) + 1, 0);
    result = vec4((from_centre * 2 + 0.5) * (fog * fog), 1);
}
