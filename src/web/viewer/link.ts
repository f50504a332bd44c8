/* The page's address as a command line: viewer.html?scene=city&arch=imr is `tbdr view city --arch=imr`. */
import type { Files } from "../engine/messages.ts";

/** What other sites add to a link, to count its clicks. */
const TRACKING = /^(utm_.*|fbclid|gclid)$/;

/** A picture as large as a sharp screen's window would be slow, and its bill would differ across a class. */
const DEFAULT_SIZE = "960x540";

export interface Launch {
    /** A demo's name or a file's path; empty for the default demo. */
    scene: string;
    options: string[];
    files: Files;
    /** The scene is a file of this site, and so are those that it names. */
    linked: boolean;
}

export function readLink(query: URLSearchParams, dark: boolean): Launch {
    const given = [...query].filter(([name]) => name !== "scene" && !TRACKING.test(name));
    const defaults = Object.entries({ size: DEFAULT_SIZE, theme: dark ? "dark" : "light" });
    const options = [...defaults.filter(([name]) => !query.has(name)), ...given].map(([name, value]) =>
        value === "" ? `--${name}` : `--${name}=${value}`,
    );
    const scene = query.get("scene") ?? "";
    const linked = /[./]/.test(scene);
    return { scene: linked ? pathOnSite(scene) : scene, options, files: new Map(), linked };
}

/** The viewer's folder stands for the root of the site, so a scene's files lie as they do on the server. */
function pathOnSite(link: string): string {
    const url = new URL(link, location.href);
    if (url.origin !== location.origin)
        throw new Error(`${link} is on another site. Download it, and open it here.`);
    return decodeURIComponent(url.pathname).replace(/^\/+/, "");
}

/** Nothing if the site has no such file. Some servers answer with a page of their own instead. */
export async function fetchFromSite(path: string, signal: AbortSignal): Promise<Uint8Array | undefined> {
    const url = `${location.origin}/${path.split("/").map(encodeURIComponent).join("/")}`;
    try {
        const response = await fetch(url, { mode: "same-origin", signal });
        if (!response.ok || response.headers.get("content-type")?.startsWith("text/html")) return undefined;
        return new Uint8Array(await response.arrayBuffer());
    } catch (cause) {
        throw new Error(`Could not download ${path}. Check the connection, and try again.`, { cause });
    }
}
