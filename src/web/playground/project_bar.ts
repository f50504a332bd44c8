/* The project's title, and the ways out of the page: a link, and a download. */
import { pack } from "./archive.ts";
import { byId, download } from "./elements.ts";
import { folderOf, withoutStudent } from "./lab.ts";
import { encodeProject } from "./link.ts";
import type { Project } from "./project.ts";
import { attempt } from "./prompts.ts";
import type { Workspace } from "./workspace.ts";

/** Many chat and mail programs cut a longer one. */
const SAFE_LINK_LENGTH = 8000;

async function share(project: Project): Promise<void> {
    const link = `${location.href.split("#")[0]}#share=${await encodeProject(withoutStudent(project))}`;
    const input = byId<HTMLInputElement>("share-link");
    input.value = link;
    byId("share-lab").hidden = !project.lab;
    byId("share-long").hidden = link.length <= SAFE_LINK_LENGTH;
    byId("copied").textContent = "";
    byId<HTMLDialogElement>("share-dialog").showModal();
    input.select();
}

/** A page that is not served securely has no clipboard. */
async function copyLink(): Promise<void> {
    const input = byId<HTMLInputElement>("share-link");
    input.select();
    try {
        await navigator.clipboard.writeText(input.value);
        byId("copied").textContent = "Copied.";
    } catch {
        byId("copied").textContent = "It is selected: copy it with Ctrl+C.";
    }
}

function downloadProject(project: Project): void {
    const { lab, title } = project;
    const name = lab ? `${lab.name} ${lab.student}` : title;
    const plain = name.match(/[\p{L}\p{N}_]+/gu)?.join("-") ?? "project";
    download(`${plain}.zip`, pack(lab ? folderOf(lab) : plain, project));
}

export function startProjectBar(workspace: Workspace): void {
    const title = byId<HTMLInputElement>("title");
    title.oninput = () => workspace.change("title", (project) => (project.title = title.value));
    byId("share").onclick = () => attempt(() => share(workspace.project));
    byId("copy-link").onclick = copyLink;
    for (const id of ["download", "download-submission"])
        byId(id).onclick = () => attempt(() => downloadProject(workspace.project));
    workspace.listen(() => {
        if (title.value !== workspace.project.title) title.value = workspace.project.title;
        document.title = `${workspace.project.title} – tbdr playground`;
    });
}
