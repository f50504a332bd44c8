/* A group's lanes, as a table with a row for each instruction or step and a column for each lane. */
import { make, note, row, scroller, table } from "../common/dom.ts";
import { count, percent, plural } from "../common/numbers.ts";
import type { Slots } from "../engine/report.ts";

/** In a mask, "#" is a lane that is used, "h" a helper, and "." one that idles. */
export interface Group extends Slots {
    shader: string;
    instructions: { name: string; mask: string }[];
}

/** What `tbdr trace --pixel --json` writes. */
export interface Trace {
    passes: { label: string; fragments?: { fate: string }[]; groups: Group[] }[];
    debugger?: {
        parting_step: number | null;
        lines: { file: string; line: number; text: string | null }[];
        steps: { step: number; file: string; line: number; mask: string; issued: number }[];
    } | null;
}

const MOST_ROWS = 300;
const LANE_KINDS: Record<string, string> = { "#": "used", h: "helper", ".": "idle" };

/** The marks differ in shape too, and a screen reader gets the lanes' numbers. */
function maskCell(mask: string): HTMLElement {
    const kinds = [...mask].map((mark) => LANE_KINDS[mark] ?? "idle");
    const label = ["used", "helper"]
        .map((kind) => ({ kind, lanes: [...kinds.keys()].filter((lane) => kinds[lane] === kind) }))
        .filter(({ kind, lanes }) => kind === "used" || lanes.length > 0)
        .map(
            ({ kind, lanes }) =>
                `${kind}: ${lanes.length === mask.length ? "all" : lanes.join(" ") || "none"}`,
        );
    const marks = kinds.map((kind, lane) => make("span", { class: `tbdr-${kind}` }, mask[lane]));
    return make("span", { class: "tbdr-mask", role: "img", "aria-label": label.join("; ") }, ...marks);
}

function maskTable(headings: string[], rows: [number, string, string][]): HTMLElement {
    const shown = rows
        .slice(0, MOST_ROWS)
        .map(([number, mask, text]) => row(String(number), maskCell(mask), make("code", {}, text)));
    const more = rows.length > MOST_ROWS && note(`${count(rows.length - MOST_ROWS)} more rows are left out.`);
    return scroller("Lanes", table("lanes", headings, shown), more);
}

export function instructionTable({ instructions }: Group): HTMLElement {
    const rows = instructions.map(({ mask, name }, index): [number, string, string] => [
        index + 1,
        mask,
        name,
    ]);
    return maskTable(["", "Lanes", "Instruction"], rows);
}

export function laneKey(): HTMLElement {
    const keys = Object.entries(LANE_KINDS).map(([mark, kind]) =>
        make(
            "span",
            {},
            make("span", { class: "tbdr-mask" }, make("span", { class: `tbdr-${kind}` }, mark)),
            ` ${kind}`,
        ),
    );
    return make("p", { class: "tbdr-note tbdr-key", "aria-hidden": "true" }, ...keys);
}

export const describeSlots = ({ issued, used_slots, total_slots }: Slots): string =>
    `${plural(issued, "instruction")} issued; ${count(used_slots)} of ${count(total_slots)} ` +
    `lane slots used (${percent(used_slots, total_slots)}).`;

/** All of a long group at a glance: time runs to the right, and each lane is a stripe. */
function stripes({ instructions }: Group): HTMLElement {
    const height = instructions[0]?.mask.length ?? 1;
    const label = "Each lane as a stripe, which is filled while the lane is used";
    const canvas = make("canvas", { class: "tbdr-stripes", width: instructions.length, height, role: "img" });
    canvas.setAttribute("aria-label", (canvas.title = label));
    const context = canvas.getContext("2d");
    if (context) context.fillStyle = "#3b82dc";
    instructions.forEach(({ mask }, x) => {
        for (let lane = 0; lane < height; lane++) if (mask[lane] === "#") context?.fillRect(x, lane, 1, 1);
    });
    return canvas;
}

/** What happened at a pixel, and the last group that shaded it. */
export function pixelLanes(trace: Trace, pixel: string): { nodes: HTMLElement[]; summary: string } {
    const pass = trace.passes.filter(({ groups }) => groups.length > 0).at(-1);
    const group = pass?.groups.at(-1);
    if (!pass || !group) {
        const summary = `No shader ran at pixel ${pixel}.`;
        return { nodes: [make("p", {}, summary)], summary };
    }
    const fates = new Map<string, number>();
    for (const { fate } of pass.fragments ?? []) fates.set(fate, (fates.get(fate) ?? 0) + 1);
    const fragments = [...fates].map(([fate, times]) => `${count(times)} ${fate}`).join(", ");
    const summary =
        `Pixel ${pixel} in pass "${pass.label}"${fragments && ` (fragments: ${fragments})`}. ` +
        `Its group: ${describeSlots(group)}`;

    const { lines = [], steps = [], parting_step: parting } = trace.debugger ?? {};
    const isLong = group.instructions.length > 32;
    const sources = new Map(lines.map(({ file, line, text }) => [`${file}:${line}`, text?.trim()]));
    const rows = steps
        .filter(({ step, issued }) => step === parting || (issued > 0 && step >= (parting ?? 0) - 2))
        .map(({ step, mask, file, line }): [number, string, string] => {
            return [step, mask, sources.get(`${file}:${line}`) || `${file}:${line}`];
        });
    const listing =
        isLong && rows.length > 0 ? maskTable(["Step", "Lanes", "Source"], rows) : instructionTable(group);
    const overview =
        isLong && parting
            ? [stripes(group), note(`The lanes first part at step ${parting}. Loops are folded.`)]
            : [];
    return { nodes: [make("p", {}, summary), ...overview, listing, laneKey()], summary };
}
