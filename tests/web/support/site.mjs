/* Where the tests find the built site, the sources and the native program. */
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const buildFolder = process.env.TBDR_BUILD_DIR ?? join(root, "build");
export const site = join(buildFolder, "web");
export const nativeProgram = join(buildFolder, "tbdr");

export const importLibrary = () => import(pathToFileURL(join(site, "tbdr.mjs")).href);
