/* What passes between an Engine and its worker. */

/** Files by their paths from the command's folder, such as "mine/frame.ini". Text is saved as UTF-8. */
export type Files = Map<string, string | Uint8Array>;

/** A picture that `render` is to save under this name comes back as pixels. host/page.h has it too. */
export const PICTURE_PATH = "/tmp/picture.png";

export interface Picture {
    pixels: Uint8ClampedArray<ArrayBuffer>;
    width: number;
    height: number;
}

export interface Outcome {
    /** 0 for success, 1 for a failure, 2 for a wrong command line. */
    status: number;
    stdout: string;
    stderr: string;
    /** The files that the command made or replaced. */
    files: Map<string, Uint8Array<ArrayBuffer>>;
    /** The files that it looked for in vain, in order: a model's textures, say. Fetch them and run it again. */
    missing: string[];
    picture?: Picture;
}

const NO_MEMORY =
    "out of memory. A browser gives tbdr at most 2 GiB, so make the picture or the scene smaller";

/** A failed command's error, without the warnings before it. */
export function errorOf(stderr: string): string {
    return stderr
        .replace(/^[^]*?^tbdr: error: /m, "")
        .replace(/^See `tbdr .*--help`\.$/m, "")
        .trim()
        .replace(/(out of memory|the host has no memory left for it.*)$/, NO_MEMORY);
}

export type ModuleKind = "small" | "full" | "glslang";

export interface LoadedModules {
    program: WebAssembly.Module;
    glslang?: WebAssembly.Module;
}

export interface Request {
    args: string[];
    files: Files;
    modules: LoadedModules;
}

export type Reply = { outcome: Outcome } | { needs: ModuleKind } | { crash: string };
