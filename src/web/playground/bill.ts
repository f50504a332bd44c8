/* A frame's bill: its total, its advice, and its bytes by stream and by pass. */
import { make, row, scroller, table } from "../common/dom.ts";
import { bytesOf, count, percent } from "../common/numbers.ts";
import type { Report, Traffic } from "../engine/report.ts";

function tableOf(headings: [string, ...string[]], rows: string[][]): HTMLElement[] {
    const body = rows.map(([name, ...figures]) => row(name, ...figures));
    return rows.length ? [scroller(headings[0], table("figures", headings, body))] : [];
}

export function billOf(report: Report, linked: (text: string) => (Node | string)[]): HTMLElement[] {
    const total = bytesOf(report.dram);
    const rate = ((total * report.fps) / 2 ** 20).toFixed(1);
    const trafficRow = (name: string, traffic: Traffic): string[] => [
        name,
        count(traffic.read_bytes),
        count(traffic.write_bytes),
        percent(bytesOf(traffic), total),
    ];
    const streams = Object.entries(report.dram.streams).filter(([, traffic]) => bytesOf(traffic));
    const passes = report.passes.length > 1 ? report.passes : [];
    const shaders = report.passes.flatMap(({ label, shaders }) =>
        shaders.map(({ name, registers, by_width: { 8: slots } }) => [
            passes.length ? `${name} in ${label}` : name,
            count(slots.issued),
            count(registers),
            percent(slots.used_slots, slots.total_slots),
        ]),
    );
    return [
        make(
            "p",
            { class: "total" },
            make("strong", { id: "total" }, `${count(total)} bytes`),
            ` to and from DRAM in frame ${report.frame}, on ${report.device} (${report.arch}): `,
            `${rate} MiB/s at ${report.fps} frames a second.`,
        ),
        ...tableOf(
            ["Stream", "Bytes read", "Written", "Share"],
            streams.map(([name, traffic]) => trafficRow(name, traffic)),
        ),
        ...report.advice.map(({ id, pass, message }) =>
            make(
                "p",
                { class: "message advice" },
                make("strong", {}, `${id} in ${pass}\n`),
                ...linked(message),
            ),
        ),
        ...tableOf(
            ["Pass", "Bytes read", "Written", "Share"],
            passes.map(({ label, dram }) => trafficRow(label, dram)),
        ),
        ...tableOf(["Shader", "Instructions", "Registers", "Lane use"], shaders),
    ];
}
