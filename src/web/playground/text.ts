/* Reads a file for the editor. */
import { decodeText } from "../common/encodings.ts";
import type { Contents } from "./project.ts";

export const MAX_TEXT_BYTES = 2 ** 20;

const TEXT_NAME = /\.(frag|vert|comp|glsl|fs|vs|h|inc|ini|md|txt|csv|tsv)$/i;

export function cleanText(text: string): string {
    return text
        .replaceAll("\ufeff", "")
        .replaceAll("\u00a0", " ")
        .replace(/\r{0,2}\n|\r/g, "\n");
}

/** Clean text if the file is one to edit, and otherwise its bytes as they are. */
export function contentsOf(name: string, bytes: Uint8Array): Contents {
    if (!TEXT_NAME.test(name) || bytes.length > MAX_TEXT_BYTES) return bytes;
    const text = decodeText(bytes);
    let end = text.length;
    while (end && "\0\x1a".includes(text.charAt(end - 1))) end--; /* padding, and DOS's end of file */
    return text.slice(0, end).includes("\0") ? bytes : cleanText(text.slice(0, end));
}
