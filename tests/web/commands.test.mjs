/* The engine under Node: its commands, files and errors, mostly against the native program's. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertSameAsNative, engines, filesBelow } from "./support/native.mjs";
import { toy } from "./support/scenes.mjs";
import { importLibrary, root } from "./support/site.mjs";

const { render, CommandError } = await importLibrary();
const [engine] = engines;
const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
const SMALL = ["--size", "64x48"];

const same = (args, files = {}, status = 0) =>
    assertSameAsNative(args, files instanceof Map ? files : new Map(Object.entries(files)), {
        status,
        builds: [engine],
    });

test("render() gives the pixels that a shader asks for", async () => {
    const files = {
        "toy.frag": toy("color = vec4(at.x < 1.0 ? 1.0 : 0.0, 0.2, at.y < 1.0 ? 1.0 : 0.0, 1.0);"),
    };
    const { pixels, report, width, height } = await render(["toy.frag", "--size", "2x2"], { files });
    assert.deepEqual([width, height, report.dram.streams.attachment.write_bytes > 0], [2, 2, true]);
    assert.deepEqual([...pixels], [255, 51, 0, 255, 0, 51, 0, 255, 255, 51, 255, 255, 0, 51, 255, 255]);
});

test("render() throws a failed command's message", async () => {
    await assert.rejects(
        render(["loadstore", "--size", "99999x1"]),
        (error) => error instanceof CommandError && /^--size.*16384/.test(error.message),
    );
});

test("render() takes a number for a word, and names an argument of the wrong kind", async () => {
    assert.equal((await render(["loadstore", ...SMALL, "--frame", 40])).report.frame, 40);
    await assert.rejects(render("loadstore --size 8x8"), /as an array/);
    for (const [files, message] of [
        [{ "a.frag": new ArrayBuffer(4) }, /"a.frag" must be a string or a Uint8Array/],
        [{ "/home/a.frag": "" }, /must not begin with a slash/],
    ])
        await assert.rejects(render(["a.frag"], { files }), message);
});

test("a picture too large for the module's memory is refused, and the next is drawn", async () => {
    await assert.rejects(
        render(["msaa", "--size", "16384x16384", "--set", "resolve=separate"]),
        /out of memory.*make the picture or the scene smaller/,
    );
    assert.equal((await render(["loadstore", ...SMALL])).width, 64);
});

test("an endless loop, and a file that is not there, are refused as they are natively", async () => {
    const files = { "toy.frag": toy("while (at.x > 0.0) color += 1.0;") };
    assert.match((await same(["render", "toy.frag", ...SMALL], files, 1)).stderr, /toy\.frag:2.*loop/);
    assert.match((await same(["render", "gone.glb"], {}, 1)).stderr, /gone\.glb/);
});

test("other commands print and write what the native ones do", async () => {
    await same(["list"]);
    await same(["compare", "loadstore", ...SMALL, "--case", "--arch imr", "--case", "--arch tbdr"]);
    await same(["report", "loadstore", ...SMALL, "-o", "report.html"]);
    await same(["render", "loadstore", ...SMALL, "--overlay", "overdraw", "--annotate", "-o", "a.png"]);
    await same(["rendre"], {}, 2);
});

test("groups that wait at barriers are traced as they are natively", () =>
    same([
        "trace",
        "transpose",
        ...SMALL,
        "--set=columns=64",
        "--set=rows=64",
        "--workgroup",
        "1",
        "--json",
        "trace.json",
    ]));

test("glslang's errors, and uniforms outside blocks, are as they are natively", async () => {
    const { stderr } = await same(
        ["render", "toy.frag", ...SMALL],
        { "toy.frag": toy("color = vec4(oops);") },
        1,
    );
    assert.match(stderr, /toy\.frag:2: 'oops'/);
    const files = {
        "tôy.frag": `uniform float level = 0.5; // niveau élevé\r\n${toy("color = vec4(level);")}`,
    };
    await same(["render", "tôy.frag", ...SMALL, "--set=level=0.25", "-o", "a.png"], files);
});

test("a shader that was saved as UTF-16 is read", () =>
    same(["render", "toy.frag", ...SMALL], {
        "toy.frag": Buffer.from(`\ufeff${toy("color = vec4(1);")}`, "utf16le"),
    }));

test("a model's names in Latin-1 are read", async () => {
    const obj = Buffer.from(`mtllib rosé.mtl\nusemtl a\n${TRIANGLE}`, "latin1");
    const files = { "a.obj": obj, "rosé.mtl": "newmtl a\nKd 1 0 0\n" };
    assert.equal((await same(["render", "a.obj", ...SMALL, "-o", "a.png"], files)).stderr, "");
});

test("a mesh that Draco packed is drawn, and one that is cut short is refused", async () => {
    const whole = readFileSync(join(root, "tests/app/models/draco-edgebreaker.drc"));
    const attributes = { POSITION: 0 };
    const extensions = { KHR_draco_mesh_compression: { bufferView: 0, attributes } };
    for (const byteLength of [whole.length, whole.length >> 1]) {
        const gltf = JSON.stringify({
            asset: { version: "2.0" },
            buffers: [{ uri: "a.bin", byteLength }],
            bufferViews: [{ buffer: 0, byteLength }],
            accessors: [
                { componentType: 5126, count: 4, type: "VEC3" },
                { componentType: 5123, count: 6, type: "SCALAR" },
            ],
            meshes: [{ primitives: [{ indices: 1, attributes, extensions }] }],
        });
        const files = { "a.gltf": gltf, "a.bin": whole.subarray(0, byteLength) };
        await same(["render", "a.gltf", ...SMALL, "-o", "a.png"], files, byteLength < whole.length ? 1 : 0);
    }
});

test("a file that is looked for in vain is listed", async () => {
    const files = { "ship/a.obj": `mtllib paint.mtl\n${TRIANGLE}` };
    assert.ok(
        (await engine.run(["render", "ship/a.obj", ...SMALL], { files })).missing.includes("ship/paint.mtl"),
    );
});

test("a lab's starter fails and its solution passes, with the native marks", async () => {
    const { files } = await same(["lab", "new", "loadstore", "mine"]);
    await same(["lab", "check", "mine", "--seed", "1"], files, 1);
    const solution = [...filesBelow(join(root, "labs/loadstore/solution"), "mine/")].filter(
        ([path]) => !path.includes("/c/"),
    );
    await same(["lab", "check", "mine", "--seed", "1"], new Map([...files, ...solution]));
});

test("a scene in C is refused by name", async () => {
    await assert.rejects(
        render(["ring.c"], { files: { "ring.c": "" } }),
        /ring\.c: a browser cannot compile C/,
    );
});

test("a command that is aborted ends, and the next one runs", async () => {
    const forever = engine.run(["render", "loadstore", "--frames", "0:100000000"], {
        signal: AbortSignal.timeout(200),
    });
    const next = engine.run(["--version"]);
    await assert.rejects(forever, { name: "TimeoutError" });
    assert.match((await next).stdout, /simd128/);
});
