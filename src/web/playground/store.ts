/* Keeps projects in the browser. Text goes to localStorage, which has it at once, so that a reload just
 * after a keystroke loses nothing. That holds only a few MB, so pictures and models go to IndexedDB. */
import { createStore, delMany, get, setMany } from "idb-keyval";

import type { Project, ProjectFiles } from "./project.ts";

const PREFIX = "tbdr-project:";
const binaries = createStore("tbdr-playground", "files");

export interface SavedProject extends Omit<Project, "files"> {
    id: string;
    /** Differs after each save, which is how a tab learns that another has saved. */
    revision: string;
    savedAt: number;
    files: ({ name: string; text: string } | { name: string; key: string })[];
}

const randomId = (): string => crypto.getRandomValues(new BigUint64Array(1)).join("");

export function readSaved(id: string): SavedProject | undefined {
    try {
        return (JSON.parse(localStorage.getItem(PREFIX + id) ?? "null") as SavedProject | null) ?? undefined;
    } catch {
        return undefined;
    }
}

/** The latest first. There are none if the browser forbids storage, which the first save will report. */
export function listSaved(): SavedProject[] {
    try {
        return Object.keys(localStorage)
            .filter((key) => key.startsWith(PREFIX))
            .flatMap((key) => readSaved(key.slice(PREFIX.length)) ?? [])
            .sort((a, b) => b.savedAt - a.savedAt);
    } catch {
        return [];
    }
}

export async function removeSaved(id: string): Promise<void> {
    const keys = readSaved(id)?.files.flatMap((file) => ("key" in file ? file.key : [])) ?? [];
    localStorage.removeItem(PREFIX + id);
    if (keys.length) await delMany(keys, binaries);
}

/** Where one tab saves one project. */
export class Slot {
    #revision: string | undefined;
    #keys = new Map<Uint8Array, string>();
    #writing: Promise<unknown> = Promise.resolve();

    constructor(readonly id = randomId()) {}

    /** Whether another tab has saved or removed the project since this one read or wrote it. */
    get overtaken(): boolean {
        return readSaved(this.id)?.revision !== this.#revision;
    }

    get used(): boolean {
        return this.#revision !== undefined;
    }

    /** `lost` names the files whose bytes the browser no longer has. */
    static async load(saved: SavedProject): Promise<{ slot: Slot; project: Project; lost: string[] }> {
        const slot = new Slot(saved.id);
        const files: ProjectFiles = new Map();
        const lost: string[] = [];
        slot.#revision = saved.revision;
        for (const file of saved.files) {
            const contents =
                "text" in file ? file.text : await get<Uint8Array>(file.key, binaries).catch(() => undefined);
            if (contents === undefined) lost.push(file.name);
            else files.set(file.name, contents);
            if ("key" in file && contents instanceof Uint8Array) slot.#keys.set(contents, file.key);
        }
        const { title, scene, settings, lab } = saved;
        return { slot, project: { title, scene, settings, lab, files }, lost };
    }

    /** The text is saved by the time this returns, and all else once it resolves. */
    async save(project: Project): Promise<void> {
        const keys = new Map<Uint8Array, string>();
        const files = [...project.files].map(([name, contents]) => {
            if (typeof contents === "string") return { name, text: contents };
            const key = keys.get(contents) ?? this.#keys.get(contents) ?? randomId();
            keys.set(contents, key);
            return { name, key };
        });
        const saved = { ...project, files, id: this.id, revision: randomId(), savedAt: Date.now() };
        localStorage.setItem(PREFIX + this.id, JSON.stringify(saved satisfies SavedProject));
        this.#revision = saved.revision;

        const added = [...keys].filter(([bytes]) => !this.#keys.has(bytes));
        const dropped = [...this.#keys].filter(([bytes]) => !keys.has(bytes)).map(([, key]) => key);
        this.#keys = keys;
        if (added.length || dropped.length) this.#writing = this.#writeBinaries(added, dropped);
        await this.#writing;
    }

    /** Those that fail are forgotten, so that the next save tries them again. */
    async #writeBinaries(added: [Uint8Array, string][], dropped: string[]): Promise<void> {
        try {
            const entries = added.map(([bytes, key]): [string, Uint8Array] => [key, bytes]);
            await Promise.all([delMany(dropped, binaries), setMany(entries, binaries)]);
        } catch (error) {
            for (const [bytes] of added) this.#keys.delete(bytes);
            this.#writing = Promise.resolve();
            throw error;
        }
    }
}
