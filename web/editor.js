// CodeMirror, set up for a few lines of Python. The colours are in live.css.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { failure } from "./failure.js";
import { typedProofs } from "./proofs.js";

export function editor(source, { onChange, onRun }) {
  const run = () => (onRun(), true);
  const runKeys = ["Shift-Enter", "Mod-Enter"].map((key) => ({ key, run }));
  return new EditorView({
    doc: source,
    extensions: [
      python(),
      syntaxHighlighting(classHighlighter),
      typedProofs,
      failure,
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of("    "),
      keymap.of([...runKeys, indentWithTab, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({
        "aria-label": "Python code. Shift and Enter runs it; Escape and then Tab leaves it.",
        tabindex: "0",
      }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onChange(update.state.doc.toString());
      }),
    ],
  });
}
