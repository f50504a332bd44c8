/* The worker of viewer.html. */
import { replyToThrow } from "../engine/program.ts";
import { answerQuestions } from "../engine/threads.ts";
import type { Answer, Input, Start } from "../viewer/messages.ts";
import { Refusal, ViewerWindow } from "../viewer/window.ts";

let viewer: ViewerWindow;

answerQuestions((question: Start | Input[]): [Answer, ArrayBuffer[]] => {
    try {
        if (!Array.isArray(question)) viewer = new ViewerWindow(question);
        const update = viewer.update(Array.isArray(question) ? question : []);
        return [{ update }, update.patches.map(({ pixels }) => pixels.buffer)];
    } catch (thrown) {
        if (thrown instanceof Refusal) return [{ refusal: thrown.message, missing: thrown.missing }, []];
        return [replyToThrow(thrown), []];
    }
});
