/* The HTML around each page of the manual. */

/** @typedef {{ id: string, title: string }} Section */
/** @typedef {{ title: string, html: string, sections?: Section[], isLive?: boolean }} Article */

const PLACES = {
    Tour: "index.html",
    Viewer: "viewer.html",
    Playground: "playground.html",
    Manual: "manual.html",
};
const FEWEST_SECTIONS = 4;

/** @param {string} text */
export const escape = (text) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/**
 * @param {Article} article
 * @param {string} place its path in the site
 */
export function pageOf({ title, html, sections = [], isLive = false }, place) {
    const top = "../".repeat(place.split("/").length - 1);
    const current = place === PLACES.Tour ? PLACES.Tour : PLACES.Manual;
    const links = Object.entries(PLACES).map(([name, page]) => {
        const mark = page === current ? ` aria-current="${page === place ? "page" : "true"}"` : "";
        return `<a href="${top}${page}"${mark}>${name}</a>`;
    });
    const contents = sections.map((section) => `<a href="#${section.id}">${escape(section.title)}</a>`);
    const beside = `<nav class="contents" aria-label="This page">${contents.join("\n")}</nav>`;
    return `<!doctype html>
<html lang="en-GB">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(title === "tbdr" ? "Manual" : title)} · tbdr</title>
<link rel="icon" href="${top}icon.svg">
<link rel="stylesheet" href="${top}site.css">
${isLive ? `<script type="module" src="${top}tbdr.mjs"></script>` : ""}
<header class="site-header">
<a class="brand" href="${top}index.html">tbdr</a>
<nav aria-label="Site">${links.join("\n")}</nav>
</header>
<main class="prose">
${html}
</main>
${sections.length < FEWEST_SECTIONS ? "" : beside}
</html>
`;
}
