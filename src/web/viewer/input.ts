/* Turns a canvas's keys, mouse, wheel and touches into the viewer's inputs. */
import type { Input, Point, Size } from "./messages.ts";

const WHEEL_UNITS_PER_NOTCH = [100, 3, 1]; /* by WheelEvent.deltaMode: pixels, lines and pages */
const SWIPE_PIXELS_PER_NOTCH = 45;
const NOTCHES_PER_DOUBLING = 8;
const TAP_SLOP_PIXELS = 8;
const NAMED_KEYS = /^(Escape|Tab|Page(Up|Down)|Arrow.+)$/;

type Send = (input: Input) => void;

/** Digits go by their place, because some layouts need Shift to type them. */
function nameOfKey({ code, key }: KeyboardEvent): string | undefined {
    const digit = /^Digit([1-9])$/.exec(code)?.[1];
    if (digit) return digit;
    if (/^[ -~]$/.test(key)) return { "<": ",", ">": ".", _: "-" }[key] ?? key.toLowerCase();
    return NAMED_KEYS.test(key) ? key : undefined;
}

/** The viewer has a use for Tab, so it is Escape and then Tab that moves on in the page. */
function listenToKeys(canvas: HTMLCanvasElement, send: Send): void {
    let escaped = false;
    canvas.addEventListener("keydown", (event) => {
        const name = nameOfKey(event);
        const command = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
        if (!name || command || (event.altKey && name.length > 1)) return;
        const leaving = escaped && name === "Tab";
        escaped = name === "Escape";
        if (leaving) return;
        event.preventDefault();
        if (!event.repeat || name.startsWith("Arrow")) send({ kind: "key", name, shifted: event.shiftKey });
    });
}

function pixelAt(canvas: HTMLCanvasElement, { clientX, clientY }: MouseEvent): Point {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return { x: ((clientX - left) * canvas.width) / width, y: ((clientY - top) * canvas.height) / height };
}

function holds(area: Point & Size, { x, y }: Point): boolean {
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

/** A mouse always drags. A finger drags only the picture and sliders. Elsewhere it is a tap until it has moved,
 * and then a swipe, which scrolls. Two fingers on the picture zoom. */
export class Pointers {
    draggable: (Point & Size)[] = [];
    readonly #canvas: HTMLCanvasElement;
    readonly #send: Send;
    readonly #down = new Map<number, PointerEvent>();
    #gesture: "none" | "drag" | "tap" | "swipe" | "pinch" = "none";

    constructor(canvas: HTMLCanvasElement, send: Send) {
        this.#canvas = canvas;
        this.#send = send;
        canvas.addEventListener("pointerdown", (event) => this.#press(event));
        canvas.addEventListener("pointermove", (event) => this.#move(event));
        canvas.addEventListener("pointerup", (event) => this.#release(event));
        canvas.addEventListener("pointercancel", (event) => this.#release(event));
    }

    #sendAt(kind: "move" | "press" | "release" | "cancel", event: PointerEvent): void {
        this.#send({ kind, ...pixelAt(this.#canvas, event) });
    }

    #press(event: PointerEvent): void {
        if (event.button !== 0) return;
        this.#canvas.setPointerCapture(event.pointerId);
        this.#down.set(event.pointerId, event);
        if (this.#down.size > 1) {
            if (this.#gesture !== "drag") return;
            this.#gesture = "pinch";
            return this.#sendAt("cancel", event);
        }
        const pixel = pixelAt(this.#canvas, event);
        const drags = event.pointerType !== "touch" || this.draggable.some((area) => holds(area, pixel));
        this.#gesture = drags ? "drag" : "tap";
        this.#sendAt(drags ? "press" : "move", event);
    }

    #move(event: PointerEvent): void {
        const before = this.#down.get(event.pointerId);
        if (this.#gesture === "none" || this.#gesture === "drag") return this.#sendAt("move", event);
        if (!before) return;
        const distance = (a: PointerEvent, b: PointerEvent): number =>
            Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY));
        if (this.#gesture === "tap" && distance(before, event) < TAP_SLOP_PIXELS) return;
        this.#down.set(event.pointerId, event);
        if (this.#gesture === "pinch") {
            const other = [...this.#down.values()].find((finger) => finger !== event);
            if (!other) return;
            const doublings = Math.log2(distance(event, other) / distance(before, other));
            this.#sendAt("move", other);
            return this.#send({ kind: "wheel", notches: doublings * NOTCHES_PER_DOUBLING });
        }
        this.#gesture = "swipe";
        const down = event.clientY - before.clientY;
        this.#canvas.parentElement?.scrollBy(before.clientX - event.clientX, -down);
        this.#send({ kind: "wheel", notches: down / SWIPE_PIXELS_PER_NOTCH });
    }

    #release(event: PointerEvent): void {
        if (!this.#down.delete(event.pointerId) || this.#down.size > 0) return;
        const lifted = event.type === "pointerup";
        if (lifted && this.#gesture === "tap") this.#sendAt("press", event);
        if (this.#gesture === "tap" || this.#gesture === "drag")
            this.#sendAt(lifted ? "release" : "cancel", event);
        this.#gesture = "none";
    }
}

export function listenToInput(canvas: HTMLCanvasElement, send: Send): Pointers {
    listenToKeys(canvas, send);
    const turnWheel = (event: WheelEvent): void => {
        if (Math.abs(event.deltaX) > Math.abs(event.deltaY) || event.shiftKey) return; /* the page's */
        event.preventDefault();
        send({ kind: "wheel", notches: -event.deltaY / (WHEEL_UNITS_PER_NOTCH[event.deltaMode] ?? 1) });
    };
    canvas.addEventListener("wheel", turnWheel, { passive: false });
    return new Pointers(canvas, send);
}
