/* Headless Chromium, on the built site. Every tests/web/NAME.test.mjs is run, by `npm test`:
 *
 *     const browser = useBrowser();
 *     test("...", async (t) => {
 *         const page = await browser.open(t, "viewer.html", { viewport: PHONE, colorScheme: "dark" });
 *         const own = await browser.open(t, "course.html", { files: { "course.html": "<p>..." } });
 *     });
 *
 * The site is served below a path of its own, with no special headers. A test fails if its page throws, or asks
 * another site for anything. CHROMIUM names the browser, if that is not one of Debian's. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, before } from "node:test";

import { chromium } from "playwright-core";
import sirv from "sirv";

import { site } from "./site.mjs";

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 800 };

/* The whole browser spends over a second of each test on its own address bar. */
const BROWSERS = ["/usr/bin/chromium-headless-shell", "/usr/bin/chromium"];
const BASE = "/some/course/";
const TYPES = { ".html": "text/html; charset=utf-8", ".mjs": "text/javascript" };
const QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
];

/* Each test has a server of its own. `requests` lists what it was asked for, workers' requests included. */
async function serve(files, requests) {
    const serveSite = sirv(site, { dev: true });
    const server = createServer((request, response) => {
        const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
        const name = path.slice(BASE.length);
        const own = Object.keys(files).find((key) =>
            key.endsWith("*") ? name.startsWith(key.slice(0, -1)) : key === name,
        );
        if (!path.startsWith(BASE)) return response.writeHead(404).end();
        requests.push(name);
        if (own === undefined)
            return serveSite(Object.assign(request, { url: request.url.slice(BASE.length - 1) }), response);
        if (files[own] === null) return response.writeHead(404).end();
        response
            .writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" })
            .end(files[own]);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    return server;
}

export function useBrowser() {
    let browser;
    before(async () => {
        const executablePath = process.env.CHROMIUM ?? BROWSERS.find(existsSync);
        browser = await chromium.launch({ executablePath, args: QUIET });
    });
    after(() => browser?.close());

    /* `files` are served beside the site's, or in their place: null is a 404, and a name may end in "*". `script`
     * runs before the page's own. Other options are those of Playwright's newContext(). The page gains
     * `served`, the names that have been asked for. */
    async function open(t, path, { files = {}, script, ...options } = {}) {
        const served = [],
            faults = [];
        const server = await serve(files, served);
        const origin = `http://127.0.0.1:${server.address().port}`;
        const context = await browser.newContext({ viewport: DESKTOP, baseURL: origin + BASE, ...options });
        context.setDefaultTimeout(120_000);
        context.on("weberror", (error) => faults.push(error.error().message));
        context.on("request", (request) => {
            if (/^http/.test(request.url()) && !request.url().startsWith(origin))
                faults.push(`fetched ${request.url()}`);
        });
        t.after(async () => {
            await context.close();
            server.close();
            assert.deepEqual(faults, []);
        });
        if (script) await context.addInitScript(script);
        const page = await context.newPage();
        await page.goto(path);
        return Object.assign(page, { served });
    }
    return { open };
}
