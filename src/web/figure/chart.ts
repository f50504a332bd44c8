/* One of the program's SVG figures. As an image it can run nothing, and its words become its description. */
import { button, make, scroller } from "../common/dom.ts";

export class Chart {
    readonly #image = make("img", { alt: "" });
    readonly #enlarge = button("Enlarge", () => {
        this.#enlarge.setAttribute("aria-pressed", String(this.node.classList.toggle("tbdr-enlarged")));
    });
    readonly node = make("div", { class: "tbdr-chart" });

    constructor(label: string) {
        this.#enlarge.setAttribute("aria-pressed", "false");
        this.node.append(scroller(label, this.#image), this.#enlarge);
    }

    show(svg: string): void {
        const words = new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text");
        this.#image.alt = [...words].map((text) => text.textContent).join("; ");
        this.#image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    }
}
