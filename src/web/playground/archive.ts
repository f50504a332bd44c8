/* A project's files as a ZIP archive, and back. */
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

import {
    checkAmount,
    choicesOf,
    type Contents,
    gatherFiles,
    newProject,
    type Project,
    type ProjectFiles,
    withChoices,
} from "./project.ts";
import { contentsOf } from "./text.ts";

/** Folders, and what a Mac or Git leaves in one. */
const CLUTTER = /\/$|(^|\/)(\.|__MACOSX\/)/;

/** Windows' own tools write "week\a.frag" or "./week/a.frag". */
const pathOf = (entry: string): string => entry.replaceAll("\\", "/").replace(/^\.\/(?=.)/, "");

/** Holds the title, the scene's name and the settings. A lab has no need of it. */
const CHOICES_FILE = "playground.json";

export function pack(folder: string, project: Project): Uint8Array {
    const files = new Map(project.files);
    if (!project.lab && !files.has(CHOICES_FILE))
        files.set(CHOICES_FILE, `${JSON.stringify(choicesOf(project), null, 2)}\n`);
    const entries = [...files].map(([name, contents]): [string, Uint8Array] => [
        `${folder}/${name}`,
        typeof contents === "string" ? strToU8(contents) : contents,
    ]);
    return zipSync(Object.fromEntries(entries));
}

function unzip(name: string, archive: Uint8Array): [string, Uint8Array][] {
    let count = 0;
    let bytes = 0;
    try {
        const filter = (file: { name: string; originalSize: number }): boolean => {
            if (CLUTTER.test(pathOf(file.name))) return false;
            checkAmount(++count, (bytes += file.originalSize));
            return true;
        };
        return Object.entries(unzipSync(archive, { filter }));
    } catch (cause) {
        checkAmount(count, bytes);
        throw new Error(`${name} is damaged, or is no ZIP archive.`, { cause });
    }
}

/** A folder that holds all the files is left out of their names. */
export function unpack(name: string, archive: Uint8Array): ProjectFiles {
    const entries = unzip(name, archive).map(([entry, bytes]) => [pathOf(entry), bytes] as const);
    if (!entries[0]) throw new Error(`${name} holds no files.`);
    let folder = entries[0][0].replace(/[^/]*$/, "");
    while (!entries.every(([path]) => path.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, "");
    return gatherFiles(
        entries.map(([path, bytes]): [string, Contents] => [
            path.slice(folder.length),
            contentsOf(path, bytes),
        ]),
    );
}

/** The project that an archive's files make. Without sound choices it has the usual ones. */
export function projectIn(name: string, files: ProjectFiles): Project {
    const own = new Map([...files].filter(([path]) => path !== CHOICES_FILE));
    try {
        return withChoices(own, JSON.parse(strFromU8(files.get(CHOICES_FILE) as Uint8Array)));
    } catch {
        return newProject(name.replace(/\.zip$/i, ""), files);
    }
}
