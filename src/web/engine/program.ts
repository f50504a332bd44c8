/* One start of the `tbdr` program, in a worker. src/web/host/page.h is the other side. */
import { FileSystem, takeText } from "./file_system.ts";
import { compileGlsl } from "./glsl.ts";
import { Instance } from "./instance.ts";
import type { LoadedModules, ModuleKind, Outcome, Picture } from "./messages.ts";

/** Thrown through the program, which cannot wait for a download and so must be started again. */
export class NeedsModule extends Error {
    constructor(readonly kind: ModuleKind) {
        super(`the ${kind} module is needed`);
    }
}

/** What a worker answers when the program has thrown. */
export function replyToThrow(thrown: unknown): { needs: ModuleKind } | { crash: string } {
    if (thrown instanceof NeedsModule) return { needs: thrown.kind };
    return { crash: `tbdr stopped: ${thrown instanceof Error ? thrown.message : String(thrown)}` };
}

function needFullModule(): never {
    throw new NeedsModule("full");
}

/** The small module imports each function that it lacks. */
const leftOut = new Proxy({}, { get: () => needFullModule });

export class Program<Exports = unknown> {
    readonly files = new FileSystem();
    readonly instance: Instance<Exports & { run(count: number, args: number): number }>;
    glslang: WebAssembly.Module | undefined;
    #picture: Picture | undefined;

    /** `windowImports` are the functions that host/window.c calls. */
    constructor(modules: LoadedModules, windowImports: WebAssembly.ModuleImports = {}) {
        const page = {
            show: this.#show.bind(this),
            compile_glsl: this.#compileGlsl.bind(this),
            need_full_module: needFullModule,
            present: () => undefined,
            grant_wishes: () => undefined,
            ...windowImports,
        };
        this.glslang = modules.glslang;
        this.instance = new Instance(modules.program, this.files, { page, left_out: leftOut });
    }

    run(args: string[]): Outcome {
        const addresses = ["tbdr", ...args].map((word) => this.instance.put(word));
        const list = this.instance.put(new Uint8Array(Uint32Array.of(...addresses, 0).buffer));
        return {
            status: this.instance.exports.run(addresses.length, list),
            stdout: takeText(this.files.stdout),
            stderr: takeText(this.files.stderr),
            files: this.files.takeWritten(),
            missing: this.files.missing(),
            ...(this.#picture && { picture: this.#picture }),
        };
    }

    #show(rgba: number, width: number, height: number): void {
        this.#picture = {
            pixels: new Uint8ClampedArray(this.instance.bytes(rgba, width * height * 4)),
            width,
            height,
        };
    }

    #compileGlsl(text: number, stage: number, assignsLocations: number, result: number): boolean {
        if (!this.glslang) throw new NeedsModule("glslang");
        const compiled = compileGlsl(this.glslang, this.instance.bytesOfText(text), stage, assignsLocations);
        if (!compiled) return false;
        const fields = compiled.flatMap((bytes) => [this.instance.put(bytes), bytes.length]);
        this.instance.words(result, fields.length).set(fields);
        return true;
    }
}
