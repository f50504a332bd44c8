/* Runs a figure's commands. All the figures of a page take turns in one worker. */
import { CommandError, Engine, type Outcome, type Progress, unlessAborted } from "../engine/engine.ts";
import { SiteFiles } from "./site_files.ts";

const MODULE_NAMES: Record<Progress["module"], string> = {
    small: "tbdr",
    full: "the rest of tbdr",
    glslang: "the shader compiler",
};

/** One drawing of one figure, which may take several commands. */
export interface Turn {
    signal: AbortSignal;
    theme: "light" | "dark";
    /** Throws if the figure has gone off screen, so that a command that has waited does not begin. */
    checkWanted: () => void;
    /** `totalBytes` is 0 if it is unknown. */
    onDownload: (name: string, loadedBytes: number, totalBytes: number) => void;
    onDraw: () => void;
}

const engine = new Engine();
let queue: Promise<unknown> = Promise.resolve();

export const textOf = (outcome: Outcome, file: string): string =>
    new TextDecoder().decode(outcome.files.get(file));

export const jsonOf = <Shape>(outcome: Outcome, file: string): Shape =>
    JSON.parse(textOf(outcome, file)) as Shape;

export class Runner {
    readonly site = new SiteFiles();
    readonly #timeoutSeconds: number;
    readonly #latest = new Map<string, { key: string; outcome: Outcome }>();

    constructor(timeoutSeconds: number) {
        this.#timeoutSeconds = timeoutSeconds;
    }

    /** Runs `tbdr ...args`, unless those were the last for this purpose. Throws unless its status is 0. */
    async run(purpose: string, args: string[], turn: Turn): Promise<Outcome> {
        const key = JSON.stringify(args);
        const latest = this.#latest.get(purpose);
        if (latest?.key === key) return latest.outcome;

        await unlessAborted(this.site.fetchNamed(turn.onDownload), turn.signal);
        let outcome: Outcome;
        do {
            const queued = queue.then(() => this.#runNow(args, turn));
            queue = queued.catch(() => undefined);
            outcome = await unlessAborted(queued, turn.signal);
        } while (await unlessAborted(this.site.supply(outcome, turn.onDownload), turn.signal));
        if (outcome.status !== 0) {
            this.site.forgetAbsent();
            throw new CommandError(outcome);
        }
        this.#latest.set(purpose, { key, outcome });
        return outcome;
    }

    /** The time limit is for the command alone: it leaves out the wait for a turn, and for a download. */
    async #runNow(args: string[], turn: Turn): Promise<Outcome> {
        turn.signal.throwIfAborted();
        turn.checkWanted();
        const limit = new AbortController();
        const abort = (): void => limit.abort(turn.signal.reason);
        const giveUp = (): void =>
            limit.abort(
                new Error(
                    `The drawing was stopped after ${this.#timeoutSeconds} s. ` +
                        "Look for a shader that never ends, or make the picture or the scene smaller.",
                ),
            );
        let timer = 0;
        const startClock = (): void => {
            turn.onDraw();
            timer = window.setTimeout(giveUp, 1000 * this.#timeoutSeconds);
        };
        const onProgress = ({ module, loadedBytes, totalBytes }: Progress): void => {
            clearTimeout(timer);
            if (loadedBytes < totalBytes) turn.onDownload(MODULE_NAMES[module], loadedBytes, totalBytes);
            else startClock();
        };
        turn.signal.addEventListener("abort", abort);
        startClock();
        try {
            return await engine.run(args, { files: this.site.files, signal: limit.signal, onProgress });
        } finally {
            clearTimeout(timer);
            turn.signal.removeEventListener("abort", abort);
        }
    }
}
