/* The running viewer, in its worker. src/web/host/window.c is the other side. */
import { takeText } from "../engine/file_system.ts";
import type { Outcome } from "../engine/messages.ts";
import { Program } from "../engine/program.ts";
import type { Input, Size, Start, Update } from "./messages.ts";

interface WindowExports {
    window_resize(width: number, height: number): number;
    window_update(): number;
    window_draggable(index: number): number;
    window_key(name: number, shifted: boolean): void;
    window_move(x: number, y: number): void;
    window_button(pressed: boolean, x: number, y: number): void;
    window_cancel(x: number, y: number): void;
    window_wheel(notches: number): void;
    window_drop(path: number): void;
}

export class ViewerWindow {
    /** Of `tbdr view`, which returns once the window has opened or its scene has been refused. */
    readonly outcome: Outcome;
    readonly #program: Program<WindowExports>;
    #patches: Update["patches"] = [];
    #wishes = { title: "", fullScreen: false, quit: false };
    #size: Size = { width: 0, height: 0 };

    constructor({ args, files, modules, ...size }: Start) {
        this.#program = new Program(modules, {
            present: this.#present.bind(this),
            grant_wishes: this.#grantWishes.bind(this),
        });
        this.#program.files.add(files);
        this.#resize(size);
        this.outcome = this.#program.run(["view", ...args]);
    }

    update(inputs: Input[]): Update {
        const { instance, files } = this.#program;
        for (const input of inputs) this.#take(input);
        const restSeconds = instance.exports.window_update();
        return {
            ...this.#wishes,
            size: this.#size,
            patches: this.#patches.splice(0),
            draggable: this.#draggable(),
            saved: files.takeWritten(),
            missing: files.missing(),
            log: takeText(files.stderr),
            restSeconds,
        };
    }

    #take(input: Input): void {
        const { exports } = this.#program.instance;
        switch (input.kind) {
            case "resize":
                return this.#resize(input);
            case "move":
                return exports.window_move(input.x, input.y);
            case "press":
            case "release":
                return exports.window_button(input.kind === "press", input.x, input.y);
            case "cancel":
                return exports.window_cancel(input.x, input.y);
            case "wheel":
                return exports.window_wheel(input.notches);
            case "key":
                return this.#withText(input.name, (name) => exports.window_key(name, input.shifted));
            case "drop":
                this.#program.files.add(input.files);
                this.#program.glslang ??= input.glslang;
                return this.#withText(input.scene, (path) => exports.window_drop(path));
        }
    }

    #draggable(): Update["draggable"] {
        const { exports } = this.#program.instance;
        const areas: Update["draggable"] = [];
        for (let address; (address = exports.window_draggable(areas.length)) !== 0;) {
            const [x = 0, y = 0, width = 0, height = 0] = new Float32Array(exports.memory.buffer, address, 4);
            areas.push({ x, y, width, height });
        }
        return areas;
    }

    #withText(text: string, use: (address: number) => void): void {
        const address = this.#program.instance.put(text);
        use(address);
        this.#program.instance.exports.free(address);
    }

    #resize({ width, height }: Size): void {
        if (!this.#program.instance.exports.window_resize(width, height))
            throw new Error(`there is no memory left for a window of ${width}x${height}`);
        this.#size = { width, height };
    }

    #present(surface: number, rowPixels: number, x: number, y: number, width: number, height: number): void {
        if (width === 0 || height === 0) return;
        const from = this.#program.instance.words(surface, rowPixels * (y + height));
        const to = new Uint32Array(width * height);
        for (let row = 0; row < height; row++) {
            const start = (y + row) * rowPixels + x;
            to.set(from.subarray(start, start + width), row * width);
        }
        this.#patches.push({ x, y, width, height, pixels: new Uint8ClampedArray(to.buffer) });
    }

    #grantWishes(title: number, fullScreen: number, quit: number): void {
        this.#wishes = {
            title: new TextDecoder().decode(this.#program.instance.bytesOfText(title)),
            fullScreen: fullScreen !== 0,
            quit: quit !== 0,
        };
    }
}
