/* A project as the fragment of a link: JSON, gzipped, in base64url. No server sees a fragment. */
import { readStream } from "../common/downloads.ts";
import { choicesOf, type Contents, gatherFiles, type Project, stringAt, withChoices } from "./project.ts";
import { cleanText } from "./text.ts";

/** Firefox takes no longer address. */
const MAX_LINK_LENGTH = 1_000_000;
const MAX_JSON_BYTES = 4 * 2 ** 20;

const TOO_LARGE = "The project is too large for a link. Download it, and send the file.";
const DAMAGED = "This link is damaged; it may have been cut short on its way. Ask for it again.";

class TooLarge extends Error {}

function toBase64(bytes: Uint8Array): string {
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
    const letters = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
    return Uint8Array.from(letters, (letter) => letter.charCodeAt(0));
}

export async function encodeProject(project: Project): Promise<string> {
    const { files } = project;
    if ([...files.values()].reduce((sum, contents) => sum + contents.length, 0) > MAX_JSON_BYTES)
        throw new Error(TOO_LARGE);
    const listed = [...files].map(([name, contents]) =>
        typeof contents === "string" ? { name, text: contents } : { name, bytes: toBase64(contents) },
    );
    const json = new Blob([JSON.stringify({ ...choicesOf(project), files: listed })]);
    const packed = new Response(json.stream().pipeThrough(new CompressionStream("gzip")));
    const code = toBase64(new Uint8Array(await packed.arrayBuffer()));
    if (json.size > MAX_JSON_BYTES || code.length > MAX_LINK_LENGTH) throw new Error(TOO_LARGE);
    return code;
}

async function inflate(code: string): Promise<string> {
    if (code.length > MAX_LINK_LENGTH) throw new TooLarge();
    /* A piece at a time, since a decompressor unpacks all that it is given before it can be stopped. */
    const packed = fromBase64(code);
    let at = 0;
    const pieces = new ReadableStream<BufferSource>({
        pull: (stream) =>
            at < packed.length ? stream.enqueue(packed.slice(at, (at += 4096))) : stream.close(),
    });
    const json = await readStream(pieces.pipeThrough(new DecompressionStream("gzip")), MAX_JSON_BYTES);
    if (!json) throw new TooLarge();
    return new TextDecoder().decode(json);
}

function fileOf(record: object): [string, Contents] {
    const contents =
        "text" in record
            ? cleanText(stringAt(record, "text", Infinity))
            : fromBase64(stringAt(record, "bytes", Infinity));
    return [stringAt(record, "name"), contents];
}

export async function decodeProject(code: string): Promise<Project> {
    try {
        const shared = JSON.parse(await inflate(code)) as { files: object[] };
        return withChoices(gatherFiles(shared.files.map(fileOf)), shared);
    } catch (cause) {
        const large = `This link is too large to open: it may hold ${MAX_JSON_BYTES / 2 ** 20} MiB.`;
        throw new Error(cause instanceof TooLarge ? large : DAMAGED, { cause });
    }
}
