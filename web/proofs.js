// Typed proofs in the editor: their colours, the names after `by`, and their indentation.
import { autocompletion, acceptCompletion } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { Prec } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import citable from "citable"; // tools/live/citable.py
import { markerOf } from "./saved.js";

const NAME = String.raw`\p{L}[\p{L}\p{N}_']*`;
const BY = /(?<![\p{L}\p{N}_'])by\b/iu;
const OPENING = /^\s*(?:let|fact|given|show|claim|case|induct|base|step)\b(?!')/iu;
const KEYWORDS = /(?<![\p{L}\p{N}_'])(?:by|for\s*all|for|in|if|else|with|and|or|not|otherwise|down\s+from|(?<=induct\s+)on)\b/giu;
const DECLARED = new RegExp(String.raw`^([ \t]*)(fact|claim)[ \t]+(${NAME})[ \t]*:([^#\n]*)`, "dgimu");
const RELATIONS = /[<>!=]=?|[≤≥≠]/g;

/** Return the text of each string that is passed to `check.prove` or a proof's marker, and what it proves. */
function proofs(state) {
  const found = [];
  const code = (node) => state.sliceDoc(node.from, node.to);
  syntaxTree(state).iterate({
    enter({ name, node }) {
      if (name !== "String" && name !== "FormatString") return;
      const list = node.parent;
      const called = list.name === "ArgList" ? code(list.parent.firstChild) : "";
      const marker = markerOf(`${called}(`);
      if (!citable[marker] && !/^(\w+\.)*prove$/.test(called)) return;
      const [opening, quotes] = code(node).match(/^\w*("""|'''|"|')/);
      const from = node.from + opening.length;
      const isClosed = node.to - quotes.length >= from && code(node).endsWith(quotes);
      const lemma = list.getChild("MemberExpression")?.lastChild ?? list.getChild("VariableName");
      found.push({ from, to: node.to - (isClosed ? quotes.length : 0), lemma: marker ?? (lemma && code(lemma)) });
    },
  });
  return found;
}

const proofAt = (state, place) => proofs(state).find(({ from, to }) => from <= place && place <= to);
const depth = (text) => text.split("(").length - text.split(")").length;

/** Yield the parts of a proof's line that have a colour: where each starts, its text, and its kind. */
function* parts(line) {
  const [code] = line.split("#");
  yield [code.length, line.slice(code.length), "comment"];
  yield [0, code.match(OPENING)?.[0], "keyword"];
  for (const word of code.matchAll(KEYWORDS)) yield [word.index, word[0], "keyword"];
  for (const sign of code.matchAll(RELATIONS)) yield [sign.index, sign[0], "relation"];
  for (const head of code.matchAll(DECLARED)) yield [head.indices[3][0], head[3], "fact"];
  const by = code.search(BY);
  for (const { index, 0: name } of by < 0 ? [] : code.matchAll(new RegExp(NAME, "gu"))) {
    if (index > by && name !== "and" && !depth(code.slice(by, index))) yield [index, name, "fact"];
  }
}

function colours({ state }) {
  const marks = [];
  const mark = (from, text, kind) =>
    text && marks.push(Decoration.mark({ class: `proof-${kind}` }).range(from, from + text.length));
  for (let { from, to } of proofs(state)) {
    mark(from, state.sliceDoc(from, to), "text");
    for (const line of state.sliceDoc(from, to).split("\n")) {
      for (const [start, text, kind] of parts(line)) mark(from + start, text, kind);
      from += line.length + 1;
    }
  }
  return Decoration.set(marks, true);
}

/** Return the names that the text `above` lets its last line cite, each with its title. */
function ownNames(above) {
  const names = {};
  const lines = above.split("\n").filter((line) => line.split("#")[0].trim());
  let indent = Infinity;
  // Going upwards, a line that is less indented than all those below it encloses the last one.
  for (const line of lines.reverse()) {
    const own = line.search(/\S/);
    const [, , kind, name, statement] = [...line.matchAll(DECLARED)][0] ?? [];
    if (own < indent && /^\s*step\b/i.test(line)) names.hypothesis = "the induction hypothesis";
    if (name && (own === indent || kind.toLowerCase() === "fact")) {
      names[name] = statement.split(BY)[0].trim().replace(/\s+/g, " ");
    }
    indent = Math.min(indent, own);
  }
  return names;
}

function complete({ state, pos, explicit }) {
  const proof = proofAt(state, pos);
  if (!proof) return null;
  const above = state.sliceDoc(proof.from, pos);
  const line = above.slice(above.lastIndexOf("\n") + 1);
  const reasons = line.split(BY)[1];
  const typed = reasons?.match(new RegExp(String.raw`(?:^\s|[,;]|\sand\s)\s*(${NAME})?$`, "u"));
  if (!typed || line.includes("#") || depth(reasons)) return null;
  const offer = (titles = {}, boost) =>
    Object.entries(titles).map(([label, detail]) => ({ label, detail, boost }));
  const options = [
    ...offer(ownNames(above), 1),
    ...offer(citable[proof.lemma], 0),
    ...offer({ algebra: "no fact" }, -1),
  ];
  // Once a name is whole, Enter must start the next line.
  if (!explicit && options.some(({ label }) => label === typed[1])) return null;
  return { from: pos - (typed[1]?.length ?? 0), options };
}

function newLine(view) {
  const { from, to } = view.state.selection.main;
  const proof = proofAt(view.state, from);
  if (!proof) return false;
  const before = view.state.sliceDoc(Math.max(view.state.doc.lineAt(from).from, proof.from), from);
  const opensABlock = /^[^#]*:\s*(#.*)?$|^\s*(claim|show)\b/i.test(before) && !BY.test(before);
  const insert = `\n${before.match(/^\s*/)[0]}${opensABlock ? "  " : ""}`;
  const selection = { anchor: from + insert.length };
  view.dispatch({ changes: { from, to, insert }, selection, scrollIntoView: true, userEvent: "input" });
  return true;
}

export const typedProofs = [
  Prec.highest(EditorView.decorations.of(colours)), // so that they lie inside the colour of a string
  autocompletion({ override: [complete], icons: false }),
  keymap.of([
    { key: "Tab", run: acceptCompletion },
    { key: "Enter", run: newLine },
  ]),
];
