/* The playground's editor and results. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { unzipSync } from "fflate";

import { PHONE, useBrowser } from "./support/browser.mjs";
import { runNative } from "./support/native.mjs";
import {
    answer,
    fileTab,
    firstPixel,
    flat,
    pick,
    press,
    setField,
    settled,
    shownText,
    write,
} from "./support/playground.mjs";
import { COUNTER } from "./support/scenes.mjs";
import { site } from "./support/site.mjs";

const browser = useBrowser();
const RED = [255, 0, 0, 255];
const GREEN = [0, 255, 0, 255];

async function openSmall(t, options) {
    const page = await browser.open(t, "playground.html", options);
    await fileTab(page, "toy.frag").waitFor();
    await setField(page, "#size", "64 x 32");
    return page;
}

const problems = async (page) => (await settled(page), page.locator("#problems").textContent());

test("a shader is edited, broken and mended", async (t) => {
    const page = await openSmall(t);
    await write(page, flat("1, 0, 0"));
    assert.deepEqual(await firstPixel(page), RED);

    await write(page, flat("0, grene, 0"));
    assert.match(await problems(page), /^toy\.frag:2: 'grene' : undeclared identifier/);
    assert.equal(await page.locator(".cm-line:nth-child(2) .cm-lintRange-error").textContent(), "grene");
    assert.deepEqual(await firstPixel(page), RED);

    await write(page, flat("0, 1, 0"));
    assert.deepEqual(await firstPixel(page), GREEN);
    assert.equal(await problems(page), "");
    assert.equal(await page.locator(".cm-lintRange-error").count(), 0);

    await page.locator("#device").selectOption("mali");
    await page.locator("#arch").selectOption("tbr");
    await settled(page);
    const args = ["render", "toy.frag", "--size", "64x32", "--device", "mali", "--arch", "tbr"];
    const { stdout } = await runNative(args, new Map([["toy.frag", flat("0, 1, 0")]]));
    assert.equal(await page.locator("#bill-text").textContent(), stdout);
    assert.equal(await page.locator("#total").textContent(), /\(([\d,]+ bytes)\)/.exec(stdout)[1]);
});

test("the gutter has each line's lane use, and time and the pointer reach the shader", async (t) => {
    const page = await openSmall(t);
    const lines = [
        "void mainImage(out vec4 c, in vec2 p) {",
        "c = vec4(iTime > 0.0, iMouse.x > 32.0, 0, 1);",
    ];
    await write(page, [...lines, "if (int(p.x) % 2 == 1)", "c.b = sin(p.y); }"].join("\n"));
    assert.deepEqual(await firstPixel(page), [0, 0, 0, 255]);
    assert.match(await page.locator("#line-use").textContent(), /^Line 4: .* 50\.0% of their lane slots/);
    assert.deepEqual((await page.locator(".lane-use").allTextContents()).slice(-2), ["100%", "50%"]);

    await setField(page, "#options", "--zoom 2 --verbose");
    assert.equal(await problems(page), "");
    assert.equal(await page.locator("#picture").getAttribute("width"), "128");
    await setField(page, "#options", "-o a.png");
    assert.match(await problems(page), /give -o under Command/);
    await setField(page, "#options", "");

    await press(page, "Play");
    await page.waitForFunction(() => document.getElementById("frame").valueAsNumber > 0);
    await press(page, "Pause");
    assert.deepEqual(await firstPixel(page), RED);
    await page.locator("#picture").click({ position: { x: 450, y: 100 } });
    assert.deepEqual(await firstPixel(page), [255, 255, 0, 255]);
});

test("a simulation runs on from frame to frame, unless the options give its warm-up", async (t) => {
    const page = await openSmall(t);
    await pick(page, COUNTER);
    await fileTab(page, "count.ini").waitFor();
    await press(page, "Play");
    await page.waitForFunction(() => document.getElementById("frame").valueAsNumber >= 3);
    await press(page, "Pause");
    const [red] = await firstPixel(page);
    assert.equal(red, 2 + Number(await page.locator("#frame").inputValue()));
    await setField(page, "#options", "--warmup 1");
    assert.equal((await firstPixel(page))[0], 2);
});

test("a frame file's mistakes lead to their files, which are added, renamed and deleted", async (t) => {
    const page = await openSmall(t);
    await press(page, "New file");
    await answer(page, "TOY.frag");
    await page.getByText("There is a file called toy.frag already.").waitFor();
    await answer(page, "frame.ini");
    await write(page, "[pass main]\ncolor = screen\ndraw = fullscreen fragment=my paint.frag\n");
    await page.locator("#scene").selectOption("frame.ini");
    assert.match(await problems(page), /^frame\.ini:3: "my paint\.frag" is not found/);

    await fileTab(page, "toy.frag").click();
    await write(page, flat("nothing"));
    await press(page, "Rename file");
    await answer(page, "my paint.frag");
    await fileTab(page, "frame.ini").click();
    await press(page, "my paint.frag:2");
    await page.keyboard.type(" // here");
    assert.match(await shownText(page), /nothing, 1\); \/\/ here/);
    await write(page, flat("0, 1, 0"));
    assert.deepEqual(await firstPixel(page), GREEN);

    await fileTab(page, "my paint.frag").press("Home");
    await press(page, "Delete file");
    await answer(page);
    await fileTab(page, "frame.ini").waitFor({ state: "detached" });
    assert.equal(await problems(page), "");
});

test("an endless shader, a slow one and too large a picture are stopped, and lose no edit", async (t) => {
    const page = await openSmall(t);
    const endless = "void mainImage(out vec4 c, in vec2 p) {\nwhile (p.x > 0.0) c.x += 1.0;\n}";
    await write(page, endless);
    assert.match(await problems(page), /toy\.frag:2: this loop passed the device's loop limit/);
    assert.equal(await shownText(page), endless);

    await setField(page, "#options", "--size=15000x15000");
    assert.match(await problems(page), /15000x15000 is too large/);
    await setField(page, "#size", "16000x16000");
    await setField(page, "#options", "");
    assert.match(await problems(page), /16000x16000 is too large/);

    /* It keeps within the loop limit, and would take hours. */
    await page.clock.install();
    await write(page, endless.replace("while (p.x > 0.0)", "for (int i = 0; i < 20000; i++)"));
    await setField(page, "#size", "2000x2000");
    await page.locator("#draw-job.busy").waitFor();
    await page.clock.fastForward(21_000);
    assert.match(await problems(page), /^Stopped after 20 seconds/);
    await press(page, "Run with no time limit");
    await page.locator("#draw-job.busy").waitFor();
    await write(page, flat("0, 1, 0"));
    await setField(page, "#size", "8x8");
    assert.deepEqual(await firstPixel(page), GREEN);
});

test("without WebAssembly, or a module, the page says so and the editor still works", async (t) => {
    for (const [options, message] of [
        [{ script: () => delete globalThis.WebAssembly }, /This browser cannot run tbdr/],
        [{ files: { "glslang*": null } }, /Could not download glslang.*404/],
    ]) {
        const page = await openSmall(t, options);
        await write(page, flat("1, 0, 0"));
        assert.match(await problems(page), message);
        await page.reload();
        assert.equal(await shownText(page), flat("1, 0, 0"));
    }
});

test("the page fits a phone, and shows progress while it loads", async (t) => {
    const script = () =>
        new MutationObserver(() => {
            globalThis.sawProgress ||= Boolean(document.querySelector(".job.busy progress:not([hidden])"));
        }).observe(document, { subtree: true, attributes: true });
    const page = await browser.open(t, "playground.html#example=scan", { viewport: PHONE, script });
    assert.equal(await problems(page), "");
    assert.ok(await page.evaluate(() => globalThis.sawProgress));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
});

test("every example has all the files that it needs", async () => {
    const read = (name) => readFileSync(join(site, "playground-data", name));
    const { examples } = JSON.parse(read("catalog.json"));
    assert.ok(examples.length >= 9);
    for (const { name } of examples) {
        const files = new Map(Object.entries(unzipSync(read(`${name}.zip`))));
        const scene = files.has(`${name}.ini`) ? `${name}.ini` : `${name}.frag`;
        const { status, stderr } = await runNative(["render", scene, "--size", "64x36"], files);
        assert.deepEqual({ name, status, stderr }, { name, status: 0, stderr: "" });
    }
});
