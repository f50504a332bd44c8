/* The control that stops a pass part of the way, or plays it from its first tile to its last. */
import { button, make } from "../common/dom.ts";
import { count } from "../common/numbers.ts";
import type { Redraw } from "./content.ts";
import type { Legend } from "./picture.ts";
import type { Settings } from "./settings.ts";

/** Each step is a whole frame's work, so a pass with many tiles takes several at a time. */
const MOST_STEPS = 40;
/** Where a step takes long to draw, play skips some, so as to last about this long. */
const PLAY_MS = 10_000;
const MOST_STEPS_AT_ONCE = 5;

export const describeStop = (stop: NonNullable<Legend["stop"]>): string =>
    `Pass "${stop.pass}" after ${count(stop.done)} of its ${count(stop.count)} ${stop.unit}.`;

export class SlowMotion {
    readonly #range = make("input", { type: "range", min: 0, max: MOST_STEPS, "aria-label": "Slow motion" });
    readonly #play = button("", () => this.#toggle());
    readonly #reading = make("span", { class: "tbdr-note" });
    readonly node = make("div", { class: "tbdr-slow" }, this.#play, this.#range, this.#reading);
    readonly #settings: Settings;
    readonly #redraw: Redraw;
    #steps = MOST_STEPS;
    #movedAt = 0;

    constructor(settings: Settings, redraw: Redraw) {
        this.#settings = settings;
        this.#redraw = redraw;
        this.#range.addEventListener("input", () =>
            this.#go(this.#range.valueAsNumber / this.#steps, undefined),
        );
    }

    #toggle(): void {
        const { stop, playing } = this.#settings;
        if (playing === "slow") this.#go(stop, undefined);
        else this.#go(stop < 1 ? stop : 0, "slow");
    }

    #go(stop: number, playing: Settings["playing"]): void {
        Object.assign(this.#settings, { stop, playing, overlay: undefined });
        this.#movedAt = performance.now();
        this.#redraw();
    }

    advance(): void {
        const due = Math.floor((this.#steps * (performance.now() - this.#movedAt)) / PLAY_MS);
        const step =
            Math.round(this.#settings.stop * this.#steps) + Math.min(Math.max(due, 1), MOST_STEPS_AT_ONCE);
        this.#movedAt = performance.now();
        this.#settings.stop = Math.min(step / this.#steps, 1);
        if (step >= this.#steps) this.#settings.playing = undefined;
    }

    showSettings(): void {
        this.#play.textContent = this.#settings.playing === "slow" ? "Pause" : "Play slowly";
        this.#range.max = String(this.#steps);
        this.#range.valueAsNumber = Math.round(this.#settings.stop * this.#steps);
    }

    showStop(stop: Legend["stop"]): void {
        if (stop) this.#steps = Math.max(Math.min(stop.count, MOST_STEPS), 1);
        this.#reading.textContent = stop ? describeStop(stop) : "The whole frame.";
        this.#range.setAttribute("aria-valuetext", this.#reading.textContent);
        this.showSettings();
    }
}
