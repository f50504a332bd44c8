/* The attachments of each pass, with their load and store ops to flip and the bytes that those move. */
import { fill, make, row, scroller, table } from "../common/dom.ts";
import { bytesOf, count } from "../common/numbers.ts";
import type { Attachment, Report } from "../engine/report.ts";
import type { Redraw } from "./content.ts";
import { choice, type Input } from "./inputs.ts";
import type { Settings } from "./settings.ts";

interface Entry {
    label: string;
    /** For `--ops`. */
    name: string;
    attachment: Attachment;
}

/** A label that is shared, or that `--ops` might misread, gives way to the attachment's place. */
function entriesOf(report: Report): Entry[] {
    const entries = report.passes
        .filter(({ kind }) => kind === "render")
        .flatMap((pass, index) =>
            pass.attachments
                .filter(({ role }) => role !== "earlier")
                .map((attachment, slot) => ({
                    label: `${pass.label}.${attachment.label}`,
                    name: `#${index + 1}.#${attachment.role}${attachment.role === "color" ? slot : ""}`,
                    attachment,
                })),
        );
    const labels = entries.map(({ label }) => label.toLowerCase());
    const isPlain = (label: string): boolean =>
        /^\w[\w-]*\.[\w-]+$/.test(label) && labels.indexOf(label) === labels.lastIndexOf(label);
    return entries.map((entry) =>
        isPlain(entry.label.toLowerCase()) ? { ...entry, name: entry.label } : entry,
    );
}

export class OpsTable {
    readonly node = make("div", { class: "tbdr-ops" });
    readonly #settings: Settings;
    readonly #redraw: Redraw;
    #names = "";
    #rows: ((attachment: Attachment) => void)[] = [];

    constructor(settings: Settings, redraw: Redraw) {
        this.#settings = settings;
        this.#redraw = redraw;
    }

    /** The rows are kept while the attachments stay the same, and with them the keyboard's focus. */
    show(report: Report): void {
        const entries = entriesOf(report);
        const names = JSON.stringify(entries.map(({ name, attachment }) => [name, attachment.role]));
        if (names !== this.#names) {
            this.#names = names;
            this.#rows = [];
            const rows = entries.map((entry) => this.#createRow(entry));
            const whole = table("attachments", ["Attachment", "Load op", "Store op", "Bytes"], rows);
            fill(this.node, rows.length > 0 && scroller("Load and store ops", whole));
        }
        entries.forEach(({ attachment }, index) => this.#rows[index]?.(attachment));
    }

    #createRow({ label, name, attachment }: Entry): HTMLTableRowElement {
        const bytes = make("span");
        const { flippedOps } = this.#settings;
        let ops: string[] = [];
        const opInput = (place: number, kind: string, choices: string[]): Input =>
            choice(`${label} ${kind} op`, choices, (op) => {
                ops[place] = op;
                flippedOps.set(name, ops.join(","));
                this.#redraw();
            });
        const inputs = [opInput(0, "load", ["clear", "load"]), opInput(1, "store", ["store", "discard"])];
        this.#rows.push((latest) => {
            ops = flippedOps.get(name)?.split(",") ?? [latest.load, latest.store];
            inputs.forEach((input, place) => input.show(ops[place] ?? ""));
            bytes.textContent = count(bytesOf(latest));
        });
        const cells = attachment.role === "resolve" ? ["", "resolve"] : inputs.map(({ node }) => node);
        return row(label, ...cells, bytes);
    }
}
