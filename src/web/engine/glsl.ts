/* Compiles GLSL with the module that src/web/glslang makes. */
import { FileSystem } from "./file_system.ts";
import { Instance } from "./instance.ts";

interface Compiler {
    compile(text: number, stage: number, assignsLocations: number): number;
}

/** The SPIR-V, which is empty if the text was refused, and the log. Nothing if the compiler crashed. */
export function compileGlsl(
    glslang: WebAssembly.Module,
    text: Uint8Array,
    stage: number,
    assignsLocations: number,
): [Uint8Array, Uint8Array] | undefined {
    try {
        const compiler = new Instance<Compiler>(glslang, new FileSystem());
        const result = compiler.exports.compile(compiler.put(text), stage, assignsLocations);
        const [spirv = 0, spirvBytes, log = 0, logBytes] = compiler.words(result, 4);
        return [compiler.bytes(spirv, spirvBytes), compiler.bytes(log, logBytes)];
    } catch {
        return undefined;
    }
}
