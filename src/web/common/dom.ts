/* Makes elements. Strings become text nodes, so no text from a file or an attribute can become markup. */

type Attributes = Record<string, string | number>;
export type Child = Node | string | false | undefined;

const isPresent = (child: Child): child is Node | string => child !== false && child !== undefined;

export function make<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    attributes: Attributes = {},
    ...children: Child[]
): HTMLElementTagNameMap[Tag] {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.append(...children.filter(isPresent));
    return element;
}

export function fill(element: Element, ...children: Child[]): void {
    element.replaceChildren(...children.filter(isPresent));
}

export function button(label: string, press: () => unknown, attributes: Attributes = {}): HTMLButtonElement {
    const element = make("button", { type: "button", ...attributes }, label);
    element.addEventListener("click", press);
    return element;
}

/** A row whose first cell is its heading. */
export function row(heading: Child, ...cells: Child[]): HTMLTableRowElement {
    const data = cells.map((cell) => make("td", {}, cell));
    return make("tr", {}, make("th", { scope: "row" }, heading), ...data);
}

export function table(name: string, headings: string[], rows: HTMLTableRowElement[]): HTMLTableElement {
    const head = make("tr", {}, ...headings.map((text) => make("th", { scope: "col" }, text)));
    return make("table", { class: `tbdr-${name}` }, make("thead", {}, head), make("tbody", {}, ...rows));
}

/** A box for what may not fit, which the keyboard can scroll. */
export function scroller(label: string, ...children: Child[]): HTMLElement {
    return make(
        "div",
        { class: "tbdr-scroll", tabindex: 0, role: "group", "aria-label": label },
        ...children,
    );
}

export function note(...children: Child[]): HTMLElement {
    return make("p", { class: "tbdr-note" }, ...children);
}

/** A page may choose its theme in any way, so this goes by the colour of its text. */
export function themeOf(element: Element): "light" | "dark" {
    const context = make("canvas", { width: 1, height: 1 }).getContext("2d", { willReadFrequently: true });
    if (!context) return "light";
    context.fillStyle = getComputedStyle(element).color;
    context.fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0] = context.getImageData(0, 0, 1, 1).data;
    return red + green + blue > 3 * 128 ? "dark" : "light";
}
