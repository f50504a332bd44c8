/* One run of the viewer, from the page's side. The page asks the worker for each update, so a slow frame holds
 * back no more than one, and a hidden tab rests. */
import { errorOf, unlessAborted } from "../engine/engine.ts";
import { chooseBuild, Modules } from "../engine/modules.ts";
import { startWorker, type Thread } from "../engine/threads.ts";
import { withShortPaths } from "../figure/site_files.ts";
import { mayHoldGlsl } from "./dropped.ts";
import type { Launch } from "./link.ts";
import type { Answer, Input, Size, Start, Update } from "./messages.ts";

const PATIENCE_MILLISECONDS = 4000;
const FRAME_MILLISECONDS = 16;

export interface Listener {
    /** `totalBytes` is 0 if it is unknown. */
    onDownload: (name: string, loadedBytes: number, totalBytes: number) => void;
    /** The errors, warnings and notices that the window has begun to show. */
    onLog: (text: string) => void;
    /** The worker has been at one update for a long time. */
    onSlow: () => void;
    onUpdate: (update: Update) => void;
}

export class Session {
    readonly #listener: Listener;
    readonly #modules: Modules;
    readonly #stopper = new AbortController();
    readonly #inputs: Input[] = [];
    #worker: Thread<Start | Input[], Answer> | undefined;
    #wake: (() => void) | undefined;

    constructor(listener: Listener) {
        this.#listener = listener;
        this.#modules = new Modules(chooseBuild(), ({ module, loadedBytes, totalBytes }) =>
            this.#onBytes(
                module === "glslang" ? "the shader compiler" : "the viewer",
                loadedBytes,
                totalBytes,
            ),
        );
    }

    /** Resolves when the user quits or stop() is called, and rejects with a message for the user. */
    async run(launch: Launch, size: Size): Promise<void> {
        try {
            this.#worker = await startWorker("viewer-worker.mjs");
            await this.#open(launch, size);
            for (;;) {
                const answer = await this.#ask(this.#inputs.splice(0));
                if (!("update" in answer)) throw new Error("tbdr stopped: the shader compiler is missing");
                if (answer.update.quit) return;
                if (answer.update.log) this.#listener.onLog(answer.update.log);
                this.#listener.onUpdate(answer.update);
                await this.#rest(answer.update.restSeconds);
            }
        } catch (error) {
            if (!this.#stopper.signal.aborted) throw error;
        } finally {
            this.#worker?.end();
        }
    }

    stop(): void {
        this.#stopper.abort();
    }

    /** Only the last of several resizes in a row is worth the work. */
    send(input: Input): void {
        if (input.kind === "resize" && this.#inputs.at(-1)?.kind === "resize") this.#inputs.pop();
        this.#inputs.push(input);
        this.#wake?.();
    }

    /** The running program cannot wait for the compiler, so that is fetched first. */
    async drop(files: Map<string, Uint8Array>, scene: string): Promise<void> {
        const glslang = mayHoldGlsl(scene) ? (await this.#modules.add("glslang")).glslang : undefined;
        this.send({ kind: "drop", files, scene, glslang });
    }

    readonly #onBytes: Listener["onDownload"] = (...progress) => {
        if (!this.#stopper.signal.aborted) this.#listener.onDownload(...progress);
    };

    /** Starts again for as long as the scene turns out to name more files that the site has. */
    async #open({ scene, options, site }: Launch, size: Size): Promise<void> {
        const wait = <T>(work: Promise<T>): Promise<T> => unlessAborted(work, this.#stopper.signal);
        await wait(site.fetchNamed(this.#onBytes));
        let modules = await wait(this.#modules.add("full"));
        for (const args = scene ? [...options, "--", scene] : options; ;) {
            const answer = await this.#ask({ args, files: site.files, modules, ...size });
            if ("needs" in answer) modules = await wait(this.#modules.add(answer.needs));
            if (!("outcome" in answer) || (await wait(site.supply(answer.outcome, this.#onBytes)))) continue;
            const { status, stdout, stderr } = answer.outcome;
            if (status === 0 && !stdout) return this.#listener.onLog(stderr);
            site.forgetAbsent();
            throw new Error(withShortPaths(errorOf(stderr)) || stdout);
        }
    }

    async #ask(question: Start | Input[]): Promise<Exclude<Answer, { crash: string }>> {
        if (!this.#worker) throw new Error("the viewer has not started");
        const timer = setTimeout(this.#listener.onSlow, PATIENCE_MILLISECONDS);
        const asked = unlessAborted(this.#worker.ask(question), this.#stopper.signal);
        const answer = await asked.finally(() => clearTimeout(timer));
        if ("crash" in answer) throw new Error(answer.crash);
        return answer;
    }

    /** Until the next update is due or an input comes, and then until the browser would show it. */
    async #rest(seconds: number): Promise<void> {
        const milliseconds = seconds * 1000 - FRAME_MILLISECONDS;
        if (milliseconds > 0 && this.#inputs.length === 0)
            await new Promise<void>((resolve) => setTimeout((this.#wake = resolve), milliseconds));
        if (seconds > 0 || document.hidden) await new Promise(requestAnimationFrame);
    }
}
