/* What a scene's figure is set to. It begins as the attributes say, and the controls change it. */
import { wholePastOf } from "../common/past.ts";
import type { Attributes, Pair } from "./attributes.ts";
import type { SiteFiles } from "./site_files.ts";

export class Settings {
    readonly scene: string;
    readonly size: Pair;
    readonly options: string[];
    readonly parameters: Map<string, string>;
    /** The author's come first, and then the reader's, which are "LOAD,STORE" by "PASS.ATTACHMENT". */
    firstOps: string[];
    readonly flippedOps = new Map<string, string>();
    device: string | undefined;
    arch: string | undefined;
    samples: string | undefined;
    tile: string | undefined;
    orbit: string | undefined;
    frame: number | undefined;
    needsWholePast = false;
    overlay: string | undefined;
    /** How much of the pass is drawn, from 0 to 1. */
    stop: number;
    pixel: Pair | undefined;
    playing: "time" | "slow" | undefined;

    constructor(attributes: Attributes) {
        this.scene = attributes.text("scene") ?? "";
        this.size = attributes.size();
        this.options = attributes.options();
        this.parameters = attributes.parameters();
        this.firstOps = attributes.words("ops");
        this.device = attributes.text("device");
        this.arch = attributes.text("arch");
        this.samples = attributes.text("samples");
        this.overlay = attributes.text("overlay");
        if (this.overlay?.toLowerCase() === "none") this.overlay = undefined;
        this.stop = attributes.stop();
        this.pixel = attributes.pixel();
        if (this.scene.startsWith("-"))
            throw new Error(`scene: "${this.scene}" is no demo's name, and no URL`);
        if (this.overlay && this.stop < 1) throw new Error("Give only one of overlay and stop.");
    }

    /** The scene, and the options that every command takes. `word` turns a URL into a file's name. */
    args(word: SiteFiles["word"]): string[] {
        const { arch, samples, tile, orbit, frame } = this;
        const device = this.device && word(this.device);
        const given = Object.entries({ device, arch, samples, tile, orbit, frame }).flatMap(
            ([name, value]) => (value === undefined ? [] : [`--${name}`, String(value)]),
        );
        const ops = [...this.firstOps, ...[...this.flippedOps].map((entry) => entry.join("="))];
        return [
            ...[word(this.scene), "--size", this.size.join("x"), ...this.options, ...given],
            ...(frame && this.needsWholePast ? wholePastOf(frame) : []),
            ...[...this.parameters].flatMap(([name, value]) => ["--set", `${name}=${word(value)}`]),
            ...ops.flatMap((op) => ["--ops", op]),
        ];
    }
}
