/* One of the program's SVG figures. As an image it can run nothing, and its words become its description. */
import { make, scroller } from "./dom.ts";

export class Chart {
    readonly #image = make("img", { alt: "" });
    readonly node: HTMLElement;

    constructor(label: string) {
        this.node = scroller(label, this.#image);
        this.node.classList.add("tbdr-chart");
    }

    show(svg: string): void {
        const words = new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text");
        this.#image.alt = [...words].map((text) => text.textContent).join("; ");
        this.#image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    }
}
