/* The manual, as the site has it. */
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { PHONE, useBrowser } from "./support/browser.mjs";
import { errorOf, numbersOf } from "./support/figures.mjs";
import { root, site } from "./support/site.mjs";

const browser = useBrowser();
const read = (path) => readFileSync(path, "utf8");

test("every page of the manual is there, and its links and pictures lead to files", () => {
    const pages = readdirSync(join(root, "docs"))
        .filter((name) => name.endsWith(".md") && name !== "how-a-tiler-works.md")
        .map((name) => `manual/${name.replace(".md", ".html")}`);
    for (const page of ["index.html", "manual.html", ...pages]) {
        const [, main] = read(join(site, page)).split("<main");
        for (const [, file, anchor] of main.matchAll(/<(?:a href|img src)="(?!https?:)([^"#]*)#?([^"]*)"/g)) {
            const target = file ? join(site, dirname(page), file) : join(site, page);
            assert.ok(existsSync(target), `${page} links to ${file}`);
            if (anchor)
                assert.ok(read(target).includes(`id="${anchor}"`), `${page} links to ${file}#${anchor}`);
        }
    }
});

test("source is shown as text, and no lab's solution is in the site", () => {
    assert.match(read(join(site, "source/examples/one_triangle.c.html")), /#include &#60;tbdr\/kit.h&#62;/);
    assert.deepEqual(
        readdirSync(site, { recursive: true }).filter((path) => /\bsolution\b/.test(path)),
        [],
    );
});

test("every figure of the front page draws on a phone, and the example has the page's bill", async (t) => {
    const patient = read(join(site, "index.html")).replaceAll("<tbdr-figure", '<tbdr-figure timeout="600"');
    const files = { "index.html": patient };
    const page = await browser.open(t, "index.html", { files, viewport: PHONE, colorScheme: "dark" });
    const figures = await page.locator("tbdr-figure").all();
    assert.equal(figures.length, read(join(root, "docs/how-a-tiler-works.md")).match(/<tbdr-figure/g).length);
    for (const figure of figures) assert.equal(await errorOf(figure), "(no error)");
    assert.equal(await page.locator(".tbdr-warning, tbdr-figure > img:visible").count(), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
    assert.deepEqual(
        await numbersOf(page.locator("[scene$='one-triangle.ini']").first(), "Total"),
        [576, 6464],
    );
});
