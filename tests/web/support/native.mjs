/* Runs a command natively and as WebAssembly, to compare what comes out. */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setFlagsFromString } from "node:v8";

import { importLibrary, nativeProgram } from "./site.mjs";

/* Node 20 has relaxed SIMD only behind this flag. */
if (Number.parseInt(process.versions.node) < 21) setFlagsFromString("--experimental-wasm-relaxed-simd");

const { Engine } = await importLibrary();
export const engines = [new Engine(), new Engine({ exact: true })];

/* The files below a folder, by their paths from it. */
export function filesBelow(folder, prefix = "") {
    const paths = readdirSync(folder, { recursive: true }).filter((path) =>
        statSync(join(folder, path)).isFile(),
    );
    return new Map(paths.map((path) => [prefix + path, readFileSync(join(folder, path))]));
}

export async function runNative(args, files = new Map()) {
    const cwd = mkdtempSync(join(tmpdir(), "tbdr-web-"));
    for (const [path, contents] of files) {
        mkdirSync(dirname(join(cwd, path)), { recursive: true });
        writeFileSync(join(cwd, path), contents);
    }
    const printed = await new Promise((resolve) => {
        execFile(nativeProgram, args, { cwd, maxBuffer: 2 ** 26 }, (failure, stdout, stderr) =>
            resolve({ status: failure?.code ?? 0, stdout, stderr }),
        );
    });
    const written = new Map([...filesBelow(cwd)].filter(([path]) => !files.has(path)));
    rmSync(cwd, { recursive: true });
    return { ...printed, files: written };
}

function digest({ status, stdout, stderr, files }) {
    const hashes = [...files].map(([path, bytes]) => [
        path,
        createHash("sha256").update(bytes).digest("hex"),
    ]);
    return { status, stdout, stderr, files: Object.fromEntries(hashes) };
}

/* The status, both streams and every file written must be the native ones. Returns those. */
export async function assertSameAsNative(args, files, { status = 0, builds = engines } = {}) {
    const [native, ...outcomes] = await Promise.all([
        runNative(args, files),
        ...builds.map((engine) => engine.run(args, { files })),
    ]);
    assert.equal(native.status, status, native.stderr);
    for (const outcome of outcomes) assert.deepEqual(digest(outcome), digest(native));
    return native;
}
