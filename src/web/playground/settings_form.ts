/* The controls that say what to draw and how, and the words that they give `tbdr render`. */
import { wordsOf } from "../common/words.ts";
import { byId } from "./elements.ts";
import { type Project, scenesAmong, type Settings } from "./project.ts";
import type { Workspace } from "./workspace.ts";

const MAX_SIDE = 4096;
const RENDER_ONLY =
    /^--(overlay|no-legend|attachment|stop-at-tile|pass|crop|zoom|annotate|verbose|buffer|budget)\b/;
const FOR_FILES = /^(-o|--(output|json|frames|buffer-file|memory-trace|\w+-(json|svg)))(?==|$)/;
const KEYS = ["device", "arch", "size", "options"] as const satisfies (keyof Settings)[];

export function checkSize(width: number, height: number): void {
    if (Math.max(width, height) > MAX_SIDE)
        throw new Error(
            `${width}x${height} is too large: the playground draws up to ${MAX_SIDE} pixels a side.`,
        );
}

/** An option that is typed wins over the control of the same name. */
export function argumentsOf({ scene, files, settings }: Project): string[] {
    if (!files.has(scene))
        throw new Error(
            "There is nothing to draw. Add a .frag shader, a model, or an .ini file with a [pass].",
        );
    const typed = wordsOf(settings.options);
    const misplaced = typed.map((word) => FOR_FILES.exec(word)?.[0]).find(Boolean);
    if (misplaced)
        throw new Error(`Result shows one frame and writes no file, so give ${misplaced} under Command.`);
    const size = settings.size.replace(/^\s*(\d+)\s*[xX×*, ]\s*(\d+)\s*$/, "$1x$2").trim();
    const chosen = Object.entries({ "--device": settings.device, "--arch": settings.arch, "--size": size });
    const args = [scene, ...chosen.filter(([key, value]) => value && !typed.includes(key)).flat(), ...typed];
    const [, width = 0, height = 0] = [...args.join(" ").matchAll(/--size[ =](\d+)x(\d+)/gi)].at(-1) ?? [];
    checkSize(Number(width), Number(height));
    return args;
}

/** The same, without the options that choose what the picture shows, which `tbdr trace` does not take. */
export function forTrace(args: string[]): string[] {
    let kept = true;
    return args.filter((word) => (kept = word.startsWith("--") ? !RENDER_ONLY.test(word) : kept));
}

function offer(id: string, choices: string[], chosen: string): void {
    const options = [...new Set([...choices, chosen])].filter(Boolean).map((name) => new Option(name, name));
    byId(id).replaceChildren(...options);
    byId<HTMLSelectElement>(id).value = chosen;
}

export class SettingsForm {
    readonly #workspace: Workspace;
    #devices: string[] = [];

    constructor(workspace: Workspace) {
        this.#workspace = workspace;
        for (const key of [...KEYS, "scene"] as const) {
            const control = byId<HTMLInputElement>(key);
            control.onchange = () =>
                workspace.change("settings", (project) => {
                    if (key === "scene") project.scene = control.value;
                    else project.settings[key] = control.value;
                });
        }
        workspace.listen(() => this.#show());
    }

    setDevices(devices: string[]): void {
        this.#devices = devices;
        offer("device", devices, this.#workspace.project.settings.device);
    }

    #show(): void {
        const { files, scene, settings, lab } = this.#workspace.project;
        const scenes = scenesAmong(files);
        offer("scene", scenes, scene);
        offer("device", this.#devices, settings.device);
        byId("scene-field").hidden = Boolean(lab) || scenes.every((name) => name === scene);
        for (const key of KEYS) byId<HTMLInputElement>(key).value = settings[key];
    }
}
