/* Reads the element's attributes. Values that the command line takes are left for it to judge. */
import { wordsOf } from "../common/words.ts";

export const ATTRIBUTES = [
    ...["scene", "explain", "controls", "show", "size", "set", "ops", "device", "arch", "samples"],
    ...["overlay", "stop", "pixel", "options", "timeout", "alt"],
];

export type Pair = [number, number];

const MOST_PIXELS = 3840 * 2160;
const DEFAULT_SECONDS = 30;

/** HTML allows these on any element, though no property has their name. */
const OTHER_GLOBALS = ["class", "role", "is", "exportparts", "itemid", "itemprop", "itemref", "itemscope"];

export function refuseChoice(attribute: string, word: string, choices: readonly string[]): never {
    throw new Error(`${attribute}: there is no "${word}"; choose from: ${choices.join(", ") || "(none)"}`);
}

export class Attributes {
    readonly #element: HTMLElement;

    constructor(element: HTMLElement) {
        this.#element = element;
    }

    /** An empty attribute counts as none. */
    text(name: string): string | undefined {
        return this.#element.getAttribute(name)?.trim() || undefined;
    }

    /** Split at spaces, except within quotes. */
    words(name: string): string[] {
        return wordsOf(this.text(name) ?? "");
    }

    /** Each is one of `choices`, or a parameter's "set.NAME" if "parameters" is among those. */
    names(name: string, choices: readonly string[]): string[] | undefined {
        const names = this.text(name)?.match(/[^\s,]+/g);
        return names?.map((word) => {
            if (choices.includes("parameters") && /^set\./i.test(word)) return word.toLowerCase();
            const listed = choices.includes("parameters") ? [...choices, "set.NAME"] : choices;
            return choices.includes(word.toLowerCase())
                ? word.toLowerCase()
                : refuseChoice(name, word, listed);
        });
    }

    /** Of `set`, by their names in lower case. */
    parameters(): Map<string, string> {
        return new Map(
            this.words("set").map((word) => {
                const [, key, value = ""] = /^([^=]+)=([^]*)$/.exec(word) ?? [];
                if (!key)
                    throw new Error(`set: "${word}" is not NAME=VALUE. Put a value with spaces in quotes.`);
                return [key.toLowerCase(), value];
            }),
        );
    }

    /** Further words for the command. A control could not show one that has an attribute of its own. */
    options(): string[] {
        const words = this.words("options");
        const twin = words.map((word) => /^--(\w+)/.exec(word)?.[1]?.toLowerCase());
        const name = ATTRIBUTES.find((attribute) => attribute !== "stop" && twin.includes(attribute));
        if (name) throw new Error(`options: give --${name} as the attribute ${name}="..."`);
        return words;
    }

    size(): Pair {
        const [width, height] = this.#pair("size", /[x×]/i, "WIDTHxHEIGHT, such as 640x360") ?? [640, 360];
        if (width * height > MOST_PIXELS)
            throw new Error(
                `size: ${width}x${height} is too large; a figure has at most the pixels of 3840x2160`,
            );
        return [width, height];
    }

    pixel(): Pair | undefined {
        return this.#pair("pixel", /,/, "X,Y, such as 320,180");
    }

    /** As a share, from 0 to 1. */
    stop(): number {
        const text = this.text("stop") ?? "100%";
        const share = Number(/^([\d.]+)\s*%$/.exec(text)?.[1]) / 100;
        if (!(share <= 1)) throw new Error(`stop: "${text}" is not a share from 0% to 100%`);
        return share;
    }

    timeoutSeconds(): number {
        const text = this.text("timeout") ?? DEFAULT_SECONDS;
        if (!(Number(text) > 0 && Number(text) <= 3600))
            throw new Error(`timeout: "${text}" is not a number of seconds, above 0 and up to 3600`);
        return Number(text);
    }

    /** Those that look like the author's slips. A framework's own have more than letters in their names. */
    unknown(): string[] {
        const known = new Set([...ATTRIBUTES, ...OTHER_GLOBALS]);
        for (const property in HTMLElement.prototype) known.add(property.toLowerCase());
        return this.#element.getAttributeNames().filter((name) => /^[a-z]+$/.test(name) && !known.has(name));
    }

    #pair(name: string, between: RegExp, form: string): Pair | undefined {
        const text = this.text(name);
        if (!text) return undefined;
        const parts = text.split(between);
        if (parts.length !== 2 || !parts.every((part) => /^\s*\d+\s*$/.test(part)))
            throw new Error(`${name}: "${text}" is not ${form}`);
        return parts.map(Number) as Pair;
    }
}
