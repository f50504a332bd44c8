/* Numbers, written as the printed bill writes them whatever the reader's language. */
import type { Traffic } from "../engine/report.ts";

export const count = (value: number): string => value.toLocaleString("en-US");

export const threeDigits = (value: number): string =>
    value.toLocaleString("en-US", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });

export const percent = (part: number, whole: number): string =>
    whole ? `${((100 * part) / whole).toFixed(1)}%` : "-";

export const plural = (value: number, noun: string): string =>
    `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export const bytesOf = (traffic: Traffic): number => traffic.read_bytes + traffic.write_bytes;

export function roundBytes(bytes: number): string {
    if (bytes < 1000) return `${bytes} B`;
    const units = ["kB", "MB", "GB", "TB"];
    let value = bytes / 1000;
    for (; value >= 999.5 && units.length > 1; units.shift()) value /= 1000;
    return `${threeDigits(value)} ${units[0]}`;
}
