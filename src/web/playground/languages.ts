/* Highlighting for GLSL and for frame files. playground.css has the colours. */
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";

import { isFrameFile } from "./project.ts";

const KEYWORDS = `break buffer case centroid coherent const continue default discard do else flat for highp
    if in inout invariant layout lowp mediump noperspective out precise precision readonly restrict return
    shared smooth struct switch uniform volatile while writeonly`;
const NUMBER_TYPES = /^(void|bool|u?int|float(16_t)?|([biu]|f16)?vec[234]|mat[234](x[234])?)$/;
const IMAGE_TYPES = /^[iu]?(subpassInput(MS)?|sampler(Shadow)?|(sampler|image|texture)([123]D|Cube)\w*)$/;
const BUILT_INS = /^(gl_\w+|i(Resolution|Time(Delta)?|Frame(Rate)?|Mouse|Date|Channel\w+|SampleRate))$/;

const glsl = StreamLanguage.define(
    clike({
        name: "glsl",
        keywords: Object.fromEntries(KEYWORDS.split(/\s+/).map((word) => [word, true])),
        blockKeywords: { for: true, while: true, do: true, if: true, else: true, struct: true, switch: true },
        types: (word: string) => NUMBER_TYPES.test(word) || IMAGE_TYPES.test(word),
        builtin: (word: string) => BUILT_INS.test(word),
        atoms: { true: true, false: true },
        hooks: { "#": (stream: { skipToEnd(): void }) => (stream.skipToEnd(), "meta") },
    }),
);

const ini = StreamLanguage.define({
    name: "ini",
    languageData: { commentTokens: { line: ";" } },
    token(stream) {
        if (stream.eatSpace()) return null;
        const first = stream.column() === stream.indentation();
        if (stream.match(/^[;#].*/)) return "comment";
        if (first && stream.match(/^\[[^\]]*\]?/)) return "heading";
        if (first && stream.match(/^[\w.-]+(?=\s*=)/)) return "keyword";
        if (stream.match(/^[\w.-]+(?==)/)) return "typeName";
        if (stream.match(/^"[^"]*"?/)) return "string";
        if (stream.match(/^-?\d[-\d.x]*(?![\w.])/)) return "number";
        if (!stream.match(/^[\w./-]+/)) stream.next();
        return null;
    },
});

const highlighting = syntaxHighlighting(
    tagHighlighter([
        { tag: tags.comment, class: "code-comment" },
        { tag: tags.keyword, class: "code-keyword" },
        { tag: tags.typeName, class: "code-type" },
        { tag: [tags.number, tags.atom, tags.string], class: "code-value" },
        { tag: [tags.meta, tags.standard(tags.variableName)], class: "code-special" },
        { tag: tags.heading, class: "code-heading" },
    ]),
);

export function languageOf(name: string): Extension {
    if (/\.(md|txt|csv|tsv)$/i.test(name)) return [];
    return [isFrameFile(name) ? ini : glsl, highlighting];
}
