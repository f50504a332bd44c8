/* Controls for what `tbdr list` tells of: a scene's parameters, and the devices. */
import { refuseChoice } from "./attributes.ts";
import { choice, type Input, numbers } from "./inputs.ts";
import { jsonOf, type Runner, type Turn } from "./runner.ts";

export interface Parameter {
    name: string;
    description: string;
    default: string | number;
    choices?: string[];
    min?: number;
    max?: number;
    /** How many numbers a uniform has. It is 0 for a file's name. */
    numbers?: number;
}

export interface Listing {
    scenes: { parameters: Parameter[] }[];
    devices: { name: string }[];
}

export async function list(sceneArgs: string[], runner: Runner, turn: Turn): Promise<Listing> {
    const outcome = await runner.run("list", ["list", ...sceneArgs, "--json", ".list.json"], turn);
    return jsonOf<Listing>(outcome, ".list.json");
}

/** Those that a word of `controls` stands for: all, one, or none if it is about something else. */
export function parametersNamed<Named extends { name: string }>(word: string, all: Named[]): Named[] {
    if (word === "parameters") return all;
    if (!word.startsWith("set.")) return [];
    const words = all.map(({ name }) => `set.${name.toLowerCase()}`);
    return [all[words.indexOf(word)] ?? refuseChoice("controls", word, words)];
}

export function parameterInput(parameter: Parameter, onChange: (value: string) => void): Input {
    const { name, choices, min, max, numbers: length = 1 } = parameter;
    const parts = length === 1 ? [""] : Array.from({ length }, (_, index) => String(index + 1));
    const limits = min === undefined || max === undefined ? { step: "any" } : { min, max };
    const input = choices ? choice(name, choices, onChange) : numbers(name, parts, limits, onChange);
    input.node.title = parameter.description;
    return input;
}

/** `own` is the figure's first device, which may be a file. */
export function deviceInput(
    listing: Listing,
    own: string | undefined,
    onChange: (value: string) => void,
): Input {
    const names = listing.devices.map(({ name }) => name);
    if (own && !names.includes(own.toLowerCase())) names.push(own);
    return choice("Device", names, onChange);
}
