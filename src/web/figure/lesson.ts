/* A figure of `tbdr explain`: a small model, with a control for each of its numbers. */
import { fill, make } from "../common/dom.ts";
import type { Slots } from "../engine/report.ts";
import { type Attributes, refuseChoice } from "./attributes.ts";
import { Chart } from "./chart.ts";
import type { Content, Drawn, Redraw } from "./content.ts";
import { choice, type Input, numbers, slider } from "./inputs.ts";
import { describeSlots, type Group, instructionTable, laneKey } from "./lanes.ts";
import { deviceInput, listDevices, parametersNamed } from "./parameters.ts";
import { jsonOf, type Runner, textOf, type Turn } from "./runner.ts";

/** An option of `tbdr explain`. */
interface Option {
    name: string;
    initial: string;
    input: (value: string, onChange: (value: string) => void) => Input;
}

function sliding(name: string, label: string, initial: number, range: [number, number, number]): Option {
    return { name, initial: String(initial), input: (_, onChange) => slider(label, range, onChange) };
}

function byLane(name: string, label: string, initial: string): Option {
    const parts = (value: string): string[] => value.split(",").map((_, lane) => `lane ${lane}`);
    return { name, initial, input: (value, onChange) => numbers(label, parts(value), {}, onChange) };
}

const LOOP = byLane("loop", "Steps round the loop", "2,2,3,2,2,2,2,9");
const WIDTH: Option = {
    name: "width",
    initial: "8",
    input: (_, onChange) => choice("Lanes in a group", ["4", "8", "16", "32", "64"], onChange),
};

const TOPICS = new Map<string, Option[]>(
    Object.entries({
        lanes: [byLane("branch", "x, for a branch on x > 4", "3,9,4,7,1,8,6,2"), WIDTH],
        latency: [
            sliding("groups", "Groups in flight", 8, [1, 32, 1]),
            sliding("work", "Instructions between reads", 20, [1, 100, 1]),
            sliding("latency", "Cycles that a read takes", 400, [0, 1000, 10]),
        ],
        roofline: [
            sliding("ops", "Operations a pixel", 60, [5, 600, 5]),
            sliding("bytes", "DRAM bytes a pixel", 8, [1, 64, 1]),
            {
                name: "items",
                initial: "2073600",
                input: (_, onChange) => numbers("Pixels", [""], {}, onChange),
            },
        ],
        occupancy: [
            sliding("registers", "Registers a thread", 32, [8, 248, 8]),
            sliding("threads", "Threads a block", 256, [32, 1024, 32]),
            sliding("shared", "Shared bytes a block", 0, [0, 49152, 1024]),
        ],
    } satisfies Record<string, Option[]>),
);

const SCENE_ATTRIBUTES = ["show", "size", "ops", "arch", "samples", "overlay", "stop", "pixel"];

export class Lesson implements Content {
    readonly #controls = make("div", { class: "tbdr-controls" });
    readonly #headline = make("p", { class: "tbdr-conclusion" });
    readonly #groups = make("div", { class: "tbdr-groups" });
    readonly #chart = new Chart("Chart");
    readonly node = make("div", { class: "tbdr-content" }, this.#controls);
    readonly #runner: Runner;
    readonly #redraw: Redraw;
    readonly #topic: string;
    readonly #options: string[];
    readonly #values: Map<string, string>;
    #lacksDeviceControl: boolean;
    #device: string | undefined;

    constructor(attributes: Attributes, runner: Runner, redraw: Redraw) {
        const misplaced = SCENE_ATTRIBUTES.find((name) => attributes.text(name));
        if (misplaced) throw new Error(`${misplaced}: that attribute goes with scene, and not with explain`);
        this.#runner = runner;
        this.#redraw = redraw;
        this.#topic = attributes.text("explain")?.toLowerCase() ?? "";
        this.#options = attributes.options();
        this.#device = attributes.text("device");

        const given = attributes.parameters();
        const usual = TOPICS.get(this.#topic) ?? refuseChoice("explain", this.#topic, [...TOPICS.keys()]);
        const options = this.#topic === "lanes" && given.has("loop") ? [LOOP, WIDTH] : usual;
        this.#values = new Map(options.map(({ name, initial }) => [name, given.get(name) ?? initial]));
        for (const name of given.keys())
            if (!this.#values.has(name)) refuseChoice("set", name, [...this.#values.keys()]);

        const controls = attributes.names("controls", ["parameters", "device"]) ?? [];
        this.#lacksDeviceControl = controls.includes("device");
        for (const { name, input } of controls.flatMap((word) => parametersNamed(word, options))) {
            const value = this.#values.get(name) ?? "";
            const onChange = (changed: string): void => (this.#values.set(name, changed), redraw());
            this.#addControl(input(value, onChange), value);
        }
        const results = this.#topic === "lanes" ? [this.#groups, laneKey()] : [this.#chart.node];
        this.node.append(make("div", { class: "tbdr-results" }, this.#headline, ...results));
    }

    #addControl(input: Input, value: string): void {
        input.show(value);
        this.#controls.append(input.node);
    }

    async draw(turn: Turn): Promise<Drawn> {
        if (this.#lacksDeviceControl) {
            const devices = await listDevices(this.#runner, turn);
            const onChange = (name: string): void => ((this.#device = name), this.#redraw());
            this.#addControl(deviceInput(devices, this.#device, onChange), this.#device ?? "lesson");
            this.#lacksDeviceControl = false;
        }
        const isTable = this.#topic === "lanes";
        const args = [
            ...["explain", this.#topic, "--json", ".lesson.json"],
            ...[...this.#values].map(([name, value]) => `--${name}=${value}`),
            ...(this.#device ? [`--device=${this.#runner.site.word(this.#device)}`] : []),
            ...(isTable ? [] : ["--svg", ".lesson.svg", "--title=", "--theme", turn.theme]),
            ...this.#options,
        ];
        const outcome = await this.#runner.run("lesson", args, turn);
        const report = jsonOf<Slots & { groups: Group[] }>(outcome, ".lesson.json");
        if (isTable) fill(this.#groups, ...report.groups.map(instructionTable));
        else this.#chart.show(textOf(outcome, ".lesson.svg"));

        /* Each topic's text ends with a paragraph that sums it up. */
        const summary = isTable ? describeSlots(report) : (outcome.stdout.trim().split("\n\n").at(-1) ?? "");
        this.#headline.textContent = summary;
        return { summary, warnings: [], report };
    }
}
