/* Runs any `tbdr` command in a worker, over files in memory. It works in a page and in Node.
 *
 *     const engine = new Engine();
 *     const { status, stdout, stderr, files } = await engine.run(["lab", "new", "overdraw", "mine"]);
 *     const checked = await engine.run(["lab", "check", "mine", "--json", "-"], { files });
 *     const { report, pixels, width, height } = await engine.render(["toy.frag", "--size", "320x180"], {
 *         files: { "toy.frag": text },
 *         signal: AbortSignal.timeout(20_000),
 *         onProgress: ({ loadedBytes, totalBytes }) => (bar.value = loadedBytes / totalBytes),
 *     });
 *
 * - Each command starts afresh, in a folder that holds only the given files. Their names may have folders.
 * - run() resolves whatever the command's status. render() throws a CommandError unless that is 0.
 * - Both reject with the signal's reason once it aborts, and a command that has begun is ended with its worker.
 *   Other rejections are Errors whose message suits a user: no WebAssembly, a failed download, a crash.
 * - An Engine runs its commands one at a time, in order. Those of a page share their downloads, so a second
 *   Engine costs only a worker. `sharedEngine` is for all who need none of their own.
 * - Modules are fetched as they turn out to be needed. The small one serves `list`, `render`, `compare` and
 *   `explain` for the demos. Anything more fetches the full one: a file as the scene, another command, a PNG
 *   file, text in a picture or an SVG, a shader's source lines. GLSL fetches the compiler as well. */
import type { Files, Outcome, Reply, Request } from "./messages.ts";
import { errorOf, PICTURE_PATH } from "./messages.ts";
import { type Build, chooseBuild, Modules, type Progress } from "./modules.ts";
import type { Report } from "./report.ts";
import { startWorker, type Thread } from "./threads.ts";

export type { Files, Outcome, Picture } from "./messages.ts";
export type { Progress } from "./modules.ts";
export type { Report } from "./report.ts";
export { errorOf, PICTURE_PATH };

export interface RunOptions {
    files?: Files | Record<string, string | Uint8Array> | undefined;
    signal?: AbortSignal | undefined;
    /** Called while a module downloads, and not at all if the command needs no new one. */
    onProgress?: ((progress: Progress) => void) | undefined;
}

export interface Rendering extends Outcome {
    /** What `--json` writes. `stdout` has the bill as text. */
    report: Report;
    /** RGBA, top row first, as `new ImageData()` takes it. */
    pixels: Uint8ClampedArray<ArrayBuffer>;
    width: number;
    height: number;
}

/** A command ended with a status other than 0. The message is its error, without "tbdr: error: ". */
export class CommandError extends Error {
    constructor(readonly outcome: Outcome) {
        super(errorOf(outcome.stderr));
    }
}

const REPORT_FILE = ".report.json";

/** Settles as `work` does, unless the signal aborts first. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
    return new Promise((resolve, reject) => {
        const abort = (): void => reject(signal?.reason as Error);
        if (signal?.aborted) abort();
        signal?.addEventListener("abort", abort);
        void work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
    });
}

/** Plain JavaScript may pass anything. A string would fall apart into its letters. */
function wordsFrom(args: readonly (string | number)[]): string[] {
    if (Array.isArray(args)) return args.map(String);
    throw new TypeError('Give the words of a command as an array, such as ["city", "--size", "640x360"].');
}

function filesFrom(given: RunOptions["files"] = {}): Files {
    const files = new Map(given instanceof Map ? given : Object.entries(given));
    for (const [path, contents] of files) {
        if (path.startsWith("/")) throw new TypeError(`files: "${path}" must not begin with a slash.`);
        if (typeof contents !== "string" && !(contents instanceof Uint8Array))
            throw new TypeError(`files: "${path}" must be a string or a Uint8Array.`);
    }
    return files;
}

export class Engine {
    readonly #exact: boolean;
    #worker: Thread<Request, Reply> | undefined;
    #queue: Promise<unknown> = Promise.resolve();

    /** `exact` takes the slower build even where the quicker one would give the same bits. */
    constructor({ exact = false } = {}) {
        this.#exact = exact;
    }

    get build(): Build {
        return this.#exact ? "exact" : chooseBuild();
    }

    /** Runs `tbdr ...args`. `-o` with PICTURE_PATH makes `render` give its picture as pixels. */
    async run(args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
        const request = { args: wordsFrom(args), files: filesFrom(options.files) };
        const outcome = this.#queue.then(() => this.#runNow(request, options));
        this.#queue = outcome.catch(() => undefined);
        return unlessAborted(outcome, options.signal);
    }

    /** Runs `tbdr render ...args`. */
    async render(args: readonly string[], options: RunOptions = {}): Promise<Rendering> {
        const outcome = await this.run(
            ["render", "-o", PICTURE_PATH, "--json", REPORT_FILE, ...wordsFrom(args)],
            options,
        );
        const json = outcome.files.get(REPORT_FILE);
        outcome.files.delete(REPORT_FILE);
        if (outcome.status !== 0) throw new CommandError(outcome);
        if (!json || !outcome.picture)
            throw new Error("render() gives the picture and the report; leave out -o, --json and --help");
        return {
            ...outcome,
            ...outcome.picture,
            report: JSON.parse(new TextDecoder().decode(json)) as Report,
        };
    }

    /** Frees the worker once the commands given so far have ended. A later command starts another. */
    close(): void {
        this.#queue = this.#queue.then(() => this.#endWorker());
    }

    #endWorker(): void {
        this.#worker?.end();
        this.#worker = undefined;
    }

    async #runNow(request: Omit<Request, "modules">, { signal, onProgress }: RunOptions): Promise<Outcome> {
        signal?.throwIfAborted();
        const modules = new Modules(this.build, (progress) => {
            if (!signal?.aborted) onProgress?.(progress);
        });
        for (let needed = modules.first(); ;) {
            const loaded = await unlessAborted(modules.add(needed), signal);
            const worker = (this.#worker ??= await startWorker<Request, Reply>("engine-worker.mjs"));
            try {
                const reply = await unlessAborted(worker.ask({ ...request, modules: loaded }), signal);
                if ("outcome" in reply) return reply.outcome;
                if ("crash" in reply) throw new Error(reply.crash);
                needed = reply.needs;
            } catch (error) {
                this.#endWorker();
                throw error;
            }
        }
    }
}

export const sharedEngine = new Engine();
