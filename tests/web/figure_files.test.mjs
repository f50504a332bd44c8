/* <tbdr-figure> with an author's own files, and with what goes wrong. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { useBrowser } from "./support/browser.mjs";
import { become, colorAt, errorOf, numbersOf, openFigure, settled } from "./support/figures.mjs";
import { COUNTER, GREEN_TGA, toy } from "./support/scenes.mjs";
import { root } from "./support/site.mjs";

const browser = useBrowser();
const shader = (body, top = "") => `${top}\n${toy(body)}`;
const open = (t, attributes, options) =>
    openFigure(browser, t, `<tbdr-figure size="32x16" ${attributes}></tbdr-figure>`, options);

test("a scene's files are fetched from where it names them, once each", async (t) => {
    const files = {
        "week 1/frame.ini": "[pass main]\ncolor = screen\ndepth = z\ndraw = model ../models/star.obj\n",
        "models/star.obj": readFileSync(join(root, "assets/models/star.obj")),
        "models/star.mtl": readFileSync(join(root, "assets/models/star.mtl")),
        "toy.frag": shader(
            "color = vec4(RED, someGreen, 0, 1);",
            '#include "parts/red#1.glsl"\nuniform float someGreen = 0.0;',
        ),
        "parts/red#1.glsl": "#define RED 1.0\n",
        "green.tga": GREEN_TGA,
        "photo.frag": shader("color = texture(iChannel0, vec2(0.1, 0.75));"),
        "small.ini": "[tiles]\narch = imr\n",
    };
    const { page, figure } = await open(t, 'scene="week%201/frame.ini?v=2"', { files });
    assert.deepEqual(await numbersOf(figure, "attachment"), [0, 2 * 32 * 16 * 4]);
    assert.equal(await figure.locator(".tbdr-warning").count(), 0);
    await become(figure, { scene: "models/star.obj", size: "32x16", device: "small.ini" });
    assert.equal(await errorOf(figure), "(no error)");
    assert.equal(await figure.evaluate((element) => element.report.arch), "imr");
    assert.deepEqual(
        page.served.filter((name) => name.startsWith("models/")),
        ["models/star.obj", "models/star.mtl"],
    );

    await become(figure, { scene: "toy.frag", size: "32x16", controls: "parameters" });
    assert.deepEqual(await colorAt(figure, 3, 3), [255, 0, 0, 255]);
    await figure.getByRole("spinbutton", { name: "someGreen" }).fill("0.2");
    await page.keyboard.press("Enter");
    assert.deepEqual(await colorAt(figure, 3, 3), [255, 51, 0, 255]);

    await become(figure, { scene: "photo.frag", size: "32x16", set: "channel0=green.tga" });
    assert.deepEqual(await colorAt(figure, 3, 3), [0, 255, 0, 255]);
});

test("a model's texture is found in a folder, even by a path from another machine", async (t) => {
    const model = (name, map) => ({
        [`${name}/card.obj`]: "mtllib card.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
        [`${name}/card.mtl`]: `newmtl a\nmap_Kd ${map}\n`,
    });
    const files = {
        ...model("deep", "card.fbm/my maps/green.tga"),
        "deep/card.fbm/my maps/green.tga": GREEN_TGA,
        ...model("moved", "C:\\art\\green.tga"),
        "moved/textures/green.tga": GREEN_TGA,
        ...model("lost", "green.tga"),
    };
    const { figure } = await open(t, 'scene="lost/card.obj"', { files });
    assert.match(await figure.locator(".tbdr-warning").textContent(), /green.tga/);
    for (const scene of ["deep/card.obj", "moved/card.obj"]) {
        await become(figure, { scene, size: "32x16" });
        assert.equal(await errorOf(figure), "(no error)");
        assert.deepEqual(await figure.locator(".tbdr-warning").allTextContents(), []);
        assert.ok((await numbersOf(figure, "texture"))[0] > 0);
    }
});

test("a simulation runs on while its figure plays", async (t) => {
    const { page, figure } = await open(t, 'scene="count.ini" controls="play"', { files: { ...COUNTER } });
    await figure.getByRole("button", { name: "Play" }).click();
    await page.waitForFunction(() => document.querySelector("tbdr-figure").report.frame >= 3);
    await figure.getByRole("button", { name: "Pause" }).click();
    const [red] = await colorAt(figure, 3, 3);
    assert.equal(red, 2 + (await figure.evaluate((element) => element.report.frame)));
});

test("a wrong attribute is named, and the figure draws once it is mended", async (t) => {
    const { figure } = await open(t, "");
    assert.match(await errorOf(figure), /Give either scene/);
    for (const [attributes, message] of [
        [{ scene: "lodestore" }, /lodestore.*loadstore/],
        [{ scene: "--help" }, /scene: "--help"/],
        [{ scene: "gone.frag" }, /Could not find .*gone.frag.*404/],
        [{ scene: "course.html" }, /with a web page/],
        [{ scene: "data:text/plain,toy.frag" }, /not on this page's site/],
        [{ controls: "ops, arc" }, /controls: there is no "arc"; choose from: ops, arch/],
        [{ controls: "set.layer" }, /"set.layer"; choose from: set.layers, set.order/],
        [{ show: "all" }, /show: there is no "all"/],
        [{ size: "big" }, /size: "big" is not WIDTHxHEIGHT/],
        [{ size: "16000x16000" }, /too large/],
        [{ options: "--size=16000x16000" }, /give --size as the attribute/],
        [{ set: "layers" }, /set: "layers" is not NAME=VALUE/],
        [{ arch: "quantum" }, /quantum.*tbdr/],
        [{ ops: "main.colour=load,store" }, /no attachment "main.colour"/],
        [{ stop: "150%" }, /stop: "150%"/],
        [{ timeout: "never" }, /timeout: "never"/],
        [{ scene: "", size: "", explain: "constructor" }, /explain: there is no "constructor"/],
    ]) {
        await become(figure, { scene: "overdraw", size: "32x16", ...attributes });
        assert.match(await errorOf(figure), message);
    }
    await become(figure, { scene: " Overdraw ", size: "32 X 16", control: "ops" });
    assert.equal(await errorOf(figure), "(no error)");
    assert.match(await figure.locator(".tbdr-warning").textContent(), /no attribute "control"/);
});

test("a value that the scene refuses can be reset", async (t) => {
    const { figure } = await open(t, 'scene="overdraw" set="layers=2" controls="set.layers"');
    await figure.getByRole("spinbutton").fill("0");
    await figure.getByRole("spinbutton").press("Enter");
    assert.match(await errorOf(figure), /layers/);
    await figure.getByRole("button", { name: "Reset" }).click();
    assert.equal(await settled(figure), "ready");
    assert.equal(await figure.getByRole("spinbutton").inputValue(), "2");
});

test("a broken or endless shader, or one that lacks a file, says so and stops no other", async (t) => {
    const loop = (test) =>
        shader(`float x = at.x;\nfor (int i = 0; ${test}; i++) x = fract(x + 0.1);\ncolor = vec4(x);`);
    const files = {
        "lacking.frag": shader("color = vec4(RED);", '#include "red.glsl"'),
        "broken.frag": shader("color = nothing;"),
        "endless.frag": loop("x >= 0.0"),
        "slow.frag": loop("i < 20000"),
    };
    const { figure } = await open(t, 'scene="lacking.frag"', { files });
    assert.match(await errorOf(figure), /red.glsl/);
    files["red.glsl"] = "#define RED 1.0\n";
    await figure.getByRole("button", { name: "Try again" }).click();
    assert.equal(await settled(figure), "ready");

    await become(figure, { scene: "broken.frag" });
    assert.match(await errorOf(figure), /(^|\s)broken.frag:3.*nothing/s);
    await become(figure, { scene: "endless.frag", size: "2x2" });
    assert.match(await errorOf(figure), /endless.frag:4/);
    await become(figure, { scene: "slow.frag", size: "1920x1080", timeout: "0.5" });
    assert.match(await errorOf(figure), /stopped after 0.5 s/);
    await become(figure, { scene: "overdraw", size: "32x16" });
    assert.equal(await settled(figure), "ready");
});

test("a browser that cannot run a figure says so, and keeps the picture that stands in for it", async (t) => {
    const html = '<tbdr-figure scene="city"><img src="icon.svg" alt="Stand-in" width="32"></tbdr-figure>';
    const { figure } = await openFigure(browser, t, html, { script: "delete globalThis.WebAssembly" });
    assert.match(await errorOf(figure), /This browser cannot run tbdr/);
    assert.ok(await figure.getByAltText("Stand-in").isVisible());
});

test("a download shows its progress", async (t) => {
    const script = () => {
        globalThis.seen = [];
        const note = () => globalThis.seen.push(document.querySelector(".tbdr-progress")?.textContent);
        new MutationObserver(note).observe(document, { subtree: true, childList: true });
    };
    const { page, figure } = await open(t, 'scene="overdraw"', { script });
    assert.ok((await page.evaluate(() => globalThis.seen)).some((text) => /^Loading tbdr: \d+%$/.test(text)));
    assert.ok(await figure.getByRole("progressbar").isHidden());
});

test("markup in a file or an attribute stays text", async (t) => {
    const [word, markup] = ["<s>x", "<s>struck</s>"];
    const files = {
        "marked.ini": `[pass ${word}]\ncolor = ${word}\ndepth = z\ndraw = fullscreen fragment=marked.frag\n`,
        "marked.frag": shader(
            `float x = at.x;\nfor (int i = 0; i < 40; i++) x = x * x + gain; // ${markup}\ncolor = vec4(x);`,
            `uniform float gain = 0.1; // ${markup}`,
        ),
    };
    const { page, figure } = await open(t, "", { files });
    await become(figure, {
        ...{ scene: "marked.ini", size: "32x16", pixel: "1,1", overlay: "bytes", alt: markup },
        ...{ controls: "ops parameters lanes", show: "picture passes advice graph roofline tile command" },
    });
    assert.equal(await errorOf(figure), "(no error)");
    assert.ok((await figure.locator("[data-part=lanes]").textContent()).includes(markup));
    assert.ok((await figure.locator("[data-part=passes]").textContent()).includes(word));
    await figure.getByRole("radio", { name: "load", exact: true }).first().check();
    assert.deepEqual(await numbersOf(figure, `${word}.${word}`), [2 * 32 * 16 * 4]);
    assert.equal(await page.locator("s").count(), 0);

    await become(figure, { scene: "overdraw", controls: markup });
    assert.ok((await errorOf(figure)).includes(markup));
    assert.equal(await page.locator("s").count(), 0);
});
