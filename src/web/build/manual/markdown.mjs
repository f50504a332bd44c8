/* Turns a page of the manual into HTML.
 *
 * A comment that holds a <tbdr-figure> is unseen on a code host, and live here. The text within it is
 * its caption. A picture just before the comment stands in for the figure until that is drawn. */
import { Marked, Renderer } from "marked";
import { getHeadingList, gfmHeadingId } from "marked-gfm-heading-id";

import { escape } from "./page.mjs";

/** A cell with more characters keeps a width that can be read, even if its table must then scroll. */
const LONG_CELL = 40;
const LIVE = /(?:<p>(<img [^>]*>)<\/p>\s*)?<!--\s*<tbdr-figure([^>]*)>([^]*?)<\/tbdr-figure>\s*-->/g;

/**
 * @param {string} text
 * @param {(target: string) => string | undefined} link gives a link's URL in the site, unless it is broken
 * @returns {import("./page.mjs").Article}
 */
export function renderMarkdown(text, link) {
    const marked = new Marked(gfmHeadingId(), {
        renderer: {
            link({ href, tokens }) {
                const [url, label] = [link(href), this.parser.parseInline(tokens)];
                return url ? `<a href="${escape(url)}">${label}</a>` : label;
            },
            image({ href, text: alt }) {
                return `<img src="${escape(link(href) ?? "")}" alt="${escape(alt)}" >`;
            },
            tablecell(token) {
                const cell = Renderer.prototype.tablecell.call(this, token);
                return token.text.length > LONG_CELL ? cell.replace(/^<td/, '<td class="long"') : cell;
            },
            table(token) {
                return `<div class="wide">${Renderer.prototype.table.call(this, token)}</div>`;
            },
        },
    });
    const html = marked.parse(text, { async: false });
    const headings = getHeadingList();
    const live = html.replace(LIVE, (_, picture = "", /** @type {string} */ attributes, caption) => {
        const placed = attributes.replace(/(?<=scene=")[^"]*\.[^"]*/, (scene) => link(scene) ?? scene);
        return `<tbdr-figure${placed}>${picture}<figcaption>${caption.trim()}</figcaption></tbdr-figure>`;
    });
    return {
        title: headings[0]?.raw ?? "tbdr",
        html: live,
        sections: headings.filter(({ level }) => level === 2).map(({ id, raw }) => ({ id, title: raw })),
        isLive: live !== html,
    };
}
