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

/** What the controls of one figure can choose from. */
export interface Listing {
    parameters: Parameter[];
    devices: string[];
}

interface ListJson {
    scenes: { parameters: Parameter[] }[];
    devices: { name: string }[];
}

async function runList(args: string[], runner: Runner, turn: Turn): Promise<ListJson> {
    return jsonOf(await runner.run("list", ["list", ...args, "--json", ".list.json"], turn), ".list.json");
}

let devices: string[] | undefined;

/** The list that has the devices sets up every demo, so a page asks for it once. */
export async function listDevices(runner: Runner, turn: Turn): Promise<string[]> {
    return (devices ??= (await runList([], runner, turn)).devices.map(({ name }) => name));
}

/** Asks only for what the words of `controls` need. */
export async function list(
    words: string[],
    sceneArgs: string[],
    runner: Runner,
    turn: Turn,
): Promise<Listing> {
    const hasParameters = words.some((word) => word === "parameters" || word.startsWith("set."));
    const scene = hasParameters ? (await runList(sceneArgs, runner, turn)).scenes[0] : undefined;
    return {
        parameters: scene?.parameters.filter((parameter) => parameter.numbers !== 0) ?? [],
        devices: words.includes("device") ? await listDevices(runner, turn) : [],
    };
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
    names: string[],
    own: string | undefined,
    onChange: (value: string) => void,
): Input {
    return choice("Device", own && !names.includes(own.toLowerCase()) ? [...names, own] : names, onChange);
}
