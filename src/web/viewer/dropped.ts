/* The files that a user drops on the page or chooses, and which of them is the scene. */

const MAX_FILES = 5000;
const MAX_MIB = 1024;

/** A frame file names the others, so it comes first. */
const SCENES = [/\.ini$/i, /\.tbdr$/i, /\.(glb|gltf)$/i, /\.(obj|ply|stl)$/i, /\.(frag|glsl)$/i, /\.spv$/i];

export type NamedFile = [path: string, file: File];

async function* filesIn(entry: FileSystemEntry): AsyncGenerator<NamedFile> {
    if (entry.isFile) {
        const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
        yield [entry.fullPath.slice(1), file];
        return;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    for (;;) {
        const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
        if (batch.length === 0) return;
        for (const inner of batch) if (!inner.name.startsWith(".")) yield* filesIn(inner);
    }
}

/** Call it during the event, after which the browser empties the transfer. Folders are opened. */
export async function filesDropped(transfer: DataTransfer): Promise<NamedFile[]> {
    const items = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
    const files: NamedFile[] = [];
    for (const item of items.filter((found) => found !== null)) {
        for await (const file of item instanceof File ? [[item.name, item] as NamedFile] : filesIn(item))
            if (files.push(file) > MAX_FILES) return files;
    }
    return files;
}

export async function readFiles(files: NamedFile[]): Promise<Map<string, Uint8Array>> {
    if (files.length > MAX_FILES || files.reduce((sum, [, { size }]) => sum + size, 0) > MAX_MIB * 2 ** 20)
        throw new Error(`A page opens at most ${MAX_FILES} files at once, of ${MAX_MIB} MiB in all.`);
    const read = new Map<string, Uint8Array>();
    for (const [path, file] of files) read.set(path, new Uint8Array(await file.arrayBuffer()));
    return read;
}

/** The outermost file of the likeliest kind. */
export function sceneAmong(paths: string[]): string | undefined {
    const depth = (path: string): number => path.split("/").length;
    const ordered = [...paths].sort((a, b) => depth(a) - depth(b) || a.localeCompare(b));
    return SCENES.flatMap((kind) => ordered.filter((path) => kind.test(path)))[0];
}

export function mayHoldGlsl(scene: string): boolean {
    return /\.(ini|frag|glsl)$/i.test(scene);
}
