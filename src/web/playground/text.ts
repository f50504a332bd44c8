/* Reads a file for the editor, in the encodings that support/input.h takes. */
import type { Contents } from "./project.ts";

export const MAX_TEXT_BYTES = 2 ** 20;

const TEXT_NAME = /\.(frag|vert|comp|glsl|fs|vs|h|inc|ini|md|txt|csv|tsv)$/i;

function decodeUtf32(bytes: Uint8Array, littleEndian: boolean): string {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const codes = Array.from({ length: bytes.length >> 2 }, (_, i) => view.getUint32(4 * i, littleEndian));
    return codes.map((code) => String.fromCodePoint(code > 0x10ffff ? 0xfffd : code)).join("");
}

function decode(bytes: Uint8Array): string {
    const [a, b, c, d] = bytes;
    if (a === 0xff && b === 0xfe && c === 0 && d === 0) return decodeUtf32(bytes, true);
    if (a === 0 && b === 0 && c === 0xfe && d === 0xff) return decodeUtf32(bytes, false);
    if ((a === 0xff && b === 0xfe) || (b === 0 && d === 0)) return new TextDecoder("utf-16le").decode(bytes);
    if ((a === 0xfe && b === 0xff) || (a === 0 && c === 0)) return new TextDecoder("utf-16be").decode(bytes);
    try {
        return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
        return new TextDecoder("windows-1252").decode(bytes);
    }
}

export function cleanText(text: string): string {
    return text
        .replaceAll("\ufeff", "")
        .replaceAll("\u00a0", " ")
        .replace(/\r{0,2}\n|\r/g, "\n");
}

/** Clean text if the file is one to edit, and otherwise its bytes as they are. */
export function contentsOf(name: string, bytes: Uint8Array): Contents {
    if (!TEXT_NAME.test(name) || bytes.length > MAX_TEXT_BYTES) return bytes;
    const text = decode(bytes);
    let end = text.length;
    while (end && "\0\x1a".includes(text.charAt(end - 1))) end--; /* padding, and DOS's end of file */
    return text.slice(0, end).includes("\0") ? bytes : cleanText(text.slice(0, end));
}
