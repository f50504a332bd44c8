/* A WebAssembly module, running on WASI, and ways to pass it text and bytes. */
import { File, OpenFile, WASI } from "@bjorn3/browser_wasi_shim";

import type { FileSystem } from "./file_system.ts";

interface CommonExports {
    memory: WebAssembly.Memory;
    malloc(bytes: number): number;
    free(address: number): void;
}

export class Instance<Exports> {
    readonly exports: CommonExports & Exports;

    constructor(module: WebAssembly.Module, files: FileSystem, imports: WebAssembly.Imports = {}) {
        const streams = [new OpenFile(new File([])), files.stdout, files.stderr, files.root];
        const wasi = new WASI([], [], streams, { debug: false });
        const { exports } = new WebAssembly.Instance(module, {
            ...imports,
            wasi_snapshot_preview1: wasi.wasiImport,
        });
        this.exports = exports as unknown as CommonExports & Exports;
        wasi.initialize(this);
    }

    /** A view, which is good until the module next runs. So is that of words(). */
    bytes(address: number, count?: number): Uint8Array<ArrayBuffer> {
        return new Uint8Array(this.exports.memory.buffer, address, count);
    }

    words(address: number, count: number): Uint32Array {
        return new Uint32Array(this.exports.memory.buffer, address, count);
    }

    /** A C string, without its zero. */
    bytesOfText(address: number): Uint8Array {
        return this.bytes(address, this.bytes(address).indexOf(0));
    }

    /** Copies it into a block from malloc(), with a zero after it. */
    put(contents: string | Uint8Array): number {
        const bytes = typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
        const address = this.exports.malloc(bytes.length + 1);
        if (address === 0) throw new Error("out of memory");
        this.bytes(address, bytes.length + 1)
            .fill(0, -1)
            .set(bytes);
        return address;
    }
}
