/* Reads text in the encodings that support/input.h takes. */

function decodeUtf32(bytes: Uint8Array, littleEndian: boolean): string {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const codes = Array.from({ length: bytes.length >> 2 }, (_, i) => view.getUint32(4 * i, littleEndian));
    return codes.map((code) => String.fromCodePoint(code > 0x10ffff ? 0xfffd : code)).join("");
}

export function decodeText(bytes: Uint8Array): string {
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
