/* The ways into a project: the Open dialog, the address, and files from the user's computer. */
import { button, make } from "../common/dom.ts";
import { projectIn, unpack } from "./archive.ts";
import { type Entry, fetchExample, findEntry, getCatalog } from "./catalog.ts";
import { byId } from "./elements.ts";
import { Job, Stale } from "./job.ts";
import { handOut, labOf, withOwnFiles } from "./lab.ts";
import { decodeProject } from "./link.ts";
import {
    checkAmount,
    type Contents,
    gatherFiles,
    type Lab,
    type Project,
    type ProjectFiles,
} from "./project.ts";
import { ask, attempt } from "./prompts.ts";
import { listSaved, readSaved, removeSaved, type SavedProject } from "./store.ts";
import { contentsOf } from "./text.ts";
import type { Workspace } from "./workspace.ts";

const FIRST_EXAMPLE = "toy";

const isArchive = (file: File): boolean => /\.zip$/i.test(file.name);

async function bytesOf(file: File): Promise<Uint8Array> {
    const buffer = await file.arrayBuffer().catch(() => {
        throw new Error(`${file.name} could not be read. If it is a folder, give its files, or a ZIP of it.`);
    });
    return new Uint8Array(buffer);
}

export class Opener {
    readonly #dialog = byId<HTMLDialogElement>("open-dialog");
    readonly #job = new Job(byId("open-job"));
    readonly #workspace: Workspace;
    readonly #addFiles: (files: ProjectFiles) => Promise<void>;

    constructor(workspace: Workspace, addFiles: (files: ProjectFiles) => Promise<void>) {
        this.#workspace = workspace;
        this.#addFiles = addFiles;
        byId("open").onclick = () => attempt(() => this.#showDialog());
        addEventListener("hashchange", () => void attempt(() => this.#followAddress()));

        const picker = byId<HTMLInputElement>("file-picker");
        byId("add-files").onclick = byId("open-files").onclick = () => picker.click();
        picker.onchange = () => {
            const files = [...(picker.files ?? [])];
            picker.value = "";
            this.#dialog.close();
            void attempt(() => this.#openFiles(files));
        };
        addEventListener("dragover", (event) => {
            if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
        });
        addEventListener("drop", (event) => {
            const files = [...(event.dataTransfer?.files ?? [])];
            if (!files.length) return;
            event.preventDefault();
            this.#dialog.close();
            void attempt(() => this.#openFiles(files));
        });
    }

    /** Opens what the address names. Failing that, this tab's work, or the latest, or an example. */
    async start(): Promise<void> {
        try {
            await this.#followAddress();
        } finally {
            if (!this.#workspace.project.files.size && !history.state) await this.#openUsual();
        }
    }

    async #openUsual(): Promise<void> {
        const [latest] = listSaved();
        await (latest ? this.#workspace.openSaved(latest) : this.#openExample(FIRST_EXAMPLE));
    }

    async #followAddress(): Promise<void> {
        const [, kind, value = ""] = /^#(share|example|lab)=(.*)/.exec(location.hash) ?? [];
        const own = readSaved((history.state as { id?: string } | null)?.id ?? "");
        if (kind === "share") await this.#workspace.openNew(await decodeProject(value), `share=${value}`);
        else if (kind === "example") await this.#openExample(value);
        else if (kind === "lab") await this.#enterLab(await findEntry("labs", value));
        else if (own && own.id !== this.#workspace.id) await this.#workspace.openSaved(own);
        else if (!own) history.replaceState(null, "");
    }

    async #openExample(name: string): Promise<void> {
        const entry = await findEntry("examples", name);
        await this.#workspace.openNew(await fetchExample(entry), `example=${entry.name}`);
    }

    #handOut(lab: Lab): Promise<Project> {
        return this.#job.run("Fetching the lab", new Map(), (...run) => handOut(lab, ...run));
    }

    /** A student who has begun this lab here goes on with it. */
    async #enterLab({ name, title }: Entry): Promise<void> {
        const accept = async (student: string): Promise<void> => {
            const begun = listSaved().find(
                ({ lab }) => lab?.name === name && lab.student.toLowerCase() === student.toLowerCase(),
            );
            chosen = begun ?? (await this.#handOut({ name, student }));
        };
        let chosen: Project | SavedProject | undefined;
        const text =
            `${title}: give the name or id that you are graded by, exactly as your lecturer has it. ` +
            "It makes the answer sheet your own. Leave it empty to practise.";
        const value = listSaved().find(({ lab }) => lab?.student)?.lab?.student ?? "";
        byId("question-error").after(byId("open-job"));
        const agreed = await ask({ text, verb: "Open the lab", value, accept });
        this.#job.cancel();
        byId("notice").after(byId("open-job"));
        if (!agreed || !chosen) return;
        await ("id" in chosen ? this.#workspace.openSaved(chosen) : this.#workspace.openNew(chosen));
    }

    /** An archive, or a lab's submission, is a project of its own. Other files join the open one. */
    async #openFiles(given: File[]): Promise<void> {
        checkAmount(
            given.length,
            given.reduce((sum, file) => sum + file.size, 0),
        );
        const archive = given.find(isArchive);
        if (archive && given.length > 1)
            throw new Error(`Open ${archive.name} by itself: it is a whole project.`);
        const read = async (file: File): Promise<[string, Contents]> => [
            file.name,
            contentsOf(file.name, await bytesOf(file)),
        ];
        const files = archive
            ? unpack(archive.name, await bytesOf(archive))
            : gatherFiles(await Promise.all(given.map(read)));
        const lab = labOf(files);
        try {
            if (lab) await this.#workspace.openNew(withOwnFiles(await this.#handOut(lab), files));
            else if (archive) await this.#workspace.openNew(projectIn(archive.name, files));
            else await this.#addFiles(files);
        } catch (error) {
            if (!(error instanceof Stale)) throw error;
        }
    }

    #choice(title: string, detail: string, open: () => Promise<void>): HTMLElement {
        const choice = button("", () => (this.#dialog.close(), attempt(open)), { class: "choice" });
        choice.append(make("strong", {}, title), make("span", { class: "muted" }, detail));
        return make("li", {}, choice);
    }

    #showSaved(): void {
        const rows = listSaved().map((saved) => {
            const when = new Date(saved.savedAt).toLocaleString("en-GB", {
                dateStyle: "medium",
                timeStyle: "short",
            });
            const title = saved.title || "Untitled";
            const row = this.#choice(title, when, () =>
                this.#workspace.openSaved(readSaved(saved.id) ?? saved),
            );
            const remove = (): unknown => attempt(() => this.#remove(saved));
            row.append(button("Delete", remove, { "aria-label": `Delete ${title}` }));
            return row;
        });
        byId("saved-list").replaceChildren(...rows);
        byId("saved-section").hidden = !rows.length;
    }

    async #remove({ id, title }: SavedProject): Promise<void> {
        const text = `Delete "${title}" and all its files? This cannot be undone.`;
        if (!(await ask({ text, verb: "Delete" }))) return;
        await removeSaved(id);
        await (id === this.#workspace.id ? this.#openUsual() : this.#workspace.saveIfFailed());
        this.#showSaved();
    }

    async #showDialog(): Promise<void> {
        this.#showSaved();
        this.#dialog.showModal();
        const { examples, labs } = await getCatalog();
        const choicesOf = (entries: Entry[], open: (entry: Entry) => Promise<void>): HTMLElement[] =>
            entries.map((entry) => this.#choice(entry.title, entry.summary, () => open(entry)));
        byId("example-list").replaceChildren(...choicesOf(examples, ({ name }) => this.#openExample(name)));
        byId("lab-list").replaceChildren(...choicesOf(labs, (entry) => this.#enterLab(entry)));
    }
}
