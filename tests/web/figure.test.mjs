/* <tbdr-figure> and its controls. Most pictures are 64x32: 4 x 2 tiles, and 8,192 bytes an attachment. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { DESKTOP, PHONE, useBrowser } from "./support/browser.mjs";
import { become, choose, colorAt, errorOf, numbersOf, openFigure, settled } from "./support/figures.mjs";
import { site } from "./support/site.mjs";

const browser = useBrowser();
const PIXELS = 64 * 32;
const BYTES = PIXELS * 4;

const open = (t, attributes, options) =>
    openFigure(browser, t, `<tbdr-figure size="64x32" ${attributes}></tbdr-figure>`, options);

const reportOf = async (figure) => (await settled(figure), figure.evaluate((element) => element.report));

const masksOf = async (figure) => (
    await settled(figure),
    figure.locator(".tbdr-lanes .tbdr-mask").allTextContents()
);

test("flipping an op moves the attachment's bytes, by mouse or by keyboard", async (t) => {
    const { page, figure } = await open(t, 'scene="loadstore" controls="ops samples"');
    assert.deepEqual(await numbersOf(figure, "attachment"), [0, BYTES]);

    await choose(figure, "main.color load op", "load");
    assert.deepEqual(await numbersOf(figure, "attachment"), [BYTES, BYTES]);
    assert.deepEqual(await numbersOf(figure, "main.color"), [2 * BYTES]);
    assert.match(await figure.getByRole("status").textContent(), /8,192 more than at first/);

    /* Past the colour's store op and the depth's load op, to its store op. Focus outlives a drawing. */
    for (const key of ["Tab", "Tab", "Tab", "ArrowLeft"]) await page.keyboard.press(key);
    assert.deepEqual(await numbersOf(figure, "attachment"), [BYTES, 2 * BYTES]);
    assert.match(await figure.locator(".tbdr-warning").textContent(), /main.depth was transient/);
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(await numbersOf(figure, "attachment"), [BYTES, BYTES]);

    await choose(figure, "Samples", "4");
    assert.deepEqual(await numbersOf(figure, "attachment"), [4 * BYTES, 4 * BYTES]);
    assert.deepEqual(await numbersOf(figure, "resolve"), [0, BYTES]);
});

test("the reader chooses the architecture, the parameters, the device and the tile size", async (t) => {
    const { figure } = await open(
        t,
        'scene="overdraw" set="layers=3" controls="arch parameters device tile"',
    );
    assert.deepEqual(await numbersOf(figure, "Fragments shaded"), [PIXELS]);
    await choose(figure, "Architecture", "tbr");
    assert.deepEqual(await numbersOf(figure, "Fragments shaded"), [3 * PIXELS]);
    await figure.getByRole("spinbutton", { name: "layers" }).fill("5");
    await figure.getByRole("spinbutton", { name: "layers" }).press("Enter");
    assert.deepEqual(await numbersOf(figure, "Fragments shaded"), [5 * PIXELS]);
    await choose(figure, "order", "near-first");
    assert.deepEqual(await numbersOf(figure, "Fragments shaded"), [PIXELS]);
    await choose(figure, "Tile size", "8");
    assert.equal((await reportOf(figure)).passes[0].tiles.rendered, 8 * 4);

    await figure.getByRole("combobox", { name: "Device" }).selectOption("desktop");
    assert.equal((await reportOf(figure)).device, "desktop");
    assert.ok(await figure.getByRole("radio", { name: "imr" }).isChecked());
});

test("ops go back to the scene's own when a parameter takes their pass away", async (t) => {
    const { figure } = await open(t, 'scene="deferred" set="lights=1" controls="set.gbuffer ops"');
    await choose(figure, "main.color load op", "load");
    await settled(figure);
    await choose(figure, "gbuffer", "memory");
    assert.deepEqual(await numbersOf(figure, "gbuffer.albedo"), [BYTES]);
    assert.match(await figure.locator(".tbdr-warning").textContent(), /ops are the scene's own again/);
});

test("slow motion stores a tile at a time, and an overlay has its legend as text", async (t) => {
    const { page, figure } = await open(
        t,
        'scene="overdraw" set="layers=2" stop="50%" controls="slow overlay"',
    );
    assert.deepEqual(await numbersOf(figure, "attachment"), [0, 4 * 1024]);
    await figure.getByRole("slider", { name: "Slow motion" }).press("ArrowRight");
    assert.deepEqual(await numbersOf(figure, "attachment"), [0, 5 * 1024]);
    await figure.getByText('Pass "main" after 5 of its 8 tiles.', { exact: true }).waitFor();

    await figure.getByRole("button", { name: "Play slowly" }).click();
    assert.deepEqual(await numbersOf(figure, "attachment"), [0, BYTES]);
    const plain = await colorAt(figure, 8, 8);

    await figure.getByRole("combobox", { name: "Overlay" }).selectOption("overdraw");
    assert.notDeepEqual(await colorAt(figure, 8, 8), plain);
    assert.match(
        await figure.locator(".tbdr-legend").textContent(),
        /4,096 fragments rasterised, 2.00 a pixel/,
    );
    assert.deepEqual(
        page.served.filter((name) => name.startsWith("full")),
        [],
    );
});

test("a figure plays until it is paused, and turns its camera", async (t) => {
    const { page, figure } = await open(t, 'scene="loadstore" controls="play orbit" show="picture command"');
    const picture = () => figure.locator("canvas").evaluate((canvas) => canvas.toDataURL());
    const first = await picture();
    await figure.getByRole("slider").fill("90");
    await settled(figure);
    assert.notEqual(await picture(), first);
    assert.equal(
        await figure.locator("code").textContent(),
        "tbdr render loadstore --size 64x32 --orbit 90,0,0 -o frame.png",
    );
    await figure.getByRole("button", { name: "Play" }).click();
    await page.waitForFunction(() => document.querySelector("tbdr-figure").report.frame >= 12);
    await figure.getByRole("button", { name: "Pause" }).click();
    assert.equal(await settled(figure), "ready");
});

test("a pixel's lanes are picked by a click or by the arrow keys", async (t) => {
    const html =
        '<tbdr-figure scene="manual/scenes/one-triangle.ini" size="48x32" controls="lanes"></tbdr-figure>';
    const { page, figure } = await openFigure(browser, t, html);
    const canvas = figure.locator(".tbdr-frame canvas");
    const { width, height } = await canvas.boundingBox();
    await canvas.click({ position: { x: (width * 4.5) / 48, y: (height * 20.5) / 32 } });
    /* The two quads that docs/how-a-tiler-works.md draws by hand. */
    assert.equal((await masksOf(figure))[0], "###h#hhh");
    await figure.getByRole("img", { name: "used: 0 1 2 4; helper: 3 5 6 7" }).first().waitFor();
    await page.keyboard.press("Shift+ArrowRight");
    await settled(figure);
    assert.equal(await figure.locator("[data-part=lanes]").textContent(), "No shader ran at pixel 20,20.");

    await figure.getByRole("spinbutton", { name: "Pixel x" }).fill("480");
    await page.keyboard.press("Enter");
    assert.match(await errorOf(figure), /outside the picture/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), DESKTOP.width);
});

test("the small models follow their controls, and their charts the page's theme", async (t) => {
    const html =
        '<tbdr-figure explain="lanes" set="branch=9,9,9,9,9,9,9,1" controls="parameters"></tbdr-figure>';
    const { page, figure } = await openFigure(browser, t, html);
    assert.deepEqual(new Set(await masksOf(figure)), new Set(["########", "#######.", ".......#"]));
    await figure.getByRole("spinbutton", { name: "lane 7" }).fill("5");
    await page.keyboard.press("Enter");
    assert.deepEqual(await masksOf(figure), Array(2 + 4 + 1).fill("########"));

    /* Each group is busy for 20 of every 20 + 400 cycles. */
    await become(figure, { explain: "latency", controls: "set.groups" });
    await settled(figure);
    await figure.getByRole("slider").fill("7");
    assert.equal((await reportOf(figure)).busy.toFixed(3), "0.333");
    const chart = figure.getByRole("img", { name: /busy for 33.3%/ });
    const light = await chart.getAttribute("src");
    await page.evaluate(() => (document.body.style.color = "white"));
    await page.waitForFunction((old) => document.querySelector(".tbdr-chart img").src !== old, light);
});

test("attributes that a script changes take effect, in a shadow root too", async (t) => {
    const { page, figure } = await open(t, 'scene="loadstore"');
    await become(figure, { scene: "loadstore", size: "32x16", ops: "main.color=load,store" });
    assert.deepEqual(await numbersOf(figure, "attachment"), [32 * 16 * 4, 32 * 16 * 4]);
    await figure.evaluate((element) => {
        const host = document.body.appendChild(document.createElement("div"));
        host.attachShadow({ mode: "open" }).append(element.cloneNode(true));
        element.remove();
    });
    assert.deepEqual(await numbersOf(figure, "attachment"), [32 * 16 * 4, 32 * 16 * 4]);
    assert.equal(await figure.locator("canvas").count(), 1);
    await page.waitForFunction(
        (element) => getComputedStyle(element).display === "block",
        await figure.elementHandle(),
    );
});

test("ten figures share one download of under a megabyte, and one worker", async (t) => {
    const one = '<tbdr-figure scene="loadstore" size="64x32" controls="ops arch"></tbdr-figure>';
    const { page } = await openFigure(browser, t, one.repeat(10), { viewport: PHONE });
    for (const figure of await page.locator("tbdr-figure").all())
        assert.equal(await settled(figure), "ready");
    assert.equal(page.served.filter((name) => name.endsWith(".wasm")).length, 1);
    assert.equal(page.workers().length, 1);
    const fetched = [...new Set(page.served)].filter((name) => name !== "course.html");
    const bytes = fetched
        .map((name) => gzipSync(readFileSync(join(site, name))).length)
        .reduce((a, b) => a + b);
    assert.ok(bytes < 1e6, `${fetched.join(", ")} come to ${bytes} bytes`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
});

test("a figure that is off screen neither draws nor plays", async (t) => {
    const one = '<tbdr-figure scene="loadstore" size="64x32" controls="play"></tbdr-figure>';
    const { page, figure: upper } = await openFigure(
        browser,
        t,
        `${one}<p style="height: 3000px"></p>${one}`,
    );
    const lower = page.locator("tbdr-figure").last();
    const frameOf = (figure) => figure.evaluate((element) => element.report?.frame);
    const playOn = async (figure) => {
        const until = [await figure.elementHandle(), (await frameOf(figure)) + 18];
        await page.waitForFunction(([element, frame]) => element.report.frame >= frame, until);
    };
    await upper.getByRole("button").click();
    await playOn(upper);
    assert.equal(await frameOf(lower), undefined);

    /* They take turns in one worker, so had the upper one played on it would have drawn too. */
    await settled(lower);
    await lower.getByRole("button").click();
    await playOn(lower);
    const rested = await frameOf(upper);
    await playOn(lower);
    assert.equal(await frameOf(upper), rested);
    await upper.scrollIntoViewIfNeeded();
    await playOn(upper);
});
