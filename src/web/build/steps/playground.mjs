/* Writes the playground's examples, and its list of them, of the labs and of the devices. A lab's files
 * are not among them: the program hands those out. */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { zipSync } from "fflate";

/** @typedef {import("../../playground/catalog.ts").Entry} Entry */
/** @typedef {Entry & { files: Record<string, Uint8Array> }} Example */

/** @type {(path: string) => string} */
const read = (path) => readFileSync(path, "utf8");

/** The first value of a key in INI text. @type {(text: string, key: string) => string} */
const valueOf = (text, key) => new RegExp(`^${key} *= *([^;\n]*)`, "m").exec(text)?.[1]?.trim() ?? "";

/** @type {(file: string, title: string, summary: string, text: string) => Example} */
function shaderExample(file, title, summary, text) {
    return {
        name: basename(file, ".frag"),
        title,
        summary,
        settings: {},
        files: { [file]: Buffer.from(text) },
    };
}

/** A frame file with all that it names. A model from another folder is put beside it.
 * @type {(path: string) => Example} */
function frameExample(path) {
    const name = basename(path, ".ini");
    const source = read(path);
    /** @type {Record<string, Uint8Array>} */
    const files = { [basename(path)]: Buffer.from(source.replace(/(\.\.\/)+(\w+\/)*/g, "")) };
    for (const [named] of source.replace(/;.*/g, "").matchAll(/[\w./]+\.(frag|vert|comp|glb|png)\b/g))
        files[basename(named)] = readFileSync(join(dirname(path), named));
    const title = name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");
    /* These use their last frame only to smooth edges, which is not worth drawing every frame before. */
    const settings = source.includes("previous:") ? { options: "--warmup 1" } : {};
    return { name, title, summary: valueOf(source, "description"), settings, files };
}

/** @type {(root: string) => Example[]} */
function examplesIn(root) {
    const first = /```glsl\n([^]*?)```/.exec(read(join(root, "docs/glsl.md")))?.[1];
    if (!first) throw new Error("docs/glsl.md has no first shader");
    const stripes = read(join(root, "src/web/playground/stripes.frag"));
    const march = read(join(root, "examples/ray_march.frag"));
    const frames = readdirSync(join(root, "assets/frames"), { recursive: true, encoding: "utf8" });
    return [
        shaderExample("toy.frag", "A first shader", "five lines, as on Shadertoy", first),
        shaderExample("stripes.frag", "Stripes", "a shader in Vulkan's form, with a branch", stripes),
        shaderExample("ray_march.frag", "Ray march", "lanes that leave a loop at different times", march),
        ...frames
            .filter((path) => path.endsWith(".ini"))
            .sort((a, b) => Number(dirname(a) === ".") - Number(dirname(b) === ".") || a.localeCompare(b))
            .map((path) => frameExample(join(root, "assets/frames", path))),
    ];
}

/** A lab is drawn as it is checked. They come in the order of the manual's table.
 * @type {(root: string) => Entry[]} */
function labsIn(root) {
    const manual = read(join(root, "docs/teaching.md"));
    return readdirSync(join(root, "labs"))
        .filter((name) => existsSync(join(root, "labs", name, "frame.ini")))
        .sort((a, b) => manual.indexOf(`labs/${a}/`) - manual.indexOf(`labs/${b}/`))
        .map((name) => {
            const lab = /^\[lab\]([^]*?)^\[/m.exec(read(join(root, "labs", name, "lab.ini")))?.[1] ?? "";
            const options = valueOf(lab, "options");
            const settings = {
                size: valueOf(lab, "size") || "640x360",
                device: /--device (\S+)/.exec(options)?.[1] ?? "lesson",
                arch: /--arch (\S+)/.exec(options)?.[1] ?? "",
                options: options.replace(/--(arch|device) \S+/g, "").trim(),
            };
            return { name, title: valueOf(lab, "title"), summary: valueOf(lab, "summary"), settings };
        });
}

/** @param {{ root: string, site: string }} places */
export default async function writePlaygroundData({ root, site }) {
    const folder = join(site, "playground-data");
    mkdirSync(folder);
    const examples = examplesIn(root).map(({ files, ...entry }) => {
        writeFileSync(join(folder, `${entry.name}.zip`), zipSync(files, { mtime: "2000-01-01T00:00" }));
        return entry;
    });
    const devices = readdirSync(join(root, "assets/devices")).map((file) => basename(file, ".ini"));
    writeFileSync(join(folder, "catalog.json"), JSON.stringify({ examples, labs: labsIn(root), devices }));
}
