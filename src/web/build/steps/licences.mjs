/* licences.txt: whoever hosts the site passes on the libraries in it, and their licences ask for this. */
import { existsSync } from "node:fs";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

const INSTALLED = ["fonts-dejavu-core", "libstb-dev", "wasi-libc", "libc++-19-dev-wasm32"];

/** @param {{ root: string, site: string, work: string }} places */
export default async function writeLicences({ root, site, work }) {
    const notices = new Map([["tbdr", join(root, "LICENSE")]]);
    const sources = join(work, "debian");
    for (const name of existsSync(sources) ? await readdir(sources) : [])
        notices.set(name, join(sources, name, "debian/copyright"));
    for (const name of INSTALLED) notices.set(name, `/usr/share/doc/${name}/copyright`);
    notices.set("The Apache License, which some of these name", "/usr/share/common-licenses/Apache-2.0");

    /** @type {{ packages: Record<string, { dev?: boolean }> }} */
    const { packages } = JSON.parse(await readFile(join(root, "package-lock.json"), "utf8"));
    for (const [folder, { dev }] of Object.entries(packages)) {
        if (dev || folder === "") continue;
        const file = (await readdir(join(root, folder))).findLast((name) => /^licen[cs]e/i.test(name));
        if (file) notices.set(folder.replace("node_modules/", ""), join(root, folder, file));
    }
    let text = "";
    for (const [name, path] of notices) text += `==== ${name} ====\n\n${await readFile(path, "utf8")}\n`;
    await writeFile(join(site, "licences.txt"), text);
}
