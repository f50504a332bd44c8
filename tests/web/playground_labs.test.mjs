/* Labs in the playground, against the native program. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { useBrowser } from "./support/browser.mjs";
import { filesBelow, runNative } from "./support/native.mjs";
import {
    answer,
    downloaded,
    fileTab,
    pick,
    press,
    savedTitles,
    settled,
    shareLink,
    shownText,
    write,
} from "./support/playground.mjs";
import { root, site } from "./support/site.mjs";

const browser = useBrowser();
const STUDENT = "zoë.o'neil@example.org";

async function enter(t, lab, student) {
    const page = await browser.open(t, `playground.html#lab=${lab}`);
    await answer(page, student);
    await fileTab(page, "answers.ini").waitFor();
    return page;
}

async function check(page) {
    await fileTab(page, "Check").click();
    await press(page, "Check my work");
    return page.locator("#score").textContent();
}

async function sheetOf(lab, student) {
    const { files } = await runNative(["lab", "new", lab, "mine", "--student", student]);
    return files.get("mine/answers.ini").toString();
}

test("a lab is passed, and its download gets the same score natively and opens again", async (t) => {
    const page = await enter(t, "loadstore", STUDENT);
    await page.getByRole("heading", { name: "Load and store ops" }).waitFor();
    assert.equal(await check(page), "Not passed yet: 1 of 10 points");
    assert.match(
        await page.locator(".checks .failed", { hasText: "one pass" }).textContent(),
        /over the budget/,
    );

    await page
        .getByRole("button", { name: /^tbdr render frame\.ini/ })
        .first()
        .click();
    assert.match(await page.locator("#command-output pre").textContent(), /^frame\.ini, 640x360/);

    await write(page, readFileSync(join(root, "labs/loadstore/solution/frame.ini"), "utf8"));
    await fileTab(page, "Check").click();
    await page.getByText("Your files have changed since this check.").waitFor();
    await fileTab(page, "answers.ini").click();
    const sheet = await shownText(page);
    assert.equal(sheet, await sheetOf("loadstore", STUDENT));
    /* The starter loads 4 bytes a pixel three times, and stores them five times. */
    const answers = ["12 * 640 * 360", "20 * 640 * 360", "32 * 2220 * 1080 * 60 / 2^20"];
    const fill = (asked, factor) => `${asked} ${factor} * (${answers.shift()})`;
    await write(page, sheet.replace(/write (\d+) \* .*\n\w+ =/g, fill));
    await page.reload();
    assert.equal(await check(page), "Passed: 10 of 10 points");

    const { archive, files } = await downloaded(page, "Download my submission");
    const graded = await runNative(
        ["lab", "check", STUDENT, "--lab", "loadstore", "--csv", "a.csv", "--json", "-"],
        files,
    );
    const [{ score, sheet: whose, verified }] = JSON.parse(graded.stdout).submissions;
    assert.deepEqual({ score, whose, verified }, { score: 10, whose: "own", verified: true });

    const elsewhere = await browser.open(t, "playground.html");
    await fileTab(elsewhere, "toy.frag").waitFor();
    await pick(elsewhere, { "mine.zip": archive });
    assert.equal(await check(elsewhere), "Passed: 10 of 10 points");
});

test("a lab hides its figures at first, runs its commands, and keeps each student apart", async (t) => {
    const page = await enter(t, "overdraw", "ada");
    await settled(page);
    assert.ok(await page.locator("#total").isHidden());
    assert.equal(await page.locator("#arch").inputValue(), "tbr");

    const command = "render frame.ini --size 640x360 --arch tbr";
    await press(page, `Run tbdr ${command}`);
    const handedOut = (await runNative(["lab", "new", "overdraw", "."])).files;
    const { stdout } = await runNative(command.split(" "), handedOut);
    assert.equal(await page.locator("#command-output pre").textContent(), stdout);

    await fileTab(page, "inputs.ini").click();
    await write(page, "; mine");
    assert.doesNotMatch(await shownText(page), /; mine/);

    await fileTab(page, "Check").click();
    await press(page, "Change the name…");
    await answer(page, "a/b");
    await page.getByText("it cannot hold /").waitFor();
    await answer(page, "grace");
    await fileTab(page, "answers-1.ini").waitFor();
    assert.equal(await shownText(page), await sheetOf("overdraw", "grace"));

    const link = await shareLink(page);
    await write(page, "; Grace was here");
    await page.goto(link);
    await fileTab(page, "answers.ini").waitFor({ state: "detached" });
    const shared = [...(await downloaded(page, "Download")).files];
    assert.doesNotMatch(shared.map(([name, bytes]) => name + Buffer.from(bytes)).join(), /grace|"ada"/);

    await page.goto("playground.html#lab=overdraw");
    await answer(page, "Grace");
    await fileTab(page, "answers.ini").click();
    assert.equal(await shownText(page), "; Grace was here");
    assert.deepEqual(await savedTitles(page), ["Overdraw and draw order (grace)"]);
});

test("the site holds no model solution", () => {
    const served = [...filesBelow(site)];
    for (const lab of readdirSync(join(root, "labs"))) {
        const sheet = readFileSync(join(root, "labs", lab, "solution/answers.ini"), "utf8");
        const lastAnswer = sheet.trim().split("\n").at(-1);
        for (const [name, bytes] of served)
            assert.ok(!bytes.includes(lastAnswer), `${name} has ${lab}'s answers`);
    }
});
