/* The foot of a figure: progress, warnings and errors. */
import { button, fill, make } from "../common/dom.ts";
import { roundBytes } from "../common/numbers.ts";
import { withShortPaths } from "./site_files.ts";

export class Status {
    readonly #doing = make("span", {}, "Waiting");
    readonly #bar = make("progress");
    readonly #progress = make("label", { class: "tbdr-progress" }, this.#bar, this.#doing);
    readonly #warnings = make("div");
    readonly #error = make("p", { class: "tbdr-error", role: "alert" });
    readonly #mends = make("div", { class: "tbdr-controls" });
    readonly #spoken = make("p", { class: "tbdr-unseen", role: "status" });
    readonly #retry: HTMLElement;
    readonly #reset: HTMLElement;
    readonly node = make(
        "div",
        { class: "tbdr-status" },
        ...[this.#progress, this.#warnings, this.#error, this.#mends, this.#spoken],
    );

    constructor(retry: () => void, reset: () => void) {
        this.#retry = button("Try again", retry);
        this.#reset = button("Reset", reset);
    }

    get failed(): boolean {
        return this.#error.hasChildNodes();
    }

    showDownload(name: string, loadedBytes: number, totalBytes: number): void {
        const known = loadedBytes <= totalBytes && totalBytes > 0;
        const amount = known ? `${Math.floor((100 * loadedBytes) / totalBytes)}%` : roundBytes(loadedBytes);
        this.#showProgress(`Loading ${name}: ${amount}`);
        if (known) this.#bar.value = loadedBytes / totalBytes;
    }

    showDrawing(): void {
        this.#showProgress("Drawing");
    }

    showDone(warnings: string[], spoken: string): void {
        const lines = warnings.map((text) => make("p", { class: "tbdr-warning" }, withShortPaths(text)));
        fill(this.#warnings, ...lines);
        fill(this.#error);
        fill(this.#mends);
        this.#progress.hidden = true;
        this.#spoken.textContent = spoken;
    }

    showError(message: string, canReset: boolean): void {
        this.showDone([], "");
        fill(this.#error, withShortPaths(message));
        fill(this.#mends, this.#retry, canReset && this.#reset);
    }

    #showProgress(text: string): void {
        this.#progress.hidden = false;
        this.#doing.textContent = text;
        this.#bar.removeAttribute("value");
    }
}
