// Mark the line on which a run failed, until the next edit.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

const failed = StateEffect.define();
const MARK = Decoration.line({ class: "live-failed", attributes: { title: "This line failed" } });

export const failure = StateField.define({
  create: () => Decoration.none,
  update: (marks, { docChanged, effects }) =>
    effects.find((effect) => effect.is(failed))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

/** With no `line`, this clears the mark. */
export function markFailure(view, line) {
  const marks = line ? [MARK.range(view.state.doc.line(line).from)] : [];
  view.dispatch({ effects: failed.of(Decoration.set(marks)) });
}
