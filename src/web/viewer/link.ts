/* The page's address as a command line: viewer.html?scene=city&arch=imr is `tbdr view city --arch=imr`. */
import { SiteFiles } from "../figure/site_files.ts";

/** What other sites add to a link, to count its clicks. */
const TRACKING = /^(utm_.*|fbclid|gclid)$/;

/** A picture as large as a sharp screen's window would be slow, and its bill would differ across a class. */
const DEFAULT_SIZE = "960x540";

export interface Launch {
    /** A demo's name or a file's path; empty for the default demo. */
    scene: string;
    options: string[];
    /** The files that the link names, and those that have been dropped. */
    site: SiteFiles;
}

export function readLink(query: URLSearchParams): Launch {
    const site = new SiteFiles();
    const theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const defaults = Object.entries({ size: DEFAULT_SIZE, theme }).filter(([name]) => !query.has(name));
    const given = [...query].filter(([name]) => name !== "scene" && !TRACKING.test(name));
    const placed = (name: string, value: string): string => {
        if (name === "device") return site.word(value);
        return name === "set"
            ? value.replace(/=(.*)/, (_, setting: string) => `=${site.word(setting)}`)
            : value;
    };
    const options = [...defaults, ...given].map(([name, value]) =>
        value === "" ? `--${name}` : `--${name}=${placed(name, value)}`,
    );
    return { scene: site.word(query.get("scene") ?? ""), options, site };
}
