/* Downloads that tell how far they have come, and that are made once for all who want them. */

/** All of a stream, or nothing as soon as it has passed `mostBytes`. */
export async function readStream(
    stream: ReadableStream<Uint8Array<ArrayBuffer>>,
    mostBytes: number,
    onBytes?: (loadedBytes: number) => void,
): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const reader = stream.getReader();
    const chunks: BlobPart[] = [];
    for (let loadedBytes = 0; loadedBytes <= mostBytes;) {
        onBytes?.(loadedBytes);
        const { done, value } = await reader.read();
        if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
        chunks.push(value);
        loadedBytes += value.length;
    }
    void reader.cancel();
    return undefined;
}

type Listener<Progress extends unknown[]> = (...progress: Progress) => void;

export class SharedDownloads<Result, Progress extends unknown[]> {
    readonly #known = new Map<string, { result: Promise<Result>; listeners: Set<Listener<Progress>> }>();

    /** Only the first to ask for a key starts it. One that fails is forgotten, so that it can be tried again. */
    async get(
        key: string,
        listener: Listener<Progress>,
        start: (tellAll: Listener<Progress>) => Promise<Result>,
    ): Promise<Result> {
        const known = this.#known.get(key);
        const listeners = (known?.listeners ?? new Set()).add(listener);
        const result =
            known?.result ?? start((...progress) => listeners.forEach((tell) => tell(...progress)));
        this.#known.set(key, { result, listeners });
        try {
            return await result;
        } catch (error) {
            this.#known.delete(key);
            throw error;
        } finally {
            listeners.delete(listener);
        }
    }
}
