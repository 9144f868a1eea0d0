// What a reader has typed in one cell: an answer, or her version of a check.
import { answer, keep, onChange, verdictOn } from "./answers.js";

export const markerOf = (source) => source.match(/\bexercises\.(\w+\.\w+)\(/)?.[1];

function attempt(action) {
  try {
    return action() ?? true;
  } catch {
    return false; // The browser forbids storage, or it is full.
  }
}

/** Return the store of the cell whose text in the book is `original`. `write` says if it is kept. */
export function saved(original) {
  const marker = markerOf(original);
  return marker ? savedAnswer(original, marker) : savedCheck(original);
}

function savedAnswer(original, marker) {
  let lastSeen;
  const read = () => (lastSeen = answer(marker)?.text ?? original);
  return {
    noun: "answer",
    read,
    write: (text) =>
      attempt(() => {
        const kept = { ...answer(marker), text, time: new Date() };
        keep(marker, text === original && !kept.right ? undefined : kept);
        lastSeen = text;
      }),
    verdict: () => verdictOn(answer(marker)),
    keepVerdict(verdict) {
      const kept = answer(marker);
      const isHers = kept?.text === verdict.of && markerOf(verdict.of) === marker;
      const right = verdict.status === "right" ? verdict.of : kept?.right;
      if (isHers) attempt(() => keep(marker, { ...kept, verdict, right }));
    },
    /** Tell `hear` of what happens in another tab, with the text if that has changed. */
    watch: (hear) => onChange(() => hear(lastSeen === read() ? undefined : lastSeen)),
  };
}

// An altered proof lasts only as long as the tab, so that she comes back to the book's.
function savedCheck(original) {
  const key = `regretbook:check:${original}`;
  return {
    noun: "version",
    read: () => (attempt(() => key in sessionStorage) ? sessionStorage[key] : original),
    write: (text) =>
      attempt(() => (text === original ? sessionStorage.removeItem(key) : sessionStorage.setItem(key, text))),
  };
}
