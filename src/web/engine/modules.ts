/* Chooses the build that this browser can run, and downloads each module once for the whole page. */
import { readStream, SharedDownloads } from "../common/downloads.ts";
import type { LoadedModules, ModuleKind } from "./messages.ts";
import { isNode } from "./threads.ts";

/** build/site.mjs supplies both. A file's name holds its hash, so no cache can serve a stale one. */
declare const MODULE_FILES: Record<string, { file: string; bytes: number }>;
declare const PROBE_BYTES: number[];

export type Build = "relaxed" | "exact";

export interface Progress {
    module: ModuleKind;
    loadedBytes: number;
    totalBytes: number;
}

type Listener = (progress: Progress) => void;

const CANNOT_RUN =
    "This browser cannot run tbdr, which needs WebAssembly with SIMD. " +
    "Use Chrome or Edge 98, Firefox 114 or Safari 16.4, or a later one.";

/** An engine may accept the relaxed multiply-add and yet round twice, which would lose this result. */
function fusesMultiplyAdds(): boolean {
    try {
        const { exports } = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(PROBE_BYTES)));
        const multiplyAdd = exports["multiply_add"] as (a: number, b: number, c: number) => number;
        return multiplyAdd(1 + 2 ** -13, 1 - 2 ** -13, -1) === -(2 ** -26);
    } catch {
        return false;
    }
}

let chosen: Build | undefined;

export function chooseBuild(): Build {
    return (chosen ??= fusesMultiplyAdds() ? "relaxed" : "exact");
}

async function download(url: URL, onBytes: (loadedBytes: number) => void): Promise<BufferSource | undefined> {
    if (isNode) return (await import("node:fs/promises")).readFile(url);
    const response = await fetch(url);
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    return readStream(response.body, Infinity, onBytes);
}

async function fetchModule(
    name: string,
    module: ModuleKind,
    onProgress: Listener,
): Promise<WebAssembly.Module> {
    if (typeof WebAssembly === "undefined") throw new Error(CANNOT_RUN);
    const { file, bytes: totalBytes } = MODULE_FILES[name] ?? { file: name, bytes: 0 };
    const tell = (loadedBytes: number): void => onProgress({ module, loadedBytes, totalBytes });
    const bytes = await download(new URL(file, import.meta.url), tell).catch((cause: Error) => {
        throw new Error(
            `Could not download ${file} (${cause.message}). Check the connection, and try again.`,
        );
    });
    if (bytes?.byteLength !== totalBytes)
        throw new Error(`The server's ${file} is not the whole file. Copy the site again.`);
    return WebAssembly.compile(bytes).catch((cause: unknown) => {
        throw new Error(CANNOT_RUN, { cause });
    });
}

const downloads = new SharedDownloads<WebAssembly.Module, [Progress]>();
const arrived = new Map<string, WebAssembly.Module>();

/** The modules that one command has asked for. */
export class Modules {
    readonly #build: Build;
    readonly #onProgress: Listener;

    constructor(build: Build, onProgress: Listener) {
        this.#build = build;
        this.#onProgress = onProgress;
    }

    /** Once the page has the full module, the small one would save nothing. */
    first(): ModuleKind {
        return arrived.has(this.#nameOf("full")) ? "full" : "small";
    }

    /** Fetches one if need be, and gives the best of those that the page now has. Fetch a program first. */
    async add(kind: ModuleKind): Promise<LoadedModules> {
        await this.#fetchOnce(kind);
        const program = arrived.get(this.#nameOf(this.first()));
        if (!program) throw new Error("no program has been fetched");
        const glslang = arrived.get("glslang");
        return glslang ? { program, glslang } : { program };
    }

    #nameOf(kind: ModuleKind): string {
        return kind === "glslang" ? kind : `${kind}-${this.#build}`;
    }

    async #fetchOnce(kind: ModuleKind): Promise<void> {
        const name = this.#nameOf(kind);
        const start = (tellAll: Listener): Promise<WebAssembly.Module> => fetchModule(name, kind, tellAll);
        arrived.set(name, await downloads.get(name, this.#onProgress, start));
    }
}
