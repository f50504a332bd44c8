/* The files of one figure. The program sees each under its path on the site, so that a file finds its
 * neighbours, and the command line's rules on what a model or a shader may read hold as they do on a disk. */
import { readStream, SharedDownloads } from "../common/downloads.ts";
import { decodeText } from "../common/encodings.ts";
import type { Files, Outcome } from "../engine/engine.ts";

const MOST_REQUESTS = 1024;
const MOST_BYTES = 256e6;
/** The engine has no empty folders, so a folder is made by putting this file in it. */
const FILLER = ".folder";

type OnBytes = (name: string, loadedBytes: number, totalBytes: number) => void;

/** The server has no such file, as against a download that failed. */
class Absent extends Error {}

async function download(url: URL, onBytes: OnBytes): Promise<Uint8Array> {
    const name = decode(url.pathname.slice(url.pathname.lastIndexOf("/") + 1));
    const fail = (cause: Error): never => {
        throw new Error(
            `Could not download ${name} (${cause.message}). Check the connection, and try again.`,
        );
    };
    const response = await fetch(url, { mode: "same-origin" }).catch(fail);
    const absent = `Could not find ${decode(url.pathname)}: the server answered`;
    if (response.status >= 500) fail(new Error(`the server answered ${response.status}`));
    if (!response.ok || !response.body) throw new Absent(`${absent} ${response.status}.`);
    if (response.headers.get("content-type")?.startsWith("text/html"))
        throw new Absent(`${absent} with a web page.`);

    const totalBytes = Number(response.headers.get("content-length"));
    const tell = (loadedBytes: number): void => onBytes(name, loadedBytes, totalBytes);
    /* A file that says it is too large is refused at its first bytes. */
    const bytes = await readStream(response.body, totalBytes > MOST_BYTES ? 0 : MOST_BYTES, tell).catch(fail);
    if (!bytes) throw new Error(`${name} is too large: a figure's file may have ${MOST_BYTES / 1e6} MB.`);
    return bytes;
}

const downloads = new SharedDownloads<Uint8Array, Parameters<OnBytes>>();

function downloadOnce(url: URL, onBytes: OnBytes): Promise<Uint8Array> {
    return downloads.get(url.href, onBytes, (tellAll) => download(url, tellAll));
}

/** A name such as "100%.frag" is no valid escape, and stands for itself. */
function decode(text: string): string {
    try {
        return decodeURIComponent(text);
    } catch {
        return text;
    }
}

/** The names along a path, without "." and "..". Nothing if it climbs out of the site. */
function namesAlong(path: string): string[] | undefined {
    const names: string[] = [];
    for (const name of path.split("/")) {
        if (name === "..") {
            if (names.pop() === undefined) return undefined;
        } else if (name !== "" && name !== ".") names.push(name);
    }
    return names;
}

/** As on the command line, a word with no extension is a built-in name or a number. */
export const namesFile = (word: string): boolean =>
    /\.[a-z]\w*(?:[?#].*)?$/i.test(word) && !/^[-+\d.,e\s]+$/i.test(word);

export class SiteFiles {
    readonly files: Files = new Map();
    readonly #named = new Map<string, URL>();
    readonly #absent = new Map<string, "untried" | "tried as a folder">();

    /** The word for the command line, of one in an attribute. A URL becomes a path, to be fetched. */
    word(text: string): string {
        if (!namesFile(text)) return text;
        const url = new URL(text, document.baseURI);
        if (url.origin !== location.origin || !url.protocol.startsWith("http"))
            throw new Error(
                `"${text}" is not on this page's site. Copy it there, with the files that it names.`,
            );
        const path = namesAlong(decode(url.pathname))?.join("/") ?? "";
        this.#named.set(path, url);
        return `./${path}`;
    }

    /** The text of the frame file that has been fetched from this URL. It is empty for any other scene. */
    frameFileAt(url: string): string {
        const path = this.word(url).replace("./", "");
        const bytes = this.files.get(path);
        return /\.ini$/i.test(path) && bytes instanceof Uint8Array ? decodeText(bytes) : "";
    }

    /** Fetches those that word() was given. */
    async fetchNamed(onBytes: OnBytes): Promise<void> {
        for (const [path, url] of this.#named)
            if (!this.files.has(path)) this.files.set(path, await downloadOnce(url, onBytes));
    }

    /** Asks the site for what a command missed. Returns whether the command should run again.
     *
     * A model's reader enters one folder at a time, and a site does not list its folders. So once no more
     * files come, each name that is no file is made a folder, to see whether the command looks inside it. */
    async supply({ missing, status }: Outcome, onBytes: OnBytes): Promise<boolean> {
        if (this.#named.size === 0) return false;
        const paths = new Set(missing.map((path) => namesAlong(path)?.join("/") ?? ""));
        const fresh = [...paths].filter((path) => path && !this.files.has(path) && !this.#absent.has(path));
        if (this.files.size + this.#absent.size + fresh.length > MOST_REQUESTS)
            throw new Error(
                `The scene looks for over ${MOST_REQUESTS} files, which is too many for a figure.`,
            );
        const likelyFolders = fresh.filter((path) => !namesFile(path));
        if (await this.#fetchAny(fresh.filter(namesFile), onBytes)) return true;
        if (await this.#fetchAny(likelyFolders, onBytes)) return true;

        const untried = [...paths].filter((path) => this.#absent.get(path) === "untried");
        for (const path of untried) {
            this.#absent.set(path, "tried as a folder");
            this.files.set(`${path}/${FILLER}`, "");
        }
        /* A failure is told as it would be without those folders. */
        return untried.length > 0 || (this.#dropFillers() && status !== 0);
    }

    /** After a failure, the author may have mended the site. */
    forgetAbsent(): void {
        this.#dropFillers();
        this.#absent.clear();
    }

    #dropFillers(): boolean {
        return [...this.#absent.keys()].filter((path) => this.files.delete(`${path}/${FILLER}`)).length > 0;
    }

    async #fetchAny(paths: string[], onBytes: OnBytes): Promise<boolean> {
        const before = this.files.size;
        const fetchOne = async (path: string): Promise<void> => {
            const url = new URL(`/${path.split("/").map(encodeURIComponent).join("/")}`, location.origin);
            /* Servers answer for a folder in many ways: with nothing, or by sending the browser elsewhere. */
            const mayBeFolder = !namesFile(path);
            const bytes = await downloadOnce(url, onBytes).catch((error: unknown) => {
                if (!(error instanceof Absent) && !mayBeFolder) throw error;
            });
            if (bytes && (bytes.length > 0 || !mayBeFolder)) this.files.set(path, bytes);
            else this.#absent.set(path, "untried");
        };
        await Promise.all(paths.map(fetchOne));
        return this.files.size > before;
    }
}

/** Shortens the paths in a message to be relative to the page, as the author wrote them. */
export function withShortPaths(message: string): string {
    const folder = decode(new URL(".", document.baseURI).pathname);
    return message
        .replaceAll(`/work${folder}`, "")
        .replace(/(^|[\s"'(])\.\/(\S*)/g, (_, before: string, path: string) =>
            `/${path}`.startsWith(folder) ? before + path.slice(folder.length - 1) : `${before}/${path}`,
        );
}
