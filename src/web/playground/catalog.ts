/* The examples, labs and devices, which build/steps/playground.mjs takes from the source. */
import { unpack } from "./archive.ts";
import { newProject, type Project, type Settings } from "./project.ts";

export interface Entry {
    name: string;
    title: string;
    summary: string;
    settings: Partial<Settings>;
}

export interface Catalog {
    examples: Entry[];
    labs: Entry[];
    devices: string[];
}

async function fetchData(name: string): Promise<Response> {
    const path = `playground-data/${name}`;
    const response = await fetch(path).catch(() => undefined);
    if (!response?.ok) throw new Error(`Could not download ${path}. Check the connection, and try again.`);
    return response;
}

let catalog: Catalog | undefined;

export async function getCatalog(): Promise<Catalog> {
    return (catalog ??= (await (await fetchData("catalog.json")).json()) as Catalog);
}

export async function findEntry(kind: "examples" | "labs", name: string): Promise<Entry> {
    const entries = (await getCatalog())[kind];
    const found = entries.find((entry) => entry.name === name.toLowerCase());
    const names = entries.map((entry) => entry.name).join(", ");
    if (!found) throw new Error(`"${name.slice(0, 60)}" is none of the ${kind}, which are: ${names}.`);
    return found;
}

export async function fetchExample({ name, title, settings }: Entry): Promise<Project> {
    const archive = await (await fetchData(`${name}.zip`)).arrayBuffer();
    return newProject(title, unpack(`${name}.zip`, new Uint8Array(archive)), settings);
}
