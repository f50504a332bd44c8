/* Runs commands in a worker of its own, one at a time, under a line that shows progress and can stop them. */
import { button, make } from "../common/dom.ts";
import { Engine, type Progress, type RunOptions } from "../engine/engine.ts";
import type { ProjectFiles } from "./project.ts";

/** The work was given up for newer work, so there is nothing to tell. */
export class Stale extends Error {}

/** The user or the time limit stopped the work. */
export class Stopped extends Error {}

export type Work<Result> = (engine: Engine, options: RunOptions) => Promise<Result>;

export class Job {
    readonly #engine = new Engine();
    readonly #text = make("span");
    readonly #bar = make("progress", { hidden: "", "aria-label": "Download" });
    readonly #line: HTMLElement;
    #running: AbortController | undefined;

    constructor(line: HTMLElement) {
        const stop = button("Stop", () => this.#running?.abort(new Stopped("Stopped.")));
        line.append(this.#text, this.#bar, stop);
        line.classList.add("job");
        this.#line = line;
    }

    cancel(): void {
        this.#running?.abort(new Stale());
    }

    /** Abandons any earlier work. Downloads do not count towards the limit. */
    async run<Result>(label: string, files: ProjectFiles, work: Work<Result>, seconds = 0): Promise<Result> {
        this.cancel();
        const running = (this.#running = new AbortController());
        const tooLong = `Stopped after ${seconds} seconds. Look for a long loop, or draw a smaller picture.`;
        let timer: number | undefined;
        const onProgress = (progress?: Progress): void => {
            const loading = progress && progress.loadedBytes < progress.totalBytes ? progress : undefined;
            this.#show(label, loading);
            clearTimeout(timer);
            if (seconds && !loading)
                timer = window.setTimeout(() => running.abort(new Stopped(tooLong)), seconds * 1000);
        };
        onProgress();
        try {
            return await work(this.#engine, { files, signal: running.signal, onProgress });
        } finally {
            clearTimeout(timer);
            if (this.#running === running) this.#line.classList.remove("busy");
        }
    }

    #show(label: string, loading: Progress | undefined): void {
        const what = loading?.module === "glslang" ? "the GLSL compiler" : "tbdr";
        this.#text.textContent = loading ? `Loading ${what}…` : `${label}…`;
        this.#bar.hidden = !loading;
        if (loading) this.#bar.value = loading.loadedBytes / loading.totalBytes;
        this.#line.classList.add("busy");
    }
}
