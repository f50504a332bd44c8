/* Times frames in headless Chromium, in both builds, beside the native program on one thread:
 *
 *     tools/web.sh && cmake -B build && cmake --build build --target tbdr && node tools/web_bench.mjs [SCENE...]
 *
 * A frame's time is the CPU time of a long run less that of a short one, over the frames between them, which
 * leaves out starting, compiling and set-up. The three sides take turns, and each figure is a median. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";

import { chromium } from "playwright-core";
import sirv from "sirv";

const SIZE = "960x540";
const ROUNDS = 3;
const SHORT_FRAMES = 2;
const NATIVE_SECONDS = 0.3; /* of each long run */
const SIDES = /** @type {const} */ (["native", "relaxed", "exact"]);

const given = process.argv.slice(2);
const scenes = given.length > 0 ? given : ["loadstore", "city", "deferred", "examples/ray_march.frag"];

const buildFolder = process.env["TBDR_BUILD_DIR"] ?? "build";
const nativeProgram = join(buildFolder, "tbdr");

const serveSite = sirv(join(buildFolder, "web"));
const server = createServer((request, response) =>
    request.url === "/" ? response.end("<!doctype html>") : serveSite(request, response),
);
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
const browser = await chromium.launch({
    executablePath: process.env["CHROMIUM"] ?? "/usr/bin/chromium",
    args: ["--disable-gpu", "--disable-background-networking"],
});
const monitor = await browser.newBrowserCDPSession();
const page = await browser.newPage();
await page.goto(`http://127.0.0.1:${port}/`);

async function pageSeconds() {
    const { processInfo } = await monitor.send("SystemInfo.getProcessInfo");
    return processInfo.reduce((sum, { type, cpuTime }) => sum + (type === "renderer" ? cpuTime : 0), 0);
}

/** @type {(side: (typeof SIDES)[number], scene: string, frames: number) => Promise<number>} */
async function secondsOfRun(side, scene, frames) {
    const options = [`--size=${SIZE}`, "--threads=1", `--frames=${frames}`];
    if (side === "native") {
        const timed = 'TIMEFORMAT="%U %S"; { time "$@" >/dev/null; } 2>&1';
        const words = ["-c", timed, "bash", nativeProgram, "bench", scene, ...options];
        const [user, system] = execFileSync("bash", words, { encoding: "utf8" }).split(" ");
        return Number(user) + Number(system);
    }
    const files = scene.includes(".") ? { [basename(scene)]: readFileSync(scene, "utf8") } : {};
    const before = await pageSeconds();
    await page.evaluate(
        async ({ build, args, files, library }) => {
            const { Engine } = await import(library);
            const engine = new Engine({ exact: build === "exact" });
            if (engine.build !== build) throw new Error("this browser does not fuse multiply-adds");
            const { status, stderr } = await engine.run(args, { files });
            engine.close();
            if (status !== 0) throw new Error(stderr);
        },
        { build: side, args: ["bench", basename(scene), ...options], files, library: "./tbdr.mjs" },
    );
    return (await pageSeconds()) - before;
}

/** @type {(values: number[]) => number} */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

console.log(`Chromium ${browser.version()}; CPU ms a frame at ${SIZE}, and the ratio to native\n`);
console.log(`| Scene | ${SIDES.join(" | ")} |\n|---|---|---|---|`);
for (const scene of scenes) {
    const roughSeconds =
        ((await secondsOfRun("native", scene, 12)) - (await secondsOfRun("native", scene, 2))) / 10;
    const frames = Math.ceil(NATIVE_SECONDS / Math.max(roughSeconds, 0.002));
    const times = SIDES.map(() => /** @type {number[]} */ ([]));
    for (const side of SIDES)
        await secondsOfRun(side, scene, SHORT_FRAMES); /* the browser optimises hot code */
    for (let round = 0; round < ROUNDS; round++) {
        for (const [i, side] of SIDES.entries()) {
            const long = await secondsOfRun(side, scene, SHORT_FRAMES + frames);
            times[i]?.push((1000 * (long - (await secondsOfRun(side, scene, SHORT_FRAMES)))) / frames);
        }
    }
    const [native = NaN, ...builds] = times.map(median);
    const cells = builds.map((time) => `${time.toFixed(1)} (${(time / native).toFixed(1)}x)`);
    console.log(`| \`${basename(scene)}\` | ${native.toFixed(1)} | ${cells.join(" | ")} |`);
}
await browser.close();
server.close();
