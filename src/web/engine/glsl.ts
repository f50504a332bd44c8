/* Compiles GLSL with the module that src/web/glslang makes. */
import { FileSystem } from "./file_system.ts";
import { Instance } from "./instance.ts";

interface Compiler {
    compile(text: number, stage: number, assignsLocations: number): number;
}

/** Compiling takes longer than a small frame, and a page draws the same shaders again and again. */
const remembered = new Map<string, [Uint8Array, Uint8Array]>();
const MOST_REMEMBERED = 64;

/** The SPIR-V, which is empty if the text was refused, and the log. Nothing if the compiler crashed. */
export function compileGlsl(
    glslang: WebAssembly.Module,
    text: Uint8Array,
    stage: number,
    assignsLocations: number,
): [Uint8Array, Uint8Array] | undefined {
    const key = `${stage} ${assignsLocations} ${new TextDecoder("latin1").decode(text)}`;
    if (remembered.has(key)) return remembered.get(key);
    if (remembered.size === MOST_REMEMBERED) remembered.clear();
    try {
        const compiler = new Instance<Compiler>(glslang, new FileSystem());
        const result = compiler.exports.compile(compiler.put(text), stage, assignsLocations);
        const [spirv = 0, spirvBytes, log = 0, logBytes] = compiler.words(result, 4);
        remembered.set(key, [
            compiler.bytes(spirv, spirvBytes).slice(),
            compiler.bytes(log, logBytes).slice(),
        ]);
        return remembered.get(key);
    } catch {
        return undefined;
    }
}
