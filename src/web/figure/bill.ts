/* The figures of a frame, as text. */
import { fill, make, note, row, scroller, table } from "../common/dom.ts";
import { bytesOf, count, percent, plural, roundBytes, threeDigits } from "../common/numbers.ts";
import type { Dram, Report } from "../engine/report.ts";

/** figure.css has each stream's colour. */
function inColourOf(stream: string, className: string): HTMLElement {
    const element = make("span", { class: className });
    element.style.background = `var(--tbdr-${stream}, currentColor)`;
    return element;
}

export class Bill {
    readonly node = make("div", { class: "tbdr-bill" });
    /** The bar keeps the scale of the largest bill so far, so that a saving shows as a shorter bar. */
    #mostBytes = 1;
    #firstBytes: number | undefined;

    /** `soFar` is the bill of a half-drawn pass. Returns the total, in words. */
    show(frame: Dram, soFar: Dram | undefined): string {
        const dram = soFar ?? frame;
        const total = bytesOf(dram);
        const change = bytesOf(frame) - (this.#firstBytes ??= bytesOf(frame));
        this.#mostBytes = Math.max(this.#mostBytes, bytesOf(frame));

        const bar = make("div", { class: "tbdr-bar", "aria-hidden": "true" });
        const rows = Object.entries(frame.streams)
            .filter(([, traffic]) => bytesOf(traffic) > 0)
            .map(([stream, whole]) => {
                const traffic = dram.streams[stream] ?? whole;
                const part = bar.appendChild(inColourOf(stream, ""));
                part.style.width = `${(100 * bytesOf(traffic)) / this.#mostBytes}%`;
                const name = make("span", {}, inColourOf(stream, "tbdr-swatch"), stream);
                return row(name, count(traffic.read_bytes), count(traffic.write_bytes));
            });
        const streams = table("streams", ["DRAM bytes", "Read", "Written"], rows);
        streams.append(make("tfoot", {}, row("Total", count(dram.read_bytes), count(dram.write_bytes))));

        const when = soFar ? " so far in this pass" : " a frame";
        const since = `, ${count(Math.abs(change))} ${change > 0 ? "more" : "fewer"} than at first`;
        const exact = `${plural(total, "byte")}${change && !soFar ? since : ""}`;
        const headline = make("p", { class: "tbdr-total" }, make("strong", {}, roundBytes(total)), when);
        fill(this.node, headline, note(exact), bar, streams);
        return `${roundBytes(total)}${when}: ${exact}.`;
    }
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function workTable({ passes }: Report): HTMLElement {
    const lanes = passes.flatMap((pass) => Object.values(pass.lanes));
    const shaded = sum(
        passes.map((pass) => (pass["fragments"] as { shaded: number } | undefined)?.shaded ?? 0),
    );
    const use = percent(
        sum(lanes.map((stage) => stage.used_slots)),
        sum(lanes.map((stage) => stage.total_slots)),
    );
    const rows = [
        row("Fragments shaded", count(shaded)),
        row("Instructions issued", count(sum(lanes.map((stage) => stage.issued)))),
        row("Lane use", use),
    ];
    return make(
        "table",
        { class: "tbdr-work", "aria-label": "Work in the frame" },
        make("tbody", {}, ...rows),
    );
}

export function passTable({ passes }: Report): HTMLElement {
    const rows = passes.map(({ label, dram, models }) => {
        const { intensity, limit } = (models as { roofline: { intensity: number | null; limit: string } })
            .roofline;
        return row(label, count(bytesOf(dram)), intensity === null ? "-" : threeDigits(intensity), limit);
    });
    return scroller(
        "Passes",
        table("passes", ["Pass", "DRAM bytes", "Operations a byte", "Limit (a model)"], rows),
    );
}

export function adviceList({ advice }: Report): HTMLElement {
    if (advice.length === 0) return note("tbdr finds nothing to mend in this frame.");
    const items = advice.map(({ id, message }) => make("li", {}, make("strong", {}, `${id}: `), message));
    return make("ul", { class: "tbdr-advice", "aria-label": "Advice" }, ...items);
}

/** For a POSIX shell. */
export function commandLine(args: string[]): HTMLElement {
    const quote = (word: string): string =>
        /^[\w.,=/:+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
    return make("p", { class: "tbdr-command" }, make("code", {}, ["tbdr", ...args].map(quote).join(" ")));
}
