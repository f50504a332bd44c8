/* The worker of viewer.html. */
import { replyToThrow } from "../engine/program.ts";
import { answerQuestions } from "../engine/threads.ts";
import type { Answer, Input, Start } from "../viewer/messages.ts";
import { ViewerWindow } from "../viewer/window.ts";

let viewer: ViewerWindow;

answerQuestions((question: Start | Input[]): [Answer, ArrayBuffer[]] => {
    try {
        if (!Array.isArray(question)) {
            viewer = new ViewerWindow(question);
            return [{ outcome: viewer.outcome }, []];
        }
        const update = viewer.update(question);
        return [{ update }, update.patches.map(({ pixels }) => pixels.buffer)];
    } catch (thrown) {
        return [replyToThrow(thrown), []];
    }
});
