/* Draws the project whenever it changes: first the picture and its bill, then the slower count by line. */
import { button, make } from "../common/dom.ts";
import { needsWholePast, wholePastOf } from "../common/past.ts";
import { messageOf, wordsOf } from "../common/words.ts";
import { CommandError, type Rendering } from "../engine/engine.ts";
import type { Slots } from "../engine/report.ts";
import { billOf } from "./bill.ts";
import { byId } from "./elements.ts";
import type { FilePanel } from "./file_panel.ts";
import { Job, Stale, Stopped, type Work } from "./job.ts";
import type { LaneUse } from "./lane_gutter.ts";
import { fileCalled, linkPlaces } from "./places.ts";
import { isFrameFile, textOf } from "./project.ts";
import { argumentsOf, checkSize, forTrace } from "./settings_form.ts";
import type { Workspace } from "./workspace.ts";

const TYPING_PAUSE_MS = 300;
const TIME_LIMIT_SECONDS = 20;
/** Frame N is at N / FPS seconds. */
const FPS = 60;

type TracedLine = Slots & { file: string; line: number };

export class Preview {
    readonly #job = new Job(byId("draw-job"));
    readonly #canvas = byId<HTMLCanvasElement>("picture");
    readonly #frameInput = byId<HTMLInputElement>("frame");
    readonly #workspace: Workspace;
    readonly #files: FilePanel;
    /** Rises when the drawing under way is given up. */
    #turn = 0;
    #timer: number | undefined;
    #frame = 0;
    /** While it plays, the time on the page's clock of frame 0. */
    #playedFrom: number | undefined;
    /** iMouse, once the picture has been dragged. */
    #mouse: number[] | undefined;
    #drawing = false;
    #movedMeanwhile = false;
    /** Lane use would give away a lab's predictions, so it waits until the student has seen the result. */
    #countsLanes = false;

    constructor(workspace: Workspace, files: FilePanel) {
        this.#workspace = workspace;
        this.#files = files;
        byId("play").onclick = () => {
            this.#setPlaying(this.#playedFrom === undefined);
            this.redraw();
        };
        this.#frameInput.onchange = () => {
            this.#setPlaying(false);
            this.#frame = Math.max(0, Math.floor(this.#frameInput.valueAsNumber || 0));
            this.redraw();
        };
        this.#canvas.onpointerdown = this.#canvas.onpointermove = (event) => this.#drag(event);
        this.#canvas.onlostpointercapture = (event) => this.#drag(event);
        workspace.listen((change) => {
            if (change === "open") this.#reset();
            if (change !== "title") this.redraw(change === "text" ? TYPING_PAUSE_MS : 0);
        });
    }

    redraw(delayMs = 0, limitSeconds = TIME_LIMIT_SECONDS): void {
        const turn = ++this.#turn;
        this.#job.cancel();
        this.#drawing = true;
        byId("panel-result").setAttribute("aria-busy", "true");
        clearTimeout(this.#timer);
        this.#timer = window.setTimeout(() => void this.#draw(turn, limitSeconds), delayMs);
    }

    revealLanes(): void {
        if (this.#countsLanes) return;
        this.#countsLanes = true;
        this.redraw();
    }

    #reset(): void {
        this.#setPlaying(false);
        this.#frame = 0;
        this.#mouse = undefined;
        this.#countsLanes = !this.#workspace.project.lab;
        this.#canvas.getContext("2d")?.clearRect(0, 0, this.#canvas.width, this.#canvas.height);
        byId("bill").replaceChildren();
        byId("whole-bill").hidden = true;
        this.#tell([], "warning");
    }

    #setPlaying(playing: boolean): void {
        this.#playedFrom = playing ? performance.now() - (1000 * this.#frame) / FPS : undefined;
        byId("play").textContent = playing ? "Pause" : "Play";
    }

    /** iMouse has where the pointer is, and where it was pressed, from the bottom left. */
    #drag(event: PointerEvent): void {
        const canvas = this.#canvas;
        if (isFrameFile(this.#workspace.project.scene)) return;
        if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
        if (event.type === "pointermove" && !canvas.hasPointerCapture(event.pointerId)) return;
        const box = canvas.getBoundingClientRect();
        const scale = Math.max(canvas.width / box.width, canvas.height / box.height);
        const x = Math.round(canvas.width / 2 + (event.clientX - box.left - box.width / 2) * scale);
        const y = Math.round(canvas.height / 2 - (event.clientY - box.top - box.height / 2) * scale);
        const [lastX = x, lastY = y, pressX = x, pressY = y] = this.#mouse ?? [];
        if (event.type === "pointerdown") this.#mouse = [x, y, x, y];
        else if (event.type === "pointermove") this.#mouse = [x, y, pressX, -Math.abs(pressY)];
        else this.#mouse = [lastX, lastY, -Math.abs(pressX), -Math.abs(pressY)];
        if (this.#drawing) this.#movedMeanwhile = true;
        else this.redraw();
    }

    async #draw(turn: number, limitSeconds: number): Promise<void> {
        const { project } = this.#workspace;
        const run = async <Result>(label: string, work: Work<Result>): Promise<Result> => {
            if (turn !== this.#turn) throw new Stale();
            return this.#job.run(label, project.files, work, limitSeconds);
        };
        let drawn = false;
        try {
            let args: string[];
            do {
                this.#movedMeanwhile = false;
                const playing = this.#playedFrom !== undefined;
                if (playing) await new Promise(requestAnimationFrame);
                const frame = this.#frameNow();
                args = this.#argumentsAt(frame);
                /* A lone shader has no past, so only its bill needs the warm-up. */
                const words = playing && !isFrameFile(project.scene) ? ["--warmup", "0", ...args] : args;
                const label = playing ? "Playing" : "Drawing";
                this.#show(await run(label, (engine, options) => engine.render(words, options)), playing);
                this.#frame = frame;
            } while (this.#playedFrom !== undefined || this.#movedMeanwhile);
            this.#drawing = false;
            drawn = true;
            if (this.#countsLanes) {
                const trace = ["trace", ...forTrace(args), "--lines", "--json", "-"];
                const traced = await run("Counting lanes", (engine, options) => engine.run(trace, options));
                if (traced.status !== 0) throw new CommandError(traced);
                this.#showLaneUse((JSON.parse(traced.stdout) as { lines: TracedLine[] }).lines);
            }
        } catch (error) {
            if (turn !== this.#turn) return;
            this.#drawing = false;
            this.#fail(error, drawn);
        }
        byId("panel-result").setAttribute("aria-busy", "false");
    }

    get #needsWholePast(): boolean {
        const { files, scene, settings } = this.#workspace.project;
        return isFrameFile(scene) && needsWholePast(textOf(files, scene), wordsOf(settings.options));
    }

    /** Playing keeps to the clock, except in a simulation, where a frame that is skipped saves no time. */
    #frameNow(): number {
        if (this.#playedFrom === undefined) return this.#frame;
        if (this.#needsWholePast) return this.#frame + 1;
        return Math.floor(((performance.now() - this.#playedFrom) * FPS) / 1000);
    }

    #argumentsAt(frame: number): string[] {
        return [
            ...argumentsOf(this.#workspace.project),
            ...(frame ? ["--frame", String(frame)] : []),
            ...(frame && this.#needsWholePast ? wholePastOf(frame) : []),
            ...(this.#mouse ? ["--mouse", this.#mouse.join()] : []),
        ];
    }

    #linked(text: string): (Node | string)[] {
        return linkPlaces(text, this.#workspace.project.files, (place) => this.#files.goTo(place));
    }

    #show({ pixels, width, height, report, stdout }: Rendering, playing: boolean): void {
        checkSize(width, height);
        Object.assign(this.#canvas, { width, height });
        this.#canvas.getContext("2d")?.putImageData(new ImageData(pixels, width, height), 0, 0);
        this.#canvas.classList.remove("outdated");
        if (!playing || document.activeElement !== this.#frameInput)
            this.#frameInput.valueAsNumber = report.frame;
        this.#tell(report.warnings, "warning");
        byId("figures").classList.toggle("outdated", playing);
        if (playing) return this.#files.editor.setLaneUse(new Map());
        byId("bill").replaceChildren(...billOf(report, (text) => this.#linked(text)));
        byId("bill-text").textContent = stdout;
        byId("whole-bill").hidden = false;
    }

    /** A line that several shaders include has their sum. */
    #showLaneUse(lines: TracedLine[]): void {
        const byFile = new Map<string, LaneUse>();
        for (const { file, line, ...slots } of lines) {
            const name = fileCalled(file, this.#workspace.project.files);
            if (name === undefined) continue;
            const use = byFile.get(name) ?? new Map<number, Slots>();
            for (const key of ["issued", "used_slots", "total_slots"] as const)
                slots[key] += use.get(line)?.[key] ?? 0;
            byFile.set(name, use.set(line, slots));
        }
        this.#files.editor.setLaneUse(byFile);
    }

    /** The last good picture stays, dimmed. A mistake does not end playing, so that mending it carries on. */
    #fail(error: unknown, drawn: boolean): void {
        this.#files.editor.setLaneUse(new Map());
        for (const id of ["picture", "figures"]) byId(id).classList.toggle("outdated", !drawn);
        if (drawn) this.#tell([`Lanes were not counted by line. ${messageOf(error)}`], "warning");
        else this.#tell([messageOf(error)], "error");
        if (error instanceof CommandError) return;
        this.#setPlaying(false);
        const again =
            error instanceof Stopped
                ? button("Run with no time limit", () => this.redraw(0, 0))
                : button("Try again", () => this.redraw());
        byId("problems").append(again);
    }

    /** The same words are left as they are, so that a screen reader says them once. */
    #tell(messages: string[], severity: "error" | "warning"): void {
        const problems = byId("problems");
        const shown = messages.map((text) =>
            make("p", { class: `message ${severity}` }, ...this.#linked(text)),
        );
        if (problems.textContent !== messages.join("")) problems.replaceChildren(...shown);
        this.#files.markProblems(messages, severity);
    }
}
