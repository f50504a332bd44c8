/* Finds the page's elements, and makes its downloads, pictures and tabs. */
import { make } from "../common/dom.ts";

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
    const found = document.getElementById(id);
    if (!found) throw new Error(`playground.html has no #${id}`);
    return found as Kind;
}

export function download(name: string, bytes: Uint8Array): void {
    const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Shows a file's bytes as a picture. If the browser cannot, the picture removes itself. */
export function imageOf(bytes: Uint8Array, alt: string): HTMLImageElement {
    const image = make("img", { alt, src: URL.createObjectURL(new Blob([bytes.slice()])) });
    image.onload = image.onerror = () => {
        URL.revokeObjectURL(image.src);
        if (!image.naturalWidth) image.remove();
    };
    return image;
}

/** Gives a list of tabs its arrow keys, Home and End. */
export function addTabKeys(list: HTMLElement): void {
    const tabs = (): HTMLElement[] => [...list.querySelectorAll<HTMLElement>("[role=tab]:not([hidden])")];
    list.onkeydown = (event) => {
        const at = tabs().indexOf(event.target as HTMLElement);
        const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs().length, Home: 0, End: -1 }[event.key];
        if (next === undefined || event.altKey) return;
        event.preventDefault();
        tabs().at(next)?.click();
        tabs().at(next)?.focus();
    };
}

export function selectTab(tab: HTMLElement, selected: boolean): void {
    tab.setAttribute("role", "tab");
    tab.setAttribute("aria-selected", String(selected));
    tab.tabIndex = selected ? 0 : -1;
}
