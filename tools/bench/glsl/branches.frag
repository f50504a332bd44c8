// The twin of branches_fragment in c_shaders.c.
layout(location = 0) out vec4 result;

void main() {
    uint random = uint(gl_FragCoord.x) * 7919u + uint(gl_FragCoord.y) * 104729u;
    vec2 sums = vec2(0);
    for (int step = 0; step < 16; step++) {
        random = random * 1664525u + 1013904223u;
        if (random >> 28 == 0u)
            sums.x += 0.25;
        else
            sums.y = sums.y * 0.9 + 0.1;
    }
    result = vec4(sums, 0, 1);
}
