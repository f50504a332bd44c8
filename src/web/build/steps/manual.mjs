/* Renders the manual into the site, with docs/how-a-tiler-works.md as its front page. Whatever a page links
 * to follows it there: other pages, pictures, scenes, and source files and folders. */
import { existsSync, statSync } from "node:fs";
import { cp, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join, posix } from "node:path";

import { renderMarkdown } from "../manual/markdown.mjs";
import { escape, pageOf } from "../manual/page.mjs";

const OWN_NAMES = new Map([
    ["docs/how-a-tiler-works.md", "index.html"],
    ["README.md", "manual.html"],
]);

/** Its files name each other, so they go as one. */
const SCENES = "docs/scenes";

/** @param {string} path */
const isCopied = (path) => /\.(png|svg|glb)$/.test(path) || path.startsWith(`${SCENES}/`);

/** The place in the site of a path in the source tree. @param {string} path */
function placeOf(path) {
    const place = path.startsWith("docs/") ? path.replace("docs/", "manual/") : `source/${path}`;
    return OWN_NAMES.get(path) ?? (isCopied(path) ? place : `${place.replace(/\.md$/, "")}.html`);
}

/** @typedef {(target: string) => string | undefined} Link */

/**
 * @param {string} path
 * @param {string} file
 * @param {Link} link
 * @returns {Promise<import("../manual/page.mjs").Article>}
 */
async function articleOf(path, file, link) {
    const heading = `<h1 class="path">${escape(path)}</h1>`;
    if (statSync(file).isDirectory()) {
        const names = (await readdir(file)).filter((name) => !name.startsWith(".") && name !== "solution");
        const items = names.sort().map((name) => {
            const url = link(`${basename(path)}/${name}`) ?? "";
            return `<li><a href="${escape(url)}">${escape(name)}</a></li>`;
        });
        return { title: path, html: `${heading}<ul>${items.join("")}</ul>` };
    }
    const text = await readFile(file, "utf8");
    if (path.endsWith(".md")) return renderMarkdown(text, link);
    return { title: path, html: `${heading}<pre tabindex="0"><code>${escape(text)}</code></pre>` };
}

/** @param {{ root: string, site: string }} places */
export default async function writeManual({ root, site }) {
    const wanted = new Set([...OWN_NAMES.keys()]);
    await cp(join(root, SCENES), join(site, "manual/scenes"), { recursive: true });
    for (const path of wanted) {
        const place = placeOf(path);
        await mkdir(dirname(join(site, place)), { recursive: true });
        if (isCopied(path)) {
            await cp(join(root, path), join(site, place));
            continue;
        }
        /** @type {Link} */
        const link = (target) => {
            if (/^([a-z]+:|#)/.test(target)) return target;
            const [name = "", anchor] = target.split("#");
            const linked = posix.join(posix.dirname(path), name).replace(/\/$/, "");
            if (linked.startsWith("..") || !existsSync(join(root, linked))) {
                console.warn(`warning: ${path} links to ${target}, which is not there`);
                return undefined;
            }
            wanted.add(linked);
            return posix.relative(posix.dirname(place), placeOf(linked)) + (anchor ? `#${anchor}` : "");
        };
        await writeFile(join(site, place), pageOf(await articleOf(path, join(root, path), link), place));
    }
}
