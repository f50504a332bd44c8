/* Each command starts afresh. So to show frame N of a simulation, a page has it draw all the frames before. */

const KEEPS = /^[ \t]*keep[ \t]*=[ \t]*"?(on|true|yes|1)\b/im;
const READS_PREVIOUS = /^[^;#\n]*\bprevious:/im;

/** Whether this frame file builds on its last frame, and `options` leave the length of its past open. */
export function needsWholePast(frameFile: string, options: string[]): boolean {
    const chosen = options.some((word) => /^--warmup(=|$)/.test(word));
    return !chosen && (KEEPS.test(frameFile) || READS_PREVIOUS.test(frameFile));
}

/** The options that give a frame the past that it has in `--frames 0:N`, which has a warm-up of its own. */
export const wholePastOf = (frame: number): string[] => ["--warmup", String(frame + 1)];
