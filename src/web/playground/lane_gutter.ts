/* Lane use beside each line of a shader. The figures move with their lines as the text is edited. */
import { type EditorState, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { gutter, GutterMarker } from "@codemirror/view";

import { make } from "../common/dom.ts";
import { count } from "../common/numbers.ts";
import type { Slots } from "../engine/report.ts";

/** One file's counts, by line. */
export type LaneUse = Map<number, Slots>;

class LaneMarker extends GutterMarker {
    readonly share: number;
    readonly description: string;

    constructor(slots: Slots) {
        super();
        this.share = (100 * slots.used_slots) / slots.total_slots;
        this.description =
            `${count(slots.issued)} instructions, ` +
            `with ${this.share.toFixed(1)}% of their lane slots used`;
    }

    override toDOM(): Node {
        const className = `lane-use ${this.share < 60 ? "poor" : this.share < 90 ? "fair" : "good"}`;
        const marker = make(
            "div",
            { class: className, title: this.description },
            `${Math.floor(this.share)}%`,
        );
        marker.style.setProperty("--share", `${this.share}%`);
        return marker;
    }
}

export const setLaneUse = StateEffect.define<LaneUse>();

const markers = StateField.define<RangeSet<LaneMarker>>({
    create: () => RangeSet.empty as RangeSet<LaneMarker>,
    update(old, { effects, changes, newDoc }) {
        const use = effects.find((effect) => effect.is(setLaneUse))?.value;
        if (!use) return old.map(changes);
        const lines = [...use].filter(
            ([line, slots]) => line >= 1 && line <= newDoc.lines && slots.total_slots,
        );
        return RangeSet.of(
            lines.map(([line, slots]) => new LaneMarker(slots).range(newDoc.line(line).from)),
            true,
        );
    },
});

export const laneGutter = [markers, gutter({ class: "lanes", markers: (view) => view.state.field(markers) })];

/** The figures of the cursor's line in words, for those who cannot point at the gutter. */
export function describeLaneUse(state: EditorState): string {
    const line = state.doc.lineAt(state.selection.main.head);
    let text = state.field(markers).size
        ? "Beside each line is the share of its lane slots that did useful work."
        : "";
    state.field(markers).between(line.from, line.from, (_from, _to, marker) => {
        text = `Line ${line.number}: ${marker.description}.`;
    });
    return text;
}
