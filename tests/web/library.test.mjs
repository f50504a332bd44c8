/* tbdr.mjs in a page. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { useBrowser } from "./support/browser.mjs";
import { site } from "./support/site.mjs";

const browser = useBrowser();
const BLANK = { "blank.html": "<!doctype html><title>A course</title>" };

const render = (page, args) =>
    page.evaluate(async (words) => {
        const { render } = await import("./tbdr.mjs");
        const steps = [];
        return render(words, { onProgress: (step) => steps.push(step) }).then(
            ({ report, pixels }) => ({ report, pixelBytes: pixels.length, steps }),
            (error) => ({ error: error.message }),
        );
    }, args);

test("a demo is drawn and billed, from under a megabyte", async (t) => {
    const page = await browser.open(t, "blank.html", { files: BLANK });
    const { report, pixelBytes, steps } = await render(page, ["loadstore", "--size", "320x160"]);
    assert.equal(pixelBytes, 320 * 160 * 4);
    assert.equal(
        report.passes[0].attachments.find(({ role }) => role === "color").write_bytes,
        320 * 160 * 4,
    );
    assert.equal(steps.at(-1).loadedBytes, steps.at(-1).totalBytes);

    const fetched = [...new Set(page.served)].filter((name) => !(name in BLANK));
    const gzipped = fetched.reduce((sum, name) => sum + gzipSync(readFileSync(join(site, name))).length, 0);
    assert.ok(gzipped < 1e6, `${fetched.join(", ")} come to ${gzipped} bytes`);
});

test("a browser without WebAssembly is told so", async (t) => {
    const page = await browser.open(t, "blank.html", {
        files: BLANK,
        script: "delete globalThis.WebAssembly",
    });
    assert.match((await render(page, ["loadstore"])).error, /cannot run tbdr, which needs WebAssembly/);
});

test("a download that fails is named, and tried again", async (t) => {
    const files = { ...BLANK, "small-*": null };
    const page = await browser.open(t, "blank.html", { files });
    assert.match((await render(page, ["loadstore"])).error, /Could not download small-.*404/);
    delete files["small-*"];
    assert.equal((await render(page, ["loadstore", "--size", "32x32"])).pixelBytes, 32 * 32 * 4);
});
