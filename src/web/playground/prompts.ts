/* The notice at the top of the page, and questions that wait for an answer. */
import { messageOf } from "../common/words.ts";
import { byId } from "./elements.ts";

export function notify(text: string, tone: "error" | "warning" | "success" = "warning"): void {
    byId("notice").className = `message ${tone}`;
    byId("notice-text").textContent = text;
    byId("notice").hidden = false;
}

export function clearNotice(): void {
    byId("notice").hidden = true;
}

/** Does what the user asked for, and tells them if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
    try {
        await action();
    } catch (error) {
        notify(messageOf(error), "error");
    }
}

interface Question {
    text: string;
    /** The label of the button that agrees. */
    verb: string;
    /** Asks for a line of text, starting from this. */
    value?: string;
    /** Takes the answer. If it throws, the question stays, with the error. */
    accept?: (answer: string) => unknown;
}

/** Resolves to whether the user agreed. */
export function ask({ text, verb, value, accept }: Question): Promise<boolean> {
    const dialog = byId<HTMLDialogElement>("question");
    const input = byId<HTMLInputElement>("question-input");
    const yes = byId<HTMLButtonElement>("question-yes");
    byId("question-text").textContent = text;
    yes.textContent = verb;
    byId("question-error").hidden = true;
    input.hidden = value === undefined;
    input.value = value ?? "";
    yes.disabled = false;
    dialog.showModal();
    input.select();
    return new Promise((resolve) => {
        /* The event comes late, when the next question may be open already. */
        dialog.onclose = () => dialog.open || resolve(false);
        byId("question-form").onsubmit = async (event) => {
            event.preventDefault();
            yes.disabled = true;
            try {
                await accept?.(input.value.trim());
                resolve(true);
                dialog.close();
            } catch (error) {
                byId("question-error").textContent = messageOf(error);
                byId("question-error").hidden = false;
                yes.disabled = false;
                input.focus();
            }
        };
    });
}
