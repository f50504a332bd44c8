/* Shows a lab's README.md. It is always the program's own: no link or file can supply one. */
import { marked } from "marked";

import { button, make } from "../common/dom.ts";
import { imageOf } from "./elements.ts";
import { HANDOUT } from "./lab.ts";
import { type ProjectFiles, textOf } from "./project.ts";

const HERE =
    "Here the lab is set up for you, and your files are in the editor. " +
    "Result is the viewer and the bill, so predict before you open it. Press Run beside a command to run it.";

export function handoutOf(files: ProjectFiles, run: (command: string) => void): DocumentFragment {
    const markdown = textOf(files, HANDOUT).replace(/^## In C$[^]*/m, "");
    const { content } = Object.assign(make("template"), {
        innerHTML: marked.parse(markdown, { async: false }),
    });
    for (const image of content.querySelectorAll("img")) {
        const bytes = files.get(image.getAttribute("src") ?? "");
        image.replaceWith(bytes instanceof Uint8Array ? imageOf(bytes, image.alt) : image.alt);
    }
    for (const code of content.querySelectorAll("pre > code.language-sh")) {
        const rows = code.textContent
            .trim()
            .split("\n")
            .map((command) => {
                const runner = button("Run", () => run(command), { "aria-label": `Run ${command}` });
                return make("div", { class: "command" }, make("code", {}, command), runner);
            });
        code.parentElement?.replaceWith(...rows);
    }
    content.querySelector("h1")?.after(make("p", { class: "message" }, HERE));
    return content;
}
