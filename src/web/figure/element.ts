/* <tbdr-figure>, which docs/web.md describes. This file decides when one draws, and says how that went. */
import { make, themeOf } from "../common/dom.ts";
import { messageOf } from "../common/words.ts";
import { ATTRIBUTES, Attributes } from "./attributes.ts";
import type { Content, Drawn } from "./content.ts";
import { Lesson } from "./lesson.ts";
import { Runner, type Turn } from "./runner.ts";
import { Scene } from "./scene.ts";
import { Status } from "./status.ts";

/** An outdated drawing has this long to finish, so that a slider shows some while it is dragged. */
const PATIENCE_MS = 1000;
/** The least time for a step of something that plays. */
const STEP_MS = 100;
const STYLE_SHEET = new URL("figure.css", import.meta.url).href;

/** Ends a drawing that no one wants now. It is no error. */
class Unwanted extends Error {}

/** The style sheet goes before the page's own, which can therefore overrule it. */
function linkStyleSheet(element: Element): void {
    const root = element.getRootNode();
    const parent = root instanceof ShadowRoot ? root : document.head;
    if (![...parent.querySelectorAll("link")].some((link) => link.href === STYLE_SHEET))
        parent.prepend(make("link", { rel: "stylesheet", href: STYLE_SHEET }));
}

class Figure extends HTMLElement {
    static readonly observedAttributes = ATTRIBUTES;

    /** Of the latest drawing. */
    report: unknown;

    readonly #attributes = new Attributes(this);
    readonly #status = new Status(
        () => (this.#body.focus(), this.#redraw()),
        () => (this.#body.focus(), this.#startAfresh()),
    );
    readonly #body = make("div", { class: "tbdr-body", role: "group", tabindex: -1 }, this.#status.node);
    readonly #watcher = new IntersectionObserver(
        (entries) => {
            this.#onScreen = entries.at(-1)?.isIntersecting ?? false;
            this.#wake();
        },
        { rootMargin: "200px" },
    );
    readonly #darkness = matchMedia("(prefers-color-scheme: dark)");
    #content: Content | undefined;
    #theme: Turn["theme"] | undefined;
    #onScreen = false;
    #outdated = true;
    #changedByReader = false;
    #drawing: AbortController | undefined;

    connectedCallback(): void {
        linkStyleSheet(this);
        /* A copy of a figure comes with the original's body. */
        for (const copy of this.querySelectorAll(":scope > .tbdr-body")) copy.remove();
        this.prepend(this.#body);
        if (this.#outdated) this.dataset["state"] = "waiting";
        this.#watcher.observe(this);
        document.addEventListener("visibilitychange", this.#wake);
        this.#darkness.addEventListener("change", this.#wake);
        /* figure.css gives the text's colour a transition, which tells when the page switches its theme. */
        this.#body.addEventListener("transitionend", this.#wake);
    }

    disconnectedCallback(): void {
        this.#watcher.disconnect();
        document.removeEventListener("visibilitychange", this.#wake);
        this.#darkness.removeEventListener("change", this.#wake);
        this.#onScreen = false;
        this.#drawing?.abort(new Unwanted());
    }

    attributeChangedCallback(_name: string, before: string | null, after: string | null): void {
        if (before !== after && (this.#content || this.#status.failed)) this.#startAfresh();
    }

    #startAfresh(): void {
        this.#content = undefined;
        this.#drawing?.abort(new Unwanted());
        this.#redraw();
        this.#changedByReader = false;
    }

    readonly #redraw = (): void => {
        this.#outdated = this.#changedByReader = true;
        this.dataset["state"] = this.#drawing ? "drawing" : "waiting";
        const drawing = this.#drawing;
        if (drawing) setTimeout(() => drawing.abort(new Unwanted()), PATIENCE_MS);
        /* A script may be about to change more attributes. */
        queueMicrotask(this.#wake);
    };

    get #wanted(): boolean {
        return this.#onScreen && !document.hidden;
    }

    readonly #wake = (): void => {
        if (!this.#wanted || this.#drawing) return;
        const theme = themeOf(this);
        if (!this.#outdated && (theme === this.#theme || this.#status.failed)) return;
        this.#body.style.colorScheme = this.#theme = theme;
        this.#outdated = false;
        this.#drawing = new AbortController();
        void this.#draw(this.#drawing.signal, theme).finally(() => {
            this.#drawing = undefined;
            this.#wake();
        });
    };

    #createContent(): Content {
        /* The last drawing stays until there is a new one, so that the page does not jump. */
        for (const old of this.#body.querySelectorAll<HTMLElement>(":scope > .tbdr-content")) {
            old.inert = true;
            if (!old.matches(".tbdr-drawn") || old.previousElementSibling) old.remove();
        }
        const scene = this.#attributes.text("scene");
        const topic = this.#attributes.text("explain");
        this.#body.setAttribute("aria-label", `Live figure: ${scene ?? topic ?? ""}`);
        if (!scene === !topic)
            throw new Error(
                'Give either scene, such as scene="loadstore", or explain, such as explain="lanes".',
            );
        const runner = new Runner(this.#attributes.timeoutSeconds());
        const content = new (scene ? Scene : Lesson)(this.#attributes, runner, this.#redraw);
        this.#status.node.before(content.node);
        return content;
    }

    async #draw(signal: AbortSignal, theme: Turn["theme"]): Promise<void> {
        const isLive = (): boolean => !signal.aborted;
        const turn: Turn = {
            signal,
            theme,
            checkWanted: () => {
                if (!this.#wanted) throw new Unwanted();
            },
            onDownload: (...progress) => isLive() && this.#status.showDownload(...progress),
            onDraw: () => isLive() && this.#status.showDrawing(),
        };
        const pause = new Promise((resolve) => setTimeout(resolve, STEP_MS));
        this.dataset["state"] = "drawing";
        this.#status.showDrawing();
        try {
            const drawn = await (this.#content ??= this.#createContent()).draw(turn);
            signal.throwIfAborted();
            this.#finish(drawn);
            if (!drawn.advance) return;
            await pause;
            drawn.advance();
            this.#outdated = true;
        } catch (error) {
            if (error instanceof Unwanted || signal.aborted) {
                this.#outdated = true;
                this.dataset["state"] = "waiting";
            } else if (!this.#outdated) this.#fail(messageOf(error));
        }
    }

    #removeOldContent(): void {
        this.#body.querySelector(":scope > [inert]")?.remove();
    }

    #finish({ summary, warnings, report, advance }: Drawn): void {
        const slips = this.#attributes
            .unknown()
            .map((name) => `There is no attribute "${name}"; choose from: ${ATTRIBUTES.join(", ")}`);
        this.#removeOldContent();
        this.report = report;
        this.#content?.node.classList.add("tbdr-drawn");
        this.#status.showDone([...slips, ...warnings], this.#changedByReader && !advance ? summary : "");
        if (!this.#outdated) this.dataset["state"] = advance ? "playing" : "ready";
        this.dispatchEvent(new Event("tbdr-draw", { bubbles: true }));
    }

    #fail(message: string): void {
        this.#removeOldContent();
        this.report = undefined;
        this.#status.showError(message, this.#changedByReader);
        this.dataset["state"] = "error";
        this.dispatchEvent(new CustomEvent("tbdr-error", { bubbles: true, detail: message }));
    }
}

if (!customElements.get("tbdr-figure")) customElements.define("tbdr-figure", Figure);
