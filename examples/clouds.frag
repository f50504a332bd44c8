// Clouds at dusk, in Shadertoy's form: noise of five octaves, bent by more of the same.
//     tbdr view examples/clouds.frag
// Every lane takes the same path, so none idles: the cost is arithmetic alone.

// A number from 0 to 1 for each corner of a grid.
float random(ivec2 corner) {
    uint bits = uint(corner.x) * 747796405u + uint(corner.y) * 2891336453u;
    bits = (bits ^ bits >> 15) * 277803737u;
    return float(bits >> 16) / 65535.0;
}

float noise(vec2 p) {
    ivec2 cell = ivec2(floor(p));
    vec2 weight = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(random(cell), random(cell + ivec2(1, 0)), weight.x),
               mix(random(cell + ivec2(0, 1)), random(cell + ivec2(1, 1)), weight.x), weight.y);
}

// Each octave is turned, and has twice the detail and half the strength of the last.
float octaves(vec2 p) {
    float sum = 0.0, strength = 0.5;
    for (int i = 0; i < 5; i++) {
        sum += strength * noise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p + 0.1 * iTime;
        strength *= 0.5;
    }
    return sum;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 screen = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    vec2 p = vec2(screen.x, 2.0) * 3.0 / (screen.y + 1.6);
    float swirl = 6.0 * octaves(0.5 * p);
    float cover = smoothstep(0.35, 0.75, octaves(p + 0.4 * vec2(cos(swirl), sin(swirl))));
    float glow = exp(-1.5 * length(screen - vec2(0.6, -0.7)));
    vec3 sky = mix(vec3(0.9, 0.4, 0.2), vec3(0.05, 0.15, 0.45), sqrt(0.5 + 0.5 * screen.y)) + glow * glow;
    vec3 cloud = mix(vec3(1.0, 0.6, 0.4) + glow, vec3(0.2, 0.15, 0.25), cover);
    fragColor = vec4(pow(mix(sky, cloud, cover), vec3(1.0 / 2.2)), 1);
}
