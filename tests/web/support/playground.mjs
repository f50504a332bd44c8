/* Uses playground.html as a student does. */
import { readFileSync } from "node:fs";

import { unzipSync } from "fflate";

/* A Shadertoy shader of one colour, such as "1, 0, 0". */
export const flat = (color) => `void mainImage(out vec4 c, in vec2 p) {\nc = vec4(${color}, 1);\n}\n`;

/* Waits until the picture and the lane use are those of the files, or have failed. */
export const settled = (page) =>
    page.locator("#panel-result[aria-busy=false]").waitFor({ state: "attached" });

export const fileTab = (page, name) => page.getByRole("tab", { name, exact: true });

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/* Replaces the text of the file that is shown. */
export async function write(page, text) {
    await page.locator(".cm-content").focus();
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.insertText(text);
}

/* The text of the file that is shown, which must be short enough to be all in the page. */
export async function shownText(page) {
    await page.locator("#file-tabs [aria-selected=true]").waitFor();
    return (await page.locator(".cm-line").allTextContents()).join("\n");
}

export async function setField(page, id, value) {
    await page.locator(id).fill(value);
    await page.locator(id).press("Enter");
}

export async function answer(page, text) {
    await page.locator("#question[open]").waitFor();
    if (text !== undefined) await page.locator("#question-input").fill(text);
    await page.locator("#question-yes").click();
}

export async function firstPixel(page) {
    await settled(page);
    return page
        .locator("#picture")
        .evaluate((canvas) => [...canvas.getContext("2d").getImageData(0, 0, 1, 1).data]);
}

export function pick(page, files) {
    const entries = Object.entries(files);
    const given = entries.map(([name, bytes]) => ({
        name,
        mimeType: "text/plain",
        buffer: Buffer.from(bytes),
    }));
    return page.locator("#file-picker").setInputFiles(given);
}

export async function downloaded(page, buttonName) {
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, buttonName)]);
    const archive = readFileSync(await download.path());
    return {
        name: download.suggestedFilename(),
        archive,
        files: new Map(Object.entries(unzipSync(archive))),
    };
}

export async function shareLink(page) {
    await press(page, "Share…");
    await page.locator("#share-dialog[open]").waitFor();
    const link = await page.locator("#share-link").inputValue();
    await press(page, "Close");
    return link;
}

/* Another tab of the same browser. */
export async function newTab(page, address = "playground.html") {
    const tab = await page.context().newPage();
    await tab.goto(address);
    return tab;
}

export async function savedTitles(page) {
    await press(page, "Open…");
    const titles = await page.locator("#saved-list strong").allTextContents();
    await press(page, "Close");
    return titles.sort();
}

export const notice = (page, text) => page.locator("#notice", { hasText: text }).waitFor();
