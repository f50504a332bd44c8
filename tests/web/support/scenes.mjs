/* Small scenes that several tests draw. */

/* A Shadertoy shader with this body, which begins on line 2. */
export const toy = (body) => `void mainImage(out vec4 color, in vec2 at) {\n${body}\n}\n`;

/* A simulation. Its red is the number of frames that have been drawn, the warm-up among them. */
export const COUNTER = {
    "count.ini": `[buffer frames]
words = 1
keep = on

[pass count]
dispatch = count.comp groups=1

[pass show]
color = screen, rgba8unorm
draw = fullscreen fragment=show.frag
`,
    "count.comp": `#version 450
layout(local_size_x = 1) in;
buffer frames { float drawn; };
void main() { drawn += 1.0; }
`,
    "show.frag": `#version 450
readonly buffer frames { float drawn; };
layout(location = 0) out vec4 color;
void main() { color = vec4(drawn / 255.0, 0, 0, 1); }
`,
};

/* One pixel. */
export const GREEN_TGA = Buffer.from([0, 0, 2, ...Array(9).fill(0), 1, 0, 1, 0, 24, 0, 0, 255, 0]);
