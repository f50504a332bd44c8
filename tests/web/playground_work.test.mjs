/* How work enters and leaves the playground, and that none is lost. Most of it needs no drawing, so those
 * pages are served without the modules. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { zipSync } from "fflate";

import { useBrowser } from "./support/browser.mjs";
import { runNative } from "./support/native.mjs";
import {
    answer,
    downloaded,
    fileTab,
    firstPixel,
    flat,
    newTab,
    notice,
    pick,
    press,
    savedTitles,
    setField,
    settled,
    shareLink,
    shownText,
    write,
} from "./support/playground.mjs";

const browser = useBrowser();
const NO_MODULES = { "small-*": null, "full-*": null };

async function open(t, options = { files: NO_MODULES }) {
    const page = await browser.open(t, "playground.html", options);
    await fileTab(page, "toy.frag").waitFor();
    return page;
}

const codeOf = (text) => gzipSync(text).toString("base64url");
const CHOICES = { title: "Linked", scene: "a.frag", device: "lesson", arch: "", size: "8x8", options: "" };

test("text, settings and a picture survive a reload, a link and a download", async (t) => {
    const blue = new Map([["blue.frag", flat("0, 0, 1")]]);
    const png = (await runNative(["render", "blue.frag", "--size", "4x4", "-o", "a.png"], blue)).files.get(
        "a.png",
    );
    const shader = "// é ✓\nvoid mainImage(out vec4 c, in vec2 p) { c = texture(iChannel0, p); }";
    const assertWhole = async (page) => {
        assert.deepEqual(await firstPixel(page), [0, 0, 255, 255]);
        assert.equal(await shownText(page), shader);
        assert.equal(await page.locator("#picture").getAttribute("width"), "16");
    };
    const page = await open(t, {});
    await setField(page, "#size", "16x8");
    await pick(page, { "my sky.png": png });
    await notice(page, "my sky.png is iChannel0.");
    await page.getByText("Saved in this browser").waitFor();
    await write(page, shader);
    await page.reload();
    await assertWhole(page);

    const { hash } = new URL(await shareLink(page));
    const { archive } = await downloaded(page, "Download");
    const friend = await browser.open(t, `playground.html${hash}`);
    await assertWhole(friend);
    await write(friend, "");
    await pick(friend, { "work.zip": archive });
    await friend.getByText("iChannel0,").waitFor();
    await assertWhole(friend);
});

test("opening a link or an example, and editing it, leaves saved work alone", async (t) => {
    const page = await open(t);
    await write(page, "// older");
    const link = await shareLink(page);
    await write(page, "// mine");
    await page.goto(link);
    await page.getByText("// older").waitFor();
    await write(page, "// theirs");
    await page.locator("#title").fill("From a link");
    await page.reload();
    assert.equal(await shownText(page), "// theirs");
    await page.goto("playground.html#example=stripes");
    await fileTab(page, "stripes.frag").waitFor();

    assert.deepEqual(await savedTitles(page), ["A first shader", "From a link"]);
    await press(page, "Open…");
    await page.locator("#saved-list").getByText("A first shader").click();
    await page.getByText("// mine").waitFor();
});

test("two tabs keep both their edits, and one that is returned to catches up", async (t) => {
    const first = await open(t);
    await write(first, "// start");
    const second = await newTab(first);
    assert.equal(await shownText(second), "// start");
    const writeAndShare = async (writer, reader, text) => {
        await write(writer, text);
        await reader.waitForFunction((sought) => Object.values(localStorage).join().includes(sought), text);
    };
    await writeAndShare(second, first, "// later");
    await first.evaluate(() => dispatchEvent(new Event("focus")));
    await first.getByText("// later").waitFor();

    await writeAndShare(first, second, "// first");
    await write(second, "// second");
    await notice(second, "Another tab has changed this project");
    await Promise.all([first.reload(), second.reload()]);
    assert.deepEqual([await shownText(first), await shownText(second)], ["// first", "// second"]);
    assert.deepEqual(await savedTitles(second), ["A first shader", "A first shader (copy)"]);
});

test("work that cannot be saved says so, and can be downloaded", async (t) => {
    const script = () => {
        Storage.prototype.setItem = () => {
            throw new DOMException("full", "QuotaExceededError");
        };
    };
    const page = await open(t, { files: NO_MODULES, script });
    await write(page, "// precious");
    await notice(page, "Your work is not being saved");
    await page.goto("playground.html#example=stripes");
    await press(page, "Cancel");
    const { files } = await downloaded(page, "Download");
    assert.equal(Buffer.from(files.get("A-first-shader/toy.frag")).toString(), "// precious");
});

test("work that found the storage full is saved once another project is deleted", async (t) => {
    const page = await open(t);
    await write(page, "// old ".repeat(100));
    await page.goto("playground.html#example=stripes");
    await fileTab(page, "stripes.frag").waitFor();
    await page.evaluate(() => {
        for (let size = 2 ** 23; size >= 1; size /= 2) {
            try {
                localStorage.setItem(`another page's ${size}`, "x".repeat(size));
            } catch {
                /* A smaller one may still fit. */
            }
        }
    });
    await write(page, "// new");
    await notice(page, "Your work is not being saved");
    await press(page, "Open…");
    await press(page, "Delete A first shader");
    await answer(page);
    await page.getByText("Saved in this browser").waitFor();
    await page.reload();
    assert.equal(await shownText(page), "// new");
});

test("a browser that forbids storage can still edit", async (t) => {
    const script = () => {
        const get = () => {
            throw new DOMException("forbidden", "SecurityError");
        };
        for (const name of ["localStorage", "indexedDB"]) Object.defineProperty(globalThis, name, { get });
    };
    const page = await open(t, { files: NO_MODULES, script });
    await write(page, "// mine");
    await notice(page, "Your work is not being saved");
    assert.deepEqual(await savedTitles(page), []);
    assert.equal(await shownText(page), "// mine");
});

test("a damaged or huge link is refused, and the saved work opens", async (t) => {
    const page = await open(t);
    await write(page, "// mine");
    const good = codeOf(JSON.stringify({ ...CHOICES, files: [{ name: "a.frag", text: flat("1, 0, 0") }] }));
    for (const [code, message] of [
        [good.slice(0, -12), "This link is damaged"],
        ["%%%", "This link is damaged"],
        [codeOf('{"files": 3}'), "This link is damaged"],
        [codeOf(JSON.stringify({ ...CHOICES, files: [{ name: "../a", text: "" }] })), "This link is damaged"],
        [codeOf(Buffer.alloc(2 ** 26, " ")), "This link is too large"],
        ["A".repeat(1_100_000), "This link is too large"],
    ]) {
        await page.evaluate((hash) => (location.hash = hash), `share=${code}`);
        await notice(page, message);
        assert.equal(await shownText(page), "// mine");
        await press(page, "Dismiss");
    }
    const tab = await newTab(page, `playground.html#share=${good.slice(0, -12)}`);
    await notice(tab, "This link is damaged");
    assert.equal(await shownText(tab), "// mine");
});

test("markup in a link stays text", async (t) => {
    const markup = "<img src=x onerror=alert(1)>";
    const shared = { ...CHOICES, title: markup, files: [{ name: "a.frag", text: flat(markup) }] };
    const page = await browser.open(t, `playground.html#share=${codeOf(JSON.stringify(shared))}`);
    await settled(page);
    assert.ok((await page.locator("#problems").textContent()).includes(markup));
    await write(page, markup);
    assert.deepEqual(await savedTitles(page), [markup]);
    assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("a file reads the same however it was saved, and replaces another only when told to", async (t) => {
    const clean = `// café\n${flat("1, 0, 0")}`;
    const windows = clean.replaceAll("\n", "\r\n");
    const wide = (text) => Buffer.from(text, "utf16le");
    const files = {
        "bom.frag": `\ufeff${windows}`,
        "mac.frag": clean.replaceAll("\n", "\r"),
        "little.frag": wide(`\ufeff${windows}`),
        "big.frag": wide(`\ufeff${clean}`).swap16(),
        "bare.frag": wide(clean),
        "wider.frag": Uint32Array.from(`\ufeff${clean}`, (letter) => letter.codePointAt(0)).buffer,
        "western.frag": Buffer.from(`${windows}\x1a`, "latin1"),
    };
    const page = await open(t);
    await pick(page, files);
    await fileTab(page, "bom.frag").waitFor();
    const saved = (await downloaded(page, "Download")).files;
    for (const name of Object.keys(files))
        assert.equal(Buffer.from(saved.get(`A-first-shader/${name}`)).toString(), clean, name);

    const drop = () =>
        page.locator(".cm-content").evaluate((editor) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File(["// dropped"], "bom.frag"));
            editor.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        });
    await drop();
    await press(page, "Cancel");
    assert.equal(await shownText(page), clean);
    await drop();
    await answer(page);
    await page.getByText("// dropped").waitFor();

    await pick(page, { "cut.zip": zipSync({ "a.frag": Buffer.from(clean) }).slice(0, 40) });
    await notice(page, "cut.zip is damaged");
    assert.equal(await shownText(page), "// dropped");

    for (const [folder, slash, name] of [
        ["./week", "/", "tar.frag"],
        ["week", "\\", "shell.frag"],
    ]) {
        const empty = new Uint8Array();
        const entries = {
            [`${folder}${slash}parts${slash}`]: empty,
            [folder + slash + name]: Buffer.from(clean),
        };
        await pick(page, { "week.zip": zipSync(entries) });
        await fileTab(page, name).waitFor();
    }
});
