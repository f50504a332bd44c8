/* A worker that answers questions, one at a time: a Web Worker in a page, and a worker thread in Node. */

export const isNode =
    typeof process === "object" && typeof process.versions === "object" && "node" in process.versions;

export interface Thread<Question, Answer> {
    ask(question: Question): Promise<Answer>;
    end(): void;
}

/** In Node an idle worker must not keep the program alive. */
async function startInNode<Question, Answer>(url: URL): Promise<Thread<Question, Answer>> {
    const [{ Worker }, { EventEmitter }] = await Promise.all([
        import("node:worker_threads"),
        import("node:events"),
    ]);
    const worker = new Worker(url, { execArgv: [] });
    return {
        async ask(question) {
            worker.ref();
            worker.postMessage(question);
            const [answer] = (await EventEmitter.once(worker, "message")) as [Answer];
            worker.unref();
            return answer;
        },
        end: () => void worker.terminate(),
    };
}

function startInPage<Question, Answer>(url: URL): Thread<Question, Answer> {
    const worker = new Worker(url, { type: "module" });
    return {
        ask: (question) =>
            new Promise((resolve, reject) => {
                worker.onmessage = (event: MessageEvent<Answer>) => resolve(event.data);
                worker.onerror = () =>
                    reject(new Error(`Could not start ${url.href}. Check the connection, and try again.`));
                worker.postMessage(question);
            }),
        end: () => worker.terminate(),
    };
}

/** `file` is one of the site's scripts, which calls answerQuestions(). */
export async function startWorker<Question, Answer>(file: string): Promise<Thread<Question, Answer>> {
    const url = new URL(file, import.meta.url);
    return isNode ? startInNode(url) : startInPage(url);
}

/** For a worker's script. `answer` also says which buffers to hand over, and not to copy. */
export function answerQuestions(answer: (question: never) => [unknown, ArrayBuffer[]]): void {
    if (!isNode) {
        self.onmessage = ({ data }) => {
            const [message, transfer] = answer(data as never);
            self.postMessage(message, { transfer });
        };
        return;
    }
    void import("node:worker_threads").then(({ parentPort }) =>
        parentPort?.on("message", (question) => parentPort.postMessage(...answer(question as never))),
    );
}
