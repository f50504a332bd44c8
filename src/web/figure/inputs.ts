/* The kinds of control. Each is made of the browser's own inputs, for keys, touch and screen readers. */
import { make } from "../common/dom.ts";
import { count } from "../common/numbers.ts";

/** Values are text, as they are on the command line. */
export interface Input {
    node: HTMLElement;
    show: (value: string) => void;
}

type OnChange = (value: string) => void;

const MOST_BUTTONS = 3;
const MOST_BUTTON_LETTERS = 30;
let radioGroups = 0;

const caption = (label: string): HTMLElement => make("span", { class: "tbdr-label" }, label);

function group(role: string, label: string, kind: string, parts: HTMLElement[]): HTMLElement {
    const attributes = { class: "tbdr-control", role, "aria-label": label };
    return make("div", attributes, caption(label), make("span", { class: kind }, ...parts));
}

function labelled(label: string, field: HTMLElement, ...more: HTMLElement[]): HTMLElement {
    field.setAttribute("aria-label", label);
    return make("label", { class: "tbdr-control" }, caption(label), make("span", {}, field, ...more));
}

function buttons(label: string, choices: readonly string[], onChange: OnChange): Input {
    const name = `tbdr-choice-${radioGroups++}`;
    /* With no form of its own, a radio button would be sent with any form that the figure stands in. */
    const radios = choices.map((value) => make("input", { type: "radio", name, value, form: "" }));
    for (const radio of radios) radio.addEventListener("change", () => onChange(radio.value));
    const parts = radios.map((radio) => make("label", {}, radio, make("span", {}, radio.value)));
    return {
        node: group("radiogroup", label, "tbdr-buttons", parts),
        show: (value) => {
            for (const radio of radios) radio.checked = radio.value.toLowerCase() === value.toLowerCase();
        },
    };
}

function menu(label: string, choices: readonly string[], onChange: OnChange): Input {
    const select = make("select", {}, ...choices.map((value) => make("option", { value }, value)));
    select.addEventListener("change", () => onChange(select.value));
    return {
        node: labelled(label, select),
        show: (value) => {
            select.selectedIndex = choices.findIndex(
                (choice) => choice.toLowerCase() === value.toLowerCase(),
            );
        },
    };
}

export function choice(label: string, choices: readonly string[], onChange: OnChange): Input {
    const few = choices.length <= MOST_BUTTONS && choices.join("").length <= MOST_BUTTON_LETTERS;
    return (few ? buttons : menu)(label, choices, onChange);
}

/** A field for each of `parts`, whose values are joined by commas. What is being typed is left alone. */
export function numbers(
    label: string,
    parts: string[],
    limits: Record<string, string | number>,
    onChange: OnChange,
): Input {
    const fields = parts.map((part) =>
        make("input", { type: "number", "aria-label": `${label} ${part}`.trim(), form: "", ...limits }),
    );
    let shown: string | undefined;
    const node = group("group", label, "tbdr-fields", fields);
    node.addEventListener("change", () => {
        if (fields.every((field) => field.value !== ""))
            onChange((shown = fields.map((field) => field.value).join(",")));
    });
    return {
        node,
        show: (value) => {
            if (value === shown) return;
            const values = (shown = value).split(",");
            fields.forEach((field, index) => (field.value = (values[index] ?? values[0] ?? "").trim()));
        },
    };
}

export function slider(label: string, [min, max, step]: [number, number, number], onChange: OnChange): Input {
    const range = make("input", { type: "range", min, max, step });
    const reading = make("span", { class: "tbdr-reading", "aria-hidden": "true" });
    const show = (value: string): void => {
        range.value = value;
        reading.textContent = Number.isNaN(Number(value)) ? value : count(Number(value));
    };
    range.addEventListener("input", () => {
        show(range.value);
        onChange(range.value);
    });
    return { node: labelled(label, range, reading), show };
}
