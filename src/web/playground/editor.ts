/* CodeMirror, over several files. Each keeps its own cursor, undo history, errors and lane use. */
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, type TransactionSpec } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";

import { byId } from "./elements.ts";
import { describeLaneUse, laneGutter, type LaneUse, setLaneUse } from "./lane_gutter.ts";
import { languageOf } from "./languages.ts";
import type { Place } from "./places.ts";

export interface Problem extends Place {
    severity: "error" | "warning";
    message: string;
}

const byName = new Compartment();

function extensionsFor(name: string, readOnly: boolean): Extension {
    const attributes = { "aria-label": name, "aria-describedby": "editor-keys" };
    return [languageOf(name), EditorState.readOnly.of(readOnly), EditorView.contentAttributes.of(attributes)];
}

/** Underlines the word that the message quotes, or else the whole line. */
function diagnosticOf(state: EditorState, { line, severity, message }: Problem): Diagnostic {
    const { from, to, text } = state.doc.line(Math.max(1, Math.min(line, state.doc.lines)));
    const quoted = /['"](\w+)['"]/.exec(message)?.[1] ?? "";
    const at = quoted ? text.search(new RegExp(`\\b${quoted}\\b`)) : -1;
    if (at >= 0) return { from: from + at, to: from + at + quoted.length, severity, message };
    return { from: to - text.trimStart().length, to, severity, message };
}

export class Editor {
    readonly #view = new EditorView({ parent: byId("editor") });
    readonly #states = new Map<string, EditorState>();
    readonly #common: Extension;
    #shown = "";

    constructor(onEdit: (name: string, text: string) => void) {
        this.#common = [
            lineNumbers(),
            laneGutter,
            highlightActiveLineGutter(),
            history(),
            indentOnInput(),
            indentUnit.of("    "),
            bracketMatching(),
            search({ top: true }),
            EditorView.lineWrapping,
            keymap.of([
                { key: "Mod-Enter", run: () => true } /* the page draws; the default would add a line */,
                ...defaultKeymap,
                ...historyKeymap,
                ...searchKeymap,
                indentWithTab,
            ]),
            /* The page opens dropped files; the default would paste their text. */
            EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
            EditorView.updateListener.of(({ state, docChanged }) => {
                this.#states.set(this.#shown, state);
                byId("line-use").textContent = describeLaneUse(state);
                if (docChanged) onEdit(this.#shown, state.doc.toString());
            }),
        ];
    }

    /** Makes its files these. One whose text is unchanged keeps its history. */
    setFiles(texts: Map<string, string>, isReadOnly: (name: string) => boolean): void {
        for (const name of this.#states.keys()) if (!texts.has(name)) this.#states.delete(name);
        for (const [name, doc] of texts) {
            const own = extensionsFor(name, isReadOnly(name));
            const old = this.#states.get(name);
            const state =
                old?.doc.toString() === doc
                    ? old.update({ effects: byName.reconfigure(own) }).state
                    : EditorState.create({ doc, extensions: [this.#common, byName.of(own)] });
            this.#states.set(name, state);
        }
        this.show("");
    }

    show(name: string): void {
        if (name && name === this.#shown) return;
        const state = this.#states.get(name);
        this.#shown = name;
        this.#view.setState(state ?? EditorState.create());
        byId("editor").hidden = !state;
        byId("line-use").textContent = "";
        if (state) this.#view.dispatch({ scrollIntoView: true });
    }

    /** Puts the cursor on a line of the file that is shown. */
    goToLine(line: number): void {
        const { doc } = this.#view.state;
        const anchor = doc.line(Math.max(1, Math.min(line, doc.lines))).to;
        this.#view.dispatch({
            selection: { anchor },
            effects: EditorView.scrollIntoView(anchor, { y: "center" }),
        });
        this.#view.focus();
    }

    setProblems(problems: Problem[]): void {
        this.#updateEach((name, state) => {
            const own = problems.filter((problem) => problem.file === name);
            return setDiagnostics(
                state,
                own.map((problem) => diagnosticOf(state, problem)),
            );
        });
    }

    setLaneUse(byFile: Map<string, LaneUse>): void {
        this.#updateEach((name) => ({ effects: setLaneUse.of(byFile.get(name) ?? (new Map() as LaneUse)) }));
    }

    #updateEach(update: (name: string, state: EditorState) => TransactionSpec): void {
        for (const [name, state] of this.#states) {
            if (name === this.#shown) this.#view.dispatch(update(name, state));
            else this.#states.set(name, state.update(update(name, state)).state);
        }
    }
}
