/* Runs any `tbdr` command on the project's files, as the handouts ask. It changes none of them. */
import { button, make } from "../common/dom.ts";
import { messageOf, wordsOf } from "../common/words.ts";
import type { Outcome } from "../engine/engine.ts";
import { byId, download, imageOf } from "./elements.ts";
import { Job, Stale } from "./job.ts";
import { baseName } from "./project.ts";
import type { Workspace } from "./workspace.ts";

function viewOf({ status, stdout, stderr, files }: Outcome): HTMLElement[] {
    const written = [...files].flatMap(([name, bytes]) => [
        ...(/\.png$/i.test(name) ? [imageOf(bytes, name)] : []),
        make(
            "p",
            {},
            button(`Download ${name}`, () => download(baseName(name), bytes)),
        ),
    ]);
    return [
        ...(stderr ? [make("p", { class: `message ${status ? "error" : "warning"}` }, stderr.trim())] : []),
        ...(stdout ? [make("pre", { tabindex: 0 }, stdout)] : []),
        ...written,
    ];
}

export class CommandPanel {
    readonly #job = new Job(byId("command-job"));
    readonly #input = byId<HTMLInputElement>("command-line");
    readonly #output = byId("command-output");
    readonly #workspace: Workspace;

    constructor(workspace: Workspace, onCommand: (line: string) => void) {
        this.#workspace = workspace;
        byId("command-form").onsubmit = (event) => {
            event.preventDefault();
            onCommand(this.#input.value);
        };
        workspace.listen((change) => {
            if (change !== "open") return;
            const { scene } = workspace.project;
            const quoted = scene.includes(" ") ? `"${scene}"` : scene;
            this.#job.cancel();
            this.#output.replaceChildren();
            this.#input.value = `tbdr compare ${quoted} --size 320x180 --vary arch=tbdr,tbr,imr`;
        });
    }

    async run(line: string): Promise<void> {
        const words = wordsOf(line);
        const args = words[0] === "tbdr" ? words.slice(1) : words;
        this.#input.value = line;
        this.#output.replaceChildren();
        try {
            const outcome = await this.#job.run("Running", this.#workspace.project.files, (engine, options) =>
                engine.run(args.length ? args : ["--help"], options),
            );
            this.#output.append(...viewOf(outcome));
        } catch (error) {
            if (error instanceof Stale) return;
            this.#output.append(make("p", { class: "message error" }, messageOf(error)));
        }
    }
}
