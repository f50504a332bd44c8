/* The Check panel of a lab: whose sheet it is, and the result of each budget and prediction. */
import { button, make } from "../common/dom.ts";
import { messageOf } from "../common/words.ts";
import { byId } from "./elements.ts";
import { Job, Stale } from "./job.ts";
import { ANSWERS, type Grade, grade, handOut } from "./lab.ts";
import { linkPlaces, type Place } from "./places.ts";
import { textOf } from "./project.ts";
import { ask } from "./prompts.ts";
import type { Workspace } from "./workspace.ts";

const KINDS = { picture: "Picture", budget: "Budgets", prediction: "Predictions" };

export class LabPanel {
    readonly #job = new Job(byId("check-job"));
    readonly #results = byId("check-results");
    readonly #workspace: Workspace;
    readonly #go: (place: Place) => void;
    readonly #run: (command: string) => void;

    constructor(workspace: Workspace, go: (place: Place) => void, run: (command: string) => void) {
        this.#run = run;
        this.#workspace = workspace;
        this.#go = go;
        byId("check-form").onsubmit = (event) => {
            event.preventDefault();
            void this.check();
        };
        byId("change-student").onclick = () => this.#changeStudent();
        workspace.listen((change) => {
            if (change === "settings" || change === "title") return;
            this.#job.cancel();
            if (change === "open") this.#results.replaceChildren();
            this.#markOutdated(this.#results.hasChildNodes());
            const student = workspace.project.lab?.student;
            byId("student").textContent = student
                ? `This is the sheet of ${student}.`
                : "This sheet has no name, so it is for practice alone.";
        });
    }

    async check(): Promise<void> {
        const { lab, files } = this.#workspace.project;
        const seed = byId<HTMLInputElement>("check-seed").value.trim();
        if (!lab) return;
        this.#results.replaceChildren();
        this.#markOutdated(false);
        try {
            this.#show(await this.#job.run("Checking", files, (...run) => grade(lab, seed, ...run), 120));
        } catch (error) {
            if (error instanceof Stale) return;
            this.#results.append(make("p", { class: "message error" }, messageOf(error)));
        }
    }

    #markOutdated(outdated: boolean): void {
        byId("check-outdated").hidden = !outdated;
        this.#results.classList.toggle("outdated", outdated);
    }

    #linked(text: string): (Node | string)[] {
        return linkPlaces(text.replaceAll(`./${ANSWERS}`, ANSWERS), this.#workspace.project.files, this.#go);
    }

    #show(result: Grade): void {
        const passed = result.status === "passed";
        const verdict = passed ? "Passed" : "Not passed yet";
        const score = `${verdict}: ${result.score} of ${result.max_score} points`;
        const scene = `\nChecked at ${result.width}x${result.height}, with scene seed ${result.scene_seed}.`;
        const className = `message ${passed ? "success" : "warning"}`;
        this.#results.append(make("p", { class: className }, make("strong", { id: "score" }, score), scene));
        if (result.output)
            this.#results.append(make("p", { class: "message warning" }, ...this.#linked(result.output)));
        for (const [kind, title] of Object.entries(KINDS)) {
            const rows = result.tests.filter((test) => test.kind === kind).map((test) => this.#rowOf(test));
            this.#results.append(make("h3", {}, title), make("ul", { class: "checks" }, ...rows));
        }
    }

    #rowOf({ name, status, score, max_score, output }: Grade["tests"][number]): HTMLElement {
        const [text = "", command] = output.split(/(?<=: )(tbdr render .*)$/);
        const runner = command ? [button(command, () => this.#run(command), { class: "link" })] : [];
        return make(
            "li",
            { class: status },
            make("span", { class: "verdict" }, status === "passed" ? "pass" : "fail"),
            make("strong", {}, name),
            make("span", { class: "number" }, max_score ? `${score} of ${max_score}` : ""),
            make("p", {}, ...this.#linked(text), ...runner),
        );
    }

    /** Another name has other factors, so it needs a new sheet. The old one stays beside it. */
    async #changeStudent(): Promise<void> {
        const { lab } = this.#workspace.project;
        if (!lab) return;
        const accept = async (student: string): Promise<void> => {
            if (student === lab.student) return;
            const fresh = await this.#job.run("Making a sheet", new Map(), (...run) =>
                handOut({ ...lab, student }, ...run),
            );
            this.#workspace.change("files", (project) => {
                const old = project.files.get(ANSWERS);
                let number = 1;
                while (project.files.has(`answers-${number}.ini`)) number++;
                if (old) project.files.set(`answers-${number}.ini`, old);
                project.files.set(ANSWERS, textOf(fresh.files, ANSWERS));
                Object.assign(project, { lab: fresh.lab, title: fresh.title });
            });
            this.#go({ file: ANSWERS, line: 1 });
        };
        const text =
            "The name or id that you are graded by. You get a new answer sheet, with other factors. " +
            "Your old sheet and all your other files are kept.";
        await ask({ text, verb: "Change", value: lab.student, accept });
        this.#job.cancel();
    }
}
