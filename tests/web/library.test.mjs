/* tbdr.mjs in a page. */
import assert from "node:assert/strict";
import { test } from "node:test";

import { useBrowser } from "./support/browser.mjs";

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

test("a demo is drawn and billed, with progress", async (t) => {
    const page = await browser.open(t, "blank.html", { files: BLANK });
    const { report, pixelBytes, steps } = await render(page, ["loadstore", "--size", "320x160"]);
    assert.equal(pixelBytes, 320 * 160 * 4);
    assert.equal(
        report.passes[0].attachments.find(({ role }) => role === "color").write_bytes,
        320 * 160 * 4,
    );
    assert.equal(steps.at(-1).loadedBytes, steps.at(-1).totalBytes);
});

test("a browser whose WebAssembly has no SIMD is told so", async (t) => {
    const script = () => {
        WebAssembly.compile = () => Promise.reject(new WebAssembly.CompileError("invalid opcode 0xfd"));
    };
    const page = await browser.open(t, "blank.html", { files: BLANK, script });
    assert.match((await render(page, ["loadstore"])).error, /cannot run tbdr, which needs WebAssembly/);
});

test("a download that fails is named, and tried again", async (t) => {
    const files = { ...BLANK, "small-*": null };
    const page = await browser.open(t, "blank.html", { files });
    assert.match((await render(page, ["loadstore"])).error, /Could not download small-.*404/);
    delete files["small-*"];
    assert.equal((await render(page, ["loadstore", "--size", "32x32"])).pixelBytes, 32 * 32 * 4);
});
