/* One run of the viewer, from the page's side. The page asks the worker for each update, so a slow frame holds
 * back no more than one, and a hidden tab rests. */
import { unlessAborted } from "../engine/engine.ts";
import { chooseBuild, Modules, type Progress } from "../engine/modules.ts";
import { startWorker, type Thread } from "../engine/threads.ts";
import { mayHoldGlsl } from "./dropped.ts";
import { fetchFromSite, type Launch } from "./link.ts";
import type { Answer, Input, Size, Start, Update } from "./messages.ts";

const PATIENCE_MILLISECONDS = 4000;
const FRAME_MILLISECONDS = 16;

export interface Listener {
    onProgress: (progress: Progress) => void;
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
        this.#modules = new Modules(chooseBuild(), (progress) => {
            if (!this.#stopper.signal.aborted) listener.onProgress(progress);
        });
    }

    /** Resolves when the user quits or stop() is called, and rejects with a message for the user. */
    async run(launch: Launch, size: Size): Promise<void> {
        try {
            this.#worker = await startWorker("viewer-worker.mjs");
            for (let update = await this.#open(launch, size); !update.quit;) {
                this.#listener.onUpdate(update);
                await this.#rest(update.restSeconds);
                const answer = await this.#ask(this.#inputs.splice(0));
                if (!("update" in answer)) throw new Error("crash" in answer ? answer.crash : "tbdr stopped");
                update = answer.update;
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

    /** Starts again for as long as the scene turns out to name more files that the site has. */
    async #open({ scene, options, files, linked }: Launch, size: Size): Promise<Update> {
        const { signal } = this.#stopper;
        let modules = await unlessAborted(this.#modules.add("full"), signal);
        if (mayHoldGlsl(scene)) modules = await unlessAborted(this.#modules.add("glslang"), signal);
        const tried = new Set<string>();
        const fetchAny = async (paths: string[]): Promise<boolean> => {
            const count = files.size;
            for (const path of linked ? paths.filter((name) => !tried.has(name)) : []) {
                tried.add(path);
                const bytes = await fetchFromSite(path, signal);
                if (bytes) files.set(path, bytes);
            }
            return files.size > count;
        };
        await fetchAny([scene]);
        if (linked && !files.has(scene)) throw new Error(`This site has no file /${scene}.`);
        for (const args = scene ? [...options, "--", scene] : options; ;) {
            const answer = await this.#ask({ args, files, modules, ...size });
            if ("crash" in answer) throw new Error(answer.crash);
            if ("needs" in answer) modules = await unlessAborted(this.#modules.add(answer.needs), signal);
            else if (await fetchAny("update" in answer ? answer.update.missing : answer.missing)) continue;
            else if ("refusal" in answer) throw new Error(answer.refusal);
            else return answer.update;
        }
    }

    async #ask(question: Start | Input[]): Promise<Answer> {
        const timer = setTimeout(this.#listener.onSlow, PATIENCE_MILLISECONDS);
        if (!this.#worker) throw new Error("the viewer has not started");
        return unlessAborted(this.#worker.ask(question), this.#stopper.signal).finally(() =>
            clearTimeout(timer),
        );
    }

    /** Until the next update is due or an input comes, and then until the browser would show it. */
    async #rest(seconds: number): Promise<void> {
        const milliseconds = seconds * 1000 - FRAME_MILLISECONDS;
        if (milliseconds > 0 && this.#inputs.length === 0)
            await new Promise<void>((resolve) => setTimeout((this.#wake = resolve), milliseconds));
        if (seconds > 0 || document.hidden) await new Promise(requestAnimationFrame);
    }
}
