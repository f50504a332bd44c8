/* A frame's picture, with the legend of its overlay and a mark on the chosen pixel. */
import { fill, make, note } from "../common/dom.ts";
import type { Picture } from "../engine/engine.ts";
import type { Dram } from "../engine/report.ts";
import type { Pair } from "./attributes.ts";

/** What `tbdr render --legend-json` writes. */
export interface Legend {
    overlay: {
        title: string;
        summary: string;
        unit: string;
        entries: { label: string; color: string }[];
    } | null;
    stop: { pass: string; unit: string; done: number; count: number; dram: Dram } | null;
}

const ARROWS: Record<string, Pair> = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, -1],
    ArrowDown: [0, 1],
};

/** A picture below this width is enlarged so much that its pixels should show as squares. */
export const COARSE_WIDTH = 256;

export class PictureView {
    readonly #canvas = make("canvas", { role: "img" });
    readonly #mark = make("span", { class: "tbdr-mark", hidden: "" });
    readonly #frame = make("div", { class: "tbdr-frame" }, this.#canvas, this.#mark);
    readonly #legend = make("div", { class: "tbdr-legend" });
    readonly node = make("div", { class: "tbdr-picture" }, this.#frame, this.#legend);
    readonly #size: Pair;
    #pixel: Pair | undefined;

    constructor(size: Pair, description: string) {
        this.#size = size;
        [this.#canvas.width, this.#canvas.height] = size;
        this.#canvas.setAttribute("aria-label", description);
        /* A tall picture must still fit the window. */
        this.#frame.style.maxWidth = `max(${(80 * size[0]) / size[1]}vh, 2em)`;
    }

    show({ pixels, width, height }: Picture, { overlay }: Legend): void {
        Object.assign(this.#canvas, { width, height });
        this.#canvas.classList.toggle("tbdr-coarse", width < COARSE_WIDTH);
        this.#canvas.getContext("2d")?.putImageData(new ImageData(pixels, width, height), 0, 0);
        const entries = overlay?.entries.map(({ label, color }) => {
            const swatch = make("span");
            swatch.style.background = color;
            return make("li", {}, swatch, label);
        });
        fill(
            this.#legend,
            !!overlay?.unit && note(overlay.unit),
            !!entries?.length && make("ul", { "aria-label": "Legend" }, ...entries),
            !!overlay && note(`${overlay.title}: ${overlay.summary}.`),
        );
    }

    mark(pixel: Pair | undefined): void {
        this.#pixel = pixel;
        this.#mark.hidden = !pixel?.every((at, axis) => at >= 0 && at < (this.#size[axis] ?? 0));
        if (!pixel) return;
        this.#mark.style.left = `${(100 * (pixel[0] + 0.5)) / this.#size[0]}%`;
        this.#mark.style.top = `${(100 * (pixel[1] + 0.5)) / this.#size[1]}%`;
    }

    /** Lets the reader choose a pixel: by a click, or by the arrow keys, which go 16 at a time with Shift. */
    letPick(onPick: (pixel: Pair) => void): void {
        const [width, height] = this.#size;
        const within = (value: number, end: number): number =>
            Math.min(Math.max(Math.floor(value), 0), end - 1);
        const pick = (x: number, y: number): void => onPick([within(x, width), within(y, height)]);
        this.#canvas.tabIndex = 0;
        this.#canvas.title = "Click a pixel, or move with the arrow keys";
        this.#canvas.addEventListener("click", ({ clientX, clientY }) => {
            const box = this.#canvas.getBoundingClientRect();
            pick(((clientX - box.left) * width) / box.width, ((clientY - box.top) * height) / box.height);
        });
        this.#canvas.addEventListener("keydown", (event) => {
            const arrow = ARROWS[event.key];
            if (!arrow || event.altKey || event.ctrlKey || event.metaKey) return;
            event.preventDefault();
            const [x, y] = this.#pixel ?? [width / 2, height / 2];
            const stride = event.shiftKey ? 16 : 1;
            pick(x + stride * arrow[0], y + stride * arrow[1]);
        });
    }
}
