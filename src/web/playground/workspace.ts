/* The project that this tab has open. Every change is saved at once, and told to the panels. */
import { byId } from "./elements.ts";
import { newProject, type Project } from "./project.ts";
import { ask, clearNotice, notify } from "./prompts.ts";
import { readSaved, type SavedProject, Slot } from "./store.ts";

/** `open` is another project, `text` an edit in the editor, and `files` any other change to them. */
export type Change = "open" | "text" | "files" | "settings" | "title";

const NOT_SAVED =
    "Your work is not being saved, because this browser's storage is full or turned off. " +
    "Download it before you leave, or delete other projects under Open.";

const STATES = { untouched: "", saving: "Saving…", saved: "Saved in this browser", failed: "Not saved" };

export class Workspace {
    #project = newProject("", new Map());
    #slot = new Slot();
    #state: keyof typeof STATES = "untouched";
    #saves = 0;
    readonly #listeners: ((change: Change) => void)[] = [];

    constructor() {
        addEventListener("beforeunload", (event) => {
            if (this.#state === "saving" || this.#state === "failed") event.preventDefault();
        });
        addEventListener("focus", () => void this.#catchUp());
    }

    get project(): Readonly<Project> {
        return this.#project;
    }

    get id(): string {
        return this.#slot.id;
    }

    listen(listener: (change: Change) => void): void {
        this.#listeners.push(listener);
    }

    change(change: Exclude<Change, "open">, edit: (project: Project) => unknown): void {
        edit(this.#project);
        void this.#save();
        for (const listener of this.#listeners) listener(change);
    }

    /** Opens a project in a slot of its own, so that it replaces no saved work. One that came from
     * `fragment` can be had from there again, and is not saved until it is changed. */
    async openNew(project: Project, fragment?: string): Promise<void> {
        if (!(await this.#mayLeave())) return;
        this.#open(project, new Slot(), "untouched");
        if (fragment === undefined) await this.#save();
        else history.replaceState(null, "", `#${fragment}`);
    }

    async openSaved(saved: SavedProject): Promise<void> {
        if (!(await this.#mayLeave())) return;
        const { slot, project, lost } = await Slot.load(saved);
        this.#open(project, slot, "saved");
        this.#remember();
        if (lost.length) notify(`This browser no longer has ${lost.join(", ")}. Add the files again.`);
    }

    /** For when room has been made. */
    async saveIfFailed(): Promise<void> {
        if (this.#state === "failed") await this.#save();
    }

    #open(project: Project, slot: Slot, state: keyof typeof STATES): void {
        this.#project = project;
        this.#slot = slot;
        this.#saves++;
        this.#setState(state);
        clearNotice();
        for (const listener of this.#listeners) listener("open");
    }

    async #mayLeave(): Promise<boolean> {
        const text = `"${this.#project.title}" is not saved. Leave it, and lose your changes?`;
        return this.#state !== "failed" || ask({ text, verb: "Leave it" });
    }

    /** A reload comes back to this project, and the address no longer claims to hold it. */
    #remember(): void {
        const shown = history.state as { id?: string } | null;
        if (shown?.id !== this.id) history.replaceState({ id: this.id }, "", location.href.split("#")[0]);
    }

    #setState(state: keyof typeof STATES): void {
        if (state === "failed" && this.#state !== state) notify(NOT_SAVED, "error");
        this.#state = state;
        byId("saved").textContent = STATES[state];
    }

    async #save(): Promise<void> {
        if (this.#slot.overtaken) this.#branchOff();
        const save = ++this.#saves;
        if (this.#state !== "failed") this.#setState("saving");
        const saving = this.#slot.save(this.#project);
        if (this.#slot.used) this.#remember();
        const saved = await saving.then(
            () => true,
            () => false,
        );
        if (save !== this.#saves) return;
        if (saved && this.#state === "failed") clearNotice();
        this.#setState(saved ? "saved" : "failed");
    }

    #branchOff(): void {
        if (readSaved(this.id)) {
            notify(
                "Another tab has changed this project, so this one goes on as a copy. Both are under Open.",
            );
            this.#project.title += " (copy)";
            for (const listener of this.#listeners) listener("title");
        }
        this.#slot = new Slot();
    }

    /** Takes up what another tab has saved meanwhile, unless the user types here first. */
    async #catchUp(): Promise<void> {
        const saved = readSaved(this.id);
        if (this.#state !== "saved" || !saved || !this.#slot.overtaken) return;
        const saves = this.#saves;
        const { slot, project, lost } = await Slot.load(saved);
        if (saves === this.#saves && !lost.length) this.#open(project, slot, "saved");
    }
}
