/* tbdr.mjs: what a course's page, or a script in Node, imports. */
import { type Rendering, type RunOptions, sharedEngine } from "../engine/engine.ts";

export { CommandError, Engine } from "../engine/engine.ts";

/** Draws a frame. `args` are the words that would follow `tbdr render`. */
export function render(args: readonly string[], options: RunOptions = {}): Promise<Rendering> {
    return sharedEngine.render(args, options);
}

/* Node and workers have no elements. */
if ("customElements" in globalThis) void import("../figure/element.ts");
