/* The files that a module sees, all in memory. The page's are in /work. */
import { Directory, File, type Inode, OpenFile, PreopenDirectory, wasi } from "@bjorn3/browser_wasi_shim";

import type { Files } from "./messages.ts";

const WORK = "work/";
const EVERY_RIGHT = 2n ** 64n - 1n;

class Root extends PreopenDirectory {
    readonly sought = new Set<string>();

    /** access() goes by these rights, and the shim gives none. */
    override fd_fdstat_get(): ReturnType<PreopenDirectory["fd_fdstat_get"]> {
        const fdstat = new wasi.Fdstat(wasi.FILETYPE_DIRECTORY, 0);
        fdstat.fs_rights_base = fdstat.fs_rights_inherited = EVERY_RIGHT;
        return { ret: wasi.ERRNO_SUCCESS, fdstat };
    }

    override path_filestat_get(
        flags: number,
        path: string,
    ): ReturnType<PreopenDirectory["path_filestat_get"]> {
        const result = super.path_filestat_get(flags, path);
        if (result.ret === wasi.ERRNO_NOENT) this.sought.add(path);
        return result;
    }
}

function* filesBelow(folder: Directory, prefix: string): Generator<[string, File]> {
    for (const [name, entry] of folder.contents) {
        if (entry instanceof File) yield [prefix + name, entry];
        if (entry instanceof Directory) yield* filesBelow(entry, `${prefix}${name}/`);
    }
}

export class FileSystem {
    readonly #work = new Directory([]);
    readonly #known = new WeakSet<Uint8Array>();
    readonly stdout = new OpenFile(new File([]));
    readonly stderr = new OpenFile(new File([]));
    readonly root = new Root(
        "/",
        new Map<string, Inode>([
            ["work", this.#work],
            ["tmp", new Directory([])],
            ["dev", new Directory([["null", new File([])]])],
        ]),
    );

    add(files: Files): void {
        for (const [path, contents] of files) {
            const names = path.split("/").filter((name) => name !== "" && name !== ".");
            const last = names.pop();
            if (last === undefined || path.split("/").includes(".."))
                throw new Error(`"${path}" cannot be a file's name`);
            let folder = this.#work;
            for (const name of names) {
                const inner = folder.contents.get(name) ?? new Directory([]);
                if (!(inner instanceof Directory)) throw new Error(`"${name}" is both a file and a folder`);
                folder.contents.set(name, inner);
                folder = inner;
            }
            const file = new File([]);
            file.data = typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
            this.#known.add(file.data);
            folder.contents.set(last, file);
        }
    }

    /** The files that have been made or replaced since they were added, or since this was last asked. */
    takeWritten(): Map<string, Uint8Array<ArrayBuffer>> {
        const written = [...filesBelow(this.#work, "")].filter(([, file]) => !this.#known.has(file.data));
        for (const [, file] of written) this.#known.add(file.data);
        return new Map(written.map(([path, file]) => [path, file.data.slice()]));
    }

    missing(): string[] {
        return [...this.root.sought]
            .filter((path) => path.startsWith(WORK) && !this.root.path_lookup(path, 0).inode_obj)
            .map((path) => path.slice(WORK.length).replace(/(?<=^|\/)\.\//g, ""));
    }
}

/** Empties the stream. */
export function takeText(stream: OpenFile): string {
    const text = new TextDecoder().decode(stream.file.data);
    stream.file.data = new Uint8Array();
    stream.file_pos = 0n;
    return text;
}
