/* What passes between the viewer's page and its worker. Places and sizes are in the canvas's pixels. */
import type { Files, LoadedModules, Reply } from "../engine/messages.ts";

export interface Size {
    width: number;
    height: number;
}

export interface Point {
    x: number;
    y: number;
}

export type Input =
    | ({ kind: "resize" } & Size)
    | ({ kind: "move" | "press" | "release" | "cancel" } & Point)
    | { kind: "wheel"; notches: number }
    | { kind: "key"; name: string; shifted: boolean }
    | { kind: "drop"; files: Files; scene: string; glslang: WebAssembly.Module | undefined };

/** Runs `tbdr view ...args`. Once its status has been 0, the questions to the worker are lists of inputs. */
export interface Start extends Size {
    args: string[];
    files: Files;
    modules: LoadedModules;
}

/** The window, once it has taken some inputs and done what was due. */
export interface Update {
    size: Size;
    patches: (Point & Size & { pixels: Uint8ClampedArray<ArrayBuffer> })[];
    /** Where a finger drags, and does not scroll. */
    draggable: (Point & Size)[];
    title: string;
    fullScreen: boolean;
    quit: boolean;
    saved: Map<string, Uint8Array<ArrayBuffer>>;
    /** The errors, warnings and notices that the window has begun to show. */
    log: string;
    /** The files that scenes have looked for in vain. */
    missing: string[];
    restSeconds: number;
}

export type Answer = Reply | { update: Update };
