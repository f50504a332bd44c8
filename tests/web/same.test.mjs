/* Both builds give the native program's pictures and reports, to the bit. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { assertSameAsNative, engines, filesBelow, runNative } from "./support/native.mjs";
import { root } from "./support/site.mjs";

/* No tile size divides either side. */
const FRAME = ["--size", "150x85", "--frame", "40", "-o", "picture.png", "--json", "report.json"];
const LARGE_PARAMETER = 200;

const { scenes, devices } = JSON.parse((await runNative(["list", "--json", "-"])).stdout);

/* The scene with its defaults, and with each other choice. Large workloads shrink. */
function variantsOf({ name, parameters }) {
    const shrunk = parameters
        .filter((parameter) => parameter.default >= LARGE_PARAMETER)
        .map((parameter) => `--set=${parameter.name}=${Math.max(parameter.min, parameter.default >> 4)}`);
    const choices = parameters.flatMap((parameter) =>
        (parameter.choices ?? []).slice(1).map((choice) => [`--set=${parameter.name}=${choice}`]),
    );
    return [[], ...choices].map((choice) => [name, ...shrunk, ...choice]);
}

test("this engine fuses multiply-adds, so that both builds are tested", () => {
    assert.deepEqual(
        engines.map(({ build }) => build),
        ["relaxed", "exact"],
    );
});

for (const words of scenes.flatMap(variantsOf)) {
    test(`demo ${words.join(" ")}`, () => assertSameAsNative(["render", ...words, ...FRAME]));
}

for (const { name } of devices) {
    const words = ["shadows", "--set=resolution=64", "--samples=4", `--device=${name}`];
    test(`device ${name}`, () => assertSameAsNative(["render", ...words, ...FRAME]));
}

const examples = new Map([
    ...filesBelow(join(root, "assets"), "assets/"),
    ...filesBelow(join(root, "examples"), "examples/"),
    ...filesBelow(join(root, "docs/scenes"), "docs/scenes/"),
]);
const isScene = (path) =>
    /^(assets\/frames|docs\/scenes)\/.*\.ini$|\.(glb|obj)$/.test(path) ||
    (dirname(path) === "examples" && path.endsWith(".frag"));
for (const path of [...examples.keys()].filter(isScene)) {
    test(`example ${path}`, () => assertSameAsNative(["render", path, ...FRAME], examples));
}

const captures = filesBelow(join(root, "tests/app/captures"));
for (const path of [...captures.keys()].filter((name) => name.endsWith(".tbdr"))) {
    const picture = path === "dispatches.tbdr" ? [] : ["-o", "picture.png"]; /* that one presents nothing */
    test(`capture ${path}`, () => assertSameAsNative(["render", path, ...picture, "--json", "-"], captures));
}
