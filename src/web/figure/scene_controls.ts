/* The row of controls over a scene: one for each word of the attribute `controls`, in its order. */
import { button, make } from "../common/dom.ts";
import type { Report } from "../engine/report.ts";
import type { Pair } from "./attributes.ts";
import type { Redraw } from "./content.ts";
import { choice, type Input, numbers, slider } from "./inputs.ts";
import { deviceInput, type Listing, parameterInput, parametersNamed } from "./parameters.ts";
import type { Settings } from "./settings.ts";

export const CONTROLS = [
    ...["ops", "arch", "device", "samples", "tile", "parameters", "overlay", "slow", "lanes", "pixel"],
    ...["play", "orbit"],
];

const OVERLAYS = [
    "none",
    "tiles",
    "triangles",
    "overdraw",
    "shaded",
    "lanes",
    "instructions",
    "bytes",
    "mip",
];

/** A setting that no one has made is shown as the frame turned out. */
interface Control {
    input: Input;
    value: (report: Report | undefined) => string | number | undefined;
}

const mostSamples = ({ passes }: Report): number =>
    Math.max(1, ...passes.flatMap((pass) => pass.attachments).map(({ samples }) => samples));

const firstTileWidth = ({ passes }: Report): number | undefined =>
    passes.map((pass) => pass["tile_width"] as number | undefined).find(Boolean);

/** The controls that give one option and touch nothing else. */
const PLAIN_CHOICES = {
    arch: { label: "Architecture", choices: ["tbdr", "tbr", "imr"], drawn: ({ arch }: Report) => arch },
    samples: { label: "Samples", choices: ["1", "2", "4"], drawn: mostSamples },
    tile: { label: "Tile size", choices: ["8", "16", "32"], drawn: firstTileWidth },
};

function playButton(settings: Settings, redraw: Redraw): Input {
    const node = button("", () => {
        settings.playing = settings.playing === "time" ? undefined : "time";
        redraw();
    });
    return { node, show: (label) => (node.textContent = label) };
}

function controlsFor(word: string, settings: Settings, listing: Listing, redraw: Redraw): Control[] {
    const change =
        (changes: (value: string) => Partial<Settings>) =>
        (value: string): void => {
            Object.assign(settings, changes(value));
            redraw();
        };
    const one = (input: Input, value: Control["value"]): Control[] => [{ input, value }];
    switch (word) {
        case "arch":
        case "samples":
        case "tile": {
            const { label, choices, drawn } = PLAIN_CHOICES[word];
            const onChange = change((value) => ({ [word]: value }));
            return one(
                choice(label, choices, onChange),
                (report) => settings[word] ?? (report && drawn(report)),
            );
        }
        case "device": {
            const onChange = change((device) => ({ device, arch: undefined, tile: undefined }));
            const input = deviceInput(listing.devices, settings.device, onChange);
            return one(input, (report) => settings.device ?? report?.device);
        }
        case "overlay": {
            const onChange = change((name) => ({
                overlay: name === "none" ? undefined : name,
                stop: 1,
                playing: settings.playing === "slow" ? undefined : settings.playing,
            }));
            return one(choice("Overlay", OVERLAYS, onChange), () => settings.overlay ?? "none");
        }
        case "lanes":
        case "pixel": {
            const onChange = change((text) => ({ pixel: text.split(",").map(Number) as Pair }));
            return one(numbers("Pixel", ["x", "y"], { min: 0 }, onChange), () => settings.pixel?.join(","));
        }
        case "orbit": {
            const onChange = change((yaw) => ({ orbit: `${yaw},0,0` }));
            const input = slider("Turn, in degrees", [-180, 180, 5], onChange);
            return one(input, () => settings.orbit?.split(",")[0] ?? 0);
        }
        case "play":
            return one(playButton(settings, redraw), () => (settings.playing === "time" ? "Pause" : "Play"));
    }
    return parametersNamed(word, listing.parameters).map((parameter) => {
        const key = parameter.name.toLowerCase();
        const input = parameterInput(parameter, (value) => (settings.parameters.set(key, value), redraw()));
        return { input, value: () => settings.parameters.get(key) ?? parameter.default };
    });
}

export class SceneControls {
    readonly node: HTMLElement;
    readonly #controls: Control[];

    constructor(words: string[], settings: Settings, listing: Listing, redraw: Redraw) {
        const distinct = new Set(words.map((word) => (word === "lanes" ? "pixel" : word)));
        this.#controls = [...distinct].flatMap((word) => controlsFor(word, settings, listing, redraw));
        this.node = make("div", { class: "tbdr-controls" }, ...this.#controls.map(({ input }) => input.node));
    }

    show(report: Report | undefined): void {
        for (const { input, value } of this.#controls) input.show(String(value(report) ?? ""));
    }
}
