/* Puts the site together: `node site.mjs WASM_BUILD SITE`. Every script lands in SITE itself, beside the modules.
 *
 *   src/web/site/NAME.ts       is bundled as NAME.mjs, and shares its chunks with the others
 *   src/web/site/ANY_OTHER     is copied, and so is a folder
 *   src/web/build/steps/*.mjs  each has a default export, `async ({ root, site, work }) => void`, to write more */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { build } from "esbuild";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const [work = "build/wasm", target = "build/web"] = process.argv.slice(2);
const site = resolve(target);
const sources = join(root, "src/web/site");
const steps = join(root, "src/web/build/steps");

/** @returns {Promise<Record<string, { file: string, bytes: number }>>} */
async function copyModules() {
    /** @type {Record<string, { file: string, bytes: number }>} */
    const copied = {};
    for (const name of ["small-relaxed", "small-exact", "full-relaxed", "full-exact", "glslang"]) {
        const bytes = await readFile(join(work, "modules", `${name}.wasm`));
        const file = `${name}-${createHash("sha256").update(bytes).digest("hex").slice(0, 8)}.wasm`;
        await writeFile(join(site, file), bytes);
        copied[name] = { file, bytes: bytes.length };
    }
    return copied;
}

await rm(site, { recursive: true, force: true });
await mkdir(site, { recursive: true });
await cp(sources, site, { recursive: true, filter: (path) => !path.endsWith(".ts") });
await build({
    entryPoints: (await readdir(sources))
        .filter((name) => name.endsWith(".ts"))
        .map((name) => join(sources, name)),
    outdir: site,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    external: ["node:*"],
    define: {
        MODULE_FILES: JSON.stringify(await copyModules()),
        PROBE_BYTES: JSON.stringify([...(await readFile(join(work, "modules/probe.wasm")))]),
    },
    logLevel: "warning",
});
for (const name of existsSync(steps) ? (await readdir(steps)).sort() : []) {
    /** @type {{ default: (places: { root: string, site: string, work: string }) => Promise<void> }} */
    const step = await import(pathToFileURL(join(steps, name)).href);
    await step.default({ root, site, work });
}
