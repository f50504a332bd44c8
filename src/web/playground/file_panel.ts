/* The project's files in tabs, over the editor: showing, adding, renaming and deleting them. */
import { button, make } from "../common/dom.ts";
import { plural } from "../common/numbers.ts";
import { Editor } from "./editor.ts";
import { addTabKeys, byId, imageOf, selectTab } from "./elements.ts";
import { ANSWERS, belongsToLab, isHandout } from "./lab.ts";
import { mentionsIn, type Place } from "./places.ts";
import {
    checkAmount,
    checkName,
    gatherFiles,
    isFrameFile,
    isPicture,
    type Project,
    type ProjectFiles,
    scenesAmong,
    textOf,
} from "./project.ts";
import { ask, notify } from "./prompts.ts";
import { MAX_TEXT_BYTES } from "./text.ts";
import type { Workspace } from "./workspace.ts";

/** Gives a Shadertoy shader a picture as its first free channel, and says so. */
function bindChannel({ files, scene, settings }: Project, picture: string): string[] {
    const free = [0, 1, 2, 3].find((channel) => !settings.options.includes(`channel${channel}=`));
    if (free === undefined || !/\bmainImage\b/.test(textOf(files, scene))) return [];
    settings.options = `${settings.options} --set channel${free}="${picture}"`.trim();
    return [`${picture} is iChannel${free}.`];
}

/** Makes a picture's channel follow its file. With no new name, it frees the channel. */
function rebindChannel({ settings }: Project, picture: string, renamed?: string): void {
    settings.options = settings.options
        .replace(/(--set channel\d=)"([^"]*)"/g, (whole, option: string, name: string) =>
            name !== picture ? whole : renamed ? `${option}"${renamed}"` : "",
        )
        .trim();
}

function keepAScene(project: Project): void {
    if (!project.lab && !project.files.has(project.scene))
        project.scene = scenesAmong(project.files)[0] ?? "";
}

export class FilePanel {
    readonly editor = new Editor((name, text) =>
        this.#workspace.change("text", (project) => {
            project.files.set(name, text);
            keepAScene(project);
        }),
    );
    readonly #workspace: Workspace;
    #tabs = new Map<string, HTMLElement>();
    #shown = "";

    constructor(workspace: Workspace) {
        this.#workspace = workspace;
        addTabKeys(byId("file-tabs"));
        byId("new-file").onclick = () => this.#create();
        byId("rename-file").onclick = () => this.#rename(this.#shown);
        byId("delete-file").onclick = () => this.#delete(this.#shown);
        let id = "";
        workspace.listen((change) => {
            if (change === "open") this.editor.setFiles(new Map(), () => false);
            if (change === "open" && id !== workspace.id) this.#shown = "";
            if (change === "open" || change === "files") this.#rebuild();
            id = workspace.id;
        });
    }

    goTo({ file, line }: Place): void {
        if (!this.#workspace.project.files.has(file)) return;
        this.#show(file);
        this.editor.goToLine(line);
    }

    /** A message may name several lines, from the frame file's inwards. The last is the one at fault. */
    markProblems(messages: string[], severity: "error" | "warning"): void {
        const problems = messages.flatMap((whole) => {
            const [message = ""] = whole.split("\n");
            const mentions = mentionsIn(message, this.#workspace.project.files);
            return mentions.slice(-1).map(({ file, line }) => ({ file, line, severity, message }));
        });
        this.editor.setProblems(problems);
        for (const [name, tab] of this.#tabs)
            tab.classList.toggle(
                "faulty",
                severity === "error" && problems.some(({ file }) => file === name),
            );
    }

    /** Asks before it replaces a file. */
    async add(offered: ProjectFiles): Promise<void> {
        const { files, lab } = this.#workspace.project;
        const added = new Map([...offered].filter(([name]) => !this.#isLabs(name)));
        const left = [...offered.keys()].filter((name) => !added.has(name));
        const notes = left.length ? [`The lab keeps its own ${left.join(", ")}.`] : [];
        const replaced = [...added.keys()].filter((name) => files.has(name));
        const text = `Replace ${replaced.join(", ")}? This project's version will be lost.`;
        gatherFiles([...new Map([...files, ...added])]);
        if (replaced.length && !(await ask({ text, verb: "Replace" }))) return;
        const [scene] = scenesAmong(added);
        this.#shown = scene ?? [...added.keys()].find((name) => !isPicture(name)) ?? this.#shown;
        this.#workspace.change("files", (project) => {
            for (const [name, contents] of added) project.files.set(name, contents);
            if (scene && !lab && (isFrameFile(scene) || !isFrameFile(project.scene))) project.scene = scene;
            for (const name of added.keys())
                if (isPicture(name) && !replaced.includes(name)) notes.push(...bindChannel(project, name));
        });
        if (notes.length) notify(notes.join(" "), left.length ? "warning" : "success");
    }

    #isLabs(name: string): boolean {
        return Boolean(this.#workspace.project.lab) && belongsToLab(name);
    }

    #rebuild(): void {
        const { files, scene, lab } = this.#workspace.project;
        const rank = (name: string): number =>
            name === scene ? 0 : this.#isLabs(name) ? 3 : lab && name === ANSWERS ? 2 : 1;
        const names = [...files.keys()]
            .filter((name) => !lab || !isHandout(name))
            .sort((a, b) => rank(a) - rank(b));
        this.#tabs = new Map(
            names.map((name) => [
                name,
                button(name, () => this.#show(name), this.#isLabs(name) ? { class: "given" } : {}),
            ]),
        );
        byId("file-tabs").replaceChildren(...this.#tabs.values());
        const texts = [...files].filter((entry): entry is [string, string] => typeof entry[1] === "string");
        this.editor.setFiles(new Map(texts), (name) => this.#isLabs(name));
        this.#show(names.includes(this.#shown) ? this.#shown : (names[0] ?? ""));
    }

    #show(name: string): void {
        const { files, scene, lab } = this.#workspace.project;
        const contents = files.get(name);
        const fixed =
            contents === undefined || this.#isLabs(name) || (lab && [scene, ANSWERS].includes(name));
        this.#shown = name;
        for (const [other, tab] of this.#tabs) selectTab(tab, other === name);
        const tab = this.#tabs.get(name);
        if (tab) byId("file-tabs").scrollLeft = tab.offsetLeft - 2 * tab.offsetHeight;
        for (const id of ["rename-file", "delete-file"])
            byId<HTMLButtonElement>(id).disabled = Boolean(fixed);
        byId("read-only").hidden = !this.#isLabs(name);
        byId("binary").hidden = typeof contents === "string";
        byId("binary").replaceChildren(...(contents instanceof Uint8Array ? describe(name, contents) : []));
        this.editor.show(name);
    }

    #checkNewName(name: string, replacing?: string): void {
        const others = [...this.#workspace.project.files.keys()].filter((other) => other !== replacing);
        checkName(name, others);
        checkAmount(others.length + 1, 0);
        if (this.#isLabs(name))
            throw new Error("Names that begin with lab. or lab_ are kept for the lab's files.");
    }

    async #create(): Promise<void> {
        const accept = (name: string): void => {
            this.#checkNewName(name);
            this.#shown = name;
            this.#workspace.change("files", (project) => project.files.set(name, ""));
        };
        const text = "Name the new file. It may end in .frag, .vert, .comp, .glsl or .ini.";
        if (await ask({ text, verb: "Create", value: "", accept })) this.editor.goToLine(1);
    }

    async #rename(old: string): Promise<void> {
        const accept = (name: string): void => {
            this.#checkNewName(name, old);
            this.#shown = name;
            this.#workspace.change("files", (project) => {
                project.files = new Map(
                    [...project.files].map(([at, file]) => [at === old ? name : at, file]),
                );
                if (project.scene === old) project.scene = name;
                rebindChannel(project, old, name);
            });
        };
        await ask({ text: `Rename ${old} to:`, verb: "Rename", value: old, accept });
    }

    async #delete(name: string): Promise<void> {
        if (!(await ask({ text: `Delete ${name}? This cannot be undone.`, verb: "Delete" }))) return;
        this.#workspace.change("files", (project) => {
            project.files.delete(name);
            rebindChannel(project, name);
            keepAScene(project);
        });
    }
}

function describe(name: string, bytes: Uint8Array): HTMLElement[] {
    const size = `${name} has ${plural(bytes.length, "byte")}.`;
    const limit = `The editor opens shaders and other text, up to ${MAX_TEXT_BYTES / 2 ** 20} MiB.`;
    const note = make("p", { class: "muted" }, isPicture(name) ? size : `${size} ${limit}`);
    return isPicture(name) ? [imageOf(bytes, name), note] : [note];
}
