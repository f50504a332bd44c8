/* Joins the playground's parts, which are in ../playground. workspace.ts has the project that they share. */
import { getCatalog } from "../playground/catalog.ts";
import { CommandPanel } from "../playground/command_panel.ts";
import { addTabKeys, byId, selectTab } from "../playground/elements.ts";
import { FilePanel } from "../playground/file_panel.ts";
import { handoutOf } from "../playground/handout.ts";
import { LabPanel } from "../playground/lab_panel.ts";
import { Opener } from "../playground/opener.ts";
import { Preview } from "../playground/preview.ts";
import { startProjectBar } from "../playground/project_bar.ts";
import { attempt, clearNotice } from "../playground/prompts.ts";
import { SettingsForm } from "../playground/settings_form.ts";
import { Workspace } from "../playground/workspace.ts";

const PANELS = ["handout", "result", "check", "command"] as const;

const workspace = new Workspace();
const files = new FilePanel(workspace);
const settings = new SettingsForm(workspace);
const preview = new Preview(workspace, files);
const lab = new LabPanel(workspace, (place) => files.goTo(place), runCommand);
const commands = new CommandPanel(workspace, runCommand);
const opener = new Opener(workspace, (added) => files.add(added));

function showPanel(shown: (typeof PANELS)[number]): void {
    for (const name of PANELS) {
        selectTab(byId(`tab-${name}`), name === shown);
        byId(`panel-${name}`).hidden = name !== shown;
    }
    if (shown === "result") preview.revealLanes();
}

/** Two of a handout's commands have panels of their own. */
function runCommand(line: string): void {
    const checks = workspace.project.lab && /^\s*(tbdr\s+)?lab\s+check\s+\.\s*$/.test(line);
    const panel = checks ? "check" : /^\s*(tbdr\s+)?view\b/.test(line) ? "result" : "command";
    const fromElsewhere = byId(`panel-${panel}`).hidden;
    showPanel(panel);
    if (fromElsewhere) byId(`tab-${panel}`).focus();
    if (panel === "check") void lab.check();
    if (panel === "command") void commands.run(line);
}

for (const name of PANELS) byId(`tab-${name}`).onclick = () => showPanel(name);
addTabKeys(byId("panel-tabs"));
startProjectBar(workspace);
byId("dismiss").onclick = clearNotice;
for (const closer of document.querySelectorAll<HTMLElement>("dialog .close"))
    closer.onclick = () => closer.closest("dialog")?.close();

addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    preview.redraw();
});

workspace.listen((change) => {
    if (change !== "open") return;
    const { project } = workspace;
    for (const id of ["tab-handout", "tab-check"]) byId(id).hidden = !project.lab;
    byId("handout").replaceChildren(project.lab ? handoutOf(project.files, runCommand) : "");
    showPanel(project.lab ? "handout" : "result");
    for (const name of PANELS) byId(`panel-${name}`).scrollTop = 0;
});

byId("starting").remove();
byId("playground").inert = false;
void attempt(() => opener.start());
void attempt(async () => settings.setDevices((await getCatalog()).devices));
