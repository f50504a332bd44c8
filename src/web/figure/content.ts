/* What an element holds: a scene, or one of the small models of `tbdr explain`. */
import type { Turn } from "./runner.ts";

export interface Content {
    readonly node: HTMLElement;
    /** Brings the node up to date with its controls. */
    draw(turn: Turn): Promise<Drawn>;
}

export interface Drawn {
    /** For a screen reader, once the reader has changed something. */
    summary: string;
    warnings: string[];
    /** The report, or the JSON of `tbdr explain`. */
    report: unknown;
    /** While it plays: moves on to the next step, which is then drawn. */
    advance?: (() => void) | undefined;
}

/** For a control to call when the reader has changed it. */
export type Redraw = () => void;
