/* The worker of an Engine. */
import type { Reply, Request } from "../engine/messages.ts";
import { Program, replyToThrow } from "../engine/program.ts";
import { answerQuestions } from "../engine/threads.ts";

answerQuestions(({ args, files, modules }: Request): [Reply, ArrayBuffer[]] => {
    try {
        const program = new Program(modules);
        program.files.add(files);
        const outcome = program.run(args);
        return [{ outcome }, outcome.picture ? [outcome.picture.pixels.buffer] : []];
    } catch (thrown) {
        return [replyToThrow(thrown), []];
    }
});
