/* viewer.html. What the window has done is read from the files that it saves, and from its title and log. */
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { PHONE, useBrowser } from "./support/browser.mjs";
import { runNative } from "./support/native.mjs";
import { GREEN_TGA, toy } from "./support/scenes.mjs";
import { root } from "./support/site.mjs";

const browser = useBrowser();

/* Small and slow, to spare the processor. */
const QUICK = "size=64x48&fps=4";
const PAUSE_BUTTON_X = 637; /* in the narrowest window */
const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\n";
const RED = "newmtl red\nKd 1 0 0\n";

const titled = (page, title) => page.waitForFunction((wanted) => document.title === wanted, title);
const textOnceIt = async (page, selector, hasText) => page.locator(selector, { hasText }).textContent();

async function openViewer(t, query, title, options) {
    const page = await browser.open(t, `viewer.html?${query}&${QUICK}`, options);
    await titled(page, `tbdr: ${title}`);
    return page;
}

/* The three files, by their extensions. */
async function save(page) {
    const downloads = [];
    const all = page.waitForEvent("download", (download) => downloads.push(download) === 3);
    await page.keyboard.press("s");
    await all;
    const files = {};
    for (const download of downloads)
        files[download.suggestedFilename().split(".").pop()] = readFileSync(await download.path());
    return files;
}

const orbitOf = ({ sh }) => (/--orbit[ =]'?([-\d.,e]+)/.exec(sh)?.[1] ?? "0,0,0").split(",").map(Number);

async function drop(page, files) {
    const dataTransfer = await page.evaluateHandle((texts) => {
        const transfer = new DataTransfer();
        for (const [name, text] of Object.entries(texts)) transfer.items.add(new File([text], name));
        return transfer;
    }, files);
    await page.dispatchEvent("canvas", "drop", { dataTransfer });
}

test("keys, a drag and the wheel change the frame, and its saved command gives the same files natively", async (t) => {
    const page = await openViewer(t, "scene=loadstore&arch=tbr&utm_source=mail", "loadstore");
    await page.keyboard.press("Space");
    await titled(page, "tbdr: loadstore (paused)");
    await page.keyboard.press("1");
    await page.mouse.move(400, 300);
    await page.mouse.down();
    await page.mouse.move(300, 300);
    await page.mouse.up();
    await page.mouse.wheel(0, -200);
    let saved;
    do saved = await save(page);
    while (orbitOf(saved)[2] === 0);

    const report = JSON.parse(saved.json);
    const color = report.passes[0].attachments.find(({ role }) => role === "color");
    assert.deepEqual([report.arch, color.load], ["tbr", "load"]);
    assert.deepEqual(orbitOf(saved).map(Math.sign), [1, 0, 1]);
    const [, ...words] = saved.sh.toString().replaceAll("'", "").trim().split(" ");
    const { files } = await runNative(words);
    assert.deepEqual([...files.values()], [saved.json, saved.png]);

    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    assert.notEqual(await page.evaluate(() => document.activeElement.id), "window");
});

test("on a phone, a swipe pans, a tap presses, and fingers on the picture orbit and zoom", async (t) => {
    const page = await openViewer(t, "scene=loadstore", "loadstore", { viewport: PHONE, hasTouch: true });
    const device = await page.context().newCDPSession(page);
    async function touch(...steps) {
        for (const [i, points] of [...steps, []].entries()) {
            const type = i === 0 ? "touchStart" : i < steps.length ? "touchMove" : "touchEnd";
            const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
            await device.send("Input.dispatchTouchEvent", { type, touchPoints });
        }
    }
    await touch([[200, 300]], [[100, 300]]);
    await touch([[150, 300], [250, 300]], [[100, 300], [300, 300]]); // prettier-ignore
    let saved;
    do saved = await save(page);
    while (orbitOf(saved)[2] === 0);
    assert.deepEqual(orbitOf(saved).map(Math.sign), [1, 0, 1]);

    await touch([[350, 650]], [[50, 650]]);
    await page.waitForFunction(() => document.getElementById("scroller").scrollLeft === 300);
    await touch([[PAUSE_BUTTON_X - 300, 65]]);
    await titled(page, "tbdr: loadstore (paused)");
});

test("a model takes a material that is dropped later, a shader is broken and mended, and a folder opens", async (t) => {
    const page = await openViewer(t, "scene=loadstore", "loadstore");
    await drop(page, { "flag.obj": `mtllib paint.mtl\n${TRIANGLE}` });
    await textOnceIt(page, "#log", /warning: .*paint\.mtl/);
    await drop(page, { "paint.mtl": RED });
    let saved;
    do saved = await save(page);
    while (JSON.parse(saved.json).warnings.length > 0);
    assert.equal(JSON.parse(saved.json).scene, "flag.obj");

    await drop(page, { "<b>.frag": toy("color = vec4(oops);") });
    await textOnceIt(page, "#log", /<b>\.frag:2: 'oops'/);
    await page.setInputFiles("#chooser", {
        name: "<b>.frag",
        mimeType: "text/plain",
        buffer: Buffer.from(toy("color = vec4(1);")),
    });
    await titled(page, "tbdr: <b>.frag");

    const folder = mkdtempSync(join(tmpdir(), "tbdr-web-"));
    t.after(() => rmSync(folder, { recursive: true }));
    mkdirSync(join(folder, "in"));
    writeFileSync(join(folder, "in/paint.mtl"), RED);
    writeFileSync(join(folder, "whole.obj"), `mtllib in/paint.mtl\n${TRIANGLE}`);
    const device = await page.context().newCDPSession(page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
        await device.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
    await titled(page, "tbdr: whole.obj");
    assert.deepEqual(JSON.parse((await save(page)).json).warnings, []);
});

test("a linked model brings the files that it names", async (t) => {
    const files = { "my ship/a.obj": `mtllib in/paint.mtl\n${TRIANGLE}`, "my ship/in/paint.mtl": RED };
    const page = await openViewer(t, "scene=my ship/a.obj", "a.obj", { files });
    assert.deepEqual(JSON.parse((await save(page)).json).warnings, []);
    assert.ok(!page.served.some((name) => name.startsWith("glslang")));
});

test("a picture in a link is found beside the page", async (t) => {
    const files = { "a.frag": toy("color = texture(iChannel0, at);"), "art/green.tga": GREEN_TGA };
    const page = await openViewer(t, "scene=a.frag&set=channel0=art/green.tga", "a.frag", { files });
    assert.ok(JSON.parse((await save(page)).json).dram.streams.texture.read_bytes > 0);
});

test("a linked capture opens at its own size", async (t) => {
    const [capture, picture] = ["tbdr", "png"].map((kind) =>
        readFileSync(join(root, `tests/app/captures/turns.${kind}`)),
    );
    const page = await browser.open(t, "viewer.html?scene=turns.tbdr", { files: { "turns.tbdr": capture } });
    await titled(page, "tbdr: turns.tbdr");
    assert.equal(await page.textContent("#log"), "");
    assert.deepEqual((await save(page)).png, picture);
});

test("a link that cannot be opened says why, and a dropped file still opens", async (t) => {
    const page = await browser.open(t, "viewer.html?scene=gone.glb");
    await textOnceIt(page, "#notice-text", "Could not find /some/course/gone.glb");
    for (const [query, message] of [
        ["scene=//localhost:1/a.glb", "is not on this page's site"],
        ["scene=<b>", 'unknown scene "<b>"'],
        ["size=99999x1", /--size.*16384/],
    ]) {
        await page.goto(`viewer.html?${query}`);
        await textOnceIt(page, "#notice-text", message);
    }
    await drop(page, { "flag.obj": TRIANGLE });
    await titled(page, "tbdr: flag.obj");
});

test("a frame that would take hours can be stopped", async (t) => {
    const files = { "slow.frag": toy("for (int i = 0; i < 20000; i++) color = sin(color + at.xyxy);") };
    const page = await browser.open(t, "viewer.html?scene=slow.frag", { files });
    await page.getByRole("button", { name: "Stop" }).click();
    await textOnceIt(page, "#notice-text", "The viewer has stopped.");
});
