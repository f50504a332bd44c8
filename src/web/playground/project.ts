/* A project: some files, which of them is the scene, and how to draw it. */

/** What can be edited is a string, and all else is bytes. */
export type Contents = string | Uint8Array;
export type ProjectFiles = Map<string, Contents>;

/** Each is as `tbdr render` takes it. An empty one is left to the scene or the device. */
export interface Settings {
    device: string;
    arch: string;
    size: string;
    options: string;
}

export interface Lab {
    name: string;
    student: string;
}

export interface Project {
    title: string;
    files: ProjectFiles;
    scene: string;
    settings: Settings;
    lab?: Lab | undefined;
}

const MAX_FILES = 256;
const MAX_BYTES = 64 * 2 ** 20;
const MAX_CHOICE_LENGTH = 10_000;
const DEFAULT_SETTINGS: Settings = { device: "lesson", arch: "", size: "640x360", options: "" };

export const isFrameFile = (name: string): boolean => /\.ini$/i.test(name);
export const isPicture = (name: string): boolean => /\.(png|jpe?g|webp|bmp|tga|hdr|ktx2?|dds)$/i.test(name);
export const baseName = (name: string): string => name.slice(name.lastIndexOf("/") + 1);

export function textOf(files: ProjectFiles, name: string): string {
    const contents = files.get(name);
    return typeof contents === "string" ? contents : "";
}

/** The files that could be drawn, the likeliest first. */
export function scenesAmong(files: ProjectFiles): string[] {
    const names = [...files.keys()];
    const frames = names.filter(
        (name) => isFrameFile(name) && /^[ \t]*\[[ \t]*pass\b/im.test(textOf(files, name)),
    );
    const shaders = names.filter(
        (name) =>
            /\.(frag|spv)$/i.test(name) ||
            (/\.glsl$/i.test(name) && /\bvoid\s+main(Image)?\s*\(/.test(textOf(files, name))),
    );
    const models = names.filter((name) => /\.(glb|gltf|obj|ply|stl)$/i.test(name));
    return [...frames.filter((name) => name !== "inputs.ini"), ...shaders, ...models];
}

export function newProject(title: string, files: ProjectFiles, settings: Partial<Settings> = {}): Project {
    return {
        title,
        files,
        scene: scenesAmong(files)[0] ?? "",
        settings: { ...DEFAULT_SETTINGS, ...settings },
    };
}

/** What a link or an archive says of a project, beside its files. */
export function choicesOf({ title, scene, settings }: Project): Record<string, string> {
    return { title, scene, ...settings };
}

export function stringAt(record: unknown, key: string, maxLength = MAX_CHOICE_LENGTH): string {
    const value = (record as Record<string, unknown>)[key];
    if (typeof value !== "string" || value.length > maxLength) throw new TypeError(`its ${key} is not valid`);
    return value;
}

/** Throws unless `choices` is such as choicesOf() gives. */
export function withChoices(files: ProjectFiles, choices: unknown): Project {
    const at = (key: string): string => stringAt(choices, key);
    const settings = { device: at("device"), arch: at("arch"), size: at("size"), options: at("options") };
    const project = newProject(at("title"), files, settings);
    return files.has(at("scene")) ? { ...project, scene: at("scene") } : project;
}

/** Throws unless a file of this name can lie beside the others, here and on a disk. */
export function checkName(name: string, others: Iterable<string>): void {
    if (name.length > 120) throw new Error("A file's name may have 120 characters at most.");
    if (name.split("/").some((part) => !/^[^-.]/.test(part)) || /[\\:*?"<>|\p{Cc}]/u.test(name))
        throw new Error(
            `"${name}" cannot be a file's name. Begin with a letter or digit, and leave out \\ : * ? " < > |`,
        );
    const folder = `${name.toLowerCase()}/`;
    for (const other of others) {
        const otherFolder = `${other.toLowerCase()}/`;
        if (folder.startsWith(otherFolder) || otherFolder.startsWith(folder))
            throw new Error(`There is a file called ${other} already.`);
    }
}

export function checkAmount(count: number, bytes: number): void {
    if (count > MAX_FILES) throw new Error(`A project may have ${MAX_FILES} files at most.`);
    if (bytes > MAX_BYTES) throw new Error(`A project's files may hold ${MAX_BYTES / 2 ** 20} MiB at most.`);
}

/** Throws if a name is unusable or repeated, or there is too much. */
export function gatherFiles(entries: [string, Contents][]): ProjectFiles {
    checkAmount(
        entries.length,
        entries.reduce((sum, [, contents]) => sum + contents.length, 0),
    );
    const files: ProjectFiles = new Map();
    for (const [name, contents] of entries) {
        checkName(name, files.keys());
        files.set(name, contents);
    }
    return files;
}
