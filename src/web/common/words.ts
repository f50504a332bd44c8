/* Text on its way to the command line, and back to the reader. */

/** Splits a command line at spaces that are not in quotes. A word processor's curly ones count too. */
export function wordsOf(line: string): string[] {
    const words = line.replace(/[“”]/g, '"').match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
    return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

export function messageOf(error: unknown): string {
    return error instanceof Error ? error.message : String(error);
}
