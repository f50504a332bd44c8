/* Finds the lines that a message names, as in "frame.ini:7: weave.frag:10: 'x' : undeclared identifier". */
import { button } from "../common/dom.ts";
import { baseName, type ProjectFiles } from "./project.ts";

export interface Place {
    file: string;
    line: number;
}

export interface Mention extends Place {
    start: number;
    end: number;
}

/** Traces and faults leave out a file's folder, so a base name stands for the only file that has it. */
export function fileCalled(name: string, files: ProjectFiles): string | undefined {
    if (files.has(name)) return name;
    const namesakes = [...files.keys()].filter((path) => baseName(path) === name);
    return namesakes.length === 1 ? namesakes[0] : undefined;
}

export function mentionsIn(message: string, files: ProjectFiles): Mention[] {
    if (!files.size) return [];
    const names = [...files.keys()].flatMap((name) => [name, baseName(name)]);
    const anyName = names.map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|");
    const pattern = new RegExp(`(^|[\\s"(/])(${anyName}):(\\d+)`, "g");
    return [...message.matchAll(pattern)].flatMap(
        ({ 0: whole, 1: before = "", 2: name = "", 3: line, index }) => {
            const file = fileCalled(name, files);
            return file
                ? { file, line: Number(line), start: index + before.length, end: index + whole.length }
                : [];
        },
    );
}

/** The message, with a button for each line that it names. */
export function linkPlaces(
    message: string,
    files: ProjectFiles,
    go: (place: Place) => void,
): (Node | string)[] {
    let at = 0;
    const parts = mentionsIn(message, files).flatMap((mention) => [
        message.slice(at, mention.start),
        button(message.slice(mention.start, (at = mention.end)), () => go(mention), { class: "link" }),
    ]);
    return [...parts, message.slice(at)];
}
