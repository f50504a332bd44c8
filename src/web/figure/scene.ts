/* A figure of a scene. It asks the command line for each part that it shows, and lays the answers out. */
import { fill, make, note } from "../common/dom.ts";
import { needsWholePast } from "../common/past.ts";
import { CommandError, type Outcome, PICTURE_PATH } from "../engine/engine.ts";
import type { Report } from "../engine/report.ts";
import type { Attributes } from "./attributes.ts";
import { adviceList, Bill, commandLine, passTable, workTable } from "./bill.ts";
import { Chart } from "./chart.ts";
import type { Content, Drawn, Redraw } from "./content.ts";
import { pixelLanes, type Trace } from "./lanes.ts";
import { OpsTable } from "./ops.ts";
import { list } from "./parameters.ts";
import { COARSE_WIDTH, type Legend, PictureView } from "./picture.ts";
import { jsonOf, type Runner, textOf, type Turn } from "./runner.ts";
import { CONTROLS, SceneControls } from "./scene_controls.ts";
import { Settings } from "./settings.ts";
import { namesFile } from "./site_files.ts";
import { describeStop, SlowMotion } from "./slow_motion.ts";

const PARTS = [
    "picture",
    "bill",
    "work",
    "passes",
    "advice",
    "lanes",
    "tile",
    "roofline",
    "graph",
    "command",
];
const USUAL_PARTS = ["picture", "bill", "work"];

/** The parts that are SVG figures, each with its description and the option that draws it. */
const CHARTS = {
    tile: { label: "One tile's life", option: "--tile-svg" },
    roofline: { label: "Roofline", option: "--roofline-svg" },
    graph: { label: "Pass graph", option: "--graph-svg" },
};

/** A tenth of a second, at the usual rate. */
const FRAMES_A_STEP = 6;

export class Scene implements Content {
    readonly node = make("div", { class: "tbdr-content" });
    readonly #runner: Runner;
    readonly #onChange: Redraw;
    readonly #settings: Settings;
    readonly #controlWords: string[];
    readonly #parts: Set<string>;
    readonly #picture: PictureView;
    readonly #slowMotion: SlowMotion;
    readonly #ops: OpsTable;
    readonly #bill = new Bill();
    readonly #charts = new Map<string, Chart>();
    readonly #boxes = new Map<string, HTMLElement>();
    #controls: SceneControls | undefined;
    #report: Report | undefined;

    constructor(attributes: Attributes, runner: Runner, redraw: Redraw) {
        this.#runner = runner;
        this.#onChange = () => (this.#showSettings(), redraw());
        const settings = (this.#settings = new Settings(attributes));
        const words = (this.#controlWords = attributes.names("controls", CONTROLS) ?? []);
        this.#parts = new Set(attributes.names("show", PARTS) ?? USUAL_PARTS);
        if (words.includes("lanes")) this.#parts.add("lanes");

        this.#picture = new PictureView(
            settings.size,
            attributes.text("alt") ?? `The picture of ${settings.scene}`,
        );
        this.#slowMotion = new SlowMotion(settings, this.#onChange);
        this.#ops = new OpsTable(settings, this.#onChange);
        if (words.includes("lanes") || words.includes("pixel"))
            this.#picture.letPick((pixel) => ((settings.pixel = pixel), this.#onChange()));
        else if (this.#parts.has("lanes") || this.#parts.has("tile"))
            settings.pixel ??= [settings.size[0] >> 1, settings.size[1] >> 1];
        if (words.includes("slow")) this.#picture.node.append(this.#slowMotion.node);
        this.#layOut();
    }

    /** Beside the picture go the bill and the work, or else the lanes. The rest goes below. */
    #layOut(): void {
        for (const part of this.#parts) this.#boxes.set(part, make("div", { "data-part": part }));
        for (const [part, { label }] of Object.entries(CHARTS))
            if (this.#parts.has(part)) this.#charts.set(part, new Chart(label));
        const boxesOf = (parts: string[]): HTMLElement[] =>
            parts.flatMap((part) => this.#boxes.get(part) ?? []);
        const beside = this.#parts.has("bill") || this.#parts.has("work") ? ["bill", "work"] : ["lanes"];
        const below = [...this.#parts].filter((part) => part !== "picture" && !beside.includes(part));
        const side = make("div", { class: "tbdr-side" }, ...boxesOf(beside));
        const main = make(
            "div",
            { class: "tbdr-main" },
            this.#parts.has("picture") && this.#picture.node,
            side,
        );
        this.#boxes.get("bill")?.append(this.#bill.node);
        const ops = this.#controlWords.includes("ops") && this.#ops.node;
        this.node.append(make("div", { class: "tbdr-results" }, ops, main, ...boxesOf(below)));
    }

    #showSettings(): void {
        this.#controls?.show(this.#report);
        this.#slowMotion.showSettings();
        this.#picture.mark(this.#settings.pixel);
    }

    #args(): string[] {
        return this.#settings.args((text) => this.#runner.site.word(text));
    }

    async draw(turn: Turn): Promise<Drawn> {
        if (!this.#controls) {
            const words = this.#controlWords;
            const listing = await list(words, this.#args(), this.#runner, turn);
            this.#controls = new SceneControls(words, this.#settings, listing, this.#onChange);
            this.node.prepend(this.#controls.node);
            this.#showSettings();
        }
        try {
            return await this.#drawParts(turn);
        } catch (error) {
            if (!(error instanceof CommandError)) throw error;
            this.#settings.playing = undefined;
            this.#showSettings();
            if (!this.#dropLostOps(error.message)) throw error;
            const drawn = await this.#drawParts(turn);
            return {
                ...drawn,
                warnings: ["The passes have changed, so their ops are the scene's own again."],
            };
        }
    }

    /** A parameter may give the scene other passes, without the attachments whose ops were chosen. */
    #dropLostOps(message: string): boolean {
        if (!this.#report || !message.startsWith("--ops:")) return false;
        this.#settings.firstOps = [];
        this.#settings.flippedOps.clear();
        return true;
    }

    /** The options that choose what the picture shows. */
    async #viewArgs(frameArgs: string[], turn: Turn): Promise<string[]> {
        const { overlay, stop, size } = this.#settings;
        /* In a small picture the grid would hide many pixels, unless it is drawn over an enlarged one. */
        const zoom = Math.max(...size) < COARSE_WIDTH && overlay?.toLowerCase() === "tiles";
        if (overlay) return ["--overlay", overlay, ...(zoom ? ["--zoom", "7"] : [])];
        if (stop === 1) return [];
        const start = await this.#render("length", [...frameArgs, "--stop-at-tile", "0"], turn);
        const length = jsonOf<Legend>(start, ".legend.json").stop?.count ?? 0;
        return ["--stop-at-tile", String(Math.round(stop * length))];
    }

    #render(purpose: string, args: string[], turn: Turn): Promise<Outcome> {
        const outputs = [
            "-o",
            PICTURE_PATH,
            "--no-legend",
            "--legend-json",
            ".legend.json",
            "--json",
            ".report.json",
        ];
        return this.#runner.run(purpose, ["render", ...args, ...outputs], turn);
    }

    /** The options that draw those of the charts that are shown. */
    #chartArgs(parts: (keyof typeof CHARTS)[], turn: Turn): string[] {
        const args = parts
            .filter((part) => this.#parts.has(part))
            .flatMap((part) => [CHARTS[part].option, `.${part}.svg`]);
        return args.length > 0 ? [...args, "--title=", "--theme", turn.theme] : [];
    }

    #fillPart(part: string, nodes: () => HTMLElement[]): void {
        const box = this.#boxes.get(part);
        if (box) fill(box, ...nodes());
    }

    #showChart(part: keyof typeof CHARTS, outcome: Outcome): void {
        const chart = this.#charts.get(part);
        chart?.show(textOf(outcome, `.${part}.svg`));
        if (chart && !chart.node.parentNode) this.#fillPart(part, () => [chart.node]);
    }

    async #drawParts(turn: Turn): Promise<Drawn> {
        const frameArgs = this.#args();
        const typedArgs = this.#settings.args((text) =>
            namesFile(text) ? text.replace(/[?#].*/, "") : text,
        );
        const viewArgs = await this.#viewArgs(frameArgs, turn);
        const charts = this.#chartArgs(["roofline", "graph"], turn);
        const outcome = await this.#render("frame", [...frameArgs, ...viewArgs, ...charts], turn);
        const report = (this.#report = jsonOf<Report>(outcome, ".report.json"));
        const legend = jsonOf<Legend>(outcome, ".legend.json");

        if (outcome.picture) this.#picture.show(outcome.picture, legend);
        this.#slowMotion.showStop(legend.stop);
        this.#ops.show(report);
        this.#showSettings();
        const total = this.#bill.show(report.dram, legend.stop?.dram);
        this.#fillPart("work", () => [workTable(report)]);
        this.#fillPart("passes", () => [passTable(report)]);
        this.#fillPart("advice", () => [adviceList(report)]);
        this.#fillPart("command", () => [
            commandLine(["render", ...typedArgs, ...viewArgs, "-o", "frame.png"]),
        ]);
        this.#showChart("roofline", outcome);
        this.#showChart("graph", outcome);
        this.node.classList.add("tbdr-drawn");

        const atPixel = await this.#drawPixel(frameArgs, turn);
        const sentences = [
            legend.stop && describeStop(legend.stop),
            legend.overlay && `${legend.overlay.summary}.`,
        ];
        return {
            summary: [...sentences, total, atPixel].filter(Boolean).join(" "),
            warnings: report.warnings,
            report,
            advance: this.#settings.playing && (() => this.#advance()),
        };
    }

    /** Returns what happened there, in words. */
    async #drawPixel(frameArgs: string[], turn: Turn): Promise<string> {
        const pixel = this.#settings.pixel?.join(",");
        if (!this.#parts.has("lanes") && !this.#parts.has("tile")) return "";
        if (!pixel) {
            this.#fillPart("lanes", () => [note("Choose a pixel of the picture to see its lanes.")]);
            this.#fillPart("tile", () => [note("Choose a pixel of the picture to see its tile.")]);
            return "";
        }
        const args = ["trace", ...frameArgs, "--pixel", pixel, "--json", ".trace.json"];
        const outcome = await this.#runner.run("pixel", [...args, ...this.#chartArgs(["tile"], turn)], turn);
        const { nodes, summary } = pixelLanes(jsonOf<Trace>(outcome, ".trace.json"), pixel);
        this.#fillPart("lanes", () => nodes);
        this.#showChart("tile", outcome);
        return summary;
    }

    #advance(): void {
        const { playing, scene, options, frame = this.#report?.frame ?? 0 } = this.#settings;
        if (playing === "slow") this.#slowMotion.advance();
        if (playing !== "time") return;
        this.#settings.needsWholePast = needsWholePast(this.#runner.site.frameFileAt(scene), options);
        this.#settings.frame = frame + (this.#settings.needsWholePast ? 1 : FRAMES_A_STEP);
    }
}
