/* viewer.html: the full viewer on a canvas, with what a page must add: progress, files in and files out. */
import { make } from "../common/dom.ts";
import { messageOf } from "../common/words.ts";
import { filesDropped, type NamedFile, readFiles, sceneAmong } from "../viewer/dropped.ts";
import { listenToInput } from "../viewer/input.ts";
import { type Launch, readLink } from "../viewer/link.ts";
import type { Size, Update } from "../viewer/messages.ts";
import { Session } from "../viewer/session.ts";

/** The panels are painted by the processor, so a sharper canvas would slow every frame. */
const MAX_CANVAS_PIXELS = 2560 * 1440;

function element<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
    const found = document.getElementById(id);
    if (!(found instanceof kind)) throw new Error(`viewer.html has no #${id}`);
    return found;
}

const stage = element("stage", HTMLElement);
const canvas = element("window", HTMLCanvasElement);
const notice = element("notice", HTMLElement);
const noticeText = element("notice-text", HTMLElement);
const progress = element("progress", HTMLProgressElement);
const action = element("action", HTMLButtonElement);
const chooser = element("chooser", HTMLInputElement);
const savedLinks = element("saved", HTMLElement);
const log = element("log", HTMLElement);

let session: Session | undefined;
let launch: Launch | undefined;
let latest: Update | undefined;
let isOpening = false;
let isStuck = false;
let size: Size = measureCanvas();
const pointers = listenToInput(canvas, (input) => latest && session?.send(input));

function measureCanvas(): Size {
    const { clientWidth: width, clientHeight: height } = canvas;
    const ratio = Math.min(devicePixelRatio, 2, Math.sqrt(MAX_CANVAS_PIXELS / (width * height)));
    return { width: Math.round(width * ratio), height: Math.round(height * ratio) };
}

function showNotice(kind: "busy" | "error" | "ended", text: string, button?: [string, () => void]): void {
    notice.hidden = false;
    notice.dataset["kind"] = kind;
    noticeText.textContent = text;
    noticeText.className = kind === "error" ? "message error" : "";
    progress.hidden = kind !== "busy";
    progress.removeAttribute("value");
    action.hidden = !button;
    action.textContent = button?.[0] ?? "";
    action.onclick = button?.[1] ?? null;
}

/** A browser may hold back all but the first download, so each file keeps a link until the next save. */
function download(files: Update["saved"]): void {
    for (const link of savedLinks.querySelectorAll("a")) URL.revokeObjectURL(link.href);
    savedLinks.replaceChildren();
    for (const [name, bytes] of files) {
        const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
        savedLinks.appendChild(make("a", { href, download: name }, name)).click();
    }
}

function followFullScreenWish(wanted: boolean): void {
    if (wanted) void stage.requestFullscreen?.().catch(() => undefined);
    else if (document.fullscreenElement) void document.exitFullscreen();
}

/** Sizing a canvas clears it, so that waits until there is something to paint. */
function show(update: Update): void {
    for (const { x, y, width, height, pixels } of update.patches) {
        if (update.size.width !== canvas.width || update.size.height !== canvas.height)
            Object.assign(canvas, update.size);
        canvas.getContext("2d", { alpha: false })?.putImageData(new ImageData(pixels, width, height), x, y);
    }
    if (notice.dataset["kind"] === "busy" && !isOpening) notice.hidden = true;
    if (update.title !== latest?.title) document.title = update.title;
    if (update.saved.size > 0) download(update.saved);
    if (update.fullScreen !== (latest?.fullScreen ?? false)) followFullScreenWish(update.fullScreen);
    if (!latest) canvas.focus({ preventScroll: true });
    pointers.draggable = update.draggable;
    latest = update;
    isStuck = false;
}

/** `prepare` may throw. Files that have been dropped are kept in `launch`, to outlive the session. */
async function start(prepare: () => Launch): Promise<void> {
    session?.stop();
    latest = undefined;
    const started: Session = new Session({
        onDownload: (name, loadedBytes, totalBytes) => {
            showNotice("busy", `Downloading ${name}…`);
            if (totalBytes > 0) progress.value = loadedBytes / totalBytes;
        },
        onLog: (text) => (log.textContent = text.replace(/^tbdr: /gm, "").trim()),
        onSlow: () => {
            isStuck = true;
            showNotice("busy", "This frame is taking a long time.", ["Stop", () => started.stop()]);
        },
        onUpdate: show,
    });
    session = started;
    showNotice("busy", "Starting the viewer…");
    let failure: string | undefined;
    try {
        launch = prepare();
        await started.run(launch, size);
    } catch (error) {
        failure = messageOf(error);
    }
    if (session !== started) return;
    session = latest = undefined;
    followFullScreenWish(false);
    const again = (): void => void start(() => launch ?? prepare());
    showNotice(failure ? "error" : "ended", failure ?? "The viewer has stopped.", ["Start again", again]);
}

/** Files that hold no scene may be the ones that the last scene lacked. */
async function open(given: Promise<NamedFile[]>): Promise<void> {
    isOpening = true;
    try {
        const files = await readFiles(await given);
        const paths = [...files.keys()];
        const completes = paths.some(
            (path) => latest?.missing.includes(path) || launch?.site.files.has(path),
        );
        const scene = sceneAmong(paths) ?? (completes ? launch?.scene : paths[0]);
        if (scene === undefined) return;
        const next = { ...readLink(new URLSearchParams()), scene };
        for (const [path, bytes] of [...(launch?.site.files ?? []), ...files])
            next.site.files.set(path, bytes);
        if (!session || !latest || isStuck) return void start(() => next);
        launch = next;
        notice.hidden = true;
        await session.drop(files, scene);
        canvas.focus({ preventScroll: true });
    } catch (error) {
        showNotice("error", messageOf(error), ["Close", () => (notice.hidden = true)]);
    } finally {
        isOpening = false;
    }
}

new ResizeObserver(() => {
    const measured = measureCanvas();
    if (measured.width * measured.height === 0) return;
    if (measured.width === size.width && measured.height === size.height) return;
    size = measured;
    session?.send({ kind: "resize", ...size });
}).observe(canvas);

/* Escape leaves the full screen without the viewer's knowing. */
document.addEventListener("fullscreenchange", () => {
    if (latest?.fullScreen && !document.fullscreenElement)
        session?.send({ kind: "key", name: "f", shifted: false });
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer) void open(filesDropped(event.dataTransfer));
});
element("open", HTMLButtonElement).addEventListener("click", () => chooser.click());
chooser.addEventListener("change", () => {
    void open(Promise.resolve([...(chooser.files ?? [])].map((file) => [file.name, file])));
    chooser.value = "";
});

void start(() => readLink(new URLSearchParams(location.search)));
